//! What `why` tells about a Koin module, a project, or a class that injects. `rules/report/why_parts.dl` derives it.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use serde::Serialize;

use super::is_called;
use crate::analysis::Analysis;
use crate::rows::{PartAlone, PartBreaks, WhyPart};
use crate::verdict::{Places, Thing};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Module,
    Project,
    /// The call sites of one class or top-level declaration.
    Class,
}

/// A part of the code, with the ids that stand for it in the rules.
pub struct Part {
    kind: Kind,
    thing: Thing,
    members: Vec<Name>,
}

#[derive(Serialize)]
pub struct Report {
    pub kind: Kind,
    #[serde(flatten)]
    pub thing: Thing,
    /// Those that load or compile it.
    pub applications: BTreeSet<&'static str>,
    pub includes: Vec<Entry>,
    /// Its definitions, and those of its includes.
    pub provides: Vec<Entry>,
    /// The definitions from elsewhere that it requests.
    pub needs: Vec<Entry>,
    /// What those need in turn.
    pub needs_indirectly: Vec<Entry>,
    /// Each lookup that would fail without it.
    pub breaks: Vec<Entry>,
    /// Each lookup that would get something else, or do without.
    pub changes: Vec<Entry>,
    /// The definitions that nothing else requests.
    pub unused_without: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub thing: Thing,
    pub remark: Option<String>,
    pub applications: BTreeSet<&'static str>,
}

/// Every module, project and class with call sites, by its full name.
fn all_parts(analysis: &Analysis) -> Vec<(String, Part)> {
    let (db, places) = (analysis.db(), Places::new(analysis));
    let mut parts = BTreeMap::<_, Part>::new();
    let mut add = |name: &str, kind, thing: Thing, member| {
        let file = thing.location.as_ref().map(|location| location.file.clone());
        let line = thing.location.as_ref().map(|location| location.line).filter(|_| kind == Kind::Module);
        let part = Part { kind, thing: thing.clone(), members: Vec::new() };
        let part = parts.entry((name.to_owned(), kind, file, line)).or_insert(part);
        part.thing = thing.min(part.thing.clone());
        part.members.push(member);
    };
    for row in db.written_module().iter() {
        add(row.kotlin_name.as_str(), Kind::Module, places.thing(row.name), row.name);
    }
    for project in &analysis.workspace.layout().projects {
        add(
            project.name.as_str(),
            Kind::Project,
            Thing { name: project.name.to_string(), location: None },
            project.name,
        );
    }
    for caller in db.caller().iter().map(|row| row.caller) {
        let package = places.place(caller).map_or("", |place| analysis.workspace.source(place.file).package.as_str());
        let class = db.caller_class().with_caller(caller).next().map(|row| row.class.to_string());
        let name = class.unwrap_or_else(|| format!("{package}.{}", places.label(caller)));
        add(name.trim_end_matches(".Companion"), Kind::Class, places.thing(caller), caller);
    }
    parts.into_iter().map(|((name, ..), part)| (name, part)).collect()
}

pub fn named(analysis: &Analysis, written: &str) -> Vec<Part> {
    let is_meant = |name: &str, kind| match kind {
        Kind::Project => name == written || name.strip_prefix(':') == Some(written),
        _ => is_called(name, written),
    };
    all_parts(analysis).into_iter().filter(|(name, part)| is_meant(name, part.kind)).map(|(_, part)| part).collect()
}

/// The names that a mistyped one may stand for.
pub fn names(analysis: &Analysis) -> Vec<String> {
    all_parts(analysis).into_iter().map(|(_, part)| part.thing.name).collect()
}

pub fn reports(analysis: &mut Analysis, parts: Vec<Part>) -> anyhow::Result<Vec<Report>> {
    if parts.is_empty() {
        return Ok(Vec::new());
    }
    let id = |number: usize| Name::new(&number.to_string());
    for (number, part) in parts.iter().enumerate() {
        part.members.iter().for_each(|&member| analysis.derivation.insert(WhyPart { part: id(number), member }));
    }
    let db = analysis.db();
    let relations = [
        [db.part_instance().id(), db.part_loads().id(), db.part_brings().id(), db.part_alone().id()],
        [db.part_serves().id(), db.part_fallback().id(), db.part_breaks().id(), db.part_needs().id()],
        [db.part_reaches().id(), db.part_keeps_in_use().id(), db.loads().id(), db.written_as().id()],
    ];
    analysis.derivation.derive_also(relations.as_flattened())?;
    let places = Places::new(analysis);
    Ok(parts.into_iter().enumerate().map(|(number, part)| report(&places, id(number), part)).collect())
}

