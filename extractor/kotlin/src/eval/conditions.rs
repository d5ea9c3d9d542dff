//! The arms of `if` and `when` that code or a value is under. They are put into words only if the domain asks.

use smallvec::SmallVec;

use super::domain::Domain;
use super::interpreter::Interpreter;
use crate::semantics::{Condition, Content, Env};
use crate::syntax::{Choice, Expr};

/// A condition that is made of more arms than this forgets the rest.
const MAX_ARMS: usize = 16;
/// With this many links, conditions stop growing: lists that double under conditions would fill the memory.
const MAX_LINKS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Conditions<'a> {
    forks: Vec<Fork<'a>>,
    links: Vec<Link>,
}

/// One evaluation of an `if` or a `when` whose outcome is unknown.
#[derive(Clone)]
struct Fork<'a> {
    choice: &'a Choice,
    env: Env<'a>,
    /// The arms that can be taken and do not throw or return. The one after the last is an `else` that is not written.
    completing: SmallVec<[usize; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct ForkIndex(usize);

/// A condition is a linked list of arms.
#[derive(Clone, Copy)]
struct Link {
    fork: ForkIndex,
    arm: usize,
    rest: Condition,
}

impl<'a> Conditions<'a> {
    pub fn fork(&mut self, choice: &'a Choice, env: &Env<'a>) -> ForkIndex {
        self.forks.push(Fork { choice, env: env.clone(), completing: SmallVec::new() });
        ForkIndex(self.forks.len() - 1)
    }

    pub fn completes(&mut self, fork: ForkIndex, arm: usize) {
        self.forks[fork.0].completing.push(arm);
    }

    pub fn arm(&mut self, fork: ForkIndex, arm: usize) -> Condition {
        self.add(Link { fork, arm, rest: Condition::default() })
    }

    pub fn both(&mut self, one: Condition, other: Condition) -> Condition {
        if !one.is_some() {
            return other;
        }
        if self.links.len() > MAX_LINKS {
            return one;
        }
        self.links_of(other).into_iter().fold(one, |rest, link| self.add(Link { rest, ..link }))
    }

    fn add(&mut self, link: Link) -> Condition {
        self.links.push(link);
        Condition(u32::try_from(self.links.len() - 1).ok())
    }

    fn links_of(&self, condition: Condition) -> SmallVec<[Link; 2]> {
        let link = |condition: Condition| condition.0.map(|index| self.links[index as usize]);
        std::iter::successors(link(condition), |last| link(last.rest)).take(MAX_ARMS).collect()
    }
}

/// An arm that a condition requires.
pub struct TakenArm {
    /// What the `if` or `when` tests. Two that test the same thing have the same text.
    pub test: String,
    pub arm: usize,
    /// Each arm after which the code goes on, and when it is taken: "`debug` is false".
    pub outcomes: Vec<(usize, String)>,
}

/// Complete once the `if` or `when` has been evaluated. Tests of constants are left out.
pub fn arms_of<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, condition: Condition) -> Vec<TakenArm> {
    let mut arms = Vec::new();
    for link in cx.conditions.links_of(condition) {
        let fork = cx.conditions.forks[link.fork.0].clone();
        if !tests_constant(cx, &fork) {
            let tested = (0..fork.choice.arms.len()).filter(|&arm| !fork.choice.arms[arm].conditions.is_empty());
            arms.push(TakenArm {
                test: tested.map(|arm| fork.outcome(arm)).collect::<Vec<_>>().join("; "),
                arm: link.arm,
                outcomes: fork.completing.iter().map(|&arm| (arm, fork.outcome(arm))).collect(),
            });
        }
    }
    arms
}

/// A walk enters every arm, even where a constant picks one.
fn tests_constant<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, fork: &Fork<'a>) -> bool {
    let tested: Vec<&'a Expr> = match &fork.choice.subject {
        Some(subject) => vec![subject],
        None => fork.choice.arms.iter().flat_map(|arm| &arm.conditions).collect(),
    };
    tested.into_iter().any(|expression| {
        let value = cx.speculate(|cx| cx.value_of(expression, &fork.env));
        match &cx.peek(&value).content {
            Content::Object(object) => object.arguments.is_some(),
            content => matches!(content, Content::Boolean(_) | Content::Text(_)),
        }
    })
}

impl Fork<'_> {
    fn outcome(&self, arm: usize) -> String {
        let listed = |conditions: &mut dyn Iterator<Item = &Expr>, separator| {
            conditions.map(|condition| format!("`{}`", self.spelled(condition))).collect::<Vec<_>>().join(separator)
        };
        let own = self.choice.arms.get(arm).map_or(&[][..], |arm| &arm.conditions);
        let mut all = self.choice.arms.iter().flat_map(|arm| &arm.conditions);
        match (self.choice.subject.as_ref().map(|subject| self.spelled(subject)), own) {
            (Some(subject), []) => format!("`{subject}` is not {}", listed(&mut all, " or ")),
            (Some(subject), _) => format!("`{subject}` is {}", listed(&mut own.iter(), " or ")),
            (None, []) => format!("{} is false", listed(&mut all, " is false and ")),
            (None, _) => format!("{} is true", listed(&mut own.iter(), " or ")),
        }
    }

    /// The code on one line, spaced in the usual way whatever its comments and layout.
    fn spelled(&self, expression: &Expr) -> String {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let mut text = String::new();
        for (_, token) in self.env.file().source.tokens(expression.span) {
            match token {
                "==" | "!=" | "===" | "!==" | "&&" | "||" => text.extend([" ", token, " "]),
                _ if text.ends_with(is_word) && token.starts_with(is_word) => text.extend([" ", token]),
                _ => text.push_str(token),
            }
        }
        text
    }
}
