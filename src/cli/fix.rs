//! `koinlint check --fix` and `--diff`.

use std::io::Write;

use super::{Outcome, print};
use crate::analysis::Analysis;
use crate::files::{ensure_as_read, write_in_place};
use crate::fix::{Applied, fix_all};
use crate::report::printable;

/// Fails if there is something to fix, as formatters do.
pub fn preview(analysis: &mut Analysis, with_unsafe: bool) -> anyhow::Result<Outcome> {
    let applied = fix_all(analysis, with_unsafe)?;
    print(|out| applied.files.values().try_for_each(|file| file.write_diff(out)))?;
    log("would fix", &applied);
    Ok(if applied.files.is_empty() { Outcome::Passed } else { Outcome::Failed })
}

pub fn apply(analysis: &mut Analysis, with_unsafe: bool) -> anyhow::Result<()> {
    let applied = fix_all(analysis, with_unsafe)?;
    let folder = &analysis.settings.folder;
    applied.files.values().try_for_each(|file| ensure_as_read(folder, &file.path, &file.before))?;
    applied.files.values().try_for_each(|file| write_in_place(&folder.join(&file.path), &file.after))?;
    log("fixed", &applied);
    Ok(())
}

fn log(verb: &str, Applied { titles, withheld, .. }: &Applied) {
    let mut out = std::io::stderr();
    titles.iter().for_each(|title| _ = writeln!(out, "{verb} {}", printable(title)));
    withheld.iter().for_each(|title| _ = writeln!(out, "needs --unsafe-fixes: {}", printable(title)));
    if titles.is_empty() && withheld.is_empty() {
        _ = writeln!(out, "no finding has a fix");
    }
}
