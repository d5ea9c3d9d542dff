//! Targets and source set hierarchies.

use super::read;

pub const TARGETS: &str = r#"--- settings.gradle.kts
include(":shared", ":model", ":disk", ":phone")
--- shared/build.gradle.kts
plugins { kotlin("multiplatform") version "2.2.0"; id("com.android.kotlin.multiplatform.library") }
kotlin {
    jvm("desktop")
    listOf(iosArm64(), iosSimulatorArm64()).forEach { target -> target.binaries.framework { baseName = "Shared" } }
    // js()
    sourceSets {
        val handheld by creating { dependsOn(commonMain.get()) }
        androidMain { dependsOn(handheld) }
        iosMain.get().dependsOn(handheld)
        commonMain.dependencies { api(projects.model) }
        getByName("desktopMain").dependencies { implementation(project(":disk")) }
    }
}
--- model/build.gradle.kts
plugins { id("company.multiplatform") version "1" }
--- disk/build.gradle.kts
plugins { kotlin("multiplatform") }
kotlin {
    jvm(); linuxX64(); js()
    applyDefaultHierarchyTemplate { common { group("files") { withJvm(); withNative() } } }
    targets.withType<KotlinNativeTarget> { binaries.executable() }
}
--- phone/build.gradle.kts
plugins { id("com.android.application") }
dependencies { implementation(project(":shared")) }
--- shared/src/commonMain/kotlin/A.kt
--- shared/src/handheld/kotlin/A.kt
--- shared/src/androidMain/kotlin/A.kt
--- shared/src/appleMain/kotlin/A.kt
--- shared/src/iosMain/kotlin/A.kt
--- shared/src/jsMain/kotlin/A.kt
--- shared/src/androidHostTest/kotlin/A.kt
--- model/src/commonMain/kotlin/A.kt
--- disk/src/commonMain/kotlin/A.kt
--- disk/src/filesMain/kotlin/A.kt
--- disk/src/jvmMain/kotlin/A.kt
--- phone/src/main/kotlin/A.kt
"#;

#[test]
fn each_target_compiles_its_own_hierarchy() {
    let repository = read(TARGETS);
    assert_eq!(repository.variants(":shared"), ["android", "desktop", "ios"]);
    let common = ":shared/commonMain :model/commonMain";
    assert_eq!(
        repository.sets(":shared", "ios"),
        format!(":shared/iosMain :shared/handheld :shared/appleMain {common}")
    );
    assert_eq!(
        repository.sets(":shared", "desktop"),
        format!("{common} :disk/jvmMain :disk/filesMain :disk/commonMain")
    );
    assert_eq!(
        repository.sets(":phone", "debug"),
        format!(":phone/main :shared/androidMain :shared/handheld {common}")
    );
    assert_eq!(repository.sets(":disk", "js"), ":disk/commonMain");
    assert_eq!(repository.set_of("shared/src/jsMain/kotlin/A.kt"), None);
}

#[test]
fn binaries_make_only_their_targets_runnable() {
    let repository = read(TARGETS);
    let flags = |project, variant| {
        let compilation = repository.compilation(project, variant);
        (compilation.is_runnable, compilation.is_exported)
    };
    assert_eq!((flags(":shared", "ios"), flags(":shared", "desktop")), ((true, true), (false, false)));
    assert_eq!((flags(":disk", "linux"), flags(":disk", "jvm")), ((true, false), (false, false)));
}

#[test]
fn a_target_picked_by_the_environment_still_counts() {
    let repository = read(
        r#"--- settings.gradle.kts
--- build.gradle.kts
plugins { kotlin("multiplatform"); id("com.android.application") }
kotlin {
    androidTarget()
    val phone: (String, KotlinNativeTarget.() -> Unit) -> KotlinNativeTarget =
        if (System.getenv("SDK") == "phone") ::iosArm64 else ::iosX64
    phone("ios") { binaries { framework { } } }
}
--- src/commonMain/kotlin/A.kt
--- src/androidDebug/kotlin/A.kt
--- src/iosMain/kotlin/A.kt
"#,
    );
    assert_eq!(repository.variants(":"), ["android debug", "android release", "ios"]);
    assert_eq!(repository.sets(":", "android debug"), ":/androidDebug :/commonMain");
    assert!(repository.compilation(":", "ios").is_exported);
}

#[test]
fn a_named_common_set_is_shared_by_the_targets_in_its_name() {
    let repository = read(
        r#"--- settings.gradle.kts
--- build.gradle.kts
plugins { kotlin("multiplatform") }
kotlin {
    jvm(); iosArm64(); js()
    sourceSets { create("commonIosJvm") { dependsOn(commonMain.get()) } }
}
--- src/commonIosJvm/kotlin/A.kt
--- src/commonMain/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":", "jvm"), ":/commonIosJvm :/commonMain");
    assert_eq!(repository.sets(":", "js"), ":/commonMain");
}
