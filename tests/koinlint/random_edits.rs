//! After any edit, a live analysis says exactly what a cold one says. `SEEDS=200` runs more than the usual few.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fastrand::Rng;
use koinlint::analysis::{Analysis, Root, Settings};
use koinlint::live::Live;
use koinlint::verdict::Verdict;

use crate::fixtures::RULES;
use crate::project::Project;

const EDITS: usize = 30;
const FOLDERS: [&str; 5] = ["app/src/main", "app/src/debug", "app/src/release", "core/src/main", "core/src/test"];
const HEADER: &str = "package shop\nimport org.koin.core.annotation.*\nimport org.koin.core.component.*\n\
    import org.koin.core.context.*\nimport org.koin.core.module.dsl.*\nimport org.koin.core.parameter.*\n\
    import org.koin.core.qualifier.*\nimport org.koin.dsl.*\nimport org.koin.ksp.generated.*\n";

/// `#` is the number of the file's own things, and each `%` any such number.
const CLASSES: [&str; 7] = [
    "class C#",
    "class C#(val a: C%)",
    "class C#(val a: C%, val b: Lazy<C%>) : I%",
    "@Single class C#(val a: C%) : I%",
    "@Factory class C#(@Named(\"q%\") val a: C%)",
    "class C# : KoinComponent { val a: C% by inject() }",
    "typealias C# = C%",
];
const HELPERS: [&str; 5] = [
    "fun make#() = C%()",
    "fun make#(): I% = TODO()",
    "fun make#() = make%()",
    "fun make#() = library.Builder().build()",
    "fun make#() = org.koin.mp.KoinPlatform.getKoin().get<C%> { parametersOf(C%()) }",
];
const ENTRIES: [&str; 11] = [
    "singleOf(::C#)",
    "singleOf(::C#)",
    "factoryOf(::C%) bind I%::class",
    "single<I%> { get<C%>() }",
    "single(named(NAME%)) { C%(get()) }",
    "factory { C%(get(named(NAME%))) }",
    "single { make%() }",
    "scope<C%> { scopedOf(::C%) }",
    "includes(module%)",
    "includes(Scan().module)",
    "if (flag) single { C%() }",
];
const SLOTS: usize = 6;

struct Editor {
    project: Project,
    random: Rng,
    files: Vec<String>,
}

