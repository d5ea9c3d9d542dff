//! Reads the Kotlin of `models/`, which has one declaration to a line.

use anyhow::{Context, Result};

use crate::declarations::Declaration;

const MODIFIERS: &[&str] = &[
    "abstract",
    "annotation",
    "companion",
    "const",
    "data",
    "enum",
    "infix",
    "inline",
    "open",
    "operator",
    "sealed",
    "suspend",
];

/// Ends a list of parameters of which some are left out.
pub const UNLISTED: &str = "...";

/// Stands for a class that is not compared.
pub const ANY: &str = "_";

pub struct Model {
    pub package: String,
    /// A type that is not imported stays as it is written.
    pub declarations: Vec<Declaration>,
    /// The classes with `@AllSupertypes`.
    pub complete: Vec<String>,
    imports: Vec<String>,
}

impl Model {
    pub fn parse(source: &str) -> Result<Self> {
        let mut model = Self { package: String::new(), declarations: vec![], complete: vec![], imports: vec![] };
        let (mut classes, mut is_complete) = (Vec::new(), false);
        for line in source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("package", name) => model.package = name.into(),
                ("import", name) => model.imports.push(name.into()),
                ("}", _) => drop(classes.pop()),
                ("@AllSupertypes", "") => is_complete = true,
                _ => {
                    let owner = classes.last().unwrap_or(&model.package).clone();
                    let path = model.declare(owner, line).with_context(|| format!("cannot read `{line}`"))?;
                    model.complete.extend(std::mem::take(&mut is_complete).then(|| path.clone()));
                    classes.extend(line.ends_with('{').then_some(path));
                }
            }
        }
        Ok(model)
    }

    /// Adds the declaration on a line, and returns its qualified name.
    fn declare(&mut self, owner: String, line: &str) -> Option<String> {
        let line = line.trim_end_matches(" {").replace("fun interface", "interface").replace("->", "→");
        let line = without(&line, '<', '>').replace("constructor(", "constructor (");
        let modifiers: Vec<_> = line.split(' ').take_while(|word| MODIFIERS.contains(word)).collect();
        let rest = line.splitn(modifiers.len() + 1, ' ').last()?;
        let (keyword, rest) = rest.split_once(' ').unwrap_or((rest, "Companion"));

        let (head, rest) = rest.split_at(rest.find(['(', ':', '=']).unwrap_or(rest.len()));
        let (receiver, name) = head.trim().rsplit_once('.').unwrap_or(("", head.trim()));
        let (parameters, tail) = rest.split_at(outside_parentheses(rest, &[':', '=']).next().unwrap_or(rest.len()));
        let parameters = parameters.trim().strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let parameters = parameters.map(|list| split(list).map(|it| self.parameter(it)).collect::<Vec<_>>());
        let mut tail: Vec<_> = split(tail.get(1..).unwrap_or("")).map(|it| self.class(it)).collect();

        let kind = match keyword {
            "class" if modifiers.contains(&"annotation") => "annotation",
            "class" if modifiers.contains(&"abstract") || modifiers.contains(&"sealed") => "abstract",
            "var" => "val",
            "class" | "interface" | "object" | "fun" | "val" | "constructor" | "typealias" => keyword,
            _ => return None,
        };
        let receiver = self.class(receiver);
        let mut declared = Declaration { owner, kind: kind.into(), name: name.into(), receiver, ..Default::default() };
        let path = declared.path();
        if declared.is_class() {
            declared.types = tail;
            let (owner, kind) = (path.clone(), "constructor".into());
            self.declarations.extend(parameters.map(|types| Declaration { owner, kind, types, ..Default::default() }));
        } else {
            declared.result = tail.pop().unwrap_or(if kind == "fun" { "Unit" } else { "" }.into());
            declared.types = parameters.unwrap_or_default();
        }
        self.declarations.extend((name != "Companion").then_some(declared));
        Some(path)
    }

    fn parameter(&self, text: &str) -> String {
        match text.split_once(':') {
            Some(("vararg unlisted", _)) => UNLISTED.into(),
            Some((head, written)) => {
                let name = head.rsplit(' ').next().unwrap_or(head);
                format!("{name}:{}", self.class(written.split('=').next().unwrap_or(written)))
            }
            None => ANY.into(),
        }
    }

    /// The class of a type. Function types, type parameters and `Any` are not compared.
    fn class(&self, written: &str) -> String {
        let name = without(written, '(', ')');
        let name = name.trim().trim_end_matches('?');
        if written.contains('→') || name.len() == 1 || name == "Any" {
            return ANY.into();
        }
        let outermost = name.split('.').next();
        let imported = self.imports.iter().filter_map(|it| it.rsplit_once('.')).find(|it| Some(it.1) == outermost);
        imported.map_or(name.into(), |(package, _)| format!("{package}.{name}"))
    }
}

/// The text without what stands in these brackets.
fn without(text: &str, open: char, close: char) -> String {
    let mut depth = 0;
    let is_outside = |&it: &char| {
        depth += i32::from(it == open) - i32::from(it == close);
        depth == 0 && it != close
    };
    text.chars().filter(is_outside).collect()
}

fn outside_parentheses<'a>(text: &'a str, wanted: &'a [char]) -> impl Iterator<Item = usize> + 'a {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, it)| {
        depth += i32::from(it == '(') - i32::from(it == ')');
        (depth == 0 && wanted.contains(&it)).then_some(at)
    })
}

fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = outside_parentheses(list, &[',']).chain([list.len()]);
    ends.map(move |end| list[std::mem::replace(&mut start, end + 1)..end].trim()).filter(|it| !it.is_empty())
}
