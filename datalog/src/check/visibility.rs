//! Which relation a name means.
//!
//! The host's sources share their names. A guest's names are its own unless they are `@public`, and come before the
//! host's, so that no relation which the host gains can change what a guest means.

use super::Checked;
use super::catalog::{Catalog, unknown};
use crate::builtin::{FUNCTIONS, TESTS};
use crate::syntax::Name;
use crate::{Diagnostic, Origin, Relation, RelationId, SourceId};

impl Catalog {
    pub fn is_guest(&self, source: SourceId) -> bool {
        source.0 >= self.guests.start
    }

    pub fn find(&self, name: &Name) -> Checked<RelationId> {
        let (source, shared) = (name.span.source, self.by_name.get(name.text.as_str()).copied());
        if !self.is_guest(source) {
            return shared.ok_or_else(|| self.unknown_relation(name));
        }
        let relation = |id: &RelationId| &self.relations[id.index()];
        let guests = self.guest_names.get(name.text.as_str()).map_or(&[][..], Vec::as_slice);
        let own = guests.iter().find(|id| relation(id).span.source == source);
        let public = || guests.iter().chain(&shared).find(|id| relation(id).is_public());
        let is_goal = source.0 >= self.guests.end;
        match (own.or_else(public), guests) {
            (Some(&found), _) | (None, &[found]) if is_goal => Ok(found),
            (Some(&found), _) => Ok(found),
            (None, []) => shared.ok_or_else(|| self.unknown_relation(name)),
            (None, [first, ..]) => shared.filter(|_| !is_goal).ok_or_else(|| {
                Diagnostic::error(name.span, format!("`{}` is private to another file", name.text))
                    .with_label(relation(first).span, "declared here")
                    .with_help("write `@public` before its `.decl` to share it")
            }),
        }
    }

    /// The relation that a rule or a directive defines. A guest defines only its own.
    pub fn find_own(&self, name: &Name) -> Checked<RelationId> {
        let id = self.find(name)?;
        let declared = self.relations[id.index()].span;
        if !self.is_guest(name.span.source) || declared.source == name.span.source {
            return Ok(id);
        }
        Err(Diagnostic::error(
            name.span,
            format!("`{}` is declared elsewhere, so this file cannot add to it", name.text),
        )
        .with_help("declare a relation of your own with `.decl`"))
    }

    fn unknown_relation(&self, name: &Name) -> Diagnostic {
        if FUNCTIONS.iter().any(|function| function.0 == name.text) {
            return Diagnostic::error(name.span, format!("`{}` is a function, not a relation", name.text))
                .with_help(format!("bind its result: `x = {}(…)`", name.text));
        }
        let source = name.span.source;
        let is_offered = |relation: &&Relation| match self.is_guest(source) {
            true => relation.is_public() || relation.span.source == source,
            false => true,
        };
        let written = self.relations.iter().filter(|it| matches!(it.origin, Origin::Declared | Origin::Closure(_)));
        let names = written.filter(is_offered).map(|relation| relation.name.as_str());
        unknown("relation", name, names.chain(TESTS.map(|test| test.0)))
    }
}
