//! Compiles programs project by project, as Gradle would, and runs them.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::compile::{Compilation, Plugin};
use crate::sources::{SourceFile, write_sources};
use crate::toolchain::{ClassPath, NEWEST_KOIN, Toolchain};

/// What `driver/Observe.kt` saw of one run.
pub type Seen = BTreeSet<String>;

#[derive(Clone)]
pub struct Program {
    /// A name and a main class for each run.
    pub mains: Vec<(String, String)>,
    pub sources: Vec<SourceFile>,
    /// The plugin compiles it too.
    pub is_compared: bool,
}

impl Program {
    /// Its projects' folders and scripts. Each project depends on those that are written before it.
    fn projects(&self) -> Vec<(&str, &str)> {
        let scripts = self.sources.iter().filter_map(|it| Some((it.path.strip_suffix("build.gradle.kts")?, &*it.text)));
        Some(scripts.collect::<Vec<_>>()).filter(|found| !found.is_empty()).unwrap_or_else(|| vec![("", "")])
    }

    /// A project for the JVM. Other platforms' source sets are left out.
    fn compilation(
        &self,
        toolchain: &Toolchain,
        stage: usize,
        class_path: ClassPath,
        plugin: Plugin,
    ) -> Result<Compilation> {
        let (folder, script) = self.projects()[stage];
        let is_for_jvm =
            |path: &str| !path.contains("Main/") || path.contains("/jvmMain/") || path.contains("/commonMain/");
        let own = self
            .sources
            .iter()
            .filter(|it| it.path.starts_with(folder) && it.path.ends_with(".kt") && is_for_jvm(&it.path));
        let (shared, sources): (Vec<_>, Vec<_>) = own.cloned().partition(|source| source.path.contains("/commonMain/"));
        let mut flags = vec!["-module-name".to_owned(), format!("project{stage}")];
        if plugin != Plugin::Absent && script.contains("skipDefaultValues = false") {
            flags.extend(["-P", "plugin:io.insert-koin.compiler.plugin:skipDefaultValues=false"].map(String::from));
        }
        if !shared.is_empty() {
            let place = toolchain.folder_for("shared", &shared)?;
            write_sources(&shared, &place)?;
            let paths: Vec<_> = shared.iter().map(|source| place.join(&source.path).display().to_string()).collect();
            flags.extend(["-Xmulti-platform".to_owned(), format!("-Xcommon-sources={}", paths.join(","))]);
            flags.extend(paths);
        }
        Ok(Compilation { flags, ..Compilation::new(sources, class_path, plugin) })
    }
}

/// What each of a program's runs shows, or why it does not compile.
pub fn observe(toolchain: &Toolchain, programs: &[&Program], plugin: Plugin) -> Result<Vec<Result<Vec<Seen>>>> {
    let built = compile(toolchain, programs, plugin)?;
    let mut jobs = Vec::new();
    for (program, classes) in
        programs.iter().zip(&built).filter_map(|(program, built)| Some((program, built.as_ref().ok()?)))
    {
        let paths: String = classes.iter().map(|path| format!("\t{}", path.display())).collect();
        jobs.extend(program.mains.iter().map(|(_, main_class)| format!("{main_class}{paths}")));
    }
    let driver = toolchain.with_driver(&["Observe.kt", "Describe.kt"], NEWEST_KOIN)?;
    let outcomes = toolchain.run_jobs(&driver, "ObserveKt", &jobs)?.into_iter();
    let mut seen = outcomes.map(|outcome| outcome.thrown.into_iter().map(|line| boxed(line.subject)).collect());
    let of_program =
        |(program, built): (&&Program, Result<_>)| built.map(|_| seen.by_ref().take(program.mains.len()).collect());
    Ok(programs.iter().zip(built).map(of_program).collect())
}

/// The folders of each program's classes. All first projects are compiled in one batch, then all second ones.
fn compile(toolchain: &Toolchain, programs: &[&Program], plugin: Plugin) -> Result<Vec<Result<ClassPath>>> {
    let koin = toolchain.koin(NEWEST_KOIN)?;
    // The compiler brings this library along.
    let mut coroutines = toolchain.jars("compiler", NEWEST_KOIN)?;
    coroutines.retain(|jar| jar.to_string_lossy().contains("kotlinx-coroutines"));
    let libraries = |program: &&Program| {
        let uses_coroutines = program.sources.iter().any(|source| source.text.contains("kotlinx.coroutines"));
        Ok(if uses_coroutines { coroutines.clone() } else { Vec::new() })
    };
    let mut built: Vec<Result<ClassPath>> = programs.iter().map(libraries).collect();
    for stage in 0..programs.iter().map(|program| program.projects().len()).max().unwrap_or(0) {
        let (mut waiting, mut compilations) = (Vec::new(), Vec::new());
        for (program, built) in programs.iter().zip(&mut built).filter(|(program, _)| stage < program.projects().len())
        {
            let Ok(earlier) = built.as_ref() else { continue };
            compilations.push(program.compilation(toolchain, stage, [&koin[..], earlier].concat(), plugin)?);
            waiting.push(built);
        }
        for (built, compiled) in waiting.into_iter().zip(toolchain.compile_all(&compilations)?) {
            match (compiled.into_classes(), &mut *built) {
                (Ok(classes), Ok(earlier)) => earlier.push(classes),
                (outcome, _) => *built = outcome.map(|classes| vec![classes]),
            }
        }
    }
    Ok(built)
}

/// The plugin names a primitive's class `int`, and Kotlin's reified calls `java.lang.Integer`. Koin takes them as one.
fn boxed(line: String) -> String {
    ["Integer", "Long", "Short", "Byte", "Float", "Double", "Boolean", "Character"].iter().fold(line, |line, class| {
        let primitive = class.to_lowercase().replace("integer", "int").replace("character", "char");
        line.replace(&format!("key {primitive}:"), &format!("key java.lang.{class}:"))
            .replace(&format!("subject={primitive},"), &format!("subject=java.lang.{class},"))
    })
}
