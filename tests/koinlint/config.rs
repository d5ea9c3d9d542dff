//! `koinlint.toml`, and `@Suppress` on custom checks.

use serde_json::json;

use crate::attributes::NO_FACTORIES;
use crate::project::{CHECKOUT, Project, SHOP, findings};

pub const CONFIG: &str = "koinlint.toml";
const MISSING_PRICES: &str = "missing-binding shop.pricing.Prices";

/// The sample, with a second application `:app-wear` that has the same fault.
pub fn two_applications() -> Project {
    let project = Project::sample();
    project.write("settings.gradle.kts", project.read("settings.gradle.kts") + "\ninclude(\":app-wear\")\n");
    project.write("app-wear/build.gradle.kts", project.read("app/build.gradle.kts"));
    project.write("app-wear/src/main/kotlin/Wear.kt", project.read(SHOP).replace("package shop", "package wear"));
    project
}

#[test]
fn severities_are_set_for_all_or_for_one_application() {
    let project = two_applications();
    project.write(CONFIG, "\u{feff}[checks]\r\nmissing-binding = 'warning'\r\n");
    assert_eq!((project.run(&["check"]).status, &project.verdict()["findings"][0]["severity"]), (0, &json!("warning")));

    project.write(CONFIG, "[application.':app']\nchecks.missing-binding = 'off'");
    assert_eq!(project.verdict()["findings"][0]["applications"], json!([":app-wear"]));

    project.write(CONFIG, "checks.missing-binding = 'off'\n[application.':app']\nchecks.missing-binding = 'note'");
    let finding = &project.verdict()["findings"][0];
    assert_eq!((&finding["severity"], &finding["applications"]), (&json!("note"), &json!([":app"])));
    assert_eq!(project.run(&["check", "--enable", "missing-binding"]).status, 1);
}

#[test]
fn an_excluded_file_is_not_reported_and_still_provides() {
    let project = two_applications();
    project.write(CONFIG, "exclude = ['checkout/']");
    assert!(findings(&project.verdict()).is_empty());
    project.write(CONFIG, "exclude = ['app-wear', '*.kt']");
    assert_eq!(project.verdict()["findings"][0]["applications"], json!([":app"]));
    project.write(CONFIG, "application.':app'.exclude = ['**/Checkout*.kt']");
    assert_eq!(project.verdict()["findings"][0]["applications"], json!([":app-wear"]));
}

#[test]
fn a_provided_type_counts_as_resolved() {
    let project = two_applications();
    project.write(CONFIG, "provided = ['shop.pricing.*']");
    let verdict = project.verdict();
    assert_eq!((&verdict["findings"], &verdict["summary"]["resolved"]), (&json!([]), &verdict["summary"]["lookups"]));
    project.write(CONFIG, "provided = ['shop.*', 'shop.pricing.Prices @us']");
    assert_eq!(findings(&project.verdict()), [MISSING_PRICES]);
    project.write(CONFIG, "application.':app'.provided = ['shop.pricing.Prices']");
    assert_eq!(project.verdict()["findings"][0]["applications"], json!([":app-wear"]));
}

#[test]
fn an_extra_application_is_checked_like_any_other() {
    let project = Project::whole_sample();
    let extra =
        |folder: &str, module: &str| format!("[extra-application.kiosk]\nsources = '{folder}'\nmodules = ['{module}']");
    project.write(CONFIG, extra("checkout/src/main/kotlin", "shop.checkout.checkoutModule"));
    let verdict = project.verdict();
    assert_eq!(findings(&verdict), [MISSING_PRICES]);
    assert_eq!(verdict["findings"][0]["applications"], json!([":checkout kiosk"]));
    assert_eq!(
        (&verdict["applications"][0]["name"], &verdict["applications"][1]["file"]),
        (&json!(":app"), &json!(CONFIG))
    );
    assert!(project.run(&["check"]).stdout.contains("In: :checkout kiosk"));

    project.write(CONFIG, extra("checkout/src/main/kotlin", "checkoutModule"));
    project.run(&["check"]).assert_refused("did you mean `shop.checkout.checkoutModule`?");
    project.write(CONFIG, extra("chekout/src/main/kotlin", "shop.checkout.checkoutModule"));
    project.run(&["check"]).assert_refused("no folder of production sources");
}

#[test]
fn mistakes_are_refused_with_a_suggestion() {
    let project = Project::sample();
    for (text, message) in [
        ("\nexlude = []", "koinlint.toml:2: unknown key `exlude`; did you mean `exclude`?"),
        ("[application.':app']\nprovide = []", "did you mean `provided`?"),
        ("checks.missing-binding = 'warnin'", "did you mean `warning`?"),
        ("checks.missing-bindings = 'off'", "koinlint.toml: there is no check `missing-bindings`; did you mean"),
        ("[application.':apq']", "did you mean `:app`?"),
        ("expected-applications = [':app', ':wearable']", "the application `:wearable` was not found"),
        ("exclude = ['a[']", "koinlint.toml:1: error parsing glob"),
        ("exclude = 'a'", "koinlint.toml:1: invalid type"),
        ("[checks", "koinlint.toml:1: "),
        ("rules = ['absent']", "cannot read the rules in"),
        ("baseline = 'absent.tsv'", "cannot read the baseline"),
    ] {
        project.write(CONFIG, text);
        project.run(&["check"]).assert_refused(message);
    }
    project.run(&["check", "--config", "other.toml"]).assert_refused("cannot read other.toml");
}

#[test]
fn a_custom_check_is_configured_suppressed_and_baselined() {
    let project = Project::whole_sample();
    project.write("checks/no-factories.dl", NO_FACTORIES);
    project.write(CONFIG, "rules = ['checks']\nchecks.no-factories = 'error'");
    assert_eq!(project.run(&["check"]).status, 1);
    assert_eq!(project.run(&["explain", "no-factories"]).status, 0);
    project.run(&["baseline"]);
    assert_eq!(project.verdict()["silenced"]["baselined"], 1);

    project.replace(CHECKOUT, "factoryOf(::", "@Suppress(\"no-factories\") factoryOf(::");
    let run = project.run(&["check", "--no-baseline"]);
    assert!(run.status == 0 && run.stdout.contains("1 suppressed"), "{}", run.stdout);
}

#[test]
fn a_starter_for_tests_is_listed_may_have_a_section_and_is_checked_if_expected() {
    let project = Project::whole_sample();
    let module = "org.koin.dsl.module { single { Probe(get()) } }";
    let starter =
        format!("class Probe(val port: Int)\nval testKoin = org.koin.dsl.koinApplication {{ modules({module}) }}");
    project.write("app/src/main/kotlin/Probe.kt", starter);
    assert!(project.run(&["apps"]).stdout.contains("Not checked: :app testKoin"));
    project.write("koinlint.toml", "[application.\":app testKoin\"]\nprovided = []");
    assert_eq!(project.run(&["check"]).status, 0);
    project.write("koinlint.toml", "expected-applications = [\":app testKoin\"]");
    assert_eq!(project.run(&["check"]).status, 1);
}
