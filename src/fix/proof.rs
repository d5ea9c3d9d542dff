//! Compares the graph before and after an edit. No setting, suppression or baseline has a say in this.

use datalog::RelationId;
use extractor::Name;
use rustc_hash::FxHashSet;

use super::fault::Fault;
use crate::analysis::Analysis;
use crate::checks::Check;
use crate::rows::{Database, LibraryType, UNKNOWN};
use crate::verdict::split_key;

pub(super) enum Judgement {
    /// It does not fix the fault, or it breaks something else.
    Wrong,
    Unsafe(&'static str),
    Safe,
}

/// The failures that an edit must end.
#[derive(Default)]
pub(super) struct Target {
    /// Each application or library with a consumer in it.
    consumers: FxHashSet<[Name; 2]>,
    is_in_library: bool,
}

/// An edit can split or merge graphs, so rows name the application or the library in place of its graph.
type Rows<const N: usize> = FxHashSet<[Name; N]>;

pub(super) struct Snapshot {
    /// A check's relation, with the application, the site, the key and the severity.
    findings: FxHashSet<(RelationId, [Option<Name>; 4])>,
    missing: Rows<2>,
    unknown: Rows<2>,
    answers: Rows<4>,
    visible: Rows<4>,
    loaded: Rows<2>,
    eager: Rows<2>,
}

/// The checks that run, and those that would by default.
fn checks(analysis: &Analysis) -> impl Iterator<Item = &Check> {
    let running: Vec<_> = analysis.settings.running_checks(analysis.rules()).map(|check| &check.name).collect();
    analysis.rules().checks.iter().filter(move |check| check.on_by_default || running.contains(&&check.name))
}

/// Makes the analysis derive what a proof reads, which a run without a fix to try does not pay for.
pub(super) fn derive_evidence(analysis: &mut Analysis) -> anyhow::Result<()> {
    let reporters = checks(analysis).flat_map(|check| &check.reporters).map(|reporter| reporter.relation);
    let db = analysis.db();
    let compared = [
        db.missing().id(),
        db.unknown().id(),
        db.depends_on().id(),
        db.visible().id(),
        db.loads().id(),
        db.created_at_start().id(),
    ];
    let relations: Vec<_> = reporters.chain(compared).collect();
    analysis.derivation.derive_also(&relations)
}

fn graph_names(db: Database, graph: Name) -> impl Iterator<Item = Name> {
    db.graph_name().with_graph(graph).map(|row| row.name)
}

/// Rows that start with a graph, once for each of its names.
fn by_name<const N: usize>(db: Database, rows: impl Iterator<Item = [Name; N]>) -> Rows<N> {
    let named = |row: [Name; N]| {
        graph_names(db, row[0]).map(move |name| std::array::from_fn(|at| if at == 0 { name } else { row[at] }))
    };
    rows.flat_map(named).collect()
}

impl Target {
    pub fn of(fault: &Fault) -> Self {
        let consumers = by_name(fault.db, fault.failures.iter().map(|row| [row.graph, row.consumer]));
        let is_application = |graph| fault.workspace.applications().iter().any(|it| it.graph == graph);
        let is_in_library = !fault.failures.iter().all(|failure| is_application(failure.graph));
        Self { consumers, is_in_library }
    }

    pub fn add(&mut self, other: &Self) {
        self.consumers.extend(&other.consumers);
        self.is_in_library |= other.is_in_library;
    }
}

impl Snapshot {
    pub fn of(analysis: &Analysis) -> Self {
        let (db, mut findings) = (analysis.db(), FxHashSet::default());
        for reporter in checks(analysis).flat_map(|check| &check.reporters) {
            for row in analysis.derivation.engine.rows(reporter.relation) {
                let site = Some(reporter.at).filter(|&at| Some(at) != reporter.graph);
                let [site, key, severity] =
                    [site, reporter.key, reporter.own_severity].map(|at| Some(Name::from_number(row[at?])));
                let names = reporter.graph.into_iter().flat_map(|graph| graph_names(db, Name::from_number(row[graph])));
                let names = names.map(Some).chain([None]);
                findings.extend(names.map(|name| (reporter.relation, [name, site, key, severity])));
            }
        }
        Self {
            findings,
            missing: by_name(db, db.missing().iter().map(|row| [row.graph, row.lookup])),
            unknown: by_name(db, db.unknown().iter().map(|row| [row.graph, row.lookup])),
            answers: by_name(
                db,
                db.depends_on().iter().map(|row| [row.graph, row.consumer, row.lookup, row.definition]),
            ),
            visible: by_name(db, db.visible().iter().map(|row| [row.graph, row.scope, row.key, row.definition])),
            loaded: by_name(db, db.loads().iter().map(|row| [row.graph, row.definition])),
            eager: by_name(db, db.created_at_start().iter().map(|row| [row.graph, row.definition])),
        }
    }

    /// Judges the analysis as it is now against this earlier state of it.
    pub fn judge(&self, analysis: &Analysis, target: &Target) -> Judgement {
        let after = Self::of(analysis);
        let answered: Rows<2> = after.answers.difference(&self.answers).map(|row| [row[0], row[1]]).collect();
        let is_right = analysis.ensure_whole().is_ok()
            && target.consumers.is_subset(&answered)
            && after.missing.len() < self.missing.len()
            && after.findings.is_subset(&self.findings)
            && self.visible.is_subset(&after.visible);
        if !is_right {
            return Judgement::Wrong;
        }

        let risks = [
            (self.changes_an_answer(&after), "it changes what another lookup gets"),
            (self.may_change_an_unknown(&after, analysis.db()), "it may change what an unknown lookup gets"),
            (!after.unknown.is_subset(&self.unknown), "it loads lookups that cannot be checked"),
            (after.eager != self.eager, "it creates more at start-up"),
            (target.is_in_library, "an application that uses this library may provide the type"),
        ];
        risks.into_iter().find(|risk| risk.0).map_or(Judgement::Safe, |(_, risk)| Judgement::Unsafe(risk))
    }

    /// Whether a lookup that ran and did not fail, such as a `getOrNull` or a `getAll`, gets something else.
    fn changes_an_answer(&self, after: &Self) -> bool {
        self.answers.symmetric_difference(&after.answers).any(|&[name, consumer, lookup, _]| {
            let is_newly_loaded = after.loaded.contains(&[name, consumer]) && !self.loaded.contains(&[name, consumer]);
            !is_newly_loaded && !self.missing.contains(&[name, lookup])
        })
    }

    /// Whether a new key could replace a definition that is not in the sources, or answer a lookup that does without.
    fn may_change_an_unknown(&self, after: &Self, db: Database) -> bool {
        let is_optional = |lookup| {
            db.lookup_mark().with_lookup(lookup).any(|row| matches!(row.mark.as_str(), "optional" | "all" | "guarded"))
        };
        let has_unknown_definitions = db.hole().count() + db.opaque().count() > 0;
        let is_contested = |[_, _, key, _]: &[Name; 4]| {
            let class = Name::new(split_key(key.as_str()).0);
            db.qualifier().with_type(class).any(|row| row.qualifier.as_str() == UNKNOWN)
                || has_unknown_definitions && db.library_type().contains(LibraryType { r#type: class })
        };
        db.unreadable().iter().any(|row| is_optional(row.lookup))
            || after.visible.difference(&self.visible).any(is_contested)
    }
}
