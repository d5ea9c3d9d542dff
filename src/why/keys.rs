//! From a type as someone types it to the keys that it stands for.

use std::collections::BTreeSet;

use anyhow::bail;
use extractor::Name;

use crate::analysis::Analysis;
use crate::checks::{closest, did_you_mean};
use crate::verdict::{readable_key, split_key};

/// The keys that are provided or asked for under a simple or qualified name, with `@qualifier` or under any.
/// A class that is provided only as something else stands for those keys, and the second result says so.
pub fn keys_named(analysis: &Analysis, written: &str) -> anyhow::Result<(Vec<Name>, Option<String>)> {
    let (class, qualifier) = written.split_once('@').map_or((written, None), |(class, it)| (class, Some(it.trim())));
    let class = class.split(['<', '?']).next().unwrap_or_default().trim();
    let derivation = &analysis.derivation;
    let column = |relation, column: usize| derivation.rows(relation).map(move |row| Name::from_number(row[column]));
    let known: BTreeSet<_> = column("provides", 1).chain(column("requires", 2)).map(Name::as_str).collect();
    let is_meant = |key: &&str| {
        let (own_class, own_qualifier) = split_key(key);
        is_called(own_class, class) && qualifier.is_none_or(|it| own_qualifier.is_some_and(|own| is_called(own, it)))
    };
    let keys: Vec<_> = known.iter().copied().filter(is_meant).map(Name::new).collect();
    if !keys.is_empty() {
        return Ok((keys, None));
    }
    let makers = derivation.rows("builds").filter(|row| is_meant(&Name::from_number(row[1]).as_str()));
    let provided = makers.flat_map(|row| derivation.rows_where("provides", 0, Name::from_number(row[0])));
    let keys: BTreeSet<_> = provided.map(|row| Name::from_number(row[1]).as_str()).collect();
    if !keys.is_empty() {
        let names: Vec<_> = keys.iter().map(|key| format!("`{}`", readable_key(key))).collect();
        let note = format!("`{class}` is constructed, but can be asked for only as {}", names.join(" or "));
        return Ok((keys.into_iter().map(Name::new).collect(), Some(note)));
    }
    let names: Vec<_> = known.iter().map(|key| readable_key(key)).collect();
    let hint = closest(&readable_key(written), names.iter().map(String::as_str));
    let hint = did_you_mean(hint);
    bail!("no definition provides `{written}`, and no lookup asks for it{hint}")
}

/// Whether `short` is a qualified name, or its last segments.
pub fn is_called(qualified: &str, short: &str) -> bool {
    qualified.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
