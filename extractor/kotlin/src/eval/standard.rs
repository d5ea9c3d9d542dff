//! The parts of Kotlin's standard library that values flow through.

use std::rc::Rc;

use super::arguments::CallSite;
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{closures, collections, expressions, library};
use crate::semantics::{Content, Expected, Timing, Type, Value};
use crate::syntax::{DeclarationKind, ExprKind, Modifiers};
use crate::{Name, name};

/// A function without a receiver.
pub(super) fn standard_call<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    Some(match site.name.as_str() {
        "with" if site.arguments.len() == 2 => {
            let receiver = cx.value_of(&site.arguments[0].value, site.env);
            call_last_argument(cx, site, Some(receiver), Vec::new(), site.expected)?
        }
        "run"
        | "runBlocking"
        | "withContext"
        | "coroutineScope"
        | "synchronized"
        | "remember"
        | "rememberSaveable"
        | "rememberScreenModel" => result_of_block(cx, site)?,
        // AndroidX's own, which takes an initializer.
        "viewModel"
            if site.env.file().imported(site.name).iter().any(|it| it.0.as_str().starts_with("androidx."))
                && site.arguments.last().is_some_and(|last| last.trailing) =>
        {
            result_of_block(cx, site)?
        }
        "runCatching" => run_catching(cx, None, site)?,
        "lazy" => {
            let expected = expected_or_type_argument(cx, site, &site.expected.element());
            let value = cx.at_time(Timing::Later, |cx| call_last_argument(cx, site, None, Vec::new(), &expected))?;
            let value = if value.as_domain().is_some() { value } else { value.typed(expected.known().cloned()) };
            boxed(cx, name!("kotlin.Lazy"), value)
        }
        "lazyOf" => {
            let value = cx.evaluate(site.last_argument()?, site.env, &site.expected.element());
            boxed(cx, name!("kotlin.Lazy"), value)
        }
        "requireNotNull" | "checkNotNull" => {
            site.arguments.iter().skip(1).for_each(|argument| drop(cx.value_of(&argument.value, site.env)));
            let value = cx.evaluate(&site.arguments.first()?.value, site.env, site.expected);
            cx.non_null(value)
        }
        "repeat" if site.arguments.len() == 2 => {
            let count = cx.value_of(&site.arguments[0].value, site.env);
            let range = collections::range_of(cx, &Value::text(Some("0")), &count, false);
            let body = cx.argument_value(site, site.last_argument()?, &Expected::default());
            collections::for_each_item(cx, &range, |cx, index| {
                closures::call_value(cx, &body, None, vec![index], &site.location(), &Expected::default())
            });
            Value::unit()
        }
        "error" | "TODO" => {
            cx.argument_values(site);
            Value::nothing()
        }
        "println" | "print" | "check" | "require" | "assert" => {
            cx.argument_values(site);
            Value::unit()
        }
        "contextOf" => {
            let wanted = cx.type_argument(site, 0).or(site.expected.known().cloned())?;
            site.env.receivers().find(|receiver| receiver.ty.name() == wanted.name())?.clone()
        }
        "enumValues" | "enumEntries" => {
            let class = cx.type_argument(site, 0)?;
            collections::enum_entries(cx, &class)?
        }
        _ => return collections::collection_literal(cx, site),
    })
}

/// A function of an implicit receiver.
pub(super) fn standard_call_on<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    if matches!(receiver.content, Content::List(_)) {
        // A collection's `get` takes a key, and hides no `get` of a receiver further out that takes something else.
        return (site.name != name!("get")).then(|| collections::collection_call(cx, receiver, site))?;
    }
    if site.name == name!("get") && site.type_arguments.is_empty() && site.arguments.is_empty() {
        // These have a `get()` of their own, which hides that of a scope further out.
        let ty = cx.type_of(receiver);
        let has_own_get = matches!(
            ty.simple_name(),
            "Optional" | "Supplier" | "Provider" | "ThreadLocal" | "Future" | "CompletableFuture" | "WeakReference"
        ) || ty.simple_name().starts_with("Atomic");
        return has_own_get.then(|| Value::from_library(ty.argument(0).unwrap_or_else(Type::from_library)));
    }
    let is_scope_function = matches!(site.name.as_str(), "apply" | "also" | "let");
    (is_scope_function && !matches!(receiver.content, Content::Static(_)))
        .then(|| scope_function(cx, receiver, site))?
}

