//! Random programs that use every annotation and function of the plugin, and one program that is only large.

use std::fmt::Write;

use fastrand::Rng;

use super::build::Program;
use crate::sources::SourceFile;

const IMPORTS: &str = "\
import org.koin.core.annotation.*
import org.koin.core.qualifier.named
import org.koin.core.scope.Scope as KoinScope
import org.koin.dsl.bind
import org.koin.dsl.module
import org.koin.plugin.module.dsl.*
";
const QUALIFIERS: [&str; 5] =
    ["@Named(\"red\") ", "@Named(\"a \\\"b\\\" \\$c\") ", "@Fast ", "@Qualifier(Area::class) ", "@Tag(\"x\") "];
const SCOPES: [&str; 2] = ["@Scope(Area::class) ", "@Scope(name = \"zone\") "];
const ROLES: [&str; 3] = ["Role", "Other", "Base"];

/// One compilation that holds the programs of several seeds, each in its own package and under its own label.
pub fn programs(seeds: &[u64]) -> Program {
    let sources: Vec<_> = seeds.iter().map(|&seed| Drawing::source(seed)).collect();
    let mains = seeds.iter().zip(&sources).map(|(seed, source)| (format!("seed {seed}"), source.facade_class()));
    Program { mains: mains.collect(), sources, is_compared: true }
}

