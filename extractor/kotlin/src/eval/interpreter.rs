//! The interpreter's state, the circumstances under which code runs, and the budget that bounds it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Conditions;
use super::domain::{Domain, Escape, Event};
use crate::Name;
use crate::index::{Codebase, View};
use crate::resolve::Resolver;
use crate::semantics::{
    Closure, Condition, Content, DeclarationKey, Env, Execution, Expected, Location, Purpose, Symbol, Timing, Type,
    Value,
};
use crate::syntax::Span;

/// How deep calls, lambdas and properties may nest before their value is unknown.
const MAX_DEPTH: usize = 1000;
/// How many calls one interpreter may step into.
const MAX_INLINED_CALLS: u32 = 300_000;
/// How often a function may be among its own callers.
pub(super) const MAX_RECURSION: usize = 2;

/// Evaluates one file or one entry point under one view.
pub struct Interpreter<'a, D> {
    pub resolver: Resolver<'a>,
    pub domain: D,
    pub execution: Execution,
    pub(super) conditions: Conditions<'a>,
    /// The functions between an entry point and its goal, which are stepped into whatever they take, and whether
    /// each has been.
    pub(super) chain: FxHashMap<DeclarationKey, bool>,
    /// The names of those that override another, and so may be called by way of it.
    pub(super) chain_overrides: Vec<Name>,
    /// Functions and lambdas being evaluated, innermost last.
    pub(super) exits: Vec<Exit<'a>>,
    /// Lambdas that nothing has called so far.
    pub(super) uncalled: Vec<Rc<Closure<'a>>>,
    /// The one of them that is being walked.
    pub(super) walked: Option<Rc<Closure<'a>>>,
    /// Local functions that have been declared, each with the circumstances there.
    pub(super) local_functions: Vec<(Symbol<'a>, Execution)>,
    pub(super) called_locals: FxHashSet<DeclarationKey>,
    /// The code being walked keeps a lambda or a function in a local, so any later statement may call it.
    pub(super) has_local_code: bool,
    /// Where the statement begins that was entered last.
    pub(super) statement_start: u32,
    /// The names of the calls that the walk has evaluated, and the lambdas that it leaves for whoever uses them.
    pub(super) evaluated: Vec<Span>,
    /// The declaration whose code was entered last.
    pub(super) entered: Option<Symbol<'a>>,
    /// By the property and the class of the object that holds it.
    pub(super) properties: FxHashMap<(DeclarationKey, Option<DeclarationKey>), Value<'a>>,
    /// By the lambda and the address of its frame, which the scope keeps alive.
    pub(super) lambda_results: FxHashMap<(Span, usize), (Env<'a>, Type<'a>)>,
    inlined_calls: u32,
    has_given_up: bool,
}

/// A function, lambda or property under evaluation.
pub(super) struct Exit<'a> {
    pub declaration: Option<DeclarationKey>,
    pub label: Option<Name>,
    /// A plain `return` ends here.
    pub is_function: bool,
    pub expected: Expected<'a>,
    pub returned: Vec<Value<'a>>,
}

