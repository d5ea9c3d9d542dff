//! A settings script: the projects, included builds and version catalogs of a build.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluator::Evaluator;
use super::place::Place;
use super::value::{Message, Value, keep};
use crate::build::path;
use crate::build::script::Action;

#[derive(Default)]
pub struct Settings {
    /// By project path.
    pub projects: BTreeMap<String, Descriptor>,
    pub included_builds: Vec<String>,
    /// `group:artifact`, the folder of an included build, and the path of the project there that replaces it.
    pub substitutions: Vec<(String, String, String)>,
    /// The name and file of each declared catalog.
    pub catalogs: Vec<(String, String)>,
    /// There may be more projects.
    pub is_partial: bool,
    /// It sets `buildFileName`, perhaps to names that could not be read.
    pub renames_scripts: bool,
}

#[derive(Clone, Default)]
pub struct Descriptor {
    pub folder: String,
    pub build_file: Option<String>,
    /// The settings include it under no condition of unknown outcome.
    pub is_certain: bool,
}

impl<'a> Evaluator<'a> {
    pub fn settings_member(&mut self, place: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        match (place, message.name) {
            (Place::Settings, "include" | "includeFlat") => self.include(message),
            (Place::Settings, "includeBuild") => {
                let folder = Value::computed(&path::join(self.folder, message.text()?)).text()?;
                self.settings.included_builds.push(folder.to_owned());
                return self.enter(Place::IncludedBuild(folder), message);
            }
            (Place::Settings, "project" | "findProject") => return Some(self.other_project(message)),
            (Place::Settings, "rootProject") => return Some(Value::Project(":")),
            (Place::Settings, "settings" | "providers" | "layout" | "dependencyResolutionManagement")
            | (Place::IncludedBuild(_), "dependencySubstitution") => return self.enter(place, message),
            (Place::Settings, "versionCatalogs") => return self.enter(Place::CatalogDeclarations, message),
            (Place::Settings, "repositories") => {}
            // The block of `pluginManagement` only sets versions.
            (Place::PluginManagement, "plugins") => {}
            (Place::PluginManagement, _) => return self.settings_member(Place::Settings, message),
            (Place::Settings, "pluginManagement") => return self.enter(Place::PluginManagement, message),
            (Place::Settings, "plugins") if message.block().is_some() => return Some(self.plugins_block(message)),
            (Place::Settings, "plugins" | "pluginManager") => return self.enter(Place::PluginManager, message),
            (Place::Settings, "apply") if !message.values().is_empty() || !message.type_argument.is_empty() => {
                return self.apply(message);
            }
            (Place::Settings, _) => return self.shared_member(self.folder, message),
            (Place::CatalogDeclaration(name), "from") => {
                self.settings.catalogs.push((name.to_owned(), path::join(self.folder, message.text()?)));
            }
            (Place::IncludedBuild(_), "module") => return Some(message.argument(0)),
            (Place::IncludedBuild(build), "substitute") => {
                self.settings.substitutions.push((message.text()?.to_owned(), build.to_owned(), String::new()));
                return Some(Value::Place(place));
            }
            (Place::IncludedBuild(_), "using" | "with") => {
                let Value::Project(project) = message.argument(0) else { return None };
                self.settings.substitutions.last_mut()?.2 = project.to_owned();
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    fn include(&mut self, message: &Message<'a>) {
        let base = if message.name == "includeFlat" { path::join(self.folder, "..") } else { self.folder.to_owned() };
        for value in self.flatten(message.values()) {
            let Some(name) = value.text().map(|name| name.trim_start_matches(':')) else {
                self.settings.is_partial = true;
                continue;
            };
            let folder = path::join(&base, &name.replace(':', "/"));
            let descriptor = Descriptor { folder, build_file: None, is_certain: self.doubt == 0 };
            self.settings.projects.entry(format!(":{name}")).or_insert(descriptor);
        }
    }

    fn folder_of(&self, project: &str) -> String {
        let by_path = || path::join(self.folder, &project.trim_start_matches(':').replace(':', "/"));
        self.settings.projects.get(project).map_or_else(by_path, |it| it.folder.clone())
    }

    /// A member of `project(":path")` in a settings script.
    pub fn descriptor_member(&mut self, project: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        if message.action == Action::Read {
            return match (message.name, project) {
                ("name", _) if project != ":" => project.rsplit(':').next().map(Value::Text),
                ("projectDir", ":") => Some(Value::computed(&format!("/{}", self.folder))),
                ("projectDir", _) => Some(Value::computed(&format!("/{}", self.folder_of(project)))),
                ("path", _) => Some(Value::Text(project)),
                ("parent", _) if project != ":" => project
                    .rsplit_once(':')
                    .map(|(parent, _)| Value::Project(if parent.is_empty() { ":" } else { parent })),
                ("children", _) if self.spend(self.settings.projects.len() / 16) => {
                    // Including `:a:b` makes `:a` too.
                    let prefix = format!("{}:", project.trim_end_matches(':'));
                    let names =
                        self.settings.projects.keys().filter_map(|path| path.strip_prefix(&prefix)?.split(':').next());
                    let paths: BTreeSet<_> = names.map(|name| keep(&format!("{prefix}{name}"))).collect();
                    Some(self.list(paths.into_iter().map(Value::Project)))
                }
                _ => None,
            };
        }
        let is_known = self.settings.projects.contains_key(project);
        match (message.name, message.text().filter(|_| is_known)) {
            ("projectDir" | "setProjectDir", Some(folder)) => {
                self.settings.projects.get_mut(project)?.folder = path::join(self.folder, folder);
            }
            ("projectDir" | "setProjectDir", None) if message.text().is_none() || project != ":" => {
                self.settings.is_partial = true
            }
            ("buildFileName" | "setBuildFileName", None) => self.settings.renames_scripts = true,
            ("buildFileName" | "setBuildFileName", Some(name)) => {
                self.settings.renames_scripts = true;
                self.settings.projects.get_mut(project)?.build_file = Some(name.to_owned())
            }
            ("name", Some(name)) => {
                let descriptor = self.settings.projects.remove(project)?;
                self.settings.projects.insert(format!("{}:{name}", project.rsplit_once(':')?.0), descriptor);
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }
}
