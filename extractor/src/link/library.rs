//! Calls into code whose declarations are not in sight.

use std::rc::Rc;

use super::classes::is_capitalized;
use super::collections::is_named_for_adding;
use super::compiled::Signature;
use super::symbol::join;
use super::types::LibraryResult;
use super::{CallSite, Content, Expected, File, Gap, Linker, Timing, Type, Value, conventions};
use crate::syntax::DeclarationKind;
use crate::{Name, name};

impl<'a> Linker<'a> {
    pub(super) fn library_call(&mut self, receiver: Option<Value<'a>>, site: &CallSite<'a, '_>) -> Value<'a> {
        let known = match &receiver {
            Some(receiver) => self.standard_extension(receiver, site),
            None => self.omitted_value(site).or_else(|| self.standard_call(site)),
        };
        if let Some(result) = known {
            return result;
        }
        match receiver {
            Some(receiver) => self.library_method(receiver, site),
            None if is_capitalized(site.name) => {
                let class = self.unseen_class(site.name, site.env.file());
                self.library_constructor(class, site)
            }
            None => self.library_function(site),
        }
    }

    fn library_function(&mut self, site: &CallSite<'a, '_>) -> Value<'a> {
        let import = site.env.file().imported(site.name).first().copied();
        let function = site.name.as_str();
        let mut origin = match import {
            Some((parent, _)) => self.undeclared_in(parent),
            // What Kotlin's own library gives was put in by the repository.
            None if function.starts_with(char::is_lowercase) && conventions::is_standard_function(function) => {
                Value::opaque(Type::from_library())
            }
            None => self.undeclared(site.name, site.env),
        };
        let owner = import.map(|(parent, _)| parent);
        let mut signature = self.compiled_call(None, site);
        let (arguments, passed) = self.library_arguments(owner, site, &mut signature);
        self.note_foreign_statement(&origin, owner, &passed, site);
        if matches!(origin.content, Content::Foreign) && arguments.iter().any(|given| self.holds_modules(given)) {
            origin.content = Content::Opaque;
        }
        let ty = signature.result().or_else(|| self.conventional_result(owner, None, site, &arguments));
        origin.derived(ty.unwrap_or_else(|| unknown_result(&origin, passed, owner, site.name)))
    }

    fn library_method(&mut self, receiver: Value<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        if let Content::Static(class) = &receiver.content {
            if is_capitalized(site.name) {
                let nested = self.nested_type(class.clone(), site.name);
                return self.library_constructor(nested, site);
            }
            let facade = self.facade_symbols(class, site.name, site.env);
            let callees = self.plain_callees(&facade);
            if let Some(choice) = self.choose(callees, site) {
                return self.apply(choice, site);
            }
        }
        let owner = self.type_of(&receiver);
        let mut signature = self.compiled_call(Some(&receiver), site);
        let (arguments, mut passed) = self.library_arguments(owner.name(), site, &mut signature);
        if is_named_for_adding(site.name.as_str()) {
            self.add_unknown_item(
                arguments.first().filter(|first| matches!(first.content, Content::List(_))).unwrap_or(&receiver),
            );
        }
        if matches!(owner, Type::Unknown(_)) || owner.symbol().is_none() {
            owner.collect_own_classes(&mut passed);
        }
        let mut origin = self.member_origin(&receiver, &owner);
        // What the repository's classes or lambdas went into may come out again.
        let is_reflection = matches!(owner.simple_name(), "Class" | "KClass" | "ClassLoader");
        let is_mixed = is_reflection
            || !passed.is_empty()
            || matches!(receiver.content, Content::Opaque)
            || arguments.iter().any(|given| matches!(given.content, Content::Closure(_)) || self.holds_modules(given));
        if is_mixed && matches!(origin.content, Content::Foreign) {
            origin.content = Content::Opaque;
        }
        let ty =
            signature.result().or_else(|| self.conventional_result(owner.name(), Some(&receiver), site, &arguments));
        let library = site.env.file().imported(site.name).first().map(|(package, _)| *package).or(owner.library());
        origin.derived(ty.unwrap_or_else(|| unknown_result(&origin, passed, library, site.name)))
    }

    /// Whether a value is a module or a collection of them, which a library may hand back.
    fn holds_modules(&mut self, value: &Value<'a>) -> bool {
        let ty = if matches!(value.content, Content::List(_)) { self.type_of(value) } else { value.ty.clone() };
        std::iter::once(&ty).chain(ty.arguments()).any(crate::koin::is_module_type)
    }

