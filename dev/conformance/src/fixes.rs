//! Compiles and runs what koinlint's fixes write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::agreement::disagreements;
use crate::compile::{Compilation, Plugin};
use crate::fixtures::{self, Fixture};
use crate::koinlint::Koinlint;
use crate::random;
use crate::run::{FaultKind, Outcome};
use crate::sources::{SourceFile, read_sources};
use crate::toolchain::Toolchain;

const UNSAFE: &[&str] = &["--unsafe-fixes"];

#[derive(clap::Subcommand)]
pub enum Job {
    /// Programs with one fault each, which must run clean once they are fixed.
    Fixtures {
        #[arg(default_value = "tests/fixes")]
        folder: PathBuf,
    },
    /// Seeded random programs with mistakes.
    Random {
        #[arg(long, default_value_t = 0)]
        first_seed: u64,
        #[arg(long, default_value_t = 500)]
        count: u64,
    },
}

/// A random program before and after its fixes.
struct Fixed {
    seed: u64,
    before: SourceFile,
    after: SourceFile,
}

impl Job {
    pub fn run(self, toolchain: &Toolchain, koinlint: &Koinlint, koin: &str) -> Result<()> {
        let mistakes = match self {
            Self::Fixtures { folder } => run_fixtures(toolchain, koinlint, &folder)?,
            Self::Random { first_seed, count } => {
                let suite = Suite { toolchain, koinlint, koin };
                let seeds: Vec<_> = (first_seed..first_seed + count).collect();
                [suite.run(&seeds, &[])?, suite.run(&seeds, UNSAFE)?].concat()
            }
        };
        mistakes.iter().for_each(|mistake| println!("{mistake}"));
        ensure!(mistakes.is_empty(), "a fix does not do what it should");
        Ok(())
    }
}

fn run_fixtures(toolchain: &Toolchain, koinlint: &Koinlint, folder: &Path) -> Result<Vec<String>> {
    let (mut fixed, mut titles) = (Vec::new(), Vec::new());
    for fixture in read_sources(folder)?.into_iter().filter_map(Fixture::parse) {
        let (sources, own_titles) = koinlint.fix(&fixture.sources, UNSAFE)?;
        fixed.extend((!own_titles.is_empty()).then_some(Fixture { sources, ..fixture }));
        titles.extend(own_titles);
    }
    report(fixed.len(), &titles, "")?;
    let mistakes = fixed.iter().zip(fixtures::run(toolchain, &fixed)?).filter_map(|(fixture, outcome)| match outcome {
        Ok(outcome) => outcome.thrown.first().map(|fault| format!("{}: throws {fault:?}", fixture.name)),
        Err(refusal) => Some(format!("{}: {refusal}", fixture.name)),
    });
    Ok(mistakes.collect())
}

/// Counts the fixes by the first word of their titles.
fn report(programs: usize, titles: &[String], flags: &str) -> Result<()> {
    let mut kinds = BTreeMap::<_, usize>::new();
    titles.iter().for_each(|title| *kinds.entry(title.split(' ').next().unwrap_or_default()).or_default() += 1);
    println!("{programs} programs were fixed{flags}: {kinds:?}");
    ensure!(programs > 0, "no program has a fix");
    Ok(())
}

struct Suite<'a> {
    toolchain: &'a Toolchain,
    koinlint: &'a Koinlint,
    koin: &'a str,
}

impl Suite<'_> {
    fn run(&self, seeds: &[u64], flags: &[&str]) -> Result<Vec<String>> {
        let (mut fixed, mut titles) = (Vec::new(), Vec::new());
        for &seed in seeds {
            let (mut files, own_titles) = self.koinlint.fix(&self.repository(seed), flags)?;
            let (before, after) = (random::damaged_program(seed, self.koin), files.remove(0));
            fixed.extend((before != after).then_some(Fixed { seed, before, after }));
            titles.extend(own_titles);
        }
        report(fixed.len(), &titles, if flags.is_empty() { " safely" } else { " with --unsafe-fixes" })?;

        let (annotated, classic): (Vec<_>, Vec<_>) =
            fixed.iter().partition(|program| random::has_annotations(program.seed, self.koin));
        let mut mistakes = Vec::new();
        for (batch, plugin) in [(classic, Plugin::Absent), (annotated, Plugin::Generating)] {
            if !batch.is_empty() {
                mistakes.extend(self.compare(&batch, plugin, flags.is_empty())?);
            }
        }
        Ok(mistakes)
    }

    fn repository(&self, seed: u64) -> Vec<SourceFile> {
        random::with_build(&[seed], self.koin, random::damaged_program)
    }

    fn compile(&self, sources: Vec<SourceFile>, plugin: Plugin) -> Result<PathBuf> {
        let compilation = Compilation::new(sources, self.toolchain.koin(self.koin)?, plugin);
        self.toolchain.compile(Compilation { flags: vec!["-nowarn".into()], ..compilation })
    }

    fn compare(&self, batch: &[&Fixed], plugin: Plugin, is_safe: bool) -> Result<Vec<String>> {
        let facades: Vec<_> = batch.iter().map(|program| program.after.facade_class()).collect();
        let before = self.compile(batch.iter().map(|program| program.before.clone()).collect(), plugin)?;
        let after = self.compile(batch.iter().map(|program| program.after.clone()).collect(), plugin)?;
        let probe = |classes: &PathBuf| self.toolchain.probe(self.koin, classes.clone(), &facades);

        let mut mistakes = Vec::new();
        for ((program, old), new) in batch.iter().zip(probe(&before)?).zip(probe(&after)?) {
            let found = self.judge_faults(program, &old, &new)?;
            mistakes.extend(found.iter().map(|mistake| format!("seed {}: {mistake}", program.seed)));
        }
        if is_safe {
            let answers = |classes| self.toolchain.answers(self.koin, classes, &facades);
            let (old, new) = (answers(before)?, answers(after)?);
            println!("{} requests worked before", old.iter().map(Vec::len).sum::<usize>());
            for ((program, old), new) in batch.iter().zip(old).zip(new) {
                let lost = old.iter().filter(|answer| !new.contains(answer));
                mistakes.extend(lost.map(|answer| format!("seed {}: no longer true: {answer}", program.seed)));
            }
        }
        Ok(mistakes)
    }

    /// Koin must throw nothing new, and all that koinlint reports of the fixed program.
    fn judge_faults(&self, program: &Fixed, old: &Outcome, new: &Outcome) -> Result<Vec<String>> {
        let mut sources = self.repository(program.seed);
        sources
            .iter_mut()
            .filter(|file| file.path == program.after.path)
            .for_each(|file| *file = program.after.clone());
        let mut mistakes = disagreements(new, &self.koinlint.check_sources(&sources)?);
        // Which cycle overflows first depends on the order of the requests.
        let is_old = |fault: &&_| old.thrown.iter().chain(&old.swept).any(|it| it == *fault);
        let fresh = new.thrown.iter().filter(|fault| !is_old(fault));
        let had_cycle = old.thrown.iter().chain(&old.swept).any(|fault| fault.kind == FaultKind::Cycle);
        let fresh = fresh.filter(|fault| fault.kind != FaultKind::Cycle || !had_cycle);
        mistakes.extend(fresh.map(|fault| format!("now throws {fault:?}")));
        Ok(mistakes)
    }
}
