//! The parts of Kotlin's standard library that values flow through.

use std::rc::Rc;

use super::{Ambient, CallSite, Content, Expected, Linker, Timing, Type, Value};
use crate::syntax::{DeclarationKind, ExprKind};
use crate::{Name, name};

impl<'a> Linker<'a> {
    /// A function without a receiver.
    pub(super) fn standard_call(&mut self, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        Some(match site.name.as_str() {
            "with" if site.arguments.len() == 2 => {
                let receiver = self.value_of(&site.arguments[0].value, site.env);
                self.call_last_argument(site, Some(receiver), Vec::new(), site.expected)?
            }
            "run"
            | "runBlocking"
            | "withContext"
            | "coroutineScope"
            | "synchronized"
            | "remember"
            | "rememberSaveable"
            | "rememberScreenModel" => self.result_of_block(site)?,
            // AndroidX's own, which takes an initializer.
            "viewModel"
                if site.env.file().imported(site.name).iter().any(|it| it.0.as_str().starts_with("androidx."))
                    && site.arguments.last().is_some_and(|last| last.trailing) =>
            {
                self.result_of_block(site)?
            }
            "runCatching" => self.run_catching(None, site)?,
            "lazy" => {
                let expected = self.expected_or_type_argument(site, &site.expected.element());
                let value =
                    self.at_time(Timing::Later, |linker| linker.call_last_argument(site, None, Vec::new(), &expected))?;
                let value = if value.as_koin().is_some() { value } else { value.typed(expected.known().cloned()) };
                self.boxed(name!("kotlin.Lazy"), value)
            }
            "lazyOf" => {
                let value = self.evaluate(site.last_argument()?, site.env, &site.expected.element());
                self.boxed(name!("kotlin.Lazy"), value)
            }
            "requireNotNull" | "checkNotNull" => {
                site.arguments.iter().skip(1).for_each(|argument| drop(self.value_of(&argument.value, site.env)));
                self.evaluate(&site.arguments.first()?.value, site.env, site.expected)
            }
            "repeat" if site.arguments.len() == 2 => {
                let count = self.value_of(&site.arguments[0].value, site.env);
                let range = self.range(&Value::text(Some("0")), &count, false);
                let body = self.argument_value(site, site.last_argument()?, &Expected::default());
                self.for_each_item(&range, |linker, index| {
                    linker.call_value(&body, None, vec![index], &site.location(), &Expected::default())
                });
                Value::unit()
            }
            "error" | "TODO" => {
                self.argument_values(site);
                Value::nothing()
            }
            "println" | "print" | "check" | "require" | "assert" => {
                self.argument_values(site);
                Value::unit()
            }
            "enumValues" | "enumEntries" => {
                let class = self.type_argument(site, 0)?;
                self.enum_entries(&class)?
            }
            _ => return self.collection_literal(site),
        })
    }

    /// A function of an implicit receiver.
    pub(super) fn standard_call_on(&mut self, receiver: &Value<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        if matches!(receiver.content, Content::List(_)) {
            return self.collection_call(receiver, site);
        }
        if site.name == name!("get") && site.type_arguments.is_empty() && site.arguments.is_empty() {
            // These have a `get()` of their own, which hides that of a scope further out.
            let ty = self.type_of(receiver);
            let has_own_get = matches!(
                ty.simple_name(),
                "Optional" | "Supplier" | "Provider" | "ThreadLocal" | "Future" | "CompletableFuture" | "WeakReference"
            ) || ty.simple_name().starts_with("Atomic");
            return has_own_get.then(|| Value::foreign(ty.argument(0).unwrap_or_else(Type::from_library)));
        }
        let is_scope_function = matches!(site.name.as_str(), "apply" | "also" | "let");
        (is_scope_function && !matches!(receiver.content, Content::Static(_)))
            .then(|| self.scope_function(receiver, site))?
    }

