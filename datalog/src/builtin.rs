//! The built-in functions and tests: their names, their types and their values.

use std::cmp::Ordering;
use std::sync::Arc;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::ColumnType::{self, Number, Symbol};
use crate::ir::{Expression, Function, Order, Predicate, Test};
use crate::{Symbols, Value};

/// The most bytes that `cat` may give, which stops a recursion that grows text before it fills the memory.
pub const TEXT_LIMIT: usize = 16_384;

/// Name, function, parameters and result. `cat` repeats its parameter.
pub static FUNCTIONS: [(&str, Function, &[ColumnType], ColumnType); 15] = [
    ("+", Function::Add, &[Number, Number], Number),
    ("-", Function::Subtract, &[Number, Number], Number),
    ("*", Function::Multiply, &[Number, Number], Number),
    ("/", Function::Divide, &[Number, Number], Number),
    ("%", Function::Remainder, &[Number, Number], Number),
    ("cat", Function::Cat, &[Symbol], Symbol),
    ("strlen", Function::Strlen, &[Symbol], Number),
    ("substr", Function::Substr, &[Symbol, Number, Number], Symbol),
    ("to_string", Function::ToString, &[Number], Symbol),
    ("lower", Function::Lower, &[Symbol], Symbol),
    ("after_first", Function::AfterFirst, &[Symbol, Symbol], Symbol),
    ("before_first", Function::BeforeFirst, &[Symbol, Symbol], Symbol),
    ("after_last", Function::AfterLast, &[Symbol, Symbol], Symbol),
    ("before_last", Function::BeforeLast, &[Symbol, Symbol], Symbol),
    ("edit_distance", Function::EditDistance, &[Symbol, Symbol], Number),
];

pub const TESTS: [(&str, Predicate); 5] = [
    ("contains", Predicate::Contains),
    ("starts_with", Predicate::StartsWith),
    ("ends_with", Predicate::EndsWith),
    ("glob", Predicate::Glob),
    ("match", Predicate::Match),
];

pub fn test_named(name: &str) -> Option<Predicate> {
    TESTS.iter().find(|test| test.0 == name).map(|test| test.1)
}

/// Compiles the pattern of a `match`, which must cover the whole text.
pub fn whole_text_regex(pattern: &str) -> Result<Regex, regex::Error> {
    // Compiled alone first, so that `a)(b` cannot pair with the parentheses added here.
    Regex::new(pattern)?;
    Regex::new(&format!("^(?:{pattern})$"))
}

fn glob_regex(pattern: &str) -> Result<Regex, regex::Error> {
    let within_segments = |part: &str| part.split('*').map(regex::escape).collect::<Vec<_>>().join("[^./:]*");
    Regex::new(&format!("(?s)^{}$", pattern.split("**").map(within_segments).collect::<Vec<_>>().join(".*")))
}

pub fn compare(order: Order, left: Value, right: Value, symbols: &dyn Symbols) -> Ordering {
    match order {
        Order::Numeric => (left as i32).cmp(&(right as i32)),
        Order::Textual => symbols.resolve(left).cmp(symbols.resolve(right)),
    }
}

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoValue {
    /// A division by zero or a malformed pattern. The rule does not fire.
    Undefined,
    TextTooLong,
}

/// Gives expressions and tests their values, from those of a rule's variables.
pub struct Evaluator {
    symbols: Arc<dyn Symbols>,
    patterns: FxHashMap<(Predicate, Value), Option<Regex>>,
}

impl Evaluator {
    pub fn new(symbols: Arc<dyn Symbols>) -> Self {
        Self { symbols, patterns: FxHashMap::default() }
    }

    #[inline]
    pub fn value(&self, expression: &Expression, variables: &[Value]) -> Result<Value, NoValue> {
        match expression {
            Expression::Variable(variable) => Ok(variables[variable.0]),
            Expression::Number(number) => Ok(*number as Value),
            Expression::Text(text) => Ok(self.symbols.intern(text)),
            Expression::Call(function, arguments) => self.call(*function, arguments, variables),
        }
    }

    fn call(&self, function: Function, arguments: &[Expression], variables: &[Value]) -> Result<Value, NoValue> {
        let number = |index: usize| self.value(&arguments[index], variables).map(|value| value as i32);
        let text = |index: usize| self.value(&arguments[index], variables).map(|value| self.symbols.resolve(value));
        let divisor = || number(1).and_then(|divisor| if divisor == 0 { Err(NoValue::Undefined) } else { Ok(divisor) });
        let symbol = |text: &str| self.symbols.intern(text);
        Ok(match function {
            Function::Add => number(0)?.wrapping_add(number(1)?) as Value,
            Function::Subtract => number(0)?.wrapping_sub(number(1)?) as Value,
            Function::Multiply => number(0)?.wrapping_mul(number(1)?) as Value,
            Function::Divide => number(0)?.wrapping_div(divisor()?) as Value,
            Function::Remainder => number(0)?.wrapping_rem(divisor()?) as Value,
            Function::Cat => match (0..arguments.len()).map(text).collect::<Result<String, _>>()? {
                joined if joined.len() > TEXT_LIMIT => return Err(NoValue::TextTooLong),
                joined => symbol(&joined),
            },
            Function::Strlen => text(0)?.chars().count() as Value,
            Function::Substr => {
                let (start, length) = (number(1)?.max(0) as usize, number(2)?.max(0) as usize);
                symbol(&text(0)?.chars().skip(start).take(length).collect::<String>())
            }
            Function::ToString => symbol(&number(0)?.to_string()),
            Function::Lower => symbol(&text(0)?.to_lowercase()),
            Function::AfterLast => {
                let whole = text(0)?;
                symbol(whole.rsplit_once(text(1)?).map_or(whole, |parts| parts.1))
            }
            Function::AfterFirst => symbol(text(0)?.split_once(text(1)?).map_or("", |parts| parts.1)),
            Function::BeforeFirst => symbol(text(0)?.split(text(1)?).next().unwrap_or_default()),
            Function::BeforeLast => symbol(text(0)?.rsplit_once(text(1)?).map_or("", |parts| parts.0)),
            Function::EditDistance => strsim::levenshtein(text(0)?, text(1)?) as Value,
        })
    }

    #[inline]
    pub fn holds(&mut self, test: &Test, variables: &[Value]) -> Result<bool, NoValue> {
        let (left, right) = (self.value(&test.operands[0], variables)?, self.value(&test.operands[1], variables)?);
        let text = |value| self.symbols.resolve(value);
        let holds = match test.predicate {
            Predicate::Equal => left == right,
            Predicate::Less(order) => compare(order, left, right, &*self.symbols).is_lt(),
            Predicate::Contains => text(right).contains(text(left)),
            Predicate::StartsWith => text(right).starts_with(text(left)),
            Predicate::EndsWith => text(right).ends_with(text(left)),
            Predicate::Glob | Predicate::Match => {
                let compile = if test.predicate == Predicate::Glob { glob_regex } else { whole_text_regex };
                let pattern = self.patterns.entry((test.predicate, left)).or_insert_with(|| compile(text(left)).ok());
                pattern.as_ref().ok_or(NoValue::Undefined)?.is_match(text(right))
            }
        };
        Ok(holds != test.negated)
    }
}
