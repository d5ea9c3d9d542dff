//! Calling the repository's functions: at once where they act on Koin, and otherwise only if the result is needed.

use super::collections::makes_mutable;
use super::control::MAX_RECURSION;
use super::objects::{Receivers, with_context};
use super::overloads::Choice;
use super::symbol::written_name;
use super::thunks::{Work, thunk};
use super::wrappers::is_helper;
use super::{
    CallSite, Callee, Content, Env, Expected, Frame, Gap, Item, Linker, Location, Purpose, Symbol, Timing, Type, Value,
};
use crate::koin::KoinValue;
use crate::syntax::{ExprKind, Modifiers, TypeRef};
use crate::{FilledParameter, Name, name};

/// A call with its arguments evaluated.
pub(super) struct Invocation<'a> {
    callee: Callee<'a>,
    /// By parameter, and then by context parameter. `None` leaves the default.
    arguments: Vec<Option<Value<'a>>>,
    from: Option<Location<'a>>,
    expected: Expected<'a>,
    /// `super.f()`, which no override replaces.
    is_direct: bool,
}

impl<'a> Invocation<'a> {
    pub fn inputs(&self) -> impl Iterator<Item = &Value<'a>> {
        self.callee.receivers.extension.iter().chain(self.arguments.iter().flatten())
    }

    /// Whether the function is given a list of modules that it may add to.
    fn fills_list(&self) -> bool {
        let (file, declaration) = (self.callee.symbol.file(), self.callee.symbol.declaration());
        let is_module_list =
            |written: &TypeRef| makes_mutable(written_name(written)) && file.mentions(written.span, "Module");
        self.inputs().any(|input| matches!(input.content, Content::List(_)))
            && declaration.input_types().any(is_module_list)
    }
}

impl<'a> Linker<'a> {
    pub(super) fn apply(&mut self, choice: Choice<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        let Choice { mut callee, filled, ambiguous } = choice;
        self.bind_type_arguments(&mut callee, site);
        let mut arguments = vec![None; callee.parameters().len()];
        let waiting = self.uncalled.len();
        for (position, (argument, &index)) in site.arguments.iter().zip(&filled).enumerate() {
            let parameter = &callee.parameters()[index];
            let pattern =
                self.header_type(&callee.symbol, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED);
            let ty = if ambiguous.contains(&position) {
                Type::UNRESOLVED
            } else {
                pattern.substitute(&callee.receivers.bindings)
            };
            let place = callee.symbol.file().place(parameter.name_span);
            let fills = FilledParameter { name: parameter.name, owner: callee.display_name(), place };
            let value = self.argument_value(site, &argument.value, &Expected { ty: Some(ty), parameter: Some(fills) });
            if pattern.has_variable() {
                let unsettled = pattern.substitute(&callee.receivers.bindings);
                let actual = self.lambda_type(&value, &unsettled).unwrap_or_else(|| self.type_of(&value));
                self.infer(&pattern, &actual, &mut callee.receivers.bindings);
            }
            arguments[index] = Some(match parameter.vararg {
                true => self.with_vararg(
                    arguments[index].take(),
                    value,
                    argument.spread || argument.name.is_some(),
                    &pattern,
                ),
                false => value,
            });
        }
        arguments.extend(self.contexts_for(&callee.symbol, site.env));
        let is_direct = site.receiver.is_some_and(|receiver| matches!(receiver.kind, ExprKind::Super));
        // A constructor keeps its lambdas, and a function may call them whenever it likes.
        let timing = match callee.constructs {
            Some(_) => Timing::Later,
            None if callee.symbol.has(Modifiers::INLINE) => Timing::Now,
            None => Timing::Unknown,
        };
        let from = Some(site.location());
        let result =
            self.start_call(Invocation { callee, arguments, from, expected: site.expected.clone(), is_direct });
        self.walk_uncalled(waiting, timing);
        result
    }

    fn bind_type_arguments(&mut self, callee: &mut Callee<'a>, site: &CallSite<'a, '_>) {
        let generic = callee.constructs.as_ref().and_then(Type::symbol).unwrap_or(&callee.symbol).clone();
        let parameters = &generic.declaration().type_parameters;
        if parameters.is_empty() {
            return;
        }
        let mut bindings: Vec<_> = (parameters.iter().enumerate())
            .filter_map(|(index, parameter)| Some((parameter.name, self.type_argument(site, index)?)))
            .collect();
        bindings.append(&mut callee.receivers.bindings);
        let result = match &callee.constructs {
            Some(class) if class.arguments().is_empty() => Some(own_type(&generic)),
            Some(class) => {
                bindings.extend(class.bindings());
                None
            }
            None => self.header_type(&generic, generic.declaration().declared_type.as_ref()),
        };
        // Arguments say more than the expected type does, so it only settles what none of them mentions.
        if let Some((result, wanted)) = result.zip(site.expected.known()) {
            let result = wanted.name().and_then(|name| self.upcast(&result, name)).unwrap_or(result);
            self.infer(&result, wanted, &mut bindings);
        }
        callee.receivers.bindings = bindings;
    }

