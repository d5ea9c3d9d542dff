//! Picks the way to show among the edges of a `@chain`.

use datalog::{RelationId, Row, Value};
use extractor::Name;
use rustc_hash::FxHashMap;

use super::assembly::Report;
use super::ways::{Edge, Way, Ways};
use super::{Finding, Places, Related, Role, Route, readable_key, without_version};
use crate::checks::Chain;

/// The edges that some findings share, each with its lookup.
struct Group {
    edges: Vec<Edge<Name>>,
    ways: Ways<Name>,
}

/// By the relation, and the values that its rows share with a finding.
#[derive(Default)]
pub(super) struct Chains(FxHashMap<(RelationId, Vec<(usize, Value)>), Group>);

impl Chains {
    pub fn add(&mut self, places: &Places, report: &Report, finding: &mut Finding) {
        let mut chains = report.reporter.chains.iter();
        let Some((chain, way)) = chains.find_map(|it| Some((it, self.way(places, report, it)?))) else { return };
        for Edge { from, to, data: lookup } in way.edges() {
            let message = format!("`{}` asks for `{}`", places.label(from), places.label(to));
            let step = |location| Related { location, message, role: Role::Step };
            finding.related.extend(places.location(lookup).map(step));
        }

        let (nodes, hidden) = way.nodes();
        let mut names: Vec<_> = nodes.iter().map(|&node| places.label(node).to_owned()).collect();
        if nodes.first() != nodes.last() {
            names.extend(report.reporter.key.map(|key| readable_key(report.name(key).as_str())));
        }
        finding.chain = Some(Route { title: chain.title.clone(), names, hidden });
    }

    /// From the nearest node that nothing leads to, or else around a cycle.
    fn way(&mut self, places: &Places, report: &Report, chain: &Chain) -> Option<Way<Name>> {
        let order = |edge: Edge<Name>| [edge.data, edge.from].map(|id| without_version(id.as_str()));
        let compare = |one, other| order(one).cmp(&order(other));
        let shared = chain.join.equal.iter().map(|&(own, column)| (own, report.row[column])).collect();
        let group = self.0.entry((chain.join.relation, shared)).or_insert_with(|| {
            let edge = |row: &Row| {
                let [from, to, data] = [chain.from, chain.to, chain.via].map(|column| Name::from_number(row[column]));
                Edge { from, to, data }
            };
            let edges: Vec<_> = report.joined(places, &chain.join).map(edge).collect();
            Group { ways: Ways::new(&edges, compare), edges }
        });
        let end = report.name(chain.start);
        let has_edge = || {
            places
                .analysis
                .derivation
                .engine
                .rows_where(chain.join.relation, chain.to, end.number())
                .any(|row| report.owns(&chain.join, row))
        };
        group.ways.to(end).or_else(|| has_edge().then(|| Ways::starting_at([end], &group.edges, compare).to(end))?)
    }
}
