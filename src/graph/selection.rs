//! Less of a diagram: the part around a type, or one node for each module or project.

use std::collections::BTreeMap;

use extractor::Name;

use super::{CALL_SITE, Diagram, Edge, MISSING, Node};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Grain {
    Definition,
    /// Koin modules
    Module,
    /// Gradle or Maven projects
    Project,
}

impl Edge {
    /// One edge for each pair of nodes, sorted.
    pub(super) fn merged(mut edges: Vec<Self>) -> Vec<Self> {
        edges.sort_by_key(|edge| (edge.from, edge.to));
        edges.dedup_by(|next, kept| {
            let is_twin = (next.from, next.to) == (kept.from, kept.to);
            if is_twin {
                kept.lazy &= next.lazy;
                kept.cycle |= next.cycle;
                kept.lookups.append(&mut next.lookups);
            }
            is_twin
        });
        for edge in &mut edges {
            edge.lookups.sort_by(|a, b| a.order().cmp(&b.order()));
            edge.lookups.dedup();
        }
        edges
    }
}

impl<'a> Diagram<'a> {
    /// The nodes with these keys, what they need and what needs them, up to so many steps away.
    pub fn around(self, keys: &[Name], depth: u16) -> Self {
        let is_centre = |node: &Node| keys.iter().any(|key| node.keys.contains(&key.as_str()));
        let centre: Vec<_> = self.nodes.iter().map(is_centre).collect();
        let spread = |ends: fn(&Edge) -> (usize, usize)| {
            let step = |near: &Vec<bool>| {
                let mut wider = near.clone();
                self.edges.iter().map(ends).for_each(|(start, end)| wider[end] |= near[start]);
                (wider != *near).then_some(wider)
            };
            std::iter::successors(Some(centre.clone()), step).take(usize::from(depth) + 1).last().unwrap_or_default()
        };
        let (below, above) = (spread(|edge| (edge.from, edge.to)), spread(|edge| (edge.to, edge.from)));
        self.retained(|node| below[node] || above[node])
    }

    /// The nodes at the positions that pass a test, and the edges between them.
    pub fn retained(self, keeps: impl Fn(usize) -> bool) -> Self {
        let mut nodes = Vec::new();
        let mut positions = vec![None; self.nodes.len()];
        for (old, node) in self.nodes.iter().enumerate().filter(|(old, _)| keeps(*old)) {
            positions[old] = Some(nodes.len());
            nodes.push(node.clone());
        }
        self.renumbered(nodes, &positions)
    }

    pub fn folded(self, grain: Grain) -> Self {
        if grain == Grain::Definition {
            return self;
        }
        let mut members: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (old, node) in self.nodes.iter().enumerate() {
            let it = holder(node, grain);
            members
                .entry((it.kind, it.module, it.project.filter(|_| it.kind != "module"), it.keys))
                .or_default()
                .push(old);
        }
        let (mut nodes, mut positions) = (Vec::new(), vec![None; self.nodes.len()]);
        for olds in members.into_values() {
            olds.iter().for_each(|&old| positions[old] = Some(nodes.len()));
            let findings = olds.iter().flat_map(|&old| self.nodes[old].findings.iter().copied()).collect();
            nodes.push(Node { findings, ..holder(&self.nodes[olds[0]], grain) });
        }
        let mut folded = self.renumbered(nodes, &positions);
        folded.edges.retain(|edge| edge.from != edge.to);
        folded
    }

    pub(super) fn renumbered(self, nodes: Vec<Node<'a>>, positions: &[Option<usize>]) -> Self {
        let moved = |edge: Edge| Some(Edge { from: positions[edge.from]?, to: positions[edge.to]?, ..edge });
        Self { nodes, edges: Edge::merged(self.edges.into_iter().filter_map(moved).collect()), ..self }
    }
}

/// The node that stands for this one. What is missing belongs nowhere, and stays in sight.
fn holder<'a>(node: &Node<'a>, grain: Grain) -> Node<'a> {
    let (project, name) = (node.project, node.project.unwrap_or("outside the sources"));
    match (&node.module, grain) {
        _ if node.kind == MISSING => node.clone(),
        (Some(module), Grain::Module) => Node {
            label: module.name.clone(),
            kind: "module",
            module: Some(module.clone()),
            location: module.location.clone(),
            project,
            ..Node::default()
        },
        (None, Grain::Module) => Node { label: name.to_owned(), kind: CALL_SITE, project, ..Node::default() },
        _ => Node { label: name.to_owned(), kind: "project", project, ..Node::default() },
    }
}
