//! Parses rules, facts and expressions.

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::{Aggregate, Atom, Clause, Comparator, Condition, Expression, Form};
use crate::{Diagnostic, Fold};

/// Bounds the recursion of everything that walks an expression.
const DEPTH_LIMIT: usize = 48;

/// Each `or` in parentheses multiplies the rules that a goal stands for.
const ALTERNATIVE_LIMIT: usize = 64;

/// Arithmetic signs, from the loosest to the tightest.
const PRECEDENCE: [&[u8]; 2] = [b"+-", b"*/%"];

impl Parser<'_> {
    pub fn clause(&mut self) -> Parsed<Clause> {
        let head = self.atom("a rule or a directive")?;
        let body = if self.eat(":-") { self.list(|parser| parser.condition(false))? } else { Vec::new() };
        if self.at_directive() || !self.eat(".") {
            let error = self.expected(if body.is_empty() { "`:-` or `.`" } else { "`,` or `.`" });
            let error =
                if self.at_directive() { Diagnostic::error(error.span, "expected `.` before this") } else { error };
            return Err(error.with_label(self.since(head.span), "a rule ends with a full stop"));
        }
        Ok(Clause { span: self.since(head.span), head, body })
    }

    pub fn goal(mut self) -> Parsed<Vec<Vec<Condition>>> {
        let bodies = self.alternatives(0)?;
        self.eat(".");
        if self.peek(0).kind == Kind::End { Ok(bodies) } else { Err(self.expected("`,`, `or` or the end of the goal")) }
    }

    /// Conditions with `or` and parentheses, multiplied out into bodies that have neither.
    fn alternatives(&mut self, depth: usize) -> Parsed<Vec<Vec<Condition>>> {
        let (start, mut all) = (self.peek(0).span, Vec::new());
        let too_many = || Diagnostic::error(start, format!("a goal may have at most {ALTERNATIVE_LIMIT} alternatives"));
        loop {
            let mut bodies = vec![Vec::new()];
            for choices in self.list(|parser| parser.choices(depth))? {
                let extended =
                    bodies.iter().flat_map(|body| choices.iter().map(move |more| [&body[..], more].concat()));
                bodies = extended.collect();
                if all.len() + bodies.len() > ALTERNATIVE_LIMIT {
                    return Err(too_many());
                }
            }
            all.extend(bodies);
            if !self.eat("or") {
                return Ok(all);
            }
        }
    }

    /// One condition, or `(a or b)`.
    fn choices(&mut self, depth: usize) -> Parsed<Vec<Vec<Condition>>> {
        if depth == DEPTH_LIMIT || !self.at_alternatives() {
            return Ok(vec![vec![self.condition(false)?]]);
        }
        self.advance();
        let bodies = self.alternatives(depth + 1)?;
        self.expect(")").map(|()| bodies)
    }

    /// Whether a parenthesis opens here whose closing one ends a condition. That of `(a + b) > 2` does not.
    fn at_alternatives(&self) -> bool {
        let mut open = 0;
        for ahead in (0..).take_while(|&ahead| self.peek(ahead).kind != Kind::End) {
            open += i32::from(self.peek(ahead).text == "(") - i32::from(self.peek(ahead).text == ")");
            if open <= 0 {
                let next = self.peek(ahead + 1);
                return ahead > 0 && (next.kind == Kind::End || [",", ")", ".", "or"].contains(&next.text));
            }
        }
        self.peek(0).text == "("
    }

    fn atom(&mut self, what: &str) -> Parsed<Atom> {
        let name = self.name(what)?;
        let arguments = self.parenthesized(|parser| parser.expression(0))?;
        Ok(Atom { span: self.since(name.span), name, arguments })
    }

    fn condition(&mut self, in_aggregate: bool) -> Parsed<Condition> {
        if self.eat("!") {
            return Ok(Condition::Atom { atom: self.atom("a relation")?, negated: true });
        }
        let left = self.expression(0)?;
        let Some(operator) = comparator(self.peek(0).text) else {
            return match left.form {
                Form::Call(name, arguments) if !PRECEDENCE.iter().any(|signs| is_among(&name.text, signs)) => {
                    Ok(Condition::Atom { atom: Atom { name, arguments, span: left.span }, negated: false })
                }
                _ => Err(self.expected("`(` or a comparison")),
            };
        };
        self.advance();
        match self.fold() {
            Some(_) if in_aggregate => Err(Diagnostic::error(self.peek(0).span, "aggregates do not nest")
                .with_help("give the inner one a relation of its own")),
            Some(_) if operator != Comparator::Equal => {
                Err(Diagnostic::error(self.peek(0).span, "an aggregate must follow `=`")
                    .with_help("bind it to a variable, and compare that: `n = count : { … }, n > 3`"))
            }
            Some(fold) => self.aggregate(left, fold).map(Condition::Aggregate),
            None => Ok(Condition::Comparison { left, operator, right: self.expression(0)? }),
        }
    }

    /// The aggregate that starts here. Its words are not reserved, so a variable may be called `count`.
    fn fold(&self) -> Option<Fold> {
        let next = self.peek(1);
        let has_target = next.kind != Kind::End && (next.kind != Kind::Sign || next.text == "(");
        match self.peek(0).text {
            "count" if next.text == ":" => Some(Fold::Count),
            "sum" if has_target => Some(Fold::Sum),
            "min" if has_target => Some(Fold::Min),
            "max" if has_target => Some(Fold::Max),
            _ => None,
        }
    }

    fn aggregate(&mut self, result: Expression, fold: Fold) -> Parsed<Aggregate> {
        self.advance();
        let target = if fold == Fold::Count { None } else { Some(self.expression(0)?) };
        self.expect(":")?;
        let body = if self.eat("{") {
            let body = self.list(|parser| parser.condition(true))?;
            self.expect("}")?;
            body
        } else {
            vec![Condition::Atom { atom: self.atom("`{`")?, negated: false }]
        };
        Ok(Aggregate { span: self.since(result.span), result, fold, target, body })
    }

    fn expression(&mut self, depth: usize) -> Parsed<Expression> {
        self.operation(0, depth)
    }

    fn operation(&mut self, level: usize, mut depth: usize) -> Parsed<Expression> {
        let Some(signs) = PRECEDENCE.get(level) else { return self.operand(depth + 1) };
        let start = self.peek(0).span;
        let mut left = self.operation(level + 1, depth)?;
        while is_among(self.peek(0).text, signs) {
            depth += 1;
            let sign = self.take_name();
            let right = self.operation(level + 1, depth)?;
            left = Expression { form: Form::Call(sign, vec![left, right]), span: self.since(start) };
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Parsed<Expression> {
        let start = self.peek(0).span;
        if depth > DEPTH_LIMIT {
            return Err(Diagnostic::error(start, format!("an expression may nest at most {DEPTH_LIMIT} deep")));
        }
        let form = match (self.peek(0).kind.clone(), self.peek(0).text) {
            (Kind::Text(text), _) => {
                self.advance();
                Form::Text(text)
            }
            (Kind::Word, "_") => {
                self.advance();
                Form::Wildcard
            }
            (Kind::Word, _) if self.peek(1).text == "(" => {
                Form::Call(self.take_name(), self.parenthesized(|parser| parser.expression(depth))?)
            }
            (Kind::Word, _) => Form::Variable(self.take_name().text),
            (_, "-") if self.peek(1).kind != Kind::Digits => {
                let zero = Expression { form: Form::Number(0), span: start };
                Form::Call(self.take_name(), vec![zero, self.operand(depth + 1)?])
            }
            (Kind::Digits, _) | (_, "-") => Form::Number(self.number()?),
            (_, "$") => {
                self.advance();
                Form::Constant(self.name("a constant's name")?)
            }
            (_, "(") => {
                self.advance();
                let inner = self.expression(depth)?;
                self.expect(")")?;
                inner.form
            }
            _ => return Err(self.expected("an atom, a variable or a value")),
        };
        Ok(Expression { form, span: self.since(start) })
    }
}

fn is_among(text: &str, signs: &[u8]) -> bool {
    matches!(text.as_bytes(), [sign] if signs.contains(sign))
}

fn comparator(sign: &str) -> Option<Comparator> {
    Some(match sign {
        "=" => Comparator::Equal,
        "!=" => Comparator::NotEqual,
        "<" => Comparator::Less,
        "<=" => Comparator::LessOrEqual,
        ">" => Comparator::Greater,
        ">=" => Comparator::GreaterOrEqual,
        _ => return None,
    })
}
