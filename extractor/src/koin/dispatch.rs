//! Recognises a call or a name as Koin's, and hands it to what implements it.

use kotlin::eval::CallSite;
use kotlin::index::File;
use kotlin::semantics::{Callee, Content, Env, Expected, Reference, Type, Value};
use kotlin::syntax::ExprKind;

use super::api::{Api, Role};
use super::domain::Extractor;
use super::values::{KoinValue, Provider, unknown};
use super::{api, containers, damage, definitions, generation, ksp, lookups, modules, passed, scopes, start, values};
use crate::build::KoinSetup;
use crate::{Name, fact, name};

/// A call on one of Koin's objects: of its own members if `members`, else of Koin's extensions.
pub(super) fn koin_call_on<'a>(
    cx: &mut Extractor<'a>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
    members: bool,
) -> Option<Value<'a>> {
    let role = api::role_of(&cx.type_of(receiver))?;
    let import = koin_import(cx, site.name, site.env.file());
    let name = import.map_or(site.name, |(_, original)| original).as_str();
    let meaning = api::meaning(name, role).filter(|_| api::is_member(name) == members)?;
    if meaning == Api::Rename && !imports_option(site) {
        return None;
    }
    // koin-fu has the plain names for the functions that take a constructor.
    let meaning = match meaning {
        Api::Define(kind)
            if import.is_some_and(|(package, _)| package.as_str().ends_with(".fu")) && takes_reference(site) =>
        {
            Api::DefineByReference(kind)
        }
        _ => meaning,
    };
    let receiver = cx.force(receiver);
    perform(cx, meaning, Some(&receiver), &CallSite { name: Name::new(name), ..*site })
}

fn takes_reference(site: &CallSite) -> bool {
    site.arguments.first().is_some_and(|first| matches!(first.value.kind, ExprKind::Reference { .. }))
}

/// `named` is an option only where it is imported as one. Its namesake makes a qualifier, and changes nothing.
fn imports_option(site: &CallSite) -> bool {
    let (file, package) = (site.env.file(), name!("org.koin.core.module.dsl"));
    let imports = file.imported(site.name);
    imports.is_empty() || imports.iter().any(|(parent, _)| *parent == package) || file.star_imports().contains(&package)
}

/// A call of a function that the file imports from Koin.
pub(super) fn imported_koin_call<'a>(
    cx: &mut Extractor<'a>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let file = site.env.file();
    let original = file.original(site.name);
    if let Some(receiver) = receiver.filter(|_| original == name!("module") && site.arguments.is_empty()) {
        return modules::generated_module(cx, receiver);
    }
    if original == name!(api::KTOR_INSTALL) {
        return start::install(cx, site);
    }
    // Before the imports, since a star import of Koin's would claim the name.
    if let Some(modules) = generation::generated_call(cx, site).or_else(|| ksp::define_call(cx, site)) {
        return Some(modules);
    }
    if receiver.is_some()
        && api::meaning(original.as_str(), Role::Definition) == Some(Api::Bind)
        && koin_import(cx, site.name, file).is_some()
    {
        return Some(damage::note_foreign_binding(cx, site));
    }
    if is_unknown_to_us(cx, site) {
        return Some(damage::note_unknown_function(cx, receiver, site));
    }
    match koin_import(cx, site.name, file) {
        Some((package, original)) => koin_function(cx, package, original, receiver, site),
        None => component_call(cx, receiver, site)
            .or_else(|| addition_to_untyped_container(cx, receiver?, site))
            .or_else(|| damage::note_untyped_receiver(cx, receiver?, site)),
    }
}

/// A function that is certainly Koin's, and that the table lacks.
fn is_unknown_to_us<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> bool {
    let file = site.env.file();
    let is_unknown = |(package, name): (Name, Name)| {
        // A name with a capital is a class's, but for a composable.
        let is_function = name.as_str().starts_with(char::is_lowercase) || package.as_str().contains(".compose");
        package.as_str().starts_with("org.koin.") && is_function && api::is_unknown_function(name.as_str())
    };
    !file.imported(site.name).is_empty() && koin_import(cx, site.name, file).is_some_and(is_unknown)
}

/// Whether a call that passes one block means Koin's function, though the repository has one of that name.
pub(super) fn yields_to_koin<'a>(cx: &mut Extractor<'a>, own: &Callee<'a>, site: &CallSite<'a, '_>) -> bool {
    let (file, home) = (site.env.file(), own.named().file().source.package);
    let ([argument], Some(parameter)) = (site.arguments, own.parameters().last()) else { return false };
    if !api::is_function_name(file.original(site.name).as_str()) || koin_import(cx, site.name, file).is_none() {
        return false;
    }
    let given = cx.delayed(&argument.value, site.env, Expected::default());
    let is_block = matches!(argument.value.kind, ExprKind::Lambda(_)) || cx.type_of(&given).function_shape().is_some();
    let wanted = cx.resolver.header_type(&own.symbol, parameter.declared_type.as_ref());
    let takes_block = wanted.is_some_and(|wanted| wanted.function_shape().is_some());
    // An explicit import outranks the file's own package, which outranks a star import.
    let imports = file.imported(site.name);
    let is_outranked = !imports.is_empty() && imports.iter().all(|(parent, _)| *parent != home);
    is_block && (is_outranked || !takes_block)
}

