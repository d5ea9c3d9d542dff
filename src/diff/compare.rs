//! The change between two snapshots.

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;

use super::matching::{Moves, Pairing, pair_definitions};
use super::snapshot::{Node, NodeId, Routes, Snapshot, Use, named_scope};
use super::{
    Change, Definition, DefinitionChange, Delta, Differences, Direction, EdgeChange, Names, Provider, Reroute,
    Revision, Transition, findings,
};
use crate::analysis::Analysis;
use crate::verdict::Places;

struct Comparison<'a> {
    base: &'a Snapshot,
    head: &'a Snapshot,
    moves: Moves,
    pairing: Pairing,
    /// The applications and libraries that exist on both sides.
    lasting: Names,
}

impl Change {
    /// `analysis` is the one that `head` was taken of.
    pub fn between(revision: Revision, base: &Snapshot, head: &Snapshot, analysis: &Analysis) -> Self {
        let moves = Moves::between(base, head);
        let pairing = pair_definitions(base, head, &moves);
        let lasting = head.graphs.keys().copied().filter(|name| base.graphs.contains_key(name)).collect();
        let comparison = Comparison { base, head, moves, pairing, lasting };
        let (new, fixed) = findings::compare(base, head);
        Self {
            base: revision,
            applications: Delta::between(&applications(base), &applications(head)),
            definitions: comparison.definitions(),
            rerouted: comparison.reroutes(&Places::new(analysis)),
            project_edges: comparison.project_edges(),
            new,
            fixed,
            summary: Transition { before: base.verdict.summary, after: head.verdict.summary },
        }
    }
}

fn applications(snapshot: &Snapshot) -> Names {
    let names = snapshot.verdict.applications.iter().filter_map(|it| snapshot.graphs.get_key_value(it.name.as_str()));
    names.map(|(name, _)| *name).collect()
}

