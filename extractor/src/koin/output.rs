//! Writes a link's drafts as facts.

use rustc_hash::FxHashMap;

use super::drafts::{Consumer, DefinitionDraft, Holder, IfRunning, LookupDraft, ModuleKind, Request};
use super::naming;
use super::values::{Qualifier, unknown};
use crate::link::{DeclarationKey, Gap, Linker, Trace, Type};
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

impl<'a> Linker<'a> {
    /// `starter` keeps only the starts that are written in that declaration.
    pub fn finish(mut self, starter: Option<DeclarationKey>) -> (Output, Trace) {
        let mut origins = FxHashMap::default();
        let definitions = std::mem::take(&mut self.drafts.definitions);
        let ids: Vec<_> = definitions.iter().map(|draft| self.write_definition(draft, &mut origins)).collect();
        let mut sites = FxHashMap::default();
        let drafts = std::mem::take(&mut self.drafts.lookups);
        let mut lookups = Vec::new();
        for draft in &drafts {
            let consumer = self.write_consumer(&draft.consumer, &ids);
            lookups.push((draft, consumer.id, self.write_lookup(draft, consumer, &mut sites)));
        }
        self.write_order(&lookups);
        self.write_whereabouts();
        let starts = self.drafts.starts.into_iter().filter(|start| Some(start.starter) == starter);
        let starts = starts.map(|start| Start {
            id: start.id,
            container: start.container,
            calls: start.calls,
            options: start.options,
            if_running: start.if_running,
        });
        let mut facts = self.drafts.facts;
        facts.sort_unstable();
        facts.dedup();
        (Output { facts, descriptions: self.drafts.descriptions, starts: starts.collect() }, self.trace)
    }

    fn add(&mut self, fact: Fact) {
        self.drafts.facts.push(fact);
    }

    /// States a type's supertypes and whether it is a library's, and gives its name.
    pub(super) fn describe_type(&mut self, ty: &Type<'a>) -> Name {
        let Some(name) = ty.name() else { return unknown() };
        // The anonymous objects of one function share a name, and so it gets the supertypes of each.
        if self.drafts.described_types.insert((name, ty.symbol().map(|class| class.key()))) {
            let supertypes = self.supertypes(ty);
            self.drafts
                .facts
                .extend(supertypes.iter().filter_map(Type::name).map(|supertype| fact!(IsA, name, supertype)));
            supertypes.iter().chain([ty]).for_each(|class| self.describe_class(class));
            if ty.symbol().is_none_or(|class| self.is_compiled(class)) {
                self.add(fact!(LibraryType, name));
            }
            if self.has_open_ancestry(ty) {
                self.add(fact!(OpenAncestry, name));
            }
        }
        name
    }

    fn key(&mut self, ty: &Type<'a>, qualifier: Qualifier) -> Name {
        let class = self.describe_type(ty);
        let Some(qualifier) = qualifier.name().filter(|_| ty.is_known()) else { return class };
        let key = Name::new(&format!("{class} @{qualifier}"));
        self.add(fact!(Qualifier, key, class, qualifier));
        key
    }

    /// The known type arguments at every depth, by their paths.
    fn type_arguments(&mut self, ty: &Type<'a>, prefix: &str) -> Vec<(Name, Name)> {
        let mut found = Vec::new();
        for (index, argument) in
            ty.arguments().iter().enumerate().filter(|(_, argument)| argument.is_known() && !argument.is_guessed())
        {
            found.push((Name::new(&format!("{prefix}{index}")), self.describe_type(argument)));
            found.extend(self.type_arguments(argument, &format!("{prefix}{index}.")));
        }
        found
    }

