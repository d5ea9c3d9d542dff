//! From derived rows to a diagram.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use rustc_hash::FxHashMap;

use super::{CALL_SITE, Diagram, Edge, MISSING, Node};
use crate::rows::{BuiltDuringStart, Database, LazyLookup, ROOT, Relation};
use crate::verdict::{Finding, Location, Places, Unknown, readable_key, split_key, without_version};

/// What a diagram reads, besides the verdict.
pub const RELATIONS: [Relation; 13] = [
    Relation::Active,
    Relation::ApplicationProject,
    Relation::BuiltDuringStart,
    Relation::CycleStep,
    Relation::DependsOn,
    Relation::Failure,
    Relation::HomeModule,
    Relation::InProject,
    Relation::LazyLookup,
    Relation::ProjectDependsOn,
    Relation::Provides,
    Relation::Requires,
    Relation::Untyped,
];

/// The graphs, gathered by the names that they go by. Applications come before libraries.
pub fn graphs(places: &Places) -> Vec<Vec<Name>> {
    let db = places.analysis.db();
    let mut named: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for graph in db.graph_name().iter().map(|row| row.graph) {
        let is_library = db.application().with_graph(graph).next().is_none();
        named.entry((is_library, places.graph_names(graph))).or_default().insert(graph.as_str());
    }
    // A graph that `--app` leaves out has no names.
    named.retain(|(_, names), _| !names.is_empty());
    named.into_values().map(|graphs| graphs.into_iter().map(Name::new).collect()).collect()
}

/// Makes one node of the versions that a definition has in several variants, and of the call sites of one class.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Missing { key: &'static str },
    Definition { location: Option<(String, u32, u32)>, id: String },
    CallSites { file: Option<String>, owner: &'static str },
}

struct Reader<'a, 'v> {
    places: &'a Places<'a>,
    db: Database<'a>,
    findings: &'v [Finding],
    unknown: &'v [Unknown],
    /// A number for each identity, in the order in which they were met.
    slots: BTreeMap<Identity, usize>,
    slots_of_ids: FxHashMap<Name, usize>,
    nodes: FxHashMap<usize, Node<'v>>,
    /// Between slots.
    edges: Vec<Edge>,
}

impl<'v> Diagram<'v> {
    /// These graphs, laid over one another.
    pub fn of(places: &Places, findings: &'v [Finding], unknown: &'v [Unknown], graphs: &[Name]) -> Self {
        let db = places.analysis.db();
        let mut reader = Reader {
            places,
            db,
            findings,
            unknown,
            slots: BTreeMap::new(),
            slots_of_ids: FxHashMap::default(),
            nodes: FxHashMap::default(),
            edges: Vec::new(),
        };
        for &graph in graphs {
            reader.read_consumers(graph);
            reader.read_dependencies(graph);
            reader.read_failures(graph);
        }
        let applications: BTreeSet<_> = graphs.iter().flat_map(|&graph| places.graph_names(graph)).collect();
        let projects = graphs.iter().flat_map(|&graph| db.application_project().with_graph(graph));
        let projects = projects.map(|row| row.project.as_str()).collect();
        let project_dependencies =
            db.project_depends_on().iter().map(|row| (row.project.as_str(), row.other.as_str())).collect();

        let mut nodes: Vec<_> = reader.slots.values().filter_map(|slot| reader.nodes.remove_entry(slot)).collect();
        nodes.sort_by(|(_, a), (_, b)| a.order().cmp(&b.order()));
        let mut positions = vec![None; reader.slots.len()];
        nodes.iter().enumerate().for_each(|(position, (slot, _))| positions[*slot] = Some(position));
        Self {
            applications: applications.into_iter().collect(),
            projects,
            project_dependencies,
            nodes: Vec::new(),
            edges: reader.edges,
        }
        .renumbered(nodes.into_iter().map(|(_, node)| node).collect(), &positions)
    }
}

impl Node<'_> {
    fn order(&self) -> impl Ord {
        self.location.as_ref().map(Location::order)
    }
}

impl Reader<'_, '_> {
    fn slot(&mut self, identity: Identity) -> usize {
        let next = self.slots.len();
        *self.slots.entry(identity).or_insert(next)
    }

    fn slot_of(&mut self, id: Name) -> usize {
        self.slots_of_ids.get(&id).copied().unwrap_or_else(|| {
            let location = self.places.location(id).map(|it| (it.file, it.line, it.column));
            let slot = self.slot(match self.db.definition().with_definition(id).next() {
                Some(_) => Identity::Definition { location, id: without_version(id.as_str()) },
                None => Identity::CallSites { file: location.map(|it| it.0), owner: self.owner(id) },
            });
            self.slots_of_ids.insert(id, slot);
            slot
        })
    }

