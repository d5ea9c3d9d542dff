//! The Android plugin's blocks: build types, flavors, and the filters that turn variants off.

use super::evaluator::{Evaluator, Trigger};
use super::place::Place;
use super::value::{Message, Value, keep};
use crate::build::declared::{Notation, Usage, camel_case};
use crate::build::script::Action;
use crate::build::variant::{Choice, Variant};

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
            let has = |part: &str| part == name || variant.parts().any(|it| it == part);
            let Value::Map(builder) = self.variant_builder(&variant) else { continue };
            for &(selector, block) in filters {
                let is_selected = match selector {
                    Value::Place(Place::Selector(names)) => names.split_whitespace().all(has),
                    _ => matches!(selector, Value::Null),
                };
                if is_selected && self.spend(1) {
                    self.configure(Value::Map(builder), Some(block));
                }
            }
            let is = |key, truth| self.memory.get(builder, key).and_then(Value::truth) == Some(truth);
            if is("enable", false) || is("enabled", false) || is("ignore", true) {
                self.project.variants.disabled.push(name);
            }
        }
    }

    /// What `beforeVariants` and `variantFilter` pass to their blocks.
    fn variant_builder(&mut self, variant: &Variant) -> Value<'a> {
        let flavors = self.list(variant.flavors.iter().map(|it| Value::Place(Place::Flavor(keep(&it.name)))));
        let pairs =
            variant.flavors.iter().map(|it| self.list([Value::computed(&it.dimension), Value::computed(&it.name)]));
        let pairs: Vec<_> = pairs.collect();
        let fields = vec![
            ("name", Value::computed(&variant.name())),
            ("buildType", Value::Place(Place::BuildType(keep(&variant.build_type.name)))),
            ("flavorName", Value::computed(&camel_case(variant.flavors.iter().map(|it| it.name.as_str())))),
            ("flavors", flavors),
            ("productFlavors", self.list(pairs)),
        ];
        Value::Map(self.memory.allocate(fields))
    }
}
