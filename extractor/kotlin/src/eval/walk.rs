//! Evaluates a declaration's code once, with nothing known of its callers.

use super::arguments::match_arguments;
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::{closures, control, inlining, objects};
use crate::name;
use crate::semantics::{
    Env, Execution, Expected, FilledParameter, Frame, Purpose, Receivers, Symbol, Timing, Type, Value, written_name,
};
use crate::syntax::{Code, DeclarationKind, Modifiers, Span, Supertype};

/// With `triggers`, the sorted offsets of the words that matter, statements without one are skipped.
/// Gives the names of the calls that were evaluated, and the lambdas that are left for whoever uses them.
pub fn walk<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    symbol: &Symbol<'a>,
    triggers: Option<Vec<u32>>,
) -> Vec<Span> {
    let frame = Frame { purpose: Purpose::Walk, caller: Some(symbol.clone()), triggers, ..Frame::inert(symbol) };
    let env = objects::body_env(cx, symbol, frame, &Receivers::default());
    cx.has_local_code = false;
    run_declaration(cx, symbol, env);
    closures::walk_uncalled(cx, 0, Timing::Later);
    walk_uncalled_locals(cx, 0);
    std::mem::take(&mut cx.evaluated)
}

/// Runs a base class's member on an object of a subclass, and on that subclass's behalf.
pub fn run_inherited<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, member: &Symbol<'a>, subclass: &Symbol<'a>) {
    let this = Value::object(subclass, Some(Vec::new()));
    let frame = Frame { caller: Some(subclass.clone()), ..Frame::inert(member) };
    let mut env =
        objects::body_env(cx, member, frame, &Receivers { dispatch: Some(this.clone()), ..Receivers::default() });
    if let Some(base) = member.parent().filter(|_| member.kind() != DeclarationKind::Function) {
        env = objects::with_constructor_parameters(cx, env, base, Some(&this));
    }
    let env = inlining::with_arguments(cx, member, member, &[], env);
    walk_code(cx, member, member.declaration().body.as_ref(), &env, &Expected::default());
    closures::walk_uncalled(cx, 0, Timing::Later);
    walk_uncalled_locals(cx, 0);
}

/// Evaluates each piece of a declaration's code with nothing known of its caller.
fn run_declaration<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, symbol: &Symbol<'a>, mut env: Env<'a>) {
    let declaration = symbol.declaration();
    let sees_constructor = match symbol.kind() {
        DeclarationKind::Property | DeclarationKind::Initializer => symbol.parent(),
        _ => Some(symbol).filter(|symbol| symbol.is_class()),
    };
    if let Some(class) = sees_constructor {
        env = objects::with_constructor_parameters(cx, env, class, None);
    }
    for parameter in &declaration.parameters {
        let value = match symbol.kind() {
            DeclarationKind::Constructor => Value::opaque(cx.resolver.parameter_type(parameter, &env)),
            _ => objects::unbound_parameter(cx, parameter, &env),
        };
        let owner = symbol.parent().filter(|_| symbol.kind() == DeclarationKind::Constructor).unwrap_or(symbol).name();
        let fills = FilledParameter { name: parameter.name, owner, place: symbol.file().place(parameter.name_span) };
        let expected = Expected { ty: Some(value.ty.clone()), parameter: Some(fills) };
        // A default runs only for callers that leave it out.
        cx.at_time(Timing::Unknown, |cx| walk_code(cx, symbol, parameter.default.as_ref(), &env, &expected));
        env = env.with_local(parameter.name, value);
    }
    for supertype in &declaration.supertypes {
        walk_supertype(cx, symbol, supertype, &env);
    }
    let declared =
        Expected::of(declaration.declared_type.as_ref().map(|written| cx.resolver.resolve_type(written, &env)));
    let declared =
        if declared.ty.is_none() && symbol.has(Modifiers::OVERRIDE) { overridden_type(cx, symbol) } else { declared };
    walk_code(cx, symbol, declaration.body.as_ref(), &env, &declared);
    walk_code(cx, symbol, declaration.delegate.as_deref(), &env, &declared.map(|ty| Some(Type::lazy(ty.clone()))));
    cx.at_time(Timing::Later, |cx| {
        walk_code(cx, symbol, declaration.getter.as_deref(), &env, &declared);
        walk_code(cx, symbol, declaration.setter.as_deref(), &env, &Expected::default());
    });
}

