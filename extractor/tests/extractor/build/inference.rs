//! What folders and imports tell where scripts do not.

use extractor::build::Platform;

use super::read;

#[test]
fn loose_sources_are_one_runnable_source_set() {
    let repository = read("--- Main.kt\n--- src/shop/Cart.kt\n--- build/generated/A.kt\n");
    assert_eq!(repository.sets(":", ""), ":/main");
    let compilation = repository.compilation(":", "");
    assert_eq!((compilation.platform, compilation.is_runnable), (Platform::Jvm, true));
    assert_eq!(repository.set_of("src/shop/Cart.kt").as_deref(), Some(":/main"));
    assert_eq!(repository.set_of("build/generated/A.kt"), None);
}

#[test]
fn source_set_folders_count_without_scripts() {
    let flavors =
        read("--- src/main/java/A.kt\n--- src/foss/java/A.kt\n--- src/play/java/A.kt\n--- src/test/java/A.kt\n");
    assert_eq!(flavors.sets(":", "fossDebug"), ":/foss :/main");
    assert_eq!(flavors.set_of("src/test/java/A.kt"), None);
    let sets =
        ["common", "android", "ios", "desktop", "nonAndroid"].map(|it| format!("--- src/{it}Main/kotlin/A.kt\n"));
    let targets = read(&sets.concat());
    assert_eq!(targets.variants(":"), ["android", "desktop", "ios"]);
    assert_eq!(targets.sets(":", "ios"), ":/iosMain :/nonAndroidMain :/commonMain");
    assert_eq!(targets.sets(":", "android"), ":/androidMain :/commonMain");
}

#[test]
fn a_folder_below_the_settings_still_links_its_projects() {
    let repository = read(
        r#"--- app/build.gradle.kts
plugins { alias(libs.plugins.androidApplication) }
dependencies { implementation(projects.samples.data); implementation(project(":samples:ui")); api(project(":core:ui")) }
--- data/build.gradle.kts
--- ui/build.gradle.kts
--- app/src/main/kotlin/A.kt
--- data/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":app", "debug"), ":app/main :data/main");
    assert_eq!(repository.project(":app").absent_dependencies, [":core:ui"]);
}

const IMPORTS: &str = r#"--- settings.gradle.kts
include(":app", ":cart", ":log", ":real", ":noop", ":stubs")
--- app/build.gradle.kts
plugins { id("com.android.application") }
dependencies { implementation(unreadable()) }
--- app/src/main/kotlin/A.kt
import shop.cart.Cart
import shop.stats.Stats
import android.util.Log
import org.json.JSONObject
--- app/src/debug/kotlin/A.kt
import shop.log.*
--- cart/src/main/kotlin/A.kt
package shop.cart
class Cart
--- log/src/main/kotlin/A.kt
package shop.log
class Log
--- real/src/main/kotlin/A.kt
package shop.stats
class Stats
--- noop/src/main/kotlin/A.kt
package shop.stats
class Stats
--- stubs/src/main/kotlin/A.kt
package android.util
class Log
--- stubs/src/main/kotlin/B.kt
package org.json
class JSONObject
"#;

#[test]
fn imports_add_dependencies_but_never_alternatives() {
    let repository = read(IMPORTS);
    assert_eq!(repository.sets(":app", "debug"), ":app/debug :app/main :log/main :cart/main");
    assert_eq!(repository.sets(":app", "release"), ":app/main :cart/main");
}

#[test]
fn imports_add_nothing_to_a_script_that_was_wholly_understood() {
    assert_eq!(read(&IMPORTS.replace("unreadable()", "\"a:b:1\"")).sets(":app", "release"), ":app/main");
}

#[test]
fn a_launcher_makes_an_application_only_under_a_plugin_that_is_out_of_sight() {
    let is_application = |plugins: &str, category: &str| {
        let repository = read(&format!(
            "--- build.gradle.kts\nplugins {{ {plugins} }}\n--- src/main/kotlin/A.kt\n--- src/main/AndroidManifest.xml\n\
             <manifest><category name=\"android.intent.category.{category}\" /></manifest>\n"
        ));
        repository.variants(":").contains(&"debug")
    };
    assert!(is_application("id(\"acme.android.app\")", "LAUNCHER"));
    assert!(!is_application("id(\"acme.android.app\")", "DEFAULT"));
    assert!(!is_application("id(\"acme.quality\"); id(\"com.android.library\")", "LAUNCHER"));
}

#[test]
fn a_comment_decides_nothing() {
    let is_runnable = |category: &str| {
        let repository = read(&format!(
            "--- build.gradle.kts\n--- src/main/kotlin/A.kt\n--- src/main/AndroidManifest.xml\n<manifest>{category}</manifest>\n"
        ));
        repository.compilations(":").any(|it| it.is_runnable)
    };
    let category = r#"<category name="android.intent.category.LAUNCHER"/>"#;
    assert_eq!([category, &format!("<!-- {category} -->")].map(is_runnable), [true, false]);

    let repository = read(
        "--- settings.gradle.kts\n--- buildSrc/build.gradle.kts\n--- buildSrc/src/main/kotlin/app.gradle.kts\n\
         /*\npackage old\n*/\npackage shop // of conventions\nplugins { application }\n\
         --- build.gradle.kts\nplugins { id(\"shop.app\") }\n--- src/main/kotlin/A.kt\n",
    );
    assert!(repository.compilation(":", "").is_runnable);
}
