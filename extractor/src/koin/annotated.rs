//! Modules and definitions that are declared by annotations.

use super::annotations::Annotations;
use super::api;
use super::drafts::{DefinitionDraft, DefinitionIndex, Holder, ModuleIndex, ModuleKind};
use super::values::{Owner, Resolver, root_scope, unknown};
use crate::link::{Callee, Linker, Symbol, Type, Value, is_helper};
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, fact, name};

const KINDS: &[(&str, &str)] = &[
    ("KoinViewModel", "viewModel"),
    ("KoinWorker", "worker"),
    ("Factory", "factory"),
    ("Scoped", "scoped"),
    ("Single", "single"),
    ("Singleton", "single"),
];

/// Annotations whose generated code needs more than Koin's core.
const NEED_ARTIFACTS: &[&str] = &[
    "KoinViewModel",
    "KoinWorker",
    "ViewModelScope",
    "ActivityScope",
    "ActivityRetainedScope",
    "FragmentScope",
    "Monitor",
];

/// Supertypes that no definition is bound to by itself.
const NEVER_BOUND: &[&str] = &[
    "Any",
    "KoinComponent",
    "KoinScopeComponent",
    "ViewModel",
    "AndroidViewModel",
    "CoroutineWorker",
    "ListenableWorker",
];

impl<'a> Linker<'a> {
    pub fn read_annotations(&mut self, symbol: &Symbol<'a>) {
        let constructor_is_annotated = || {
            symbol
                .declaration()
                .members
                .iter()
                .any(|member| member.kind == DeclarationKind::Constructor && !member.annotations.is_empty())
        };
        if symbol.declaration().annotations.is_empty() && !constructor_is_annotated() {
            return;
        }
        let annotations = self.annotations_of(symbol);
        self.note_artifacts(symbol, &annotations);
        for key in self.annotation_texts(&annotations, "PropertyValue", "value", None) {
            self.drafts.facts.push(fact!(SetsProperty, self.drafts.unit, key));
        }
        self.note_annotations(symbol, &annotations);
        if self.has_generated_code(symbol.file()) {
            return;
        }
        if annotations.has("Module") {
            self.annotated_module_body(symbol, &annotations);
        } else if symbol.is_class() || symbol.parent().is_none_or(|object| self.holds_loose_functions(object)) {
            self.annotated_definition(symbol, &annotations, None);
        }
    }

    /// A function of an object that is no module is scanned like a top-level one.
    fn holds_loose_functions(&mut self, holder: &Symbol<'a>) -> bool {
        let module = if holder.has(Modifiers::COMPANION) { holder.parent().unwrap_or(holder) } else { holder };
        holder.kind() == DeclarationKind::Object
            && !self.annotations_of(module).has("Module")
            && !self.is_actual_module(module)
    }

    fn is_actual_module(&mut self, class: &Symbol<'a>) -> bool {
        class.has(Modifiers::ACTUAL)
            && self.counterpart(class).is_some_and(|expected| self.annotations_of(&expected).has("Module"))
    }

    fn note_artifacts(&mut self, symbol: &Symbol<'a>, annotations: &Annotations<'a>) {
        for (name, annotation) in NEED_ARTIFACTS.iter().filter_map(|name| Some((name, annotations.find(name)?))) {
            let user = Name::new(&format!("{}@{name}", symbol.id(self.sources)));
            self.drafts.facts.push(fact!(
                NeedsArtifact,
                user,
                self.sources.project_of(symbol.file()).name,
                Name::new(name)
            ));
            self.drafts.describe(user, symbol.file().place(annotation.span), symbol.name());
        }
    }

