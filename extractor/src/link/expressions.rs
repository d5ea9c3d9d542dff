//! The value of each kind of expression.

use std::rc::Rc;

use super::value::Reference;
use super::{Binding, CallSite, Content, Env, Expected, Item, Linker, Symbol, Timing, Type, Value};
use crate::syntax::{DeclarationKind, Expr, ExprKind, Operator, TextPart};
use crate::{Name, name};

/// Longer strings are unknown, since constants that double each other would fill the memory.
const MAX_TEXT: usize = 4096;

impl<'a> Linker<'a> {
    /// Evaluates an expression of which no type is expected.
    pub fn value_of(&mut self, expression: &'a Expr, env: &Env<'a>) -> Value<'a> {
        self.evaluate(expression, env, &Expected::default())
    }

    pub fn evaluate(&mut self, expression: &'a Expr, env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        match &expression.kind {
            ExprKind::Name(name) => self.name_value(*name, env),
            ExprKind::This(label) => this_value(*label, env),
            ExprKind::Super => this_value(None, env),
            ExprKind::Null => Value::null(),
            ExprKind::Boolean(known) => Value::boolean(Some(*known)),
            ExprKind::Literal(class) => literal(*class, env.file().source.slice(expression.span), expected),
            ExprKind::Text(parts) => self.template(parts, env),
            ExprKind::Member { receiver, name } => {
                let receiver = self.value_of(receiver, env);
                self.member_value(receiver, *name, env)
            }
            ExprKind::Call(call) => self.call(&CallSite::new(call, expression.span, env, expected)),
            ExprKind::Invoke { callee, arguments } => {
                let callee = self.value_of(callee, env);
                self.invoke(&callee, None, &CallSite::of_value(arguments, expression.span, env, expected))
            }
            ExprKind::Index { receiver, indices } => self.index(receiver, indices, &env.at(expression.span), expected),
            ExprKind::Reference { receiver, name } => {
                let location = env.at(expression.span);
                if let Some(provider) = self.provider_reference(*name, receiver.as_deref(), &location, expected) {
                    return provider;
                }
                let receiver = receiver.as_ref().map(|receiver| self.value_of(receiver, env));
                let reference = Reference { receiver, name: *name, location };
                Value {
                    ty: expected.known().cloned().unwrap_or(Type::UNRESOLVED),
                    content: Content::Reference(Rc::new(reference)),
                }
            }
            ExprKind::ClassLiteral(subject) => self.class_literal(subject, env),
            ExprKind::Lambda(lambda) => self.closure(lambda, expression.span, env, expected, None),
            ExprKind::Object(declaration) => {
                let class = Symbol::local(declaration, env);
                self.walk_local(&class);
                Value::singleton(&class)
            }
            ExprKind::Array(elements) => {
                let items = elements.iter().map(|element| Item::certain(self.value_of(element, env))).collect();
                Value::list(Type::named(name!("kotlin.Array")), items)
            }
            ExprKind::Cast { value, target } => {
                let target = self.resolve_type(target, env);
                self.evaluate(value, env, &expected.map(|_| None).or(&target)).typed(Some(target))
            }
            ExprKind::TypeTest { value, .. } => {
                self.value_of(value, env);
                Value::boolean(None)
            }
            ExprKind::Binary { operator, left, right } => self.binary(*operator, left, right, env, expected),
            ExprKind::Unary { operator, operand } => self.unary(*operator, operand, env),
            ExprKind::Annotated { value, .. } => self.evaluate(value, env, expected),
            ExprKind::Unparsed => {
                self.note_unparsed(&env.at(expression.span));
                Value { ty: Type::UNRESOLVED, content: Content::Absent }
            }
            _ => self.statement(expression, env, expected),
        }
    }

    /// `::get` where a function without parameters is wanted, which is short for `{ get() }`.
    fn provider_reference(
        &mut self,
        name: Name,
        receiver: Option<&'a Expr>,
        at: &super::Location<'a>,
        expected: &Expected<'a>,
    ) -> Option<Value<'a>> {
        let provider = expected.known().filter(|_| name == name!("get"))?;
        let (None, [], result) = provider.signature()? else { return None };
        let result = expected.map(|_| Some(result.clone()));
        let site = CallSite { name, receiver, ..CallSite::of_value(&[], at.span, &at.env, &result) };
        self.at_time(Timing::Later, |linker| linker.call(&site));
        Some(Value::opaque(provider.clone()))
    }

    fn template(&mut self, parts: &'a [TextPart], env: &Env<'a>) -> Value<'a> {
        let mut whole = Some(String::new());
        for part in parts {
            let text = match part {
                TextPart::Literal(text) => Some(text.as_str().into()),
                TextPart::Value(expression) => {
                    let value = self.value_of(expression, env);
                    whole.as_ref().and_then(|_| self.text_of(&value))
                }
            };
            whole = whole.zip(text).map(|(whole, text)| whole + &text).filter(|whole| whole.len() <= MAX_TEXT);
        }
        Value::text(whole.as_deref())
    }

    /// What `toString()` gives, if that is known.
    pub fn text_of(&mut self, value: &Value<'a>) -> Option<Rc<str>> {
        let value = self.force(value);
        match &value.content {
            Content::Text(text) => Some(text.clone()),
            Content::Boolean(known) => Some(known.to_string().into()),
            Content::Koin(koin) => koin.qualifier_text().map(|name| name.as_str().into()),
            Content::Object(object) => match self.call_without_arguments(&value, name!("toString")) {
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

    fn class_literal(&mut self, subject: &'a Expr, env: &Env<'a>) -> Value<'a> {
        let subject = self.value_of(subject, env);
        let class = match &subject.content {
            Content::Static(class) => class.clone(),
            Content::Object(object) if object.arguments.is_some() || !object.class.is_open() => Type::of(&object.class),
            _ => Type::UNRESOLVED,
        };
        Value { ty: Type::generic(name!("kotlin.reflect.KClass"), class.clone()), content: Content::ClassOf(class) }
    }

    fn index(
        &mut self,
        receiver: &'a Expr,
        indices: &'a [Expr],
        at: &super::Location<'a>,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        let receiver = self.value_of(receiver, &at.env);
        let indices: Vec<_> = indices.iter().map(|index| self.value_of(index, &at.env)).collect();
        if let Some(value) = self.indexed_parameter(&receiver, indices.first(), at, expected) {
            return value;
        }
        let ty = self.type_of(&receiver);
        let element = match self.members_named(&ty, name!("get")).first() {
            Some((getter, owner)) => self
                .header_type(getter, getter.declaration().declared_type.as_ref())
                .map(|result| result.substitute(&owner.bindings())),
            None => ty.arguments().last().cloned(),
        };
        receiver.derived(
            element.unwrap_or_else(|| if ty.symbol().is_some() { Type::UNRESOLVED } else { Type::from_library() }),
        )
    }

    fn unary(&mut self, operator: Operator, operand: &'a Expr, env: &Env<'a>) -> Value<'a> {
        let operand = self.value_of(operand, env);
        match operator {
            Operator::Test => Value::boolean(self.truth(&operand, env).map(|known| !known)),
            _ => self.result_of_operator(&operand),
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
        env: &Env<'a>,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        if operator == Operator::Elvis {
            return self.elvis(left, right, env, expected);
        }
        let (left, right) = (self.value_of(left, env), self.value_of(right, env));
        match operator {
            Operator::Plus => self.plus(&left, &right),
            Operator::Equal => Value::boolean(self.equal(&left, &right, env)),
            Operator::NotEqual => Value::boolean(self.equal(&left, &right, env).map(|known| !known)),
            Operator::Test => Value::boolean(None),
            Operator::Minus if self.is_collection(&left) => self.some_of(&left),
            Operator::Range => self.range(&left, &right, true),
            _ => self.result_of_operator(&left),
        }
    }

    /// A library's operator mostly gives its operand's type. The repository's own may give any.
    fn result_of_operator(&mut self, operand: &Value<'a>) -> Value<'a> {
        let ty = self.type_of(operand);
        if ty.symbol().is_some() { Value::UNRESOLVED } else { Value::opaque(ty) }
    }

    pub(super) fn plus(&mut self, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
        let ty = self.type_of(left);
        if ty.is(name!("kotlin.String")) {
            let text = self.text_of(left).and_then(|left| Some([left, self.text_of(right)?].concat()));
            return Value::text(text.filter(|text| text.len() <= MAX_TEXT).as_deref());
        }
        if self.is_collection(left) || crate::koin::is_module_type(&ty) || self.is_collection(right) {
            return self.concatenate(left, right);
        }
        if !ty.is_known() {
            // It may be a list, and what is added to it must not get lost.
            return self.concatenate(left, right).typed(Some(ty));
        }
        if ty.name().is_some_and(|name| name.as_str().starts_with("kotlinx.coroutines.")) {
            return Value::foreign(Type::named(name!("kotlin.coroutines.CoroutineContext")));
        }
        if ty.symbol().is_some() { Value::UNRESOLVED } else { left.derived(ty) }
    }

    fn elvis(&mut self, left: &'a Expr, right: &'a Expr, env: &Env<'a>, expected: &Expected<'a>) -> Value<'a> {
        let hint = match (&expected.ty, &left.kind) {
            // `getOrNull() ?: Fallback()` takes its type from the right.
            (None, ExprKind::Call(call)) if call.type_arguments.is_empty() && call.name == name!("getOrNull") => {
                let fallback = self.delayed(right, env, Expected::default());
                expected.or(&self.type_of(&fallback))
            }
            _ => expected.clone(),
        };
        let left = self.evaluate(left, env, &hint);
        let known = if self.folds(env) { self.peek(&left) } else { left.clone() };
        match self.is_null(&known) {
            Some(true) => self.evaluate(right, env, expected),
            Some(false) if self.folds(env) => known,
            _ => {
                let expected = if expected.ty.is_none() { expected.or(&self.type_of(&left)) } else { expected.clone() };
                let right = self.conditionally(true, |linker| linker.evaluate(right, env, &expected));
                Value::either(vec![left, right])
            }
        }
    }

    fn is_null(&self, value: &Value<'a>) -> Option<bool> {
        match value.content {
            Content::Null => Some(true),
            Content::Text(_) | Content::Object(_) | Content::List(_) | Content::Closure(_) | Content::Koin(_) => {
                Some(false)
            }
            _ => None,
        }
    }

    pub(super) fn equal(&mut self, left: &Value<'a>, right: &Value<'a>, env: &Env<'a>) -> Option<bool> {
        if !self.folds(env) {
            return None;
        }
        let (left, right) = (self.peek(left), self.peek(right));
        match (&left.content, &right.content) {
            (_, Content::Null) => self.is_null(&left),
            (Content::Text(left), Content::Text(right)) => Some(left == right),
            (Content::Boolean(left), Content::Boolean(right)) => Some(left == right),
            (Content::Object(left), Content::Object(right)) if left.class.kind() == DeclarationKind::EnumEntry => {
                Some(left.class.key() == right.class.key()).filter(|_| right.class.kind() == DeclarationKind::EnumEntry)
            }
            _ => None,
        }
    }
}

fn this_value<'a>(label: Option<Name>, env: &Env<'a>) -> Value<'a> {
    let found = env.levels().find_map(|level| match level.binding() {
        Binding::Receiver(own, value) if label.is_none() || label == *own => Some(value),
        _ => None,
    });
    found.cloned().unwrap_or_else(|| Value::foreign(Type::from_library()))
}

fn literal<'a>(class: Name, text: &str, expected: &Expected<'a>) -> Value<'a> {
    let widened = expected.known().filter(|ty| class == name!("kotlin.Int") && ty.is(name!("kotlin.Long")));
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    let content = if is_plain { Content::Text(text.into()) } else { Content::Opaque };
    Value { ty: widened.cloned().unwrap_or_else(|| Type::named(class)), content }
}
