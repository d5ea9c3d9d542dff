//! Opens JARs, AARs, folders of classes and hint files. Only their directories are read at once, and nothing is unpacked.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use extractor::hints::{Artifact, ClassPath, EntryReader, is_wanted_entry};
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};
use rayon::prelude::*;

/// The most that is read of one class or hint file, and of the JAR inside an AAR.
const MAX_ENTRY_MEGABYTES: u64 = 64;
const MAX_INNER_JAR_MEGABYTES: u64 = 256;

#[derive(Clone, Copy)]
struct Entry {
    place: ZipArchiveEntryWayfinder,
    compression: CompressionMethod,
}

pub fn open(paths: &[PathBuf]) -> anyhow::Result<ClassPath> {
    let is_first = |&(position, path): &(usize, &PathBuf)| !paths[..position].contains(path);
    let unique: Vec<_> = paths.iter().enumerate().filter(is_first).map(|(_, path)| path).collect();
    let open = |path: &&PathBuf| {
        let is_shared = unique.iter().filter(|other| other.file_name() == path.file_name()).count() > 1;
        let name = path.file_name().filter(|name| !is_shared && *name != "classes.jar" && !path.is_dir());
        let name = name.map_or(path.as_path(), Path::new).display().to_string().replace('\\', "/");
        artifacts(path, name).with_context(|| format!("cannot read {}", path.display()))
    };
    let opened: Vec<_> = unique.par_iter().map(open).collect();
    let artifacts = opened.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
    ClassPath::new(artifacts.into_iter().flatten().collect()).map_err(|reason| anyhow!(reason))
}

fn artifacts(path: &Path, name: String) -> anyhow::Result<Vec<Artifact>> {
    let kind = path.metadata()?.file_type();
    if kind.is_dir() {
        return Ok(vec![folder(path, name)?]);
    }
    ensure!(kind.is_file(), "it is not a regular file");
    let mut start = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut start)?;
    let path = path.to_owned();
    let is_named_archive =
        path.extension().is_some_and(|it| ["jar", "aar", "klib", "zip"].iter().any(|known| it == *known));
    if start != b"PK" && !is_named_archive {
        return Ok(vec![Artifact { name, entries: vec![String::new()], read: reader(move |_| read_file(&path)) }]);
    }
    let archive = locate(File::open(&path)?)?;
    let is_aar = path.extension().is_some_and(|extension| extension == "aar");
    let is_inner =
        |entry: &str| is_aar && (entry == "classes.jar" || (entry.starts_with("libs/") && entry.ends_with(".jar")));
    let mut found = Vec::new();
    let (names, entries) = list(&archive, |entry| is_wanted_entry(entry) || is_inner(entry))?;
    let (inner, own): (Vec<_>, Vec<_>) = names.into_iter().zip(entries).partition(|(entry, _)| is_inner(entry));
    for (inner_name, entry) in inner {
        let jar = || inner_jar(unpack(&archive, entry, MAX_INNER_JAR_MEGABYTES)?, format!("{name}!/{inner_name}"));
        found.push(jar().with_context(|| inner_name.clone())?);
    }
    let (names, entries): (_, Vec<_>) = own.into_iter().unzip();
    // The file is opened for each read, since a class path can be longer than the limit on open files.
    let read = reader(move |position| unpack(&locate(File::open(&path)?)?, entries[position], MAX_ENTRY_MEGABYTES));
    found.push(Artifact { name, entries: names, read });
    Ok(found)
}

fn reader(read: impl Fn(usize) -> anyhow::Result<Vec<u8>> + Send + Sync + 'static) -> EntryReader {
    Box::new(move |position| read(position).map_err(|error| format!("{error:#}")))
}

fn folder(path: &Path, name: String) -> anyhow::Result<Artifact> {
    let mut entries = Vec::new();
    for entry in ignore::WalkBuilder::new(path).standard_filters(false).sort_by_file_name(Ord::cmp).build() {
        let entry = entry?;
        let relative = entry.path().strip_prefix(path)?.to_string_lossy().replace('\\', "/");
        entries.extend(Some(relative).filter(|relative| is_wanted_entry(relative) && entry.path().is_file()));
    }
    let files: Vec<_> = entries.iter().map(|entry| path.join(entry)).collect();
    Ok(Artifact { name, entries, read: reader(move |position| read_file(&files[position])) })
}

fn inner_jar(bytes: Vec<u8>, name: String) -> anyhow::Result<Artifact> {
    let archive = ZipArchive::from_slice(bytes).map_err(not_whole)?.into_reader_archive();
    let (names, entries) = list(&archive, is_wanted_entry)?;
    let read = reader(move |position| unpack(&archive, entries[position], MAX_ENTRY_MEGABYTES));
    Ok(Artifact { name, entries: names, read })
}

fn not_whole(error: rawzip::Error) -> anyhow::Error {
    anyhow!("it is not a whole ZIP archive: {error}")
}

fn locate(file: File) -> anyhow::Result<ZipArchive<rawzip::FileReader>> {
    ZipLocator::new().locate_in_file(file, &mut [0; 1024]).map_err(|(_, error)| not_whole(error))
}

fn list(
    archive: &ZipArchive<impl ReaderAt>,
    is_wanted: impl Fn(&str) -> bool,
) -> anyhow::Result<(Vec<String>, Vec<Entry>)> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let (mut records, mut count) = (archive.entries(&mut buffer), 0u64);
    let (mut names, mut entries) = (Vec::new(), Vec::new());
    while let Some(record) = records.next_entry().map_err(not_whole)? {
        count += 1;
        let path = record.file_path();
        if let Some(name) = str::from_utf8(path.as_ref()).ok().filter(|name| is_wanted(name)) {
            names.push(name.to_owned());
            entries.push(Entry { place: record.wayfinder(), compression: record.compression_method() });
        }
    }
    ensure!(count >= archive.entries_hint(), "it is not a whole ZIP archive: its directory ends early");
    Ok((names, entries))
}

fn unpack(archive: &ZipArchive<impl ReaderAt>, entry: Entry, megabytes: u64) -> anyhow::Result<Vec<u8>> {
    let (found, size) = (archive.get_entry(entry.place).map_err(not_whole)?, entry.place.uncompressed_size_hint());
    match entry.compression {
        CompressionMethod::STORE => read_within(found.verifying_reader(found.reader()), size, megabytes),
        CompressionMethod::DEFLATE => {
            read_within(found.verifying_reader(DeflateDecoder::new(found.reader())), size, megabytes)
        }
        other => bail!("it is compressed as {other}, which Java cannot read either"),
    }
}

fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    read_within(File::open(path)?, path.metadata()?.len(), MAX_ENTRY_MEGABYTES)
}

/// Reads no more than the stated size, whatever the data would inflate to.
fn read_within(source: impl io::Read, size: u64, megabytes: u64) -> anyhow::Result<Vec<u8>> {
    ensure!(size <= megabytes << 20, "it is larger than the limit of {megabytes} MB");
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(size + 1).read_to_end(&mut bytes).context("its data is corrupt")?;
    ensure!(bytes.len() as u64 == size, "its data does not have the stated size");
    Ok(bytes)
}
