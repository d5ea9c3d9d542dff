//! `koinlint rewrite`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, Target, print};
use crate::analysis::{Analysis, Root};
use crate::files::{ensure_as_read, write_in_place};
use crate::generate::{self, Difference, Folders, Lines, RewrittenFile, Selection, SourceCopy};
use crate::report::{counted, printable};

/// Replace what only Koin's compiler plugin understands. Prints a diff unless told where to write
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Edit the files in place
    #[arg(long, conflicts_with = "out")]
    write: bool,
    /// Write a copy of the sources, rewritten and with the module bodies, that keeps line numbers
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave out of that copy the files that need no change
    #[arg(long, requires = "out")]
    changed_only: bool,
}

pub fn run(Arguments { target, write, out, changed_only }: Arguments) -> anyhow::Result<Outcome> {
    let target = target.confined();
    let (root, analysis) = (target.root()?, target.analyse(generate::prepare)?);
    let mut rewritten = match out {
        Some(_) => generate::rewrites(&analysis, Lines::Kept, None)?,
        None => generate::rewrites(&analysis, Lines::Tidy, analysis.settings.workspace.project.as_deref())?,
    };
    rewritten.sort_by(|a, b| a.path.cmp(&b.path));
    rewritten.iter().try_for_each(|file| ensure_as_read(root.folder(), &file.path, &file.before))?;
    super::generate::warn_of_tests(&analysis);
    match out {
        Some(folder) => {
            let selection =
                if changed_only { Selection::changed(&rewritten) } else { Selection::whole(&root, &rewritten)? };
            write_copy(&root, &analysis, &rewritten, &selection, &folder)?
        }
        None if write => apply(&root, &analysis, &rewritten)?,
        None if rewritten.is_empty() => _ = writeln!(io::stderr(), "no file needs rewriting"),
        None => _ = print(|out| rewritten.iter().try_for_each(|file| file.write_diff(out)))?,
    }
    Ok(Outcome::Passed)
}

fn apply(root: &Root, analysis: &Analysis, rewritten: &[RewrittenFile]) -> anyhow::Result<()> {
    // The new code calls the bodies, so it is no use unless they can be written too.
    let bodies = generate::bodies(analysis, Folders::Conventional)?;
    rewritten.iter().try_for_each(|file| write_in_place(&root.folder().join(&file.path), &file.after))?;
    let advice = if bodies.is_empty() { "" } else { "; `koinlint generate` writes the module bodies" };
    _ = writeln!(io::stderr(), "{} rewritten{advice}", counted(rewritten.len(), "file"));
    Ok(())
}

fn write_copy(
    root: &Root,
    analysis: &Analysis,
    rewritten: &[RewrittenFile],
    Selection { copied, private, outside }: &Selection,
    folder: &Path,
) -> anyhow::Result<()> {
    let bodies = generate::bodies(analysis, Folders::AmongSources)?;
    let copy = SourceCopy::open(root, folder)?;
    let difference = Difference::find(&bodies, folder)?;
    copy.write(copied, rewritten)?;
    difference.apply()?;

    let mut log = io::stderr();
    if let Some(first) = outside.first() {
        let (count, first) = (counted(outside.len(), "file"), printable(first));
        _ = writeln!(log, "warning: left out {count} behind links that leave the repository, such as {first}");
    }
    if !private.is_empty() {
        _ = writeln!(log, "left out {}", counted(private.len(), "hidden or ignored file"));
    }
    let (copied, rewritten, generated) = (counted(copied.len(), "file"), rewritten.len(), bodies.len());
    _ = writeln!(log, "{copied} copied, {rewritten} of them rewritten, and {generated} generated");
    Ok(())
}
