//! Checks that the extractor accounts for every public function of Koin's.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use crate::declarations::{self, Declaration, read, rows};
use crate::toolchain::{NEWEST_KOIN, Toolchain};

const RELEASES: [&str; 3] = ["3.5.6", "4.1.1", NEWEST_KOIN];

/// With `list`, prints the functions that are accounted for too.
pub fn check(toolchain: &Toolchain, list: bool) -> Result<()> {
    let (table, harmless) = (table()?, read("extractor/src/koin/api/harmless.txt")?);
    let unknown = rows("unknown.txt")?;
    let lists: [(_, BTreeSet<_>); 3] = [
        ("in the table", table.split_whitespace().collect()),
        ("harmless", harmless.lines().collect()),
        ("left unknown", unknown.iter().flat_map(|row| row.split_whitespace()).collect()),
    ];

    let (functions, mut counts) = (functions(toolchain)?, BTreeMap::<_, usize>::new());
    for (name, signatures) in &functions {
        let verdict = lists.iter().find(|(_, names)| names.contains(&**name)).map_or("missing", |(list, _)| list);
        *counts.entry(verdict).or_default() += 1;
        if list || verdict == "missing" {
            signatures.iter().for_each(|(it, releases)| println!("{verdict}: {it} in {}", releases.join(", ")));
        }
    }
    let unfetched = rows("koin.txt")?.into_iter().filter(|row| row.contains('('));
    unfetched.for_each(|row| println!("not checked where in parentheses: {row}"));
    println!("Koin's functions have {} names: {counts:?}", functions.len());
    ensure!(!counts.contains_key("missing"), "add each missing name to table.rs, harmless.txt or unknown.txt");

    let [(_, table), (_, harmless), (_, unknown)] = &lists;
    let is_stale = |name: &&&str| table.contains(*name) || harmless.contains(*name) || !functions.contains_key(**name);
    let stale: Vec<_> = unknown.iter().filter(is_stale).collect();
    ensure!(stale.is_empty(), "remove {stale:?} from unknown.txt");
    Ok(())
}

/// Each signature of a name, with the releases that have it.
type Signatures = BTreeMap<String, Vec<&'static str>>;

/// The top-level functions, and the members of the classes that have a role.
fn functions(toolchain: &Toolchain) -> Result<BTreeMap<String, Signatures>> {
    let (roles, mut functions) = (classes_with_roles()?, BTreeMap::<_, Signatures>::new());
    let is_callable = |function: &Declaration| {
        let owner = function.owner.trim_end_matches(".Companion");
        !owner.contains(char::is_uppercase) || roles.iter().any(|it| owner == it || owner.ends_with(&format!(".{it}")))
    };

    for release in RELEASES {
        let artifacts = artifacts(release)?;
        let mut found = declarations::list(toolchain, &artifacts, "org/koin/.*")?;
        found.retain(|it| it.kind == "fun" && it.owner.starts_with("org.koin") && is_callable(it));
        let distinct: BTreeMap<_, _> = found.into_iter().map(|it| (it.to_string(), it.name)).collect();
        ensure!(!distinct.is_empty(), "found no function in Koin {release}");
        println!("Koin {release}: {} signatures in {} artifacts", distinct.len(), artifacts.len());
        for (signature, name) in distinct {
            functions.entry(name).or_default().entry(signature).or_default().push(release);
        }
    }
    Ok(functions)
}

fn artifacts(release: &str) -> Result<Vec<String>> {
    let coordinates = |row: &String| {
        let mut words = row.split_whitespace();
        let (name, packaging) = (words.next()?, words.next()?);
        let version = words.find_map(|word| word.strip_prefix(release))?.strip_prefix('=').unwrap_or(release);
        Some(format!("io.insert-koin:{name}:{version}:{packaging}"))
    };
    Ok(rows("koin.txt")?.iter().filter_map(coordinates).collect())
}

/// The words of the first string in each row of `FUNCTIONS`.
fn table() -> Result<String> {
    let source = read("extractor/src/koin/api/table.rs")?;
    let rows = item(&source, "const FUNCTIONS", "\n];")?.split("\n    (").skip(1);
    Ok(rows.filter_map(|row| strings(row).next()).collect::<Vec<_>>().join(" "))
}

/// The qualified or simple names that `role_of` spells out, or has constants for.
fn classes_with_roles() -> Result<Vec<String>> {
    let source = read("extractor/src/koin/api/classes.rs")?;
    let body = item(&source, "fn role_of", "\n}")?;
    let words = body.split(|it: char| !it.is_alphanumeric() && it != '_');
    let constants = words.filter_map(|word| item(&source, &format!("const {word}:"), ";").ok());
    Ok(constants.chain([body]).flat_map(strings).map(Into::into).collect())
}

fn item<'a>(source: &'a str, start: &str, end: &str) -> Result<&'a str> {
    let found = source.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    Ok(found.with_context(|| format!("the extractor has no `{start}`"))?.0)
}

fn strings(source: &str) -> impl Iterator<Item = &str> {
    source.split('"').skip(1).step_by(2)
}