    /// Where a member comes from that the repository does not declare for a receiver.
    fn member_origin(&mut self, receiver: &Value<'a>, ty: &Type<'a>) -> Value<'a> {
        match ty {
            _ if is_standard_container(ty) && !matches!(receiver.content, Content::Foreign | Content::Absent) => {
                Value::opaque(Type::from_library())
            }
            Type::Unknown(Gap::Library(_)) => Value::foreign(Type::from_library()),
            Type::Unknown(_) => receiver.derived(Type::UNRESOLVED),
            Type::Class(_) if matches!(receiver.content, Content::List(_)) => Value::opaque(Type::from_library()),
            Type::Class(class) => {
                let package = class.name.as_str().rsplit_once('.').map(|(package, _)| Name::new(package));
                let is_generated =
                    class.symbol.is_none() && package.is_some_and(|package| self.is_own_package(package));
                Value {
                    ty: Type::from_library(),
                    content: if is_generated { Content::Absent } else { Content::Foreign },
                }
            }
        }
    }

    pub(super) fn library_member(&mut self, receiver: &Value<'a>, name: Name, is_class_name: bool) -> Value<'a> {
        let owner = self.type_of(receiver);
        let known = conventions::member_type(owner.name(), name.as_str());
        match (&receiver.content, known) {
            (_, Some(ty)) => Value::foreign(ty),
            (Content::Static(class), None) if is_class_name && class.is_known() => {
                let nested = self.nested_type(class.clone(), name);
                self.class_value(nested)
            }
            (Content::Static(class), None) if class.is_known() && class.symbol().is_none() => {
                let guess = conventions::static_member_guess(class, name.as_str());
                let origin = self.member_origin(receiver, class);
                origin.derived(guess.unwrap_or_else(|| unknown_result(&origin, Vec::new(), class.name(), name)))
            }
            _ => {
                let origin = self.member_origin(receiver, &owner);
                let mut passed = Vec::new();
                owner.arguments().iter().for_each(|argument| argument.collect_own_classes(&mut passed));
                origin.derived(unknown_result(&origin, passed, owner.library(), name))
            }
        }
    }

    /// The call of a class's name whose constructors are not known, or of a `fun interface`.
    pub(super) fn library_constructor(&mut self, class: Type<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        if class.symbol().is_some_and(|symbol| symbol.kind() == DeclarationKind::Interface)
            && let [argument] = site.arguments
        {
            let class = site
                .expected
                .known()
                .filter(|wanted| wanted.name() == class.name() && class.arguments().is_empty())
                .cloned()
                .unwrap_or(class);
            let waiting = self.uncalled_mark();
            self.argument_value(site, &argument.value, &Expected::of(Some(class.clone())));
            self.walk_uncalled(waiting, Timing::Later);
            return Value::opaque(class);
        }
        if class.is(name!("java.util.ArrayList"))
            && let Some(list) = self.collection_literal(site)
        {
            return list;
        }
        let mut signature = self.compiled_construction(&class, site);
        let (_, passed) = self.library_arguments(class.name(), site, &mut signature);
        match class.name() {
            Some(_) if is_standard_container(&class) => Value::opaque(class),
            Some(name) if class.symbol().is_none() => {
                Value::foreign(signature.result().or_else(|| conventions::constructed_type(name)).unwrap_or(class))
            }
            Some(_) => Value::opaque(class),
            None => Value::foreign(unknown_result(&Value::foreign(class), passed, None, site.name)),
        }
    }

    /// Evaluates the arguments. Also gives the repository's classes among them, which the call could hand back.
    fn library_arguments(
        &mut self,
        owner: Option<Name>,
        site: &CallSite<'a, '_>,
        signature: &mut Signature<'a>,
    ) -> (Vec<Value<'a>>, Vec<Name>) {
        let waiting = self.uncalled_mark();
        let (function, mut values) = (site.env.file().original(site.name), Vec::new());
        for (position, argument) in site.arguments.iter().enumerate() {
            let known =
                conventions::parameter_type(owner, function.as_str(), position, argument.name.map(Name::as_str))
                    .or_else(|| self.namesake_class(argument.name?, site.env.file()));
            let guessed = || Expected::of(Some(known.unwrap_or_else(Type::from_library)));
            let value =
                self.argument_value(site, &argument.value, &signature.expected(position).unwrap_or_else(guessed));
            self.note_argument(signature, position, &value);
            self.note_library_request(&value, site);
            if value.as_koin().is_some() {
                self.note_escape(&value, Some(&site.location()), &crate::koin::reach_of_library(owner));
            }
            values.push(value);
        }
        self.walk_uncalled(waiting, Timing::Unknown);
        let mut passed = Vec::new();
        for value in values.iter().filter(|value| !matches!(value.content, Content::Injected)) {
            value.ty.collect_own_classes(&mut passed);
            // A library may hand back what its lambda gives. That matters only where it can be a definition's type.
            if let Content::Closure(closure) = &value.content
                && (self.ambient.quiet || crate::koin::enclosing_definition(site.env).is_some())
            {
                self.result_type_of(closure).collect_own_classes(&mut passed);
            }
            // `this` may be passed as any of its classes.
            if matches!(value.content, Content::Object(_)) {
                self.supertypes(&value.ty).iter().for_each(|supertype| supertype.collect_own_classes(&mut passed));
            }
        }
        for index in 0..site.type_arguments.len() {
            self.type_argument(site, index).iter().for_each(|argument| argument.collect_own_classes(&mut passed));
        }
        (values, passed)
    }

    /// The one library class that a file imports and that a parameter seems to be named after.
    fn namesake_class(&mut self, parameter: Name, file: &'a File) -> Option<Type<'a>> {
        let wanted = parameter.as_str().to_lowercase();
        let imports = file.source.imports.iter().filter_map(|import| Some((import.parent, import.name?)));
        let mut found: Vec<_> = imports
            .filter(|(_, name)| is_capitalized(*name) && name.as_str().to_lowercase().ends_with(&wanted))
            .collect();
        if found.len() > 1 {
            found.retain(|(_, name)| name.as_str().len() == wanted.len());
        }
        let [(parent, name)] = found[..] else { return None };
        Some(self.imported_class(parent, name, file).guessed()).filter(|class| class.symbol().is_none())
    }

    /// The result of a library's function, by the names that libraries give such functions.
    fn conventional_result(
        &mut self,
        owner: Option<Name>,
        receiver: Option<&Value<'a>>,
        site: &CallSite<'a, '_>,
        arguments: &[Value<'a>],
    ) -> Option<Type<'a>> {
        let function = site.name.as_str();
        let class_argument = arguments.iter().find_map(|argument| match &argument.content {
            Content::ClassOf(class) => Some(class.clone()),
            _ => None,
        });
        let subject = self.type_argument(site, 0).or(class_argument);
        let receiver_type = receiver.map(|receiver| self.type_of(receiver));
        let is_static = receiver.is_some_and(|receiver| matches!(receiver.content, Content::Static(_)));
        conventions::result_type(owner, function, subject, receiver_type.as_ref(), is_static).map(|ty| {
            match ty.name() {
                // A convention can name one of the repository's classes, as `Outer` for `Outer.Builder`.
                Some(class) if ty.symbol().is_none() && !class.as_str().starts_with("kotlin.") => {
                    let (parent, simple) = class.as_str().rsplit_once('.').unwrap_or(("", class.as_str()));
                    let found = self.imported_class(Name::new(parent), Name::new(simple), site.env.file());
                    if found.symbol().is_some() && found.is(join(Name::new(parent), Name::new(simple))) {
                        found
                    } else {
                        ty
                    }
                }
                _ => ty,
            }
        })
    }
}

fn unknown_result<'a>(origin: &Value<'a>, mut passed: Vec<Name>, library: Option<Name>, member: Name) -> Type<'a> {
    passed.sort();
    passed.dedup();
    match origin.ty {
        Type::Unknown(Gap::Unresolved) => Type::UNRESOLVED,
        _ => Type::Unknown(Gap::Library(Rc::new(LibraryResult { passed, origin: library, member: Some(member) }))),
    }
}

/// A class that holds only what was put into it.
fn is_standard_container(ty: &Type) -> bool {
    let package = ty.name().and_then(|class| class.as_str().rsplit_once('.')).map(|(package, _)| package);
    matches!(package, Some("kotlin.collections" | "kotlin.sequences" | "java.util" | "java.util.concurrent"))
}