/// A function with an explicit receiver.
pub(super) fn standard_extension<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    if let Some(result) = scope_function(cx, receiver, site) {
        return Some(result);
    }
    let function = site.name.as_str();
    let primitive = |class: &str| Value::opaque(Type::named(Name::new(&format!("kotlin.{class}"))));
    Some(match (function, &receiver.content) {
        ("to", _) if site.arguments.len() == 1 => {
            let second = cx.evaluate(site.last_argument()?, site.env, &site.expected.map(|pair| pair.argument(1)));
            let ty = Type::class(name!("kotlin.Pair"), None, vec![cx.type_of(receiver), cx.type_of(&second)]);
            Value { ty, content: Content::Pair(Rc::new((receiver.clone(), second))) }
        }
        ("until", _) if site.arguments.len() == 1 => {
            let end = cx.value_of(site.last_argument()?, site.env);
            collections::range_of(cx, receiver, &end, false)
        }
        ("withLock" | "getOrPut", _) => {
            site.arguments.iter().rev().skip(1).for_each(|argument| drop(cx.value_of(&argument.value, site.env)));
            let stored = cx.type_of(receiver).argument(1).filter(|_| function == "getOrPut");
            call_last_argument(cx, site, None, Vec::new(), site.expected)?.typed(stored)
        }
        // Decompose's instance keeper.
        ("getOrCreate", _) if site.last_argument().is_some_and(|last| matches!(last.kind, ExprKind::Lambda(_))) => {
            result_of_block(cx, site)?
        }
        ("rememberScreenModel" | "rememberNavigatorScreenModel", _) => result_of_block(cx, site)?,
        ("runCatching", _) => run_catching(cx, Some(receiver), site)?,
        ("getOrNull" | "getOrThrow" | "getOrDefault" | "getOrElse", Content::Boxed(inner)) => {
            let waiting = cx.uncalled_mark();
            let expected = site.expected.or(&cx.type_of(inner));
            site.arguments.iter().for_each(|argument| drop(cx.argument_value(site, &argument.value, &expected)));
            closures::walk_uncalled(cx, waiting, Timing::Now);
            if function == "getOrNull" { (**inner).clone().or_null() } else { (**inner).clone() }
        }
        ("of" | "asList" | "singletonList", Content::Static(class))
            if matches!(class.simple_name(), "List" | "Arrays" | "Collections") =>
        {
            collections::collection_literal(cx, &CallSite { name: name!("listOf"), ..*site })?
        }
        ("values", Content::Static(class)) => collections::enum_entries(cx, class)?,
        ("valueOf", Content::Static(class)) if class.symbol().is_some() => Value::opaque(class.clone()),
        ("toString" | "lowercase" | "uppercase" | "toLowerCase" | "toUpperCase" | "trim", _) => {
            let text = cx.text_of(receiver).map(|text| match function {
                "lowercase" | "toLowerCase" => text.to_lowercase(),
                "uppercase" | "toUpperCase" => text.to_uppercase(),
                "trim" => text.trim().to_owned(),
                _ => text.to_string(),
            });
            Value::text(text.as_deref())
        }
        ("toInt" | "toLong" | "toFloat" | "toDouble" | "toBoolean", _) => primitive(&function[2..]),
        ("copy", _) if cx.type_of(receiver).symbol().is_some() => {
            let class = cx.type_of(receiver);
            library::library_constructor(cx, class, site)
        }
        ("orEmpty", _) if !collections::is_collection(cx, receiver) => Value::opaque(cx.type_of(receiver).non_null()),
        _ if collections::is_collection(cx, receiver) => collections::collection_call(cx, receiver, site)?,
        ("plus", _) => {
            let added = cx.value_of(site.last_argument()?, site.env);
            expressions::plus(cx, receiver, &added)
        }
        _ => return None,
    })
}

fn scope_function<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let function = site.name.as_str();
    let (as_receiver, gives_result) = match function {
        "apply" => (true, false),
        "run" => (true, true),
        "also" | "takeIf" | "takeUnless" => (false, false),
        "let" | "use" => (false, true),
        _ => return None,
    };
    if site.arguments.len() != 1 {
        return None;
    }
    let subject = if site.is_safe && cx.folds(site.env) { cx.peek(receiver) } else { receiver.clone() };
    if site.is_safe && subject.is_null() && cx.folds(site.env) {
        return Some(subject);
    }
    let may_be_null = site.is_safe
        && !matches!(subject.content, Content::Closure(_) | Content::Domain(_) | Content::List(_) | Content::Object(_));
    let subject = if site.is_safe { cx.non_null(subject) } else { subject };
    let (this, arguments) =
        if as_receiver { (Some(subject.clone()), Vec::new()) } else { (None, vec![subject.clone()]) };
    let expected = if gives_result { site.expected.clone() } else { Expected::default() };
    let result = cx.conditionally(may_be_null, |cx| call_last_argument(cx, site, this, arguments, &expected))?;
    Some(match (function, cx.truth(&result, site.env)) {
        ("takeIf", Some(true)) | ("takeUnless", Some(false)) | ("apply" | "also", _) => subject,
        ("takeIf" | "takeUnless", Some(_)) => Value::null(),
        ("takeIf" | "takeUnless", None) => Value::either(vec![subject, Value::null()]),
        _ if may_be_null => Value::either(vec![result, Value::null()]),
        _ => result,
    })
}

