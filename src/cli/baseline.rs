//! `koinlint baseline`.

use anyhow::{Context, ensure};

use super::{Outcome, Target, print};
use crate::config::Baseline;
use crate::files::write_atomically;
use crate::report::{counted, printable};
use crate::verdict::Verdict;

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
    let is_anew = !prune && !check;
    target.no_baseline = is_anew;
    let analysis = target.analyse(|_| {})?;
    let (settings, verdict) = (&analysis.settings, Verdict::of(&analysis)?);
    ensure!(!settings.is_partial(), "a baseline is of every application, so drop `--app`, `--project` and `--module`");
    let (path, stale) = (&settings.baseline_path, &verdict.silenced.stale);
    let baseline = if is_anew {
        Baseline::of(&verdict.findings, &verdict.application_names())
    } else {
        let mut kept = settings.baseline.clone().with_context(|| format!("there is no baseline {}", path.display()))?;
        for entry in stale {
            kept.entries.iter().position(|other| other == entry).map(|position| kept.entries.remove(position));
        }
        kept
    };
    if !check {
        write_atomically(path, baseline.to_string().as_bytes())?;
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
        writeln!(out, "{name} accepts {}", counted(baseline.entries.len(), "finding"))
    })?;
    Ok(if check && !stale.is_empty() { Outcome::Failed } else { Outcome::Passed })
}
