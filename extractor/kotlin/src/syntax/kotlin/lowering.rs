//! Builds an expression's tree from its sketch and its form.

use super::annotations::annotations;
use super::form::{Form, Role, form};
use super::sketch::{Context, Sketch, sketch, skip_decorations};
use super::types::{type_arguments, type_ref};
use crate::Name;
use crate::syntax::reader::{Reader, trimmed};
use crate::syntax::{Argument, Call, Code, Expr, ExprKind, MAX_EXPRESSION_DEPTH, Span};

pub(in crate::syntax) fn code(reader: &mut Reader, code: &Code) -> Expr {
    Expr { span: code.span, ..Lowering::default().code(reader, code) }
}

/// Where in a tree the lowering stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Lowering {
    depth: usize,
    /// What a bare `return` leaves, inside an anonymous function.
    pub return_label: Option<Name>,
}

/// The pieces of one expression.
pub(super) struct Pieces<'a> {
    reader: Reader<'a>,
    sketch: Sketch,
}

impl<'a> Pieces<'a> {
    pub fn reader(&self, piece: usize) -> Reader<'a> {
        self.reader.over(self.sketch.tokens[piece].clone())
    }

    pub fn role(&self, piece: usize) -> Role {
        self.sketch.roles[piece]
    }

    fn span(&self, first: usize, last: usize) -> Span {
        let end = self.sketch.tokens[last].end;
        self.reader.over(end..end).span_from(self.sketch.tokens[first].start)
    }
}

impl Lowering {
    pub fn code(self, reader: &mut Reader, code: &Code) -> Expr {
        if code.is_block { self.block(reader) } else { self.rest(reader) }
    }

    /// One level down, or `None` past the limit.
    fn deeper(self) -> Option<Self> {
        (self.depth < MAX_EXPRESSION_DEPTH).then_some(Self { depth: self.depth + 1, ..self })
    }

    /// All that is left of a reader, as one expression.
    pub fn rest(self, reader: &mut Reader) -> Expr {
        let start = reader.at;
        let value = self.expression(reader, Context::Bracketed);
        if reader.is_done() && !reader.is_broken {
            return value;
        }
        reader.skip_rest();
        ExprKind::Unparsed.at(reader.span_from(start))
    }

    pub fn expression(self, reader: &mut Reader, context: Context) -> Expr {
        let start = reader.at;
        let annotations = annotations(reader);
        let pieces = Pieces { sketch: sketch(reader, context), reader: *reader };
        let span = reader.span_from(start);
        let value = match form(&pieces.sketch.roles) {
            Some(form) => self.lower(&pieces, &form),
            None => ExprKind::Unparsed.at(span),
        };
        if annotations.is_empty() {
            value
        } else {
            ExprKind::Annotated { annotations, value: Box::new(value) }.at(span)
        }
    }

    pub fn lower(self, pieces: &Pieces, form: &Form) -> Expr {
        let (first, last) = (form.pieces.start, form.pieces.end - 1);
        let span = pieces.span(first, last);
        let mut reader = pieces.reader(first);
        let lowered = self.deeper().and_then(|inner| match &form.children[..] {
            [] if pieces.role(first) == Role::Body => Some(inner.body(&mut reader)),
            [] if first == last => inner.operand(&mut reader),
            [left] if left.pieces == (first..last) => Some(inner.suffixed(pieces, left)?.at(span)),
            [left, right] if left.pieces.start == first => Some(inner.binary(pieces, left, right)?.at(span)),
            _ => Some(inner.led_by_keyword(pieces, form)?.at(span)),
        });
        lowered.unwrap_or(ExprKind::Unparsed.at(span))
    }

    fn binary(self, pieces: &Pieces, left: &Form, right: &Form) -> Option<ExprKind> {
        let operator = Some(left.pieces.end).filter(|operator| operator + 1 == right.pieces.start)?;
        let mut reader = pieces.reader(operator);
        let (left, right) = (self.lower(pieces, left), self.lower(pieces, right));
        Some(match pieces.role(operator) {
            Role::Assignment => ExprKind::assignment(left, reader.peek(), right),
            Role::Infix => {
                let (name, name_span) = reader.declared_name();
                let arguments = vec![Argument::positional(right)];
                ExprKind::Call(Box::new(Call {
                    receiver: Some(left),
                    is_safe: false,
                    name,
                    name_span,
                    type_arguments: Vec::new(),
                    arguments,
                }))
            }
            _ => ExprKind::binary(left, reader.peek(), right),
        })
    }

