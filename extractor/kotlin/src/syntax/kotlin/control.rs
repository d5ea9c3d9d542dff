//! Branches, loops and jumps.

use super::form::{Form, Role};
use super::lowering::{Lowering, Pieces, missing_end};
use super::operands::label_after;
use super::sketch::Context;
use super::statements::unparsed_line;
use super::types::{binding, bindings, type_ref};
use crate::syntax::reader::Reader;
use crate::syntax::{Arm, Catch, Choice, Expr, ExprKind, Operator};

impl Lowering {
    /// An expression that starts with a keyword or a prefix operator.
    pub fn led_by_keyword(self, pieces: &Pieces, form: &Form) -> Option<ExprKind> {
        let first = form.pieces.start;
        let keyword = pieces.reader(first);
        let mut children = form.children.iter().map(|child| self.lower(pieces, child));
        let inner = children.next()?;
        let condition = |piece| self.rest(&mut pieces.reader(piece).ahead().enter());
        Some(match (pieces.role(first), keyword.peek()) {
            (Role::Prefix, symbol) => ExprKind::unary(symbol, inner),
            (Role::Jump, "throw") => ExprKind::Jump(Some(Box::new(inner))),
            (Role::Jump, _) => {
                ExprKind::Return { label: label_after(&keyword).or(self.return_label), value: Some(Box::new(inner)) }
            }
            (Role::If, _) => ExprKind::Choice(Box::new(Choice::of_if(condition(first), inner, children.next()))),
            (Role::Loop, "for") => self.for_loop(&mut keyword.ahead().enter(), inner)?,
            (Role::Loop, _) => ExprKind::While { condition: Box::new(condition(first)), body: Box::new(inner) },
            (Role::Do, _) => {
                ExprKind::While { condition: Box::new(condition(form.pieces.end - 1)), body: Box::new(inner) }
            }
            _ => return None,
        })
    }

    fn for_loop(self, header: &mut Reader, body: Expr) -> Option<ExprKind> {
        let (bindings, destructures) = bindings(header)?;
        header.expect("in");
        Some(ExprKind::For { bindings, destructures, sequence: Box::new(self.rest(header)), body: Box::new(body) })
    }

    pub fn try_catch(self, reader: &mut Reader) -> Option<ExprKind> {
        reader.step();
        let body = Box::new(self.block(reader));
        let mut catches = Vec::new();
        while reader.eat("catch") {
            catches.push(Catch { binding: binding(&mut reader.enter())?, body: self.block(reader) });
        }
        Some(ExprKind::Try { body, catches, finally: reader.eat("finally").then(|| Box::new(self.block(reader))) })
    }

    pub fn when(self, reader: &mut Reader) -> Option<ExprKind> {
        reader.step();
        let mut subject = None;
        if reader.is("(") {
            let mut inside = reader.enter();
            subject = Some(self.statement(&mut inside, Context::Bracketed).filter(|_| inside.is_done())?);
        }
        let unparsed_arm = |condition: Expr| Arm {
            body: ExprKind::Unparsed.at(condition.span),
            conditions: vec![condition],
            guard: None,
        };
        let mut inside = reader.enter();
        let mut arms = Vec::new();
        while !inside.is_done() {
            let start = inside.at;
            if !inside.eat(";") {
                arms.push(self.arm(&mut inside).unwrap_or_else(|| unparsed_arm(unparsed_line(&mut inside, start))));
            }
        }
        arms.extend(missing_end(&inside).map(unparsed_arm));
        Some(ExprKind::Choice(Box::new(Choice { subject, arms })))
    }

    fn arm(self, reader: &mut Reader) -> Option<Arm> {
        let mut conditions = Vec::new();
        let mut continues = !reader.eat("else");
        while continues {
            conditions.push(self.condition(reader)?);
            continues = reader.eat(",") && !reader.is("->");
        }
        let guard = reader.eat("if").then(|| self.expression(reader, Context::Bracketed));
        reader.eat("->").then_some(())?;
        let body = if reader.is("{") { self.body(reader) } else { self.statement(reader, Context::Statement)? };
        Some(Arm { conditions, guard, body })
    }

    fn condition(self, reader: &mut Reader) -> Option<Expr> {
        let start = reader.at;
        let negated = matches!(reader.ahead().peek(), "is" | "in") && reader.eat("!");
        let keyword = reader.span();
        let kind = if reader.eat("is") {
            ExprKind::TypeTest {
                negated,
                value: Box::new(ExprKind::Null.at(keyword)),
                target: Box::new(type_ref(reader)?),
            }
        } else if reader.eat("in") {
            ExprKind::Unary { operator: Operator::Test, operand: Box::new(self.expression(reader, Context::Bracketed)) }
        } else {
            return Some(self.expression(reader, Context::Bracketed));
        };
        Some(kind.at(reader.span_from(start)))
    }
}