#[derive(Default)]
struct Drawing {
    dice: Rng,
    seed: u64,
    /// The qualifier and the class of each part so far.
    parts: Vec<(&'static str, String)>,
    declarations: String,
    /// The functions of each of the two modules.
    members: [String; 2],
    dsl: String,
}

impl Drawing {
    fn source(seed: u64) -> SourceFile {
        let mut drawing = Self { dice: Rng::with_seed(seed), seed, ..Self::default() };
        (0..drawing.dice.usize(4..12)).for_each(|number| drawing.add_part(number));
        let (modules, start) = (drawing.modules(), drawing.start());
        let Self { declarations, dsl, .. } = drawing;
        let text = format!(
            "package seed{seed}\n\n{IMPORTS}\ninterface Role\ninterface Other\nabstract class Base\nclass Area\n\
             @Qualifier annotation class Fast\n@Qualifier annotation class Tag(val value: String)\n\
             @PropertyValue(\"port{seed}\") val port = \"80\"\n{declarations}{modules}\n\
             val written = module {{\n{dsl}}}\n\nfun main() {{\n    {start}\n}}\n"
        );
        SourceFile::new(format!("seed{seed}/Program.kt"), text)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())]
    }

    fn sometimes(&mut self, one_in: u8, choices: &[&'static str]) -> &'static str {
        if self.dice.u8(..one_in) == 0 { self.pick(choices) } else { "" }
    }

    /// A parameter's annotations, and its type with any default.
    fn parameter(&mut self) -> (String, String) {
        let earlier = self.dice.choice(&self.parts).cloned().filter(|_| self.dice.u8(..5) > 0);
        let (qualifier, class) = earlier.unwrap_or_else(|| ("", self.pick(&ROLES).to_owned()));
        let (annotation, ty) = match self.dice.u8(..16) {
            0 => (&*format!("@Property(\"port{}\") ", self.seed), self.pick(&["String", "String?"]).to_owned()),
            1 => (
                self.pick(&["@Property(\"host\") ", "@Property(\"unset\") "]),
                self.pick(&["String", "String?", "String = \"own\""]).to_owned(),
            ),
            2 => ("@InjectedParam ", self.pick(&["Long", "Long?", "Char?", "Long = 1"]).to_owned()),
            3 => ("@ScopeId(name = \"open\") ", class),
            4 => ("", self.pick(&["KoinScope", "Int = 3", "Int? = 4"]).to_owned()),
            5 | 6 => (qualifier, format!("Lazy<{class}>{}", self.sometimes(3, &["?"]))),
            7 => (qualifier, format!("List<{class}>{}", self.sometimes(3, &[" = emptyList()"]))),
            8 | 9 => (qualifier, format!("{class}?{}", self.sometimes(2, &[" = null"]))),
            10 => (self.pick(&["@Provided ", qualifier]), format!("{class} = error(\"default\")")),
            _ => (qualifier, class),
        };
        (annotation.to_owned(), ty)
    }

    fn add_part(&mut self, number: usize) {
        let parameters: Vec<_> = (0..self.dice.usize(..4)).map(|_| self.parameter()).collect();
        let list = |spell: &dyn Fn(usize, &str, &str) -> String| {
            let spelled =
                parameters.iter().enumerate().map(|(position, (annotation, ty))| spell(position, annotation, ty));
            spelled.collect::<Vec<_>>().join(", ")
        };
        let properties = list(&|position, annotation, ty| format!("{annotation}val need{position}: {ty}"));
        let (class, qualifier) = (format!("Part{number}"), self.sometimes(3, &QUALIFIERS));
        let supertypes = self.sometimes(2, &[" : Role", " : Role, Other", " : Base(), Role"]);
        let annotations = self.definition_annotations(!supertypes.is_empty());
        let style = self.dice.u8(..8);
        let on_class = match style {
            0..4 => format!("{annotations}{qualifier}"),
            4 | 5 => qualifier.to_owned(),
            _ => String::new(),
        };
        _ = writeln!(self.declarations, "{on_class}class {class}({properties}){supertypes}");
        match style {
            0..4 => {}
            4 | 5 => self.add_written(&class, !supertypes.is_empty()),
            _ => {
                let (taken, passed) =
                    (properties.replace("val ", ""), list(&|position, _, _| format!("need{position}")));
                let holder = if style == 6 { &mut self.declarations } else { &mut self.members[self.dice.usize(..2)] };
                _ = writeln!(holder, "{annotations}{qualifier}fun make{number}({taken}) = {class}({passed})");
            }
        }
        self.parts.push((qualifier, class));
    }

    fn definition_annotations(&mut self, has_role: bool) -> String {
        let scope = self.sometimes(5, &SCOPES);
        let kind =
            self.pick(if scope.is_empty() { &["Single", "Singleton", "Factory"][..] } else { &["Scoped", "Factory"] });
        let binds =
            self.sometimes(3, if has_role { &["binds = [Role::class]", "binds = []"] } else { &["binds = []"] });
        let eager = if kind.starts_with("Single") { self.sometimes(8, &["createdAtStart = true"]) } else { "" };
        let options: Vec<_> = [binds, eager].into_iter().filter(|option| !option.is_empty()).collect();
        format!("{scope}@{kind}({}) ", options.join(", "))
    }

    fn add_written(&mut self, class: &str, has_role: bool) {
        let kind = self.pick(&["single", "factory", "scoped"]);
        let call =
            if self.dice.bool() { format!("{kind}<{class}>()") } else { format!("{kind} {{ create(::{class}) }}") };
        let statement = call + if has_role { self.sometimes(2, &[" bind Role::class"]) } else { "" };
        _ = match kind {
            "scoped" => writeln!(self.dsl, "    scope<Area> {{ {statement} }}"),
            _ => writeln!(self.dsl, "    {statement}"),
        };
    }

    fn modules(&mut self) -> String {
        let configuration = format!("@Configuration(\"seed{}\") ", self.seed);
        let [first, second] = [2, 3].map(|one_in| if self.dice.u8(..one_in) == 0 { &*configuration } else { "" });
        let (includes, eager) =
            (self.sometimes(2, &["includes = [Second::class], "]), self.sometimes(12, &["createdAtStart = true"]));
        let (form, scan) = (self.pick(&["class", "object"]), self.sometimes(4, &["@ComponentScan "]));
        let listed =
            self.pick(&["First::class", "First::class, Second::class", "Second::class, First::class", "Second::class"]);
        format!(
            "{first}@Module({includes}{eager}) @ComponentScan class First {{\n{}}}\n{second}@Module {scan}{form} Second {{\n{}}}\n\
             @KoinApplication(configurations = [\"seed{}\"], modules = [{listed}]) object App\n",
            self.members[0], self.members[1], self.seed
        )
    }

    fn start(&mut self) -> String {
        let block = "{ properties(mapOf(\"host\" to \"here\")); modules(written) }";
        let start = match self.dice.u8(..6) {
            0 | 1 => format!("startKoin<App> {block}"),
            2 => format!("org.koin.core.context.startKoin(koinApplication<App> {block})"),
            3 => format!("org.koin.core.context.startKoin(koinConfiguration<App> {block})"),
            4 => format!("org.koin.core.context.startKoin {{ withConfiguration<App> {block} }}"),
            _ => {
                format!("org.koin.core.context.startKoin {{ module<Second>(); apply {block}; modules(First::class) }}")
            }
        };
        format!("{start}.koin.createScope(\"open\", named(\"zone\"))")
    }
}

/// One module that scans a tree of this many definitions, and a `main` that builds each.
pub fn large(definitions: usize) -> Program {
    const CLASSES_PER_FILE: usize = 50;
    let class = |number: usize| match number {
        0 => "@Single class Part0\n".to_owned(),
        _ => format!("@Single class Part{number}(val parent: Part{}, val root: Lazy<Part0>)\n", number / 2),
    };
    let file = |first: usize| {
        let classes: String = (first..definitions.min(first + CLASSES_PER_FILE)).map(class).collect();
        SourceFile::new(
            format!("Parts{first}.kt"),
            format!("package large\n\nimport org.koin.core.annotation.Single\n\n{classes}"),
        )
    };
    let main = format!(
        "package large\n\n{IMPORTS}\n@Module @ComponentScan class Everything {{\n    @Single fun name() = \"large\"\n}}\n\
         @KoinApplication(modules = [Everything::class]) object App\n\nfun main() {{\n    val koin = startKoin<App>().koin\n    \
         check(koin.get<String>() == \"large\")\n    \
         repeat({definitions}) {{ koin.get<Any>(Class.forName(\"large.Part$it\").kotlin) }}\n}}\n"
    );
    let sources = (0..definitions).step_by(CLASSES_PER_FILE).map(file).chain([SourceFile::new("Main.kt", main)]);
    let mains = vec![(format!("{definitions} definitions"), "large.MainKt".to_owned())];
    Program { mains, sources: sources.collect(), is_compared: false }
}
