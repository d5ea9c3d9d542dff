//! Puts the children of one box into layers. The viewer turns layers into pixels, as boxes open and close.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::algo::tred::{dag_to_toposorted_adjacency_list, dag_transitive_reduction_closure};
use petgraph::algo::{has_path_connecting, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rust_sugiyama::configure::{Config, RankingType};

/// The number of dependencies from one box to another.
pub type Weights = BTreeMap<(usize, usize), usize>;

/// Consumers stand above their providers, and `top` above all.
pub fn layers(children: &[usize], weights: &Weights, top: Option<usize>) -> Vec<Vec<usize>> {
    let edges = without_shortcuts(&acyclic(children, weights, top));
    let vertices: Vec<_> = (0..children.len() as u32).map(|vertex| (vertex, (1.0, 1.0))).collect();
    let config = Config { ranking_type: RankingType::MinimizeEdgeLength, transpose: false, ..Config::default() };
    let mut parts = rust_sugiyama::from_vertices_and_edges(&vertices, &edges, &config);
    parts.sort_by_key(|(places, ..)| (Reverse(places.len()), places.iter().map(|place| place.0).min()));

    let mut layers = Vec::<Vec<usize>>::new();
    for (mut places, ..) in parts {
        places.sort_by(|(a, (ax, ay)), (b, (bx, by))| ay.total_cmp(by).then(ax.total_cmp(bx)).then(a.cmp(b)));
        // A box that no sibling is linked to joins the last layer.
        let first = if places.len() == 1 { layers.len().saturating_sub(1) } else { 0 };
        for (layer, rank) in places.chunk_by(|a, b| a.1.1 == b.1.1).zip(first..) {
            layers.resize(layers.len().max(rank + 1), Vec::new());
            layers[rank].extend(layer.iter().map(|place| children[place.0]));
        }
    }
    layers
}

/// The links that are to point downwards, by positions among the children. A cycle loses its lightest link.
fn acyclic(children: &[usize], weights: &Weights, top: Option<usize>) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    children.iter().for_each(|_| _ = graph.add_node(()));
    let vertex = |id| children.iter().position(|&child| child == id).map(NodeIndex::new);
    let mut links: Vec<_> = weights.keys().copied().collect();
    links.sort_by_key(|link| Reverse(weights[link]));

    let from_top = top.into_iter().flat_map(|top| children.iter().map(move |&child| (top, child)));
    for (from, to) in from_top.chain(links).filter_map(|(from, to)| vertex(from).zip(vertex(to))) {
        if !has_path_connecting(&graph, to, from, None) {
            graph.update_edge(from, to, ());
        }
    }
    graph
}

/// The transitive reduction, which has the same order and is much quicker to lay out.
fn without_shortcuts(graph: &DiGraph<(), ()>) -> Vec<(u32, u32)> {
    let order = toposort(graph, None).expect("no link that closes a cycle was added");
    let (sorted, _) = dag_to_toposorted_adjacency_list::<_, u32>(graph, &order);
    let (reduced, _) = dag_transitive_reduction_closure(&sorted);
    let position = |sorted: u32| order[sorted as usize].index() as u32;
    reduced.edge_references().map(|edge| (position(edge.source()), position(edge.target()))).collect()
}
