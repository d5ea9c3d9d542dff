//! What changes the outcome of dependency resolution: exclusions, forced versions and substitutions.

use super::evaluator::Evaluator;
use super::place::Place;
use super::value::{Message, Value};
use crate::build::declared::{Exclusion, Notation, Usage, module};
use crate::build::koin_setup::is_relevant;

const KOIN_GROUP: &str = "io.insert-koin";

/// Whether what a configuration says holds for all production code. The empty name stands for every configuration.
fn is_general(configuration: &str) -> bool {
    matches!(configuration, "" | "implementation" | "api" | "runtimeClasspath" | "commonMainImplementation")
}

impl<'a> Evaluator<'a> {
    pub fn configurations_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        let name = match message.name {
            "all" | "configureEach" | "forEach" | "each" => "",
            "named" | "getByName" | "get" => message.text()?,
            name => name,
        };
        is_general(name).then(|| self.configure(Value::Place(Place::Configuration), message.block()))
    }

    pub fn configuration_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        match message.name {
            "resolutionStrategy" | "dependencySubstitution" => return self.enter(Place::Configuration, message),
            // The block runs for every library, and only Koin's version matters.
            "eachDependency" => return self.enter(Place::RequestedKoin, message),
            "project" if !message.values().is_empty() => return Some(self.other_project(message)),
            "name" => {}
            _ if self.doubt > 0 => return None,
            "exclude" => {
                let exclusion = self.exclusion(message)?;
                self.project.exclusions.push(exclusion);
            }
            "force" | "forcedModules" | "setForcedModules" => {
                for value in self.flatten(message.values()) {
                    value.text().into_iter().for_each(|coordinates| self.force(coordinates));
                }
            }
            "substitute" => {
                let Value::Project(path) = message.argument(0) else { return None };
                return Some(Value::Place(Place::Substitution(path)));
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    pub fn substitution_member(&mut self, old: &str, message: &Message<'a>) -> Option<Value<'a>> {
        let ("using" | "with", Value::Project(new)) = (message.name, message.argument(0)) else { return None };
        self.project.substitutions.push((old.to_owned(), new.to_owned()));
        Some(Value::Unknown)
    }

    pub fn requested_koin_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        Some(match message.name {
            "requested" | "target" => Value::Place(Place::RequestedKoin),
            "group" => Value::Text(KOIN_GROUP),
            "name" => Value::Text("koin-core"),
            "useVersion" if self.doubt == 0 => {
                self.force(&format!("{KOIN_GROUP}:koin-core:{}", message.text()?));
                Value::Unknown
            }
            _ => return None,
        })
    }

    /// The block of a dependency declaration, which has added the dependencies from `first` on.
    pub fn declaration_member(&mut self, first: usize, message: &Message<'a>) -> Option<Value<'a>> {
        let exclusion = match (message.name, message.argument(0).truth()) {
            ("version", _) if message.block().is_some() => return self.enter(Place::Declaration(first), message),
            _ if self.doubt > 0 => return None,
            ("exclude", _) => self.exclusion(message)?,
            ("isTransitive" | "transitive" | "setTransitive", Some(false)) => Exclusion::new(None, None),
            (kind @ ("strictly" | "require"), _) => {
                let version = format!("{}{}", message.text()?, if kind == "strictly" { "!!" } else { "" });
                for dependency in self.project.dependencies.get_mut(first..)? {
                    if let Notation::Library(coordinates) = &mut dependency.notation {
                        *coordinates = format!("{}:{version}", module(coordinates));
                    }
                }
                return Some(Value::Unknown);
            }
            _ => return None,
        };
        self.project.dependencies.get_mut(first..)?.iter_mut().for_each(|it| it.exclusions.push(exclusion.clone()));
        Some(Value::Unknown)
    }

    /// `exclude(group = …, module = …)`, with or without the names, or with a map.
    fn exclusion(&mut self, message: &Message<'a>) -> Option<Exclusion> {
        let field = |name: &str, position: usize| match message.argument(0) {
            Value::Map(items) => self.memory.get(items, name),
            _ => message.named(name).or(message.arguments.get(position).filter(|it| it.0.is_empty()).map(|it| it.1)),
        };
        let [group, artifact] = [field("group", 0), field("module", 1)].map(|it| it.map(Value::text));
        let is_read = group != Some(None) && artifact != Some(None) && group.or(artifact).is_some();
        let exclusion = is_read.then(|| Exclusion::new(group.flatten(), artifact.flatten()));
        exclusion.filter(|_| self.spend(self.project.dependencies.len() + 64))
    }

    fn force(&mut self, coordinates: &str) {
        if is_relevant(coordinates) {
            self.project.depend("main", Usage::Platform, Notation::Library(format!("{coordinates}!!")));
        }
    }
}