fn report(places: &Places, part: Name, Part { kind, thing, .. }: Part) -> Report {
    let db = places.analysis.db();
    let plain = |graph, id| (graph, places.thing(id), None);
    let own: Vec<_> = db.part_instance().with_part(part).map(|row| (row.graph, row.instance)).collect();
    let included = db.part_loads().with_part(part).filter(|row| !own.contains(&(row.graph, row.instance)));
    let included =
        included.flat_map(|row| db.written_as().with_instance(row.instance).map(move |it| plain(row.graph, it.module)));

    let definitions = db.part_brings().with_part(part).filter(|row| is_written_definition(places, row.consumer));
    let provides = definitions.map(|row| {
        let remark = match db.loads().with_definition(row.consumer).any(|it| it.graph == row.graph) {
            false => Some("overridden"),
            true if db.part_alone().contains(PartAlone { part, graph: row.graph, consumer: row.consumer }) => None,
            true => Some("also loaded in another way"),
        };
        (row.graph, places.thing(row.consumer), remark.map(str::to_owned))
    });
    let direct: Vec<_> = db.part_needs().with_part(part).map(|row| (row.graph, row.definition)).collect();
    let indirect = db.part_reaches().with_part(part).filter(|row| !direct.contains(&(row.graph, row.definition)));
    let unused = db.part_keeps_in_use().with_part(part).filter(|row| is_written_definition(places, row.definition));

    let graphs = own.iter().map(|it| it.0).chain(db.part_brings().with_part(part).map(|row| row.graph));
    let graphs: BTreeSet<_> = graphs.map(Name::as_str).collect();
    Report {
        kind,
        thing,
        applications: graphs.into_iter().flat_map(|graph| places.graph_names(Name::new(graph))).collect(),
        includes: entries(places, included),
        provides: entries(places, provides),
        needs: entries(places, direct.iter().map(|&(graph, id)| plain(graph, id))),
        needs_indirectly: entries(places, indirect.map(|row| plain(row.graph, row.definition))),
        breaks: served(places, part, true),
        changes: served(places, part, false),
        unused_without: entries(places, unused.map(|row| plain(row.graph, row.definition))),
    }
}

fn is_written_definition(places: &Places, id: Name) -> bool {
    places.analysis.db().definition().with_definition(id).any(|row| row.kind.as_str() != "framework")
}

/// The lookups from elsewhere that would fail without the part, or else those that would not.
fn served(places: &Places, part: Name, failing: bool) -> Vec<Entry> {
    let db = places.analysis.db();
    let rows = db.part_serves().with_part(part);
    let rows =
        rows.filter(|it| db.part_breaks().contains(PartBreaks { part, graph: it.graph, lookup: it.lookup }) == failing);
    let described = rows.map(|row| {
        let fallbacks =
            db.part_fallback().with_lookup(row.lookup).filter(|it| (it.part, it.graph) == (part, row.graph));
        let fallbacks: BTreeSet<_> = fallbacks.map(|it| places.thing(it.other).to_string()).collect();
        let remark = match (failing, fallbacks.is_empty()) {
            (true, _) => format!("needs {}", places.label(row.lookup)),
            (false, true) => format!("would do without {}", places.label(row.definition)),
            (false, false) => format!("would get {}", Vec::from_iter(fallbacks).join(" or ")),
        };
        let consumer = Thing { name: places.label(row.consumer).to_owned(), location: places.location(row.lookup) };
        (row.graph, consumer, Some(remark))
    });
    entries(places, described)
}

/// Applications that treat a thing alike share an entry.
fn entries(places: &Places, rows: impl Iterator<Item = (Name, Thing, Option<String>)>) -> Vec<Entry> {
    let mut alike = BTreeMap::<_, BTreeSet<_>>::new();
    for (graph, thing, remark) in rows {
        alike.entry((thing, remark)).or_default().extend(places.graph_names(graph));
    }
    let picked = alike.into_iter().filter(|(_, applications)| !applications.is_empty());
    picked.map(|((thing, remark), applications)| Entry { thing, remark, applications }).collect()
}
