//! Injected parameters: what `parametersOf` passes, and what a definition reads of it.

use kotlin::eval;
use kotlin::eval::CallSite;
use kotlin::semantics::{Content, Expected, Item, Location, Type, Value};
use kotlin::syntax::{ExprKind, Modifiers};

use super::domain::Extractor;
use super::drafts::{Consumer, Request};
use super::values::{AsKoin, KoinValue, Slot};
use super::{api, contents, dispatch, lookups, output};
use crate::{Name, fact, name};

/// The position of values that cannot be counted, and of a read by type.
const ANYWHERE: i32 = -1;

/// A value in a lookup's `parametersOf`.
pub(super) struct PassedValue<'a> {
    position: i32,
    ty: Type<'a>,
    constant: Option<Name>,
    /// It stands for all that the definition around the lookup was passed.
    is_forwarded: bool,
}

impl<'a> PassedValue<'a> {
    fn of(cx: &mut Extractor<'a>, position: i32, value: &Value<'a>) -> Self {
        let constant = contents::constant_text(&cx.force(value)).map(|text| Name::new(&text));
        Self { position, ty: passed_type(cx, value), constant, is_forwarded: false }
    }

    pub fn has_class(&self, ty: &Type) -> bool {
        ty.name().is_some_and(|class| self.ty.is(class))
    }

    pub fn write(&self, cx: &mut Extractor<'a>, lookup: Name) {
        let (position, r#type) = (self.position, output::describe_type(cx, &self.ty));
        cx.domain.add(fact!(Passes { lookup, position, r#type }));
        cx.domain.facts.extend(self.constant.map(|text| fact!(PassesConstant { lookup, position, text })));
        cx.domain.facts.extend(self.is_forwarded.then(|| fact!(ForwardsParameters { lookup })));
        cx.domain.facts.extend(self.ty.is_nullable().then(|| fact!(PassesNullable { lookup, position })));
    }
}

pub(super) fn parameters_of<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let mut items = Vec::new();
    for (argument, value) in site.arguments.iter().zip(cx.argument_values(site)) {
        let is_cast = cx.type_of(&value).is_nullable() && eval::is_null_checked(&argument.value, site.env);
        let value = if is_cast { cx.non_null(value) } else { value };
        items.extend(if argument.spread { eval::items_of(cx, &value) } else { vec![Item::certain(value)] });
    }
    holder_of(cx, items)
}

/// `ParametersHolder(list)`.
pub(super) fn parameters_holder<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let items = cx.argument_values(site).first().map(|list| eval::items_of(cx, list));
    holder_of(cx, items.unwrap_or_default())
}

fn holder_of<'a>(cx: &mut Extractor<'a>, items: Vec<Item<'a>>) -> Value<'a> {
    if items.iter().any(|item| item.conditional) {
        return Value::opaque(Type::named(name!(api::PARAMETERS)));
    }
    let values = items.into_iter().map(|item| item.value).collect();
    KoinValue::Passed(Slot::add(&mut cx.domain.objects.passed, values)).into_value(name!(api::PARAMETERS))
}

/// `holder.add(value)` or `holder.insert(index, value)`, which change the holder and give it back.
pub(super) fn add_parameter<'a>(
    cx: &mut Extractor<'a>,
    holder: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Option<Value<'a>> {
    let mut arguments = cx.argument_values(site);
    let added = arguments.pop()?;
    let index = arguments.first().and_then(|index| cx.text_of(index)?.parse().ok());
    for alternative in cx.alternatives(holder) {
        if let Some(KoinValue::Passed(slot)) = alternative.as_koin() {
            let values = &mut cx.domain.objects.passed[slot.0];
            let end = values.len();
            values.insert(index.map_or(end, |index: usize| index.min(end)), added.clone());
        }
    }
    Some(holder.clone())
}

/// Whether a value is a lambda that ends in `parametersOf(…)`.
pub(super) fn gives_parameters<'a>(cx: &mut Extractor<'a>, value: &Value<'a>) -> bool {
    let Content::Closure(closure) = &value.content else { return false };
    let Some(ExprKind::Call(call)) = closure.lambda.statements.last().map(|last| &last.kind) else { return false };
    let import = dispatch::koin_import(cx, call.name, closure.env.file());
    import.is_some_and(|(_, name)| api::makes_parameters(name.as_str()))
}

