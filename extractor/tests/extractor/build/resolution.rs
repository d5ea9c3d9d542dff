//! Which projects, and which Koin, end up on a run-time class path.

use extractor::build::Version;

use super::{Repository, read};

/// `:app` depends on `:mid` as `script` says, and `:mid` on `:bare`.
fn gradle(name: &str, script: &str) -> Repository {
    read(&format!(
        "--- settings.gradle.kts\ninclude(\":app\", \":mid\", \":bare\", \":full\")\n--- app/{name}\n{script}\n\
         --- mid/build.gradle.kts\ndependencies {{ api(project(\":bare\")); api(\"io.insert-koin:koin-core:4.1.1\") }}\n\
         --- bare/build.gradle.kts\ngroup = \"shop\"\n\
         --- full/build.gradle.kts\ndependencies {{ api(\"io.insert-koin:koin-core:4.2.2\") }}\n{SOURCES}"
    ))
}

const SOURCES: &str = "--- app/src/main/kotlin/A.kt\n--- mid/src/main/kotlin/A.kt\n\
                       --- bare/src/main/kotlin/A.kt\n--- full/src/main/kotlin/A.kt\n";
const MID: &str = "dependencies { implementation(project(\":mid\")) }\n";

fn koin(repository: &Repository) -> Option<Version> {
    repository.0.koin_version(repository.compilation(":app", ""))
}

