//! `koinlint diff`.

use super::{Outcome, Target, print, stale};
use crate::diff::{self, Change, Format, Revision, Snapshot};
use crate::verdict::{Severity, Verdict};

/// Say what changed in the graph since a Git revision
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if no error is new, 1 if one is, 2 if the comparison could not be done.")]
pub struct Arguments {
    /// A branch, tag or commit. The working tree is compared with the last commit that it shares with HEAD
    base: String,
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Compare with BASE itself
    #[arg(long)]
    no_merge_base: bool,
    /// The least severity of a new finding that gives exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value = "error")]
    fail_on: Severity,
}

pub fn run(Arguments { base, target, format, no_merge_base, fail_on }: Arguments) -> anyhow::Result<Outcome> {
    let find = if no_merge_base { Revision::exact } else { Revision::merge_base };
    let (analysis, (revision, base)) = target.analyse_with(
        |settings| format.prepare(settings),
        |root, settings| {
            let revision = find(root.folder(), &base)?;
            diff::analyse(root, &revision, settings).map(|(analysis, base)| (analysis, (revision, base)))
        },
    )?;
    stale::ensure_generated_is_current(&target, &analysis)?;
    let verdict = Verdict::whole(&analysis)?;
    verdict.ensure_checked()?;

    let change = Change::between(revision, &base, &Snapshot::of(&analysis, verdict), &analysis);
    print(|out| format.write(&analysis, &change, out))?;
    Ok(if change.has_new(fail_on) { Outcome::Failed } else { Outcome::Passed })
}
