//! The arms of `if` and `when` under which a definition is made or a module is included.

use kotlin::eval;
use kotlin::semantics::{Condition, Symbol};

use super::domain::Extractor;
use crate::{Fact, Name, fact, name};

/// An include whose facts wait until its `if` or `when` has been evaluated to the end.
pub(super) struct ConditionalInclude {
    pub body: Name,
    pub position: i32,
    pub condition: Condition,
}

pub(super) fn write_includes(cx: &mut Extractor) {
    for ConditionalInclude { body, position, condition } in std::mem::take(&mut cx.domain.conditional_includes) {
        write(cx, condition, |test, arm| fact!(IncludedIf { body, position, test, arm }));
    }
}

pub(super) fn write_definition(cx: &mut Extractor, definition: Name, condition: Condition) {
    write(cx, condition, |test, arm| fact!(DefinedIf { definition, test, arm }));
}

/// Whether a declaration calls `startKoin`, and so runs whichever way conditions fall.
pub(super) fn starts_koin(symbol: &Symbol) -> bool {
    let file = symbol.file();
    !file.imported(name!("startKoin")).is_empty() && file.mentions(symbol.declaration().span, "startKoin")
}

fn write(cx: &mut Extractor, condition: Condition, requires: impl Fn(Name, i32) -> Fact) {
    for taken in eval::arms_of(cx, condition) {
        let test = Name::new(&taken.test);
        cx.domain.add(requires(test, taken.arm as i32));
        for (arm, text) in taken.outcomes {
            cx.domain.add(fact!(Outcome { test, arm: arm as i32, text: Name::new(&text) }));
        }
    }
}
