//! A Gradle build with any number of definitions, which the Kotlin compiler accepts too.
//!
//! Each project has 50 features of 20 classes. Every application loads them all, and asks for each feature's last class.

mod kotlin;
mod scripts;
mod stress;

use std::fmt;
use std::ops::Range;

pub use stress::{Stress, StressBuild};

use crate::sources::Sources;

const CLASSES_PER_FEATURE: usize = 20;
const FEATURES_PER_PROJECT: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// `single { A(get()) }`
    Lambda,
    /// `singleOf(::A)`
    Constructor,
    /// `single<A>()`, for the compiler plugin
    Plugin,
    /// `@Singleton class A`
    Annotated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shape {
    /// A class needs random earlier ones, of its project or of the first
    Wide,
    /// One chain runs through all classes and projects
    Deep,
    /// The classes of each feature form a ring
    Cyclic,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Build {
    /// Rounded up to a multiple of 20
    #[arg(long, default_value_t = 10_000)]
    pub definitions: usize,
    #[arg(long, value_enum, default_value = "constructor")]
    pub style: Style,
    #[arg(long, value_enum, default_value = "wide")]
    pub shape: Shape,
    /// How many classes each class needs
    #[arg(long, default_value_t = 2)]
    pub needs: usize,
    /// Projects that each start Koin
    #[arg(long, default_value_t = 1)]
    pub applications: usize,
    /// Android variants of each application: a debug and a release one for each flavor. 1 is a plain JVM project
    #[arg(long, default_value_t = 1)]
    pub variants: usize,
}

/// Numbered through the whole build.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Class(usize);

/// Numbered through the whole build.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Feature(usize);

impl Class {
    fn feature(self) -> Feature {
        Feature(self.0 / CLASSES_PER_FEATURE)
    }
}

impl Feature {
    fn project(self) -> usize {
        self.0 / FEATURES_PER_PROJECT
    }

    fn classes(self) -> impl Iterator<Item = Class> {
        (self.0 * CLASSES_PER_FEATURE..=self.last_class().0).map(Class)
    }

    fn last_class(self) -> Class {
        Class((self.0 + 1) * CLASSES_PER_FEATURE - 1)
    }
}

impl Build {
    pub fn of(definitions: usize) -> Self {
        Self { definitions, style: Style::Constructor, shape: Shape::Wide, needs: 2, applications: 1, variants: 1 }
    }

    pub fn annotated(definitions: usize) -> Self {
        Self { style: Style::Annotated, ..Self::of(definitions) }
    }

    pub fn sources(&self) -> Sources {
        let mut sources = self.scripts();
        sources.extend(self.projects().flat_map(|project| self.project_sources(project)));
        sources.extend((0..self.applications).flat_map(|application| self.application_sources(application)));
        sources
    }

    /// Gives a class in the middle one more parameter, whose name is new at each `step`. The graph stays whole.
    pub fn edit(&self, step: usize) -> Sources {
        let class = Feature(self.feature_count() / 2).last_class();
        let (path, text) = self.classes_file(class.feature());
        let header = format!("class {class}(");
        let needed = class.0 - 1 - step % (CLASSES_PER_FEATURE - 1);
        Sources::from([(path, text.replace(&header, &format!("{header}val added{step}: {}, ", Class(needed))))])
    }

    pub fn definition_count(&self) -> usize {
        self.feature_count() * CLASSES_PER_FEATURE
    }

    pub fn cycle_count(&self) -> usize {
        if self.shape == Shape::Cyclic { self.feature_count() } else { 0 }
    }

    fn feature_count(&self) -> usize {
        self.definitions.div_ceil(CLASSES_PER_FEATURE)
    }

    fn projects(&self) -> Range<usize> {
        0..self.feature_count().div_ceil(FEATURES_PER_PROJECT)
    }

    fn features(&self, project: usize) -> impl Iterator<Item = Feature> {
        (project * FEATURES_PER_PROJECT..self.feature_count()).take(FEATURES_PER_PROJECT).map(Feature)
    }

    fn needs(&self, class: Class) -> Vec<Class> {
        let mut random = fastrand::Rng::with_seed(class.0 as u64);
        let in_project = class.0 % (CLASSES_PER_FEATURE * FEATURES_PER_PROJECT);
        let earlier = |_| {
            let first = if random.u8(..4) == 0 { 0 } else { class.0 - in_project };
            Class(first + random.usize(..in_project))
        };
        let mut needs: Vec<_> = (0..in_project.min(self.needs)).map(earlier).collect();
        let neighbour = match self.shape {
            Shape::Wide => return needs,
            Shape::Cyclic if class.0.is_multiple_of(CLASSES_PER_FEATURE) => Some(class.feature().last_class()),
            Shape::Cyclic | Shape::Deep => class.0.checked_sub(1).map(Class),
        };
        needs.pop();
        needs.extend(neighbour);
        needs
    }
}

impl fmt::Display for Build {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = format!("{:?}, {:?}", self.style, self.shape).to_lowercase();
        write!(out, "{} definitions, {kind}", koinlint::report::with_commas(self.definitions))?;
        let counts = [
            (if self.needs == 2 { 1 } else { self.needs }, "needs each"),
            (self.applications, "applications"),
            (self.variants, "variants"),
        ];
        counts.iter().filter(|(count, _)| *count > 1).try_for_each(|(count, noun)| write!(out, ", {count} {noun}"))
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect()
}
