//! The everyday questions: `why` for a module, a project or a class, and the ready queries.

use serde_json::Value;

use crate::project::{CHECKOUT, PRICING, Project, SHOP};

fn report(project: &Project, name: &str) -> Value {
    let run = project.run(&["why", name, "--format", "json"]);
    serde_json::from_str::<Value>(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr))[0].take()
}

/// Each entry's name, and its remark up to the place in it.
fn entries(list: &Value) -> Vec<String> {
    let line = |entry: &Value| match entry["remark"].as_str() {
        Some(remark) => format!("{}: {}", entry["name"].as_str().unwrap(), remark.split(" (").next().unwrap()),
        None => entry["name"].as_str().unwrap().to_owned(),
    };
    let mut lines: Vec<_> = list.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

/// The rows of an answer, without places, sorted.
fn answer(project: &Project, goal: &str) -> Vec<String> {
    let run = project.run(&["query", goal, "--format", "tsv"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    let names = |line: &str| Vec::from_iter(line.split('\t').map(|cell| cell.split(" (").next().unwrap())).join(" ");
    let mut rows: Vec<_> = run.stdout.lines().skip(1).map(names).collect();
    rows.sort();
    rows
}

#[test]
fn a_module_and_its_project_tell_what_they_bring_in_and_what_would_break() {
    let project = Project::whole_sample();
    for name in ["pricingModule", "shop.pricing.pricingModule", ":pricing"] {
        let report = report(&project, name);
        assert_eq!(entries(&report["provides"]), ["Prices", "Taxes"], "{name}");
        assert_eq!(entries(&report["breaks"]), ["Checkout: needs Prices"], "{name}");
    }
    assert!(project.run(&["why", "pricingModule"]).stdout.contains("Without it, 1 lookup would fail"));
    project.run(&["why", "pricingModul"]).assert_refused("did you mean `pricingModule`?");
    project.run(&["why", "Cart"]).assert_refused("`CartScreen` or `CartPresenter`");
}

#[test]
fn what_another_module_includes_too_or_overrides_does_not_break() {
    let project = Project::whole_sample();
    project.replace(CHECKOUT, "module {", "module { includes(shop.pricing.pricingModule)");
    let checkout = report(&project, "checkoutModule");
    assert_eq!(entries(&checkout["includes"]), ["pricingModule"]);
    assert!(entries(&checkout["provides"]).contains(&"Prices: also loaded in another way".to_owned()));

    let project = Project::whole_sample();
    project.replace(CHECKOUT, "module {", "module { single { Prices(shop.pricing.Taxes()) }");
    let pricing = report(&project, "pricingModule");
    assert_eq!(entries(&pricing["breaks"]), [""; 0]);
    assert_eq!(entries(&pricing["changes"]), ["Checkout: would get Prices"]);
}

#[test]
fn a_class_that_injects_tells_what_is_there_for_it_alone() {
    let project = Project::whole_sample();
    let other = "class Invoice : KoinComponent { val prices: shop.pricing.Prices by inject() }\n";
    project.write(SHOP, project.read(SHOP) + other);
    let report = report(&project, "CartScreen");
    assert_eq!(entries(&report["needs"]), ["CartPresenter"]);
    assert_eq!(entries(&report["needs_indirectly"]), ["Basket", "Checkout", "Prices", "Taxes"]);
    assert_eq!(entries(&report["unused_without"]), ["Basket", "CartPresenter", "Checkout"]);
}

const PHONE: &str = "package shop
import org.koin.android.ext.android.*
import org.koin.dsl.module
interface Store
class Disk : Store
class Reports
class Sync(val store: Store, val reports: Lazy<Reports>)
class Themes
class Cleaner
class Pager { class Factory }
val shop = module {
    single<Store> { Disk() }; single { Reports() }; single { Sync(get(), inject()) }
    single { Themes() }; single { Cleaner() }; single { Pager.Factory() }
}
open class Base : android.app.Application()
class Shop : Base() {
    val themes: Themes by inject()
    override fun onCreate() { org.koin.core.context.startKoin { modules(shop) }; get<Sync>() }
    override fun onTerminate() { get<Cleaner>() }
}
class Screen : android.app.Activity() { fun onCreate() { get<Pager.Factory>() } }
";

fn phone() -> Project {
    let project = Project::empty();
    let flavors =
        "android { flavorDimensions += \"store\"; productFlavors { create(\"foss\"); create(\"playStore\") } }";
    project.write("build.gradle.kts", format!("plugins {{ id(\"com.android.application\") }}\n{flavors}\n"));
    project.write("src/main/kotlin/Shop.kt", PHONE);
    project
}

#[test]
fn start_up_covers_the_application_class_and_tells_eager_from_lazy() {
    assert_eq!(
        answer(&phone(), "start_up(_, d, timing)"),
        ["Reports lazy", "Store eager", "Sync eager", "Themes lazy"]
    );
}

#[test]
fn queries_know_interfaces_parameters_build_types_and_flavors() {
    let project = phone();
    assert_eq!(answer(&project, "interface(type)"), ["shop.Store"]);
    assert_eq!(
        answer(&project, "parameter_name(_l, name), depends_on(_, _, _l, d)"),
        ["reports Reports", "store Store"]
    );
    assert_eq!(answer(&project, "build_type(_, name)"), ["debug", "release"]);
    assert_eq!(answer(&project, "flavor(_, name)"), ["foss", "playStore"]);
    assert_eq!(answer(&project, r#"provides_type(d, "shop.Pager.Factory")"#), ["Pager.Factory"]);
}

#[test]
fn a_goal_has_alternatives_and_a_hint_for_swapped_arguments() {
    let project = Project::whole_sample();
    let grouped = r#"provides_type(d, _t), (ends_with("Taxes", _t) or ends_with("ket", _t), (1 + 1) = 2)"#;
    assert_eq!(answer(&project, grouped), ["Basket", "Taxes"]);
    let whole = r#"definition(d, "factory") or provides_type(d, type), ends_with("Taxes", type)"#;
    assert_eq!(answer(&project, whole), ["CartPresenter", "Taxes"]);
    project.run(&["query", "x = 1 or x = \"a\""]).assert_refused("a number in one alternative");
    project.run(&["query", &["(1 = 1 or 2 = 2)"; 20].join(", ")]).assert_refused("at most 64 alternatives");

    let run = project.run(&["query", r#"provides_type(_, type), ends_with(type, "Taxes")"#]);
    assert!(run.stderr.contains(r#"did you mean `ends_with("Taxes", …)`?"#), "{}", run.stderr);
}

#[test]
fn a_table_fits_the_width_that_it_is_given() {
    let project = Project::whole_sample();
    let table = |columns| {
        let mut command = project.command(&["query", "depends_on(_, consumer, _, definition)"]);
        crate::project::Run::of(command.env("COLUMNS", columns)).stdout
    };
    assert!(table("500").contains(PRICING));
    assert!(table("80").contains("Prices (PricingModule.kt:"), "{}", table("80"));
    assert_eq!(table("30").lines().map(|line| line.chars().count()).max(), Some(30));
}

#[test]
fn each_command_of_the_page_runs() {
    let project = Project::whole_sample();
    let page = include_str!("../../docs/questions.md");
    let commands: Vec<_> = page.split('`').filter_map(|code| code.strip_prefix("koinlint ")).collect();
    assert!(commands.len() > 15);
    for command in commands {
        let words = match command.split_once(" '") {
            Some((word, goal)) => vec![word, goal.trim_end_matches('\'')],
            None => command.split(' ').collect(),
        };
        let run = project.run(&words);
        assert_eq!(run.status, i32::from(command.contains("--module")), "{command}: {}{}", run.stdout, run.stderr);
    }
}
