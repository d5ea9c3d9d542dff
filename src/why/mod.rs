//! What `why` tells about a type. `rules/report/why.dl` derives it, and this picks and words what to show.

mod keys;
pub mod part;
mod part_text;
pub mod proof;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use extractor::Name;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::rows::{Database, ROOT, Relation, WhyKey, WhyWinner};
use crate::verdict::{Edge, Finding, Places, Severity, Thing, Verdict, Ways, readable_key, split_key, without_version};
pub use keys::{is_called, keys_named, required_keys, unknown_name};
pub use part_text::write as write_part;
pub use text::write;

pub const RELATIONS: [Relation; 15] = [
    Relation::Provides,
    Relation::Requires,
    Relation::WrittenAs,
    Relation::WhyDefinition,
    Relation::WhyModule,
    Relation::WhyLoaded,
    Relation::WhyWinner,
    Relation::WhyOverride,
    Relation::WhyInclude,
    Relation::WhyRequest,
    Relation::WhyRemark,
    Relation::WhyRunning,
    Relation::WhyAbove,
    Relation::WhyBuilt,
    Relation::WhyBelow,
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
    keys.iter().for_each(|&key| analysis.derivation.insert(WhyKey { key }));
    analysis.derivation.commit(&[])?;
    let (mut verdict, places) = (Verdict::unsilenced(analysis)?, Places::new(analysis));
    // A team's own rule does not make Koin fail.
    verdict.findings.retain(|finding| analysis.rules().custom_checks().all(|name| name != finding.check));
    let story = |&key: &Name| {
        let (explainer, (type_name, qualifier)) =
            (Explainer { places: &places, db: analysis.db(), key }, split_key(key.as_str()));
        let (providers, needed_by) = (explainer.providers(), explainer.requests(&verdict));
        Story { type_name, qualifier, providers, needed_by, failures: explainer.failures(&verdict) }
    };
    Ok(keys.iter().map(story).collect())
}

struct Explainer<'a> {
    places: &'a Places<'a>,
    db: Database<'a>,
    key: Name,
}

/// Each id once, in an order that is the same in every run.
fn order(id: Name) -> impl Ord {
    (without_version(id.as_str()), id.as_str())
}

fn sorted(ids: impl Iterator<Item = Name>) -> Vec<Name> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_by_cached_key(|id| order(*id));
    ids.dedup();
    ids
}

