//! Finds where an expression ends, and cuts it into pieces that each play one role.
//!
//! Line breaks, type arguments, labels and annotations are settled here, as Kotlin's own parser settles them.

use std::ops::Range;

use smallvec::SmallVec;

use super::annotations::skip_annotation;
use super::classes::object_literal;
use super::form::Role;
use super::headers::function;
use super::outline::declaration_kind;
use super::types::{type_arguments, type_ref};
use crate::syntax::Code;
use crate::syntax::lexer::TokenKind;
use crate::syntax::reader::Reader;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// A line break can end the expression.
    Statement,
    /// In parentheses or square brackets, line breaks mean nothing.
    Bracketed,
    /// After a supertype's `by`, a brace starts the class's body and not a lambda.
    BeforeBody,
}

#[derive(Default)]
pub(super) struct Sketch {
    pub roles: SmallVec<[Role; 16]>,
    /// For each role, the indices of the tokens that play it.
    pub tokens: SmallVec<[Range<usize>; 16]>,
}

/// Steps over an expression, and keeps it for later.
pub(super) fn expression_code(reader: &mut Reader, context: Context) -> Code {
    let start = reader.at;
    sketch(reader, context);
    reader.is_broken |= reader.at == start;
    Code::new(reader.span_from(start), false)
}

pub(super) fn sketch(reader: &mut Reader, context: Context) -> Sketch {
    let mut sketcher = Sketcher { reader: *reader, context, sketch: Sketch::default(), open_ifs: 0, open_dos: 0 };
    while sketcher.advance().is_some() {}
    reader.at = sketcher.reader.at;
    sketcher.sketch
}

struct Sketcher<'a> {
    reader: Reader<'a>,
    context: Context,
    sketch: Sketch,
    /// How many may still take an `else`.
    open_ifs: usize,
    /// How many still need their `while`.
    open_dos: usize,
}

impl Sketcher<'_> {
    /// Takes one more piece, if the expression goes on.
    fn advance(&mut self) -> Option<()> {
        let last = self.sketch.roles.last().copied();
        let mut reader = self.reader;
        let wants_operand = last.is_none_or(Role::wants_operand);
        if wants_operand {
            skip_decorations(&mut reader);
        }
        let start = reader.at;
        let role = match last {
            Some(last) if !wants_operand => self.continuation(&mut reader, last)?,
            Some(last) if last.wants_body() && is_body(&mut reader) => Role::Body,
            _ => self.operand(&mut reader)?,
        };
        self.sketch.roles.push(role);
        self.sketch.tokens.push(start..reader.at);
        self.reader = reader;
        while self.reader.is("!")
            && self.reader.ahead().is("!")
            && !self.breaks_line(&self.reader)
            && !role.wants_operand()
        {
            self.reader = self.reader.ahead().ahead();
        }
        Some(())
    }

    fn breaks_line(&self, reader: &Reader) -> bool {
        self.context != Context::Bracketed && reader.starts_line()
    }

    fn operand(&mut self, reader: &mut Reader) -> Option<Role> {
        let word = reader.peek();
        match word {
            "object" | "fun" if declaration_kind(reader).is_some() => return None,
            "object" => return object_literal(reader).map(|_| Role::Operand),
            "fun" => return reader.declare(|reader| Some(function(reader))).map(|_| Role::Operand),
            "suspend" if reader.ahead().is("fun") => {
                reader.step();
                return self.operand(reader);
            }
            "+" | "-" | "!" | "++" | "--" | "::" => reader.step(),
            _ if reader.kind()? == TokenKind::Symbol || is_reserved(word) => return None,
            _ => reader.step(),
        }
        match word {
            "+" | "-" | "!" | "++" | "--" => return Some(Role::Prefix),
            "if" | "for" | "while" | "do" => return self.control(reader, word),
            "throw" => return Some(Role::Jump),
            "return" | "break" | "continue" | "this" | "super" => {
                skip_qualification(reader, word);
                if word == "return" && starts_value(reader) {
                    return Some(Role::Jump);
                }
            }
            "::" => skip_word(reader)?,
            "when" => {
                reader.eat("(");
                reader.eat("{").then_some(())?;
            }
            "try" => skip_try(reader)?,
            _ => {}
        }
        Some(Role::Operand)
    }

    fn control(&mut self, reader: &mut Reader, keyword: &str) -> Option<Role> {
        if keyword == "do" {
            self.open_dos += 1;
            return Some(Role::Do);
        }
        self.open_ifs += usize::from(keyword == "if");
        reader.eat("(").then_some(if keyword == "if" { Role::If } else { Role::Loop })
    }

    /// What follows a whole operand.
    fn continuation(&mut self, reader: &mut Reader, last: Role) -> Option<Role> {
        if let Some(role) = self.branch(reader) {
            return Some(role);
        }
        let is_callable = matches!(last, Role::Operand | Role::Member | Role::Call | Role::Index);
        if is_callable && self.call(reader) {
            return Some(Role::Call);
        }
        let may_start_line = matches!(reader.peek(), "." | "?" | "?:" | "&&" | "||" | "as");
        if self.breaks_line(reader) && !may_start_line || self.context == Context::BeforeBody && reader.is("where") {
            return None;
        }
        operator(reader)
    }

    /// The `else` of an `if`, or the `while` of a `do`.
    fn branch(&mut self, reader: &mut Reader) -> Option<Role> {
        let mut ahead = *reader;
        ahead.eat(";");
        if self.open_ifs > 0 && ahead.eat("else") && !ahead.is("->") {
            self.open_ifs -= 1;
            *reader = ahead;
            Some(Role::Else)
        } else if self.open_dos > 0 && reader.is("while") && reader.ahead().is("(") {
            self.open_dos -= 1;
            *reader = reader.ahead().ahead();
            Some(Role::DoCondition)
        } else {
            None
        }
    }

    /// Type arguments, arguments and a trailing lambda are one piece.
    fn call(&self, reader: &mut Reader) -> bool {
        let mut ahead = *reader;
        let is_generic = !self.breaks_line(&ahead) && type_arguments(&mut ahead).is_some();
        let has_arguments = !self.breaks_line(&ahead) && ahead.eat("(");
        let mut lambda = ahead;
        if !lambda.starts_line() {
            skip_decorations(&mut lambda);
        }
        if self.context != Context::BeforeBody && lambda.eat("{") {
            *reader = lambda;
        } else if has_arguments {
            *reader = ahead;
        } else {
            // In `List<A>::size` the type arguments go with the member.
            return is_generic && !matches!(ahead.peek(), "." | "?" | "::") && !starts_value(&ahead) && {
                *reader = ahead;
                true
            };
        }
        true
    }
}

