//! The matches of a rule's first steps, before it is known which key the next operator needs.

use rustc_hash::FxHashMap;

use super::{Graph, Node, NodeId, Operation, Transform};
use crate::Symbols;
use crate::ir::{Expression, Test, Variable};
use crate::record::INLINE;

#[derive(Clone, Copy)]
pub enum Origin {
    Stream(NodeId),
    Join { left: NodeId, right: NodeId, negated: bool },
    Antijoin { left: NodeId, right: NodeId },
}

/// An operator whose transform is still being written.
#[derive(Clone)]
pub struct Branch {
    origin: Origin,
    transform: Transform,
    registers: FxHashMap<Variable, usize>,
}

impl Branch {
    /// `parts` names the columns of the key and the values.
    pub fn new(origin: Origin, parts: [&[Variable]; 3]) -> Self {
        let transform = Transform { widths: parts.map(<[_]>::len), ..Transform::default() };
        Self { origin, transform, registers: parts.into_iter().flatten().copied().zip(0..).collect() }
    }

    fn on_registers(&self, expression: &Expression, symbols: &dyn Symbols) -> Expression {
        match expression {
            Expression::Variable(variable) => Expression::Variable(Variable(self.registers[variable])),
            Expression::Number(number) => Expression::Number(*number),
            Expression::Text(text) => Expression::Number(symbols.intern(text) as i32),
            Expression::Call(function, arguments) => Expression::Call(
                *function,
                arguments.iter().map(|argument| self.on_registers(argument, symbols)).collect(),
            ),
        }
    }

    pub fn bind(&mut self, variable: Variable, value: &Expression, symbols: &dyn Symbols) {
        let register = match self.on_registers(value, symbols) {
            Expression::Variable(register) => register.0,
            computed => {
                self.transform.operations.push(Operation::Push(computed));
                self.transform.register_count() - 1
            }
        };
        self.registers.insert(variable, register);
    }

    /// A stream, and what is left to do to it.
    fn feed(&self, graph: &mut Graph, key: &[Variable], value: &[Variable]) -> (NodeId, Transform) {
        let registers = |variables: &[Variable]| variables.iter().map(|variable| self.registers[variable]).collect();
        let (widths, operations) = (self.transform.widths, self.transform.operations.clone());
        let transform = Transform { widths, operations, key: registers(key), value: registers(value) };
        let operator = match self.origin {
            Origin::Stream(stream) => return (stream, transform),
            Origin::Join { left, right, negated } => Node::Join { left, right, negated, transform: transform.into() },
            Origin::Antijoin { left, right } => Node::Antijoin { left, right, transform: transform.into() },
        };
        (graph.add(operator), Transform::identity(key.len(), value.len()))
    }
}

/// The sum of some branches that bind the same variables.
#[derive(Clone)]
pub struct Flow {
    branches: Vec<Branch>,
    /// Whether it is just the rows of an input, whose first column is usually an id.
    is_whole_input: bool,
}

impl Flow {
    pub fn new(branches: Vec<Branch>) -> Self {
        Self { branches, is_whole_input: false }
    }

    pub fn of_relation(stream: NodeId, columns: &[Variable], is_input: bool) -> Self {
        let (key, value) = columns.split_at(columns.len().min(INLINE));
        Self { branches: vec![Branch::new(Origin::Stream(stream), [key, value, &[]])], is_whole_input: is_input }
    }

    pub fn binds(&self, variable: Variable) -> bool {
        self.branches[0].registers.contains_key(&variable)
    }

    pub fn bind(&mut self, variable: Variable, value: &Expression, symbols: &dyn Symbols) {
        self.is_whole_input = false;
        self.branches.iter_mut().for_each(|branch| branch.bind(variable, value, symbols));
    }

    pub fn test(&mut self, test: &Test, symbols: &dyn Symbols) {
        self.is_whole_input = false;
        for branch in &mut self.branches {
            let operands = test.operands.each_ref().map(|operand| branch.on_registers(operand, symbols));
            branch.transform.operations.push(Operation::Test(Test { operands, ..*test }));
        }
    }

    /// The columns that an index on `key` should hold for later steps to have `live`, in an order that rules share.
    pub fn carried(&self, key: &[Variable], live: &[Variable]) -> Vec<Variable> {
        let registers = &self.branches[0].registers;
        let mut rest: Vec<_> = registers.keys().copied().filter(|variable| !key.contains(variable)).collect();
        rest.sort_by_key(|variable| (registers[variable], *variable));
        let needed: Vec<_> = rest.iter().copied().filter(|variable| live.contains(variable)).collect();
        // With its id kept, dropping columns would merge few rows, so one index with them all serves every rule.
        let keeps_id = key.iter().chain(&needed).any(|variable| registers[variable] == 0);
        if self.is_whole_input && keeps_id && !needed.is_empty() && rest.len() <= INLINE { rest } else { needed }
    }

    pub fn feeds(&self, graph: &mut Graph, key: &[Variable], value: &[Variable]) -> Vec<(NodeId, Transform)> {
        self.branches.iter().map(|branch| branch.feed(graph, key, value)).collect()
    }

    pub fn stream(&self, graph: &mut Graph, key: &[Variable], value: &[Variable]) -> NodeId {
        let feeds = self.feeds(graph, key, value);
        graph.union(feeds)
    }
}
