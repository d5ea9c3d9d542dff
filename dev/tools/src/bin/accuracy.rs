//! Scores koinlint on the repositories that `dev/accuracy/` lists. `docs/accuracy.md` has the method.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use koinlint::analysis::{Analysis, Root, Settings};
use koinlint::verdict::{Finding, Severity, Verdict};
use koinlint_tools::Checkout;

#[derive(Parser)]
enum Job {
    /// Compares each repository's errors with its known faults
    Repositories(Inputs),
    /// Counts the real faults that have a finding before their fix, and none after it
    Fixes(Inputs),
}

#[derive(clap::Args)]
struct Inputs {
    table: PathBuf,
    /// Holds a folder `owner+name` for each repository: the listed commit's sources, or for fixes a Git clone
    folder: PathBuf,
}

type Row = BTreeMap<String, String>;

fn main() -> Result<()> {
    match Job::parse() {
        Job::Repositories(inputs) => score_repositories(&inputs),
        Job::Fixes(inputs) => score_fixes(&inputs),
    }
}

impl Inputs {
    fn rows(&self) -> Result<Vec<Row>> {
        let text = std::fs::read_to_string(&self.table)?;
        let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
        let header = lines.next().context("the table is empty")?;
        Ok(lines.map(|cells| header.clone().zip(cells).collect()).collect())
    }

    fn folder_of(&self, row: &Row) -> PathBuf {
        self.folder.join(row["repository"].replace('/', "+"))
    }
}

fn verdict_of(folder: &Path) -> Result<Verdict> {
    let root = Root::new(folder)?;
    Verdict::of(&Analysis::open(&root, Settings { folder: root.folder().to_owned(), ..Settings::default() })?)
}

/// The class that a finding is about, or else the file that it is in.
fn subject(finding: &Finding) -> &str {
    let file = || finding.location.file.rsplit('/').next()?.split('.').next();
    finding.type_name.as_deref().map_or_else(file, |class| class.rsplit('.').next()).unwrap_or_default()
}

fn score_repositories(inputs: &Inputs) -> Result<()> {
    let (rows, mut right, mut unknown, mut assumed) = (inputs.rows()?, 0, 0.0, 0.0);
    for row in &rows {
        let Verdict { findings, summary, .. } = verdict_of(&inputs.folder_of(row))?;
        // A fault that ends in `?` may go unreported.
        let faults: Vec<_> = row["faults"].split('|').filter(|fault| *fault != "-").collect();
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        let is_known = |finding: &&Finding| faults.iter().any(|fault| fault.trim_end_matches('?') == subject(finding));
        let is_found = |fault: &&&str| fault.ends_with('?') || findings.iter().any(|it| subject(it) == **fault);
        let mut wrongs: Vec<_> = errors.filter(|it| !is_known(it)).map(|it| format!("false: {}", it.message)).collect();
        wrongs.extend(faults.iter().filter(|fault| !is_found(fault)).map(|fault| format!("missed: {fault}")));
        wrongs.iter().for_each(|wrong| println!("{}: {wrong}", row["repository"]));
        right += usize::from(wrongs.is_empty());
        let share = |count| 100.0 * count as f64 / summary.lookups.max(1) as f64 / rows.len() as f64;
        (unknown, assumed) = (unknown + share(summary.unknown), assumed + share(summary.assumed));
    }
    println!("{right} of {} right; on average {unknown:.1}% of lookups unknown and {assumed:.1}% assumed", rows.len());
    Ok(())
}

fn score_fixes(inputs: &Inputs) -> Result<()> {
    let (rows, mut caught, mut as_errors) = (inputs.rows()?, 0, 0);
    for row in &rows {
        let checkout = Checkout::of(&inputs.folder_of(row))?;
        let findings_at = |commit: &str| {
            checkout.switch_to(commit)?;
            // A commit that koinlint refuses has no findings.
            anyhow::Ok(verdict_of(checkout.folder()).map(|verdict| verdict.findings).unwrap_or_default())
        };
        let (before, after) = (findings_at(&row["parent"])?, findings_at(&row["fix"])?);
        let remaining: BTreeSet<_> = after.iter().flat_map(identities).collect();
        let is_hit = |finding: &&Finding| {
            !matches!(finding.check.as_str(), "unloaded-module" | "unscanned-definition" | "low-coverage")
                && identities(finding).iter().any(|identity| !remaining.contains(identity))
                && serde_json::to_string(finding).is_ok_and(|json| json.contains(row["word"].trim_matches('-')))
        };
        let severity = before.iter().filter(is_hit).map(|finding| finding.severity).max();
        match severity.filter(|severity| *severity >= Severity::Warning) {
            Some(severity) => (caught, as_errors) = (caught + 1, as_errors + usize::from(severity == Severity::Error)),
            None => println!("missed: {} {} ({})", row["repository"], row["fix"], row["kind"]),
        }
    }
    println!("{caught} of {} caught, {as_errors} as errors", rows.len());
    Ok(())
}

/// What stays the same when lines move, for each application that a finding is about.
fn identities(finding: &Finding) -> Vec<String> {
    let Finding { check, location, type_name, qualifier, .. } = finding;
    // Cycles that share a definition are one finding, so one of them may be fixed while the finding stays.
    let size = if check == "dependency-cycle" { finding.related.len() } else { 0 };
    let applications =
        finding.applications.iter().map(String::as_str).chain(finding.applications.is_empty().then_some(""));
    applications.map(|name| format!("{name} {check} {} {type_name:?} {qualifier:?} {size}", location.file)).collect()
}
