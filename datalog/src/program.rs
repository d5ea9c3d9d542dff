//! A checked program.

use std::sync::Arc;

use crate::check::{self, Catalog, Narrowing};
use crate::ir::{Definition, Stratum};
use crate::{Diagnostic, Relation, RelationId, Severity, Source, SourceId, Span, Subtype, syntax};

/// A result and its warnings, or else errors.
type Compiled<T> = Result<(T, Vec<Diagnostic>), Vec<Diagnostic>>;

/// A checked and stratified program. Clones share it.
#[derive(Clone)]
pub struct Program(Arc<Parts>);

#[derive(Clone)]
struct Parts {
    sources: Vec<Source>,
    catalog: Catalog,
    definitions: Vec<Definition>,
    strata: Vec<Stratum>,
}

impl Program {
    /// Gives the program and its warnings, or else its errors. Order and split of the sources do not matter.
    pub fn compile(sources: &[Source]) -> Compiled<Program> {
        Self::check(sources, 0, 0)
    }

    /// The last `guests` sources each keep their names to themselves, unless they mark them `@public`. Only their
    /// rules are searched for likely mistakes.
    pub fn compile_with_guests(sources: &[Source], guests: usize) -> Compiled<Program> {
        Self::check(sources, guests, sources.len().saturating_sub(guests))
    }

    fn check(sources: &[Source], guests: usize, first_linted: usize) -> Compiled<Program> {
        let (mut items, mut diagnostics) = (Vec::new(), Vec::new());
        for (index, source) in sources.iter().enumerate() {
            match syntax::parse(SourceId(index), &source.text) {
                Ok(parsed) => items.extend(parsed),
                Err(error) => diagnostics.push(error),
            }
        }
        stop_at_errors(&diagnostics)?;
        let mut catalog = Catalog::new(&items, sources.len().saturating_sub(guests)..sources.len(), &mut diagnostics);
        stop_at_errors(&diagnostics)?;
        let definitions = check::define(&mut catalog, &items, sources, first_linted, &mut diagnostics);
        let strata = check::stratify(&catalog.relations, &definitions, &mut diagnostics);
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        stop_at_errors(&diagnostics)?;
        let mut parts = Parts { sources: sources.to_vec(), catalog, definitions, strata };
        let plain = parts.strata.iter().filter(|stratum| !stratum.is_recursive).map(|stratum| stratum.relations[0]);
        diagnostics.extend(parts.narrow_closures(plain.collect()));
        Ok((Self(Arc::new(parts)), diagnostics))
    }

    /// This program and one more relation, which answers a goal such as `edge(a, b), !edge(b, a)` with a column for
    /// each variable whose name does not start with `_`. The goal is the last source; other relations keep their ids.
    pub fn with_goal(&self, goal: Source) -> Result<(Program, RelationId), Vec<Diagnostic>> {
        let span = Span { source: SourceId(self.0.sources.len()), start: 0, end: goal.text.len() };
        let bodies = syntax::parse_goal(span.source, &goal.text).map_err(|error| vec![error])?;
        let mut parts = Parts::clone(&self.0);
        parts.sources.push(goal);
        let (relation, rules) =
            check::goal(&parts.catalog, &bodies, &parts.sources, span).map_err(|error| vec![error])?;
        let id = rules[0].relation;
        parts.catalog.relations.push(relation);
        parts.definitions.push(Definition::Rules(rules));
        parts.strata.push(Stratum { relations: vec![id], is_recursive: false });
        parts.narrow_closures(vec![id]);
        Ok((Self(Arc::new(parts)), id))
    }

    pub fn sources(&self) -> &[Source] {
        &self.0.sources
    }

    pub fn source(&self, id: SourceId) -> &Source {
        &self.0.sources[id.0]
    }

    pub fn is_guest(&self, source: SourceId) -> bool {
        self.0.catalog.is_guest(source)
    }

    /// The relation with this name, unless a guest declares it.
    pub fn find(&self, name: &str) -> Option<RelationId> {
        self.0.catalog.by_name.get(name).copied()
    }

    pub fn relation(&self, id: RelationId) -> &Relation {
        &self.0.catalog.relations[id.index()]
    }

    /// Every relation, in the order of declaration.
    pub fn relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> {
        (0..).map(RelationId).zip(&self.0.catalog.relations)
    }

    pub fn subtypes(&self) -> &[Subtype] {
        &self.0.catalog.subtypes
    }

    /// Every place where a rule's body or an operator reads a relation.
    pub fn references(&self) -> impl Iterator<Item = (RelationId, Span)> {
        self.0.definitions.iter().flat_map(Definition::dependencies).map(|read| (read.relation, read.span))
    }

    pub fn definition(&self, id: RelationId) -> &Definition {
        &self.0.definitions[id.index()]
    }

    /// The strata, each after those that it reads.
    pub fn strata(&self) -> &[Stratum] {
        &self.0.strata
    }

    /// For each relation, whether it is one of `outputs` or they depend on it.
    pub(crate) fn needed_for(&self, outputs: &[RelationId]) -> Vec<bool> {
        let mut needed = vec![false; self.0.definitions.len()];
        let mut pending = outputs.to_vec();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut needed[id.index()], true) {
                pending.extend(self.definition(id).dependencies().iter().map(|read| read.relation));
            }
        }
        needed
    }
}

impl Parts {
    fn narrow_closures(&mut self, readers: Vec<RelationId>) -> Vec<Diagnostic> {
        let count = self.definitions.len();
        let mut narrowing =
            Narrowing { catalog: &mut self.catalog, definitions: &mut self.definitions, warnings: Vec::new() };
        readers.into_iter().for_each(|reader| narrowing.narrow(reader));
        let mut warnings = narrowing.warnings;
        if self.definitions.len() > count {
            self.strata = check::stratify(&self.catalog.relations, &self.definitions, &mut warnings);
        }
        warnings
    }
}

fn stop_at_errors(diagnostics: &[Diagnostic]) -> Result<(), Vec<Diagnostic>> {
    let errors: Vec<_> =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).cloned().collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
