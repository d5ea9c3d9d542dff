//! Reading and writing single files.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

const MAX_FILE_MEGABYTES: u64 = 64;
const MAX_SCRIPT_MEGABYTES: u64 = 4;

/// A file's text. Bytes that are not UTF-8 become U+FFFD.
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
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// Replaces a file in one step, so that a failure leaves the old one whole. It keeps the old one's permissions.
pub fn write_atomically(path: &Path, contents: &[u8]) -> anyhow::Result<()> {
    let write = || {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(contents)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| anyhow::anyhow!("cannot write {}: {error}", path.display()))
}

/// Fails if writing an edited text would lose something: bytes that are not UTF-8, or a change made since.
pub fn ensure_as_read(folder: &Path, path: &str, text: &str) -> anyhow::Result<()> {
    let bytes = std::fs::read(folder.join(path)).with_context(|| format!("cannot read {path}"))?;
    ensure!(bytes == text.as_bytes(), "{path} is not UTF-8, or has changed since it was read; nothing was written");
    Ok(())
}

/// Replaces a user's source. A link stays a link.
pub fn write_in_place(path: &Path, text: &str) -> anyhow::Result<()> {
    write_atomically(&path.canonicalize()?, text.as_bytes())
}
