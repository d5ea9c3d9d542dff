//! Runs an entry point through a chain of calls.

use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{closures, control, inlining, objects, walk};
use crate::index::Read;
use crate::semantics::{Env, Expected, Frame, Receivers, Symbol, Timing, Value};
use crate::syntax::{DeclarationKind, Modifiers};

/// Steps into the functions of the chain. The entry's parameters take their defaults, unless `is_given_all`.
/// Returns whether every function of the chain was called.
pub fn run_entry<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    entry: &Symbol<'a>,
    this: Option<&Symbol<'a>>,
    chain: &[Symbol<'a>],
    is_given_all: bool,
    mut on_result: impl FnMut(&mut Interpreter<'a, D>, &Value<'a>, &Env<'a>),
) -> bool {
    for symbol in chain.iter().chain(this).map(Symbol::outermost) {
        cx.resolver.trace.reads.insert(Read::header(symbol.file().source.package, symbol.name()));
    }
    cx.chain = chain.iter().map(|step| (step.key(), step.key() == entry.key())).collect();
    cx.chain_overrides = chain.iter().filter(|step| step.has(Modifiers::OVERRIDE)).map(Symbol::name).collect();
    let receivers =
        Receivers { dispatch: this.map(|class| Value::object(class, Some(Vec::new()))), ..Receivers::default() };
    let mut env = objects::body_env(cx, entry, Frame::inert(entry), &receivers);
    if let Some(class) = entry.parent().filter(|_| entry.kind() != DeclarationKind::Function) {
        env = objects::with_constructor_parameters(cx, env, class, None);
    }
    let parameters = entry.declaration().parameters.iter().filter(|_| is_given_all);
    let arguments: Vec<_> = parameters.map(|parameter| Some(objects::unbound_parameter(cx, parameter, &env))).collect();
    let env = inlining::with_arguments(cx, entry, entry, &arguments, env);
    let written = entry.declaration().declared_type.as_ref().filter(|_| entry.kind() == DeclarationKind::Property);
    let expected = Expected::of(cx.resolver.header_type(entry, written));
    for code in entry
        .declaration()
        .codes()
        .filter(|code| code.span.start > entry.declaration().parameters.last().map_or(0, |last| last.span.end))
    {
        let result = control::run_code(cx, entry, code, &env, &expected);
        on_result(cx, &result, &env);
        closures::walk_uncalled(cx, 0, Timing::Unknown);
    }
    walk::walk_uncalled_locals(cx, 0);
    cx.chain.values().all(|is_run| *is_run)
}
