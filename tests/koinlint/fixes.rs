//! `--fix` and `--diff`.

use crate::project::{CHECKOUT, PRICING, Project, SHOP, findings};

/// Fixes the project, which must then be whole, and have this in a file.
#[track_caller]
fn assert_fixed(project: &Project, file: &str, expected: &[&str]) {
    let run = project.run(&["check", "--fix"]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    let text = project.read(file);
    assert!(expected.iter().all(|part| text.contains(part)), "{text}");
    assert!(findings(&project.verdict()).is_empty());
}

#[track_caller]
fn assert_left_alone(project: &Project) {
    let texts = || [CHECKOUT, PRICING, SHOP].map(|file| project.read(file));
    let (before, run) = (texts(), project.run(&["check", "--fix"]));
    assert_eq!((run.status, run.stderr.as_str()), (1, "no finding has a fix that is clearly right\n"));
    assert_eq!(texts(), before);
}

#[test]
fn a_preview_changes_nothing_and_a_fix_keeps_the_file_s_form() {
    let project = Project::sample();
    let before = format!("\u{feff}{}", project.read(CHECKOUT).replace('\n', "\r\n"));
    project.write(CHECKOUT, &before);
    let run = project.run(&["check", "--diff"]);
    assert!(run.status == 1 && run.stdout.contains("+    single { Checkout(get(named(\"eu\"))) }"), "{}", run.stdout);
    assert_eq!(project.read(CHECKOUT), before);
    assert_fixed(&project, CHECKOUT, &["\u{feff}package", "\r\nimport org.koin.core.qualifier.named\r\n"]);
    assert_eq!(project.run(&["check", "--diff"]).status, 0);
}

#[test]
fn a_qualifier_is_written_as_its_definition_writes_it() {
    for (declaration, named, expected) in [
        ("const val EU = \"eu\"", "named(EU)", ["get(named(EU))", "import shop.pricing.EU"]),
        ("private const val EU = \"eu\"", "named(EU)", ["get(named(\"eu\"))", "qualifier.named"]),
        ("class Europe", "named<Europe>()", ["get(named<Europe>())", "import shop.pricing.Europe"]),
        ("enum class Zone { EU }", "named(Zone.EU)", ["get(named(Zone.EU))", "import shop.pricing.Zone"]),
    ] {
        let project = Project::sample();
        project.write(PRICING, project.read(PRICING).replace("named(\"eu\")", named) + declaration);
        assert_fixed(&project, CHECKOUT, &expected);
    }
    let project = Project::sample();
    project.replace(PRICING, "\"eu\"", "\"europe\"");
    project.replace(CHECKOUT, "get()", "get(org.koin.core.qualifier.named(\"Europe\"))");
    assert_fixed(&project, CHECKOUT, &["named(\"europe\")"]);
}

#[test]
fn a_parameter_of_an_annotated_class_is_named() {
    let project = Project::empty();
    let code = "package shop\nimport org.koin.core.annotation.*\n@Single @Named(\"eu\") class Prices\n\
                @Single class Till(private val prices: Prices)\n@Module @ComponentScan class Shop\n\
                fun main() { org.koin.core.context.startKoin { modules(Shop().module) } }\n";
    project.write("Shop.kt", code);
    assert_fixed(&project, "Shop.kt", &["class Till(@Named(\"eu\") private val prices"]);
}

#[test]
fn a_definition_is_bound() {
    for (written, expected) in [
        ("single { Vat() }", "single { Vat() } bind Taxes::class\n"),
        ("single { Vat() }.also { }", "single { Vat() }.bind(Taxes::class).also"),
    ] {
        let project = Project::whole_sample();
        project.replace(PRICING, "class Taxes", "interface Taxes\nclass Vat : Taxes");
        project.replace(PRICING, "single { Taxes() }", written);
        assert_fixed(&project, PRICING, &[expected, "import org.koin.dsl.bind"]);
    }
}

#[test]
fn a_module_is_loaded() {
    for (written, expected) in [
        ("modules(checkoutModule)", "modules(checkoutModule, pricingModule)"),
        ("modules(listOf(\n\tcheckoutModule,\n))", "\tcheckoutModule,\n\tpricingModule,\n"),
        ("val all = listOf(checkoutModule)\n  modules(all)", "  modules(all)\n  modules(pricingModule)"),
    ] {
        let project = Project::whole_sample();
        project.replace(SHOP, "import shop.pricing.pricingModule\n", "");
        project.replace(SHOP, "modules(checkoutModule, pricingModule)", written);
        assert_fixed(&project, SHOP, &[expected, "import shop.pricing.pricingModule\n"]);
    }
}

#[test]
fn there_is_no_fix_that_guesses_makes_a_new_fault_or_would_not_compile() {
    let project = Project::sample();
    project.replace(PRICING, "single { Taxes() }", "single { Taxes() }; single(named(\"us\")) { Prices(get()) }");
    assert_left_alone(&project);

    let project = Project::whole_sample();
    project.replace(SHOP, ", pricingModule)", ")");
    project.replace(PRICING, "single { Taxes() }", "");
    assert_left_alone(&project);

    let project = Project::whole_sample();
    project.replace(SHOP, ", pricingModule)", ")");
    project.replace(PRICING, "val pricingModule", "internal val pricingModule");
    assert_left_alone(&project);
}

#[test]
fn a_file_that_is_not_utf_8_is_not_written() {
    let project = Project::sample();
    let bytes = [project.read(CHECKOUT).as_bytes(), b"// caf\xe9\n"].concat();
    project.write(CHECKOUT, &bytes);
    project.run(&["check", "--fix"]).assert_refused("is not UTF-8");
    assert_eq!(std::fs::read(project.path(CHECKOUT)).unwrap(), bytes);
}
