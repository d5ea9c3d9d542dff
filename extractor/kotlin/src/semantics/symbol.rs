//! A declaration together with where it stands.

use std::cell::OnceCell;
use std::fmt::Write;
use std::rc::Rc;

use smallvec::SmallVec;

use super::env::Env;
use crate::index::{Codebase, File, Place, Visibility};
use crate::syntax::{Declaration, DeclarationKind, Modifiers, TypeRef, TypeShape};
use crate::{Name, name};

/// Tells declarations apart for as long as their files are unchanged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DeclarationKey(usize);

#[derive(Clone)]
pub struct Symbol<'a>(Rc<SymbolData<'a>>);

struct SymbolData<'a> {
    file: &'a File,
    declaration: &'a Declaration,
    parent: Option<Symbol<'a>>,
    /// What a local declaration sees.
    captured: Option<Env<'a>>,
    qualified: OnceCell<Name>,
    id: OnceCell<String>,
}

impl<'a> Symbol<'a> {
    fn new(file: &'a File, declaration: &'a Declaration, parent: Option<Self>, captured: Option<Env<'a>>) -> Self {
        Self(Rc::new(SymbolData {
            file,
            declaration,
            parent,
            captured,
            qualified: OnceCell::new(),
            id: OnceCell::new(),
        }))
    }

    pub fn top_level(file: &'a File, outline: usize) -> Self {
        Self::new(file, file.source.declaration(&file.source.outlines()[outline]), None, None)
    }

    pub fn local(declaration: &'a Declaration, env: &Env<'a>) -> Self {
        Self::new(env.file(), declaration, None, Some(env.clone()))
    }

    pub fn member(&self, declaration: &'a Declaration) -> Self {
        Self::new(self.file(), declaration, Some(self.clone()), None)
    }

    pub fn members(&self) -> impl Iterator<Item = Self> {
        self.declaration().members.iter().map(|member| self.member(member))
    }

    /// This symbol and every member at any depth.
    pub fn descendants(&self) -> Vec<Self> {
        let mut all = vec![self.clone()];
        for member in self.members() {
            all.extend(member.descendants());
        }
        all
    }

    pub(crate) fn is_annotated(&self, wanted: impl Fn(&str) -> bool) -> bool {
        self.declaration().annotations.iter().filter_map(|it| it.path.last()).any(|name| wanted(name.as_str()))
    }

    pub fn is_composable(&self) -> bool {
        self.is_annotated(|name| name == "Composable")
    }

    /// It has `@Preview`, or is a composable with one of the annotations that stand for several.
    pub fn is_previewed(&self) -> bool {
        let is_multiple = |name: &str| name.contains("Preview") && name != "FlowPreview" && self.is_composable();
        self.is_annotated(|name| name == "Preview" || is_multiple(name))
    }

    pub fn is_test(&self) -> bool {
        self.is_annotated(|name| name == "Test")
    }

    pub fn file(&self) -> &'a File {
        self.0.file
    }

    pub fn declaration(&self) -> &'a Declaration {
        self.0.declaration
    }

    pub fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    pub fn captured(&self) -> Option<&Env<'a>> {
        self.0.captured.as_ref()
    }

    pub fn key(&self) -> DeclarationKey {
        DeclarationKey(std::ptr::from_ref(self.declaration()) as usize)
    }

    pub fn name(&self) -> Name {
        self.declaration().name
    }

    pub fn kind(&self) -> DeclarationKind {
        self.declaration().kind
    }

    pub fn place(&self) -> Place {
        self.file().place(self.declaration().name_span)
    }

    /// Whether it has any of these modifiers.
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.declaration().modifiers.intersects(modifiers)
    }

    pub fn visibility(&self) -> Visibility {
        Visibility::of(std::iter::successors(Some(self), |inner| inner.parent()).map(|it| it.declaration().modifiers))
    }

    pub fn is_expected(&self) -> bool {
        self.outermost().has(Modifiers::EXPECT)
    }

    pub fn is_classifier(&self) -> bool {
        self.is_class() || self.kind() == DeclarationKind::TypeAlias
    }

    pub fn is_class(&self) -> bool {
        use DeclarationKind::{Class, EnumEntry, Interface, Object};
        matches!(self.kind(), Class | Interface | Object | EnumEntry)
    }

    /// Whether a class can have subclasses, or a member overrides.
    pub fn is_open(&self) -> bool {
        let open = Modifiers::OPEN | Modifiers::ABSTRACT | Modifiers::SEALED;
        match self.parent().filter(|_| !self.is_class()) {
            Some(class) if class.kind() == DeclarationKind::Interface => true,
            Some(class) => (class.is_open() || class.has(Modifiers::ENUM)) && self.has(open | Modifiers::OVERRIDE),
            None => self.has(open) || self.kind() == DeclarationKind::Interface,
        }
    }

    pub fn companion(&self) -> Option<Self> {
        let members = &self.declaration().members;
        members.iter().find(|member| member.modifiers.contains(Modifiers::COMPANION)).map(|found| self.member(found))
    }

    pub fn outermost(&self) -> &Self {
        self.parent().map_or(self, Self::outermost)
    }

    /// The symbol itself, or for a local one the declaration whose code holds it.
    pub fn holder(&self) -> &Self {
        self.outermost().captured().map_or(self, |env| &env.frame().symbol)
    }

    pub fn qualified(&self) -> Name {
        *self.0.qualified.get_or_init(|| {
            let prefix = match (self.parent(), self.captured()) {
                (Some(parent), _) => parent.qualified(),
                (None, Some(env)) => env.frame().symbol.qualified(),
                (None, None) => self.file().source.package,
            };
            join(prefix, self.name())
        })
    }

    /// Unique in the repository, and free of positions.
    pub fn id(&self, codebase: &dyn Codebase) -> &str {
        self.0.id.get_or_init(|| {
            let file = self.file();
            let home = codebase.home_of(file);
            let mut id = format!("{}@{}/", home.project_name, home.source_set_name);
            if self.outermost().has(Modifiers::PRIVATE) || self.name() == name!("main") {
                id.extend([file.path.rsplit('/').next().unwrap_or_default(), "/"]);
            }
            id.push_str(self.qualified().as_str());
            let declaration = self.declaration();
            let parameters = declaration.parameters.iter().filter_map(|parameter| parameter.declared_type.as_ref());
            for (index, written) in declaration.receiver.as_deref().into_iter().chain(parameters).enumerate() {
                let _ = write!(id, "{}{}", if index == 0 { ':' } else { ',' }, written_name(written));
            }
            id
        })
    }
}

/// `prefix.name`, or the name alone in the root package.
pub fn join(prefix: Name, name: Name) -> Name {
    if prefix.as_str().is_empty() { name } else { Name::new(&[prefix.as_str(), ".", name.as_str()].concat()) }
}

/// The simple name of a type as it is written.
pub fn written_name(written: &TypeRef) -> &'static str {
    match &written.shape {
        TypeShape::Named { path, .. } => path.last().map_or("", |name| name.as_str()),
        TypeShape::Function { .. } => "Function",
        TypeShape::Star => "*",
    }
}

pub(crate) type Symbols<'a> = SmallVec<[Symbol<'a>; 1]>;
