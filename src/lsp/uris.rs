//! Files as the protocol spells them.

use std::path::{Component, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;

use super::document::range;
use crate::analysis::Analysis;
use crate::verdict::Location;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

pub struct Uris {
    /// The root as the editor spells it, and with its links resolved.
    roots: [PathBuf; 2],
    /// How the editor spelled each file that it opened.
    spellings: FxHashMap<String, Uri>,
}

impl Uris {
    pub fn new(spelled: &Path, root: &Path) -> Self {
        Self { roots: [spelled.to_owned(), root.to_owned()], spellings: FxHashMap::default() }
    }

    /// The path in the analysis, if the file is inside the root.
    pub fn path(&self, uri: &Uri) -> Option<String> {
        let whole = path_of_uri(uri)?;
        let inside = self.roots.iter().find_map(|root| whole.strip_prefix(root).ok())?;
        let name = |part| if let Component::Normal(name) = part { name.to_str() } else { None };
        Some(inside.components().map(name).collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// As [`Self::path`], and answers use this spelling from now on.
    pub fn learn(&mut self, uri: &Uri) -> Option<String> {
        let path = self.path(uri)?;
        self.spellings.insert(path.clone(), uri.clone());
        Some(path)
    }

    pub fn uri(&self, path: &str) -> Uri {
        self.spellings.get(path).cloned().unwrap_or_else(|| {
            let whole = self.roots[0].join(path).to_string_lossy().into_owned();
            let whole = if cfg!(windows) { format!("/{}", whole.replace('\\', "/")) } else { whole };
            format!("file://{}", utf8_percent_encode(&whole, ESCAPED)).into()
        })
    }

    pub fn location(&self, analysis: &Analysis, location: &Location) -> lsp_types::Location {
        lsp_types::Location { uri: self.uri(&location.file), range: range(analysis, location) }
    }
}

pub fn path_of_uri(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_ref().strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(path).decode_utf8_lossy();
    Some(PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}
