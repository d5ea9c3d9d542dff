//! Scopes, and the container and scope that a component asks.

use std::rc::Rc;

use super::api::{self, Role};
use super::values::{Builder, KoinValue, Opening, Qualifier, Resolver, root_scope, unknown};
use crate::link::{CallSite, Content, Env, Expected, Linker, Type, Value};
use crate::{Name, fact, name};

/// Koin's classes that open a scope for their subclass, with its archetype.
const SCOPED_BASES: &[(&str, Option<&str>)] = &[
    ("org.koin.androidx.scope.ScopeActivity", Some(api::ACTIVITY_SCOPE)),
    ("org.koin.androidx.scope.RetainedScopeActivity", Some(api::RETAINED_SCOPE)),
    ("org.koin.androidx.scope.ScopeFragment", Some(api::FRAGMENT_SCOPE)),
    ("org.koin.android.scope.ScopeService", None),
    ("org.koin.androidx.scope.ScopeViewModel", Some(api::VIEW_MODEL_SCOPE)),
    ("org.koin.viewmodel.scope.ScopeViewModel", Some(api::VIEW_MODEL_SCOPE)),
];

impl<'a> Linker<'a> {
    /// `scope<T> { }`, `scope(named("x")) { }`, or an archetype's block.
    pub(super) fn scope_block(
        &mut self,
        builder: Builder,
        archetype: Option<&str>,
        site: &CallSite<'a, '_>,
    ) -> Option<()> {
        let arguments = self.argument_values(site);
        let (block, qualifier) = arguments.split_last()?;
        let class = self.type_argument(site, 0);
        let scope = match (archetype, qualifier.first()) {
            (Some(archetype), _) => Name::new(archetype),
            (None, Some(qualifier)) => self.qualifier_of(qualifier).name().unwrap_or_else(unknown),
            (None, None) => class.as_ref().and_then(Type::name).unwrap_or_else(unknown),
        };
        let class = class.or_else(|| self.class_named(scope, site.env.file()).as_ref().map(Type::of));
        self.note_scope_type(scope, class);
        let receiver = KoinValue::Builder(Builder { scope, ..builder }).into_value(name!(api::SCOPE_DSL));
        self.call_value(block, Some(receiver), Vec::new(), &site.location(), &Expected::default());
        Some(())
    }

    /// Says what a scope's source is if no code in sight opens it.
    pub(super) fn note_scope_type(&mut self, scope: Name, class: Option<Type<'a>>) {
        let framework: &[&str] = match scope.as_str() {
            api::ACTIVITY_SCOPE => &[
                api::ACTIVITY_SCOPE,
                "android.app.Activity",
                "androidx.activity.ComponentActivity",
                "androidx.fragment.app.FragmentActivity",
            ],
            api::FRAGMENT_SCOPE => &[api::FRAGMENT_SCOPE],
            api::REQUEST_SCOPE => &["io.ktor.server.application.ApplicationCall"],
            _ => &[],
        };
        for class in class.into_iter().chain(framework.iter().map(|class| Type::named(Name::new(class)))) {
            let class = self.describe_type(&class);
            self.drafts.facts.push(fact!(ScopeType, scope, class));
        }
    }

    pub(super) fn is_component(&mut self, ty: &Type<'a>) -> bool {
        let is_koin = |ancestor: &Type| {
            ancestor.name().is_some_and(|name| name.as_str().starts_with("org.koin.")) && ancestor.symbol().is_none()
        };
        (is_koin(ty) && ty.simple_name().ends_with("Component")) || self.supertypes(ty).iter().any(is_koin)
    }

