//! No text makes the skim, the headers or the parser panic or hang. `FUZZ_SECONDS` makes the random search longer.

use std::time::{Duration, Instant};

use super::printer::Printer;
use super::{kotlin, on_large_stack};
use crate::syntax::{Language, MAX_EXPRESSION_DEPTH, SourceFile, WordHash};

const SAMPLES: [&str; 2] = [
    r#"@file:A(b) package c ; import d . * ;
@E ( f = [ G :: class ] ) enum class H < in T : I > constructor ( val j : K ? = 1.0f ) : L ( m ) , N by o where T : P {
  Q ( 'r' ) { } , S ; companion object { init { } } constructor ( ) : this ( ) typealias U = suspend V . ( ) -> W
  context ( x : X ) var Y . z by a get ( ) = b set ( value ) { c += d }
  fun e ( vararg f : G ) = h < I > ( * j ) k@ { ( l , m ) -> if ( n !is O ) return@k p !! else q ?: throw r
    when ( val s = t ) { in u , is V if w -> object : X { } else -> fun ( ) = " é $y ${ z } \u00e9 " }
    for ( a in b .. c ) do d ++ while ( e >= f ) ; try { g as? H } catch ( i : J ) { } finally { $$""" $$k """ }
    /* l */ `m n` ?. o [ p ] to super < Q > . ( r ) // s
} }"#,
    r#"package a ; import static b . C . * ;
@D ( e = { @F } ) class G < T extends H > extends I < ? super T > implements J { enum K { L ( 1 ) { } } record M ( int n ) { M { } }
  static final int [ ] o = { 0x1L } , p ; G ( Q ... r ) throws S { this ( t -> u , V :: new ) ; }
  < W > void x ( ) { for ( int y = 0 ; y < z ; y ++ ) a : b = ( C ) d ? new E < > ( ) { } : F . class ;
    try ( var g = h ) { } catch ( I | J k ) { } switch ( l ) { case M m when n -> { } default : return "é \0" + """
      o """ ; } } }"#,
];

const STRAYS: [&str; 14] = ["\"", "\"\"\"", "'", "`", "/*", "\\", "$", "${", "\r", "\n", "\0", "\u{feff}", "😀", "\\u"];

/// Xorshift.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }
}

fn mutant(sample: &str, random: &mut Random) -> String {
    let mut words: Vec<_> = sample.split_inclusive(' ').collect();
    for _ in 0..=random.below(10) {
        let (at, other) = (random.below(words.len()), random.below(words.len()));
        match random.below(12) {
            0 => words.insert(at, STRAYS[random.below(STRAYS.len())]),
            1 => words.truncate(at.max(other) + 1),
            2 => drop(words.splice(at..at, words[other..].iter().take(8).copied().collect::<Vec<_>>())),
            3..=5 => words[at] = "",
            6..=7 => words[at] = words[at].trim_end(),
            8..=9 => words.swap(at, other),
            _ => words.insert(at, words[other]),
        }
    }
    words.concat()
}

/// Printing parses every piece and slices every span. Returns how many pieces failed.
fn read_whole(file: &SourceFile) -> usize {
    let mut printer = Printer::new(file);
    printer.file();
    for outline in file.outlines() {
        file.token_hash(outline.span);
        assert!(file.flaw().is_some() || file.words(outline.span).all(|word| file.may_mention(WordHash::of(word))));
    }
    printer.failures.len()
}

#[test]
fn mutated_programs_are_read_without_a_panic() {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let mut random = Random(0x9e37_79b9_7f4a_7c15);
    for round in (0..).take_while(|&round| round < 1_000 || Instant::now() < deadline) {
        let text = mutant(SAMPLES[usize::from(round % 4 == 0)], &mut random);
        let language = if round % 4 == 0 || round % 31 == 0 { Language::Java } else { Language::Kotlin };
        let outcome = std::panic::catch_unwind(|| read_whole(&SourceFile::skim(text.clone(), language)));
        assert!(outcome.is_ok(), "{language:?} in round {round}: {text:?}");
    }
}

#[test]
fn long_chains_and_large_modules_parse_whole() {
    on_large_stack(|| {
        for (link, count) in
            [(" + a", 2_000), (".a()", 2_000), (" + if (a) b else c", 1_000), ("; single { A(get()) }", 5_000)]
        {
            let file = kotlin(&format!("val m = module {{ a{} }}", link.repeat(count)));
            assert_eq!((read_whole(&file), file.flaw()), (0, None), "{link}");
        }
    });
}

#[test]
fn annotations_in_brackets_may_span_lines() {
    let file = kotlin("@[\nA\nB(c)\n] class D");
    assert_eq!(file.declaration(&file.outlines()[0]).annotations.len(), 2);
}

#[test]
fn a_chain_past_the_limit_is_cut_short() {
    on_large_stack(|| {
        let chain = " + a".repeat(MAX_EXPRESSION_DEPTH + 1);
        assert!(read_whole(&kotlin(&format!("val a = a{chain}"))) > 0);
        assert!(read_whole(&SourceFile::skim(format!("class A {{ int a = a{chain}; }}"), Language::Java)) > 0);
    });
}

#[test]
fn endless_repetition_neither_overflows_nor_hangs() {
    const UNITS: &str = "a<|a<a,|@a<|@a |-|a=|if(a)|do |return |fun()=|object:A by |()->|value\n|a@|/*|\"\"\"${|`|$|'|\
        a.|a[]|fun a<|val |(a)|a?a:|a->|new A<|)|a<@a(a<)|@[\na|;";
    on_large_stack(|| {
        for unit in UNITS.split('|') {
            let run = unit.repeat(1_000);
            for text in [format!("val a: {run}"), format!("class A {{ {run} }}"), format!("fun f() {{ {run} a }}")] {
                read_whole(&kotlin(&text));
            }
            for text in [format!("class A {{ {run} }}"), format!("class A {{ void f() {{ b = {run} a; }} }}")] {
                read_whole(&SourceFile::skim(text, Language::Java));
            }
        }
    });
}
