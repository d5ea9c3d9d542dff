//! `koinlint explain`.

use std::path::PathBuf;

use super::target::{read_config, rule_folders};
use super::{Outcome, print};
use crate::checks::Rules;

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
            let level = if check.on_by_default { check.severity.name() } else { "off" };
            writeln!(out, "{:width$}  {level:7}  {}", check.name, check.summary.lines().next().unwrap_or_default())
        })
    })?;
    Ok(Outcome::Passed)
}
