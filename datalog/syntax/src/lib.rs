//! Datalog text to a syntax tree, with no knowledge of what names mean.

mod clause;
mod declaration;
mod diagnostic;
mod lexer;
mod parser;
mod rust;

pub use diagnostic::{Diagnostic, Label, Severity, Source, SourceId, Span};
pub use rust::declarations_as_rust;

use parser::Parser;
use smol_str::SmolStr;

/// The items of one source, or its first syntax error.
pub fn parse(source: SourceId, text: &str) -> Result<Vec<Item>, Diagnostic> {
    Parser::new(source, text)?.items()
}

/// The bodies of the rules that a goal stands for: one for each alternative.
pub fn parse_goal(source: SourceId, text: &str) -> Result<Vec<Vec<Condition>>, Diagnostic> {
    Parser::new(source, text)?.goal()
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

pub enum Item {
    Type { name: Name, parent: Name, doc: String },
    Constant { name: Name, value: Literal, doc: String },
    Declaration(Declaration),
    Input(Name),
    Operator { output: Name, operator: Name, input: Name, span: Span },
    Clause(Clause),
}

pub struct Declaration {
    pub name: Name,
    pub doc: String,
    pub attributes: Vec<Attribute>,
    /// Each column's name and type.
    pub columns: Vec<(Name, Name)>,
}

/// `@name` or `@name(arguments)` before a `.decl`. Its meaning is the caller's, except for `@public`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub span: Span,
    pub arguments: Vec<Argument>,
}

/// `value` or `name = value`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Literal,
    /// The value alone, with its quotes.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Text(String),
    Number(i32),
    Identifier(String),
}

/// A rule, or with no conditions a fact.
pub struct Clause {
    pub head: Atom,
    pub body: Vec<Condition>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub name: Name,
    pub arguments: Vec<Expression>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Condition {
    /// A relation or a built-in test.
    Atom {
        atom: Atom,
        negated: bool,
    },
    Comparison {
        left: Expression,
        operator: Comparator,
        right: Expression,
    },
    Aggregate(Aggregate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Count,
    Sum,
    Min,
    Max,
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub result: Expression,
    pub fold: Fold,
    pub target: Option<Expression>,
    pub body: Vec<Condition>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Form {
    Variable(SmolStr),
    Wildcard,
    /// `$NAME`, without its sign.
    Constant(Name),
    Number(i32),
    Text(String),
    /// A function, or an arithmetic operator named by its sign.
    Call(Name, Vec<Expression>),
}

/// One occurrence of a variable.
pub type Mention<'a> = (&'a str, Span);

impl Expression {
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        mentions_in(std::slice::from_ref(self))
    }
}

impl Atom {
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        mentions_in(&self.arguments)
    }
}

fn mentions_in(expressions: &[Expression]) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    for expression in expressions {
        match &expression.form {
            Form::Variable(name) => found.push((name.as_str(), expression.span)),
            Form::Call(_, arguments) => found.extend(mentions_in(arguments)),
            Form::Wildcard | Form::Constant(_) | Form::Number(_) | Form::Text(_) => {}
        }
    }
    found
}

impl Condition {
    /// The variables outside an aggregate's braces and target.
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        match self {
            Self::Atom { atom, .. } => atom.mentions(),
            Self::Comparison { left, right, .. } => [left.mentions(), right.mentions()].concat(),
            Self::Aggregate(aggregate) => aggregate.result.mentions(),
        }
    }
}

impl Aggregate {
    pub fn inner_mentions(&self) -> Vec<Mention<'_>> {
        let target = self.target.iter().flat_map(Expression::mentions);
        target.chain(self.body.iter().flat_map(Condition::mentions)).collect()
    }
}
