//! The edits for the compiler plugin's `single<T>()` and `create(::T)`.

use super::super::drafts::{DefinitionDraft, DefinitionIndex, ModuleKind};
use super::super::values::{Qualifier, Resolver, root_scope};
use super::recipes::call_obstacle;
use super::{after, between};
use crate::link::{CallSite, Callee, Linker, Reference, Symbol, Type};
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, fact, name};

impl<'a> Linker<'a> {
    /// `single<T>()`. Must come just before the constructor's parameters are injected.
    pub(in crate::koin) fn note_class_call(&mut self, class: &Type<'a>, site: &CallSite<'a, '_>) {
        let Some(written) = site.type_arguments.first().filter(|_| self.generates()) else { return };
        let (file, place) = (site.env.file(), site.location().place());
        let (constructor, symbol) = (self.injectable_constructor(class), class.symbol());
        let is_object = symbol.is_some_and(|class| class.kind() == DeclarationKind::Object);
        if constructor.is_none() && !is_object {
            return self.refuse_edit(place, "no constructor of this type is in sight; write the definition out");
        }
        let text = file.source.slice(written.span);
        let recipe = self.add_written_recipe(site, constructor.as_ref(), &text.replace('*', "Any"));
        self.add_spelling(recipe, "written-type", text);
        if let Some(symbol) = symbol {
            let annotations = self.annotations_of(symbol);
            self.spell_qualifier(recipe, &annotations, file);
        }
        self.add_edit(place, "define", recipe, site.name.as_str());
    }

    /// `create(::T)`. Must come just before the parameters are injected.
    pub(in crate::koin) fn note_create(
        &mut self,
        index: DefinitionIndex,
        callee: &Callee<'a>,
        annotated: &Symbol<'a>,
        site: &CallSite<'a, '_>,
    ) {
        let Some(written) = site.last_argument().filter(|_| self.generates()) else { return };
        let file = site.env.file();
        let mut text = file.source.slice(written.span).replace("::", ".").trim_start_matches('.').to_owned();
        let generic = self.erased_arguments(annotated);
        text.retain(|character| !matches!(character, '\r' | '\n'));
        let recipe = self.add_written_recipe(site, Some(callee), &text);
        generic.iter().for_each(|arguments| self.add_spelling(recipe, "type-arguments", arguments));
        let form = if site.receiver.is_some() { "create-on" } else { "create" };
        self.add_edit(site.location().place(), form, recipe, "");

        let gap = self.drafts.notes.qualifier_gaps.get(&index).copied();
        if let Some((place, form)) = gap.filter(|_| self.drafts.definition(index).qualifier == Qualifier::None) {
            let annotations = self.annotations_of(annotated);
            if self.spell_qualifier(recipe, &annotations, file) {
                self.add_edit(place, form, recipe, "");
            }
        }
    }

    /// `create(::T)` on a scope that belongs to no definition in sight.
    pub(in crate::koin) fn note_loose_create(
        &mut self,
        resolver: &Resolver<'a>,
        reference: &Reference<'a>,
        site: &CallSite<'a, '_>,
    ) {
        if self.generates() && !self.ambient.quiet {
            let stem = Name::new(&format!("{}?", self.location_id(&site.location())));
            let module = self.add_module(stem, ModuleKind::Orphan, false);
            let (holder, scope) = (self.drafts.next_in(module), resolver.scope.unwrap_or_else(root_scope));
            let index =
                self.drafts.add_definition(DefinitionDraft::new("factory", holder, site.location().place(), scope));
            self.create(index, reference, site);
            self.drafts.definition(index).crowded_creates.clear();
        }
    }

    /// Remembers where a definition's call could take the qualifier of what `create` makes in it.
    pub(in crate::koin) fn note_qualifier_gap(&mut self, index: DefinitionIndex, site: &CallSite<'a, '_>) {
        let Some(lambda) = site.arguments.last().filter(|it| it.trailing && self.generates()) else { return };
        let file = site.env.file();
        let types_end = site.type_arguments.last().map_or(site.span.end, |last| after(file, last.span.end, '>'));
        let (offset, form) = match file.source.slice(between(types_end, lambda.value.span.start)).find('(') {
            Some(open) => (types_end + open as u32 + 1, "qualify-argument"),
            None => (types_end, "qualify-call"),
        };
        self.drafts.notes.qualifier_gaps.insert(index, (file.place(between(offset, offset)), form));
    }

    /// With no callee, the text names an object.
    fn add_written_recipe(&mut self, site: &CallSite<'a, '_>, callee: Option<&Callee<'a>>, text: &str) -> Name {
        let file = site.env.file();
        let recipe = self.generation_id(site.location().place(), site.name);
        let form = if callee.is_some() { name!("written") } else { name!("written-object") };
        self.drafts.facts.push(fact!(Recipe, recipe, form, Name::new(text)));
        self.add_home(recipe, file);
        if let Some(callee) = callee {
            let is_hidden = callee.constructs.is_some()
                && callee.symbol.name() == name!("<init>")
                && callee.symbol.has(Modifiers::PRIVATE);
            let reason = call_obstacle(callee).or(is_hidden.then_some("the constructor is private"));
            reason.iter().for_each(|reason| self.add_obstacle(recipe, reason));
            self.note_arguments(recipe, callee, file);
        }
        recipe
    }
}
