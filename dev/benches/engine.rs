//! The built-in rules on a made-up application, without the extractor.
//!
//! `cargo bench --bench engine -- [DEFINITIONS] [COMMITS]`

use std::sync::Arc;
use std::time::{Duration, Instant};

use datalog::{ColumnType, Engine, Options, Program, RelationId, Source, SymbolTable};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DEFINITIONS_PER_MODULE: usize = 20;

type Fact = (RelationId, Vec<u32>);

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<usize>().ok());
    let [definitions, commits] = [2_000, 10_000].map(|default| numbers.next().unwrap_or(default));
    let sources = rules();
    let (program, _) = timed("compile", || Program::compile(&sources).expect("the rules are valid"));
    let is_read = |id| program.references().any(|(read, _)| read == id);
    let outputs: Vec<_> =
        program.relations().filter(|(id, relation)| !relation.is_input && !is_read(*id)).map(|(id, _)| id).collect();
    let start = |options: &Options| Engine::new(&program, &outputs, Arc::new(SymbolTable::default()), options);
    let options = Options { expects_changes: true, ..Options::default() };
    timed("start, and commit no facts", || start(&options).commit().expect("no limit is passed"));
    let mut engine = start(&options);
    let facts = application(&engine, definitions);
    println!("before the engine has facts: {}", memory());
    timed(&format!("commit {} facts", facts.len()), || load(&mut engine, &facts));
    println!("{}", memory());
    edit(&mut engine, definitions, commits);
    let mut counting = start(&Options { keep_intermediates: true, ..options });
    let facts = application(&counting, definitions);
    load(&mut counting, &facts);
    let derived = counting.row_counts().into_iter().filter(|(id, _)| !program.relation(*id).is_input);
    println!("{} derived rows", derived.map(|(_, rows)| rows).sum::<usize>());
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{what}: {:.1?}", start.elapsed());
    result
}

/// Peak and current memory, where the system tells them.
fn memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let lines = status.lines().filter(|line| line.starts_with("VmHWM") || line.starts_with("VmRSS"));
    lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn rules() -> Vec<Source> {
    let paths = ignore::Walk::new("rules").map(|entry| entry.expect("rules/ is readable").into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "dl"));
    paths
        .map(|path| Source::new(path.to_string_lossy(), std::fs::read_to_string(&path).expect("a rule is text")))
        .collect()
}

fn load(engine: &mut Engine, facts: &[Fact]) {
    facts.iter().for_each(|(relation, row)| engine.insert(*relation, row));
    engine.commit().expect("no limit is passed");
}

/// Removes one definition's key and puts it back, again and again.
fn edit(engine: &mut Engine, definitions: usize, commits: usize) {
    let mut times = Vec::<Duration>::new();
    for commit in 0..commits {
        let definition = commit / 2 * 7919 % definitions;
        let (relation, row) = fact(engine, &format!("defines d{definition} K{definition}"));
        let start = Instant::now();
        if commit % 2 == 0 {
            engine.remove(relation, &row)
        } else {
            engine.insert(relation, &row)
        }
        engine.commit().expect("no limit is passed");
        times.push(start.elapsed());
        if times.len() == commits.div_ceil(4) {
            times.sort();
            println!("one-fact commits up to {}: median {:.2?}, {}", commit + 1, times[times.len() / 2], memory());
            times.clear();
        }
    }
}

fn fact(engine: &Engine, text: &str) -> Fact {
    let mut words = text.split(' ');
    let relation = words.next().and_then(|name| engine.program().find(name)).expect("the schema declares it");
    let cells = engine.program().relation(relation).columns.iter().zip(words).map(|(column, word)| match column.kind {
        ColumnType::Number => word.parse().expect("a number"),
        _ => engine.symbols().intern(word),
    });
    (relation, cells.collect())
}

/// A tree of modules. Each definition needs three from the first half of those before it, and every tenth has a caller.
fn application(engine: &Engine, definitions: usize) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut state = |text: String| facts.extend(text.split(", ").map(|text| fact(engine, text)));
    state("application app g, compiles g u, koin_version g 40200, starts g m0 0".to_owned());
    for module in 0..definitions.div_ceil(DEFINITIONS_PER_MODULE) {
        state(format!("module m{module} m{module} u, written_module m{module} m{module} p"));
        if module > 0 {
            state(format!("includes m{} m{module} {module}", module / 8));
        }
    }
    for own in 0..definitions {
        let (module, kind) = (own / DEFINITIONS_PER_MODULE, if own % 3 == 0 { "factory" } else { "single" });
        state(format!(
            "definition d{own} {kind}, declares m{module} d{own} {own}, scope d{own} _root_, defines d{own} K{own}"
        ));
        for lookup in (0..3).filter(|_| own > 0) {
            let needed = (own / 2).saturating_sub((own * 31 + lookup * 17) % (own / 4 + 1));
            state(format!("looks_up d{own} l{own}.{lookup} K{needed}, site l{own}.{lookup}"));
        }
        if own % 10 == 0 {
            state(format!("caller c{own} u any, looks_up c{own} l{own} K{own}, site l{own}"));
        }
    }
    facts
}
