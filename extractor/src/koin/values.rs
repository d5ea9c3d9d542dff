//! Koin's own objects, as the interpreter knows them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::api;
use super::drafts::{DefinitionIndex, ModuleIndex, StartIndex};
use crate::link::{Content, Env, Gap, Linker, Location, Type, Value};
use crate::syntax::DeclarationKind;
use crate::{Name, name};

#[derive(Clone)]
pub(crate) enum KoinValue<'a> {
    Module(Rc<ModuleValue<'a>>),
    /// The receiver of `module { }`, or of a scope block in it.
    Builder(Builder),
    Definition(DefinitionIndex),
    Options(DefinitionIndex),
    /// `start` is set while an entry point is run, and its calls are recorded.
    Application {
        start: Option<StartIndex>,
        container: Name,
        /// It was started elsewhere, so what is loaded into it now comes later.
        is_running: bool,
    },
    /// An annotated application class and a block, to apply to an application.
    Configuration(Rc<(Option<Type<'a>>, Vec<Value<'a>>)>),
    Resolver(Resolver<'a>),
    Qualifier(Qualifier),
    /// What `parametersOf` makes.
    Passed(Rc<RefCell<Vec<Value<'a>>>>),
    /// The parameters that a definition receives.
    Parameters(DefinitionIndex),
}

pub(crate) enum ModuleValue<'a> {
    /// Its body is recorded by the walk of its own file.
    Named { name: Name, instance: Name },
    /// What a getter or an annotated class gives: a named module, and a new instance of it each time.
    Fresh { name: Name, instance: OnceCell<Name> },
    /// Its body depends on what surrounds it, so it is evaluated here if it is ever loaded.
    Open { body: Value<'a>, original: Option<Name>, eager: bool, at: Location<'a>, copy: OnceCell<Name> },
}

#[derive(Clone, Copy)]
pub(crate) struct Builder {
    pub module: ModuleIndex,
    pub scope: Name,
}

/// A `Koin` or a `Scope`.
#[derive(Clone)]
pub(crate) struct Resolver<'a> {
    pub container: Name,
    /// `None` is the scope that the owner runs in.
    pub scope: Option<Name>,
    pub owner: Owner,
    pub opening: Option<Rc<Opening<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    /// A call site.
    Code,
    Definition(DefinitionIndex),
    /// Whoever calls the helper that is being walked.
    Unbound,
}

/// How a scope was created.
pub(crate) struct Opening<'a> {
    pub source: Option<Type<'a>>,
    pub archetype: Option<Name>,
    pub link: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Qualifier {
    #[default]
    None,
    Named(Name),
    Unknown,
}

pub(super) fn root_scope() -> Name {
    name!("_root_")
}

pub(super) fn unknown() -> Name {
    name!("?")
}

impl Qualifier {
    pub(super) fn of(text: Option<impl AsRef<str>>) -> Self {
        text.map_or(Self::Unknown, |text| Self::Named(Name::new(text.as_ref())))
    }

    pub(super) fn name(self) -> Option<Name> {
        match self {
            Self::None => None,
            // The facts spell an unknown qualifier `?` and none as nothing, so those two strings are quoted.
            Self::Named(name) if matches!(name.as_str(), "?" | "") => Some(Name::new(&format!("\"{name}\""))),
            Self::Named(name) => Some(name),
            Self::Unknown => Some(unknown()),
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn root(container: Name) -> Self {
        Self { container, scope: Some(root_scope()), owner: Owner::Code, opening: None }
    }

    pub(super) fn global() -> Self {
        Self::root(name!("global"))
    }

    /// A container that cannot be told.
    pub(super) fn any() -> Self {
        Self::root(name!("any"))
    }

    pub(super) fn owned_by(owner: Owner) -> Self {
        Self { scope: None, owner, ..Self::any() }
    }

    pub(super) fn in_scope(&self, scope: Name) -> Self {
        Self { scope: Some(scope), opening: None, ..self.clone() }
    }

    pub(super) fn into_koin(self) -> Value<'a> {
        KoinValue::Resolver(self.in_scope(root_scope())).into_value(name!(api::KOIN))
    }

    pub(super) fn into_scope(self) -> Value<'a> {
        KoinValue::Resolver(self).into_value(name!(api::SCOPE))
    }
}

