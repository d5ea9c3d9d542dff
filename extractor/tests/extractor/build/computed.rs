//! Scripts, folders and variants that a build computes, or sets through a less usual API.

use super::read;

#[test]
fn scripts_may_have_computed_names() {
    let renamings = [
        "fun ProjectDescriptor.rename() { buildFileName = path.drop(1).replace(':', '-') + \".gradle.kts\"; children.forEach { it.rename() } }\nrootProject.rename()",
        "fun rename(it: ProjectDescriptor) { it.buildFileName = unknown(it.path); for (child in it.children) rename(child) }\nrename(rootProject)",
        "plugins { id(\"market.script-names\") }",
    ];
    for renaming in renamings {
        let repository = read(&format!(
            "--- settings.gradle.kts\ninclude(\":phone:shop\", \":phone:data\")\n{renaming}\n\
             --- phone/shop/phone-shop.gradle.kts\ndependencies {{ implementation(project(\":phone:data\")) }}\n\
             --- phone/shop/publishing.gradle.kts\n--- phone/shop/src/main/kotlin/A.kt\n--- phone/data/src/main/kotlin/A.kt\n"
        ));
        assert_eq!(repository.sets(":phone:shop", ""), ":phone:shop/main :phone:data/main", "{renaming}");
    }
}

#[test]
fn a_compilation_leads_to_its_source_set() {
    for wiring in [
        r#"jvm().compilations["main"].defaultSourceSet.dependsOn(shared)"#,
        r#"jvm { compilations.getByName("main") { defaultSourceSet { dependsOn(shared) } } }"#,
        "jvm { val main by compilations.getting; main.defaultSourceSet.dependsOn(shared) }",
        r#"jvm().compilations.named("main").configure { defaultSourceSet.dependsOn(shared) }"#,
        r#"targets.getByName("jvm").compilations.main.source(shared)"#,
    ] {
        let repository = read(&format!(
            "--- build.gradle.kts\nplugins {{ kotlin(\"multiplatform\") }}\n\
             kotlin {{ jvm(); js(); val shared = sourceSets.create(\"shared\")\n{wiring}\n\
             js().compilations[\"test\"].defaultSourceSet.dependsOn(shared) }}\n\
             --- settings.gradle.kts\n--- src/shared/kotlin/A.kt\n--- src/jsMain/kotlin/A.kt\n"
        ));
        assert_eq!([repository.sets(":", "jvm"), repository.sets(":", "js")], [":/shared", ":/jsMain"], "{wiring}");
    }
}

#[test]
fn a_flavor_is_chosen_late_or_by_a_library() {
    let library = |selection: &str| {
        format!(
            "plugins {{ kotlin(\"multiplatform\"); id(\"com.android.kotlin.multiplatform.library\") }}\n\
             kotlin {{ androidLibrary {{ {selection} }} }}"
        )
    };
    let classic = r#"plugins { id("com.android.library") }"#.to_owned();
    for (app, mid) in [
        (
            r#"androidComponents { finalizeDsl { dsl -> dsl.defaultConfig { missingDimensionStrategy("tier", "full") } } }"#,
            classic.clone(),
        ),
        ("", classic + r#"; android.defaultConfig.missingDimensionStrategy("tier", "full")"#),
        (
            "",
            library(
                r#"localDependencySelection { productFlavorDimension("tier") { selectFrom = listOf("none", "full") } }"#,
            ),
        ),
        ("", library(r#"dependencyVariantSelection { productFlavors.put("tier", mutableListOf("full")) }"#)),
    ] {
        let repository = read(&format!(
            "--- settings.gradle.kts\ninclude(\":app\", \":mid\", \":data\")\n--- app/build.gradle.kts\n\
             plugins {{ id(\"com.android.application\") }}\n{app}\ndependencies {{ api(project(\":mid\")) }}\n\
             --- mid/build.gradle.kts\n{mid}\ndependencies {{ add(\"api\", project(\":data\")) }}\n\
             --- data/build.gradle.kts\nplugins {{ id(\"com.android.library\") }}\n\
             android {{ flavorDimensions += \"tier\"; productFlavors {{ create(\"bare\"); create(\"full\") }} }}\n\
             --- data/src/bare/kotlin/A.kt\n--- data/src/full/kotlin/A.kt\n"
        ));
        assert_eq!(repository.sets(":app", "debug"), ":data/full", "{app}{mid}");
    }
}

#[test]
fn variants_get_folders_from_loops_and_callbacks() {
    for script in [
        r#"android.sourceSets { listOf("town").flatMap { listOf("${it}Debug" to "tools", Pair("${it}Release", "plain")) }
             .forEach { (name, folder) -> maybeCreate(name).java.srcDir("extra/$folder") } }"#,
        r#"android { for ((name, folder) in listOf("debug", "release").zip(listOf("tools", "plain"))) sourceSets[name].kotlin.srcDir("extra/$folder") }"#,
        r#"android { buildTypes.names.associateWith { if (it == "debug") "tools" else "plain" }
             .forEach { (name, folder) -> sourceSets.getByName(name).kotlin.directories += "extra/$folder" } }"#,
        r#"androidComponents.onVariants { it.sources.java?.addStaticSourceDirectory(if (it.buildType == "debug") "extra/tools" else "extra/plain") }"#,
        r#"androidComponents { onVariants(selector().withBuildType("debug")) { it.sources.kotlin!!.addStaticSourceDirectory("extra/tools") }
             onVariants(selector().withName("townRelease")) { it.sources.kotlin!!.addStaticSourceDirectory("extra/plain") } }"#,
        r#"android { applicationVariants.all { sourceSets[name].java.srcDir(if (buildType.name == "debug") "extra/tools" else "extra/plain") } }"#,
    ] {
        let repository = read(&format!(
            "--- settings.gradle.kts\n--- build.gradle.kts\nplugins {{ id(\"com.android.application\") }}\n\
             android {{ productFlavors {{ create(\"town\") }} }}\n{script}\n--- extra/tools/A.kt\n--- extra/plain/A.kt\n"
        ));
        let folders = [("townDebug", "extra/tools/A.kt"), ("townRelease", "extra/plain/A.kt")];
        for (variant, file) in folders {
            assert_eq!(Some(repository.sets(":", variant)), repository.set_of(file), "{script}");
        }
    }
}

#[test]
fn set_src_dirs_replaces_the_conventional_folder() {
    let is_compiled = |call: &str| {
        let repository = read(&format!(
            "--- settings.gradle.kts\n--- build.gradle.kts\nplugins {{ kotlin(\"jvm\") }}\nsourceSets.main {{ {call} }}\n\
             --- src/main/kotlin/A.kt\n--- code/B.kt\n"
        ));
        ["src/main/kotlin/A.kt", "code/B.kt"].map(|file| repository.set_of(file).is_some())
    };
    assert_eq!(is_compiled(r#"kotlin.setSrcDirs(listOf("code"))"#), [false, true]);
    assert_eq!(is_compiled(r#"java.setSrcDirs(listOf("code"))"#), [true, true]);
    assert!(is_compiled(r#"kotlin.setSrcDirs(kotlin.srcDirs + "code")"#)[0]);
    assert_eq!(is_compiled(r#"kotlin.srcDirs("code")"#), [true, true]);
}
