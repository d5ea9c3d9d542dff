//! The value of each kind of expression.

use std::rc::Rc;

use super::arguments::CallSite;
use super::domain::{Access, Domain, Event};
use super::interpreter::Interpreter;
use super::{calls, closures, collections, control, members, names, properties, walk};
use crate::semantics::{Binding, Content, Env, Expected, Item, Location, Reference, Symbol, Timing, Type, Value};
use crate::syntax::{DeclarationKind, Expr, ExprKind, Operator, TextPart};
use crate::{Name, name};

/// Longer strings are unknown, since constants that double each other would fill the memory.
const MAX_TEXT: usize = 4096;

impl<'a, D: Domain<'a>> Interpreter<'a, D> {
    /// Evaluates an expression of which no type is expected.
    pub fn value_of(&mut self, expression: &'a Expr, env: &Env<'a>) -> Value<'a> {
        self.evaluate(expression, env, &Expected::default())
    }

    pub fn evaluate(&mut self, expression: &'a Expr, env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        let value = self.evaluate_node(expression, env, expected);
        if env.file().source.is_asserted(expression.span) { self.non_null(value) } else { value }
    }

    fn evaluate_node(&mut self, expression: &'a Expr, env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        match &expression.kind {
            ExprKind::Name(name) => names::name_value(self, *name, env),
            ExprKind::This(label) => this_value(*label, env),
            ExprKind::Super => this_value(None, env),
            ExprKind::Null => Value::null(),
            ExprKind::Boolean(known) => Value::boolean(Some(*known)),
            ExprKind::Literal(class) => literal(*class, env.file().source.slice(expression.span), expected),
            ExprKind::Text(parts) => template_value(self, parts, env),
            ExprKind::Member { receiver: written, name } => {
                let receiver = self.value_of(written, env);
                let inherited = matches!(written.kind, ExprKind::Super)
                    .then(|| properties::super_property(self, &receiver, *name, env));
                inherited.flatten().unwrap_or_else(|| members::member_value(self, receiver, *name, env))
            }
            ExprKind::Call(call) => {
                self.note_evaluated(call.name_span, env);
                calls::evaluate_call(self, &CallSite::new(call, expression.span, env, expected))
            }
            ExprKind::Invoke { callee, arguments } => {
                let callee = self.value_of(callee, env);
                closures::invoke(self, &callee, None, &CallSite::of_value(arguments, expression.span, env, expected))
            }
            ExprKind::Index { receiver, indices } => {
                index_value(self, receiver, indices, &env.at(expression.span), expected)
            }
            ExprKind::Reference { receiver, name } => {
                let location = env.at(expression.span);
                if let Some(provider) = provider_reference(self, *name, receiver.as_deref(), &location, expected) {
                    return provider;
                }
                let receiver = receiver.as_ref().map(|receiver| self.value_of(receiver, env));
                let reference = Reference { receiver, name: *name, location };
                Value {
                    ty: expected.known().cloned().unwrap_or(Type::UNRESOLVED),
                    content: Content::Reference(Rc::new(reference)),
                }
            }
            ExprKind::ClassLiteral(subject) => class_literal(self, subject, env),
            ExprKind::Lambda(lambda) => closures::make_closure(self, lambda, expression.span, env, expected, None),
            ExprKind::Object(declaration) => {
                let class = Symbol::local(declaration, env);
                walk::walk_local(self, &class);
                Value::singleton(&class)
            }
            ExprKind::Array(elements) => {
                let items = elements.iter().map(|element| Item::certain(self.value_of(element, env))).collect();
                Value::list(Type::named(name!("kotlin.Array")), items)
            }
            ExprKind::Cast { value, target } => {
                let target = self.resolver.resolve_type(target, env);
                self.evaluate(value, env, &expected.map(|_| None).or(&target)).typed(Some(target))
            }
            ExprKind::TypeTest { value, .. } => {
                self.value_of(value, env);
                Value::boolean(None)
            }
            ExprKind::Binary { operator, left, right } => binary(self, *operator, left, right, env, expected),
            ExprKind::Unary { operator, operand } => unary(self, *operator, operand, env),
            ExprKind::Annotated { value, .. } => self.evaluate(value, env, expected),
            ExprKind::Unparsed => {
                self.notify(Event::Unparsed(&env.at(expression.span)));
                Value::UNDECLARED
            }
            _ => control::run_statement(self, expression, env, expected),
        }
    }

    /// What `toString()` gives, if that is known.
    pub fn text_of(&mut self, value: &Value<'a>) -> Option<Rc<str>> {
        let value = self.force(value);
        match &value.content {
            Content::Text(text) => Some(text.clone()),
            Content::Boolean(known) => Some(known.to_string().into()),
            Content::Domain(value) => value.text().map(|name| name.as_str().into()),
            Content::Object(object) => match calls::call_without_arguments(self, &value, name!("toString")) {
                Some(custom) => match self.force(&custom).content {
                    Content::Text(text) => Some(text),
                    _ => None,
                },
                None => {
                    (object.class.kind() == DeclarationKind::EnumEntry).then(|| object.class.name().as_str().into())
                }
            },
            _ => None,
        }
    }
}

