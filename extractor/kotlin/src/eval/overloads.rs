//! Which of the repository's functions or constructors a call means.

use super::arguments::{CallSite, match_arguments};
use super::domain::Domain;
use super::interpreter::Interpreter;
use super::members::Member;
use super::{calls, members, names};
use crate::resolve::is_capitalized;
use crate::semantics::{
    Callee, Content, Expected, FilledParameter, Receivers, Reference, Symbol, Type, Value, owner_object,
};
use crate::syntax::{DeclarationKind, ExprKind, Modifiers};
use crate::{Name, name};

pub fn parameters_of_callee<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callee: &Callee<'a>,
) -> Vec<(Type<'a>, FilledParameter)> {
    let described = callee.parameters().iter().map(|parameter| {
        let ty = cx.resolver.header_type(&callee.symbol, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED);
        let ty = ty.substitute(&callee.receivers.bindings);
        let place = callee.symbol.file().place(parameter.name_span);
        let ty = if parameter.vararg { Type::generic(name!("kotlin.Array"), ty) } else { ty };
        (ty, FilledParameter { name: parameter.name, owner: callee.display_name(), place })
    });
    described.collect()
}

/// The overload that a call means.
pub(super) struct Overload<'a> {
    pub callee: Callee<'a>,
    /// The parameter that each argument fills.
    pub filled: Vec<usize>,
    /// Arguments for which other overloads fit as well and want another type.
    pub ambiguous: Vec<usize>,
}

/// The ways to call a class's name: its constructors, and its companion's or object's `invoke`.
pub fn constructors<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, class: Type<'a>) -> Vec<Callee<'a>> {
    let class = cx.resolver.apply_arguments(class, Vec::new());
    let Some(symbol) = class.symbol().cloned() else { return Vec::new() };
    let mut found = Vec::new();
    if symbol.kind() == DeclarationKind::Class {
        let mut declared = cx.resolver.own_members(&symbol, name!("<init>"));
        if declared.is_empty() {
            declared.push(symbol);
        }
        let constructs = Some(class.clone());
        let callee = |symbol| Callee { symbol, receivers: Receivers::default(), constructs: constructs.clone() };
        found.extend(declared.into_iter().map(callee));
    }
    let holder = names::class_value(cx, class);
    let operators = members::members_of(cx, &holder, name!("invoke"));
    found.extend(
        operators.into_iter().filter(|found| found.symbol.kind() == DeclarationKind::Function).map(member_callee),
    );
    found
}

/// The functions without a receiver, and the constructors, among some declarations.
pub(super) fn plain_callees<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, symbols: &[Symbol<'a>]) -> Vec<Callee<'a>> {
    let mut found = Vec::new();
    let mut has_class = false;
    for symbol in symbols {
        if symbol.is_classifier() && !std::mem::replace(&mut has_class, true) {
            found.extend(constructors(cx, Type::of(symbol)));
        } else if symbol.kind() == DeclarationKind::Function && symbol.declaration().receiver.is_none() {
            found.push(Callee::function(symbol));
        }
    }
    found
}

pub(super) fn member_callees<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    receiver: &Value<'a>,
    name: Name,
) -> Vec<Callee<'a>> {
    let mut found = Vec::new();
    for member in members::members_of(cx, receiver, name) {
        if member.symbol.is_classifier() {
            // An instance gives access to its inner classes only.
            let is_holder = member.dispatch.is_none()
                || member.symbol.parent().is_some_and(|parent| parent.kind() == DeclarationKind::Object);
            if is_holder || member.symbol.has(Modifiers::INNER) {
                found.extend(constructors(cx, Type::of(&member.symbol)));
            }
        } else if member.symbol.kind() == DeclarationKind::Function && member.symbol.declaration().receiver.is_none() {
            found.push(member_callee(member));
        }
    }
    found
}

/// The extension functions among some declarations that a value can be the receiver of, the certain ones first.
pub(super) fn extension_callees<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    symbols: &[Symbol<'a>],
    receiver: &Value<'a>,
) -> Vec<Callee<'a>> {
    let mut found = Vec::new();
    for symbol in symbols.iter().filter(|symbol| symbol.kind() == DeclarationKind::Function) {
        if let Some((bindings, is_certain)) = accepts_receiver(cx, symbol, receiver) {
            let receivers = Receivers { dispatch: owner_object(symbol), extension: Some(receiver.clone()), bindings };
            found.push((is_certain, Callee { symbol: symbol.clone(), receivers, constructs: None }));
        }
    }
    found.sort_by_key(|(is_certain, _)| !is_certain);
    found.into_iter().map(|(_, callee)| callee).collect()
}

