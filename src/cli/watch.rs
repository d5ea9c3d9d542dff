//! `koinlint watch`.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Instant;

use anstyle::AnsiColor;
use anyhow::Context;
use rustc_hash::FxHashSet;

use super::{Outcome, Target, output, print, print_error};
use crate::live::{Batch, Generator, Live, Watcher};
use crate::report::{self, Subject, counted, human, printable, short};
use crate::verdict::{Finding, Verdict};

const LISTED_CHANGES: usize = 10;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Check at the start, and again after each change
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Show on standard error where the time of each verdict went
    #[arg(long)]
    timings: bool,
    /// Keep the module bodies in this folder current, as `generate --out` writes them
    #[arg(long, value_name = "DIR")]
    generate: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The current findings, and what the last change added and fixed
    Human,
    /// One line for each verdict, as `check` prints it
    Json,
}

pub fn run(Arguments { target, format, timings, generate }: Arguments) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    ctrlc::set_handler(|| std::process::exit(0))?;
    let (root, (sender, events)) = (target.root()?, mpsc::channel());
    let watcher = Watcher::new(root.folder(), move |event| _ = sender.send(event))?;
    let settings = target.clone();
    let mut live = Live::open(root, Some(watcher), move |root| settings.settings(root));
    if let Some(problem) = live.problem() {
        print_error(problem);
        anyhow::bail!("there are no good rules and settings to start with");
    }
    let mut screen = Screen { format, timings, last: None };
    let mut generator = generate.map(|folder| open_generator(target.confined(), folder)).transpose()?;
    let mut written = BTreeSet::new();
    generator.iter_mut().for_each(|generator| regenerate(generator, &mut written, &live));
    live.refresh(&written);
    let mut has_reader = screen.show(&live, started)?;
    while has_reader {
        let first = events.recv().context("the file watcher stopped")?;
        let (mut batch, mut next) = (Batch::default(), Some(first));
        while let Some(event) = next {
            batch.add(event, live.root().folder());
            next = batch.patience().and_then(|patience| events.recv_timeout(patience).ok());
        }
        generator.iter_mut().for_each(|generator| regenerate(generator, &mut batch.paths, &live));
        if live.refresh(&batch.paths) {
            has_reader = screen.show(&live, batch.started)?;
        }
    }
    Ok(Outcome::Passed)
}

fn open_generator(target: Target, folder: PathBuf) -> anyhow::Result<Generator> {
    let live = Live::open(target.root()?, None, move |root| {
        let mut settings = target.settings(root)?;
        crate::generate::prepare(&mut settings);
        Ok(settings)
    });
    Ok(Generator::new(live, folder))
}

fn regenerate(generator: &mut Generator, paths: &mut BTreeSet<PathBuf>, live: &Live) {
    match generator.refresh(paths, live) {
        Ok(summary) => summary.iter().for_each(|summary| _ = writeln!(io::stderr(), "{summary}")),
        Err(error) => print_error(&error),
    }
}

struct Screen {
    format: Format,
    timings: bool,
    last: Option<Verdict>,
}

impl Screen {
    /// Gives false once nobody reads the output.
    fn show(&mut self, live: &Live, started: Instant) -> anyhow::Result<bool> {
        if self.format == Format::Human && io::stdout().is_terminal() {
            // Past the stream that drops colours, which would drop this too.
            _ = io::stdout().write_all(CLEAR_SCREEN.as_bytes()).and_then(|()| io::stdout().flush());
        }
        let mut has_reader = true;
        match live.verdict().map(|verdict| (verdict, live.analysis())) {
            Ok((verdict, Some(analysis))) => {
                let subject = Subject { analysis, verdict: &verdict, elapsed: started.elapsed(), list_unknown: false };
                has_reader = print(|out| match self.format {
                    Format::Json => report::Format::Json.write(&subject, out),
                    Format::Human => self.write_human(&subject, out),
                })?;
                if self.timings {
                    _ = report::timings::write_phases(&subject, &mut io::stderr());
                }
                self.last = Some(verdict);
            }
            Ok(_) => {}
            Err(error) => print_error(&error),
        }
        if let Some(problem) = live.problem() {
            print_error(problem);
            if live.analysis().is_some() {
                _ = writeln!(io::stderr(), "The last good rules and settings stay in use.");
            }
        }
        Ok(has_reader)
    }

    /// Excerpts if they fit the screen, and else a line for each of the gravest findings that do.
    fn write_human(&self, subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
        let (findings, mut excerpts, mut end) = (&subject.verdict.findings, Vec::new(), Vec::new());
        human::write_findings(subject.analysis, findings, &mut excerpts)?;
        // The cursor takes a line.
        let room = output::lines().map_or(usize::MAX, |lines| lines.saturating_sub(1));
        if let Some(last) = &self.last {
            let listed = LISTED_CHANGES.min(room / 8);
            write_changes("fixed", AnsiColor::Green, &only_in(&last.findings, findings), listed, &mut end)?;
            write_changes("new", AnsiColor::Red, &only_in(findings, &last.findings), listed, &mut end)?;
        }
        writeln!(end, "{} · {:.1} ms", human::summary(subject.verdict, true), subject.elapsed.as_secs_f64() * 1000.0)?;

        let room = room.saturating_sub(height(&end));
        match height(&excerpts) <= room {
            true => out.write_all(&excerpts)?,
            false => write_briefly(findings, room, out)?,
        }
        out.write_all(&end)
    }
}

/// The lines of the screen that a text takes, where long ones wrap.
fn height(text: &[u8]) -> usize {
    let (text, columns) = (String::from_utf8_lossy(text), output::columns().unwrap_or(usize::MAX).max(1));
    let width = |line| anstream::adapter::strip_str(line).flat_map(str::chars).count();
    text.lines().map(|line| width(line).div_ceil(columns).max(1)).sum()
}

fn write_briefly(findings: &[Finding], mut room: usize, out: &mut dyn Write) -> io::Result<()> {
    let mut gravest: Vec<_> = findings.iter().collect();
    gravest.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    for (shown, line) in gravest.into_iter().map(short::line).enumerate() {
        if height(line.as_bytes()) >= room {
            return writeln!(out, "and {}", counted(findings.len() - shown, "more finding"));
        }
        room -= height(line.as_bytes());
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn only_in<'a>(these: &'a [Finding], others: &[Finding]) -> Vec<&'a Finding> {
    let known: FxHashSet<_> = others.iter().map(|finding| (&finding.fingerprint, finding.severity)).collect();
    these.iter().filter(|finding| !known.contains(&(&finding.fingerprint, finding.severity))).collect()
}

fn write_changes(
    word: &str,
    color: AnsiColor,
    findings: &[&Finding],
    listed: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let style = color.on_default();
    for finding in findings.iter().take(listed) {
        writeln!(out, "{style}{word}{style:#}: {}", printable(&format!("{}: {}", finding.location, finding.message)))?;
    }
    match findings.len().saturating_sub(listed) {
        0 => Ok(()),
        rest => writeln!(out, "{style}{word}{style:#}: {}", counted(rest, "more finding")),
    }
}
