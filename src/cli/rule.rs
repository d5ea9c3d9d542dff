//! `koinlint rule`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstyle::AnsiColor;
use anyhow::{Context, ensure};

use super::target::{DEFAULT_RULE_FOLDER, print_rule_warnings, read_config, rule_folders};
use super::{Outcome, print};
use crate::checks::{Rules, TEST_FOLDER, reference};
use crate::files::write_atomically;
use crate::fixture::{self, Fixture};
use crate::report::{counted, printable};
use crate::verdict::Verdict;

const STARTER_NAME: &str = "no-legacy-dependency";
const STARTER_RULE: &str = include_str!("../../cookbook/no-legacy-dependency.dl");
const STARTER_TEST: &str = include_str!("../../cookbook/tests/no-legacy-dependency.kt");

/// Write and test custom checks
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The folder of custom checks [default: .koinlint/rules]
    #[arg(long, value_name = "DIR", global = true)]
    rules: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start a check, with a test that passes
    New {
        /// Lower-case words with hyphens
        name: String,
    },
    /// Run the fixtures in the folder's tests/
    Test {
        /// Run only the tests of this check
        check: Option<String>,
    },
    /// Print the relations that a check or a goal can use, as Markdown
    Relations,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let folder = arguments.rules.as_deref().unwrap_or(Path::new(DEFAULT_RULE_FOLDER));
    match arguments.action {
        Action::New { name } => start(folder, &name),
        Action::Test { check } => test(folder, check.as_deref()),
        Action::Relations => {
            let here = ".".as_ref();
            let rules = Rules::load(&rule_folders(arguments.rules.as_slice(), here, &read_config(None, here)?))?;
            print(|out| out.write_all(reference(&rules.program).as_bytes())).map(|_| Outcome::Passed)
        }
    }
}

fn start(folder: &Path, name: &str) -> anyhow::Result<Outcome> {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    let is_name = name.starts_with(char::is_alphabetic) && name.split(['-', '_']).all(is_word);
    ensure!(is_name, "a check's name is lower-case words with hyphens, such as `no-dao-in-view-model`");
    ensure!(Rules::load(&[])?.check(name).is_err(), "`{name}` is a built-in check; choose another name");
    let files = [
        (folder.join(format!("{name}.dl")), STARTER_RULE.to_owned()),
        (folder.join(TEST_FOLDER).join(format!("{name}.kt")), STARTER_TEST.replace(STARTER_NAME, name)),
    ];
    for (path, _) in &files {
        ensure!(path.symlink_metadata().is_err(), "{} already exists", path.display());
    }
    for (path, text) in &files {
        write_atomically(path, text.as_bytes())?;
        print(|out| writeln!(out, "wrote {}", path.display()))?;
    }
    Ok(Outcome::Passed)
}

fn test(folder: &Path, only: Option<&str>) -> anyhow::Result<Outcome> {
    let rules = Arc::new(Rules::load(&[folder.to_owned()])?);
    print_rule_warnings(&rules);
    only.map(|name| rules.check(name)).transpose()?;
    let tests = folder.join(TEST_FOLDER);
    let mut paths = if tests.exists() { fixture::find(&tests)? } else { Vec::new() };
    paths.retain(|path| only.is_none_or(|name| subject(&tests, path) == name));
    ensure!(!paths.is_empty(), "there is no test in {}; `koinlint rule new` shows how one looks", tests.display());

    let mut failed = 0;
    for path in &paths {
        let faults =
            mismatches(&rules, path, &subject(&tests, path)).unwrap_or_else(|error| vec![format!("{error:#}")]);
        failed += usize::from(!faults.is_empty());
        let (word, color) = if faults.is_empty() { ("ok  ", AnsiColor::Green) } else { ("FAIL", AnsiColor::Red) };
        let style = color.on_default();
        print(|out| {
            writeln!(out, "{style}{word}{style:#} {}", printable(&path.to_string_lossy()))?;
            faults.iter().try_for_each(|fault| writeln!(out, "     {}", printable(fault)))
        })?;
    }
    let is_tested = |name: &str| only.is_some() || paths.iter().any(|path| subject(&tests, path) == name);
    print(|out| {
        for name in rules.custom_checks().filter(|name| !is_tested(name)) {
            writeln!(out, "note: no test is named after `{}`", printable(name))?;
        }
        writeln!(out, "{} of {} passed", paths.len() - failed, counted(paths.len(), "test"))
    })?;
    Ok(if failed == 0 { Outcome::Passed } else { Outcome::Failed })
}

/// The check that a test is named after: `NAME.kt`, or anything in the folder `NAME`.
fn subject(tests: &Path, path: &Path) -> String {
    let first =
        path.strip_prefix(tests).ok().and_then(|below| below.iter().next()).unwrap_or_default().to_string_lossy();
    first.strip_suffix(".kt").unwrap_or(&first).to_owned()
}

/// A test that is named after a custom check runs no other, so that a new check breaks no old test.
fn mismatches(rules: &Arc<Rules>, path: &Path, subject: &str) -> anyhow::Result<Vec<String>> {
    let mut fixture = Fixture::read(path)?;
    let settings = &mut fixture.settings;
    settings.workspace.details = true;
    if rules.custom_checks().any(|name| name == subject) {
        settings.enabled.insert(subject.to_owned());
        let others = rules.custom_checks().filter(|name| !settings.enabled.contains(*name));
        settings.disabled.extend(others.map(str::to_owned));
    }
    let verdict = Verdict::of(&fixture.analyse(rules)?).context("the test cannot be checked")?;
    Ok(fixture.mismatches(&verdict))
}