impl<'a> KoinValue<'a> {
    pub(super) fn into_value(self, class: Name) -> Value<'a> {
        Value { ty: Type::named(class), content: Content::Koin(self) }
    }

    pub fn qualifier_text(&self) -> Option<Name> {
        match self {
            Self::Qualifier(Qualifier::Named(name)) => Some(*name),
            _ => None,
        }
    }

    /// Whether calls on this value add to what is being recorded.
    pub fn is_being_filled(&self) -> bool {
        match self {
            Self::Builder(_) | Self::Definition(_) | Self::Options(_) | Self::Parameters(_) => true,
            Self::Application { start, .. } => start.is_some(),
            _ => false,
        }
    }
}

/// Whether a function that is given this value must be followed at once.
pub(crate) fn is_acted_on(value: &Value) -> bool {
    match value.as_koin() {
        Some(KoinValue::Application { is_running: true, .. }) => true,
        Some(koin) => koin.is_being_filled(),
        None => value.ty.is(name!(api::APPLICATION)),
    }
}

pub(crate) fn is_configuration(value: &Value) -> bool {
    value.ty.is(name!(api::CONFIGURATION))
}

/// The definition whose code this is.
pub(crate) fn enclosing_definition(env: &Env) -> Option<DefinitionIndex> {
    let own = env.receivers().find_map(|receiver| match receiver.as_koin() {
        Some(KoinValue::Resolver(Resolver { owner: Owner::Definition(definition), .. })) => Some(*definition),
        _ => None,
    });
    own.or(env.frame().definition)
}

/// What a module that cannot be followed may supply, by where it comes from.
pub(crate) fn hole_reach(value: &Value) -> &'static str {
    match (&value.content, &value.ty) {
        (Content::Absent, _) => "anything",
        (Content::Foreign | Content::Static(_), Type::Unknown(Gap::Library(result))) if result.passed.is_empty() => {
            "library"
        }
        _ => "repository",
    }
}

impl<'a> Linker<'a> {
    /// A parameter or receiver of which only the type is known.
    pub fn unbound(&mut self, ty: Type<'a>) -> Value<'a> {
        if ty.is(name!(api::SCOPE)) {
            Resolver::owned_by(Owner::Unbound).into_scope()
        } else if ty.is(name!(api::APPLICATION)) {
            KoinValue::Application { start: None, container: name!("any"), is_running: false }
                .into_value(name!(api::APPLICATION))
        } else {
            Value::opaque(ty)
        }
    }

    /// The qualifier that a value is.
    pub(super) fn qualifier_of(&mut self, value: &Value<'a>) -> Qualifier {
        let mut found = self.alternatives(value).into_iter().map(|value| match &value.content {
            Content::Null => Qualifier::None,
            Content::Koin(KoinValue::Qualifier(qualifier)) => *qualifier,
            Content::Object(_) => {
                let text = self.member_named(&value, name!("value")).and_then(|text| self.text_of(&text));
                Qualifier::of(text)
            }
            _ => Qualifier::Unknown,
        });
        let first = found.next().unwrap_or(Qualifier::Unknown);
        if found.all(|other| other == first) { first } else { Qualifier::Unknown }
    }

    /// The qualifier that `named(value)` makes.
    pub(super) fn qualifier_from(&mut self, value: &Value<'a>) -> Qualifier {
        let value = self.force(value);
        match &value.content {
            Content::ClassOf(class) => Qualifier::of(class.name().map(Name::as_str)),
            Content::Object(object) if object.class.kind() == DeclarationKind::EnumEntry => {
                Qualifier::of(self.text_of(&value).map(|text| text.to_lowercase()))
            }
            _ => Qualifier::of(self.text_of(&value)),
        }
    }
}
