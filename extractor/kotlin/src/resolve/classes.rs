//! The class that a name in a type stands for, found in Kotlin's order.

use super::builtins;
use super::resolver::Resolver;
use crate::index::{File, Read};
use crate::semantics::{
    Binding, Env, Frame, FunctionShape, MAX_TYPE_DEPTH, Symbol, Symbols, Type, UnknownReason, join,
};
use crate::syntax::{DeclarationKind, Language, Parameter, TypeRef, TypeShape};
use crate::{Name, name};

pub(crate) fn is_capitalized(name: Name) -> bool {
    name.as_str().starts_with(char::is_uppercase)
}

impl<'a> Resolver<'a> {
    pub fn resolve_type(&mut self, written: &TypeRef, env: &Env<'a>) -> Type<'a> {
        let resolved = match &written.shape {
            TypeShape::Named { path, arguments } => {
                let arguments = arguments.iter().map(|argument| self.resolve_type(argument, env)).collect();
                let class = self.resolve_path(path, env);
                self.apply_arguments(class, arguments)
            }
            TypeShape::Function { receiver, parameters, result, suspend } => {
                let parts = receiver.as_deref().into_iter().chain(parameters).chain([&**result]);
                let parts = parts.map(|part| self.resolve_type(part, env)).collect();
                Type::function(parts, FunctionShape { has_receiver: receiver.is_some(), suspend: *suspend })
            }
            TypeShape::Star => Type::UNRESOLVED,
        };
        resolved.nullable(written.nullable)
    }

    /// A type that stands in a symbol's header.
    pub fn header_type(&mut self, symbol: &Symbol<'a>, written: Option<&TypeRef>) -> Option<Type<'a>> {
        let written = written?;
        let env = self.header_env(symbol);
        Some(self.resolve_type(written, &env))
    }

    /// What a symbol's header sees, with its type parameters unbound.
    pub fn header_env(&mut self, symbol: &Symbol<'a>) -> Env<'a> {
        if let Some(env) = self.memo.header_envs.get(&symbol.key()) {
            return env.clone();
        }
        let mut env = match (symbol.parent(), symbol.captured()) {
            (Some(parent), _) => self.header_env(parent),
            (None, Some(captured)) => captured.clone(),
            (None, None) => Env::root(Frame::inert(symbol)),
        };
        if symbol.is_class() {
            env = env.with(Binding::Class(symbol.clone()));
        }
        for parameter in &symbol.declaration().type_parameters {
            env =
                env.with(Binding::TypeArgument(parameter.name, Type::Unknown(UnknownReason::Variable(parameter.name))));
        }
        if symbol.outermost().captured().is_none() {
            self.memo.header_envs.insert(symbol.key(), env.clone());
        }
        env
    }

    /// The class or typealias at a dotted path.
    pub fn resolve_path(&mut self, path: &[Name], env: &Env<'a>) -> Type<'a> {
        let path = path.strip_prefix(&[name!(builtins::ROOT_PACKAGE)]).unwrap_or(path);
        let Some((&first, rest)) = path.split_first() else { return Type::UNRESOLVED };
        match self.classifier(first, env) {
            Some(outer) => rest.iter().fold(outer, |outer, &name| self.nested_type(outer, name)),
            None if rest.is_empty() || is_capitalized(first) => {
                let outer =
                    self.inherited_from_library(first, env).unwrap_or_else(|| self.unseen_class(first, env.file()));
                rest.iter().fold(outer, |outer, &name| self.nested_type(outer, name))
            }
            None => {
                let parent = rest[..rest.len() - 1].iter().fold(first, |parent, &name| join(parent, name));
                self.imported_class(parent, rest[rest.len() - 1], env.file())
            }
        }
    }

    /// A name that is usual for a nested class, in a class whose superclass is outside the sources.
    fn inherited_from_library(&mut self, name: Name, env: &Env<'a>) -> Option<Type<'a>> {
        const NESTED_NAMES: &[&str] = &["Builder", "Callback", "Factory", "Listener"];
        if !NESTED_NAMES.contains(&name.as_str()) {
            return None;
        }
        env.levels().find_map(|level| {
            let Binding::Class(class) = level.binding() else { return None };
            let superclass = class.declaration().supertypes.iter().find(|supertype| supertype.arguments.is_some())?;
            let TypeShape::Named { path, .. } = &superclass.name.shape else { return None };
            let superclass = self.file_classifier(*path.first()?, class.file()).filter(|it| it.symbol().is_none())?;
            let nested = path[1..].iter().chain([&name]).fold(superclass.name()?, |outer, &inner| join(outer, inner));
            Some(Type::named(nested).guessed())
        })
    }

    /// Gives a class its type arguments, or expands a typealias with them.
    pub fn apply_arguments(&mut self, class: Type<'a>, arguments: Vec<Type<'a>>) -> Type<'a> {
        let class = self.compiled_alias(&class).unwrap_or(class);
        let Some(alias) = class.symbol().filter(|symbol| symbol.kind() == DeclarationKind::TypeAlias).cloned() else {
            return (self.framework.expand_alias)(&class, &arguments)
                .unwrap_or_else(|| class.with_arguments(arguments));
        };
        let target = self.alias_target(&alias);
        target.map_or(Type::UNRESOLVED, |target| target.substitute(&class.with_arguments(arguments).bindings()))
    }

    fn alias_target(&mut self, alias: &Symbol<'a>) -> Option<Type<'a>> {
        if let Some(known) = self.memo.alias_targets.get(&alias.key()) {
            return known.clone();
        }
        self.memo.alias_targets.insert(alias.key(), None);
        let target = self.header_type(alias, alias.declaration().declared_type.as_ref());
        let target = target.map(|target| target.pruned(MAX_TYPE_DEPTH));
        self.memo.alias_targets.insert(alias.key(), target.clone());
        target
    }

    /// The class that a simple name certainly stands for.
    pub(crate) fn classifier(&mut self, name: Name, env: &Env<'a>) -> Option<Type<'a>> {
        for level in env.levels() {
            match level.binding() {
                Binding::TypeArgument(bound, ty) if *bound == name => return Some(ty.clone()),
                Binding::Declared(local) if local.name == name && local.kind != DeclarationKind::Function => {
                    return Some(Type::of(&Symbol::local(local, level)));
                }
                Binding::Class(class) => {
                    if let Some(nested) = self.inherited_class(class, name) {
                        return Some(self.type_of_class(&nested));
                    }
                }
                _ => {}
            }
        }
        self.file_classifier(name, env.file())
    }

    fn inherited_class(&mut self, class: &Symbol<'a>, name: Name) -> Option<Symbol<'a>> {
        self.nested_class(class, name).or_else(|| self.nested_class(&class.companion()?, name)).or_else(|| {
            // Kotlin brings a superclass's nested classes into scope, and Java an interface's too.
            let is_java = class.file().source.language == Language::Java;
            let ancestry = self.ancestry(class);
            let mut owners = ancestry.iter().filter_map(Type::symbol);
            owners.find_map(|owner| {
                (is_java || owner.kind() == DeclarationKind::Class).then(|| self.nested_class(owner, name))?
            })
        })
    }

    fn nested_class(&mut self, class: &Symbol<'a>, name: Name) -> Option<Symbol<'a>> {
        let members = self.own_members(class, name);
        members.into_iter().find(|member| member.is_classifier() && member.kind() != DeclarationKind::EnumEntry)
    }

    pub(crate) fn nested_type(&mut self, outer: Type<'a>, name: Name) -> Type<'a> {
        let outer = self.apply_arguments(outer, Vec::new());
        match (outer.symbol(), outer.name()) {
            (Some(class), _) => match self.inherited_class(class, name) {
                Some(nested) => Type::of(&nested),
                None => Type::named(join(class.qualified(), name)),
            },
            (None, Some(class)) => Type::named(join(class, name)),
            (None, None) => outer,
        }
    }

    fn file_classifier(&mut self, name: Name, file: &'a File) -> Option<Type<'a>> {
        // A file may import a class, functions and properties under one name.
        let mut unseen = Vec::new();
        for &(parent, original) in file.imported(name) {
            let found = self.imported_symbols(parent, original, file);
            if let Some(class) = found.iter().find(|symbol| symbol.is_classifier()) {
                return Some(Type::of(class));
            }
            if found.is_empty() && is_capitalized(original) && !builtins::holds_no_class(parent.as_str()) {
                // Whatever else is imported under this name is then a function or a property.
                if self.framework.declares(parent, original) {
                    return Some(Type::named(join(parent, original)));
                }
                unseen.push(builtins::canonical(join(parent, original)));
            }
        }
        if let Some((first, others)) = unseen.split_first() {
            return Some(if others.iter().all(|it| it == first) { Type::named(*first) } else { Type::from_library() });
        }
        if let Some(class) = self.top_level(file.source.package, name, file).iter().find(|found| found.is_classifier())
        {
            return Some(Type::of(class));
        }
        for &parent in file.star_imports() {
            if let Some(class) = self.symbols_in(parent, name, file).iter().find(|found| found.is_classifier()) {
                return Some(Type::of(class));
            }
        }
        if !is_capitalized(name) {
            return None;
        }
        // A library may have an annotation and a class of one name, and a type is rarely the annotation.
        let holders = file.star_imports().iter().filter(|&&parent| {
            builtins::package_holds(parent.as_str(), name.as_str())
                || self.model_holds(parent, name)
                || self.framework.declares(parent, name)
        });
        let starred = holders.min_by_key(|parent| parent.as_str().ends_with(".annotation"));
        let class = starred.map(|&parent| join(parent, name)).or_else(|| builtins::default_import(name.as_str()))?;
        Some(Type::named(builtins::canonical(class)))
    }

    /// A class that no source file declares: a library's behind a star import, or a generated one of this package.
    pub(crate) fn unseen_class(&mut self, name: Name, file: &'a File) -> Type<'a> {
        let mut libraries = Vec::new();
        for &parent in file.star_imports().iter().chain([&file.source.package]) {
            self.trace.reads.insert(Read::import(parent, name));
            if self.library_holds(parent, name) || self.index.is_imported_anywhere(parent, name) {
                return self.imported_class(parent, name, file);
            }
            if !parent.as_str().starts_with(self.framework.package) && !self.is_own_package(parent) {
                libraries.push(parent);
            }
        }
        match libraries[..] {
            [] => self.imported_class(file.source.package, name, file),
            [parent] => Type::named(builtins::canonical(join(parent, name))),
            _ => Type::from_library(),
        }
    }

    pub(crate) fn imported_class(&mut self, parent: Name, name: Name, file: &'a File) -> Type<'a> {
        match self.imported_symbols(parent, name, file).iter().find(|symbol| symbol.is_classifier()) {
            Some(class) => Type::of(class),
            None => Type::named(builtins::canonical(join(parent, name))),
        }
    }

    /// What `import parent.name` brings. The code compiles, so what the view lacks is taken from any other.
    pub(crate) fn imported_symbols(&mut self, parent: Name, name: Name, file: &'a File) -> Symbols<'a> {
        let found = self.symbols_in(parent, name, file);
        if found.is_empty() { self.top_level_anywhere(parent, name, file) } else { found }
    }

    /// The declarations of a name in a package, class or object.
    pub(crate) fn symbols_in(&mut self, parent: Name, name: Name, file: &'a File) -> Symbols<'a> {
        let found = self.top_level(parent, name, file);
        if !found.is_empty() || !parent.as_str().contains(char::is_uppercase) {
            return found;
        }
        match self.class_named(parent, file) {
            Some(class) => self.members_named(&Type::of(&class), name).into_iter().map(|(member, _)| member).collect(),
            None => found,
        }
    }

    /// The repository's class with a qualified name.
    pub fn class_named(&mut self, qualified: Name, file: &'a File) -> Option<Symbol<'a>> {
        let (parent, name) = qualified.as_str().rsplit_once('.').unwrap_or(("", qualified.as_str()));
        self.imported_symbols(Name::new(parent), Name::new(name), file).into_iter().find(Symbol::is_class)
    }

    pub(crate) fn parameter_type(&mut self, parameter: &Parameter, env: &Env<'a>) -> Type<'a> {
        parameter.declared_type.as_ref().map_or(Type::UNRESOLVED, |written| self.resolve_type(written, env))
    }
}
