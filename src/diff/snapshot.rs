//! The graph at one moment, as values that outlive the next edit of the analysis.

use std::collections::{BTreeMap, BTreeSet};

use extractor::{Name, Place};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definition, Names};
use crate::analysis::Analysis;
use crate::rows::{Binds, Relation};
use crate::verdict::{Location, Places, Verdict, split_key};

/// What a snapshot reads, besides the verdict.
pub(super) const RELATIONS: [Relation; 6] = [
    Relation::Provides,
    Relation::Requires,
    Relation::Registered,
    Relation::Route,
    Relation::UsesDefinition,
    Relation::BuiltDuringStart,
];

/// A position in [`Snapshot::nodes`].
pub(super) type NodeId = usize;

/// For each scope and key, the definitions that answer it. Several are alternatives under a condition.
pub(super) type Routes = FxHashMap<(Name, Name), Vec<NodeId>>;

pub struct Snapshot {
    pub(super) verdict: Verdict,
    /// For each of the verdict's findings, whether the filter shows it.
    pub(super) is_shown: Vec<bool>,
    /// The graphs of each application and library that the filter picks.
    pub(super) graphs: BTreeMap<&'static str, BTreeSet<Name>>,
    /// In the order of their places.
    pub(super) nodes: Vec<Node>,
    /// By graph.
    pub(super) routes: FxHashMap<Name, Routes>,
    /// For each pair of projects, the first lookup in the one that gets a definition of the other.
    pub(super) edges: BTreeMap<(&'static str, &'static str), Use>,
    /// Each lookup with a definition that it gets.
    pub(super) uses: Vec<(Name, NodeId)>,
    /// The repository's classes that definitions provide, construct or need.
    pub(super) classes: FxHashSet<&'static str>,
}

pub(super) struct Node {
    /// The least id of its versions.
    pub id: &'static str,
    pub definition: Definition,
    /// The applications that build it while Koin starts.
    pub start_up: Names,
    pub is_shown: bool,
}

pub(super) struct Use {
    pub consumer: &'static str,
    pub key: &'static str,
    pub location: Location,
    pub is_shown: bool,
}

impl Snapshot {
    /// The verdict is whole, and the analysis has derived what [`super::prepare`] asks for.
    pub fn of(analysis: &Analysis, verdict: Verdict) -> Self {
        let (places, db) = (Places::new(analysis), analysis.db());
        let mut graphs = BTreeMap::<_, BTreeSet<_>>::new();
        for row in db.graph_name().iter().filter(|row| places.is_picked(row.name.as_str())) {
            graphs.entry(row.name.as_str()).or_default().insert(row.graph);
        }
        let reader = Reader::new(&places);
        let (nodes, node_ids) = reader.nodes();

        let mut routes = FxHashMap::<_, Routes>::default();
        for row in db.route().iter() {
            routes
                .entry(row.graph)
                .or_default()
                .entry((row.scope, row.key))
                .or_default()
                .extend(node_ids.get(&row.definition));
        }
        let uses = db.uses_definition().iter().filter_map(|row| Some((row.lookup, *node_ids.get(&row.definition)?)));
        Self {
            is_shown: verdict.findings.iter().map(|finding| places.shows_finding(finding)).collect(),
            edges: reader.edges(&nodes, &node_ids),
            uses: uses.collect(),
            classes: own_classes(analysis, &nodes),
            verdict,
            graphs,
            nodes,
            routes,
        }
    }
}

fn own_classes(analysis: &Analysis, nodes: &[Node]) -> FxHashSet<&'static str> {
    let definitions = nodes.iter().map(|node| &node.definition);
    let keys = definitions.flat_map(|it| it.bindings.iter().chain(&it.needs).chain(&it.class).chain([&it.key]));
    let mut classes: FxHashSet<_> = keys.flat_map(|key| [Some(split_key(key).0), split_key(key).1]).flatten().collect();
    analysis.db().library_type().iter().for_each(|row| _ = classes.remove(row.r#type.as_str()));
    classes
}

struct Reader<'a> {
    places: &'a Places<'a>,
    /// By graph.
    names: FxHashMap<Name, Vec<&'static str>>,
}

impl<'a> Reader<'a> {
    fn new(places: &'a Places<'a>) -> Self {
        let graphs = places.analysis.db().graph_name().iter().map(|row| row.graph);
        Self { places, names: graphs.map(|graph| (graph, places.graph_names(graph))).collect() }
    }

    fn names(&self, graphs: impl Iterator<Item = Name>) -> Names {
        graphs.filter_map(|graph| self.names.get(&graph)).flatten().copied().collect()
    }

