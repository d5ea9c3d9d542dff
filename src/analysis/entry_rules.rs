//! Runs the rules that pick the applications. What is linked depends on their answer, so they have an engine of their
//! own, which is ready long before that of all the rules. The same facts go there too, for proofs and checks.

use std::sync::{Arc, LazyLock};

use datalog::{Engine, Program, RelationId, Source};
use extractor::{FactChange, Name, Selection};

use super::Names;
use crate::rows::Relation;

macro_rules! sources {
    ($($path:literal),*) => {
        [$(Source::new(concat!("rules/", $path), include_str!(concat!("../../rules/", $path)))),*]
    };
}

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let sources = sources!(
        "schema/types.dl",
        "schema/starts.dl",
        "schema/startup.dl",
        "apps/entry_points.dl",
        "apps/selection.dl",
        "apps/start_order.dl",
        "apps/test_starters.dl"
    );
    Program::compile_with_guests(&sources, 0).expect("the built-in rules compile").0
});

pub struct EntryRules(Engine);

impl Default for EntryRules {
    /// Returns while the engine builds its dataflow.
    fn default() -> Self {
        let outputs = [Relation::SelectedEntry, Relation::TestOnlyEntry].map(|output| find(output.name()));
        Self(Engine::new(&PROGRAM, &outputs, Arc::new(Names), &datalog::Options::default()))
    }
}

impl EntryRules {
    pub fn select(&mut self, facts: &[FactChange]) -> anyhow::Result<Selection> {
        for (fact, change) in facts {
            match change.is_positive() {
                true => self.0.insert(find(fact.relation.name()), fact.columns()),
                false => self.0.remove(find(fact.relation.name()), fact.columns()),
            }
        }
        if !facts.is_empty() {
            self.0.commit()?;
        }
        let entries =
            |output: Relation| self.0.rows(find(output.name())).map(|row| Name::from_number(row[0])).collect();
        Ok(Selection { applications: entries(Relation::SelectedEntry), test_only: entries(Relation::TestOnlyEntry) })
    }
}

fn find(relation: &str) -> RelationId {
    PROGRAM.find(relation).expect("these rules declare their inputs and outputs")
}
