//! Checked rules, with names resolved and bodies in the order of evaluation. Public for other evaluators.

pub use crate::builtin::{Evaluator, NoValue};
pub use crate::syntax::Fold;
use crate::{RelationId, Span};

/// A variable of one rule, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    Variable(Variable),
    Number(i32),
    Text(String),
    Call(Function, Vec<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Cat,
    Strlen,
    Substr,
    ToString,
    Lower,
    AfterFirst,
    BeforeFirst,
    AfterLast,
    BeforeLast,
    EditDistance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Equal,
    Less(Order),
    Contains,
    StartsWith,
    EndsWith,
    Glob,
    Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Numeric,
    Textual,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub predicate: Predicate,
    pub negated: bool,
    pub operands: [Expression; 2],
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub relation: RelationId,
    /// Variables and constants, never calls. `None` is a wildcard.
    pub terms: Vec<Option<Expression>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub fold: Fold,
    pub order: Order,
    /// Unbound until this step.
    pub result: Variable,
    /// What is folded, for each match of the body. For `count` it is 1.
    pub target: Expression,
    /// The variables that the body shares with the rule.
    pub group: Vec<Variable>,
    /// Whether the body's own atoms bind the whole group, so that it can run apart from the rule.
    pub stands_alone: bool,
    pub body: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Step {
    Scan(Atom),
    Absent(Atom),
    Test(Test),
    /// Gives the variable this value. If the caller bound it already, the two must be equal.
    Bind(Variable, Expression),
    Aggregate(Aggregate),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub relation: RelationId,
    pub head: Vec<Expression>,
    pub body: Vec<Step>,
    pub variable_count: usize,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Algorithm {
    Cycles,
    Preorder,
}

#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub algorithm: Algorithm,
    pub edges: RelationId,
    /// How many leading columns of the edges tell one graph from another.
    pub group_width: usize,
    pub span: Span,
}

/// Where the rows of a relation come from.
#[derive(Clone, Debug)]
pub enum Definition {
    Input,
    Rules(Vec<Rule>),
    Operator(Operator),
}

/// How a definition reads a relation. Only `Positive` may take part in a recursion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Positive,
    Negated,
    Aggregated,
    Operator,
}

#[derive(Clone, Copy, Debug)]
pub struct Dependency {
    pub relation: RelationId,
    pub reading: Reading,
    pub span: Span,
}

/// Relations that are computed together.
#[derive(Clone, Debug)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
    pub is_recursive: bool,
}

impl Expression {
    pub fn variables(&self) -> Vec<Variable> {
        let mut found = Vec::new();
        self.add_variables(&mut found);
        found
    }

    fn add_variables(&self, found: &mut Vec<Variable>) {
        match self {
            Self::Variable(variable) => found.push(*variable),
            Self::Call(_, arguments) => arguments.iter().for_each(|argument| argument.add_variables(found)),
            Self::Number(_) | Self::Text(_) => {}
        }
    }
}

impl Step {
    /// The variables of the rule that this step reads or binds.
    pub fn variables(&self) -> Vec<Variable> {
        let mut found = Vec::new();
        self.add_variables(&mut found);
        found
    }

    pub(crate) fn add_variables(&self, found: &mut Vec<Variable>) {
        match self {
            Self::Scan(atom) | Self::Absent(atom) => atom.terms.iter().flatten().for_each(|it| it.add_variables(found)),
            Self::Test(test) => test.operands.iter().for_each(|operand| operand.add_variables(found)),
            Self::Bind(variable, value) => {
                found.push(*variable);
                value.add_variables(found);
            }
            Self::Aggregate(aggregate) => found.extend([&aggregate.result].into_iter().chain(&aggregate.group)),
        }
    }

    fn dependencies(&self) -> Vec<Dependency> {
        let read = |atom: &Atom, reading| vec![Dependency { relation: atom.relation, reading, span: atom.span }];
        match self {
            Self::Scan(atom) => read(atom, Reading::Positive),
            Self::Absent(atom) => read(atom, Reading::Negated),
            Self::Test(_) | Self::Bind(..) => Vec::new(),
            Self::Aggregate(aggregate) => (aggregate.body.iter().flat_map(Self::dependencies))
                .map(|inner| Dependency { reading: Reading::Aggregated, ..inner })
                .collect(),
        }
    }
}

impl Definition {
    pub fn dependencies(&self) -> Vec<Dependency> {
        match self {
            Self::Input => Vec::new(),
            Self::Rules(rules) => rules.iter().flat_map(|rule| &rule.body).flat_map(Step::dependencies).collect(),
            Self::Operator(Operator { edges, span, .. }) => {
                vec![Dependency { relation: *edges, reading: Reading::Operator, span: *span }]
            }
        }
    }
}
