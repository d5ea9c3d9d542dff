//! `koinlint check`.

use std::time::Instant;

use super::{Outcome, Target, fix, print, stale};
use crate::report::{self, Format, ReportFile, Subject};
use crate::verdict::{Severity, Verdict};

/// Check every application
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if nothing fails, 1 if something does, 2 if the check could not be done.")]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Also write a report to a file, as in sarif:koinlint.sarif. May be repeated
    #[arg(long = "report", value_name = "FORMAT:FILE")]
    reports: Vec<ReportFile>,
    /// Apply the safe fixes, and report what is left
    #[arg(long, group = "fixing", conflicts_with_all = ["applications", "module", "project"])]
    fix: bool,
    /// Print those fixes as a diff, and change nothing
    #[arg(long, group = "fixing", conflicts_with_all = ["applications", "module", "project", "format", "reports"])]
    diff: bool,
    /// With --fix or --diff, also the fixes that choose for you, or can change what a working lookup gets
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// The least severity that gives exit status 1 [default: fail-on in koinlint.toml, or error]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
    /// List the lookups that are unknown or rest on a guess, and how to make each one known
    #[arg(long)]
    unknown: bool,
    /// Show on standard error where the time went, and the rows that each relation has
    #[arg(long)]
    timings: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let start = Instant::now();
    let mut analysis = arguments.target.analyse(|settings| settings.keep_intermediates = arguments.timings)?;
    stale::ensure_generated_is_current(&arguments.target, &analysis)?;
    if arguments.diff {
        return fix::preview(&mut analysis, arguments.unsafe_fixes);
    }
    if arguments.fix {
        fix::apply(&mut analysis, arguments.unsafe_fixes)?;
    }
    let analysed = Instant::now();
    let mut verdict = Verdict::of(&analysis)?;
    verdict.ensure_checked()?;
    analysis.work.phases.push(("make findings", analysed.elapsed()));
    if arguments.format == Format::Human {
        verdict.fixable = crate::fix::count(&mut analysis, &verdict.findings)?;
    }

    let subject =
        Subject { analysis: &analysis, verdict: &verdict, elapsed: start.elapsed(), list_unknown: arguments.unknown };
    arguments.reports.iter().try_for_each(|report| report.write(&subject))?;
    print(|out| arguments.format.write(&subject, out))?;
    if arguments.timings {
        _ = report::timings::write(&subject, &mut anstream::stderr());
    }
    let fail_on = arguments.fail_on.or(analysis.settings.config.fail_on).unwrap_or(Severity::Error);
    let fails = verdict.findings.iter().any(|finding| finding.severity >= fail_on);
    Ok(if fails { Outcome::Failed } else { Outcome::Passed })
}
