//! Signatures from the class path and from models. A library's class stays a type without a symbol; its stub is consulted by name.

use std::rc::Rc;

use super::arguments::{CallSite, is_unlisted, match_arguments};
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::overloads::Overload;
use super::{closures, names, omission, overloads, properties};
use crate::index::File;
use crate::resolve::Framework;
use crate::semantics::{
    Callee, Content, Env, Expected, FilledParameter, LibraryResult, Receivers, Reference, Symbol, Type, UnknownReason,
    Value,
};
use crate::syntax::{Argument, DeclarationKind, Modifiers};
use crate::{Name, name};

/// What the overloads that fit a call agree on.
#[derive(Default)]
pub(super) struct Signature<'a> {
    /// By argument.
    parameters: Vec<Option<(Type<'a>, Option<FilledParameter>)>>,
    result: Option<Type<'a>>,
    bindings: Vec<(Name, Type<'a>)>,
}

impl<'a> Signature<'a> {
    pub fn expected(&self, position: usize) -> Option<Expected<'a>> {
        let (pattern, fills) = self.parameters.get(position)?.as_ref()?;
        let ty = Some(pattern.substitute(&self.bindings)).filter(Type::is_known)?;
        Some(Expected { ty: Some(ty), parameter: *fills })
    }

    /// An object of the framework that a library made is left unknown, since its type does not tell what it holds.
    /// A generic holder only gives back the caller's own, which is enough unless its content is collected.
    pub fn result(&self, framework: &Framework) -> Option<Type<'a>> {
        let declared = self.result.as_ref().filter(|ty| !ty.contains(framework.has_state))?;
        Some(declared.substitute(&self.bindings)).filter(|ty| ty.is_known() && !ty.contains(framework.is_collected))
    }
}

/// The members of a name that a value has from classes on the class path, each with the type that declares it.
fn compiled_members<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Vec<(Symbol<'a>, Type<'a>)> {
    let (ty, is_static) = match &receiver.content {
        Content::Static(class) => (class.clone(), true),
        _ => (cx.type_of(receiver), false),
    };
    let mut owners = Vec::new();
    let is_object = |class: &Symbol| class.kind() == DeclarationKind::Object;
    match cx.resolver.compiled_class(&ty).filter(|class| is_static && !is_object(class)) {
        Some(class) => {
            let entries =
                cx.resolver.own_members(&class, name).into_iter().find(|it| it.kind() == DeclarationKind::EnumEntry);
            if let Some(entry) = entries {
                return vec![(entry, ty)];
            }
            owners.extend(class.companion().as_ref().map(Type::of));
        }
        None if ty.is_guessed() => {}
        None => owners.push(cx.resolver.with_stub(&ty).unwrap_or(ty)),
    }
    for ancestor in owners.first().cloned().map(|first| cx.resolver.supertypes(&first)).unwrap_or_default() {
        owners.extend(cx.resolver.with_stub(&ancestor));
    }
    let mut found = Vec::new();
    for owner in owners {
        let class = owner.symbol().filter(|class| cx.resolver.is_compiled(class));
        let members = class.map(|class| cx.resolver.own_members(class, name)).unwrap_or_default();
        found.extend(members.into_iter().map(|member| (member, owner.clone())));
    }
    found
}

fn compiled_methods<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Vec<Callee<'a>> {
    let mut members = compiled_members(cx, receiver, name);
    members.retain(|(it, _)| it.kind() == DeclarationKind::Function && it.declaration().receiver.is_none());
    let callee = |(symbol, owner): (Symbol<'a>, Type<'a>)| Callee {
        symbol,
        receivers: Receivers { bindings: owner.bindings(), ..Receivers::default() },
        constructs: None,
    };
    members.into_iter().map(callee).collect()
}

/// The extensions among `symbols` that certainly apply to a value, with the type arguments that follow.
fn compiled_extensions<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    symbols: &[Symbol<'a>],
    receiver: &Value<'a>,
) -> Vec<Callee<'a>> {
    let accepted = symbols.iter().filter_map(|symbol| {
        let (bindings, _) = overloads::accepts_receiver(cx, symbol, receiver).filter(|(_, is_certain)| *is_certain)?;
        Some(Callee {
            symbol: symbol.clone(),
            receivers: Receivers { bindings, ..Receivers::default() },
            constructs: None,
        })
    });
    accepted.collect()
}

/// The constructors of a class on the class path, the primary one first.
pub fn compiled_constructors<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, class: &Type<'a>) -> Vec<Callee<'a>> {
    let Some(stub) = cx.resolver.compiled_class(class) else { return Vec::new() };
    let callee = |symbol| Callee { symbol, receivers: Receivers::default(), constructs: Some(class.clone()) };
    cx.resolver.own_members(&stub, name!("<init>")).into_iter().map(callee).collect()
}

