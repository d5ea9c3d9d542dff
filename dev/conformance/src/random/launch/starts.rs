//! A lookup before the start, a second start, and a global lookup beside an isolated container, each with its near misses.

use super::Draft;

const START: &str = "startKoin { modules(base) }";
const ISOLATED: &str = "koinApplication { modules(base) }";

/// A use of `Part0`: a statement that prepares it, and one that finishes it. Either may make the lookup.
struct Use {
    prepare: String,
    finish: String,
}

impl Draft<'_> {
    pub(super) fn starts(&mut self) {
        self.declare("class Part0");
        let provider = self.definition("Part0()");
        self.module("base", vec![provider]);
        match self.dice.u8(..3) {
            0 => self.lookup_around_the_start(),
            1 => self.two_starts(),
            _ => self.isolated_container(),
        }
    }

    fn lookup_around_the_start(&mut self) {
        let Use { prepare, finish } = self.global_use();
        let start = self.start();
        self.main = vec![prepare, finish];
        self.main.insert(self.dice.usize(..=2), start);
    }

    fn two_starts(&mut self) {
        let (first, second) = (self.start(), self.start());
        let Use { prepare, finish } = self.global_use();
        let second = match self.dice.u8(..8) {
            0 => format!("stopKoin(); {second}"),
            1 => format!("if (GlobalContext.getOrNull() == null) {second}"),
            2 => format!("runCatching {{ {second} }}"),
            3 => ISOLATED.into(),
            _ => second,
        };
        self.main = vec![first, prepare, finish];
        self.main.insert(self.dice.usize(1..=3), second);
    }

    fn isolated_container(&mut self) {
        self.declare(format!("val isolated = {ISOLATED}"));
        let is_own = self.percent(30);
        let Use { prepare, finish } =
            if is_own { self.component("override fun getKoin() = isolated.koin; ") } else { self.global_use() };
        let first = self.pick(&["isolated.koin.get<Part0>()", "isolated.koin.get<Part0>()", "startKoin(isolated)"]);
        self.main = vec![first.into(), prepare, finish];
    }

    fn start(&mut self) -> String {
        if self.dice.bool() {
            return START.into();
        }
        self.declare(format!("fun open() = {START}"));
        if self.dice.bool() {
            return "open()".into();
        }
        self.declare("object Launcher { fun launch() { open() } }");
        "Launcher.launch()".into()
    }

    fn global_use(&mut self) -> Use {
        if self.percent(70) {
            return self.component("");
        }
        let lookup = format!("{}.get<Part0>()", self.pick(&["GlobalContext.get()", "KoinPlatform.getKoin()"]));
        if self.dice.bool() {
            return Use { prepare: format!("val part = {lookup}"), finish: "part.toString()".into() };
        }
        self.declare(format!("fun find() = {lookup}"));
        Use { prepare: "val part = find()".into(), finish: "part.toString()".into() }
    }

    fn component(&mut self, container: &str) -> Use {
        let (member, finish) = self.pick(&[
            ("val part: Part0 = get()", "screen.part"),
            ("val part: Part0; init { part = get() }", "screen.part"),
            ("val part: Part0 by inject()", "screen.part"),
            ("val part by lazy { get<Part0>() }", "screen.part"),
            ("fun show() = get<Part0>()", "screen.show()"),
        ]);
        self.declare(format!("class Screen : KoinComponent {{ {container}{member} }}"));
        Use { prepare: "val screen = Screen()".into(), finish: format!("{finish}.toString()") }
    }
}
