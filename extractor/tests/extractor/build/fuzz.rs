//! No build file makes the reader panic or hang. `BUILD_FUZZ_SECONDS` runs more seeds for that long.

use std::time::{Duration, Instant};

use super::{android, assert_consistent, conventions, koin, multiplatform, other_tools, read, read_files, split};

const BUILDS: [&str; 6] = [
    android::FLAVORS,
    multiplatform::TARGETS,
    conventions::PLUGINS,
    koin::CATALOG,
    other_tools::MAVEN,
    other_tools::AMPER,
];

const PIECES: &str = "( ) { } [ ] \" ' ` \"\"\" ${ $ /* */ // \\ \n . , : :: -> ? ?: ! < > = += @ é \u{feff} \"\" \
    fun val def class enum object when if else for in is return by this it import create(\"\") include(\"..\") jvm(\"é\")";

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn range_in(&mut self, text: &str, longest: usize) -> std::ops::Range<usize> {
        let start = text.floor_char_boundary(self.below(text.len() + 1));
        start..text.floor_char_boundary(start + self.below(longest))
    }
}

fn read_mutant(seed: u64) {
    let mut random = Random(seed);
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let build = BUILDS[random.below(BUILDS.len())];
    let mut files: Vec<_> = split(build).into_iter().map(|(path, text)| (path, text.to_owned())).collect();
    for (_, text) in files.iter_mut().filter(|(_, text)| !text.is_empty()) {
        for _ in 0..random.below(5) {
            let donor = BUILDS[random.below(BUILDS.len())];
            let piece = if random.below(2) == 0 {
                pieces[random.below(pieces.len())]
            } else {
                &donor[random.range_in(donor, 80)]
            };
            text.replace_range(random.range_in(text, 8), piece);
        }
    }
    let files: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_str())).collect();
    assert!(std::panic::catch_unwind(|| assert_consistent(&read_files(&files))).is_ok(), "seed {seed}");
}

#[test]
fn mutated_builds() {
    let seconds = std::env::var("BUILD_FUZZ_SECONDS").map_or(0, |text| text.parse().expect("a number of seconds"));
    let end = Instant::now() + Duration::from_secs(seconds);
    (0..).take_while(|&seed| seed < 300 || Instant::now() < end).for_each(read_mutant);
}

#[test]
fn endless_repetition() {
    let pieces =
        ["(", "with(a) {", "!", "a.", "a + ", "if (a) ", "return ", "\"${", "a ? ", "fun f() = ", "a<", "f(a -> "];
    for piece in pieces {
        for script in ["build.gradle", "build.gradle.kts"] {
            let repository = read(&format!("--- {script}\n{}\n--- src/main/java/A.kt\n", piece.repeat(3000)));
            assert_eq!(repository.sets(":", ""), ":/main", "{piece}");
        }
    }
    assert_eq!(
        read(&format!("--- pom.xml\n{}\n--- src/main/java/A.kt\n", "<a>".repeat(50_000))).sets(":", ""),
        ":/main"
    );
}

#[test]
fn a_script_that_never_ends_is_given_up() {
    let repository = read("--- build.gradle\ndef f = null\nf = { [1, 2].each { f() } }\nf()\n--- src/main/java/A.kt\n");
    assert!(repository.project(":").evidence.iter().any(|it| it.contains("too long to follow")));
}

#[test]
fn a_half_typed_line_spoils_only_its_block() {
    let repository = read(&android::FLAVORS.replace("\"absent\", \"fast\")", "\"absent\", \"fast\", libs."));
    assert_eq!(repository.variants(":app"), read(android::FLAVORS).variants(":app"));
    assert!(repository.project(":app").evidence.iter().any(|it| it.contains("leaves a bracket")));
}
