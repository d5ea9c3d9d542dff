//! Plans one rule as a chain of joins, in the order written.

use super::flow::{Branch, Flow, Origin};
use super::{Graph, Node, NodeId, Planner, Reduction, Transform};
use crate::ir::{Aggregate, Atom, Expression, Fold, Predicate, Rule, Step, Test, Variable};
use crate::record::INLINE;

impl Planner<'_> {
    /// The streams whose sum is the rule's rows.
    pub(super) fn rule(&mut self, rule: &Rule) -> Vec<(NodeId, Transform)> {
        self.graph.blame = Some((rule.relation, rule.span));
        let mut chain = Chain { planner: self, variable_count: rule.variable_count, counts_matter: false };
        let live: Vec<_> = rule.head.iter().flat_map(Expression::variables).collect();
        let mut flow = chain.body(None, &rule.body, &live);
        let columns: Vec<_> = rule.head.iter().map(|value| chain.name(&mut flow, value)).collect();
        let (key, value) = columns.split_at(columns.len().min(INLINE));
        flow.feeds(&mut self.graph, key, value)
    }

    pub(super) fn projections_of(&self, rule: &Rule) -> usize {
        let scans = || rule.body.iter().filter_map(|step| if let Step::Scan(atom) = step { Some(atom) } else { None });
        let is_dropped = |term: &Option<Expression>| match term {
            Some(variable @ Expression::Variable(_)) => !rule.head.contains(variable),
            constant => constant.is_none(),
        };
        let inherited: usize = scans().map(|atom| self.relations[&atom.relation].projections).sum();
        inherited + usize::from(scans().flat_map(|atom| &atom.terms).any(is_dropped))
    }
}

struct Chain<'a, 'b> {
    planner: &'a mut Planner<'b>,
    variable_count: usize,
    /// Within `count` and `sum`, each match must count once.
    counts_matter: bool,
}

/// The rows so far, indexed for a join.
struct Indexed {
    index: NodeId,
    carried: Vec<Variable>,
}

impl Chain<'_, '_> {
    fn fresh(&mut self) -> Variable {
        self.variable_count += 1;
        Variable(self.variable_count - 1)
    }

    fn name(&mut self, flow: &mut Flow, value: &Expression) -> Variable {
        let variable = self.fresh();
        flow.bind(variable, value, self.planner.symbols);
        variable
    }

    /// Continues `flow` through the steps. `wanted` are the variables that are read afterwards.
    fn body(&mut self, flow: Option<Flow>, steps: &[Step], wanted: &[Variable]) -> Flow {
        let (mut flow, steps) = match (flow, steps) {
            (Some(flow), _) => (flow, steps),
            (None, [Step::Scan(first), rest @ ..]) => (self.scan(first, self.counts_matter), rest),
            (None, _) => (Flow::of_relation(self.planner.graph.add(Node::Unit), &[], false), steps),
        };
        for (position, step) in steps.iter().enumerate() {
            let live = || {
                let mut live = wanted.to_vec();
                steps[position + 1..].iter().for_each(|later| later.add_variables(&mut live));
                live
            };
            match step {
                Step::Scan(atom) => flow = self.join(&flow, atom, shared_key(&flow, step), &live()),
                Step::Absent(atom) => flow = self.subtract(&flow, atom, shared_key(&flow, step), &live()),
                Step::Aggregate(aggregate) => flow = self.aggregate(&flow, aggregate, &live()),
                Step::Test(test) => flow.test(test, self.planner.symbols),
                Step::Bind(variable, value) => flow.bind(*variable, value, self.planner.symbols),
            }
        }
        flow
    }

    /// The rows that fit an atom's constants and repeated variables.
    fn scan(&mut self, atom: &Atom, as_set: bool) -> Flow {
        let (mut columns, mut tests) = (Vec::new(), Vec::new());
        for term in &atom.terms {
            if let Some(Expression::Variable(variable)) = term
                && !columns.contains(variable)
            {
                columns.push(*variable);
                continue;
            }
            let column = self.fresh();
            columns.push(column);
            tests.extend(term.clone().map(|term| [Expression::Variable(column), term]));
        }
        let stream =
            if as_set { self.planner.set_of(atom.relation) } else { self.planner.relations[&atom.relation].node };
        let mut flow = Flow::of_relation(stream, &columns, self.planner.program.relation(atom.relation).is_input);
        for operands in tests {
            flow.test(&Test { predicate: Predicate::Equal, negated: false, operands }, self.planner.symbols);
        }
        flow
    }

