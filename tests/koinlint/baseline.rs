//! Accepting today's findings, and no later one.

use std::path::Path;

use serde_json::json;

use crate::config::{CONFIG, two_applications};
use crate::project::{CHECKOUT, PRICING, Project, findings};

const BASELINE: &str = "koinlint-baseline.tsv";

fn accepted() -> Project {
    let project = Project::sample();
    assert_eq!(project.run(&["baseline"]).stdout, "koinlint-baseline.tsv accepts 1 finding\n");
    project
}

#[test]
fn it_survives_moved_code_and_shows_only_what_is_new() {
    let project = accepted();
    let written = project.read(BASELINE);
    project.replace(CHECKOUT, "single { Checkout(get()) }", "\n\nsingle {\n Checkout(\nget()\n) }");
    assert_eq!(project.run(&["check"]).status, 0);
    project.run(&["baseline"]);
    assert_eq!(project.read(BASELINE), written);

    project.replace(CHECKOUT, "singleOf(::Basket)", "factory<Any> { get<Prices>() }");
    assert_eq!(
        findings(&project.verdict()),
        ["missing-binding shop.pricing.Prices", "missing-binding shop.checkout.Basket"]
    );
    assert_eq!(project.verdict()["silenced"]["baselined"], 1);
}

#[test]
fn a_fault_that_spreads_or_worsens_is_new() {
    let project = two_applications();
    for milder in ["application.':app-wear'.provided = ['shop.**']", "checks.missing-binding = 'warning'"] {
        project.write(CONFIG, milder);
        project.run(&["baseline"]);
        assert!(findings(&project.verdict()).is_empty());
        project.write(CONFIG, "");
        let verdict = project.verdict();
        assert_eq!((findings(&verdict).len(), &verdict["silenced"]["stale"]), (1, &json!([])));
    }
}

#[test]
fn stale_entries_are_told_and_pruned_without_accepting_more() {
    let project = accepted();
    assert_eq!(project.run(&["baseline", "--check"]).status, 0);
    project.replace(PRICING, "single(named(\"eu\"))", "single");
    project.replace(PRICING, "single { Taxes() }", "");
    assert!(project.run(&["check"]).stdout.contains("1 stale in the baseline"));
    assert!(!project.run(&["check", "--app", "app"]).stdout.contains("stale"));
    let run = project.run(&["baseline", "--check"]);
    assert_eq!((run.status, run.stdout.contains("has 1 stale entry")), (1, true));
    assert!(project.run(&["baseline", "--prune"]).stdout.ends_with("accepts 0 findings\n"));
    assert_eq!(findings(&project.verdict()), ["missing-binding shop.pricing.Taxes"]);
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let project = accepted();
    let good = project.read(BASELINE);
    project.write(BASELINE, format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert_eq!(project.run(&["check"]).status, 0);
    for (text, message) in [
        (good.replace("version 1", "version 2"), "has version 2"),
        (good.clone() + "<<<<<<< HEAD\n", ":4: a merge conflict"),
        (good.replace('\t', " "), ":3: this is not six fields"),
        (String::new(), "is no baseline"),
    ] {
        project.write(BASELINE, text);
        project.run(&["check"]).assert_refused(message);
    }
    project.run(&["baseline", "--app", "app"]).assert_refused("drop `--app`");
}

#[test]
fn the_first_release_s_config_and_baseline_still_hold() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1");
    let run = Project::empty().run(&["check", "--format", "json", stored.to_str().unwrap()]);
    let verdict: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(verdict["findings"], json!([]));
    assert_eq!(verdict["silenced"], json!({"suppressed": 0, "baselined": 3, "stale": []}));
}

#[test]
fn half_typed_code_costs_no_entry() {
    for (file, old, half_typed) in
        [(PRICING, "Taxes() }", "Taxes(\""), ("settings.gradle.kts", "include(", "include((\"")]
    {
        let project = accepted();
        let (written, whole) = (project.read(BASELINE), project.read(file));
        project.replace(file, old, half_typed);
        for flag in ["--prune", "--check"] {
            assert_ne!(project.run(&["baseline", flag]).status, 1);
            assert_eq!(project.read(BASELINE), written, "{file}");
        }
        project.run(&["baseline"]);
        project.write(file, whole);
        assert!(findings(&project.verdict()).is_empty(), "{file}");
    }
}

#[test]
fn comments_are_kept() {
    let project = Project::sample();
    project.replace(PRICING, "single { Taxes() }", "");
    project.run(&["baseline"]);
    project.replace(BASELINE, "\ncheckout/", "\n# Ask Ana.\ncheckout/");
    project.replace(BASELINE, "\npricing/", "\n# Ask Ben.\npricing/");
    let commented = project.read(BASELINE);
    project.run(&["baseline"]);
    assert_eq!(project.read(BASELINE), commented);

    project.replace(CHECKOUT, "Checkout(get())", "Checkout(TODO())");
    for arguments in [&["baseline", "--prune"][..], &["baseline"]] {
        project.write(BASELINE, &commented);
        assert!(project.run(arguments).stdout.ends_with("accepts 1 finding\n"));
        assert!(["# Ask Ana.\n", "# Ask Ben.\npricing/"].iter().all(|it| project.read(BASELINE).contains(it)));
    }
}

#[test]
fn a_file_that_is_no_baseline_is_not_overwritten() {
    let project = Project::sample();
    let source = project.read(PRICING);
    project.run(&["baseline", "--baseline", PRICING]).assert_refused("is no baseline");
    assert_eq!(project.read(PRICING), source);
}

#[test]
fn a_run_that_sees_less_costs_no_entry() {
    let project = accepted();
    let written = project.read(BASELINE);
    for arguments in [&["baseline", "pricing", "--prune"][..], &["baseline", "pricing"]] {
        assert_eq!(project.run(&[arguments, &["--baseline", BASELINE]].concat()).status, 2);
        assert_eq!(project.read(BASELINE), written);
    }
    project.replace(PRICING, "single { Taxes() }", "single { Taxes() }\n    single { 1L }");
    project.run(&["baseline", "--enable", "unused-definition"]);
    project.run(&["baseline", "--prune"]);
    assert!(project.read(BASELINE).contains("unused-definition"));
}
