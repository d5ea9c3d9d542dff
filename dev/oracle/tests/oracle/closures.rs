//! A closure that is walked from one end gives the same rows as one that two rules spell out.

use std::sync::Arc;

use datalog::{Engine, Options, Origin, Program, Source, SymbolTable};
use fastrand::Rng;
use oracle::Oracle;

use crate::facts::Facts;

const SCHEMA: &str = "
    .decl edge(group: symbol, from: symbol, to: symbol) .input edge
    .decl pair(left: symbol, right: symbol) .input pair
    .decl path(group: symbol, from: symbol, to: symbol)
    .decl out(a: symbol, b: symbol)";
const OPERATOR: &str = ".operator path = closure(edge)";
const RULES: &str = "path(g, a, b) :- edge(g, a, b). path(g, a, c) :- path(g, a, b), path(g, b, c).";

fn random_rule(rng: &mut Rng) -> String {
    let mut term = || rng.choice(["a", "b", "c", "a", "b", "_", "_", "\"s0\""]).unwrap();
    let mut path = || format!("path({}, {}, {})", term(), term(), term());
    let mut conditions = vec![
        path(),
        path(),
        format!("!{}", path()),
        format!("n = count : {{ {} }}, n < 3", path()),
        format!("m = count : {{ pair(a, x), path(_, x, {}) }}, m > 0", ["b", "_"][rng.usize(..2)]),
        "a != b".to_owned(),
        "pair(c, _)".to_owned(),
    ];
    conditions.retain(|_| rng.u8(..3) == 0);
    conditions.push(["pair(a, b)", "path(_, a, b)", "path(c, b, a)"][rng.usize(..3)].to_owned());
    rng.shuffle(&mut conditions);
    format!("out(a, b) :- {}.", conditions.join(", "))
}

#[test]
fn walks_agree_with_all_pairs() {
    let mut walked = 0;
    for seed in crate::seeds(300) {
        let rule = random_rule(&mut Rng::with_seed(seed));
        let compile = |closure| Program::compile(&[Source::new("closure.dl", [SCHEMA, closure, &rule].join("\n"))]);
        let Ok((spelled_out, _)) = compile(RULES) else { continue };
        let (program, _) = compile(OPERATOR).unwrap();
        let out = program.find("out").unwrap();
        let mut engine = Engine::new(&program, &[out], Arc::new(SymbolTable::default()), &Options::default());
        let mut facts = Facts::new(&program, seed);
        facts.fill(&mut engine, 10);
        let mut changed = 0;
        for _ in 0..4 {
            changed += engine.commit().unwrap().len();
            Oracle::naive(&spelled_out).compare(&engine).unwrap_or_else(|rows| panic!("{rule}\n{rows}"));
            facts.change(&mut engine);
        }
        walked += usize::from(changed > 0 && program.relations().any(|(_, it)| matches!(it.origin, Origin::Walk(_))));
    }
    assert!(walked > 50, "only {walked} rules had a walk and rows");
}
