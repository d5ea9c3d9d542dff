//! The part of Kotlin's and Groovy's standard libraries that builds compute names and lists with.

use super::evaluator::{Evaluator, either};
use super::value::{HOLE, Items, MAX_ITEMS, Message, Value};
use crate::build::declared::camel_case;
use crate::build::declared::lower_initial;
use crate::build::path;
use crate::build::script::Action;

impl<'a> Evaluator<'a> {
    pub fn global_function(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        if message.action != Action::Call {
            return None;
        }
        let values = message.arguments.iter().map(|(_, value)| *value);
        Some(match message.name {
            "listOf" | "setOf" | "arrayOf" | "mutableListOf" | "mutableSetOf" | "arrayListOf" | "linkedSetOf"
            | "sequenceOf" | "emptyList" | "emptySet" | "Triple" => self.list(values),
            "Pair" => self.pair(message.argument(0), message.argument(1)),
            "listOfNotNull" | "setOfNotNull" => self.list(values.filter(|value| !matches!(value, Value::Null))),
            "buildMap" => {
                let map = Value::Map(self.memory.allocate(Vec::new()));
                self.configure(map, message.block())
            }
            "buildList" | "buildSet" => {
                let list = self.list([]);
                self.configure(list, message.block())
            }
            "mapOf" | "mutableMapOf" | "hashMapOf" | "linkedMapOf" => self.map_of(values.collect()),
            "with" => self.invoke(message.block()?, Some(message.argument(0)), &[]),
            "runCatching" | "provider" => self.invoke(message.block()?, None, &[]),
            "requireNotNull" | "checkNotNull" | "Action" | "closureOf" => message.argument(0),
            "File" if message.arguments.len() == 2 => {
                self.send(message.argument(0), &Message::new("resolve", Action::Call, &[message.argument(1)]))
            }
            "File" => message.argument(0),
            _ => return None,
        })
    }

