//! Declarations from the class path. A library's class stays a type without a symbol; its stub is consulted by name.

use super::resolver::Resolver;
use crate::Name;
use crate::index::File;
use crate::semantics::{Symbol, Symbols, Type, join};
use crate::syntax::DeclarationKind;

impl<'a> Resolver<'a> {
    pub(crate) fn has_class_path(&self) -> bool {
        self.codebase.has_class_path()
    }

    /// Whether a symbol was made from a class file.
    pub fn is_compiled(&self, symbol: &Symbol<'a>) -> bool {
        self.codebase.home_of(symbol.file()).is_compiled
    }

    /// A class's declaration: in the sources, or else on the class path.
    pub fn declaration_of(&self, ty: &Type<'a>) -> Option<Symbol<'a>> {
        ty.symbol().cloned().or_else(|| self.compiled_class(ty))
    }

    pub(crate) fn compiled_class(&self, ty: &Type<'a>) -> Option<Symbol<'a>> {
        let class =
            ty.as_class().filter(|class| class.symbol.as_ref().is_none_or(|symbol| self.is_compiled(symbol)))?;
        Some(Symbol::top_level(self.codebase.class_stub(class.name)?, 0)).filter(Symbol::is_class)
    }

    /// The type with its stub as its symbol, which must not outlive a query.
    pub(crate) fn with_stub(&self, ty: &Type<'a>) -> Option<Type<'a>> {
        let stub = self.compiled_class(ty)?;
        Some(ty.clone().changed(|class| class.symbol = Some(stub)))
    }

    pub(crate) fn compiled_top_level(&self, package: Name, name: Name) -> Symbols<'a> {
        let named = |file: &'a File| {
            let outlines = file.source.outlines().iter().enumerate().filter(move |(_, outline)| outline.name == name);
            outlines.map(move |(index, _)| Symbol::top_level(file, index))
        };
        self.codebase.facade_stubs(package, name).into_iter().flat_map(named).collect()
    }

    pub(crate) fn compiled_imports(&self, name: Name, file: &'a File) -> Symbols<'a> {
        let starred = file.star_imports().iter().map(|&package| (package, name));
        let imports = file.imported(name).iter().copied().chain(starred.filter(|_| file.imported(name).is_empty()));
        let found = |(parent, name)| {
            self.compiled_top_level(parent, name).into_iter().chain(self.compiled_statics(parent, name))
        };
        imports.flat_map(found).collect()
    }

    /// The members that can be imported from a Java class, an object or a companion.
    fn compiled_statics(&self, parent: Name, name: Name) -> Vec<Symbol<'a>> {
        let is_class = parent.as_str().contains(char::is_uppercase);
        let class = is_class.then(|| self.compiled_class(&Type::named(parent))).flatten();
        let holder = class.map(|class| class.companion().unwrap_or(class));
        holder.iter().flat_map(Symbol::members).filter(|member| member.name() == name).collect()
    }

    /// The class that a library's typealias stands for, with the alias as its symbol.
    pub(super) fn compiled_alias(&self, ty: &Type<'a>) -> Option<Type<'a>> {
        let class = ty.as_class().filter(|class| class.symbol.is_none() && self.has_class_path())?;
        let (package, name) = class.name.as_str().rsplit_once('.').filter(|_| self.compiled_class(ty).is_none())?;
        let found = self.compiled_top_level(Name::new(package), Name::new(name));
        found.iter().find(|symbol| symbol.kind() == DeclarationKind::TypeAlias).map(Type::of)
    }

    /// Whether the class path has a class, a typealias or a function of this name in a package.
    pub(super) fn class_path_holds(&self, package: Name, name: Name) -> bool {
        self.has_class_path()
            && (self.codebase.class_stub(join(package, name)).is_some()
                || !self.compiled_top_level(package, name).is_empty())
    }
}
