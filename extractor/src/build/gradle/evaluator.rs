//! Follows a script symbolically. It touches nothing, and what it cannot tell is [`Value::Unknown`].

use super::logic::Logic;
use super::place::Place;
use super::settings::Settings;
use super::value::{HOLE, Item, MAX_ITEMS, Memory, Message, Scope, Value, keep};
use crate::build::declared::Declared;
use crate::build::script::{Action, Arm, Function, Node, Step, Variable};

/// The steps that one script may take, with all that it applies.
const FUEL: usize = 400_000;
const MAX_DEPTH: u32 = 80;

pub struct Evaluator<'a> {
    pub logic: &'a Logic<'a>,
    pub memory: Memory<'a>,
    pub project: Declared,
    /// The project's folder.
    pub folder: &'a str,
    pub settings: Settings,
    pub plugins: super::plugins::Plugins<'a>,
    /// Blocks that wait for something.
    pub deferred: Vec<(Trigger<'a>, Value<'a>)>,
    /// How many conditions of unknown outcome the current statement is under.
    pub doubt: u32,
    pub is_settings: bool,
    returned: Option<Value<'a>>,
    may_have_returned: bool,
    /// The functions being followed, the innermost last.
    calls: Vec<&'a Function<'a>>,
    fuel: usize,
    depth: u32,
}

