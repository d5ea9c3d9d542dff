//! From derived rows to a diagram.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use rustc_hash::FxHashMap;

use super::{CALL_SITE, Diagram, Edge, MISSING, Node};
use crate::verdict::{Location, Places, Verdict, readable_key, split_key, without_version};

/// What a diagram reads, besides the verdict.
pub const RELATIONS: [&str; 13] = [
    "application_project",
    "at_home",
    "built_during_start",
    "cycle_step",
    "depends_on",
    "failure",
    "home_module",
    "in_project",
    "lazy_lookup",
    "project_depends_on",
    "provides",
    "requires",
    "untyped",
];

/// The graphs, gathered by the names that they go by. Applications come before libraries.
pub fn graphs(places: &Places) -> Vec<Vec<Name>> {
    let mut named: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for graph in places.analysis.derivation.rows("graph_name").map(|row| Name::from_number(row[0])) {
        let is_library = places.analysis.derivation.rows_where("application", 1, graph).next().is_none();
        named.entry((is_library, places.graph_names(graph))).or_default().insert(graph.as_str());
    }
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
    verdict: &'v Verdict,
    /// A number for each identity, in the order in which they were met.
    slots: BTreeMap<Identity, usize>,
    slots_of_ids: FxHashMap<Name, usize>,
    nodes: FxHashMap<usize, Node<'v>>,
    /// Between slots.
    edges: Vec<Edge>,
}

impl<'v> Diagram<'v> {
    /// These graphs, laid over one another.
    pub fn of(places: &Places, verdict: &'v Verdict, graphs: &[Name]) -> Self {
        let mut reader = Reader {
            places,
            verdict,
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
        let projects = graphs.iter().flat_map(|&graph| reader.select("application_project", graph, 1));
        let projects = projects.map(Name::as_str).collect();
        let pair = |row: &datalog::Row| (Name::from_number(row[0]).as_str(), Name::from_number(row[1]).as_str());
        let project_dependencies = places.analysis.derivation.rows("project_depends_on").map(pair).collect();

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

impl<'a> Reader<'a, '_> {
    /// One column of the rows that have an id in their first.
    fn select(&self, relation: &'static str, id: Name, column: usize) -> impl Iterator<Item = Name> + use<'a> {
        self.places.analysis.derivation.rows_where(relation, 0, id).map(move |row| Name::from_number(row[column]))
    }

    fn slot(&mut self, identity: Identity) -> usize {
        let next = self.slots.len();
        *self.slots.entry(identity).or_insert(next)
    }

    fn slot_of(&mut self, id: Name) -> usize {
        self.slots_of_ids.get(&id).copied().unwrap_or_else(|| {
            let location = self.places.location(id).map(|it| (it.file, it.line, it.column));
            let slot = self.slot(match self.select("definition", id, 1).next() {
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
        let (derivation, names) = (&self.places.analysis.derivation, self.places.graph_names(graph));
        let mut findings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for finding in self.verdict.findings.iter().filter(|finding| finding.concerns(&names)) {
            findings.entry(&finding.location).or_default().push(finding);
        }
        let unknown: FxHashMap<_, _> =
            self.verdict.unknown.iter().map(|it| (&it.location, it.reason.as_str())).collect();
        let early = derivation.relation("built_during_start");

        let mut consumers: Vec<_> = self.select("at_home", graph, 1).map(|id| (self.places.location(id), id)).collect();
        consumers.sort_by(|(a, _), (b, _)| a.as_ref().map(Location::order).cmp(&b.as_ref().map(Location::order)));
        for (_, id) in consumers {
            let locations = if findings.is_empty() && unknown.is_empty() { Vec::new() } else { self.locations_in(id) };
            let slot = self.slot_of(id);
            let mut node = self.nodes.remove(&slot).unwrap_or_else(|| self.node(graph, id));
            node.built_at_start |= derivation.engine.contains(early, &[graph.number(), id.number()]);
            add_new(&mut node.unknown, locations.iter().filter_map(|location| unknown.get(location)));
            add_new(&mut node.findings, locations.iter().filter_map(|location| findings.get(location)).flatten());
            self.nodes.insert(slot, node);
        }
    }

    /// Where a finding about a definition or a call site can stand.
    fn locations_in(&self, id: Name) -> Vec<Location> {
        let reads = ["requires", "untyped", "reads_property", "reads_parameter"].map(|it| self.select(it, id, 1));
        let creates = self.places.analysis.derivation.rows_where("crowded_create", 1, id);
        let ids = reads.into_iter().flatten().chain(creates.map(|row| Name::from_number(row[0]))).chain([id]);
        let mut locations: Vec<_> = ids.filter_map(|id| self.places.location(id)).collect();
        locations.sort_by(|a, b| a.order().cmp(&b.order()));
        locations
    }

    fn node<'v>(&self, graph: Name, id: Name) -> Node<'v> {
        let homes = self.places.analysis.derivation.rows_where("home_module", 0, id);
        let modules = homes.filter(|row| row[2] == graph.number()).map(|row| Name::from_number(row[1]));
        let keys: BTreeSet<_> = self.select("provides", id, 1).map(Name::as_str).collect();
        let kind = self.select("definition", id, 1).next().map(Name::as_str);
        Node {
            label: if kind.is_some() { label(self.places.label(id), &keys) } else { readable_key(self.owner(id)) },
            kind: kind.unwrap_or(CALL_SITE),
            keys: keys.into_iter().collect(),
            implementation: self.select("builds", id, 1).map(Name::as_str).min(),
            scope: self.select("scope", id, 1).map(Name::as_str).find(|scope| *scope != "_root_"),
            module: modules.map(|module| self.places.thing(module)).min(),
            project: self.select("in_project", id, 1).map(Name::as_str).min(),
            location: self.places.location(id),
            ..Node::default()
        }
    }

    fn read_dependencies(&mut self, graph: Name) {
        for (relation, first) in [("depends_on", 1), ("cycle_step", 2)] {
            for row in self.places.analysis.derivation.rows_where(relation, 0, graph) {
                let [consumer, lookup, provider] = [0, 1, 2].map(|column| Name::from_number(row[first + column]));
                let provider = self.slot_of(provider);
                self.connect(consumer, lookup, provider, relation == "cycle_step");
            }
        }
    }

    fn read_failures(&mut self, graph: Name) {
        for row in self.places.analysis.derivation.rows_where("failure", 0, graph) {
            let [lookup, key, consumer] = [1, 2, 4].map(|column| Name::from_number(row[column]));
            let node =
                Node { label: readable_key(key.as_str()), kind: MISSING, keys: vec![key.as_str()], ..Node::default() };
            let slot = self.slot(Identity::Missing { key: key.as_str() });
            self.nodes.insert(slot, node);
            self.connect(consumer, lookup, slot, false);
        }
    }

    fn connect(&mut self, consumer: Name, lookup: Name, to: usize, cycle: bool) {
        let derivation = &self.places.analysis.derivation;
        let lazy = derivation.engine.contains(derivation.relation("lazy_lookup"), &[lookup.number()]);
        let lookups: Vec<Location> = self.places.location(lookup).into_iter().collect();
        let from = self.slot_of(consumer);
        self.edges.push(Edge { from, to, lazy, cycle, lookups });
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
