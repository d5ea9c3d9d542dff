//! Writes drafts as facts.

use kotlin::index::Trace;
use kotlin::semantics::{DeclarationKey, Type, UnknownReason};
use kotlin::syntax::Modifiers;
use rustc_hash::FxHashMap;

use super::domain::Extractor;
use super::drafts::{Consumer, DefinitionDraft, Holder, IfRunning, LookupDraft, ModuleKind, Request};
use super::values::{Qualifier, unknown};
use super::{conditions, contents, generation, naming, whereabouts};
use crate::{Description, Fact, Name, Place, fact, name};

#[derive(Clone, PartialEq)]
pub(crate) struct Output {
    /// Sorted, each once.
    pub facts: Vec<Fact>,
    pub descriptions: Vec<Description>,
    pub starts: Vec<Start>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Start {
    pub id: Name,
    pub container: Name,
    pub calls: Vec<Name>,
    pub options: Vec<Name>,
    pub if_running: IfRunning,
}

/// A consumer's id, and that id without its version, which its lookups' ids begin with.
#[derive(Clone, Copy)]
struct ConsumerId {
    id: Name,
    stem: Name,
}

/// `starter` keeps only the starts that are written in that declaration.
pub(crate) fn finish<'a>(cx: &mut Extractor<'a>, starter: Option<DeclarationKey>) -> (Output, Trace) {
    let mut origins = FxHashMap::default();
    let definitions = std::mem::take(&mut cx.domain.definitions);
    let ids: Vec<_> = definitions.iter().map(|draft| write_definition(cx, draft, &mut origins)).collect();
    let mut sites = FxHashMap::default();
    let drafts = std::mem::take(&mut cx.domain.lookups);
    let mut lookups = Vec::new();
    for draft in &drafts {
        let consumer = write_consumer(cx, &draft.consumer, &ids);
        lookups.push((draft, consumer.id, write_lookup(cx, draft, consumer, &mut sites)));
    }
    write_order(cx, &lookups);
    conditions::write_includes(cx);
    whereabouts::write_whereabouts(cx);
    let starts = std::mem::take(&mut cx.domain.starts).into_iter().filter(|start| Some(start.starter) == starter);
    let starts = starts.map(|start| Start {
        id: start.id,
        container: start.container,
        calls: start.calls,
        options: start.options,
        if_running: start.if_running,
    });
    let mut facts = std::mem::take(&mut cx.domain.facts);
    facts.sort_unstable();
    facts.dedup();
    let descriptions = std::mem::take(&mut cx.domain.descriptions);
    (Output { facts, descriptions, starts: starts.collect() }, std::mem::take(&mut cx.resolver.trace))
}

