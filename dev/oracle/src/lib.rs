//! Second opinions on the Datalog engine, for tests only: crepe, generated from `.dl` files, and a naive evaluator.
//!
//! Both share the engine's parser, checker and built-in functions, and nothing of its planner or its dataflow.

mod graphs;
mod host;
mod naive;

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::{Engine, Options, Program, Row, Source, Symbols};
use naive::Database;

#[allow(unused, clippy::all)]
mod rules {
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

#[allow(unused, clippy::all)]
mod samples {
    include!(concat!(env!("OUT_DIR"), "/samples.rs"));
}

/// A program, and a way to evaluate it from scratch.
pub struct Oracle {
    program: Program,
    evaluate: fn(Database) -> Database,
}

impl Oracle {
    /// crepe, on every `.dl` file under `rules/`.
    pub fn rules() -> Self {
        Self { program: compile(rules::SOURCES), evaluate: |database| host::with(database, rules::run) }
    }

    /// crepe, on the programs under `samples/`, which use each feature of the language.
    pub fn samples() -> Self {
        Self { program: compile(samples::SOURCES), evaluate: |database| host::with(database, samples::run) }
    }

    pub fn naive(program: &Program) -> Self {
        Self { program: program.clone(), evaluate: Database::saturated }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// An engine that keeps every relation of the program.
    pub fn engine(&self, symbols: Arc<dyn Symbols>, expects_changes: bool) -> Engine {
        let outputs: Vec<_> = self.program.relations().map(|(id, _)| id).collect();
        Engine::new(&self.program, &outputs, symbols, &Options { expects_changes, ..Options::default() })
    }

    /// Compares each relation that a committed engine keeps with what the oracle derives from the engine's inputs.
    /// Relations are matched by name, and those that the oracle's program lacks are left out.
    pub fn compare(&self, engine: &Engine) -> Result<(), String> {
        let find = |theirs| Some((self.program.find(&engine.program().relation(theirs).name)?, theirs));
        let shared: Vec<_> = engine.row_counts().into_iter().filter_map(|(theirs, _)| find(theirs)).collect();
        let mut database = Database::new(&self.program, engine.symbols().clone());
        for &(ours, theirs) in shared.iter().filter(|(ours, _)| self.program.relation(*ours).is_input) {
            database.relations[ours.index()].extend(engine.rows(theirs));
        }
        let database = (self.evaluate)(database);
        let mut differences = Vec::new();
        for (ours, theirs) in shared {
            let (expected, actual) =
                (&database.relations[ours.index()], engine.rows(theirs).copied().collect::<BTreeSet<Row>>());
            differences
                .extend(expected.difference(&actual).map(|row| format!("missing {}", engine.display(theirs, row))));
            differences
                .extend(actual.difference(expected).map(|row| format!("surplus {}", engine.display(theirs, row))));
        }
        if differences.is_empty() { Ok(()) } else { Err(differences.join("\n")) }
    }

    /// [`Oracle::compare`] for every relation: runs the whole program anew, on the inputs of an engine that keeps fewer.
    pub fn compare_all(&self, source: &Engine) -> Result<(), String> {
        let mut engine = self.engine(source.symbols().clone(), false);
        for (theirs, input) in source.program().relations().filter(|(_, relation)| relation.is_input) {
            if let Some(ours) = self.program.find(&input.name) {
                source.rows(theirs).for_each(|row| engine.insert(ours, row));
            }
        }
        engine.commit().map_err(|error| error.message)?;
        self.compare(&engine)
    }
}

fn compile(sources: &[(&str, &str)]) -> Program {
    let sources: Vec<_> = sources.iter().map(|&(name, text)| Source::new(name, text)).collect();
    Program::compile(&sources).expect("the build script compiled the same text").0
}
