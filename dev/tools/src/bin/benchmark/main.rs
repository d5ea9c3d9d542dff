//! Times koinlint beside its peers. `docs/performance.md` has the method and the figures.

mod generated;
mod live;
mod rows;
mod sources;
mod stopwatch;
mod table;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

/// Times koinlint beside its peers, and prints a Markdown table
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    bench: rows::Bench,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Only write a generated build
    Write {
        folder: PathBuf,
        #[command(flatten)]
        build: generated::Build,
    },
    /// Only write a build of the `stress` rows
    WriteStress { folder: PathBuf, kind: generated::Stress, size: Option<usize> },
    /// Study `koinlint watch` more closely
    Live {
        /// The binary to measure
        #[arg(long, global = true, default_value = rows::RELEASE_BINARY)]
        koinlint: PathBuf,
        #[command(subcommand)]
        measure: live::Measure,
    },
}

fn main() -> Result<()> {
    let Arguments { task, bench } = Arguments::parse();
    match task {
        Some(Task::Write { folder, build }) => sources::save_all(&folder, &build.sources()),
        Some(Task::WriteStress { folder, kind, size }) => sources::save_all(
            &folder,
            &generated::StressBuild { kind, size: size.unwrap_or(kind.usual_size()) }.sources(),
        ),
        Some(Task::Live { koinlint, measure }) => live::run(&koinlint, measure),
        None => bench.run(),
    }
}