    /// What a call asks: its receiver if that is Koin's, else the component or Android class that it is called on.
    pub(super) fn resolver_for(&mut self, receiver: Option<&Value<'a>>, env: &Env<'a>) -> Resolver<'a> {
        let Some(receiver) = receiver else {
            let receivers: Vec<_> = env
                .receivers()
                .filter(|receiver| matches!(receiver.content, Content::Object(_) | Content::Opaque))
                .cloned()
                .collect();
            let component = receivers.iter().find(|receiver| self.is_component(&receiver.ty));
            return component.map_or_else(Resolver::global, |component| self.component_resolver(component, env));
        };
        let ty = self.type_of(receiver);
        match api::role_of(&ty) {
            Some(role @ (Role::Koin | Role::Scope)) => self
                .known_resolver(receiver)
                .unwrap_or_else(|| Resolver::any().in_scope(if role == Role::Koin { root_scope() } else { unknown() })),
            None if self.is_component(&ty) => self.component_resolver(receiver, env),
            _ => Resolver::global(),
        }
    }

    /// The one container or scope that a value can be, apart from being unset.
    fn known_resolver(&mut self, value: &Value<'a>) -> Option<Resolver<'a>> {
        let alternatives = self.alternatives(value);
        let mut resolvers = alternatives.iter().filter_map(|alternative| match alternative.as_koin() {
            Some(KoinValue::Resolver(resolver)) => Some(resolver),
            _ => None,
        });
        let first = resolvers.next()?;
        resolvers.all(|other| (other.container, other.scope) == (first.container, first.scope)).then(|| first.clone())
    }

    fn component_resolver(&mut self, component: &Value<'a>, env: &Env<'a>) -> Resolver<'a> {
        let ty = self.type_of(component);
        let container = match self.quietly(|linker| linker.call_without_arguments(component, name!("getKoin"))) {
            Some(koin) => self.known_resolver(&koin).unwrap_or_else(Resolver::any),
            None if ty.symbol().is_none() => Resolver::any(),
            None => Resolver::global(),
        };
        if let Some(scope) = self.inherited_scope(component, &ty, env) {
            return match self.member_named(component, name!("scope")) {
                Some(declared) => self.known_resolver(&declared).unwrap_or(scope),
                None => scope,
            };
        }
        container
    }

    /// The `scope` that a class has from one of Koin's, or that Ktor gives a call.
    pub(super) fn inherited_scope(
        &mut self,
        component: &Value<'a>,
        ty: &Type<'a>,
        env: &Env<'a>,
    ) -> Option<Resolver<'a>> {
        let ancestors: Vec<_> =
            self.supertypes(ty).iter().chain([ty]).filter_map(Type::name).map(Name::as_str).collect();
        if let Some((_, archetype)) = SCOPED_BASES.iter().find(|(base, _)| ancestors.contains(base)) {
            return Some(self.scope_of_class(component, *archetype, true));
        }
        if ancestors.iter().any(|name| name.starts_with("org.koin.") && name.ends_with("ScopeComponent")) {
            return Some(Resolver::any().in_scope(unknown()));
        }
        let is_request = !ty.is_known()
            && self
                .koin_import(name!("scope"), env.file())
                .is_some_and(|(package, _)| package.as_str().contains("ktor"));
        is_request.then(|| Resolver::global().in_scope(name!(api::REQUEST_SCOPE)))
    }

    /// The scope that is named after an object's class.
    fn scope_of_class(&mut self, object: &Value<'a>, archetype: Option<&str>, is_source: bool) -> Resolver<'a> {
        let ty = self.type_of(object);
        let is_exact = ty.symbol().is_some_and(|class| !class.is_open());
        let opening = Opening {
            source: Some(ty.clone()).filter(|_| is_source && archetype != Some(api::RETAINED_SCOPE)),
            archetype: archetype.map(Name::new),
            // A fragment's scope is linked to that of whichever activity shows it.
            link: (archetype == Some(api::FRAGMENT_SCOPE)).then(unknown),
        };
        let scope = ty.name().filter(|_| is_exact).unwrap_or_else(unknown);
        Resolver { opening: Some(Rc::new(opening)), ..Resolver::global().in_scope(scope) }
    }

    /// `createScope()`, `activityScope()` and their like, in a component.
    pub(super) fn own_scope(
        &mut self,
        archetype: Option<&str>,
        receiver: Option<&Value<'a>>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        let innermost_object =
            || site.env.receivers().find(|receiver| matches!(receiver.content, Content::Object(_) | Content::Opaque));
        let object = receiver.or_else(innermost_object)?.clone();
        let source = self.argument_values(site).into_iter().next().filter(|_| site.name == name!("createScope"));
        let is_source = archetype.is_some() || site.name.as_str().ends_with("erviceScope");
        let mut scope = self.scope_of_class(&object, archetype, is_source);
        if let Some(source) = source {
            scope.opening = Some(Rc::new(Opening { source: Some(self.type_of(&source)), archetype: None, link: None }));
        }
        self.note_opening(&scope);
        let is_lazy = !site.name.as_str().starts_with("create") && site.name != name!("viewModelScope");
        Some(if is_lazy { self.boxed(name!("kotlin.Lazy"), scope.into_scope()) } else { scope.into_scope() })
    }

    /// `koin.createScope<T>(id, source)` and `koin.createScope(id, qualifier, source)`.
    pub(super) fn create_scope(&mut self, koin: &Resolver<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        let class = self.type_argument(site, 0);
        let mut argument =
            |names: &[&str], position| site.argument(names, position).map(|written| self.value_of(written, site.env));
        let id = argument(&["scopeId"], 0);
        let qualifier = if class.is_none() { argument(&["qualifier"], 1) } else { None };
        let first_option = if class.is_none() { 2 } else { 1 };
        let (source, archetype) =
            (argument(&["source"], first_option), argument(&["scopeArchetype"], first_option + 1));
        let qualifier = match (class, qualifier, id) {
            (Some(class), ..) => Qualifier::of(class.name().map(Name::as_str)),
            (None, Some(qualifier), _) => self.qualifier_of(&qualifier),
            (None, None, Some(component)) => return self.scope_of_class(&component, None, false).into_scope(),
            (None, None, None) => Qualifier::Unknown,
        };
        let source = source.filter(|source| !source.is_null()).map(|source| self.type_of(&source));
        let archetype = archetype.and_then(|archetype| self.qualifier_of(&archetype).name());
        let opening = Some(Rc::new(Opening { source, archetype, link: None }));
        let scope = Resolver { opening, ..koin.in_scope(qualifier.name().unwrap_or_else(unknown)) };
        self.note_opening(&scope);
        scope.into_scope()
    }

    pub(super) fn note_opening(&mut self, resolver: &Resolver<'a>) {
        let (Some(scope), Some(opening), false) = (resolver.scope, &resolver.opening, self.ambient.quiet) else {
            return;
        };
        let unit = self.drafts.unit;
        self.drafts.facts.push(fact!(OpensScope, unit, scope));
        self.drafts.facts.extend(opening.archetype.map(|archetype| fact!(ScopeArchetype, unit, scope, archetype)));
        self.drafts.facts.extend(opening.link.map(|link| fact!(ScopeLink, unit, scope, link)));
        // A source of unknown type is most likely what the scope is named after.
        let named_after = || Type::named(scope);
        let mut sources =
            Vec::from_iter(opening.source.clone().map(|source| if source.is_known() { source } else { named_after() }));
        if opening.archetype == Some(name!(api::ACTIVITY_SCOPE)) {
            sources.extend(
                [
                    "android.app.Activity",
                    "androidx.activity.ComponentActivity",
                    "androidx.fragment.app.FragmentActivity",
                    api::ANDROID_CONTEXT,
                ]
                .map(|class| Type::named(Name::new(class))),
            );
        } else if opening.archetype == Some(name!(api::FRAGMENT_SCOPE)) {
            sources.push(Type::named(name!(api::FRAGMENT_SCOPE)));
        }
        for source in sources {
            let source = self.describe_type(&source);
            self.drafts.facts.push(fact!(ScopeSource, unit, scope, source));
        }
    }

    pub(super) fn link_scopes(&mut self, from: &Resolver<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        for target in self.argument_values(site) {
            let to = self.known_resolver(&target).and_then(|target| target.scope);
            if !self.ambient.quiet {
                let (from, to) = (from.scope.unwrap_or_else(unknown), to.unwrap_or_else(unknown));
                self.drafts.facts.push(fact!(ScopeLink, self.drafts.unit, from, to));
            }
        }
        Value::unit()
    }
}
