//! Finds declarations under one view, and records all that it read to do so.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::framework::Framework;
use crate::Name;
use crate::index::{Codebase, File, Index, Read, SourceSetId, Trace, View, Visibility};
use crate::semantics::{DeclarationKey, Env, Symbol, Symbols, Type};
use crate::syntax::{Code, DeclarationKind, Expr, Language, Modifiers};

pub struct Resolver<'a> {
    pub(crate) codebase: &'a dyn Codebase,
    pub(crate) index: &'a Index,
    pub(super) framework: &'static Framework,
    view: &'a View,
    pub trace: Trace,
    pub(super) memo: Memo<'a>,
}

#[derive(Default)]
pub(super) struct Memo<'a> {
    pub header_envs: FxHashMap<DeclarationKey, Env<'a>>,
    pub ancestries: FxHashMap<DeclarationKey, Rc<[Type<'a>]>>,
    pub members: FxHashMap<DeclarationKey, Rc<FxHashMap<Name, Vec<usize>>>>,
    /// `None` while the alias is being expanded.
    pub alias_targets: FxHashMap<DeclarationKey, Option<Type<'a>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(codebase: &'a dyn Codebase, view: &'a View, framework: &'static Framework) -> Self {
        Self { codebase, index: codebase.index(), framework, view, trace: Trace::default(), memo: Memo::default() }
    }

    pub fn own_members(&mut self, class: &Symbol<'a>, name: Name) -> Symbols<'a> {
        const SCANNED: usize = 64;
        let members = &class.declaration().members;
        if members.len() <= SCANNED {
            return members.iter().filter(|member| member.name == name).map(|member| class.member(member)).collect();
        }
        let index = self.memo.members.entry(class.key()).or_insert_with(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            members
                .iter()
                .enumerate()
                .for_each(|(position, member)| index.entry(member.name).or_default().push(position));
            Rc::new(index)
        });
        index.get(&name).into_iter().flatten().map(|&position| class.member(&members[position])).collect()
    }

    /// The members of a name that a type declares or inherits, overrides first, each with the type that declares it.
    pub(crate) fn members_named(&mut self, ty: &Type<'a>, name: Name) -> Vec<(Symbol<'a>, Type<'a>)> {
        let mut found = Vec::new();
        if ty.symbol().is_some() {
            for owner in std::iter::once(ty.clone()).chain(self.supertypes(ty)) {
                let members = owner.symbol().map(|class| self.own_members(class, name)).unwrap_or_default();
                found.extend(members.into_iter().map(|member| (member, owner.clone())));
            }
        }
        found
    }

    /// Java calls a Kotlin file's top-level declarations as members of `FileKt`.
    pub(crate) fn facade_symbols(&mut self, facade: &Type<'a>, name: Name, env: &Env<'a>) -> Symbols<'a> {
        let package = facade.name().and_then(|class| class.as_str().strip_suffix("Kt")?.rsplit_once('.'));
        match package.filter(|_| env.file().source.language == Language::Java) {
            Some((package, _)) => self.top_level(Name::new(package), name, env.file()),
            None => Symbols::new(),
        }
    }

    pub fn primary_constructor(&mut self, class: &Symbol<'a>) -> Option<Symbol<'a>> {
        let first = class.declaration().members.first()?;
        (first.kind == DeclarationKind::Constructor && first.modifiers.contains(Modifiers::PRIMARY))
            .then(|| class.member(first))
    }

    /// The top-level declarations of a name that `from` sees, the closest first and `expect` ones last.
    pub fn top_level(&mut self, package: Name, name: Name, from: &File) -> Symbols<'a> {
        let mut found = self.top_level_anywhere(package, name, from);
        found.retain(|symbol| symbol.file().source_set.is_some_and(|set| self.sees(set)));
        found
    }

    /// As [`Self::top_level`], in any view.
    pub(super) fn top_level_anywhere(&mut self, package: Name, name: Name, from: &File) -> Symbols<'a> {
        self.trace.reads.insert(Read::header(package, name));
        let mut found: Symbols = (self.index.declarations(package, name))
            .map(|(file, outline)| Symbol::top_level(file, outline))
            // Code that compiles may name another project's `internal` declaration, as a friend of that project.
            .filter(|it| {
                it.visibility() > Visibility::Private || it.visibility().reaches(self.codebase, it.file(), from)
            })
            .collect();
        if found.len() > 1 {
            let own = self.codebase.home_of(from);
            found.sort_by_key(|symbol| {
                let file = symbol.file();
                let project = self.codebase.home_of(file).project;
                let (is_own, is_seen) =
                    (project == own.project, project.is_some_and(|project| own.sees.contains(&project)));
                (symbol.has(Modifiers::EXPECT), file.id != from.id, !is_own, !is_seen, &file.path)
            });
        }
        found
    }

    fn sees(&mut self, source_set: SourceSetId) -> bool {
        *self.trace.visibility.entry(source_set).or_insert_with(|| self.view.sees(source_set))
    }

    pub fn is_own_package(&mut self, package: Name) -> bool {
        self.trace.reads.insert(Read::package(package));
        self.codebase.has_package(package)
    }

    /// The other half of an `expect` or `actual` declaration.
    pub fn counterpart(&mut self, symbol: &Symbol<'a>) -> Option<Symbol<'a>> {
        let wanted = if symbol.is_expected() { Modifiers::ACTUAL } else { Modifiers::EXPECT };
        let candidates = match symbol.parent() {
            Some(parent) => self.counterpart(parent).map(|twin| self.own_members(&twin, symbol.name()))?,
            None => {
                let mut found = self.top_level(symbol.file().source.package, symbol.name(), symbol.file());
                found.retain(|twin| twin.has(wanted));
                found
            }
        };
        candidates.into_iter().find(|twin| {
            (twin.kind() == symbol.kind() || twin.kind() == DeclarationKind::TypeAlias)
                && twin.declaration().parameters.len() == symbol.declaration().parameters.len()
        })
    }

    pub fn note_code_read(&mut self, symbol: &Symbol<'a>) {
        let holder = symbol.holder();
        let top_level = holder.outermost();
        self.trace.reads.insert(Read::code(top_level.file().source.package, top_level.name(), holder.name()));
    }

    /// The tree of a piece of a symbol's code.
    pub(crate) fn read_code(&mut self, symbol: &Symbol<'a>, code: &'a Code) -> &'a Expr {
        self.note_code_read(symbol);
        symbol.file().source.parse(code)
    }
}