    fn suffixed(self, pieces: &Pieces, left: &Form) -> Option<ExprKind> {
        let suffix = left.pieces.end;
        let mut reader = pieces.reader(suffix);
        let value = self.lower(pieces, left);
        Some(match pieces.role(suffix) {
            Role::Call => self.call(value, pieces.reader(suffix - 1), &mut reader),
            Role::Member => self.member(value, &mut reader)?,
            Role::Index => ExprKind::Index { receiver: Box::new(value), indices: self.values(&mut reader) },
            Role::Postfix => ExprKind::unary(reader.peek(), value),
            Role::Cast => {
                reader.step();
                reader.eat("?");
                ExprKind::Cast { value: Box::new(value), target: Box::new(type_ref(&mut reader)?) }
            }
            Role::TypeTest => {
                let negated = reader.eat("!");
                ExprKind::TypeTest { negated, value: Box::new(value), target: Box::new(type_ref(&mut reader.ahead())?) }
            }
            _ => return None,
        })
    }

    fn member(self, receiver: Expr, reader: &mut Reader) -> Option<ExprKind> {
        type_arguments(reader);
        reader.eat("?");
        if reader.eat("::") {
            return Some(match reader.eat("class") {
                true => ExprKind::ClassLiteral(Box::new(receiver)),
                false => ExprKind::Reference { receiver: Some(Box::new(receiver)), name: reader.name()? },
            });
        }
        reader.step();
        if reader.is("(") {
            let callee = Box::new(self.rest(&mut reader.enter()));
            return Some(ExprKind::Invoke { callee, arguments: vec![Argument::positional(receiver)] });
        }
        Some(ExprKind::Member { receiver: Box::new(receiver), name: reader.name()? })
    }

    /// `before` is the last piece of the callee.
    fn call(self, callee: Expr, mut before: Reader, reader: &mut Reader) -> ExprKind {
        let type_arguments = type_arguments(reader).unwrap_or_default();
        let mut arguments = if reader.is("(") { self.arguments(reader) } else { Vec::new() };
        skip_decorations(reader);
        if reader.is("{") {
            arguments.push(Argument { trailing: true, ..Argument::positional(self.lambda(reader)) });
        }
        let is_safe = before.is("?");
        let is_extension_value = before.is(".") && before.ahead().is("(");
        while !before.ahead().is_done() {
            before.step();
        }
        let (receiver, name) = match callee.kind {
            ExprKind::Name(name) => (None, name),
            ExprKind::Member { receiver, name } => (Some(*receiver), name),
            // `a.(f)(b)` is `f(a, b)`.
            ExprKind::Invoke { callee, arguments: receiver } if is_extension_value => {
                return ExprKind::Invoke { callee, arguments: receiver.into_iter().chain(arguments).collect() };
            }
            _ => return ExprKind::Invoke { callee: Box::new(callee), arguments },
        };
        let arguments = trimmed(arguments);
        ExprKind::Call(Box::new(Call { receiver, is_safe, name, name_span: before.span(), type_arguments, arguments }))
    }

    /// The arguments between the current brackets. Each parses or fails by itself.
    fn arguments(self, reader: &mut Reader) -> Vec<Argument> {
        let mut inside = reader.enter();
        let mut arguments = Vec::new();
        while !inside.is_done() {
            let start = inside.at;
            let name = inside.argument_name();
            let spread = inside.eat("*");
            let mut value = self.expression(&mut inside, Context::Bracketed);
            while !inside.is_done() && !inside.is(",") {
                inside.step();
                value = ExprKind::Unparsed.at(inside.span_from(start));
            }
            inside.step();
            arguments.push(Argument { name, value, spread, trailing: false });
        }
        arguments.extend(missing_end(&inside).map(Argument::positional));
        arguments
    }

    pub fn values(self, reader: &mut Reader) -> Vec<Expr> {
        self.arguments(reader).into_iter().map(|argument| argument.value).collect()
    }
}

/// What stands for the rest of a bracket's content, if the bracket is never closed.
pub(super) fn missing_end(inside: &Reader) -> Option<Expr> {
    inside.is_broken.then(|| ExprKind::Unparsed.at(inside.span_from(inside.at)))
}
