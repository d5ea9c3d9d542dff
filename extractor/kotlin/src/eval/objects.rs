//! The scope in which a declaration's code runs: its classes, `this`, and what the object was constructed with.

use super::arguments::match_arguments;
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{collections, inlining};
use crate::name;
use crate::semantics::{Binding, Content, Env, Expected, Frame, Receivers, Symbol, Type, UnknownReason, Value};
use crate::syntax::{DeclarationKind, Modifiers, Parameter};

/// Only a private or local declaration has an anonymous object's own type. Any other has its supertype.
pub(super) fn seen_from_outside<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    declaration: &Symbol<'a>,
    value: Value<'a>,
) -> Value<'a> {
    let keeps_type = declaration.has(Modifiers::PRIVATE) || declaration.outermost().captured().is_some();
    let anonymous = value.ty.symbol().filter(|class| !keeps_type && class.name() == name!("<anonymous>"));
    let supertype = anonymous.cloned().and_then(|class| cx.resolver.direct_supertypes(&class).into_iter().next());
    value.typed(supertype)
}

/// The scope of a symbol's code, without its parameters. A local symbol stays in the frame that declares it.
pub(super) fn body_env<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    symbol: &Symbol<'a>,
    frame: Frame<'a>,
    receivers: &Receivers<'a>,
) -> Env<'a> {
    let mut env = symbol.outermost().captured().cloned().unwrap_or_else(|| Env::root(frame));
    let mut path: Vec<_> = std::iter::successors(Some(symbol), |inner| inner.parent()).collect();
    path.reverse();
    for (depth, owner) in path.iter().enumerate() {
        for parameter in &owner.declaration().type_parameters {
            let bound = receivers.bindings.iter().find(|(name, _)| *name == parameter.name);
            let ty = bound.map_or(Type::Unknown(UnknownReason::Variable(parameter.name)), |(_, ty)| ty.clone());
            env = env.with(Binding::TypeArgument(parameter.name, ty));
        }
        if !owner.is_class() {
            continue;
        }
        env = env.with(Binding::Class((*owner).clone()));
        let has_this = match path.get(depth + 1) {
            Some(inner) if inner.is_class() => inner.has(Modifiers::INNER),
            Some(member) => !member.has(Modifiers::STATIC),
            None => true,
        };
        if has_this {
            let is_innermost = path.get(depth + 1).is_none_or(|inner| !inner.is_class());
            let this = receivers.dispatch.clone().filter(|_| is_innermost).unwrap_or_else(|| this_of(owner));
            env = env.with(Binding::Receiver(Some(owner.name()), this));
        }
    }
    let declaration = symbol.declaration();
    for parameter in &declaration.context_parameters {
        env = with_context(&env, parameter, unbound_parameter(cx, parameter, &env));
    }
    if let Some(written) = &declaration.receiver {
        let declared = cx.resolver.resolve_type(written, &env);
        let this = match receivers.extension.clone() {
            Some(value) if declared.is_known() && value.as_domain().is_none() => value.typed(Some(declared)),
            Some(value) => value,
            None => D::unbound(declared, None),
        };
        env = env.with(Binding::Receiver(Some(symbol.name()), this));
    }
    env
}

/// Those of the domain's objects around a call that fill the function's context parameters.
pub(super) fn contexts_for<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    function: &Symbol<'a>,
    env: &Env<'a>,
) -> Vec<Option<Value<'a>>> {
    let fill = |parameter: &Parameter| {
        let wanted = cx.resolver.header_type(function, parameter.declared_type.as_ref())?.name()?;
        env.receivers().find(|receiver| receiver.as_domain().is_some() && receiver.ty.is(wanted)).cloned()
    };
    function.declaration().context_parameters.iter().map(fill).collect()
}

pub(super) fn unbound_parameter<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    parameter: &Parameter,
    env: &Env<'a>,
) -> Value<'a> {
    let ty = cx.resolver.parameter_type(parameter, env);
    if parameter.vararg {
        return Value::opaque(Type::generic(name!("kotlin.Array"), ty));
    }
    D::unbound(ty, Some(&env.frame().symbol))
}

