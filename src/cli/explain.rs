//! `koinlint explain`.

use std::path::PathBuf;

use super::target::{read_config, rule_folders};
use super::{Outcome, print};
use crate::checks::Rules;
use crate::finding::Severity;

/// Print a check's page, or list the checks
#[derive(clap::Args)]
pub struct Arguments {
    check: Option<String>,
    /// A folder of custom checks, besides .koinlint/rules
    #[arg(long, value_name = "DIR")]
    rules: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let here = ".".as_ref();
    let rules = Rules::load(&rule_folders(&arguments.rules, here, &read_config(None, here)?))?;
    if let Some(name) = &arguments.check {
        let page = rules.page(rules.check(name)?);
        print(|out| out.write_all(page.as_bytes()))?;
        return Ok(Outcome::Passed);
    }
    let width = rules.checks.iter().map(|check| check.name.len()).max().unwrap_or(0);
    print(|out| {
        rules.checks.iter().try_for_each(|check| {
            let is_error = check.reporters.iter().any(|reporter| reporter.severity == Some(Severity::Error));
            let severity = if is_error { Severity::Error } else { check.severity };
            let level = if check.on_by_default { severity.name() } else { "off" };
            writeln!(out, "{:width$}  {level:7}  {}", check.name, first_sentence(&rules.page(check)))
        })
    })?;
    Ok(Outcome::Passed)
}

/// The sentence after a page's title.
fn first_sentence(page: &str) -> String {
    let lines = page.lines().skip_while(|line| line.starts_with('#') || line.is_empty());
    let paragraph = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
