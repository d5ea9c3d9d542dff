//! How a framework's meaning plugs into the interpreter.

use super::arguments::CallSite;
use super::interpreter::Interpreter;
use crate::Name;
use crate::index::Place;
use crate::resolve::Framework;
use crate::semantics::{Callee, Env, Invocation, Location, Symbol, Type, Value};
use crate::syntax::{Expr, Span};

/// Gives meaning to the functions and objects of one framework. The implementing type holds what has been recorded.
///
/// A hook that returns `None` leaves the code to Kotlin's own rules.
pub trait Domain<'a>: Sized {
    const FRAMEWORK: &'static Framework;

    /// The result of a call of one of the framework's functions.
    fn call(cx: &mut Interpreter<'a, Self>, target: CallTarget<'a, '_>, site: &CallSite<'a, '_>) -> Option<Value<'a>>;

    /// The result of calling a value: one of the framework's objects, or a reference to one of its functions.
    fn invoke(
        cx: &mut Interpreter<'a, Self>,
        function: &Value<'a>,
        input: Option<&Value<'a>>,
        at: &Location<'a>,
    ) -> Option<Value<'a>>;

    /// The value of one of the framework's properties, or of an element of one of its objects.
    fn read(cx: &mut Interpreter<'a, Self>, access: Access<'a, '_>, env: &Env<'a>) -> Option<Value<'a>>;

    /// A receiver, or a parameter of a function, of which only the type is known.
    fn unbound(ty: Type<'a>, parameter_of: Option<&Symbol<'a>>) -> Value<'a>;

    /// Whether a function that is given this value is followed at once. Any other runs only if its result is needed.
    fn is_acted_on(value: &Value<'a>) -> bool;

    /// Whether a function's effects belong to whoever calls it.
    fn is_helper(function: &Symbol<'a>) -> bool;

    /// Whether a function's effects belong to this caller, and are reported at the call.
    fn is_wrapper(cx: &mut Interpreter<'a, Self>, function: &Symbol<'a>, call: &Invocation<'a>) -> bool;

    fn observe(cx: &mut Interpreter<'a, Self>, event: Event<'a, '_>);
}

/// Where Kotlin's overload resolution has got to. The domain is asked at each step.
#[derive(Clone, Copy)]
pub enum CallTarget<'a, 'b> {
    Member(&'b Value<'a>),
    Extension(&'b Value<'a>),
    /// A function that the file imports, with the receiver if one is written.
    Imported(Option<&'b Value<'a>>),
    /// `a.b.f()`.
    InPackage(Name),
    /// The repository has this function of the same name, which is called unless the framework's outranks it.
    Namesake(&'b Callee<'a>),
}

#[derive(Clone, Copy)]
pub enum Access<'a, 'b> {
    Name(Name),
    Member(&'b Value<'a>, Name),
    /// `a.b.name`.
    InPackage(Name, Name),
    /// `holder[position]`, or a part of a destructuring declaration.
    Element {
        holder: &'b Value<'a>,
        position: Option<usize>,
        ty: Option<&'b Type<'a>>,
        span: Span,
    },
}

/// Something that happens in code which is not the framework's, and that may concern it.
pub enum Event<'a, 'b> {
    Escape {
        value: &'b Value<'a>,
        at: &'b Location<'a>,
        to: Escape<'a, 'b>,
    },
    /// A value is passed to a function of a library's class or package.
    LibraryArgument {
        value: &'b Value<'a>,
        owner: Option<Name>,
        site: &'b CallSite<'a, 'b>,
    },
    /// A function that nothing declares is called on an object of one of the domain's classes.
    UndeclaredMember {
        receiver: &'b Value<'a>,
        site: &'b CallSite<'a, 'b>,
    },
    /// A statement begins with the call of an undeclared function, which is given these classes of the repository.
    LibraryStatement {
        origin: &'b Value<'a>,
        package: Option<Name>,
        passed: &'b [Name],
        site: &'b CallSite<'a, 'b>,
    },
    /// `first ?: otherwise`, once both have been evaluated.
    Fallback {
        first: &'a Expr,
        otherwise: &'a Expr,
        env: &'b Env<'a>,
    },
    /// A property of a receiver is set.
    Assignment {
        name: Name,
        value: &'b Value<'a>,
        env: &'b Env<'a>,
    },
    Unparsed(&'b Location<'a>),
    /// Calls are too many or too deep, so the code from this declaration on is not followed.
    BudgetSpent(Place),
}

/// The code that one of the domain's objects is passed to, and that is not followed.
#[derive(Clone, Copy)]
pub enum Escape<'a, 'b> {
    /// The object may keep it, and use it at any time.
    ToConstructor,
    ToRecursion,
    /// A function value that is not a known lambda.
    ToFunction(&'b Value<'a>),
    /// A function without a body.
    ToUnknownCode,
}
