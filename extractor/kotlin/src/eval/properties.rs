//! The value of a property, and the override of a member that each receiver has.

use super::collections::makes_mutable;
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{control, objects};
use crate::semantics::{Content, Env, Expected, Frame, Receivers, Symbol, Type, Value, Work, thunk, written_name};
use crate::syntax::{DeclarationKind, Expr, Modifiers};
use crate::{Name, name};

pub fn read_property<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    property: &Symbol<'a>,
    dispatch: Option<Value<'a>>,
    extension: Option<Value<'a>>,
    bindings: &[(Name, Type<'a>)],
) -> Value<'a> {
    // A property of the file or of an object has one value, which keeps the identity of an object or a list.
    let holder = match dispatch.as_ref().map(|this| &this.content) {
        None => Some(None),
        Some(Content::Object(object)) if object.arguments.as_ref().is_none_or(Vec::is_empty) => {
            Some(Some(object.class.key()))
        }
        Some(_) => None,
    };
    let is_shared = extension.is_none() && property.declaration().getter.is_none() && bindings.is_empty();
    let key = holder.filter(|_| is_shared).map(|holder| (property.key(), holder));
    if let Some(known) = key.and_then(|key| cx.properties.get(&key)) {
        return known.clone();
    }
    let declared = cx.resolver.header_type(property, property.declaration().declared_type.as_ref());
    let declared = declared.map(|ty| ty.substitute(bindings));
    let receivers = Receivers { dispatch, extension, bindings: bindings.to_vec() };
    let has_effects = |receiver| D::is_acted_on(receiver) || D::is_helper(property);
    if !cx.execution.speculative && receivers.extension.as_ref().is_some_and(has_effects) {
        let read = |cx: &mut Interpreter<'a, D>| for_each_receiver(cx, property, receivers, property_value);
        return cx.deeper(Some(property.key()), read).typed(declared);
    }
    let value = thunk(Work::Property(property.clone(), receivers), declared);
    cx.properties.extend(key.map(|key| (key, value.clone())));
    value
}

/// `super.name`, which no override replaces.
pub(super) fn super_property<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    this: &Value<'a>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    let supertypes = cx.resolver.direct_supertypes(env.frame().symbol.parent()?);
    let mut members = supertypes.iter().flat_map(|supertype| cx.resolver.members_named(supertype, name));
    let (property, owner) = members.find(|(member, _)| member.kind() == DeclarationKind::Property)?;
    let receivers = Receivers { dispatch: Some(this.clone()), extension: None, bindings: owner.bindings() };
    Some(cx.deeper(Some(property.key()), |cx| cx.speculate(|cx| property_value(cx, &property, &receivers))))
}

/// Runs the override of a member that each possible receiver has.
pub(super) fn for_each_receiver<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    member: &Symbol<'a>,
    receivers: Receivers<'a>,
    mut run: impl FnMut(&mut Interpreter<'a, D>, &Symbol<'a>, &Receivers<'a>) -> Value<'a>,
) -> Value<'a> {
    let Some(dispatch) = &receivers.dispatch else { return run(cx, member, &receivers) };
    let mut objects = cx.alternatives(dispatch);
    objects.retain(|object| !object.is_null());
    let several = objects.len() > 1;
    let results = objects.into_iter().map(|this| {
        let target = objects::dispatched(cx, member, &this);
        let receivers = Receivers { dispatch: Some(this), ..receivers.clone() };
        cx.conditionally(several, |cx| match target {
            Some(target) => run(cx, &target, &receivers),
            // An override may do anything, so this is one possibility among unknown others.
            None => {
                let inherited = cx.conditionally(true, |cx| run(cx, member, &receivers));
                let ty = cx.type_of(&inherited);
                Value::either(vec![inherited, Value::opaque(ty.clone())]).typed(Some(ty))
            }
        })
    });
    Value::either(results.collect())
}

pub(super) fn property_value<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    property: &Symbol<'a>,
    receivers: &Receivers<'a>,
) -> Value<'a> {
    let declaration = property.declaration();
    let mut env = objects::body_env(cx, property, Frame::inert(property), receivers);
    if let Some(class) = property.parent().filter(|_| declaration.getter.is_none()) {
        env = objects::with_constructor_parameters(cx, env, class, receivers.dispatch.as_ref());
    }
    let declared = declaration.declared_type.as_ref().map(|written| cx.resolver.resolve_type(written, &env));
    let expected = Expected::of(declared.clone());
    let value = match (declaration.getter.as_deref().or(declaration.body.as_ref()), &declaration.delegate) {
        (Some(code), _) => control::run_code(cx, property, code, &env, &expected),
        (None, Some(code)) => {
            let delegate =
                control::run_code(cx, property, code, &env, &expected.map(|ty| Some(Type::lazy(ty.clone()))));
            delegated(cx, &delegate)
        }
        (None, None) => env.local(declaration.name).map_or(Value::UNRESOLVED, |given| given.borrow().clone()),
    };
    let value = objects::seen_from_outside(cx, property, value).typed(declared);
    let is_mutable_list = matches!(value.content, Content::List(_)) && is_mutable_list(property);
    if property.has(Modifiers::MUTABLE) || is_mutable_list {
        let ty = cx.type_of(&value);
        return Value::either(vec![value, Value::opaque(ty.clone())]).typed(Some(ty));
    }
    value
}

/// Other code may add to such a property, unless `apply` fills it and its declared type is read-only.
fn is_mutable_list(property: &Symbol) -> bool {
    let body = property.declaration().body.as_ref().map(|body| property.file().source.parse(body));
    let chain = || std::iter::successors(body.and_then(Expr::as_call), |call| call.receiver.as_ref()?.as_call());
    let declared = property.declaration().declared_type.as_ref().map(written_name);
    let is_read_only = matches!(declared, Some("List" | "Set" | "Collection" | "Iterable"));
    [chain().next(), chain().last()].into_iter().flatten().any(|call| makes_mutable(call.name.as_str()))
        && (!is_read_only || chain().all(|call| call.name != name!("apply")))
}

/// The value of a property that is delegated to this one.
pub(super) fn delegated<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, delegate: &Value<'a>) -> Value<'a> {
    let delegate = cx.force(delegate);
    match &delegate.content {
        Content::Boxed(inner) => (**inner).clone(),

        _ => {
            let ty = cx.type_of(&delegate);
            let unknown = if ty.symbol().is_some() { Type::UNRESOLVED } else { Type::from_library() };
            delegate.derived(ty.arguments().last().cloned().unwrap_or(if ty.is_known() { unknown } else { ty }))
        }
    }
}
