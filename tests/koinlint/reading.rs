//! Output that a person reads, and the settings that a team shares.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::project::{CHECKOUT, Project};

/// Twelve classes that are looked up, in two modules that `storage` includes and nothing loads.
fn without_an_include() -> Project {
    let each =
        |range: std::ops::Range<u32>, line: &str| String::from_iter(range.map(|n| line.replace('#', &n.to_string())));
    let (project, definition) = (Project::empty(), "single { Table#() }\n");
    let code = format!(
        "package shop\nimport org.koin.dsl.module\n{}val disk = module {{\n{}}}\nval cloud = module {{\n{}}}\n\
         val storage = module {{ includes(disk, cloud) }}\nval shop = module {{\n{}}}\n\
         fun main() {{ org.koin.core.context.startKoin {{ modules(shop) }} }}\n",
        each(0..12, "class Table#\nclass Reader#(val table: Table#)\n"),
        each(0..6, definition),
        each(6..12, definition),
        each(0..12, "single { Reader#(get()) }\n"),
    );
    project.write("Shop.kt", code);
    project
}

#[test]
fn one_cause_is_shown_once_with_what_it_breaks() {
    let text = without_an_include().run(&["check"]).stdout;
    assert!(text.contains("`storage` is not loaded, which gives 12 findings"), "{text}");
    assert!(text.contains("Breaks: `Table0` at Shop.kt:") && text.contains("Help: add `storage`"), "{text}");
    assert!(text.matches("[missing-binding]").count() == 1 && text.lines().count() < 30, "{text}");
    let diff = without_an_include().run(&["check", "--diff"]).stdout;
    assert!(diff.contains("modules(shop, storage)"), "{diff}");
    let last = text.lines().last().unwrap();
    assert!(last.contains("12 fixable with --fix ·") && last.contains("`koinlint explain missing-binding`"), "{last}");
}

#[test]
fn short_has_one_line_for_each_finding() {
    let run = Project::sample().run(&["check", "--format", "short"]);
    let message = "nothing provides `Prices`: it is defined only under a qualifier";
    assert_eq!((run.status, run.stdout), (1, format!("{CHECKOUT}:14:23: error[missing-binding]: {message}\n")));
}

#[test]
fn watch_fits_the_screen() {
    let project = Project::empty();
    let lookups = String::from_iter((0..40).map(|n| format!("interface A{n}\nval a{n}: A{n} = koin.get()\n")));
    project.write(
        "Shop.kt",
        format!("val koin = org.koin.core.context.startKoin {{ }}.koin\nfun main() {{ koin }}\n{lookups}"),
    );
    let mut command = project.command(&["watch"]);
    let mut watch = command.env("LINES", "12").env("COLUMNS", "200").stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let above_summary: Vec<_> = lines.take_while(|line| !line.ends_with(" ms")).collect();
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert_eq!((above_summary.len(), above_summary[9].as_str()), (10, "and 31 more findings"), "{above_summary:?}");
}

#[test]
fn a_project_stands_for_all_its_variants_and_apps_lists_them_as_json() {
    let project = Project::empty();
    let flavors = "android { flavorDimensions += \"store\"; productFlavors { create(\"foss\"); create(\"play\") } }";
    project.write("settings.gradle.kts", "include(\":phone\")");
    project.write("phone/build.gradle.kts", format!("plugins {{ id(\"com.android.application\") }}\n{flavors}\n"));
    let start = "org.koin.core.context.startKoin { }.koin.get<Prices>()";
    let code =
        format!("interface Prices\nclass Shop : android.app.Application() {{ override fun onCreate() {{ {start} }} }}");
    project.write("phone/src/main/kotlin/Shop.kt", code);
    assert!(project.run(&["check"]).stdout.contains("In: :phone\n"));

    let apps: Value = serde_json::from_str(&project.run(&["apps", "--format", "json"]).stdout).unwrap();
    let first = &apps["applications"][0];
    assert_eq!(apps["applications"].as_array().unwrap().len(), 4);
    assert_eq!([&first["project"], &first["variant"], &first["platform"]], [":phone", "fossDebug", "android"]);
}

#[test]
fn the_configuration_sets_what_fails_and_which_version_runs() {
    let project = Project::sample();
    project.write("koinlint.toml", "fail-on = 'warning'\nchecks.missing-binding = 'warning'");
    assert_eq!([project.run(&["check"]).status, project.run(&["check", "--fail-on", "error"]).status], [1, 0]);

    for version in [env!("CARGO_PKG_VERSION"), ">=0.1, <99"] {
        project.write("koinlint.toml", format!("required-version = '{version}'"));
        assert_eq!(project.run(&["check"]).status, 1);
    }
    project.write("koinlint.toml", "a-later-key = true\nrequired-version = '>=99'");
    project.run(&["check"]).assert_refused("but this is koinlint");
    project.write("koinlint.toml", "required-version = 'newest'");
    project.run(&["check"]).assert_refused("`required-version` must be like");
}