impl Comparison<'_> {
    fn definitions(&self) -> Vec<DefinitionChange> {
        let whole = |change, node: &Node, loading_only| DefinitionChange {
            change,
            definition: node.definition.clone(),
            loading_only,
            changes: Differences::default(),
        };
        let gone =
            self.base.nodes.iter().zip(&self.pairing.successors).filter(|(old, new)| old.is_shown && new.is_none());
        let mut changes: Vec<_> = gone.map(|(old, _)| whole(Direction::Removed, old, false)).collect();
        for (new, old) in self.head.nodes.iter().zip(&self.pairing.predecessors) {
            let Some(old) = old.map(|old| &self.base.nodes[old]) else {
                changes.extend(new.is_shown.then(|| whole(Direction::Added, new, false)));
                continue;
            };
            let differences = self.differences(old, new);
            let change = match [old, new].map(|node| node.definition.applications.is_empty()) {
                _ if !old.is_shown && !new.is_shown => continue,
                [true, false] => whole(Direction::Added, new, true),
                [false, true] => whole(Direction::Removed, old, true),
                _ if differences == Differences::default() => continue,
                _ => DefinitionChange { changes: differences, ..whole(Direction::Changed, new, false) },
            };
            changes.push(change);
        }
        changes
            .sort_by(|a, b| (a.change, a.definition.location.order()).cmp(&(b.change, b.definition.location.order())));
        changes
    }

    fn differences(&self, old: &Node, new: &Node) -> Differences {
        let (before, after, moves) = (&old.definition, &new.definition, &self.moves);
        let keys = |it: &Definition| it.bindings.iter().copied().chain([it.key]).collect::<Names>();
        let applications =
            Delta::between(&(&before.applications & &self.lasting), &(&after.applications & &self.lasting));
        let loading = &before.applications & &after.applications;
        let class = Transition::between(before.class.map(|class| moves.key(class)), after.class);
        Differences {
            kind: Transition::between(before.kind, after.kind),
            scope: Transition::between(before.scope.map(|scope| moves.key(scope)), after.scope),
            // A class that a factory function now hides may be the same.
            class: class.filter(|it| it.before.is_some() && it.after.is_some()),
            bindings: Delta::between(&moves.keys(&keys(before)), &keys(after)),
            needs: Delta::between(&moves.keys(&before.needs), &after.needs),
            start_up: Delta::between(&(&old.start_up & &loading), &(&new.start_up & &loading)),
            applications,
        }
    }

    fn reroutes(&self, places: &Places) -> Vec<Reroute> {
        // Variants share their graphs.
        let mut sharing = BTreeMap::<_, Names>::new();
        for &name in &self.lasting {
            sharing.entry((&self.base.graphs[name], &self.head.graphs[name])).or_default().insert(name);
        }
        let mut found = BTreeMap::<_, Names>::new();
        for ((old_graphs, new_graphs), names) in sharing {
            // A library has a graph for each root module, and only those that both sides have can be compared.
            let pairs: Vec<_> = match (old_graphs.first(), new_graphs.first()) {
                (Some(old), Some(new)) if old_graphs.len() + new_graphs.len() == 2 => vec![(old, new)],
                _ => old_graphs.intersection(new_graphs).map(|graph| (graph, graph)).collect(),
            };
            let routes =
                pairs.into_iter().filter_map(|(old, new)| self.base.routes.get(old).zip(self.head.routes.get(new)));
            for reroute in routes.flat_map(|(old, new)| self.reroutes_in(old, new)) {
                found.entry(reroute).or_default().extend(&names);
            }
        }
        let is_in_root = |&(key, _, old, new): &(_, _, _, _)| found.contains_key(&(key, None, old, new));
        let distinct = found.iter().filter(|(reroute, _)| reroute.1.is_none() || !is_in_root(reroute));
        distinct.filter_map(|(&reroute, names)| self.describe(reroute, names, places)).collect()
    }

    /// Each key and scope, with a definition that no longer answers it and one that has begun to.
    fn reroutes_in(&self, old: &Routes, new: &Routes) -> Vec<(&'static str, Option<&'static str>, NodeId, NodeId)> {
        let moved = |name: Name| Name::new(self.moves.key(name.as_str()));
        let mut reroutes = Vec::new();
        for (&(scope, key), before) in old {
            let Some(after) = new.get(&(scope, key)).or_else(|| new.get(&(moved(scope), moved(key)))) else { continue };
            let lost = before.iter().filter(|&&old| self.pairing.successors[old].is_none_or(|it| !after.contains(&it)));
            let gained =
                after.iter().filter(|&&new| self.pairing.predecessors[new].is_none_or(|it| !before.contains(&it)));
            if let Some((&lost, &gained)) = lost.min().zip(gained.min()) {
                reroutes.push((moved(key).as_str(), named_scope(moved(scope)), lost, gained));
            }
        }
        reroutes
    }

    fn describe(
        &self,
        (key, scope, old, new): (&'static str, Option<&'static str>, NodeId, NodeId),
        applications: &Names,
        places: &Places,
    ) -> Option<Reroute> {
        let requests: BTreeSet<_> =
            places.analysis.db().requires().with_key(Name::new(key)).map(|row| row.lookup).collect();
        let uses = self.head.uses.iter().filter(|(lookup, node)| *node == new && requests.contains(lookup));
        let mut lookups: Vec<_> = uses.filter_map(|(lookup, _)| places.location(*lookup)).collect();
        lookups.sort_by(|a, b| a.order().cmp(&b.order()));
        lookups.dedup();

        let sides = [&self.base.nodes[old], &self.head.nodes[new]];
        let is_shown = sides.iter().any(|it| it.is_shown) || lookups.iter().any(|it| places.shows_file(&it.file));
        let [before, after] = sides.map(|Node { definition: it, .. }| Provider {
            name: it.class.unwrap_or(it.key),
            location: it.location.clone(),
        });
        is_shown.then(|| Reroute { key, scope, before, after, applications: applications.clone(), lookups })
    }

    fn project_edges(&self) -> Vec<EdgeChange> {
        let sides = [(Direction::Added, self.head, self.base), (Direction::Removed, self.base, self.head)];
        let changes = sides.into_iter().flat_map(|(change, own, other)| {
            let edges =
                own.edges.iter().filter(move |(projects, it)| it.is_shown && !other.edges.contains_key(projects));
            edges.map(move |(&(from, to), Use { consumer, key, location, .. })| EdgeChange {
                change,
                from,
                to,
                consumer,
                key,
                location: location.clone(),
            })
        });
        changes.collect()
    }
}