impl Explainer<'_> {
    /// Without the graphs that `--app` leaves out.
    fn picked(&self, graphs: impl Iterator<Item = Name>) -> Vec<Name> {
        sorted(graphs.filter(|&graph| !self.places.graph_names(graph).is_empty()))
    }

    fn things(&self, ids: impl Iterator<Item = Name>) -> Vec<Thing> {
        Vec::from_iter(ids.map(|id| self.places.thing(id)).collect::<BTreeSet<_>>())
    }

    fn providers(&self) -> Vec<Provider> {
        let mut alike = BTreeMap::<Provider, BTreeSet<_>>::new();
        for definition in sorted(self.db.why_definition().with_key(self.key).map(|row| row.definition)) {
            let graphs = self.picked(self.db.why_loaded().with_definition(definition).map(|row| row.graph));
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
        let kind = self.db.definition().with_definition(definition).next().map(|row| row.kind.to_string());
        let scope = self.db.scope().with_definition(definition).map(|row| row.scope.as_str()).min();
        Provider {
            state: State::Unloaded,
            definition: self.places.thing(definition),
            kind: kind.unwrap_or_default(),
            scope: scope.filter(|&scope| scope != ROOT).map(readable_key),
            modules: self.things(self.db.why_module().with_definition(definition).map(|row| row.module)),
            loaded_through: Vec::new(),
            overrides: Vec::new(),
            overridden_by: Vec::new(),
            needs: self.db.requires().with_consumer(definition).map(|row| readable_key(row.key.as_str())).collect(),
            applications: Vec::new(),
        }
    }

    fn wins(&self, definition: Name, graph: Name) -> bool {
        self.db.why_winner().contains(WhyWinner { definition, key: self.key, graph })
    }

    fn loaded_provider(&self, definition: Name, graph: Name) -> Provider {
        let overrides = || self.db.why_override().with_key(self.key).filter(|row| row.graph == graph);
        let instances = self.db.why_loaded().with_definition(definition).filter(|row| row.graph == graph);
        let includes = ways(self.db.why_include().with_graph(graph).map(|row| (row.outer, row.inner)));
        let way = includes.nodes_to(sorted(instances.map(|row| row.instance))[0]);
        Provider {
            state: if self.wins(definition, graph) { State::Provides } else { State::Overridden },
            loaded_through: way.into_iter().filter_map(|instance| self.module(instance)).collect(),
            overrides: self.things(overrides().filter(|row| row.winner == definition).map(|row| row.loser)),
            overridden_by: self.things(overrides().filter(|row| row.loser == definition).map(|row| row.winner)),
            ..self.provider(definition)
        }
    }

    /// An instance as the module that someone wrote, or a load call.
    fn module(&self, instance: Name) -> Option<Thing> {
        let written = sorted(self.db.written_as().with_instance(instance).map(|row| row.module)).first().copied();
        Some(self.places.thing(written.unwrap_or(instance))).filter(|thing| thing.location.is_some())
    }

    fn labels(&self, way: Vec<Name>) -> Vec<String> {
        way.into_iter().map(|id| self.places.label(id).to_owned()).collect()
    }

    fn requests(&self, verdict: &Verdict) -> Vec<Request> {
        let (mut requests, mut by_graph) = (BTreeMap::<Thing, Request>::new(), FxHashMap::default());
        for consumer in sorted(self.db.why_request().with_key(self.key).map(|row| row.consumer)) {
            let graphs = self.picked(self.db.why_running().with_consumer(consumer).map(|row| row.graph));
            let own = self.db.why_request().with_consumer(consumer).filter(|row| row.key == self.key);
            for lookup in sorted(own.map(|row| row.lookup)) {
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
                request.remarks.extend(self.db.why_remark().with_lookup(lookup).map(|row| row.remark.to_string()));
                request.applications.extend(graphs.iter().flat_map(|&graph| self.places.graph_names(graph)));
                if let (Some(&graph), []) = (graphs.first(), &request.chain[..]) {
                    let above = || ways(self.db.why_above().with_graph(graph).map(|row| (row.requester, row.needed)));
                    request.chain = self.labels(by_graph.entry(graph).or_insert_with(above).nodes_to(consumer));
                }
            }
        }
        requests.into_values().collect()
    }

    /// The findings about the key, and the errors at a lookup that building it runs.
    fn failures(&self, verdict: &Verdict) -> Vec<Failure> {
        let errors = || verdict.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let mut chains = FxHashMap::default();
        let built = || self.db.why_built().with_key(self.key);
        for graph in errors().next().into_iter().flat_map(|_| self.picked(built().map(|row| row.graph))) {
            let (applications, below) = (self.places.graph_names(graph), self.ways_down(graph));
            for consumer in sorted(built().filter(|row| row.graph == graph).map(|row| row.definition)) {
                let lookups = self.db.requires().with_consumer(consumer).map(|row| row.lookup);
                let locations: Vec<_> = lookups.chain([consumer]).filter_map(|id| self.places.location(id)).collect();
                let is_here = |finding: &&Finding| {
                    locations.contains(&finding.location)
                        && finding.applications.iter().any(|name| applications.contains(&name.as_str()))
                };
                for finding in errors().filter(is_here) {
                    chains.entry(&finding.fingerprint).or_insert_with(|| self.labels(below.nodes_to(consumer)));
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

    fn ways_down(&self, graph: Name) -> Ways<()> {
        let rows = self.db.why_below().with_key(self.key).filter(|row| row.graph == graph);
        ways(rows.filter(|row| !self.wins(row.needed, graph)).map(|row| (row.requester, row.needed)))
    }
}

/// The ways along some requests, each from a requester to what it needs.
fn ways(requests: impl Iterator<Item = (Name, Name)>) -> Ways<()> {
    let edges: Vec<_> = requests.map(|(from, to)| Edge { from, to, data: () }).collect();
    Ways::new(&edges, |one, other| order(one.from).cmp(&order(other.from)))
}
