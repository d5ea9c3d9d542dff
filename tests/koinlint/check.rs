//! `check`, `apps`, `explain` and `facts` as scripts and people see them.

use std::process::Stdio;

use serde_json::json;

use crate::project::{CHECKOUT, PRICING, Project, Run, SHOP, findings};

#[test]
fn json_has_the_fault_its_places_and_figures_that_add_up() {
    let project = Project::sample();
    let verdict = project.verdict();
    let finding = &verdict["findings"][0];
    assert_eq!(findings(&verdict), ["missing-binding shop.pricing.Prices"]);
    assert_eq!([&finding["file"], &finding["line"], &finding["column"]], [&json!(CHECKOUT), &json!(14), &json!(23)]);
    assert_eq!([&finding["severity"], &finding["qualifier"]], [&json!("error"), &json!(null)]);
    assert_eq!(finding["applications"], json!([":app"]));

    let related = finding["related"].as_array().unwrap().iter();
    let related: Vec<_> = related.map(|it| (it["file"].as_str().unwrap(), it["line"].as_u64().unwrap())).collect();
    assert_eq!(related, [(CHECKOUT, 9), (PRICING, 11), (CHECKOUT, 14), (SHOP, 11), (CHECKOUT, 16)]);
    assert_eq!(
        verdict["applications"],
        json!([{"name": ":app", "file": SHOP, "line": 15, "modules": 2, "definitions": 5}])
    );
    let figures = json!({"files": 8, "definitions": 5, "lookups": 5, "resolved": 4, "missing": 1, "unknown": 0, "unloaded": 0, "assumed": 0});
    assert_eq!(verdict["summary"], figures);
}

#[test]
fn the_terminal_shows_the_cause_the_chain_and_the_remedy() {
    let run = Project::sample().run(&["check"]);
    for expected in [
        "error[missing-binding]: nothing provides `Prices`: it is defined only under a qualifier",
        "checkout/src/main/kotlin/CheckoutModule.kt:14:23",
        "for parameter `prices` of `Checkout`",
        "provided here, but only under the qualifier `eu`",
        "Needed by: CartScreen → CartPresenter → Checkout → Prices",
        "In: :app",
        "1 error in 1 application · 4 of 5 lookups resolved",
    ] {
        assert!(run.stdout.contains(expected), "`{expected}` is not in:\n{}", run.stdout);
    }
    assert_eq!((run.status, run.stderr.as_str()), (1, ""));
}

#[test]
fn lookups_with_one_cause_are_one_group_but_two_findings() {
    let project = Project::sample();
    project.replace(CHECKOUT, "class Basket", "class Basket(val prices: Prices)");
    assert_eq!(findings(&project.verdict()).len(), 2);
    assert_eq!(project.run(&["check"]).stdout.matches("error[missing-binding]").count(), 1);
}

