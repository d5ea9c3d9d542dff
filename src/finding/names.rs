//! Keys and applications as messages write them.

/// The name of the one application of a folder without projects, which says nothing.
pub const ROOT_PROJECT: &str = ":";

/// A key's type and qualifier.
pub fn split_key(key: &str) -> (&str, Option<&str>) {
    key.split_once(" @").map_or((key, None), |(class, qualifier)| (class, Some(qualifier)))
}

/// `a.b.Outer.Inner @a.b.Fast` as `Outer.Inner @Fast`.
pub fn readable_key(key: &str) -> String {
    match split_key(key) {
        (class, None) => without_package(class).to_owned(),
        (class, Some(qualifier)) => format!("{} @{}", without_package(class), without_package(qualifier)),
    }
}

fn without_package(name: &str) -> &str {
    let segments = [0].into_iter().chain(name.match_indices('.').map(|(dot, _)| dot + 1));
    segments.map(|start| &name[start..]).find(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name)
}

/// `:app [debug]` and `:app [release]` as `:app [debug, release]`. The names must be sorted.
pub fn list_applications(names: &[impl AsRef<str>]) -> String {
    let parts: Vec<_> = names.iter().map(|name| split_variant(name.as_ref())).collect();
    let groups = parts.chunk_by(|a, b| a.0 == b.0 && a.1.is_some() && b.1.is_some()).map(|group| {
        match group.iter().filter_map(|(_, variant)| *variant).collect::<Vec<_>>().join(", ") {
            variants if variants.is_empty() => group[0].0.to_owned(),
            variants => format!("{} [{variants}]", group[0].0),
        }
    });
    groups.collect::<Vec<_>>().join(", ")
}

pub fn split_variant(name: &str) -> (&str, Option<&str>) {
    let parts = name.strip_suffix(']').and_then(|name| name.rsplit_once(" ["));
    parts.map_or((name, None), |(project, variant)| (project, Some(variant)))
}