    /// A function with an explicit receiver.
    pub(super) fn standard_extension(&mut self, receiver: &Value<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        if let Some(result) = self.scope_function(receiver, site) {
            return Some(result);
        }
        let function = site.name.as_str();
        let primitive = |class: &str| Value::opaque(Type::named(Name::new(&format!("kotlin.{class}"))));
        Some(match (function, &receiver.content) {
            ("to", _) if site.arguments.len() == 1 => {
                let second =
                    self.evaluate(site.last_argument()?, site.env, &site.expected.map(|pair| pair.argument(1)));
                let ty = Type::class(name!("kotlin.Pair"), None, vec![self.type_of(receiver), self.type_of(&second)]);
                Value { ty, content: Content::Pair(Rc::new((receiver.clone(), second))) }
            }
            ("until", _) if site.arguments.len() == 1 => {
                let end = self.value_of(site.last_argument()?, site.env);
                self.range(receiver, &end, false)
            }
            ("withLock" | "getOrPut", _) => {
                site.arguments.iter().rev().skip(1).for_each(|argument| drop(self.value_of(&argument.value, site.env)));
                let stored = self.type_of(receiver).argument(1).filter(|_| function == "getOrPut");
                self.call_last_argument(site, None, Vec::new(), site.expected)?.typed(stored)
            }
            // Decompose's instance keeper.
            ("getOrCreate", _) if site.last_argument().is_some_and(|last| matches!(last.kind, ExprKind::Lambda(_))) => {
                self.result_of_block(site)?
            }
            ("rememberScreenModel" | "rememberNavigatorScreenModel", _) => self.result_of_block(site)?,
            ("runCatching", _) => self.run_catching(Some(receiver), site)?,
            ("getOrNull" | "getOrThrow" | "getOrDefault" | "getOrElse", Content::Boxed(inner)) => {
                let waiting = self.uncalled_mark();
                let expected = site.expected.or(&self.type_of(inner));
                site.arguments.iter().for_each(|argument| drop(self.argument_value(site, &argument.value, &expected)));
                self.walk_uncalled(waiting, Timing::Now);
                if function == "getOrNull" { (**inner).clone().or_null() } else { (**inner).clone() }
            }
            ("values", Content::Static(class)) => self.enum_entries(class)?,
            ("valueOf", Content::Static(class)) if class.symbol().is_some() => Value::opaque(class.clone()),
            ("toString" | "lowercase" | "uppercase" | "toLowerCase" | "toUpperCase" | "trim", _) => {
                let text = self.text_of(receiver).map(|text| match function {
                    "lowercase" | "toLowerCase" => text.to_lowercase(),
                    "uppercase" | "toUpperCase" => text.to_uppercase(),
                    "trim" => text.trim().to_owned(),
                    _ => text.to_string(),
                });
                Value::text(text.as_deref())
            }
            ("toInt" | "toLong" | "toFloat" | "toDouble" | "toBoolean", _) => primitive(&function[2..]),
            ("copy", _) if self.type_of(receiver).symbol().is_some() => {
                let class = self.type_of(receiver);
                self.library_constructor(class, site)
            }
            ("orEmpty", _) if !self.is_collection(receiver) => Value::opaque(self.type_of(receiver)),
            _ if self.is_collection(receiver) => self.collection_call(receiver, site)?,
            ("plus", _) => {
                let added = self.value_of(site.last_argument()?, site.env);
                self.plus(receiver, &added)
            }
            _ => return None,
        })
    }