    fn annotated_module_body(&mut self, class: &Symbol<'a>, annotations: &Annotations<'a>) {
        let name = self.annotated_module_name(class);
        // The compiler plugin passes the flag on, but its definitions take no notice of it.
        let eager = self.uses_ksp(class) && self.annotation_flag(annotations, "Module", "createdAtStart");
        let module = self.add_module_part(name, class.id(self.sources), ModuleKind::Closed, eager);
        self.name_module(module, class.qualified(), class.place());
        self.note_module_class(module, class);
        self.drafts.facts.push(fact!(AnnotatedModule, name, self.sources.project_of(class.file()).name));
        let at = self.header_env(class).at(class.declaration().name_span);
        for included in self.annotation_classes(annotations, "Module", "includes", Some(0)).unwrap_or_default() {
            let included = self.annotated_module(&included);
            self.include(module, &included, &at);
        }
        if annotations.has("Configuration") {
            let labels = self.annotation_texts(annotations, "Configuration", "value", None);
            let labels = if labels.is_empty() { vec![name!("default")] } else { labels };
            self.drafts.facts.extend(labels.into_iter().map(|label| fact!(ConfigurationLabel, name, label)));
        }
        if annotations.has("ComponentScan") {
            self.add_scans(module, class, annotations);
        }
        // The functions of an `expect` class are read where they are implemented, unless only this half is a module.
        let actual = class.has(Modifiers::EXPECT).then(|| self.counterpart(class)).flatten();
        let holder = match actual {
            Some(actual) if self.annotations_of(&actual).has("Module") => return,
            Some(actual) => actual,
            None => class.clone(),
        };
        let companion = holder.companion();
        for function in holder.members().chain(companion.iter().flat_map(Symbol::members)) {
            if function.kind() == DeclarationKind::Function {
                let annotations = self.own_or_expected_annotations(&function);
                self.annotated_definition(&function, &annotations, Some(module));
            }
        }
    }

