//! The code in production sources that only tests and previews use.

use kotlin::semantics::Symbol;
use kotlin::syntax::{DeclarationKind, Modifiers};
use rustc_hash::FxHashSet;

use crate::build::is_test_declaration;
use crate::usages::Usages;

/// A test or a preview in production sources. A real screen can have `@Preview` too, and then other code uses it.
pub(crate) fn is_test_or_preview<'a>(symbol: &Symbol<'a>, usages: &mut Usages<'a>) -> bool {
    (symbol.is_test() || symbol.is_previewed()) && serves_only_tests(symbol, usages)
}

/// Whether every chain of users ends in a test or a preview, and there is one.
pub(crate) fn serves_only_tests<'a>(symbol: &Symbol<'a>, usages: &mut Usages<'a>) -> bool {
    const MAX_DECLARATIONS: usize = 2000;
    let (mut seen, mut pending) = (FxHashSet::from_iter([symbol.key()]), vec![symbol.clone()]);
    let mut has_test = false;
    while let Some(next) = pending.pop() {
        let is_test = next.is_test() || next.is_previewed();
        if seen.len() > MAX_DECLARATIONS || !(is_test || runs_only_by_name(&next, usages)) {
            return false;
        }
        let users = if next.is_test() { Vec::new() } else { usages.of(&next) };
        if users.is_empty() && !is_test {
            return false;
        }
        has_test |= is_test;
        pending.extend(users.into_iter().map(|usage| usage.user).filter(|user| seen.insert(user.key())));
    }
    has_test
}

/// Whether production code uses a declaration from outside it.
pub(crate) fn has_production_user<'a>(symbol: &Symbol<'a>, usages: &mut Usages<'a>) -> bool {
    let users = usages.of(symbol).into_iter().map(|usage| usage.user);
    users.filter(|user| user.outermost().key() != symbol.key()).any(|user| {
        let is_named_so = [&user, user.outermost()].iter().any(|it| is_test_declaration(it.name().as_str()));
        !is_named_so && !serves_only_tests(&user, usages)
    })
}

/// Neither a framework nor Swift can call it. Swift cannot call a composable.
fn runs_only_by_name(symbol: &Symbol, usages: &Usages) -> bool {
    let is_exported = || {
        let mut exported = usages.sources.layout.compilations.iter().filter(|compilation| compilation.is_exported);
        symbol.file().source_set.is_some_and(|set| exported.any(|compilation| compilation.source_sets.contains(&set)))
    };
    symbol.kind() == DeclarationKind::Function
        && symbol.name().as_str() != "main"
        && !symbol.has(Modifiers::OVERRIDE | Modifiers::OPERATOR)
        && (symbol.is_composable() || symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL) || !is_exported())
}
