//! An application is never lost, and a run that checked nothing does not pass.

use crate::project::{Project, SHOP, findings};

const LAUNCHED: &str =
    "package shop\nimport shop.checkout.checkoutModule\nfun main() = framework.launch(checkoutModule)\n";

/// The sample, with its application moved to a folder.
fn with_application_in(folder: &str) -> Project {
    let project = Project::sample();
    project.rename("app", folder);
    project.replace("settings.gradle.kts", "\":app\"", &format!("\":{}\"", folder.replace('/', ":")));
    project
}

#[track_caller]
fn assert_fault_is_an_error(project: &Project) {
    let verdict = project.verdict();
    assert_eq!(findings(&verdict), ["missing-binding shop.pricing.Prices"]);
    assert_eq!(verdict["findings"][0]["severity"], "error");
}

#[test]
fn an_included_project_is_read_in_any_folder() {
    for folder in ["bin/app", "out/jvm/app", "target/app", "build/app", "tests/app", ".tools/app"] {
        let project = with_application_in(folder);
        project.write("Checks.dl", "");
        project.write(&format!("{folder}/build/generated/Stale.kt"), "fun broken( {");
        assert_fault_is_an_error(&project);
    }
}

#[test]
fn a_fault_in_one_of_many_variants_is_found_and_too_many_are_refused() {
    let project = Project::empty();
    let script = |brands: usize| {
        let brands: String = (0..brands).map(|it| format!("create(\"b{it}\") {{ dimension = \"brand\" }}\n")).collect();
        let stores =
            ["play", "web", "huawei"].map(|it| format!("create(\"{it}\") {{ dimension = \"store\" }}\n")).concat();
        format!(
            "plugins {{ id(\"com.android.application\") }}\n\
             android {{ flavorDimensions(\"brand\", \"store\"); productFlavors {{ {brands}{stores} }} }}"
        )
    };
    project.write("build.gradle.kts", script(11));
    project.write(
        "src/main/kotlin/Shop.kt",
        "import org.koin.core.context.startKoin\nclass Shop : android.app.Application() { override fun onCreate() { startKoin { } } }",
    );
    project.write(
        "src/b0Web/kotlin/Till.kt",
        "import org.koin.core.component.*\nclass Prices\nclass Till : KoinComponent { val prices: Prices = get() }",
    );
    let verdict = project.verdict();
    assert_eq!(verdict["applications"].as_array().unwrap().len(), 66);
    assert_eq!(verdict["findings"][0]["applications"], serde_json::json!([": [b0WebDebug]", ": [b0WebRelease]"]));

    project.write("build.gradle.kts", script(400));
    project.run(&["check"]).assert_refused("build.gradle.kts: the project has more than 2048 Android variants");
}

#[test]
fn a_program_without_a_start_is_no_pass_until_its_modules_are_named() {
    let project = Project::sample();
    project.write(SHOP, LAUNCHED);
    project.run(&["check"]).assert_refused(&format!("the program at {SHOP}:3:5 uses Koin, but no start"));
    project.run(&["baseline"]);
    project.run(&["check"]).assert_refused("`extra-application`");

    let extra =
        "[extra-application.shop]\nsources = \"app/src/main/kotlin\"\nmodules = [\"shop.checkout.checkoutModule\"]";
    project.write("koinlint.toml", extra);
    assert_eq!(project.run(&["check"]).status, 1);
}

#[test]
fn an_android_application_without_a_start_is_no_pass() {
    let project = Project::sample();
    project.write(SHOP, "package shop\nclass Shop : framework.KoinApplication()\n");
    assert_eq!(project.run(&["check"]).status, 0, "without a `main` these are libraries");
    project.write(
        "app/build.gradle.kts",
        "plugins { id(\"com.android.application\") }\ndependencies { api(project(\":checkout\")) }",
    );
    project.run(&["check"]).assert_refused("the program at app/build.gradle.kts:1:1 uses Koin");
}

