//! Starting a container, and what its block does to it.

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Content, Env, Execution, Expected, Location, Symbol, Timing, Type, Value};
use kotlin::syntax::{Argument, ExprKind};

use super::api::Api;
use super::containers::container_of;
use super::domain::Extractor;
use super::drafts::{DefinitionDraft, IfRunning, ModuleIndex, StartDraft, StartIndex};
use super::values::{AsKoin, KoinValue, Provider, Slot, is_configuration, root_scope};
use super::{annotations, api, damage, dispatch, ids, ksp, lookups, modules};
use crate::build::{Processor, Version};
use crate::{Name, fact, name};

const ANDROID_TYPES: &[&str] = &[api::ANDROID_CONTEXT, api::ANDROID_APPLICATION];

fn start_of(application: &Value) -> Option<StartIndex> {
    match application.as_koin() {
        Some(KoinValue::Application { start, .. }) => *start,
        _ => None,
    }
}

pub(super) fn start_call_of<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let at = site.location();
    if meaning == Api::Option {
        let start = site.env.receivers().find_map(start_of)?;
        cx.domain.starts[start.0].options.push(site.name);
        return Some(Value::unit());
    }
    // Some start blocks call `KoinApplication.init()`, and drop the empty application that it makes.
    if site.name == name!("init") && site.env.receivers().any(|it| api::role_of(&it.ty) == Some(api::Role::Application))
    {
        return Some(Value::opaque(Type::named(name!(api::APPLICATION))));
    }
    // KSP generates `App.startKoin()`, and the compiler plugin has `startKoin<App>()`.
    let annotated = receiver
        .map(|receiver| cx.type_of(receiver))
        .filter(|ty| ty.symbol().is_some_and(|class| annotations::annotations_of(cx, class).has("KoinApplication")));
    let annotated = cx.type_argument(site, 0).or(annotated);
    let waiting = cx.uncalled_mark();
    let mut blocks = cx.argument_values(site);
    let application = match meaning {
        Api::Configuration => {
            return Some(
                KoinValue::Configuration(Slot::add(&mut cx.domain.objects.configurations, (annotated, blocks)))
                    .into_value(name!(api::CONFIGURATION)),
            );
        }
        Api::ComposeStart => {
            let position = site.position_of(&["application", "configuration", "config"], 0);
            blocks.drain(..position.unwrap_or(0));
            blocks.truncate(1);
            let application = start_container(cx, true, IfRunning::Reuses, &at);
            // Only the forms that take a `KoinConfiguration` pass on Android's `Context`.
            let is_block = |given: &Value<'a>| {
                matches!(given.content, Content::Closure(_)) || cx.type_of(given).function_shape().is_some()
            };
            if !blocks.first().is_some_and(is_block) {
                supply(cx, &application, ANDROID_TYPES, &at);
            }
            application
        }
        _ if blocks.first().is_some_and(|given| cx.type_of(given).is(name!(api::APPLICATION))) => {
            return blocks.pop();
        }
        Api::KtorBlock => start_container(cx, true, IfRunning::AddsModules, &at),
        _ => start_container(cx, meaning == Api::Start { is_global: true }, IfRunning::Fails, &at),
    };
    let builds_eager = !blocks.iter().any(|flag| matches!(flag.content, Content::Boolean(false)));
    blocks.retain(|block| !block.ty.is(name!("kotlin.Boolean")));
    // `KoinPlatform.startKoin(modules, level)` takes a list in place of a block.
    if let Some(list) = blocks.iter().position(|given| eval::is_collection(cx, given)) {
        cx.effect(|cx| load(cx, &application, &blocks[list..=list], &at));
        blocks.clear();
    }
    configure(cx, &application, annotated.as_ref(), &blocks, &at);
    // `koinApplication(createEagerInstances = false)` leaves the eager singles until all is loaded.
    if let Some(start) = start_of(&application).filter(|_| !builds_eager) {
        cx.domain.starts[start.0].is_running = false;
    }
    eval::walk_uncalled(cx, waiting, Timing::Unknown);
    Some(application)
}

/// `KoinAndroidApplication.create(context)`, with which Java sets up the application that it gives to `startKoin`.
pub(super) fn android_start<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    cx.argument_values(site);
    let application = start_container(cx, false, IfRunning::Fails, &site.location());
    cx.effect(|cx| supply(cx, &application, ANDROID_TYPES, &site.location()));
    application
}

