//! Name resolution: declarations, classes, typealiases and supertypes. It evaluates no code.

pub(crate) mod builtins;
mod classes;
mod framework;
mod hierarchy;
mod resolver;
mod stubs;

pub(crate) use classes::is_capitalized;
pub use framework::Framework;
pub use resolver::Resolver;
