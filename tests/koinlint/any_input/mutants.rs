//! No mutant of any fixture makes the extractor panic or hang. `WORKSPACE_FUZZ_SECONDS` runs more seeds for that long.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use extractor::{FileChange, Workspace};
use fastrand::Rng;
use koinlint::analysis::EntryRules;
use koinlint::fixture::{self, Fixture};

const EDITS: usize = 3;
const HANG: Duration = Duration::from_secs(300);

type Files = Vec<(String, String)>;

#[test]
fn mutated_fixtures_are_linked_without_a_panic() {
    let paths = fixture::find(&crate::fixtures::folder()).unwrap();
    let fixtures: Vec<Files> = paths.iter().map(|path| Fixture::read(path).unwrap().files).collect();
    let seconds = std::env::var("WORKSPACE_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(extractor::STACK_SIZE);
    let threads = threads.panic_handler(drop).build().unwrap();
    for seed in (0..).take_while(|&seed| seed < fixtures.len() as u64 || Instant::now() < end) {
        let (files, (done, ended)) = (fixtures[seed as usize % fixtures.len()].clone(), mpsc::channel());
        threads.spawn(move || {
            edit_at_random(files, Rng::with_seed(seed));
            done.send(()).unwrap();
        });
        assert_eq!(ended.recv_timeout(HANG), Ok(()), "seed {seed}");
    }
}

/// The first mutant is read cold, and the others as edits.
fn edit_at_random(mut files: Files, mut random: Rng) {
    let mut workspace =
        Workspace::new(extractor::Options { details: random.bool(), generates: random.bool(), ..Default::default() });
    let mut rules = EntryRules::default();
    for _ in 0..EDITS {
        let chosen = random.usize(..files.len());
        files[chosen].1 = mutant(&files[chosen].1, &mut random);
        let changes = files.iter().cloned().map(|(path, text)| FileChange { path, text: Some(text) }).collect();
        workspace.apply(changes, |facts| rules.select(facts)).unwrap();
    }
}

/// Most mutations put one name for another, since code that still parses gets furthest.
fn mutant(text: &str, random: &mut Rng) -> String {
    let is_name = |piece: &str| piece.starts_with(char::is_alphanumeric);
    let characters: Vec<_> = text.chars().collect();
    let mut pieces: Vec<String> =
        characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric()).map(String::from_iter).collect();
    let names: Vec<_> = (0..pieces.len()).filter(|&at| is_name(&pieces[at])).collect();
    for _ in (0..random.usize(1..12)).filter(|_| !names.is_empty()) {
        let [at, other] = [(); 2].map(|()| random.usize(..pieces.len()));
        let [name, other_name] = [(); 2].map(|()| names[random.usize(..names.len())]);
        match random.u8(..16) {
            0 => pieces[at].clear(),
            1 => pieces.swap(at, other),
            2 => pieces[at] = pieces[other..].iter().take(20).cloned().collect(),
            _ => pieces[name] = pieces[other_name].clone(),
        }
    }
    pieces.concat()
}
