//! Lambdas: making them, calling them, and looking inside those that nothing in sight calls.

use std::cell::Cell;
use std::rc::Rc;

use super::collections::is_named_for_adding;
use super::control::MAX_RECURSION;
use super::types::FunctionShape;
use super::{Ambient, Binding, CallSite, Closure, Content, Env, Expected, Gap, Linker, Location, Timing, Type, Value};
use crate::syntax::{DeclarationKind, Lambda, Span};
use crate::{Name, name};

impl<'a> Linker<'a> {
    pub(super) fn closure(
        &mut self,
        lambda: &'a Lambda,
        span: Span,
        env: &Env<'a>,
        expected: &Expected<'a>,
        label: Option<Name>,
    ) -> Value<'a> {
        let declared = expected.ty.as_ref().and_then(|ty| self.function_type(ty));
        let ty = expected.known().cloned().unwrap_or_else(|| {
            let arity = lambda.parameters.as_ref().map_or(0, Vec::len);
            Type::function(vec![Type::UNRESOLVED; arity + 1], FunctionShape { has_receiver: false, suspend: false })
        });
        let (env, label, ambient) = (env.clone(), lambda.label.or(label), self.ambient);
        let (called, running, maker) = (Cell::new(false), Cell::new(0), self.walked.clone());
        let closure = Rc::new(Closure { lambda, span, env, label, declared, ambient, called, running, maker });
        // A lambda that leads to its own making would be walked without end.
        let makers = std::iter::successors(self.walked.as_ref(), |maker| maker.maker.as_ref());
        if !ambient.quiet && makers.filter(|maker| std::ptr::eq(maker.lambda, lambda)).count() < MAX_RECURSION {
            self.uncalled.push(closure.clone());
        }
        Value { ty, content: Content::Closure(closure) }
    }

    /// A function type, the one that a `fun interface` stands for, or the reason why a library's is not known.
    fn function_type(&mut self, ty: &Type<'a>) -> Option<Type<'a>> {
        if ty.function_shape().is_some() || matches!(ty, Type::Unknown(Gap::Library(_))) {
            return Some(ty.clone());
        }
        let interface = ty.symbol().filter(|class| class.kind() == DeclarationKind::Interface)?;
        let is_abstract =
            |member: &super::Symbol| member.kind() == DeclarationKind::Function && member.declaration().body.is_none();
        let method = interface.members().find(is_abstract)?;
        let declaration = method.declaration();
        let parameters = declaration.parameters.iter().map(|parameter| parameter.declared_type.as_ref());
        let mut parts: Vec<_> = (declaration.receiver.as_deref().into_iter().map(Some).chain(parameters))
            .map(|written| self.header_type(&method, written).unwrap_or(Type::UNRESOLVED))
            .collect();
        parts.push(self.header_type(&method, declaration.declared_type.as_ref()).unwrap_or_else(|| Value::unit().ty));
        let shape = FunctionShape { has_receiver: declaration.receiver.is_some(), suspend: false };
        Some(Type::function(parts, shape).substitute(&ty.bindings()))
    }

    fn call_closure(
        &mut self,
        closure: &Closure<'a>,
        receiver: Option<Value<'a>>,
        arguments: Vec<Value<'a>>,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        closure.called.set(closure.called.get() || !self.ambient.quiet);
        let mut env = closure.env.clone();
        if let Some(receiver) = receiver {
            env = env.with(Binding::Receiver(closure.label, receiver));
        }
        let mut arguments = arguments.into_iter();
        match &closure.lambda.parameters {
            Some(parameters) => {
                for parameter in parameters {
                    let value = arguments.next().unwrap_or_else(|| Value::foreign(Type::from_library()));
                    env = self.bind(&parameter.bindings, parameter.destructures, value, &env);
                }
            }
            None => env = arguments.next().into_iter().fold(env, |env, value| env.with_local(name!("it"), value)),
        }
        let declared = closure.declared.as_ref().map(|ty| ty.signature().map_or(ty, |(_, _, result)| result));
        let expected = match declared {
            Some(result) if result.is(name!("kotlin.Unit")) => Expected::default(),
            Some(result) => expected.or(result),
            None => expected.clone(),
        };
        if !self.spend() {
            return Value::UNRESOLVED;
        }
        closure.running.update(|calls| calls + 1);
        let result = self.until_return(closure.label, false, &expected, |linker| {
            linker.block(&closure.lambda.statements, &env, &expected)
        });
        closure.running.update(|calls| calls - 1);
        result
    }

    /// Calls a function value. One that cannot be followed leaves a hole in what it is given to fill.
    pub fn call_value(
        &mut self,
        function: &Value<'a>,
        receiver: Option<Value<'a>>,
        arguments: Vec<Value<'a>>,
        at: &Location<'a>,
        expected: &Expected<'a>,
    ) -> Value<'a> {
        let alternatives = self.alternatives(function);
        let several = alternatives.len() > 1;
        let results = alternatives.into_iter().map(|target| {
            let (receiver, arguments) = (receiver.clone(), arguments.clone());
            self.conditionally(several, |linker| match &target.content {
                Content::Null => target.clone(),
                Content::Closure(closure) if closure.running.get() >= MAX_RECURSION => {
                    linker.cut_recursion(receiver.iter().chain(&arguments), Some(at))
                }
                Content::Closure(closure) => linker.call_closure(closure, receiver, arguments, expected),
                Content::Reference(reference) => linker.call_reference(reference, receiver, arguments, at),
                _ => linker.configure_with(&target, receiver.as_ref().or(arguments.first()), at).unwrap_or_else(|| {
                    let supplies = crate::koin::hole_reach(&target);
                    for input in receiver.iter().chain(&arguments) {
                        linker.note_escape(input, Some(at), supplies);
                    }
                    let ty = linker.type_of(&target);
                    target.derived(ty.signature().map_or(Type::UNRESOLVED, |(_, _, result)| result.clone()))
                }),
            })
        });
        Value::either(results.collect())
    }

    fn call_reference(
        &mut self,
        reference: &super::value::Reference<'a>,
        receiver: Option<Value<'a>>,
        arguments: Vec<Value<'a>>,
        at: &Location<'a>,
    ) -> Value<'a> {
        let mut values: Vec<_> = receiver.into_iter().chain(arguments).collect();
        if let Some(list) = reference.receiver.as_ref().filter(|_| is_named_for_adding(reference.name.as_str())) {
            self.add_unknown_item(list);
        }
        match self.referenced(reference) {
            Some((mut callee, unbound)) => {
                if unbound.is_some() && !values.is_empty() {
                    let slot = if callee.receivers.extension.is_some() {
                        &mut callee.receivers.extension
                    } else {
                        &mut callee.receivers.dispatch
                    };
                    *slot = Some(values.remove(0));
                }
                self.result_of(callee, values, Some(at.clone()))
            }
            None => match (self.referenced_result(reference), values.into_iter().next()) {
                ((_, Some(_)), Some(object)) => self.member_value(object, reference.name, &at.env),
                ((ty, _), Some(given)) => self.koin_reference(reference, &given).unwrap_or(Value::opaque(ty)),
                ((ty, _), None) => Value::opaque(ty),
            },
        }
    }

    /// `function(arguments)`, where the function is a value.
    pub(super) fn invoke(
        &mut self,
        function: &Value<'a>,
        mut receiver: Option<Value<'a>>,
        site: &CallSite<'a, '_>,
    ) -> Value<'a> {
        let operators = self.member_callees(function, name!("invoke"));
        if let Some(choice) = self.choose(operators, site) {
            return self.apply(choice, site);
        }
        let ty = self.type_of(function);
        let (wanted_receiver, parameters) =
            ty.signature().map_or((None, &[][..]), |(receiver, parameters, _)| (receiver, parameters));
        let passes_receiver =
            wanted_receiver.is_some() && receiver.is_none() && site.arguments.len() > parameters.len();
        let types = wanted_receiver.filter(|_| passes_receiver).into_iter().chain(parameters).cloned().map(Some);
        let mut arguments: Vec<_> = (site.arguments.iter().zip(types.chain(std::iter::repeat(None))))
            .map(|(argument, ty)| self.argument_value(site, &argument.value, &Expected::of(ty)))
            .collect();
        if passes_receiver {
            receiver = Some(arguments.remove(0));
        } else if receiver.is_none() && (wanted_receiver.is_some() || crate::koin::is_configuration(function)) {
            let mut implicit = site.env.receivers();
            receiver =
                implicit.find(|found| wanted_receiver.is_none_or(|wanted| found.ty.name() == wanted.name())).cloned();
            receiver = receiver.or_else(|| wanted_receiver.cloned().map(Value::opaque));
        }
        let result = self.call_value(function, receiver, arguments, &site.location(), site.expected);
        // The result has the type that the function is declared with, whatever the lambda makes.
        let is_declared = !matches!(&function.content, Content::Closure(closure) if closure.declared.is_none());
        let declared =
            ty.signature().map(|(_, _, result)| result.clone()).filter(|result| is_declared && result.is_known());
        if result.as_koin().is_some() { result } else { result.typed(declared) }
    }

    /// Evaluates the lambdas made since `since` that nothing has called, for the lookups and modules inside.
    pub fn walk_uncalled(&mut self, since: usize, timing: Timing) -> Vec<Value<'a>> {
        let mut results = Vec::new();
        while self.uncalled.len() > since {
            for closure in self.uncalled.split_off(since) {
                // The body of a module is evaluated when the module is loaded.
                let receiver = closure.declared.as_ref().and_then(|ty| ty.signature()?.0);
                let is_skipped = !self.has_local_code && closure.env.frame().skips(closure.span);
                if closure.called.get() || is_skipped || receiver.is_some_and(crate::koin::is_module_type) {
                    continue;
                }
                let ambient = Ambient {
                    timing: closure.ambient.timing.max(timing),
                    guarded: closure.ambient.guarded && timing != Timing::Later,
                    conditional: true,
                    quiet: false,
                };
                let (receiver, arguments) = self.unbound_inputs(&closure);
                let outer = self.walked.replace(closure.clone());
                results.push(
                    self.under(ambient, |linker| {
                        linker.call_closure(&closure, receiver, arguments, &Expected::default())
                    }),
                );
                self.walked = outer;
            }
        }
        results
    }

    /// The type of a lambda whose result settles a type parameter of the function type that it is given as.
    pub(super) fn lambda_type(&mut self, value: &Value<'a>, given_as: &Type<'a>) -> Option<Type<'a>> {
        let (Content::Closure(closure), Some((_, _, Type::Unknown(Gap::Variable(_))))) =
            (&value.content, given_as.signature())
        else {
            return None;
        };
        let mut parts = given_as.arguments().to_vec();
        *parts.last_mut()? = self.result_type_of(closure);
        Some(given_as.clone().with_arguments(parts))
    }

    pub(super) fn result_type_of(&mut self, closure: &Closure<'a>) -> Type<'a> {
        // Nested lambdas would otherwise be evaluated once for each way to get to them. Kotlin gives a lambda one
        // type whatever its locals hold, so only the frame's type arguments can change it.
        let key = (closure.span, std::ptr::from_ref(closure.env.frame()) as usize);
        if let Some((_, known)) = self.memo.lambda_results.get(&key) {
            return known.clone();
        }
        let (receiver, arguments) = self.unbound_inputs(closure);
        let result = self.quietly(|linker| linker.call_closure(closure, receiver, arguments, &Expected::default()));
        let ty = self.type_of(&result);
        self.memo.lambda_results.insert(key, (closure.env.clone(), ty.clone()));
        ty
    }

    fn unbound_inputs(&mut self, closure: &Closure<'a>) -> (Option<Value<'a>>, Vec<Value<'a>>) {
        match closure.declared.as_ref().and_then(Type::signature) {
            Some((receiver, parameters, _)) => (
                receiver.map(|ty| self.unbound(ty.clone())),
                parameters.iter().map(|ty| self.unbound(ty.clone())).collect(),
            ),
            // A library's lambda may have a receiver and an `it`, of which nothing is known.
            None => (closure.declared.clone().map(Value::foreign), vec![Value::foreign(Type::from_library())]),
        }
    }

    /// How many lambdas wait to be called, for [`Self::walk_uncalled`].
    pub fn uncalled_mark(&self) -> usize {
        self.uncalled.len()
    }
}