/// `::get` where a function without parameters is wanted, which is short for `{ get() }`.
fn provider_reference<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    name: Name,
    receiver: Option<&'a Expr>,
    at: &Location<'a>,
    expected: &Expected<'a>,
) -> Option<Value<'a>> {
    let provider = expected.known().filter(|_| name == name!("get"))?;
    let (None, [], result) = provider.signature()? else { return None };
    let result = expected.map(|_| Some(result.clone()));
    let site = CallSite { name, receiver, ..CallSite::of_value(&[], at.span, &at.env, &result) };
    cx.at_time(Timing::Later, |cx| calls::evaluate_call(cx, &site));
    Some(Value::opaque(provider.clone()))
}

fn template_value<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, parts: &'a [TextPart], env: &Env<'a>) -> Value<'a> {
    let mut whole = Some(String::new());
    for part in parts {
        let text = match part {
            TextPart::Literal(text) => Some(text.as_str().into()),
            TextPart::Value(expression) => {
                let value = cx.value_of(expression, env);
                whole.as_ref().and_then(|_| cx.text_of(&value))
            }
        };
        whole = whole.zip(text).map(|(whole, text)| whole + &text).filter(|whole| whole.len() <= MAX_TEXT);
    }
    Value::text(whole.as_deref())
}

fn class_literal<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, subject: &'a Expr, env: &Env<'a>) -> Value<'a> {
    let subject = cx.value_of(subject, env);
    let class = match &subject.content {
        Content::Static(class) => class.clone(),
        Content::Object(object) if object.arguments.is_some() || !object.class.is_open() => Type::of(&object.class),
        _ => Type::UNRESOLVED,
    };
    Value { ty: Type::generic(name!("kotlin.reflect.KClass"), class.clone()), content: Content::ClassOf(class) }
}

fn index_value<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    receiver: &'a Expr,
    indices: &'a [Expr],
    at: &Location<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let receiver = cx.value_of(receiver, &at.env);
    let indices: Vec<_> = indices.iter().map(|index| cx.value_of(index, &at.env)).collect();
    if let Some(index) = indices.first().filter(|_| receiver.as_domain().is_some()) {
        let position = cx.text_of(index).and_then(|index| index.parse().ok());
        let access = Access::Element { holder: &receiver, position, ty: expected.ty.as_ref(), span: at.span };
        if let Some(value) = D::read(cx, access, &at.env) {
            return value;
        }
    }
    let ty = cx.type_of(&receiver);
    let element = match cx.resolver.members_named(&ty, name!("get")).first() {
        Some((getter, owner)) => cx
            .resolver
            .header_type(getter, getter.declaration().declared_type.as_ref())
            .map(|result| result.substitute(&owner.bindings())),
        None => ty.arguments().last().cloned(),
    };
    receiver
        .derived(element.unwrap_or_else(|| if ty.symbol().is_some() { Type::UNRESOLVED } else { Type::from_library() }))
}

fn unary<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    operator: Operator,
    operand: &'a Expr,
    env: &Env<'a>,
) -> Value<'a> {
    let operand = cx.value_of(operand, env);
    match operator {
        Operator::Test => Value::boolean(cx.truth(&operand, env).map(|known| !known)),
        _ => result_of_operator(cx, &operand),
    }
}

fn binary<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    operator: Operator,
    left: &'a Expr,
    right: &'a Expr,
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    if operator == Operator::Elvis {
        return elvis(cx, left, right, env, expected);
    }
    let (left, right) = (cx.value_of(left, env), cx.value_of(right, env));
    match operator {
        Operator::Plus => plus(cx, &left, &right),
        Operator::Equal => Value::boolean(equal(cx, &left, &right, env)),
        Operator::NotEqual => Value::boolean(equal(cx, &left, &right, env).map(|known| !known)),
        Operator::Test => Value::boolean(None),
        Operator::Minus if collections::is_collection(cx, &left) => collections::some_of(cx, &left),
        Operator::Range => collections::range_of(cx, &left, &right, true),
        _ => result_of_operator(cx, &left),
    }
}

