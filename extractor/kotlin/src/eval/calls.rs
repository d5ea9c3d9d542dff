//! What a call means: a local, a member, the domain's, an extension, a top-level function or a library's.

use super::arguments::CallSite;
use super::domain::{CallTarget, Domain};
use super::interpreter::Interpreter;
use super::overloads::Overload;
use super::{closures, compiled, inlining, library, members, names, overloads, standard};
use crate::resolve::is_capitalized;
use crate::semantics::{Binding, Callee, Content, Env, Reference, Symbol, Symbols, Type, Value};
use crate::syntax::{DeclarationKind, ExprKind, Modifiers};
use crate::{Name, name};

pub(super) fn evaluate_call<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, site: &CallSite<'a, '_>) -> Value<'a> {
    let Some(written) = site.receiver else { return bare_call(cx, site) };
    let receiver = cx.value_of(written, site.env);
    if matches!(written.kind, ExprKind::Super) {
        return super_call(cx, receiver, site);
    }
    if let Content::Package(package) = receiver.content {
        return qualified_call(cx, package, site);
    }
    call_on(cx, &receiver, site)
        .or_else(|| D::call(cx, CallTarget::Imported(Some(&receiver)), site))
        .or_else(|| invoke_variable(cx, Some(&receiver), site))
        .unwrap_or_else(|| library::library_call(cx, Some(receiver), site))
}

fn bare_call<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, site: &CallSite<'a, '_>) -> Value<'a> {
    let locals = local_declarations(site.name, site.env);
    let callees = overloads::plain_callees(cx, &locals);
    if let Some(choice) = overloads::choose(cx, callees, site) {
        return inlining::apply(cx, choice, site);
    }
    if site.env.local(site.name).is_some()
        && let Some(result) = invoke_variable(cx, None, site)
    {
        return result;
    }
    let receivers = names::implicit_receivers(cx, site.env);
    for receiver in &receivers {
        if let Some(result) = call_on(cx, receiver, site).or_else(|| standard::standard_call_on(cx, receiver, site)) {
            return result;
        }
    }
    let choice = names::file_symbols(cx, site.name, site.env.file(), |cx, found| {
        let callees = overloads::plain_callees(cx, found);
        overloads::choose(cx, callees, site)
    });
    match choice {
        Some(choice) => {
            D::call(cx, CallTarget::Namesake(&choice.callee), site).unwrap_or_else(|| inlining::apply(cx, choice, site))
        }
        None => D::call(cx, CallTarget::Imported(None), site)
            .or_else(|| invoke_variable(cx, None, site))
            .or_else(|| unmatched_constructor(cx, site))
            .unwrap_or_else(|| library::library_call(cx, None, site)),
    }
}

/// A call of a member or an extension that the repository or the domain declares for this receiver.
fn call_on<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let members = overloads::member_callees(cx, receiver, site.name);
    if let Some(choice) = overloads::choose(cx, members, site) {
        return Some(inlining::apply(cx, choice, site));
    }
    if let Some(result) = D::call(cx, CallTarget::Member(receiver), site) {
        return Some(result);
    }
    match choose_extension(cx, receiver, site) {
        Some(choice) => Some(inlining::apply(cx, choice, site)),
        None => D::call(cx, CallTarget::Extension(receiver), site),
    }
}

fn choose_extension<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Overload<'a>> {
    let locals = local_declarations(site.name, site.env);
    let mut callees = overloads::extension_callees(cx, &locals, receiver);
    for holder in names::implicit_receivers(cx, site.env) {
        for member in members::members_of(cx, &holder, site.name) {
            callees.extend(overloads::extension_callees(cx, &[member.symbol], receiver).into_iter().map(
                |mut callee| {
                    callee.receivers.dispatch = member.dispatch.clone();
                    callee
                },
            ));
        }
    }
    overloads::choose(cx, callees, site).or_else(|| {
        names::file_symbols(cx, site.name, site.env.file(), |cx, found| {
            let callees = overloads::extension_callees(cx, found, receiver);
            overloads::choose(cx, callees, site)
        })
    })
}

fn super_call<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, this: Value<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let class = site.env.frame().symbol.parent().cloned();
    let supertypes = class.map(|class| cx.resolver.direct_supertypes(&class)).unwrap_or_default();
    let mut callees = Vec::new();
    for supertype in supertypes {
        callees.extend(overloads::member_callees(cx, &this.clone().typed(Some(supertype)), site.name));
    }
    match overloads::choose(cx, callees, site) {
        Some(mut choice) => {
            choice.callee.receivers.dispatch = Some(this);
            inlining::apply(cx, choice, site)
        }
        None => library::library_call(cx, Some(Value::from_library(Type::from_library())), site),
    }
}

/// `a.b.f()`.
fn qualified_call<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, package: Name, site: &CallSite<'a, '_>) -> Value<'a> {
    let found = cx.resolver.top_level(package, site.name, site.env.file());
    let callees = overloads::plain_callees(cx, &found);
    if let Some(choice) = overloads::choose(cx, callees, site) {
        return inlining::apply(cx, choice, site);
    }
    if let Some(result) = D::call(cx, CallTarget::InPackage(package), site) {
        return result;
    }
    if is_capitalized(site.name) {
        let class = cx.resolver.imported_class(package, site.name, site.env.file());
        return library::library_constructor(cx, class, site);
    }
    library::library_call(cx, None, site)
}