#[test]
fn gradle_excludes_and_substitutes_projects() {
    let sets = |script: &str| gradle("build.gradle.kts", script).sets(":app", "").replace("/main", "");
    let with_block = |block| sets(&format!("dependencies {{ implementation(project(\":mid\")) {{ {block} }} }}"));
    for block in [
        r#"exclude(module = "bare")"#,
        r#"exclude("shop", "bare")"#,
        r#"exclude(group = "shop")"#,
        "isTransitive = false",
    ] {
        assert_eq!(with_block(block), ":app :mid", "{block}");
    }
    for block in
        [r#"exclude("org.other", "bare")"#, "exclude(module = computed())", r#"if (ci()) exclude(module = "bare")"#]
    {
        assert_eq!(with_block(block), ":app :mid :bare", "{block}");
    }
    assert_eq!(sets(&format!(r#"{MID}configurations.all {{ exclude(module = "bare") }}"#)), ":app :mid");
    assert_eq!(
        sets(&format!(r#"{MID}configurations.testImplementation {{ exclude(module = "bare") }}"#)),
        ":app :mid :bare"
    );
    let substitution =
        r#"resolutionStrategy.dependencySubstitution { substitute(project(":bare")).using(project(":full")) }"#;
    assert_eq!(sets(&format!("{MID}configurations.configureEach {{ {substitution} }}")), ":app :mid :full");

    let groovy = gradle("build.gradle", "dependencies { implementation(project(':mid')) { exclude module: 'bare' } }");
    assert_eq!(groovy.sets(":app", ""), ":app/main :mid/main");
}

#[test]
fn a_dynamic_version_is_the_newest_that_it_allows() {
    let versions = [
        ("4.0.+", Version(4, 0, 4)),
        ("3.+", Version(3, 5, 6)),
        ("+", Version(4, 2, 2)),
        ("latest.release", Version(4, 2, 2)),
        ("[4.0,4.2)", Version(4, 1, 1)),
        ("[3.2, 4[", Version(3, 5, 6)),
        ("[4.0,4.2.1]", Version(4, 2, 1)),
        ("[4.0,)", Version(4, 2, 2)),
        ("4.2.0-RC1", Version(4, 2, 0)),
    ];
    for (text, version) in versions {
        let script = format!("dependencies {{ implementation(\"io.insert-koin:koin-core:{text}\") }}");
        assert_eq!(koin(&gradle("build.gradle.kts", &script)), Some(version), "{text}");
    }
}

#[test]
fn only_the_run_time_class_path_decides_koins_version() {
    let version = |script: &str| koin(&gradle("build.gradle.kts", &format!("{MID}{script}")));
    for script in [
        "",
        r#"dependencies { testImplementation("io.insert-koin:koin-test:4.2.2") }"#,
        r#"dependencies { testImplementation(platform("io.insert-koin:koin-bom:4.2.2")) }"#,
        r#"dependencies { compileOnly("io.insert-koin:koin-core:4.2.2") }"#,
        r#"dependencies { implementation("io.insert-koin:koin-core:4.0.4") }"#,
    ] {
        assert_eq!(version(script), Some(Version(4, 1, 1)), "{script}");
    }
    for script in [
        r#"dependencies { implementation("io.insert-koin:koin-core:4.0.4!!") }"#,
        r#"dependencies { implementation("io.insert-koin:koin-core") { version { strictly("4.0.4") } } }"#,
        r#"dependencies { implementation(enforcedPlatform("io.insert-koin:koin-bom:4.0.4")) }"#,
        r#"configurations.all { resolutionStrategy.force("io.insert-koin:koin-core:4.0.4") }"#,
        r#"configurations.all { resolutionStrategy.eachDependency { if (requested.group == "io.insert-koin") useVersion("4.0.4") } }"#,
    ] {
        assert_eq!(version(script), Some(Version(4, 0, 4)), "{script}");
    }
    let constraint = r#"dependencies { constraints { implementation("io.insert-koin:koin-core:4.2.1") } }"#;
    assert_eq!(version(constraint), Some(Version(4, 2, 1)));
}

fn dependency(artifact: &str, rest: &str) -> String {
    let group = if artifact.starts_with("koin") { "io.insert-koin" } else { "shop" };
    format!("<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>{rest}</dependency>")
}

/// The dependencies of `app` and of `mid`, and those that their parent manages.
fn maven(app: &str, mid: &str, managed: &str) -> Repository {
    let pom = |name: &str, dependencies: &str| {
        format!(
            "--- {name}/pom.xml\n<project><parent><groupId>shop</groupId><artifactId>all</artifactId></parent>\
             <artifactId>{name}</artifactId><dependencies>{dependencies}</dependencies></project>\n"
        )
    };
    let parent = format!(
        "--- pom.xml\n<project><groupId>shop</groupId><artifactId>all</artifactId>\
         <dependencyManagement><dependencies>{managed}</dependencies></dependencyManagement></project>\n"
    );
    let others = pom("bare", "") + &pom("full", &dependency("bare", ""));
    read(&[&parent, &pom("app", app), &pom("mid", mid), &others, SOURCES].concat())
}

#[test]
fn maven_leaves_out_what_is_excluded_optional_or_managed_away() {
    let sets = |app: &str, mid: &str, managed: &str| maven(app, mid, managed).sets(":app", "").replace("/main", "");
    let without = |name| {
        format!("<exclusions><exclusion><groupId>*</groupId><artifactId>{name}</artifactId></exclusion></exclusions>")
    };
    let [mid, bare, full] = ["mid", "bare", "full"].map(|name| dependency(name, ""));
    assert_eq!(sets(&mid, &bare, ""), ":app :mid :bare");
    assert_eq!(sets(&dependency("mid", &without("bare")), &full, ""), ":app :mid :full");
    assert_eq!(sets(&dependency("mid", &without("*")), &full, ""), ":app :mid");
    assert_eq!(sets(&(dependency("mid", &without("bare")) + &full), &bare, ""), ":app :mid :full :bare");
    assert_eq!(sets(&mid, &bare, &dependency("mid", &without("bare"))), ":app :mid");
    assert_eq!(sets(&mid, &dependency("bare", "<optional>true</optional>"), ""), ":app :mid");

    let for_tests = dependency("bare", "<scope>test</scope>");
    assert_eq!(sets(&bare, "", &for_tests), ":app");
    assert_eq!(sets(&mid, &dependency("bare", "<scope>compile</scope>"), &for_tests), ":app :mid");
    assert_eq!(sets(&dependency("bare", "<scope>runtime</scope>"), "", &for_tests), ":app :bare");
}

#[test]
fn maven_takes_the_nearest_version() {
    let core = |version| dependency("koin-core-jvm", &format!("<version>{version}</version>"));
    let mid = dependency("mid", "");
    assert_eq!(koin(&maven(&(core("4.0.4") + &mid), &core("4.2.2"), &core("4.1.1"))), Some(Version(4, 0, 4)));
    assert_eq!(koin(&maven(&mid, &core("4.2.2"), &core("4.1.1"))), Some(Version(4, 1, 1)));
    assert_eq!(koin(&maven(&mid, &core("4.2.2"), "")), Some(Version(4, 2, 2)));
}
