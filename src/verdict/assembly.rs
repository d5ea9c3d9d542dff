//! Makes findings of the rows of a check.

use std::collections::BTreeSet;

use anyhow::Context;
use datalog::{ColumnType, RelationId, Row, Value};
use extractor::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chain::Chains;
use super::{Finding, Location, Places, Related, Role, Severity, grading, split_key, without_version};
use crate::checks::{Check, Detail, Join, Reporter, Template};
use crate::rows::declaring_file;

/// One row of a `@check` relation.
pub(super) struct Report<'a> {
    pub reporter: &'a Reporter,
    pub row: &'a Row,
    severity: Severity,
    applications: Vec<&'static str>,
}

impl Report<'_> {
    pub fn name(&self, column: usize) -> Name {
        Name::from_number(self.row[column])
    }

    pub fn owns(&self, join: &Join, row: &Row) -> bool {
        join.equal.iter().all(|&(own, finding)| row[own] == self.row[finding])
    }

    /// The rows of a detail or a chain that belong to this one.
    pub fn joined<'p>(&self, places: &Places<'p>, join: &Join) -> impl Iterator<Item = &'p Row> {
        let engine = &places.analysis.derivation.engine;
        // Most rows share their graph, so any other column is a better index.
        let indexed = join.equal.iter().min_by_key(|(_, column)| Some(*column) == self.reporter.graph);
        let found = indexed.map(|&(own, column)| engine.rows_where(join.relation, own, self.row[column]));
        let all = found.is_none().then(|| engine.rows(join.relation));
        found.into_iter().flatten().chain(all.into_iter().flatten()).filter(|row| self.owns(join, row))
    }
}

/// A finding that has its place, severity and fingerprint. It is put into words only if nothing silences it.
pub(super) struct Draft<'a> {
    pub finding: Finding,
    reports: Vec<Report<'a>>,
}

impl From<Finding> for Draft<'_> {
    fn from(finding: Finding) -> Self {
        Self { finding, reports: Vec::new() }
    }
}

impl AsRef<Finding> for Draft<'_> {
    fn as_ref(&self) -> &Finding {
        &self.finding
    }
}

impl Draft<'_> {
    pub fn into_finding(self, places: &Places, chains: &mut Chains) -> Finding {
        let Self { mut finding, reports } = self;
        let Some(first) = reports.first() else { return finding };
        let speaking = reports.iter().filter(|other| {
            (other.severity, &other.applications) == (first.severity, &first.applications)
                && std::ptr::eq(other.reporter, first.reporter)
        });
        add_parameter(places, first, &mut finding);
        add_details(places, &speaking.collect::<Vec<_>>(), &mut finding);
        chains.add(places, first, &mut finding);
        let help = || first.reporter.help.as_ref().map(|help| fill(places, help, first.reporter.relation, first.row));
        finding.help = finding.help.or_else(help);

        let mut seen = FxHashSet::from_iter([finding.location.clone()]);
        finding.related.retain(|related| seen.insert(related.location.clone()));
        finding
    }
}

pub(super) fn drafts<'a>(places: &Places<'a>, check: &'a Check) -> anyhow::Result<Vec<Draft<'a>>> {
    let mut sites = FxHashMap::<_, Vec<Report>>::default();
    for reporter in &check.reporters {
        for row in places.analysis.derivation.engine.rows(reporter.relation) {
            let name = |column: usize| Name::from_number(row[column]);
            let own_severity = reporter.own_severity.map(|column| severity_in_row(check, name(column))).transpose()?;
            let graph = reporter.graph.map(name);
            let severity = own_severity.or(reporter.severity).unwrap_or(check.severity);
            let applications = graph.map(|graph| places.graph_names(graph)).unwrap_or_default();
            let place = places.place(name(reporter.at)).or_else(|| places.place(graph?));
            let file = place.map(|it| places.analysis.workspace.path(it.file)).or(declaring_file(name(reporter.at)));
            for (severity, applications) in grading::grade(places, check, file, severity, &applications) {
                let report = Report { reporter, row, severity, applications };
                sites.entry((place, file, subject(places, &report))).or_default().push(report);
            }
        }
    }
    let finish = |((place, file, subject), reports): ((Option<_>, Option<_>, String), _)| {
        let location = place.map(|place| places.locate(place)).or_else(|| Some(places.start_of_file(file?)));
        merge(places, check, location.unwrap_or_else(Location::nowhere), &subject, reports)
    };
    Ok(sites.into_iter().map(finish).collect())
}

fn severity_in_row(check: &Check, text: Name) -> anyhow::Result<Severity> {
    Severity::named(text.as_str()).with_context(|| {
        format!("the check `{}` gives the severity `{text}`; a severity is `error`, `warning` or `note`", check.name)
    })
}

/// What tells two findings at one place apart.
fn subject(places: &Places, report: &Report) -> String {
    let reporter = report.reporter;
    if let Some(key) = reporter.key {
        return report.name(key).to_string();
    }
    let special = [Some(reporter.at), reporter.graph, reporter.own_severity];
    let columns = places.analysis.rules().program.relation(reporter.relation).columns.iter().enumerate();
    let others =
        columns.filter(|(index, column)| column.kind != ColumnType::Number && !special.contains(&Some(*index)));
    others.map(|(index, _)| without_version(report.name(index).as_str()) + "\n").collect()
}