    fn own_or_expected_annotations(&mut self, function: &Symbol<'a>) -> Annotations<'a> {
        let lacks_own = function.has(Modifiers::ACTUAL) && function.declaration().annotations.is_empty();
        let expected = lacks_own.then(|| self.counterpart(function)).flatten();
        self.annotations_of(expected.as_ref().unwrap_or(function))
    }

    fn add_scans(&mut self, module: ModuleIndex, class: &Symbol<'a>, annotations: &Annotations<'a>) {
        let mut patterns = self.annotation_texts(annotations, "ComponentScan", "value", None);
        patterns.retain(|pattern| !pattern.as_str().is_empty());
        if patterns.is_empty() {
            patterns.push(class.file().source.package);
        }
        let (body, project) = (self.drafts.module(module).body, self.sources.project_of(class.file()).name);
        for pattern in patterns {
            let matching = match pattern.as_str() {
                "?" => {
                    self.add_hole(module, "repository", class.place());
                    continue;
                }
                text if text.contains('*') => name!("glob"),
                _ if self.uses_ksp(class) => name!("prefix"),
                _ => name!("package"),
            };
            self.drafts.facts.push(fact!(Scans, body, pattern, matching, project));
        }
    }

    /// The annotation that makes a definition, and its kind.
    fn definition_kind(
        &mut self,
        symbol: &Symbol<'a>,
        annotations: &Annotations<'a>,
    ) -> Option<(&'static str, &'static str)> {
        let is_scoped = annotations.has("Scope") && self.uses_ksp(symbol)
            || api::ARCHETYPES.iter().any(|(name, ..)| annotations.has(name));
        let is_injected = |linker: &mut Self| {
            linker.injected_constructor(symbol).is_some() || (symbol.is_class() && annotations.has("Inject"))
        };
        match KINDS.iter().find(|(name, _)| annotations.has(name)) {
            _ if annotations.is_dagger || symbol.has(Modifiers::ANNOTATION) => None,
            Some(found) => Some(*found),
            None if is_scoped => Some(("Scoped", "scoped")),
            None => is_injected(self).then_some(("Factory", "factory")),
        }
    }

    fn annotated_definition(
        &mut self,
        symbol: &Symbol<'a>,
        annotations: &Annotations<'a>,
        module: Option<ModuleIndex>,
    ) {
        if !matches!(symbol.kind(), DeclarationKind::Class | DeclarationKind::Object | DeclarationKind::Function) {
            return;
        }
        let Some((annotation, kind)) = self.definition_kind(symbol, annotations) else { return };
        let actual = symbol.has(Modifiers::EXPECT).then(|| self.counterpart(symbol)).flatten();
        if actual.as_ref().is_some_and(|actual| {
            let annotations = self.annotations_of(actual);
            self.definition_kind(actual, &annotations).is_some()
        }) {
            return;
        }
        let holder = module.map_or(Holder::Package(symbol.file().source.package), |module| self.drafts.next_in(module));
        let mut draft = DefinitionDraft::new(kind, holder, symbol.place(), self.annotated_scope(kind, annotations));
        if kind == "single" && draft.scope != root_scope() && !self.uses_ksp(symbol) {
            // The compiler plugin drops a single that is in a scope.
            draft.scope = name!("<no scope>");
        }
        draft.stem = Some(self.drafts.unique(symbol.id(self.sources)));
        let in_eager_module = module.is_some_and(|module| self.drafts.module(module).eager);
        draft.eager =
            kind == "single" && (in_eager_module || self.annotation_flag(annotations, annotation, "createdAtStart"));
        draft.qualify(self.annotated_qualifier(annotations));
        let (callee, ty) = if symbol.is_class() {
            draft.builds = Some(Type::of(symbol));
            (self.injectable_constructor(&Type::of(symbol)), Type::of(symbol))
        } else {
            let result = self.quietly(|linker| linker.result_of(Callee::function(symbol), Vec::new(), None));
            (Some(Callee::function(symbol)), self.type_of(&result))
        };
        draft.set_type(ty);
        draft.bind(self.bound_types(symbol, annotations, annotation));
        let index = self.drafts.add_definition(draft);
        self.note_recipe(index, symbol, annotations, callee.as_ref());
        callee.iter().for_each(|callee| self.inject_parameters(index, callee, None));
        if is_helper(symbol) {
            self.run_with_own_scope(index, symbol);
        }
    }

    /// A function that is a definition is given that definition's scope, so what it asks of it is the definition's need.
    fn run_with_own_scope(&mut self, index: DefinitionIndex, function: &Symbol<'a>) {
        let arguments = function.declaration().parameters.iter().map(|parameter| {
            match self.header_type(function, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED) {
                ty if ty.is(name!(api::SCOPE)) => Resolver::owned_by(Owner::Definition(index)).into_scope(),
                ty => Value::opaque(ty),
            }
        });
        let arguments = arguments.collect();
        let at = self.header_env(function).at(function.declaration().name_span);
        self.result_of(Callee::function(function), arguments, Some(at));
    }

    fn annotated_scope(&mut self, kind: &str, annotations: &Annotations<'a>) -> Name {
        let archetype =
            api::ARCHETYPES.iter().find(|(name, ..)| annotations.has(name)).map(|(.., scope)| Name::new(scope));
        let scope = match archetype.or_else(|| self.annotation_name(annotations, "Scope")) {
            Some(scope) => scope,
            None if annotations.has("Scope") => unknown(),
            // Nothing can open a scope that has no name.
            None if kind == "scoped" => return name!("<no scope>"),
            None => return root_scope(),
        };
        let class = self.annotation_classes(annotations, "Scope", "value", None).and_then(|mut classes| classes.pop());
        self.note_scope_type(scope, class);
        scope
    }

    fn bound_types(&mut self, symbol: &Symbol<'a>, annotations: &Annotations<'a>, annotation: &str) -> Vec<Type<'a>> {
        let uses_ksp = self.uses_ksp(symbol);
        let explicit = self.annotation_classes(annotations, annotation, "binds", Some(0));
        if let Some(explicit) = explicit.filter(|explicit| !uses_ksp || !explicit.is_empty()) {
            return explicit;
        }
        let mut supertypes = if symbol.is_class() { self.direct_supertypes(symbol) } else { Vec::new() };
        supertypes.retain(|supertype| match self.declaration_of(supertype) {
            Some(class) if self.is_compiled(&class) && NEVER_BOUND.contains(&supertype.simple_name()) => false,
            Some(class) => uses_ksp || class.kind() == DeclarationKind::Interface || class.has(Modifiers::ABSTRACT),
            None => !NEVER_BOUND.contains(&supertype.simple_name()),
        });
        supertypes
    }
}
