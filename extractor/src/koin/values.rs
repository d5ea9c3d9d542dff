//! Koin's own objects, as the interpreter knows them.

use std::cell::OnceCell;
use std::rc::Rc;

use kotlin::eval;
use kotlin::semantics::{Content, DomainValue, Env, Location, Symbol, Type, UnknownReason, Value};
use kotlin::syntax::DeclarationKind;

use super::api;
use super::domain::Extractor;
use super::drafts::{DefinitionIndex, ModuleIndex, StartIndex};
use crate::{Name, name, rows};

pub(crate) enum KoinValue {
    Module(ModuleValue),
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
    Configuration(Slot),
    Provider(Provider),
    Qualifier(Qualifier),
    /// What `parametersOf` makes.
    Passed(Slot),
    /// The parameters that a definition receives.
    Parameters(DefinitionIndex),
}

pub(crate) enum ModuleValue {
    /// Its body is recorded by the walk of its own file.
    Named { name: Name, instance: Name },
    /// What a getter or an annotated class gives: a named module, and a new instance of it each time.
    Fresh { name: Name, instance: OnceCell<Name> },
    /// Its body depends on what surrounds it, so it is evaluated here if it is ever loaded.
    Open { block: Slot, original: Option<Name>, eager: bool, copy: OnceCell<Name> },
}

#[derive(Clone, Copy)]
pub(crate) struct Builder {
    pub module: ModuleIndex,
    pub scope: Name,
}

/// A `Koin` or a `Scope`.
#[derive(Clone, Copy)]
pub(crate) struct Provider {
    pub container: Name,
    /// `None` is the scope that the owner runs in.
    pub scope: Option<Name>,
    pub owner: Owner,
    pub opening: Option<Slot>,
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
#[derive(Clone)]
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
    name!(rows::ROOT)
}

pub(super) fn unknown() -> Name {
    name!(rows::UNKNOWN)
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

impl Provider {
    pub(super) fn root(container: Name) -> Self {
        Self { container, scope: Some(root_scope()), owner: Owner::Code, opening: None }
    }

    pub(super) fn global() -> Self {
        Self::root(name!("global"))
    }

    /// An unknown container.
    pub(super) fn any() -> Self {
        Self::root(name!("any"))
    }

    pub(super) fn owned_by(owner: Owner) -> Self {
        Self { scope: None, owner, ..Self::any() }
    }

    pub(super) fn in_scope(&self, scope: Name) -> Self {
        Self { scope: Some(scope), opening: None, ..*self }
    }

    pub(super) fn into_koin<'a>(self) -> Value<'a> {
        KoinValue::Provider(self.in_scope(root_scope())).into_value(name!(api::KOIN))
    }

    pub(super) fn into_scope<'a>(self) -> Value<'a> {
        KoinValue::Provider(self).into_value(name!(api::SCOPE))
    }
}

impl KoinValue {
    pub(super) fn into_value<'a>(self, class: Name) -> Value<'a> {
        Value { ty: Type::named(class), content: Content::Domain(Rc::new(self)) }
    }
}

impl DomainValue for KoinValue {
    fn text(&self) -> Option<Name> {
        match self {
            Self::Qualifier(Qualifier::Named(name)) => Some(*name),
            _ => None,
        }
    }

    fn wants_result(&self) -> bool {
        matches!(self, Self::Provider(Provider { owner: Owner::Definition(_), .. }))
    }

    fn is_builder(&self) -> bool {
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
        Some(koin) => koin.is_builder(),
        None => value.ty.is(name!(api::APPLICATION)) || takes_scope(value),
    }
}

/// A lambda that asks whichever scope its caller gives it.
fn takes_scope(value: &Value) -> bool {
    let inputs = value.ty.signature().map(|(receiver, parameters, _)| receiver.into_iter().chain(parameters));
    matches!(value.content, Content::Closure(_)) && inputs.is_some_and(|mut it| it.any(|ty| ty.is(name!(api::SCOPE))))
}

pub(crate) fn is_configuration(value: &Value) -> bool {
    value.ty.is(name!(api::CONFIGURATION))
}

/// The definition whose code this is.
pub(crate) fn enclosing_definition(env: &Env) -> Option<DefinitionIndex> {
    env.domain_receivers().find_map(|receiver| match downcast(receiver) {
        Some(KoinValue::Provider(Provider { owner: Owner::Definition(definition), .. })) => Some(*definition),
        _ => None,
    })
}

/// What a module that cannot be followed may supply, by where it comes from.
pub(crate) fn hole_reach(value: &Value) -> &'static str {
    match (&value.content, &value.ty) {
        (Content::Undeclared, _) => "anything",
        (Content::Library | Content::Static(_), Type::Unknown(UnknownReason::Library(result)))
            if result.passed.is_empty() =>
        {
            "library"
        }
        _ => "repository",
    }
}

