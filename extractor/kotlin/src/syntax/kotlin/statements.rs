//! Blocks, statements and local declarations.

use super::annotations::skip_prefix;
use super::headers::{declaration, prefix};
use super::lowering::{Lowering, missing_end};
use super::outline::declaration_kind;
use super::sketch::Context;
use super::types::bindings;
use crate::syntax::reader::{Reader, trimmed};
use crate::syntax::{DeclarationKind, Expr, ExprKind, Variable};

impl Lowering {
    pub fn block(self, reader: &mut Reader) -> Expr {
        let span = reader.span();
        ExprKind::Block(self.statements(&mut reader.enter())).at(span)
    }

    /// All that is left of a reader. A statement that does not end where it should is unparsed to its line's end.
    pub fn statements(self, inside: &mut Reader) -> Vec<Expr> {
        let mut statements = Vec::new();
        while !inside.is_done() {
            if inside.eat(";") {
                continue;
            }
            let start = inside.at;
            let mut reader = inside.afresh();
            let statement = self.statement(&mut reader, Context::Statement);
            inside.at = reader.at;
            let is_declaration = matches!(statement, Some(Expr { kind: ExprKind::Declaration(_), .. }));
            let is_whole = reader.at > start && !reader.is_broken && (is_declaration || inside.ends_statement());
            statements.push(statement.filter(|_| is_whole).unwrap_or_else(|| unparsed_line(inside, start)));
        }
        statements.extend(missing_end(inside));
        trimmed(statements)
    }

    pub fn statement(self, reader: &mut Reader, context: Context) -> Option<Expr> {
        let mut keyword = *reader;
        skip_prefix(&mut keyword);
        match declaration_kind(&keyword) {
            None => Some(self.expression(reader, context)),
            Some(DeclarationKind::Property) => self.variable(reader, context),
            Some(_) => {
                let declaration = declaration(reader)?;
                let span = declaration.span;
                Some(ExprKind::Declaration(Box::new(declaration)).at(span))
            }
        }
    }

    fn variable(self, reader: &mut Reader, context: Context) -> Option<Expr> {
        let start = reader.at;
        let annotations = prefix(reader).annotations;
        let mutable = reader.is("var");
        reader.step();
        let (bindings, destructures) = bindings(reader)?;
        let delegated = reader.eat("by");
        let value = (delegated || reader.eat("=")).then(|| self.expression(reader, context));
        let span = reader.span_from(start);
        let value =
            ExprKind::Variable(Box::new(Variable { bindings, destructures, mutable, value, delegated })).at(span);
        Some(if annotations.is_empty() {
            value
        } else {
            ExprKind::Annotated { annotations, value: Box::new(value) }.at(span)
        })
    }
}

/// Gives up on the text from `start` to the end of the current line, which is at least one token.
pub(super) fn unparsed_line(reader: &mut Reader, start: usize) -> Expr {
    if reader.at == start || !reader.ends_statement() {
        reader.skip_line();
    }
    ExprKind::Unparsed.at(reader.span_from(start))
}