    fn project(&self, place: Place) -> &'static str {
        let (workspace, layout) = (&self.places.analysis.workspace, self.places.analysis.workspace.layout());
        let set = layout.source_set_of(workspace.path(place.file)).map(|set| &layout.source_sets[set.0 as usize]);
        set.map_or("", |set| layout.projects[set.project.0 as usize].name.as_str())
    }

    /// One node for the versions and copies that a definition has in several variants, and the node of each id.
    fn nodes(&self) -> (Vec<Node>, FxHashMap<Name, NodeId>) {
        let (db, workspace) = (self.places.analysis.db(), &self.places.analysis.workspace);
        let mut written = BTreeMap::<_, Vec<_>>::new();
        for row in db.definition().iter() {
            let Some(place) = self.places.place(row.definition) else { continue };
            let identity =
                (workspace.path(place.file), place.span.start, self.own_key(row.definition), row.kind.as_str());
            written.entry(identity).or_default().push((row.definition, place));
        }
        // A function's module is evaluated without arguments too. That version is never loaded if a copy is.
        let is_loaded = |versions: &[(Name, Place)]| {
            versions.iter().any(|it| db.registered().with_definition(it.0).next().is_some())
        };
        let loaded: FxHashSet<_> = written.iter().filter(|it| is_loaded(it.1)).map(|(at, _)| (at.0, at.1)).collect();
        let (mut nodes, mut node_ids) = (Vec::new(), FxHashMap::default());
        for ((file, start, key, kind), mut versions) in written {
            let has_loaded = is_loaded(&versions);
            if has_loaded || !loaded.contains(&(file, start)) {
                versions.retain(|&version| !has_loaded || is_loaded(&[version]));
                node_ids.extend(versions.iter().map(|(id, _)| (*id, nodes.len())));
                nodes.push(self.node(key, kind, &versions));
            }
        }
        (nodes, node_ids)
    }

    /// The key that is no binding, and has the qualifier if there is one.
    fn own_key(&self, definition: Name) -> &'static str {
        let db = self.places.analysis.db();
        let rank = |key: &Name| {
            (db.binds().contains(Binds { definition, key: *key }), split_key(key.as_str()).1.is_none(), key.as_str())
        };
        db.provides().with_definition(definition).map(|row| row.key).min_by_key(rank).map_or("?", Name::as_str)
    }

    fn node(&self, key: &'static str, kind: &'static str, versions: &[(Name, Place)]) -> Node {
        let (db, place) = (self.places.analysis.db(), versions[0].1);
        let ids = || versions.iter().map(|(id, _)| *id);
        let keys = ids().flat_map(|id| db.provides().with_definition(id)).map(|row| row.key.as_str());
        let scopes = ids().flat_map(|id| db.scope().with_definition(id)).map(|row| row.scope);
        let start_up =
            self.names(ids().flat_map(|id| db.built_during_start().with_definition(id)).map(|row| row.graph));
        let definition = Definition {
            key,
            kind,
            scope: scopes.filter_map(named_scope).min(),
            class: ids().flat_map(|id| db.builds().with_definition(id)).map(|row| row.r#type.as_str()).min(),
            bindings: keys.filter(|other| *other != key).collect(),
            needs: ids().flat_map(|id| db.requires().with_consumer(id)).map(|row| row.key.as_str()).collect(),
            start_up: !start_up.is_empty(),
            project: self.project(place),
            location: self.places.locate(place),
            applications: self.names(ids().flat_map(|id| db.registered().with_definition(id)).map(|row| row.graph)),
        };
        let is_shown = self.places.shows_file(&definition.location.file);
        Node { id: ids().map(Name::as_str).min().unwrap_or_default(), definition, start_up, is_shown }
    }

    fn edges(&self, nodes: &[Node], node_ids: &FxHashMap<Name, NodeId>) -> BTreeMap<(&'static str, &'static str), Use> {
        let (db, workspace) = (self.places.analysis.db(), &self.places.analysis.workspace);
        let (mut first, mut projects) = (FxHashMap::default(), FxHashMap::default());
        for row in db.uses_definition().iter() {
            let places = self.places.place(row.consumer).zip(self.places.place(row.lookup));
            let Some(((consumer, lookup), &node)) = places.zip(node_ids.get(&row.definition)) else { continue };
            let from = *projects.entry(consumer.file).or_insert_with(|| self.project(consumer));
            let provider = &nodes[node].definition;
            if from != provider.project {
                let requested = db.requires().with_lookup(row.lookup).map(|row| row.key.as_str()).min();
                let order = (
                    workspace.path(lookup.file),
                    lookup.span.start,
                    requested.unwrap_or(provider.key),
                    self.places.label(row.consumer),
                );
                let known = first.entry((from, provider.project)).or_insert((order, lookup));
                *known = std::cmp::min_by_key(*known, (order, lookup), |it| it.0);
            }
        }
        let describe = |((file, _, key, consumer), lookup)| Use {
            consumer,
            key,
            location: self.places.locate(lookup),
            is_shown: self.places.shows_file(file),
        };
        first.into_iter().map(|(projects, lookup)| (projects, describe(lookup))).collect()
    }
}

/// `None` for the root.
pub(super) fn named_scope(scope: Name) -> Option<&'static str> {
    (scope.as_str() != crate::rows::ROOT).then(|| scope.as_str())
}