/// Adds the primary constructor's parameters of `class`, as `this` was constructed if that is known.
pub(super) fn with_constructor_parameters<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    mut env: Env<'a>,
    class: &Symbol<'a>,
    this: Option<&Value<'a>>,
) -> Env<'a> {
    let Some(constructor) = cx.resolver.primary_constructor(class) else { return env };
    let arguments = this.and_then(|this| constructor_arguments(cx, this, class));
    for (position, parameter) in constructor.declaration().parameters.iter().enumerate() {
        let declared = cx.resolver.parameter_type(parameter, &env);
        let given = arguments.as_ref().and_then(|arguments| {
            let default =
                || parameter.default.as_ref().map(|code| cx.delayed_code(&constructor, code, &env, &declared));
            arguments.get(position).cloned().flatten().or_else(default)
        });
        let value = match given {
            Some(value) if parameter.vararg => value,
            Some(value) => value.typed(Some(declared).filter(Type::is_known)),
            None => Value::opaque(declared),
        };
        env = env.with_local(parameter.name, value);
    }
    env
}

/// What the constructor of `wanted`, which is the object's class or a superclass, was called with.
fn constructor_arguments<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    this: &Value<'a>,
    wanted: &Symbol<'a>,
) -> Option<Vec<Option<Value<'a>>>> {
    const MAX_SUPERCLASSES: usize = 16;
    let Content::Object(object) = &this.content else { return None };
    let (mut class, mut arguments) = (object.class.clone(), object.arguments.clone()?);
    for _ in 0..MAX_SUPERCLASSES {
        if class.key() == wanted.key() {
            return Some(arguments);
        }
        let env = body_env(cx, &class, Frame::inert(&class), &Receivers::default());
        let env = with_constructor_parameters(cx, env, &class, Some(&Value::object(&class, Some(arguments))));
        let superclass = cx.resolver.direct_supertypes(&class).into_iter().filter_map(|ty| ty.symbol().cloned());
        let superclass = superclass.into_iter().find(|found| found.kind() == DeclarationKind::Class)?;
        let written = class.declaration().supertypes.iter().find_map(|supertype| supertype.arguments.as_ref());
        let constructor = cx.resolver.primary_constructor(&superclass);
        let parameters = constructor.map_or(&[][..], |constructor| &constructor.declaration().parameters);
        arguments = vec![None; parameters.len()];
        let written = written.map_or(&[][..], Vec::as_slice);
        for (argument, index) in written.iter().zip(match_arguments(written, parameters, true)?) {
            let expression = cx.resolver.read_code(&class, &argument.value);
            let value = cx.delayed(expression, &env, Expected::default());
            arguments[index] = Some(match parameters[index].vararg {
                true => {
                    let is_spread = collections::is_collection(cx, &value);
                    inlining::with_vararg(cx, arguments[index].take(), value, is_spread, &Type::UNRESOLVED)
                }
                false => value,
            });
        }
        class = superclass;
    }
    None
}

/// The member that really runs for an object. `None` if its class is not known well enough to tell.
pub(super) fn dispatched<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    member: &Symbol<'a>,
    this: &Value<'a>,
) -> Option<Symbol<'a>> {
    if !member.is_open() {
        return Some(member.clone());
    }
    let (class, is_exact) = match &this.content {
        Content::Object(object) => (object.class.clone(), object.arguments.is_some()),
        _ => (this.ty.symbol()?.clone(), false),
    };
    let overrides = cx.resolver.members_named(&Type::of(&class), member.name()).into_iter().map(|(found, _)| found);
    let overrides: Vec<_> = overrides
        .filter(|found| found.kind() == member.kind())
        .filter(|found| found.declaration().parameters.len() == member.declaration().parameters.len())
        .collect();
    let has_code = |found: &&Symbol| found.has(Modifiers::PRIMARY) || found.declaration().codes().count() > 0;
    let found = overrides.iter().find(has_code)?;
    (is_exact || !class.is_open() || !found.is_open()).then(|| found.clone())
}

pub(super) fn with_context<'a>(env: &Env<'a>, parameter: &Parameter, value: Value<'a>) -> Env<'a> {
    env.with(Binding::Receiver(None, value.clone())).with_local(parameter.name, value)
}

/// `this` in a class, with nothing known of the object.
fn this_of<'a>(class: &Symbol<'a>) -> Value<'a> {
    if class.kind() == DeclarationKind::Class || class.kind() == DeclarationKind::Interface {
        Value::object(class, None)
    } else {
        Value::singleton(class)
    }
}