fn operator(reader: &mut Reader) -> Option<Role> {
    let mut member = *reader;
    type_arguments(&mut member);
    member.eat("?");
    if member.eat(".") || member.eat("::") {
        *reader = member;
        return (reader.eat("(") || skip_word(reader).is_some()).then_some(Role::Member);
    }
    let is_negated = reader.eat("!");
    let (symbol, is_word) = (reader.peek(), reader.is_word());
    reader.step();
    Some(match symbol {
        "in" => Role::Containment,
        "is" => type_ref(reader).map(|_| Role::TypeTest)?,
        _ if is_negated => return None,
        "as" => {
            reader.eat("?");
            type_ref(reader).map(|_| Role::Cast)?
        }
        "[" => Role::Index,
        "++" | "--" => Role::Postfix,
        "*" | "/" | "%" => Role::Product,
        "+" | "-" => Role::Sum,
        ".." | "..<" => Role::Range,
        "?:" => Role::Elvis,
        "<" | "<=" => Role::Comparison,
        ">" => {
            reader.eat("=");
            Role::Comparison
        }
        "==" | "!=" | "===" | "!==" => Role::Equality,
        "&&" => Role::Conjunction,
        "||" => Role::Disjunction,
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" => Role::Assignment,
        "if" | "for" | "while" | "do" | "when" | "try" | "return" | "throw" | "fun" | "object" => {
            return None;
        }
        _ if is_word && !is_reserved(symbol) => Role::Infix,
        _ => return None,
    })
}

/// Keywords that start no expression.
fn is_reserved(word: &str) -> bool {
    matches!(word, "else" | "in" | "is" | "as" | "val" | "var" | "class" | "interface" | "typealias")
}

fn starts_value(reader: &Reader) -> bool {
    !reader.starts_line()
        && match reader.kind() {
            None => false,
            Some(TokenKind::Symbol) => matches!(reader.peek(), "+" | "-" | "!" | "++" | "--" | "::" | "@"),
            Some(_) => !is_reserved(reader.peek()),
        }
}

/// Steps over a block, or over nothing where a body is left out.
fn is_body(reader: &mut Reader) -> bool {
    reader.eat("{") || matches!(reader.peek(), ";" | "else")
}

/// Steps over annotations and labels.
pub(super) fn skip_decorations(reader: &mut Reader) {
    loop {
        let next = reader.ahead();
        if reader.is("@") {
            skip_annotation(reader);
        } else if next.is("@") && next.is_attached() && reader.is_word() && !takes_label(reader.peek()) {
            *reader = next.ahead();
        } else {
            return;
        }
    }
}

fn takes_label(word: &str) -> bool {
    matches!(word, "return" | "break" | "continue" | "this" | "super")
}

/// Steps over the rest of `super<A>@b` or `return@b`.
fn skip_qualification(reader: &mut Reader, keyword: &str) {
    if keyword == "super" {
        type_arguments(reader);
    }
    if reader.is_attached() && reader.eat("@") {
        skip_word(reader);
    }
}

fn skip_word(reader: &mut Reader) -> Option<()> {
    reader.is_word().then(|| reader.step())
}

fn skip_try(reader: &mut Reader) -> Option<()> {
    reader.eat("{").then_some(())?;
    while reader.eat("catch") {
        (reader.eat("(") && reader.eat("{")).then_some(())?;
    }
    (!reader.eat("finally") || reader.eat("{")).then_some(())
}