    fn scope_function(&mut self, receiver: &Value<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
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
        let is_safe_call = site.receiver.is_some_and(|written| {
            let between = crate::syntax::Span { start: written.span.end, end: site.span.start.max(written.span.end) };
            site.env.file().source.slice(between).contains("?.")
        });
        let subject = if is_safe_call && self.folds(site.env) { self.peek(receiver) } else { receiver.clone() };
        if is_safe_call && subject.is_null() && self.folds(site.env) {
            return Some(subject);
        }
        let may_be_null = is_safe_call
            && !matches!(
                subject.content,
                Content::Closure(_) | Content::Koin(_) | Content::List(_) | Content::Object(_)
            );
        let (this, arguments) =
            if as_receiver { (Some(subject.clone()), Vec::new()) } else { (None, vec![subject.clone()]) };
        let expected = if gives_result { site.expected.clone() } else { Expected::default() };
        let result =
            self.conditionally(may_be_null, |linker| linker.call_last_argument(site, this, arguments, &expected))?;
        Some(match (function, self.truth(&result, site.env)) {
            ("takeIf", Some(true)) | ("takeUnless", Some(false)) | ("apply" | "also", _) => subject,
            ("takeIf" | "takeUnless", Some(_)) => Value::null(),
            ("takeIf" | "takeUnless", None) => Value::either(vec![subject, Value::null()]),
            _ if may_be_null => Value::either(vec![result, Value::null()]),
            _ => result,
        })
    }

    /// A call that gives what its last argument makes.
    fn result_of_block(&mut self, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        site.arguments.iter().rev().skip(1).for_each(|argument| drop(self.value_of(&argument.value, site.env)));
        let expected = self.expected_or_type_argument(site, site.expected);
        self.call_last_argument(site, None, Vec::new(), &expected)
    }

    fn call_last_argument(
        &mut self,
        site: &CallSite<'a, '_>,
        receiver: Option<Value<'a>>,
        arguments: Vec<Value<'a>>,
        expected: &Expected<'a>,
    ) -> Option<Value<'a>> {
        let function = self.argument_value(site, site.last_argument()?, &Expected::default());
        // `apply(block)` passes its receiver, whichever way the block takes it.
        let takes_receiver = function.ty.function_shape().is_some_and(|shape| shape.has_receiver);
        let (receiver, arguments) = match (receiver, takes_receiver) {
            (None, true) if !arguments.is_empty() => (arguments.into_iter().next(), Vec::new()),
            (receiver, _) => (receiver, arguments),
        };
        Some(self.call_value(&function, receiver, arguments, &site.location(), expected))
    }

    fn run_catching(&mut self, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let expected = self.expected_or_type_argument(site, &Expected::default());
        let guarded = Ambient { guarded: true, ..self.ambient };
        let value =
            self.under(guarded, |linker| linker.call_last_argument(site, receiver.cloned(), Vec::new(), &expected))?;
        Some(self.boxed(name!("kotlin.Result"), value))
    }

    fn expected_or_type_argument(&mut self, site: &CallSite<'a, '_>, otherwise: &Expected<'a>) -> Expected<'a> {
        Expected { ty: self.type_argument(site, 0).or(otherwise.ty.clone()), parameter: otherwise.parameter }
    }

    pub fn boxed(&mut self, class: Name, value: Value<'a>) -> Value<'a> {
        Value { ty: Type::generic(class, self.type_of(&value)), content: Content::Boxed(Rc::new(value)) }
    }

    /// A property that the language gives: `name` of an enum entry, `java` of a class, `value` of a `Lazy`.
    pub(super) fn standard_member(&mut self, receiver: &Value<'a>, name: Name) -> Option<Value<'a>> {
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
        let receiver = self.force(receiver);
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
            ("name", _) if receiver.ty.symbol().is_some_and(|class| class.has(crate::syntax::Modifiers::ENUM)) => {
                Value::text(None)
            }
            ("value", Content::Boxed(inner)) => (**inner).clone(),
            ("value", _) if !receiver.ty.arguments().is_empty() => receiver.derived(receiver.ty.argument(0)?),
            ("values", Content::List(_)) => self.map_values(&receiver)?,
            ("entries", Content::Static(class)) => self.enum_entries(class)?,
            ("first", Content::Pair(pair)) => pair.0.clone(),
            ("second", Content::Pair(pair)) => pair.1.clone(),
            _ => return None,
        })
    }
}
