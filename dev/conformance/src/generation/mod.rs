//! Compares what `koinlint rewrite --out` writes, compiled with no plugin, with what the real plugin makes.

mod build;
mod random;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use build::{Program, Seen};

use crate::compile::Plugin;
use crate::fixtures::Fixture;
use crate::koinlint::Koinlint;
use crate::sources::{SourceFile, read_sources, write_sources};
use crate::toolchain::{Toolchain, succeed};

/// The plugin cannot compile a fixture that imports from here, so its own `check`s judge it.
const KSP_PACKAGE: &str = "org.koin.ksp.generated";
const SEEDS_PER_PROGRAM: usize = 100;

#[derive(clap::Subcommand)]
pub enum Job {
    /// The fixtures that have a `main` and use annotations or the plugin's functions.
    Fixtures {
        #[arg(default_value = "fixtures")]
        folder: PathBuf,
    },
    /// Seeded random programs with annotations and the plugin's functions.
    Random {
        #[arg(long, default_value_t = 0)]
        first_seed: u64,
        #[arg(long, default_value_t = 500)]
        count: u64,
    },
    /// The compiler plugin's own test programs, whose `box()` must return "OK".
    Box { folder: PathBuf },
    /// One module of very many definitions, which must compile and run.
    Large {
        #[arg(long, default_value_t = 5000)]
        definitions: usize,
        /// Only writes the program into this folder.
        #[arg(long)]
        write: Option<PathBuf>,
    },
}

impl Job {
    pub fn run(self, toolchain: &Toolchain, koinlint: &Koinlint) -> Result<()> {
        let programs = match self {
            Self::Fixtures { folder } => fixtures(&folder)?,
            Self::Random { first_seed, count } => {
                let seeds: Vec<_> = (first_seed..first_seed + count).collect();
                seeds.chunks(SEEDS_PER_PROGRAM).map(random::programs).collect()
            }
            Self::Box { folder } => box_programs(&folder)?,
            Self::Large { definitions, write: Some(folder) } => {
                return write_sources(&random::large(definitions).sources, &folder);
            }
            Self::Large { definitions, write: None } => vec![random::large(definitions)],
        };
        compare(toolchain, koinlint, &programs)
    }
}

impl From<Fixture> for Program {
    fn from(Fixture { name, mut sources, main_class }: Fixture) -> Self {
        if sources.iter().any(|source| source.text.contains("@Monitor")) {
            sources.push(SourceFile::new("KotzillaCore.kt", include_str!("../../driver/KotzillaCore.kt")));
        }
        let is_compared = !sources.iter().any(|source| source.text.contains(KSP_PACKAGE));
        Self { mains: vec![(name, main_class)], sources, is_compared }
    }
}

fn fixtures(folder: &Path) -> Result<Vec<Program>> {
    let uses_plugin = |file: &SourceFile| {
        ["@Module", "annotation.Module", "@Monitor", "org.koin.plugin."].iter().any(|it| file.text.contains(it))
    };
    // Other fixtures' builds name platforms and libraries that the suite does not have.
    let can_be_built = |file: &SourceFile| {
        file.path.starts_with("generate/") || folder.ends_with("generate") || !file.text.contains(".gradle")
    };
    let files = read_sources(folder)?.into_iter().filter(uses_plugin).filter(can_be_built);
    Ok(files.filter_map(Fixture::parse).map(Program::from).collect())
}

fn box_programs(folder: &Path) -> Result<Vec<Program>> {
    const MAIN: &str = "fun main() = box().let { check(it == \"OK\") { it } }\n";
    let with_main = |file: SourceFile| {
        let text = file.text.replacen("\nfun box(", &format!("\n{MAIN}fun box("), 1);
        Fixture::parse(SourceFile { text, ..file })
    };
    let programs = read_sources(folder)?.into_iter().filter_map(with_main).map(Program::from);
    Ok(programs.map(|program| Program { is_compared: false, ..program }).collect())
}

fn rewritten(koinlint: &Koinlint, program: &Program) -> Result<Program> {
    let (original, copy) = (tempfile::tempdir()?, tempfile::tempdir()?);
    write_sources(&program.sources, original.path())?;
    succeed(Command::new(&koinlint.0).arg("rewrite").arg(original.path()).arg("--out").arg(copy.path()))?;
    let scripts = program.sources.iter().filter(|source| !source.path.ends_with(".kt")).cloned();
    Ok(Program { sources: scripts.chain(read_sources(copy.path())?).collect(), ..program.clone() })
}

fn compare(toolchain: &Toolchain, koinlint: &Koinlint, programs: &[Program]) -> Result<()> {
    ensure!(!programs.is_empty(), "there is no program to compare");
    let copies: Vec<_> = programs.iter().map(|program| rewritten(koinlint, program)).collect();
    let mut ours = build::observe(toolchain, &copies.iter().flatten().collect::<Vec<_>>(), Plugin::Absent)?.into_iter();
    let compared: Vec<_> = programs.iter().filter(|program| program.is_compared).collect();
    let mut theirs = build::observe(toolchain, &compared, Plugin::Generating)?.into_iter();
    let (mut agreeing, mut keys) = (0, 0);
    for (program, copy) in programs.iter().zip(copies) {
        let theirs = if program.is_compared { theirs.next() } else { None }.transpose();
        let ours = copy.and_then(|_| ours.next().unwrap_or_else(|| Ok(Vec::new())));
        let (ours, theirs) = match (ours, theirs) {
            (Ok(ours), Ok(theirs)) => (ours, theirs),
            (Err(error), _) | (_, Err(error)) => {
                println!("{}: {error}", program.mains[0].0);
                continue;
            }
        };
        for (number, ((name, _), ours)) in program.mains.iter().zip(&ours).enumerate() {
            let differences = differences(ours, theirs.as_ref().map(|theirs| &theirs[number]));
            differences.iter().for_each(|difference| println!("{name}: {difference}"));
            agreeing += usize::from(differences.is_empty());
            keys += ours.iter().filter(|line| line.starts_with("key ")).count();
        }
    }
    let all: usize = programs.iter().map(|program| program.mains.len()).sum();
    let compared: usize = compared.iter().map(|program| program.mains.len()).sum();
    println!(
        "{agreeing} of {all} programs run as they should, with {keys} keys; {compared} were compared with the plugin"
    );
    ensure!(agreeing == all, "generated code does not do what it should");
    Ok(())
}

/// With nothing to compare with, a program must not throw.
fn differences(ours: &Seen, theirs: Option<&Seen>) -> Vec<String> {
    let Some(theirs) = theirs else { return ours.iter().filter(|line| line.starts_with("throws ")).cloned().collect() };
    let only = |these: &BTreeSet<String>, others, side| {
        these.difference(others).map(|line| format!("only {side}: {line}")).collect::<Vec<_>>()
    };
    [only(ours, theirs, "generated"), only(theirs, ours, "with the plugin")].concat()
}
