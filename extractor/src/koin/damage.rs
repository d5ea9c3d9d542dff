//! Code that cannot be read or followed. It becomes an unknown, never nothing.

use super::api::{self, Role};
use super::drafts::{Consumer, Request};
use super::values::{KoinValue, Owner, Resolver, enclosing_definition, hole_reach};
use crate::link::{CallSite, File, Linker, Location, Symbol, Type, Value};
use crate::{Name, Place, fact};

/// A file that makes or loads definitions by the DSL holds one of these.
const DEFINING_WORDS: &[&str] = &["odule", "startKoin", "oinApp", "declare", "ScopeDSL"];

impl<'a> Linker<'a> {
    /// Damage that may hide any definition.
    pub fn add_grave_damage(&mut self, place: Place, what: &str) -> Name {
        let damage = self.drafts.unique(&format!("{}/damage", self.drafts.unit));
        self.drafts.facts.push(fact!(Damaged, self.drafts.unit, damage));
        self.drafts.describe(damage, place, Name::new(what));
        damage
    }

    fn add_damage(&mut self, place: Place, what: &str) {
        let damage = self.add_grave_damage(place, what);
        let file = self.sources.file(place.file);
        let has_annotations = file.relevance.as_ref().is_some_and(|relevance| relevance.has_annotations);
        // The text is searched as it is, since an open comment or string hides its words.
        let may_define = has_annotations || DEFINING_WORDS.iter().any(|part| file.source.text.contains(part));
        if file.relevance.is_none() || !may_define {
            self.drafts.facts.push(fact!(HarmlessDamage, damage));
        }
    }

    pub fn note_flaw(&mut self, file: &'a File) {
        if let Some(flaw) = &file.source.flaw {
            self.add_damage(file.place(flaw.span), &flaw.message);
        }
    }

    pub fn note_broken(&mut self, symbol: &Symbol<'a>) {
        let file = symbol.file();
        let concerns_koin = |relevance: &crate::link::Relevance| {
            relevance.has_annotations || relevance.names_koin(file, symbol.declaration().span)
        };
        if file.source.flaw.is_none() && file.relevance.as_ref().is_some_and(concerns_koin) {
            self.add_damage(symbol.place(), "this declaration does not parse");
        }
    }

    pub fn note_unparsed(&mut self, at: &Location<'a>) {
        let file = at.env.file();
        if self.ambient.quiet {
            return;
        }
        let in_module = at
            .env
            .receivers()
            .any(|receiver| matches!(api::role_of(&receiver.ty), Some(Role::Builder | Role::Application)));
        let names_koin = file.relevance.as_ref().is_some_and(|relevance| relevance.names_koin(file, at.span));
        let changes_graph =
            file.source.words(at.span).any(|word| api::concerns_modules(word, file) || word.contains("Koin"));
        if in_module || (names_koin && changes_graph) {
            self.add_damage(at.place(), "this code does not parse");
        } else if let Some(consumer) = self.consumer(&Resolver::any(), at).filter(|_| names_koin) {
            self.push_lookup(consumer, Request::Unreadable("the code here does not parse"), Type::UNRESOLVED, at);
        }
    }

    /// One of Koin's objects is handed to code that cannot be followed. Gives the hole that this leaves in a module.
    pub fn note_escape(&mut self, value: &Value<'a>, at: Option<&Location<'a>>, supplies: &str) -> Option<Name> {
        let at = at.filter(|_| !self.ambient.quiet)?;
        let module = match value.as_koin()? {
            KoinValue::Builder(builder) => builder.module,
            KoinValue::Application { .. } => self.add_load_call(value, at)?,
            KoinValue::Options(definition) => {
                let draft = self.drafts.definition(*definition);
                draft.bound.push((Type::UNRESOLVED, draft.qualifier));
                return None;
            }
            KoinValue::Resolver(Resolver { owner: Owner::Definition(definition), .. })
                if matches!(supplies, "anything" | "repository") =>
            {
                let request = Request::Unreadable("the scope is handed to a function that cannot be followed");
                self.push_lookup(Consumer::Definition(*definition), request, Type::UNRESOLVED, at);
                return None;
            }
            _ => return None,
        };
        Some(self.add_hole(module, supplies, at.place()))
    }

    /// An imported function that is not in sight, called in a module or a start block, may be an extension that
    /// defines something.
    pub fn note_foreign_statement(
        &mut self,
        origin: &Value<'a>,
        package: Option<Name>,
        passed: &[Name],
        site: &CallSite<'a, '_>,
    ) {
        let is_harmless = |package: Name| {
            ["kotlin", "java", "android", "io.kotzilla", "org.koin."]
                .iter()
                .any(|start| package.as_str().starts_with(start))
        };
        let is_statement = site.expected.ty.is_none()
            && site.env.file().source.text[..site.span.start as usize]
                .trim_end_matches([' ', '\t'])
                .ends_with(['\n', '{', ';']);
        if package.is_none_or(is_harmless) || !is_statement || enclosing_definition(site.env).is_some() {
            return;
        }
        if let Some(receiver) = site.env.receivers().next() {
            // It may also define the repository's classes that it is given.
            let hole = self.note_escape(receiver, Some(&site.location()), hole_reach(origin));
            self.drafts
                .facts
                .extend(hole.iter().flat_map(|&hole| passed.iter().map(move |&class| fact!(MayReturn, hole, class))));
        }
    }
}
