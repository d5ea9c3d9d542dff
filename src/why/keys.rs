//! From a type as someone types it to the keys that it stands for.

use std::collections::BTreeSet;

use anyhow::anyhow;
use extractor::Name;

use crate::analysis::Analysis;
use crate::checks::{closest, did_you_mean};
use crate::verdict::{readable_key, split_key};

/// The keys that are provided or asked for under a simple or qualified name, with `@qualifier` or under any.
/// A class that is provided only as something else stands for those keys, and the second result says so.
pub fn keys_named(analysis: &Analysis, written: &str) -> (Vec<Name>, Option<String>) {
    let (class, qualifier) = written.split_once('@').map_or((written, None), |(class, it)| (class, Some(it.trim())));
    let class = class.split(['<', '?']).next().unwrap_or_default().trim();
    let (db, known) = (analysis.db(), known_keys(analysis));
    let is_meant = |key: &&str| {
        let (own_class, own_qualifier) = split_key(key);
        is_called(own_class, class) && qualifier.is_none_or(|it| own_qualifier.is_some_and(|own| is_called(own, it)))
    };
    let keys: Vec<_> = known.iter().copied().filter(is_meant).map(Name::new).collect();
    if !keys.is_empty() {
        return (keys, None);
    }
    let makers = db.builds().iter().filter(|row| is_meant(&row.r#type.as_str()));
    let provided = makers.flat_map(|row| db.provides().with_definition(row.definition));
    let keys: BTreeSet<_> = provided.map(|row| row.key.as_str()).collect();
    if !keys.is_empty() {
        let names: Vec<_> = keys.iter().map(|key| format!("`{}`", readable_key(key))).collect();
        let note = format!("`{class}` is constructed, but can be asked for only as {}", names.join(" or "));
        return (keys.into_iter().map(Name::new).collect(), Some(note));
    }
    (Vec::new(), None)
}

/// As [`keys_named`], where nothing but a type will do.
pub fn required_keys(analysis: &Analysis, written: &str) -> anyhow::Result<(Vec<Name>, Option<String>)> {
    let found = keys_named(analysis, written);
    anyhow::ensure!(
        !found.0.is_empty(),
        "no definition provides `{written}`, and no lookup asks for it{}",
        suggestions(analysis, written, Vec::new())
    );
    Ok(found)
}

fn known_keys(analysis: &Analysis) -> BTreeSet<&'static str> {
    let db = analysis.db();
    db.provides().iter().map(|row| row.key).chain(db.requires().iter().map(|row| row.key)).map(Name::as_str).collect()
}

/// The error for a name that nothing has.
pub fn unknown_name(analysis: &Analysis, written: &str) -> anyhow::Error {
    let hint = suggestions(analysis, written, super::part::names(analysis));
    anyhow!("no type, module, project or class with lookups is named `{written}`{hint}")
}

/// The keys and the other names that are spelled like this one, or contain it.
fn suggestions(analysis: &Analysis, written: &str, others: Vec<String>) -> String {
    const SUGGESTIONS: usize = 5;
    let mut names: Vec<_> = known_keys(analysis).into_iter().map(readable_key).chain(others).collect();
    names.sort_by_cached_key(|name| (name.len(), name.clone()));
    names.dedup();
    let wanted = readable_key(written);
    let alike = closest(&wanted, names.iter().map(String::as_str));
    let longer = names.iter().map(String::as_str).filter(|&name| Some(name) != alike);
    let longer = longer.filter(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    let meant: Vec<_> = alike.into_iter().chain(longer).take(SUGGESTIONS).collect();
    did_you_mean((!meant.is_empty()).then(|| meant.join("` or `")).as_deref())
}

/// Whether `short` is a qualified name, or its last segments.
pub fn is_called(qualified: &str, short: &str) -> bool {
    qualified.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
