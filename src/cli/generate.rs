//! `koinlint generate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Outcome, Target, print};
use crate::analysis::Analysis;
use crate::generate::{self, Difference, Folders};
use crate::report::{counted, printable};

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
}

pub fn run(Arguments { target, out, check }: Arguments) -> anyhow::Result<Outcome> {
    let analysis = target.analyse(generate::prepare)?;
    warn_of_tests(&analysis);
    if !check {
        return update(&analysis, &out).map(|_| Outcome::Passed);
    }
    let files = generate::bodies(&analysis, Folders::Conventional)?;
    let difference = Difference::find(&files, &out)?;
    let outdated = difference.outdated.iter().map(|(path, _)| ("out of date", path));
    let mut lines = outdated.chain(difference.stale.iter().map(|path| ("stale", path)));
    print(|out| lines.try_for_each(|(state, path)| writeln!(out, "{state}: {}", printable(&path.to_string_lossy()))))?;
    Ok(if difference.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

/// Names the files that still need the compiler plugin, because they are not analysed.
pub fn warn_of_tests(analysis: &Analysis) {
    for path in analysis.workspace.unlinked_plugin_users() {
        let path = printable(path);
        _ = writeln!(std::io::stderr(), "warning: {path} is not production code, and still needs the compiler plugin");
    }
}

/// Brings a folder's generated files up to date, and says so on standard error. Gives their absolute paths.
pub fn update(analysis: &Analysis, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let files = generate::bodies(analysis, Folders::Conventional)?;
    let difference = Difference::find(&files, folder)?;
    difference.settle()?;
    let (all, written, removed) =
        (counted(files.len(), "generated file"), difference.outdated.len(), difference.stale.len());
    _ = writeln!(std::io::stderr(), "{all}: {written} written, {removed} removed");
    let folder = crate::files::resolved(folder);
    Ok(files.keys().map(|path| folder.join(path)).collect())
}
