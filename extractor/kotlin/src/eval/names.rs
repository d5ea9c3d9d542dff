//! The value that a simple name stands for, found in Kotlin's order.

use super::domain::{Access, Domain};
use super::interpreter::Interpreter;
use super::{compiled, guesses, members, properties, standard};
use crate::index::{File, Read};
use crate::resolve::{builtins, is_capitalized};
use crate::semantics::{Binding, Content, Env, Symbol, Symbols, Type, Value, join, owner_object};
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, name};

pub(super) fn name_value<'a, D: Domain<'a>>(cx: &mut Interpreter<'a, D>, name: Name, env: &Env<'a>) -> Value<'a> {
    if let Some(value) = variable_value(cx, name, env) {
        return value;
    }
    let is_entry = |this: &&Value<'a>| {
        this.ty.symbol().is_some_and(|class| class.has(Modifiers::ENUM) || class.kind() == DeclarationKind::EnumEntry)
    };
    if let Some(this) = env.receivers().find(is_entry).filter(|_| name == name!("name")) {
        return standard::standard_member(cx, this, name).unwrap_or_else(|| Value::text(None));
    }
    if let Some(value) = D::read(cx, Access::Name(name), env) {
        return value;
    }
    if let Some(class) = cx.resolver.classifier(name, env) {
        return class_value(cx, class);
    }
    let file = env.file();
    if let Some(value) = compiled::compiled_property(cx, name, env) {
        return value;
    }
    if let Some(&(parent, _)) = file.imported(name).first() {
        return undeclared_in(cx, parent);
    }
    if is_capitalized(name) && name.as_str().contains(char::is_lowercase) {
        let class = cx.resolver.unseen_class(name, file);
        return class_value(cx, class);
    }
    if name == name!(builtins::ROOT_PACKAGE) {
        return Value { ty: Type::from_library(), content: Content::Package(name!("")) };
    }
    cx.resolver.trace.reads.insert(Read::package_root(name));
    if builtins::is_package_root(name.as_str()) || cx.resolver.index.has_package_root(name) {
        return Value { ty: Type::from_library(), content: Content::Package(name) };
    }
    undeclared(cx, name, env)
}

/// Something of a package that the repository does not declare: generated if the package is its own.
pub(super) fn undeclared_in<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, package: Name) -> Value<'a> {
    if cx.resolver.is_own_package(package) { Value::UNDECLARED } else { Value::from_library(Type::from_library()) }
}

/// A name that is neither declared nor imported: a library receiver's member, or else generated or half-typed.
pub(super) fn undeclared<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, name: Name, env: &Env<'a>) -> Value<'a> {
    let has_library_receiver = env.receivers().any(|receiver| {
        receiver.as_domain().is_none() && {
            let ty = cx.type_of(receiver);
            cx.resolver.has_open_ancestry(&ty)
        }
    });
    let has_library_star = env.file().star_imports().iter().any(|&parent| !cx.resolver.is_own_package(parent));
    let ty = guesses::member_type(cx, name);
    if has_library_receiver || has_library_star {
        Value::from_library(ty.unwrap_or_else(Type::from_library))
    } else {
        Value { ty: ty.unwrap_or(Type::UNRESOLVED), content: Content::Undeclared }
    }
}

/// A local, a property of an implicit receiver, or a property that the file sees.
pub(super) fn variable_value<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    name: Name,
    env: &Env<'a>,
) -> Option<Value<'a>> {
    if let Some(local) = env.local(name) {
        return Some(local.borrow().clone());
    }
    for receiver in implicit_receivers(cx, env) {
        if let Some(value) = members::property_of(cx, &receiver, name, env) {
            return Some(value);
        }
    }
    file_symbols(cx, name, env.file(), |cx, found| top_level_value(cx, found))
}

pub(super) fn top_level_value<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    found: &[Symbol<'a>],
) -> Option<Value<'a>> {
    found.iter().filter(|symbol| symbol.declaration().receiver.is_none()).find_map(|symbol| match symbol.kind() {
        DeclarationKind::Property => Some(properties::read_property(cx, symbol, owner_object(symbol), None, &[])),
        DeclarationKind::EnumEntry => Some(class_value(cx, Type::of(symbol))),
        _ => None,
    })
}

/// Each `this`, and each enclosing class as the holder of its companion and static members, innermost first.
pub(super) fn implicit_receivers<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, env: &Env<'a>) -> Vec<Value<'a>> {
    let receivers = env.levels().filter_map(|level| match level.binding() {
        Binding::Receiver(_, value) => Some(value.clone()),
        Binding::Class(class) => Some(class_value(cx, Type::of(class))),
        _ => None,
    });
    receivers.collect()
}

/// Offers what a file imports explicitly, has in its package, and imports with a star, until `pick` takes one.
pub(super) fn file_symbols<'a, D: Domain<'a>, T>(
    cx: &mut Interpreter<'a, D>,
    name: Name,
    file: &'a File,
    mut pick: impl FnMut(&mut Interpreter<'a, D>, &[Symbol<'a>]) -> Option<T>,
) -> Option<T> {
    let imports = file.imported(name).iter();
    let imported: Symbols =
        imports.flat_map(|&(parent, name)| cx.resolver.imported_symbols(parent, name, file)).collect();
    if !imported.is_empty()
        && let Some(picked) = pick(cx, &imported)
    {
        return Some(picked);
    }
    let own = cx.resolver.top_level(file.source.package, name, file);
    if !own.is_empty()
        && let Some(picked) = pick(cx, &own)
    {
        return Some(picked);
    }
    let starred: Symbols =
        file.star_imports().iter().flat_map(|&parent| cx.resolver.symbols_in(parent, name, file)).collect();
    if starred.is_empty() { None } else { pick(cx, &starred) }
}

/// A class's name as an expression.
pub(super) fn class_value<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, class: Type<'a>) -> Value<'a> {
    let class = cx.resolver.apply_arguments(class, Vec::new());
    match class.symbol() {
        Some(symbol) if symbol.kind() == DeclarationKind::Object => Value::singleton(symbol),
        Some(entry) if entry.kind() == DeclarationKind::EnumEntry => {
            Value::singleton(entry).typed(entry.parent().map(Type::of))
        }
        Some(symbol) => {
            let ty = symbol.companion().map_or_else(|| class.clone(), |companion| Type::of(&companion));
            Value { ty, content: Content::Static(class) }
        }
        None => {
            // A model gives a Java class's static members a companion too, so only one with a name is surely an object.
            let object = cx.resolver.compiled_class(&class).and_then(|it| match it.kind() {
                DeclarationKind::Object => Some(it),
                _ => it.companion().filter(|companion| companion.name() != name!("Companion")),
            });
            let ty = object.map_or_else(|| class.clone().guessed(), |object| Type::named(object.qualified()));
            Value { ty, content: Content::Static(class) }
        }
    }
}

/// `package.name`.
pub(super) fn package_member<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    package: Name,
    name: Name,
    env: &Env<'a>,
) -> Value<'a> {
    let found = cx.resolver.top_level(package, name, env.file());
    if let Some(value) = top_level_value(cx, &found).or_else(|| D::read(cx, Access::InPackage(package, name), env)) {
        return value;
    }
    if is_capitalized(name) && (!found.is_empty() || !cx.resolver.is_own_package(join(package, name))) {
        let class = cx.resolver.imported_class(package, name, env.file());
        return class_value(cx, class);
    }
    Value { ty: Type::from_library(), content: Content::Package(join(package, name)) }
}