    fn with_vararg(
        &mut self,
        so_far: Option<Value<'a>>,
        value: Value<'a>,
        spread: bool,
        element: &Type<'a>,
    ) -> Value<'a> {
        let list =
            so_far.unwrap_or_else(|| Value::list(Type::generic(name!("kotlin.Array"), element.clone()), Vec::new()));
        let items = if spread { self.items(&value) } else { vec![Item::certain(value)] };
        if let Content::List(all) = &list.content {
            all.borrow_mut().extend(items);
        }
        list
    }

    /// The result of a call whose arguments are values already.
    pub fn result_of(&mut self, callee: Callee<'a>, values: Vec<Value<'a>>, from: Option<Location<'a>>) -> Value<'a> {
        let mut arguments: Vec<_> = values.into_iter().map(Some).collect();
        arguments.resize(callee.parameters().len(), None);
        self.start_call(Invocation { callee, arguments, from, expected: Expected::default(), is_direct: false })
    }

    fn start_call(&mut self, invocation: Invocation<'a>) -> Value<'a> {
        let Callee { symbol, receivers, constructs } = &invocation.callee;
        if let Some(class) = constructs.as_ref().filter(|class| class.symbol().is_none()) {
            return Value::foreign(class.clone());
        }
        if let Some(class) = constructs.as_ref().and_then(Type::symbol) {
            // An object that is given a module may fill it at any time.
            for module in invocation.inputs().filter(|input| matches!(input.as_koin(), Some(KoinValue::Builder(_)))) {
                self.note_escape(module, invocation.from.as_ref(), "anything");
            }
            let is_primary = symbol.has(Modifiers::PRIMARY) || symbol.is_class();
            let arguments =
                if is_primary { invocation.arguments.clone() } else { vec![Some(Value::UNRESOLVED); MAX_PARAMETERS] };
            return Value::object(class, Some(arguments)).typed(Some(own_type(class).substitute(&receivers.bindings)));
        }
        let declaration = symbol.declaration();
        let declared = match self.header_type(symbol, declaration.declared_type.as_ref()) {
            Some(declared) => Some(declared.substitute(&receivers.bindings)),
            None => declaration.body.as_ref().is_none_or(|body| body.is_block).then(|| Value::unit().ty),
        };
        // A type argument that was not inferred may still show in what the body returns.
        let declared = declared.filter(|ty| !matches!(ty, Type::Unknown(Gap::Variable(_))));
        if invocation.fills_list() || (!self.ambient.quiet && self.acts_on_koin(&invocation)) {
            let result = self.run_call(invocation);
            return if result.as_koin().is_some() { result } else { result.typed(declared) };
        }
        thunk(Work::Call(invocation), declared)
    }

    fn acts_on_koin(&mut self, invocation: &Invocation<'a>) -> bool {
        let symbol = &invocation.callee.symbol;
        symbol.captured().is_some()
            || self.chain.contains_key(&symbol.key())
            || (symbol.is_open() && self.chain_overrides.contains(&symbol.name()))
            || invocation.inputs().any(crate::koin::is_acted_on)
            || (is_helper(symbol) && symbol.file().relevance.is_some())
            || self.is_wrapper(symbol)
            || self.loads_argument(symbol, invocation)
    }

    pub(super) fn run_call(&mut self, invocation: Invocation<'a>) -> Value<'a> {
        let Callee { symbol, receivers, .. } = &invocation.callee;
        if invocation.is_direct {
            return self.run_function(symbol, receivers, &invocation);
        }
        self.for_each_receiver(symbol, receivers.clone(), |linker, target, receivers| {
            linker.run_function(target, receivers, &invocation)
        })
    }

    fn run_function(
        &mut self,
        function: &Symbol<'a>,
        receivers: &Receivers<'a>,
        invocation: &Invocation<'a>,
    ) -> Value<'a> {
        let Some(body) = &function.declaration().body else {
            for input in invocation.inputs() {
                self.note_escape(input, invocation.from.as_ref(), "anything");
            }
            return Value::UNRESOLVED;
        };
        // A delayed call runs after its caller has returned, so recursion shows only in the calls that led here.
        let callers = std::iter::successors(invocation.from.as_ref(), |from| from.env.frame().called_from.as_ref());
        if callers.filter(|from| from.env.frame().symbol.key() == function.key()).count() >= MAX_RECURSION {
            return self.cut_recursion(invocation.inputs(), invocation.from.as_ref());
        }
        if !self.ambient.quiet {
            self.drafts.called_locals.insert(function.key());
            self.chain.entry(function.key()).and_modify(|is_run| *is_run = true);
        }
        let frame = self.frame_for(function, invocation);
        let mut is_entered = false;
        let result = self.deeper(Some(function.key()), |linker| {
            is_entered = true;
            let env = linker.body_env(function, frame, receivers);
            let env = linker.with_arguments(function, &invocation.callee.symbol, &invocation.arguments, env);
            let declared =
                function.declaration().declared_type.as_ref().map(|written| linker.resolve_type(written, &env));
            let expected = declared.map_or_else(
                || invocation.expected.clone(),
                |declared| Expected {
                    ty: Some(declared).filter(Type::is_known).or(invocation.expected.ty.clone()),
                    ..invocation.expected
                },
            );
            let result = linker.run_code(function, body, &env, &expected);
            linker.seen_from_outside(function, result)
        });
        if is_entered { result } else { self.cut_recursion(invocation.inputs(), invocation.from.as_ref()) }
    }

    /// The result of a call that is not followed again. It might have added more to the module that it fills.
    pub(super) fn cut_recursion<'v>(
        &mut self,
        inputs: impl Iterator<Item = &'v Value<'a>>,
        from: Option<&Location<'a>>,
    ) -> Value<'a>
    where
        'a: 'v,
    {
        for module in inputs.filter(|input| input.ty.simple_name() == "Module") {
            self.note_escape(module, from, "repository");
        }
        Value { ty: Type::UNRESOLVED, content: Content::Absent }
    }

    fn frame_for(&mut self, function: &Symbol<'a>, invocation: &Invocation<'a>) -> Frame<'a> {
        let mut frame = Frame { purpose: Purpose::Run, called_from: invocation.from.clone(), ..Frame::inert(function) };
        let is_wrapper = self.is_wrapper(function) || self.loads_argument(function, invocation);
        if let Some(from) = invocation.from.as_ref().filter(|_| is_wrapper || is_helper(function)) {
            frame.caller = from.env.frame().caller.clone();
            frame.definition = crate::koin::enclosing_definition(&from.env);
            frame.stand_in = is_wrapper.then(|| from.reported());
        }
        frame
    }

    /// Binds a function's parameters. `declared` is the overridden function that the call named.
    pub(super) fn with_arguments(
        &mut self,
        function: &Symbol<'a>,
        declared: &Symbol<'a>,
        arguments: &[Option<Value<'a>>],
        mut env: Env<'a>,
    ) -> Env<'a> {
        for (index, parameter) in function.declaration().parameters.iter().enumerate() {
            let ty = self.parameter_type(parameter, &env);
            let value = match (arguments.get(index).cloned().flatten(), &parameter.default) {
                (Some(value), _) if parameter.vararg || value.as_koin().is_some() => value,
                (Some(value), _) => value.typed(Some(ty).filter(Type::is_known)),
                (None, Some(default)) if is_helper(function) => {
                    self.run_code(function, default, &env, &Expected::of(Some(ty.clone()))).typed(Some(ty))
                }
                (None, Some(default)) => self.delayed_code(function, default, &env, &ty).typed(Some(ty)),
                (None, None) if parameter.vararg => Value::list(Type::generic(name!("kotlin.Array"), ty), Vec::new()),
                (None, None) => self.inherited_default(function, declared, index, &ty).typed(Some(ty)),
            };
            env = env.with_local(parameter.name, value);
        }
        let contexts = arguments.iter().skip(function.declaration().parameters.len());
        for (parameter, given) in function.declaration().context_parameters.iter().zip(contexts) {
            env = given.iter().fold(env, |env, given| with_context(&env, parameter, given.clone()));
        }
        env
    }

    fn inherited_default(
        &mut self,
        function: &Symbol<'a>,
        declared: &Symbol<'a>,
        index: usize,
        ty: &Type<'a>,
    ) -> Value<'a> {
        let source = if function.has(Modifiers::ACTUAL) { self.counterpart(function) } else { Some(declared.clone()) };
        let default = source.as_ref().and_then(|source| source.declaration().parameters.get(index)?.default.as_ref());
        let Some((source, default)) = source.zip(default) else { return Value::UNRESOLVED };
        let env = self.body_env(&source, Frame::inert(&source), &Receivers::default());
        self.delayed_code(&source, default, &env, ty)
    }
}

/// Stands for the parameters of a primary constructor that a secondary one fills in its own way.
const MAX_PARAMETERS: usize = 64;

/// A class with its own type parameters as arguments.
fn own_type<'a>(class: &Symbol<'a>) -> Type<'a> {
    let variable = |name: Name| Type::Unknown(Gap::Variable(name));
    Type::of(class)
        .with_arguments(class.declaration().type_parameters.iter().map(|parameter| variable(parameter.name)).collect())
}
