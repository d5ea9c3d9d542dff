//! Seeded random programs, and their comparison.
//!
//! A program has `policy`, `load`, `openScopes` and `request…` functions, which `driver/Trial.kt` calls. Those of
//! [`launch`] have only a `main`.

mod annotated;
mod damage;
mod dsl;
mod generate;
mod launch;
mod program;
mod spelling;

use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;

use crate::agreement::{Comparison, disagreements, disagreements_in_all_arms};
use crate::compile::{Compilation, Plugin};
use crate::koinlint::Koinlint;
use crate::sources::SourceFile;
use crate::toolchain::{NEWEST_KOIN, Toolchain};

const PROGRAMS_PER_BATCH: usize = 250;

/// One program in five has annotations, where the plugin supports the Koin release.
pub fn has_annotations(seed: u64, koin: &str) -> bool {
    koin == NEWEST_KOIN && seed.is_multiple_of(5)
}

/// About one program in four is about starts, conditions or nulls. None of those has annotations.
fn is_launch(seed: u64) -> bool {
    seed % 3 == 1 && !seed.is_multiple_of(5)
}

/// The program of a seed, alone in its package and in its Gradle project.
pub fn program(seed: u64, koin: &str) -> SourceFile {
    if is_launch(seed) {
        return source_file(seed, launch::spell(&format!("seed{seed}"), &mut Rng::with_seed(seed)));
    }
    changed_program(seed, koin, |_, _| {})
}

/// The graph of a seed with one more mistake, of a kind that may have a fix.
pub fn damaged_program(seed: u64, koin: &str) -> SourceFile {
    changed_program(seed, koin, damage::add_mistake)
}

fn changed_program(seed: u64, koin: &str, change: fn(&mut program::Program, &mut Rng)) -> SourceFile {
    let (dice, package) = (&mut Rng::with_seed(seed), format!("seed{seed}"));
    let mut program = generate::Generator::draw(dice);
    change(&mut program, dice);
    let text = spelling::Speller::spell(&program, &package, has_annotations(seed, koin), dice);
    source_file(seed, text)
}

fn source_file(seed: u64, text: String) -> SourceFile {
    SourceFile::new(format!("seed{seed}/src/main/kotlin/Program.kt"), text)
}

/// The programs of some seeds, with the build files that tell koinlint their Koin release.
pub fn repository(seeds: &[u64], koin: &str) -> Vec<SourceFile> {
    // A missing global container is reported only in a project that is built as an application.
    with_plugins(seeds, koin, program, |seed| if is_launch(seed) { "; application" } else { "" })
}

pub fn with_build(seeds: &[u64], koin: &str, program: fn(u64, &str) -> SourceFile) -> Vec<SourceFile> {
    with_plugins(seeds, koin, program, |_| "")
}

fn with_plugins(
    seeds: &[u64],
    koin: &str,
    program: fn(u64, &str) -> SourceFile,
    plugins: fn(u64) -> &'static str,
) -> Vec<SourceFile> {
    let dependencies = format!("dependencies {{ implementation(\"io.insert-koin:koin-core:{koin}\") }}");
    let script = |seed: u64| format!("plugins {{ kotlin(\"jvm\"){} }}\n{dependencies}\n", plugins(seed));
    let settings: String = seeds.iter().map(|seed| format!("include(\":seed{seed}\")\n")).collect();
    let project =
        |seed: &u64| [program(*seed, koin), SourceFile::new(format!("seed{seed}/build.gradle.kts"), script(*seed))];
    seeds.iter().flat_map(project).chain([SourceFile::new("settings.gradle.kts", settings)]).collect()
}

pub fn compare(toolchain: &Toolchain, koinlint: &Koinlint, koin: &str, seeds: Range<u64>) -> Result<Vec<Comparison>> {
    let (annotated, classic): (Vec<_>, Vec<_>) = seeds.partition(|seed| has_annotations(*seed, koin));
    let annotated = annotated.chunks(PROGRAMS_PER_BATCH).map(|seeds| (seeds, Plugin::Generating));
    let batches: Vec<_> =
        classic.chunks(PROGRAMS_PER_BATCH).map(|seeds| (seeds, Plugin::Absent)).chain(annotated).collect();
    let class_path = toolchain.koin(koin)?;
    let compilation = |(seeds, plugin): &(&[u64], Plugin)| {
        let sources = seeds.iter().map(|seed| program(*seed, koin)).collect();
        Compilation { flags: vec!["-nowarn".into()], ..Compilation::new(sources, class_path.clone(), *plugin) }
    };
    let compiled = toolchain.compile_all(&batches.iter().map(compilation).collect::<Vec<_>>())?;
    let mut comparisons = Vec::new();
    for ((seeds, _), compiled) in batches.into_iter().zip(compiled) {
        let facades: Vec<_> = seeds.iter().map(|seed| program(*seed, koin).facade_class()).collect();
        let outcomes = toolchain.probe(koin, compiled.into_classes()?, &facades)?;
        let verdict = koinlint.check_sources(&repository(seeds, koin))?;
        for (seed, outcome) in seeds.iter().zip(outcomes) {
            let verdict = verdict.under(&format!("seed{seed}/"));
            let judge = if is_launch(*seed) { disagreements_in_all_arms } else { disagreements };
            let mut disagreements = judge(&outcome, &verdict);
            disagreements
                .extend(verdict.unknown.iter().map(|one| format!("unknown: line {}: {}", one.line, one.reason)));
            comparisons.push(Comparison { name: format!("seed {seed}"), outcome, disagreements });
        }
    }
    Ok(comparisons)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_its_program() {
        assert_eq!(program(7, NEWEST_KOIN), program(7, NEWEST_KOIN));
        assert_ne!(
            program(7, NEWEST_KOIN).text.replace("seed7", ""),
            program(8, NEWEST_KOIN).text.replace("seed8", "")
        );
    }

    #[test]
    fn a_hundred_programs_use_every_feature() {
        let text: String = (0..100).map(|seed| program(seed, NEWEST_KOIN).text).collect();
        let features = "includes( allowOverride( named< bind< withOptions singleOf( scoped linkTo( declare( source \
                        parametersOf( given.get() getAll inject getOrNull getProperty( createdAtStart @Module @InjectedParam";
        for feature in features.split_whitespace() {
            assert!(text.contains(feature), "no program has {feature}");
        }
    }

    #[test]
    fn some_programs_draw_starts_conditions_and_nulls() {
        let seeds = (0..500).filter(|seed| is_launch(*seed));
        let text: String = seeds.map(|seed| program(seed, NEWEST_KOIN).text).collect();
        for feature in ["koinApplication", "stopKoin()", "when (stage)", "if (debug)", "<Part0?>", "parametersOf(null"]
        {
            assert!(text.contains(feature), "no program has {feature}");
        }
    }
}
