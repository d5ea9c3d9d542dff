//! The Kotlin plugin's blocks: targets, source sets and their hierarchy.

use super::evaluator::Evaluator;
use super::place::Place;
use super::value::{Message, Value, keep};
use crate::build::declared::Kind;
use crate::build::script::Action;
use crate::build::target::{Target, is_preset};
use crate::build::{Platform, path};

impl<'a> Evaluator<'a> {
    pub fn kotlin_member(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        let place = match message.name {
            "sourceSets" => Place::SourceSets,
            "targets" => Place::Targets,
            "extensions" => Place::Extensions,
            "dependencies" if message.block().is_some() && self.project.kind == Kind::Multiplatform => {
                Place::Dependencies("commonMain")
            }
            name @ ("applyDefaultHierarchyTemplate" | "applyHierarchyTemplate") => {
                self.project.has_default_hierarchy = Some(name.contains("Default"));
                Place::Group("commonMain")
            }
            "cocoapods" | "swiftExport" => {
                self.project.exports_to_swift = true;
                Place::Cocoapods
            }
            // Beside a classic Android target, `android { }` in here is the project's own block.
            "android" if message.block().is_some() && self.has_classic_android() => Place::Android,
            name if message.action == Action::Call => {
                let preset = if matches!(name, "androidTarget" | "androidLibrary") { "android" } else { name };
                if !is_preset(preset) || !self.spend(16 * self.project.targets.len()) {
                    return None;
                }
                let name = message.text().unwrap_or(preset);
                self.project.kind = Kind::Multiplatform;
                let target = Target::declare(&mut self.project.targets, name, preset);
                target.has_variants &= message.name != "androidLibrary";
                Place::Target(name)
            }
            _ => return None,
        };
        self.enter(place, message)
    }

    fn has_classic_android(&self) -> bool {
        self.project.kind == Kind::Android || self.project.targets.iter().any(|it| it.has_variants)
    }

