//! Derivations, drawn as nested text.

use datalog::{Engine, Options, Premise, Proof, Reason};

use crate::session::Session;

const PROGRAM: &str = "
    .decl root(node: symbol) .input root
    .decl edge(from: symbol, to: symbol) .input edge
    .decl reached(node: symbol)
    reached(b) :- reached(a), edge(a, b).
    reached(a) :- root(a).
    .decl cyclic(node: symbol, component: symbol)
    .operator cyclic = cycles(edge)
    .decl out(node: symbol, n: number)
    out(a, n + 1) :- reached(a), !cyclic(a, _), n = count : { edge(_, a) }.
";

fn draw(engine: &Engine, proof: &Proof) -> String {
    let fact = engine.display(proof.relation, &proof.row).replace('"', "");
    let Reason::Rule { premises, .. } = &proof.reason else { return fact };
    let premises = premises.iter().map(|premise| match premise {
        Premise::Holds(proof) => draw(engine, proof),
        Premise::Absent { relation, pattern } => {
            let cells: Vec<_> =
                pattern.iter().map(|cell| cell.map_or("_", |value| engine.symbols().resolve(value))).collect();
            format!("!{}({})", engine.program().relation(*relation).name, cells.join(", "))
        }
        Premise::Aggregate { value, .. } => value.to_string(),
    });
    format!("{fact} [{}]", premises.collect::<Vec<_>>().join("; "))
}

fn prove(facts: &str, goal: &str) -> Option<String> {
    let mut session = Session::new(PROGRAM, &Options { keep_intermediates: true, ..Options::default() });
    session.commit(facts);
    let (relation, row) = session.fact(goal);
    session.0.prove(relation, &row).map(|proof| draw(&session.0, &proof))
}

#[test]
fn a_proof_ends_in_inputs_and_is_never_circular() {
    let facts = "+root z, +edge z b, +edge b a, +edge a b, +edge b c";
    let expected =
        "out(c, 2) [reached(c) [reached(b) [reached(z) [root(z)]; edge(z, b)]; edge(b, c)]; !cyclic(c, _); 1]";
    assert_eq!(prove(facts, "out c 2").unwrap(), expected);
    assert_eq!(prove(facts, "cyclic b a").unwrap(), "cyclic(b, a) [edge(b, a); edge(a, b)]");
    assert_eq!(prove(facts, "out b 3"), None);
}

#[test]
fn a_deep_proof_needs_no_deep_stack() {
    let mut session = Session::new(PROGRAM, &Options { keep_intermediates: true, ..Options::default() });
    session.commit(
        &(0..10_000)
            .map(|node| format!("+edge n{node} n{},", node + 1))
            .chain(["+root n0".to_owned()])
            .collect::<String>(),
    );
    let (relation, row) = session.fact("reached n10000");
    let proof = session.0.prove(relation, &row).unwrap();
    let Reason::Rule { span, .. } = proof.reason else { panic!("it is derived") };
    assert_eq!(&PROGRAM[span.range()], "reached(b) :- reached(a), edge(a, b).");
}
