//! `--app`, `--project` and a project's folder pick from the whole verdict, and change no finding.

use serde_json::{Value, json};

use crate::project::{CHECKOUT, PRICING, Project, Run, SHOP, findings};

/// `Till` cannot be built in the release variants, where no code asks for it.
fn variants() -> Project {
    let project = Project::empty();
    project.write(
        "build.gradle.kts",
        r#"plugins { id("com.android.application") }
android { flavorDimensions += "tier"; productFlavors { create("free"); create("paid") } }"#,
    );
    let manifest = r#"<manifest xmlns:android="http://schemas.android.com/apk/res/android">
<application android:name="shop.Shop"/></manifest>"#;
    project.write("src/main/AndroidManifest.xml", manifest);
    let header = "package shop\nimport org.koin.core.context.startKoin\nimport org.koin.dsl.module\n";
    let shop = "class Prices\nclass Till(val prices: Prices)\nval tills = module { single { Till(get()) } }\n\
                class Shop : android.app.Application() { override fun onCreate() { startKoin { modules(tills, prices) } } }";
    project.write("src/main/kotlin/Shop.kt", format!("{header}{shop}"));
    project.write("src/debug/kotlin/Prices.kt", format!("{header}val prices = module {{ single {{ Prices() }} }}"));
    project.write("src/release/kotlin/Prices.kt", format!("{header}val prices = module {{ }}"));
    project
}

fn verdict(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no verdict: {}", run.stderr))
}

fn run_in(project: &Project, folder: &str, arguments: &[&str]) -> Run {
    Run::of(project.command(arguments).current_dir(project.path(folder)))
}

#[test]
fn app_matches_in_any_case_and_changes_no_finding() {
    let project = variants();
    let whole = project.verdict();
    assert_eq!(whole["findings"][0]["severity"], "warning");
    for part in ["release", "Release", "RELEASE"] {
        let run = project.run(&["check", "--app", part, "--format", "json"]);
        assert_eq!(verdict(&run)["findings"], whole["findings"]);
        assert_eq!(verdict(&run)["applications"].as_array().unwrap().len(), 2);
        assert_eq!((run.status, run.stderr.as_str()), (0, "note: `--app` picked : [freeRelease, paidRelease]\n"));
    }
    let debug = project.run(&["check", "--app", "debug"]).stdout;
    assert!(debug.starts_with("No findings in 2 applications") && debug.contains("1 finding elsewhere"), "{debug}");

    project.run(&["baseline"]);
    assert_eq!(project.run(&["check", "--app", "release", "--fail-on", "warning"]).status, 0);
}

#[test]
fn why_and_graph_show_only_the_picked_applications() {
    let project = variants();
    let story = |part| verdict(&project.run(&["why", "Prices", "--app", part, "--format", "json"]))[0].clone();
    assert_eq!(story("release")["failures"][0]["finding"]["severity"], "warning");
    assert_eq!(story("release")["providers"][0]["state"], "unloaded");
    assert_eq!(story("paiddebug")["providers"][0]["applications"], json!([": [paidDebug]"]));
    assert_eq!(story("paiddebug")["failures"], json!([]));

    let drawing = |part| project.run(&["graph", "--app", part, "--format", "json"]).stdout;
    assert!(drawing("release").contains("\"missing\"") && !drawing("debug").contains("\"missing\""));
    assert!(drawing("debug").contains("src/debug") && !drawing("debug").contains("Release"));
}

#[test]
fn project_reports_what_stands_in_a_library() {
    let project = Project::sample();
    let check = |name| project.run(&["check", "--project", name, "--format", "json"]);
    assert_eq!(verdict(&check(":checkout"))["findings"], project.verdict()["findings"]);
    assert_eq!([":checkout", ":app", ":pricing"].map(|name| check(name).status), [1, 1, 0]);
    assert_eq!(verdict(&check(":pricing"))["summary"]["definitions"], 2);
}