    fn write_definition(&mut self, draft: &DefinitionDraft<'a>, origins: &mut FxHashMap<Place, Name>) -> ConsumerId {
        let own_key = self.key(&draft.ty, draft.qualifier);
        let project = self.sources.project_of(self.sources.file(draft.place.file)).name;
        let (stem, is_copy) = match draft.holder {
            Holder::Module(module, _) => {
                let module = self.drafts.module(module);
                let is_copy = matches!(module.kind, ModuleKind::Copy | ModuleKind::Orphan);
                let stem = format!("{}/{}:{own_key}", module.stem, draft.kind);
                (draft.stem.unwrap_or_else(|| self.drafts.unique(&stem)), is_copy)
            }
            Holder::Package(_) => (draft.stem.unwrap_or(own_key), false),
        };
        let id = self.drafts.versioned(stem, is_copy);
        match draft.holder {
            Holder::Module(module, position) => {
                self.add(fact!(Declares, self.drafts.modules[module.0].body, id, position))
            }
            Holder::Package(package) => self.write_package(id, package, project),
        }
        self.drafts.describe(id, draft.place, label(&draft.ty));
        self.drafts.facts.extend([
            fact!(Definition, id, Name::new(draft.kind)),
            fact!(Scope, id, draft.scope),
            fact!(DefinitionProject, id, project),
        ]);
        // A loop or a local function makes several definitions in one place.
        let first_here = *origins.entry(draft.place).or_insert(id);
        let repeated = Some(first_here).filter(|first| *first != id && draft.kind != "framework");
        if let Some(origin) = draft.origin.or(repeated) {
            self.drafts.facts.extend([fact!(Origin, id, origin), fact!(Origin, first_here, origin)]);
        }
        let flags = [
            (draft.eager, fact!(Eager, id)),
            (draft.conditional || draft.ty.is_guessed(), fact!(Conditional, id)),
            (draft.has_raw_qualifier, fact!(RawQualifier, id)),
            (draft.overrides, fact!(OverridesOnPurpose, id)),
            (is_copy || !self.drafts.suffix.is_empty(), fact!(DefinitionCopy, id)),
        ];
        self.drafts.facts.extend(flags.iter().filter(|(holds, _)| *holds).map(|(_, fact)| *fact));
        self.write_keys(draft, id);
        self.write_construction(draft, id);
        ConsumerId { id, stem }
    }

    fn write_package(&mut self, id: Name, package: Name, project: Name) {
        self.add(fact!(Annotated, id, package, project, self.drafts.unit));
        if !self.drafts.described_packages.insert(package) {
            return;
        }
        let text = package.as_str();
        let ancestors = text.match_indices('.').map(|(end, _)| &text[..end]).chain([text, ""]);
        self.drafts.facts.extend(ancestors.map(|ancestor| fact!(Within, package, Name::new(ancestor))));
    }

    fn write_keys(&mut self, draft: &DefinitionDraft<'a>, id: Name) {
        let own = draft.own_qualifiers.iter().map(|qualifier| (&draft.ty, *qualifier, false));
        for (ty, qualifier, is_bound) in own.chain(draft.bound.iter().map(|(ty, qualifier)| (ty, *qualifier, true))) {
            let qualifier_text = qualifier.name().unwrap_or(name!(""));
            match ty {
                Type::Unknown(Gap::Library(result)) => {
                    self.drafts.facts.extend(result.passed.iter().map(|&class| fact!(MayReturn, id, class)));
                    for clue in naming::member_clues(result.origin, result.member).into_iter().filter(|_| !is_bound) {
                        self.drafts.facts.extend([fact!(NamedLike, id, clue, qualifier_text), fact!(Conditional, id)]);
                    }
                }

                Type::Unknown(_) => self.add(fact!(Opaque, id, qualifier_text, name!("anything"))),
                Type::Class(_) => {
                    let key = self.key(ty, qualifier);
                    self.add(fact!(Defines, id, key));
                    self.drafts.facts.extend((is_bound && ty.name() != draft.ty.name()).then(|| fact!(Binds, id, key)));
                    let upcast = ty.name().filter(|_| is_bound).and_then(|class| self.upcast(&draft.ty, class));
                    for (path, argument) in self.type_arguments(upcast.as_ref().unwrap_or(ty), "") {
                        self.add(fact!(ProvidedArgument, id, key, path, argument));
                    }
                }
            }
            if ty.is_guessed() || matches!(ty, Type::Unknown(Gap::Library(_))) {
                self.add(fact!(Opaque, id, qualifier_text, name!("library")));
            }
            let suspends = |ty: &Type| ty.function_shape().is_some_and(|shape| shape.suspend);
            // A lambda definition can have any type of its own. Only generated code cannot.
            if (is_bound || draft.stem.is_some()) && (suspends(ty) || self.supertypes(ty).iter().any(suspends)) {
                self.add(fact!(ProvidesSuspendFunction, id));
            }
        }
    }