pub(super) fn koin_function<'a>(
    cx: &mut Extractor<'a>,
    package: Name,
    name: Name,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    // A member can be imported out of `GlobalContext` and its like.
    let role = api::role_of(&Type::named(package)).unwrap_or(Role::Imported);
    let mut meaning = api::meaning(name.as_str(), role).filter(|_| api::is_api_package(package))?;
    if let Api::Lookup(form) = &mut meaning {
        form.composed |= package.as_str().contains(".compose");
    }
    let takes_any_receiver = matches!(
        meaning,
        Api::Lookup(_)
            | Api::Declare
            | Api::GetKoin
            | Api::OwnScope(_)
            | Api::GetScope
            | Api::CurrentScope
            | Api::Cast
            | Api::Start { .. }
            | Api::KtorBlock
            | Api::Configuration
            | Api::LoadLater
            | Api::ModuleLater
    );
    (receiver.is_none() || takes_any_receiver).then(|| perform(cx, meaning, receiver, &CallSite { name, ..*site }))?
}

/// The package and the original name, if a file imports a name from Koin itself.
pub(super) fn koin_import<'a>(cx: &mut Extractor<'a>, name: Name, file: &'a File) -> Option<(Name, Name)> {
    let is_koin = |cx: &mut Extractor<'a>, package: Name| {
        let text = package.as_str();
        api::is_api_package(package)
            && !text.ends_with(".annotation")
            && (is_published(text) || !cx.resolver.is_own_package(package))
    };
    if let Some(original) = ksp::relocated_ksp_name(cx, name, file) {
        return Some((name!(KoinSetup::KSP_PACKAGE), original));
    }
    let explicit = file.imported(name);
    if !explicit.is_empty() {
        return explicit.iter().copied().find(|(package, _)| is_koin(cx, *package));
    }
    let holds = |package: Name| match name.as_str() {
        "get" | "inject" => ["component", "koin.core", "ext", "ext.android", "compose", "KoinJavaComponent"]
            .iter()
            .any(|end| package.as_str().ends_with(end)),
        text if api::KTOR_PLUGINS.contains(&text) || api::meaning(text, Role::Imported) == Some(Api::KtorBlock) => {
            api::is_ktor_package(package)
        }
        text if text.contains('_') && text != "_q" => package == name!(KoinSetup::KSP_PACKAGE),
        _ => true,
    };
    let package = file.star_imports().iter().copied().find(|&package| holds(package) && is_koin(cx, package))?;
    Some((package, name))
}

/// `getKoin()`, which a component inherits and so need not import.
fn component_call<'a>(
    cx: &mut Extractor<'a>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    (site.name == name!("getKoin") && site.arguments.is_empty())
        .then(|| scopes::provider_for(cx, receiver, site.env).into_koin())
}

/// `x.koin.declare(…)` and its like, where `x` has no known type. What it adds may go into any container.
fn addition_to_untyped_container<'a>(
    cx: &mut Extractor<'a>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let is_container = matches!(site.receiver?.kind, ExprKind::Member { name, .. } if name == name!("koin"));
    let adds = |meaning: &Api| matches!(meaning, Api::Declare | Api::LoadLater | Api::SetProperty);
    let meaning = api::meaning(site.name.as_str(), Role::Koin).filter(|meaning| is_container && adds(meaning))?;
    let container = Provider::any().into_koin();
    (!cx.type_of(receiver).is_known()).then(|| perform(cx, meaning, Some(&container), site))?
}

/// A simple name that Koin declares or generates.
pub(super) fn koin_name<'a>(cx: &mut Extractor<'a>, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
    if let Some(module) = ksp::imported_ksp_module(cx, name, env) {
        return Some(module);
    }
    if name == name!("secondaryTypes") && definitions::configured_definition(env).is_some() {
        // What is bound already stays so, and need not be bound again.
        return Some(Value::list(Type::list(Type::UNRESOLVED), Vec::new()));
    }
    if !matches!(name.as_str(), "koin" | "scope" | "scopeActivity") {
        return None;
    }
    env.receivers().find_map(|receiver| koin_member(cx, receiver, name, env))
}

