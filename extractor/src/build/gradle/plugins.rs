//! Applying plugins: those that say what a project is, and the repository's own, which are followed.

use super::evaluator::{Evaluator, Trigger};
use super::place::Place;
use super::value::{Item, Memory, Message, Value, keep};
use crate::build::declared::{Kind, Role, squash};
use crate::build::path;
use crate::build::script::{Action, Class};
use crate::build::target::Target;

const KOIN_COMPILER: &str = "io.insert-koin.compiler.plugin";

/// Makers whose plugins add neither Koin's libraries, nor projects, nor targets.
const HARMLESS: [&str; 27] = [
    "com.android.",
    "org.jetbrains.",
    "org.gradle.",
    "com.google.",
    "androidx.",
    "kotlin",
    "io.ktor.",
    "app.cash.",
    "com.squareup.",
    "com.diffplug.",
    "io.gitlab.arturbosch.",
    "dev.detekt",
    "org.jlleitschuh.",
    "com.vanniktech.",
    "org.springframework.",
    "io.spring.",
    "com.apollographql.",
    "co.touchlab.",
    "com.mikepenz.",
    "org.sonarqube",
    "com.github.ben-manes.",
    "com.gradleup.",
    "com.gradle.",
    "de.mannodermaus.",
    "dagger.",
    "com.autonomousapps.",
    "de.fayard.",
];

/// Other names of the plugins that matter: old ids, and the words that catalogs' aliases for them end with.
const SYNONYMS: [(&str, &str); 12] = [
    ("androidkotlinmultiplatformlibrary", "com.android.kotlin.multiplatform.library"),
    ("androidmultiplatformlibrary", "com.android.kotlin.multiplatform.library"),
    ("androidkmplibrary", "com.android.kotlin.multiplatform.library"),
    ("androidapplication", "com.android.application"),
    ("androidlibrary", "com.android.library"),
    ("androidtest", "com.android.test"),
    ("kotlinmultiplatform", "org.jetbrains.kotlin.multiplatform"),
    ("kotlinandroid", "org.jetbrains.kotlin.android"),
    ("kotlinjvm", "org.jetbrains.kotlin.jvm"),
    ("koincompiler", KOIN_COMPILER),
    ("koincompilerplugin", KOIN_COMPILER),
    ("koinplugin", KOIN_COMPILER),
];

#[derive(Default)]
pub struct Plugins<'a> {
    applied: Vec<&'a str>,
    /// The requests of the open `plugins { }` block, with their versions.
    requested: Vec<(Value<'a>, &'a str)>,
    /// The id and class of each plugin that this project publishes.
    pub declared: Vec<(String, String)>,
    /// The extensions that the build logic has made, by name and by class.
    pub extensions: Vec<Item<'a>>,
    pub configures_unknown_projects: bool,
}

impl<'a> Plugins<'a> {
    pub fn declare(&mut self, name: &str) -> Place<'a> {
        self.declared.push((name.to_owned(), String::new()));
        Place::PluginDeclaration(self.declared.len() - 1)
    }

    pub fn extension(&self, name: &str) -> Option<Value<'a>> {
        self.extensions.iter().find(|(known, _)| *known == name).map(|(_, extension)| *extension)
    }
}

fn canonical(id: &str) -> &str {
    match id {
        "android" => "com.android.application",
        "android-library" => "com.android.library",
        "kotlin" => "org.jetbrains.kotlin.jvm",
        _ => id
            .strip_prefix("kotlin-")
            .filter(|rest| *rest != "dsl")
            .map_or(id, |rest| keep(&format!("org.jetbrains.kotlin.{rest}"))),
    }
}