/// A library's operator mostly gives its operand's type. The repository's own may give any.
fn result_of_operator<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, operand: &Value<'a>) -> Value<'a> {
    let ty = cx.type_of(operand);
    if ty.symbol().is_some() { Value::UNRESOLVED } else { Value::opaque(ty) }
}

pub(super) fn plus<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
    let ty = cx.type_of(left);
    if ty.is(name!("kotlin.String")) {
        let text = cx.text_of(left).and_then(|left| Some([left, cx.text_of(right)?].concat()));
        return Value::text(text.filter(|text| text.len() <= MAX_TEXT).as_deref());
    }
    if collections::is_collection(cx, left) || (D::FRAMEWORK.is_collected)(&ty) || collections::is_collection(cx, right)
    {
        return collections::concatenate(cx, left, right);
    }
    if !ty.is_known() {
        // It may be a list, and what is added to it must not get lost.
        return collections::concatenate(cx, left, right).typed(Some(ty));
    }
    if ty.name().is_some_and(|name| name.as_str().starts_with("kotlinx.coroutines.")) {
        return Value::from_library(Type::named(name!("kotlin.coroutines.CoroutineContext")));
    }
    if ty.symbol().is_some() { Value::UNRESOLVED } else { left.derived(ty) }
}

fn elvis<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    left: &'a Expr,
    right: &'a Expr,
    env: &Env<'a>,
    expected: &Expected<'a>,
) -> Value<'a> {
    let hint = match (&expected.ty, &left.kind) {
        // `getOrNull() ?: Fallback()` takes its type from the right.
        (None, ExprKind::Call(call)) if call.type_arguments.is_empty() && call.name == name!("getOrNull") => {
            let fallback = cx.delayed(right, env, Expected::default());
            expected.or(&cx.type_of(&fallback))
        }
        _ => expected.clone(),
    };
    let (first, left) = (left, cx.evaluate(left, env, &hint));
    let known = if cx.folds(env) { cx.peek(&left) } else { left.clone() };
    match is_null(&known) {
        Some(true) => cx.evaluate(right, env, expected),
        Some(false) if cx.folds(env) => cx.non_null(known),
        _ => {
            let expected = if expected.ty.is_none() { expected.or(&cx.type_of(&left)) } else { expected.clone() };
            let other = cx.conditionally(true, |cx| cx.evaluate(right, env, &expected));
            cx.notify(Event::Fallback { first, otherwise: right, env });
            Value::either(vec![cx.non_null(left), other])
        }
    }
}

fn is_null(value: &Value) -> Option<bool> {
    match value.content {
        Content::Null => Some(true),
        Content::Text(_) | Content::Object(_) | Content::List(_) | Content::Closure(_) | Content::Domain(_) => {
            Some(false)
        }
        _ => None,
    }
}

pub(super) fn equal<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    left: &Value<'a>,
    right: &Value<'a>,
    env: &Env<'a>,
) -> Option<bool> {
    if !cx.folds(env) {
        return None;
    }
    let (left, right) = (cx.peek(left), cx.peek(right));
    match (&left.content, &right.content) {
        (_, Content::Null) => is_null(&left),
        (Content::Text(left), Content::Text(right)) => Some(left == right),
        (Content::Boolean(left), Content::Boolean(right)) => Some(left == right),
        (Content::Object(left), Content::Object(right)) if left.class.kind() == DeclarationKind::EnumEntry => {
            Some(left.class.key() == right.class.key()).filter(|_| right.class.kind() == DeclarationKind::EnumEntry)
        }
        _ => None,
    }
}

fn this_value<'a>(label: Option<Name>, env: &Env<'a>) -> Value<'a> {
    let found = env.levels().find_map(|level| match level.binding() {
        Binding::Receiver(own, value) if label.is_none() || label == *own => Some(value),
        _ => None,
    });
    found.cloned().unwrap_or_else(|| Value::from_library(Type::from_library()))
}

fn literal<'a>(class: Name, text: &str, expected: &Expected<'a>) -> Value<'a> {
    let widened = expected.known().filter(|ty| class == name!("kotlin.Int") && ty.is(name!("kotlin.Long")));
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    let content = if is_plain { Content::Text(text.into()) } else { Content::Opaque };
    Value { ty: widened.cloned().unwrap_or_else(|| Type::named(class)), content }
}
