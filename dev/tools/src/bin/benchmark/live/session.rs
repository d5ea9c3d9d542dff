//! The binary, watching a folder or checking it once.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::sources::{Sources, save_all};

const LONGEST_VERDICT: Duration = Duration::from_secs(60);
/// Saving several files may get several verdicts. The last before this much silence counts.
const SILENCE: Duration = Duration::from_millis(100);

pub struct Session {
    folder: PathBuf,
    process: Child,
    verdicts: Receiver<(String, Instant)>,
}

fn command(koinlint: &Path, name: &str, folder: &Path) -> Command {
    let mut command = Command::new(koinlint);
    command.args([name, "--format", "json"]).arg(folder).stdout(Stdio::piped());
    command
}

pub fn cold_run(koinlint: &Path, folder: &Path) -> Result<(String, Duration)> {
    let start = Instant::now();
    let output = command(koinlint, "check", folder).stderr(Stdio::inherit()).output()?;
    Ok((String::from_utf8(output.stdout)?.trim_end().to_owned(), start.elapsed()))
}

impl Session {
    /// Returns after the first verdict.
    pub fn start(koinlint: &Path, folder: &Path) -> Result<Self> {
        let (mut process, (sender, verdicts)) = (command(koinlint, "watch", folder).spawn()?, mpsc::channel());
        let lines = BufReader::new(process.stdout.take().context("the output is piped")?).lines();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send((line, Instant::now())))
        });
        let session = Self { folder: folder.to_owned(), process, verdicts };
        session.next()?;
        Ok(session)
    }

    pub fn next(&self) -> Result<(String, Instant)> {
        self.verdicts.recv_timeout(LONGEST_VERDICT).context("no verdict came")
    }

    /// The last of the verdicts that come before a silence, if any does.
    pub fn latest(&self) -> Option<(String, Instant)> {
        std::iter::from_fn(|| self.verdicts.recv_timeout(SILENCE).ok()).last()
    }

    /// From before the first write until the verdict has been read.
    pub fn time(&self, files: &Sources) -> Result<Duration> {
        let start = Instant::now();
        save_all(&self.folder, files)?;
        let first = self.next()?;
        Ok(self.latest().unwrap_or(first).1 - start)
    }

    /// The processor time of all threads so far, which other load on the machine does not stretch. Linux only.
    pub fn processor_time(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).into_iter().flatten().flatten();
        let statistics = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")));
        Duration::from_nanos(statistics.flat_map(|line| line.split(' ').next()?.parse::<u64>().ok()).sum())
    }

    pub fn resident_memory(&self) -> Result<String> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        Ok(status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?.trim().to_owned())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
