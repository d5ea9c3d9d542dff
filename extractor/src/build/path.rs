//! Paths relative to the root, with `/`. The root is the empty path.

pub fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |at| at + 1)..]
}

/// On names this short, a plain loop beats the vectorized search of `rfind`.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The path itself, then each folder above it, up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// The rest of a path that is `folder` or lies in it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A leading `/` stands for the root. A result outside the root starts with `..`.
pub fn join(folder: &str, relative: &str) -> String {
    let folder = if relative.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The entries of a list sorted by path that lie in a folder.
pub fn within<'l, 'a, T>(entries: &'l [(&'a str, T)], folder: &str) -> &'l [(&'a str, T)] {
    if folder.is_empty() {
        return entries;
    }
    let prefix = format!("{folder}/");
    let rest = &entries[entries.partition_point(|(path, _)| *path < prefix.as_str())..];
    &rest[..rest.partition_point(|(path, _)| path.starts_with(&prefix))]
}
