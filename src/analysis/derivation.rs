//! The rules at work on the extractor's facts.

use std::sync::Arc;

use anyhow::{Context, anyhow};
use datalog::{Engine, Origin, RelationId, Row, Symbols, Value};
use extractor::{FactChange, Name, Relation};

use super::{Derive, Settings};
use crate::checks::{Check, Rules};
use crate::rows::{self, Database, TypedRow};

/// Lets the engine's rows hold the extractor's names.
pub struct Names;

impl Symbols for Names {
    fn intern(&self, text: &str) -> Value {
        Name::new(text).number()
    }

    fn resolve(&self, symbol: Value) -> &str {
        Name::from_number(symbol).as_str()
    }
}

/// What a verdict reads besides its checks' relations.
const VERDICT_RELATIONS: &[rows::Relation] = &[
    rows::Relation::GraphName,
    rows::Relation::GraphSize,
    rows::Relation::UncountedDefinition,
    rows::Relation::NoSite,
    rows::Relation::MissingSite,
    rows::Relation::ListedUnknown,
    rows::Relation::UnloadedSite,
    rows::Relation::AssumedSite,
];

const VERDICT_ONLY: rows::VerdictOnly = rows::VerdictOnly { unused: 0 };

pub struct Derivation {
    pub rules: Arc<Rules>,
    pub engine: Engine,
    /// The engine's input for each of the extractor's relations.
    inputs: Vec<RelationId>,
    /// The engine's id for each built-in relation.
    ids: Vec<RelationId>,
}

impl Derivation {
    /// Returns at once, while the engine builds its dataflow.
    pub fn start(rules: Arc<Rules>, settings: &Settings) -> anyhow::Result<Self> {
        let inputs = Relation::ALL.iter().map(|input| find(&rules, input.name())).collect::<Result<_, _>>()?;
        let ids = rows::Relation::ALL.iter().map(|it| find(&rules, it.name())).collect::<Result<_, _>>()?;
        let options = datalog::Options {
            expects_changes: settings.expects_changes,
            keep_intermediates: settings.keep_intermediates,
            ..datalog::Options::default()
        };
        let engine = Engine::new(&rules.program, &outputs(&rules, settings)?, Arc::new(Names), &options);
        let mut derivation = Self { rules, engine, inputs, ids };
        if is_verdict_only(&derivation.rules, settings) {
            derivation.insert(VERDICT_ONLY);
        }
        for [prefix, pattern] in settings.config.outside() {
            derivation.insert(rows::Outside { prefix: Name::new(&prefix), pattern: Name::new(&pattern) });
        }
        Ok(derivation)
    }

    /// The rows of the inputs, and of the relations that the settings ask for.
    pub fn db(&self) -> Database<'_> {
        Database::new(&self.engine, &self.ids)
    }

    /// Derives these relations too from now on. If one is new, all rules run again.
    pub fn derive_also(&mut self, relations: &[RelationId]) -> anyhow::Result<()> {
        self.engine.remove(self.ids[rows::Relation::VerdictOnly as usize], &VERDICT_ONLY.encode());
        Ok(self.engine.add_outputs(relations)?)
    }

    /// Adds a row to an input that the extractor does not write. It counts from the next commit.
    pub fn insert<R: TypedRow>(&mut self, row: R) {
        self.engine.insert(self.ids[R::RELATION as usize], &row.encode());
    }

    /// Gives the number of rows of outputs that the facts changed.
    pub fn commit(&mut self, facts: &[FactChange]) -> anyhow::Result<usize> {
        for (fact, change) in facts {
            let input = self.inputs[fact.relation as usize];
            for _ in 0..change.unsigned_abs() {
                match change.is_positive() {
                    true => self.engine.insert(input, fact.columns()),
                    false => self.engine.remove(input, fact.columns()),
                }
            }
        }
        let changes = self.engine.commit().map_err(|error| {
            let diagnostic = datalog::Diagnostic::error(error.span, error.message);
            anyhow!(crate::checks::rule_mistakes(self.rules.program.sources(), &[diagnostic]))
        })?;
        Ok(changes.len())
    }

    /// The id of a relation that the built-in rules declare.
    pub fn relation(&self, name: &str) -> RelationId {
        self.rules.program.find(name).unwrap_or_else(|| panic!("the built-in rules declare `{name}`"))
    }

    pub fn rows(&self, relation: &str) -> impl Iterator<Item = &Row> {
        self.engine.rows(self.relation(relation))
    }

    /// The rows that have this name in this column.
    pub fn rows_where(&self, relation: &str, column: usize, name: Name) -> impl Iterator<Item = &Row> {
        self.engine.rows_where(self.relation(relation), column, name.number())
    }
}

/// Where edits follow, all edges are kept, so that no edit has to derive many at once.
fn is_verdict_only(rules: &Rules, settings: &Settings) -> bool {
    let is_default = |check: &Check| check.on_by_default && !rules.program.is_guest(check.source);
    matches!(&settings.derive, Derive::Verdict(named) if named.is_empty())
        && rules.goal.is_none()
        && settings.running_checks(rules).all(is_default)
        && !settings.expects_changes
        && !settings.workspace.exhaustive
}

fn find(rules: &Rules, name: &str) -> anyhow::Result<RelationId> {
    rules.program.find(name).with_context(|| format!("there is no relation `{name}`"))
}

fn outputs(rules: &Rules, settings: &Settings) -> anyhow::Result<Vec<RelationId>> {
    let (mut outputs, mut names) =
        (Vec::from_iter(rules.goal), vec![rows::Relation::WantsReach.name(), rows::Relation::MissingViewModel.name()]);
    match &settings.derive {
        Derive::Everything => {
            outputs.extend(rules.program.relations().filter(|(_, it)| it.origin == Origin::Declared).map(|(id, _)| id))
        }
        Derive::Only(named) => names.extend(named.iter().map(String::as_str)),
        Derive::Verdict(named) => {
            names.extend(named.iter().map(String::as_str).chain(VERDICT_RELATIONS.iter().map(|it| it.name())));
            outputs.extend(settings.running_checks(rules).flat_map(|check| check.relations()));
        }
    }
    for name in settings.enabled.iter().chain(&settings.disabled) {
        rules.check(name)?;
    }
    settings.config.ensure_checks_exist(rules)?;
    for name in names {
        outputs.push(find(rules, name)?);
    }
    outputs.retain(|&output| !rules.program.relation(output).is_input);
    outputs.sort();
    outputs.dedup();
    Ok(outputs)
}
