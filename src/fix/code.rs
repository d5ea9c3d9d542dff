//! The declarations and expressions around a place, which decide what can be written there.

use extractor::syntax::{Call, Declaration, Expr, ExprKind, SourceFile, Span, TextPart};

/// Both lists start with the outermost.
pub(super) struct Surroundings<'a> {
    pub declarations: Vec<&'a Declaration>,
    pub expressions: Vec<&'a Expr>,
    offset: u32,
}

fn contains(span: Span, offset: u32) -> bool {
    (span.start..span.end).contains(&offset)
}

impl<'a> Surroundings<'a> {
    pub fn of(source: &'a SourceFile, offset: u32) -> Self {
        let mut around = Self { declarations: Vec::new(), expressions: Vec::new(), offset };
        if let Some(outline) = source.outlines().iter().find(|outline| contains(outline.span, offset)) {
            around.enter_declaration(source, source.declaration(outline));
        }
        around
    }

    fn enter_declaration(&mut self, source: &'a SourceFile, declaration: &'a Declaration) {
        self.declarations.push(declaration);
        if let Some(member) = declaration.members.iter().find(|member| contains(member.span, self.offset)) {
            self.enter_declaration(source, member);
        } else if let Some(code) = declaration.codes().find(|code| contains(code.span, self.offset)) {
            self.enter_expression(source, source.parse(code));
        }
    }

    fn enter_expression(&mut self, source: &'a SourceFile, expression: &'a Expr) {
        self.expressions.push(expression);
        if let ExprKind::Object(declaration) | ExprKind::Declaration(declaration) = &expression.kind {
            self.enter_declaration(source, declaration);
        } else if let Some(child) = expression.children().into_iter().find(|child| contains(child.span, self.offset)) {
            self.enter_expression(source, child);
        }
    }

    /// The call whose name starts at the place, and its depth among the expressions.
    pub fn call(&self) -> Option<(usize, &'a Call)> {
        let mut calls = self.expressions.iter().enumerate().filter_map(|(depth, it)| Some((depth, it.as_call()?)));
        calls.find(|(_, call)| call.name_span.start == self.offset)
    }

    /// The depth of the last call in `a { }.b() c d`, given that of an earlier one.
    pub fn end_of_chain(&self, depth: usize) -> usize {
        let is_receiver = |depth: usize| {
            let receiver = self.expressions[depth - 1].as_call().and_then(|call| call.receiver.as_ref());
            receiver.is_some_and(|receiver| std::ptr::eq(receiver, self.expressions[depth]))
        };
        (1..=depth).rev().find(|&depth| !is_receiver(depth)).unwrap_or(0)
    }

    /// Whether an expression is a statement whose value nothing uses.
    pub fn is_discarded(&self, depth: usize) -> bool {
        let outer = |steps: usize| self.expressions.get(depth.checked_sub(steps)?).copied();
        let is_last =
            |statements: &[Expr]| statements.last().is_some_and(|it| std::ptr::eq(it, self.expressions[depth]));
        match outer(1).map(|parent| &parent.kind) {
            Some(ExprKind::Lambda(lambda)) => {
                !is_last(&lambda.statements) || outer(2).and_then(Expr::as_call).is_some_and(takes_unit_block)
            }
            Some(ExprKind::Block(statements)) => {
                !is_last(statements)
                    || match outer(2).map(|holder| &holder.kind) {
                        Some(ExprKind::Choice(_)) => self.is_discarded(depth - 2),
                        Some(ExprKind::Try { .. }) => false,
                        _ => true,
                    }
            }
            _ => false,
        }
    }
}

/// Koin's functions whose lambda returns `Unit`.
fn takes_unit_block(call: &Call) -> bool {
    let names = "module lazyModule scope activityScope activityRetainedScope fragmentScope viewModelScope requestScope \
                 startKoin koinApplication koinConfiguration";
    names.split(' ').any(|name| name == call.name.as_str())
}

/// The statements of a call's last argument, if that is a lambda.
pub(super) fn block_of(call: &Call) -> Option<&[Expr]> {
    if let ExprKind::Lambda(lambda) = &call.arguments.last()?.value.kind { Some(&lambda.statements) } else { None }
}

/// The parts of `a.b.c`.
pub(super) fn as_path(expression: &Expr) -> Option<Vec<&'static str>> {
    match &expression.kind {
        ExprKind::Name(name) => Some(vec![name.as_str()]),
        ExprKind::Member { receiver, name } => Some([as_path(receiver)?, vec![name.as_str()]].concat()),
        _ => None,
    }
}

/// The value of a string literal without templates.
pub(super) fn as_text(expression: &Expr) -> Option<&str> {
    let ExprKind::Text(parts) = &expression.kind else { return None };
    if let [TextPart::Literal(text)] = &parts[..] { Some(text) } else { None }
}

/// The line break and the indentation before an offset, if it starts its line.
pub(super) fn line_break_before(source: &SourceFile, offset: u32) -> Option<&str> {
    let before = &source.text[..offset as usize];
    let previous = before.trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    Some(&before[previous.strip_suffix('\r').unwrap_or(previous).len()..])
}

/// The offset and the code that put a statement before another, on a line of its own if the other has one.
/// `None` if the other starts with a parenthesis, which its span leaves out.
pub(super) fn before_statement(source: &SourceFile, other: &Expr, statement: &str) -> Option<(u32, String)> {
    let start = other.span.start;
    let separator = line_break_before(source, start).unwrap_or("; ");
    (!source.text[..start as usize].trim_end().ends_with('(')).then(|| (start, format!("{statement}{separator}")))
}

/// A declaration and its members, at any depth.
pub(super) fn with_members(declaration: &Declaration) -> Vec<&Declaration> {
    [declaration].into_iter().chain(declaration.members.iter().flat_map(with_members)).collect()
}
