//! Writing a file changes its contents, and nothing else about it.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::line_breaks::{lone_cr_to_lf, restore};

/// Writes a file in one step, so that a failure leaves the old one whole. It keeps its owner and permissions.
/// A link is followed, and a device or a pipe is written to.
pub fn write_atomically(path: &Path, contents: &[u8]) -> anyhow::Result<()> {
    let written = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => replace(&link_target(path), contents, None),
        Err(error) => Err(error),
        Ok(old) if !old.is_file() => overwrite(path, contents),
        Ok(_) => update(path, contents),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Puts a new file at a path in one step. Unlike [`write_atomically`], it replaces a link.
pub fn replace(path: &Path, contents: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    Ok(draft(path, contents, permissions)?.persist(path).map(drop)?)
}

/// Fails if writing an edited text would lose something: bytes that are not UTF-8, or a change made since.
pub fn ensure_as_read(folder: &Path, path: &str, text: &str) -> anyhow::Result<()> {
    let bytes = fs::read(folder.join(path)).with_context(|| format!("cannot read {path}"))?;
    let is_same = String::from_utf8(bytes).is_ok_and(|present| lone_cr_to_lf(present) == text);
    ensure!(is_same, "{path} is not UTF-8, or has changed since it was read; nothing was written");
    Ok(())
}

/// Writes the edited text of a user's source, with the line breaks that it had.
pub fn write_in_place(path: &Path, text: &str) -> anyhow::Result<()> {
    let original = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    write_atomically(path, restore(&original, text).as_bytes())
}

/// Where a new file cannot take the old one's place, the old one is overwritten.
fn update(path: &Path, contents: &[u8]) -> io::Result<()> {
    let (old, target) = (path.metadata()?, link_target(path));
    if let Some(mut stream) = standard_stream(&old) {
        return stream.write_all(contents);
    }
    match draft(&target, contents, Some(old.permissions())) {
        Ok(new) if can_stand_in(new.as_file(), &old) => Ok(new.persist(target).map(drop)?),
        Err(error) if error.kind() != ErrorKind::PermissionDenied => Err(error),
        // A draft has shown that the disk has room, and gives that room back first.
        unusable => {
            drop(unusable);
            overwrite(path, contents)
        }
    }
}

/// The stream that is redirected to this file, as when the path is `/dev/stdout`.
#[cfg(unix)]
fn standard_stream(file: &Metadata) -> Option<File> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_same = |stream: &File| stream.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (file.dev(), file.ino()));
    streams.into_iter().flatten().map(File::from).find(is_same)
}

#[cfg(not(unix))]
fn standard_stream(_file: &Metadata) -> Option<File> {
    None
}

fn overwrite(path: &Path, contents: &[u8]) -> io::Result<()> {
    File::create(path)?.write_all(contents)
}

/// A temporary file beside the path. It gets its permissions before its contents, which may be private.
fn draft(path: &Path, contents: &[u8], permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(contents)?;
    Ok(file)
}

/// Gives the new file the old one's owner. It cannot take over the other names of a hard link.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_new: &File, _old: &Metadata) -> bool {
    true
}

/// The end of a chain of symbolic links, which need not exist. The caller has seen that the chain is no loop.
fn link_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).last().unwrap_or_default()
}
