//! `--classpath` and `koinlint hints`.

use std::io::Write;
use std::path::Path;

use serde_json::Value;

use crate::project::{PRICING, Project, findings};

const HINTS_IN_JAR: &str = "META-INF/koinlint/shop.json";

const LIBRARY: &str = r#"package lib

import org.koin.core.component.KoinComponent
import org.koin.core.component.inject
import org.koin.core.qualifier.named
import org.koin.dsl.module

/** A confidential remark. */
class Tax(val rate: Rate, val cap: Int = 7) {
    fun owed(sum: Int) = sum * 424242 // A confidential formula.
}
class Rate
class Clock
class Printer
class Till(/* a confidential note */ val printer: Printer)
class Screen : KoinComponent { val clock: Clock by inject() }

val region = named("eu")
fun taxModule(rate: Rate) = module { single(region) { Tax(rate) } }
val tillModule = module { single { Till(get()) } }
val spareModule = module { single { Rate() } }
"#;

const LISTS: &str = r#"package lib

fun everything(rate: Rate) = listOf(taxModule(rate), tillModule)
fun defaultPrinter() = Printer().also { println("confidential") }
"#;

const APPLICATION: &str = r#"package app

import lib.*
import org.koin.core.context.startKoin
import org.koin.dsl.module

val own = module {
    single { defaultPrinter() }
    single { Clock() }
}

fun main() {
    startKoin { modules(everything(Rate()) + own) }.koin.get<Tax>(region)
}
"#;

fn committed(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/libraries").join(name)).unwrap()
}

fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in entries {
        let file = archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, flate2::Compression::fast()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

fn check(project: &Project, path: &str, class_path: &[&str]) -> Value {
    let mut arguments = vec!["check", path, "--format", "json"];
    arguments.extend(class_path.iter().flat_map(|artifact| ["--classpath", artifact]));
    let run = project.run(&arguments);
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no verdict: {}", run.stderr))
}

fn export(project: &Project, path: &str) -> String {
    let run = project.run(&["hints", path, "--out", "hints.json"]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    project.read("hints.json")
}

fn library_and_application() -> Project {
    let project = Project::empty();
    project.write("all/lib/Library.kt", LIBRARY);
    project.write("all/lib/Lists.kt", LISTS);
    project.write("all/app/Main.kt", APPLICATION);
    project
}

/// An application with these imports and definitions, beside the committed JARs.
fn application(imports: &str, definitions: &str) -> Project {
    let project = Project::empty();
    for name in ["model.jar", "catalog.jar", "wire.jar"] {
        project.write(name, committed(name));
    }
    let koin = "import org.koin.core.annotation.KoinApplication\nimport org.koin.dsl.module\n\
                import org.koin.plugin.module.dsl.startKoin";
    let start = "@KoinApplication object App\nfun main() { startKoin<App> { modules(own) } }";
    project
        .write("Main.kt", format!("package app\n{koin}\n{imports}\nval own = module {{\n{definitions}\n}}\n{start}\n"));
    project
}

#[test]
fn a_check_against_hints_equals_one_against_the_sources() {
    let comparable = |verdict: &Value| {
        let place = |it: &Value| format!("{} {} {}:{}", it["check"], it["type"], it["line"], it["column"]);
        let mut places: Vec<_> = verdict["findings"].as_array().unwrap().iter().map(place).collect();
        places.sort();
        (
            places,
            ["definitions", "lookups", "resolved", "missing", "unknown"].map(|count| verdict["summary"][count].clone()),
        )
    };
    let removals = [("", 0), ("single { defaultPrinter() }", 1), ("single { Clock() }", 1), ("region", 1)];
    for (removed, missing) in removals {
        let project = library_and_application();
        project.replace("all/app/Main.kt", removed, "");
        export(&project, "all/lib");
        let against_hints = check(&project, "all/app", &["hints.json"]);
        assert_eq!(comparable(&against_hints), comparable(&check(&project, "all", &[])), "without `{removed}`");
        assert_eq!(
            (&against_hints["summary"]["missing"], &against_hints["summary"]["unknown"]),
            (&missing.into(), &0.into())
        );
    }
}

#[test]
fn hints_list_the_modules_and_hold_no_unrelated_code() {
    let text = export(&library_and_application(), "all/lib");
    assert!(!text.contains("confidential") && !text.contains("424242"), "{text}");
    let hints: Value = serde_json::from_str(&text).unwrap();
    let till = serde_json::json!({"name": "lib.tillModule", "provides": ["lib.Till"], "requires": ["lib.Printer"], "includes": []});
    assert_eq!((&hints["version"], &hints["modules"][2]), (&1.into(), &till));
}

#[test]
fn hints_of_version_1_are_read_alone_and_from_archives() {
    let project = Project::sample();
    project.rename("app", "alone/app");
    let hints = committed("hints-v1.json");
    let jar = archive(&[(HINTS_IN_JAR, &hints)]);
    project.write("shop.aar", archive(&[("classes.jar", &jar)]));
    project.write("shop.jar", jar);
    project.write(&format!("classes/{HINTS_IN_JAR}"), &hints);
    project.write("shop.json", hints);
    project.write("listing", "shop.jar\r\n");
    for artifact in ["shop.json", "shop.jar", "shop.aar", "classes", "@listing"] {
        let verdict = check(&project, "alone", &[artifact]);
        let file = verdict["findings"][0]["file"].as_str().unwrap();
        assert!(file.ends_with("!/checkout/src/main/kotlin/CheckoutModule.kt"), "{artifact}: {file}");
        assert_eq!(verdict["summary"]["missing"], 1, "{artifact}");
    }
}

#[test]
fn sources_win_over_their_own_hints() {
    let project = Project::sample();
    export(&project, ".");
    project.replace(PRICING, "single(named(\"eu\"))", "single");
    assert_eq!(findings(&check(&project, ".", &["hints.json"])), [""; 0]);
}

#[test]
fn a_compiled_configuration_is_discovered_and_a_finding_names_its_class() {
    let supplied =
        ["Currency", "Locale", "Tracker"].map(|it| format!("single<{it}> {{ object : {it} {{}} }}")).join("\n");
    let verdict = check(&application("import shop.model.*", &supplied), ".", &["catalog.jar", "model.jar"]);
    assert_eq!(findings(&verdict), ["missing-binding shop.model.Printer"]);
    assert_eq!(verdict["findings"][0]["file"], "catalog.jar!/shop/catalog/Receipt.class");
}

#[test]
fn signatures_of_kotlin_and_java_libraries_are_known() {
    let definitions = "single { Http.Builder().proxy(get()).build() }\nsingle { browser(jar = get()) }\n\
                       single { Client.builder().route(get()).filters(get(), get<Audit>()).build() }\n\
                       single { get<Client>().create(Audit::class.java) }\nsingle { get<Client>().settings }\n\
                       single { Screen(get(), get(), get()) }";
    let imports = "import shop.model.*\nimport wire.Client\ninterface Audit : Client.Filter\n\
                   class Screen(http: Http, browser: Browser, builder: Client.Builder)";
    let verdict = check(&application(imports, definitions), ".", &["model.jar", "wire.jar"]);
    let mut missing = findings(&verdict);
    missing.retain(|finding| finding.starts_with("missing-binding"));
    let classes = ["shop.model.Proxy", "shop.model.Cookies", "wire.Client.Route", "wire.Client.Filter"];
    assert_eq!(missing, classes.map(|class| format!("missing-binding {class}")));
    assert_eq!(verdict["summary"]["unknown"], 0);
}

#[test]
fn what_cannot_be_read_is_named_and_gives_no_verdict() {
    let model = committed("model.jar");
    let newer = String::from_utf8(committed("hints-v1.json")).unwrap().replacen("\"version\": 1", "\"version\": 2", 1);
    let mut flipped = archive(&[(HINTS_IN_JAR, &committed("hints-v1.json"))]);
    flipped[200] ^= 0xff;
    let cases: [(&str, &[u8], &str); 8] = [
        ("cut.jar", &model[..model.len() / 2], "cut.jar: it is not a whole ZIP archive"),
        ("empty.jar", b"", "empty.jar: it is not a whole ZIP archive"),
        ("cut.aar", &archive(&[("classes.jar", &model[..99])]), "cut.aar: classes.jar: it is not a whole ZIP"),
        ("flipped.jar", &flipped, "flipped.jar!/META-INF/koinlint/shop.json: its data is corrupt"),
        (
            "huge.jar",
            &archive(&[(HINTS_IN_JAR, &vec![b' '; 65 << 20])]),
            "shop.json: it is larger than the limit of 64 MB",
        ),
        ("newer.json", newer.as_bytes(), "newer.json: its hints have version 2"),
        ("cut.json", &newer.as_bytes()[..99], "cut.json: it is not a whole file of koinlint hints"),
        ("bad.jar", &archive(&[("shop/model/Channel.class", b"text")]), "bad.jar!/shop/model/Channel.class: it is not"),
    ];
    let project = application("import shop.model.Channel", "single { Channel(get()) }");
    for (name, bytes, message) in cases {
        project.write(name, bytes);
        project.run(&["check", "--classpath", name]).assert_refused(message);
    }
    project.run(&["check", "--classpath", "absent.jar"]).assert_refused("cannot read absent.jar");
}

#[test]
fn a_class_that_nothing_asks_for_is_not_read() {
    let project = Project::whole_sample();
    project.write("other.jar", archive(&[("other/Unused.class", b"text")]));
    assert_eq!(project.run(&["check", "--classpath", "other.jar"]).status, 0);
}

#[test]
fn one_project_can_be_checked_or_exported() {
    let project = Project::sample();
    assert_eq!(project.run(&["check", "--project", ":app"]).status, 1);
    assert_eq!(project.run(&["check", "--project", ":pricing"]).status, 0);
    project.run(&["check", "--project", ":other"]).assert_refused("no project is named `:other`");
    project.run(&["hints", "--project", ":pricing", "--out", "hints.json"]);
    assert!(project.read("hints.json").contains(PRICING) && !project.read("hints.json").contains("Checkout"));
}

#[test]
fn the_options_of_the_compiler_plugin_have_flags() {
    let project = application("import org.koin.plugin.module.dsl.single\nimport shop.model.*", "single<Own>()");
    project.write("Own.kt", "package app\nclass Spare\nclass Own(val spare: Spare = Spare())");
    assert_eq!(project.run(&["check"]).status, 0);
    assert_eq!(project.run(&["check", "--inject-defaults", ":"]).status, 1);
    project.run(&["check", "--inject-defaults", ":other"]).assert_refused("no project is named `:other`");
    let log = |flag| project.run(&["check", "--inject-defaults", ":", flag]).stderr;
    assert!(log("-v").contains("Main.kt:8: provides app.Own") && !log("-v").contains("requires"));
    assert!(log("-vv").contains("Main.kt:8: requires app.Spare"));
}

const BUSINESS: &str = r#"package shop.pricing

const val REGION = "eu"
const val TOKEN = "confidential-1"
private const val HOST = "confidential-2"
val url = "https://$HOST"
enum class Plan(val code: String) { FREE("confidential-3") }
@Deprecated("confidential-4") class Vault(val pin: String = "confid5", val size: Int = 1) { val key = "confid6" }
inline fun audit() = println("confidential-7")
fun makeTaxes() = Taxes().also { println("confidential-8") }
fun margin(cost: Int) = listOf(cost).map { it * 424242 }
"#;

#[test]
fn hints_hold_only_what_the_library_s_own_koin_code_needs() {
    let project = Project::sample();
    project.write("pricing/src/main/kotlin/Business.kt", BUSINESS);
    project.replace(PRICING, "named(\"eu\")", "named(REGION)");
    project.replace(PRICING, "single { Taxes() }", "single { makeTaxes() }\n    single { TOKEN }");
    let export = |arguments: &[&str]| {
        assert_eq!(project.run(&[&["hints", "--out", "hints.json"], arguments].concat()).status, 0);
        project.read("hints.json")
    };
    let alone = export(&["--project", ":pricing"]);
    assert!(!alone.contains("confid") && !alone.contains("424242"), "{alone}");

    let uses = "val extra = org.koin.dsl.module { single { shop.pricing.margin(3) } }";
    project.write("app/src/main/kotlin/Extra.kt", format!("import shop.pricing.margin\n{uses}"));
    let whole = export(&[]);
    assert!(!whole.contains("424242") && whole.contains("shop.pricing.margin(3)"), "{whole}");
    assert_eq!(export(&["--project", ":pricing"]), alone);

    project.rename("pricing/src", "../gone");
    let verdict = check(&project, ".", &["hints.json"]);
    assert!(verdict["findings"].to_string().contains("under the qualifier `eu`"), "{verdict}");
    assert_eq!(verdict["summary"]["missing"], 1);
}
