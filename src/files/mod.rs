//! Reading and writing single files.

mod line_breaks;
mod write;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use line_breaks::lone_cr_to_lf;
pub use write::{ensure_as_read, replace, write_atomically, write_in_place};

const MAX_FILE_MEGABYTES: u64 = 64;
const MAX_SCRIPT_MEGABYTES: u64 = 4;

/// A file's text. Bytes that are not UTF-8 become U+FFFD, and a lone CR becomes LF.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_text_up_to(MAX_FILE_MEGABYTES, path)
}

/// A build file, a rule file or the configuration. Their trees take many times the memory of their text.
pub fn read_script(path: &Path) -> io::Result<String> {
    ensure_regular(path.metadata()?.is_file())?;
    read_text_up_to(MAX_SCRIPT_MEGABYTES, path)
}

/// Opening a pipe would wait for ever.
pub fn ensure_regular(is_file: bool) -> io::Result<()> {
    is_file.then_some(()).ok_or_else(|| io::Error::other("it is not a regular file"))
}

/// A larger file is refused before it is read.
fn read_text_up_to(megabytes: u64, path: &Path) -> io::Result<String> {
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > megabytes << 20 {
        return Err(io::Error::other(format!("it is larger than the limit of {megabytes} MB")));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(megabytes << 20).read_to_end(&mut bytes)?;
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    Ok(lone_cr_to_lf(text))
}

/// An absolute path with its links resolved. It need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let present = path.ancestors().find_map(|ancestor| {
        Some(ancestor.canonicalize().ok()?.components().chain(path.strip_prefix(ancestor).ok()?.components()).collect())
    });
    present.unwrap_or(path)
}
