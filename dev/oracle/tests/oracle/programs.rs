//! Random programs that are valid and finite.

use fastrand::Rng;

const INPUTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Symbol,
    Number,
}

struct Generator {
    rng: Rng,
    /// The columns of `r0`, `r1` and so on.
    relations: Vec<Vec<Kind>>,
    bound: Vec<(String, Kind)>,
    variable_count: usize,
}

pub fn generate(seed: u64) -> String {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), relations: Vec::new(), bound: Vec::new(), variable_count: 0 };
    let mut text: String = (0..INPUTS).map(|input| generator.declare(3) + &format!(".input r{input}\n")).collect();
    for _ in 0..4 {
        let lower = generator.relations.len();
        for _ in 0..generator.rng.usize(1..=2) {
            let most_columns = if generator.rng.u8(..4) == 0 { 8 } else { 3 };
            text += &generator.declare(most_columns);
        }
        for relation in lower..generator.relations.len() {
            (0..generator.rng.usize(1..=3)).for_each(|number| text += &generator.rule(relation, lower, number > 0));
        }
    }
    text
}

impl Generator {
    fn declare(&mut self, most_columns: usize) -> String {
        let width = if self.rng.u8(..12) == 0 { 0 } else { self.rng.usize(1..=most_columns) };
        let kinds: Vec<_> = (0..width).map(|_| self.kind()).collect();
        let column = |(position, kind): (usize, &Kind)| {
            format!("c{position}: {}", if *kind == Kind::Symbol { "symbol" } else { "number" })
        };
        let columns: Vec<_> = kinds.iter().enumerate().map(column).collect();
        self.relations.push(kinds);
        format!(".decl r{}({})\n", self.relations.len() - 1, columns.join(", "))
    }

    fn kind(&mut self) -> Kind {
        if self.rng.u8(..3) == 0 { Kind::Number } else { Kind::Symbol }
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    /// Only the first `lower` relations are negated or aggregated.
    fn rule(&mut self, relation: usize, lower: usize, may_recurse: bool) -> String {
        self.bound.clear();
        // Recursion among wide relations would take the naive evaluator too long.
        let is_narrow = self.relations[lower..].iter().all(|columns| columns.len() <= 3);
        let readable = if may_recurse && is_narrow { self.relations.len() } else { lower };
        let mut conditions = Vec::new();
        for position in 0..self.rng.usize(..=5) {
            conditions.push(match self.rng.u8(..10) {
                0 => self.aggregate(lower),
                _ if position == 0 => self.atom(readable, true),
                1..=4 => self.atom(readable, true),
                _ => self.filter(lower),
            });
        }
        let head: Vec<_> = self.relations[relation].clone().into_iter().map(|kind| self.expression(kind)).collect();
        let body = if conditions.is_empty() { String::new() } else { format!(" :- {}", conditions.join(", ")) };
        format!("r{relation}({}){body}.\n", head.join(", "))
    }

    fn fresh(&mut self, kind: Kind) -> String {
        self.variable_count += 1;
        self.bound.push((format!("v{}", self.variable_count), kind));
        format!("v{}", self.variable_count)
    }

    fn known(&mut self, kind: Kind) -> Option<String> {
        let candidates: Vec<_> = self.bound.iter().filter(|variable| variable.1 == kind).collect();
        self.rng.choice(candidates).map(|variable| variable.0.clone())
    }

    fn term(&mut self, kind: Kind) -> String {
        self.known(kind).filter(|_| self.rng.u8(..8) > 0).unwrap_or_else(|| match kind {
            Kind::Symbol => format!("\"s{}\"", self.rng.u8(..3)),
            Kind::Number => self.rng.i8(-1..3).to_string(),
        })
    }

    /// Each function has few results, so recursion ends.
    fn expression(&mut self, kind: Kind) -> String {
        match (self.rng.u8(..8), kind) {
            (0, Kind::Number) => {
                format!("({} {} {}) % 3", self.term(kind), self.pick(&["+", "-", "*", "/"]), self.term(kind))
            }
            (0, Kind::Symbol) => format!("cat(\"s\", to_string({} % 2))", self.term(Kind::Number)),
            _ => self.term(kind),
        }
    }

    fn atom(&mut self, readable: usize, binds: bool) -> String {
        let relation = if self.rng.bool() { self.rng.usize(..readable) } else { readable - 1 };
        let columns = self.relations[relation].clone();
        let argument = |kind| match self.rng.u8(..8) {
            0 | 1 => "_".to_owned(),
            2..=4 if binds && self.bound.len() < 9 => self.fresh(kind),
            _ if binds && self.known(kind).is_none() => self.fresh(kind),
            _ => self.expression(kind),
        };
        format!("r{relation}({})", columns.into_iter().map(argument).collect::<Vec<_>>().join(", "))
    }

    fn filter(&mut self, lower: usize) -> String {
        let kind = self.kind();
        match self.rng.u8(..6) {
            0..=2 => format!("!{}", self.atom(lower, false)),
            3 => format!("{} = {}", self.expression(kind), self.fresh(kind)),
            4 => format!(
                "{}({}, {})",
                self.pick(&["contains", "!glob"]),
                self.term(Kind::Symbol),
                self.term(Kind::Symbol)
            ),
            _ => format!(
                "{} {} {}",
                self.term(kind),
                self.pick(&["=", "!=", "<", "<=", ">", ">="]),
                self.expression(kind)
            ),
        }
    }

    fn aggregate(&mut self, lower: usize) -> String {
        let outer = self.bound.len();
        let mut body = vec![self.atom(lower, true)];
        for _ in 0..self.rng.u8(..3) {
            body.push(if self.rng.bool() { self.atom(lower, true) } else { self.filter(lower) });
        }
        let word = self.pick(&["count", "sum", "min", "max"]);
        let kind = if matches!(word, "min" | "max") { self.kind() } else { Kind::Number };
        let target = if word == "count" { String::new() } else { format!("({})", self.expression(kind)) };
        self.bound.truncate(outer);
        // A raw sum that fed itself through a recursion could grow for ever.
        let total = self.fresh(kind);
        if kind == Kind::Number {
            self.bound.pop();
            return format!(
                "{total} = {word} {target} : {{ {} }}, {} = {total} % 7",
                body.join(", "),
                self.fresh(kind)
            );
        }
        format!("{total} = {word} {target} : {{ {} }}", body.join(", "))
    }
}
