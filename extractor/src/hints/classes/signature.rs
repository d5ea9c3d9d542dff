//! The JVM's generic signatures, of which descriptors are a subset, as Kotlin's types.

use super::stub::{Stub, angled};
use crate::syntax::spelling::identifier;

/// A type that nests deeper is not read.
pub(super) const MAX_DEPTH: usize = 32;

pub(super) fn primitive(descriptor: &str) -> Option<&'static str> {
    let names = ["Byte", "Char", "Double", "Float", "Int", "Long", "Short", "Boolean", "Unit"];
    "BCDFIJSZV".find(descriptor).filter(|_| descriptor.len() == 1).map(|position| names[position])
}

pub(super) struct Signature<'a> {
    pub stub: &'a mut Stub,
    pub rest: &'a str,
}

impl<'a> Signature<'a> {
    pub fn eat(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, signs: &[char]) -> Option<&'a str> {
        let (word, rest) = self.rest.split_at(self.rest.find(signs)?);
        self.rest = rest;
        Some(word)
    }

    /// `<T, U>` without the bounds, or nothing.
    pub fn type_parameters(&mut self) -> Option<String> {
        let mut names = Vec::new();
        let has_any = self.eat('<');
        while has_any && !self.eat('>') {
            names.push(identifier(self.until(&[':'])?));
            while self.eat(':') {
                if !self.rest.starts_with(':') {
                    self.next_type(0)?;
                }
            }
        }
        Some(angled(&names))
    }

    /// The types up to a sign, or up to the end.
    pub fn types_until(&mut self, end: char, depth: usize) -> Option<Vec<String>> {
        let mut types = Vec::new();
        while !self.rest.is_empty() && !self.eat(end) {
            types.push(self.next_type(depth)?);
        }
        Some(types)
    }

    pub fn next_type(&mut self, depth: usize) -> Option<String> {
        let (first, rest) = self.rest.split_at_checked(1).filter(|_| depth < MAX_DEPTH)?;
        self.rest = rest;
        match first {
            "*" => Some("*".to_owned()),
            "+" | "-" => self.next_type(depth + 1),
            "T" => self.until(&[';']).map(identifier).filter(|_| self.eat(';')),
            "L" => self.class_type(depth),
            "[" => match self.rest.get(..1).and_then(primitive) {
                Some(element) => self.next_type(depth + 1).map(|_| self.stub.class(&format!("kotlin/{element}Array"))),
                None => Some(self.stub.class("kotlin/Array") + &angled(&[self.next_type(depth + 1)?])),
            },
            _ => primitive(first).map(|_| self.stub.class(first)),
        }
    }

    fn class_type(&mut self, depth: usize) -> Option<String> {
        let mut class = String::new();
        loop {
            class += self.until(&['<', '.', ';'])?;
            let arguments = if self.eat('<') { self.types_until('>', depth + 1)? } else { Vec::new() };
            if !self.eat('.') {
                return self.eat(';').then(|| self.stub.class(&class) + &angled(&arguments));
            }
            class.push('$');
        }
    }
}
