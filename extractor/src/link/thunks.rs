//! Values that are computed only when needed, so that most code is never parsed.

use std::cell::RefCell;
use std::rc::Rc;

use super::inlining::Invocation;
use super::objects::Receivers;
use super::{Content, DeclarationKey, Env, Expected, Frame, Gap, Linker, Symbol, Type, Value, is_helper};
use crate::Name;
use crate::syntax::{Code, Expr, Modifiers};

pub(crate) struct Thunk<'a>(RefCell<State<'a>>);

enum State<'a> {
    Waiting(Work<'a>),
    /// A value that needs itself finds this.
    Running,
    Done(Value<'a>),
}

pub(super) enum Work<'a> {
    Expression(&'a Expr, Env<'a>, Expected<'a>),
    Code(Symbol<'a>, &'a Code, Env<'a>, Expected<'a>),
    Property(Symbol<'a>, Receivers<'a>),
    Call(Invocation<'a>),
    /// The value of a variable that is delegated to this one.
    Delegate(Value<'a>),
    /// Only the type of this value.
    Forget(Value<'a>),
}

impl Work<'_> {
    /// Those of one name may seem to lead to one another, where a library's member is meant.
    fn extension_property(&self) -> Option<DeclarationKey> {
        match self {
            Self::Property(property, receivers) => receivers.extension.is_some().then(|| property.key()),
            _ => None,
        }
    }
}

/// `declared` is the type, if it is known without the work.
pub(super) fn thunk<'a>(work: Work<'a>, declared: Option<Type<'a>>) -> Value<'a> {
    let content = Content::Thunk(Rc::new(Thunk(RefCell::new(State::Waiting(work)))));
    Value { ty: declared.unwrap_or(Type::Unknown(Gap::Pending)), content }
}

impl<'a> Linker<'a> {
    pub fn delayed(&mut self, expression: &'a Expr, env: &Env<'a>, expected: Expected<'a>) -> Value<'a> {
        thunk(Work::Expression(expression, env.clone(), expected), None)
    }

    pub(super) fn delayed_code(
        &mut self,
        symbol: &Symbol<'a>,
        code: &'a Code,
        env: &Env<'a>,
        ty: &Type<'a>,
    ) -> Value<'a> {
        thunk(Work::Code(symbol.clone(), code, env.clone(), Expected::of(Some(ty.clone()))), None)
    }

    /// The value with its content computed.
    pub fn force(&mut self, value: &Value<'a>) -> Value<'a> {
        let Content::Thunk(thunk) = &value.content else { return value.clone() };
        let result = match thunk.0.replace(State::Running) {
            State::Done(result) => result,
            State::Running => return Value::opaque(settled(&value.ty).unwrap_or(Type::UNRESOLVED)),
            State::Waiting(work) => self.deeper(work.extension_property(), |linker| {
                let result = linker.quietly(|linker| linker.run(work));
                linker.force(&result)
            }),
        };
        thunk.0.replace(State::Done(result.clone()));
        result.typed(settled(&value.ty))
    }

    /// As [`Self::force`], but never runs a function: conditions are folded only if they are plain constants.
    pub(super) fn peek(&mut self, value: &Value<'a>) -> Value<'a> {
        match &value.content {
            Content::Thunk(thunk) if matches!(*thunk.0.borrow(), State::Waiting(Work::Call(_))) => value.clone(),
            _ => self.force(value),
        }
    }

    /// Every value that this one can be, forced, with whether there are several.
    pub fn alternatives(&mut self, value: &Value<'a>) -> Vec<Value<'a>> {
        const MAX_ALTERNATIVES: usize = 4096;
        let (mut pending, mut found) = (vec![value.clone()], Vec::new());
        while let Some(next) = pending.pop() {
            let next = self.force(&next);
            match &next.content {
                Content::Either(_) if found.len() + pending.len() > MAX_ALTERNATIVES => return vec![Value::UNRESOLVED],
                Content::Either(arms) => pending.extend(arms.iter().rev().cloned()),
                _ => found.push(next),
            }
        }
        found
    }

    pub fn type_of(&mut self, value: &Value<'a>) -> Type<'a> {
        if let Some(ty) = settled(&value.ty) {
            return ty;
        }
        let forced = self.force(value);
        match (settled(&forced.ty), &forced.content) {
            (Some(ty), _) => ty,
            (None, Content::Either(arms)) if self.spend() => {
                let types = arms.iter().map(|arm| self.type_of(arm)).collect();
                self.common_supertype(types)
            }
            (None, Content::List(_)) if self.spend() => self.list_type(&forced),
            (None, _) => Type::UNRESOLVED,
        }
    }

    fn run(&mut self, work: Work<'a>) -> Value<'a> {
        match work {
            Work::Expression(expression, env, expected) => self.evaluate(expression, &env, &expected),
            Work::Code(symbol, code, env, expected) => self.run_code(&symbol, code, &env, &expected),
            Work::Property(property, receivers) => self.for_each_receiver(&property, receivers, Self::property_value),
            Work::Call(invocation) => self.run_call(invocation),
            Work::Delegate(delegate) => self.delegated(&delegate),
            Work::Forget(value) => Value::opaque(self.type_of(&value)),
        }
    }

    pub fn read_property(
        &mut self,
        property: &Symbol<'a>,
        dispatch: Option<Value<'a>>,
        extension: Option<Value<'a>>,
        bindings: &[(Name, Type<'a>)],
    ) -> Value<'a> {
        // A property of the file or of an object has one value, which keeps the identity of a module or a list.
        let holder = match dispatch.as_ref().map(|this| &this.content) {
            None => Some(None),
            Some(Content::Object(object)) if object.arguments.as_ref().is_none_or(Vec::is_empty) => {
                Some(Some(object.class.key()))
            }
            Some(_) => None,
        };
        let is_shared = extension.is_none() && property.declaration().getter.is_none() && bindings.is_empty();
        let key = holder.filter(|_| is_shared).map(|holder| (property.key(), holder));
        if let Some(known) = key.and_then(|key| self.memo.properties.get(&key)) {
            return known.clone();
        }
        let declared = self.header_type(property, property.declaration().declared_type.as_ref());
        let declared = declared.map(|ty| ty.substitute(bindings));
        let receivers = Receivers { dispatch, extension, bindings: bindings.to_vec() };
        let acts_on_koin = |receiver| crate::koin::is_acted_on(receiver) || is_helper(property);
        if !self.ambient.quiet && receivers.extension.as_ref().is_some_and(acts_on_koin) {
            let read = |linker: &mut Self| linker.for_each_receiver(property, receivers, Self::property_value);
            return self.deeper(Some(property.key()), read).typed(declared);
        }
        let value = thunk(Work::Property(property.clone(), receivers), declared);
        self.memo.properties.extend(key.map(|key| (key, value.clone())));
        value
    }

    /// Runs the override of a member that each possible receiver has.
    pub(super) fn for_each_receiver(
        &mut self,
        member: &Symbol<'a>,
        receivers: Receivers<'a>,
        mut run: impl FnMut(&mut Self, &Symbol<'a>, &Receivers<'a>) -> Value<'a>,
    ) -> Value<'a> {
        let Some(dispatch) = &receivers.dispatch else { return run(self, member, &receivers) };
        let mut objects = self.alternatives(dispatch);
        objects.retain(|object| !object.is_null());
        let several = objects.len() > 1;
        let results = objects.into_iter().map(|this| {
            let target = self.dispatched(member, &this);
            let receivers = Receivers { dispatch: Some(this), ..receivers.clone() };
            self.conditionally(several, |linker| match target {
                Some(target) => run(linker, &target, &receivers),
                // An override may do anything, so this is one possibility among unknown others.
                None => {
                    let inherited = linker.conditionally(true, |linker| run(linker, member, &receivers));
                    let ty = linker.type_of(&inherited);
                    Value::either(vec![inherited, Value::opaque(ty.clone())]).typed(Some(ty))
                }
            })
        });
        Value::either(results.collect())
    }

    fn property_value(&mut self, property: &Symbol<'a>, receivers: &Receivers<'a>) -> Value<'a> {
        let declaration = property.declaration();
        let mut env = self.body_env(property, Frame::inert(property), receivers);
        if let Some(class) = property.parent().filter(|_| declaration.getter.is_none()) {
            env = self.with_constructor_parameters(env, class, receivers.dispatch.as_ref());
        }
        let declared = declaration.declared_type.as_ref().map(|written| self.resolve_type(written, &env));
        let expected = Expected::of(declared.clone());
        let value = match (declaration.getter.as_deref().or(declaration.body.as_ref()), &declaration.delegate) {
            (Some(code), _) => self.run_code(property, code, &env, &expected),
            (None, Some(code)) => {
                let delegate = self.run_code(property, code, &env, &expected.map(|ty| Some(Type::lazy(ty.clone()))));
                self.delegated(&delegate)
            }
            (None, None) => env.local(declaration.name).map_or(Value::UNRESOLVED, |given| given.borrow().clone()),
        };
        let value = self.seen_from_outside(property, value).typed(declared);
        let is_mutable_list = matches!(value.content, Content::List(_)) && self.is_mutable_list(property);
        if property.has(Modifiers::MUTABLE) || is_mutable_list {
            let ty = self.type_of(&value);
            return Value::either(vec![value, Value::opaque(ty.clone())]).typed(Some(ty));
        }
        value
    }

    /// Other code may add to such a property.
    fn is_mutable_list(&self, property: &Symbol<'a>) -> bool {
        let body = property.declaration().body.as_ref();
        body.is_some_and(|body| {
            let mut words = property.file().source.words(body.span);
            [words.next(), words.last()].into_iter().flatten().any(super::collections::makes_mutable)
                && !property.file().mentions(body.span, "apply")
        })
    }

    /// The value of a property that is delegated to this one.
    pub(super) fn delegated(&mut self, delegate: &Value<'a>) -> Value<'a> {
        let delegate = self.force(delegate);
        match &delegate.content {
            Content::Boxed(inner) => (**inner).clone(),
            // The conventions give a library's delegate the type of its value.
            Content::Foreign if delegate.ty.simple_name() == "DataStore" => delegate,
            _ => {
                let ty = self.type_of(&delegate);
                let unknown = if ty.symbol().is_some() { Type::UNRESOLVED } else { Type::from_library() };
                delegate.derived(ty.arguments().last().cloned().unwrap_or(if ty.is_known() { unknown } else { ty }))
            }
        }
    }
}

fn settled<'a>(ty: &Type<'a>) -> Option<Type<'a>> {
    (!matches!(ty, Type::Unknown(Gap::Pending))).then(|| ty.clone())
}
