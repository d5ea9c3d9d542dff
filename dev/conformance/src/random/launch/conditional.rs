//! `Part0` is defined in some arms of a condition, and needed outside it or in the same arms.

use super::condition::{Arms, Condition};
use super::{Draft, PARTS, block};

/// What the condition protects, on the way from `main` to the lookup of `Part0`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    Nothing,
    /// Nothing either, but the lookup is `getOrNull()`.
    OrNull,
    Lookup,
    Definition,
    Module,
    Request,
}

/// The statements in the module `base`, and in the block of `startKoin`.
#[derive(Default)]
struct Wiring {
    base: Vec<String>,
    start: Vec<String>,
}

impl Draft<'_> {
    pub(super) fn conditional_binding(&mut self) {
        use Guard::{Definition, Lookup, Module, Nothing, OrNull, Request};
        self.declare(PARTS);
        let condition = self.condition();
        let arms = self.some_arms(condition);
        let guard = self.pick(&[Nothing, Nothing, Nothing, Nothing, OrNull, Lookup, Definition, Module, Request]);
        let qualifier = self.pick(&["", "", "named(\"red\")"]);

        let mut wiring = Wiring { start: vec!["modules(base)".into()], ..Wiring::default() };
        let provider = format!("{}({qualifier}) {{ Part0() }}", self.pick(&["single", "factory"]));
        if self.percent(35) {
            wiring.base.push(condition.only_in(&arms, &provider));
        } else {
            self.module("providers", vec![provider]);
            self.load_only_in(condition, &arms, "providers", &mut wiring);
        }

        let lookup = format!("{}<Part0>({qualifier})", if guard == OrNull { "getOrNull" } else { "get" });
        let depth = self.dice.usize(usize::from(matches!(guard, Lookup | Definition | Module))..=2);
        let argument = if guard == Lookup { condition.choose(&arms, &lookup, "null") } else { lookup.clone() };
        let consumers = [self.definition(&format!("Part1({argument})")), self.definition("Part2(get())")];
        let consumers = &consumers[..depth];
        match guard {
            Definition => wiring.base.extend(consumers.iter().map(|one| condition.only_in(&arms, one))),
            Module => {
                self.module("consumers", consumers.to_vec());
                self.load_only_in(condition, &arms, "consumers", &mut wiring);
            }
            _ => wiring.base.extend_from_slice(consumers),
        }

        let request = if depth == 0 { format!("koin.{lookup}") } else { format!("koin.get<Part{depth}>()") };
        let is_guarded = matches!(guard, Definition | Module | Request);
        self.module("base", wiring.base);
        self.main.push(format!("val koin = startKoin {}.koin", block(&wiring.start).replace('\n', "\n    ")));
        self.main.push(if is_guarded { condition.only_in(&arms, &request) } else { request });
    }

    fn load_only_in(&mut self, condition: Condition, arms: &Arms, module: &str, wiring: &mut Wiring) {
        let call = |function: &str| condition.only_in(arms, &format!("{function}({module})"));
        let list = condition.choose(arms, &format!("listOf({module})"), "emptyList()");
        match self.dice.u8(..6) {
            0 => wiring.base.push(call("includes")),
            1 | 2 => wiring.start.push(call("modules")),
            3 => wiring.start.push(format!("modules({})", condition.choose(arms, module, "module { }"))),
            4 => wiring.start.push(format!("modules(buildList<org.koin.core.module.Module> {{ {} }})", call("add"))),
            _ => {
                self.declare(format!("fun {module}ToLoad() = {list}"));
                wiring.start.push(format!("modules({module}ToLoad())"));
            }
        }
    }
}
