//! Runs `koinlint diff` on each of a repository's last commits, and compares it with two cold analyses.
//!
//! The repository is only read. The exit status is 1 if any result differs.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;
use koinlint::analysis::{Analysis, Root, Settings};
use koinlint::diff::{self, Change, Format, Revision, Snapshot};
use koinlint::verdict::Verdict;
use koinlint_tools::Checkout;

#[derive(Parser)]
struct Arguments {
    /// The koinlint to run, built from the same sources as this tool
    binary: PathBuf,
    repository: PathBuf,
    #[arg(long, default_value_t = 200)]
    commits: usize,
    /// Write the Markdown of each commit that changes the graph to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn main() -> Result<ExitCode> {
    let Arguments { binary, repository, commits, out } = Arguments::parse();
    let checkout = Checkout::of(&repository)?;
    let folder = checkout.folder();
    let log = checkout.git(&["rev-list", "--first-parent", "--reverse", &format!("-{}", commits + 1), "HEAD"])?;

    let (mut previous, mut compared, mut changing, mut refused, mut differing) = (None, 0, 0, 0, 0);
    for commit in log.lines() {
        checkout.switch_to(commit)?;
        let (analysis, head) = cold_analysis(folder)?;
        if let Some((parent, base)) = previous.take() {
            let revision = Revision { name: "HEAD~".to_owned(), commit: parent };
            let is_checked = Verdict::whole(&analysis).and_then(|verdict| verdict.ensure_checked()).is_ok();
            let change = is_checked.then(|| Change::between(revision, &base, &head, &analysis));
            let expected = change.as_ref().map(|change| render(Format::Json, &analysis, change)).transpose()?;
            let run = Command::new(&binary).args(["diff", "HEAD~", "--format", "json"]).arg(folder).output()?;
            if run.stdout != expected.unwrap_or_default() {
                differing += 1;
                println!("{commit} differs: {}", String::from_utf8_lossy(&run.stderr).trim());
            }
            (compared, refused) = (compared + 1, refused + usize::from(!is_checked));
            if let Some(change) = change.filter(|change| !change.is_empty()) {
                changing += 1;
                let text = render(Format::Markdown, &analysis, &change)?;
                out.iter().try_for_each(|out| std::fs::write(out.join(format!("{commit}.md")), &text))?;
            }
        }
        previous = Some((commit.to_owned(), head));
    }
    println!("{compared} commits: {changing} change the graph, {refused} cannot be checked, {differing} differ");
    Ok(ExitCode::from(u8::from(differing > 0)))
}

fn cold_analysis(folder: &Path) -> Result<(Analysis, Snapshot)> {
    let root = Root::new(folder)?;
    let mut settings = Settings { folder: root.folder().to_owned(), ..Settings::default() };
    diff::prepare(&mut settings);
    let analysis = Analysis::open(&root, settings)?;
    let snapshot = Snapshot::of(&analysis, Verdict::of_earlier_sources(&analysis)?);
    Ok((analysis, snapshot))
}

fn render(format: Format, analysis: &Analysis, change: &Change) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    format.write(analysis, change, &mut text)?;
    Ok(text)
}
