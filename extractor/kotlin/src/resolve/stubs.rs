//! Declarations from the class path, or else from a model. A library's class stays a type without a symbol; its stub is consulted by name.

use super::resolver::Resolver;
use crate::Name;
use crate::index::{ALL_SUPERTYPES, File};
use crate::semantics::{Symbol, Symbols, Type, join};
use crate::syntax::DeclarationKind;

impl<'a> Resolver<'a> {
    /// False only if no library that is at hand declares anything with this simple name.
    pub(crate) fn library_may_declare(&self, name: Name) -> bool {
        self.codebase.has_class_path() || self.codebase.models().mentions(name)
    }

    pub(crate) fn is_modelled(&self, symbol: &Symbol<'a>) -> bool {
        self.codebase.models().get(symbol.file().id).is_some()
    }

    /// Whether a symbol is from a class file or a model.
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
        let stub = self.codebase.class_stub(class.name).map(|stub| Symbol::top_level(stub, 0));
        stub.filter(Symbol::is_class).or_else(|| self.modelled_class(class.name))
    }

    fn modelled_class(&self, qualified: Name) -> Option<Symbol<'a>> {
        self.modelled(qualified).find(Symbol::is_class).or_else(|| {
            let is_nested = |(outer, _): &(&str, &str)| outer.contains(char::is_uppercase);
            let (outer, simple) = qualified.as_str().rsplit_once('.').filter(is_nested)?;
            let outer = self.modelled_class(Name::existing(outer)?)?;
            outer.members().find(|member| member.is_class() && member.name().as_str() == simple)
        })
    }

    fn modelled(&self, qualified: Name) -> impl Iterator<Item = Symbol<'a>> + use<'a> {
        self.codebase.models().declarations(qualified).map(|(file, outline)| Symbol::top_level(file, outline))
    }

    /// Whether a model declares a class or a typealias in a package.
    pub(super) fn model_holds(&self, package: Name, name: Name) -> bool {
        self.codebase.models().mentions(name) && self.modelled(join(package, name)).any(|it| it.is_classifier())
    }

    /// The type of a class, which has no symbol if the class is a model's.
    pub(super) fn type_of_class(&self, class: &Symbol<'a>) -> Type<'a> {
        if self.is_modelled(class) { Type::named(class.qualified()) } else { Type::of(class) }
    }

    /// Whether a declaration names all of its class's direct supertypes.
    pub(super) fn names_all_supertypes(&self, class: &Symbol<'a>) -> bool {
        !self.is_modelled(class) || class.is_annotated(|name| name == ALL_SUPERTYPES)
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
        let mut found: Symbols = self.codebase.facade_stubs(package, name).into_iter().flat_map(named).collect();
        if found.is_empty() && self.codebase.models().mentions(name) {
            found.extend(self.modelled(join(package, name)).filter(|symbol| !symbol.is_class()));
        }
        found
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
        let may_be_alias = |name| self.codebase.has_class_path() || self.modelled(name).any(|it| !it.is_class());
        let class = ty.as_class().filter(|class| class.symbol.is_none() && may_be_alias(class.name))?;
        let (package, name) = class.name.as_str().rsplit_once('.').filter(|_| self.compiled_class(ty).is_none())?;
        let found = self.compiled_top_level(Name::new(package), Name::new(name));
        found.iter().find(|symbol| symbol.kind() == DeclarationKind::TypeAlias).map(Type::of)
    }

    /// Whether a library has a class, a typealias or a function of this name in a package.
    pub(super) fn library_holds(&self, package: Name, name: Name) -> bool {
        self.library_may_declare(name)
            && (self.compiled_class(&Type::named(join(package, name))).is_some()
                || !self.compiled_top_level(package, name).is_empty())
    }
}
