//! Koin's version, processor and artifacts.

use extractor::build::{Processor, Version};

use super::read;

pub const CATALOG: &str = r#"--- settings.gradle.kts
include(":app", ":data", ":other")
--- gradle/libs.versions.toml
[versions]
koin = "4.2.0-RC1"
[libraries]
koin-bom = { group = "io.insert-koin", name = "koin-bom", version.ref = "koin" }
koin-android = { module = "io.insert-koin:koin-android" }
koin-test = { module = "io.insert-koin:koin-test" }
[bundles]
di = ["koin-android"]
[plugins]
di = { id = "io.insert-koin.compiler.plugin", version = "1.0.1" }
--- build.gradle.kts
plugins { alias(libs.plugins.di) apply false }
--- app/build.gradle.kts
plugins { id("io.insert-koin.compiler.plugin") }
koinCompiler { skipDefaultValues.set(false) }
dependencies { implementation(project(":data")); testImplementation(libs.koin.test) }
--- data/build.gradle.kts
dependencies { api(platform(libs.koin.bom)); api(libs.bundles.di) }
--- other/build.gradle.kts
dependencies { implementation(Somewhere.library) }
"#;

#[test]
fn from_a_catalog_with_the_compiler_plugin() {
    let repository = read(CATALOG);
    let koin = &repository.project(":app").koin;
    assert_eq!(koin.version, Some(Version(4, 2, 0)));
    assert_eq!(koin.processor, Some(Processor::CompilerPlugin(Some(Version(1, 0, 1)))));
    assert_eq!(koin.options, [("skipDefaultValues".to_owned(), "false".to_owned())]);
    assert_eq!(koin.artifacts, ["io.insert-koin:koin-android"]);
    assert!(koin.artifacts_complete && !repository.project(":other").koin.artifacts_complete);
    assert_eq!(repository.project(":").koin.processor, None);
}

#[test]
fn a_half_typed_catalog_keeps_its_other_entries() {
    let repository = read(&CATALOG.replace("[bundles]", "new = { module = \"\n[bundles]"));
    assert_eq!(repository.project(":app").koin.version, Some(Version(4, 2, 0)));
}

#[test]
fn from_properties_and_applied_scripts_with_ksp() {
    let repository = read(
        r#"--- settings.gradle
include 'app'
--- gradle.properties
notes = 1.3.1
--- build.gradle
buildscript { apply from: 'gradle/versions.gradle' }
--- gradle/versions.gradle
def versions = [:]
versions.koin = '3.5.6'
ext { deps = [koin: "io.insert-koin:koin-core:$versions.koin"] }
--- app/build.gradle
ksp { arg("KOIN_DEFAULT_MODULE", "false") }
dependencies {
    implementation rootProject.ext.deps.koin
    ksp group: 'io.insert-koin', name: 'koin-ksp-compiler', version: notes
}
"#,
    );
    let koin = &repository.project(":app").koin;
    assert_eq!((koin.version, koin.processor), (Some(Version(3, 5, 6)), Some(Processor::Ksp(Some(Version(1, 3, 1))))));
    assert_eq!(koin.options, [("KOIN_DEFAULT_MODULE".to_owned(), "false".to_owned())]);
}
