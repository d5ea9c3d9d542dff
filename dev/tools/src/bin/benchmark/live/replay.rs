//! Real history, checked out by git under a running `watch`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::session::{Session, cold_run};

pub fn run(koinlint: &Path, git_dir: &Path, folder: &Path, count: usize) -> Result<()> {
    // The index is our own, so the git directory is only read.
    let index = tempfile::tempdir()?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.arg("--git-dir")
            .arg(git_dir)
            .arg("--work-tree")
            .arg(folder)
            .env("GIT_INDEX_FILE", index.path().join("index"));
        let output = git.args(arguments).output()?;
        ensure!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    };
    let limit = format!("-{}", count + 1);
    let log = git(&["rev-list", "--first-parent", "--reverse", &limit, "HEAD", "--", ":(top)*.kt"])?;
    let mut commits = log.lines();
    git(&["read-tree", "--reset", "-u", commits.next().context("no commit changes Kotlin")?])?;
    let session = Session::start(koinlint, folder)?;
    let (mut verdicts, mut replayed) = (BTreeSet::new(), 0);
    for commit in commits {
        git(&["read-tree", "--reset", "-u", commit])?;
        let (cold, _) = cold_run(koinlint, folder)?;
        let mut live = String::new();
        while live != cold {
            let next = session.next().with_context(|| format!("at {commit}\nlive: {live}\ncold: {cold}"))?;
            live = session.latest().unwrap_or(next).0;
        }
        verdicts.insert(cold);
        replayed += 1;
    }
    println!("{replayed} commits agree with a cold run, with {} different verdicts", verdicts.len());
    Ok(())
}
