//! The repository's own build logic.

use super::read;

pub const PLUGINS: &str = r#"--- settings.gradle.kts
pluginManagement { includeBuild("logic") }
include(":app", ":base", ":shared")
--- gradle/libs.versions.toml
[libraries]
koin-core = "io.insert-koin:koin-core:4.1.1"
[plugins]
shop-app = { id = "shop.app" }
--- logic/build.gradle.kts
plugins { `kotlin-dsl` }
gradlePlugin { plugins { register("app") { id = libs.plugins.shop.app.get().pluginId; implementationClass = "shop.AppPlugin" } } }
--- logic/src/main/kotlin/shop.koin.gradle.kts
plugins.withId("com.android.application") { dependencies { "implementation"(catalog.findLibrary("koin.core").get()) } }
plugins.withId("org.jetbrains.kotlin.jvm") { dependencies { add("api", project(":shared")) } }
--- logic/src/main/kotlin/AppPlugin.kt
package shop
import shop.Part.Base
enum class Part(val path: String) { Base(":base") }
enum class Store { Foss, Play }
val Project.catalog get() = extensions.getByType<VersionCatalogsExtension>().named("libs")
class AppPlugin : Plugin<Project> {
    override fun apply(target: Project) = with(target) {
        apply(plugin = "shop.koin")
        pluginManager.apply("com.android.application")
        extensions.configure<ApplicationExtension> { addStores(this) }
        dependencies { add("fossImplementation", project(Base.path)) }
    }
}
fun addStores(android: CommonExtension<*, *>) {
    android.productFlavors { Store.entries.forEach { create(it.name.lowercase()) } }
}
class Spec(private val kotlin: KotlinMultiplatformExtension) {
    private val wanted = mutableSetOf<String>()
    fun want(vararg names: String) { wanted.addAll(names) }
    fun finish() {
        if ("ios" in wanted) kotlin.iosArm64()
        if ("web" in wanted) kotlin.js()
        kotlin.jvm()
    }
}
fun KotlinMultiplatformExtension.shop(block: Spec.() -> Unit) = Spec(this).apply(block).finish()
--- app/build.gradle.kts
plugins { alias(libs.plugins.shop.app) }
--- base/build.gradle.kts
--- shared/build.gradle.kts
plugins { kotlin("multiplatform") }
kotlin { shop { want("ios") } }
--- app/src/main/kotlin/A.kt
--- base/src/main/kotlin/A.kt
--- shared/src/commonMain/kotlin/A.kt
"#;

#[test]
fn plugin_classes_and_precompiled_scripts_are_followed() {
    let repository = read(PLUGINS);
    assert_eq!(repository.variants(":app"), ["fossDebug", "fossRelease", "playDebug", "playRelease"]);
    assert_eq!(repository.sets(":app", "fossDebug"), ":app/main :base/main");
    assert_eq!(repository.sets(":app", "playDebug"), ":app/main");
    assert_eq!(repository.project(":app").koin.artifacts, ["io.insert-koin:koin-core"]);
    assert_eq!(repository.set_of("logic/src/main/kotlin/AppPlugin.kt"), None);
}

#[test]
fn a_properties_file_gives_a_plugin_its_id() {
    let (before, after) = PLUGINS.split_once("gradlePlugin {").unwrap();
    let descriptor = "--- logic/src/main/resources/META-INF/gradle-plugins/shop.app.properties";
    let text =
        format!("{before}{descriptor}\nimplementation-class=shop.AppPlugin\n{}", after.split_once('\n').unwrap().1);
    assert_eq!(read(&text).variants(":app"), ["fossDebug", "fossRelease", "playDebug", "playRelease"]);
}

#[test]
fn conditions_in_build_logic_add_no_phantom_target() {
    assert_eq!(read(PLUGINS).variants(":shared"), ["ios", "jvm"]);
}

#[test]
fn an_enum_inherits_from_an_interface_beside_it() {
    let repository = read(
        r#"--- settings.gradle.kts
include(":app", ":base")
--- buildSrc/build.gradle.kts
--- buildSrc/src/main/kotlin/Parts.kt
object Parts {
    interface Part {
        val folder: String
        fun path(): String = ":$folder"
    }
    enum class Shared(override val folder: String) : Part { Base("base") }
}
--- app/build.gradle.kts
dependencies { Parts.Shared.values().forEach { implementation(project(it.path())) } }
--- app/src/main/kotlin/A.kt
--- base/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":app", ""), ":app/main :base/main");
}

#[test]
fn a_function_named_like_the_one_that_it_calls_ends() {
    let repository = read(
        r#"--- settings.gradle.kts
include(":app", ":base")
--- buildSrc/build.gradle.kts
--- buildSrc/src/main/kotlin/Seal.kt
fun Options.seal() { a.seal(); b.seal(); c.seal() }
object Parts { private const val ROOT = ":"; object Core { const val BASE = ROOT + "base" } }
--- app/build.gradle.kts
options.seal()
dependencies { implementation(project(Parts.Core.BASE)) }
--- app/src/main/kotlin/A.kt
--- base/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":app", ""), ":app/main :base/main");
}

#[test]
fn an_extension_gets_its_project_injected() {
    let repository = read(
        r#"--- settings.gradle.kts
include(":app", ":base")
--- buildSrc/build.gradle.kts
--- buildSrc/src/main/kotlin/shop.parts.gradle.kts
extensions.create<Parts>("parts")
--- buildSrc/src/main/kotlin/Parts.kt
abstract class Parts
    @Inject
    constructor(
        val owner: Project,
    ) {
        fun withBase() { owner.dependencies { add("implementation", project(":base")) } }
    }
--- app/build.gradle.kts
plugins { id("shop.parts") }
parts { withBase() }
--- app/src/main/kotlin/A.kt
--- base/src/main/kotlin/A.kt
"#,
    );
    assert_eq!(repository.sets(":app", ""), ":app/main :base/main");
}

#[test]
fn a_plugin_of_a_catalog_is_applied_by_its_id() {
    let repository = read(
        "--- settings.gradle.kts\n--- gradle/libs.versions.toml\n[plugins]\nphone = { id = \"com.android.application\" }\n\
         --- build.gradle.kts\nplugins { id(libs.plugins.phone.id) }\n--- src/main/kotlin/A.kt\n",
    );
    assert_eq!(repository.variants(":"), ["debug", "release"]);
}
