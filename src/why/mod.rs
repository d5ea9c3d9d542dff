//! What `why` tells about a type. `rules/report/why.dl` derives it, and this picks and words what to show.

mod keys;
pub mod proof;
mod text;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use datalog::Row;
use extractor::Name;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use keys::{is_called, keys_named};
pub use text::write;

use crate::analysis::Analysis;
use crate::verdict::{Finding, Places, Severity, Thing, Verdict, readable_key, split_key, without_version};

pub const RELATIONS: [&str; 15] = [
    "provides",
    "requires",
    "written_as",
    "why_definition",
    "why_module",
    "why_loaded",
    "why_winner",
    "why_override",
    "why_include",
    "why_request",
    "why_remark",
    "why_running",
    "why_above",
    "why_built",
    "why_below",
];

/// All about one type under one qualifier.
#[derive(Serialize)]
pub struct Story {
    #[serde(rename = "type")]
    pub type_name: &'static str,
    pub qualifier: Option<&'static str>,
    pub providers: Vec<Provider>,
    pub needed_by: Vec<Request>,
    pub failures: Vec<Failure>,
}

/// One definition, for the applications that treat it alike.
#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Provider {
    pub state: State,
    pub definition: Thing,
    pub kind: String,
    pub scope: Option<String>,
    pub modules: Vec<Thing>,
    /// From the call that loads modules down to the definition's module.
    pub loaded_through: Vec<Thing>,
    pub overrides: Vec<Thing>,
    pub overridden_by: Vec<Thing>,
    pub needs: BTreeSet<String>,
    pub applications: Vec<&'static str>,
}

#[derive(Clone, Copy, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Provides,
    Overridden,
    Unloaded,
}

#[derive(Serialize)]
pub struct Request {
    /// The consumer's name, at the lookup's place.
    pub consumer: Thing,
    /// From a call site, or a definition that nothing asks for, to the consumer.
    pub chain: Vec<String>,
    /// How it does without a definition, or why that cannot be told.
    pub remarks: BTreeSet<String>,
    pub applications: BTreeSet<&'static str>,
}

#[derive(Serialize)]
pub struct Failure {
    /// From the type's definition to the one that cannot be built. Empty if the finding is about the type itself.
    pub chain: Vec<String>,
    pub finding: Finding,
}

/// The analysis must derive [`RELATIONS`] and a verdict.
pub fn stories(analysis: &mut Analysis, keys: &[Name]) -> anyhow::Result<Vec<Story>> {
    let asked = analysis.derivation.relation("why_key");
    keys.iter().for_each(|key| analysis.derivation.engine.insert(asked, &[key.number()]));
    analysis.derivation.commit(&[])?;
    let (mut verdict, places) = (Verdict::unsilenced(analysis)?, Places::new(analysis));
    // A team's own rule does not make Koin fail.
    verdict.findings.retain(|finding| analysis.rules().custom_checks().all(|name| name != finding.check));
    let story = |&key: &Name| {
        let (teller, (type_name, qualifier)) = (Teller { places: &places, key }, split_key(key.as_str()));
        let (providers, needed_by) = (teller.providers(), teller.requests(&verdict));
        Story { type_name, qualifier, providers, needed_by, failures: teller.failures(&verdict) }
    };
    Ok(keys.iter().map(story).collect())
}

struct Teller<'a> {
    places: &'a Places<'a>,
    key: Name,
}

fn name(row: &Row, column: usize) -> Name {
    Name::from_number(row[column])
}

