//! Plugs Koin into the interpreter.

use kotlin::eval::{Access, CallSite, CallTarget, Domain, Escape, Event, Interpreter};
use kotlin::resolve::Framework;
use kotlin::semantics::{Content, Env, Invocation, Location, Symbol, Type, Value};

use super::drafts::Drafts;
use super::framework::FRAMEWORK;
use super::relevance::Relevant;
use super::values::{AsKoin, KoinValue};
use super::{api, damage, definitions, dispatch, fallbacks, ksp, lookups, naming, passed, start, values, wrappers};
use crate::name;

/// The interpreter with Koin as its domain. One extracts the facts of one file or one entry point under one view.
pub(crate) type Extractor<'a> = Interpreter<'a, Drafts<'a>>;

impl<'a> Domain<'a> for Drafts<'a> {
    const FRAMEWORK: &'static Framework = &FRAMEWORK;

    fn call(cx: &mut Extractor<'a>, target: CallTarget<'a, '_>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        match target {
            CallTarget::Member(receiver) => dispatch::koin_call_on(cx, receiver, site, true),
            CallTarget::Extension(receiver) => dispatch::koin_call_on(cx, receiver, site, false),
            CallTarget::Imported(receiver) => dispatch::imported_koin_call(cx, receiver, site),
            CallTarget::InPackage(package) => dispatch::koin_function(cx, package, site.name, None, site),
            CallTarget::Namesake(own) if dispatch::yields_to_koin(cx, own, site) => {
                dispatch::imported_koin_call(cx, None, site)
            }
            CallTarget::Namesake(_) => None,
        }
    }

    fn invoke(
        cx: &mut Extractor<'a>,
        function: &Value<'a>,
        input: Option<&Value<'a>>,
        at: &Location<'a>,
    ) -> Option<Value<'a>> {
        match &function.content {
            Content::Reference(reference) => dispatch::koin_reference(cx, reference, input?),
            _ => start::configure_with(cx, function, input, at),
        }
    }

    fn read(cx: &mut Extractor<'a>, access: Access<'a, '_>, env: &Env<'a>) -> Option<Value<'a>> {
        match access {
            Access::Name(name) => dispatch::koin_name(cx, name, env),
            Access::Member(receiver, name) => dispatch::koin_member(cx, receiver, name, env),
            Access::InPackage(package, name) => ksp::ksp_module(cx, package, name, env),
            Access::Element { holder, position, ty, span } => {
                passed::read_passed(cx, holder, position, ty, &env.at(span))
            }
        }
    }

    fn unbound(ty: Type<'a>, parameter_of: Option<&Symbol<'a>>) -> Value<'a> {
        values::unbound(ty, parameter_of)
    }

    fn is_acted_on(value: &Value<'a>) -> bool {
        values::is_acted_on(value)
    }

    fn is_helper(function: &Symbol<'a>) -> bool {
        function.file().relevance().is_some() && wrappers::is_helper(function)
    }

    fn is_wrapper(cx: &mut Extractor<'a>, function: &Symbol<'a>, call: &Invocation<'a>) -> bool {
        wrappers::is_wrapper(cx, function) || wrappers::loads_argument(cx, function, call)
    }

    fn observe(cx: &mut Extractor<'a>, event: Event<'a, '_>) {
        match event {
            Event::Escape { value, at, to } => {
                if let Some(supplies) = reach_of_escape(value, to) {
                    damage::note_escape(cx, value, at, supplies);
                }
            }
            Event::LibraryArgument { value, owner, site } => {
                lookups::note_library_request(cx, value, site);
                if value.as_koin().is_some() {
                    damage::note_escape(cx, value, &site.location(), &naming::reach_of_library(owner));
                }
            }
            Event::UndeclaredMember { receiver, site } => damage::note_unknown_member(cx, receiver, site),
            Event::LibraryStatement { origin, package, passed, site } => {
                damage::note_foreign_statement(cx, origin, package, passed, site)
            }
            Event::Fallback { first, otherwise, env } => fallbacks::note_fallback(cx, first, otherwise, env),
            Event::Assignment { name, value, env } => definitions::note_assigned_option(cx, name, value, env),
            Event::Unparsed(at) => damage::note_unparsed(cx, at),
            Event::BudgetSpent(place) => {
                damage::add_grave_damage(cx, place, "the calls that lead here are too many or too deep to follow");
            }
        }
    }
}

/// What the code that gets one of Koin's objects may define with it.
fn reach_of_escape(value: &Value, to: Escape) -> Option<&'static str> {
    match to {
        Escape::ToConstructor => matches!(value.as_koin(), Some(KoinValue::Builder(_))).then_some("anything"),
        Escape::ToRecursion => value.ty.is(name!(api::MODULE)).then_some("repository"),
        Escape::ToFunction(function) => Some(values::hole_reach(function)),
        Escape::ToUnknownCode => Some("anything"),
    }
}