    /// The qualified class that a call site is a member of, or else the name of its top-level declaration.
    fn owner(&self, caller: Name) -> &'static str {
        let label = self.places.label(caller);
        let declaration = caller.as_str().split(['[', '~']).next().and_then(|id| id.rsplit('/').next());
        let member = declaration.unwrap_or_default();
        member.rfind(&format!("{label}.")).map_or(label, |start| &member[..start + label.len()])
    }

    fn read_consumers(&mut self, graph: Name) {
        let names = self.places.graph_names(graph);
        let mut findings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for finding in self.findings.iter().filter(|finding| finding.concerns(&names)) {
            findings.entry(&finding.location).or_default().push(finding);
        }
        let unknown: FxHashMap<_, _> = self.unknown.iter().map(|it| (&it.location, it.reason.as_str())).collect();

        let mut consumers: Vec<_> =
            self.db.active().with_graph(graph).map(|row| (self.places.location(row.consumer), row.consumer)).collect();
        consumers.sort_by(|(a, _), (b, _)| a.as_ref().map(Location::order).cmp(&b.as_ref().map(Location::order)));
        for (_, id) in consumers {
            let locations = if findings.is_empty() && unknown.is_empty() { Vec::new() } else { self.locations_in(id) };
            let slot = self.slot_of(id);
            let mut node = self.nodes.remove(&slot).unwrap_or_else(|| self.node(graph, id));
            node.built_at_start |= self.db.built_during_start().contains(BuiltDuringStart { graph, definition: id });
            add_new(&mut node.unknown, locations.iter().filter_map(|location| unknown.get(location)));
            add_new(&mut node.findings, locations.iter().filter_map(|location| findings.get(location)).flatten());
            self.nodes.insert(slot, node);
        }
    }

    /// Where a finding about a definition or a call site can stand.
    fn locations_in(&self, id: Name) -> Vec<Location> {
        let db = self.db;
        let ids = (db.requires().with_consumer(id).map(|row| row.lookup))
            .chain(db.untyped().with_consumer(id).map(|row| row.lookup))
            .chain(db.reads_property().with_consumer(id).map(|row| row.read))
            .chain(db.reads_parameter().with_definition(id).map(|row| row.read))
            .chain(db.crowded_create().with_definition(id).map(|row| row.call))
            .chain([id]);
        let mut locations: Vec<_> = ids.filter_map(|id| self.places.location(id)).collect();
        locations.sort_by(|a, b| a.order().cmp(&b.order()));
        locations
    }

    fn node<'v>(&self, graph: Name, id: Name) -> Node<'v> {
        let db = self.db;
        let modules = db.home_module().with_definition(id).filter(|row| row.graph == graph).map(|row| row.name);
        let keys: BTreeSet<_> = db.provides().with_definition(id).map(|row| row.key.as_str()).collect();
        let kind = db.definition().with_definition(id).next().map(|row| row.kind.as_str());
        Node {
            label: if kind.is_some() { label(self.places.label(id), &keys) } else { readable_key(self.owner(id)) },
            kind: kind.unwrap_or(CALL_SITE),
            keys: keys.into_iter().collect(),
            implementation: db.builds().with_definition(id).map(|row| row.r#type.as_str()).min(),
            scope: db.scope().with_definition(id).map(|row| row.scope.as_str()).find(|scope| *scope != ROOT),
            module: modules.map(|module| self.places.thing(module)).min(),
            project: db.in_project().with_thing(id).map(|row| row.project.as_str()).min(),
            location: self.places.location(id),
            ..Node::default()
        }
    }

    fn read_dependencies(&mut self, graph: Name) {
        for row in self.db.depends_on().with_graph(graph) {
            let provider = self.slot_of(row.definition);
            self.connect(row.consumer, row.lookup, provider, false);
        }
        for row in self.db.cycle_step().with_graph(graph) {
            let provider = self.slot_of(row.definition);
            self.connect(row.consumer, row.lookup, provider, true);
        }
    }

    fn read_failures(&mut self, graph: Name) {
        for row in self.db.failure().with_graph(graph) {
            let key = row.key.as_str();
            let slot = self.slot(Identity::Missing { key });
            self.nodes
                .insert(slot, Node { label: readable_key(key), kind: MISSING, keys: vec![key], ..Node::default() });
            self.connect(row.consumer, row.lookup, slot, false);
        }
    }

    fn connect(&mut self, consumer: Name, lookup: Name, to: usize, cycle: bool) {
        let lazy = self.db.lazy_lookup().contains(LazyLookup { lookup });
        let lookups: Vec<Location> = self.places.location(lookup).into_iter().collect();
        let from = self.slot_of(consumer);
        self.edges.push(Edge { from, to, lazy, cycle, lookups, mark: None });
    }
}

/// A definition's own type with the classes around it and its qualifier, as in `Uploader.Factory @fast`.
fn label(simple_name: &str, keys: &BTreeSet<&str>) -> String {
    let is_own = |key: &&&str| split_key(key).0.rsplit('.').next() == Some(simple_name);
    match (keys.iter().find(is_own), keys.first().and_then(|key| split_key(key).1)) {
        (Some(key), _) => readable_key(key),
        (None, Some(qualifier)) => readable_key(&format!("{simple_name} @{qualifier}")),
        (None, None) => simple_name.to_owned(),
    }
}

fn add_new<'a, T: Copy + PartialEq + 'a>(list: &mut Vec<T>, items: impl Iterator<Item = &'a T>) {
    for item in items {
        if !list.contains(item) {
            list.push(*item);
        }
    }
}