    fn write_construction(&mut self, draft: &DefinitionDraft<'a>, id: Name) {
        if let Some(called) = draft.ty.name().filter(|_| draft.is_typed_by_call && draft.ty.symbol().is_none()) {
            self.drafts
                .facts
                .extend(naming::factory_clues(called).into_iter().map(|clue| fact!(MayBeFactory, id, clue)));
        }
        if let Some(class) = &draft.builds {
            let class = self.describe_type(class);
            self.add(fact!(Builds, id, class));
        }
        let class = draft.builds.as_ref().unwrap_or(&draft.ty);
        if draft.kind == "viewModel" || self.upcast(class, name!("androidx.lifecycle.ViewModel")).is_some() {
            self.add(fact!(Given, id, name!("androidx.lifecycle.SavedStateHandle")));
        } else if draft.kind == "worker" {
            self.add(fact!(Given, id, name!("androidx.work.WorkerParameters")));
        }
        for (place, class) in &draft.crowded_creates {
            let call = self.drafts.unique(&format!("{id}/create"));
            self.add(fact!(CrowdedCreate, call, id, class.name().unwrap_or_else(unknown)));
            self.drafts.describe(call, *place, label(class));
        }
    }

    fn write_consumer(&mut self, consumer: &Consumer<'a>, definitions: &[ConsumerId]) -> ConsumerId {
        let (symbol, container) = match consumer {
            Consumer::Definition(definition) => return definitions[definition.0],
            Consumer::Caller { symbol, container } => (symbol, Some(*container)),
            Consumer::Nobody(symbol) => (symbol, None),
        };
        let stem = Name::new(&format!("{}[{}]", symbol.id(self.sources), container.map_or("", Name::as_str)));
        let id = self.drafts.versioned(stem, false);
        if !self.drafts.is_taken(stem) {
            self.drafts.unique(stem.as_str());
            let holder = symbol.parent().map(|class| {
                class.parent().filter(|_| class.has(crate::syntax::Modifiers::COMPANION)).unwrap_or(class)
            });
            self.drafts.describe(id, symbol.place(), holder.unwrap_or(symbol).name());
            self.drafts.facts.push(match container {
                Some(container) => fact!(Caller, id, self.drafts.unit, container),
                None => fact!(Helper, id, self.drafts.unit),
            });
        }
        ConsumerId { id, stem }
    }

