//! Calls into code whose declarations are outside the sources.

use std::rc::Rc;

use super::arguments::CallSite;
use super::collections::is_named_for_adding;
use super::compiled::Signature;
use super::domain::{Domain, Event};
use super::interpreter::Interpreter;
use super::{closures, collections, compiled, guesses, inlining, members, names, overloads, standard};

use crate::resolve::is_capitalized;
use crate::semantics::{
    Content, DomainValue, Expected, LibraryResult, Symbol, Timing, Type, UnknownReason, Value, join,
};
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, name};

pub(super) fn library_call<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: Option<Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let known = match &receiver {
        Some(receiver) => standard::standard_extension(cx, receiver, site),
        None => compiled::omitted_value(cx, site).or_else(|| standard::standard_call(cx, site)),
    };
    if let Some(result) = known {
        return result;
    }
    match receiver {
        Some(receiver) => library_method(cx, receiver, site),
        None if is_capitalized(site.name) => {
            let class = cx.resolver.unseen_class(site.name, site.env.file());
            library_constructor(cx, class, site)
        }
        None => library_function(cx, site),
    }
}

fn library_function<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, site: &CallSite<'a, '_>) -> Value<'a> {
    let is_statement = cx.statement_start == site.span.start && site.expected.ty.is_none();
    let import = site.env.file().imported(site.name).first().copied();
    let function = site.name.as_str();
    let mut origin = match import {
        Some((parent, _)) => names::undeclared_in(cx, parent),
        // What Kotlin's own library gives was put in by the repository.
        None if function.starts_with(char::is_lowercase) && standard::is_standard_function(function) => {
            Value::opaque(Type::from_library())
        }
        None => names::undeclared(cx, site.name, site.env),
    };
    let owner = import.map(|(parent, _)| parent);
    let mut signature = compiled::compiled_call(cx, None, site);
    let (arguments, passed) = library_arguments(cx, owner, site, &mut signature);
    if is_statement {
        cx.notify(Event::LibraryStatement { origin: &origin, package: owner, passed: &passed, site });
    }
    if matches!(origin.content, Content::Library) && arguments.iter().any(|given| holds_collected(cx, given)) {
        origin.content = Content::Opaque;
    }
    let ty = signature.result(D::FRAMEWORK).or_else(|| guessed_result(cx, None, site, &arguments));
    origin.derived(ty.unwrap_or_else(|| unknown_result(&origin, passed, owner, site.name)))
}

fn library_method<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    receiver: Value<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    if let Content::Static(class) = &receiver.content {
        if is_capitalized(site.name) {
            let nested = cx.resolver.nested_type(class.clone(), site.name);
            return library_constructor(cx, nested, site);
        }
        let facade = cx.resolver.facade_symbols(class, site.name, site.env);
        let callees = overloads::plain_callees(cx, &facade);
        if let Some(choice) = overloads::choose(cx, callees, site) {
            return inlining::apply(cx, choice, site);
        }
        let property = read_by_getter(site.name.as_str()).filter(|_| site.arguments.is_empty());
        if let Some(value) = property.and_then(|name| members::facade_property(cx, &receiver, name, site.env)) {
            return value;
        }
    }
    let owner = cx.type_of(&receiver);
    if (D::FRAMEWORK.is_final)(&owner) {
        cx.notify(Event::UndeclaredMember { receiver: &receiver, site });
    }
    let mut signature = compiled::compiled_call(cx, Some(&receiver), site);
    let (arguments, mut passed) = library_arguments(cx, owner.name(), site, &mut signature);
    if is_named_for_adding(site.name.as_str()) {
        collections::add_unknown_item(
            cx,
            arguments.first().filter(|first| matches!(first.content, Content::List(_))).unwrap_or(&receiver),
        );
    }
    if matches!(owner, Type::Unknown(_)) || owner.symbol().is_none() {
        owner.collect_own_classes(&mut passed);
    }
    let mut origin = member_origin(cx, &receiver, &owner);
    // What the repository's classes or lambdas went into may come out again.
    let is_reflection = matches!(owner.simple_name(), "Class" | "KClass" | "ClassLoader");
    let is_mixed = is_reflection
        || !passed.is_empty()
        || matches!(receiver.content, Content::Opaque)
        || arguments.iter().any(|given| matches!(given.content, Content::Closure(_)) || holds_collected(cx, given));
    if is_mixed && matches!(origin.content, Content::Library) {
        origin.content = Content::Opaque;
    }
    let ty = signature.result(D::FRAMEWORK).or_else(|| guessed_result(cx, Some(&receiver), site, &arguments));
    let library = site.env.file().imported(site.name).first().map(|(package, _)| *package).or(owner.library());
    origin.derived(ty.unwrap_or_else(|| unknown_result(&origin, passed, library, site.name)))
}