/// States a type's supertypes and whether it is a library's, and gives its name.
pub(super) fn describe_type<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>) -> Name {
    let Some(name) = ty.name() else { return unknown() };
    // The anonymous objects of one function share a name, and so it gets the supertypes of each.
    if cx.domain.described_types.insert((name, ty.symbol().map(|class| class.key()))) {
        let supertypes = cx.resolver.supertypes(ty);
        cx.domain
            .facts
            .extend(supertypes.iter().filter_map(Type::name).map(|supertype| fact!(IsA { r#type: name, supertype })));
        supertypes.iter().chain([ty]).for_each(|class| whereabouts::describe_class(cx, class));
        if ty.symbol().is_none_or(|class| cx.resolver.is_compiled(class)) {
            cx.domain.add(fact!(LibraryType { r#type: name }));
        }
        cx.domain.facts.extend(ty.is_final_builtin().then(|| fact!(FinalType { r#type: name })));
        if cx.resolver.has_open_ancestry(ty) {
            cx.domain.add(fact!(OpenAncestry { r#type: name }));
        }
    }
    name
}

fn write_key<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>, qualifier: Qualifier) -> Name {
    let class = describe_type(cx, ty);
    let Some(qualifier) = qualifier.name().filter(|_| ty.is_known()) else { return class };
    let key = Name::new(&format!("{class} @{qualifier}"));
    cx.domain.add(fact!(Qualifier { key, r#type: class, qualifier }));
    key
}

/// The known type arguments at every depth, by their paths.
fn known_type_arguments<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>, prefix: &str) -> Vec<(Name, Name)> {
    let mut found = Vec::new();
    for (index, argument) in
        ty.arguments().iter().enumerate().filter(|(_, argument)| argument.is_known() && !argument.is_guessed())
    {
        found.push((Name::new(&format!("{prefix}{index}")), describe_type(cx, argument)));
        found.extend(known_type_arguments(cx, argument, &format!("{prefix}{index}.")));
    }
    found
}

fn write_definition<'a>(
    cx: &mut Extractor<'a>,
    draft: &DefinitionDraft<'a>,
    origins: &mut FxHashMap<Place, Name>,
) -> ConsumerId {
    let own_key = write_key(cx, &draft.ty, draft.qualifier);
    let project = cx.domain.sources.project_of(cx.domain.sources.file(draft.place.file)).name;
    let (stem, is_copy) = match draft.holder {
        Holder::Module(module, _) => {
            let module = cx.domain.module(module);
            let is_copy = matches!(module.kind, ModuleKind::Copy | ModuleKind::Orphan);
            let stem = format!("{}/{}:{own_key}", module.stem, draft.kind);
            (draft.stem.unwrap_or_else(|| cx.domain.unique(&stem)), is_copy)
        }
        Holder::Package(_) => (draft.stem.unwrap_or(own_key), false),
    };
    let id = cx.domain.versioned(stem, is_copy);
    match draft.holder {
        Holder::Module(module, position) => {
            cx.domain.add(fact!(Declares { body: cx.domain.modules[module.0].body, definition: id, position }))
        }
        Holder::Package(package) => write_package(cx, id, package, project),
    }
    cx.domain.describe(id, draft.place, label(&draft.ty));
    cx.domain.facts.extend([
        fact!(Definition { definition: id, kind: Name::new(draft.kind) }),
        fact!(Scope { definition: id, scope: draft.scope }),
        fact!(DefinitionProject { definition: id, project }),
    ]);
    // A loop or a local function makes several definitions in one place.
    let first_here = *origins.entry(draft.place).or_insert(id);
    let repeated = Some(first_here).filter(|first| *first != id && draft.kind != "framework");
    if let Some(origin) = draft.origin.or(repeated) {
        cx.domain.facts.extend([
            fact!(Origin { definition: id, call: origin }),
            fact!(Origin { definition: first_here, call: origin }),
        ]);
    }
    let flags = [
        (draft.eager, fact!(Eager { definition: id })),
        (draft.conditional || draft.ty.is_guessed(), fact!(Conditional { definition: id })),
        (draft.has_raw_qualifier, fact!(RawQualifier { definition: id })),
        (draft.overrides, fact!(OverridesOnPurpose { definition: id })),
        (is_copy || !cx.domain.suffix.is_empty(), fact!(DefinitionCopy { definition: id })),
    ];
    cx.domain.facts.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, fact)| *fact));
    cx.domain.facts.extend(draft.ksp_function.map(|function| fact!(KspFunction { definition: id, function })));
    write_keys(cx, draft, id);
    write_construction(cx, draft, id);
    contents::write(cx, draft, id);
    conditions::write_definition(cx, id, draft.condition);
    ConsumerId { id, stem }
}

fn write_package<'a>(cx: &mut Extractor<'a>, id: Name, package: Name, project: Name) {
    cx.domain.add(fact!(Annotated { definition: id, package, project, unit: cx.domain.unit }));
    if !cx.domain.described_packages.insert(package) {
        return;
    }
    let text = package.as_str();
    let ancestors = text.match_indices('.').map(|(end, _)| &text[..end]).chain([text, ""]);
    cx.domain.facts.extend(ancestors.map(|ancestor| fact!(Within { package, ancestor: Name::new(ancestor) })));
}

fn write_keys<'a>(cx: &mut Extractor<'a>, draft: &DefinitionDraft<'a>, id: Name) {
    let own = draft.own_qualifiers.iter().map(|qualifier| (&draft.ty, *qualifier, false));
    for (ty, qualifier, is_bound) in own.chain(draft.bound.iter().map(|(ty, qualifier)| (ty, *qualifier, true))) {
        let qualifier_text = qualifier.name().unwrap_or(name!(""));
        match ty {
            Type::Unknown(UnknownReason::Library(result)) => {
                cx.domain
                    .facts
                    .extend(result.passed.iter().map(|&class| fact!(MayReturn { source: id, r#type: class })));
                for clue in naming::member_clues(result.origin, result.member).into_iter().filter(|_| !is_bound) {
                    cx.domain.facts.extend([
                        fact!(NamedLike { definition: id, clue, qualifier: qualifier_text }),
                        fact!(Conditional { definition: id }),
                    ]);
                }
            }

            Type::Unknown(_) => {
                cx.domain.add(fact!(Opaque { definition: id, qualifier: qualifier_text, supplies: name!("anything") }))
            }
            Type::Class(_) => {
                let key = write_key(cx, ty, qualifier);
                cx.domain.add(fact!(Defines { definition: id, key }));
                cx.domain
                    .facts
                    .extend((is_bound && ty.name() != draft.ty.name()).then(|| fact!(Binds { definition: id, key })));
                let actual = draft.behind_star.as_ref().or(is_bound.then_some(&draft.ty));
                let upcast = actual.zip(ty.name()).and_then(|(actual, class)| cx.resolver.upcast(actual, class));
                for (path, argument) in known_type_arguments(cx, upcast.as_ref().unwrap_or(ty), "") {
                    cx.domain.add(fact!(ProvidedArgument { definition: id, key, path, r#type: argument }));
                }
            }
        }
        if ty.is_guessed() || matches!(ty, Type::Unknown(UnknownReason::Library(_))) {
            cx.domain.add(fact!(Opaque { definition: id, qualifier: qualifier_text, supplies: name!("library") }));
            cx.domain
                .facts
                .extend(naming::topics(ty).into_iter().map(|topic| fact!(DefinitionTopic { definition: id, topic })));
        }
        let suspends = |ty: &Type| ty.function_shape().is_some_and(|shape| shape.suspend);
        // A lambda definition can have any type of its own. Only generated code cannot.
        if (is_bound || draft.stem.is_some()) && (suspends(ty) || cx.resolver.supertypes(ty).iter().any(suspends)) {
            cx.domain.add(fact!(ProvidesSuspendFunction { definition: id }));
        }
    }
}

fn write_construction<'a>(cx: &mut Extractor<'a>, draft: &DefinitionDraft<'a>, id: Name) {
    if let Some(called) =
        draft.ty.name().filter(|_| draft.is_typed_by_call && cx.resolver.declaration_of(&draft.ty).is_none())
    {
        cx.domain
            .facts
            .extend(naming::factory_clues(called).into_iter().map(|clue| fact!(MayBeFactory { definition: id, clue })));
    }
    if let Some(class) = &draft.builds {
        let class = describe_type(cx, class);
        cx.domain.add(fact!(Builds { definition: id, r#type: class }));
    }
    let class = draft.builds.as_ref().unwrap_or(&draft.ty);
    if draft.kind == "viewModel" || cx.resolver.upcast(class, name!("androidx.lifecycle.ViewModel")).is_some() {
        cx.domain.add(fact!(Given { definition: id, key: name!("androidx.lifecycle.SavedStateHandle") }));
    } else if draft.kind == "worker" {
        cx.domain.add(fact!(Given { definition: id, key: name!("androidx.work.WorkerParameters") }));
    }
    for (place, class) in &draft.crowded_creates {
        let call = cx.domain.unique(&format!("{id}/create"));
        cx.domain.add(fact!(CrowdedCreate { call, definition: id, r#type: class.name().unwrap_or_else(unknown) }));
        cx.domain.describe(call, *place, label(class));
    }
}

fn write_consumer<'a>(cx: &mut Extractor<'a>, consumer: &Consumer<'a>, definitions: &[ConsumerId]) -> ConsumerId {
    let (symbol, container) = match consumer {
        Consumer::Definition(definition) => return definitions[definition.0],
        Consumer::Caller { symbol, container } => (symbol, Some(*container)),
        Consumer::Nobody(symbol) => (symbol, None),
    };
    let stem = Name::new(&format!("{}[{}]", symbol.id(cx.domain.sources), container.map_or("", Name::as_str)));
    let id = cx.domain.versioned(stem, false);
    if !cx.domain.is_taken(stem) {
        cx.domain.unique(stem.as_str());
        let holder =
            symbol.parent().map(|class| class.parent().filter(|_| class.has(Modifiers::COMPANION)).unwrap_or(class));
        let is_starter = symbol.name() == name!("main") || conditions::starts_koin(symbol);
        cx.domain.facts.extend(is_starter.then(|| fact!(StartingCaller { caller: id })));
        cx.domain.describe(id, symbol.place(), holder.unwrap_or(symbol).name());
        super::whereabouts::describe_caller(cx, id, symbol);
        cx.domain.add(match container {
            Some(container) => fact!(Caller { caller: id, unit: cx.domain.unit, container }),
            None => fact!(Helper { helper: id, unit: cx.domain.unit }),
        });
    }
    ConsumerId { id, stem }
}

/// Each item is a lookup, its consumer's id and its own.
fn write_order<'a>(cx: &mut Extractor<'a>, lookups: &[(&LookupDraft<'a>, Name, Name)]) {
    for (passer, consumer, passer_id) in lookups {
        let firsts = passer.fallback_of.iter().filter_map(|&position| lookups.get(position));
        cx.domain.facts.extend(firsts.map(|(_, _, first)| fact!(FallbackOf { lookup: *passer_id, first: *first })));
        let has_values = matches!(&passer.request, Request::Written { passes, .. } if !passes.is_empty());
        if has_values && matches!(passer.consumer, Consumer::Definition(_)) {
            let is_earlier =
                |place: Place| place.file == passer.place.file && place.span.end <= passer.place.span.start;
            let earlier = lookups.iter().filter(|(draft, owner, _)| owner == consumer && is_earlier(draft.place));
            cx.domain.facts.extend(earlier.map(|(_, _, id)| fact!(WrittenBefore { earlier: *id, passer: *passer_id })));
        }
    }
}

fn write_lookup<'a>(
    cx: &mut Extractor<'a>,
    draft: &LookupDraft<'a>,
    consumer: ConsumerId,
    sites: &mut FxHashMap<(Place, Option<Name>), Name>,
) -> Name {
    let key = write_key(cx, &draft.ty, draft.qualifier);
    let parameter = draft.parameter.map(|fills| fills.name);
    let id = cx.domain.unique(&format!("{}/{}", consumer.stem, parameter.unwrap_or(key)));
    cx.domain.descriptions.push(Description {
        id,
        place: draft.place,
        label: label(&draft.ty),
        parameter: draft.parameter,
    });
    let named = parameter.filter(|_| cx.domain.sources.traits.details);
    cx.domain.facts.extend(named.map(|name| fact!(ParameterName { lookup: id, name })));
    generation::note_lookup(cx, id);
    generation::mark_if_provided(cx, draft, id);
    let consumer = consumer.id;
    match &draft.request {
        Request::Passed { position, is_optional } => {
            cx.domain.facts.extend(is_optional.then(|| fact!(LookupMark { lookup: id, mark: name!("optional") })));
            let refuses_null = *position >= 0 && draft.ty.is_known() && !draft.ty.is_nullable();
            cx.domain.facts.extend(refuses_null.then(|| fact!(RefusesNull { read: id })));
            cx.domain.add(fact!(ReadsParameter { definition: consumer, read: id, position: *position, r#type: key }));
        }
        Request::Property(name) => cx.domain.add(fact!(ReadsProperty { consumer, read: id, name: *name })),
        Request::ScopeId(scope_id) => cx.domain.add(fact!(RequestsScopeId { consumer, read: id, id: *scope_id })),
        Request::Unreadable(reason) => {
            cx.domain.add(fact!(Unreadable { consumer, lookup: id, reason: Name::new(reason) }))
        }
        Request::Written { marks, scope, passes, constructing, container } => {
            cx.domain.facts.extend(container.map(|container| fact!(NamesContainer { lookup: id, container })));
            cx.domain.facts.extend(draft.ty.is_known().then(|| fact!(LooksUp { consumer, lookup: id, key })));
            cx.domain.facts.extend(marks.iter().map(|mark| fact!(LookupMark { lookup: id, mark: Name::new(mark) })));
            cx.domain.facts.extend(scope.map(|scope| fact!(AsksIn { lookup: id, scope })));
            cx.domain.facts.extend(
                constructing.map(|class| fact!(RunsOnConstruction { r#type: class, caller: consumer, lookup: id })),
            );
            let named =
                draft.qualifier.name().filter(|_| !draft.ty.is_known() && draft.qualifier != Qualifier::Unknown);
            cx.domain.facts.extend(named.map(|qualifier| fact!(UntypedQualifier { lookup: id, qualifier })));
            passes.iter().for_each(|value| value.write(cx, id));
            if let Some(other) = draft.used_as.as_ref().filter(|other| other.name() != draft.ty.name()) {
                let other = describe_type(cx, other);
                cx.domain.add(fact!(UsedAs { lookup: id, r#type: other }));
            }
            write_wanted_type(cx, &draft.ty, consumer, id);
        }
        Request::Injected { marks, element, position, property, scope_id } => {
            cx.domain
                .facts
                .extend(scope_id.map(|scope_id| fact!(RequestsScopeId { consumer, read: id, id: scope_id })));
            cx.domain.add(fact!(Parameter { definition: consumer, lookup: id, key }));
            cx.domain.facts.extend(marks.iter().map(|mark| fact!(ParameterMark { lookup: id, mark: Name::new(mark) })));
            cx.domain.facts.extend(position.map(|position| fact!(InjectedPosition { lookup: id, position })));
            cx.domain.facts.extend(property.map(|name| fact!(ReadsProperty { consumer, read: id, name })));
            if let Some((wrapper, element)) = element {
                let key = write_key(cx, element, if *wrapper == "lazy" { draft.qualifier } else { Qualifier::None });
                cx.domain.add(fact!(ParameterElement { lookup: id, wrapper: Name::new(wrapper), key }));
            }
            write_wanted_type(cx, element.as_ref().map_or(&draft.ty, |(_, element)| element), consumer, id);
        }
    }
    if !matches!(draft.request, Request::Passed { .. } | Request::Property(_) | Request::ScopeId(_)) {
        let site = draft.site.unwrap_or_else(|| *sites.entry((draft.place, parameter)).or_insert(id));
        cx.domain.add(fact!(Site { site }));
        cx.domain.facts.extend((site != id).then(|| fact!(CopyOf { lookup: id, site })));
    }
    id
}

fn write_wanted_type<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>, consumer: Name, lookup: Name) {
    let reason = match ty {
        Type::Unknown(UnknownReason::Library(_)) => name!("the parameter's type is declared in a library"),
        Type::Unknown(UnknownReason::Variable(_)) => {
            name!("could not infer the type parameter from any caller")
        }
        Type::Unknown(_) => name!("the type cannot be inferred from the code around it"),
        Type::Class(class) => {
            if ty.symbol().is_none() && cx.domain.clued_types.insert(class.name) {
                cx.domain
                    .facts
                    .extend(naming::topics(ty).into_iter().map(|topic| fact!(TypeTopic { r#type: class.name, topic })));
                cx.domain.facts.extend(
                    naming::class_clues(class.name)
                        .into_iter()
                        .map(|clue| fact!(TypeClue { r#type: class.name, clue })),
                );
            }
            for (path, argument) in known_type_arguments(cx, ty, "") {
                cx.domain.add(fact!(RequiredArgument { lookup, path, r#type: argument }));
            }
            let parameters =
                ty.symbol().iter().flat_map(|class| &class.declaration().type_parameters).collect::<Vec<_>>();
            for (index, _) in parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_consumed) {
                cx.domain.add(fact!(ConsumedArgument { lookup, path: Name::new(&index.to_string()) }));
            }
            return;
        }
    };
    cx.domain.add(fact!(Unreadable { consumer, lookup, reason }));
}

fn label(ty: &Type) -> Name {
    match (ty.symbol(), ty.name()) {
        (Some(class), _) => {
            let outer = std::iter::successors(Some(class), |inner| inner.parent().filter(|it| it.is_class()));
            outer
                .map(|it| it.name())
                .reduce(|inner, outer| Name::new(&format!("{outer}.{inner}")))
                .unwrap_or(class.name())
        }
        (None, Some(name)) => {
            let classes = name.as_str().split('.').skip_while(|part| !part.starts_with(char::is_uppercase));
            Name::new(
                Some(Vec::from_iter(classes).join("."))
                    .filter(|it| !it.is_empty())
                    .as_deref()
                    .unwrap_or(ty.simple_name()),
            )
        }
        (None, None) => unknown(),
    }
}
