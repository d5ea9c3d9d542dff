//! Changes, reading, goals and limits.

use datalog::{Engine, Options, Source};

use crate::session::{Session, compile};

const PATHS: &str = "
    .decl edge(from: symbol, to: symbol) .input edge
    .decl note(text: symbol) .input note
    .decl out(from: symbol, to: symbol)
    out(a, b) :- edge(a, b).
    out(a, c) :- out(a, b), edge(b, c).
    .decl noted(text: symbol)
    noted(text) :- note(text).
";

#[test]
fn inputs_are_counted_and_act_as_sets() {
    let mut session = Session::new(PATHS, &Options::default());
    assert_eq!(session.commit("+edge a b, +edge a b, +edge b c, -edge x y"), "+out(a, b) +out(a, c) +out(b, c)");
    assert_eq!(session.commit("-edge a b"), "");
    assert_eq!(session.commit("-edge a b, +edge x y"), "+out(x, y) -out(a, b) -out(a, c)");
    assert_eq!(session.commit("-edge b c, +edge b c"), "");
}

#[test]
fn only_needed_relations_are_built() {
    let mut session = Session::new(PATHS, &Options { keep_intermediates: true, ..Options::default() });
    session.commit("+note hello, +edge a b, +edge b a");
    let Session(engine) = &session;
    assert!(engine.reads(session.fact("edge").0) && !engine.reads(session.fact("note").0));
    let counts: Vec<_> =
        engine.row_counts().iter().map(|&(id, rows)| (engine.program().relation(id).name.as_str(), rows)).collect();
    assert_eq!(counts, [("edge", 2), ("note", 1), ("out", 4)]);
}

#[test]
fn an_input_can_be_the_only_output() {
    let program = compile(PATHS);
    let mut session = Session::of(&program, program.find("edge").unwrap(), &Options::default());
    session.commit("+edge a b");
    assert_eq!(session.0.rows(session.fact("edge").0).count(), 1);
}

#[test]
fn indexes_follow_commits() {
    let mut session = Session::new(PATHS, &Options::default());
    let (out, row) = session.fact("out c");
    let into_c =
        |engine: &Engine| engine.rows_where(out, 1, row[0]).map(|row| engine.display(out, row)).collect::<Vec<_>>();
    session.commit("+edge a c, +edge c d");
    assert_eq!(into_c(&session.0), [r#"out("a", "c")"#]);
    session.commit("-edge a c, +edge b c");
    assert_eq!(into_c(&session.0), [r#"out("b", "c")"#]);
}

#[test]
fn a_goal_has_a_column_for_each_variable() {
    let goal = Source::new("goal", "out(from, _to), !edge(from, _to), n = count : { edge(from, x) }");
    let (program, goal) = compile(PATHS).with_goal(goal).unwrap();
    let columns: Vec<_> =
        program.relation(goal).columns.iter().map(|column| (column.name.as_str(), column.kind.name())).collect();
    assert_eq!(columns, [("from", "symbol"), ("n", "number")]);
    assert_eq!(Session::of(&program, goal, &Options::default()).commit("+edge a b, +edge b c"), "+goal(a, 1)");
    let errors = compile(PATHS).with_goal(Source::new("goal", "egde(a, b)")).err().unwrap();
    assert_eq!((errors[0].span.source.0, errors[0].message.as_str()), (1, "unknown relation `egde`"));
}

#[test]
fn runaway_rules_are_stopped_by_name() {
    let numbers: String = (0..2000).map(|number| format!("+n {number},")).collect();
    let doubling = |from, to| format!(".decl {to}(x: number) {to}(x * 2) :- {from}(x). {to}(x * 2 + 1) :- {from}(x).");
    for (rules, cause) in [
        (&(doubling("out", "out") + "out(1).")[..], "its rules gave more than 10000 rows"),
        (
            &[doubling("n", "a"), doubling("a", "b"), doubling("b", "out")].concat(),
            "its rules gave more than 10000 rows",
        ),
        (".decl out(x: number) out(0). out(x + 1) :- out(x).", "it still grew after 50 rounds of recursion"),
        (".decl out(x: number) out(a) :- n(a), n(b), a + b < 0.", "a rule joined more than 10000 rows"),
        (r#".decl out(x: symbol) out("a"). out(cat(x, x)) :- out(x)."#, "a rule built a text of more than 16384 bytes"),
    ] {
        for expects_changes in [false, true] {
            let options = Options { expects_changes, row_limit: 10_000, round_limit: 50, ..Options::default() };
            let mut session = Session::new(&format!(".decl n(x: number) .input n {rules}"), &options);
            let error = session.try_commit(&numbers).unwrap_err();
            assert_eq!(error.message, format!("stopped `out`: {cause}"));
            assert_eq!(session.try_commit(""), Err(error));
        }
    }
}

#[test]
fn a_long_ring_needs_no_deep_stack() {
    let text = ".decl e(a: symbol, b: symbol) .input e .decl out(n: symbol, c: symbol) .operator out = cycles(e)";
    let mut session = Session::new(text, &Options { keep_intermediates: true, ..Options::default() });
    let ring: String = (0..30_000).map(|node| format!("+e n{node} n{},", (node + 1) % 30_000)).collect();
    assert_eq!(session.commit(&ring).matches(", n0)").count(), 30_000);
    assert_eq!(session.commit("-e n5 n6").matches("-out").count(), 30_000);
}

#[test]
fn a_large_result_arrives_whole() {
    let text =
        ".decl n(x: number) .input n .decl out(a: number, b: number) out(a, b) :- n(a), n(b). out(a, -1) :- n(a).";
    let mut session = Session::new(text, &Options::default());
    let numbers: String = (0..150).map(|number| format!("+n {number},")).collect();
    assert_eq!(session.commit(&numbers).matches("+out").count(), 150 * 151);
}
