//! The Kotlin of a generated build.

use std::collections::BTreeSet;
use std::fmt;

use super::{Build, Class, Feature, Style, each};
use crate::sources::Sources;

const ANNOTATIONS: &str = "import org.koin.core.annotation.*\n";
const DSL: &str = "import org.koin.dsl.module\n";

impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Service{}", self.0)
    }
}

impl Class {
    fn import(self) -> String {
        format!("import {}.{self}\n", self.feature().package())
    }
}

impl Feature {
    /// No package is a prefix of another, so no scan overlaps.
    fn package(self) -> String {
        format!("p{}.f{:05}", self.project(), self.0)
    }

    fn file(self, name: &str, code: String) -> (String, String) {
        let package = self.package();
        let path = format!("p{}/src/main/kotlin/{}/{name}.kt", self.project(), package.replace('.', "/"));
        (path, format!("package {package}\n\n{code}"))
    }
}

impl Build {
    pub(super) fn project_sources(&self, project: usize) -> Sources {
        let all = if self.style == Style::Annotated {
            let includes = each(self.features(project), |it| format!("    {}.Feature{}::class,\n", it.package(), it.0));
            format!("{ANNOTATIONS}\n@Module(includes = [\n{includes}])\nclass All{project}\n")
        } else {
            let includes = each(self.features(project), |it| format!("    includes({}.feature)\n", it.package()));
            format!("{DSL}\nval all = module {{\n{includes}}}\n")
        };
        let all = (format!("p{project}/src/main/kotlin/p{project}/All.kt"), format!("package p{project}\n\n{all}"));
        self.features(project).flat_map(|it| [self.classes_file(it), self.module_file(it)]).chain([all]).collect()
    }

    pub(super) fn classes_file(&self, feature: Feature) -> (String, String) {
        let needs = feature.classes().flat_map(|class| self.needs(class));
        let imports = each(needs.filter(|it| it.feature() != feature).collect::<BTreeSet<_>>(), Class::import);
        let (koin, annotation) = if self.style == Style::Annotated { (ANNOTATIONS, "@Singleton\n") } else { ("", "") };
        let classes = each(feature.classes(), |class| {
            let parameters = each(self.needs(class).iter().enumerate(), |(at, need)| format!("val a{at}: {need}, "));
            let body = format!("    fun run() {{\n        println({})\n    }}\n", class.0);
            format!("\n{annotation}class {class}({parameters}) {{\n{body}}}\n")
        });
        feature.file("Classes", format!("{koin}{imports}{classes}"))
    }

    fn module_file(&self, feature: Feature) -> (String, String) {
        let module = |import: &str, entry: &dyn Fn(Class) -> String| {
            let entries = each(feature.classes(), |class| format!("    {}\n", entry(class)));
            format!("{import}{DSL}\nval feature = module {{\n{entries}}}\n")
        };
        let lookups = |class| vec!["get()"; self.needs(class).len()].join(", ");
        let code = match self.style {
            Style::Lambda => module("", &|class| format!("single {{ {class}({}) }}", lookups(class))),
            Style::Constructor => {
                module("import org.koin.core.module.dsl.singleOf\n", &|class| format!("singleOf(::{class})"))
            }
            Style::Plugin => {
                module("import org.koin.plugin.module.dsl.single\n", &|class| format!("single<{class}>()"))
            }
            Style::Annotated => format!("{ANNOTATIONS}\n@Module\n@ComponentScan\nclass Feature{}\n", feature.0),
        };
        feature.file("Module", code)
    }

    pub(super) fn application_sources(&self, application: usize) -> Sources {
        let file = |source_set: &str, name: &str, code: String| {
            let path = format!("app{application}/src/{source_set}/kotlin/{name}.kt");
            (path, format!("package app{application}\n\n{code}"))
        };
        let screens = self.projects().map(|project| file("main", &format!("Screen{project}"), self.screen(project)));
        let brands = self.flavors().map(|flavor| file(&flavor, "Brand", format!("const val BRAND = \"{flavor}\"\n")));
        let manifest = (self.variants > 1).then(|| {
            let namespace = "xmlns:android=\"http://schemas.android.com/apk/res/android\"";
            let text =
                format!("<manifest {namespace}><application android:name=\"app{application}.Main\"/></manifest>\n");
            (format!("app{application}/src/main/AndroidManifest.xml"), text)
        });
        screens.chain(brands).chain(manifest).chain([file("main", "Main", self.start())]).collect()
    }

    fn screen(&self, project: usize) -> String {
        let imports = each(self.features(project), |it| it.last_class().import());
        let requests =
            each(self.features(project), |it| format!("    val a{}: {} by inject()\n", it.0, it.last_class()));
        format!("import org.koin.core.component.*\n{imports}\nclass Screen{project} : KoinComponent {{\n{requests}}}\n")
    }

    fn start(&self) -> String {
        let (preamble, call) = if self.style == Style::Annotated {
            let modules = each(self.projects(), |project| format!("p{project}.All{project}::class, "));
            let imports = format!("{ANNOTATIONS}import org.koin.plugin.module.dsl.startKoin\n");
            (format!("{imports}\n@KoinApplication(modules = [{modules}])\nobject App\n"), "<App> {}".to_owned())
        } else {
            let modules = each(self.projects(), |project| format!("p{project}.all, "));
            ("import org.koin.core.context.startKoin\n".to_owned(), format!(" {{ modules({modules}) }}"))
        };
        let entry = match self.variants {
            1 => format!("fun main() {{\n    startKoin{call}\n}}"),
            _ => format!(
                "class Main : android.app.Application() {{\n    override fun onCreate() {{ startKoin{call} }}\n}}"
            ),
        };
        format!("{preamble}\n{entry}\n")
    }
}
