//! Injected parameters: what `parametersOf` passes, and what a definition reads of it.

use std::cell::RefCell;
use std::rc::Rc;

use super::api;
use super::drafts::{Consumer, Request};
use super::values::KoinValue;
use crate::link::{Ambient, CallSite, Content, Expected, Linker, Location, Type, Value};
use crate::name;
use crate::syntax::ExprKind;

/// The position of values that cannot be counted, and of a read by type.
const ANYWHERE: i32 = -1;

impl<'a> Linker<'a> {
    pub(super) fn parameters_of(&mut self, site: &CallSite<'a, '_>) -> Value<'a> {
        let mut values = Vec::new();
        for (argument, value) in site.arguments.iter().zip(self.argument_values(site)) {
            let items = if argument.spread { self.items(&value) } else { vec![crate::link::Item::certain(value)] };
            if items.iter().any(|item| item.conditional) {
                return Value::opaque(Type::named(name!(api::PARAMETERS)));
            }
            values.extend(items.into_iter().map(|item| item.value));
        }
        KoinValue::Passed(Rc::new(RefCell::new(values))).into_value(name!(api::PARAMETERS))
    }

    /// `holder.add(value)` or `holder.insert(index, value)`, which change the holder and give it back.
    pub(super) fn add_parameter(&mut self, holder: &Value<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let mut arguments = self.argument_values(site);
        let added = arguments.pop()?;
        let index = arguments.first().and_then(|index| self.text_of(index)?.parse().ok());
        for alternative in self.alternatives(holder) {
            if let Some(KoinValue::Passed(values)) = alternative.as_koin() {
                let end = values.borrow().len();
                values.borrow_mut().insert(index.map_or(end, |index: usize| index.min(end)), added.clone());
            }
        }
        Some(holder.clone())
    }

    /// Whether a value is a lambda that ends in `parametersOf(…)`.
    pub(super) fn gives_parameters(&mut self, value: &Value<'a>) -> bool {
        let Content::Closure(closure) = &value.content else { return false };
        let Some(ExprKind::Call(call)) = closure.lambda.statements.last().map(|last| &last.kind) else { return false };
        let import = self.koin_import(call.name, closure.env.file());
        import.is_some_and(|(_, name)| api::makes_parameters(name.as_str()))
    }

    /// The positions and types of what a lookup's `parameters` argument passes.
    pub(super) fn passed_values(&mut self, argument: &Value<'a>, site: &CallSite<'a, '_>) -> Vec<(i32, Type<'a>)> {
        let is_holder = self.type_of(argument).is(name!(api::PARAMETERS));
        let holder = if is_holder {
            argument.clone()
        } else {
            self.call_value(argument, None, Vec::new(), &site.location(), &Expected::default())
        };
        let mut passes = Vec::new();
        for alternative in self.alternatives(&holder) {
            match &alternative.content {
                Content::Null => {}
                Content::Koin(KoinValue::Passed(values)) => {
                    let values = values.borrow().clone();
                    passes
                        .extend((0..).zip(values.iter()).map(|(position, value)| (position, self.passed_type(value))));
                }
                _ => {
                    // A definition that hands its own parameters on may be using any of them.
                    let optional = Ambient { guarded: true, ..self.ambient };
                    self.under(optional, |linker| linker.read_passed(&alternative, None, None, &site.location()));
                    passes.push((ANYWHERE, Type::UNRESOLVED));
                }
            }
        }
        passes
    }

    /// Koin matches by the class of the instance, which can be narrower than its declared type.
    fn passed_type(&mut self, value: &Value<'a>) -> Type<'a> {
        match &value.content {
            Content::Object(object)
                if object.arguments.is_some()
                    && object.class.parent().is_none_or(|parent| !parent.has(crate::syntax::Modifiers::ENUM)) =>
            {
                Type::of(&object.class)
            }
            _ => Some(self.type_of(value)).filter(|ty| !ty.is_guessed()).unwrap_or(Type::UNRESOLVED),
        }
    }

    /// `params.get()`, `params.get(0)`, `params.component1()`.
    pub(super) fn parameter_call(&mut self, holder: &Value<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        let arguments = self.argument_values(site);
        let class = arguments.iter().find_map(|argument| match &argument.content {
            Content::ClassOf(class) => Some(class.clone()),
            _ => None,
        });
        let ty = self.type_argument(site, 0).or(class).or(site.expected.ty.clone()).unwrap_or(Type::UNRESOLVED);
        let component = site.name.as_str().strip_prefix("component").and_then(|number| number.parse::<usize>().ok());
        let position = component.map(|number| number - 1).or_else(|| self.text_of(arguments.first()?)?.parse().ok());
        let guarded = self.ambient.guarded || site.name == name!("getOrNull");
        self.under(Ambient { guarded, ..self.ambient }, |linker| {
            linker.read_passed(holder, position, Some(&ty), &site.location())
        });
        Value::opaque(ty)
    }

    /// `params[0]`.
    pub fn indexed_parameter(
        &mut self,
        holder: &Value<'a>,
        index: Option<&Value<'a>>,
        at: &Location<'a>,
        expected: &Expected<'a>,
    ) -> Option<Value<'a>> {
        holder.as_koin()?;
        let position = self.text_of(index?).and_then(|index| index.parse().ok());
        self.read_passed(holder, position, expected.ty.as_ref(), at)
    }

    /// Records that a definition reads a value, if `holder` is its parameters.
    pub fn read_passed(
        &mut self,
        holder: &Value<'a>,
        position: Option<usize>,
        ty: Option<&Type<'a>>,
        at: &Location<'a>,
    ) -> Option<Value<'a>> {
        let KoinValue::Parameters(definition) = holder.as_koin()? else { return None };
        let ty = ty.cloned().unwrap_or(Type::UNRESOLVED);
        if !self.ambient.quiet {
            let is_optional = self.ambient.guarded || self.ambient.conditional;
            let request = Request::Passed {
                position: position.and_then(|position| position.try_into().ok()).unwrap_or(ANYWHERE),
                is_optional,
            };
            self.push_lookup(Consumer::Definition(*definition), request, ty.clone(), at);
        }
        Some(Value::opaque(ty))
    }
}