/// A call that gives what its last argument makes.
fn result_of_block<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
    site.arguments.iter().rev().skip(1).for_each(|argument| drop(cx.value_of(&argument.value, site.env)));
    let expected = expected_or_type_argument(cx, site, site.expected);
    call_last_argument(cx, site, None, Vec::new(), &expected)
}

fn call_last_argument<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    site: &CallSite<'a, '_>,
    receiver: Option<Value<'a>>,
    arguments: Vec<Value<'a>>,
    expected: &Expected<'a>,
) -> Option<Value<'a>> {
    let function = cx.argument_value(site, site.last_argument()?, &Expected::default());
    // `apply(block)` passes its receiver, whichever way the block takes it.
    let takes_receiver = function.ty.function_shape().is_some_and(|shape| shape.has_receiver);
    let (receiver, arguments) = match (receiver, takes_receiver) {
        (None, true) if !arguments.is_empty() => (arguments.into_iter().next(), Vec::new()),
        (receiver, _) => (receiver, arguments),
    };
    Some(closures::call_value(cx, &function, receiver, arguments, &site.location(), expected))
}

fn run_catching<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let expected = expected_or_type_argument(cx, site, &Expected::default());
    let value = cx.guarded(true, |cx| call_last_argument(cx, site, receiver.cloned(), Vec::new(), &expected))?;
    Some(boxed(cx, name!("kotlin.Result"), value))
}

fn expected_or_type_argument<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    site: &CallSite<'a, '_>,
    otherwise: &Expected<'a>,
) -> Expected<'a> {
    Expected { ty: cx.type_argument(site, 0).or(otherwise.ty.clone()), parameter: otherwise.parameter }
}

pub fn boxed<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, class: Name, value: Value<'a>) -> Value<'a> {
    Value { ty: Type::generic(class, cx.type_of(&value)), content: Content::Boxed(Rc::new(value)) }
}

/// A property that the language gives: `name` of an enum entry, `java` of a class, `value` of a `Lazy`.
pub(super) fn standard_member<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Option<Value<'a>> {
    let name = name.as_str();
    if !matches!(
        name,
        "java"
            | "kotlin"
            | "javaObjectType"
            | "name"
            | "simpleName"
            | "qualifiedName"
            | "canonicalName"
            | "value"
            | "values"
            | "entries"
            | "first"
            | "second"
    ) {
        return None;
    }
    let receiver = cx.force(receiver);
    Some(match (name, &receiver.content) {
        ("java" | "javaObjectType", Content::ClassOf(class)) => {
            receiver.clone().typed(Some(Type::generic(name!("java.lang.Class"), class.clone())))
        }
        ("kotlin", Content::ClassOf(_)) => receiver,
        ("simpleName", Content::ClassOf(class)) => Value::text(class.name().map(|_| class.simple_name())),
        ("name" | "qualifiedName" | "canonicalName", Content::ClassOf(class)) => {
            Value::text(class.name().map(Name::as_str))
        }
        ("name", Content::Object(object)) if object.class.kind() == DeclarationKind::EnumEntry => {
            Value::text(Some(object.class.name().as_str()))
        }
        ("name", _) if receiver.ty.symbol().is_some_and(|class| class.has(Modifiers::ENUM)) => Value::text(None),
        ("value", Content::Boxed(inner)) => (**inner).clone(),
        ("value", _) if !receiver.ty.arguments().is_empty() => receiver.derived(receiver.ty.argument(0)?),
        ("values", Content::List(_)) => collections::map_values(cx, &receiver)?,
        ("entries", Content::Static(class)) => collections::enum_entries(cx, class)?,
        ("first", Content::Pair(pair)) => pair.0.clone(),
        ("second", Content::Pair(pair)) => pair.1.clone(),
        _ => return None,
    })
}

/// Functions of Kotlin's default imports that the interpreter has no other use for.
pub(super) fn is_standard_function(name: &str) -> bool {
    name.ends_with("Of")
        || name.starts_with("build")
        || matches!(name, "sequence" | "compareBy" | "readln" | "readLine" | "suspend")
}

pub(super) fn gives_string(function: &str) -> bool {
    matches!(function, "joinToString" | "buildString" | "getenv")
}