    fn index(&mut self, flow: &Flow, key: &[Variable], live: &[Variable]) -> Indexed {
        let carried = flow.carried(key, live);
        let graph = &mut self.planner.graph;
        let mut stream = flow.stream(graph, key, &carried);
        if key.is_empty() && carried.is_empty() && !self.counts_matter {
            stream = graph.distinct(stream);
        }
        Indexed { index: graph.add(Node::Arrange(stream)), carried }
    }

    fn join(&mut self, flow: &Flow, atom: &Atom, key: Vec<Variable>, live: &[Variable]) -> Flow {
        let left = self.index(flow, &key, live);
        let rows = self.scan(atom, self.counts_matter);
        let right = self.index(&rows, &key, live);
        let origin = Origin::Join { left: left.index, right: right.index, negated: false };
        Flow::new(vec![Branch::new(origin, [&key, &left.carried, &right.carried])])
    }

    fn subtract(&mut self, flow: &Flow, atom: &Atom, key: Vec<Variable>, live: &[Variable]) -> Flow {
        let left = self.index(flow, &key, live);
        let rows = self.scan(atom, false);
        let graph = &mut self.planner.graph;
        let keys = rows.stream(graph, &key, &[]);
        let origins = if graph.is_in_loop(left.index) {
            // All rows, minus those that join.
            let keys = graph.distinct(keys);
            let matched = Origin::Join { left: left.index, right: graph.add(Node::Arrange(keys)), negated: true };
            vec![Origin::Stream(graph.add(Node::Flatten(left.index))), matched]
        } else {
            vec![Origin::Antijoin { left: left.index, right: graph.add(Node::Arrange(keys)) }]
        };
        Flow::new(origins.into_iter().map(|origin| Branch::new(origin, [&key, &left.carried, &[]])).collect())
    }

    fn aggregate(&mut self, flow: &Flow, aggregate: &Aggregate, live: &[Variable]) -> Flow {
        let group = &aggregate.group[..];
        let left = self.index(flow, group, live);
        let unmatched = |graph: &mut Graph| {
            Branch::new(Origin::Stream(graph.add(Node::Flatten(left.index))), [group, &left.carried, &[]])
        };
        let seeds = (!aggregate.stands_alone).then(|| {
            let groups =
                Flow::new(vec![unmatched(&mut self.planner.graph)]).stream(&mut self.planner.graph, group, &[]);
            Flow::new(vec![Branch::new(Origin::Stream(self.planner.graph.distinct(groups)), [group, &[], &[]])])
        });
        let reduction = match aggregate.fold {
            Fold::Count | Fold::Sum => Reduction::Sum,
            Fold::Min => Reduction::Min(aggregate.order),
            Fold::Max => Reduction::Max(aggregate.order),
        };
        self.counts_matter = reduction == Reduction::Sum;
        let mut matches = self.body(seeds, &aggregate.body, &[group, &aggregate.target.variables()].concat());
        self.counts_matter = false;
        let target = self.name(&mut matches, &aggregate.target);
        let graph = &mut self.planner.graph;
        let targets = matches.stream(graph, group, &[target]);
        let targets = graph.add(Node::Arrange(targets));
        let origin =
            Origin::Join { left: left.index, right: graph.add(Node::Reduce(targets, reduction)), negated: false };
        let mut branches = vec![Branch::new(origin, [group, &left.carried, &[aggregate.result]])];
        if reduction == Reduction::Sum {
            let mut unmatched = unmatched(graph);
            unmatched.bind(aggregate.result, &Expression::Number(0), self.planner.symbols);
            branches.push(unmatched);
        }
        Flow::new(branches)
    }
}

/// The variables of an atom that are already bound, in the order of its columns.
fn shared_key(flow: &Flow, atom: &Step) -> Vec<Variable> {
    let mut key = Vec::new();
    for variable in atom.variables() {
        if flow.binds(variable) && !key.contains(&variable) {
            key.push(variable);
        }
    }
    key
}
