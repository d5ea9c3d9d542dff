//! Picks the way to show among the edges of a `@chain`.

use std::collections::VecDeque;

use datalog::{Row, Value};
use extractor::Name;
use rustc_hash::FxHashMap;

use super::assembly::Report;
use super::{Finding, Places, Related, Role, Route};
use super::{readable_key, without_version};
use crate::checks::Chain;

pub(super) fn add(places: &Places, report: &Report, finding: &mut Finding) {
    let mut ways = report.reporter.chains.iter().map(|chain| (chain, shortest_way(places, report, chain)));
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

/// The edges from the nearest node that nothing leads to, or else from the start itself, to the start.
fn shortest_way<'a>(places: &Places<'a>, report: &Report, chain: &Chain) -> Vec<&'a Row> {
    let start = report.row[chain.start];
    // For each node that was found, its edge towards the start.
    let mut onward: FxHashMap<Value, &Row> = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    let mut origin = start;
    while let Some(node) = queue.pop_front() {
        let rows = places.analysis.derivation.engine.rows_where(chain.join.relation, chain.to, node);
        let mut edges: Vec<_> = rows.filter(|row| report.owns(&chain.join, row)).collect();
        if edges.is_empty() {
            origin = node;
            break;
        }
        let text = |value| without_version(Name::from_number(value).as_str());
        edges.sort_by_cached_key(|edge| (text(edge[chain.via]), text(edge[chain.from])));
        for edge in edges {
            onward.entry(edge[chain.from]).or_insert_with(|| {
                queue.push_back(edge[chain.from]);
                edge
            });
        }
    }
    let next = |edge: &&Row| if edge[chain.to] == start { None } else { onward.get(&edge[chain.to]).copied() };
    std::iter::successors(onward.get(&origin).copied(), next).collect()
}
