//! How to make an annotated definition's object: what to call, and with which arguments.

use super::super::annotations::Annotations;
use super::super::api;
use super::super::drafts::{DefinitionIndex, Holder};
use super::super::values::{root_scope, unknown};
use super::flat_name;
use super::spelling::{hiddenness, spelled};
use crate::link::{Callee, File, Gap, Linker, Symbol, Type, written_name};
use crate::syntax::{DeclarationKind, Language, Modifiers, Parameter};
use crate::{Name, fact, name};

/// A parameter whose lookup has no id yet.
pub(super) struct Argument {
    recipe: Name,
    position: i32,
    id: Name,
}

/// Why generated code cannot call a constructor or a function with injected arguments alone.
pub(super) fn call_obstacle(callee: &Callee) -> Option<&'static str> {
    let declaration = callee.symbol.declaration();
    match callee.constructs.as_ref().and_then(Type::symbol) {
        Some(class) if class.has(Modifiers::ABSTRACT | Modifiers::SEALED | Modifiers::ENUM | Modifiers::INNER) => {
            Some("an abstract, enum or inner class cannot be constructed")
        }
        Some(_) => None,
        None if callee.symbol.has(Modifiers::SUSPEND) => Some("a definition cannot call a suspend function"),
        None => (!declaration.context_parameters.is_empty()).then_some("context parameters cannot be injected"),
    }
}

impl<'a> Linker<'a> {
    /// Must come just before the definition's parameters are injected.
    pub(in crate::koin) fn note_recipe(
        &mut self,
        index: DefinitionIndex,
        symbol: &Symbol<'a>,
        annotations: &Annotations<'a>,
        callee: Option<&Callee<'a>>,
    ) {
        let Some(stem) = self.drafts.definition(index).stem.filter(|_| self.generates()) else { return };
        let recipe = self.drafts.versioned(stem, false);
        let is_scanned = matches!(self.drafts.definition(index).holder, Holder::Package(_));
        let (form, name) = match symbol.kind() {
            DeclarationKind::Object => (name!("object"), symbol.qualified()),
            DeclarationKind::Class => (name!("class"), symbol.qualified()),
            _ if is_scanned || symbol.parent().is_some_and(|it| it.has(Modifiers::COMPANION)) => {
                (name!("function"), symbol.qualified())
            }
            _ => (name!("member"), symbol.name()),
        };
        self.drafts.facts.push(fact!(Recipe, recipe, form, name));
        self.add_home(recipe, symbol.file());
        if is_scanned {
            self.spell_bridge(recipe, symbol);
        }
        if let Some(arguments) = self.erased_arguments(symbol) {
            self.add_spelling(recipe, "type-arguments", &arguments);
        }
        let reason = hiddenness(callee.map_or(symbol, |callee| &callee.symbol)).or_else(|| {
            let has_receiver = symbol.declaration().receiver.is_some();
            let of_receiver = has_receiver.then_some("the receiver of an extension function cannot be injected");
            of_receiver.or_else(|| call_obstacle(callee?)).map(str::to_owned)
        });
        reason.iter().for_each(|reason| self.add_obstacle(recipe, reason));
        let is_platform_made = self.lacks_shared_constructor(symbol);
        self.add_marks(recipe, &[(is_platform_made, "platform-made")]);
        self.spell_qualifier(recipe, annotations, symbol.file());
        self.spell_scope(recipe, index, annotations);
        self.spell_bindings(recipe, index);
        callee.iter().for_each(|callee| self.note_arguments(recipe, callee, symbol.file()));
    }

    /// An `expect` class that declares no constructor can be made only by a platform's code.
    pub(super) fn lacks_shared_constructor(&mut self, class: &Symbol<'a>) -> bool {
        class.kind() == DeclarationKind::Class
            && class.is_expected()
            && self.own_members(class, name!("<init>")).is_empty()
    }

    /// Names the function by which another project's scan registers the definition.
    fn spell_bridge(&mut self, recipe: Name, symbol: &Symbol<'a>) {
        let package = symbol.file().source.package;
        let mut name = flat_name(symbol.qualified().as_str(), package.as_str());
        if symbol.kind() == DeclarationKind::Function {
            name.insert(0, '_');
            if self.overloads(symbol).len() > 1 {
                let types = symbol.declaration().parameters.iter().filter_map(|it| it.declared_type.as_ref());
                types.for_each(|written| name.extend(["_", written_name(written)]));
            }
        }
        self.add_spelling(recipe, "bridge", format!("{package}.define{name}").trim_start_matches('.'));
    }

    fn spell_scope(&mut self, recipe: Name, index: DefinitionIndex, annotations: &Annotations<'a>) {
        let scope = self.drafts.definition(index).scope;
        let class = self.annotation_classes(annotations, "Scope", "value", None).and_then(|mut classes| classes.pop());
        let archetype = api::ARCHETYPES.iter().find(|(.., name)| *name == scope.as_str() && !annotations.has("Scope"));
        match (class.filter(|class| class.is(scope)), archetype) {
            _ if scope == root_scope() => {}
            _ if scope == unknown() => self.add_obstacle(recipe, "the scope cannot be told"),
            (Some(class), _) => {
                self.nameable(recipe, &class, "the scope");
                self.add_spelling(recipe, "scope-class", scope.as_str());
            }
            (None, Some((_, block, _))) => self.add_spelling(recipe, "scope-archetype", block),
            (None, None) => self.add_spelling(recipe, "scope-text", scope.as_str()),
        }
    }

