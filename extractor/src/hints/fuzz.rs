//! No hint's names cause a panic, or get out of the Kotlin that is written from them.
//! `HINT_FUZZ_SECONDS` runs more seeds for that long.

use std::time::{Duration, Instant};

use fastrand::Rng;

use super::classes::Stub;
use super::dsl::add_module;
use super::plugin::Hint;
use crate::syntax::{Language, SourceFile};

const PREFIXES: [&str; 6] = ["module_", "qualifier_", "qualifierType", "binding", "providerOnly", ""];
const PIECES: [&str; 24] = [
    "a", "Shop", "class", "1", "_", ".", "/", "$", "$$", "$2e", "$22", "$0a", "$f", "é", "²", "😀", "`", "\"", "\\",
    "\n", "\0", "/*", "}", "${",
];

fn name(random: &mut Rng) -> String {
    (0..random.usize(..6)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn hint(random: &mut Rng) -> Hint {
    let parameters = (0..random.usize(..5))
        .map(|_| (PREFIXES[random.usize(..PREFIXES.len())].to_owned() + &name(random), name(random)));
    Hint { parameters: parameters.collect(), name: name(random) }
}

#[test]
fn any_names_give_one_whole_module() {
    let seconds = std::env::var("HINT_FUZZ_SECONDS").map_or(0, |text| text.parse().expect("a number of seconds"));
    let end = Instant::now() + Duration::from_secs(seconds);
    for seed in (0..).take_while(|&seed| seed < 2_000 || Instant::now() < end) {
        let random = &mut Rng::with_seed(seed);
        let (mut stub, [single, scoped, includes]) = (Stub::in_package(&name(random)), [(); 3].map(|()| hint(random)));
        add_module(
            &mut stub,
            &name(random),
            &[("single", &single), ("scoped", &scoped)],
            Some(&includes),
            random.bool(),
        );
        let file = SourceFile::skim(stub.into_text(), Language::Kotlin);
        assert_eq!((&file.flaw(), file.outlines().len()), (&None, 1), "seed {seed}:\n{}", file.text);
    }
}
