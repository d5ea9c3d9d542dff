//! Builds the libraries under `libraries/` with the real plugin, and checks the application against their JARs alone.
//!
//! Each line that ends in `// removed: Type` is left out in turn. Koin and koinlint must then both miss that type.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::compile::{Compilation, Plugin};
use crate::koinlint::{Koinlint, Severity, Verdict};
use crate::run::{FaultKind, Outcome, Runnable};
use crate::sources::{SourceFile, read_sources, write_sources};
use crate::toolchain::{ClassPath, NEWEST_KOIN, SUITE_FOLDER, Toolchain, succeed};

const MARK: &str = "// removed: ";
/// These depend on `model` alone.
const LIBRARIES: [&str; 4] = ["storage", "catalog", "dsl", "screens"];
const FIRST_PLUGIN: &str = "1.0.1";
const NEWEST_PLUGIN: &str = "1.1.0";

/// The beginnings of the names of the hints that both releases write for these libraries.
const HINTS: &str = "configuration_ definition_single definition_function_ componentscan_ componentscanfunc_ __q_ \
                     __roster dsl_single dsl_factory qualifier_ binding0 providerOnly module_ callsite";
const NEWEST_HINTS: &str = "injectedparams_ dslincludes_";

/// The sources with one line left out, or none.
struct Trial {
    plugin: &'static str,
    missing: Option<String>,
    sources: Vec<SourceFile>,
}

pub fn compare(toolchain: &Toolchain, koinlint: &Koinlint, one_in: usize) -> Result<()> {
    let sources = read_sources(&Path::new(SUITE_FOLDER).join("libraries"))?;
    let plugins = [FIRST_PLUGIN, NEWEST_PLUGIN].into_iter().enumerate();
    let trials: Vec<_> =
        plugins.flat_map(|(skipped, plugin)| trials(&sources, plugin, skipped % one_in, one_in)).collect();
    let jars = build_libraries(toolchain, &trials)?;
    let applications = trials.iter().zip(&jars).map(|(trial, jars)| trial.compilation(toolchain, "app", jars));
    let applications = toolchain.compile_all(&applications.collect::<Result<Vec<_>>>()?)?;
    let programs = applications.into_iter().zip(&jars).map(|(compiled, jars)| {
        Ok(Runnable {
            main_class: "shop.app.AppKt".into(),
            class_path: [jars.clone(), vec![compiled.into_classes()?]].concat(),
        })
    });
    let outcomes = toolchain.run_mains(&programs.collect::<Result<Vec<_>>>()?)?;
    let mut agreeing = 0;
    for ((trial, jars), outcome) in trials.iter().zip(&jars).zip(&outcomes) {
        let folder = tempfile::tempdir()?;
        write_sources(&trial.part("app"), folder.path())?;
        match trial.judge(outcome, &koinlint.check_against(folder.path(), jars)?, jars) {
            Ok(()) => agreeing += 1,
            Err(error) => println!("plugin {}, without {:?}: {error}", trial.plugin, trial.missing),
        }
    }
    println!("{agreeing} of {} checks against JARs agree with Koin {NEWEST_KOIN}", trials.len());
    ensure!(agreeing == trials.len(), "koinlint and real Koin disagree");
    Ok(())
}

/// The folders of classes of the two libraries that the Rust tests read.
pub fn model_and_catalog(toolchain: &Toolchain) -> Result<[PathBuf; 2]> {
    let sources = read_sources(&Path::new(SUITE_FOLDER).join("libraries"))?;
    let whole = Trial { plugin: NEWEST_PLUGIN, missing: None, sources };
    let model = whole.model(toolchain)?;
    let catalog = toolchain.compile(whole.compilation(toolchain, "catalog", &[jar(&model, "model")?])?)?;
    Ok([model, catalog])
}

fn trials(sources: &[SourceFile], plugin: &'static str, skipped: usize, one_in: usize) -> Vec<Trial> {
    let mut sources = sources.to_vec();
    if plugin == FIRST_PLUGIN {
        // This release writes no hint of what a DSL module includes.
        let application = sources.iter_mut().filter(|file| file.path.starts_with("app"));
        application.for_each(|file| file.text = file.text.replace("includingModule", "billingModule"));
    }
    let marked =
        sources.iter().flat_map(|file| file.text.lines()).filter_map(|line| Some((line, line.split_once(MARK)?.1)));
    let removals = marked.skip(skipped).step_by(one_in).map(|(line, missing)| {
        let sources = sources.iter().map(|file| SourceFile::new(&file.path, file.text.replace(line, ""))).collect();
        Trial { plugin, missing: Some(missing.to_owned()), sources }
    });
    [Trial { plugin, missing: None, sources: sources.clone() }].into_iter().chain(removals).collect()
}

