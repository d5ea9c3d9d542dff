//! The conditions and lambdas around a start, and around each call that leads to it.

use kotlin::semantics::Symbol;
use kotlin::syntax::{Call, DeclarationKind, Expr, ExprKind, Modifiers, Span};

use super::control_flow::{Flow, flow, may_return};
use crate::{Name, name};

/// Compose's functions whose lambda is the root of a composition.
const COMPOSITION_ROOTS: &[&str] = &[
    "application",
    "singleWindowApplication",
    "Window",
    "setContent",
    "ComposeUIViewController",
    "ComposeViewport",
    "CanvasBasedWindow",
];

#[derive(Default)]
pub(super) struct CallContext {
    /// A condition, an early return or a `try` may keep the start from running or from throwing.
    pub is_guarded: bool,
    /// It is in a lambda that runs at an unknown time.
    pub is_deferred: bool,
    /// It runs again with each recomposition.
    pub is_recomposed: bool,
    /// The first call in each function of the chain, from the start outwards.
    pub calls: Vec<Span>,
    /// A function of the chain makes its call more than once.
    pub is_repeated: bool,
}

impl CallContext {
    /// The chain begins with the declaration that contains the start.
    pub fn of(chain: &[Symbol], start: Span) -> Self {
        let mut context = Self::default();
        for (index, caller) in chain.iter().enumerate() {
            let is_next = |expr: &Expr| match index.checked_sub(1) {
                Some(inner) => expr.as_call().is_some_and(|it| caller.file().original(it.name) == chain[inner].name()),
                None => is_call_at(expr, start),
            };
            let body = caller.declaration().body.as_ref();
            let paths = body.map(|body| caller.file().source.parse(body).paths_to(&is_next)).unwrap_or_default();
            // It may be in a delegate, a getter or a local class, or be called by a reference.
            context.is_guarded |= paths.is_empty();
            context.is_repeated |= paths.len() > 1;
            context.calls.extend(paths.first().and_then(|path| path.last()).map(|call| call.span));
            paths.iter().for_each(|path| context.add(path));
            context.is_recomposed |= caller.is_composable() && !context.is_deferred;
        }
        context
    }

    fn add(&mut self, path: &[&Expr]) {
        for pair in path.windows(2).rev() {
            let (whole, part) = (pair[0], pair[1]);
            let earlier = whole.children().into_iter().take_while(|it| !std::ptr::eq(*it, part));
            self.is_guarded |= earlier.into_iter().any(may_return);
            match flow(whole, part) {
                Flow::Always => {}
                Flow::Sometimes | Flow::Caught => self.is_guarded = true,
                Flow::Later if whole.as_call().is_some_and(|it| COMPOSITION_ROOTS.contains(&it.name.as_str())) => {
                    self.is_recomposed |= !self.is_deferred && has_state(part);
                }
                Flow::Later => self.is_deferred = true,
            }
        }
    }
}

/// Only a composition with state, as in `var count by remember { … }`, has a reason to run again.
fn has_state(content: &Expr) -> bool {
    let makes_state = |expr: &Expr| {
        expr.as_call().is_some_and(|call| ["StateOf", "AsState"].iter().any(|it| call.name.as_str().contains(it)))
    };
    let mut variables = content.children().into_iter().filter(|it| matches!(it.kind, ExprKind::Variable(_)));
    variables.any(|variable| !variable.paths_to(&makes_state).is_empty())
}

/// The place of a call begins at its name.
fn is_call_at(expr: &Expr, span: Span) -> bool {
    expr.as_call().is_some_and(|call| call.name_span.start == span.start)
}

fn call_at<'a>(starter: &Symbol<'a>, span: Span) -> Option<&'a Call> {
    let code = starter.declaration().codes().find(|code| code.span.start <= span.start && span.end <= code.span.end)?;
    let paths = starter.file().source.parse(code).paths_to(&|expr| is_call_at(expr, span));
    paths.last()?.last()?.as_call()
}

/// The name of the function that starts Koin, or of the plugin in Ktor's `install(Koin)`.
pub(super) fn start_function(starter: &Symbol, start: Span) -> Name {
    let Some(call) = call_at(starter, start) else { return starter.name() };
    let plugin = call.arguments.first().filter(|_| call.name == name!("install"));
    starter.file().original(match plugin.map(|plugin| &plugin.value.kind) {
        Some(ExprKind::Name(name) | ExprKind::Member { name, .. }) => *name,
        _ => call.name,
    })
}

/// `startKoin(this)` as a statement of a start's own block.
pub(super) fn nested_start(starter: &Symbol, start: Span) -> Option<Span> {
    let block = &call_at(starter, start)?.arguments.last()?.value;
    let starts_this = |call: &Call| {
        starter.file().original(call.name) == name!("startKoin")
            && call.arguments.iter().any(|argument| matches!(argument.value.kind, ExprKind::This(_)))
    };
    block.children().into_iter().find(|statement| statement.as_call().is_some_and(starts_this)).map(|it| it.span)
}

/// A private property whose container goes nowhere: each use is `it.call()` or `it.koin.call()`.
pub(in crate::workspace) fn is_confined(property: &Symbol) -> bool {
    let (file, name) = (property.file(), property.name());
    if property.kind() != DeclarationKind::Property || !property.has(Modifiers::PRIVATE) {
        return false;
    }
    let is_use =
        |it: &Expr| matches!(it.kind, ExprKind::Name(used) | ExprKind::Member { name: used, .. } if used == name);
    let is_receiver = |path: &Vec<&Expr>| {
        let mut outwards = path.windows(2).rev().map(|pair| (pair[0], pair[1]));
        let user =
            outwards.find(|(whole, _)| !matches!(whole.kind, ExprKind::Member { name, .. } if name == name!("koin")));
        let receiver = |whole: &Expr, part| whole.as_call()?.receiver.as_ref().map(|it| std::ptr::eq(it, part));
        user.is_some_and(|(whole, part)| receiver(whole, part) == Some(true))
    };
    let mut users = crate::usages::mentions_in(file, &[name.as_str()]).into_iter().map(|usage| usage.user);
    users.all(|user| {
        let codes = user.declaration().codes();
        let paths: Vec<_> = codes.flat_map(|code| file.source.parse(code).paths_to(&is_use)).collect();
        !paths.is_empty() && paths.iter().all(is_receiver)
    })
}
