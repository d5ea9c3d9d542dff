//! Removes each definition that something requires, one at a time, and counts how many removals give a finding.
//!
//! `cargo run --release -p koinlint-tools --bin sweep -- REPOSITORY…`. Nothing on disk is changed.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use extractor::syntax::{Declaration, SourceFile};
use extractor::{FileChange, Name};
use koinlint::analysis::{Analysis, Derive, Root, Settings};
use koinlint::verdict::{Finding, Severity, Verdict};

fn main() -> anyhow::Result<()> {
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let derive =
            Derive::Verdict(["resolves_to", "optional", "duplicate_key", "requires"].map(String::from).to_vec());
        let mut analysis = Analysis::open(&Root::new(&path)?, Settings { derive, ..Settings::default() })?;
        let known: HashSet<_> = Verdict::of(&analysis)?.findings.iter().map(identity).collect();
        let (mut caught, mut errors, mut special, mut special_errors) = (0, 0, 0, 0);
        let targets = required_definitions(&analysis);
        for (file, offset) in &targets {
            let source = analysis.workspace.source(analysis.workspace.file_id(file).expect("it was just described"));
            let (text, mutant) = (source.text.clone(), without_definition(source, *offset));
            analysis.update(vec![FileChange { path: file.clone(), text: Some(mutant) }])?;
            let findings = Verdict::of(&analysis)?.findings;
            let is_new = |finding: &&Finding| {
                matches!(&*finding.check, "missing-binding" | "scope-mismatch") && !known.contains(&identity(finding))
            };
            let severity = findings.iter().filter(is_new).map(|finding| finding.severity).max();
            let is_error = severity == Some(Severity::Error);
            let is_special = !["/main/", "/commonMain/"].iter().any(|folder| file.contains(folder));
            caught += usize::from(severity.is_some());
            errors += usize::from(is_error);
            special += usize::from(is_special);
            special_errors += usize::from(is_special && is_error);
            if !is_error {
                let outcome = severity.map_or("missed", Severity::name);
                println!("  {outcome}: {file}:{}", text[..*offset].matches('\n').count() + 1);
            }
            analysis.update(vec![FileChange { path: file.clone(), text: Some(text) }])?;
        }
        println!(
            "{}: {caught} of {} caught, {errors} as errors; {special_errors} of {special} that belong to one platform or variant are errors",
            path.display(),
            targets.len()
        );
    }
    Ok(())
}

fn identity(finding: &Finding) -> (String, Vec<String>) {
    (finding.fingerprint.clone(), finding.applications.clone())
}

/// The places of the definitions that are the only answer to a lookup that must succeed.
fn required_definitions(analysis: &Analysis) -> BTreeSet<(String, usize)> {
    let derivation = &analysis.derivation;
    let has = |relation, column, value| derivation.rows_where(relation, column, Name::from_number(value));
    let is_required = |row: &&datalog::Row| {
        let (graph, lookup, definition) = (row[0], row[3], row[4]);
        let has_rival = |key| has("duplicate_key", 2, key).any(|contest| contest[0] == graph);
        has("application", 1, graph).next().is_some()
            && has("optional", 0, lookup).next().is_none()
            && !has("requires", 1, lookup).any(|need| has_rival(need[2]))
            && has("definition", 0, definition).all(|kind| Name::from_number(kind[1]).as_str() != "framework")
    };
    let described = derivation
        .rows("resolves_to")
        .filter(is_required)
        .filter_map(|row| analysis.workspace.describe(Name::from_number(row[4])));
    described
        .map(|found| (analysis.workspace.path(found.place.file).to_owned(), found.place.span.start as usize))
        .collect()
}

/// The text without the annotations of the declaration that is named at an offset, or else without the statement there.
fn without_definition(source: &SourceFile, offset: usize) -> String {
    let declarations = source.outlines().iter().map(|outline| source.declaration(outline));
    let mut removed: Vec<_> = declarations.flat_map(|declaration| annotations_at(declaration, offset)).collect();
    if removed.is_empty() {
        removed.push(offset..statement_end(&source.text, offset));
    }
    let mut text = source.text.clone();
    removed.into_iter().rev().for_each(|range| text.replace_range(range, ""));
    text
}

fn annotations_at(declaration: &Declaration, offset: usize) -> Vec<Range<usize>> {
    if declaration.name_span.start as usize != offset {
        return declaration.members.iter().flat_map(|member| annotations_at(member, offset)).collect();
    }
    let constructor = declaration.members.first().filter(|member| member.name.as_str() == "<init>");
    let annotations =
        declaration.annotations.iter().chain(constructor.into_iter().flat_map(|found| &found.annotations));
    annotations.map(|annotation| annotation.span.start as usize..annotation.span.end as usize).collect()
}

fn statement_end(text: &str, start: usize) -> usize {
    let mut depth = 0_usize;
    for (position, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'(' | b'{' => depth += 1,
            b')' | b'}' if depth == 0 => return position,
            b')' | b'}' => depth -= 1,
            b'\n' | b';' if depth == 0 && !text[position..].trim_start().starts_with('.') => return position,
            _ => {}
        }
    }
    text.len()
}
