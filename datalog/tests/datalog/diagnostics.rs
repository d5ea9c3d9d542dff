//! Each mistake, with the text that its diagnostic points at.

use datalog::{Diagnostic, Program, Source, SourceId};

const SCHEMA: &str = "
    .type Module <: symbol
    .type App <: symbol
    .decl includes(outer: Module, inner: Module) .input includes
    .decl starts(app: App, module: Module) .input starts
    .decl label(of: symbol, size: number) .input label
    .decl loaded(module: Module)
    .decl idle(module: Module)
";

fn diagnose(text: &str) -> Vec<Diagnostic> {
    Program::compile(&[Source::new("schema.dl", SCHEMA), Source::new("user.dl", text)])
        .map_or_else(|errors| errors, |(_, warnings)| warnings)
}

#[track_caller]
fn assert_reports(text: &str, at: &str, message: &str) -> Diagnostic {
    let [diagnostic] = &diagnose(text)[..] else { panic!("{text}: {:#?}", diagnose(text)) };
    assert_eq!(diagnostic.span.source, SourceId(1));
    assert_eq!((&text[diagnostic.span.range()], diagnostic.message.as_str()), (at, message));
    diagnostic.clone()
}

#[test]
fn syntax() {
    assert_reports("loaded(m) :- starts(_, m) idle(m).", "idle", "expected `,` or `.`, found `idle`");
    assert_reports("loaded(m) :- starts(_, m)\n.decl x()", ".", "expected `.` before this");
    assert_reports("loaded(m) :- starts(_, m", "m", "expected `,` or `)`, but the text ends here");
    assert_reports("loaded(\"a).\nidle(\"b\").", "\"a).", "this string is not closed on its line");
    assert_reports("/* open", "/*", "this comment is never closed with `*/`");
    assert_reports("idle(m) :- loaded(m); idle(m).", ";", "unexpected character ';'");
    assert_reports(".output loaded", ".output", "unknown directive `.output`");
    assert_reports("@public idle(\"a\").", "@public", "an attribute must stand before a `.decl`");
    assert_reports("idle(m) :- label(m, 2147483648).", "2147483648", "this number does not fit in 32 bits");
}

#[test]
fn deep_expressions_are_refused() {
    for expression in ["(".repeat(100_000), "1 + ".repeat(100_000), "- ".repeat(100_000), "cat(".repeat(100_000)] {
        assert_eq!(diagnose(&format!("idle({expression}"))[0].message, "an expression may nest at most 48 deep");
    }
}

#[test]
fn unknown_names_get_suggestions() {
    let help = |text, at, message| assert_reports(text, at, message).help.unwrap();
    assert_eq!(
        help("idle(m) :- incldues(m, _).", "incldues", "unknown relation `incldues`"),
        "did you mean `includes`?"
    );
    assert_eq!(help(".decl r(a: module)", "module", "unknown type `module`"), "did you mean `Module`?");
    assert_eq!(help("idle(lowr(m)) :- loaded(m).", "lowr", "unknown function `lowr`"), "did you mean `lower`?");
    assert_eq!(
        help("idle(modul) :- loaded(module).", "modul", "variable `modul` is unbound"),
        "did you mean `module`?"
    );
}

#[test]
fn declarations() {
    assert_reports(".decl idle(a: number)", "idle", "`idle` is declared twice");
    assert_reports(".decl glob(a: number)", "glob", "`glob` is a built-in test");
    let columns = ('a'..='i').map(|name| format!("{name}: number")).collect::<Vec<_>>().join(", ");
    assert_reports(&format!(".decl r({columns})"), "i", "a relation may have at most 8 columns");
    assert_reports("includes(\"a\", \"b\").", "includes", "`includes` is an input, so nothing else can add rows to it");
    assert_reports(
        ".operator idle = cycles(includes)",
        ".operator idle = cycles(includes)",
        "these relations do not fit `cycles`",
    );
}

#[test]
fn arities_and_types() {
    assert_reports("idle(m) :- starts(m).", "starts(m)", "`starts` takes 2 arguments, not 1");
    assert_reports(
        "idle(a) :- starts(a, _).",
        "a",
        "`a` has type `App`, but column `module` of `idle` has type `Module`",
    );
    assert_reports("idle(m) :- starts(a, m), a != m.", "a", "`a` has type `App`, but `m` has type `Module`");
    assert_reports("idle(cat(m, n)) :- label(m, n).", "n", "`n` has type `number`, but `cat` needs `symbol`");
    assert_reports("idle(m) :- loaded(m), match(\"(\", m).", "\"(\"", "malformed regular expression: unclosed group");
    assert_eq!(diagnose("idle(x) :- label(x, _), starts(x, _). idle(m) :- loaded(m), label(m, _). idle(\"a\")."), []);
}

#[test]
fn unbound_variables() {
    assert_reports("idle(m) :- !loaded(m).", "m", "variable `m` is unbound");
    assert_reports("idle(m) :- loaded(m), x = y.", "y", "variable `y` is unbound");
    assert_reports("idle(m) :- 1 = count : { loaded(m) }.", "m", "variable `m` is unbound");
    assert_reports("idle(_) :- loaded(_).", "_", "`_` has no value");
}

#[test]
fn recursion_through_negation_shows_the_loop() {
    let text = "idle(m) :- starts(_, m), !loaded(m). loaded(m) :- idle(o), includes(o, m).";
    let diagnostic = assert_reports(text, "loaded(m)", "negation through recursion: idle → loaded → idle");
    assert_eq!(&text[diagnostic.labels[0].span.range()], "idle(o)");
    assert_reports(
        "idle(m) :- loaded(m), 0 = count : { idle(_) }.",
        "idle(_)",
        "aggregation through recursion: idle → idle",
    );
}

#[test]
fn warnings() {
    assert_reports("idle(m) :- starts(app, m).", "app", "variable `app` is used only once");
    let message = "cross product: this atom shares no variable with those before it";
    assert_reports("idle(m) :- loaded(m), starts(_, o), includes(o, m).", "starts(_, o)", message);
    assert_eq!(diagnose("idle(m) :- starts(_app, m), label(\"on\", _), o = lower(m), loaded(o)."), []);
}

#[test]
fn constants() {
    let unknown = assert_reports(r#".const ROOT = "r" idle($ROT)."#, "ROT", "unknown constant `ROT`");
    assert_eq!(unknown.help.unwrap(), "did you mean `ROOT`?");
    assert_reports(".const A = 1 .const A = 2", "A", "`A` is declared twice");
    assert_reports(".const A = b", "b", "expected a string or a number, found `b`");
    let message = "`$A` has type `number`, but column `module` of `idle` has type `Module`";
    assert_reports(".const A = 1 idle($A).", "$A", message);
}

#[test]
fn a_type_mixes_with_its_parent_and_not_with_its_siblings() {
    let types = ".type Lazy <: Module .type Eager <: Module .decl lazy(module: Lazy) .decl eager(module: Eager)";
    assert_eq!(diagnose(&format!("{types} idle(m) :- lazy(m). eager(m) :- loaded(m).")), []);
    let message = "`m` has type `Lazy`, but column `module` of `eager` has type `Eager`";
    assert_reports(&format!("{types} eager(m) :- lazy(m)."), "m", message);
    assert_reports(".type Size <: number", "number", "`number` is not a kind of `symbol`");
    assert_reports(".type Ring <: Ring", "Ring", "`Ring` is not a kind of `symbol`");
}