    fn map_of(&mut self, pairs: Vec<Value<'a>>) -> Value<'a> {
        let entries = pairs.into_iter().filter_map(|pair| match pair {
            Value::List(pair) => match self.memory.items(pair) {
                [(_, key), (_, value)] => Some((self.entry_name(*key).text()?, *value)),
                _ => None,
            },
            _ => None,
        });
        let entries = entries.collect();
        Value::Map(self.memory.allocate(entries))
    }

    pub fn operator(&mut self, left: Value<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let right = message.argument(0);
        let not = |truth: Option<bool>| truth.map(|truth| !truth);
        Some(match message.name {
            "==" | "equals" => left.equals(right).into(),
            "!=" => not(left.equals(right)).into(),
            "not" => not(left.truth()).into(),
            "||" => either(left.truth(), right.truth()).into(),
            "&&" => not(either(not(left.truth()), not(right.truth()))).into(),
            "in" => self.deeper(|this| this.send(right, &Message::new("contains", Action::Call, &[left]))),
            "to" => self.pair(left, right),
            // A class that the build logic does not declare is some library's.
            "class" if matches!(left, Value::Unknown) => Value::Null,
            "toString" => self.entry_name(left),
            "orElse" | "getOrElse" | "getOrDefault" if matches!(left, Value::Unknown | Value::Null) => {
                if message.block().is_some() { Value::Unknown } else { right }
            }
            // These unwrap or convert, and leave the meaning alone.
            "get" if message.arguments.is_empty() => left,
            "orElse" | "getOrElse" | "orNull" | "getOrNull" | "orElseThrow" | "orEmpty" | "asProvider" | "class"
            | "java" | "asFile" | "absolutePath" | "canonicalPath" | "toList" | "toSet" | "toMutableList" | "copy"
            | "toTypedArray" | "toCollection" | "asSequence" | "distinct" | "sorted" | "requiredVersion" => left,
            _ => return None,
        })
    }

    pub fn scope_function(&mut self, receiver: Value<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let block = message.block()?;
        let subject = [("", receiver)];
        Some(match (message.name, receiver) {
            ("apply" | "also" | "run" | "let", Value::Null) => Value::Null,
            ("apply" | "configure" | "tap" | "invoke", _) => self.configure(receiver, Some(block)),
            ("run" | "with", _) => self.invoke(block, Some(receiver), &subject),
            ("let" | "map", _) => {
                self.doubting(matches!(receiver, Value::Unknown), |this| this.invoke(block, None, &subject))
            }
            ("also" | "ifPresent", _) => {
                self.invoke(block, None, &subject);
                receiver
            }
            ("takeIf" | "takeUnless", _) => match self.invoke(block, None, &subject).truth() {
                Some(holds) if holds != (message.name == "takeIf") => Value::Null,
                _ => receiver,
            },
            ("forEach" | "each" | "onEach", Value::Unknown) => {
                self.doubting(true, |this| this.invoke(block, None, &subject))
            }
            _ => return None,
        })
    }

    pub fn text_member(&mut self, text: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        if !self.spend(text.len() / 16) {
            return None;
        }
        let other = message.text();
        let test =
            |holds: fn(&str, &str) -> bool| other.filter(|_| !text.contains(HOLE)).map(|it| holds(text, it)).into();
        Some(match message.name {
            "+" | "plus" => {
                let tail = self.entry_name(message.argument(0)).partial_text();
                Value::computed(&tail.map_or_else(|| format!("{text}{HOLE}"), |tail| format!("{text}{tail}")))
            }
            "resolve" | "dir" | "file" if text.starts_with('/') => Value::computed(&format!("{text}/{}", other?)),
            "parentFile" | "parent" if text.starts_with('/') => Value::computed(&format!("{text}/..")),
            "path" if text.starts_with('/') => Value::Text(text),
            "name" if text.len() > 1 && text.starts_with('/') => Value::Text(path::file_name(text)),
            "lowercase" | "toLowerCase" => Value::computed(&text.to_lowercase()),
            "uppercase" | "toUpperCase" => Value::computed(&text.to_uppercase()),
            "capitalize" | "capitalized" | "uppercaseFirstChar" => Value::computed(&camel_case([" ", text])[1..]),
            "decapitalize" | "uncapitalize" => Value::computed(&lower_initial(text)),
            "replaceFirstChar" => match self.invoke(message.argument(0), None, &[("", Value::Text("A"))]).text() {
                Some("a") => Value::computed(&lower_initial(text)),
                _ => Value::computed(&camel_case([" ", text])[1..]),
            },
            "replace" | "replaceAll" => {
                let replacement = message.argument(1).text().filter(|it| it.len() * text.len() < 1 << 16)?;
                Value::computed(&text.replace(other?, replacement))
            }
            "removePrefix" => Value::Text(text.strip_prefix(other?).unwrap_or(text)),
            "removeSuffix" => Value::Text(text.strip_suffix(other?).unwrap_or(text)),
            "substringAfterLast" => Value::Text(text.rsplit(other?).next()?),
            "substringBeforeLast" => Value::Text(text.rsplit_once(other?).map_or(text, |(before, _)| before)),
            "replaceFirst" => Value::computed(&text.replacen(other?, message.argument(1).text()?, 1)),
            "trimStart" => Value::Text(text.trim_start_matches(other.unwrap_or(" "))),
            "dropLast" => Value::Text(text.get(..text.len().saturating_sub(other?.parse().ok()?))?),
            "substringBefore" => Value::Text(text.split(other?).next()?),
            "substringAfter" => Value::Text(text.split_once(other?).map_or(text, |(_, after)| after)),
            "drop" | "substring" if message.arguments.len() == 1 => {
                Value::Text(text.get(other?.parse::<usize>().ok()?..)?)
            }
            "invoke" if message.block().is_none() || message.arguments.len() > 1 => {
                self.invoke_configuration(text, message)
            }
            "trim" => Value::Text(text.trim()),
            "split" => self.list(text.split(other?).map(Value::Text)),
            "startsWith" => test(|text, other| text.starts_with(other)),
            "endsWith" => test(|text, other| text.ends_with(other)),
            "contains" if message.arguments.len() == 1 => test(|text, other| text.contains(other)),
            "toBoolean" if !text.contains(HOLE) => Value::Bool(text.eq_ignore_ascii_case("true")),
            _ => return None,
        })
    }

    pub fn list_member(&mut self, items: Items, message: &Message<'a>) -> Option<Value<'a>> {
        if !self.spend(self.memory.items(items).len() / 4) {
            return None;
        }
        let values: Vec<_> = self.memory.items(items).iter().map(|(_, value)| *value).collect();
        if let Some(block) = message.block() {
            return self.iterate(&values, message.name, block);
        }
        let at = |index: usize| values.get(index).copied();
        Some(match message.name {
            "add" | "addAll" => {
                self.written(Value::List(items), &Message::new("", Action::Append, &[message.argument(0)]))
            }
            "+" | "plus" => {
                let copy = self.list(values);
                self.written(copy, &Message::new("", Action::Append, &[message.argument(0)]))
            }
            "contains" => values.iter().map(|it| it.equals(message.argument(0))).fold(Some(false), either).into(),
            "isEmpty" | "isNotEmpty" => Value::Bool(values.is_empty() == (message.name == "isEmpty")),
            "first" | "key" => at(0)?,
            "second" | "value" => at(1)?,
            "third" => at(2)?,
            "last" => *values.last()?,
            "flatten" => self.concatenated(&values),
            "toMap" => self.map_of(values),
            "drop" => self.list(values.get(message.text()?.parse().ok()?..)?.iter().copied()),
            "dropLast" => {
                self.list(values[..values.len().saturating_sub(message.text()?.parse().ok()?)].iter().copied())
            }
            "zip" => {
                let others = self.spread(message.argument(0));
                let pairs: Vec<_> =
                    values.into_iter().zip(others).map(|(left, right)| self.pair(left, right)).collect();
                self.list(pairs)
            }
            "get" => at(message.text()?.parse().ok()?)?,
            // Groovy's `flavors*.name`.
            "name" => self.list(values.iter().map(|it| it.text().map_or(Value::Unknown, Value::Text))),
            "joinToString" | "join" => {
                let texts: Option<Vec<_>> = values.iter().take(64).map(|it| it.text()).collect();
                Value::computed(&texts?.join(message.text()?))
            }
            _ => return None,
        })
    }

    fn concatenated(&mut self, lists: &[Value<'a>]) -> Value<'a> {
        let values: Vec<_> = lists.iter().flat_map(|&list| self.spread(list)).take(MAX_ITEMS).collect();
        self.list(values)
    }

    fn iterate(&mut self, values: &[Value<'a>], name: &str, block: Value<'a>) -> Option<Value<'a>> {
        let results =
            |this: &mut Self| -> Vec<_> { values.iter().map(|&it| this.invoke(block, None, &[("", it)])).collect() };
        Some(match name {
            "all" | "configureEach" => {
                let configured: Vec<_> = values.iter().map(|&it| self.invoke(block, Some(it), &[("", it)])).collect();
                configured.iter().map(|it| it.truth()).collect::<Option<Vec<_>>>().map(|it| !it.contains(&false)).into()
            }
            "forEach" | "each" | "onEach" => {
                results(self);
                self.list(values.iter().copied())
            }
            "map" | "mapNotNull" | "collect" | "flatMap" | "collectMany" => {
                let mapped: Vec<_> = results(self).into_iter().filter(|it| !matches!(it, Value::Null)).collect();
                if matches!(name, "flatMap" | "collectMany") { self.concatenated(&mapped) } else { self.list(mapped) }
            }
            "forEachIndexed" | "eachWithIndex" => {
                for (index, &value) in values.iter().enumerate() {
                    let mut arguments = [("", Value::computed(&index.to_string())), ("", value)];
                    arguments.rotate_left(usize::from(name == "eachWithIndex"));
                    self.invoke(block, None, &arguments);
                }
                Value::Unknown
            }
            "associate" | "associateWith" | "associateBy" => {
                let results = results(self).into_iter().zip(values);
                let pairs = results.map(|(result, &value)| match name {
                    "associateWith" => self.pair(value, result),
                    "associateBy" => self.pair(result, value),
                    _ => result,
                });
                let pairs = pairs.collect();
                self.map_of(pairs)
            }
            "filter" | "findAll" | "filterNot" => {
                let rejected = Some(name == "filterNot");
                let kept = values.iter().zip(results(self)).filter(|(_, result)| result.truth() != rejected);
                self.list(kept.map(|(value, _)| *value))
            }
            "any" => results(self).into_iter().map(Value::truth).fold(Some(false), either).into(),
            "first" | "find" | "firstOrNull" => {
                *values.iter().zip(results(self)).find(|(_, result)| result.truth() == Some(true))?.0
            }
            _ => return None,
        })
    }

    pub fn map_member(&mut self, items: Items, message: &Message<'a>) -> Option<Value<'a>> {
        if !self.spend(self.memory.items(items).len() / 16) {
            return None;
        }
        let known = |this: &Self, key| this.memory.get(items, key);
        match (message.action, message.name) {
            (Action::Call, "get" | "getValue" | "getProperty" | "named" | "find") if !message.arguments.is_empty() => {
                Some(message.text().and_then(|key| known(self, key)).unwrap_or(Value::Unknown))
            }
            (Action::Call, "put" | "set") => {
                self.memory.put(items, message.text()?, message.argument(1));
                Some(Value::Unknown)
            }
            (Action::Call, "setIgnore") => {
                self.map_member(items, &Message::new("ignore", Action::Assign, &[message.argument(0)]))
            }
            (Action::Call, "forEach" | "each" | "map" | "flatMap" | "collect") => {
                let entries = self.memory.items(items).to_vec();
                let pairs: Vec<_> =
                    entries.into_iter().map(|(key, value)| self.pair(Value::Text(key), value)).collect();
                self.iterate(&pairs, message.name, message.block()?)
            }
            (Action::Call, _) => None,
            (Action::Read, "entries") => {
                let entries = self.memory.items(items).to_vec();
                let pairs: Vec<_> =
                    entries.into_iter().map(|(key, value)| self.pair(Value::Text(key), value)).collect();
                Some(self.list(pairs))
            }
            (Action::Read, "values" | "keys") => {
                let pick = |&(key, value)| if message.name == "keys" { Value::Text(key) } else { value };
                let picked: Vec<_> = self.memory.items(items).iter().map(pick).collect();
                Some(self.list(picked))
            }
            (Action::Read, name) => known(self, name),
            (_, name) => {
                let value = self.written(known(self, name).unwrap_or(Value::Unknown), message);
                self.memory.put(items, name, value);
                Some(value)
            }
        }
    }
}
