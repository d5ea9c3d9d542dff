//! Types, with what is known of each and why the rest is not.

use std::rc::Rc;

use super::symbol::Symbol;
use crate::{Name, name};

#[derive(Clone)]
pub enum Type<'a> {
    Class(Rc<ClassType<'a>>),
    Unknown(UnknownReason),
}

#[derive(Clone)]
pub struct ClassType<'a> {
    pub name: Name,
    /// `None` for a library's class.
    pub symbol: Option<Symbol<'a>>,
    /// For a function type: its receiver, its parameters and its result.
    pub arguments: Vec<Type<'a>>,
    pub nullable: bool,
    pub function: Option<FunctionShape>,
    /// Told by a naming convention that does not always hold.
    pub guessed: bool,
}

#[derive(Clone, Copy)]
pub struct FunctionShape {
    pub has_receiver: bool,
    pub suspend: bool,
}

/// Why a type is not known.
#[derive(Clone)]
pub enum UnknownReason {
    /// A library declares it.
    Library(Rc<LibraryResult>),
    /// A type parameter with no argument.
    Variable(Name),
    Unresolved,
    /// It will be known once the value is forced.
    Pending,
}

/// What can be said of a value that a library gives.
#[derive(Default)]
pub struct LibraryResult {
    /// The repository's classes that were passed in, and may come back.
    pub passed: Vec<Name>,
    /// A class or package of the library.
    pub origin: Option<Name>,
    /// The function or property that gave it.
    pub member: Option<Name>,
}

impl<'a> Type<'a> {
    pub const UNRESOLVED: Self = Self::Unknown(UnknownReason::Unresolved);

    pub fn class(name: Name, symbol: Option<Symbol<'a>>, arguments: Vec<Self>) -> Self {
        Self::Class(Rc::new(ClassType { name, symbol, arguments, nullable: false, function: None, guessed: false }))
    }

    pub fn named(name: Name) -> Self {
        Self::class(name, None, Vec::new())
    }

    pub fn of(symbol: &Symbol<'a>) -> Self {
        Self::class(symbol.qualified(), Some(symbol.clone()), Vec::new())
    }

    pub fn generic(name: Name, argument: Self) -> Self {
        Self::class(name, None, vec![argument])
    }

    pub fn lazy(element: Self) -> Self {
        Self::generic(name!("kotlin.Lazy"), element)
    }

    pub fn list(element: Self) -> Self {
        Self::generic(name!("kotlin.collections.List"), element)
    }

    pub fn from_library() -> Self {
        Self::Unknown(UnknownReason::Library(Rc::default()))
    }

    /// `arguments` ends with the result.
    pub fn function(arguments: Vec<Self>, shape: FunctionShape) -> Self {
        // A suspend function takes its continuation as one more parameter.
        let name = Name::new(&format!("kotlin.Function{}", arguments.len() - 1 + usize::from(shape.suspend)));
        Self::class(name, None, arguments).changed(|class| class.function = Some(shape))
    }

