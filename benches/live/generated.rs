//! A Gradle build with any number of definitions.
//!
//! Each project has 50 features of 20 classes. A class needs two random earlier ones, of its project or of the first
//! project, so a fault can have thousands of consumers above it. The application asks for each feature's last class.

use crate::edits::Sources;

const CLASSES: usize = 20;
const FEATURES: usize = 50;
const KOIN: &str = "implementation(\"io.insert-koin:koin-core:4.1.1\")";

pub fn build(definitions: usize) -> Sources {
    let (projects, mut random) = (0..definitions.div_ceil(CLASSES * FEATURES), fastrand::Rng::with_seed(1));
    let mut sources = Sources::new();
    for project in projects.clone() {
        sources.insert(format!("p{project}/build.gradle.kts"), script(0..project.min(1)));
        let includes = each(0..FEATURES, |feature| format!("    includes(feature{feature})\n"));
        let all =
            format!("package p{project}\n\nimport org.koin.dsl.module\n\nval all{project} = module {{\n{includes}}}\n");
        sources.insert(format!("p{project}/src/main/kotlin/All.kt"), all);
        for feature in 0..FEATURES {
            sources.extend(feature_files(project, feature, &mut random));
        }
        let requests =
            each(0..FEATURES, |it| format!("    val a{it}: P{project}C{} by inject()\n", it * CLASSES + CLASSES - 1));
        let screen = format!(
            "import org.koin.core.component.*\nimport p{project}.*\n\nclass Screen{project} : KoinComponent {{\n{requests}}}\n"
        );
        sources.insert(format!("app/src/main/kotlin/Screen{project}.kt"), screen);
    }
    let modules = each(projects.clone(), |project| format!("all{project}, "));
    let imports = each(projects.clone(), |project| format!("import p{project}.all{project}\n"));
    let main = format!(
        "import org.koin.core.context.startKoin\n{imports}\nfun main() {{\n    startKoin {{ modules({modules}) }}\n}}\n"
    );
    let included = each(projects.clone(), |project| format!("include(\":p{project}\")\n"));
    sources.insert("app/src/main/kotlin/Main.kt".to_owned(), main);
    sources.insert("app/build.gradle.kts".to_owned(), script(projects));
    sources.insert("settings.gradle.kts".to_owned(), included + "include(\":app\")\n");
    sources
}

fn feature_files(project: usize, feature: usize, random: &mut fastrand::Rng) -> [(String, String); 2] {
    let numbers = feature * CLASSES..(feature + 1) * CLASSES;
    let classes = each(numbers.clone(), |number| {
        let parameters = each(0..number.min(2), |position| {
            let home = if random.u8(..4) == 0 { 0 } else { project };
            format!("val a{position}: P{home}C{}, ", random.usize(..number))
        });
        format!("class P{project}C{number}({parameters}) {{\n    fun run() {{\n        println({number})\n    }}\n}}\n")
    });
    let entries = each(numbers, |number| format!("    singleOf(::P{project}C{number})\n"));
    let imports = "import org.koin.core.module.dsl.singleOf\nimport org.koin.dsl.module\n";
    let module = format!("{imports}\nval feature{feature} = module {{\n{entries}}}\n");
    [("Classes", format!("import p0.*\n\n{classes}")), ("Module", module)].map(|(name, code)| {
        (format!("p{project}/src/main/kotlin/{name}{feature}.kt"), format!("package p{project}\n\n{code}"))
    })
}

fn script(dependencies: std::ops::Range<usize>) -> String {
    let projects = each(dependencies, |project| format!("    implementation(project(\":p{project}\"))\n"));
    format!("plugins {{ kotlin(\"jvm\") }}\n\ndependencies {{\n{projects}    {KOIN}\n}}\n")
}

fn each(numbers: std::ops::Range<usize>, text: impl FnMut(usize) -> String) -> String {
    numbers.map(text).collect()
}
