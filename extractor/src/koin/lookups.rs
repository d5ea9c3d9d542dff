//! `get()`, `inject()` and every other way to ask Koin for something.

use std::rc::Rc;

use super::api::{self, LookupForm, Role};
use super::drafts::{Consumer, LookupDraft, ModuleKind, Request};
use super::values::{Owner, Qualifier, Resolver, enclosing_definition, root_scope, unknown};
use crate::link::{CallSite, Content, Expected, Gap, Linker, Location, Purpose, Timing, Type, Value, is_helper};
use crate::syntax::{DeclarationKind, ExprKind, Language};
use crate::{Name, fact, name};

/// The arguments of a lookup, by what they are for.
#[derive(Default)]
struct Arguments<'a> {
    class: Option<Type<'a>>,
    qualifier: Qualifier,
    passes: Vec<(i32, Type<'a>)>,
    scope: Option<Resolver<'a>>,
}

fn is_class_value(ty: &Type) -> bool {
    ty.is(name!("kotlin.reflect.KClass")) || ty.is(name!("java.lang.Class"))
}

impl<'a> Linker<'a> {
    pub(super) fn lookup_call(
        &mut self,
        form: LookupForm,
        receiver: Option<&Value<'a>>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        if !self.is_lookup(receiver, site) {
            return None;
        }
        let timing = if form.lazy { Timing::Later } else { Timing::Now };
        let arguments = self.at_time(timing, |linker| linker.lookup_arguments(site));
        let expected = if form.lazy || form.all { site.expected.element() } else { site.expected.clone() };
        // Code that expects `Any` is passing on a class that it was given.
        let expected = expected.map(|ty| Some(ty.clone()).filter(|ty| !ty.is(name!("kotlin.Any"))));
        let is_told = |ty: &Type| !ty.is(name!("kotlin.Any")) || arguments.qualifier != Qualifier::Unknown;
        let written = self.type_argument(site, 0).filter(is_told);
        let written = arguments.class.clone().filter(|class| class.is_known() || written.is_none()).or(written);
        let written =
            written.filter(|ty| !ty.is(name!("kotlin.Any")) || arguments.class.as_ref().is_none_or(Type::is_known));
        let is_variable = matches!(written, Some(Type::Unknown(Gap::Variable(_))));
        let ty =
            written.filter(|_| !is_variable || expected.known().is_none()).or(expected.ty).unwrap_or(Type::UNRESOLVED);
        if !self.ambient.quiet {
            let resolver = match arguments.scope {
                Some(scope) => scope,
                None if form.composed => Resolver::any().in_scope(if self.sources.traits.uses_compose_scopes {
                    unknown()
                } else {
                    root_scope()
                }),
                None => self.resolver_for(receiver, site.env),
            };
            let is_raw = site.arguments.iter().any(|argument| is_raw_qualifier(&argument.value));
            let marks = [
                (form.optional, "optional"),
                (form.all, "all"),
                (form.view_model, "view-model"),
                (is_raw, "raw-string"),
            ];
            let marks = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect();
            self.at_time(timing, |linker| {
                linker.add_lookup(&resolver, ty.clone(), arguments.qualifier, marks, arguments.passes, site)
            });
        }
        let value = Value { ty: ty.clone(), content: Content::Injected };
        Some(match form {
            LookupForm { all: true, .. } => Value::opaque(Type::list(ty)),
            LookupForm { lazy: true, .. } => Value { ty: Type::lazy(ty), content: Content::Boxed(Rc::new(value)) },
            _ => value,
        })
    }

    /// Tells Koin's `get` from a map's, a route's or any other library's.
    fn is_lookup(&mut self, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> bool {
        if !matches!(site.name.as_str(), "get" | "getOrNull" | "getAll" | "inject" | "viewModel") {
            return true;
        }
        let role = receiver.and_then(|receiver| api::role_of(&receiver.ty));
        if site.receiver.is_some() && role.is_some() {
            return true;
        }
        let has_namesake =
            site.env.file().imported(site.name).iter().any(|(package, _)| !api::is_api_package(*package));
        if let Some(receiver) = receiver.filter(|_| site.receiver.is_some()) {
            let is_this = site.receiver.is_some_and(|written| matches!(written.kind, ExprKind::This(_)));
            let ty = self.type_of(receiver);
            let is_typed = !site.type_arguments.is_empty() && !has_namesake && site.name != name!("getOrNull");
            if !is_this
                && !is_typed
                && !self.is_component(&ty)
                && (site.name != name!("inject") || !site.arguments.is_empty())
            {
                return false;
            }
        }
        let Some(first) = site.arguments.first().filter(|first| first.name.is_none()) else {
            return site
                .arguments
                .first()
                .and_then(|first| first.name)
                .is_none_or(|name| !matches!(name.as_str(), "path" | "key" | "urlString" | "index"))
                || site.name == name!("viewModel");
        };
        if matches!(first.value.kind, ExprKind::Lambda(_)) {
            let passes = site.env.file().source.words(first.value.span).any(|word| word.starts_with("parameter"));
            return passes
                || (!has_namesake
                    && (role == Some(Role::Scope)
                        || !site.type_arguments.is_empty()
                        || site.expected.known().is_some()));
        }
        let first = self.delayed(&first.value, site.env, Expected::default());
        let ty = self.type_of(&first);
        let is_qualifier = ty.is(name!("kotlin.Nothing"))
            || ty.simple_name().ends_with("Qualifier")
            || self.upcast(&ty, name!(api::QUALIFIER)).is_some();
        let is_innermost = site.env.receivers().next().is_some_and(|innermost| api::role_of(&innermost.ty).is_some());
        is_qualifier || is_class_value(&ty) || (!ty.is_known() && (is_innermost || !site.type_arguments.is_empty()))
    }

    fn lookup_arguments(&mut self, site: &CallSite<'a, '_>) -> Arguments<'a> {
        let mut found = Arguments::default();
        let mut qualifier_position = 0;
        // Java has no reified forms, so its first argument is the class, whatever gives it.
        let is_java = site.env.file().source.language == Language::Java;
        for (position, argument) in site.arguments.iter().enumerate() {
            let value = self.argument_value(site, &argument.value, &Expected::default());
            let ty = self.type_of(&value);
            let is_parameters = ty.function_shape().is_some() || ty.is(name!(api::PARAMETERS));
            match argument.name.map(Name::as_str) {
                None | Some("clazz" | "vmClass")
                    if is_class_value(&ty) || (is_java && position == 0 && !ty.is_known()) =>
                {
                    found.class = self.classes_in(&value).pop();
                    (found.qualifier, qualifier_position) = (Qualifier::None, position + 1);
                }
                Some("parameters" | "parametersHolder") => found.passes = self.passed_values(&value, site),
                None if is_parameters => found.passes = self.passed_values(&value, site),
                None | Some("scope") if ty.is(name!(api::SCOPE)) => {
                    found.scope = Some(self.resolver_for(Some(&value), site.env))
                }
                Some("scope") => found.scope = Some(Resolver::any().in_scope(unknown())),
                Some("qualifier") => found.qualifier = self.qualifier_of(&value),
                None if position == qualifier_position => found.qualifier = self.qualifier_of(&value),
                _ => {}
            }
        }
        found
    }

    /// A library that is handed `{ parametersOf(…) }` asks Koin for something with it.
    pub fn note_library_request(&mut self, argument: &Value<'a>, site: &CallSite<'a, '_>) {
        if !self.ambient.quiet && self.gives_parameters(argument) {
            let passes = self.passed_values(argument, site);
            self.add_lookup(&Resolver::any(), Type::from_library(), Qualifier::None, Vec::new(), passes, site);
        }
    }

    /// `androidContext()` and its like.
    pub(super) fn fixed_lookup(&mut self, resolver: &Resolver<'a>, ty: Type<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        self.add_lookup(resolver, ty.clone(), Qualifier::None, Vec::new(), Vec::new(), site);
        Value { ty, content: Content::Injected }
    }

    fn add_lookup(
        &mut self,
        resolver: &Resolver<'a>,
        ty: Type<'a>,
        qualifier: Qualifier,
        mut marks: Vec<&'static str>,
        passes: Vec<(i32, Type<'a>)>,
        site: &CallSite<'a, '_>,
    ) {
        let Some(consumer) = self.consumer(resolver, &site.location()) else { return };
        marks.extend(self.ambient.guarded.then_some("guarded"));
        marks.extend(ty.is_guessed().then_some("guessed"));
        marks.extend(match self.ambient.timing {
            Timing::Now => None,
            Timing::Unknown => Some("untimed"),
            Timing::Later => Some("deferred"),
        });
        let (scope, constructing) = match &consumer {
            Consumer::Caller { symbol, .. } => {
                let in_constructor = symbol.kind() != DeclarationKind::Function && self.ambient.timing == Timing::Now;
                (
                    resolver.scope.filter(|scope| *scope != root_scope()),
                    symbol.parent().filter(|_| in_constructor).map(|class| class.qualified()),
                )
            }
            _ => (resolver.scope, None),
        };
        self.note_opening(resolver);
        let request = Request::Written { marks, scope, passes, constructing };
        self.push_lookup(consumer, request, ty, &site.location()).qualifier = qualifier;
        if let Some(last) = self.drafts.lookups.last_mut() {
            last.parameter = site.expected.parameter;
        }
    }

    pub(super) fn push_lookup(
        &mut self,
        consumer: Consumer<'a>,
        request: Request<'a>,
        ty: Type<'a>,
        at: &Location<'a>,
    ) -> &mut LookupDraft<'a> {
        let at = at.reported();
        let site = self.site_id(&consumer, &at);
        self.drafts.lookups.push(LookupDraft {
            consumer,
            request,
            ty,
            qualifier: Qualifier::None,
            place: at.place(),
            parameter: None,
            site,
        });
        let last = self.drafts.lookups.len() - 1;
        &mut self.drafts.lookups[last]
    }

    /// Whom a lookup is recorded for. `None` if the walk of its own file records it.
    pub(super) fn consumer(&mut self, resolver: &Resolver<'a>, at: &Location<'a>) -> Option<Consumer<'a>> {
        if self.ambient.quiet {
            return None;
        }
        let caller = at.env.frame().caller.clone();
        match resolver.owner {
            Owner::Definition(definition) => Some(Consumer::Definition(definition)),
            Owner::Unbound => caller.map(Consumer::Nobody),
            Owner::Code => (enclosing_definition(&at.env).map(Consumer::Definition))
                .or_else(|| Some(Consumer::Caller { symbol: caller?, container: resolver.container })),
        }
    }

    /// The id under which all evaluations of a lookup count as one. `None` if this is the only one.
    pub(super) fn site_id(&mut self, consumer: &Consumer<'a>, at: &Location<'a>) -> Option<Name> {
        let frame = at.env.frame();
        let is_only = frame.purpose == Purpose::Walk
            && !is_helper(&frame.symbol)
            && match consumer {
                Consumer::Definition(definition) => self.drafts.module_kind_of(*definition) == ModuleKind::Closed,
                Consumer::Caller { .. } => true,
                Consumer::Nobody(_) => false,
            };
        (!is_only).then(|| Name::new(&format!("{}!", self.location_id(at))))
    }

    /// `getProperty("key")`, which throws without a default.
    pub(super) fn get_property(&mut self, resolver: &Resolver<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        let arguments = self.argument_values(site);
        let ty = self.type_argument(site, 0).or(site.expected.known().cloned());
        let ty = ty.or_else(|| arguments.get(1).map(|default| self.type_of(default))).unwrap_or(Type::UNRESOLVED);
        if let ([key], false) = (&arguments[..], self.ambient.guarded)
            && let Some(key) = self.text_of(key)
            && let Some(consumer) = self.consumer(resolver, &site.location())
        {
            self.push_lookup(consumer, Request::Property(Name::new(&key)), ty.clone(), &site.location());
        }
        Value::opaque(ty)
    }

    /// `setProperty("key", value)`, `properties(mapOf(…))`, or properties from a file or the environment.
    pub(super) fn set_properties(&mut self, site: &CallSite<'a, '_>) -> Value<'a> {
        let arguments = self.argument_values(site);
        let keys = match (site.name.as_str(), arguments.first()) {
            ("setProperty", Some(key)) => vec![self.text_of(key)],
            ("properties", Some(map)) => (self.items(map).iter())
                .map(|item| match &self.force(&item.value).content {
                    Content::Pair(pair) => self.text_of(&pair.0),
                    _ => None,
                })
                .collect(),
            _ => vec![None],
        };
        for key in keys.into_iter().filter(|_| !self.ambient.quiet) {
            self.drafts.facts.push(fact!(
                SetsProperty,
                self.drafts.unit,
                key.map_or_else(unknown, |key| Name::new(&key))
            ));
        }
        Value::unit()
    }
}

pub(super) fn is_raw_qualifier(argument: &crate::syntax::Expr) -> bool {
    let ExprKind::Call(call) = &argument.kind else { return false };
    api::meaning(call.name.as_str(), Role::Imported) == Some(api::Api::Qualifier)
        && call.arguments.first().is_some_and(|text| matches!(text.value.kind, ExprKind::Text(_)))
}
