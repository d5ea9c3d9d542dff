//! Dependency declarations, and the catalog entries that they name.

use super::catalog::Catalog;
use super::evaluator::Evaluator;
use super::place::Place;
use super::value::{HOLE, Message, Value};
use crate::build::declared::{Notation, Role, Usage, lower_initial, squash};
use crate::build::script::Action;

/// Marks the coordinates of a bill of materials.
const PLATFORM: &str = "platform ";

const CONFIGURATIONS: [(&str, &str, Usage); 6] = [
    ("implementation", "Implementation", Usage::Implementation),
    ("compileOnlyApi", "CompileOnlyApi", Usage::CompileOnly),
    ("api", "Api", Usage::Api),
    ("compileOnly", "CompileOnly", Usage::CompileOnly),
    ("runtimeOnly", "RuntimeOnly", Usage::RuntimeOnly),
    ("compile", "Compile", Usage::Api),
];

/// The source set and usage that a configuration's name stands for. The set is empty if the name has none.
fn configuration(name: &str) -> Option<(&str, Usage)> {
    if let Some(set) = name.strip_prefix("ksp") {
        return Some((set, Usage::Processor));
    }
    CONFIGURATIONS.iter().find_map(|&(plain, suffix, usage)| {
        if name == plain { Some(("", usage)) } else { Some((name.strip_suffix(suffix)?, usage)) }
    })
}

impl<'a> Evaluator<'a> {
    pub fn dependencies_member(&mut self, set: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        if message.action != Action::Call {
            return None;
        }
        Some(match message.name {
            "project" => self.other_project(message),
            "enforcedPlatform" if message.text().is_some() => {
                Value::computed(&format!("{PLATFORM}{}!!", message.text()?))
            }
            "constraints" => self.configure(Value::Place(Place::Constraints(set)), message.block()),
            "platform" | "enforcedPlatform" => match message.argument(0).partial_text() {
                Some(coordinates) => Value::computed(&format!("{PLATFORM}{coordinates}")),
                None => Value::Null,
            },
            "gradleApi" => {
                self.project.role = Role::BuildLogic;
                Value::Null
            }
            "create" | "variantOf" => message.argument(0),
            // These give nothing that could be a project's production code or one of Koin's libraries.
            "testFixtures" | "kotlin" | "npm" | "devNpm" | "classpath" | "modules" => Value::Null,
            "add" | "addProvider" => {
                match message.argument(0).partial_text() {
                    Some(name) => self.declare_dependencies(set, name, message.values().get(1..)?, message.block()),
                    None => self.miss_dependency(),
                }
                Value::Null
            }
            name => {
                configuration(name)?;
                self.declare_dependencies(set, name, message.values(), message.block());
                Value::Null
            }
        })
    }

    /// A constraint gives a version, and no classes.
    pub fn constraints_member(&mut self, set: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let (first, unknowns) = (self.project.dependencies.len(), self.project.unknowns);
        let value = self.dependencies_member(set, message);
        self.project.dependencies[first..].iter_mut().for_each(|it| it.usage = Usage::Platform);
        self.project.unknowns.dependencies = unknowns.dependencies;
        value
    }

    fn declare_dependencies(
        &mut self,
        set: &str,
        name: &str,
        values: &[(&'a str, Value<'a>)],
        block: Option<Value<'a>>,
    ) {
        let first = self.project.dependencies.len();
        self.add_dependencies(set, name, values);
        if self.project.dependencies.len() > first {
            self.configure(Value::Place(Place::Declaration(first)), block);
        }
    }

    /// Kotlin's `"fossImplementation"(…)`.
    pub fn invoke_configuration(&mut self, name: &'a str, message: &Message<'a>) -> Value<'a> {
        self.declare_dependencies("", name, message.values(), message.block());
        Value::Null
    }

    /// `kapt(…)` and the like add nothing to the class path, but a call with no argument is an unknown function.
    pub fn unknown_configuration(&mut self, message: &Message<'a>) {
        if message.values().is_empty() {
            self.miss_dependency();
        }
    }

    fn miss_dependency(&mut self) {
        self.project.unknowns.dependencies = true;
        self.project.note("One of its dependencies could not be read.".to_owned());
    }

    fn add_dependencies(&mut self, block_set: &str, name: &str, arguments: &[(&'a str, Value<'a>)]) {
        let Some((named_set, usage)) = configuration(name) else { return };
        let set = [named_set, block_set, "main"]
            .into_iter()
            .find(|set| !set.is_empty())
            .map(lower_initial)
            .unwrap_or_default();
        let is_production = usage != Usage::Processor && !crate::build::test_names::is_test_set(&set);
        if set.contains(HOLE) && is_production {
            return self.miss_dependency();
        }
        let field = |name: &str| arguments.iter().find(|(key, _)| *key == name).and_then(|(_, it)| it.partial_text());
        if let (Some(group), Some(artifact)) = (field("group"), field("name")) {
            let coordinates = format!("{group}:{artifact}:{}", field("version").unwrap_or_default());
            return self.project.depend(&set, usage, Notation::Library(coordinates));
        }
        for value in self.flatten(arguments) {
            if !self.add_dependency(&set, usage, value) && is_production {
                self.miss_dependency();
            }
        }
    }

    /// False if it is not understood.
    fn add_dependency(&mut self, set: &str, usage: Usage, value: Value<'a>) -> bool {
        match value {
            Value::Null | Value::Place(Place::Compose) => {}
            Value::Project(path) => self.project.depend(set, usage, Notation::Project(path.to_owned())),
            Value::Catalog(node) if self.spend(node.entries.len()) => {
                for coordinates in &node.entries {
                    self.add_library(set, usage, coordinates);
                }
            }
            Value::Text(text) => {
                let (usage, coordinates) =
                    text.strip_prefix(PLATFORM).map_or((usage, text), |it| (Usage::Platform, it));
                self.add_library(set, usage, coordinates);
                // A file may be any library.
                return !coordinates.starts_with('/')
                    && !coordinates.split(':').take(2).any(|part| part.contains(HOLE));
            }
            Value::Alias(alias) => {
                self.project.depend(set, usage, Notation::Alias(squash(alias)));
                return false;
            }
            _ => return false,
        }
        true
    }

    fn add_library(&mut self, set: &str, usage: Usage, coordinates: &str) {
        // Most libraries matter to nothing here, and there are many.
        if self.logic.has_included_builds || crate::build::koin_setup::is_relevant(coordinates) {
            self.project.depend(set, usage, Notation::Library(coordinates.to_owned()));
        }
    }

    pub fn catalog_member(&mut self, node: &'a Catalog, message: &Message<'a>) -> Option<Value<'a>> {
        let section = match (message.action, message.name) {
            (Action::Call, "findLibrary") => node,
            (Action::Call, "findBundle") => node.find("bundles")?,
            (Action::Call, "findPlugin") => node.find("plugins")?,
            (Action::Call, "findVersion") => node.find("versions")?,
            // Builds declare `id` for themselves, as short for `get().pluginId`.
            (Action::Read, name @ ("pluginId" | "id")) => return Some(Value::Catalog(node.find(name).unwrap_or(node))),
            (Action::Read, name) => return node.find(name).map(Value::Catalog),
            _ => return None,
        };
        section.find(message.text()?).map(Value::Catalog)
    }
}

/// A further step of an accessor whose catalog is outside the sources. Its words still tell something.
pub fn absent_alias<'a>(start: &str, message: &Message<'a>) -> Value<'a> {
    let part = message.text().unwrap_or(message.name);
    Value::computed(&format!("{start}.{part}")).text().map_or(Value::Unknown, Value::Alias)
}
