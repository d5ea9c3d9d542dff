//! Statements: blocks, variables, choices, loops and returns.

use super::thunks::{Work, thunk};
use super::{Ambient, Binding, Content, DeclarationKey, Env, Expected, Linker, Purpose, Symbol, Type, Value};
use crate::Name;
use crate::syntax::{self, Arm, Choice, Code, Expr, ExprKind, Operator, Variable};

/// How deep calls, lambdas and properties may nest before their value is unknown.
const MAX_DEPTH: usize = 400;
/// How many calls one link may step into.
const MAX_INLINED_CALLS: u32 = 300_000;
/// How often a function may be among its own callers.
pub(super) const MAX_RECURSION: usize = 2;

/// A function, lambda or property under evaluation.
pub(super) struct Exit<'a> {
    declaration: Option<DeclarationKey>,
    label: Option<Name>,
    /// A plain `return` ends here.
    is_function: bool,
    expected: Expected<'a>,
    returned: Vec<Value<'a>>,
}

impl<'a> Linker<'a> {
    /// Takes one step from the link's budget, which bounds code that would be evaluated exponentially often.
    pub fn spend(&mut self) -> bool {
        self.inlined_calls = self.inlined_calls.saturating_add(1);
        let (is_spent, is_too_deep) = (self.inlined_calls > MAX_INLINED_CALLS, self.exits.len() >= MAX_DEPTH);
        // A value that lies too deep is just unknown, but code that is not run may define anything.
        if is_spent || (is_too_deep && !self.ambient.quiet) {
            self.give_up();
        }
        !is_spent && !is_too_deep
    }

    #[cold]
    fn give_up(&mut self) {
        if let Some(place) = self.entered.as_ref().filter(|_| !self.has_given_up).map(Symbol::place) {
            self.has_given_up = true;
            self.add_grave_damage(place, "the calls that lead here are too many or too deep to follow");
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
            return Value { ty: Type::UNRESOLVED, content: Content::Absent };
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

    /// Runs code that a `return` can leave. Its value is what `body` gives, or what is returned.
    pub(super) fn until_return(
        &mut self,
        label: Option<Name>,
        is_function: bool,
        expected: &Expected<'a>,
        body: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        self.exits.push(Exit {
            declaration: None,
            label,
            is_function,
            expected: expected.clone(),
            returned: Vec::new(),
        });
        let last = self.under(self.ambient, body);
        let mut results = self.exits.pop().map(|exit| exit.returned).unwrap_or_default();
        results.push(last);
        Value::either(results)
    }

    /// Runs a body, an initial value or a default.
    pub fn run_code(
        &mut self,
        symbol: &Symbol<'a>,
        code: &'a Code,
        env: &Env<'a>,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        let expression = self.read_code(symbol, code);
        self.entered = Some(symbol.clone());
        self.until_return(Some(symbol.name()), true, expected, |linker| {
            if !code.is_block {
                return linker.evaluate(expression, env, expected);
            }
            let last = linker.value_of(expression, env);
            if last.diverges() { last } else { Value::unit() }
        })
    }

    /// Whether known conditions pick their branch. A walk must see every branch.
    pub(super) fn folds(&self, env: &Env<'a>) -> bool {
        self.ambient.quiet || env.frame().purpose == Purpose::Run
    }

    pub fn truth(&mut self, value: &Value<'a>, env: &Env<'a>) -> Option<bool> {
        match self.folds(env).then(|| self.peek(value))?.content {
            Content::Boolean(known) => Some(known),
            _ => None,
        }
    }

    pub(super) fn statement(&mut self, expression: &'a Expr, env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        match &expression.kind {
            ExprKind::Block(statements) => return self.block(statements, env, expected),
            ExprKind::Choice(choice) => return self.choice(choice, env, expected),
            ExprKind::Try { body, catches, finally } => {
                return self.attempt(body, catches, finally.as_deref(), env, expected);
            }
            ExprKind::Return { label, value } => return self.leave(*label, value.as_deref(), env),
            ExprKind::Jump(value) => {
                value.iter().for_each(|value| drop(self.value_of(value, env)));
                return Value::nothing();
            }
            ExprKind::Assign { target, operator, value } => self.assign(target, *operator, value, env),
            ExprKind::For { bindings, destructures, sequence, body } => {
                let sequence = self.value_of(sequence, env);
                self.for_each_item(&sequence, |linker, item| {
                    let env = linker.bind(bindings, *destructures, item, env);
                    linker.value_of(body, &env)
                });
            }
            ExprKind::While { condition, body } => {
                self.value_of(condition, env);
                self.conditionally(true, |linker| linker.value_of(body, env));
            }
            _ => drop(self.declare(expression, env)),
        }
        Value::unit()
    }

    pub(super) fn block(&mut self, statements: &'a [Expr], env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        let mut env = env.clone();
        let mut last = Value::unit();
        for (position, statement) in statements.iter().enumerate() {
            let is_last = position + 1 == statements.len();
            let returns = self.returns_so_far();
            last = if let Some(inner) = self.declare(statement, &env) {
                env = inner;
                Value::unit()
            } else if self.skips(statement, &env) {
                self.delayed(statement, &env, expected.clone())
            } else if is_last {
                self.evaluate(statement, &env, expected)
            } else {
                self.value_of(statement, &env)
            };
            if last.diverges() && self.folds(&env) {
                break;
            }
            // What follows a return under a condition is itself conditional.
            self.ambient.conditional |= self.returns_so_far() > returns;
        }
        last
    }

    fn returns_so_far(&self) -> usize {
        self.exits.last().map_or(0, |exit| exit.returned.len())
    }

    fn skips(&self, expression: &Expr, env: &Env<'a>) -> bool {
        // A module's functions are members, so no word gives away a lambda that some wrapper makes a module of.
        let fills_module =
            || env.receivers().any(|receiver| receiver.as_koin().is_some_and(|koin| koin.is_being_filled()));
        !self.ambient.quiet && !self.has_local_code && env.frame().skips(expression.span) && !fills_module()
    }

    /// The scope after a statement, if it declares something.
    fn declare(&mut self, statement: &'a Expr, env: &Env<'a>) -> Option<Env<'a>> {
        match &statement.kind {
            ExprKind::Variable(variable) => Some(self.declare_variable(variable, statement, env)),
            ExprKind::Declaration(declaration) => {
                let env = env.with(Binding::Declared(declaration));
                self.walk_local(&Symbol::local(declaration, &env));
                Some(env)
            }
            ExprKind::Annotated { value, .. } => self.declare(value, env),
            _ => None,
        }
    }

