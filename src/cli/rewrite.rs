//! `koinlint rewrite`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::{Outcome, Target, print};
use crate::analysis::{Analysis, Root};
use crate::files::{ensure_as_read, write_atomically, write_in_place};
use crate::generate::{self, Difference, Folders, Lines, RewrittenFile};
use crate::report::counted;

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
    let (root, analysis) = (target.root()?, target.analyse(generate::prepare)?);
    let mut rewritten = generate::rewrites(&analysis, if out.is_some() { Lines::Kept } else { Lines::Tidy })?;
    rewritten.sort_by(|a, b| a.path.cmp(&b.path));
    rewritten.iter().try_for_each(|file| ensure_as_read(root.folder(), &file.path, &file.before))?;
    super::generate::warn_of_tests(&analysis);
    match out {
        Some(folder) => {
            let paths = if changed_only {
                rewritten.iter().map(|file| file.path.clone()).collect()
            } else {
                root.list_files()?
            };
            write_copy(&root, &analysis, &rewritten, paths, &folder)?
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

/// Lists the files of a copy, so that the next run can tell them from files that it must leave alone.
const COPY_LIST: &str = ".koinlint-copy";

fn write_copy(
    root: &Root,
    analysis: &Analysis,
    rewritten: &[RewrittenFile],
    mut paths: Vec<String>,
    folder: &Path,
) -> anyhow::Result<()> {
    let bodies = generate::bodies(analysis, Folders::AmongSources)?;
    let earlier = earlier_copy(root, folder)?;
    let difference = Difference::find(&bodies, folder)?;
    paths.retain(|path| !path.ends_with(".koinlint.kt"));
    paths.sort_unstable();
    for gone in earlier.iter().filter(|path| paths.binary_search(path).is_err()).map(|path| folder.join(path)) {
        if gone.is_file() {
            fs::remove_file(&gone).with_context(|| format!("cannot remove {}", gone.display()))?;
        }
    }
    write_atomically(&folder.join(COPY_LIST), &serde_json::to_vec(&paths)?)?;
    paths.par_iter().try_for_each(|path| {
        let text = rewritten.binary_search_by(|file| file.path.cmp(path)).ok().map(|index| &rewritten[index].after);
        copy_file(&root.folder().join(path), text, &folder.join(path)).with_context(|| format!("cannot copy {path}"))
    })?;
    difference.settle()?;
    let (copied, rewritten, generated) = (counted(paths.len(), "file"), rewritten.len(), bodies.len());
    _ = writeln!(io::stderr(), "{copied} copied, {rewritten} of them rewritten, and {generated} generated");
    Ok(())
}

/// The files that an earlier run copied. Fails if the folder holds anything else's, or would be read as sources.
fn earlier_copy(root: &Root, folder: &Path) -> anyhow::Result<Vec<String>> {
    let shown = folder.display();
    let absolute = crate::live::resolved(folder);
    let is_read = root.relative(&absolute).is_some_and(|path| root.covers(&format!("{path}/file")) || path.is_empty());
    ensure!(!is_read, "{shown} is among the sources; choose a folder outside them, or under `build`");
    match fs::read(folder.join(COPY_LIST)) {
        Ok(list) => {
            let mut paths: Vec<String> =
                serde_json::from_slice(&list).with_context(|| format!("{shown}/{COPY_LIST} is damaged"))?;
            paths.retain(|path| Path::new(path).components().all(|it| matches!(it, std::path::Component::Normal(_))));
            Ok(paths)
        }
        Err(_) => {
            let mut entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
            ensure!(
                entries.all(|entry| entry.path().is_dir()),
                "{shown} holds files, and is not a copy that koinlint wrote"
            );
            Ok(Vec::new())
        }
    }
}

fn copy_file(from: &Path, text: Option<&String>, to: &Path) -> anyhow::Result<()> {
    let bytes = text.map_or_else(|| fs::read(from), |text| Ok(text.clone().into_bytes()))?;
    if fs::read(to).ok().as_ref() != Some(&bytes) {
        write_atomically(to, &bytes)?;
        fs::set_permissions(to, from.metadata()?.permissions())?;
    }
    Ok(())
}
