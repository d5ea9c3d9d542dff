//! What `@check` and `@detail` make of rows, and what the fixture harness makes of findings.

use koinlint::checks::Rules;
use koinlint::fixture::Fixture;
use koinlint::verdict::Verdict;

use crate::fixtures::RULES;
use crate::project::{Project, findings};

pub const NO_FACTORIES: &str = r#"
@check(severity = "note", at = definition, message = "`{definition}` is a {{factory}} of `{key.full}`", help = "use a single")
.decl made_anew(definition: Definition, key: Key)
made_anew(definition, key) :- definition(definition, "factory"), provides(definition, key).
"#;

#[test]
fn a_custom_check_is_reported_like_a_built_in_one() {
    let project = Project::whole_sample();
    let detail = r#"
        @detail(at = lookup, label = "it takes `{needed}`", because = "it takes `{needed}`", limit = 1)
        .decl taken_anew(definition: Definition, lookup: Lookup, needed: Key)
        taken_anew(definition, lookup, needed) :- made_anew(definition, _), requires(definition, lookup, needed)."#;
    project.write(".koinlint/rules/no-factories.dl", [NO_FACTORIES, detail].concat());
    let verdict = project.verdict();
    assert_eq!(findings(&verdict), ["no-factories shop.checkout.CartPresenter"]);
    let message = "`CartPresenter` is a {factory} of `shop.checkout.CartPresenter`: it takes `Basket`";
    assert_eq!(
        ["message", "severity", "help"].map(|field| &verdict["findings"][0][field]),
        [message, "note", "use a single"]
    );
}

#[test]
fn mistakes_in_attributes_are_explained() {
    for (attribute, expected) in [
        (r#"@check(at = id)"#, "needs the argument `message`"),
        (r#"@check(at = idd, message = "")"#, "did you mean `id`"),
        (r#"@check(at = size, message = "")"#, "must hold symbols"),
        (r#"@check(at = id, message = "{name}")"#, "has no column `name`"),
        (r#"@check(at = id, message = "{id")"#, "lone brace"),
        (r#"@check(at = id, message = "", severity = "fatal")"#, "a severity is"),
        (r#"@check(at = id, mesage = "")"#, "takes these named arguments"),
        (r#"@chek(at = id, message = "")"#, "did you mean `@check`"),
        (r#"@detail(note = "")"#, "no `@check` relation"),
    ] {
        let text = format!("{attribute}\n.decl mine(id: Definition, size: number)\nmine(id, 1) :- definition(id, _).");
        let error = Rules::compile(vec![datalog::Source::new("mine.dl", text)]).err().unwrap().to_string();
        assert!(error.contains(expected) && error.contains("mine.dl:1:"), "{attribute}: {error}");
    }
}

#[test]
fn a_fixture_fails_on_what_is_missed_and_on_what_is_surplus() {
    let text =
        std::fs::read_to_string(crate::fixtures::folder().join("missing-binding/nothing-requests-it.kt")).unwrap();
    let mismatches = |old, new| {
        let fixture = Fixture::of_text(&text.replace(old, new)).unwrap();
        let lines = fixture.mismatches(&Verdict::of(&fixture.analyse(&RULES).unwrap()).unwrap());
        lines.iter().map(|line| line.split(' ').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(mismatches("^^^^^", "no expectation:"), ["surplus"]);
    assert_eq!(mismatches("single { Checkout(get()) }", "single { Checkout(Prices()) }"), ["missed"]);
    for (old, new) in
        [("error:", "warning:"), ("binding Prices", "binding Checkout"), ("        ^", "^"), ("nothing r", "all r")]
    {
        assert_eq!(mismatches(old, new), ["missed", "surplus"], "{new}");
    }
}
