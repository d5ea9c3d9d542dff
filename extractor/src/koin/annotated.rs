//! Modules and definitions that are declared by annotations.

use kotlin::eval;
use kotlin::semantics::{Callee, Symbol, Type, Value};
use kotlin::syntax::{DeclarationKind, Modifiers};

use super::annotations::Annotations;
use super::domain::Extractor;
use super::drafts::{DefinitionDraft, DefinitionIndex, Holder, ModuleIndex, ModuleKind};
use super::values::{Owner, Provider, root_scope, unknown};
use super::wrappers::is_helper;
use super::{annotations, api, generation, injection, ksp, modules, scopes};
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
    "Module",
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

pub(super) fn read_annotations<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>) {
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
    let annotations = annotations::annotations_of(cx, symbol);
    note_artifacts(cx, symbol, &annotations);
    for key in annotations::annotation_texts(cx, &annotations, "PropertyValue", "value", None) {
        cx.domain.add(fact!(SetsProperty { unit: cx.domain.unit, name: key }));
    }
    generation::note_annotations(cx, symbol, &annotations);
    if generation::has_generated_code(cx, symbol.file()) {
        return;
    }
    if annotations.has("Module") {
        annotated_module_body(cx, symbol, &annotations);
    } else if symbol.is_class() || symbol.parent().is_none_or(|object| holds_loose_functions(cx, object)) {
        annotated_definition(cx, symbol, &annotations, None);
    }
}

/// A function of an object that is no module is scanned like a top-level one.
fn holds_loose_functions<'a>(cx: &mut Extractor<'a>, holder: &Symbol<'a>) -> bool {
    let module = if holder.has(Modifiers::COMPANION) { holder.parent().unwrap_or(holder) } else { holder };
    holder.kind() == DeclarationKind::Object
        && !annotations::annotations_of(cx, module).has("Module")
        && !is_actual_module(cx, module)
}

fn is_actual_module<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>) -> bool {
    class.has(Modifiers::ACTUAL)
        && cx
            .resolver
            .counterpart(class)
            .is_some_and(|expected| annotations::annotations_of(cx, &expected).has("Module"))
}

fn note_artifacts<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>, annotations: &Annotations<'a>) {
    // KSP's annotations bring Koin itself along.
    let uses_plugin = annotations::uses_compiler_plugin(cx, symbol);
    let names = NEED_ARTIFACTS.iter().filter(|name| **name != "Module" || uses_plugin);
    for (name, annotation) in names.filter_map(|name| Some((name, annotations.find(name)?))) {
        let user = Name::new(&format!("{}@{name}", symbol.id(cx.domain.sources)));
        cx.domain.add(fact!(NeedsArtifact {
            user,
            project: cx.domain.sources.project_of(symbol.file()).name,
            annotation: Name::new(name)
        }));
        cx.domain.describe(user, symbol.file().place(annotation.span), symbol.name());
    }
}

fn annotated_module_body<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>, annotations: &Annotations<'a>) {
    let name = modules::annotated_module_name(cx, class);
    // The compiler plugin passes the flag on, but its definitions take no notice of it.
    let eager =
        annotations::uses_ksp(cx, class) && annotations::annotation_flag(cx, annotations, "Module", "createdAtStart");
    let module = modules::add_module_part(cx, name, class.id(cx.domain.sources), ModuleKind::Closed, eager);
    modules::name_module(cx, module, class.qualified(), class.place());
    generation::note_module_class(cx, module, class);
    cx.domain.add(fact!(AnnotatedModule { name, project: cx.domain.sources.project_of(class.file()).name }));
    let at = cx.resolver.header_env(class).at(class.declaration().name_span);
    for included in annotations::annotation_classes(cx, annotations, "Module", "includes", Some(0)).unwrap_or_default()
    {
        let included = modules::annotated_module(cx, &included);
        modules::include(cx, module, &included, &at);
    }
    if annotations.has("Configuration") {
        let labels = annotations::annotation_texts(cx, annotations, "Configuration", "value", None);
        let labels = if labels.is_empty() { vec![name!("default")] } else { labels };
        cx.domain.facts.extend(labels.into_iter().map(|label| fact!(ConfigurationLabel { name, label })));
    }
    if annotations.has("ComponentScan") {
        add_scans(cx, module, class, annotations);
    }
    // The functions of an `expect` class are read where they are implemented, unless only this half is a module.
    let actual = class.has(Modifiers::EXPECT).then(|| cx.resolver.counterpart(class)).flatten();
    let holder = match actual {
        Some(actual) if annotations::annotations_of(cx, &actual).has("Module") => return,
        Some(actual) => actual,
        None => class.clone(),
    };
    let companion = holder.companion();
    let inherited = if annotations::uses_ksp(cx, class) { Vec::new() } else { inherited_functions(cx, &holder) };
    for function in holder.members().chain(companion.iter().flat_map(Symbol::members)).chain(inherited) {
        if function.kind() == DeclarationKind::Function {
            let annotations = own_or_expected_annotations(cx, &function);
            annotated_definition(cx, &function, &annotations, Some(module));
        }
    }
}

