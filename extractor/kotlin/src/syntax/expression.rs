//! Expressions and statements. Parentheses, `!!` and labels on statements leave no node.

use super::{Annotation, Declaration, Span, TypeRef};
use crate::Name;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    pub fn as_call(&self) -> Option<&Call> {
        match &self.kind {
            ExprKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// It is a `throw`, or a call of `error` or `TODO`.
    pub fn throws(&self) -> bool {
        match &self.kind {
            ExprKind::Call(call) => call.receiver.is_none() && matches!(call.name.as_str(), "error" | "TODO"),
            kind => matches!(kind, ExprKind::Jump(Some(_))),
        }
    }

    /// It ends by returning, throwing or jumping.
    pub fn leaves(&self) -> bool {
        match &self.kind {
            ExprKind::Block(statements) => statements.last().is_some_and(Self::leaves),
            ExprKind::Return { .. } | ExprKind::Jump(_) => true,
            _ => self.throws(),
        }
    }

    pub(super) fn into_statements(self) -> Vec<Expr> {
        match self.kind {
            ExprKind::Block(statements) => statements,
            _ => vec![self],
        }
    }
}

#[derive(Debug)]
pub enum ExprKind {
    Name(Name),
    /// `this` or `this@label`.
    This(Option<Name>),
    Super,
    Null,
    Boolean(bool),
    /// A number or a character, with its class, such as `kotlin.Long`. Its text is the span's.
    Literal(Name),
    Text(Vec<TextPart>),
    /// `a.b` or `a?.b`.
    Member {
        receiver: Box<Expr>,
        name: Name,
    },
    /// A call by name: `f()`, `a.f()`, `a?.f { }`, the infix `a f b`, and Java's `new a.B()`.
    Call(Box<Call>),
    /// A call of any other expression: `f()()`.
    Invoke {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    Index {
        receiver: Box<Expr>,
        indices: Vec<Expr>,
    },
    /// `::f` or `a::f`. Type arguments of the receiver are dropped.
    Reference {
        receiver: Option<Box<Expr>>,
        name: Name,
    },
    /// `a.B::class`. Java's `B.class` is the member `java` of this.
    ClassLiteral(Box<Expr>),
    /// Also an anonymous function, and Java's lambda.
    Lambda(Box<Lambda>),
    /// `object : A { }` or Java's anonymous class, named `<anonymous>`.
    Object(Box<Declaration>),
    /// `[a, b]` in an annotation, or Java's array initializer.
    Array(Vec<Expr>),
    /// `as` or `as?`.
    Cast {
        value: Box<Expr>,
        target: Box<TypeRef>,
    },
    /// `is` or `!is`.
    TypeTest {
        value: Box<Expr>,
        target: Box<TypeRef>,
        negated: bool,
    },
    Binary {
        operator: Operator,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `!a` is [`Operator::Test`]; `-a` and `a++` are [`Operator::Arithmetic`].
    Unary {
        operator: Operator,
        operand: Box<Expr>,
    },
    /// `a = b`, or with an operator `a += b`.
    Assign {
        target: Box<Expr>,
        operator: Option<Operator>,
        value: Box<Expr>,
    },
    /// `if`, `when`, and Java's `switch` and `? :`.
    Choice(Box<Choice>),
    Try {
        body: Box<Expr>,
        catches: Vec<Catch>,
        finally: Option<Box<Expr>>,
    },
    For {
        bindings: Vec<Binding>,
        destructures: bool,
        sequence: Box<Expr>,
        body: Box<Expr>,
    },
    /// `while`, `do`, and Java's counting `for`.
    While {
        condition: Box<Expr>,
        body: Box<Expr>,
    },
    Return {
        label: Option<Name>,
        value: Option<Box<Expr>>,
    },
    /// `throw` with its value, or `break` or `continue`.
    Jump(Option<Box<Expr>>),
    Block(Vec<Expr>),
    Variable(Box<Variable>),
    /// A local function, class or typealias.
    Declaration(Box<Declaration>),
    Annotated {
        annotations: Vec<Annotation>,
        value: Box<Expr>,
    },
    /// Text that did not parse, as small a piece as can be told. The statements around it are kept.
    Unparsed,
}

impl ExprKind {
    pub(super) fn at(self, span: Span) -> Expr {
        Expr { kind: self, span }
    }

    pub(super) fn unary(symbol: &str, operand: Expr) -> Self {
        let operator = if symbol == "!" { Operator::Test } else { Operator::Arithmetic };
        Self::Unary { operator, operand: Box::new(operand) }
    }

    pub(super) fn binary(left: Expr, symbol: &str, right: Expr) -> Self {
        Self::Binary { operator: Operator::of(symbol), left: Box::new(left), right: Box::new(right) }
    }

    pub(super) fn assignment(target: Expr, symbol: &str, value: Expr) -> Self {
        let operator = (symbol != "=").then(|| Operator::of(symbol));
        Self::Assign { target: Box::new(target), operator, value: Box::new(value) }
    }
}

#[derive(Debug)]
pub enum TextPart {
    /// With its escapes decoded.
    Literal(String),
    Value(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Plus,
    Minus,
    Elvis,
    Equal,
    NotEqual,
    /// Any other operator that gives a Boolean.
    Test,
    Range,
    /// Any other operator.
    Arithmetic,
}

impl Operator {
    /// The operator that a symbol is, or that it applies before it assigns.
    pub(super) fn of(symbol: &str) -> Self {
        match symbol {
            "+" | "+=" => Self::Plus,
            "-" | "-=" => Self::Minus,
            "?:" => Self::Elvis,
            "==" | "===" => Self::Equal,
            "!=" | "!==" => Self::NotEqual,
            "&&" | "||" | "<" | ">" | "<=" | ">=" | "in" | "!" => Self::Test,
            ".." | "..<" => Self::Range,
            _ => Self::Arithmetic,
        }
    }
}

#[derive(Debug)]
pub struct Call {
    pub receiver: Option<Expr>,
    /// `a?.f()`.
    pub is_safe: bool,
    pub name: Name,
    pub name_span: Span,
    pub type_arguments: Vec<TypeRef>,
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
    pub spread: bool,
    /// A lambda after the parentheses, which fills the last parameter.
    pub trailing: bool,
}

impl Argument {
    pub(super) fn positional(value: Expr) -> Self {
        Self { name: None, value, spread: false, trailing: false }
    }
}

#[derive(Debug)]
pub struct Lambda {
    /// An anonymous function or a Java lambda is labelled `<anonymous>`, and so is each `return` that leaves it.
    pub label: Option<Name>,
    /// `None` without an arrow, where `it` may be meant.
    pub parameters: Option<Vec<LambdaParameter>>,
    pub statements: Vec<Expr>,
}

#[derive(Debug)]
pub struct LambdaParameter {
    pub bindings: Vec<Binding>,
    /// Written in parentheses: `(a, b) ->`.
    pub destructures: bool,
}

#[derive(Debug)]
pub struct Binding {
    pub name: Name,
    pub declared_type: Option<TypeRef>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Variable {
    pub bindings: Vec<Binding>,
    pub destructures: bool,
    pub mutable: bool,
    pub value: Option<Expr>,
    /// The value follows `by`, not `=`.
    pub delegated: bool,
}

#[derive(Debug)]
pub struct Choice {
    /// What `when` tests, which may be an [`ExprKind::Variable`].
    pub subject: Option<Expr>,
    pub arms: Vec<Arm>,
}

#[derive(Debug)]
pub struct Arm {
    /// Empty for `else`. In `when`, `is T` is a [`ExprKind::TypeTest`] of [`ExprKind::Null`], and `in r` a
    /// [`Operator::Test`] of `r`.
    pub conditions: Vec<Expr>,
    pub guard: Option<Expr>,
    pub body: Expr,
}

impl Choice {
    pub(super) fn of_if(condition: Expr, then: Expr, otherwise: Option<Expr>) -> Self {
        let mut arms = vec![Arm { conditions: vec![condition], guard: None, body: then }];
        arms.extend(otherwise.map(|body| Arm { conditions: Vec::new(), guard: None, body }));
        Self { subject: None, arms }
    }
}

#[derive(Debug)]
pub struct Catch {
    pub binding: Binding,
    pub body: Expr,
}
