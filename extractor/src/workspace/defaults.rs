//! Whether a parameter's default value ever runs.

use kotlin::semantics::{Symbol, written_name};
use kotlin::syntax::{Call, DeclarationKind, Expr, ExprKind, Language, Modifiers, Span};

use crate::Name;
use crate::usages::Usages;

/// The position of the parameter whose default value holds a span.
pub(super) fn parameter_around(function: &Symbol, span: Span) -> Option<usize> {
    let holds = |default: Span| default.start <= span.start && span.end <= default.end;
    let mut parameters = function.declaration().parameters.iter();
    parameters.position(|parameter| parameter.default.as_ref().is_some_and(|default| holds(default.span)))
}

/// Whether a function or a constructor has callers, and each is seen to pass a parameter.
pub(super) fn is_always_passed<'a>(function: &Symbol<'a>, position: usize, usages: &mut Usages<'a>) -> bool {
    let is_constructor = function.kind() == DeclarationKind::Constructor;
    let called = function.parent().filter(|_| is_constructor).unwrap_or(function);
    let mut found = usages.of(called);
    // A class is also named as a type, which constructs nothing.
    found.retain(|it| it.is_in_code || !it.user.declaration().supertypes.is_empty());
    let parameters = &function.declaration().parameters;
    let passes = |call: &Call| {
        call.arguments.iter().enumerate().any(|(index, argument)| match argument.name {
            Some(name) => name == parameters[position].name,
            None if argument.trailing => position + 1 == parameters.len(),
            None => index == position && !parameters[..position].iter().any(|it| it.vararg),
        })
    };
    let mentions_in = |user: &Symbol<'a>| {
        let mut mentions = Vec::new();
        user.declaration()
            .codes()
            .for_each(|code| mentions_of(called.name(), user.file().source.parse(code), &mut mentions));
        mentions
    };
    let is_called_in = |user: &Symbol<'a>| !mentions_in(user).is_empty();
    let is_passing = |user: &Symbol<'a>| {
        let (source, mentions) = (&user.file().source, mentions_in(user));
        source.language == Language::Kotlin
            && (!mentions.is_empty() || (is_constructor && user.declaration().supertypes.is_empty()))
            && source.imports.iter().all(|import| import.alias.is_none() || import.name != Some(called.name()))
            && mentions.iter().all(|mention| mention.as_call().is_some_and(passes))
    };
    // An operator is called without its name, and an annotated class by generated code.
    let is_called_unseen =
        called.has(Modifiers::OPERATOR) || (is_constructor && !called.declaration().annotations.is_empty());
    !is_called_unseen && found.iter().any(|it| is_called_in(&it.user)) && found.iter().all(|it| is_passing(&it.user))
}

fn mentions_of<'e>(name: Name, expression: &'e Expr, found: &mut Vec<&'e Expr>) {
    match &expression.kind {
        ExprKind::Call(call) if call.name == name => found.push(expression),
        // The compiler plugin's `single<T>()` constructs its type argument.
        ExprKind::Call(call)
            if call.arguments.is_empty()
                && !matches!(call.name.as_str(), "get" | "inject")
                && call.type_arguments.iter().any(|it| written_name(it) == name.as_str()) =>
        {
            found.push(expression)
        }
        ExprKind::Reference { name: referenced, .. } if *referenced == name => found.push(expression),
        // Their code is not among the children, and may call anything.
        ExprKind::Declaration(_) | ExprKind::Object(_) | ExprKind::Unparsed => found.push(expression),
        _ => {}
    }
    expression.children().into_iter().for_each(|child| mentions_of(name, child, found));
}
