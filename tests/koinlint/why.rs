//! `why` and its proofs.

use serde_json::{Value, json};

use crate::project::{CHECKOUT, PRICING, Project, SHOP};

fn stories(project: &Project, class: &str) -> Value {
    serde_json::from_str(&project.run(&["why", class, "--format", "json"]).stdout).unwrap()
}

fn names(things: &Value) -> Vec<&str> {
    things.as_array().unwrap().iter().map(|thing| thing["name"].as_str().unwrap()).collect()
}

#[test]
fn it_tells_the_provider_its_includes_what_it_overrides_and_who_needs_it() {
    let project = Project::whole_sample();
    project.replace(SHOP, "checkoutModule, pricingModule)", "checkoutModule)");
    project.replace(
        CHECKOUT,
        "module {",
        "module { includes(shop.pricing.pricingModule); single { shop.pricing.Taxes() }",
    );
    let story = &stories(&project, "Taxes")[0];
    let [winner, loser] = [0, 1].map(|index| &story["providers"][index]);
    assert_eq!([&winner["state"], &winner["definition"]["file"]], ["provides", PRICING]);
    assert_eq!(names(&winner["loaded_through"])[1..], ["checkoutModule", "pricingModule"]);
    assert_eq!([&winner["loaded_through"][0]["file"], &winner["overrides"][0]["file"]], [SHOP, CHECKOUT]);
    assert_eq!([&loser["state"], &loser["overridden_by"][0]["file"]], ["overridden", PRICING]);
    assert_eq!(story["needed_by"][0]["chain"], json!(["CartScreen", "CartPresenter", "Checkout", "Prices"]));
}

#[test]
fn a_baseline_hides_no_failure() {
    let project = Project::sample();
    assert_eq!([project.run(&["baseline"]).status, project.run(&["check"]).status], [0, 0]);
    assert_eq!(stories(&project, "CartPresenter")[0]["failures"][0]["finding"]["type"], "shop.pricing.Prices");
}

#[test]
fn it_names_the_step_that_fails() {
    let project = Project::sample();
    let failure = &stories(&project, "shop.checkout.CartPresenter")[0]["failures"][0];
    assert_eq!(failure["chain"], json!(["CartPresenter", "Checkout"]));
    assert_eq!(failure["finding"]["type"], "shop.pricing.Prices");
    let status = |class| project.run(&["why", class]).status;
    assert_eq!(["CartPresenter", "Prices", "Prices @eu", "Basket"].map(status), [1, 1, 0, 0]);
    project.run(&["why", "Baskett"]).assert_refused("did you mean `Basket`?");
}

#[test]
fn it_tells_an_unloaded_definition_and_a_class_behind_an_interface() {
    let project = Project::whole_sample();
    project.replace(SHOP, "checkoutModule, pricingModule)", "checkoutModule)");
    project.replace(CHECKOUT, "class Basket", "open class Basket\nclass BigBasket : Basket()");
    project.replace(CHECKOUT, "singleOf(::Basket)", "single<Basket> { BigBasket() }");
    let provider = &stories(&project, "Prices")[0]["providers"][0];
    assert_eq!((&provider["state"], names(&provider["modules"])), (&json!("unloaded"), vec!["pricingModule"]));
    assert!(project.run(&["why", "BigBasket"]).stderr.contains("can be asked for only as `Basket`"));
}

#[test]
fn it_tells_how_a_lookup_does_without_a_definition() {
    let project = Project::sample();
    project.replace(
        CHECKOUT,
        "factoryOf(::CartPresenter)",
        "factory { CartPresenter(get(), get { parametersOf(Prices(Taxes())) }) }",
    );
    project.replace(
        CHECKOUT,
        "import shop",
        "import org.koin.core.parameter.parametersOf\nimport shop.pricing.Taxes\nimport shop",
    );
    assert_eq!(stories(&project, "Prices")[0]["needed_by"][0]["remarks"], json!(["a `parametersOf` passes it"]));
    assert_eq!(project.run(&["why", "Prices"]).status, 0);
}

#[test]
fn a_proof_goes_down_to_source_lines() {
    let project = Project::sample();
    let proof = |subject| project.run(&["why", "--proof", subject]).stdout;
    for (subject, expected) in [
        ("Prices", "single { Checkout(get()) }"),
        ("Prices", "!visible(:app, _root_, Prices, _)"),
        ("Taxes", "startKoin { modules(checkoutModule, pricingModule) }"),
        (r#"provides(d, "shop.checkout.Basket"), call_site(c), reaches(_, c, d)"#, "by inject()"),
    ] {
        assert!(proof(subject).contains(expected), "`{expected}` is not in:\n{}", proof(subject));
    }
    project.run(&["why", "--proof", r#"definition(_, "worker")"#]).assert_refused("does not hold");
}

#[test]
fn a_proof_and_apps_say_why_something_is_an_application() {
    let project = Project::whole_sample();
    let apps = project.run(&["apps"]).stdout;
    assert!(apps.contains("is an application because it is a `main` function"), "{apps}");
    let proof = project.run(&["why", "--proof", "application_reason(name, why)"]).stdout;
    assert!(proof.contains("main_function(") && proof.contains("rules/apps/selection.dl"), "{proof}");
}
