//! Android's build types and flavors, and how a consumer's variant picks a library's.

use super::declared::camel_case;

/// A project with more is refused.
pub const MAX_VARIANTS: usize = 2048;

/// Stands for build types where a dimension is named.
pub const BUILD_TYPE: &str = "<build type>";

/// A build type or a flavor.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Choice {
    pub name: String,
    pub dimension: String,
    pub fallbacks: Vec<String>,
    /// For a dimension that only a library has, the flavors to try.
    pub strategies: Vec<(String, Vec<String>)>,
}

#[derive(Default)]
pub struct Variants {
    pub build_types: Vec<Choice>,
    pub flavors: Vec<Choice>,
    pub dimensions: Vec<String>,
    pub defaults: Choice,
    /// What the libraries that depend on this one choose, for a dimension that an application leaves open.
    pub chosen_by_libraries: Vec<(String, Vec<String>)>,
    /// The names of the variants that a filter turns off.
    pub disabled: Vec<String>,
    /// A flavor or build type was declared whose name could not be read.
    pub is_partial: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    /// In the order of their dimensions.
    pub flavors: Vec<Choice>,
    /// It also carries the strategies of `defaultConfig`.
    pub build_type: Choice,
}

fn declare<'c>(choices: &'c mut Vec<Choice>, name: &str) -> &'c mut Choice {
    let index = choices.iter().position(|choice| choice.name == name).unwrap_or(choices.len());
    if index == choices.len() {
        choices.push(Choice { name: name.to_owned(), ..Choice::default() });
    }
    &mut choices[index]
}

impl Variants {
    pub fn flavor(&mut self, name: &str) -> &mut Choice {
        declare(&mut self.flavors, name)
    }

    pub fn build_type(&mut self, name: &str) -> &mut Choice {
        declare(&mut self.build_types, name)
    }

    /// `debug` and `release`, which always exist, then the others.
    pub fn all_build_types(&self) -> Vec<Choice> {
        let mut all = Vec::new();
        for name in ["debug", "release"] {
            declare(&mut all, name);
        }
        for build_type in &self.build_types {
            *declare(&mut all, &build_type.name) = build_type.clone();
        }
        all
    }

    /// The flavors of each dimension, the first dimension first.
    fn flavors_by_dimension(&self) -> Vec<Vec<Choice>> {
        let mut dimensions: Vec<(&str, Vec<Choice>)> =
            self.dimensions.iter().map(|it| (it.as_str(), Vec::new())).collect();
        for flavor in &self.flavors {
            let implied = self.dimensions.first().filter(|_| flavor.dimension.is_empty());
            let dimension = implied.unwrap_or(&flavor.dimension);
            let flavor = Choice { dimension: dimension.clone(), ..flavor.clone() };
            match dimensions.iter_mut().find(|(name, _)| name == dimension) {
                Some((_, flavors)) => flavors.push(flavor),
                None => dimensions.push((dimension, vec![flavor])),
            }
        }
        dimensions.into_iter().map(|(_, flavors)| flavors).filter(|flavors| !flavors.is_empty()).collect()
    }

    pub fn exceeds_limit(&self) -> bool {
        let sizes = self.flavors_by_dimension().into_iter().map(|flavors| flavors.len());
        sizes.fold(self.all_build_types().len(), usize::saturating_mul) > MAX_VARIANTS
    }

    /// Every variant that is not turned off, or none past the limit.
    pub fn combinations(&self) -> Vec<Variant> {
        if self.exceeds_limit() {
            return Vec::new();
        }
        let (dimensions, build_types) = (self.flavors_by_dimension(), self.all_build_types());
        let count = dimensions.iter().map(Vec::len).product();
        let mut variants = Vec::new();
        for row in 0..count {
            let mut period = count;
            let flavors = dimensions.iter().map(|flavors| {
                period /= flavors.len();
                flavors[row / period % flavors.len()].clone()
            });
            let flavors: Vec<_> = flavors.collect();
            for build_type in &build_types {
                let build_type = Choice { strategies: self.defaults.strategies.clone(), ..build_type.clone() };
                variants.push(Variant { flavors: flavors.clone(), build_type });
            }
        }
        variants.retain(|variant| self.disabled.is_empty() || !self.disabled.contains(&variant.name()));
        variants
    }

    /// The variant of this library that a consumer's variant gets.
    pub fn matching(&self, consumer: &Variant) -> Variant {
        let build_types = self.all_build_types();
        let chosen =
            self.chosen_by_libraries.iter().filter(|(name, _)| name == BUILD_TYPE).flat_map(|(_, names)| names);
        let wanted = consumer.build_type.preferences().chain(chosen.map(String::as_str)).chain(["release"]);
        let build_type = pick(&build_types, wanted).clone();
        let flavors = self.flavors_by_dimension().into_iter().map(|flavors| {
            let dimension = &flavors[0].dimension;
            let same = consumer.flavors.iter().filter(|it| it.dimension == *dimension).flat_map(Choice::preferences);
            let strategies =
                consumer.flavors.iter().chain([&consumer.build_type]).flat_map(|it| it.strategies.iter().rev());
            let missing = strategies
                .chain(&self.chosen_by_libraries)
                .filter(|(name, _)| name == dimension)
                .flat_map(|(_, names)| names)
                .map(String::as_str);
            // A dimension that was inferred from folders has no name to match.
            let by_name = consumer.flavors.iter().flat_map(Choice::preferences);
            pick(&flavors, same.chain(missing).chain(by_name)).clone()
        });
        Variant { flavors: flavors.collect(), build_type }
    }

    /// Whether some variant, be it turned off, has a source set of this name.
    pub fn explains(&self, set: &str) -> bool {
        let names = self.flavors.iter().chain(&self.build_types).map(|it| it.name.as_str()).chain(["debug", "release"]);
        let mut rest = set;
        while !rest.is_empty() {
            let starts = |name: &&str| rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
            match names.clone().filter(starts).map(str::len).max() {
                Some(length @ 1..) => rest = &rest[length..],
                _ => return set == "main",
            }
        }
        true
    }
}

/// The first wanted choice that exists, or else the first.
fn pick<'c, 'w>(choices: &'c [Choice], mut wanted: impl Iterator<Item = &'w str>) -> &'c Choice {
    wanted.find_map(|name| choices.iter().find(|choice| choice.name == name)).unwrap_or(&choices[0])
}

impl Choice {
    fn preferences(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.fallbacks).map(String::as_str)
    }
}

impl Variant {
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.flavors.iter().chain([&self.build_type]).map(|choice| choice.name.as_str())
    }

    pub fn name(&self) -> String {
        camel_case(self.parts())
    }

    /// The names of its source sets but `main`, in Android's order of priority.
    pub fn source_sets(&self) -> Vec<String> {
        let flavors = || self.flavors.iter().map(|flavor| flavor.name.as_str());
        let mut names = vec![self.name(), self.build_type.name.clone(), camel_case(flavors())];
        names.extend(flavors().map(str::to_owned));
        names.dedup();
        names.retain(|name| !name.is_empty());
        names
    }
}
