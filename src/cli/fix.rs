//! `koinlint check --fix` and `--diff`.

use std::io::Write;

use super::{Outcome, print};
use crate::analysis::Analysis;
use crate::files::{ensure_as_read, write_in_place};
use crate::fix::fix_all;
use crate::report::printable;

/// Fails if there is something to fix, as formatters do.
pub fn preview(analysis: &mut Analysis) -> anyhow::Result<Outcome> {
    let (titles, files) = fix_all(analysis)?;
    print(|out| files.iter().try_for_each(|file| file.write_diff(out)))?;
    log("would fix", &titles);
    Ok(if files.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

pub fn apply(analysis: &mut Analysis) -> anyhow::Result<()> {
    let (titles, files) = fix_all(analysis)?;
    let folder = &analysis.settings.folder;
    files.iter().try_for_each(|file| ensure_as_read(folder, &file.path, &file.before))?;
    files.iter().try_for_each(|file| write_in_place(&folder.join(&file.path), &file.after))?;
    log("fixed", &titles);
    Ok(())
}

fn log(verb: &str, titles: &[String]) {
    let mut out = std::io::stderr();
    titles.iter().for_each(|title| _ = writeln!(out, "{verb} {}", printable(title)));
    if titles.is_empty() {
        _ = writeln!(out, "no finding has a fix that is clearly right");
    }
}
