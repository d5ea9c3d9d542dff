//! `koinlint generate`.

use std::io::Write;
use std::path::PathBuf;

use super::{Outcome, Target, print};
use crate::analysis::Analysis;
use crate::generate::{self, Difference, Folders};
use crate::report::printable;

/// Write the Kotlin body of each @Module, so that no compiler plugin or KSP is needed
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// The folder to write to. Files go to <project>/src/<source set>/kotlin under it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing, and fail if the folder is out of date
    #[arg(long)]
    check: bool,
    /// Write the bodies, the rewritten files and the problems, for the Gradle plugin of the same version
    #[arg(long, hide = true, conflicts_with = "check")]
    for_gradle: bool,
}

pub fn run(Arguments { target, out, check, for_gradle }: Arguments) -> anyhow::Result<Outcome> {
    let analysis = target.confined().analyse(generate::prepare)?;
    if for_gradle {
        return generate::write_for_gradle(&analysis, &out).map(|()| Outcome::Passed);
    }
    warn_of_tests(&analysis);
    let files = generate::bodies(&analysis, Folders::Conventional)?;
    let difference = Difference::find(&files, &out)?;
    if !check {
        difference.apply()?;
        _ = writeln!(std::io::stderr(), "{}", difference.summary(&files));
        return Ok(Outcome::Passed);
    }
    let outdated = difference.outdated.iter().map(|(path, _)| ("out of date", path));
    let mut lines = outdated.chain(difference.stale.iter().map(|path| ("stale", path)));
    print(|out| lines.try_for_each(|(state, path)| writeln!(out, "{state}: {}", printable(&path.to_string_lossy()))))?;
    Ok(if difference.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

/// Names the files that still need the compiler plugin, because they are not analysed.
pub fn warn_of_tests(analysis: &Analysis) {
    for path in analysis.workspace.unlinked_plugin_users() {
        let path = printable(path);
        _ = writeln!(std::io::stderr(), "warning: {path} is in no source set, and still needs the compiler plugin");
    }
}