/// Ktor's `install(Koin) { }`.
pub(super) fn install<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
    let (package, plugin) = match &site.arguments.first()?.value.kind {
        // A file can import both the plugin `Koin` and the class.
        ExprKind::Name(plugin) => {
            let mut imports = site.env.file().imported(*plugin).iter().copied();
            let from_ktor = imports.find(|(package, _)| api::is_ktor_package(*package));
            from_ktor.or_else(|| dispatch::koin_import(cx, *plugin, site.env.file()))?
        }
        ExprKind::Member { receiver, name } => match cx.speculate(|cx| cx.value_of(receiver, site.env)).content {
            Content::Package(package) => (package, *name),
            _ => return None,
        },
        _ => return None,
    };
    if !api::is_ktor_package(package) || !api::KTOR_PLUGINS.contains(&plugin.as_str()) {
        return None;
    }
    let blocks = cx.argument_values(site);
    let application = start_container(cx, true, IfRunning::Fails, &site.location());
    configure(cx, &application, None, &blocks[1..], &site.location());
    Some(application)
}

/// With androidx.startup, Koin starts with what `onKoinStartup()` returns.
pub(super) fn start_from_result<'a>(cx: &mut Extractor<'a>, entry: &Symbol<'a>, result: &Value<'a>, env: &Env<'a>) {
    if entry.name() == name!("onKoinStartup")
        && (is_configuration(result) || matches!(result.content, Content::Closure(_)))
    {
        let at = env.at(entry.declaration().name_span);
        let application = start_container(cx, true, IfRunning::Fails, &at);
        configure(cx, &application, None, std::slice::from_ref(result), &at);
    }
}

fn start_container<'a>(cx: &mut Extractor<'a>, is_global: bool, if_running: IfRunning, at: &Location<'a>) -> Value<'a> {
    let id = Name::new(&ids::location_id(cx, at));
    let container = if is_global { name!("global") } else { id };
    let record = |cx: &mut Extractor<'a>| {
        let symbol = &at.env.frame().symbol;
        cx.domain.describe(id, at.place(), symbol.name());
        cx.domain.starts.push(StartDraft {
            id,
            container,
            starter: symbol.key(),
            calls: Vec::new(),
            options: Vec::new(),
            is_strict: false,
            if_running,
            is_running: false,
        });
        StartIndex(cx.domain.starts.len() - 1)
    };
    let recorded = cx.effect(|cx| cx.domain.is_entry.then(|| record(cx)));
    let start = recorded.flatten();
    let is_running = recorded.is_none() || (start.is_none() && if_running == IfRunning::AddsModules);
    KoinValue::Application { start, container, is_running }.into_value(name!(api::APPLICATION))
}

/// Applies an annotated application class and then blocks to an application that has just been made.
fn configure<'a>(
    cx: &mut Extractor<'a>,
    application: &Value<'a>,
    annotated: Option<&Type<'a>>,
    blocks: &[Value<'a>],
    at: &Location<'a>,
) {
    cx.effect(|cx| {
        cx.under(Execution::default(), |cx| {
            // Only the compiler plugin's own starts load their modules before the block runs.
            let is_early = annotated.and_then(Type::symbol).is_none_or(|class| !annotations::uses_ksp(cx, class));
            reconfigure(cx, application, annotated.filter(|_| is_early), &[], at);
            reconfigure(cx, application, annotated.filter(|_| !is_early), blocks, at);
        });
        if let Some(start) = start_of(application) {
            cx.domain.starts[start.0].is_running = true;
        }
    });
}

/// Runs blocks, and then loads the modules of an annotated class.
fn reconfigure<'a>(
    cx: &mut Extractor<'a>,
    application: &Value<'a>,
    annotated: Option<&Type<'a>>,
    blocks: &[Value<'a>],
    at: &Location<'a>,
) {
    for block in blocks {
        eval::call_value(cx, block, Some(application.clone()), Vec::new(), at, &Expected::default());
    }
    if let Some((class, call)) = annotated.and_then(|class| Some((class, add_load_call(cx, application, at)?))) {
        load_annotated(cx, call, class, at);
    }
}

/// Applies a `KoinConfiguration`, if `target` is one.
pub(super) fn configure_with<'a>(
    cx: &mut Extractor<'a>,
    target: &Value<'a>,
    application: Option<&Value<'a>>,
    at: &Location<'a>,
) -> Option<Value<'a>> {
    let KoinValue::Configuration(slot) = target.as_koin()? else { return None };
    let (annotated, blocks) = cx.domain.objects.configurations[slot.0].clone();
    match application {
        Some(application) if cx.spend() => {
            cx.effect(|cx| reconfigure(cx, application, annotated.as_ref(), &blocks, at));
        }
        // `configuration()` gives the block.
        _ => return Some(target.clone()),
    }
    Some(Value::unit())
}

