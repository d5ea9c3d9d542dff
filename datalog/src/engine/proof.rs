//! Finds a derivation of a row by searching back from it, so that the dataflow need not record any.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Engine;
use super::search::{Match, Search};
use crate::ir::{Algorithm, Definition, Operator, Rule, Step};
use crate::{RelationId, Row, Span, Value};

/// Why a row holds.
#[derive(Clone, Debug)]
pub struct Proof {
    pub relation: RelationId,
    pub row: Row,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    /// The caller inserted it.
    Input,
    /// The rule, fact or `.operator` at this place gives it.
    Rule { span: Span, premises: Vec<Premise> },
}

#[derive(Clone, Debug)]
pub enum Premise {
    Holds(Arc<Proof>),
    /// No row matches. `None` is a wildcard.
    Absent {
        relation: RelationId,
        pattern: Vec<Option<Value>>,
    },
    /// The aggregate at this place has this value.
    Aggregate {
        span: Span,
        value: Value,
    },
}

impl Drop for Proof {
    /// A long chain of includes makes a proof too deep to free by recursion.
    fn drop(&mut self) {
        let take = |proof: &mut Proof| match &mut proof.reason {
            Reason::Input => Vec::new(),
            Reason::Rule { premises, .. } => std::mem::take(premises),
        };
        let mut pending = take(self);
        while let Some(premise) = pending.pop() {
            if let Premise::Holds(proof) = premise {
                pending.extend(Arc::into_inner(proof).as_mut().map(take).unwrap_or_default());
            }
        }
    }
}

type Fact = (RelationId, Row);

/// One way to derive a fact from others that hold.
struct Inference {
    conclusion: Fact,
    span: Span,
    grounds: Vec<Ground>,
}

enum Ground {
    Fact(Fact),
    Settled(Premise),
}

/// Explores breadth first. A fact is proven once all the grounds of one inference are, so no proof is circular.
struct Prover<'a> {
    engine: &'a Engine,
    search: Search<'a>,
    proofs: FxHashMap<Fact, Arc<Proof>>,
    /// For each fact that was reached and is not yet proven, inferences that wait for it.
    waiting: FxHashMap<Fact, Vec<Inference>>,
    unexplored: VecDeque<Fact>,
}

impl Engine {
    /// A derivation of a row as of the last commit, if it holds. Needs [`Options::keep_intermediates`](crate::Options).
    pub fn prove(&self, relation: RelationId, row: &[Value]) -> Option<Arc<Proof>> {
        let goal = (relation, Row::new(row));
        let unexplored = self.contains(relation, row).then_some(goal).into_iter().collect();
        let waiting = FxHashMap::from_iter([(goal, Vec::new())]);
        let mut prover =
            Prover { engine: self, search: Search::new(self), proofs: FxHashMap::default(), waiting, unexplored };
        while !prover.proofs.contains_key(&goal) {
            let fact = prover.unexplored.pop_front()?;
            prover.explore(fact);
        }
        prover.proofs.remove(&goal)
    }
}

impl Prover<'_> {
    fn explore(&mut self, fact: Fact) {
        let mut ready = match self.engine.program.definition(fact.0) {
            Definition::Input => self.conclude(fact, Reason::Input),
            Definition::Operator(operator) => vec![self.operator_inference(fact, operator)],
            Definition::Rules(rules) => rules.iter().flat_map(|rule| self.rule_inferences(fact, rule)).collect(),
        };
        ready.reverse();
        while let Some(inference) = ready.pop() {
            if self.proofs.contains_key(&inference.conclusion) {
                continue;
            }
            let open: Vec<Fact> = inference.facts().filter(|ground| !self.proofs.contains_key(ground)).collect();
            for &ground in &open {
                self.waiting.entry(ground).or_insert_with(|| {
                    self.unexplored.push_back(ground);
                    Vec::new()
                });
            }
            if let Some(ground) = open.first() {
                self.waiting.entry(*ground).or_default().push(inference);
                continue;
            }
            let premises = inference.grounds.into_iter().map(|ground| match ground {
                Ground::Fact(fact) => Premise::Holds(self.proofs[&fact].clone()),
                Ground::Settled(premise) => premise,
            });
            let reason = Reason::Rule { span: inference.span, premises: premises.collect() };
            ready.extend(self.conclude(inference.conclusion, reason));
        }
    }

    /// Records a proof, and gives the inferences that waited for it.
    fn conclude(&mut self, fact: Fact, reason: Reason) -> Vec<Inference> {
        self.proofs.insert(fact, Arc::new(Proof { relation: fact.0, row: fact.1, reason }));
        self.waiting.remove(&fact).unwrap_or_default()
    }

    fn rule_inferences(&mut self, conclusion: Fact, rule: &Rule) -> Vec<Inference> {
        let grounds = |search: &Search, found: &Match| {
            let ground = |(position, step): (usize, &Step)| match step {
                Step::Scan(atom) => Some(Ground::Fact((atom.relation, found.rows[position]))),
                Step::Absent(atom) => Some(Ground::Settled(Premise::Absent {
                    relation: atom.relation,
                    pattern: search.pattern(atom, found),
                })),
                Step::Aggregate(aggregate) => Some(Ground::Settled(Premise::Aggregate {
                    span: aggregate.span,
                    value: found.values[aggregate.result.0],
                })),
                Step::Test(_) | Step::Bind(..) => None,
            };
            rule.body.iter().enumerate().filter_map(ground).collect()
        };
        let mut matches = self.search.derivations(rule, &conclusion.1);
        // Tables have no order, and symbols' numbers differ between runs.
        matches.sort_by_cached_key(|found| self.search.texts(rule, found));
        matches
            .iter()
            .map(|found| Inference { conclusion, span: rule.span, grounds: grounds(&self.search, found) })
            .collect()
    }

    /// An operator's row rests on a shortest path of edges: from the node to itself, or from the root to the node.
    fn operator_inference(&self, conclusion: Fact, operator: &Operator) -> Inference {
        let width = operator.group_width;
        let (group, end) = (&conclusion.1[..width], conclusion.1[width]);
        let start = if operator.algorithm == Algorithm::Cycles { end } else { group[width - 1] };
        let mut reached_by = FxHashMap::<Value, Row>::default();
        let mut queue = VecDeque::from([start]);
        while let Some(node) = queue.pop_front().filter(|_| !reached_by.contains_key(&end)) {
            let mut edges: Vec<_> =
                self.engine.rows_where(operator.edges, width, node).filter(|edge| edge.starts_with(group)).collect();
            edges.sort_by_key(|edge| self.engine.symbols.resolve(edge[width + 1]));
            for edge in edges {
                reached_by.entry(edge[width + 1]).or_insert_with(|| {
                    queue.push_back(edge[width + 1]);
                    *edge
                });
            }
        }
        let last = reached_by.get(&end).filter(|_| operator.algorithm == Algorithm::Cycles || end != start);
        let path = std::iter::successors(last, |edge| reached_by.get(&edge[width]).filter(|_| edge[width] != start));
        let mut grounds: Vec<_> = path.map(|edge| Ground::Fact((operator.edges, *edge))).collect();
        grounds.reverse();
        Inference { conclusion, span: operator.span, grounds }
    }
}

impl Inference {
    fn facts(&self) -> impl Iterator<Item = Fact> {
        self.grounds.iter().filter_map(|ground| if let Ground::Fact(fact) = ground { Some(*fact) } else { None })
    }
}
