//! Builds with many findings, or with many things that a rule could pair with one another.

use std::fmt;
use std::ops::Range;

use koinlint::report::with_commas;

use super::each;
use crate::sources::Sources;

const PER_FILE: usize = 100;
const IMPORTS: &str = "import org.koin.core.component.*\nimport org.koin.core.context.startKoin\n\
    import org.koin.core.qualifier.named\nimport org.koin.dsl.*\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Stress {
    /// One definition in eight needs a class that nothing defines
    Errors,
    /// Each definition on one chain needs a class that nothing defines
    ErrorChain,
    /// Definitions of unknown library types, and as many lookups of library types
    Untyped,
    /// Qualifiers of `String`, and as many lookups under others
    Qualifiers,
    /// Bindings of one interface, and a tenth as many `getAll()`
    GetAll,
    /// Library projects in a chain, each with a module, and no application
    Libraries,
    /// Lists of modules, each the sum of two that share the one before
    Diamonds,
    /// Definitions that each lack a `bind`
    Unbound,
}

#[derive(Clone, Copy)]
pub struct StressBuild {
    pub kind: Stress,
    pub size: usize,
}

impl Stress {
    pub fn usual_size(self) -> usize {
        match self {
            Self::Errors => 30_000,
            Self::GetAll => 10_000,
            Self::Untyped | Self::Qualifiers => 2_000,
            Self::ErrorChain | Self::Libraries | Self::Unbound => 1_000,
            Self::Diamonds => 100,
        }
    }
}

impl StressBuild {
    pub fn finding_count(self) -> usize {
        match self.kind {
            Stress::Errors => self.size.div_ceil(8),
            Stress::ErrorChain | Stress::Qualifiers | Stress::Unbound => self.size,
            // The one finding is `low-coverage`.
            Stress::Untyped => 1,
            Stress::GetAll | Stress::Libraries | Stress::Diamonds => 0,
        }
    }

    pub fn sources(self) -> Sources {
        match self.kind {
            Stress::Libraries => self.libraries(),
            Stress::Diamonds => self.diamonds(),
            _ => self.modules(),
        }
    }

    /// The classes and the definitions for one number.
    fn item(self, n: usize) -> (String, String) {
        let mut random = fastrand::Rng::with_seed(n as u64);
        let class = |needs: Vec<String>| {
            let parameters = each(needs.iter().enumerate(), |(at, need)| format!("val a{at}: {need}, "));
            let lookups = vec!["get()"; needs.len()].join(", ");
            (format!("class Absent{n}\nclass S{n}({parameters})"), format!("single {{ S{n}({lookups}) }}"))
        };
        let absent = format!("Absent{n}");
        match self.kind {
            Stress::Errors => {
                let earlier = (0..n.min(2)).map(|_| format!("S{}", random.usize(..n)));
                class(earlier.chain(n.is_multiple_of(8).then_some(absent)).collect())
            }
            Stress::ErrorChain => {
                class(n.checked_sub(1).map(|it| format!("S{it}")).into_iter().chain([absent]).collect())
            }
            Stress::Untyped => {
                let (class, definition) = class(vec![format!("com.vendor.Part{n}")]);
                (class, format!("{definition}; single {{ com.vendor.Vendor.shared.make() }}"))
            }
            Stress::Qualifiers => (
                format!("class S{n}(val text: String)"),
                format!("single(named(\"given{n}\")) {{ \"\" }}; single {{ S{n}(get(named(\"wanted{n}\"))) }}"),
            ),
            Stress::GetAll => {
                let collector = n.is_multiple_of(10).then(|| format!("; single {{ All{n}(getAll()) }}"));
                (
                    format!("class S{n} : Plugin\nclass All{n}(val all: List<Plugin>)"),
                    format!("single {{ S{n}() }} bind Plugin::class{}", collector.unwrap_or_default()),
                )
            }
            _ => (
                format!("interface Port{n}\nclass Adapter{n} : Port{n}\nclass S{n}(val port: Port{n})"),
                format!("single {{ Adapter{n}() }}\n    single {{ S{n}(get()) }}"),
            ),
        }
    }

    fn modules(self) -> Sources {
        let files = 0..self.size.div_ceil(PER_FILE);
        let numbers = |file: usize| -> Range<usize> { file * PER_FILE..self.size.min((file + 1) * PER_FILE) };
        let module = |file| {
            let classes = each(numbers(file), |n| self.item(n).0 + "\n");
            let definitions = each(numbers(file), |n| format!("    {}\n", self.item(n).1));
            (format!("M{file}.kt"), format!("{IMPORTS}\n{classes}\nval m{file} = module {{\n{definitions}}}\n"))
        };
        let screen = format!("class Screen : KoinComponent {{ val last: S{} by inject() }}", self.size - 1);
        let main = main_file(&format!("interface Plugin\n{screen}"), &each(files.clone(), |file| format!("m{file}, ")));
        files.map(module).chain([main]).collect()
    }

    fn diamonds(self) -> Sources {
        let level = |n: usize| {
            format!(
                "class S{n}\nval left{n} = all{0} + module {{ single {{ S{n}() }} }}\nval right{n} = all{0} + module {{ }}\n\
                 val all{n} = left{n} + right{n}\n",
                n - 1
            )
        };
        let levels = each(1..=self.size, level);
        Sources::from([main_file(&format!("val all0 = listOf(module {{ }})\n{levels}"), &format!("all{}", self.size))])
    }

    fn libraries(self) -> Sources {
        let project = |n: usize| {
            let dependency = each(n.checked_sub(1), |previous| format!("    api(project(\":p{previous}\"))\n"));
            let script = format!("plugins {{ kotlin(\"jvm\") }}\ndependencies {{\n{dependency}}}\n");
            let code = format!(
                "package p{n}\n\n{IMPORTS}\nclass A\nclass B(val a: A)\n\nval own = module {{ single {{ A() }}; single {{ B(get()) }} }}\n"
            );
            [(format!("p{n}/build.gradle.kts"), script), (format!("p{n}/src/main/kotlin/Own.kt"), code)]
        };
        let settings = each(0..self.size, |n| format!("include(\":p{n}\")\n"));
        (0..self.size).flat_map(project).chain([("settings.gradle.kts".to_owned(), settings)]).collect()
    }
}

fn main_file(declarations: &str, modules: &str) -> (String, String) {
    (
        "Main.kt".to_owned(),
        format!("{IMPORTS}\n{declarations}\n\nfun main() {{ startKoin {{ modules({modules}) }} }}\n"),
    )
}

impl fmt::Display for StressBuild {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            Stress::Errors => "definitions, an eighth of them faulty",
            Stress::ErrorChain => "errors along one chain",
            Stress::Untyped => "definitions of unknown type, and as many library lookups",
            Stress::Qualifiers => "qualifiers of `String`, and as many lookups of others",
            Stress::GetAll => "bindings of one interface, and a tenth as many `getAll()`",
            Stress::Libraries => "library projects in a chain",
            Stress::Diamonds => "diamonds of module lists",
            Stress::Unbound => "definitions that lack a `bind`",
        };
        write!(out, "{} {what}", with_commas(self.size))
    }
}
