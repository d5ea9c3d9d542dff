//! The built-in rules can be read from the first folder to the last, and their tuning changes no result.

use std::collections::BTreeSet;
use std::sync::Arc;

use datalog::{Engine, Options, Origin, Program, RelationId, Source};
use koinlint::analysis::{Names, start_threads};
use koinlint::checks::Rules;
use koinlint::fixture::{self, Fixture};

use crate::fact_changes::facts_of;
use crate::fixtures::RULES;

/// A rule reads only its own folder and earlier ones. `tuning` is not here: it counts as whatever it reads.
const LAYERS: [&str; 11] = [
    "schema",
    "apps",
    "declarations",
    "koin",
    "uncertainty",
    "verdict",
    "vocabulary",
    "report",
    "checks",
    "generate",
    "invariants.dl",
];

fn file(id: RelationId) -> &'static str {
    &RULES.program.source(RULES.program.relation(id).span.source).name
}

fn folder(id: RelationId) -> &'static str {
    file(id).split('/').nth(1).unwrap()
}

fn layer(id: RelationId) -> usize {
    LAYERS.iter().position(|it| *it == folder(id)).unwrap_or_else(|| panic!("{} is in no layer", file(id)))
}

fn declared() -> impl Iterator<Item = (RelationId, &'static datalog::Relation)> {
    RULES.program.relations().filter(|(_, it)| matches!(it.origin, Origin::Declared | Origin::Closure(_)))
}

/// What a relation's rules read, directly or through subsets and walks of closures.
fn reads(id: RelationId) -> BTreeSet<RelationId> {
    let is_transparent = |id| folder(id) == "tuning" || declared().all(|(other, _)| other != id);
    let (mut seen, mut pending) = (BTreeSet::new(), vec![id]);
    while let Some(next) = pending.pop() {
        let direct = RULES.program.definition(next).dependencies().into_iter().map(|read| read.relation);
        pending.extend(direct.filter(|&read| seen.insert(read) && is_transparent(read)));
    }
    seen.into_iter().filter(|&read| !is_transparent(read)).collect()
}

#[test]
fn a_rule_reads_no_later_layer_and_no_other_check() {
    let mut faults = Vec::new();
    for (id, relation) in declared().filter(|(id, _)| folder(*id) != "tuning") {
        for read in reads(id) {
            if layer(read) > layer(id) || (folder(read) == "checks" && folder(id) == "checks" && file(read) != file(id))
            {
                let name = &RULES.program.relation(read).name;
                faults.push(format!("`{}` in {} reads `{name}` in {}", relation.name, file(id), file(read)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_relation_has_a_comment_or_a_message() {
    let has_message = |it: &datalog::Relation| it.attributes.iter().any(|attribute| attribute.name != "public");
    let bare = declared().filter(|(_, it)| it.doc.is_empty() && !has_message(it));
    let bare: Vec<_> = bare.map(|(id, it)| format!("`{}` in {}", it.name, file(id))).collect();
    assert!(bare.is_empty(), "no `///` comment on {}", bare.join(", "));
}

/// Makes each subset of `rules/tuning/` the whole relation.
const UNTUNED: &str = "
    special_lookup(lookup) :- requires(_, lookup, _).
    above_unsatisfied(graph, definition) :- resolves_to(graph, _, _, _, definition, _).";

#[test]
fn tuning_changes_no_other_relation() {
    start_threads(None).unwrap();
    let untuned = Program::compile(&[RULES.program.sources(), &[Source::new("untuned.dl", UNTUNED)]].concat());
    let outputs: Vec<_> =
        declared().filter(|(id, it)| !it.is_input && folder(*id) != "tuning").map(|it| it.0).collect();
    let mut engines = [&RULES.program, &untuned.unwrap().0]
        .map(|program| Engine::new(program, &outputs, Arc::new(Names), &Options::default()));
    for path in fixture::find(&crate::fixtures::folder()).unwrap() {
        let facts = facts_of(&Fixture::read(&path).unwrap(), &engines[0]);
        let [tuned, whole] = engines.each_mut().map(|engine| {
            facts.iter().for_each(|(relation, row)| engine.insert(*relation, row));
            let changes = BTreeSet::from_iter(engine.commit().unwrap());
            facts.iter().for_each(|(relation, row)| engine.remove(*relation, row));
            changes
        });
        let differing = tuned.symmetric_difference(&whole).map(|it| engines[0].display(it.relation, &it.row));
        let differing: Vec<_> = differing.collect();
        assert!(differing.is_empty(), "{}:\n{}", path.display(), differing.join("\n"));
    }
}

#[test]
fn a_verdict_from_the_examined_edges_is_the_one_from_all() {
    start_threads(None).unwrap();
    let checks = RULES.checks.iter().filter(|check| check.on_by_default).flat_map(|check| check.relations());
    let counts = ["missing_site", "unknown_site", "unloaded_site", "assumed_site", "wants_reach", "missing_view_model"];
    let mut outputs: Vec<_> = checks.chain(counts.map(|name| RULES.program.find(name).unwrap())).collect();
    outputs.retain(|&id| !RULES.program.relation(id).is_input);
    let mut engine = Engine::new(&RULES.program, &outputs, Arc::new(Names), &Options::default());
    let switch = RULES.program.find("verdict_only").unwrap();
    for path in fixture::find(&crate::fixtures::folder()).unwrap() {
        let mut facts = facts_of(&Fixture::read(&path).unwrap(), &engine);
        facts.retain(|(relation, _)| *relation != switch);
        facts.iter().for_each(|(relation, row)| engine.insert(*relation, row));
        engine.commit().unwrap();

        engine.insert(switch, &[0]);
        let changes = engine.commit().unwrap();
        let differing: Vec<_> = changes.iter().map(|it| engine.display(it.relation, &it.row)).collect();
        assert!(differing.is_empty(), "{}:\n{}", path.display(), differing.join("\n"));
        engine.remove(switch, &[0]);
        facts.iter().for_each(|(relation, row)| engine.remove(*relation, row));
    }
}

#[test]
fn each_built_in_check_compiles_as_a_custom_one() {
    let originals = RULES.checks.iter().map(|check| (&check.name, &RULES.program.source(check.source).text));
    // Only built-in files can have inputs.
    let copies = originals.filter(|(_, text)| !text.contains("\n.input "));
    let copies: Vec<_> = copies.map(|(name, text)| Source::new(format!("copy-of-{name}.dl"), text)).collect();
    let count = copies.len();
    assert_eq!(Rules::compile(copies).unwrap().custom_checks().count(), count);
}