/// If an extension may apply to a value: the type arguments that follow, and whether it certainly does.
pub(super) fn accepts_receiver<'a, D: Domain<'a>>(
    cx: &mut Interpreter<'a, D>,
    extension: &Symbol<'a>,
    receiver: &Value<'a>,
) -> Option<(Vec<(Name, Type<'a>)>, bool)> {
    let wanted = cx.resolver.header_type(extension, extension.declaration().receiver.as_deref())?;
    let actual = cx.type_of(receiver);
    let is_class_name = matches!(&receiver.content, Content::Static(class) if class.symbol().is_some_and(|class| class.companion().is_none()));
    let fits = cx.resolver.is_assignable(&actual, &wanted);
    // The domain's classes are final, so they are what they are.
    let is_final = receiver.as_domain().is_some() || (D::FRAMEWORK.is_final)(&wanted);
    let is_other_class = fits.is_none() && actual.is_known() && wanted.is_known() && !wanted.is(name!("kotlin.Any"));
    // What a library gives is none of the repository's classes, unless one went in.
    let has_own_classes = || {
        let mut classes = Vec::new();
        actual.collect_own_classes(&mut classes);
        !classes.is_empty()
    };
    let is_from_library =
        matches!(receiver.content, Content::Static(_) | Content::Package(_)) || actual.library().is_some();
    if fits.is_none() && is_from_library && wanted.symbol().is_some() && !has_own_classes() {
        return None;
    }
    if fits == Some(false) || is_class_name || (is_final && is_other_class) {
        return None;
    }
    let mut bindings = Vec::new();
    cx.resolver.infer(&wanted, &actual, &mut bindings);
    Some((bindings, fits.is_some()))
}

pub(super) fn choose<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    callees: Vec<Callee<'a>>,
    site: &CallSite<'a, '_>,
) -> Option<Overload<'a>> {
    let mut fitting: Vec<_> = (callees.into_iter())
        .filter(|callee| {
            callee.constructs.is_some()
                || site.type_arguments.len() <= callee.symbol.declaration().type_parameters.len()
        })
        .filter_map(|callee| {
            // Defaults stand in the declaration that is overridden or expected.
            let inherits_defaults = callee.symbol.has(Modifiers::ACTUAL | Modifiers::OVERRIDE | Modifiers::BROKEN);
            let filled = match_arguments(site.arguments, callee.parameters(), inherits_defaults)?;
            Some(Overload { callee, filled, ambiguous: Vec::new() })
        })
        .collect();
    fitting.retain(|choice| references_fit(cx, choice, site));
    if fitting.len() > 1 {
        fitting = best_fitting(cx, fitting, site);
    }
    let mut others = fitting.into_iter();
    let mut chosen = others.next()?;
    for other in others.filter(|other| !other.callee.symbol.is_expected()) {
        let is_overridden =
            other.callee.symbol.parent().map(Symbol::key) != chosen.callee.symbol.parent().map(Symbol::key);
        for position in (0..site.arguments.len()).filter(|_| !is_overridden) {
            if wanted_type(cx, &chosen, position).name() != wanted_type(cx, &other, position).name() {
                chosen.ambiguous.push(position);
            }
        }
    }
    Some(chosen)
}

/// Whether each `::name` among the arguments takes as many values as its parameter's function type has.
fn references_fit<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    choice: &Overload<'a>,
    site: &CallSite<'a, '_>,
) -> bool {
    site.arguments.iter().enumerate().all(|(position, argument)| {
        let ExprKind::Reference { receiver: None, name } = argument.value.kind else { return true };
        let reference = Reference { receiver: None, name, location: site.env.at(argument.value.span) };
        let wanted = wanted_type(cx, choice, position);
        // Only a constructor's name is sure to have no other meaning in a library.
        !is_capitalized(name)
            || wanted.function_shape().is_none()
            || calls::may_take(cx, &reference, wanted.arguments().len() - 1)
    })
}

fn wanted_type<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, choice: &Overload<'a>, position: usize) -> Type<'a> {
    let parameter = &choice.callee.parameters()[choice.filled[position]];
    cx.resolver.header_type(&choice.callee.symbol, parameter.declared_type.as_ref()).unwrap_or(Type::UNRESOLVED)
}

/// The overloads that the arguments' types fit best, and of those the ones that use the fewest defaults.
pub(super) fn best_fitting<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    mut choices: Vec<Overload<'a>>,
    site: &CallSite<'a, '_>,
) -> Vec<Overload<'a>> {
    let types: Vec<_> = (site.arguments.iter())
        .map(|argument| {
            let is_lambda = matches!(argument.value.kind, ExprKind::Lambda(_));
            let value =
                (!is_lambda && !argument.spread).then(|| cx.delayed(&argument.value, site.env, Expected::default()));
            (is_lambda, value.map_or(Type::UNRESOLVED, |value| cx.type_of(&value)))
        })
        .collect();
    let mut scores = Vec::new();
    for choice in &choices {
        let mut fit = 0;
        for (position, (is_lambda, ty)) in types.iter().enumerate() {
            let wanted = wanted_type(cx, choice, position);
            fit += match cx.resolver.is_assignable(ty, &wanted) {
                _ if *is_lambda => i32::from(wanted.function_shape().is_some()),
                Some(true) => 1 + i32::from(ty.name() == wanted.name()),
                Some(false) => -1000,
                None => 0,
            };
        }
        let symbol = &choice.callee.symbol;
        let is_accessible = !symbol.has(Modifiers::PRIVATE)
            || symbol.outermost().key() == site.env.frame().symbol.outermost().key()
            || symbol.parent().is_none();
        let parameters = choice.callee.parameters();
        let defaults = parameters.len().saturating_sub(site.arguments.len())
            + usize::from(parameters.iter().any(|found| found.vararg));
        scores.push((is_accessible, fit, std::cmp::Reverse(defaults)));
    }
    let best = scores.iter().max().copied();
    let mut scores = scores.into_iter();
    choices.retain(|_| scores.next() == best);
    choices
}

fn member_callee(member: Member<'_>) -> Callee<'_> {
    let receivers = Receivers { dispatch: member.dispatch, extension: None, bindings: member.bindings };
    Callee { symbol: member.symbol, receivers, constructs: None }
}
