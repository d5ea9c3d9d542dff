//! Finds what a name means: a variable, a member of a receiver, or a declaration of the build logic.

use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::place::Place;
use super::value::{Item, Items, MAX_ITEMS, Memory, Message, Scope, Value};
use crate::build::declared::{Role, lower_initial};
use crate::build::script::{Action, Class, Function, Node, Parameter};

/// How many supertypes and enclosing classes to search for a member.
const MAX_CLASSES: usize = 8;

impl<'a> Evaluator<'a> {
    /// A message with no explicit receiver.
    pub fn send_in_scope(&mut self, message: &Message<'a>, scope: Scope) -> Value<'a> {
        match message.name {
            "true" | "false" => return Value::Bool(message.name == "true"),
            "null" => return Value::Null,
            _ => {}
        }
        let mut receivers = SmallVec::<[Value; 8]>::new();
        let mut at = scope;
        while let Some(binding) = self.memory.binding(at).copied().filter(|_| self.spend(1)) {
            let is_callable = matches!(binding.value, Value::Closure(..) | Value::Object(..));
            if binding.name == message.name && (message.action != Action::Call || is_callable) {
                return self.use_variable(at, binding.value, message, receivers.first().copied());
            }
            if binding.name == "this" {
                receivers
                    .extend(std::iter::successors(Some(binding.value), |&it| self.enclosing(it)).take(MAX_CLASSES));
            }
            at = binding.outer;
        }
        receivers.push(Value::Place(if self.is_settings { Place::Settings } else { Place::Project }));
        if message.name == "this" {
            return receivers[0];
        }
        self.global_function(message)
            .or_else(|| receivers.iter().find_map(|&receiver| self.member(receiver, message)))
            .or_else(|| self.declaration(message, &receivers))
            .or_else(|| self.scope_function(receivers[0], message))
            .or_else(|| self.element(receivers[0], message))
            .or_else(|| self.outer_source_set(&receivers, message))
            .unwrap_or_else(|| self.unresolved(receivers[0], message, true))
    }

    /// The object around a nested object or an enum entry, whose members it sees.
    fn enclosing(&self, value: Value<'a>) -> Option<Value<'a>> {
        let Value::Object(_, fields) = value else { return None };
        self.memory.get(fields, "this")
    }

    /// A class that is nested in one of the objects around this one.
    fn class_beside(&self, value: Value<'a>, name: &str) -> Option<&'a Class<'a>> {
        let around = std::iter::successors(self.enclosing(value), |&inner| self.enclosing(inner)).take(MAX_CLASSES);
        let bodies =
            around.filter_map(|outer| if let Value::Object(class, _) = outer { Some(&class.body) } else { None });
        bodies.flatten().find_map(|node| match node {
            Node::Class(class) if class.name == name => Some(&**class),
            _ => None,
        })
    }

    fn use_variable(&mut self, at: Scope, old: Value<'a>, message: &Message<'a>, this: Option<Value<'a>>) -> Value<'a> {
        let new = match (message.action, old) {
            (Action::Read, _) => return old,
            (Action::Call, Value::Object(class, _)) => return self.construct(class, &message.arguments),
            (Action::Call, _) => return self.invoke(old, this, &message.arguments),
            _ => self.written(old, message),
        };
        if let Some(binding) = self.memory.binding(at) {
            binding.value = new;
        }
        new
    }

    /// What a variable holds after an assignment or an addition.
    pub fn written(&mut self, old: Value<'a>, message: &Message<'a>) -> Value<'a> {
        match (message.action, old) {
            (Action::Assign, _) if self.doubt == 0 => message.argument(0),
            (Action::Append, Value::List(items)) => {
                let added: Vec<_> = self.spread(message.argument(0)).into_iter().map(|value| ("", value)).collect();
                if self.spend(added.len()) && self.memory.items(items).len() < MAX_ITEMS {
                    self.memory.items_mut(items).extend(added);
                }
                old
            }
            _ => Value::Unknown,
        }
    }

    /// A message with a receiver, which may call an extension function of the same script or class.
    pub fn send_from(&mut self, receiver: Value<'a>, message: &Message<'a>, mut scope: Scope) -> Value<'a> {
        while message.action == Action::Call
            && let Some(binding) = self.memory.binding(scope).copied().filter(|_| self.spend(1))
        {
            if let Value::Closure(function, _) = binding.value
                && binding.name == message.name
                && (function.name.is_empty() || !function.receiver.is_empty())
            {
                return self.invoke(binding.value, Some(receiver), &message.arguments);
            }
            if let ("this", Value::Object(class, fields), Value::Place(_)) = (binding.name, binding.value, receiver)
                && self.has_member_extension(class, message.name)
                && let Some(result) = self.object_member(class, fields, message)
            {
                return result;
            }
            scope = binding.outer;
        }
        self.send(receiver, message)
    }

    fn has_member_extension(&self, class: &'a Class<'a>, name: &str) -> bool {
        let lineage = std::iter::successors(Some(class), |class| self.logic.class(class.supertype, self.folder));
        let mut members = lineage.take(MAX_CLASSES).flat_map(|class| &class.body);
        members.any(|node| matches!(node, Node::Function(it) if it.name == name && !it.receiver.is_empty()))
    }

    pub fn send(&mut self, receiver: Value<'a>, message: &Message<'a>) -> Value<'a> {
        self.member(receiver, message)
            .or_else(|| self.operator(receiver, message))
            .or_else(|| self.scope_function(receiver, message))
            .or_else(|| self.extension(receiver, message))
            .or_else(|| self.element(receiver, message))
            .or_else(|| self.java_getter(receiver, message))
            .unwrap_or_else(|| self.unresolved(receiver, message, false))
    }

