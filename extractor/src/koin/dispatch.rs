//! Recognises a call or a name as Koin's, and hands it to what implements it.

use super::api::{self, Api, Role};
use super::definitions::definition_with_property;
use super::values::{KoinValue, Resolver, unknown};
use crate::build::KoinSetup;
use crate::link::{CallSite, Callee, Content, Env, Expected, File, Linker, Reference, Type, Value};
use crate::syntax::ExprKind;
use crate::{Name, name};

impl<'a> Linker<'a> {
    /// A call on one of Koin's objects: of its own members if `members`, else of Koin's extensions.
    pub fn koin_call_on(&mut self, receiver: &Value<'a>, site: &CallSite<'a, '_>, members: bool) -> Option<Value<'a>> {
        let role = api::role_of(&self.type_of(receiver))?;
        let imported = self.koin_import(site.name, site.env.file()).map(|(_, original)| original);
        let name = imported.unwrap_or(site.name).as_str();
        let meaning = api::meaning(name, role).filter(|_| api::is_member(name) == members)?;
        let receiver = self.force(receiver);
        self.perform(meaning, Some(&receiver), &CallSite { name: Name::new(name), ..*site })
    }

    /// A call of a function that the file imports from Koin.
    pub fn imported_koin_call(&mut self, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let file = site.env.file();
        let original = file.original(site.name);
        if let Some(receiver) = receiver.filter(|_| original == name!("module") && site.arguments.is_empty()) {
            return self.generated_module(receiver);
        }
        if original == name!("install") {
            return self.install(site);
        }
        match self.koin_import(site.name, file) {
            Some((package, original)) => self.koin_function(package, original, receiver, site),
            None => self.component_call(receiver, site).or_else(|| self.generated_call(site)),
        }
    }

    /// Whether a call that passes one block means Koin's function, though the repository has one of that name.
    pub fn yields_to_koin(&mut self, own: &Callee<'a>, site: &CallSite<'a, '_>) -> bool {
        let (file, home) = (site.env.file(), own.named().file().source.package);
        let ([argument], Some(parameter)) = (site.arguments, own.parameters().last()) else { return false };
        if !api::is_function_name(file.original(site.name).as_str()) || self.koin_import(site.name, file).is_none() {
            return false;
        }
        let given = self.delayed(&argument.value, site.env, Expected::default());
        let is_block =
            matches!(argument.value.kind, ExprKind::Lambda(_)) || self.type_of(&given).function_shape().is_some();
        let wanted = self.header_type(&own.symbol, parameter.declared_type.as_ref());
        let takes_block = wanted.is_some_and(|wanted| wanted.function_shape().is_some());
        // An explicit import outranks the file's own package, which outranks a star import.
        let imports = file.imported(site.name);
        let is_outranked = !imports.is_empty() && imports.iter().all(|(parent, _)| *parent != home);
        is_block && (is_outranked || !takes_block)
    }

    pub fn koin_function(
        &mut self,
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
                | Api::GetKoin
                | Api::OwnScope(_)
                | Api::GetScope
                | Api::CurrentScope
                | Api::Start { .. }
                | Api::Configuration
                | Api::LoadLater
                | Api::ModuleLater
        );
        (receiver.is_none() || takes_any_receiver)
            .then(|| self.perform(meaning, receiver, &CallSite { name, ..*site }))?
    }

    /// The package and the original name, if a file imports a name from Koin itself.
    pub(super) fn koin_import(&mut self, name: Name, file: &'a File) -> Option<(Name, Name)> {
        let is_koin = |linker: &mut Self, package: Name| {
            let text = package.as_str();
            api::is_api_package(package)
                && !text.ends_with(".annotation")
                && (is_published(text) || !linker.is_own_package(package))
        };
        if let Some(original) = self.relocated_ksp_name(name, file) {
            return Some((name!(KoinSetup::KSP_PACKAGE), original));
        }
        let explicit = file.imported(name);
        if !explicit.is_empty() {
            return explicit.iter().copied().find(|(package, _)| is_koin(self, *package));
        }
        let holds = |package: Name| match name.as_str() {
            "get" | "inject" => ["component", "koin.core", "ext", "ext.android", "compose", "KoinJavaComponent"]
                .iter()
                .any(|end| package.as_str().ends_with(end)),
            "koin" | "Koin" | "KoinIsolated" => package.as_str().starts_with("org.koin.ktor"),
            text if text.contains('_') && text != "_q" => package == name!(KoinSetup::KSP_PACKAGE),
            _ => true,
        };
        let package = file.star_imports().iter().copied().find(|&package| holds(package) && is_koin(self, package))?;
        Some((package, name))
    }

    /// `getKoin()`, which a component inherits and so need not import.
    fn component_call(&mut self, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        (site.name == name!("getKoin") && site.arguments.is_empty())
            .then(|| self.resolver_for(receiver, site.env).into_koin())
    }

    /// A simple name that Koin declares or generates.
    pub fn koin_name(&mut self, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        if let Some(module) = self.imported_ksp_module(name, env) {
            return Some(module);
        }
        if definition_with_property(name, env).is_some() {
            // What is bound already stays so, and need not be bound again.
            return Some(Value::list(Type::list(Type::UNRESOLVED), Vec::new()));
        }
        if name != name!("koin") && name != name!("scope") {
            return None;
        }
        env.receivers().find_map(|receiver| self.koin_member(receiver, name, env))
    }

