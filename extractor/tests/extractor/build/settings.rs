//! Which projects a build has, and how they depend on one another.

use super::read;

#[test]
fn includes_in_loops_functions_and_with_moved_folders() {
    let repository = read(
        r#"--- settings.gradle.kts
fun feature(vararg names: String) = names.forEach { include(":feature:$it") }
include(":app")
feature("cart", "price-list")
for (name in listOf("pay")) {
    include(name)
    project(":$name").projectDir = File(rootDir, "vendor/$name")
}
// include(":old")
--- app/build.gradle.kts
plugins { application }
dependencies {
    implementation(projects.feature.priceList)
    runtimeOnly(project(path = ":pay"))
    compileOnly(project(":feature:cart"))
    // implementation(project(":old"))
}
--- feature/cart/build.gradle.kts
--- feature/price-list/build.gradle.kts
--- vendor/pay/build.gradle.kts
--- old/build.gradle.kts
--- app/src/main/kotlin/A.kt
--- feature/cart/src/main/kotlin/A.kt
--- feature/price-list/src/main/kotlin/A.kt
--- vendor/pay/src/main/java/A.kt
--- old/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":app", ""), ":app/main :feature:price-list/main :pay/main");
    assert_eq!(repository.sees(":app"), [":app", ":feature:cart", ":feature:price-list"]);
    assert!(repository.compilation(":app", "").is_runnable && !repository.compilation(":pay", "").is_runnable);
    assert_eq!(repository.set_of("old/src/main/kotlin/A.kt"), None);
    assert_eq!(repository.0.notes, ["old has a build script, but the settings do not include it."]);
}

#[test]
fn groovy_with_blocks_for_other_projects() {
    let repository = read(
        r#"--- settings.gradle
include ':app', 'file',
        ':base'
['path'].each { name -> include ":$name" }
--- build.gradle
subprojects { apply plugin: 'kotlin' }
project(':app') { dependencies { implementation projects.file, projects.path } }
--- file/build.gradle
dependencies { api project(path: ':base', configuration: 'default') }
--- app/src/main/kotlin/A.kt
--- file/src/main/kotlin/A.kt
--- path/src/main/kotlin/A.kt
--- base/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":app", ""), ":app/main :file/main :path/main :base/main");
    assert_eq!(repository.sees(":app"), [":app", ":base", ":file", ":path"]);
    assert_eq!(repository.sets(":path", ""), ":path/main");
}

#[test]
fn settings_that_search_the_disk_include_every_script() {
    let repository = read(
        r#"--- settings.gradle.kts
rootDir.walk().filter { it.isDirectory }.forEach { include(it.name) }
--- a/b/build.gradle.kts
--- a/b/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":a:b", ""), ":a:b/main");
}

#[test]
fn builds_stay_apart_unless_included() {
    let repository = read(
        r#"--- shop/settings.gradle.kts
include(":app")
includeBuild("../kit") { dependencySubstitution { substitute(module("x:look")).using(project(":ui")) } }
--- shop/app/build.gradle.kts
dependencies { implementation("x:look:1"); implementation("org.kit:net:1") }
--- kit/settings.gradle.kts
include(":ui", ":net", ":app")
--- kit/build.gradle.kts
allprojects { group = "org.kit" }
--- shop/app/src/main/kotlin/A.kt
--- kit/app/src/main/kotlin/A.kt
--- kit/ui/src/main/kotlin/A.kt
--- kit/net/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets("shop:app", ""), "shop:app/main kit:ui/main kit:net/main");
    assert_eq!(repository.sets("kit:app", ""), "kit:app/main");
}

#[test]
fn absent_projects_and_submodules_are_named() {
    let repository = read(
        r#"--- .gitmodules
[submodule "colors"]
	path = app/colors
--- settings.gradle.kts
include(":app", ":secret")
--- app/build.gradle.kts
sourceSets["main"].kotlin.srcDir("colors/src")
dependencies { implementation(project(":secret")); testImplementation(project(":gone")) }
--- app/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.project(":app").absent_dependencies, [":secret", "app/colors/src"]);
}