#[test]
fn colour_needs_a_terminal_or_force_and_users_text_never_steers_it() {
    let project = Project::sample();
    project.replace(CHECKOUT, "Checkout(get()) }", "Checkout(get()) } // \x1b]0;title\x07");
    let run = |variables: &[(&str, &str)]| Run::of(project.command(&["check"]).envs(variables.iter().copied())).stdout;
    assert!(!run(&[]).contains('\x1b'));
    assert!(!run(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
    let coloured = run(&[("CLICOLOR_FORCE", "1")]);
    assert!(coloured.contains("\x1b[31m") && !coloured.contains('\x07'));
}

#[test]
fn warnings_fail_only_on_request() {
    let project = Project::whole_sample();
    assert_eq!(project.run(&["check", "--fail-on", "warning"]).status, 0);
    project.replace(PRICING, "    single { Taxes() }\n", "    single { Taxes() }\n    factory { Taxes() }\n");
    assert_eq!([&["check"][..], &["check", "--fail-on", "warning"]].map(|it| project.run(it).status), [0, 1]);
}

#[test]
fn a_fingerprint_survives_moved_lines_but_tells_faults_apart() {
    let project = Project::sample();
    let before = project.verdict();
    project.replace(CHECKOUT, "single { Checkout(get()) }", "\n\nsingle {\n Checkout(\n get()\n)\n}");
    project.replace(CHECKOUT, "class Basket", "class Basket(val prices: Prices)");
    let after = project.verdict();
    assert_eq!(after["findings"][1]["fingerprint"], before["findings"][0]["fingerprint"]);
    assert_ne!(after["findings"][0]["fingerprint"], before["findings"][0]["fingerprint"]);
}

#[test]
fn encodings_and_threads_change_no_verdict() {
    let project = Project::sample();
    let plain = project.run(&["check", "--format", "json", "--jobs", "1"]).stdout;
    for file in [CHECKOUT, PRICING, SHOP, "settings.gradle.kts"] {
        let text = format!("\u{feff}{}", project.read(file).replace('\n', "\r\n"));
        project.write(file, [text.as_bytes(), b"// caf\xe9\r\n"].concat());
    }
    assert_eq!(project.run(&["check", "--format", "json", "--jobs", "3"]).stdout, plain);
}

#[test]
fn build_output_is_skipped_but_a_package_named_build_is_not() {
    let project = Project::whole_sample();
    let files = project.verdict()["summary"]["files"].clone();
    project.write("pricing/build/generated/Stale.kt", "class Stale");
    project.rename(PRICING, "pricing/src/main/kotlin/shop/build/PricingModule.kt");
    let summary = &project.verdict()["summary"];
    assert_eq!([&summary["files"], &summary["resolved"]], [&files, &json!(5)]);
}

#[test]
fn one_file_is_checked_alone() {
    let run = Project::sample().run(&["check", PRICING, "--format", "json"]);
    let verdict: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!([&verdict["summary"]["files"], &verdict["summary"]["definitions"]], [1, 2]);
}

#[test]
fn what_cannot_be_checked_is_no_pass() {
    let project = Project::empty();
    project.run(&["check", "absent"]).assert_refused("cannot read absent");
    project.run(&["check"]).assert_refused("no Kotlin source");
    project.write("Plain.kt", "fun main() = println(mapOf(1 to 2).get(1))");
    project.run(&["check"]).assert_refused("no use of Koin");

    let project = Project::whole_sample();
    project.run(&["check", "--app", "watch"]).assert_refused("no application has `watch`");
    project.run(&["check", "--module", "tills"]).assert_refused("no module is named `tills`");
    project.run(&["check", "--enable", "mising-binding"]).assert_refused("did you mean `missing-binding`");
    project.write("app/src/main/kotlin/Deep.kt", format!("val deep = {}", "(".repeat(5000)));
    project.run(&["check"]).assert_refused("app/src/main/kotlin/Deep.kt:1:");
}

#[cfg(unix)]
#[test]
fn links_that_loop_or_dangle_are_named() {
    let project = Project::whole_sample();
    let link = |target: &str, name| std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    link("absent", "notes.txt");
    assert_eq!(project.run(&["check"]).status, 0);
    link("Absent.kt", "app/src/main/kotlin/Linked.kt");
    link("..", "app/src/again");
    let run = project.run(&["check"]);
    run.assert_refused("cannot read app/src/main/kotlin/Linked.kt");
    run.assert_refused("cannot read app/src/again: this symbolic link");
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let project = Project::sample();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(project.command(&["check"]).stdout(Stdio::from(writer)));
    assert_eq!((run.status, run.stderr.as_str()), (1, ""));
}

#[test]
fn unknown_lookups_are_listed_with_a_remedy() {
    let project = Project::sample();
    project.replace(
        CHECKOUT,
        "singleOf(::Basket)",
        "singleOf(::Basket)\n    single<Runnable> { library.Client(get()) }",
    );
    assert_eq!(project.verdict()["unknown"][0]["line"], 14);
    assert!(project.run(&["check"]).stdout.contains("1 unknown (--unknown lists them)"));
    let listed = project.run(&["check", "--unknown"]).stdout;
    assert!(listed.contains(&format!("unknown: {CHECKOUT}:14:")) && listed.contains("`get<Type>()`"), "{listed}");
}

#[test]
fn timings_go_to_standard_error() {
    let run = Project::sample().run(&["check", "--timings", "--format", "json"]);
    assert!(run.stderr.contains("run the rules") && run.stderr.contains("1.00  visible"), "{}", run.stderr);
    assert_eq!(run.stdout.lines().count(), 1);
}

#[test]
fn facts_holds_inputs_and_derived_relations() {
    let project = Project::sample();
    assert_eq!(project.run(&["facts", "--out", "facts"]).status, 0);
    let rows = |relation| project.read(&format!("facts/{relation}.facts")).lines().count();
    assert_eq!(["provides", "requires", "visible", "missing", "configuration_label"].map(rows), [5, 5, 5, 1, 0]);
    assert_eq!(project.read("facts/qualifier.facts"), "shop.pricing.Prices @eu\tshop.pricing.Prices\teu\n");
}

#[test]
fn apps_and_explain_say_what_was_understood() {
    let project = Project::sample();
    let apps = project.run(&["apps"]).stdout;
    for expected in ["Application :app", "Shop.kt:15", "2 modules with 5 definitions", "Koin 4.1.1"] {
        assert!(apps.contains(expected), "`{expected}` is not in:\n{apps}");
    }
    assert!(project.run(&["explain", "dependency-cycle"]).stdout.contains("KOIN-D004"));
    project.run(&["explain", "dependency-cylce"]).assert_refused("did you mean `dependency-cycle`");
}