/// The modules of `@KoinApplication`: those with its labels, and then those that it lists.
pub(super) fn load_annotated<'a>(cx: &mut Extractor<'a>, call: ModuleIndex, class: &Type<'a>, at: &Location<'a>) {
    let Some(class) = class.symbol() else {
        modules::add_hole(cx, call, "anything", at.place());
        return;
    };
    let annotations = annotations::annotations_of(cx, class);
    let mut labels = annotations::annotation_texts(cx, &annotations, "KoinApplication", "configurations", Some(0));
    if labels.is_empty() {
        labels.push(name!("default"));
    }
    let body = cx.domain.module(call).body;
    for project in [class.file(), at.env.file()].map(|file| cx.domain.sources.project_of(file).name) {
        cx.domain.facts.extend(labels.iter().map(|&label| fact!(Discovers { body, label, project })));
    }
    let home = cx.domain.sources.project_of(at.env.file());
    // Before 1.1.0 the plugin takes each module of the project being compiled to have the default label.
    if matches!(home.koin.processor, Some(Processor::CompilerPlugin(Some(version))) if version < Version(1, 1, 0))
        && labels.contains(&name!("default"))
    {
        cx.domain.add(fact!(DiscoversUnlabelled { body, project: home.name }));
    }
    let setup = &cx.domain.sources.project_of(class.file()).koin;
    let option = setup.option("KOIN_DEFAULT_MODULE").map(|value| value == "true");
    if let Some(Processor::Ksp(version)) = setup.processor
        && option.unwrap_or(version.is_some_and(|version| version < Version(2, 2, 0)))
    {
        let default = ksp::default_module(cx, &at.env);
        modules::include(cx, call, &default, at);
    }
    for module in
        annotations::annotation_classes(cx, &annotations, "KoinApplication", "modules", Some(1)).unwrap_or_default()
    {
        let module = modules::annotated_module(cx, &module);
        modules::include(cx, call, &module, at);
    }
}

pub(super) fn application_call<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    application: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let at = site.location();
    match meaning {
        Api::AnnotatedModule => {
            let class = cx.type_argument(site, 0)?;
            let module = modules::annotated_module(cx, &class);
            load(cx, application, &[module], &at);
        }
        Api::SetProperties => drop(lookups::set_properties(cx, site)),
        Api::Supply(classes) if site.name != name!("androidContext") || !site.arguments.is_empty() => {
            let is_plain = cx.argument_values(site).first().is_some_and(|context| is_plain_context(cx, context));
            supply(cx, application, if is_plain { &[api::ANDROID_CONTEXT] } else { classes }, &at);
        }
        Api::WorkerFactory => {
            let call = add_load_call(cx, application, &at).map(|call| cx.domain.module(call).name);
            cx.domain.facts.extend(call.map(|call| fact!(ContextRequest { call })));
        }
        Api::Supply(_) => return None,
        _ => {
            let arguments = cx.argument_values(site);
            change_application(cx, meaning, application, &arguments, site);
        }
    }
    Some(application.clone())
}

fn change_application<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    application: &Value<'a>,
    arguments: &[Value<'a>],
    site: &CallSite<'a, '_>,
) {
    let at = site.location();
    let bridges = |way| site.last_argument().is_some_and(|block| site.env.file().mentions(block.span, way));
    match (meaning, start_of(application)) {
        (Api::Configure | Api::WithConfiguration, _) => {
            let annotated = cx.type_argument(site, 0);
            reconfigure(cx, application, annotated.as_ref(), arguments, &at);
        }
        (Api::Modules, _) => {
            let is_module = |(argument, _): &(&Argument, _)| argument.name != Some(name!("dispatcher"));
            let modules: Vec<_> =
                site.arguments.iter().zip(arguments).filter(is_module).map(|(_, value)| value.clone()).collect();
            let known = start_of(application).map(|start| (start, cx.domain.starts[start.0].calls.len()));
            load(cx, application, &modules, &at);
            if let Some((start, position)) = known.filter(|_| site.name == name!("lazyModules")) {
                cx.domain.add(fact!(LazyCall { call: cx.domain.starts[start.0].calls[position] }));
            }
        }
        (Api::DefaultModule, Some(_)) => {
            let default = ksp::default_module(cx, site.env);
            load(cx, application, &[default], &at);
        }
        (Api::AllowOverride, Some(start)) => {
            let is_off = arguments.first().is_none_or(|allowed| cx.truth(allowed, site.env) == Some(false));
            cx.domain.starts[start.0].is_strict = is_off && !cx.execution.conditional;
        }
        (Api::Bridge, Some(_)) if bridges("koinToKtor") || !bridges("ktorToKoin") => {
            damage::note_escape(cx, application, &at, "anything");
        }
        (Api::Bridge, None) if bridges("ktorToKoin") => {
            damage::note_unknown_request(cx, &at, "Ktor's own `dependencies` may ask Koin for anything")
        }
        _ => {}
    }
}