#[test]
fn tests_output_and_test_support_are_told_from_production() {
    let repository = read(
        r#"--- settings.gradle.kts
include(":app", ":doubles", ":fake-data", ":sdk", ":sdk-checks")
--- app/build.gradle.kts
dependencies { testImplementation(project(":doubles")); implementation(project(":fake-data")) }
--- sdk-checks/build.gradle.kts
dependencies { testImplementation(project(":sdk")) }
--- app/src/main/kotlin/build/test/A.kt
--- app/src/main/resources/Template.kt
--- app/src/testFixtures/kotlin/A.kt
--- app/src/screenshotTest/kotlin/A.kt
--- app/build/generated/ksp/main/kotlin/A.kt
--- doubles/src/main/kotlin/A.kt
--- fake-data/src/main/kotlin/A.kt
--- sdk/src/main/kotlin/A.kt
--- sdk-checks/src/test/kotlin/A.kt
--- config/Licence.kt
"#,
    );
    assert_eq!(repository.set_of("app/src/main/kotlin/build/test/A.kt").as_deref(), Some(":app/main"));
    for folder in [
        "src/main/resources",
        "src/testFixtures/kotlin",
        "src/screenshotTest/kotlin",
        "build/generated/ksp",
        "../config",
    ] {
        assert_eq!(repository.set_of(&format!("app/{folder}/A.kt").replace("app/../", "")), None, "{folder}");
    }
    let supporting = repository.0.projects.iter().filter(|it| it.supports_tests);
    assert_eq!(supporting.map(|it| it.name.as_str()).collect::<Vec<_>>(), [":doubles"]);
}

#[test]
fn a_folder_may_be_named_in_another_case() {
    let repository = read(
        r#"--- settings.gradle.kts
include(":Apps:Shop", ":data")
--- apps/shop/build.gradle.kts
plugins { kotlin("jvm"); application }
dependencies { implementation(project(":data")) }
--- apps/shop/src/main/kotlin/Shop.kt
--- Data/build.gradle.kts
plugins { kotlin("jvm") }
--- Data/src/main/kotlin/Data.kt
"#,
    );
    assert_eq!(repository.sets(":Apps:Shop", ""), ":Apps:Shop/main :data/main");
    assert_eq!(repository.0.unread_projects, []);
}

#[test]
fn an_unknown_settings_plugin_may_include_any_project() {
    let is_included = |plugins: &str| {
        let text = format!("--- settings.gradle.kts\n{plugins}\ninclude(\":data\")\n--- data/build.gradle.kts\n");
        let repository = read(&(text + "--- shop/build.gradle.kts\n--- shop/src/main/kotlin/Shop.kt\n"));
        repository.set_of("shop/src/main/kotlin/Shop.kt").is_some()
    };
    assert!(is_included(r#"plugins { id("market.modules") }"#));
    assert!(is_included(r#"plugins { id("com.example.finder") version "1.0" }"#));
    assert!(is_included(r#"apply(plugin = "market.modules")"#));
    assert!(is_included("apply<Finder>()"));
    assert!(!is_included(r#"plugins { id("org.gradle.toolchains.foojay-resolver-convention") version "1.0.0" }"#));
    assert!(!is_included(r#"pluginManagement { plugins { id("com.example.finder") version "1.0" } }"#));
}

#[test]
fn a_project_with_a_main_function_is_no_test_helper() {
    let repository = read(
        r#"--- settings.gradle.kts
include(":tests:shop", ":tests:fakes")
--- tests/shop/src/main/kotlin/Shop.kt
fun main() {}
--- tests/fakes/src/main/kotlin/Fakes.kt
class FakeBasket
"#,
    );
    assert_eq!([":tests:shop", ":tests:fakes"].map(|name| repository.project(name).supports_tests), [false, true]);
}
