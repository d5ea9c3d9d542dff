//! No text makes the compiler or the planner panic. `DATALOG_FUZZ_SECONDS` runs more seeds for that long.

use std::time::{Duration, Instant};

use datalog::{Options, Program, Source};
use fastrand::Rng;

use crate::session::Session;

const VALID: &str = r#"/// doc
    .type T <: symbol @check ( "é" , at = a , n = -1 ) .decl e ( a : T , b : T ) .input e
    .decl p ( a : T , b : T ) .operator p = closure ( e )
    .decl c ( a : T , b : T ) .operator c = cycles ( e ) /* note */ .decl out ( a : symbol , n : number )
    out ( "a\n" , 1 ) . out ( cat ( a , "x" ) , n * 2 ) :- e ( a , b ) , ! c ( b , _ ) , n = count : { p ( b , x ) , x < a } .
    out ( b , m ) :- out ( a , n ) , e ( a , lower ( b ) ) , e ( b , _ ) , m = max strlen ( x ) : { c ( x , b ) } , n >= m , match ( "a+" , a ) ."#;

fn mutant(rng: &mut Rng) -> String {
    let original: Vec<_> = VALID.split(' ').filter(|word| !word.is_empty()).collect();
    let mut words: Vec<_> = original.iter().map(|word| word.to_string()).collect();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..words.len());
        let other = original[rng.usize(..original.len())].to_owned();
        match rng.u8(..8) {
            0 => drop(words.remove(at)),
            1 => words.insert(at, other),
            2 => words[at].push(if rng.bool() { rng.char(..) } else { rng.char('\0'..='~') }),
            3 => words[at] = other.chars().take(rng.usize(..4)).collect(),
            4 if at > 4 => words.truncate(at),
            // A name for a name gets past the parser, to the checker.
            _ => words.iter_mut().skip(at).filter(|word| word.len() == 1 && word.as_str() >= "_").take(1).for_each(
                |word| {
                    *word = rng.choice(["a", "b", "n", "m", "x", "_", "1", "c", "e", "out"]).unwrap().to_owned();
                },
            ),
        }
    }
    words.join(" ")
}

/// Whether the seed's text was a valid program.
fn survives(seed: u64) -> bool {
    let text = mutant(&mut Rng::with_seed(seed));
    let (program, diagnostics) = match Program::compile(&[Source::new("fuzz.dl", &text)]) {
        Ok((program, warnings)) => (Some(program), warnings),
        Err(errors) => (None, errors),
    };
    for span in diagnostics
        .iter()
        .flat_map(|diagnostic| diagnostic.labels.iter().map(|label| label.span).chain([diagnostic.span]))
    {
        assert!(text.get(span.range()).is_some(), "{span:?} is outside {text}");
    }
    let Some((program, (last, _))) = program.as_ref().and_then(|program| Some((program, program.relations().last()?)))
    else {
        return false;
    };
    Session::of(program, last, &Options { round_limit: 20, ..Options::default() }).try_commit("").is_ok()
}

#[test]
fn mutated_programs_never_panic() {
    let seconds = std::env::var("DATALOG_FUZZ_SECONDS").map_or(0, |text| text.parse().expect("a number of seconds"));
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let seeds = (0..).take_while(|&seed| seed < 3000 || Instant::now() < deadline);
    let valid = seeds
        .filter(|&seed| std::panic::catch_unwind(|| survives(seed)).unwrap_or_else(|_| panic!("seed {seed}")))
        .count();
    assert!(valid > 30, "only {valid} mutants got past the checker");
}
