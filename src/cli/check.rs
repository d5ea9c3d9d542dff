//! `koinlint check`.

use std::time::Instant;

use super::{Outcome, Target, print};
use crate::report::{self, Format, Subject};
use crate::verdict::{Severity, Verdict};

/// Check every application
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if nothing fails, 1 if something does, 2 if the check could not be done.")]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// The least severity that gives exit status 1
    #[arg(long, value_enum, value_name = "SEVERITY", default_value = "error")]
    fail_on: Severity,
    /// List the lookups that cannot be judged, and what would settle each
    #[arg(long)]
    unknown: bool,
    /// Show on standard error where the time went, and the rows that each relation has
    #[arg(long)]
    timings: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let start = Instant::now();
    let mut analysis = arguments.target.analyse(|settings| settings.keep_intermediates = arguments.timings)?;
    let analysed = Instant::now();
    let verdict = Verdict::of(&analysis)?;
    analysis.work.phases.push(("make findings", analysed.elapsed()));

    let subject =
        Subject { analysis: &analysis, verdict: &verdict, elapsed: start.elapsed(), list_unknown: arguments.unknown };
    print(|out| arguments.format.write(&subject, out))?;
    if arguments.timings {
        _ = report::timings::write(&subject, &mut anstream::stderr());
    }
    let fails = verdict.findings.iter().any(|finding| finding.severity >= arguments.fail_on);
    Ok(if fails { Outcome::Failed } else { Outcome::Passed })
}