    fn declare_variable(&mut self, variable: &'a Variable, statement: &Expr, env: &Env<'a>) -> Env<'a> {
        let written = variable.bindings.first().and_then(|binding| binding.declared_type.as_ref());
        let declared = written.filter(|_| !variable.destructures).map(|written| self.resolve_type(written, env));
        let expected = Expected::of(if variable.delegated { declared.map(Type::lazy) } else { declared });
        let value = match &variable.value {
            None => Value::nothing(),
            Some(value) if self.skips(statement, env) && variable.delegated => {
                thunk(Work::Delegate(self.delayed(value, env, expected)), None)
            }
            Some(value) if self.skips(statement, env) => self.delayed(value, env, expected),
            Some(value) if variable.delegated => thunk(Work::Delegate(self.evaluate(value, env, &expected)), None),
            Some(value) => self.evaluate(value, env, &expected),
        };
        self.has_local_code |= !self.ambient.quiet && matches!(value.content, Content::Closure(_));
        // Where statements are skipped, an assignment may go unseen.
        let value = if variable.mutable && self.may_skip(env) { thunk(Work::Forget(value), None) } else { value };
        self.bind(&variable.bindings, variable.destructures, value, env)
    }

    /// Whether this is a walk of code that builds no modules, which need not follow every statement.
    fn may_skip(&self, env: &Env<'a>) -> bool {
        env.frame().purpose == Purpose::Walk && !self.ambient.quiet && env.frame().triggers.is_some()
    }

    pub(super) fn bind(
        &mut self,
        bindings: &'a [syntax::Binding],
        destructures: bool,
        value: Value<'a>,
        env: &Env<'a>,
    ) -> Env<'a> {
        let mut inner = env.clone();
        for (position, binding) in bindings.iter().enumerate() {
            let declared = binding.declared_type.as_ref().map(|written| self.resolve_type(written, env));
            let part = if destructures {
                self.component(&value, position, binding, env, declared.as_ref())
            } else {
                value.clone()
            };
            let part = if part.as_koin().is_some() { part } else { part.typed(declared) };
            inner = inner.with_local(binding.name, part);
        }
        inner
    }

    fn component(
        &mut self,
        whole: &Value<'a>,
        position: usize,
        binding: &syntax::Binding,
        env: &Env<'a>,
        declared: Option<&Type<'a>>,
    ) -> Value<'a> {
        if let Some(value) = self.read_passed(whole, Some(position), declared, &env.at(binding.span)) {
            return value;
        }
        let ty = self.type_of(whole);
        let constructor = ty.symbol().and_then(|class| self.primary_constructor(class));
        let property = constructor.and_then(|constructor| constructor.declaration().parameters.get(position));
        match (&whole.content, property) {
            (Content::Pair(pair), _) => if position == 0 { &pair.0 } else { &pair.1 }.clone(),
            (_, Some(property)) => self.member_value(whole.clone(), property.name, env),
            _ => whole.derived(ty.argument(position).unwrap_or(Type::UNRESOLVED)),
        }
    }

    fn assign(&mut self, target: &'a Expr, operator: Option<Operator>, value: &'a Expr, env: &Env<'a>) {
        let old = self.value_of(target, env);
        let ty = self.type_of(&old);
        let is_append = operator == Some(Operator::Plus) && self.is_collection(&old);
        let expected = Expected::of(Some(ty.clone()));
        let value = self.evaluate(value, env, &if is_append { expected.element() } else { expected });
        let local = match target.kind {
            ExprKind::Name(name) => {
                self.note_assigned_option(name, &value, env);
                env.local(name)
            }
            ExprKind::Index { ref receiver, .. } => {
                if let ExprKind::Name(name) = receiver.kind
                    && let Some(list) = env.local(name).map(|local| local.borrow().clone())
                {
                    self.add_unknown_item(&list);
                }
                None
            }
            _ => None,
        };
        let new = match operator {
            None if self.ambient.conditional || self.ambient.timing != super::Timing::Now => {
                Value::either(vec![old, value])
            }
            None => value,
            Some(_) if is_append => self.append(&old, &value),
            Some(_) => Value::UNRESOLVED,
        };
        if let Some(local) = local {
            local.replace(new.typed(Some(ty).filter(|ty| !ty.is(crate::name!("kotlin.Nothing")))));
        }
    }

    fn choice(&mut self, choice: &'a Choice, env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        let mut env = env.clone();
        let subject = choice.subject.as_ref().map(|subject| match self.declare(subject, &env) {
            Some(inner) => {
                env = inner;
                Value::UNRESOLVED
            }
            None => self.value_of(subject, &env),
        });
        let (mut results, mut is_exhaustive) = (Vec::new(), false);
        for arm in &choice.arms {
            let taken = self.arm_taken(arm, subject.as_ref(), &env);
            if taken == Some(false) {
                continue;
            }
            let env = self.narrowed(arm, choice.subject.as_ref(), &env);
            let is_uncertain = taken.is_none() || !results.is_empty();
            results.push(self.conditionally(is_uncertain, |linker| {
                if linker.skips(&arm.body, &env) {
                    linker.delayed(&arm.body, &env, expected.clone())
                } else {
                    linker.evaluate(&arm.body, &env, expected)
                }
            }));
            if taken == Some(true) {
                is_exhaustive = true;
                break;
            }
        }
        // A `when` over an enum or a sealed class needs no `else`, unless none of its arms gives a value.
        if !is_exhaustive && (choice.subject.is_none() || results.iter().all(Value::diverges)) {
            results.push(Value::unit());
        }
        Value::either(results)
    }

    fn arm_taken(&mut self, arm: &'a Arm, subject: Option<&Value<'a>>, env: &Env<'a>) -> Option<bool> {
        let mut taken = Some(arm.conditions.is_empty());
        for condition in &arm.conditions {
            if self.skips(condition, env) {
                taken = None;
                continue;
            }
            let value = self.value_of(condition, env);
            let holds = match subject {
                Some(subject) => self.equal(subject, &value, env),
                None => self.truth(&value, env),
            };
            taken = if taken == Some(true) || holds == Some(false) { taken } else { holds };
        }
        match &arm.guard {
            Some(guard) => {
                self.value_of(guard, env);
                taken.filter(|taken| !taken)
            }
            None => taken,
        }
    }

    /// The scope of an arm in which `is` has cast a variable.
    fn narrowed(&mut self, arm: &'a Arm, subject: Option<&'a Expr>, env: &Env<'a>) -> Env<'a> {
        let [Expr { kind: ExprKind::TypeTest { value, target }, span }] = &arm.conditions[..] else {
            return env.clone();
        };
        let ExprKind::Name(name) = subject.unwrap_or(value).kind else { return env.clone() };
        if env.file().source.slice(*span).contains("!is") {
            return env.clone();
        }
        let target = self.resolve_type(target, env);
        let value = self.delayed(subject.unwrap_or(value), env, Expected::default());
        env.with_local(name, value.typed(Some(target)))
    }

    fn attempt(
        &mut self,
        body: &'a Expr,
        catches: &'a [syntax::Catch],
        finally: Option<&'a Expr>,
        env: &Env<'a>,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        let guarded = self.ambient.guarded
            || catches.iter().any(|catch| crate::koin::guards_lookups(&catch.binding, body, env.file()));
        let mut results =
            vec![self.under(Ambient { guarded, ..self.ambient }, |linker| linker.evaluate(body, env, expected))];
        for catch in catches {
            let env = self.bind(std::slice::from_ref(&catch.binding), false, Value::UNRESOLVED, env);
            results.push(self.conditionally(true, |linker| linker.evaluate(&catch.body, &env, expected)));
        }
        finally.iter().for_each(|finally| drop(self.value_of(finally, env)));
        Value::either(results)
    }

    fn leave(&mut self, label: Option<Name>, value: Option<&'a Expr>, env: &Env<'a>) -> Value<'a> {
        let target = self.exits.iter().rposition(|exit| exit.is_function || (label.is_some() && exit.label == label));
        let expected = target.map(|target| self.exits[target].expected.clone()).unwrap_or_default();
        let value = value.map_or_else(Value::unit, |value| self.evaluate(value, env, &expected));
        if let Some(target) = target {
            self.exits[target].returned.push(value);
        }
        Value::nothing()
    }
}