/// Each trial's JARs.
fn build_libraries(toolchain: &Toolchain, trials: &[Trial]) -> Result<Vec<ClassPath>> {
    let model = vec![jar(&trials[0].model(toolchain)?, "model")?];
    let mut distinct = Vec::new();
    let mut positions = Vec::new();
    for (trial, library) in trials.iter().flat_map(|trial| LIBRARIES.map(|library| (trial, library))) {
        let compilation = trial.compilation(toolchain, library, &model)?;
        let is_same =
            |known: &Compilation| (&known.sources, &known.flags) == (&compilation.sources, &compilation.flags);
        let position = distinct.iter().position(is_same).unwrap_or(distinct.len());
        distinct.extend((position == distinct.len()).then_some(compilation));
        positions.push(position);
    }
    let classes: Vec<_> =
        toolchain.compile_all(&distinct)?.into_iter().map(|it| it.into_classes()).collect::<Result<_>>()?;
    let jars_of = |positions: &[usize]| {
        let own = positions.iter().zip(LIBRARIES).map(|(&position, name)| jar(&classes[position], name));
        own.chain(model.iter().cloned().map(Ok)).collect()
    };
    positions.chunks(LIBRARIES.len()).map(jars_of).collect()
}

fn jar(classes: &Path, name: &str) -> Result<PathBuf> {
    let jar = classes.with_file_name(format!("{name}.jar"));
    if !jar.exists() {
        succeed(Command::new("jar").args(["--create", "--file"]).arg(&jar).arg("-C").arg(classes).arg("."))?;
    }
    Ok(jar)
}

impl Trial {
    fn part(&self, folder: &str) -> Vec<SourceFile> {
        self.sources.iter().filter(|file| Path::new(&file.path).starts_with(folder)).cloned().collect()
    }

    fn model(&self, toolchain: &Toolchain) -> Result<PathBuf> {
        toolchain.compile(Compilation::new(self.part("model"), toolchain.koin(NEWEST_KOIN)?, Plugin::Absent))
    }

    /// Some hints are written only with the plugin's checks on, which at first refused a module with unmet needs.
    fn compilation(&self, toolchain: &Toolchain, folder: &str, jars: &[PathBuf]) -> Result<Compilation> {
        let is_checked = match folder {
            "app" => false,
            "catalog" | "storage" => self.plugin != FIRST_PLUGIN,
            _ => true,
        };
        let mut flags: Vec<_> =
            toolchain.plugin(self.plugin)?.iter().map(|jar| format!("-Xplugin={}", jar.display())).collect();
        flags.extend(["-P".into(), format!("plugin:io.insert-koin.compiler.plugin:compileSafety={is_checked}")]);
        let class_path = [toolchain.koin(NEWEST_KOIN)?, jars.to_vec()].concat();
        Ok(Compilation { flags, ..Compilation::new(self.part(folder), class_path, Plugin::Absent) })
    }

    fn judge(&self, outcome: &Outcome, verdict: &Verdict, jars: &[PathBuf]) -> Result<()> {
        let faults = || outcome.thrown.iter().chain(&outcome.swept);
        let Some(missing) = &self.missing else {
            ensure!(
                faults().all(|fault| fault.kind == FaultKind::Parameter) && outcome.thrown.is_empty(),
                "Koin throws: {outcome:?}"
            );
            // A hint tells neither a call site's qualifier nor what a function in `create(…)` needs.
            let is_hinted = |file: &str| file.starts_with("dsl.jar") || file.starts_with("screens.jar");
            ensure!(
                verdict.unknown.iter().all(|it| is_hinted(&it.file)),
                "koinlint cannot judge {:?}",
                verdict.unknown
            );
            let mut findings = verdict.findings.iter();
            ensure!(findings.all(|it| it.check == "low-coverage"), "koinlint finds {:?}", verdict.findings);
            return self.ensure_hints(jars);
        };
        let missed: Vec<_> =
            faults().filter(|fault| fault.kind == FaultKind::Missing).map(|fault| &fault.subject).collect();
        ensure!(missed.contains(&missing), "Koin does not miss it: {outcome:?}");
        let errors: Vec<_> = verdict.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
        ensure!(errors.iter().any(|it| it.class.as_ref() == Some(missing)), "koinlint does not miss it: {verdict:?}");
        // Koin stops at the first request that fails, so it does not show all that a lost module took with it.
        let loses_module = self.part("catalog").iter().all(|file| !file.text.contains("@Configuration"));
        let is_shown =
            |class: &Option<String>| loses_module || class.as_ref().is_some_and(|class| missed.contains(&class));
        ensure!(errors.iter().all(|it| is_shown(&it.class)), "koinlint finds more than Koin: {errors:?}");
        Ok(())
    }

    /// The libraries really have each kind of hint.
    fn ensure_hints(&self, jars: &[PathBuf]) -> Result<()> {
        let mut text = String::new();
        for folder in
            jars.iter().map(|jar| jar.with_file_name("classes/org/koin/plugin/hints")).filter(|it| it.exists())
        {
            for file in folder.read_dir()? {
                text += &String::from_utf8_lossy(&std::fs::read(file?.path())?);
            }
        }
        let newer = if self.plugin == FIRST_PLUGIN { "" } else { NEWEST_HINTS };
        for kind in HINTS.split_ascii_whitespace().chain(newer.split_ascii_whitespace()) {
            ensure!(text.contains(kind), "no library has a hint with `{kind}`");
        }
        Ok(())
    }
}
