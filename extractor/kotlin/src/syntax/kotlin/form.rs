//! How a row of roles nests, according to tree-sitter's Kotlin grammar.
//!
//! The grammar is given a stand-in for each role and never a user's text. That keeps it clear of what it misreads,
//! and since most expressions share a few rows, each row is parsed once.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::syntax::{Language, MAX_EXPRESSION_DEPTH, grammar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// A name, a literal, anything in brackets, a `when`, a `try`, or a jump without a value.
    Operand,
    Prefix,
    Postfix,
    /// `.a`, `?.a` or `::a`.
    Member,
    Call,
    Index,
    Cast,
    TypeTest,
    Product,
    Sum,
    Range,
    Infix,
    Elvis,
    Containment,
    Comparison,
    Equality,
    Conjunction,
    Disjunction,
    Assignment,
    /// `throw` or `return` before a value.
    Jump,
    If,
    Else,
    /// `for (…)` or `while (…)`.
    Loop,
    Do,
    DoCondition,
    /// The block of a branch or a loop.
    Body,
}

impl Role {
    fn stand_in(self) -> &'static str {
        match self {
            Self::Operand => "a",
            Self::Prefix => "- ",
            Self::Postfix => "++",
            Self::Member => ".a",
            Self::Call => "()",
            Self::Index => "[a]",
            Self::Cast => " as a",
            Self::TypeTest => " is a",
            Self::Product => " * ",
            Self::Sum => " + ",
            Self::Range => " .. ",
            Self::Infix => " a ",
            Self::Elvis => " ?: ",
            Self::Containment => " in ",
            // `<` could start type arguments.
            Self::Comparison => " <= ",
            Self::Equality => " == ",
            Self::Conjunction => " && ",
            Self::Disjunction => " || ",
            // The grammar may read `if (a) b.c = d` as assigning to the `if`. This binds as an assignment should.
            Self::Assignment => " || throw ",
            Self::Jump => "throw ",
            Self::If => "if(a) ",
            Self::Else => " else ",
            Self::Loop => "while(a) ",
            Self::Do => "do ",
            Self::DoCondition => " while(a)",
            Self::Body => "{}",
        }
    }

    pub fn wants_operand(self) -> bool {
        !matches!(
            self,
            Self::Operand
                | Self::Postfix
                | Self::Member
                | Self::Call
                | Self::Index
                | Self::Cast
                | Self::TypeTest
                | Self::DoCondition
                | Self::Body
        )
    }

    pub fn wants_body(self) -> bool {
        matches!(self, Self::If | Self::Else | Self::Loop | Self::Do)
    }

    fn starts_expression(self) -> bool {
        matches!(self, Self::Operand | Self::Prefix | Self::Jump | Self::If | Self::Loop | Self::Do | Self::Body)
    }
}

/// An expression: a part of the row, and the expressions directly inside it.
pub(super) struct Form {
    pub pieces: Range<usize>,
    pub children: Vec<Form>,
}

/// Longer rows hardly ever come twice.
const MAX_REMEMBERED_ROLES: usize = 64;
const MAX_REMEMBERED_ROWS: usize = 10_000;

type Forms = FxHashMap<Box<[Role]>, Option<Rc<Form>>>;

thread_local! {
    static FORMS: RefCell<Forms> = RefCell::default();
}

/// `None` if the roles make no expression.
pub(super) fn form(roles: &[Role]) -> Option<Rc<Form>> {
    FORMS.with_borrow_mut(|forms| {
        if let Some(known) = forms.get(roles) {
            return known.clone();
        }
        let form = parse(roles).map(Rc::new);
        if roles.len() <= MAX_REMEMBERED_ROLES && forms.len() < MAX_REMEMBERED_ROWS {
            forms.insert(roles.into(), form.clone());
        }
        form
    })
}

fn parse(roles: &[Role]) -> Option<Form> {
    if roles.last()?.wants_operand() || roles.len() > 3 * MAX_EXPRESSION_DEPTH {
        return None;
    }
    let mut text = String::new();
    let mut starts = Vec::with_capacity(roles.len());
    for role in roles {
        starts.push(text.len());
        text.push_str(role.stand_in());
    }
    text.push('\n');
    let tree = grammar::parse(&text, Language::Kotlin).filter(|tree| !tree.root_node().has_error())?;
    let mut forms = Vec::new();
    Row { roles, starts }.collect(tree.root_node(), &mut forms);
    forms.pop().filter(|form| form.pieces == (0..roles.len()))
}

struct Row<'a> {
    roles: &'a [Role],
    /// Where each role's stand-in starts in the text.
    starts: Vec<usize>,
}

impl Row<'_> {
    /// Adds the outermost expressions at or below a node.
    fn collect(&self, node: Node, found: &mut Vec<Form>) {
        let mut children = Vec::new();
        for child in node.named_children(&mut node.walk()) {
            self.collect(child, &mut children);
        }
        let first =
            self.starts.binary_search(&node.start_byte()).ok().filter(|&first| self.roles[first].starts_expression());
        let end = self.starts.partition_point(|&start| start < node.end_byte());
        match first {
            Some(first) if children.first().is_none_or(|child| child.pieces != (first..end)) => {
                found.push(Form { pieces: first..end, children });
            }
            _ => found.append(&mut children),
        }
    }
}
