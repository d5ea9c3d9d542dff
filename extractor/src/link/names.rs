//! The value that a simple name stands for, found in Kotlin's order.

use super::classes::is_capitalized;
use super::symbol::join;
use super::view::Symbols;
use super::{Binding, Content, Env, File, Linker, Read, Symbol, Type, Value, builtins};
use crate::Name;
use crate::syntax::{DeclarationKind, Language, Modifiers};

impl<'a> Linker<'a> {
    pub(super) fn name_value(&mut self, name: Name, env: &Env<'a>) -> Value<'a> {
        if let Some(value) = self.variable(name, env) {
            return value;
        }
        if let Some(value) = self.koin_name(name, env) {
            return value;
        }
        if let Some(class) = self.classifier(name, env) {
            return self.class_value(class);
        }
        let file = env.file();
        if let Some(value) = self.compiled_property(name, file) {
            return value;
        }
        if let Some(&(parent, _)) = file.imported(name).first() {
            return self.undeclared_in(parent);
        }
        if is_capitalized(name) && name.as_str().contains(char::is_lowercase) {
            let class = self.unseen_class(name, file);
            return self.class_value(class);
        }
        self.trace.reads.insert(Read::package_root(name));
        if builtins::is_package_root(name.as_str()) || self.sources.has_package_root(name) {
            return Value { ty: Type::from_library(), content: Content::Package(name) };
        }
        self.undeclared(name, env)
    }

    /// Something of a package that the repository does not declare: generated if the package is its own.
    pub(super) fn undeclared_in(&mut self, package: Name) -> Value<'a> {
        if self.is_own_package(package) {
            Value { ty: Type::UNRESOLVED, content: Content::Absent }
        } else {
            Value::foreign(Type::from_library())
        }
    }

    /// A name that is neither declared nor imported: a library receiver's member, or else generated or half-typed.
    pub(super) fn undeclared(&mut self, name: Name, env: &Env<'a>) -> Value<'a> {
        let has_library_receiver = env.receivers().any(|receiver| {
            receiver.as_koin().is_none() && {
                let ty = self.type_of(receiver);
                self.has_open_ancestry(&ty)
            }
        });
        let has_library_star = env.file().star_imports().iter().any(|&parent| !self.is_own_package(parent));
        let ty = super::conventions::member_type(None, name.as_str());
        if has_library_receiver || has_library_star {
            Value::foreign(ty.unwrap_or_else(Type::from_library))
        } else {
            Value { ty: ty.unwrap_or(Type::UNRESOLVED), content: Content::Absent }
        }
    }

    /// A local, a property of an implicit receiver, or a property that the file sees.
    pub(super) fn variable(&mut self, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        if let Some(local) = env.local(name) {
            return Some(local.borrow().clone());
        }
        for receiver in self.implicit_receivers(env) {
            if let Some(value) = self.property_of(&receiver, name, env) {
                return Some(value);
            }
        }
        self.file_symbols(name, env.file(), |linker, found| linker.top_level_value(found))
    }

    pub(super) fn top_level_value(&mut self, found: &[Symbol<'a>]) -> Option<Value<'a>> {
        found.iter().filter(|symbol| symbol.declaration().receiver.is_none()).find_map(|symbol| match symbol.kind() {
            DeclarationKind::Property => Some(self.read_property(symbol, owner_object(symbol), None, &[])),
            DeclarationKind::EnumEntry => Some(self.class_value(Type::of(symbol))),
            _ => None,
        })
    }

    /// Each `this`, and each enclosing class as the holder of its companion and static members, innermost first.
    pub(super) fn implicit_receivers(&mut self, env: &Env<'a>) -> Vec<Value<'a>> {
        let receivers = env.levels().filter_map(|level| match level.binding() {
            Binding::Receiver(_, value) => Some(value.clone()),
            Binding::Class(class) => Some(self.class_value(Type::of(class))),
            _ => None,
        });
        receivers.collect()
    }

    /// Offers what a file imports explicitly, has in its package, and imports with a star, until `pick` takes one.
    pub(super) fn file_symbols<T>(
        &mut self,
        name: Name,
        file: &'a File,
        mut pick: impl FnMut(&mut Self, &[Symbol<'a>]) -> Option<T>,
    ) -> Option<T> {
        let imports = file.imported(name).iter();
        let imported: Symbols = imports.flat_map(|&(parent, name)| self.imported_symbols(parent, name, file)).collect();
        if !imported.is_empty()
            && let Some(picked) = pick(self, &imported)
        {
            return Some(picked);
        }
        let own = self.top_level(file.source.package, name, file);
        if !own.is_empty()
            && let Some(picked) = pick(self, &own)
        {
            return Some(picked);
        }
        let starred: Symbols =
            file.star_imports().iter().flat_map(|&parent| self.symbols_in(parent, name, file)).collect();
        if starred.is_empty() { None } else { pick(self, &starred) }
    }

    /// A class's name as an expression.
    pub(super) fn class_value(&mut self, class: Type<'a>) -> Value<'a> {
        let class = self.apply_arguments(class, Vec::new());
        match class.symbol() {
            Some(symbol) if symbol.kind() == DeclarationKind::Object => Value::singleton(symbol),
            Some(entry) if entry.kind() == DeclarationKind::EnumEntry => {
                Value::singleton(entry).typed(entry.parent().map(Type::of))
            }
            Some(symbol) => {
                let ty = symbol.companion().map_or_else(|| class.clone(), |companion| Type::of(&companion));
                Value { ty, content: Content::Static(class) }
            }
            None => Value { ty: class.clone().guessed(), content: Content::Static(class) },
        }
    }

    /// `package.name`.
    pub(super) fn package_member(&mut self, package: Name, name: Name, env: &Env<'a>) -> Value<'a> {
        let found = self.top_level(package, name, env.file());
        if let Some(value) = self.top_level_value(&found).or_else(|| self.ksp_module(package, name, env)) {
            return value;
        }
        if is_capitalized(name) {
            let class = self.imported_class(package, name, env.file());
            return self.class_value(class);
        }
        Value { ty: Type::from_library(), content: Content::Package(join(package, name)) }
    }

    /// Java calls a Kotlin file's top-level declarations as members of `FileKt`.
    pub(super) fn facade_symbols(&mut self, facade: &Type<'a>, name: Name, env: &Env<'a>) -> Symbols<'a> {
        let package = facade.name().and_then(|class| class.as_str().strip_suffix("Kt")?.rsplit_once('.'));
        match package.filter(|_| env.file().source.language == Language::Java) {
            Some((package, _)) => self.top_level(Name::new(package), name, env.file()),
            None => Symbols::new(),
        }
    }
}

/// The object that an imported member belongs to.
pub(super) fn owner_object<'a>(member: &Symbol<'a>) -> Option<Value<'a>> {
    member.parent().filter(|_| !member.has(Modifiers::STATIC)).map(Value::singleton)
}