/// The signature of `receiver.name(…)`, or of `name(…)`.
pub(super) fn compiled_call<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: Option<&Value<'a>>,
    site: &CallSite<'a, '_>,
) -> Signature<'a> {
    if !cx.resolver.library_may_declare(site.env.file().original(site.name)) {
        return Signature::default();
    }
    let mut imported = cx.resolver.compiled_imports(site.name, site.env.file());
    imported.retain(|symbol| symbol.kind() == DeclarationKind::Function);
    let mut callees = Vec::new();
    for receiver in receiver.map_or_else(|| names::implicit_receivers(cx, site.env), |receiver| vec![receiver.clone()])
    {
        callees.extend(compiled_methods(cx, &receiver, site.name));
        callees.extend(compiled_extensions(cx, &imported, &receiver));
    }
    callees.extend(overloads::plain_callees(cx, if receiver.is_none() { &imported } else { &[] }));
    agreed_signature(cx, callees, site)
}

/// The signature of the call of a class's name, which can also be a function's.
pub(super) fn compiled_construction<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    class: &Type<'a>,
    site: &CallSite<'a, '_>,
) -> Signature<'a> {
    let name = class.name().filter(|_| class.symbol().is_none());
    let Some((package, name)) = name.and_then(|name| name.as_str().rsplit_once('.')) else {
        return Signature::default();
    };
    let mut callees = compiled_constructors(cx, class);
    callees.retain(|callee| !callee.symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL));
    let functions = cx.resolver.compiled_top_level(Name::new(package), Name::new(name));
    callees.extend(overloads::plain_callees(cx, &functions));
    callees.extend(compiled_methods(
        cx,
        &Value { ty: class.clone(), content: Content::Static(class.clone()) },
        name!("invoke"),
    ));
    agreed_signature(cx, callees, site)
}

/// What `::name` means, if the class path has just one such constructor or function.
pub(super) fn compiled_reference<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    reference: &Reference<'a>,
) -> Option<Callee<'a>> {
    let env = &reference.location.env;
    if !cx.resolver.library_may_declare(env.file().original(reference.name)) || reference.receiver.is_some() {
        return None;
    }
    let class = cx.resolver.resolve_path(&[reference.name], env);
    let class = cx.resolver.apply_arguments(class, Vec::new());
    let mut callees = compiled_constructors(cx, &class);
    if callees.len() > 1 {
        callees.retain(|callee| !callee.symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL));
    }
    let functions = cx.resolver.compiled_imports(reference.name, env.file());
    callees.extend(overloads::plain_callees(cx, &functions));
    callees.pop().filter(|only| callees.is_empty() && !only.parameters().iter().any(is_unlisted))
}

fn agreed_signature<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callees: Vec<Callee<'a>>,
    site: &CallSite<'a, '_>,
) -> Signature<'a> {
    let fit = |callee: Callee<'a>| {
        let filled = match_arguments(site.arguments, callee.parameters(), callee.symbol.has(Modifiers::OVERRIDE))?;
        Some(Overload { callee, filled, ambiguous: Vec::new() })
    };
    let mut choices: Vec<_> = callees.into_iter().filter_map(fit).collect();
    if choices.len() > 1 {
        choices = overloads::best_fitting(cx, choices, site);
    }
    let mut signatures = choices.iter().map(|choice| signature_of(cx, choice, site));
    let mut agreed = signatures.next().unwrap_or_default();
    let names = |signature: &Signature<'a>| -> Vec<_> {
        (0..site.arguments.len()).map(|position| signature.expected(position)?.ty?.name()).collect()
    };
    let first = names(&agreed);
    // An equal list of parameters is that of an overridden function.
    for other in signatures.filter(|other| names(other) != first) {
        for (position, _) in names(&other).iter().zip(&first).enumerate().filter(|(_, (one, other))| one != other) {
            agreed.parameters[position] = None;
        }
        agreed.result.take_if(|result| result.name() != other.result.as_ref().and_then(Type::name));
    }
    agreed
}

fn signature_of<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    Overload { callee, filled, .. }: &Overload<'a>,
    site: &CallSite<'a, '_>,
) -> Signature<'a> {
    let declared = overloads::parameters_of_callee(cx, &Callee::function(&callee.symbol));
    let generic = callee.symbol.parent().filter(|_| callee.constructs.is_some()).unwrap_or(&callee.symbol);
    let variables = || generic.declaration().type_parameters.iter().map(|parameter| parameter.name);
    let mut bindings: Vec<_> =
        variables().zip(0..).filter_map(|(name, index)| Some((name, cx.type_argument(site, index)?))).collect();
    bindings.extend(
        callee
            .receivers
            .bindings
            .iter()
            .filter(|(name, _)| generic.parent().is_none() || !variables().any(|own| own == *name))
            .cloned(),
    );
    let result = match &callee.constructs {
        Some(class) => Some(
            class
                .clone()
                .with_arguments(variables().map(|name| Type::Unknown(UnknownReason::Variable(name))).collect()),
        ),
        None => cx.resolver.header_type(generic, generic.declaration().declared_type.as_ref()),
    };
    if let Some((result, wanted)) = result.as_ref().filter(|it| it.is_known()).zip(site.expected.known()) {
        let result = wanted.name().and_then(|name| cx.resolver.upcast(result, name));
        result.iter().for_each(|result| cx.resolver.infer(result, wanted, &mut bindings));
    }
    // A model is no place to send a reader to, and its parameters' names are no part of a finding's fingerprint.
    let is_modelled = cx.resolver.is_modelled(&callee.symbol);
    let parameter = |(&index, argument): (&usize, &Argument)| {
        let (ty, fills) = Some(declared[index].clone()).filter(|_| !is_unlisted(&callee.parameters()[index]))?;
        let fills = (!is_modelled).then(|| FilledParameter { owner: generic.name(), ..fills });
        let is_element = callee.parameters()[index].vararg && !argument.spread && argument.name.is_none();
        Some((if is_element { ty.argument(0)? } else { ty }, fills))
    };
    Signature { parameters: filled.iter().zip(site.arguments).map(parameter).collect(), result, bindings }
}