    /// Each item is a lookup, its consumer's id and its own.
    fn write_order(&mut self, lookups: &[(&LookupDraft<'a>, Name, Name)]) {
        for (passer, consumer, passer_id) in lookups {
            let has_values = matches!(&passer.request, Request::Written { passes, .. } if !passes.is_empty());
            if has_values && matches!(passer.consumer, Consumer::Definition(_)) {
                let is_earlier =
                    |place: Place| place.file == passer.place.file && place.span.end <= passer.place.span.start;
                let earlier = lookups.iter().filter(|(draft, owner, _)| owner == consumer && is_earlier(draft.place));
                self.drafts.facts.extend(earlier.map(|(_, _, id)| fact!(WrittenBefore, *id, *passer_id)));
            }
        }
    }

    fn write_lookup(
        &mut self,
        draft: &LookupDraft<'a>,
        consumer: ConsumerId,
        sites: &mut FxHashMap<(Place, Option<Name>), Name>,
    ) -> Name {
        let key = self.key(&draft.ty, draft.qualifier);
        let parameter = draft.parameter.map(|fills| fills.name);
        let id = self.drafts.unique(&format!("{}/{}", consumer.stem, parameter.unwrap_or(key)));
        self.drafts.descriptions.push(Description {
            id,
            place: draft.place,
            label: label(&draft.ty),
            parameter: draft.parameter,
        });
        self.note_lookup(id);
        self.mark_if_provided(draft, id);
        let consumer = consumer.id;
        match &draft.request {
            Request::Passed { position, is_optional } => {
                self.drafts.facts.extend(is_optional.then(|| fact!(LookupMark, id, name!("optional"))));
                self.add(fact!(ReadsParameter, consumer, id, *position, key));
            }
            Request::Property(name) => self.add(fact!(ReadsProperty, consumer, id, *name)),
            Request::Unreadable(reason) => self.add(fact!(Unreadable, consumer, id, Name::new(reason))),
            Request::Written { marks, scope, passes, constructing } => {
                self.drafts.facts.extend(draft.ty.is_known().then(|| fact!(LooksUp, consumer, id, key)));
                self.drafts.facts.extend(marks.iter().map(|mark| fact!(LookupMark, id, Name::new(mark))));
                self.drafts.facts.extend(scope.map(|scope| fact!(AsksIn, id, scope)));
                self.drafts.facts.extend(constructing.map(|class| fact!(RunsOnConstruction, class, consumer, id)));
                for (position, ty) in passes {
                    let ty = self.describe_type(ty);
                    self.add(fact!(Passes, id, *position, ty));
                }
                self.write_wanted_type(&draft.ty, consumer, id);
            }
            Request::Injected { marks, element, position, property } => {
                self.add(fact!(Parameter, consumer, id, key));
                self.drafts.facts.extend(marks.iter().map(|mark| fact!(ParameterMark, id, Name::new(mark))));
                self.drafts.facts.extend(position.map(|position| fact!(InjectedPosition, id, position)));
                self.drafts.facts.extend(property.map(|name| fact!(ReadsProperty, consumer, id, name)));
                if let Some((wrapper, element)) = element {
                    let key = self.key(element, if *wrapper == "lazy" { draft.qualifier } else { Qualifier::None });
                    self.add(fact!(ParameterElement, id, Name::new(wrapper), key));
                }
                self.write_wanted_type(element.as_ref().map_or(&draft.ty, |(_, element)| element), consumer, id);
            }
        }
        if !matches!(draft.request, Request::Passed { .. } | Request::Property(_)) {
            let site = draft.site.unwrap_or_else(|| *sites.entry((draft.place, parameter)).or_insert(id));
            self.add(fact!(Site, site));
            self.drafts.facts.extend((site != id).then(|| fact!(CopyOf, id, site)));
        }
        id
    }

    fn write_wanted_type(&mut self, ty: &Type<'a>, consumer: Name, lookup: Name) {
        let reason = match ty {
            Type::Unknown(Gap::Library(_)) => name!("the parameter's type is declared in a library"),
            Type::Unknown(Gap::Variable(_)) => name!("the type is a type parameter that no caller in sight settles"),
            Type::Unknown(_) => name!("the type cannot be inferred from the code around it"),
            Type::Class(class) => {
                if ty.symbol().is_none() && self.drafts.clued_types.insert(class.name) {
                    self.drafts.facts.extend(
                        naming::class_clues(class.name).into_iter().map(|clue| fact!(TypeClue, class.name, clue)),
                    );
                }
                for (path, argument) in self.type_arguments(ty, "") {
                    self.add(fact!(RequiredArgument, lookup, path, argument));
                }
                return;
            }
        };
        self.add(fact!(Unreadable, consumer, lookup, reason));
    }
}

fn label(ty: &Type) -> Name {
    match (ty.symbol(), ty.name()) {
        (Some(class), _) => class.name(),
        (None, Some(_)) => Name::new(ty.simple_name()),
        (None, None) => unknown(),
    }
}