impl<'a, D: Domain<'a>> Interpreter<'a, D> {
    pub fn new(codebase: &'a dyn Codebase, view: &'a View, domain: D) -> Self {
        Self {
            resolver: Resolver::new(codebase, view, D::FRAMEWORK),
            domain,
            execution: Execution::default(),
            conditions: Conditions::default(),
            chain: FxHashMap::default(),
            chain_overrides: Vec::new(),
            exits: Vec::new(),
            uncalled: Vec::new(),
            walked: None,
            local_functions: Vec::new(),
            called_locals: FxHashSet::default(),
            has_local_code: false,
            statement_start: 0,
            evaluated: Vec::new(),
            entered: None,
            properties: FxHashMap::default(),
            lambda_results: FxHashMap::default(),
            inlined_calls: 0,
            has_given_up: false,
        }
    }

    /// Runs `body` under other circumstances.
    pub fn under<T>(&mut self, execution: Execution, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.execution, execution);
        let result = body(self);
        self.execution = outer;
        result
    }

    pub fn conditionally<T>(&mut self, conditional: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Execution { conditional: self.execution.conditional || conditional, ..self.execution }, body)
    }

    /// Runs `body` under one more condition, if there is one.
    pub fn given<T>(&mut self, condition: Condition, body: impl FnOnce(&mut Self) -> T) -> T {
        let condition = self.conditions.both(self.execution.condition, condition);
        self.under(Execution { condition, ..self.execution }, body)
    }

    /// Runs `body` as if inside a `try`, if `guarded`.
    pub fn guarded<T>(&mut self, guarded: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Execution { guarded: self.execution.guarded || guarded, ..self.execution }, body)
    }

    pub fn at_time<T>(&mut self, timing: Timing, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Execution { timing: self.execution.timing.max(timing), ..self.execution }, body)
    }

    /// Evaluates code for its value alone. Its effects are recorded by the walk of the place where it is written.
    pub fn speculate<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.under(Execution { speculative: true, ..Execution::default() }, body)
    }

    /// Runs what the domain does besides giving a value. This is the one place where speculation drops that.
    pub fn effect<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (!self.execution.speculative).then(|| body(self))
    }

    pub(super) fn notify(&mut self, event: Event<'a, '_>) {
        self.effect(|cx| D::observe(cx, event));
    }

    /// Tells the domain of those of its objects that go to code which is not followed.
    pub(super) fn escape<'v>(
        &mut self,
        inputs: impl Iterator<Item = &'v Value<'a>>,
        at: Option<&Location<'a>>,
        to: Escape<'a, '_>,
    ) where
        'a: 'v,
    {
        let Some(at) = at else { return };
        inputs
            .filter(|input| input.as_domain().is_some())
            .for_each(|value| self.notify(Event::Escape { value, at, to }));
    }

    pub(super) fn note_evaluated(&mut self, span: Span, env: &Env<'a>) {
        if !self.execution.speculative && env.frame().purpose == Purpose::Walk {
            self.evaluated.push(span);
        }
    }

    /// How many lambdas wait to be called, for [`Self::walk_uncalled`].
    pub fn uncalled_mark(&self) -> usize {
        self.uncalled.len()
    }

    /// Takes one step from the budget, which bounds code that would be evaluated exponentially often.
    pub fn spend(&mut self) -> bool {
        self.inlined_calls = self.inlined_calls.saturating_add(1);
        let (is_spent, is_too_deep) = (self.inlined_calls > MAX_INLINED_CALLS, self.exits.len() >= MAX_DEPTH);
        // A value that lies too deep is just unknown, but code that is not run may define anything.
        if is_spent || (is_too_deep && !self.execution.speculative) {
            self.give_up();
        }
        !is_spent && !is_too_deep
    }

    #[cold]
    fn give_up(&mut self) {
        if let Some(place) = self.entered.as_ref().filter(|_| !self.has_given_up).map(Symbol::place) {
            self.has_given_up = true;
            // The budget is spent for all code, so this counts even in speculative evaluation.
            D::observe(self, Event::BudgetSpent(place));
        }
    }

    /// Runs `body` one level deeper, unless that passes a limit.
    pub fn deeper(
        &mut self,
        declaration: Option<DeclarationKey>,
        body: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        let active = self.exits.iter().filter(|exit| declaration.is_some() && exit.declaration == declaration).count();
        if active >= MAX_RECURSION || !self.spend() {
            return Value::UNDECLARED;
        }
        self.exits.push(Exit {
            declaration,
            label: None,
            is_function: true,
            expected: Expected::default(),
            returned: Vec::new(),
        });
        let result = body(self);
        self.exits.pop();
        result
    }

    /// Whether known conditions pick their branch. A walk must see every branch.
    pub(super) fn folds(&self, env: &Env<'a>) -> bool {
        self.execution.speculative || env.frame().purpose == Purpose::Run
    }

    pub fn truth(&mut self, value: &Value<'a>, env: &Env<'a>) -> Option<bool> {
        match self.folds(env).then(|| self.peek(value))?.content {
            Content::Boolean(known) => Some(known),
            _ => None,
        }
    }
}
