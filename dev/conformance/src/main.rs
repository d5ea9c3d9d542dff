use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use koinlint_conformance::agreement::Comparison;
use koinlint_conformance::fixtures::{self, Fixture};
use koinlint_conformance::koinlint::Koinlint;
use koinlint_conformance::sources::write_sources;
use koinlint_conformance::toolchain::{NEWEST_KOIN, Toolchain};
use koinlint_conformance::{api, committed, fixes, generation, libraries, models, random, rivals};

/// Compares koinlint's findings with what real Koin does. Needs Java and Maven.
#[derive(Parser)]
struct Options {
    /// The binary under test.
    #[arg(long, global = true, default_value = "target/debug/koinlint")]
    koinlint: PathBuf,
    /// The Koin release that random programs run on.
    #[arg(long, global = true, default_value = NEWEST_KOIN)]
    koin: String,
    #[command(subcommand)]
    job: Job,
}

#[derive(Subcommand)]
enum Job {
    /// Compares seeded random programs.
    Random {
        #[arg(long, default_value_t = 0)]
        first_seed: u64,
        #[arg(long, default_value_t = 2000)]
        count: u64,
    },
    /// Writes one random program, with its build files, into a folder.
    Write { seed: u64, folder: PathBuf },
    /// Compares the fixtures that have a `main`.
    Fixtures {
        #[arg(default_value = "fixtures")]
        folder: PathBuf,
        /// Takes one fixture in this many.
        #[arg(long, default_value = "1")]
        one_in: std::num::NonZeroUsize,
        /// Leaves out fixtures that do not compile. Without this, each is a failure.
        #[arg(long)]
        compilable: bool,
    },
    /// Prints how koinlint, the compiler plugin and `verify()` judge the fixtures that have a `main`.
    Rivals { folder: PathBuf },
    /// Builds libraries with the compiler plugin, and checks an application against their JARs alone.
    Libraries {
        /// Removes one dependency in this many.
        #[arg(long, default_value = "1")]
        one_in: std::num::NonZeroUsize,
    },
    /// Rebuilds the JARs under tests/libraries, and fails if their classes differ.
    Jars {
        /// Replaces those that differ.
        #[arg(long)]
        write: bool,
    },
    /// Compares generated and rewritten code with what the compiler plugin makes of the same program.
    #[command(subcommand)]
    Generated(generation::Job),
    /// Compiles and runs what `--fix` and `--unsafe-fixes` write.
    #[command(subcommand)]
    Fixes(fixes::Job),
    /// Fails if the extractor does not account for a public function of Koin's.
    Api {
        /// Prints every function, not only the missing ones.
        #[arg(long)]
        list: bool,
    },
    /// Checks the declarations in models/ against the libraries themselves.
    Models,
    /// Runs ktlint on the suite's Kotlin.
    Lint,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Options { koinlint, koin, job }: Options) -> Result<()> {
    let (toolchain, koinlint) = (Toolchain::find()?, Koinlint(koinlint));
    match job {
        Job::Random { first_seed, count } => {
            report(&random::compare(&toolchain, &koinlint, &koin, first_seed..first_seed + count)?, &koin)
        }
        Job::Write { seed, folder } => write_sources(&random::repository(&[seed], &koin), &folder),
        Job::Fixtures { folder, one_in, compilable } => {
            let mut share: Vec<_> = Fixture::all_under(&folder)?.into_iter().step_by(one_in.get()).collect();
            if compilable {
                let all = share.len();
                share = fixtures::compilable(&toolchain, share)?;
                println!("{} of {all} fixtures compile", share.len());
            }
            report(&fixtures::compare(&toolchain, &koinlint, &share)?, NEWEST_KOIN)
        }
        Job::Rivals { folder } => {
            print!("{}", rivals::table(&toolchain, &koinlint, &Fixture::all_under(&folder)?)?);
            Ok(())
        }
        Job::Libraries { one_in } => libraries::compare(&toolchain, &koinlint, one_in.get()),
        Job::Generated(job) => job.run(&toolchain, &koinlint),
        Job::Fixes(job) => job.run(&toolchain, &koinlint, &koin),
        Job::Jars { write } => committed::compare(&toolchain, write),
        Job::Api { list } => api::check(&toolchain, list),
        Job::Models => models::check(&toolchain),
        Job::Lint => toolchain.lint_driver(),
    }
}

fn report(comparisons: &[Comparison], koin: &str) -> Result<()> {
    ensure!(!comparisons.is_empty(), "there is no program to compare");
    let mut thrown = BTreeMap::<String, usize>::new();
    for comparison in comparisons {
        comparison.disagreements.iter().for_each(|disagreement| println!("{}: {disagreement}", comparison.name));
        comparison.outcome.thrown.iter().for_each(|fault| *thrown.entry(format!("{:?}", fault.kind)).or_default() += 1);
    }
    let clean = comparisons.iter().filter(|comparison| comparison.outcome.thrown.is_empty()).count();
    let agreeing = comparisons.iter().filter(|comparison| comparison.disagreements.is_empty()).count();
    println!("{clean} programs run clean; the others throw {thrown:?}");
    println!("{agreeing} of {} programs agree with Koin {koin}", comparisons.len());
    ensure!(agreeing == comparisons.len(), "koinlint and real Koin disagree");
    Ok(())
}
