//! `--fix`, `--unsafe-fixes` and `--diff`. The conformance suite compiles and runs the programs of `tests/fixes` too.

use std::fs;
use std::path::Path;

use crate::project::{CHECKOUT, PRICING, Project, SHOP, findings};

const UNSAFE: [&str; 3] = ["check", "--fix", "--unsafe-fixes"];

/// What is wrong with the fixes of a program. Its header has `// fix: safe`, `unsafe` or `none`, and `// gives: CODE`.
fn mistakes(text: &str) -> Vec<String> {
    let (project, mut files) = (Project::empty(), Vec::new());
    let program = &text[text.find("package ").unwrap()..];
    for part in format!("Case.kt\n{program}").split("// FILE: ") {
        let (path, contents) = part.split_once('\n').unwrap();
        project.write(path, contents);
        files.push(path.to_owned());
    }
    let read = || files.iter().map(|file| project.read(file)).collect::<String>();
    let header = |prefix| text.lines().filter_map(move |line| line.strip_prefix(prefix));

    let (before, is_faulty) = (read(), findings(&project.verdict()).iter().any(|it| it.starts_with("missing-binding")));
    let (safe, after_safe) = (project.run(&["check", "--fix"]), read());
    let (all, after) = (project.run(&UNSAFE), read());
    let kind = match (after_safe != before, after != before) {
        (true, _) => "safe",
        (false, true) => "unsafe",
        (false, false) => "none",
    };
    let checks = [
        (is_faulty, "nothing is missing".to_owned()),
        (header("// fix: ").eq([kind]), format!("the fix is {kind}: {}", safe.stderr)),
        (all.status == i32::from(kind == "none"), format!("the status is {}: {}", all.status, all.stderr)),
        (safe.stderr.contains("needs --unsafe-fixes") == (kind == "unsafe"), safe.stderr),
        (header("// gives: ").all(|code| after.contains(&code.replace("\\n", "\n"))), after),
    ];
    checks.into_iter().filter_map(|(holds, mistake)| (!holds).then_some(mistake)).collect()
}

#[test]
fn each_program_gets_the_fix_that_its_header_names() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixes");
    let mut failures = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let found = mistakes(&fs::read_to_string(&path).unwrap());
        failures.extend(found.iter().map(|mistake| format!("{}: {mistake}", path.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_preview_changes_nothing_and_a_fix_keeps_the_file_s_form() {
    let project = Project::sample();
    let before = format!("\u{feff}{}", project.read(CHECKOUT).replace('\n', "\r\n"));
    project.write(CHECKOUT, &before);
    assert_eq!(project.run(&["check", "--diff"]).stdout, "");
    let run = project.run(&["check", "--diff", "--unsafe-fixes"]);
    assert!(run.status == 1 && run.stdout.contains("+    single { Checkout(get(named(\"eu\"))) }"), "{}", run.stdout);
    assert_eq!(project.read(CHECKOUT), before);

    assert_eq!(project.run(&UNSAFE).status, 0);
    let after = project.read(CHECKOUT);
    assert!(after.starts_with("\u{feff}package"));
    assert!(after.contains("\r\nimport org.koin.core.qualifier.named\r\nimport org.koin.dsl.module\r\n"), "{after}");
    assert_eq!(project.run(&["check", "--diff", "--unsafe-fixes"]).status, 0);
    project.run(&["check", "--unsafe-fixes"]).assert_refused("--fix");
}

#[test]
fn a_module_of_another_project_is_loaded_only_if_it_is_public() {
    for (modifier, status) in [("", 0), ("internal ", 1)] {
        let project = Project::whole_sample();
        project.replace(SHOP, "import shop.pricing.pricingModule\n", "");
        project.replace(SHOP, ", pricingModule)", ")");
        project.replace(PRICING, "val pricingModule", &format!("{modifier}val pricingModule"));
        assert_eq!(project.run(&["check", "--fix"]).status, status);
        assert_eq!(project.read(SHOP).contains("import shop.pricing.pricingModule\n"), status == 0);
        assert_eq!(project.run(&UNSAFE).status, status);
    }
}

#[test]
fn shared_code_loads_a_module_only_if_every_variant_has_it() {
    let start = "package shop\nimport org.koin.dsl.module\nclass Prices\nclass Till(val prices: Prices)\n\
                 val shop = module { single { Till(get()) } }\n\
                 class Shop : android.app.Application() {\n\
                 override fun onCreate() { org.koin.core.context.startKoin { modules(shop) } }\n}\n";
    let pricing = "package shop\nimport org.koin.dsl.module\nval pricing = module { single { Prices() } }\n";
    let project = Project::empty();
    project.write("build.gradle.kts", "plugins { id(\"com.android.application\") }");
    project.write("src/main/kotlin/Shop.kt", start);
    project.write("src/debug/kotlin/Pricing.kt", pricing);
    assert_eq!(project.run(&UNSAFE).status, 1);
    assert_eq!(project.read("src/main/kotlin/Shop.kt"), start);

    project.rename("src/debug/kotlin/Pricing.kt", "src/main/kotlin/Pricing.kt");
    assert_eq!(project.run(&["check", "--fix"]).status, 0);
}

#[test]
fn the_first_import_follows_the_package_and_leaves_a_comment_with_its_declaration() {
    let project = Project::empty();
    let code = "package shop // The shop.\n\n/** Starts it. */\nfun main() { org.koin.core.context.startKoin { modules(all) } }\n\
                interface Taxes\nclass Vat : Taxes\nclass Till(val taxes: Taxes)\n\
                val all = org.koin.dsl.module { single { Vat() }; single { Till(get()) } }\n";
    project.write("Shop.kt", code);
    assert_eq!(project.run(&["check", "--fix"]).status, 0);
    let after = project.read("Shop.kt");
    assert!(
        after.starts_with("package shop // The shop.\n\nimport org.koin.dsl.bind\n\n/** Starts it. */\nfun"),
        "{after}"
    );
}

#[test]
fn a_file_that_is_not_utf_8_is_not_written() {
    let project = Project::sample();
    let bytes = [project.read(CHECKOUT).as_bytes(), b"// caf\xe9\n"].concat();
    project.write(CHECKOUT, &bytes);
    project.run(&["check", "--fix", "--unsafe-fixes"]).assert_refused("is not UTF-8");
    assert_eq!(std::fs::read(project.path(CHECKOUT)).unwrap(), bytes);
}

#[test]
fn many_fixes_are_all_applied_and_leave_no_finding() {
    let each = |line: fn(usize) -> String| (0..40).map(line).collect::<String>();
    let classes = each(|n| format!("class Part{n}\nclass Machine{n}(val part: Part{n})\n"));
    let definitions = each(|n| format!("    single {{ Machine{n}(get()) }}\n"));
    let imports = "import org.koin.core.context.startKoin\nimport org.koin.dsl.module";
    let main = "fun main() {\n    startKoin { modules(works) }\n}";
    let project = Project::empty();
    project.write("Main.kt", format!("{imports}\n\n{classes}\nval works = module {{\n{definitions}}}\n\n{main}\n"));
    assert_eq!(project.run(&["check"]).status, 1);
    assert_eq!(project.run(&UNSAFE).status, 0);
    assert!(project.run(&["check"]).stdout.contains("40 of 40 lookups resolved"));
}