#[test]
fn a_projects_folder_is_checked_as_a_part_of_its_build() {
    let project = Project::whole_sample();
    assert_eq!(findings(&verdict(&run_in(&project, "checkout", &["check", "--format", "json"]))), [""; 0]);

    let project = Project::sample();
    let whole = project.verdict()["findings"][0].clone();
    for (folder, file) in
        [("checkout", "src/main/kotlin/CheckoutModule.kt"), ("checkout/src/main", "kotlin/CheckoutModule.kt")]
    {
        let run = run_in(&project, folder, &["check", "--format", "json"]);
        let finding = &verdict(&run)["findings"][0];
        assert_eq!([&finding["fingerprint"], &finding["severity"]], [&whole["fingerprint"], &whole["severity"]]);
        assert_eq!((finding["file"].as_str(), run.status), (Some(file), 1));
    }
    let finding = &verdict(&project.run(&["check", "checkout", "--format", "json"]))["findings"][0];
    assert_eq!(finding["related"][1]["file"], format!("../{PRICING}"));
    assert_eq!(project.run(&["check", "pricing"]).status, 0);

    project.run(&["baseline"]);
    assert_eq!(run_in(&project, "checkout", &["check"]).status, 0);
}

#[test]
fn a_folders_own_configuration_holds_for_it() {
    let project = Project::sample();
    project.write("checkout/koinlint.toml", "exclude = [\"src/main\"]");
    assert_eq!([".", "checkout"].map(|folder| project.run(&["check", folder]).status), [1, 0]);
}

#[test]
fn a_folder_that_the_build_does_not_include_is_checked_alone() {
    let project = Project::sample();
    let start = "import org.koin.core.context.startKoin\nfun main() { startKoin { }.koin.get<Demo>() }\nclass Demo";
    project.write("docs/demo/build.gradle.kts", "");
    project.write("docs/demo/src/main/kotlin/Demo.kt", start);
    project.write("docs/loose/Demo.kt", start);
    for folder in ["docs/demo", "docs/loose"] {
        assert_eq!(findings(&verdict(&project.run(&["check", folder, "--format", "json"]))), ["missing-binding Demo"]);
    }
}

#[test]
fn a_maven_module_is_checked_with_its_siblings() {
    let project = Project::empty();
    let pom = |name: &str, rest: &str| {
        format!("<project><groupId>g</groupId><artifactId>{name}</artifactId>{rest}</project>")
    };
    let uses = |name| {
        format!(
            "<dependencies><dependency><groupId>g</groupId><artifactId>{name}</artifactId></dependency></dependencies>"
        )
    };
    let modules = "<modules><module>app</module><module>checkout</module><module>pricing</module></modules>";
    project.write("pom.xml", pom("shop", modules));
    project.write("app/pom.xml", pom("app", &uses("checkout")));
    project.write("checkout/pom.xml", pom("checkout", &uses("pricing")));
    project.write("pricing/pom.xml", pom("pricing", ""));
    let sample = Project::sample();
    [SHOP, CHECKOUT, PRICING].into_iter().for_each(|file| project.write(file, sample.read(file)));
    assert_eq!(["checkout", "pricing"].map(|folder| project.run(&["check", folder]).status), [1, 0]);
}

#[test]
fn reports_for_code_hosts_have_paths_from_the_repositorys_root() {
    let (project, sample) = (Project::empty(), Project::sample());
    std::fs::create_dir(project.path(".git")).unwrap();
    std::fs::rename(&sample.folder, project.path("android")).unwrap();
    for folder in [".", "android", "android/checkout"] {
        for format in ["sarif", "github", "gitlab"] {
            let report = run_in(&project, folder, &["check", "--format", format]).stdout;
            let is_whole = ['"', '='].iter().any(|start| report.contains(&format!("{start}android/{CHECKOUT}")));
            assert!(is_whole, "{format} in {folder}: {report}");
        }
    }
}
