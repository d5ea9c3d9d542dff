//! The objects of Gradle's model that decide what is compiled, and the containers among them.

use super::evaluator::{Evaluator, Trigger};
use super::value::{Message, Value, keep};
use crate::build::script::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place<'a> {
    Project,
    Subprojects,
    Settings,
    PluginManagement,
    CatalogDeclarations,
    CatalogDeclaration(&'a str),
    IncludedBuild(&'a str),
    /// The `plugins { }` block.
    Plugins,
    PluginManager,
    PluginDeclarations,
    PluginDeclaration(usize),
    Extensions,
    /// The root of the type-safe project accessors.
    Projects,
    /// Of a source set, or with an empty name of the project.
    Dependencies(&'a str),
    /// The `constraints` of a source set's dependencies.
    Constraints(&'a str),
    /// The block of a dependency, by the position of the first that it declares.
    Declaration(usize),
    Configurations,
    /// A configuration of all production code, or its `resolutionStrategy`.
    Configuration,
    /// What `eachDependency` is given for Koin.
    RequestedKoin,
    /// `substitute(project(…))`.
    Substitution(&'a str),
    SourceSets,
    SourceSet(&'a str),
    /// The `kotlin` or `java` of a source set, which is named second.
    SourceFolders(&'a str, &'a str),
    Manifest(&'a str),
    Android,
    AndroidComponents,
    /// A variant selector, as the names that it asks for with spaces between.
    Selector(&'a str),
    /// `applicationVariants` or `libraryVariants`.
    Variants,
    /// The `sources` of a variant.
    VariantSources(&'a str),
    /// How a multiplatform library picks among the variants of Android libraries, for this dimension.
    VariantSelection(&'a str),
    DefaultConfig,
    Flavors,
    Flavor(&'a str),
    BuildTypes,
    BuildType(&'a str),
    Kotlin,
    Targets,
    /// With an empty name, whichever native target.
    Target(&'a str),
    /// A target's compilations.
    Compilations(&'a str),
    /// A target's `main` compilation.
    MainCompilation(&'a str),
    /// A group of a hierarchy template, by its source set.
    Group(&'a str),
    Cocoapods,
    Compose,
    Ksp,
    KoinCompiler,
}

impl<'a> Place<'a> {
    /// The one object of a type, for a receiver, a parameter or an extension that is asked for by type.
    pub fn of_type(name: &str) -> Option<Self> {
        Some(match name {
            "Project" => Self::Project,
            "Settings" => Self::Settings,
            "PluginManager" | "PluginContainer" => Self::PluginManager,
            "DependencyHandler" | "DependencyHandlerScope" => Self::Dependencies(""),
            "SourceSetContainer" => Self::SourceSets,
            "CommonExtension"
            | "ApplicationExtension"
            | "LibraryExtension"
            | "BaseExtension"
            | "AppExtension"
            | "BaseAppModuleExtension"
            | "TestExtension"
            | "TestedExtension"
            | "DynamicFeatureExtension" => Self::Android,
            "KotlinMultiplatformAndroidLibraryTarget" | "KotlinMultiplatformAndroidLibraryExtension" => {
                Self::Target("android")
            }
            "KotlinMultiplatformExtension"
            | "KotlinProjectExtension"
            | "KotlinJvmProjectExtension"
            | "KotlinAndroidProjectExtension" => Self::Kotlin,
            "CocoapodsExtension" => Self::Cocoapods,
            "ComposeExtension" | "DesktopExtension" => Self::Compose,
            "KspExtension" => Self::Ksp,
            "KoinGradleExtension" => Self::KoinCompiler,
            _ if name.ends_with("AndroidComponentsExtension") => Self::AndroidComponents,
            _ => return None,
        })
    }

    pub fn element_name(self) -> Option<&'a str> {
        match self {
            Self::SourceSet(name) | Self::Flavor(name) | Self::BuildType(name) | Self::Target(name) => Some(name),
            _ => None,
        }
    }

    fn is_container(self) -> bool {
        use Place::*;
        matches!(self, SourceSets | Flavors | BuildTypes | Targets | PluginDeclarations | CatalogDeclarations)
    }
}

impl<'a> Evaluator<'a> {
    pub fn place_member(&mut self, place: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        if let Some(name) = place.element_name().filter(|_| matches!(message.name, "name" | "targetName")) {
            return Some(Value::Text(name));
        }
        match place {
            _ if place.is_container() => self.container_member(place, message),
            Place::Project => self.project_member(message),
            Place::Subprojects => self.subprojects_member(message),
            Place::Extensions => self.extensions_member(message),
            Place::Settings | Place::PluginManagement | Place::CatalogDeclaration(_) | Place::IncludedBuild(_) => {
                self.settings_member(place, message)
            }
            Place::Plugins | Place::PluginManager | Place::PluginDeclaration(_) => self.plugins_member(place, message),
            Place::Projects => self.other_project_member("", message),
            Place::Dependencies(set) => self.dependencies_member(set, message),
            Place::SourceSet(set) => self.source_set_member(set, message),
            Place::Constraints(set) => self.constraints_member(set, message),
            Place::Declaration(first) => self.declaration_member(first, message),
            Place::Configurations => self.configurations_member(message),
            Place::Configuration => self.configuration_member(message),
            Place::RequestedKoin => self.requested_koin_member(message),
            Place::Substitution(old) => self.substitution_member(old, message),
            Place::Compilations(target) => self.compilations_member(target, message),
            Place::MainCompilation(target) => self.main_compilation_member(target, message),
            Place::VariantSelection(dimension) => self.variant_selection_member(dimension, message),
            Place::SourceFolders(set, language) => self.source_folders_member(set, language, message),
            Place::Manifest(set) => self.manifest_member(set, message),
            Place::Kotlin => self.kotlin_member(message),
            Place::Target(name) => self.target_member(name, message),
            Place::Group(set) => self.group_member(set, message),
            Place::Cocoapods | Place::Compose | Place::Ksp | Place::KoinCompiler => self.tool_member(place, message),
            _ => self.android_member(place, message),
        }
    }

    /// Goes to a place, and runs the message's block there.
    pub fn enter(&mut self, place: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        Some(self.configure(Value::Place(place), message.block()))
    }

    fn container_member(&mut self, container: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        match message.name {
            "create" | "register" | "maybeCreate" | "getByName" | "named" | "findByName" | "get" | "getAt"
            | "invoke"
                if !message.values().is_empty() =>
            {
                let Some(name) = self.entry_name(message.argument(0)).text() else {
                    self.project.variants.is_partial |= matches!(container, Place::Flavors | Place::BuildTypes);
                    return Some(Value::Unknown);
                };
                let element = self.declare_element(container, name);
                self.enter(element, message)
            }
            "all" | "configureEach" | "forEach" | "each" | "whenObjectAdded" => {
                self.defer(Trigger::Elements(container), message)
            }
            "withType" if container == Place::Targets => {
                self.defer(Trigger::Targets(message.type_argument), message);
                Some(self.targets_of_type(message.type_argument))
            }
            "filterIsInstance" if container == Place::Targets => Some(self.targets_of_type(message.type_argument)),
            "names" => {
                let elements = self.elements(container);
                Some(self.list(elements.iter().filter_map(|it| it.text()).map(Value::Text)))
            }
            "filter" | "matching" | "map" | "mapNotNull" | "findAll" | "flatMap" | "filterNot" | "collect" => {
                let elements = self.elements(container);
                let Value::List(items) = self.list(elements) else { return None };
                let name = if message.name == "matching" { "filter" } else { message.name };
                self.list_member(items, &Message::new(name, Action::Call, &[message.block()?]))
            }
            _ => None,
        }
    }

    fn declare_element(&mut self, container: Place<'a>, name: &'a str) -> Place<'a> {
        self.spend((self.project.variants.flavors.len() + self.project.variants.build_types.len()) / 16);
        match container {
            Place::Flavors => {
                self.project.variants.flavor(name);
                Place::Flavor(name)
            }
            Place::BuildTypes => {
                self.project.variants.build_type(name);
                Place::BuildType(name)
            }
            Place::Targets => Place::Target(name),
            Place::CatalogDeclarations => Place::CatalogDeclaration(name),
            Place::PluginDeclarations => self.plugins.declare(name),
            _ => Place::SourceSet(name),
        }
    }

    pub fn elements(&self, container: Place<'a>) -> Vec<Value<'a>> {
        let project = &self.project;
        let places: Vec<_> = match container {
            Place::Flavors => project.variants.flavors.iter().map(|it| Place::Flavor(keep(&it.name))).collect(),
            Place::BuildTypes => {
                project.variants.all_build_types().iter().map(|it| Place::BuildType(keep(&it.name))).collect()
            }
            Place::Targets => project.targets.iter().map(|it| Place::Target(keep(&it.name))).collect(),
            _ => project.sets.keys().map(|name| Place::SourceSet(keep(name))).collect(),
        };
        places.into_iter().map(Value::Place).collect()
    }

    /// A name that nothing else explains, as an element of a container: `debug { }`, `sourceSets.main`.
    pub fn element(&mut self, receiver: Value<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        let Value::Place(container) = receiver else { return None };
        let has_only_block = message.block().is_some() && message.values().is_empty();
        // A bare name may well be an unknown variable, which must not become a flavor.
        let is_safe_to_read = matches!(container, Place::SourceSets | Place::Targets)
            || container.is_container() && self.elements(container).iter().any(|it| it.text() == Some(message.name))
            || container == Place::BuildTypes && matches!(message.name, "debug" | "release");
        if !container.is_container() || !(has_only_block || message.action == Action::Read && is_safe_to_read) {
            return None;
        }
        let element = self.declare_element(container, message.name);
        self.enter(element, message)
    }

    /// `commonMain` or `debug`, named from inside a sibling's block.
    pub fn outer_source_set(&mut self, receivers: &[Value<'a>], message: &Message<'a>) -> Option<Value<'a>> {
        let container = receivers.iter().find(|it| matches!(it, Value::Place(place) if place.is_container()))?;
        let is_sibling = match container {
            Value::Place(Place::SourceSets) => message.name.ends_with("Main") || message.name == "main",
            _ => true,
        };
        if message.action == Action::Read && is_sibling { self.element(*container, message) } else { None }
    }
}
