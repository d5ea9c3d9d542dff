//! Puts the children of one box into rows. The viewer turns rows into pixels, as boxes open and close.

use std::collections::BTreeSet;

use petgraph::algo::tred::{dag_to_toposorted_adjacency_list, dag_transitive_reduction_closure};
use petgraph::algo::{greedy_feedback_arc_set, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rust_sugiyama::configure::{Config, RankingType};
use serde::Serialize;

#[derive(Serialize)]
pub struct Layout {
    /// Consumers stand above their providers.
    rows: Vec<Vec<usize>>,
    /// The links that no longer way implies. They give the shape of a graph that has too many to draw.
    skeleton: Vec<(usize, usize)>,
}

pub fn lay_out(children: &[usize], links: &BTreeSet<(usize, usize)>) -> Layout {
    let skeleton = skeleton(children, links);
    let edges: Vec<_> = skeleton.iter().map(|&(from, to)| (from as u32, to as u32)).collect();
    let vertices: Vec<_> = (0..children.len() as u32).map(|vertex| (vertex, (1.0, 1.0))).collect();
    let config = Config { ranking_type: RankingType::MinimizeEdgeLength, transpose: false, ..Config::default() };
    let mut parts = rust_sugiyama::from_vertices_and_edges(&vertices, &edges, &config);
    parts.sort_by_key(|(places, ..)| (std::cmp::Reverse(places.len()), places.iter().map(|place| place.0).min()));

    let (mut rows, mut loose) = (Vec::<Vec<usize>>::new(), Vec::new());
    for (mut places, ..) in parts {
        if let [(only, _)] = places[..] {
            loose.push(children[only]);
            continue;
        }
        places.sort_by(|(a, (ax, ay)), (b, (bx, by))| ay.total_cmp(by).then(ax.total_cmp(bx)).then(a.cmp(b)));
        for (rank, row) in places.chunk_by(|a, b| a.1.1 == b.1.1).enumerate() {
            rows.resize(rows.len().max(rank + 1), Vec::new());
            rows[rank].extend(row.iter().map(|place| children[place.0]));
        }
    }
    rows.extend((!loose.is_empty()).then_some(loose));
    Layout { rows, skeleton: skeleton.into_iter().map(|(from, to)| (children[from], children[to])).collect() }
}

/// By positions among the children, and without cycles.
fn skeleton(children: &[usize], links: &BTreeSet<(usize, usize)>) -> Vec<(usize, usize)> {
    let mut graph = DiGraph::<(), ()>::new();
    children.iter().for_each(|_| _ = graph.add_node(()));
    let vertex = |id| children.iter().position(|&child| child == id).map(NodeIndex::new);
    graph.extend_with_edges(links.iter().filter_map(|&(from, to)| vertex(from).zip(vertex(to))));
    let backward: BTreeSet<_> = greedy_feedback_arc_set(&graph).map(|edge| edge.id()).collect();
    let graph = graph.filter_map(|_, ()| Some(()), |edge, ()| (!backward.contains(&edge)).then_some(()));
    let order = toposort(&graph, None).expect("a graph without its feedback arcs has no cycle");
    let (sorted, _) = dag_to_toposorted_adjacency_list::<_, u32>(&graph, &order);
    let (reduced, _) = dag_transitive_reduction_closure(&sorted);
    let position = |sorted: u32| order[sorted as usize].index();
    reduced.edge_references().map(|edge| (position(edge.source()), position(edge.target()))).collect()
}
