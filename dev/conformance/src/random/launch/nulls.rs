//! A definition that gives null, and a null in `parametersOf`.

use super::{Draft, PARTS};
use crate::random::spelling::listed;

const START: &str = "val koin = startKoin { modules(base) }.koin";

impl Draft<'_> {
    pub(super) fn null_definition(&mut self) {
        self.declare(PARTS);
        let condition = self.condition();
        let arms = self.some_arms(condition);
        let value = condition.choose(&arms, "Part0()", "null");
        let keyword = self.pick(&["single", "factory"]);
        let provider = match self.dice.u8(..6) {
            // A single that is declared nullable is reported even if no arm gives null.
            _ if !arms.contains(&false) => format!("{keyword} {{ {value} }}"),
            0 => format!("{keyword} {{ ({value}) ?: Part0() }}"),
            1 => format!("{keyword} {{ val part = Part0(); {} }}", condition.choose(&arms, "part", "null")),
            // A factory that only passes on a nullable value is not reported.
            2 if keyword == "single" => {
                self.declare(format!("val setting = {}", condition.choose(&arms, "\"on\"", "null")));
                "single { setting?.let { Part0() } }".into()
            }
            3 => format!("{keyword} {{ {value} }}"),
            _ => format!("{keyword}<Part0?> {{ {value} }}"),
        };

        let depth = self.dice.usize(..=2);
        let receiver = if depth == 0 { "koin." } else { "" };
        let lookup = format!("{receiver}{}", self.pick(&["get<Part0>()", "get<Part0>()", "getOrNull<Part0>()"]));
        let lookup = if self.percent(20) { condition.choose(&arms, &lookup, "null") } else { lookup };
        let definitions = [provider, self.definition(&format!("Part1({lookup})")), self.definition("Part2(get())")];
        self.module("base", definitions[..=depth].to_vec());
        let request = if depth == 0 { format!("val part = {lookup}") } else { format!("koin.get<Part{depth}>()") };
        self.main.extend([START.into(), request]);
    }

    /// `Part0` reads one or two values, and at most one of those passed is null.
    pub(super) fn null_parameter(&mut self) {
        let count = self.dice.usize(1..=2);
        let null = Some(self.dice.usize(..count)).filter(|_| self.percent(80));
        // Two nullable values of one type can be mistaken for each other.
        let alike = count == 2 && self.percent(40);
        let classes = &["Value0", if alike { "Value0" } else { "Value1" }][..count];
        let by_position = self.dice.bool();
        let marks: Vec<_> = (0..count).map(|_| if alike || self.percent(40) { "?" } else { "" }).collect();
        let needs = listed((0..count).map(|n| format!("val need{n}: {}{}", classes[n], marks[n])));
        self.declare(format!("class Value0\nclass Value1\nclass Part0({needs})\nclass Part1(val need: Part0)"));

        let body = if by_position {
            let given = listed((0..count).map(|n| format!("given{n}: {}{}", classes[n], marks[n])));
            format!("({given}) -> Part0({})", listed((0..count).map(|n| format!("given{n}"))))
        } else {
            let read = |mark: &&str| if mark.is_empty() { "given.get()" } else { "given.getOrNull()" }.into();
            format!("given -> Part0({})", listed(marks.iter().map(read)))
        };
        let values =
            listed((0..count).map(|n| if null == Some(n) { "null".into() } else { format!("{}()", classes[n]) }));
        let lookup = format!("get<Part0> {{ parametersOf({values}) }}");
        let mut definitions = vec![self.definition(&body)];
        let request = if self.dice.bool() {
            definitions.push(self.definition(&format!("Part1({lookup})")));
            "get<Part1>().need".into()
        } else {
            lookup
        };

        self.module("base", definitions);
        self.main.extend([START.into(), format!("val part = koin.{request}")]);
        self.main.extend(null.map(|n| format!("check(part.need{n} == null) {{ \"wrong instance\" }}")));
    }
}
