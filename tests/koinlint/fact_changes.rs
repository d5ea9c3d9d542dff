//! The engine agrees with crepe while the fixtures' real facts are taken away and put back at random.
//! Random facts never get as far as overrides or cycles, and these do. `DATALOG_SEEDS` tries more seeds.

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::{Engine, RelationId, Row};
use extractor::{FileChange, Options, Workspace};
use fastrand::Rng;
use koinlint::analysis::{EntryRules, Names, start_threads};
use koinlint::fixture::{self, Fixture};
use oracle::Oracle;

const ROUNDS: usize = 4;
/// Each of these must both lose and regain a row through a random change.
const DEEP: [&str; 8] =
    ["duplicate_key", "overridden", "loses_to", "on_cycle", "resolves_in_scope", "fails", "may_provide", "why_below"];

type Fact = (RelationId, Row);

pub fn facts_of(fixture: &Fixture, engine: &Engine) -> Vec<Fact> {
    let inputs = fixture.files.iter().filter(|(path, _)| extractor::is_input(path));
    let files = inputs.map(|(path, text)| FileChange { path: path.clone(), text: Some(text.clone()) }).collect();
    let mut workspace = Workspace::new(Options { details: true, ..fixture.settings.workspace.clone() });
    let find = |name| engine.program().find(name).unwrap();
    let stated = rayon::scope(|_| workspace.apply(files, |facts| EntryRules::default().select(facts))).unwrap();
    let mut facts: Vec<_> =
        stated.iter().map(|(fact, _)| (find(fact.relation.name()), Row::new(fact.columns()))).collect();
    let keys = facts.iter().filter(|fact| fact.0 == find("defines")).map(|fact| Row::new(&fact.1[1..]));
    facts.extend(keys.map(|key| (find("why_key"), key)).collect::<Vec<_>>());
    // Names are numbered as threads meet them, so only their text gives a seed the same facts each time.
    facts.sort_by_cached_key(|(relation, row)| engine.display(*relation, row));
    facts.dedup();
    facts
}

/// Leaves the engine without facts, and gives the relations that random changes added to or removed from.
fn shake(
    oracle: &Oracle,
    engine: &mut Engine,
    facts: &[Fact],
    rng: &mut Rng,
) -> Result<Vec<(RelationId, bool)>, String> {
    let (mut present, mut absent, mut changed) = (facts.to_vec(), Vec::<Fact>::new(), Vec::new());
    facts.iter().for_each(|(relation, row)| engine.insert(*relation, row));
    engine.commit().map_err(|error| error.message)?;
    oracle.compare(engine)?;
    for round in 0..ROUNDS {
        let returning: Vec<_> = absent.extract_if(.., |_| rng.u8(..4) > 0).collect();
        let leaving: Vec<_> = present.extract_if(.., |_| round + 1 < ROUNDS && rng.u8(..15) == 0).collect();
        returning.iter().for_each(|(relation, row)| engine.insert(*relation, row));
        leaving.iter().for_each(|(relation, row)| engine.remove(*relation, row));
        present.extend(returning);
        absent.extend(leaving);
        changed.extend(engine.commit().map_err(|error| error.message)?.iter().map(|it| (it.relation, it.added)));
        oracle.compare(engine).map_err(|rows| format!("round {round}:\n{rows}"))?;
    }
    present.iter().for_each(|(relation, row)| engine.remove(*relation, row));
    Ok(changed)
}

#[test]
fn crepe_agrees_while_real_facts_come_and_go() {
    start_threads(None).unwrap();
    let (oracle, paths) = (Oracle::rules(), fixture::find(&crate::fixtures::folder()).unwrap());
    let mut changed = BTreeSet::new();
    for seed in 0..2 * std::env::var("DATALOG_SEEDS").map_or(1u64, |text| text.parse().unwrap()) {
        let mut engine = oracle.engine(Arc::new(Names), seed.is_multiple_of(2));
        for path in &paths {
            let facts = facts_of(&Fixture::read(path).unwrap(), &engine);
            let outcome = shake(&oracle, &mut engine, &facts, &mut Rng::with_seed(seed + facts.len() as u64));
            changed.extend(outcome.unwrap_or_else(|failure| panic!("{}, seed {seed}, {failure}", path.display())));
        }
    }
    let has_both = |id| changed.contains(&(id, true)) && changed.contains(&(id, false));
    let derived: Vec<_> = oracle.program().relations().filter(|(_, relation)| !relation.is_input).collect();
    let still: Vec<_> = derived.iter().filter(|(id, _)| !has_both(*id)).map(|(_, it)| it.name.as_str()).collect();
    println!("{} of {} relations gained and lost rows; not {still:?}", derived.len() - still.len(), derived.len());
    for name in DEEP {
        assert!(has_both(oracle.program().find(name).unwrap()), "`{name}` never changed both ways");
    }
    assert!(still.len() * 3 < derived.len(), "{still:?} never changed both ways");
}