/// Whether a value is one of the domain's collected objects or a collection of them, which a library may hand back.
fn holds_collected<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, value: &Value<'a>) -> bool {
    let ty = if matches!(value.content, Content::List(_)) { cx.type_of(value) } else { value.ty.clone() };
    std::iter::once(&ty).chain(ty.arguments()).any(D::FRAMEWORK.is_collected)
}

/// Where a member comes from that the repository does not declare for a receiver.
fn member_origin<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, receiver: &Value<'a>, ty: &Type<'a>) -> Value<'a> {
    match ty {
        _ if is_standard_container(ty) && !matches!(receiver.content, Content::Library | Content::Undeclared) => {
            Value::opaque(Type::from_library())
        }
        Type::Unknown(UnknownReason::Library(_)) => Value::from_library(Type::from_library()),
        Type::Unknown(_) => receiver.derived(Type::UNRESOLVED),
        Type::Class(_) if matches!(receiver.content, Content::List(_)) => Value::opaque(Type::from_library()),
        Type::Class(class) => {
            let package = class.name.as_str().rsplit_once('.').map(|(package, _)| Name::new(package));
            let is_generated =
                class.symbol.is_none() && package.is_some_and(|package| cx.resolver.is_own_package(package));
            Value {
                ty: Type::from_library(),
                content: if is_generated { Content::Undeclared } else { Content::Library },
            }
        }
    }
}

pub(super) fn library_member<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
    is_class_name: bool,
) -> Value<'a> {
    let owner = cx.type_of(receiver);
    let known = guesses::member_type(cx, name);
    match (&receiver.content, known) {
        (_, Some(ty)) => Value::from_library(ty),
        (Content::Static(class), None) if is_class_name && class.is_known() => {
            let nested = cx.resolver.nested_type(class.clone(), name);
            names::class_value(cx, nested)
        }
        (Content::Static(class), None) if class.is_known() && class.symbol().is_none() => {
            let guess = guesses::static_member(class, name.as_str());
            let origin = member_origin(cx, receiver, class);
            origin.derived(guess.unwrap_or_else(|| unknown_result(&origin, Vec::new(), class.name(), name)))
        }
        _ => {
            let origin = member_origin(cx, receiver, &owner);
            let mut passed = Vec::new();
            owner.arguments().iter().for_each(|argument| argument.collect_own_classes(&mut passed));
            origin.derived(unknown_result(&origin, passed, owner.library(), name))
        }
    }
}

/// The call of a class's name whose constructors are not known, or of a `fun interface`.
pub(super) fn library_constructor<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    class: Type<'a>,
    site: &CallSite<'a, '_>,
) -> Value<'a> {
    let is_functional =
        |it: &Symbol| it.kind() == DeclarationKind::Interface && (class.symbol().is_some() || it.has(Modifiers::FUN));
    if cx.resolver.declaration_of(&class).as_ref().is_some_and(is_functional)
        && let [argument] = site.arguments
    {
        let class = class.with_arguments(cx.type_arguments(site));
        let class = site
            .expected
            .known()
            .filter(|wanted| wanted.name() == class.name() && class.arguments().is_empty())
            .cloned()
            .unwrap_or(class);
        let waiting = cx.uncalled_mark();
        cx.argument_value(site, &argument.value, &Expected::of(Some(class.clone())));
        closures::walk_uncalled(cx, waiting, Timing::Later);
        return Value::opaque(class);
    }
    if class.is(name!("java.util.ArrayList"))
        && let Some(list) = collections::collection_literal(cx, site)
    {
        return list;
    }
    let mut signature = compiled::compiled_construction(cx, &class, site);
    let (_, passed) = library_arguments(cx, class.name(), site, &mut signature);
    match class.name() {
        Some(_) if is_standard_container(&class) => Value::opaque(class),
        Some(_) if class.symbol().is_none() => Value::from_library(signature.result(D::FRAMEWORK).unwrap_or(class)),
        Some(_) => Value::opaque(class),
        None => Value::from_library(unknown_result(&Value::from_library(class), passed, None, site.name)),
    }
}