#[test]
fn sources_that_cannot_be_read_or_define_nothing_are_no_pass() {
    let project = Project::empty();
    project.write("Shop.kt", "import org.koin.dsl.module\nval shop = module { single { \"open }\n");
    project.run(&["check"]).assert_refused("no source that uses Koin can be read");
    project.write(
        "Shop.kt",
        "import org.koin.core.component.*\nclass Till : KoinComponent { val till: Till by inject() }",
    );
    project.run(&["check"]).assert_refused("there are lookups but no definition");
}

#[test]
fn a_project_that_was_not_read_is_named() {
    let project = Project::whole_sample();
    project.write("settings.gradle.kts", project.read("settings.gradle.kts") + "include(\":kiosk\")\n");
    let run = project.run(&["check"]);
    assert!(run.stdout.contains("`:kiosk` has no file in `kiosk`") && run.stdout.contains("At: settings.gradle.kts"));
    project.write("kiosk/build.gradle.kts", "");
    assert_eq!(findings(&project.verdict()), [""; 0]);
}

#[test]
fn generated_files_among_the_sources_must_be_current() {
    let (project, file) = (Project::empty(), "src/main/kotlin/Shop.kt");
    project.write(
        file,
        "package shop\nimport org.koin.core.annotation.*\n@Module @ComponentScan class Shop\n@Single class Till\n",
    );
    let generate = || assert_eq!(project.run(&["generate", "--out", "."]).status, 0);
    generate();
    assert_eq!(project.run(&["check"]).status, 0);
    project.replace(file, "class Till", "class Till(val prices: Prices)\nclass Prices");
    project.run(&["check"]).assert_refused("src/main/kotlin/shop/Shop.koinlint.kt is out of date");
    generate();
    assert_eq!(findings(&project.verdict()), ["missing-binding shop.Prices"]);

    project.write("src/main/kotlin/More.kt", "package more\n@org.koin.core.annotation.Module class More\n");
    project.run(&["check"]).assert_refused("more/More.koinlint.kt is out of date");
}

#[test]
fn rules_that_cannot_take_effect_are_refused() {
    let project = Project::whole_sample();
    project.write(".koinlint/rules/README.md", "");
    project.write("team/no-singles.datalog", "");
    assert_eq!(project.run(&["check"]).status, 0);
    project.run(&["check", "--rules", "team"]).assert_refused("there is no `.dl` file in team");
    project.write("koinlint.toml", "rules = [\"team\"]");
    project.run(&["check"]).assert_refused("there is no `.dl` file in");

    let rule = "@check(at = single, message = \"no\")\n.decl no_singles(single: Definition, severity: symbol)\n\
                no_singles(single, \"Error\") :- definition(single, \"single\").";
    project.write("team/no-singles.dl", rule);
    project.run(&["check"]).assert_refused("the check `no-singles` gives the severity `Error`");
}

#[test]
fn a_folder_without_koin_is_no_pass() {
    let project = Project::whole_sample();
    project.write("pricing/src/main/kotlin/plain/Money.kt", "package plain\nclass Money");
    project.run(&["check", "pricing/src/main/kotlin/plain"]).assert_refused("no use of Koin");
}

#[test]
fn a_main_that_is_typed_in_is_seen_by_a_live_analysis() {
    let library = "import org.koin.dsl.module\nval shop = module { single { 1 } }\n";
    let mut analysis = koinlint::fixture::Fixture::of_text(library).unwrap().analyse(&crate::fixtures::RULES).unwrap();
    for (text, count) in [(format!("{library}fun main() = launch(shop)"), 1), (library.to_owned(), 0)] {
        analysis.update(vec![extractor::FileChange { path: "Main.kt".to_owned(), text: Some(text) }]).unwrap();
        assert_eq!(koinlint::verdict::Verdict::of(&analysis).unwrap().findings.len(), count);
    }
}
