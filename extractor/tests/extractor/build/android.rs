//! Variants, their matching, and manifests.

use super::read;

pub const FLAVORS: &str = r#"--- settings.gradle
include ':app', ':lib', ':maps'
--- app/build.gradle.kts
plugins { id("com.android.application") }
android {
    flavorDimensions += listOf("store", "tier")
    defaultConfig { missingDimensionStrategy("engine", "absent", "fast") }
    productFlavors {
        create("free") { dimension = "tier" }
        create("foss") { dimension = "store"; matchingFallbacks += "open" }
        create("play") { dimension = "store" }
    }
    buildTypes {
        val beta by creating { matchingFallbacks.add("debug") }
        create("daily") { initWith(beta) }
    }
}
androidComponents {
    beforeVariants(selector().withBuildType("daily")) { it.enable = it.flavorName != "playFree" }
}
dependencies {
    implementation(project(":lib"))
    "playImplementation"(project(":maps"))
}
--- lib/build.gradle
apply plugin: 'com.android.library'
android {
    flavorDimensions 'store', 'engine'
    productFlavors {
        play { dimension 'store' }
        open { dimension 'store' }
        slow { dimension 'engine' }
        fast { dimension 'engine' }
    }
    variantFilter { variant ->
        if (variant.flavors*.name.contains('slow') && variant.buildType.name == 'debug') setIgnore(true)
    }
}
--- maps/build.gradle
plugins { id 'com.android.library' }
--- app/src/main/java/A.kt
--- app/src/foss/java/A.kt
--- app/src/free/java/A.kt
--- app/src/fossFreeDebug/java/A.kt
--- app/src/stale/java/A.kt
--- lib/src/main/java/A.kt
--- lib/src/debug/java/A.kt
--- lib/src/open/java/A.kt
--- lib/src/slow/java/A.kt
--- lib/src/fast/java/A.kt
--- maps/src/main/java/A.kt
"#;

#[test]
fn variants_follow_dimensions_fallbacks_and_filters() {
    let repository = read(FLAVORS);
    let expected =
        "fossFreeDebug fossFreeRelease fossFreeBeta fossFreeDaily playFreeDebug playFreeRelease playFreeBeta";
    assert_eq!(repository.variants(":app").join(" "), expected);
    let library = ":lib/debug :lib/open :lib/fast :lib/main";
    let own = ":app/foss :app/free :app/main";
    assert_eq!(repository.sets(":app", "fossFreeDebug"), format!(":app/fossFreeDebug {own} {library}"));
    assert_eq!(repository.sets(":app", "fossFreeDaily"), format!("{own} {library}"));
    assert_eq!(repository.sets(":app", "playFreeRelease"), ":app/free :app/main :lib/fast :lib/main :maps/main");
    assert!(
        !repository.variants(":lib").contains(&"openSlowDebug")
            && repository.variants(":lib").contains(&"openFastDebug")
    );
    assert_eq!(repository.variants(":maps"), [""]);
    assert_eq!(repository.set_of("app/src/stale/java/A.kt"), None);
}

#[test]
fn a_folder_that_two_flavors_share_is_in_both_and_no_other() {
    let repository = read(
        r#"--- settings.gradle
--- build.gradle
apply plugin: 'com.android.application'
android {
    productFlavors { a {}; b {}; c {} }
    sourceSets {
        a.java.srcDirs += ['src/ads/java', 'extra']
        b { java { srcDirs 'src/ads/java', "$projectDir/extra" } }
        test.java.srcDirs += 'src/doubles/java'
    }
}
--- src/main/java/A.kt
--- src/a/java/A.kt
--- src/ads/java/A.kt
--- src/doubles/java/A.kt
--- extra/A.kt
"#,
    );
    assert_eq!(repository.sets(":", "aDebug"), ":/a :/ads :/extra :/main");
    assert_eq!(repository.sets(":", "bDebug"), ":/ads :/extra :/main");
    assert_eq!(repository.sets(":", "cDebug"), ":/main");
    assert_eq!(repository.set_of("src/doubles/java/A.kt"), None);
}

#[test]
fn every_variant_is_kept() {
    let repository = read(
        r#"--- build.gradle
apply plugin: 'com.android.application'
android.productFlavors {
    for (d in ['a', 'b', 'c', 'd', 'e']) { ['X', 'Y', 'Z'].each { f -> create(d + f) { dimension d } } }
}
--- src/eZ/java/A.kt
--- src/main/java/A.kt
"#,
    );
    assert_eq!(repository.variants(":").len(), 486);
    assert_eq!(repository.sets(":", "aZBZCZDZEZRelease"), ":/eZ :/main");
}

#[test]
fn manifests_name_classes_relative_to_the_namespace() {
    let repository = read(
        r#"--- build.gradle.kts
plugins { id("com.android.application") }
android { namespace = "com.shop" }
--- src/debug/AndroidManifest.xml
<manifest xmlns:android="http://schemas.android.com/apk/res/android" xmlns:tools="http://schemas.android.com/tools">
  <application android:name=".Shop">
    <activity android:name="Home"/>
    <!-- <service android:name=".Old"/> -->
    <receiver android:name=".Gone" tools:node="remove"/>
    <provider android:name="a.Start"><meta-data android:name=".Init" android:value="androidx.startup"/></provider>
  </application>
</manifest>
--- src/main/java/A.kt
"#,
    );
    assert_eq!(repository.sets(":", "debug"), ":/debug :/main");
    let manifest = repository.0.source_sets[0].manifest.as_ref().expect("debug has a manifest");
    assert_eq!(manifest.application.map(|it| it.as_str()), Some("com.shop.Shop"));
    assert_eq!(
        manifest.components.iter().map(|it| it.as_str()).collect::<Vec<_>>(),
        ["com.shop.Home", "a.Start", "com.shop.Init"]
    );
}
