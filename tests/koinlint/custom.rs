//! Custom checks, `rule` and `query`.

use extractor::FileChange;
use koinlint::analysis::{Analysis, Root, Settings};
use koinlint::verdict::Verdict;
use serde_json::{Value, json};

use crate::project::{CHECKOUT, PRICING, Project, findings};

const FACTORIES: &str = r#"
@check(at = made, message = "`{made}` is a factory")
.decl resolves_to(made: Definition)
resolves_to(made) :- definition(made, "factory")."#;

#[test]
fn a_name_clashes_with_no_built_in_one_and_no_other_files() {
    let project = Project::whole_sample();
    project.write(".koinlint/rules/one.dl", FACTORIES);
    project.write(".koinlint/rules/two.dl", format!("\u{feff}{}", FACTORIES.replace('\n', "\r\n")));
    project.write(".koinlint/rules/three.dl", FACTORIES.replace("resolves_to", "provides"));
    assert_eq!(findings(&project.verdict()), ["one -", "three -", "two -"]);
    assert_eq!(project.run(&["facts", "--out", "facts"]).status, 0);
    assert_eq!(
        ["one.resolves_to", "resolves_to"].map(|name| project.read(&format!("facts/{name}.facts")).lines().count()),
        [1, 5]
    );
}

#[test]
fn an_internal_relation_works_with_a_warning() {
    let project = Project::whole_sample();
    project.write("team/one.dl", FACTORIES.replace(r#"definition(made, "factory")"#, "builds(made, _)"));
    let run = project.run(&["check", "--rules", "team"]);
    assert!(run.stderr.contains("`builds` is internal") && run.stdout.contains("warning[one]"), "{}", run.stderr);
}

#[test]
fn a_runaway_rule_is_stopped_by_name() {
    let project = Project::whole_sample();
    let doubling = r#".decl word(text: symbol) word("a"). word(cat(text, text)) :- word(text)."#;
    project.write(
        ".koinlint/rules/one.dl",
        format!("{doubling}{}", FACTORIES.replace("\"factory\")", "kind), word(kind)")),
    );
    project.run(&["check"]).assert_refused("`word`");
}

#[test]
fn a_new_rule_passes_and_then_fails_on_what_is_missed_or_surplus() {
    let project = Project::empty();
    project.run(&["rule", "test"]).assert_refused("cannot read the rules");
    assert_eq!(project.run(&["rule", "new", "mine", "--rules", "our rules"]).status, 0);
    let test = || project.run(&["rule", "test", "--rules", "our rules"]);
    assert_eq!(test().status, 0);
    project.replace("our rules/mine.dl", "**.legacy.**", "**.Basket");
    let run = test();
    assert!(run.status == 1 && run.stdout.contains("missed ") && run.stdout.contains("surplus "), "{}", run.stdout);

    project.run(&["rule", "new", "mine", "--rules", "our rules"]).assert_refused("already exists");
    project.run(&["rule", "new", "../mine"]).assert_refused("lower-case words");
    project.run(&["rule", "new", "missing-binding"]).assert_refused("built-in");
}

#[test]
fn the_tests_of_rules_are_not_checked_as_sources() {
    let project = Project::empty();
    project.write("Main.kt", "import org.koin.dsl.module\nclass A\nval all = module { single { A() } }");
    project.run(&["rule", "new", "mine", "--rules", "team"]);
    let run = project.run(&["check", "--rules", "team", "--format", "json"]);
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["summary"]["definitions"], 1);
}

#[test]
fn a_query_answers_in_names_and_places() {
    let project = Project::whole_sample();
    let goal = r#"provides(d, "shop.pricing.Prices"), loads(app, d), n = count : { reaches(app, _, d) }"#;
    let answer = |goal, format| project.run(&["query", goal, "--format", format]).stdout;
    assert_eq!(answer(goal, "tsv"), format!("d\tapp\tn\nPrices ({PRICING}:11:5)\t:app\t3\n"));
    let rows: Value = serde_json::from_str(&answer(goal, "json")).unwrap();
    assert_eq!([&rows[0]["d"]["file"], &rows[0]["app"], &rows[0]["n"]], [&json!(PRICING), &json!(":app"), &json!(3)]);
    assert_eq!(
        [r#"definition(_, "factory")"#, r#"definition(_, "worker")"#].map(|it| answer(it, "table")),
        ["yes\n", "no\n"]
    );

    project.run(&["query", "provids(d, k)"]).assert_refused("did you mean `provides`?");
    project.run(&["query", ""]).assert_refused("the text ends here");
    assert!(
        project.run(&["query", r#"provides(d, "Prices")"#]).stderr.contains(r#"did you mean "shop.pricing.Prices""#)
    );
}

#[test]
fn the_vocabulary_tells_places_modules_and_classes() {
    let project = Project::whole_sample();
    project.replace(CHECKOUT, "class Basket", "@Deprecated(\"\") open class Bag\nclass Basket : Bag()");
    project.replace(CHECKOUT, "module {", "module { includes(shop.pricing.pricingModule)");
    for (goal, expected) in [
        ("in_project(_d, p), in_source_set(_d, s), in_package(_d, k)", ":checkout\tmain\tshop.checkout"),
        ("in_file(_d, f)", CHECKOUT),
        ("instance_of(_d, t), has_annotation(t, a)", "shop.checkout.Bag\tkotlin.Deprecated"),
        ("in_module(_d, _m), module_includes(_m, _i), koin_module(_i, n)", "shop.pricing.pricingModule"),
        ("in_module(_d, _m), loads_module(_g, _m), application_project(_g, p)", ":app"),
        ("in_project(_d, _p), project_depends_on(_p, other)", ":pricing"),
    ] {
        let run =
            project.run(&["query", &format!(r#"constructs(_d, "shop.checkout.Basket"), {goal}"#), "--format", "tsv"]);
        assert_eq!(run.stdout.lines().skip(1).collect::<Vec<_>>(), [expected], "{goal}{}", run.stderr);
    }
}

#[test]
fn an_edit_far_from_any_koin_code_reaches_a_custom_check() {
    let project = Project::whole_sample();
    let (path, marked) =
        ("checkout/src/main/kotlin/Bag.kt", "package shop.checkout\n@Deprecated(\"\")\nopen class Bag");
    project.write(path, "package shop.checkout\nopen class Bag");
    project.replace(CHECKOUT, "class Basket", "class Basket : Bag()");
    let rule = "instance_of(made, type), has_annotation(type, _)";
    project.write("team/one.dl", FACTORIES.replace(r#"definition(made, "factory")"#, rule));
    let settings = Settings { rule_folders: vec![project.path("team")], ..Settings::default() };
    let mut analysis = Analysis::open(&Root::new(&project.folder).unwrap(), settings).unwrap();
    for (text, count) in [(marked.to_owned(), 1), (project.read(path), 0)] {
        analysis.update(vec![FileChange { path: path.to_owned(), text: Some(text) }]).unwrap();
        assert_eq!(Verdict::of(&analysis).unwrap().findings.len(), count);
    }
}