/// The gravest report of the first application speaks for all. Its copies in that application add their details.
fn merge<'a>(
    places: &Places,
    check: &Check,
    location: Location,
    subject: &str,
    mut reports: Vec<Report<'a>>,
) -> Draft<'a> {
    reports.sort_by_cached_key(|report| {
        let text = row_text(places, report.reporter.relation, report.row);
        (std::cmp::Reverse(report.severity), report.applications.first().copied(), report.reporter.relation, text)
    });
    let first = &reports[0];
    let reporter = first.reporter;
    let fill = |template: &Template| fill(places, template, reporter.relation, first.row);
    let key = reporter.key.map(|key| split_key(first.name(key).as_str()));
    let applications: BTreeSet<_> = reports.iter().flat_map(|report| &report.applications).collect();
    let finding = Finding {
        check: check.name.clone(),
        severity: first.severity,
        message: fill(&reporter.message),
        type_name: key.map(|(class, _)| class.to_owned()).filter(|class| class != "?"),
        qualifier: key.and_then(|(_, qualifier)| qualifier.map(str::to_owned)),
        location,
        label: reporter.label.as_ref().map(fill),
        related: Vec::new(),
        chain: None,
        notes: Vec::new(),
        help: None,
        applications: applications.into_iter().map(|name| (*name).to_owned()).collect(),
        fingerprint: fingerprint(places, check, subject, &reports),
    };
    Draft { finding, reports }
}

fn add_parameter(places: &Places, report: &Report, finding: &mut Finding) {
    let description = places.analysis.workspace.describe(report.name(report.reporter.at));
    let Some(parameter) = description.and_then(|description| description.parameter) else { return };
    finding.label.get_or_insert_with(|| format!("for parameter `{}` of `{}`", parameter.name, parameter.owner));
    let (location, message) = (places.locate(parameter.place), "needed for this parameter".to_owned());
    finding.related.push(Related { location, message, role: Role::Parameter });
}

/// One row of a detail, in words.
#[derive(PartialEq)]
struct Worded {
    related: Option<Related>,
    because: Option<String>,
    note: Option<String>,
    help: Option<String>,
}

fn add_details(places: &Places, reports: &[&Report], finding: &mut Finding) {
    let mut cause = None;
    for detail in &reports[0].reporter.details {
        for worded in detail_rows(places, detail, reports) {
            finding.related.extend(worded.related);
            cause = cause.or(worded.because);
            finding.help = finding.help.take().or(worded.help);
            let note = worded.note.filter(|note| !finding.notes.contains(note));
            finding.notes.extend(note);
        }
    }
    if let Some(cause) = cause {
        finding.message = format!("{}: {cause}", finding.message);
    }
}

fn detail_rows(places: &Places, detail: &Detail, reports: &[&Report]) -> Vec<Worded> {
    let rows = reports.iter().flat_map(|report| report.joined(places, &detail.join));
    let mut worded: Vec<_> = rows.map(|row| word(places, detail, row)).collect();
    worded.sort_by(|a, b| a.order().cmp(&b.order()));
    worded.dedup();
    worded.truncate(detail.limit.unwrap_or(usize::MAX));
    worded
}

impl Worded {
    fn order(&self) -> impl Ord {
        let related = self.related.as_ref().map(|related| (related.location.order(), &related.message));
        (related, &self.because, &self.note, &self.help)
    }
}

fn word(places: &Places, detail: &Detail, row: &Row) -> Worded {
    let fill = |template: &Template| fill(places, template, detail.join.relation, row);
    let related = detail.related.as_ref().and_then(|(at, label)| {
        let location = places.location(Name::from_number(row[*at]))?;
        Some(Related { location, message: fill(label), role: if detail.is_cause { Role::Cause } else { Role::Detail } })
    });
    let (because, note, help) = (detail.because.as_ref(), detail.note.as_ref(), detail.help.as_ref());
    Worded { related, because: because.map(fill), note: note.map(fill), help: help.map(fill) }
}

fn fill(places: &Places, template: &Template, relation: RelationId, row: &Row) -> String {
    let columns = &places.analysis.rules().program.relation(relation).columns;
    template.fill(|column, form| places.show(&columns[column], row[column], form))
}

/// Orders rows the same way in every run, which their numbers do not.
fn row_text(places: &Places, relation: RelationId, row: &[Value]) -> Vec<String> {
    let columns = places.analysis.rules().program.relation(relation).columns.iter().zip(row);
    columns.map(|(column, &value)| without_version(&super::full_text(column, value))).collect()
}

fn fingerprint(places: &Places, check: &Check, subject: &str, reports: &[Report]) -> String {
    let site = |report: &Report| {
        let id = report.name(report.reporter.at);
        let original = places.analysis.db().copy_of().with_lookup(id).map(|row| row.site).next();
        without_version(original.unwrap_or(id).as_str())
    };
    stable_hash(&format!("{}\n{}\n{subject}", check.name, reports.iter().map(site).min().unwrap_or_default()))
}

/// FNV-1a, which unlike the standard hashers is the same in every release and on every machine.
pub(super) fn stable_hash(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}