/// The qualifier that a value is.
pub(super) fn qualifier_of<'a>(cx: &mut Extractor<'a>, value: &Value<'a>) -> Qualifier {
    let mut found = cx.alternatives(value).into_iter().map(|value| match (&value.content, value.as_koin()) {
        (Content::Null, _) => Qualifier::None,
        (_, Some(KoinValue::Qualifier(qualifier))) => *qualifier,
        (Content::Object(_), _) => {
            let text = eval::member_named(cx, &value, name!("value")).and_then(|text| cx.text_of(&text));
            Qualifier::of(text)
        }
        _ => Qualifier::Unknown,
    });
    let first = found.next().unwrap_or(Qualifier::Unknown);
    if found.all(|other| other == first) { first } else { Qualifier::Unknown }
}

/// The qualifier that `named(value)` makes.
pub(super) fn qualifier_from<'a>(cx: &mut Extractor<'a>, value: &Value<'a>) -> Qualifier {
    let value = cx.force(value);
    match &value.content {
        Content::ClassOf(class) => Qualifier::of(class.name().map(Name::as_str)),
        Content::Object(object) if object.class.kind() == DeclarationKind::EnumEntry => {
            Qualifier::of(cx.text_of(&value).map(|text| text.to_lowercase()))
        }
        _ => Qualifier::of(cx.text_of(&value)),
    }
}

/// A parameter or receiver of which only the type is known.
pub(super) fn unbound<'a>(ty: Type<'a>, parameter_of: Option<&Symbol>) -> Value<'a> {
    // No definition can call a composable, so one that takes a scope is a call site.
    if ty.is(name!(api::SCOPE)) && !parameter_of.is_some_and(Symbol::is_composable) {
        Provider::owned_by(Owner::Unbound).into_scope()
    } else if ty.is(name!(api::APPLICATION)) {
        KoinValue::Application { start: None, container: name!("any"), is_running: false }
            .into_value(name!(api::APPLICATION))
    } else {
        Value::opaque(ty)
    }
}

fn downcast(value: &dyn DomainValue) -> Option<&KoinValue> {
    (value as &dyn std::any::Any).downcast_ref()
}

pub(crate) trait AsKoin {
    fn as_koin(&self) -> Option<&KoinValue>;
}

impl AsKoin for Value<'_> {
    fn as_koin(&self) -> Option<&KoinValue> {
        downcast(self.as_domain()?)
    }
}

/// A position in one of the lists of [`Objects`].
#[derive(Clone, Copy)]
pub(crate) struct Slot(pub(super) usize);

impl Slot {
    pub(super) fn add<T>(list: &mut Vec<T>, item: T) -> Self {
        list.push(item);
        Self(list.len() - 1)
    }
}

/// The parts of Koin's objects that borrow from the sources, which a [`KoinValue`] cannot.
#[derive(Default)]
pub(super) struct Objects<'a> {
    /// The lambdas of open modules, each with its `module` call.
    pub blocks: Vec<(Value<'a>, Location<'a>)>,
    pub configurations: Vec<(Option<Type<'a>>, Vec<Value<'a>>)>,
    pub passed: Vec<Vec<Value<'a>>>,
    pub openings: Vec<Opening<'a>>,
}
