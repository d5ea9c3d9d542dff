//! Which container a `KoinApplication` or a composition stands for.

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Timing, Value};

use super::api;
use super::domain::Extractor;
use super::values::{AsKoin, KoinValue, Provider};
use crate::name;

/// The container of a `KoinApplication`, if it can be only one.
pub(super) fn container_of<'a>(cx: &mut Extractor<'a>, application: &Value<'a>) -> Provider {
    let mut containers: Vec<_> = (cx.alternatives(application).iter())
        .filter_map(|alternative| match alternative.as_koin() {
            Some(KoinValue::Application { container, .. }) => Some(*container),
            _ => None,
        })
        .collect();
    containers.dedup();
    if let [only] = containers[..] { Provider::root(only) } else { Provider::any() }
}

/// `KoinIsolatedContext(application) { }`. The composables that its content calls are walked by themselves.
pub(super) fn isolated_context<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let waiting = cx.uncalled_mark();
    let arguments = cx.argument_values(site);
    let application = arguments.iter().find(|argument| cx.type_of(argument).is(name!(api::APPLICATION)));
    let container = application.map_or_else(Provider::any, |application| container_of(cx, application)).container;
    let outer = std::mem::replace(&mut cx.domain.composition, container);
    eval::walk_uncalled(cx, waiting, Timing::Unknown);
    cx.domain.composition = outer;
    Value::unit()
}