    /// A property that Koin declares or generates.
    pub fn koin_member(&mut self, receiver: &Value<'a>, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        let original = env.file().original(name);
        let ty = self.type_of(receiver);
        match original.as_str() {
            "module" => self.generated_module(receiver),
            "koin" if api::role_of(&ty) == Some(Role::Application) => Some(self.container_of(receiver).into_koin()),
            "scope" => self.inherited_scope(receiver, &ty, env).map(Resolver::into_scope),
            "value" if ty.name()?.as_str().starts_with("org.koin.core.qualifier.") => {
                Some(Value::text(self.text_of(receiver).as_deref()))
            }
            "appDeclaration" if ty.is(name!(api::CONFIGURATION)) => Some(receiver.clone()),
            "qualifier" if self.koin_import(name, env.file()).is_some() => {
                Some(KoinValue::Qualifier(self.qualifier_from(receiver)).into_value(name!(api::QUALIFIER)))
            }
            "current" if ty.simple_name().starts_with("LocalKoinScope") => {
                Some(Resolver::any().in_scope(unknown()).into_scope())
            }
            _ => None,
        }
    }

    /// `::modules` or `::includes`, given a module.
    pub fn koin_reference(&mut self, reference: &Reference<'a>, given: &Value<'a>) -> Option<Value<'a>> {
        let env = &reference.location.env;
        let mut receivers = reference.receiver.iter().chain(env.receivers());
        match reference.name.as_str() {
            "modules" => {
                let application = receivers.find(|receiver| api::role_of(&receiver.ty) == Some(Role::Application))?;
                self.load(application, std::slice::from_ref(given), &reference.location);
            }
            "includes" => {
                let builder = receivers.find(|receiver| api::role_of(&receiver.ty) == Some(Role::Builder))?;
                let builder = self.builder_of(builder, &reference.location)?;
                self.include(builder.module, given, &reference.location);
            }
            "loadKoinModules" => self.load_later(&Resolver::global(), std::slice::from_ref(given), &reference.location),
            _ => return None,
        }
        Some(Value::unit())
    }

    fn perform(&mut self, meaning: Api, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        // Since Koin 4.1, Ktor's `koin()` without a block gives the container.
        let meaning = if site.name == name!("koin") && site.arguments.is_empty() { Api::GetKoin } else { meaning };
        self.note_start_call(meaning, site);
        match meaning {
            Api::Module => self.module_call(site),
            Api::Includes | Api::ScopeBlock(_) | Api::Define(_) | Api::DefineByReference(_) | Api::Navigation => {
                self.builder_call(meaning, receiver?, site)
            }
            Api::Bind | Api::WithOptions | Api::Rename | Api::Eager | Api::Override => {
                Some(self.definition_option(meaning, receiver?, site))
            }
            Api::Passthrough => {
                self.argument_values(site);
                receiver.map(|receiver| Value { ty: receiver.ty.clone(), content: plain(receiver) })
            }
            Api::Start { .. } | Api::ComposeStart | Api::Configuration | Api::Option => {
                self.start_call_of(meaning, receiver, site)
            }
            Api::Configure
            | Api::WithConfiguration
            | Api::Modules
            | Api::AnnotatedModule
            | Api::DefaultModule
            | Api::AllowOverride
            | Api::Supply(_)
            | Api::SetProperties
            | Api::Bridge => self.application_call(meaning, receiver?, site),
            Api::Qualifier => {
                let qualifier = self.written_qualifier(site);
                Some(KoinValue::Qualifier(qualifier).into_value(name!(api::QUALIFIER)))
            }
            Api::ParametersOf => Some(self.parameters_of(site)),
            Api::AddParameter => self.add_parameter(receiver?, site),
            Api::ReadParameter => Some(self.parameter_call(receiver?, site)),
            Api::GetContext if site.arguments.is_empty() => Some(or_null(Resolver::global().into_koin(), site)),
            Api::GetContext => {
                let form = api::LookupForm { optional: site.name == name!("getOrNull"), ..api::LookupForm::default() };
                self.lookup_call(form, receiver, site)
            }
            Api::Lookup(form) => self.lookup_call(form, receiver, site),
            _ => self.resolver_call(meaning, receiver, site).map(|result| or_null(result, site)),
        }
    }

    fn resolver_call(
        &mut self,
        meaning: Api,
        receiver: Option<&Value<'a>>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        if let Api::OwnScope(archetype) = meaning {
            return self.own_scope(archetype, receiver, site);
        }
        let resolver = self.resolver_for(receiver, site.env);
        Some(match meaning {
            Api::LoadLater | Api::ModuleLater => {
                let modules =
                    if meaning == Api::LoadLater { self.argument_values(site) } else { vec![self.module_call(site)?] };
                let is_module = |value: &&Value| !value.ty.is(name!("kotlin.Boolean"));
                self.load_later(
                    &resolver,
                    &modules.iter().filter(is_module).cloned().collect::<Vec<_>>(),
                    &site.location(),
                );
                Value::unit()
            }
            Api::Declare => self.declare_call(&resolver, site),
            Api::LookupOf(class) => self.fixed_lookup(&resolver, Type::named(Name::new(class)), site),
            Api::New | Api::Create => self.construct_call(meaning, &resolver, site)?,
            Api::GetProperty => self.get_property(&resolver, site),
            Api::SetProperty => self.set_properties(site),
            Api::GetKoin => resolver.into_koin(),
            Api::CreateScope => self.create_scope(&resolver, site),
            Api::LinkTo => self.link_scopes(&resolver, site),
            _ => {
                self.argument_values(site);
                resolver.in_scope(unknown()).into_scope()
            }
        })
    }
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
