//! Edits a baseline's text, and keeps the comments that people have added to it.

use std::collections::BTreeMap;

use crate::config::Entry;

/// The text without one line for each of these entries. All other lines stay as they are.
pub fn without(text: &str, entries: &[Entry]) -> String {
    let mut unwanted: Vec<_> = entries.iter().collect();
    let is_kept = |line: &&str| {
        let entry = entry_on(line);
        unwanted.iter().position(|it| Some(*it) == entry.as_ref()).map(|found| unwanted.remove(found)).is_none()
    };
    text.split_inclusive('\n').filter(is_kept).collect()
}

/// A new text with the comments of the old one. Each stays above its entry, or goes to the top if that is gone.
pub fn with_comments(new: &str, old: &str) -> String {
    let (heading, entries): (Vec<_>, Vec<_>) = new.lines().partition(|line| line.starts_with('#'));
    let mut comments: BTreeMap<Option<usize>, Vec<&str>> = BTreeMap::new();
    let fingerprints: Vec<_> = entries.iter().map(|line| entry_on(line).map(|it| it.fingerprint)).collect();
    let mut pending = Vec::new();
    for line in old.lines().skip(1).filter(|line| !heading.contains(line)) {
        if line.starts_with('#') {
            pending.push(line);
        } else if !pending.is_empty() {
            let fingerprint = entry_on(line).map(|it| it.fingerprint);
            comments.entry(fingerprints.iter().position(|it| *it == fingerprint)).or_default().append(&mut pending);
        }
    }
    let loose = comments.remove(&None).into_iter().flatten().chain(pending);
    let mut lines: Vec<_> = heading.into_iter().chain(loose).collect();
    // A blank line keeps these from joining the first entry the next time.
    lines.extend(lines.get(2).map(|_| ""));
    for (position, entry) in entries.into_iter().enumerate() {
        lines.extend(comments.remove(&Some(position)).into_iter().flatten().chain([entry]));
    }
    lines.join("\n") + "\n"
}

/// The entries of a text that may be damaged, as by a merge conflict.
pub fn entries(text: &str) -> Vec<Entry> {
    text.lines().filter_map(entry_on).collect()
}

fn entry_on(line: &str) -> Option<Entry> {
    Entry::parse(line.lines().next().filter(|line| !line.starts_with('#'))?)
}
