//! Runs everything under `fixtures/`. `FIXTURE=text` runs only those with that text in their path.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use koinlint::analysis::{Analysis, Derive};
use koinlint::checks::Rules;
use koinlint::fixture::{self, Fixture};
use koinlint::verdict::Verdict;
use oracle::Oracle;

pub static RULES: LazyLock<Arc<Rules>> =
    LazyLock::new(|| Arc::new(Rules::load(&[]).unwrap_or_else(|error| panic!("{error}"))));

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures")
}

#[test]
fn each_fixture_gets_what_it_expects() {
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let mut paths = fixture::find(&folder()).unwrap();
    paths.retain(|path| path.strip_prefix(folder()).unwrap().to_string_lossy().contains(&wanted));
    let total = paths.len();
    assert!(total > 0, "no fixture has `{wanted}` in its path");

    let (oracle, queue, failures) = (Oracle::rules(), Mutex::new(paths), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().pop();
    let work = || {
        while let Some(path) = next() {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| faults(&path, &oracle)));
            let faults = outcome.unwrap_or_else(|_| Ok(vec!["panicked".to_owned()]));
            let faults = faults.unwrap_or_else(|error| vec![format!("{error:#}")]);
            if !faults.is_empty() {
                failures.lock().unwrap().push(format!("{}\n    {}", path.display(), faults.join("\n    ")));
            }
        }
    };
    let cores = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|threads| (0..cores).for_each(|_| drop(threads.spawn(work))));
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    assert!(failures.is_empty(), "\n{}\n{} of {total} fixtures fail", failures.join("\n"), failures.len());
}

fn faults(path: &Path, oracle: &Oracle) -> anyhow::Result<Vec<String>> {
    let mut fixture = Fixture::read(path)?;
    fixture.settings.derive = Derive::Everything;
    let analysis = fixture.analyse(&RULES)?;
    let mut faults = fixture.mismatches(&Verdict::of(&analysis)?);
    faults.extend(broken_invariants(&analysis));
    faults.extend(oracle.compare(&analysis.derivation.engine).err().map(|rows| format!("crepe disagrees: {rows}")));
    Ok(faults)
}

pub fn broken_invariants(analysis: &Analysis) -> Vec<String> {
    let (program, engine) = (&analysis.rules().program, &analysis.derivation.engine);
    let invariants = program.relations().filter(|(_, it)| program.source(it.span.source).name == "rules/invariants.dl");
    invariants.flat_map(|(id, _)| engine.rows(id).map(move |row| engine.display(id, row).to_string())).collect()
}

#[test]
fn built_in_rules_have_no_warning_but_for_products_of_small_tables() {
    let sources = RULES.program.sources();
    let (_, mut warnings) = datalog::Program::compile(sources).unwrap();
    warnings.retain(|warning| !warning.message.starts_with("cross product"));
    assert!(warnings.is_empty(), "{}", koinlint::report::rule_mistakes(sources, &warnings));
}

#[test]
fn each_check_has_a_page_and_a_fixture_on_which_it_fires() {
    let fixtures: Vec<_> = fixture::find(&folder()).unwrap().iter().map(|path| Fixture::read(path).unwrap()).collect();
    for check in &RULES.checks {
        let page = RULES.page(check);
        assert!(page.starts_with(&format!("# {}\n", check.name)) && page.contains("```"), "{} has no page", check.name);
        let expectations = ["error", "warning", "note"].map(|severity| format!(" {severity}: {}", check.name));
        let mut texts = fixtures.iter().flat_map(|fixture| &fixture.files).map(|(_, text)| text);
        assert!(texts.any(|text| expectations.iter().any(|it| text.contains(it))), "{} has no fixture", check.name);
    }
}