/// Learns type arguments from an argument's value.
pub(super) fn note_argument<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    signature: &mut Signature<'a>,
    position: usize,
    value: &Value<'a>,
) {
    let pattern = signature.parameters.get(position).and_then(Option::as_ref).map(|(pattern, _)| pattern);
    if let Some(pattern) = pattern.filter(|pattern| pattern.has_variable()) {
        let unsettled = pattern.substitute(&signature.bindings);
        let actual = closures::lambda_type(cx, value, &unsettled).unwrap_or_else(|| cx.type_of(value));
        cx.resolver.infer(pattern, &actual, &mut signature.bindings);
    }
}

/// A property or an enum entry that a value has from the class path.
pub(super) fn compiled_member<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
    file: &'a File,
) -> Option<Value<'a>> {
    if !cx.resolver.library_may_declare(file.original(name)) {
        return None;
    }
    if let Content::Static(class) = &receiver.content {
        // The stub of a compiled object's value stands in a package that is named after the object.
        let found = cx.resolver.top_level(class.name()?, name, file);
        if let Some(module) = names::top_level_value(cx, &found) {
            return Some(module);
        }
    }
    let members = compiled_members(cx, receiver, name);
    let is_value = |it: &Symbol| matches!(it.kind(), DeclarationKind::Property | DeclarationKind::EnumEntry);
    match members.into_iter().find(|(member, _)| is_value(member) && member.declaration().receiver.is_none()) {
        Some((entry, owner)) if entry.is_class() => Some(Value::singleton(&entry).typed(Some(owner))),
        Some((property, owner)) => compiled_value(cx, &property, owner.bindings()),
        None => {
            let mut imported = cx.resolver.compiled_imports(name, file);
            imported.retain(|symbol| is_value(symbol));
            let extension = compiled_extensions(cx, &imported, receiver).pop()?;
            compiled_value(cx, &extension.symbol, extension.receivers.bindings)
        }
    }
}

/// A library's property that an implicit receiver has, or that the file imports.
pub(super) fn compiled_property<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    let file = Some(env.file()).filter(|file| cx.resolver.library_may_declare(file.original(name)))?;
    let receivers: Vec<_> = env.receivers().cloned().collect();
    receivers.iter().find_map(|receiver| compiled_member(cx, receiver, name, file)).or_else(|| {
        let is_plain = |it: &Symbol| it.kind() == DeclarationKind::Property && it.declaration().receiver.is_none();
        let property = cx.resolver.compiled_imports(name, file).into_iter().find(is_plain)?;
        compiled_value(cx, &property, Vec::new())
    })
}

fn compiled_value<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    property: &Symbol<'a>,
    bindings: Vec<(Name, Type<'a>)>,
) -> Option<Value<'a>> {
    if property.declaration().body.is_some() {
        return Some(properties::read_property(cx, property, None, None, &[]));
    }
    let result = cx.resolver.header_type(property, property.declaration().declared_type.as_ref());
    Signature { result, bindings, ..Signature::default() }.result(D::FRAMEWORK).map(Value::from_library)
}

/// The value of a call that stands for code which a library's hints leave out.
pub(super) fn omitted_value<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let name = Some(site.name.as_str()).filter(|name| name.starts_with("__"))?;
    let types = cx.type_arguments(site);
    let first = types.first().cloned().unwrap_or(Type::UNRESOLVED);
    match name {
        omission::VALUE => Some(Value::opaque(first)),
        omission::GUESS => Some(Value::from_library(first.guessed())),
        omission::FOREIGN => {
            let passed = types.iter().filter_map(Type::name).collect();
            let mut clues = site.arguments.iter().map(|it| site.env.file().source.slice(it.value.span));
            let mut clue =
                || clues.next()?.strip_prefix('"')?.strip_suffix('"').filter(|it| !it.is_empty()).map(Name::new);
            let result = LibraryResult { passed, origin: clue(), member: clue() };
            Some(Value::from_library(Type::Unknown(UnknownReason::Library(Rc::new(result)))))
        }
        _ => None,
    }
}