#[test]
fn a_live_analysis_agrees_with_a_cold_one() {
    let seeds = std::env::var("SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    let mut checks = BTreeSet::new();
    for seed in 0..seeds {
        let mut editor = Editor::new(seed);
        let root = Root::new(&editor.project.folder).unwrap();
        let mut live = Live::open(root.clone(), None, |_| Ok(Settings::default()));
        for step in 0..EDITS {
            let touched = editor.edit();
            live.refresh(&touched.iter().map(|path| editor.project.path(path)).collect::<BTreeSet<PathBuf>>());
            let cold = Analysis::start(Settings::default(), |_| Ok(RULES.clone()), || root.read_all()).unwrap();
            let [live, cold] = [live.verdict(), Verdict::of(&cold)].map(|it| it.map_err(|error| error.to_string()));
            if live != cold {
                let folder = std::mem::ManuallyDrop::new(editor).project.folder.clone();
                let [live, cold] = [live, cold].map(|it| serde_json::to_string(&it).unwrap());
                panic!("seed {seed}, edit {step} of {touched:?}, kept in {folder:?}\nlive: {live}\ncold: {cold}");
            }
            checks.extend(cold.into_iter().flat_map(|verdict| verdict.findings).map(|finding| finding.check));
        }
    }
    assert!(checks.len() >= 5, "the edits are too tame: {checks:?}");
}

/// These edits are in a file that does not use Koin, and change only who calls what.
#[test]
fn an_edit_of_a_caller_changes_what_is_a_preview_and_what_runs_before_the_start() {
    const STEPS: &str = "fun early() {}\nfun late() {}\n";
    let project = Project::empty();
    project.write("Steps.kt", STEPS);
    project.write(
        "Main.kt",
        "import org.koin.compose.koinInject\nimport org.koin.core.component.*\nimport org.koin.core.context.startKoin\n\
         import org.koin.dsl.module\nclass Oven\nclass Flour\nclass Baker : KoinComponent { val oven: Oven = get() }\n\
         @Preview @Composable fun Shelf() { koinInject<Flour>() }\n\
         fun main() { early(); startKoin { modules(module { single { Oven() } }) }; late() }\n",
    );
    let mut live = Live::open(Root::new(&project.folder).unwrap(), None, |_| Ok(Settings::default()));
    for (text, expected) in [
        ("fun early() { Baker() }\nfun late() {}\n", &["not-started"][..]),
        ("fun early() {}\nfun late() { Baker(); Shelf() }\n", &["missing-binding"]),
        (STEPS, &[]),
    ] {
        project.write("Steps.kt", text);
        live.refresh(&[project.path("Steps.kt")].into());
        let checks: Vec<_> = live.verdict().unwrap().findings.into_iter().map(|finding| finding.check).collect();
        assert_eq!(checks, expected, "{text}");
    }
}

impl Editor {
    fn new(seed: u64) -> Self {
        let mut editor = Self { project: Project::empty(), random: Rng::with_seed(seed), files: Vec::new() };
        editor.project.write("settings.gradle.kts", "include(\":app\", \":core\")");
        editor.project.write("core/build.gradle.kts", "plugins { kotlin(\"jvm\") }");
        editor.write_script(true);
        editor.write_start();
        for slot in 0..SLOTS {
            let path = format!("{}/kotlin/p{}/F{slot}.kt", FOLDERS[slot % 2 * 3], slot % 3);
            editor.write_source(&path, slot);
            editor.files.push(path);
        }
        editor
    }

    /// Makes one change, and gives the paths that it would raise events for.
    fn edit(&mut self) -> Vec<String> {
        let index = self.random.usize(..self.files.len());
        let (file, slot) = (self.files[index].clone(), self.random.usize(..SLOTS));
        let fresh = format!("{}/kotlin/p{slot}/F{}.kt", self.random.choice(FOLDERS).unwrap(), self.random.u32(..));
        match self.random.u8(..16) {
            0 => return vec![self.write_start()],
            1 => return vec![self.write_script(slot > 0)],
            2 if self.files.len() > SLOTS / 2 => {
                std::fs::remove_file(self.project.path(&self.files.remove(index))).unwrap()
            }
            2 | 3 => {
                self.write_source(&fresh, slot);
                self.files.push(fresh.clone());
            }
            4 => self.project.rename(&std::mem::replace(&mut self.files[index], fresh.clone()), &fresh),
            5 => return self.move_folder(file.rsplit_once('/').unwrap().0, fresh.trim_end_matches(".kt")),
            6..=9 => self.write_source(&file, index % SLOTS),
            _ => self.retype(&file, slot),
        }
        vec![file, fresh]
    }

    fn move_folder(&mut self, from: &str, to: &str) -> Vec<String> {
        if !to.starts_with(from) {
            self.project.rename(from, to);
            self.files.iter_mut().for_each(|file| *file = file.replace(&format!("{from}/"), &format!("{to}/")));
        }
        vec![from.to_owned(), to.to_owned()]
    }

    fn retype(&mut self, file: &str, slot: usize) {
        let mut lines: Vec<_> = self.project.read(file).lines().map(str::to_owned).collect();
        let at = lines.len().saturating_sub(self.random.usize(1..10));
        match self.random.u8(..6) {
            0 => lines[at].clear(),
            1 => lines.insert(at, "// a comment".to_owned()),
            2 => lines[at] = lines[at][..self.random.usize(..=lines[at].len())].to_owned(),
            3 => lines[at] = lines[at].replace('C', "D"),
            4 => lines[at] = lines[at].replace(|it: char| it.is_ascii_digit(), &slot.to_string()),
            _ => lines.insert(at, lines[at].clone()),
        }
        self.project.write(file, lines.join("\n"));
    }

    fn write_source(&mut self, path: &str, slot: usize) {
        let [class, helper, first, second, third] =
            [&CLASSES[..], &HELPERS, &ENTRIES, &ENTRIES, &ENTRIES].map(|forms| *self.random.choice(forms).unwrap());
        let text = format!(
            "interface I#\nconst val NAME# = \"q%\"\n{class}\n{helper}\nval module# = module {{\n{first}\n{second}\n{third}\n}}\n"
        );
        self.write(path, &text.replace('#', &slot.to_string()));
    }

    fn write_start(&mut self) -> String {
        let path = "app/src/main/kotlin/Main.kt";
        let start = "startKoin { modules(module%, module%, module%, module%) }.koin.get<C%>()";
        self.write(path, &format!("@Module @ComponentScan class Scan\nfun main() {{\n{start}\nmake%()\n}}\n"));
        path.to_owned()
    }

    fn write_script(&mut self, depends_on_core: bool) -> String {
        let (path, version) = ("app/build.gradle.kts", self.random.choice(["3.5.6", "4.1.1", "4.2.2"]).unwrap());
        let core = if depends_on_core { "implementation(project(\":core\"))" } else { "" };
        let koin = format!("implementation(\"io.insert-koin:koin-core:{version}\")");
        self.project
            .write(path, format!("plugins {{ id(\"com.android.application\") }}\ndependencies {{\n{core}\n{koin}\n}}"));
        path.to_owned()
    }

    fn write(&mut self, path: &str, template: &str) {
        let fill = |character| if character == '%' { self.random.digit(SLOTS as u32) } else { character };
        self.project.write(path, HEADER.chars().chain(template.chars().map(fill)).collect::<String>());
    }
}