/// Evaluates the arguments. Also gives the repository's classes among them, which the call could hand back.
fn library_arguments<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    owner: Option<Name>,
    site: &CallSite<'a, '_>,
    signature: &mut Signature<'a>,
) -> (Vec<Value<'a>>, Vec<Name>) {
    let waiting = cx.uncalled_mark();
    let (function, mut values) = (site.env.file().original(site.name), Vec::new());
    for (position, argument) in site.arguments.iter().enumerate() {
        let expected = signature.expected(position).unwrap_or_else(|| {
            let guess = guesses::parameter_type(cx, owner, function, (position, argument), site.env.file());
            Expected::of(Some(guess.unwrap_or_else(Type::from_library)))
        });
        let value = cx.argument_value(site, &argument.value, &expected);
        compiled::note_argument(cx, signature, position, &value);
        cx.notify(Event::LibraryArgument { value: &value, owner, site });
        values.push(value);
    }
    closures::walk_uncalled(cx, waiting, Timing::Unknown);
    let mut passed = Vec::new();
    for value in values.iter().filter(|value| !matches!(value.content, Content::Injected)) {
        value.ty.collect_own_classes(&mut passed);
        // A library may hand back what its lambda gives. That matters only where the result's type is wanted.
        if let Content::Closure(closure) = &value.content
            && (cx.execution.speculative || site.env.domain_receivers().any(DomainValue::wants_result))
        {
            closures::result_type_of(cx, closure).collect_own_classes(&mut passed);
        }
        // `this` may be passed as any of its classes.
        if matches!(value.content, Content::Object(_)) {
            cx.resolver.supertypes(&value.ty).iter().for_each(|supertype| supertype.collect_own_classes(&mut passed));
        }
    }
    cx.type_arguments(site).iter().for_each(|argument| argument.collect_own_classes(&mut passed));
    (values, passed)
}

/// The result of a library's function, by the names that libraries give such functions.
fn guessed_result<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
    arguments: &[Value<'a>],
) -> Option<Type<'a>> {
    let function = site.name.as_str();
    if standard::gives_string(function) {
        return Some(Value::text(None).ty);
    }
    let class_argument = arguments.iter().find_map(|argument| match &argument.content {
        Content::ClassOf(class) => Some(class.clone()),
        _ => None,
    });
    let subject = cx.type_argument(site, 0).or(class_argument);
    let receiver_type = receiver.map(|receiver| cx.type_of(receiver));
    let is_static = receiver.is_some_and(|receiver| matches!(receiver.content, Content::Static(_)));
    let product =
        || guesses::product_type(receiver_type.as_ref().filter(|it| it.symbol().is_none())?, function, is_static);
    let of_subject = subject.and_then(|subject| guesses::subject_result(function, subject, is_static));
    of_subject.or_else(|| guesses::member_type(cx, site.name)).or_else(product).map(|ty| {
        match ty.name() {
            // A convention can name one of the repository's classes, as `Outer` for `Outer.Builder`.
            Some(class) if ty.symbol().is_none() && !class.as_str().starts_with("kotlin.") => {
                let (parent, simple) = class.as_str().rsplit_once('.').unwrap_or(("", class.as_str()));
                let found = cx.resolver.imported_class(Name::new(parent), Name::new(simple), site.env.file());
                if found.symbol().is_some() && found.is(join(Name::new(parent), Name::new(simple))) {
                    found
                } else {
                    ty
                }
            }
            _ => ty,
        }
    })
}

fn unknown_result<'a>(origin: &Value<'a>, mut passed: Vec<Name>, library: Option<Name>, member: Name) -> Type<'a> {
    passed.sort();
    passed.dedup();
    match origin.ty {
        Type::Unknown(UnknownReason::Unresolved) => Type::UNRESOLVED,
        _ => Type::Unknown(UnknownReason::Library(Rc::new(LibraryResult {
            passed,
            origin: library,
            member: Some(member),
        }))),
    }
}

/// A class that holds only what was put into it.
fn is_standard_container(ty: &Type) -> bool {
    let package = ty.name().and_then(|class| class.as_str().rsplit_once('.')).map(|(package, _)| package);
    matches!(package, Some("kotlin.collections" | "kotlin.sequences" | "java.util" | "java.util.concurrent"))
}

/// `shopModule` for `getShopModule`.
fn read_by_getter(function: &str) -> Option<Name> {
    let mut letters = function.strip_prefix("get")?.chars();
    Name::existing(&format!("{}{}", letters.next()?.to_lowercase(), letters.as_str()))
}
