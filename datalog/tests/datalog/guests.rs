//! Which relation a guest's name means, and how far a closure is walked.

use datalog::{Options, Origin, Program, Source};

use crate::session::{Session, compile};

const HOST: &str = r#"
    .type Town <: symbol
    @public .decl open(town: Town) open("host").
    .decl inner(town: Town) inner("inner")."#;

fn program(guests: &[&str]) -> Result<Program, String> {
    let sources: Vec<_> = [HOST].iter().chain(guests).map(|text| Source::new("test.dl", *text)).collect();
    let compiled = Program::compile_with_guests(&sources, guests.len());
    compiled.map(|(program, _)| program).map_err(|errors| errors[0].message.clone())
}

fn answer(guests: &[&str], goal: &str) -> String {
    let (program, goal) = program(guests).unwrap().with_goal(Source::new("goal", goal)).unwrap();
    Session::of(&program, goal, &Options::default()).commit("")
}

#[test]
fn a_guests_names_hide_the_hosts_and_no_other_guests() {
    let first = r#".type Town <: symbol .decl open(town: Town) open("first"). .decl a(t: Town) a(t) :- open(t)."#;
    let second = ".decl b(t: Town) b(t) :- open(t).";
    assert_eq!(answer(&[first, second], "a(x), b(y), open(z)"), "+goal(first, host, host)");
    let shared = r#"@public .decl open(town: Town) open("shared")."#;
    assert_eq!(answer(&[first, second, shared], "a(x), b(y), inner(z)"), "+goal(first, shared, inner)");
}

#[test]
fn a_guest_is_kept_out_of_what_is_not_its_own() {
    let refusal = |guests| program(guests).err().unwrap();
    assert_eq!(refusal(&[r#"open("mine")."#]), "`open` is declared elsewhere, so this file cannot add to it");
    assert_eq!(refusal(&[".decl a()", ".decl b() b() :- a()."]), "`a` is private to another file");
    assert_eq!(refusal(&["@public .decl a()", "@public .decl a()"]), "`a` is declared twice");
    assert_eq!(refusal(&[".decl a() .input a"]), "nothing would supply the rows of `a`");
}

#[test]
fn a_closure_is_walked_only_from_the_known_end() {
    let program = compile(
        ".decl edge(from: symbol, to: symbol) .input edge .decl end(node: symbol) .input end
         .decl path(from: symbol, to: symbol) .operator path = closure(edge)",
    );
    let chain: String = (0..100).map(|node| format!("+edge n{node} n{},", node + 1)).collect();
    for (goal, rows) in [("end(b), path(a, b)", 10), ("path(a, b), end(b)", 10), (r#"path("n95", b)"#, 5)] {
        let (program, goal) = program.with_goal(Source::new("goal", goal)).unwrap();
        let mut session = Session::of(&program, goal, &Options { keep_intermediates: true, ..Options::default() });
        session.commit(&format!("{chain} +end n10"));
        let counts = session.0.row_counts();
        let paths = counts
            .iter()
            .filter(|(id, _)| matches!(program.relation(*id).origin, Origin::Walk(_) | Origin::Closure(_)));
        assert_eq!(paths.map(|(_, count)| count).sum::<usize>(), rows);
        assert_eq!(session.0.rows(goal).count(), rows);
    }
}
