//! The engine agrees with its oracles on seeded random programs, facts and changes.

mod closures;
mod facts;
mod programs;

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::{Engine, Program, RelationId, Row, Source, SymbolTable};
use facts::Facts;
use fastrand::Rng;
use oracle::Oracle;

/// `DATALOG_SEEDS` multiplies how many seeds each test tries.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("DATALOG_SEEDS").map_or(1, |text| text.parse().expect("a number"))
}

fn derived_rows(engine: &Engine) -> BTreeSet<(RelationId, Row)> {
    let derived = engine.program().relations().filter(|(_, relation)| !relation.is_input);
    derived.flat_map(|(id, _)| engine.rows(id).map(move |row| (id, *row))).collect()
}

/// Commits random changes, checks each result, and gives the derived relations that held a row at some time.
fn exercise(oracle: &Oracle, seed: u64, facts_per_input: usize) -> Result<BTreeSet<RelationId>, String> {
    let mut engine = oracle.engine(Arc::new(SymbolTable::default()), seed.is_multiple_of(2));
    let mut facts = Facts::new(oracle.program(), seed);
    let (mut told, mut exercised) = (BTreeSet::new(), BTreeSet::new());
    facts.fill(&mut engine, facts_per_input);
    for commit in 0..6 {
        for change in engine.commit().map_err(|error| error.message)? {
            let fact = (change.relation, change.row);
            assert!(if change.added { told.insert(fact) } else { told.remove(&fact) }, "{change:?} changes nothing");
            exercised.insert(change.relation);
        }
        assert_eq!(told, derived_rows(&engine));
        oracle.compare(&engine).map_err(|differences| format!("seed {seed}, commit {commit}:\n{differences}"))?;
        for (relation, row) in Rng::with_seed(seed).choose_multiple(&told, 3) {
            engine
                .prove(*relation, row)
                .ok_or_else(|| format!("seed {seed}: no proof of {}", engine.display(*relation, row)))?;
        }
        facts.change(&mut engine);
    }
    Ok(exercised)
}

/// The derived relations that no seed gave a row.
fn unexercised(oracle: &Oracle, seed_count: u64, facts_per_input: usize) -> Vec<&str> {
    let run = |seed| exercise(oracle, seed, facts_per_input).unwrap_or_else(|failure| panic!("{failure}"));
    let exercised: BTreeSet<_> = seeds(seed_count).flat_map(run).collect();
    let idle = oracle.program().relations().filter(|(id, relation)| !relation.is_input && !exercised.contains(id));
    idle.map(|(_, relation)| relation.name.as_str()).collect()
}

#[test]
fn crepe_agrees_on_the_built_in_rules() {
    let oracle = Oracle::rules();
    let idle = unexercised(&oracle, 24, 8);
    let derived = oracle.program().relations().filter(|(_, relation)| !relation.is_input).count();
    println!("{} of {derived} relations held rows", derived - idle.len());
    assert!(idle.len() * 2 < derived, "{} of {derived} relations never held a row: {idle:?}", idle.len());
}

#[test]
fn crepe_agrees_on_the_samples() {
    assert_eq!(unexercised(&Oracle::samples(), 24, 16), [""; 0]);
}

#[test]
fn the_naive_evaluator_agrees_on_random_programs() {
    let mut exercised = 0;
    for seed in seeds(200) {
        let text = programs::generate(seed);
        let (program, _) =
            Program::compile(&[Source::new("random.dl", &text)]).unwrap_or_else(|errors| panic!("{text}{errors:?}"));
        exercised +=
            exercise(&Oracle::naive(&program), seed, 10).unwrap_or_else(|failure| panic!("{text}{failure}")).len();
    }
    assert!(exercised > 2 * seeds(200).count(), "only {exercised} relations held rows");
}

#[test]
fn a_wrong_engine_is_caught() {
    let text = ".decl closed(town: symbol) .input closed .decl dead_end() dead_end() :- closed(_).";
    let (program, _) = Program::compile(&[Source::new("wrong.dl", text)]).unwrap();
    let mut engine = Oracle::naive(&program).engine(Arc::new(SymbolTable::default()), false);
    engine.insert(program.find("closed").unwrap(), &[engine.symbols().intern("a")]);
    engine.commit().unwrap();
    assert_eq!(Oracle::samples().compare(&engine), Err("surplus dead_end()".to_owned()));
    assert_eq!(Oracle::samples().compare_all(&engine), Ok(()));
}