#[derive(Clone, Copy)]
pub enum Trigger<'a> {
    AnyProject,
    Project(&'a str),
    Plugin(&'a str),
    /// Each element of a container, once the script has ended.
    Elements(Place<'a>),
    /// Each target of this type, once the script has ended.
    Targets(&'a str),
    /// Each variant that this selector picks; `Null` picks all.
    Variants(Value<'a>),
    /// As `Variants`, once the filters have turned some off.
    EnabledVariants(Value<'a>),
    /// The `android` block, once the script has ended.
    AndroidEnd,
    /// The predicate that says which targets are in the group with this source set.
    GroupMembers(&'a str),
    End,
}

impl<'a> Evaluator<'a> {
    pub fn new(logic: &'a Logic<'a>, memory: Memory<'a>, project: Declared) -> Self {
        Self {
            logic,
            memory,
            folder: keep(&project.folder),
            project,
            settings: Settings::default(),
            plugins: Default::default(),
            deferred: Vec::new(),
            doubt: 0,
            is_settings: false,
            returned: None,
            may_have_returned: false,
            calls: Vec::new(),
            fuel: FUEL,
            depth: 0,
        }
    }

    pub fn run_file(&mut self, file: &str) {
        let Some(script) = self.logic.script(file) else {
            return self.mark_unknown(format!("The script {file} was not found."));
        };
        if script.is_flawed {
            // Most of it is still read, so folders are not asked: a line being typed must not conjure up variants.
            (self.project.unknowns.dependencies, self.settings.is_partial) = (true, true);
            self.project.note(
                self.logic.report(file, "leaves a bracket, string or comment open, nests too deep, or is not text"),
            );
        }
        let had_fuel = self.fuel > 0;
        self.deeper(|this| this.run(&script.body, Scope::default()));
        if had_fuel && self.fuel == 0 {
            self.logic.report(file, "takes too many steps to follow");
        }
        self.returned = None;
    }

    /// Records that the build may do anything more.
    pub fn mark_unknown(&mut self, reason: String) {
        (self.project.unknowns.structure, self.project.unknowns.dependencies) = (true, true);
        self.project.note(reason);
    }

    /// False once the fuel is used up.
    pub fn spend(&mut self, steps: usize) -> bool {
        if self.fuel > 0 && self.fuel <= steps {
            self.mark_unknown("Its script is too long to follow to the end.".to_owned());
        }
        self.fuel = self.fuel.saturating_sub(steps);
        self.fuel > 0
    }

    pub fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if self.depth >= MAX_DEPTH || !self.spend(1) {
            self.project.unknowns.dependencies = true;
            return Value::Unknown;
        }
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    pub fn doubting<T>(&mut self, in_doubt: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        self.doubt += u32::from(in_doubt);
        let result = work(self);
        self.doubt -= u32::from(in_doubt);
        result
    }

    fn run(&mut self, body: &'a [Node<'a>], mut scope: Scope) -> Value<'a> {
        // Functions can be called before their declaration, and see the variables declared so far.
        let mut functions = Vec::new();
        for statement in body {
            if let Node::Function(function) = statement {
                scope = self.memory.bind(scope, function.name, Value::Closure(function, scope));
                functions.push(scope);
            } else if let Node::Class(class) = statement {
                let fields = self.memory.allocate(Vec::new());
                scope = self.memory.bind(scope, class.name, Value::Object(class, fields));
            }
        }
        let mut last = Value::Unknown;
        for statement in body {
            if self.returned.is_some() || !self.spend(1 + functions.len() / 8) {
                break;
            }
            for &function in &functions {
                if let Some(Value::Closure(_, captured)) = self.memory.binding(function).map(|it| &mut it.value) {
                    *captured = scope;
                }
            }
            if let Node::Variable(variable) = statement {
                let value = self.initial_value(variable, scope);
                scope = self.memory.bind(scope, variable.name, value);
            } else {
                last = self.evaluate(statement, scope);
            }
        }
        last
    }

    pub fn initial_value(&mut self, variable: &'a Variable<'a>, scope: Scope) -> Value<'a> {
        let (true, Node::Chain(None, steps)) = (variable.is_delegated, &variable.value) else {
            return self.evaluate(&variable.value, scope);
        };
        let Some((last, path)) = steps.split_last() else { return Value::Unknown };
        let mut message = self.message(last, scope);
        match last.name {
            "lazy" => self.invoke(message.argument(0), None, &[]),
            "getting" | "creating" | "registering" | "existing" => {
                message.name = "getByName";
                message.arguments.insert(0, ("", Value::Text(variable.name)));
                if path.is_empty() {
                    return self.send_in_scope(&message, scope);
                }
                let container = self.chain(None, path, scope);
                self.send(container, &message)
            }
            _ => {
                if last.name == "extra" && last.action == Action::Call {
                    let value = message.block().map_or(message.argument(0), |block| self.invoke(block, None, &[]));
                    self.memory.put(Memory::PROPERTIES, variable.name, value);
                }
                self.memory.get(Memory::PROPERTIES, variable.name).unwrap_or(Value::Unknown)
            }
        }
    }

    pub fn evaluate(&mut self, node: &'a Node<'a>, scope: Scope) -> Value<'a> {
        self.deeper(|this| match node {
            Node::Literal(text) => Value::Text(text),
            Node::Template(parts) => this.template(parts, scope),
            Node::Collection(entries) => {
                let items: Vec<_> = entries.iter().map(|it| (it.name, this.evaluate(&it.value, scope))).collect();
                let is_map = items.iter().any(|(key, _)| !key.is_empty());
                (if is_map { Value::Map } else { Value::List })(this.memory.allocate(items))
            }
            Node::Chain(head, steps) => this.chain(head.as_deref(), steps, scope),
            Node::Lambda(function) => Value::Closure(function, scope),
            Node::Choice(subject, arms) => this.choose(subject.as_deref(), arms, scope),
            Node::Variable(variable) => this.initial_value(variable, scope),
            Node::Return(value) => {
                this.returned = Some(this.evaluate(value, scope));
                Value::Unknown
            }
            Node::Unknown | Node::Function(_) | Node::Class(_) => Value::Unknown,
        })
    }

    fn template(&mut self, parts: &'a [Node<'a>], scope: Scope) -> Value<'a> {
        let mut text = String::new();
        for part in parts {
            let value = self.evaluate(part, scope);
            match self.entry_name(value).partial_text() {
                Some(part) if self.spend(part.len() / 16) => text.push_str(part),
                _ => text.push(HOLE),
            }
        }
        Value::computed(&text)
    }

    /// Follows every arm that may be taken.
    fn choose(&mut self, subject: Option<&'a Node<'a>>, arms: &'a [Arm<'a>], scope: Scope) -> Value<'a> {
        let subject = subject.map(|subject| self.evaluate(subject, scope));
        let mut in_doubt = false;
        for arm in arms {
            let mut holds = Some(arm.conditions.is_empty());
            for condition in &arm.conditions {
                let value = self.evaluate(condition, scope);
                holds = either(holds, subject.map_or(value.truth(), |subject| subject.equals(value)));
            }
            if holds == Some(false) {
                continue;
            }
            in_doubt |= holds.is_none();
            let value = self.doubting(in_doubt, |this| this.run(&arm.body, scope));
            if !in_doubt {
                return value;
            }
            // What follows an early return that may not happen is still read, but the result is open.
            self.may_have_returned |= self.returned.take().is_some();
            if holds == Some(true) {
                break;
            }
        }
        Value::Unknown
    }

    fn chain(&mut self, head: Option<&'a Node<'a>>, steps: &'a [Step<'a>], scope: Scope) -> Value<'a> {
        let mut current = head.map(|head| self.evaluate(head, scope));
        for step in steps {
            if !self.spend(1) {
                return Value::Unknown;
            }
            current = Some(match (current, step.name, step.arguments.first()) {
                (Some(Value::Null), "?:", Some(fallback)) => self.evaluate(&fallback.value, scope),
                // A property that only the command line could set is taken as unset.
                (Some(Value::Unknown), "?:", Some(fallback)) if matches!(fallback.value, Node::Literal(_)) => {
                    self.evaluate(&fallback.value, scope)
                }
                (Some(value), "?:", _) => value,
                (Some(receiver), ..) => {
                    let message = self.message(step, scope);
                    self.send_from(receiver, &message, scope)
                }
                (None, ..) => {
                    let message = self.message(step, scope);
                    self.send_in_scope(&message, scope)
                }
            });
        }
        current.unwrap_or(Value::Unknown)
    }

    pub fn message(&mut self, step: &'a Step<'a>, scope: Scope) -> Message<'a> {
        let mut arguments = smallvec::SmallVec::new();
        for argument in &step.arguments {
            arguments.push((argument.name, self.evaluate(&argument.value, scope)));
        }
        Message { name: step.name, action: step.action, type_argument: step.type_argument, arguments }
    }

    /// Calls a function or a lambda. Gradle's blocks get their subject both as `this` and as `it`.
    pub fn invoke(&mut self, callee: Value<'a>, receiver: Option<Value<'a>>, arguments: &[Item<'a>]) -> Value<'a> {
        let Value::Closure(function, mut scope) = callee else { return Value::Unknown };
        // Types are not known, so what looks like recursion is mostly a library's function of the same name.
        // A walk down the tree of projects is the exception, and ends.
        let subjects = || receiver.into_iter().chain(arguments.iter().map(|(_, value)| *value));
        let is_walk = self.is_settings && subjects().any(|it| matches!(it, Value::Project(_)));
        if !function.name.is_empty() && !is_walk && self.calls.iter().any(|&caller| std::ptr::eq(caller, function)) {
            self.settings.is_partial = true;
            return Value::Unknown;
        }
        self.calls.push(function);
        if let Some(receiver) = receiver {
            scope = self.memory.bind(scope, "this", receiver);
        }
        if function.name.is_empty() && function.parameters.is_empty() {
            scope = arguments.first().map_or(scope, |(_, first)| self.memory.bind(scope, "it", *first));
        }
        for (name, value) in self.match_arguments(function, arguments, scope) {
            scope = self.memory.bind(scope, name, value);
        }
        let outer = (self.returned.take(), std::mem::take(&mut self.may_have_returned));
        let last = self.deeper(|this| this.run(&function.body, scope));
        let result = if self.may_have_returned { Value::Unknown } else { self.returned.unwrap_or(last) };
        (self.returned, self.may_have_returned) = outer;
        self.calls.pop();
        result
    }

    fn match_arguments(&mut self, function: &'a Function<'a>, arguments: &[Item<'a>], scope: Scope) -> Vec<Item<'a>> {
        match arguments {
            // A lambda takes a pair apart.
            [(_, Value::List(parts))] if function.name.is_empty() && function.parameters.len() > 1 => {
                let parts =
                    self.memory.items(*parts).iter().take(function.parameters.len()).map(|&(_, part)| ("", part));
                self.bind_parameters(&function.parameters, &parts.collect::<Vec<_>>(), scope)
            }
            _ => self.bind_parameters(&function.parameters, arguments, scope),
        }
    }

    /// Runs a block with `subject` as its receiver, and gives the subject back.
    pub fn configure(&mut self, subject: Value<'a>, block: Option<Value<'a>>) -> Value<'a> {
        if let Some(block) = block {
            self.invoke(block, Some(subject), &[("", subject)]);
        }
        subject
    }

    pub fn list(&mut self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        let items: Vec<_> = values.into_iter().take(MAX_ITEMS).map(|value| ("", value)).collect();
        if self.spend(items.len()) { Value::List(self.memory.allocate(items)) } else { Value::Unknown }
    }

    /// A list of two, which `+=`, `add` and `flatMap` do not take apart.
    pub fn pair(&mut self, first: Value<'a>, second: Value<'a>) -> Value<'a> {
        Value::List(self.memory.allocate(vec![("first", first), ("second", second)]))
    }

    /// A list's elements, or else the value alone.
    pub fn spread(&self, value: Value<'a>) -> Vec<Value<'a>> {
        match value {
            Value::List(items) if self.memory.items(items).first().is_none_or(|(name, _)| name.is_empty()) => {
                self.memory.items(items).iter().map(|(_, value)| *value).collect()
            }
            _ => vec![value],
        }
    }

    /// The values, with lists replaced by their elements.
    pub fn flatten(&mut self, values: &[Item<'a>]) -> Vec<Value<'a>> {
        let mut pending: Vec<_> = values.iter().rev().map(|(_, value)| *value).collect();
        let mut flat = Vec::new();
        while let Some(value) = pending.pop() {
            match value {
                Value::List(items) if self.spend(1 + self.memory.items(items).len()) => {
                    pending.extend(self.memory.items(items).iter().rev().map(|(_, value)| *value));
                }
                _ => flat.push(self.entry_name(value)),
            }
        }
        flat
    }

    pub fn texts(&mut self, message: &Message<'a>) -> Vec<String> {
        self.flatten(message.values()).into_iter().filter_map(Value::text).map(str::to_owned).collect()
    }
}

/// `||` where `None` is unknown.
pub fn either(left: Option<bool>, right: Option<bool>) -> Option<bool> {
    if left == Some(true) || right == Some(true) { Some(true) } else { left.and(right) }
}
