//! The Gradle scripts of a generated build. Those of a plain JVM build really run.

use koinlint_conformance::toolchain::NEWEST_KOIN;

use super::{Build, Shape, Style, each};
use crate::sources::Sources;

const POM: &str = include_str!("../../../../../conformance/pom.xml");
const KOTLIN_PLUGIN: &str = "id(\"org.jetbrains.kotlin.jvm\")";
const KOIN_PLUGIN: &str = "id(\"io.insert-koin.compiler.plugin\")";
const ANDROID_PLUGIN: &str = "id(\"com.android.application\")";
/// Koin's plugin is named by its artifact, since not every mirror has its marker.
const REPOSITORIES: &str = r#"pluginManagement {
    repositories { mavenCentral() }
    resolutionStrategy.eachPlugin {
        if (requested.id.id == "io.insert-koin.compiler.plugin") {
            useModule("io.insert-koin:koin-compiler-gradle-plugin:${requested.version}")
        }
    }
}
dependencyResolutionManagement { repositories { mavenCentral() } }
"#;
const PROPERTIES: &str = "org.gradle.jvmargs=-Xmx4g
org.gradle.configuration-cache=true
org.gradle.parallel=true
kotlin.compiler.execution.strategy=in-process
";

impl Build {
    pub(super) fn scripts(&self) -> Sources {
        let libraries = self.projects().map(|project| {
            let previous = project.checked_sub(1).filter(|&it| it > 0 && self.shape == Shape::Deep);
            (format!("p{project}"), self.script(KOTLIN_PLUGIN, (0..project.min(1)).chain(previous)))
        });
        let application = match self.variants {
            1 => self.script(KOTLIN_PLUGIN, self.projects()),
            _ => self.script(ANDROID_PLUGIN, self.projects()) + &self.android_block(),
        };
        let applications = (0..self.applications).map(|number| (format!("app{number}"), application.clone()));
        let projects: Vec<_> = libraries.chain(applications).collect();
        let settings = REPOSITORIES.to_owned() + &each(&projects, |(name, _)| format!("include(\":{name}\")\n"));
        let versions = each([(KOTLIN_PLUGIN, "kotlin"), (KOIN_PLUGIN, "plugin")], |(plugin, property)| {
            format!("    {plugin} version \"{}\" apply false\n", version_in_pom(property))
        });
        let root = [
            ("settings.gradle.kts", settings),
            ("build.gradle.kts", format!("plugins {{\n{versions}}}\n")),
            ("gradle.properties", PROPERTIES.to_owned()),
        ];
        let projects = projects.into_iter().map(|(name, script)| (format!("{name}/build.gradle.kts"), script));
        projects.chain(root.map(|(path, text)| (path.to_owned(), text))).collect()
    }

    pub(super) fn flavors(&self) -> impl Iterator<Item = String> {
        (0..self.variants / 2).map(|number| format!("brand{number}"))
    }

    fn script(&self, plugin: &str, dependencies: impl Iterator<Item = usize>) -> String {
        let with_plugin = usize::from(matches!(self.style, Style::Plugin | Style::Annotated));
        let plugins = each(&[plugin, KOIN_PLUGIN][..=with_plugin], |plugin| format!("    {plugin}\n"));
        let projects = each(dependencies, |project| format!("    implementation(project(\":p{project}\"))\n"));
        let koin = each(&["core", "annotations"][..=with_plugin], |artifact| {
            format!("    implementation(\"io.insert-koin:koin-{artifact}:{NEWEST_KOIN}\")\n")
        });
        format!("plugins {{\n{plugins}}}\n\ndependencies {{\n{projects}{koin}}}\n")
    }

    fn android_block(&self) -> String {
        let flavors =
            each(self.flavors(), |flavor| format!("        create(\"{flavor}\") {{ dimension = \"brand\" }}\n"));
        format!("\nandroid {{\n    flavorDimensions += \"brand\"\n    productFlavors {{\n{flavors}    }}\n}}\n")
    }
}

/// The warm and the cold compiler are the same one.
fn version_in_pom(name: &str) -> &'static str {
    let rest = POM.split_once(&format!("<{name}.version>")).expect("pom.xml has the property").1;
    rest.split('<').next().unwrap_or_default()
}
