//! Parses directives and attributes.

use super::lexer::Kind;
use super::parser::{Parsed, Parser};
use super::{Declaration, Item};
use crate::{Argument, Attribute, Diagnostic, Literal, Span};

const DIRECTIVES: [&str; 5] = ["decl", "type", "const", "input", "operator"];

impl Parser<'_> {
    pub fn items(mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while self.peek(0).kind != Kind::End {
            let mut doc = self.peek(0).doc.clone();
            let mut attributes = Vec::new();
            while self.peek(0).text == "@" {
                attributes.push(self.attribute()?);
                doc.extend(&self.peek(0).doc);
            }
            if let Some(attribute) = attributes.last()
                && (self.peek(0).text, self.peek(1).text) != (".", "decl")
            {
                return Err(Diagnostic::error(attribute.span, "an attribute must stand before a `.decl`"));
            }
            if self.peek(0).text == "." {
                items.extend(self.directive(doc.join("\n"), attributes)?);
            } else {
                items.push(Item::Clause(self.clause()?));
            }
        }
        Ok(items)
    }

    /// Tells the dot that starts a directive from the one that ends a rule.
    pub fn at_directive(&self) -> bool {
        self.peek(0).text == "." && DIRECTIVES.contains(&self.peek(1).text) && self.peek(2).kind == Kind::Word
    }

    fn directive(&mut self, doc: String, attributes: Vec<Attribute>) -> Parsed<Vec<Item>> {
        let start = self.advance();
        let keyword = self.name("a directive such as `decl`")?;
        Ok(match keyword.text.as_str() {
            "decl" => vec![self.declaration(doc, attributes)?],
            "input" => self.list(|parser| parser.name("a relation").map(Item::Input))?,
            "operator" => vec![self.operator(start)?],
            "type" => {
                let name = self.name("a type's name")?;
                self.expect("<:")?;
                vec![Item::Type { name, parent: self.name("`symbol` or another type")?, doc }]
            }
            "const" => {
                let name = self.name("a constant's name")?;
                self.expect("=")?;
                vec![Item::Constant { name, value: self.literal("a string or a number")?, doc }]
            }
            other => {
                let error = Diagnostic::error(self.since(start), format!("unknown directive `.{other}`"));
                return Err(error.with_help("the directives are `.decl`, `.type`, `.const`, `.input` and `.operator`"));
            }
        })
    }

    fn declaration(&mut self, doc: String, attributes: Vec<Attribute>) -> Parsed<Item> {
        let name = self.name("a relation's name")?;
        let columns = self.parenthesized(|parser| {
            let column = parser.name("a column's name")?;
            parser.expect(":")?;
            Ok((column, parser.name("a type")?))
        })?;
        Ok(Item::Declaration(Declaration { name, doc, attributes, columns }))
    }

    fn operator(&mut self, start: Span) -> Parsed<Item> {
        let output = self.name("a relation")?;
        self.expect("=")?;
        let operator = self.name("`closure`, `cycles` or `preorder`")?;
        self.expect("(")?;
        let input = self.name("a relation")?;
        self.expect(")")?;
        Ok(Item::Operator { output, operator, input, span: self.since(start) })
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let start = self.advance();
        let name = self.name("an attribute's name")?.text.into();
        let arguments = if self.peek(0).text == "(" { self.parenthesized(Self::argument)? } else { Vec::new() };
        Ok(Attribute { name, span: self.since(start), arguments })
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let mut name = None;
        if self.peek(1).text == "=" {
            name = Some(self.name("an argument's name")?.text.into());
            self.advance();
        }
        let start = self.peek(0).span;
        let value = match self.peek(0).kind {
            Kind::Word => Literal::Identifier(self.take_name().text.into()),
            _ => self.literal("a string, a number or a name")?,
        };
        Ok(Argument { name, value, span: self.since(start) })
    }

    fn literal(&mut self, what: &str) -> Parsed<Literal> {
        match self.peek(0).kind.clone() {
            Kind::Text(text) => {
                self.advance();
                Ok(Literal::Text(text))
            }
            kind if kind == Kind::Digits || self.peek(0).text == "-" => self.number().map(Literal::Number),
            _ => Err(self.expected(what)),
        }
    }
}