    pub fn as_class(&self) -> Option<&ClassType<'a>> {
        match self {
            Self::Class(class) => Some(class),
            Self::Unknown(_) => None,
        }
    }

    pub fn is_known(&self) -> bool {
        self.as_class().is_some()
    }

    /// Whether this type, or one of its arguments at any depth, passes a test.
    pub fn contains(&self, test: fn(&Type) -> bool) -> bool {
        test(self) || self.arguments().iter().any(|argument| argument.contains(test))
    }

    pub fn has_variable(&self) -> bool {
        self.contains(|ty| matches!(ty, Type::Unknown(UnknownReason::Variable(_))))
    }

    pub fn name(&self) -> Option<Name> {
        self.as_class().map(|class| class.name)
    }

    pub fn is(&self, name: Name) -> bool {
        self.name() == Some(name)
    }

    /// The last part of the name, or nothing.
    pub fn simple_name(&self) -> &'static str {
        self.name().map(Name::simple_name).unwrap_or_default()
    }

    pub fn symbol(&self) -> Option<&Symbol<'a>> {
        self.as_class()?.symbol.as_ref()
    }

    pub fn arguments(&self) -> &[Self] {
        self.as_class().map_or(&[], |class| &class.arguments)
    }

    pub fn argument(&self, index: usize) -> Option<Self> {
        self.arguments().get(index).cloned()
    }

    /// One of Kotlin's basic types, which no class extends.
    pub fn is_final_builtin(&self) -> bool {
        let simple = self.name().and_then(|name| name.as_str().strip_prefix("kotlin."));
        matches!(simple, Some("String" | "Char" | "Boolean" | "Byte" | "Short" | "Int" | "Long" | "Float" | "Double"))
    }

    pub fn is_nullable(&self) -> bool {
        self.as_class().is_some_and(|class| class.nullable)
    }

    pub fn is_guessed(&self) -> bool {
        self.as_class().is_some_and(|class| class.guessed)
    }

    pub fn function_shape(&self) -> Option<FunctionShape> {
        self.as_class()?.function
    }

    /// A function type's receiver, parameters and result.
    pub fn signature(&self) -> Option<(Option<&Self>, &[Self], &Self)> {
        let has_receiver = self.function_shape()?.has_receiver;
        let (result, inputs) = self.arguments().split_last()?;
        Some((inputs.first().filter(|_| has_receiver), &inputs[usize::from(has_receiver)..], result))
    }

    pub fn changed(mut self, change: impl FnOnce(&mut ClassType<'a>)) -> Self {
        if let Self::Class(class) = &mut self {
            change(Rc::make_mut(class));
        }
        self
    }

    pub fn with_arguments(self, arguments: Vec<Self>) -> Self {
        if arguments.is_empty() { self } else { self.changed(|class| class.arguments = arguments) }
    }

    pub fn nullable(self, nullable: bool) -> Self {
        if nullable { self.changed(|class| class.nullable = true) } else { self }
    }

    pub fn non_null(self) -> Self {
        if self.is_nullable() { self.changed(|class| class.nullable = false) } else { self }
    }

    pub fn guessed(self) -> Self {
        self.changed(|class| class.guessed = true)
    }

    pub fn substitute(&self, bindings: &[(Name, Self)]) -> Self {
        match self {
            Self::Unknown(UnknownReason::Variable(variable)) => {
                bindings.iter().find(|(name, _)| name == variable).map_or(self, |(_, bound)| bound).clone()
            }
            Self::Class(class) if !class.arguments.is_empty() && !bindings.is_empty() => {
                let arguments = class.arguments.iter().map(|argument| argument.substitute(bindings)).collect();
                self.clone().with_arguments(arguments).pruned(MAX_TYPE_DEPTH)
            }
            _ => self.clone(),
        }
    }

    /// Drops deep arguments, which aliases and generic supertypes can double at each level.
    pub(crate) fn pruned(self, depth: usize) -> Self {
        match (self.arguments().is_empty(), depth) {
            (true, _) => self,
            (false, 0) => Self::UNRESOLVED,
            (false, _) => {
                let arguments = self.arguments().iter().map(|argument| argument.clone().pruned(depth - 1)).collect();
                self.with_arguments(arguments)
            }
        }
    }

    /// The arguments of a class by the names of its type parameters.
    pub fn bindings(&self) -> Vec<(Name, Self)> {
        let parameters = self.symbol().map_or(&[][..], |symbol| &symbol.declaration().type_parameters);
        let arguments = self.arguments().iter().cloned().chain(std::iter::repeat(Self::UNRESOLVED));
        parameters.iter().map(|parameter| parameter.name).zip(arguments).collect()
    }

    /// A class or package of the library that this type belongs to or comes from.
    pub fn library(&self) -> Option<Name> {
        match self {
            Self::Class(class) => class.symbol.is_none().then_some(class.name),
            Self::Unknown(UnknownReason::Library(result)) => result.origin,
            Self::Unknown(_) => None,
        }
    }

    /// Adds the repository's classes that a library could get out of a value of this type.
    pub fn collect_own_classes(&self, found: &mut Vec<Name>) {
        match self {
            Self::Class(class) => {
                found.extend(class.symbol.as_ref().map(|_| class.name));
                class.arguments.iter().for_each(|argument| argument.collect_own_classes(found));
            }
            Self::Unknown(UnknownReason::Library(result)) => found.extend(&result.passed),
            Self::Unknown(_) => {}
        }
    }
}

pub(crate) const MAX_TYPE_DEPTH: usize = 5;
