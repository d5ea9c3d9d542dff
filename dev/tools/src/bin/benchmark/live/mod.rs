//! Measures `koinlint watch` from outside, on a copy of the sources. `docs/performance.md` has the figures.

mod edits;
mod replay;
pub mod session;

use std::path::{Path, PathBuf};

use anyhow::Result;
use edits::Kind;
use koinlint::analysis::Root;
use session::Session;

use crate::generated::Build;
use crate::sources::{Sources, save, save_all, scratch_folder};
use crate::stopwatch::{milliseconds, percentile};

#[derive(clap::Subcommand)]
pub enum Measure {
    /// The time from a save to its verdict, beside a cold run. SUBJECT is a folder, or a number of definitions to generate
    Latency { subject: String },
    /// Resident memory over many edits, on Linux
    Memory {
        subject: String,
        #[arg(default_value = "10000")]
        edits: usize,
    },
    /// Checks out a git directory's last commits one by one, and requires a cold run's verdict after each
    Replay {
        git_dir: PathBuf,
        #[arg(default_value = "100")]
        commits: usize,
    },
}

pub fn run(koinlint: &Path, measure: Measure) -> Result<()> {
    let copy = scratch_folder()?;
    let folder = copy.path();
    match measure {
        Measure::Latency { subject } => latency(koinlint, folder, &lay_out(&subject, folder)?),
        Measure::Memory { subject, edits } => memory(koinlint, folder, &lay_out(&subject, folder)?, edits),
        Measure::Replay { git_dir, commits } => replay::run(koinlint, &git_dir, folder, commits),
    }
}

fn lay_out(subject: &str, folder: &Path) -> Result<Sources> {
    let sources: Sources = match subject.parse() {
        Ok(definitions) => Build::of(definitions).sources(),
        Err(_) => {
            Root::new(subject.as_ref())?.read_all().files.into_iter().flat_map(|it| Some((it.path, it.text?))).collect()
        }
    };
    save_all(folder, &sources)?;
    Ok(sources)
}

fn latency(koinlint: &Path, folder: &Path, sources: &Sources) -> Result<()> {
    let cold = (0..5).map(|_| Ok(session::cold_run(koinlint, folder)?.1)).collect::<Result<Vec<_>>>()?;
    let cold = percentile(cold, 50);
    let session = Session::start(koinlint, folder)?;
    let start = milliseconds(session.processor_time());
    println!("cold run: {:.0} ms; starting to watch: {start:.0} ms of processor time", milliseconds(cold));
    println!("| Edit | Saves | Median | 95th percentile | Cold run ÷ median | Median processor time |");
    for kind in Kind::ALL {
        let (mut waits, mut efforts) = (Vec::new(), Vec::new());
        for edit in edits::find(sources, kind) {
            let undo = edit.keys().map(|path| (path.clone(), sources[path].clone())).collect();
            for files in [edit, undo] {
                let before = session.processor_time();
                waits.push(session.time(&files)?);
                efforts.push(session.processor_time().saturating_sub(before));
            }
        }
        if let saves @ 1.. = waits.len() {
            let [median, tail] = [50, 95].map(|rank| milliseconds(percentile(waits.clone(), rank)));
            let (ratio, effort) = (milliseconds(cold) / median, milliseconds(percentile(efforts, 50)));
            println!("| {kind:?} | {saves} | {median:.1} ms | {tail:.1} ms | {ratio:.0} | {effort:.1} ms |");
        }
    }
    Ok(())
}

/// Each save brings a text that was never seen, so that no cache can hide a leak.
fn memory(koinlint: &Path, folder: &Path, sources: &Sources, count: usize) -> Result<()> {
    let edits = Kind::ALL.into_iter().flat_map(|kind| edits::find(sources, kind)).filter(|edit| edit.len() == 1);
    let saves: Vec<_> = edits
        .flatten()
        .flat_map(|(path, text)| [(path.clone(), text), (path.clone(), sources[&path].clone())])
        .collect();
    let session = Session::start(koinlint, folder)?;
    for (number, (path, text)) in (1..=count).zip(saves.iter().cycle()) {
        save(folder, path, &format!("{text}\n// {number}\n"))?;
        session.next()?;
        if number % (count / 10).max(1) == 0 {
            println!("{number:>6} edits: {}", session.resident_memory()?);
        }
    }
    Ok(())
}