/// A property that Koin declares or generates.
pub(super) fn koin_member<'a>(
    cx: &mut Extractor<'a>,
    receiver: &Value<'a>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    let original = env.file().original(name);
    let ty = cx.type_of(receiver);
    match original.as_str() {
        "module" => modules::generated_module(cx, receiver),
        "koin" if api::role_of(&ty) == Some(Role::Application) => {
            Some(containers::container_of(cx, receiver).into_koin())
        }
        "scope" => scopes::inherited_scope(cx, receiver, &ty, env).map(Provider::into_scope),
        "scopeActivity" if koin_import(cx, name, env.file()).is_some() => {
            Some(Value::opaque(Type::named(name!(api::SCOPE_ACTIVITY))))
        }
        "configurationModules" if koin_import(cx, name, env.file()).is_some() => Some(Value::UNDECLARED),
        // A `LazyModule` is a `Lazy<Module>`.
        "value" if api::is_module_type(&ty) => Some(receiver.clone()),
        "value" if ty.name()?.as_str().starts_with("org.koin.core.qualifier.") => {
            Some(Value::text(cx.text_of(receiver).as_deref()))
        }
        "appDeclaration" if ty.is(name!(api::CONFIGURATION)) => Some(receiver.clone()),
        "qualifier" if koin_import(cx, name, env.file()).is_some() => {
            Some(KoinValue::Qualifier(values::qualifier_from(cx, receiver)).into_value(name!(api::QUALIFIER)))
        }
        "current" if ty.simple_name().starts_with("LocalKoinScope") => {
            Some(Provider::any().in_scope(unknown()).into_scope())
        }
        _ => None,
    }
}

/// `::modules` or `::includes`, given a module.
pub(super) fn koin_reference<'a>(
    cx: &mut Extractor<'a>,
    reference: &Reference<'a>,
    given: &Value<'a>,
) -> Option<Value<'a>> {
    let env = &reference.location.env;
    let mut receivers = reference.receiver.iter().chain(env.receivers());
    match reference.name.as_str() {
        "modules" => {
            let application = receivers.find(|receiver| api::role_of(&receiver.ty) == Some(Role::Application))?;
            cx.effect(|cx| start::load(cx, application, std::slice::from_ref(given), &reference.location));
        }
        "includes" => {
            let builder = receivers.find(|receiver| api::role_of(&receiver.ty) == Some(Role::Builder))?;
            cx.effect(|cx| {
                let builder = modules::builder_of(cx, builder, &reference.location);
                modules::include(cx, builder.module, given, &reference.location);
            })?;
        }
        "loadKoinModules" => {
            cx.effect(|cx| {
                start::load_later(cx, &Provider::global(), std::slice::from_ref(given), &reference.location)
            });
        }
        _ => return None,
    }
    Some(Value::unit())
}

fn perform<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let meaning = if meaning == Api::KtorBlock && site.arguments.is_empty() { Api::GetKoin } else { meaning };
    generation::note_start_call(cx, meaning, site);
    match meaning {
        Api::Module if site.name == name!("Module") => Some(modules::empty_module(cx, site)),
        Api::Module => modules::module_call(cx, site),
        Api::Cast => {
            Some(Value::opaque(cx.type_argument(site, 0).or(site.expected.ty.clone()).unwrap_or(Type::UNRESOLVED)))
        }
        Api::Includes | Api::ScopeBlock(_) | Api::Define(_) | Api::DefineByReference(_) | Api::Navigation => {
            let made = cx.effect(|cx| modules::builder_call(cx, meaning, receiver?, site));
            made.unwrap_or_else(|| Some(Value::opaque(Type::named(name!(api::DEFINITION)))))
        }
        Api::Bind | Api::WithOptions | Api::Rename | Api::Eager | Api::Override => cx
            .effect(|cx| Some(definitions::definition_option(cx, meaning, receiver?, site)))
            .unwrap_or(receiver.cloned()),
        Api::Passthrough => {
            cx.argument_values(site);
            receiver.map(|receiver| Value { ty: receiver.ty.clone(), content: plain(receiver) })
        }
        Api::Start { .. } | Api::ComposeStart | Api::KtorBlock | Api::Configuration | Api::Option => {
            start::start_call_of(cx, meaning, receiver, site)
        }
        Api::Configure
        | Api::WithConfiguration
        | Api::Modules
        | Api::AnnotatedModule
        | Api::DefaultModule
        | Api::AllowOverride
        | Api::Supply(_)
        | Api::SetProperties
        | Api::WorkerFactory
        | Api::Bridge => {
            cx.effect(|cx| start::application_call(cx, meaning, receiver?, site)).unwrap_or(receiver.cloned())
        }
        Api::AndroidStart => Some(start::android_start(cx, site)),
        Api::IsolatedContext => Some(containers::isolated_context(cx, site)),
        Api::Qualifier => {
            let qualifier = definitions::written_qualifier(cx, site);
            Some(KoinValue::Qualifier(qualifier).into_value(name!(api::QUALIFIER)))
        }
        Api::ParametersOf => Some(passed::parameters_of(cx, site)),
        Api::ParametersHolder => Some(passed::parameters_holder(cx, site)),
        Api::AddParameter => passed::add_parameter(cx, receiver?, site),
        Api::ReadParameter => Some(passed::parameter_call(cx, receiver?, site)),
        Api::GetContext if site.arguments.is_empty() => Some(or_null(Provider::global().into_koin(), site)),
        Api::GetContext => {
            let form = api::LookupForm { optional: site.name == name!("getOrNull"), ..api::LookupForm::default() };
            lookups::lookup_call(cx, form, receiver, site)
        }
        Api::Lookup(form) => match receiver.map(|receiver| &receiver.content) {
            Some(Content::Reference(property)) if form.lazy => Some(lookups::inject_property(cx, property, site)),
            _ => lookups::lookup_call(cx, form, receiver, site),
        },
        _ => provider_call(cx, meaning, receiver, site).map(|result| or_null(result, site)),
    }
}