    fn spell_bindings(&mut self, recipe: Name, index: DefinitionIndex) {
        let draft = self.drafts.definition(index);
        // Koin's `worker` adds that binding by itself.
        let is_implied = |class: &Type| draft.kind == "worker" && class.is(name!("androidx.work.ListenableWorker"));
        let bound: Vec<_> = draft.bound.iter().map(|(class, _)| class.clone()).filter(|it| !is_implied(it)).collect();
        for (position, class) in (0..).zip(&bound) {
            if let Some(class) = self.nameable(recipe, class, "a supertype or binding") {
                self.drafts.facts.push(fact!(RecipeBinding, recipe, position, class));
            }
        }
    }

    fn overloads(&mut self, function: &Symbol<'a>) -> Vec<Symbol<'a>> {
        let found = match function.parent() {
            Some(class) => self.own_members(class, function.name()),
            None => self.top_level(function.file().source.package, function.name(), function.file()),
        };
        let is_overload = |it: &Symbol| it.kind() == function.kind() && it.is_expected() == function.is_expected();
        found.into_iter().filter(is_overload).collect()
    }

    /// Describes the parameters that are about to become lookups, for code in `user`'s project.
    pub(super) fn note_arguments(&mut self, recipe: Name, callee: &Callee<'a>, user: &'a File) {
        let is_java = callee.symbol.file().source.language == Language::Java;
        self.add_marks(recipe, &[(is_java, "positional")]);
        // Names tell most overloads apart, and the compiler then infers every type.
        let needs_types = self.overloads(&callee.symbol).iter().any(|other| {
            let has = |wanted: &Parameter| other.declaration().parameters.iter().any(|it| it.name == wanted.name);
            other.key() != callee.symbol.key()
                && (is_java || callee.parameters().iter().all(|it| it.default.is_some() || has(it)))
        });
        let first_lookup = self.drafts.lookups.len();
        for (position, (ty, fills)) in self.parameters_of_callee(callee).into_iter().enumerate() {
            let id = self.generation_id(fills.place, fills.name);
            let parameter = &callee.parameters()[position];
            self.add_spelling(id, "name", fills.name.as_str());
            self.spell_request(id, parameter, &callee.symbol, user);
            let declared = self.header_type(&callee.symbol, parameter.declared_type.as_ref());
            if matches!(declared, Some(Type::Unknown(Gap::Variable(_)))) && !ty.is_known() {
                self.add_obstacle(id, "the parameter's type is a type parameter, which names no class to look up");
            }
            // Nothing tells the compiler the element of a nullable `Lazy`, which KSP looks up before it wraps it.
            if needs_types || ty.is_nullable() && ty.is(name!("kotlin.Lazy")) {
                let whole = spelled(&ty.clone().changed(|class| class.nullable = false));
                whole.iter().for_each(|text| self.add_spelling(id, "type", text));
                let element = ty.argument(0).as_ref().and_then(spelled);
                element.iter().for_each(|text| self.add_spelling(id, "element-type", text));
            }
            let argument = Argument { recipe, position: position as i32, id };
            self.drafts.notes.arguments.insert(first_lookup + position, argument);
        }
    }

    fn spell_request(&mut self, argument: Name, parameter: &'a Parameter, owner: &Symbol<'a>, user: &'a File) {
        if parameter.annotations.is_empty() {
            return;
        }
        let annotations = self.resolve_annotations(&parameter.annotations, owner);
        self.spell_qualifier(argument, &annotations, user);
        if let Some(annotation) = ["Property", "ScopeId"].into_iter().find(|name| annotations.has(name)) {
            match self.annotation_name(&annotations, annotation).filter(|key| *key != unknown()) {
                Some(key) => self.add_spelling(argument, "key", key.as_str()),
                None => self.add_obstacle(argument, &format!("the argument of `@{annotation}` cannot be told")),
            }
        }
    }

    /// Is told the id of each lookup in turn.
    pub(in crate::koin) fn note_lookup(&mut self, lookup: Name) {
        let notes = &mut self.drafts.notes;
        if let Some(Argument { recipe, position, id }) = notes.arguments.remove(&notes.written_lookups) {
            self.drafts.facts.push(fact!(RecipeArgument, recipe, position, id, lookup));
        }
        notes.written_lookups += 1;
    }

    pub(super) fn note_property_value(&mut self, property: &Symbol<'a>, annotations: &Annotations<'a>) {
        for key in self.annotation_texts(annotations, "PropertyValue", "value", None) {
            let recipe = self.generation_id(property.place(), property.name());
            self.drafts.facts.push(fact!(Recipe, recipe, name!("value"), property.qualified()));
            self.add_spelling(recipe, "default-of", key.as_str());
            self.add_home(recipe, property.file());
            let needs_object = property.parent().is_some_and(|class| class.kind() != DeclarationKind::Object);
            let of_member = || needs_object.then(|| "a `@PropertyValue` must be top-level or in an object".to_owned());
            hiddenness(property).or_else(of_member).iter().for_each(|reason| self.add_obstacle(recipe, reason));
        }
    }
}
