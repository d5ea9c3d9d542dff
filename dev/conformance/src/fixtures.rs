//! The fixtures that are whole programs, run by their `main`.

use std::path::Path;

use anyhow::Result;

use crate::agreement::{Comparison, disagreements};
use crate::compile::{Compilation, Plugin};
use crate::koinlint::Koinlint;
use crate::run::{Outcome, Runnable};
use crate::sources::{SourceFile, read_sources};
use crate::toolchain::{NEWEST_KOIN, Toolchain};

const FILE_MARKER: &str = "// FILE: ";

pub struct Fixture {
    pub name: String,
    pub sources: Vec<SourceFile>,
    pub main_class: String,
}

impl Fixture {
    /// The programs under a folder: each `.kt` file that has a `main` and no build files among its parts.
    pub fn all_under(folder: &Path) -> Result<Vec<Self>> {
        let is_kotlin_alone = |fixture: &Self| fixture.sources.iter().all(|source| source.path.ends_with(".kt"));
        Ok(read_sources(folder)?.into_iter().filter_map(Self::parse).filter(is_kotlin_alone).collect())
    }

    pub fn parse(file: SourceFile) -> Option<Self> {
        let mut sources = vec![SourceFile::new("Case.kt", "")];
        for line in file.text.split_inclusive('\n') {
            match line.strip_prefix(FILE_MARKER) {
                Some(path) => sources.push(SourceFile::new(path.trim(), "")),
                None => sources.last_mut()?.text += line,
            }
        }
        let main_class = sources.iter().find(|source| source.text.contains("\nfun main("))?.facade_class();
        Some(Self { name: file.path, sources, main_class })
    }

    pub fn compilation(&self, toolchain: &Toolchain, plugin: Plugin) -> Result<Compilation> {
        Ok(Compilation::new(self.sources.clone(), toolchain.koin(NEWEST_KOIN)?, plugin))
    }
}

/// What each fixture does on the newest Koin. One that does not compile has the compiler's messages instead.
pub fn run(toolchain: &Toolchain, fixtures: &[Fixture]) -> Result<Vec<Result<Outcome>>> {
    let compilations = fixtures.iter().map(|fixture| fixture.compilation(toolchain, Plugin::Generating));
    let compiled = toolchain.compile_all(&compilations.collect::<Result<Vec<_>>>()?)?;
    let runnable = fixtures.iter().zip(&compiled).map(|(fixture, compiled)| Runnable {
        main_class: fixture.main_class.clone(),
        class_path: vec![compiled.classes.clone()],
    });
    let outcomes = toolchain.run_mains(&runnable.collect::<Vec<_>>())?;
    Ok(compiled.into_iter().zip(outcomes).map(|(compiled, outcome)| compiled.into_classes().map(|_| outcome)).collect())
}

/// Leaves out those that are broken on purpose, or that rely on libraries or files which are not among their parts.
pub fn compilable(toolchain: &Toolchain, fixtures: Vec<Fixture>) -> Result<Vec<Fixture>> {
    let outcomes = run(toolchain, &fixtures)?;
    Ok(fixtures.into_iter().zip(outcomes).filter_map(|(fixture, outcome)| outcome.is_ok().then_some(fixture)).collect())
}

pub fn compare(toolchain: &Toolchain, koinlint: &Koinlint, fixtures: &[Fixture]) -> Result<Vec<Comparison>> {
    let compare_one = |(fixture, outcome): (&Fixture, Result<Outcome>)| {
        let (disagreements, outcome) = match outcome {
            Ok(outcome) => (disagreements(&outcome, &koinlint.check_sources(&fixture.sources)?), outcome),
            Err(refusal) => (vec![refusal.to_string()], Outcome::default()),
        };
        Ok(Comparison { name: fixture.name.clone(), outcome, disagreements })
    };
    fixtures.iter().zip(run(toolchain, fixtures)?).map(compare_one).collect()
}