impl Teller<'_> {
    /// The values in column `wanted` of the rows that have these values in these columns, in a stable order.
    fn select(&self, relation: &str, wanted: usize, known: &[(usize, Name)]) -> Vec<Name> {
        let rows = self.places.analysis.derivation.rows_where(relation, known[0].0, known[0].1);
        let matching = rows.filter(|row| known.iter().all(|&(column, value)| name(row, column) == value));
        let mut found: Vec<_> = matching.map(|row| name(row, wanted)).collect();
        found.sort_by_cached_key(|id| (without_version(id.as_str()), id.as_str()));
        found.dedup();
        found
    }

    /// As [`Self::select`], for graphs, of which the filter may leave some out.
    fn graphs(&self, relation: &str, wanted: usize, known: &[(usize, Name)]) -> Vec<Name> {
        let mut graphs = self.select(relation, wanted, known);
        graphs.retain(|&graph| !self.places.graph_names(graph).is_empty());
        graphs
    }

    fn things(&self, ids: Vec<Name>) -> Vec<Thing> {
        Vec::from_iter(ids.into_iter().map(|id| self.places.thing(id)).collect::<BTreeSet<_>>())
    }

    fn providers(&self) -> Vec<Provider> {
        let mut alike = BTreeMap::<Provider, BTreeSet<_>>::new();
        for definition in self.select("why_definition", 1, &[(0, self.key)]) {
            let graphs = self.graphs("why_loaded", 1, &[(0, definition)]);
            if graphs.is_empty() {
                alike.entry(self.provider(definition)).or_default();
            }
            for graph in graphs {
                alike
                    .entry(self.loaded_provider(definition, graph))
                    .or_default()
                    .extend(self.places.graph_names(graph));
            }
        }
        let mut providers = Vec::<Provider>::new();
        for (provider, applications) in alike {
            // One written definition has a copy for each way in which it is evaluated, and most are never loaded.
            if provider.state != State::Unloaded || providers.iter().all(|it| it.definition != provider.definition) {
                providers.push(Provider { applications: Vec::from_iter(applications), ..provider });
            }
        }
        providers
    }

    fn provider(&self, definition: Name) -> Provider {
        let only = |relation| self.select(relation, 1, &[(0, definition)]).first().map(|it| readable_key(it.as_str()));
        Provider {
            state: State::Unloaded,
            definition: self.places.thing(definition),
            kind: only("definition").unwrap_or_default(),
            scope: only("scope").filter(|scope| scope != "_root_"),
            modules: self.things(self.select("why_module", 1, &[(0, definition)])),
            loaded_through: Vec::new(),
            overrides: Vec::new(),
            overridden_by: Vec::new(),
            needs: self
                .select("requires", 2, &[(0, definition)])
                .iter()
                .map(|key| readable_key(key.as_str()))
                .collect(),
            applications: Vec::new(),
        }
    }

    fn loaded_provider(&self, definition: Name, graph: Name) -> Provider {
        let wins = self.select("why_winner", 2, &[(0, definition), (1, self.key)]).contains(&graph);
        let rivals = |own, other| self.select("why_override", other, &[(own, definition), (0, self.key), (1, graph)]);
        let instance = self.select("why_loaded", 2, &[(0, definition), (1, graph)])[0];
        let way = way_to(instance, |inner| self.select("why_include", 1, &[(2, inner), (0, graph)]));
        Provider {
            state: if wins { State::Provides } else { State::Overridden },
            loaded_through: way.into_iter().filter_map(|instance| self.module(instance)).collect(),
            overrides: self.things(rivals(3, 2)),
            overridden_by: self.things(rivals(2, 3)),
            ..self.provider(definition)
        }
    }

    /// An instance as the module that someone wrote, or a load call.
    fn module(&self, instance: Name) -> Option<Thing> {
        let written = self.select("written_as", 1, &[(0, instance)]).first().copied();
        Some(self.places.thing(written.unwrap_or(instance))).filter(|thing| thing.location.is_some())
    }

    fn labels(&self, way: Vec<Name>) -> Vec<String> {
        way.into_iter().map(|id| self.places.label(id).to_owned()).collect()
    }

    fn requests(&self, verdict: &Verdict) -> Vec<Request> {
        let mut requests = BTreeMap::<Thing, Request>::new();
        for consumer in self.select("why_request", 1, &[(0, self.key)]) {
            let graphs = self.graphs("why_running", 1, &[(0, consumer)]);
            for lookup in self.select("why_request", 2, &[(1, consumer), (0, self.key)]) {
                let at = Thing { name: self.places.label(consumer).to_owned(), location: self.places.location(lookup) };
                let unplaced = || Request {
                    consumer: at.clone(),
                    chain: Vec::new(),
                    remarks: BTreeSet::new(),
                    applications: BTreeSet::new(),
                };
                let request = requests.entry(at.clone()).or_insert_with(unplaced);
                let doubts = verdict.unknown.iter().filter(|unknown| Some(&unknown.location) == at.location.as_ref());
                request.remarks.extend(doubts.map(|unknown| unknown.reason.clone()));
                request.remarks.extend(self.select("why_remark", 1, &[(0, lookup)]).iter().map(Name::to_string));
                request.applications.extend(graphs.iter().flat_map(|&graph| self.places.graph_names(graph)));
                if let (Some(&graph), []) = (graphs.first(), &request.chain[..]) {
                    request.chain =
                        self.labels(way_to(consumer, |needed| self.select("why_above", 1, &[(2, needed), (0, graph)])));
                }
            }
        }
        requests.into_values().collect()
    }

    /// The findings about the key, and the errors at a lookup that building it runs.
    fn failures(&self, verdict: &Verdict) -> Vec<Failure> {
        let errors = || verdict.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let mut chains = FxHashMap::default();
        for graph in errors().next().into_iter().flat_map(|_| self.graphs("why_built", 1, &[(0, self.key)])) {
            let applications = self.places.graph_names(graph);
            for consumer in self.select("why_built", 2, &[(1, graph), (0, self.key)]) {
                let lookups = self.select("requires", 1, &[(0, consumer)]);
                let locations: Vec<_> =
                    lookups.iter().chain([&consumer]).filter_map(|&id| self.places.location(id)).collect();
                let is_here = |finding: &&Finding| {
                    locations.contains(&finding.location)
                        && finding.applications.iter().any(|name| applications.contains(&name.as_str()))
                };
                for finding in errors().filter(is_here) {
                    chains.entry(&finding.fingerprint).or_insert_with(|| self.chain_down(graph, consumer));
                }
            }
        }
        let (class, qualifier) = split_key(self.key.as_str());
        let failure = |finding: &Finding| {
            let is_about_key = (finding.type_name.as_deref(), finding.qualifier.as_deref()) == (Some(class), qualifier);
            let chain = chains.get(&finding.fingerprint).cloned().or(is_about_key.then(Vec::new))?;
            Some(Failure { chain, finding: finding.clone() })
        };
        verdict.findings.iter().filter_map(failure).collect()
    }

    fn chain_down(&self, graph: Name, consumer: Name) -> Vec<String> {
        let winners = self.select("why_winner", 0, &[(2, graph), (1, self.key)]);
        self.labels(way_to(consumer, |needed| match winners.contains(&needed) {
            true => Vec::new(),
            false => self.select("why_below", 2, &[(3, needed), (1, graph), (0, self.key)]),
        }))
    }
}

/// A shortest way to `end` from a node that nothing leads to. Inside a cycle there may be none, and it is `end` alone.
fn way_to(end: Name, before: impl Fn(Name) -> Vec<Name>) -> Vec<Name> {
    let (mut onward, mut queue) = (FxHashMap::from_iter([(end, None)]), VecDeque::from([end]));
    while let Some(node) = queue.pop_front() {
        let earlier = before(node);
        if earlier.is_empty() {
            return std::iter::successors(Some(node), |node| onward[node]).collect();
        }
        for found in earlier {
            onward.entry(found).or_insert_with(|| {
                queue.push_back(found);
                Some(node)
            });
        }
    }
    vec![end]
}
