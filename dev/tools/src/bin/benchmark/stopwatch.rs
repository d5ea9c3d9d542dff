//! Wall time, processor time and peak memory of commands.

use std::fmt;
use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::sources::scratch_folder;

/// Once a set of commands has taken this long, three rounds are enough.
const PATIENCE: Duration = Duration::from_secs(10);
const FEWEST_ROUNDS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub wall: Duration,
    pub processor: Duration,
    pub kilobytes: u64,
}

pub struct Run {
    pub cost: Cost,
    pub succeeded: bool,
    pub output: String,
    pub errors: String,
}

/// GNU time starts the command, since a child of this process would inherit its peak memory.
/// The output goes to a file, since `grep` stops early when nothing reads it. The exit status 1 is a verdict.
pub fn run(command: &Command) -> Result<Run> {
    let folder = scratch_folder()?;
    let [usage, output] = ["usage", "output"].map(|name| folder.path().join(name));
    let mut timed = Command::new("time");
    timed.args(["--quiet", "--format", "%U %S %M", "--output"]).arg(&usage);
    timed.arg(command.get_program()).args(command.get_args()).stdout(File::create(&output)?);
    let start = Instant::now();
    let ended = timed.output().context("the benchmark needs GNU time on the PATH")?;
    let (wall, errors) = (start.elapsed(), String::from_utf8_lossy(&ended.stderr).into_owned());
    ensure!(matches!(ended.status.code(), Some(0 | 1)), "{}: {}", ended.status, errors.trim());
    let usage = fs::read_to_string(usage)?;
    let [user, system, kilobytes] = usage.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("GNU time wrote `{usage}`");
    };
    let processor = Duration::from_secs_f64(user.parse::<f64>()? + system.parse::<f64>()?);
    let output = String::from_utf8_lossy(&fs::read(output)?).into_owned();
    let cost = Cost { wall, processor, kilobytes: kilobytes.parse()? };
    Ok(Run { cost, succeeded: ended.status.success(), output, errors })
}

/// The median cost of each. They take turns, so that a noisy moment falls on all alike.
pub fn side_by_side(commands: &[Command], rounds: usize) -> Result<Vec<Cost>> {
    let (start, mut samples) = (Instant::now(), vec![Vec::new(); commands.len()]);
    for _ in (0..rounds).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < PATIENCE) {
        for (command, costs) in commands.iter().zip(&mut samples) {
            costs.push(run(command).with_context(|| format!("{command:?}"))?.cost);
        }
    }
    Ok(samples.iter().map(|costs| Cost::median(costs)).collect())
}

impl Cost {
    fn median(costs: &[Self]) -> Self {
        Self {
            wall: percentile(costs.iter().map(|cost| cost.wall).collect(), 50),
            processor: percentile(costs.iter().map(|cost| cost.processor).collect(), 50),
            kilobytes: percentile(costs.iter().map(|cost| cost.kilobytes).collect(), 50),
        }
    }

    /// Of one after the other.
    pub fn then(self, next: Self) -> Self {
        let kilobytes = self.kilobytes.max(next.kilobytes);
        Self { wall: self.wall + next.wall, processor: self.processor + next.processor, kilobytes }
    }

    pub fn times(self, other: Self) -> f64 {
        self.wall.div_duration_f64(other.wall)
    }

    pub fn megabytes(self) -> f64 {
        self.kilobytes as f64 / 1024.0
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({} CPU, {:.0} MB)", spelled(self.wall), spelled(self.processor), self.megabytes())
    }
}

pub fn spelled(time: Duration) -> String {
    match time.as_millis() {
        1..10 => format!("{:.1} ms", milliseconds(time)),
        0 | 10..1000 => format!("{:.0} ms", milliseconds(time)),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

pub fn percentile<T: Ord + Copy>(mut values: Vec<T>, rank: usize) -> T {
    values.sort();
    values[(values.len() * rank).div_ceil(100) - 1]
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