    pub fn targets_of_type(&mut self, type_name: &str) -> Value<'a> {
        let fits = |target: &&Target| match target.platform() {
            // Groovy passes the type as a value, and mostly to configure native binaries.
            Platform::Apple | Platform::Native if type_name.is_empty() => true,
            Platform::Apple | Platform::Native => type_name.contains("Native"),
            Platform::Android => type_name.contains("Android"),
            Platform::Jvm => type_name.contains("Jvm"),
            Platform::Js | Platform::Wasm => type_name.contains("Js"),
        };
        let targets: Vec<_> =
            self.project.targets.iter().filter(fits).map(|it| Value::Place(Place::Target(keep(&it.name)))).collect();
        self.list(targets)
    }

    pub fn target_member(&mut self, name: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let is_exported = match message.name {
            "binaries" | "target" => return self.enter(Place::Target(name), message),
            "compilations" if !name.is_empty() => return self.enter(Place::Compilations(name), message),
            "localDependencySelection" | "dependencyVariantSelection" => {
                return self.enter(Place::VariantSelection(""), message);
            }
            "namespace" if message.action != Action::Read => {
                self.project.namespace = message.text().map(str::to_owned);
                return Some(Value::Unknown);
            }
            "framework" | "sharedLib" | "staticLib" | "library" => true,
            "executable" | "mainRun" => false,
            _ => return None,
        };
        let is_meant = |target: &&mut Target| match name {
            "" => {
                target.platform() == Platform::Apple
                    || target.platform() == Platform::Native && message.name != "framework"
            }
            _ => target.name == name,
        };
        for target in self.project.targets.iter_mut().filter(is_meant) {
            target.is_runnable = true;
            target.is_exported |= is_exported;
        }
        Some(Value::Unknown)
    }

    /// Only `main` is production code.
    pub fn compilations_member(&mut self, target: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let is_main = match message.name {
            "getByName" | "named" | "get" | "getAt" | "findByName" | "maybeCreate" => message.text() == Some("main"),
            name => matches!(name, "main" | "all" | "configureEach" | "forEach" | "each"),
        };
        is_main.then(|| self.configure(Value::Place(Place::MainCompilation(target)), message.block()))
    }

    pub fn main_compilation_member(&mut self, target: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let set = keep(&format!("{target}Main"));
        match message.name {
            "name" | "compilationName" => Some(Value::Text("main")),
            "defaultSourceSet" => self.enter(Place::SourceSet(set), message),
            "defaultSourceSetName" => Some(Value::Text(set)),
            "kotlinSourceSets" => Some(self.list([Value::Place(Place::SourceSet(set))])),
            "dependencies" => self.enter(Place::Dependencies(set), message),
            "source" => self.source_set_member(set, &Message::new("dependsOn", Action::Call, &[message.argument(0)])),
            _ => None,
        }
    }

    pub fn group_member(&mut self, set: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let members = match message.name {
            "common" => return self.enter(Place::Group("commonMain"), message),
            "group" => {
                let group = keep(&format!("{}Main", message.text()?));
                self.project.set(group).depends_on.push(set.to_owned());
                return self.enter(Place::Group(group), message);
            }
            "withCompilations" => return self.defer(super::evaluator::Trigger::GroupMembers(set), message),
            "withAndroidTarget" => "android".to_owned(),
            "withWasm" => "wasmJs".to_owned(),
            name => crate::build::declared::lower_initial(name.strip_prefix("with").filter(|rest| !rest.is_empty())?),
        };
        self.project.set(set).members.push(members);
        Some(Value::Unknown)
    }

    /// Puts in a group the targets whose compilations the predicate accepts.
    pub fn select_group_members(&mut self, set: &str, predicate: Value<'a>) {
        for target in self.elements(Place::Targets) {
            if self.invoke(predicate, None, &[("", target)]).truth() == Some(true)
                && let Some(name) = target.text()
            {
                self.project.set(&format!("{name}Main")).depends_on.push(set.to_owned());
            }
        }
    }

    pub fn source_set_member(&mut self, set: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        match message.name {
            "dependencies" => return self.enter(Place::Dependencies(set), message),
            language @ ("kotlin" | "java") => return self.enter(Place::SourceFolders(set, language), message),
            "manifest" => return self.enter(Place::Manifest(set), message),
            "dependsOn" => {
                let parents = self.texts(message);
                self.project.set(set).depends_on.extend(parents);
            }
            "setRoot" | "root" => {
                let root = path::join(self.folder, message.text()?);
                let declared = self.project.set(set);
                declared.folders.extend(["java", "kotlin"].map(|language| path::join(&root, language)));
                declared.manifest = Some(path::join(&root, "AndroidManifest.xml"));
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    pub fn source_folders_member(&mut self, set: &'a str, language: &str, message: &Message<'a>) -> Option<Value<'a>> {
        let replaces = match message.name {
            "setSrcDirs" => true,
            "srcDirs" => message.action == Action::Assign,
            "srcDir" | "directories" | "addStaticSourceDirectory" => false,
            _ => return None,
        };
        let (folder, values) = (self.folder, self.flatten(message.values()));
        let folders: Vec<_> = values.iter().filter_map(|it| Some(path::join(folder, it.text()?))).collect();
        let is_certain = self.doubt == 0 && folders.len() == values.len();
        let conventional = path::join(folder, &format!("src/{set}/{language}"));
        let is_kept = |it: &String| path::below(it, &conventional).or(path::below(&conventional, it)).is_some();
        let declared = self.project.set(set);
        if replaces && is_certain && !folders.iter().any(is_kept) {
            declared.replaced_folders.push(conventional);
        } else if folders.iter().any(is_kept) {
            declared.replaced_folders.retain(|it| *it != conventional);
        }
        declared.folders.extend(folders);
        Some(Value::Unknown)
    }

    pub fn manifest_member(&mut self, set: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let file = message.text().filter(|_| message.name == "srcFile")?;
        self.project.set(set).manifest = Some(path::join(self.folder, file));
        Some(Value::Unknown)
    }
}