/// Adds a call that loads modules, if the application's calls are being recorded.
pub(super) fn add_load_call<'a>(
    cx: &mut Extractor<'a>,
    application: &Value<'a>,
    at: &Location<'a>,
) -> Option<ModuleIndex> {
    let start = start_of(application)?;
    let call = add_start_call(cx, start, at);
    if cx.domain.starts[start.0].is_strict {
        let name = cx.domain.module(call).name;
        cx.domain.add(fact!(Strict { call: name }));
    }
    Some(call)
}

fn add_start_call<'a>(cx: &mut Extractor<'a>, start: StartIndex, at: &Location<'a>) -> ModuleIndex {
    let stem = ids::location_id(cx, at);
    let call = modules::add_own_module(cx, &stem, at.place(), at.env.frame().symbol.name());
    let name = cx.domain.module(call).name;
    cx.domain.starts[start.0].calls.push(name);
    call
}

/// Otherwise it is being set up.
fn is_running(application: &Value) -> bool {
    !matches!(application.as_koin(), Some(KoinValue::Application { is_running: false, .. }))
}

pub(super) fn load<'a>(cx: &mut Extractor<'a>, application: &Value<'a>, modules: &[Value<'a>], at: &Location<'a>) {
    if let Some(call) = add_load_call(cx, application, at) {
        modules.iter().for_each(|module| modules::include(cx, call, module, at));
    } else if cx.domain.is_left_to_swift || is_running(application) {
        // A function's own walk takes an application that it is given for one being set up, so its caller tells.
        let mut callers = std::iter::successors(Some(at), |at| at.env.frame().called_from.as_ref());
        let walked = callers.find(|at| at.env.frame().caller.is_some()).unwrap_or(at);
        let container =
            if is_running(application) { container_of(cx, application) } else { Provider::root(name!("exported")) };
        load_later(cx, &container, modules, walked);
    }
}

/// An activity or a service, for which `androidContext(…)` defines no `Application`.
fn is_plain_context<'a>(cx: &mut Extractor<'a>, context: &Value<'a>) -> bool {
    let ty = cx.type_of(context);
    let is_component = |name: Name| {
        name.as_str().starts_with("android") && ["Activity", "Service"].iter().any(|it| name.as_str().ends_with(it))
    };
    !ty.is_guessed() && cx.resolver.supertypes(&ty).iter().chain([&ty]).filter_map(Type::name).any(is_component)
}

fn supply<'a>(cx: &mut Extractor<'a>, application: &Value<'a>, classes: &[&str], at: &Location<'a>) {
    let call = add_load_call(cx, application, at).or_else(|| {
        let container = is_running(application).then(|| container_of(cx, application))?;
        later_call(cx, &container, at)
    });
    let Some(call) = call else { return };
    for class in classes {
        let mut draft = DefinitionDraft::new("framework", cx.domain.next_in(call), at.place(), root_scope());
        draft.set_type(Type::named(Name::new(class)));
        draft.conditional = true;
        cx.domain.add_definition(draft);
    }
}

/// Adds a call that happens at some time after the start, if this is where it is recorded.
pub(super) fn later_call<'a>(cx: &mut Extractor<'a>, provider: &Provider, at: &Location<'a>) -> Option<ModuleIndex> {
    at.env.frame().caller.as_ref()?;
    let stem = ids::location_id(cx, at);
    let call = modules::add_own_module(cx, &stem, at.place(), at.env.frame().symbol.name());
    let name = cx.domain.module(call).name;
    cx.domain.add(fact!(LoadsLater { call: name, unit: cx.domain.unit, container: provider.container }));
    Some(call)
}

/// `loadKoinModules(…)`. Straight after a start in the entry point, its place in the order is known too.
/// Gives the call's id, if this is where it is recorded.
pub(super) fn load_later<'a>(
    cx: &mut Extractor<'a>,
    provider: &Provider,
    modules: &[Value<'a>],
    at: &Location<'a>,
) -> Option<Name> {
    let is_certain = !cx.execution.conditional && cx.execution.timing == Timing::Now;
    let started =
        cx.domain.starts.iter().rposition(|start| start.container == provider.container).filter(|_| is_certain);
    let call = match started {
        Some(start) => {
            let call = add_start_call(cx, StartIndex(start), at);
            let name = cx.domain.module(call).name;
            cx.domain.facts.extend(cx.domain.starts[start].is_running.then(|| fact!(AfterStart { call: name })));
            Some(call)
        }
        None => later_call(cx, provider, &at.reported()),
    }?;
    modules.iter().for_each(|module| modules::include(cx, call, module, at));
    Some(cx.domain.module(call).name)
}
