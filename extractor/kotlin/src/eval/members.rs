//! The members of a value: `a.b`.

use super::domain::{Access, Domain};
use super::interpreter::Interpreter;
use super::{compiled, library, names, overloads, properties, standard};
use crate::resolve::is_capitalized;
use crate::semantics::{Content, Env, Symbol, Type, Value, owner_object};
use crate::syntax::{DeclarationKind, Language, Modifiers};
use crate::{Name, name};

/// A member that a value has, with the object to call it on and its class's type arguments.
pub(super) struct Member<'a> {
    pub symbol: Symbol<'a>,
    pub dispatch: Option<Value<'a>>,
    pub bindings: Vec<(Name, Type<'a>)>,
}

pub(super) fn members_of<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Vec<Member<'a>> {
    let Content::Static(class) = &receiver.content else {
        let ty = cx.type_of(receiver);
        let members = cx.resolver.members_named(&ty, name).into_iter();
        return (members.map(|(symbol, owner)| Member {
            symbol,
            dispatch: Some(receiver.clone()),
            bindings: owner.bindings(),
        }))
        .collect();
    };
    let mut found = Vec::new();
    for (symbol, _) in cx.resolver.members_named(class, name) {
        if symbol.has(Modifiers::STATIC) || symbol.is_classifier() {
            found.push(Member { symbol, dispatch: None, bindings: Vec::new() });
        }
    }
    let owners = class.symbol().cloned().into_iter();
    let superclasses = cx.resolver.supertypes(class).into_iter().filter_map(|ancestor| ancestor.symbol().cloned());
    for companion in owners.chain(superclasses).filter_map(|owner| owner.companion()) {
        found.extend(members_of(cx, &Value::singleton(&companion), name));
    }
    found
}

pub(super) fn member_value<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    receiver: Value<'a>,
    name: Name,
    env: &Env<'a>,
) -> Value<'a> {
    if let Content::Package(package) = receiver.content {
        return names::package_member(cx, package, name, env);
    }
    if receiver.is_null() {
        return receiver;
    }
    if let Some(value) = property_of(cx, &receiver, name, env) {
        return value;
    }
    if let Some(value) = facade_property(cx, &receiver, name, env) {
        return value;
    }
    if let Some(nested) = members_of(cx, &receiver, name).into_iter().find(|member| member.symbol.is_classifier()) {
        return names::class_value(cx, Type::of(&nested.symbol));
    }
    if let Some(value) =
        D::read(cx, Access::Member(&receiver, name), env).or_else(|| standard::standard_member(cx, &receiver, name))
    {
        return value;
    }
    let is_class_name = is_capitalized(name) && name.as_str().contains(char::is_lowercase);
    match &receiver.content {
        Content::Static(class) if name == name!("Companion") => names::class_value(cx, class.clone()),
        Content::Object(_) if name == name!("INSTANCE") => receiver,
        _ => (compiled::compiled_member(cx, &receiver, name, env.file()))
            .unwrap_or_else(|| library::library_member(cx, &receiver, name, is_class_name)),
    }
}

/// A property of the repository that a value has: a member, a Java getter, or an extension.
pub(super) fn property_of<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    for member in members_of(cx, receiver, name) {
        match member.symbol.kind() {
            DeclarationKind::Property if member.symbol.declaration().receiver.is_none() => {
                return Some(properties::read_property(cx, &member.symbol, member.dispatch, None, &member.bindings));
            }
            DeclarationKind::EnumEntry => return Some(names::class_value(cx, Type::of(&member.symbol))),
            _ => {}
        }
    }
    java_getter(cx, receiver, name).or_else(|| extension_property(cx, receiver, name, env))
}

/// A property that the repository declares in a value's class.
pub fn member_named<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Option<Value<'a>> {
    let member =
        members_of(cx, receiver, name).into_iter().find(|member| member.symbol.kind() == DeclarationKind::Property)?;
    Some(properties::read_property(cx, &member.symbol, member.dispatch, None, &member.bindings))
}

/// A top-level property as Java reads it: `FileKt.name`.
pub(super) fn facade_property<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    let Content::Static(facade) = &receiver.content else { return None };
    let found = cx.resolver.facade_symbols(facade, name, env);
    names::top_level_value(cx, &found)
}

fn java_getter<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, receiver: &Value<'a>, name: Name) -> Option<Value<'a>> {
    let ty = cx.type_of(receiver);
    ty.symbol().filter(|class| class.file().source.language == Language::Java && !is_capitalized(name))?;
    let mut letters = name.as_str().chars();
    let getter = format!("get{}{}", letters.next()?.to_uppercase(), letters.as_str());
    let (getter, owner) = cx.resolver.members_named(&ty, Name::new(&getter)).into_iter().next()?;
    let result = cx.resolver.header_type(&getter, getter.declaration().declared_type.as_ref())?;
    Some(Value::opaque(result.substitute(&owner.bindings())))
}

fn extension_property<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    receiver: &Value<'a>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    // In its own getter, an extension's name mostly means a library's member, which wins over it.
    let is_other = |symbol: &&Symbol| symbol.key() != env.frame().symbol.key();
    let pick = |cx: &mut Interpreter<'a, D>, found: &[Symbol<'a>]| {
        let mut properties = found.iter().filter(is_other).filter(|it| it.kind() == DeclarationKind::Property);
        let (property, bindings) =
            properties.find_map(|property| Some((property, overloads::accepts_receiver(cx, property, receiver)?.0)))?;
        Some(properties::read_property(cx, property, owner_object(property), Some(receiver.clone()), &bindings))
    };
    let enclosing = env.frame().symbol.parent().map(|class| cx.resolver.own_members(class, name)).unwrap_or_default();
    pick(cx, &enclosing).or_else(|| names::file_symbols(cx, name, env.file(), pick))
}
