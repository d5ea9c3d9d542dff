//! Prints how the findings of two builds of koinlint differ, over a folder of checkouts.
//!
//! `cargo run -p koinlint-tools --bin diff-findings -- OLD_BINARY NEW_BINARY FOLDER`. The exit status is 1 if anything differs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, bail};
use serde_json::Value;

fn main() -> anyhow::Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [old, new, folder] = &arguments[..] else { bail!("usage: diff-findings OLD_BINARY NEW_BINARY FOLDER") };
    let entries = std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let checkouts: BTreeSet<_> = entries.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<_>>()?;
    let (mut compared, mut differing) = (0, 0);
    for checkout in checkouts.iter().filter(|path| path.is_dir()) {
        let (before, after) = (verdict_lines(old, checkout)?, verdict_lines(new, checkout)?);
        compared += 1;
        if before != after {
            differing += 1;
            println!("{}", checkout.display());
            before.difference(&after).for_each(|line| println!("  - {line}"));
            after.difference(&before).for_each(|line| println!("  + {line}"));
        }
    }
    println!("{differing} of {compared} checkouts differ");
    Ok(ExitCode::from(u8::from(differing > 0)))
}

/// A line for each finding and one for the summary, or the message with which the run failed.
fn verdict_lines(binary: &Path, checkout: &Path) -> anyhow::Result<BTreeSet<String>> {
    let output = Command::new(binary).arg("check").arg(checkout).args(["--format", "json"]).output();
    let output = output.with_context(|| format!("cannot run {}", binary.display()))?;
    let Ok(verdict) = serde_json::from_slice::<Value>(&output.stdout) else {
        return Ok([format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim())].into());
    };
    let line = |finding: &Value| {
        let [file, severity, check, message] =
            ["file", "severity", "check", "message"].map(|key| finding[key].as_str().unwrap_or_default());
        format!("{file}:{}: {severity}[{check}]: {message} {}", finding["line"], finding["applications"])
    };
    let findings = verdict["findings"].as_array().into_iter().flatten().map(line);
    Ok(findings.chain([format!("summary {}", verdict["summary"])]).collect())
}