/// The positions and types of what a lookup's `parameters` argument passes.
pub(super) fn passed_values<'a>(
    cx: &mut Extractor<'a>,
    argument: &Value<'a>,
    site: &CallSite<'a, '_>,
) -> Vec<PassedValue<'a>> {
    let is_holder = cx.type_of(argument).is(name!(api::PARAMETERS));
    let holder = if is_holder {
        argument.clone()
    } else {
        eval::call_value(cx, argument, None, Vec::new(), &site.location(), &Expected::default())
    };
    let mut passes = Vec::new();
    for alternative in cx.alternatives(&holder) {
        match &alternative.content {
            Content::Null => {}
            _ if let Some(KoinValue::Passed(slot)) = alternative.as_koin() => {
                let values = cx.domain.objects.passed[slot.0].clone();
                passes.extend((0..).zip(values.iter()).map(|(position, value)| PassedValue::of(cx, position, value)));
            }
            _ => {
                // A definition that hands its own parameters on may be using any of them.
                cx.guarded(true, |cx| read_passed(cx, &alternative, None, None, &site.location()));
                let is_forwarded = matches!(alternative.as_koin(), Some(KoinValue::Parameters(_)));
                passes.push(PassedValue { position: ANYWHERE, ty: Type::UNRESOLVED, constant: None, is_forwarded });
            }
        }
    }
    passes
}

/// Koin matches by the class of the instance, which can be narrower than its declared type.
fn passed_type<'a>(cx: &mut Extractor<'a>, value: &Value<'a>) -> Type<'a> {
    match &value.content {
        Content::Object(object)
            if object.arguments.is_some()
                && object.class.parent().is_none_or(|parent| !parent.has(Modifiers::ENUM)) =>
        {
            Type::of(&object.class)
        }
        _ => Some(cx.type_of(value)).filter(|ty| !ty.is_guessed() || ty.symbol().is_some()).unwrap_or(Type::UNRESOLVED),
    }
}

/// `params.get()`, `params.get(0)`, `params.component1()`.
pub(super) fn parameter_call<'a>(cx: &mut Extractor<'a>, holder: &Value<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
    let arguments = cx.argument_values(site);
    let class = arguments.iter().find_map(|argument| match &argument.content {
        Content::ClassOf(class) => Some(class.clone()),
        _ => None,
    });
    let ty = cx.type_argument(site, 0).or(class).or(site.expected.ty.clone()).unwrap_or(Type::UNRESOLVED);
    let component = site.name.as_str().strip_prefix("component").and_then(|number| number.parse::<usize>().ok());
    let position = component.map(|number| number - 1).or_else(|| cx.text_of(arguments.first()?)?.parse().ok());
    cx.guarded(site.name == name!("getOrNull"), |cx| read_passed(cx, holder, position, Some(&ty), &site.location()));
    Value::opaque(ty)
}

/// Records that a definition reads a value, if `holder` is its parameters.
pub(super) fn read_passed<'a>(
    cx: &mut Extractor<'a>,
    holder: &Value<'a>,
    position: Option<usize>,
    ty: Option<&Type<'a>>,
    at: &Location<'a>,
) -> Option<Value<'a>> {
    let KoinValue::Parameters(definition) = holder.as_koin()? else { return None };
    let ty = ty.cloned().unwrap_or(Type::UNRESOLVED);
    cx.effect(|cx| {
        let is_optional = cx.execution.guarded || cx.execution.conditional;
        let request = Request::Passed {
            position: position.and_then(|position| position.try_into().ok()).unwrap_or(ANYWHERE),
            is_optional,
        };
        lookups::push_lookup(cx, Consumer::Definition(*definition), request, ty.clone(), at);
    });
    Some(Value::opaque(ty))
}
