//! From derived rows to a diagram.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use rustc_hash::FxHashMap;

use super::{CALL_SITE, Diagram, Edge, MISSING, Node};
use crate::verdict::{Location, Places, Verdict, readable_key, without_version};

/// What a diagram reads, besides the verdict.
pub const RELATIONS: [&str; 11] = [
    "at_home",
    "built_during_start",
    "cycle_step",
    "depends_on",
    "failure",
    "home_module",
    "in_project",
    "lazy_lookup",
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

/// Orders the nodes, and makes one of the versions that a definition has in several variants.
type Identity = (Option<(String, u32, u32)>, String);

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
        let (mut nodes, mut positions) = (Vec::new(), vec![None; reader.slots.len()]);
        for slot in reader.slots.into_values() {
            if let Some(node) = reader.nodes.remove(&slot) {
                positions[slot] = Some(nodes.len());
                nodes.push(node);
            }
        }
        Self { applications: applications.into_iter().collect(), nodes: Vec::new(), edges: reader.edges }
            .renumbered(nodes, &positions)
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
            let place = self.places.location(id).map(|it| (it.file, it.line, it.column));
            let slot = self.slot((place, without_version(id.as_str())));
            self.slots_of_ids.insert(id, slot);
            slot
        })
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
        for id in self.select("at_home", graph, 1) {
            let lookups = self.select("requires", id, 1).chain(self.select("untyped", id, 1));
            let ids = lookups.chain([id]).filter(|_| !findings.is_empty() || !unknown.is_empty());
            let mut locations: Vec<_> = ids.filter_map(|id| self.places.location(id)).collect();
            locations.sort_by(|a, b| a.order().cmp(&b.order()));
            locations.dedup();
            let slot = self.slot_of(id);
            let mut node = self.nodes.remove(&slot).unwrap_or_else(|| self.node(graph, id));
            node.built_at_start |= derivation.engine.contains(early, &[graph.number(), id.number()]);
            node.unknown = locations.iter().filter_map(|location| unknown.get(location).copied()).collect();
            for &finding in locations.iter().filter_map(|location| findings.get(location)).flatten() {
                if !node.findings.contains(&finding) {
                    node.findings.push(finding);
                }
            }
            self.nodes.insert(slot, node);
        }
    }

    fn node<'v>(&self, graph: Name, id: Name) -> Node<'v> {
        let homes = self.places.analysis.derivation.rows_where("home_module", 0, id);
        let modules = homes.filter(|row| row[2] == graph.number()).map(|row| Name::from_number(row[1]));
        let keys: BTreeSet<_> = self.select("provides", id, 1).map(Name::as_str).collect();
        let qualifier = keys.first().and_then(|key| Some(readable_key(key).split_once(" @")?.1.to_owned()));
        Node {
            label: format!("{}{}", self.places.label(id), qualifier.map(|it| format!(" @{it}")).unwrap_or_default()),
            kind: self.select("definition", id, 1).next().map_or(CALL_SITE, Name::as_str),
            keys: keys.into_iter().collect(),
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
            let slot = self.slot((None, format!("{MISSING} {key}")));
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
