//! What one extraction has found so far. Ids are given at the end, when types and keys are known.

use kotlin::semantics::{Condition, DeclarationKey, Symbol, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::ConditionalInclude;
use super::contents::CodeHash;
use super::generation;
use super::passed::PassedValue;
use super::values::{Objects, Qualifier};
use crate::sources::Sources;
use crate::{Description, Fact, FilledParameter, Name, Place, name};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ModuleIndex(pub(super) usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DefinitionIndex(pub(super) usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct StartIndex(pub(super) usize);

pub(crate) struct Drafts<'a> {
    pub(crate) sources: &'a Sources,
    pub(super) unit: Name,
    /// What sets this version's ids apart from those of the same code under another view.
    pub(super) suffix: String,
    /// An entry point is run, so starts are recorded.
    pub(super) is_entry: bool,
    /// The function being walked sets up an application, and no Kotlin code calls it.
    pub(super) is_left_to_swift: bool,
    /// The container of the composables being walked, which `KoinIsolatedContext` sets.
    pub(super) composition: Name,
    /// How many properties so far are initialized with a module.
    pub(super) module_properties: i32,
    pub(super) modules: Vec<ModuleDraft>,
    pub(super) definitions: Vec<DefinitionDraft<'a>>,
    pub(super) lookups: Vec<LookupDraft<'a>>,
    pub(super) starts: Vec<StartDraft>,
    pub(super) conditional_includes: Vec<ConditionalInclude>,
    /// Facts and descriptions that wait for nothing.
    pub(super) facts: Vec<Fact>,
    pub(super) descriptions: Vec<Description>,
    pub(super) described_types: FxHashSet<(Name, Option<DeclarationKey>)>,
    pub(super) clued_types: FxHashSet<Name>,
    pub(super) described_packages: FxHashSet<Name>,
    pub(super) notes: generation::Notes,
    uses: FxHashMap<Name, u32>,
    /// The offsets of each word in a long declaration.
    pub(super) word_offsets: FxHashMap<(DeclarationKey, &'a str), Vec<u32>>,
    pub(super) objects: Objects<'a>,
    /// The lists that are being included, by their addresses, and the module that each goes into. One may hold itself.
    pub(super) open_lists: Vec<(usize, ModuleIndex)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ModuleKind {
    /// Recorded only here, so its lookups are their own sites.
    Closed,
    /// Recorded here with nothing known of its surroundings, and copied wherever it is used.
    Template,
    Copy,
    /// Holds what a helper defines when it is walked for no caller. Nothing loads it.
    Orphan,
}

pub(super) struct ModuleDraft {
    pub name: Name,
    /// The body's id, without the suffix.
    pub stem: Name,
    pub body: Name,
    pub kind: ModuleKind,
    pub eager: bool,
    /// How many includes and definitions it has so far.
    pub includes: i32,
    pub definitions: i32,
}

pub(super) enum Holder {
    Module(ModuleIndex, i32),
    /// The package of an annotated definition that waits for a scan.
    Package(Name),
}

pub(super) struct DefinitionDraft<'a> {
    pub kind: &'static str,
    pub holder: Holder,
    pub place: Place,
    /// The id of an annotated definition. Others are named by their module and key.
    pub stem: Option<Name>,
    /// The function that KSP generates for an annotated definition.
    pub ksp_function: Option<Name>,
    pub scope: Name,
    pub ty: Type<'a>,
    /// The qualifier that new keys get, which an options block can change.
    pub qualifier: Qualifier,
    /// Every qualifier that the definition's own type is registered under.
    pub own_qualifiers: Vec<Qualifier>,
    pub bound: Vec<(Type<'a>, Qualifier)>,
    pub builds: Option<Type<'a>>,
    /// The type of its lambda's result, where the declared type has a star projection.
    pub behind_star: Option<Type<'a>>,
    /// Its type is the name that a library's constructor or function is called by.
    pub is_typed_by_call: bool,
    pub eager: bool,
    pub conditional: bool,
    pub condition: Condition,
    pub code: Option<CodeHash>,
    pub may_give_null: bool,
    pub overrides: bool,
    pub has_raw_qualifier: bool,
    pub origin: Option<Name>,
    /// Where `create(::T)` is called among other code, and for which class.
    pub crowded_creates: Vec<(Place, Type<'a>)>,
}

#[derive(Clone)]
pub(super) enum Consumer<'a> {
    Definition(DefinitionIndex),
    Caller {
        symbol: Symbol<'a>,
        container: Name,
    },
    /// A helper, which no graph runs by itself.
    Nobody(Symbol<'a>),
}

pub(super) enum Request<'a> {
    Written {
        marks: Vec<&'static str>,
        scope: Option<Name>,
        passes: Vec<PassedValue<'a>>,
        constructing: Option<Name>,
        /// The container that a definition's code names, in place of the definition's own scope.
        container: Option<Name>,
    },
    Injected {
        marks: Vec<&'static str>,
        element: Option<(&'static str, Type<'a>)>,
        position: Option<i32>,
        property: Option<Name>,
        scope_id: Option<Name>,
    },
    /// A value read from the definition's parameters, at a position or by type.
    Passed {
        position: i32,
        is_optional: bool,
    },
    Property(Name),
    /// A scope, by its id.
    ScopeId(Name),
    Unreadable(&'static str),
}

pub(super) struct LookupDraft<'a> {
    pub consumer: Consumer<'a>,
    pub request: Request<'a>,
    pub ty: Type<'a>,
    pub qualifier: Qualifier,
    pub place: Place,
    pub parameter: Option<FilledParameter>,
    /// Set where the same code is evaluated by other extractions too.
    pub site: Option<Name>,
    /// What the code around it takes the result for, where the lookup names a class of its own.
    pub used_as: Option<Type<'a>>,
    /// The positions of the optional lookups that must find nothing for this one to run.
    pub fallback_of: Vec<usize>,
}

/// What a start does if its container is running already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfRunning {
    Fails,
    /// Compose's start, which then loads nothing.
    Reuses,
    /// Ktor's `koin { }`, which Koin 4.1 no longer lets code call.
    AddsModules,
}

pub(super) struct StartDraft {
    pub id: Name,
    pub container: Name,
    pub starter: DeclarationKey,
    pub calls: Vec<Name>,
    pub options: Vec<Name>,
    pub is_strict: bool,
    pub if_running: IfRunning,
    /// The start block has run, and the eager singles are built.
    pub is_running: bool,
}

impl<'a> Drafts<'a> {
    pub fn new(sources: &'a Sources, unit: Name, suffix: String, is_entry: bool) -> Self {
        Self {
            sources,
            unit,
            suffix,
            is_entry,
            is_left_to_swift: false,
            composition: crate::name!("any"),
            module_properties: 0,
            modules: Vec::new(),
            definitions: Vec::new(),
            lookups: Vec::new(),
            starts: Vec::new(),
            conditional_includes: Vec::new(),
            facts: Vec::new(),
            descriptions: Vec::new(),
            described_types: FxHashSet::default(),
            clued_types: FxHashSet::default(),
            described_packages: FxHashSet::default(),
            notes: Default::default(),
            uses: FxHashMap::default(),
            word_offsets: FxHashMap::default(),
            objects: Objects::default(),
            open_lists: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    /// The id itself the first time, and then with an ordinal.
    pub(super) fn unique(&mut self, id: &str) -> Name {
        let name = Name::new(id);
        let uses = self.uses.entry(name).or_default();
        *uses += 1;
        if *uses == 1 { name } else { Name::new(&format!("{id}+{}", *uses - 1)) }
    }

    pub(super) fn is_taken(&self, id: Name) -> bool {
        self.uses.contains_key(&id)
    }

    /// The id of this version of something. Other extractions can make the same copy, so a copy's id names the unit.
    pub(super) fn versioned(&self, stem: Name, is_copy: bool) -> Name {
        match is_copy {
            true => Name::new(&format!("{stem}~{}", self.unit)),
            false if self.suffix.is_empty() => stem,
            false => Name::new(&format!("{stem}{}", self.suffix)),
        }
    }

    pub(super) fn describe(&mut self, id: Name, place: Place, label: Name) {
        self.descriptions.push(Description { id, place, label, parameter: None });
    }

    pub(super) fn module(&mut self, index: ModuleIndex) -> &mut ModuleDraft {
        &mut self.modules[index.0]
    }

    pub(super) fn definition(&mut self, index: DefinitionIndex) -> &mut DefinitionDraft<'a> {
        &mut self.definitions[index.0]
    }

    pub(super) fn module_kind_of(&self, definition: DefinitionIndex) -> ModuleKind {
        match self.definitions[definition.0].holder {
            Holder::Module(module, _) => self.modules[module.0].kind,
            Holder::Package(_) => ModuleKind::Closed,
        }
    }

    /// The place of the next definition in a module.
    pub(super) fn next_in(&mut self, module: ModuleIndex) -> Holder {
        let draft = self.module(module);
        draft.definitions += 1;
        Holder::Module(module, draft.definitions)
    }

    pub(super) fn add_definition(&mut self, draft: DefinitionDraft<'a>) -> DefinitionIndex {
        self.definitions.push(draft);
        DefinitionIndex(self.definitions.len() - 1)
    }
}

impl<'a> DefinitionDraft<'a> {
    pub fn new(kind: &'static str, holder: Holder, place: Place, scope: Name) -> Self {
        Self {
            kind,
            holder,
            place,
            stem: None,
            ksp_function: None,
            scope,
            ty: Type::UNRESOLVED,
            qualifier: Qualifier::None,
            own_qualifiers: vec![Qualifier::None],
            bound: Vec::new(),
            builds: None,
            behind_star: None,
            is_typed_by_call: false,
            eager: false,
            conditional: false,
            condition: Condition::default(),
            code: None,
            may_give_null: false,
            overrides: false,
            has_raw_qualifier: false,
            origin: None,
            crowded_creates: Vec::new(),
        }
    }

    pub fn qualify(&mut self, qualifier: Qualifier) {
        self.qualifier = qualifier;
        self.own_qualifiers = vec![qualifier];
    }

    /// Binds further types, under the qualifier that it has now.
    pub fn bind(&mut self, classes: Vec<Type<'a>>) {
        self.bound.extend(classes.into_iter().map(|class| (class, self.qualifier)));
    }

    /// Sets the type, and what follows from it for a worker.
    pub fn set_type(&mut self, ty: Type<'a>) {
        if self.kind == "worker" {
            if self.qualifier == Qualifier::None {
                self.qualify(Qualifier::of(ty.name().map(Name::as_str)));
            }
            self.bound.push((Type::named(name!("androidx.work.ListenableWorker")), self.qualifier));
        }
        self.ty = ty;
    }
}