/// The call of a variable or a property that holds a function or has `invoke`.
fn invoke_variable<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    if let Some(receiver) = receiver {
        if site.name == name!("invoke") {
            return is_callable(cx, receiver).then(|| closures::invoke(cx, receiver, None, site));
        }
        if let Some(property) =
            members::property_of(cx, receiver, site.name, site.env).filter(|found| is_callable(cx, found))
        {
            return Some(closures::invoke(cx, &property, None, site));
        }
    }
    let variable = names::variable_value(cx, site.name, site.env).filter(|found| is_callable(cx, found))?;
    let takes_receiver = cx.type_of(&variable).function_shape().is_some_and(|shape| shape.has_receiver);
    (receiver.is_none() || takes_receiver).then(|| closures::invoke(cx, &variable, receiver.cloned(), site))
}

fn is_callable<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, value: &Value<'a>) -> bool {
    matches!(value.content, Content::Closure(_) | Content::Reference(_) | Content::Null)
        || cx.type_of(value).function_shape().is_some()
        || (D::FRAMEWORK.is_callable)(&value.ty)
        || !overloads::member_callees(cx, value, name!("invoke")).is_empty()
}

/// A `fun interface` made from a lambda, or a class whose constructors do not fit, as in half-typed code.
fn unmatched_constructor<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
    let class = is_capitalized(site.name).then(|| cx.resolver.classifier(site.name, site.env))??;
    let arguments = cx.type_arguments(site);
    let class = cx.resolver.apply_arguments(class, arguments);
    Some(library::library_constructor(cx, class, site))
}

/// The function or constructor that `::name` or `receiver::name` means. For `Class::member`, the callee has no
/// receiver yet, and the class comes with it.
pub fn referenced<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    reference: &Reference<'a>,
) -> Option<(Callee<'a>, Option<Type<'a>>)> {
    let (callees, unbound) = reference_candidates(cx, reference);
    let is_public = |callee: &Callee| callee.constructs.is_none() || !callee.symbol.has(Modifiers::PRIVATE);
    let position = callees.iter().position(is_public).unwrap_or(0);
    callees.into_iter().nth(position).map(|callee| (callee, unbound))
}

/// Whether a reference may be given as a function that takes so many values.
pub(super) fn may_take<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, reference: &Reference<'a>, count: usize) -> bool {
    let (callees, unbound) = reference_candidates(cx, reference);
    let takes = |callee: &Callee| {
        let (parameters, receivers) = (callee.parameters(), usize::from(unbound.is_some()));
        let required = parameters.iter().filter(|parameter| parameter.default.is_none()).count();
        parameters.iter().any(|parameter| parameter.vararg)
            || callee.symbol.has(Modifiers::ACTUAL | Modifiers::OVERRIDE | Modifiers::BROKEN)
            || (required + receivers..=parameters.len() + receivers).contains(&count)
    };
    callees.is_empty() || callees.iter().any(takes)
}

fn reference_candidates<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    reference: &Reference<'a>,
) -> (Vec<Callee<'a>>, Option<Type<'a>>) {
    let (name, env) = (reference.name, &reference.location.env);
    let mut unbound = None;
    let mut callees = match &reference.receiver {
        Some(receiver) => overloads::member_callees(cx, receiver, name),
        None => {
            let mut callees = overloads::plain_callees(cx, &local_declarations(name, env));
            for receiver in names::implicit_receivers(cx, env) {
                callees.extend(overloads::member_callees(cx, &receiver, name));
            }
            callees
        }
    };
    if callees.is_empty() {
        let mut receiver = reference.receiver.clone();
        if let Some(Content::Static(class)) = receiver.as_ref().map(|receiver| receiver.content.clone()) {
            receiver = Some(Value::opaque(class.clone()));
            callees = overloads::member_callees(cx, &Value::opaque(class.clone()), name);
            unbound = Some(class);
        }
        let from_file = names::file_symbols(cx, name, env.file(), |cx, found| {
            let callees = match &receiver {
                Some(receiver) => overloads::extension_callees(cx, found, receiver),
                None => overloads::plain_callees(cx, found),
            };
            Some(callees).filter(|callees| !callees.is_empty())
        });
        callees.extend(from_file.unwrap_or_else(|| compiled::compiled_reference(cx, reference).into_iter().collect()));
    }
    (callees, unbound)
}

/// The type of what a reference gives, where [`referenced`] finds nothing: a property, or a library's code.
pub fn referenced_result<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    reference: &Reference<'a>,
) -> (Type<'a>, Option<Type<'a>>) {
    let (name, env) = (reference.name, &reference.location.env);
    let (receiver, unbound) = match reference.receiver.clone() {
        Some(Value { content: Content::Static(class), .. }) if class.symbol().is_some() => {
            (Value::opaque(class.clone()), Some(class))
        }
        Some(Value { content: Content::Static(class), .. }) if !is_capitalized(name) => {
            return (class.guessed(), None);
        }
        Some(receiver) => (receiver, None),
        None if is_capitalized(name) => {
            let class = cx.resolver.resolve_path(&[name], env);
            return (cx.resolver.apply_arguments(class, Vec::new()), None);
        }
        None => return (Type::from_library(), None),
    };
    let value = members::member_value(cx, receiver, name, env);
    (cx.type_of(&value), unbound)
}

/// `receiver.name()`, if the repository declares it.
pub fn call_without_arguments<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Option<Value<'a>> {
    let callee =
        overloads::member_callees(cx, receiver, name).into_iter().find(|callee| callee.parameters().is_empty())?;
    Some(inlining::result_of(cx, callee, Vec::new(), None))
}

fn local_declarations<'a>(name: Name, env: &Env<'a>) -> Symbols<'a> {
    let locals = env.levels().filter_map(|level| match level.binding() {
        Binding::Declared(local) if local.name == name && local.kind != DeclarationKind::Property => {
            Some(Symbol::local(local, level))
        }
        _ => None,
    });
    locals.collect()
}
