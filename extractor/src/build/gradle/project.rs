//! The members of Gradle's `Project`: extensions, properties, files and other projects.

use super::evaluator::{Evaluator, Trigger};
use super::place::Place;
use super::value::{Memory, Message, Value, keep};
use crate::build::declared::{Role, squashed};
use crate::build::path;
use crate::build::script::Action;

impl<'a> Evaluator<'a> {
    pub fn project_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        let is_call = message.action == Action::Call;
        let place = match message.name {
            "project" if !message.values().is_empty() => return Some(self.other_project(message)),
            "project" | "buildscript" | "providers" | "layout" => Place::Project,
            "rootProject" | "parent" => return Some(Value::Project(":")),
            "projects" => Place::Projects,
            "plugins" if is_call => return Some(self.plugins_block(message)),
            "plugins" | "pluginManager" => Place::PluginManager,
            "apply" if !message.values().is_empty() || !message.type_argument.is_empty() => return self.apply(message),
            "dependencies" => Place::Dependencies(""),
            "configurations" => Place::Configurations,
            "sourceSets" => Place::SourceSets,
            "extensions" => Place::Extensions,
            "configure" | "the" if !message.type_argument.is_empty() => return self.extensions_member(message),
            "configure" => return self.configure_each(message),
            "subprojects" | "allprojects" => return self.subprojects(message),
            "afterEvaluate" => return self.defer(Trigger::End, message),
            "name" if !is_call && self.project.path != ":" => {
                return Some(Value::computed(self.project.path.rsplit(':').next()?));
            }
            "path" if !is_call => return Some(Value::computed(&self.project.path)),
            "group" if !message.arguments.is_empty() => {
                self.project.group = message.text()?.to_owned();
                return Some(Value::Unknown);
            }
            _ => {
                return self
                    .extension_named(message.name, message)
                    .or_else(|| self.shared_member(self.folder, message));
            }
        };
        self.enter(place, message)
    }

    fn extension_named(&mut self, name: &str, message: &Message<'a>) -> Option<Value<'a>> {
        let place = match name {
            "android" => Place::Android,
            "androidComponents" => Place::AndroidComponents,
            "kotlin" => Place::Kotlin,
            "compose" => Place::Compose,
            "ksp" => Place::Ksp,
            "koinCompiler" | "koinlint" => Place::KoinCompiler,
            "versionCatalogs" => return Some(Value::Map(Memory::CATALOGS)),
            "gradlePlugin" if message.block().is_some() => {
                self.project.role = Role::BuildLogic;
                Place::PluginManager
            }
            _ => {
                let extension = self.memory.get(Memory::CATALOGS, name).or(self.plugins.extension(name))?;
                return Some(self.configure(extension, message.block()));
            }
        };
        self.enter(place, message)
    }

    /// What projects and settings have alike: properties, and files relative to `folder`.
    pub fn shared_member(&mut self, folder: &str, message: &Message<'a>) -> Option<Value<'a>> {
        let file = |folder: &str, relative: &str| Value::computed(&format!("/{}", path::join(folder, relative)));
        let property = |this: &Self| message.text().and_then(|name| this.memory.get(Memory::PROPERTIES, name));
        Some(match message.name {
            "ext" | "extra" | "properties" => self.configure(Value::Map(Memory::PROPERTIES), message.block()),
            "property" | "findProperty" | "gradleProperty" => property(self).unwrap_or(Value::Unknown),
            "hasProperty" => property(self).map(|_| true).into(),
            "rootDir" | "settingsDir" | "settingsDirectory" => file(&self.project.build, ""),
            "projectDir" | "projectDirectory" => file(folder, ""),
            "buildDir" | "buildDirectory" => file(folder, "build"),
            "file" | "files" => {
                let texts = self.flatten(message.values()).into_iter().map(Value::partial_text);
                let files: Vec<_> = texts.map(|text| text.map_or(Value::Unknown, |text| file(folder, text))).collect();
                if let [only] = files[..] { only } else { self.list(files) }
            }
            name => {
                let value = self.memory.get(Memory::PROPERTIES, name)?;
                match (message.action, value) {
                    (Action::Call, Value::Closure(..)) => self.invoke(value, None, &message.arguments),
                    _ => return self.map_member(Memory::PROPERTIES, message),
                }
            }
        })
    }

    pub fn extensions_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        if message.name == "extraProperties" {
            return Some(Value::Map(Memory::PROPERTIES));
        }
        let class = message.values().iter().find_map(|(_, value)| match value {
            Value::Object(class, _) => Some(*class),
            _ => None,
        });
        let class = class.or_else(|| self.logic.class(message.type_argument, &self.project.folder));
        let extension = match (message.name, class) {
            ("create", Some(class)) => {
                let given = message
                    .values()
                    .iter()
                    .skip(1)
                    .filter(|(_, value)| !matches!(value, Value::Object(it, _) if it.name == class.name));
                let mut given: Vec<_> = given.copied().collect();
                // Gradle injects the project where the call leaves it out.
                let injected = class.parameters.iter().skip(given.len()).filter(|it| it.type_name == "Project");
                given.extend(injected.map(|it| (it.name, Value::Place(Place::Project))));
                let extension = self.construct(class, &given);
                self.plugins.extensions.extend([(message.text()?, extension), (class.name, extension)]);
                extension
            }
            ("configure" | "the" | "getByType" | "findByType" | "getByName" | "findByName" | "get", _) => {
                match (class.map_or(message.type_argument, |class| class.name), message.argument(0)) {
                    ("VersionCatalogsExtension", _) => Value::Map(Memory::CATALOGS),
                    ("LibrariesForLibs", _) => self.memory.get(Memory::CATALOGS, "libs").unwrap_or(Value::Alias("")),
                    (_, Value::Text(name)) => return self.extension_named(name, message),
                    ("", by_class @ (Value::Place(_) | Value::Map(_))) => by_class,
                    (name, _) => Place::of_type(name).map(Value::Place).or(self.plugins.extension(name))?,
                }
            }
            _ => return None,
        };
        Some(self.configure(extension, message.block()))
    }

    pub fn defer(&mut self, trigger: Trigger<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        self.deferred.push((trigger, message.block()?));
        Some(Value::Unknown)
    }

    fn subprojects(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        if message.name == "allprojects" {
            self.enter(Place::Project, message);
        }
        self.defer(Trigger::AnyProject, message).or(Some(Value::Place(Place::Subprojects)))
    }

    pub fn subprojects_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        if matches!(message.name, "forEach" | "each") { self.defer(Trigger::AnyProject, message) } else { None }
    }

    /// `configure(listOf(a, b)) { }`.
    fn configure_each(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        let block = message.block()?;
        for subject in self.flatten(message.values()) {
            match subject {
                Value::Place(Place::Subprojects) => self.deferred.push((Trigger::AnyProject, block)),
                Value::Project(path) => self.deferred.push((Trigger::Project(path), block)),
                Value::Unknown => self.plugins.configures_unknown_projects = true,
                _ => drop(self.configure(subject, Some(block))),
            }
        }
        Some(Value::Unknown)
    }

    pub fn other_project(&mut self, message: &Message<'a>) -> Value<'a> {
        let named = match message.argument(0) {
            Value::Map(items) => self.memory.get(items, "path"),
            _ => message.named("path"),
        };
        let path = match named.unwrap_or(message.argument(0)) {
            Value::Project(path) => path,
            other => match other.text() {
                Some(path) if path.starts_with(':') => path,
                Some(relative) => keep(&format!("{}:{relative}", self.project.path.trim_end_matches(':'))),
                None => return Value::Unknown,
            },
        };
        if self.is_settings {
            return self.configure(Value::Project(path), message.block());
        }
        self.defer(Trigger::Project(path), message);
        Value::Project(path)
    }

    /// A member of another project, or a further step of an accessor, which starts from the empty path.
    pub fn other_project_member(&mut self, path: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        if self.is_settings {
            return self.descriptor_member(path, message);
        }
        match message.name {
            "dependencyProject" => Some(Value::Project(path)),
            _ if path == ":" => {
                let folder = keep(&self.project.build);
                let catalog = self.memory.get(Memory::CATALOGS, message.name);
                let extensions = (message.name == "extensions").then_some(Value::Place(Place::Extensions));
                catalog.or(extensions).or_else(|| self.shared_member(folder, message))
            }
            name if name == "projectDir" || name == "file" && message.action == Action::Call => {
                let folder = path::join(&self.project.build, &path.trim_start_matches(':').replace(':', "/"));
                self.shared_member(&folder, message)
            }
            name if message.action == Action::Read => {
                Value::computed(&format!("{path}:{name}")).text().map(Value::Project)
            }
            _ => None,
        }
    }

    /// Runs the blocks that enclosing projects hold for this one.
    pub fn run_inherited(&mut self, blocks: &[(Trigger<'a>, Value<'a>)]) {
        for &(trigger, block) in blocks {
            if !matches!(trigger, Trigger::Project(path) if !squashed(path).eq(squashed(&self.project.path))) {
                self.project.unknowns.followed_logic = true;
                self.configure(Value::Place(Place::Project), Some(block));
            }
        }
    }

    /// Runs the blocks that waited for the script's end, and gives those that are meant for other projects.
    pub fn finish(&mut self) -> Vec<(Trigger<'a>, Value<'a>)> {
        let (mut for_others, mut filters, mut visitors) = (Vec::new(), Vec::new(), Vec::new());
        let mut next = 0;
        while let Some(&(trigger, block)) = self.deferred.get(next).filter(|_| next < 10_000) {
            next += 1;
            match trigger {
                Trigger::AnyProject | Trigger::Project(_) => for_others.push((trigger, block)),
                Trigger::Variants(selector) => filters.push((selector, block)),
                Trigger::EnabledVariants(selector) => visitors.push((selector, block)),
                Trigger::AndroidEnd => drop(self.configure(Value::Place(Place::Android), Some(block))),
                Trigger::Targets(type_name) => {
                    let targets = self.targets_of_type(type_name);
                    self.send(targets, &Message::new("configureEach", Action::Call, &[block]));
                }
                Trigger::Plugin(_) => {}
                Trigger::GroupMembers(set) => self.select_group_members(set, block),
                Trigger::End => drop(self.configure(Value::Place(Place::Project), Some(block))),
                Trigger::Elements(container) => {
                    for element in self.elements(container) {
                        self.configure(element, Some(block));
                    }
                }
            }
        }
        self.filter_variants(&filters);
        self.visit_variants(&visitors);
        for_others
    }

    pub fn tool_member(&mut self, tool: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let option = match (tool, message.name) {
            (Place::Ksp, "arg") => {
                message.text().filter(|name| name.starts_with("KOIN_")).zip(message.argument(1).text())
            }
            (Place::KoinCompiler, name) if !message.arguments.is_empty() => message.text().map(|value| (name, value)),
            (Place::Compose, "desktop") => return self.enter(Place::Compose, message),
            (Place::Compose, "application") => {
                self.project.role = self.project.role.max(Role::JvmApplication);
                None
            }
            // Compose's own libraries, none of which brings Koin.
            (Place::Compose, _) if message.action == Action::Read => return Some(Value::Place(Place::Compose)),
            _ => return None,
        };
        if let Some((name, value)) = option {
            self.project.koin_options.retain(|(known, _)| known != name);
            self.project.koin_options.push((name.to_owned(), value.to_owned()));
        }
        Some(Value::Unknown)
    }
}
