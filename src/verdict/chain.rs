//! Picks the way to show among the edges of a `@chain`.

use std::collections::VecDeque;

use datalog::Row;
use extractor::Name;
use rustc_hash::FxHashMap;

use super::assembly::Report;
use super::{Finding, Places, Related, Role, Route, readable_key, without_version};
use crate::checks::Chain;

pub(super) fn add(places: &Places, report: &Report, finding: &mut Finding) {
    let mut ways = report.reporter.chains.iter().map(|chain| (chain, rows_on_the_way(places, report, chain)));
    let Some((chain, way)) = ways.find(|(_, way)| !way.is_empty()) else { return };
    let label = |value| places.label(Name::from_number(value));
    let mut names = vec![label(way[0][chain.from]).to_owned()];
    for edge in &way {
        names.push(label(edge[chain.to]).to_owned());
        let message = format!("`{}` asks for `{}`", label(edge[chain.from]), label(edge[chain.to]));
        let location = places.location(Name::from_number(edge[chain.via]));
        finding.related.extend(location.map(|location| Related { location, message, role: Role::Step }));
    }
    if way[0][chain.from] != report.row[chain.start] {
        names.extend(report.reporter.key.map(|key| readable_key(report.name(key).as_str())));
    }
    finding.chain = Some(Route { title: chain.title.clone(), names });
}

fn rows_on_the_way<'a>(places: &Places<'a>, report: &Report, chain: &Chain) -> Vec<&'a Row> {
    let edges_into = |node: Name| {
        let rows = places.analysis.derivation.engine.rows_where(chain.join.relation, chain.to, node.number());
        let mut edges: Vec<_> = rows.filter(|row| report.owns(&chain.join, row)).collect();
        let text = |value| without_version(Name::from_number(value).as_str());
        edges.sort_by_cached_key(|edge| (text(edge[chain.via]), text(edge[chain.from])));
        edges
    };
    shortest_way(report.name(chain.start), edges_into, |edge| Name::from_number(edge[chain.from]))
}

/// The edges to `end` from the nearest node that nothing leads to, or else around a cycle from `end` itself.
/// Among ways of one length, the order of `edges_into` decides.
pub fn shortest_way<E: Copy>(end: Name, edges_into: impl Fn(Name) -> Vec<E>, source: impl Fn(E) -> Name) -> Vec<E> {
    // For each node that was found, its edge towards the end, and the node that the edge leads to.
    let (mut onward, mut queue, mut origin) = (FxHashMap::default(), VecDeque::from([end]), end);
    while let Some(node) = queue.pop_front() {
        let edges = edges_into(node);
        if edges.is_empty() {
            origin = node;
            break;
        }
        for edge in edges {
            onward.entry(source(edge)).or_insert_with(|| {
                queue.push_back(source(edge));
                (edge, node)
            });
        }
    }
    let steps = std::iter::successors(onward.get(&origin), |(_, next)| onward.get(next).filter(|_| *next != end));
    steps.map(|(edge, _)| *edge).collect()
}
