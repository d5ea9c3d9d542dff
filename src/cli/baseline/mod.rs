//! `koinlint baseline`.

mod text;

use anyhow::{Context, bail, ensure};

use super::{Outcome, Target, print};
use crate::analysis::{Analysis, Settings};
use crate::config::{Baseline, Entry};
use crate::files::{read_text, resolved, write_atomically};
use crate::report::{counted, printable};
use crate::verdict::{Places, Verdict};

const UNREADABLE_SOURCE: &str = "unreadable-source";

/// The shared arguments that a baseline refuses.
const PARTIAL: [&str; 3] = ["applications", "module", "project"];

/// Accept today's findings, so that only new ones are reported
#[derive(clap::Args)]
#[command(mut_args = |it| if PARTIAL.contains(&it.get_id().as_str()) { it.hide(true) } else { it })]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Only remove the entries whose findings are gone
    #[arg(long)]
    prune: bool,
    /// Write nothing, and exit with status 1 if an entry's finding is gone
    #[arg(long, conflicts_with = "prune")]
    check: bool,
}

pub fn run(Arguments { mut target, prune, check }: Arguments) -> anyhow::Result<Outcome> {
    target.no_baseline = !prune && !check;
    let analysis = target.analyse(|_| {})?;
    let (settings, verdict) = (&analysis.settings, Verdict::of(&analysis)?);
    ensure!(
        !settings.is_partial(),
        "a baseline is of the whole build, so give its root folder, and drop `--app`, `--project` and `--module`"
    );
    let path = &settings.baseline_path;
    let old_text = existing_text(settings)?;
    let old = text::entries(&old_text);
    ensure_same_folder(settings, &old)?;

    let unreadable = new_unreadable_file(&analysis, &old);
    // A check that is off, or whose rules were not given, has not shown that its findings are gone.
    let has_run = |entry: &&Entry| settings.running_checks(analysis.rules()).any(|check| check.name == entry.check);
    let stale: Vec<_> = verdict.silenced.stale.iter().filter(has_run).cloned().collect();
    let (new_text, stale) = match (prune || check, &stale, unreadable) {
        (false, _, unreadable) => (renewed(&verdict, &old_text, unreadable.is_some()), &[][..]),
        (true, ..) if settings.baseline.is_none() => bail!("there is no baseline {}", path.display()),
        (true, stale, Some(file)) if !stale.is_empty() => {
            bail!("{file} has code that cannot be read, which may hide accepted findings; fix it, and run this again")
        }
        (true, stale, _) => (text::without(&old_text, stale), &stale[..]),
    };
    if !check {
        write_atomically(path, new_text.as_bytes())?;
    }
    print(|out| {
        for entry in stale {
            let line = format!("{}: {}: {}", if check { "stale" } else { "removed" }, entry.file, entry.message);
            writeln!(out, "{}", printable(&line))?;
        }
        let name = path.strip_prefix(&settings.folder).unwrap_or(path).display();
        if check && !stale.is_empty() {
            return writeln!(out, "{name} has {}, which `--prune` removes", counted(stale.len(), "stale entry"));
        }
        writeln!(out, "{name} accepts {}", counted(text::entries(&new_text).len(), "finding"))
    })?;
    Ok(if check && !stale.is_empty() { Outcome::Failed } else { Outcome::Passed })
}

/// Fails if the file holds something else, which writing a baseline would destroy.
fn existing_text(Settings { baseline_path: path, .. }: &Settings) -> anyhow::Result<String> {
    if !path.is_file() {
        return Ok(String::new());
    }
    let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
    if !text.trim().is_empty() {
        Baseline::ensure_heading(&text, path).context("nothing was written")?;
    }
    Ok(text)
}

/// Seen from another folder, the baseline's findings would all seem to be gone.
fn ensure_same_folder(Settings { folder, baseline_path, .. }: &Settings, entries: &[Entry]) -> anyhow::Result<()> {
    let absent: Vec<_> = entries.iter().filter(|entry| !folder.join(&entry.file).exists()).collect();
    let beside = resolved(baseline_path);
    let mut candidates = folder.ancestors().skip(1).chain(beside.parent());
    match candidates.find(|other| absent.iter().any(|entry| other.join(&entry.file).is_file())) {
        Some(other) => bail!("{} is the baseline of {}; give that folder", baseline_path.display(), other.display()),
        None => Ok(()),
    }
}

/// A half-typed source or build script, which the baseline has not accepted as unreadable.
fn new_unreadable_file(analysis: &Analysis, entries: &[Entry]) -> Option<String> {
    let places = Places::new(analysis);
    let is_accepted = |file: &String| entries.iter().any(|it| it.check == UNREADABLE_SOURCE && it.file == *file);
    let files = analysis.db().damaged().iter().filter_map(|row| Some(places.location(row.damage)?.file));
    let source = files.filter(|file| !is_accepted(file) && !analysis.settings.config.excludes(file, None)).min();
    source.or_else(|| analysis.workspace.layout().flaws.first().map(|_| "a build script".to_owned()))
}

/// Every current finding. While code is unreadable, the old entries stay too.
fn renewed(verdict: &Verdict, old_text: &str, keeps_old: bool) -> String {
    let mut baseline = Baseline::of(&verdict.findings, &verdict.application_names());
    let is_hidden = |entry: &Entry| keeps_old && verdict.findings.iter().all(|it| it.fingerprint != entry.fingerprint);
    baseline.entries.extend(text::entries(old_text).into_iter().filter(is_hidden));
    text::with_comments(&baseline.to_string(), old_text)
}
