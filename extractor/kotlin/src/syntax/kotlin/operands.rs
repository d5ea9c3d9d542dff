//! Names, literals, strings, lambdas, and whatever else is one piece of an expression.

use super::classes::object_literal;
use super::headers::function;
use super::lowering::{Lowering, missing_end};
use super::types::bindings;
use crate::syntax::lexer::TokenKind;
use crate::syntax::literal::{number_class, unescape};
use crate::syntax::reader::Reader;
use crate::syntax::{Binding, Expr, ExprKind, Lambda, LambdaParameter, Parameter, TextPart};
use crate::{Name, name};

impl Lowering {
    pub fn operand(self, reader: &mut Reader) -> Option<Expr> {
        let start = reader.at;
        let kind = match (reader.kind()?, reader.peek()) {
            (TokenKind::Number, digits) => ExprKind::Literal(number_class(digits)),
            (TokenKind::Character, _) => ExprKind::Literal(name!("kotlin.Char")),
            (TokenKind::Quote, _) => self.text(reader),
            (_, "(") => return Some(self.rest(&mut reader.enter())),
            (_, "{") => return Some(self.lambda(reader)),
            (_, "[") => ExprKind::Array(self.values(reader)),
            (_, "::") => ExprKind::Reference { receiver: None, name: reader.ahead().name()? },
            (_, "null") => ExprKind::Null,
            (_, "true") => ExprKind::Boolean(true),
            (_, "false") => ExprKind::Boolean(false),
            (_, "this") => ExprKind::This(label_after(reader)),
            (_, "super") => ExprKind::Super,
            (_, "break" | "continue") => ExprKind::Jump(None),
            (_, "return") => ExprKind::Return { label: label_after(reader).or(self.return_label), value: None },
            (_, "when") => self.when(reader)?,
            (_, "try") => self.try_catch(reader)?,
            (_, "object") => ExprKind::Object(Box::new(object_literal(reader)?)),
            (_, "fun") => self.anonymous_function(reader)?,
            (_, "suspend") if reader.ahead().is("fun") => self.anonymous_function(&mut reader.ahead())?,
            _ => ExprKind::Name(reader.name()?),
        };
        reader.skip_rest();
        Some(kind.at(reader.span_from(start)))
    }

    fn text(self, reader: &mut Reader) -> ExprKind {
        let is_raw = reader.peek().ends_with("\"\"\"");
        let mut inside = reader.enter();
        let mut parts = Vec::new();
        while let Some(kind) = inside.kind() {
            let mut part = inside.over(inside.at..inside.ahead().at);
            parts.push(match kind {
                TokenKind::Text if is_raw => TextPart::Literal(part.peek().replace("\r\n", "\n")),
                TokenKind::Text => TextPart::Literal(unescape(part.peek())),
                TokenKind::Open => TextPart::Value(self.rest(&mut part.enter())),
                _ => TextPart::Value(self.rest(&mut part)),
            });
            inside.step();
        }
        parts.extend(missing_end(&inside).map(TextPart::Value));
        ExprKind::Text(parts)
    }

    pub fn lambda(self, reader: &mut Reader) -> Expr {
        let span = reader.span();
        let label = reader.at.checked_sub(2).filter(|_| reader.previous() == "@");
        let label = label.and_then(|label| reader.over(label..reader.at).name());
        let mut inside = reader.enter();
        let parameters = lambda_parameters(&mut inside);
        ExprKind::Lambda(Box::new(Lambda { label, parameters, statements: self.statements(&mut inside) })).at(span)
    }

    /// The braces after `if (…)` or `->` are a block, unless they start with a lambda's arrow.
    pub fn body(self, reader: &mut Reader) -> Expr {
        if reader.is_done() {
            ExprKind::Block(Vec::new()).at(reader.span())
        } else if lambda_parameters(&mut reader.clone().enter()).is_some() {
            self.lambda(reader)
        } else {
            self.block(reader)
        }
    }

    fn anonymous_function(mut self, reader: &mut Reader) -> Option<ExprKind> {
        let function = function(reader);
        let code = function.body.filter(|_| !reader.is_broken)?;
        self.return_label = Some(name!("<anonymous>"));
        let statements = self.code(&mut reader.over_span(code.span), &code).into_statements();
        let parameter = |Parameter { name, declared_type, name_span: span, .. }| LambdaParameter {
            bindings: vec![Binding { name, declared_type, span }],
            destructures: false,
        };
        let parameters = Some(function.parameters.into_iter().map(parameter).collect());
        Some(ExprKind::Lambda(Box::new(Lambda { label: self.return_label, parameters, statements })))
    }
}

/// The `a` of `this@a` or `return@a`.
pub(super) fn label_after(keyword: &Reader) -> Option<Name> {
    keyword.ahead().ahead().name()
}

/// Reads up to and over a lambda's arrow, or nothing at all if it has none.
fn lambda_parameters(reader: &mut Reader) -> Option<Vec<LambdaParameter>> {
    if !matches!(reader.peek(), "->" | "@") && !matches!(reader.ahead().peek(), "->" | "," | ":") {
        return None;
    }
    let mut ahead = reader.afresh();
    let mut parameters = Vec::new();
    while !ahead.eat("->") {
        let (bindings, destructures) = bindings(&mut ahead)?;
        parameters.push(LambdaParameter { bindings, destructures });
        (!ahead.is_broken && (ahead.eat(",") || ahead.is("->"))).then_some(())?;
    }
    reader.at = ahead.at;
    Some(parameters)
}
