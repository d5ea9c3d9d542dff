//! The figures of a verdict.

use extractor::Name;
use serde::Serialize;

use super::Places;
use super::selection::Selection;
use crate::analysis::Analysis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub files: usize,
    pub definitions: usize,
    pub lookups: usize,
    pub resolved: usize,
    /// Those of the resolved that rest on a guess.
    pub assumed: usize,
    pub missing: usize,
    pub unknown: usize,
    pub unloaded: usize,
}

impl Summary {
    pub(super) fn of_all(analysis: &Analysis, [unknown, assumed]: [usize; 2]) -> Self {
        let db = analysis.db();
        let definitions = db.definition().count().saturating_sub(db.uncounted_definition().count());
        let lookups = db.site().count().saturating_sub(db.no_site().count());
        Self::new(
            analysis,
            [definitions, lookups, db.missing_site().count(), unknown, db.unloaded_site().count(), assumed],
        )
    }

    /// Counts what stands in the selected files.
    pub(super) fn of_selection(places: &Places, selection: &Selection, [unknown, assumed]: [usize; 2]) -> Self {
        let (db, workspace) = (places.analysis.db(), &places.analysis.workspace);
        // Code that is evaluated for several consumers has its places on the copies.
        let place = |id| places.place(id).or_else(|| db.copy_of().with_site(id).find_map(|it| places.place(it.lookup)));
        let count = |ids: &mut dyn Iterator<Item = Name>| {
            ids.filter_map(place).filter(|place| selection.has_file(workspace.path(place.file))).count()
        };
        let definitions = count(&mut db.definition().iter().map(|row| row.definition))
            .saturating_sub(count(&mut db.uncounted_definition().iter().map(|row| row.definition)));
        let lookups = count(&mut db.site().iter().map(|row| row.site))
            .saturating_sub(count(&mut db.no_site().iter().map(|row| row.site)));
        let missing = count(&mut db.missing_site().iter().map(|row| row.site));
        let unloaded = count(&mut db.unloaded_site().iter().map(|row| row.site));
        Self::new(places.analysis, [definitions, lookups, missing, unknown, unloaded, assumed])
    }

    fn new(analysis: &Analysis, [definitions, lookups, missing, unknown, unloaded, assumed]: [usize; 6]) -> Self {
        let resolved = lookups.saturating_sub(missing + unknown + unloaded);
        Self { files: analysis.file_count(), definitions, lookups, resolved, assumed, missing, unknown, unloaded }
    }
}