/// The annotated functions that a class inherits and does not override, which the compiler plugin takes as its own.
fn inherited_functions<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>) -> Vec<Symbol<'a>> {
    let mut found: Vec<Symbol> = Vec::new();
    let mut nearer: Vec<_> = class.members().map(|member| member.name()).collect();
    for ancestor in cx.resolver.supertypes(&Type::of(class)).iter().filter_map(Type::symbol) {
        let is_inherited = |member: &Symbol| {
            !member.declaration().annotations.is_empty()
                && !member.has(Modifiers::PRIVATE)
                && !nearer.contains(&member.name())
        };
        found.extend(ancestor.members().filter(is_inherited));
        nearer.extend(ancestor.members().map(|member| member.name()));
    }
    found
}

fn own_or_expected_annotations<'a>(cx: &mut Extractor<'a>, function: &Symbol<'a>) -> Annotations<'a> {
    let lacks_own = function.has(Modifiers::ACTUAL) && function.declaration().annotations.is_empty();
    let expected = lacks_own.then(|| cx.resolver.counterpart(function)).flatten();
    annotations::annotations_of(cx, expected.as_ref().unwrap_or(function))
}

fn add_scans<'a>(cx: &mut Extractor<'a>, module: ModuleIndex, class: &Symbol<'a>, annotations: &Annotations<'a>) {
    let mut patterns = annotations::annotation_texts(cx, annotations, "ComponentScan", "value", None);
    patterns.retain(|pattern| !pattern.as_str().is_empty());
    if patterns.is_empty() {
        patterns.push(class.file().source.package);
    }
    let (body, project) = (cx.domain.module(module).body, cx.domain.sources.project_of(class.file()).name);
    for pattern in patterns {
        let matching = match pattern.as_str() {
            "?" => {
                modules::add_hole(cx, module, "repository", class.place());
                continue;
            }
            // The compiler plugin takes a star literally.
            text if text.contains('*') && !annotations::uses_compiler_plugin(cx, class) => name!("glob"),
            _ if annotations::uses_ksp(cx, class) => name!("prefix"),
            _ => name!("package"),
        };
        cx.domain.add(fact!(Scans { body, pattern, matching, project }));
    }
}

/// The annotation that makes a definition, and its kind.
fn definition_kind<'a>(
    cx: &mut Extractor<'a>,
    symbol: &Symbol<'a>,
    annotations: &Annotations<'a>,
) -> Option<(&'static str, &'static str)> {
    let is_scoped = annotations.has("Scope") && annotations::uses_ksp(cx, symbol)
        || api::ARCHETYPES.iter().any(|(name, ..)| annotations.has(name));
    let is_injected = |cx: &mut Extractor<'a>| {
        injection::injected_constructor(cx, symbol).is_some() || (symbol.is_class() && annotations.has("Inject"))
    };
    match KINDS.iter().find(|(name, _)| annotations.has(name)) {
        _ if annotations.is_dagger || symbol.has(Modifiers::ANNOTATION) => None,
        Some(found) => Some(*found),
        None if is_scoped => Some(("Scoped", "scoped")),
        None => is_injected(cx).then_some(("Factory", "factory")),
    }
}

