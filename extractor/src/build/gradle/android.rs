//! The Android plugin's blocks: build types, flavors, and the filters that turn variants off.

use super::evaluator::{Evaluator, Trigger};
use super::place::Place;
use super::value::{Message, Value, keep};
use crate::build::declared::{Notation, Usage, camel_case};
use crate::build::script::Action;
use crate::build::variant::{BUILD_TYPE, Choice, Variant};

impl<'a> Evaluator<'a> {
    pub fn android_member(&mut self, place: Place<'a>, message: &Message<'a>) -> Option<Value<'a>> {
        match (place, message.name) {
            (Place::Android, "defaultConfig") => return self.enter(Place::DefaultConfig, message),
            (Place::Android, "productFlavors") => return self.enter(Place::Flavors, message),
            (Place::Android, "buildTypes") => return self.enter(Place::BuildTypes, message),
            (Place::Android, "sourceSets") => return self.enter(Place::SourceSets, message),
            (Place::Android, "variantFilter") => return self.defer(Trigger::Variants(Value::Null), message),
            (Place::AndroidComponents, "beforeVariants") => {
                let selector = message.values().first().map_or(Value::Null, |(_, selector)| *selector);
                return self.defer(Trigger::Variants(selector), message);
            }
            (Place::AndroidComponents, "finalizeDsl") => return self.defer(Trigger::AndroidEnd, message),
            (Place::AndroidComponents, "onVariants")
            | (Place::Variants, "all" | "configureEach" | "each" | "forEach") => {
                let selector = message.values().first().map_or(Value::Null, |(_, selector)| *selector);
                return self.defer(Trigger::EnabledVariants(selector), message);
            }
            (Place::Android, "applicationVariants" | "libraryVariants") => return self.enter(Place::Variants, message),
            (Place::VariantSources(set), language @ ("kotlin" | "java")) => {
                return self.enter(Place::SourceFolders(set, language), message);
            }
            (Place::AndroidComponents, "selector") => return Some(Value::Place(Place::Selector(""))),
            (Place::Selector(_), "all") => return Some(Value::Place(place)),
            (Place::Selector(names), "withBuildType" | "withFlavor" | "withName") => {
                let name = self.flatten(message.values()).last()?.text()?;
                return Value::computed(&format!("{names} {name}")).text().map(|it| Value::Place(Place::Selector(it)));
            }
            _ if message.action == Action::Read => return None,
            (Place::Android, "namespace") => self.project.namespace = message.text().map(str::to_owned),
            (Place::Android, "flavorDimensions" | "flavorDimensionList" | "setFlavorDimensions") => {
                let dimensions = self.texts(message);
                self.project.variants.dimensions.extend(dimensions);
            }
            (Place::Android, "dynamicFeatures") => {
                for feature in self.flatten(message.values()) {
                    let path = if let Value::Project(path) = feature { path } else { feature.text()? };
                    self.project.depend("main", Usage::RuntimeOnly, Notation::Project(path.to_owned()));
                }
            }
            _ => self.set_choice(place, message)?,
        }
        Some(Value::Unknown)
    }

    fn choice(&mut self, place: Place<'a>) -> Option<&mut Choice> {
        match place {
            Place::DefaultConfig => Some(&mut self.project.variants.defaults),
            Place::Flavor(name) => Some(self.project.variants.flavor(name)),
            Place::BuildType(name) => Some(self.project.variants.build_type(name)),
            _ => None,
        }
    }

    fn set_choice(&mut self, place: Place<'a>, message: &Message<'a>) -> Option<()> {
        match message.name {
            "dimension" | "setDimension" => {
                let dimension = self.texts(message).pop()?;
                self.choice(place)?.dimension = dimension;
            }
            "matchingFallbacks" | "setMatchingFallbacks" => {
                let fallbacks = self.texts(message);
                let choice = self.choice(place)?;
                if message.action != Action::Append {
                    choice.fallbacks.clear();
                }
                choice.fallbacks.extend(fallbacks);
            }
            "missingDimensionStrategy" => {
                let texts = self.texts(message);
                let (dimension, flavors) = texts.split_first()?;
                self.choice(place)?.strategies.push((dimension.clone(), flavors.to_vec()));
            }
            // It copies settings, and neither sources nor dependencies.
            "initWith" => {
                let Value::Place(model) = message.argument(0) else { return None };
                let model = self.choice(model)?.clone();
                let choice = self.choice(place)?;
                *choice = Choice { name: std::mem::take(&mut choice.name), ..model };
            }
            _ => return None,
        }
        Some(())
    }

    /// Turns off each variant that a filter certainly rejects.
    pub fn filter_variants(&mut self, filters: &[(Value<'a>, Value<'a>)]) {
        if filters.is_empty() {
            return;
        }
        for variant in self.project.variants.combinations() {
            let name = variant.name();
            let Value::Map(builder) = self.variant_builder(&variant) else { continue };
            self.run_selected(&variant, Value::Map(builder), filters);
            let is = |key, truth| self.memory.get(builder, key).and_then(Value::truth) == Some(truth);
            if is("enable", false) || is("enabled", false) || is("ignore", true) {
                self.project.variants.disabled.push(name);
            }
        }
    }

    /// Runs the blocks of `onVariants` and its older relatives.
    pub fn visit_variants(&mut self, visitors: &[(Value<'a>, Value<'a>)]) {
        for variant in if visitors.is_empty() { Vec::new() } else { self.project.variants.combinations() } {
            let subject = self.variant_builder(&variant);
            self.run_selected(&variant, subject, visitors);
        }
    }

    fn run_selected(&mut self, variant: &Variant, subject: Value<'a>, blocks: &[(Value<'a>, Value<'a>)]) {
        let name = variant.name();
        let has = |part: &str| part == name || variant.parts().any(|it| it == part);
        for &(selector, block) in blocks {
            let is_selected = match selector {
                Value::Place(Place::Selector(names)) => names.split_whitespace().all(has),
                _ => matches!(selector, Value::Null),
            };
            if is_selected && self.spend(1) {
                self.configure(subject, Some(block));
            }
        }
    }

    /// `localDependencySelection`, and its older form `dependencyVariantSelection`.
    pub fn variant_selection_member(&mut self, dimension: &'a str, message: &Message<'a>) -> Option<Value<'a>> {
        let mut names = self.texts(message);
        let dimension = match message.name {
            "productFlavorDimension" => return self.enter(Place::VariantSelection(message.text()?), message),
            "productFlavors" => return self.enter(Place::VariantSelection(""), message),
            "selectFrom" => dimension.to_owned(),
            "selectBuildTypeFrom" | "buildTypes" => BUILD_TYPE.to_owned(),
            "put" if !names.is_empty() => names.remove(0),
            "set" | "addAll" => dimension.to_owned(),
            _ => return None,
        };
        if names.is_empty() {
            return Some(Value::Place(Place::VariantSelection(keep(&dimension))));
        }
        self.project.variants.defaults.strategies.push((dimension, names));
        Some(Value::Unknown)
    }

    /// What `beforeVariants`, `onVariants` and `variantFilter` pass to their blocks.
    fn variant_builder(&mut self, variant: &Variant) -> Value<'a> {
        let flavors = self.list(variant.flavors.iter().map(|it| Value::Place(Place::Flavor(keep(&it.name)))));
        let pairs =
            variant.flavors.iter().map(|it| self.pair(Value::computed(&it.dimension), Value::computed(&it.name)));
        let pairs: Vec<_> = pairs.collect();
        let fields = vec![
            ("name", Value::computed(&variant.name())),
            ("buildType", Value::Place(Place::BuildType(keep(&variant.build_type.name)))),
            ("flavorName", Value::computed(&camel_case(variant.flavors.iter().map(|it| it.name.as_str())))),
            ("sources", Value::Place(Place::VariantSources(keep(&variant.name())))),
            ("flavors", flavors),
            ("productFlavors", self.list(pairs)),
        ];
        Value::Map(self.memory.allocate(fields))
    }
}