    fn member(&mut self, receiver: Value<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        match receiver {
            Value::Place(place) => self.place_member(place, message),
            Value::Object(class, fields) => self.object_member(class, fields, message),
            Value::Text(text) => self.text_member(text, message),
            Value::List(items) => self.list_member(items, message),
            Value::Map(items) => self.map_member(items, message),
            Value::Catalog(node) => self.catalog_member(node, message),
            Value::Project(path) => self.other_project_member(path, message),
            Value::Closure(..) if matches!(message.name, "invoke" | "call" | "execute") => {
                Some(self.invoke(receiver, Some(message.argument(0)), &message.arguments))
            }
            _ => None,
        }
    }

    fn java_getter(&mut self, receiver: Value<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let property = message.name.strip_prefix("get").filter(|_| message.arguments.is_empty())?;
        self.member(receiver, &Message::new(super::value::keep(&lower_initial(property)), Action::Read, &[]))
    }

    fn unresolved(&mut self, receiver: Value<'a>, message: &Message<'a>, is_implicit: bool) -> Value<'a> {
        if self.is_settings {
            // Settings are short, and a project that is missed is costly: look into every block.
            self.doubting(true, |this| this.configure(Value::Unknown, message.block()));
            self.settings.is_partial |=
                is_implicit && message.action == Action::Call && self.doubt == 0 && may_include(message);
        }
        match receiver {
            Value::Place(Place::Dependencies(_)) if message.action == Action::Call => {
                self.unknown_configuration(message)
            }
            Value::Place(Place::Plugins) if is_implicit => self.request_plugin(Value::Text(message.name)),
            // A target that was picked by the host's system, say, is unknown, but its binaries still count.
            _ if message.name == "binaries" => return self.configure(Value::Place(Place::Target("")), message.block()),
            Value::Place(Place::Kotlin) if is_implicit && message.text().is_some() => {
                self.configure(Value::Unknown, message.block());
            }
            // Desktop packagers copy this block from Compose.
            _ if message.name == "application" && message.block().is_some() => {
                self.project.role = self.project.role.max(Role::JvmApplication);
            }
            _ => {}
        }
        match (receiver, message.action) {
            (_, Action::Read) if is_implicit && (message.name == "libs" || message.name.ends_with("Libs")) => {
                Value::Alias("")
            }
            (Value::Alias(start), _) if !is_implicit => super::dependencies::absent_alias(start, message),
            // A class such as `LibraryExtension::class` stands for the one object of its type.
            (_, Action::Read) if message.name == "VersionCatalogsExtension" => Value::Map(Memory::CATALOGS),
            (_, Action::Read) => Place::of_type(message.name).map_or(Value::Unknown, Value::Place),
            _ => Value::Unknown,
        }
    }

    /// A top-level declaration of the build logic, used without a receiver.
    fn declaration(&mut self, message: &Message<'a>, receivers: &[Value<'a>]) -> Option<Value<'a>> {
        let candidates = self.logic.declarations(message.name, self.folder);
        let extended = |node: &Node| match node {
            Node::Function(function) => receivers.iter().position(|&it| is_of_type(it, function.receiver)),
            _ => None,
        };
        let fitting = candidates.into_iter().filter(|node| fits(node, message));
        let node = fitting.min_by_key(|node| extended(node).unwrap_or(receivers.len()))?;
        self.project.unknowns.followed_logic = true;
        let Node::Function(function) = node else { return self.use_declaration(node, None, Memory::GLOBALS, message) };
        let receiver = match extended(node) {
            Some(index) => Some(receivers[index]),
            None => Place::of_type(function.receiver).map(Value::Place).or(Some(receivers[0])),
        };
        let receiver = receiver.filter(|_| !function.receiver.is_empty());
        Some(self.invoke(Value::Closure(function, Scope::default()), receiver, &message.arguments))
    }

    fn extension(&mut self, receiver: Value<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let candidates = self.logic.declarations(message.name, self.folder);
        let extensions = candidates.into_iter().filter(|node| fits(node, message)).filter_map(|node| match node {
            Node::Function(function) if !function.receiver.is_empty() => Some(function),
            _ => None,
        });
        match extensions.min_by_key(|function| !is_of_type(receiver, function.receiver)) {
            Some(function) => {
                self.project.unknowns.followed_logic = true;
                Some(self.invoke(Value::Closure(function, Scope::default()), Some(receiver), &message.arguments))
            }
            // The receiver may be a package.
            None if matches!(receiver, Value::Unknown) && message.name.starts_with(char::is_uppercase) => {
                self.declaration(message, &[receiver])
            }
            None => None,
        }
    }

    /// Reads, writes or calls a declaration of `owner`, whose state is in `fields`.
    fn use_declaration(
        &mut self,
        node: &'a Node<'a>,
        owner: Option<Value<'a>>,
        fields: Items,
        message: &Message<'a>,
    ) -> Option<Value<'a>> {
        let scope = owner.map_or(Scope::default(), |owner| self.memory.bind(Scope::default(), "this", owner));
        let value = match (node, self.memory.get(fields, message.name)) {
            (Node::Function(function), _) => {
                let receiver = Place::of_type(function.receiver).map(Value::Place);
                return Some(self.invoke(Value::Closure(function, scope), receiver, &message.arguments));
            }
            (Node::Class(class), _) if message.action == Action::Call => {
                return Some(self.construct(class, &message.arguments));
            }
            (_, Some(value)) => value,
            (Node::Class(class), None) => {
                Value::Object(class, self.memory.allocate(owner.map(|owner| ("this", owner)).into_iter().collect()))
            }
            (Node::Variable(variable), None) => self.initial_value(variable, scope),
            _ => return None,
        };
        let value = if message.is_write() { self.written(value, message) } else { value };
        self.memory.put(fields, message.name, value);
        Some(if message.action == Action::Call { self.invoke(value, None, &message.arguments) } else { value })
    }

    pub fn construct(&mut self, class: &'a Class<'a>, arguments: &[Item<'a>]) -> Value<'a> {
        let fields = self.bind_parameters(&class.parameters, arguments, Scope::default());
        Value::Object(class, self.memory.allocate(fields))
    }

    pub fn object_member(&mut self, class: &'a Class<'a>, fields: Items, message: &Message<'a>) -> Option<Value<'a>> {
        let this = Value::Object(class, fields);
        let mut searched = Some(class);
        for _ in 0..MAX_CLASSES {
            let Some(class) = searched.filter(|class| self.spend(class.body.len() / 8)) else { break };
            let companion = class.body.iter().filter_map(|node| match node {
                Node::Class(companion) if companion.name == "Companion" => Some(&companion.body),
                _ => None,
            });
            let mut members = class.body.iter().chain(companion.flatten());
            if let Some(node) = members.find(|node| node.declared_name() == Some(message.name) && fits(node, message)) {
                return self.use_declaration(node, Some(this), fields, message);
            }
            searched =
                self.class_beside(this, class.supertype).or_else(|| self.logic.class(class.supertype, self.folder));
        }
        if let Some(value) = self.memory.get(fields, message.name).filter(|_| message.action != Action::Call) {
            let value = if message.is_write() { self.written(value, message) } else { value };
            self.memory.put(fields, message.name, value);
            return Some(value);
        }
        self.enum_member(class, fields, message)
    }

    fn enum_member(&mut self, class: &'a Class<'a>, fields: Items, message: &Message<'a>) -> Option<Value<'a>> {
        if matches!(message.name, "entries" | "values") && !class.entries.is_empty() {
            let read = |entry: &'a crate::build::script::Step| Message::new(entry.name, Action::Read, &[]);
            let entries: Vec<_> =
                class.entries.iter().filter_map(|it| self.enum_entry(class, fields, &read(it))).collect();
            return Some(self.list(entries));
        }
        self.enum_entry(class, fields, message)
    }

    fn enum_entry(&mut self, class: &'a Class<'a>, fields: Items, message: &Message<'a>) -> Option<Value<'a>> {
        if !self.spend(class.entries.len() / 8) {
            return None;
        }
        let entry = class.entries.iter().find(|entry| entry.name == message.name)?;
        if let Some(known) = self.memory.get(fields, entry.name) {
            return Some(known);
        }
        let arguments = self.message(entry, Scope::default()).arguments;
        let mut state = self.bind_parameters(&class.parameters, &arguments, Scope::default());
        state.extend([("name", Value::Text(entry.name)), ("this", Value::Object(class, fields))]);
        let value = Value::Object(class, self.memory.allocate(state));
        self.memory.put(fields, entry.name, value);
        Some(value)
    }

    /// An enum entry as its name, and any other value as it is.
    pub fn entry_name(&self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Object(class, fields) if !class.entries.is_empty() => {
                self.memory.get(fields, "name").unwrap_or(value)
            }
            _ => value,
        }
    }

    pub fn bind_parameters(
        &mut self,
        parameters: &'a [Parameter<'a>],
        given: &[Item<'a>],
        scope: Scope,
    ) -> Vec<Item<'a>> {
        let mut positional: Vec<_> = given.iter().filter(|(name, _)| name.is_empty()).copied().collect();
        let takes_block = parameters.last().is_some_and(|last| !last.is_vararg);
        let block = positional.pop_if(|(_, last)| takes_block && matches!(last, Value::Closure(..)));
        let mut positional = positional.into_iter();
        let mut bound = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let passed = given.iter().find(|(name, _)| *name == parameter.name).copied();
            let passed = passed.or(block.filter(|_| index + 1 == parameters.len()));
            let value = match passed {
                _ if !self.spend(1 + given.len()) => break,
                Some((_, value)) => value,
                None if parameter.is_vararg => match positional.by_ref().collect::<Vec<_>>()[..] {
                    [(_, spread @ Value::List(_))] => spread,
                    ref values => self.list(values.iter().map(|(_, value)| *value)),
                },
                None => match (positional.next(), &parameter.default) {
                    (Some((_, value)), _) => value,
                    (None, Some(default)) => self.evaluate(default, scope),
                    (None, None) => Value::Unknown,
                },
            };
            let by_type = Place::of_type(parameter.type_name).filter(|_| matches!(value, Value::Unknown));
            bound.push((parameter.name, by_type.map_or(value, Value::Place)));
        }
        bound
    }
}

fn is_of_type(value: Value<'_>, type_name: &str) -> bool {
    match value {
        Value::Place(place) => {
            Place::of_type(type_name).is_some_and(|it| std::mem::discriminant(&it) == std::mem::discriminant(&place))
        }
        Value::Object(class, _) => class.name == type_name,
        _ => false,
    }
}

fn fits(node: &Node<'_>, message: &Message<'_>) -> bool {
    let Node::Function(Function { parameters, .. }) = node else { return true };
    let required = parameters.iter().filter(|it| it.default.is_none() && !it.is_vararg).count();
    let count = message.arguments.len();
    !message.is_write() && count >= required && (count <= parameters.len() || parameters.iter().any(|it| it.is_vararg))
}

/// Whether a function of a settings plugin that is outside the sources could add projects.
fn may_include(message: &Message<'_>) -> bool {
    crate::build::declared::has_word(message.name, &["include", "module", "modules", "projects"])
}
