//! Checked rules to a graph of dataflow nodes, in which equal parts are shared.
//!
//! Streams are bags: a row holds while its count is not zero. Counts are reduced to one only where they matter.

mod flow;
mod graph;
mod recursion;
mod rule;
mod transform;

pub use graph::{Graph, Node, NodeId, Reduction};
pub use recursion::Recursion;
pub use transform::{Operation, Transform};

use rustc_hash::FxHashMap;

use crate::ir::{Definition, Operator, Rule, Stratum};
use crate::{Program, RelationId, Symbols};

/// How many projections may follow one another before counts, which each multiplies, are reduced to one.
const PROJECTION_LIMIT: usize = 3;

/// About how many nodes a relation needs.
const NODES_PER_RELATION: usize = 12;

pub struct Plan {
    pub graph: Graph,
    pub outputs: Vec<(RelationId, NodeId)>,
}

/// The stream of a relation.
#[derive(Clone, Copy)]
struct Planned {
    node: NodeId,
    /// The projections since counts were last all one. Zero for a set.
    projections: usize,
}

struct Planner<'a> {
    program: &'a Program,
    symbols: &'a dyn Symbols,
    graph: Graph,
    relations: FxHashMap<RelationId, Planned>,
}

impl Plan {
    pub fn new(program: &Program, outputs: &[RelationId], symbols: &dyn Symbols) -> Self {
        let needed = program.needed_for(outputs);
        let graph = Graph::with_capacity(needed.iter().filter(|is_needed| **is_needed).count() * NODES_PER_RELATION);
        let mut planner = Planner { program, symbols, graph, relations: FxHashMap::default() };
        for Stratum { relations, is_recursive } in program.strata() {
            match relations[0] {
                first if !needed[first.index()] => {}
                _ if *is_recursive => planner.recursion(relations),
                only => planner.relation(only),
            }
        }
        let outputs = outputs.iter().map(|id| (*id, planner.relations[id].node)).collect();
        Self { graph: planner.graph, outputs }
    }

    /// For each node, whether anything but an index reads it.
    pub fn read_as_streams(&self) -> Vec<bool> {
        let mut is_read = vec![false; self.graph.entries.len()];
        for entry in &self.graph.entries {
            match &entry.node {
                Node::Union(feeds) => feeds.iter().for_each(|(input, _)| is_read[input.0] = true),
                Node::Algorithm { edges, .. } => is_read[edges.0] = true,
                _ => {}
            }
        }
        self.outputs.iter().for_each(|(_, output)| is_read[output.0] = true);
        is_read
    }
}

impl Planner<'_> {
    fn relation(&mut self, id: RelationId) {
        self.graph.blame = Some((id, self.program.relation(id).span));
        let planned = match self.program.definition(id) {
            Definition::Input => Planned { node: self.graph.add(Node::Input(id)), projections: 0 },
            Definition::Operator(Operator { algorithm, edges, group_width, .. }) => {
                let edges = self.set_of(*edges);
                let node = self.graph.add(Node::Algorithm { algorithm: *algorithm, edges, group_width: *group_width });
                Planned { node, projections: 0 }
            }
            Definition::Rules(rules) => {
                let bag = self.union_of(rules);
                // Relations this narrow are mostly flags. Each change of a flag's count would redo all its joins.
                let limit = if self.program.relation(id).columns.len() <= 1 { 1 } else { PROJECTION_LIMIT };
                if bag.projections < limit {
                    bag
                } else {
                    Planned { node: self.graph.distinct(bag.node), projections: 0 }
                }
            }
        };
        self.relations.insert(id, planned);
    }

    fn recursion(&mut self, relations: &[RelationId]) {
        for &id in relations {
            self.graph.blame = Some((id, self.program.relation(id).span));
            self.relations.insert(id, Planned { node: self.graph.add(Node::Variable(id)), projections: 0 });
        }
        let mut equations = Vec::new();
        for id in relations {
            let Definition::Rules(rules) = self.program.definition(*id) else { unreachable!("only rules recurse") };
            let bag = self.union_of(rules).node;
            equations.push((self.relations[id].node, self.graph.distinct(bag)));
        }
        self.graph.add(Node::Loop(equations));
        for id in relations {
            let node = self.graph.add(Node::Fixpoint(self.relations[id].node));
            self.relations.insert(*id, Planned { node, projections: 0 });
        }
    }

    fn union_of(&mut self, rules: &[Rule]) -> Planned {
        let mut feeds = Vec::new();
        let mut projections = usize::from(rules.len() > 1);
        for rule in rules {
            feeds.extend(self.rule(rule));
            projections = projections.max(self.projections_of(rule));
        }
        Planned { node: self.graph.union(feeds), projections }
    }

    /// A relation's stream with every count one.
    fn set_of(&mut self, id: RelationId) -> NodeId {
        match self.relations[&id] {
            Planned { node, projections: 0 } => node,
            Planned { node, .. } => self.graph.distinct(node),
        }
    }
}
