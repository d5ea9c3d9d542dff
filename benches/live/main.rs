//! Measures `koinlint watch` from outside, on a copy of the sources. `docs/watch.md` has the figures.
//! `KOINLINT` names another binary to measure.

mod edits;
mod generated;
mod replay;
mod session;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use koinlint::analysis::Root;

use edits::{Kind, Sources};
use session::Session;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    measure: Option<Measure>,
    /// Cargo passes this
    #[arg(long = "bench", global = true, hide = true)]
    _bench: bool,
}

#[derive(clap::Subcommand)]
enum Measure {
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

fn main() -> Result<()> {
    let copy = tempfile::Builder::new().prefix("koinlint").tempdir()?;
    match Arguments::parse().measure.unwrap_or(Measure::Latency { subject: "10000".to_owned() }) {
        Measure::Latency { subject } => latency(copy.path(), &lay_out(&subject, copy.path())?),
        Measure::Memory { subject, edits } => memory(copy.path(), &lay_out(&subject, copy.path())?, edits),
        Measure::Replay { git_dir, commits } => replay::run(&git_dir, copy.path(), commits),
    }
}

fn lay_out(subject: &str, folder: &Path) -> Result<Sources> {
    let sources: Sources = match subject.parse() {
        Ok(definitions) => generated::build(definitions),
        Err(_) => {
            Root::new(subject.as_ref())?.read_all().files.into_iter().flat_map(|it| Some((it.path, it.text?))).collect()
        }
    };
    sources.iter().try_for_each(|(path, text)| session::save(folder, path, text))?;
    Ok(sources)
}

fn latency(folder: &Path, sources: &Sources) -> Result<()> {
    let cold = (0..5).map(|_| Ok(session::cold_run(folder)?.1)).collect::<Result<Vec<_>>>()?;
    let cold = percentile(cold, 50);
    let session = Session::start(folder)?;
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
fn memory(folder: &Path, sources: &Sources, count: usize) -> Result<()> {
    let edits = Kind::ALL.into_iter().flat_map(|kind| edits::find(sources, kind)).filter(|edit| edit.len() == 1);
    let saves: Vec<_> = edits
        .flatten()
        .flat_map(|(path, text)| [(path.clone(), text), (path.clone(), sources[&path].clone())])
        .collect();
    let session = Session::start(folder)?;
    for (number, (path, text)) in (1..=count).zip(saves.iter().cycle()) {
        session::save(folder, path, &format!("{text}\n// {number}\n"))?;
        session.next()?;
        if number % (count / 10).max(1) == 0 {
            println!("{number:>6} edits: {}", session.resident_memory()?);
        }
    }
    Ok(())
}

fn percentile(mut times: Vec<Duration>, rank: usize) -> Duration {
    times.sort();
    times[(times.len() * rank).div_ceil(100) - 1]
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