impl<'a> Evaluator<'a> {
    pub fn plugins_block(&mut self, message: &Message<'a>) -> Value<'a> {
        self.enter(Place::Plugins, message);
        for (plugin, version) in std::mem::take(&mut self.plugins.requested) {
            self.apply_plugin(plugin, version);
        }
        Value::Unknown
    }

    pub fn request_plugin(&mut self, plugin: Value<'a>) {
        self.plugins.requested.push((plugin, ""));
    }

    pub fn plugins_member(&mut self, place: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let id = || message.text().and_then(|text| text.split(':').next()).map(canonical);
        match (place, message.name) {
            (Place::Plugins, "id" | "alias") => self.request_plugin(message.argument(0)),
            (Place::Plugins, "kotlin") => {
                self.request_plugin(Value::computed(&format!("org.jetbrains.kotlin.{}", message.text()?)))
            }
            (Place::Plugins, "version") => self.plugins.requested.last_mut()?.1 = message.text().unwrap_or("?"),
            (Place::Plugins, "apply") if message.argument(0).truth() == Some(false) => self.withdraw_request(),
            (Place::Plugins, "apply") => {}
            (Place::PluginManager, "apply") if !message.values().is_empty() || message.block().is_none() => {
                return self.apply(message);
            }
            (Place::PluginManager, "hasPlugin") => {
                let is_applied = self.plugins.applied.contains(&id()?);
                return Some((is_applied || !self.project.unknowns.structure).then_some(is_applied).into());
            }
            (Place::PluginManager, "withPlugin" | "withId") => self.when_applied(id()?, message),
            (Place::PluginManager, "withType") => self.when_applied(plugin_of_class(message.type_argument)?, message),
            (Place::PluginManager, "plugins") => return self.enter(Place::PluginDeclarations, message),
            (Place::PluginDeclaration(index), "id") => self.plugins.declared.get_mut(index)?.0 = id()?.to_owned(),
            (Place::PluginDeclaration(index), "implementationClass") => {
                self.plugins.declared.get_mut(index)?.1 = message.text()?.rsplit('.').next()?.to_owned();
            }
            _ => return None,
        }
        Some(Value::Place(place))
    }

    /// `apply false` still fixes the plugin's version for the projects below.
    fn withdraw_request(&mut self) {
        if let Some((plugin, version)) = self.plugins.requested.pop()
            && let Some(id) = plugin.text()
        {
            let (id, version) = id.split_once(':').unwrap_or((id, version));
            self.memory.put(Memory::GLOBALS, id, Value::Text(version));
        }
    }

    fn when_applied(&mut self, id: &'a str, message: &Message<'a>) {
        if self.plugins.applied.contains(&id) {
            self.configure(Value::Unknown, message.block());
        } else {
            self.defer(Trigger::Plugin(id), message);
        }
    }

    /// `apply(plugin = …)`, `apply(from = …)` and `apply<Plugin>()`.
    pub fn apply(&mut self, message: &Message<'a>) -> Option<Value<'a>> {
        match (message.named("from"), message.type_argument) {
            (Some(file), _) => match file.text() {
                Some(file) => self.apply_script(&path::join(self.folder, file)),
                None => self.mark_unknown("It applies a script whose name could not be read.".to_owned()),
            },
            (None, "") => self.apply_plugin(message.argument(0), ""),
            (None, name) => match self.logic.class(name, self.folder) {
                Some(class) => self.apply_class(class),
                None => self.apply_plugin(plugin_of_class(name).map_or(Value::Null, Value::Text), ""),
            },
        }
        Some(Value::Unknown)
    }

    fn apply_script(&mut self, file: &str) {
        if self.mark_applied(keep(file)) {
            self.project.unknowns.followed_logic = true;
            self.run_file(file);
        }
    }

    fn apply_class(&mut self, class: &'a Class<'a>) {
        if self.mark_applied(class.name) {
            self.project.unknowns.followed_logic = true;
            let plugin = self.construct(class, &[]);
            let subject = Value::Place(if self.is_settings { Place::Settings } else { Place::Project });
            self.send(plugin, &Message::new("apply", Action::Call, &[subject]));
        }
    }

    fn mark_applied(&mut self, id: &'a str) -> bool {
        let is_new = self.spend(self.plugins.applied.len() / 8) && !self.plugins.applied.contains(&id);
        if is_new {
            self.plugins.applied.push(id);
        }
        is_new
    }

    fn apply_plugin(&mut self, plugin: Value<'a>, version: &'a str) {
        let text = match plugin {
            Value::Object(class, _) => return self.apply_class(class),
            Value::Null => return (self.project.unknowns.dependencies, self.settings.is_partial) = (true, true),
            Value::Alias(alias) => {
                self.mark_unknown("Its version catalog was not found.".to_owned());
                let words = squash(alias);
                SYNONYMS.iter().find(|(ending, _)| words.ends_with(ending)).map(|(_, id)| *id)
            }
            _ => plugin.text(),
        };
        let Some(text) = text else {
            return self.mark_unknown("It applies a plugin whose id could not be read.".to_owned());
        };
        let (id, version) = text.split_once(':').unwrap_or((text, version));
        let id = canonical(id);
        if self.plugins.applied.contains(&id) {
            return;
        }
        if let Some(file) = self.logic.precompiled_script(id, self.folder) {
            self.project.note(format!("The convention plugin `{id}` was read from {file}."));
            self.apply_script(file);
        } else if let Some(class) = self.logic.plugin_class(id, self.folder) {
            self.project.note(format!("The convention plugin `{id}` was read from the class {}.", class.name));
            self.apply_class(class);
        } else {
            let inherited = self.memory.get(Memory::GLOBALS, id).and_then(Value::text);
            self.apply_published(id, inherited.filter(|_| version.is_empty()).unwrap_or(version));
        }
        self.mark_applied(id);
        let is_ready = |(trigger, _): &mut (Trigger, _)| matches!(trigger, Trigger::Plugin(awaited) if *awaited == id);
        for (_, block) in self.deferred.extract_if(.., is_ready).collect::<Vec<_>>() {
            self.configure(Value::Unknown, Some(block));
        }
    }

    fn apply_published(&mut self, id: &'a str, version: &str) {
        let (kind, role) = match id {
            "com.android.application" => (Kind::Android, Role::AndroidApplication),
            "com.android.library" | "com.android.dynamic-feature" => (Kind::Android, Role::Library),
            "com.android.test" => (Kind::Android, Role::Tests),
            "com.android.kotlin.multiplatform.library" => {
                Target::declare(&mut self.project.targets, "android", "android").has_variants = false;
                (Kind::Multiplatform, Role::Library)
            }
            "org.jetbrains.kotlin.multiplatform" => (Kind::Multiplatform, Role::Library),
            "org.jetbrains.kotlin.jvm" | "java" | "java-library" => (Kind::Jvm, Role::Library),
            "application" | "war" | "io.ktor.plugin" | "org.springframework.boot" => {
                (Kind::Unknown, Role::JvmApplication)
            }
            "kotlin-dsl" | "org.gradle.kotlin.kotlin-dsl" | "java-gradle-plugin" | "groovy-gradle-plugin" => {
                (Kind::Jvm, Role::BuildLogic)
            }
            KOIN_COMPILER => return self.project.koin_plugin = Some(version.to_owned()),
            _ => return self.apply_foreign(id, version),
        };
        self.project.kind = self.project.kind.max(kind);
        self.project.role = self.project.role.max(role);
        self.project.is_android_library |= id.starts_with("com.android.") && role == Role::Library;
        match kind {
            Kind::Android => self.apply_plugin(Value::Text("com.android.base"), ""),
            Kind::Jvm if id != "java" => self.apply_plugin(Value::Text("java"), ""),
            _ => {}
        }
    }

    fn apply_foreign(&mut self, id: &str, version: &str) {
        let is_core = matches!(id, "maven-publish" | "signing" | "jacoco" | "idea" | "base" | "groovy")
            || id.starts_with("java-");
        if is_core || HARMLESS.iter().any(|maker| id.starts_with(maker)) {
            return;
        }
        self.project.unknowns.dependencies = true;
        self.settings.is_partial = true;
        // A plugin with no version may come from the repository's own build logic, which is made to shape it.
        if matches!(version, "" | "unspecified") && self.logic.has_hidden_plugins {
            self.mark_unknown(format!("The plugin `{id}` was not found in the build logic."));
        }
    }
}

fn plugin_of_class(name: &str) -> Option<&'static str> {
    Some(match name {
        "AppPlugin" => "com.android.application",
        "AndroidBasePlugin" => "com.android.base",
        "JavaPlugin" => "java",
        "LibraryPlugin" => "com.android.library",
        "KotlinMultiplatformPluginWrapper" => "org.jetbrains.kotlin.multiplatform",
        "KotlinPluginWrapper" => "org.jetbrains.kotlin.jvm",
        _ => return None,
    })
}
