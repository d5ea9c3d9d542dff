//! Definitions written in the DSL, and their options.

use super::api::{self, Api};
use super::drafts::{Consumer, DefinitionDraft, DefinitionIndex, LookupDraft, ModuleKind, Request};
use super::values::{Builder, KoinValue, Owner, Qualifier, Resolver, root_scope};
use crate::link::{Ambient, CallSite, Closure, Content, Env, Expected, Linker, Purpose, Timing, Type, Value};
use crate::syntax::{ExprKind, Modifiers};
use crate::{FilledParameter, Name, name};

impl<'a> Linker<'a> {
    pub(super) fn definition_call(&mut self, meaning: Api, builder: Builder, site: &CallSite<'a, '_>) -> Value<'a> {
        let kind = match meaning {
            Api::Define(kind) | Api::DefineByReference(kind) => kind,
            _ => "single",
        };
        let at = site.location().reported();
        let mut draft = DefinitionDraft::new(kind, self.drafts.next_in(builder.module), at.place(), builder.scope);
        let module = self.drafts.module(builder.module);
        draft.eager = module.eager && kind == "single";
        draft.conditional = self.ambient.conditional;
        if module.kind != ModuleKind::Closed || at.env.frame().purpose != Purpose::Walk {
            draft.origin = Some(Name::new(&self.location_id(&at)));
        }
        let index = self.drafts.add_definition(draft);
        let waiting = self.uncalled_mark();
        let arguments = self.argument_values(site);
        self.under(Ambient::default(), |linker| {
            match meaning {
                Api::DefineByReference(_) => linker.define_by_reference(index, &arguments, site),
                Api::Navigation => linker.define_navigation(index, &arguments, site),
                _ => linker.define(index, &arguments, site),
            }
            linker.walk_uncalled(waiting, Timing::Later);
        });
        self.trace_generated_origin(index, site);
        KoinValue::Definition(index).into_value(name!(api::DEFINITION))
    }

    /// `single(qualifier, createdAtStart) { }`, or the compiler plugin's `single<T>()`.
    fn define(&mut self, index: DefinitionIndex, arguments: &[Value<'a>], site: &CallSite<'a, '_>) {
        let mut body = None;
        for (position, (written, value)) in site.arguments.iter().zip(arguments).enumerate() {
            let ty = self.type_of(value);
            match written.name.map(Name::as_str) {
                Some("override") => {}
                Some("definition") => body = Some(value),
                None if ty.function_shape().is_some() || matches!(value.content, Content::Reference(_)) => {
                    body = Some(value)
                }
                None if position > 0 && !ty.is(name!("kotlin.Boolean")) => body = Some(value),
                None | Some("qualifier") if !ty.is(name!("kotlin.Boolean")) => {
                    let qualifier = self.qualifier_of(value);
                    self.drafts.definition(index).qualify(qualifier);
                    self.drafts.definition(index).has_raw_qualifier = super::lookups::is_raw_qualifier(&written.value);
                }
                _ => self.drafts.definition(index).eager |= matches!(self.force(value).content, Content::Boolean(true)),
            }
        }
        let declared = self.type_argument(site, 0).filter(|ty| {
            ty.is_known() || body.is_none() || !matches!(ty, Type::Unknown(crate::link::Gap::Variable(_)))
        });
        let Some(body) = body else {
            return self.define_from_class(index, declared.unwrap_or(Type::UNRESOLVED), site);
        };
        self.note_qualifier_gap(index, site);
        let result = self.run_definition(index, body, declared.clone(), site);
        let is_typed_by_call = declared.is_none() && matches!(result.content, Content::Foreign);
        let ty = declared.unwrap_or_else(|| self.type_of(&result));
        let draft = self.drafts.definition(index);
        draft.is_typed_by_call = is_typed_by_call;
        if let Content::Object(object) = &result.content {
            draft.builds = Some(Type::of(&object.class)).filter(|_| object.arguments.is_some());
        }
        draft.set_type(if result.diverges() && ty.is(name!("kotlin.Nothing")) { Type::UNRESOLVED } else { ty });
    }

    fn run_definition(
        &mut self,
        index: DefinitionIndex,
        body: &Value<'a>,
        declared: Option<Type<'a>>,
        site: &CallSite<'a, '_>,
    ) -> Value<'a> {
        let scope = Resolver::owned_by(Owner::Definition(index)).into_scope();
        let parameters = KoinValue::Parameters(index).into_value(name!(api::PARAMETERS));
        let result = self.call_value(body, Some(scope), vec![parameters], &site.location(), &Expected::of(declared));
        if let Content::Closure(closure) = &body.content
            && let [only] = &closure.lambda.statements[..]
            && matches!(&only.kind, ExprKind::Call(call) if site.env.file().original(call.name) == name!("create"))
        {
            self.drafts.definition(index).crowded_creates.clear();
        }
        result
    }

    /// `navigation<Route> { }` of Navigation 3, whose lambda is a screen that runs much later.
    fn define_navigation(&mut self, index: DefinitionIndex, arguments: &[Value<'a>], site: &CallSite<'a, '_>) {
        let route = self.type_argument(site, 0).unwrap_or(Type::UNRESOLVED);
        let draft = self.drafts.definition(index);
        draft.qualify(Qualifier::of(route.name().map(Name::as_str)));
        draft.set_type(Type::named(name!("org.koin.compose.navigation3.EntryProviderInstaller")));
        let scope = Resolver::owned_by(Owner::Definition(index)).into_scope();
        if let Some(screen) = arguments.last() {
            self.at_time(Timing::Later, |linker| {
                linker.call_value(
                    screen,
                    Some(scope),
                    vec![Value::opaque(route)],
                    &site.location(),
                    &Expected::default(),
                )
            });
        }
    }

    /// `singleOf(::Class) { options }`.
    fn define_by_reference(&mut self, index: DefinitionIndex, arguments: &[Value<'a>], site: &CallSite<'a, '_>) {
        let Some(constructor) = arguments.first() else { return };
        let made = self.fill_by_lookups(index, constructor, site);
        let ty = self.type_argument(site, 0).unwrap_or_else(|| self.type_of(&made));
        let draft = self.drafts.definition(index);
        draft.builds = matches!(made.content, Content::Object(_)).then_some(made.ty);
        draft.set_type(ty);
        if let Some(options) = arguments.get(1) {
            self.apply_options(index, options, site);
        }
    }

    /// Calls a function with a `get()` for every parameter, and gives its result.
    pub(super) fn fill_by_lookups(
        &mut self,
        index: DefinitionIndex,
        function: &Value<'a>,
        site: &CallSite<'a, '_>,
    ) -> Value<'a> {
        let function = self.force(function);
        let mut wanted: Vec<(Type, Option<FilledParameter>)> = Vec::new();
        let mut is_whole = true;
        let result = match &function.content {
            Content::Reference(reference) => match self.referenced(reference) {
                Some((callee, receiver)) => {
                    wanted.extend(receiver.map(|receiver| (receiver, None)));
                    wanted.extend(self.parameters_of_callee(&callee).into_iter().map(|(ty, fills)| (ty, Some(fills))));
                    is_whole = !callee.symbol.has(Modifiers::BROKEN);
                    let arguments = wanted
                        .iter()
                        .filter(|(_, fills)| fills.is_some())
                        .map(|(ty, _)| Value::opaque(ty.clone()))
                        .collect();
                    self.quietly(|linker| linker.result_of(callee, arguments, None))
                }
                None => {
                    let (result, receiver) = self.referenced_result(reference);
                    is_whole = receiver.is_some();
                    wanted.extend(receiver.map(|receiver| (receiver, None)));
                    Value::opaque(result)
                }
            },
            Content::Closure(closure) => {
                wanted = self.parameters_of_lambda(closure, site.name);
                let arguments = wanted.iter().map(|(ty, _)| Value::opaque(ty.clone())).collect();
                self.call_value(&function, None, arguments, &site.location(), &Expected::default())
            }
            _ => {
                is_whole = false;
                Value::opaque(function.ty.signature().map_or(Type::UNRESOLVED, |(_, _, result)| result.clone()))
            }
        };
        for (position, (ty, parameter)) in wanted.into_iter().enumerate() {
            let ty = self.type_argument(site, position + 1).unwrap_or(ty);
            let request = Request::Written { marks: Vec::new(), scope: None, passes: Vec::new(), constructing: None };
            self.add_generated_lookup(index, request, ty, parameter, site);
        }
        if !is_whole {
            let request = Request::Unreadable("the parameters of the referenced function are not in sight");
            self.add_generated_lookup(index, request, Type::UNRESOLVED, None, site);
        }
        result
    }

    fn parameters_of_lambda(&mut self, closure: &Closure<'a>, owner: Name) -> Vec<(Type<'a>, Option<FilledParameter>)> {
        let bindings = closure.lambda.parameters.iter().flatten().flat_map(|parameter| &parameter.bindings);
        let parameters = bindings.map(|binding| {
            let ty = binding.declared_type.as_ref().map(|written| self.resolve_type(written, &closure.env));
            let place = closure.env.file().place(binding.span);
            (ty.unwrap_or(Type::UNRESOLVED), Some(FilledParameter { name: binding.name, owner, place }))
        });
        parameters.collect()
    }

    /// Records a lookup that a call stands for without spelling it.
    pub(super) fn add_generated_lookup(
        &mut self,
        index: DefinitionIndex,
        request: Request<'a>,
        ty: Type<'a>,
        parameter: Option<FilledParameter>,
        site: &CallSite<'a, '_>,
    ) -> &mut LookupDraft<'a> {
        let (consumer, at) = (Consumer::Definition(index), site.location().reported());
        let site = self
            .site_id(&consumer, &at)
            .map(|site| Name::new(&format!("{site}/{}", parameter.map_or("", |fills| fills.name.as_str()))));
        self.drafts.lookups.push(LookupDraft {
            consumer,
            request,
            ty,
            qualifier: Qualifier::None,
            place: at.place(),
            parameter,
            site,
        });
        let last = self.drafts.lookups.len() - 1;
        &mut self.drafts.lookups[last]
    }

    /// `new(::Class)` and the compiler plugin's `create(::Class)`, inside a definition.
    pub(super) fn construct_call(
        &mut self,
        meaning: Api,
        resolver: &Resolver<'a>,
        site: &CallSite<'a, '_>,
    ) -> Option<Value<'a>> {
        let written = site
            .last_argument()
            .filter(|written| site.arguments.len() == 1 && matches!(written.kind, ExprKind::Reference { .. }))?;
        let function = self.value_of(written, site.env);
        let Content::Reference(reference) = &function.content else { return None };
        if meaning == Api::Create && !matches!(resolver.owner, Owner::Definition(_)) {
            self.note_loose_create(resolver, reference, site);
        }
        match (resolver.owner, self.ambient.quiet) {
            (Owner::Definition(index), false) if meaning == Api::New => {
                Some(self.fill_by_lookups(index, &function, site))
            }
            (Owner::Definition(index), false) => Some(self.create(index, reference, site)),
            _ => Some(match self.referenced(reference) {
                Some((callee, _)) => self.quietly(|linker| linker.result_of(callee, Vec::new(), None)),
                None => Value::opaque(self.referenced_result(reference).0),
            }),
        }
    }

    fn apply_options(&mut self, index: DefinitionIndex, options: &Value<'a>, site: &CallSite<'a, '_>) {
        let receiver = KoinValue::Options(index).into_value(name!(api::OPTIONS));
        let before = self.drafts.definition(index).bound.len();
        self.call_value(options, Some(receiver), Vec::new(), &site.location(), &Expected::default());
        // Koin registers the definition again under the qualifier that it now has, and keeps the keys that it had.
        let draft = self.drafts.definition(index);
        let qualifier = draft.qualifier;
        let mut again: Vec<_> = draft.bound.iter().map(|(ty, _)| (ty.clone(), qualifier)).collect();
        draft.bound.truncate(before);
        draft.bound.append(&mut again);
        if !draft.own_qualifiers.contains(&qualifier) {
            draft.own_qualifiers.push(qualifier);
        }
    }

    pub(super) fn definition_option(
        &mut self,
        meaning: Api,
        receiver: &Value<'a>,
        site: &CallSite<'a, '_>,
    ) -> Value<'a> {
        let (Some(KoinValue::Definition(index) | KoinValue::Options(index)), false) =
            (receiver.as_koin(), self.ambient.quiet)
        else {
            self.argument_values(site);
            return receiver.clone();
        };
        match meaning {
            Api::Bind => {
                let mut classes =
                    if site.arguments.is_empty() { Vec::from_iter(self.type_argument(site, 0)) } else { Vec::new() };
                for argument in self.argument_values(site) {
                    classes.extend(self.classes_in(&argument));
                }
                self.drafts.definition(*index).bind(classes);
            }
            Api::WithOptions => {
                self.argument_values(site).iter().for_each(|options| self.apply_options(*index, options, site))
            }
            Api::Rename => {
                let qualifier = self.written_qualifier(site);
                self.drafts.definition(*index).qualifier = qualifier;
                self.drafts.definition(*index).has_raw_qualifier =
                    site.arguments.iter().any(|text| matches!(text.value.kind, crate::syntax::ExprKind::Text(_)));
                return KoinValue::Qualifier(qualifier).into_value(name!(api::QUALIFIER));
            }
            Api::Eager => self.drafts.definition(*index).eager = true,
            _ => self.drafts.definition(*index).overrides = true,
        }
        receiver.clone()
    }

    /// `secondaryTypes += Class::class` in an options block, which is what `bind` does.
    pub fn note_assigned_option(&mut self, name: Name, value: &Value<'a>, env: &Env<'a>) {
        if let Some(index) = definition_with_property(name, env).filter(|_| !self.ambient.quiet) {
            let classes = self.classes_in(value);
            self.drafts.definition(index).bind(classes);
        }
    }

    /// The classes in a class literal or a collection of them.
    pub(super) fn classes_in(&mut self, value: &Value<'a>) -> Vec<Type<'a>> {
        let values = if self.is_collection(value) {
            self.items(value).into_iter().map(|item| item.value).collect()
        } else {
            vec![value.clone()]
        };
        let classes = values.iter().map(|value| match self.force(value).content {
            Content::ClassOf(class) => class,
            _ => Type::UNRESOLVED,
        });
        classes.collect()
    }

    /// The qualifier of `named("x")` or `named<T>()`.
    pub(super) fn written_qualifier(&mut self, site: &CallSite<'a, '_>) -> Qualifier {
        match self.argument_values(site).first() {
            Some(value) => self.qualifier_from(value),
            None => Qualifier::of(self.type_argument(site, 0).and_then(|ty| ty.name()).map(Name::as_str)),
        }
    }

    /// `declare(instance, qualifier, secondaryTypes)`.
    pub(super) fn declare_call(&mut self, resolver: &Resolver<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        let declared = self.type_argument(site, 0);
        let instance = site
            .argument(&["instance"], 0)
            .map(|instance| self.evaluate(instance, site.env, &Expected::of(declared.clone())));
        let at = site.location().reported();
        let (Some(instance), Some(module)) = (instance, self.later_call(resolver, &at)) else { return Value::unit() };
        let scope = match (resolver.scope, resolver.owner) {
            (Some(scope), _) => scope,
            (None, Owner::Definition(owner)) => self.drafts.definition(owner).scope,
            (None, _) => root_scope(),
        };
        let mut draft = DefinitionDraft::new("declared", self.drafts.next_in(module), at.place(), scope);
        if let Some(qualifier) = site.argument(&["qualifier"], 1) {
            let qualifier = self.value_of(qualifier, site.env);
            draft.qualify(self.qualifier_of(&qualifier));
        }
        if let Some(classes) = site.argument(&["secondaryTypes"], 2) {
            let classes = self.value_of(classes, site.env);
            draft.bind(self.classes_in(&classes));
        }
        draft.set_type(declared.unwrap_or_else(|| self.type_of(&instance)));
        self.drafts.add_definition(draft);
        Value::unit()
    }
}

/// The definition whose `secondaryTypes` a name stands for.
pub(super) fn definition_with_property(name: Name, env: &Env) -> Option<DefinitionIndex> {
    let mut receivers = (name == name!("secondaryTypes")).then(|| env.receivers())?;
    receivers.find_map(|receiver| match receiver.as_koin() {
        Some(KoinValue::Options(index)) => Some(*index),
        _ => None,
    })
}
