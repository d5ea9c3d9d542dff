//! Marks a change on a diagram of the working tree, and draws back in what went.

use super::{Change, Definition, DefinitionChange, Direction, Names, Provider, Reroute};
use crate::graph::{Diagram, Edge, Mark, Node};
use crate::verdict::{Location, readable_key};

struct Overlay<'a>(Diagram<'a>);

pub(super) fn overlay<'a>(diagram: Diagram<'a>, change: &Change) -> Diagram<'a> {
    let mut overlay = Overlay(diagram);
    // Every node must be there before an edge can lead to it.
    let changed: Vec<_> = change.definitions.iter().filter_map(|it| Some((overlay.mark_definition(it)?, it))).collect();
    for (node, definition) in changed {
        overlay.mark_needs(node, definition);
    }
    change.rerouted.iter().for_each(|reroute| overlay.mark_reroute(reroute));
    let Diagram { nodes, edges, .. } = &mut overlay.0;
    for edge in edges.iter_mut().filter(|edge| nodes[edge.to].mark == Some(Mark::Added)) {
        edge.mark.get_or_insert(Mark::Added);
    }
    overlay.0
}

impl Overlay<'_> {
    fn draws_any(&self, applications: &Names) -> bool {
        self.0.applications.iter().any(|name| applications.contains(name))
    }

    /// One call can make several definitions, which their keys tell apart.
    fn node_at(&self, location: &Location, key: &str) -> Option<usize> {
        self.0.nodes.iter().position(|node| {
            node.mark != Some(Mark::Removed)
                && node.location.as_ref() == Some(location)
                && (node.keys.is_empty() || node.keys.contains(&key))
        })
    }

    /// By its place in the base. Its key may have moved to another package since.
    fn removed_node_at(&self, location: &Location) -> Option<usize> {
        self.0.nodes.iter().position(|it| it.mark == Some(Mark::Removed) && it.location.as_ref() == Some(location))
    }

    /// `None` if the change does not concern the diagram's applications.
    fn mark_definition(&mut self, change: &DefinitionChange) -> Option<usize> {
        let DefinitionChange { change: direction, definition, changes, .. } = change;
        let present = self.node_at(&definition.location, definition.key);
        let Some(node) = present.filter(|_| *direction != Direction::Removed) else {
            let loaders =
                if *direction == Direction::Removed { &definition.applications } else { &changes.applications.removed };
            return self.draws_any(loaders).then(|| self.add_node(removed(definition)));
        };
        let is_newly_loaded = self.0.applications.iter().all(|name| changes.applications.added.contains(name));
        self.0.nodes[node].mark = Some(if is_newly_loaded { Mark::Added } else { (*direction).into() });
        Some(node)
    }

    fn mark_needs(&mut self, node: usize, DefinitionChange { definition, changes, .. }: &DefinitionChange) {
        let (gained, lost) = match self.0.nodes[node].mark {
            Some(Mark::Added) => (&definition.needs, &Names::new()),
            Some(Mark::Removed) => (&Names::new(), &definition.needs),
            _ => (&changes.needs.added, &changes.needs.removed),
        };
        let Diagram { nodes, edges, .. } = &mut self.0;
        let is_gained =
            |edge: &&mut Edge| edge.from == node && nodes[edge.to].keys.iter().any(|it| gained.contains(it));
        edges.iter_mut().filter(is_gained).for_each(|edge| edge.mark = Some(Mark::Added));
        for key in lost {
            // A definition that went comes last, and is the one that was meant.
            if let Some(provider) = self.0.nodes.iter().rposition(|other| other.keys.contains(key)) {
                self.add_removed_edge(node, provider);
            }
        }
    }

    fn mark_reroute(&mut self, Reroute { key, before, after, applications, lookups, .. }: &Reroute) {
        let Some(new) = self.node_at(&after.location, key).filter(|_| self.draws_any(applications)) else {
            return;
        };
        self.0.nodes[new].mark = Some(Mark::Rerouted);
        let old = self.removed_node_at(&before.location).unwrap_or_else(|| self.add_node(replaced(key, before)));
        let mut consumers = Vec::new();
        for edge in self.0.edges.iter_mut().filter(|edge| edge.to == new && edge.mark.is_none()) {
            if edge.lookups.iter().any(|lookup| lookups.contains(lookup)) {
                edge.mark = Some(Mark::Rerouted);
                consumers.push(edge.from);
            }
        }
        consumers.into_iter().for_each(|consumer| self.add_removed_edge(consumer, old));
    }

    fn add_node(&mut self, node: Node<'static>) -> usize {
        self.0.nodes.push(node);
        self.0.nodes.len() - 1
    }

    fn add_removed_edge(&mut self, from: usize, to: usize) {
        if from != to && !self.0.edges.iter().any(|edge| (edge.from, edge.to) == (from, to)) {
            self.0.edges.push(Edge { from, to, mark: Some(Mark::Removed), ..Edge::default() });
        }
    }
}

fn removed(definition: &Definition) -> Node<'static> {
    Node {
        label: readable_key(definition.key),
        kind: definition.kind,
        keys: definition.bindings.iter().copied().chain([definition.key]).collect(),
        implementation: definition.class,
        scope: definition.scope,
        project: Some(definition.project),
        location: Some(definition.location.clone()),
        mark: Some(Mark::Removed),
        ..Node::default()
    }
}

/// A definition that is still written, and that another now overrides.
fn replaced(key: &'static str, Provider { name, location }: &Provider) -> Node<'static> {
    Node {
        label: readable_key(name),
        kind: "definition",
        keys: vec![key],
        location: Some(location.clone()),
        mark: Some(Mark::Removed),
        ..Node::default()
    }
}
