//! A missing binding, what the rules found near it, and the edits that might fix it.

use std::collections::BTreeMap;

use extractor::syntax::{Language, SourceFile, Span};
use extractor::{Name, Place, Workspace};

use super::code::Surroundings;
use super::{Fix, bind, define, load, qualify};
use crate::analysis::Analysis;
use crate::generate::{Edit, Lines, apply, ensure_parses};
use crate::rows::{Database, MissingBinding};
use crate::verdict::{Finding, Places};

/// A fix that is not proven yet.
pub(super) struct Remedy {
    pub title: String,
    /// The code that takes the place of each span.
    pub edits: Vec<(Place, String)>,
    /// What it decides for the user, if anything.
    pub choice: Option<&'static str>,
}

impl Remedy {
    /// `None` if a file may not be edited, or would no longer parse.
    pub fn into_fix(self, analysis: &Analysis) -> Option<Fix> {
        let (Self { title, edits, choice }, workspace) = (self, &analysis.workspace);
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (Place { file, span }, code) in edits {
            let source = workspace.source(file);
            let is_editable = source.language == Language::Kotlin
                && source.flaw().is_none()
                && workspace.is_own(file)
                && !analysis.settings.config.made(workspace.path(file));
            is_editable.then(|| by_file.entry(file).or_default().push(Edit { span, code: Some(code) }))?;
        }
        let files = by_file.into_iter().map(|(file, mut edits)| {
            edits.sort_by_key(|edit| edit.span);
            edits.dedup();
            apply(workspace, file, edits, Lines::Tidy)
        });
        let files: Vec<_> = files.collect();
        files.iter().all(|file| ensure_parses(&file.path, &file.before, &file.after).is_ok()).then_some(Fix {
            title,
            files,
            risk: choice,
        })
    }
}

pub(super) struct Fault<'a> {
    pub analysis: &'a Analysis,
    pub db: Database<'a>,
    pub workspace: &'a Workspace,
    pub places: Places<'a>,
    pub class: &'a str,
    pub qualifier: Option<&'a str>,
    pub lookup: Place,
    /// Each evaluation of the lookup that fails.
    pub failures: Vec<MissingBinding>,
    pub key: Name,
}

impl<'a> Fault<'a> {
    pub fn of(analysis: &'a Analysis, finding: &'a Finding) -> Option<Self> {
        let class = finding.type_name.as_deref().filter(|_| finding.check == "missing-binding")?;
        let qualifier = finding.qualifier.as_deref();
        let key = Name::new(&qualifier.map_or(class.to_owned(), |qualifier| format!("{class} @{qualifier}")));
        let (workspace, places) = (&analysis.workspace, Places::new(analysis));
        let file = workspace.file_id(&finding.location.file)?;

        let is_here = |place: Place| place.file == file && place.span.start as usize == finding.location.bytes.start;
        let db = analysis.db();
        let failures = db.missing_binding().with_key(key);
        let failures: Vec<_> = failures.filter(|row| places.place(row.lookup).is_some_and(is_here)).collect();
        let lookup = places.place(failures.first()?.lookup)?;
        Some(Self { analysis, db, workspace, places, class, qualifier, lookup, failures, key })
    }

    /// The edits that are worth a proof, the best first.
    pub fn candidates(&self) -> Vec<Fix> {
        self.remedies().into_iter().filter_map(|remedy| remedy.into_fix(self.analysis)).collect()
    }

    pub fn remedies(&self) -> Vec<Remedy> {
        if self.failures.iter().any(|row| self.db.missing_at_request().with_lookup(row.lookup).next().is_some()) {
            return Vec::new();
        }
        // The rows of a near match that are about this key, where it is missing.
        macro_rules! near {
            ($relation:ident, $value:expr) => {{
                let rows = self.db.$relation().with_key(self.key);
                let here = rows.filter(|row| self.failures.iter().any(|failure| failure.graph == row.graph));
                here.map($value).collect::<Vec<_>>()
            }};
        }
        let (modules, unbound) = (near!(missing_module, |row| row.name), near!(missing_bind, |row| row.definition));
        let qualified = near!(missing_plain, |row| (row.found, row.definition));
        let others = [
            near!(missing_qualifier, |row| row.definition),
            near!(missing_qualified, |row| row.definition),
            near!(missing_scan, |row| row.definition),
            near!(missing_project, |row| row.definition),
            near!(missing_package, |row| row.definition),
        ];
        let causes = [modules.len(), unbound.len(), qualified.len(), others[0].len()].map(|rows| rows > 0);
        let only = |ids: &[Name]| self.the_same(ids.iter().copied());

        let remedies = match causes {
            // Loading the outermost module that includes it also fixes the other findings with that cause.
            [true, ..] => only(&modules)
                .map(|inner| load::module(self, only(&near!(missing_root, |row| row.root)).unwrap_or(inner))),
            [_, true, false, false] => only(&unbound).map(|it| vec![bind::definition(self, it)]),
            [_, false, true, false] => {
                let (found, definitions): (Vec<_>, Vec<_>) = qualified.into_iter().unzip();
                only(&found).zip(only(&definitions)).map(|(found, it)| vec![qualify::add(self, found, it)])
            }
            [_, false, false, true] => {
                only(&near!(missing_spelling, |row| row.found)).map(|found| vec![qualify::respell(self, found)])
            }
            _ => (!near!(missing_definition, |row| row.key).is_empty()).then(|| vec![define::class(self)]),
        };
        let kinds = causes[..3].iter().copied().chain(others.iter().map(|rows| !rows.is_empty()));
        let rival = (kinds.filter(|&is_near| is_near).count() > 1).then_some("another definition comes close too");
        let remedies = remedies.into_iter().flatten().flatten();
        remedies.map(|remedy| Remedy { choice: remedy.choice.or(rival), ..remedy }).collect()
    }

    /// The definition or the call site that holds the lookup.
    pub fn consumer(&self) -> Option<Name> {
        self.the_same(self.failures.iter().map(|failure| failure.consumer))
    }

    /// Copies of one piece of code, for several variants or callers, count as the same.
    pub fn the_same(&self, mut ids: impl Iterator<Item = Name>) -> Option<Name> {
        let first = ids.next()?;
        let place = self.places.place(first);
        ids.all(|other| other == first || (place.is_some() && self.places.place(other) == place)).then_some(first)
    }

    pub fn source(&self, place: Place) -> &'a SourceFile {
        self.workspace.source(place.file)
    }

    pub fn around(&self, place: Place) -> Surroundings<'a> {
        Surroundings::of(self.source(place), place.span.start)
    }
}

/// Where code is inserted.
pub(super) fn point(in_file_of: Place, offset: u32) -> Place {
    Place { file: in_file_of.file, span: Span { start: offset, end: offset } }
}