fn annotated_definition<'a>(
    cx: &mut Extractor<'a>,
    symbol: &Symbol<'a>,
    annotations: &Annotations<'a>,
    module: Option<ModuleIndex>,
) {
    if !matches!(symbol.kind(), DeclarationKind::Class | DeclarationKind::Object | DeclarationKind::Function) {
        return;
    }
    let Some((annotation, kind)) = definition_kind(cx, symbol, annotations) else { return };
    let actual = symbol.has(Modifiers::EXPECT).then(|| cx.resolver.counterpart(symbol)).flatten();
    if actual.as_ref().is_some_and(|actual| {
        let annotations = annotations::annotations_of(cx, actual);
        definition_kind(cx, actual, &annotations).is_some()
    }) {
        return;
    }
    let holder = module.map_or(Holder::Package(symbol.file().source.package), |module| cx.domain.next_in(module));
    let mut draft = DefinitionDraft::new(kind, holder, symbol.place(), annotated_scope(cx, kind, annotations));
    if kind == "single" && draft.scope != root_scope() && !annotations::uses_ksp(cx, symbol) {
        // The compiler plugin drops a single that is in a scope.
        draft.scope = name!("<no scope>");
    }
    draft.stem = Some(cx.domain.unique(symbol.id(cx.domain.sources)));
    draft.ksp_function = (module.is_none() && cx.domain.sources.traits.uses_ksp).then(|| ksp::define_function(symbol));
    let in_eager_module = module.is_some_and(|module| cx.domain.module(module).eager);
    draft.eager = kind == "single"
        && (in_eager_module || annotations::annotation_flag(cx, annotations, annotation, "createdAtStart"));
    draft.qualify(annotations::annotated_qualifier(cx, annotations));
    let (callee, ty) = if symbol.is_class() {
        draft.builds = Some(Type::of(symbol));
        (injection::injectable_constructor(cx, &Type::of(symbol)), Type::of(symbol))
    } else {
        let result = cx.speculate(|cx| eval::result_of(cx, Callee::function(symbol), Vec::new(), None));
        (Some(Callee::function(symbol)), cx.type_of(&result))
    };
    draft.set_type(ty);
    draft.bind(bound_types(cx, symbol, annotations, annotation));
    let index = cx.domain.add_definition(draft);
    generation::note_recipe(cx, index, symbol, annotations, callee.as_ref());
    callee.iter().for_each(|callee| injection::inject_parameters(cx, index, callee, None));
    if is_helper(symbol) {
        run_with_own_scope(cx, index, symbol);
    }
}

/// A function that is a definition is given that definition's scope, so what it asks of it is the definition's need.
fn run_with_own_scope<'a>(cx: &mut Extractor<'a>, index: DefinitionIndex, function: &Symbol<'a>) {
    let arguments = function.declaration().parameters.iter().map(|parameter| {
        match cx.resolver.header_type(function, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED) {
            ty if ty.is(name!(api::SCOPE)) => Provider::owned_by(Owner::Definition(index)).into_scope(),
            ty => Value::opaque(ty),
        }
    });
    let arguments = arguments.collect();
    let at = cx.resolver.header_env(function).at(function.declaration().name_span);
    eval::result_of(cx, Callee::function(function), arguments, Some(at));
}

fn annotated_scope<'a>(cx: &mut Extractor<'a>, kind: &str, annotations: &Annotations<'a>) -> Name {
    let archetype = api::ARCHETYPES.iter().find(|(name, ..)| annotations.has(name)).map(|(.., scope)| Name::new(scope));
    let scope = match archetype.or_else(|| annotations::annotation_name(cx, annotations, "Scope")) {
        Some(scope) => scope,
        None if annotations.has("Scope") => unknown(),
        // Nothing can open a scope that has no name.
        None if kind == "scoped" => return name!("<no scope>"),
        None => return root_scope(),
    };
    let class =
        annotations::annotation_classes(cx, annotations, "Scope", "value", None).and_then(|mut classes| classes.pop());
    scopes::note_scope_type(cx, scope, class);
    scope
}

fn bound_types<'a>(
    cx: &mut Extractor<'a>,
    symbol: &Symbol<'a>,
    annotations: &Annotations<'a>,
    annotation: &str,
) -> Vec<Type<'a>> {
    let uses_ksp = annotations::uses_ksp(cx, symbol);
    let explicit = annotations::annotation_classes(cx, annotations, annotation, "binds", Some(0));
    if let Some(explicit) = explicit.filter(|explicit| !uses_ksp || !explicit.is_empty()) {
        return explicit;
    }
    let mut supertypes = if symbol.is_class() { cx.resolver.direct_supertypes(symbol) } else { Vec::new() };
    supertypes.retain(|supertype| match cx.resolver.declaration_of(supertype) {
        Some(class) if cx.resolver.is_compiled(&class) && NEVER_BOUND.contains(&supertype.simple_name()) => false,
        Some(class) => uses_ksp || class.kind() == DeclarationKind::Interface || class.has(Modifiers::ABSTRACT),
        None => !NEVER_BOUND.contains(&supertype.simple_name()),
    });
    supertypes
}
