//! `koinlint diff` on small Git repositories.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::{CHECKOUT, PRICING, Project, Run, SHOP};

fn git(project: &Project, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command
        .current_dir(&project.folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]);
    let run = Run::of(command.args(arguments));
    assert_eq!(run.status, 0, "git {arguments:?}: {}", run.stderr);
    run.stdout
}

fn commit(project: &Project) {
    git(project, &["add", "-A"]);
    git(project, &["commit", "-qm", "Change", "--allow-empty"]);
}

fn committed(project: Project) -> Project {
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    project
}

fn change(project: &Project, arguments: &[&str]) -> Value {
    let run = project.run(&[&["diff", "--format", "json"], arguments].concat());
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no change: {}", run.stderr))
}

/// Each definition's change, its simple key and what differs.
fn definitions(change: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let key = it["key"].as_str().unwrap().rsplit('.').next().unwrap();
        format!("{} {key} {}", it["change"].as_str().unwrap(), it["changes"])
    };
    change["definitions"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn assert_unchanged(project: &Project) {
    let run = project.run(&["diff", "main"]);
    assert!(run.stdout.starts_with("No change to the Koin graph · since main"), "{}{}", run.stdout, run.stderr);
    assert_eq!(run.status, 0);
}

#[test]
fn definitions_are_added_removed_and_changed() {
    let project = committed(Project::whole_sample());
    project.replace(
        PRICING,
        "single { Taxes() }",
        "factory { Taxes() } bind Any::class\n    single(createdAtStart = true) { Coupons(get()) }",
    );
    project.replace(PRICING, "class Taxes", "class Coupons(val basket: shop.checkout.Basket)\nclass Taxes");
    project.replace(PRICING, "import org.koin.dsl.module", "import org.koin.dsl.*");
    let change = change(&project, &["main"]);
    let expected = [
        "added Coupons {}",
        r#"changed Basket {"start_up":{"added":[":app"],"removed":[]}}"#,
        r#"changed Taxes {"bindings":{"added":["kotlin.Any"],"removed":[]},"kind":{"after":"factory","before":"single"}}"#,
    ];
    assert_eq!(definitions(&change), expected);
    let added = &change["definitions"][0];
    assert_eq!(
        [&added["file"], &added["applications"], &added["start_up"]],
        [&json!(PRICING), &json!([":app"]), &json!(true)]
    );
    let edge = &change["project_edges"][0];
    assert_eq!([&edge["change"], &edge["from"], &edge["to"]], ["added", ":pricing", ":checkout"]);

    commit(&project);
    git(&project, &["checkout", "-q", "HEAD~", "--", "."]);
    assert_eq!(definitions(&self::change(&project, &["main"]))[0], "removed Coupons {}");
}

#[test]
fn a_key_that_another_definition_answers_is_told() {
    let project = committed(Project::whole_sample());
    project.replace(SHOP, "modules(", "modules(module { }, ");
    project.replace(SHOP, "import ", "import org.koin.dsl.module\nimport shop.pricing.Prices\nimport ");
    assert_unchanged(&project);
    project.write(
        SHOP,
        project.read(SHOP)
            + "\nclass Sale : Prices(shop.pricing.Taxes())\nval sale = module { single<Prices> { Sale() } }\n",
    );
    project.replace(SHOP, "pricingModule) }", "pricingModule, sale) }");
    let change = change(&project, &["main"]);
    let reroute = &change["rerouted"][0];
    assert_eq!(
        [&reroute["key"], &reroute["before"]["file"], &reroute["after"]["file"]],
        ["shop.pricing.Prices", PRICING, SHOP]
    );
    assert_eq!((&reroute["applications"], &reroute["lookups"][0]["file"]), (&json!([":app"]), &json!(CHECKOUT)));

    let run = project.run(&["diff", "main", "--format", "markdown"]);
    for expected in
        ["`Prices`: now `Sale`, was `Prices` at `PricingModule.kt:11`; 1 lookup in `:app`", "```mermaid", "==>|now|"]
    {
        assert!(run.stdout.contains(expected), "`{expected}` is not in:\n{}", run.stdout);
    }
    assert_eq!(run.status, 0);
}

#[test]
fn only_a_new_error_fails() {
    let project = committed(Project::sample());
    assert_unchanged(&project);
    project.replace(CHECKOUT, "class Basket", "class Basket(val prices: Prices)");
    let run = project.run(&["diff", "main"]);
    assert!(
        run.stdout.contains("for parameter `prices` of `Basket`") && !run.stdout.contains("of `Checkout`"),
        "{}",
        run.stdout
    );
    assert_eq!(run.status, 1);

    project.replace(PRICING, "single(named(\"eu\"))", "single");
    let change = change(&project, &["main"]);
    assert_eq!((&change["new"], &change["fixed"][0]["type"]), (&json!([]), &json!("shop.pricing.Prices")));
}

#[test]
fn moving_and_reformatting_change_nothing() {
    let project = committed(Project::sample());
    project.write(
        CHECKOUT,
        format!("\u{feff}// Moved down.\n\n{}", project.read(CHECKOUT).replace("{ ", "{\n").replace('\n', "\r\n")),
    );
    assert_unchanged(&project);
    project.rename(PRICING, "pricing/src/main/java/elsewhere/Renamed.kt");
    assert_unchanged(&project);
    for file in [CHECKOUT, SHOP, "pricing/src/main/java/elsewhere/Renamed.kt"] {
        project.write(
            file,
            project.read(file).replace("shop.checkout", "shop.till").replace("shop.pricing", "shop.money"),
        );
    }
    assert_unchanged(&project);
}

#[test]
fn a_module_that_is_no_longer_loaded_is_one_line() {
    let project = committed(Project::whole_sample());
    project.replace(SHOP, ", pricingModule)", ")");
    let run = project.run(&["diff", "main"]);
    assert!(run.stdout.contains("- 2 definitions no longer loaded: Taxes, Prices; in :app"), "{}", run.stdout);
    assert_eq!(run.status, 1);
}

#[test]
fn definitions_whose_needs_change_alike_are_one_line() {
    let project = committed(Project::whole_sample());
    project.replace(CHECKOUT, "class Basket", "class Basket(val taxes: shop.pricing.Taxes)");
    project.replace(CHECKOUT, "class CartPresenter(", "class CartPresenter(val taxes: shop.pricing.Taxes, ");
    project.replace(CHECKOUT, "{ Checkout(get()) }", "{ get<shop.pricing.Taxes>(); Checkout(get()) }");
    let text = project.run(&["diff", "main"]).stdout;
    assert!(text.contains("~ Basket, Checkout, CartPresenter: now need Taxes\n"), "{text}");
}

#[test]
fn the_base_is_the_merge_base_and_the_working_tree_is_left_alone() {
    let project = committed(Project::whole_sample());
    git(&project, &["branch", "feature"]);
    project.replace(PRICING, "single { Taxes() }", "factory { Taxes() }");
    commit(&project);
    git(&project, &["checkout", "-q", "feature"]);
    project.write(".gitignore", "Generated.kt");
    project.write("app/src/main/kotlin/Generated.kt", "val generated = org.koin.dsl.module { single { 1 } }");
    let state = || (std::fs::read(project.path(".git/index")).unwrap(), project.read(PRICING));
    let before = state();
    assert_unchanged(&project);
    assert_eq!(definitions(&change(&project, &["main", "--no-merge-base"])).len(), 1);
    assert_eq!(state(), before);

    project.write(
        "app/src/main/kotlin/Untracked.kt",
        "import org.koin.dsl.module\nval more = module { single { \"text\" } }",
    );
    assert_eq!(definitions(&change(&project, &["main"])), ["added String {}"]);
    assert_eq!(definitions(&change(&project, &["main", "pricing"])), [""; 0]);
}

#[test]
fn a_base_without_koin_has_nothing() {
    let (project, sample) = (committed(Project::empty()), Project::sample());
    std::fs::rename(&sample.folder, project.path("android")).unwrap();
    let change = change(&project, &["main", "android"]);
    assert_eq!((&change["applications"]["added"], definitions(&change).len()), (&json!([":app"]), 5));
    assert_eq!(change["new"][0]["file"], CHECKOUT);
}

#[test]
fn a_submodule_is_read_at_its_old_commit() {
    let (library, project) = (Project::empty(), Project::whole_sample());
    std::fs::remove_dir(&library.folder).unwrap();
    std::fs::rename(project.path("pricing"), &library.folder).unwrap();
    let (library, project) = (committed(library), committed(project));
    git(&project, &["submodule", "add", "-q", library.folder.to_str().unwrap(), "pricing"]);
    commit(&project);
    assert_unchanged(&project);
    project.replace(PRICING, "single { Taxes() }", "factory { Taxes() }");
    git(&project, &["-C", "pricing", "commit", "-qam", "Change"]);
    assert_eq!(
        definitions(&change(&project, &["main"])),
        [r#"changed Taxes {"kind":{"after":"factory","before":"single"}}"#]
    );
}

#[test]
fn what_git_cannot_give_is_explained() {
    Project::sample().run(&["diff", "main"]).assert_refused("needs a Git repository");
    let project = committed(Project::sample());
    project.run(&["diff", "mian"]).assert_refused("there is no revision `mian`");
    project.run(&["diff", "--", "--output=x"]).assert_refused("there is no revision `--output=x`");

    commit(&project);
    let clone = Project::empty();
    git(&clone, &["clone", "-q", "--depth", "1", "--no-local", project.folder.to_str().unwrap(), "."]);
    clone.run(&["diff", "HEAD~"]).assert_refused("this clone is shallow; run `git fetch --unshallow`");
    git(&project, &["checkout", "-q", "--orphan", "other"]);
    git(&project, &["commit", "-qm", "Another history"]);
    project.run(&["diff", "main"]).assert_refused("share no commit");
}

#[test]
fn markdown_fits_a_comment_and_names_stay_text() {
    let project = committed(Project::whole_sample());
    let definitions: String = (0..3000)
        .map(|it| format!("single(named(\"`<img src=x> @team{it}\")) {{ Prices(get(named(\"{it}\"))) }}\n"))
        .collect();
    project.replace(PRICING, "single { Taxes() }", &format!("single {{ Taxes() }}\n{definitions}"));
    let text = project.run(&["diff", "main", "--format", "markdown"]).stdout;
    assert!(text.len() < 65_536 && text.contains("and 2,975 more lines"), "{text}");
    let (prose, picture) = text.split_once("```mermaid").unwrap();
    assert!(prose.lines().flat_map(|line| line.split('`').step_by(2)).all(|words| !words.contains("<img")), "{prose}");
    assert!(!picture.contains("<img") && picture.lines().count() < 70, "{picture}");
}