fn provider_call<'a>(
    cx: &mut Extractor<'a>,
    meaning: Api,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    if let Api::OwnScope(archetype) = meaning {
        return scopes::own_scope(cx, archetype, receiver, site);
    }
    let provider = scopes::provider_for(cx, receiver, site.env);
    Some(match meaning {
        Api::LoadLater | Api::ModuleLater => {
            let modules = if meaning == Api::LoadLater {
                cx.argument_values(site)
            } else {
                vec![modules::module_call(cx, site)?]
            };
            let allows_override = site.position_of(&["allowOverride"], 1).filter(|_| site.name == name!("loadModules"));
            let is_strict =
                allows_override.is_some_and(|at| matches!(cx.force(&modules[at]).content, Content::Boolean(false)));
            let is_module = |value: &&Value| !value.ty.is(name!("kotlin.Boolean"));
            let modules: Vec<_> = modules.iter().filter(is_module).cloned().collect();
            cx.effect(|cx| {
                let call = start::load_later(cx, &provider, &modules, &site.location());
                cx.domain.facts.extend(call.filter(|_| is_strict).map(|call| fact!(Strict { call })));
            });
            Value::unit()
        }
        Api::Declare => cx.effect(|cx| definitions::declare_call(cx, &provider, site)).unwrap_or_else(Value::unit),
        Api::LookupOf(class) => lookups::fixed_lookup(cx, &provider, Type::named(Name::new(class)), site),
        Api::New | Api::Create => definitions::construct_call(cx, meaning, &provider, site)?,
        Api::GetProperty => lookups::get_property(cx, &provider, site),
        Api::SetProperty => cx.effect(|cx| lookups::set_properties(cx, site)).unwrap_or_else(Value::unit),
        Api::GetKoin => provider.into_koin(),
        Api::WithContainer => {
            let block = cx.argument_values(site).pop()?;
            kotlin::eval::call_value(
                cx,
                &block,
                None,
                vec![provider.into_koin()],
                &site.location(),
                &Expected::default(),
            );
            Value::unit()
        }
        Api::Extend => {
            cx.argument_values(site);
            cx.effect(|cx| start::load_later(cx, &provider, &[Value::UNDECLARED], &site.location()));
            Value::unit()
        }
        Api::CreateScope => scopes::create_scope(cx, &provider, site),
        Api::GetScope => scopes::get_scope(cx, &provider, site),
        Api::LinkTo => cx.effect(|cx| scopes::link_scopes(cx, &provider, site)).unwrap_or_else(Value::unit),
        _ => {
            cx.argument_values(site);
            provider.in_scope(unknown()).into_scope()
        }
    })
}

/// Code asks whether a container or a scope exists before it makes one, so neither answer is certain.
fn or_null<'a>(result: Value<'a>, site: &CallSite) -> Value<'a> {
    if site.name.as_str().ends_with("OrNull") { result.or_null() } else { result }
}

/// Packages that are Koin's even in a repository that holds Koin's sources.
fn is_published(package: &str) -> bool {
    let is_listed =
        |rest: &str| ["core.", "dsl", "plugin.module", "ksp.generated"].iter().any(|it| rest.starts_with(it));
    package.strip_prefix("org.koin.").is_some_and(is_listed)
}

/// A receiver's content, where the name of an object is that object.
fn plain<'a>(receiver: &Value<'a>) -> Content<'a> {
    if matches!(receiver.content, Content::Static(_)) { Content::Opaque } else { receiver.content.clone() }
}