/// The type of the member that one with an inferred type overrides, which gives a lambda its receiver.
fn overridden_type<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, member: &Symbol<'a>) -> Expected<'a> {
    let inherited =
        member.parent().map(|class| cx.resolver.members_named(&Type::of(class), member.name())).unwrap_or_default();
    let mut types = inherited
        .iter()
        .filter_map(|(found, _)| cx.resolver.header_type(found, found.declaration().declared_type.as_ref()));
    Expected::of(types.find(|ty| ty.function_shape().is_some()))
}

fn walk_code<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    symbol: &Symbol<'a>,
    code: Option<&'a Code>,
    env: &Env<'a>,
    expected: &Expected<'a>,
) {
    if let Some(code) = code.filter(|code| !env.frame().skips(code.span)) {
        control::run_code(cx, symbol, code, env, expected);
    }
}

fn walk_supertype<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    symbol: &Symbol<'a>,
    supertype: &'a Supertype,
    env: &Env<'a>,
) {
    let arguments = supertype.arguments.as_deref().unwrap_or_default();
    if arguments.is_empty() && supertype.delegate.is_none() {
        return;
    }
    let class = match (symbol.kind(), symbol.parent()) {
        (DeclarationKind::Constructor, Some(class)) if written_name(&supertype.name) == "super" => {
            cx.resolver.direct_supertypes(class).into_iter().next().unwrap_or(Type::UNRESOLVED)
        }
        (DeclarationKind::Constructor | DeclarationKind::EnumEntry, Some(class)) => Type::of(class),
        _ => cx.resolver.resolve_type(&supertype.name, env),
    };
    let constructors = class.symbol().map(|class| cx.resolver.own_members(class, name!("<init>"))).unwrap_or_default();
    let others = constructors.iter().filter(|found| found.key() != symbol.key());
    let fitting =
        others.filter_map(|found| Some((found, match_arguments(arguments, &found.declaration().parameters, true)?)));
    let constructor = fitting.min_by_key(|(found, _)| found.declaration().parameters.len());
    for (position, argument) in arguments.iter().enumerate() {
        let expected = constructor.as_ref().and_then(|(constructor, filled)| {
            let parameter = &constructor.declaration().parameters[filled[position]];
            let ty =
                cx.resolver.header_type(constructor, parameter.declared_type.as_ref())?.substitute(&class.bindings());
            let place = constructor.file().place(parameter.name_span);
            Some(Expected {
                ty: Some(ty),
                parameter: Some(FilledParameter { name: parameter.name, owner: class.symbol()?.name(), place }),
            })
        });
        walk_code(
            cx,
            symbol,
            Some(&argument.value),
            env,
            &expected.unwrap_or_else(|| Expected::of(Some(Type::from_library()))),
        );
    }
    walk_code(cx, symbol, supertype.delegate.as_ref(), env, &Expected::of(Some(class)));
}

/// Evaluates a local class or an object expression where it stands. A local function waits for its callers.
pub(super) fn walk_local<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, symbol: &Symbol<'a>) {
    let Some(captured) = symbol.outermost().captured() else { return };
    if cx.execution.speculative || captured.frame().skips(symbol.declaration().span) {
        return;
    }
    if symbol.kind() == DeclarationKind::Function && symbol.parent().is_none() {
        cx.has_local_code = true;
        cx.local_functions.push((symbol.clone(), cx.execution));
        return;
    }
    let is_method = symbol.kind() == DeclarationKind::Function;
    let execution = Execution {
        conditional: true,
        timing: if is_method { Timing::Later } else { cx.execution.timing },
        ..cx.execution
    };
    let env = objects::body_env(cx, symbol, Frame::inert(symbol), &Receivers::default());
    cx.under(execution, |cx| run_declaration(cx, symbol, env));
    for member in symbol.members() {
        walk_local(cx, &member);
    }
}

/// Evaluates the local functions declared since `since` with no known caller.
pub(super) fn walk_uncalled_locals<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, since: usize) {
    while cx.local_functions.len() > since
        && let Some((function, execution)) = cx.local_functions.pop()
    {
        if cx.called_locals.contains(&function.key()) {
            continue;
        }
        // It may call the code that declares it.
        cx.deeper(Some(function.key()), |cx| {
            let waiting = cx.local_functions.len();
            let env = objects::body_env(cx, &function, Frame::inert(&function), &Receivers::default());
            let execution = Execution { timing: Timing::Unknown, conditional: true, ..execution };
            cx.under(execution, |cx| run_declaration(cx, &function, env));
            closures::walk_uncalled(cx, 0, Timing::Later);
            walk_uncalled_locals(cx, waiting);
            Value::unit()
        });
    }
}
