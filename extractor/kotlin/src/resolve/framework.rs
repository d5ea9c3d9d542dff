//! What is known of the framework that a domain models, in place of its sources.

use crate::index::File;
use crate::semantics::Type;
use crate::syntax::Expr;
use crate::{Name, syntax};

pub struct Framework {
    /// Begins the name of each of its packages.
    pub package: &'static str,
    /// Each package with the names of its classes, separated by spaces. A star import brings no other.
    pub classes: &'static [(&'static str, &'static str)],
    /// Classes with all their supertypes, separated by spaces.
    pub supertypes: &'static [(&'static str, &'static str)],
    /// What one of its typealiases stands for, given the type arguments.
    pub expand_alias: for<'a> fn(&Type<'a>, &[Type<'a>]) -> Option<Type<'a>>,
    /// A class that has no subclasses.
    pub is_final: fn(&Type) -> bool,
    /// A class whose objects are filled by a block, gathered in lists and joined by `+`.
    pub is_collected: fn(&Type) -> bool,
    /// A class whose objects are called like a lambda with a receiver.
    pub is_callable: fn(&Type) -> bool,
    /// A class whose objects mean nothing unless the interpreter has seen them made.
    pub has_state: fn(&Type) -> bool,
    /// Whether a `catch` of this parameter, around this body, is there for the framework's exceptions.
    pub is_guard: fn(&syntax::Binding, &Expr, &File) -> bool,
}

impl Framework {
    pub(super) fn declares(&self, package: Name, class: Name) -> bool {
        let mut packages = self.classes.iter().filter(|(listed, _)| *listed == package.as_str());
        packages.any(|(_, names)| names.split_ascii_whitespace().any(|name| name == class.as_str()))
    }
}
