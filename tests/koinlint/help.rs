//! Following a finding's help ends clean. Each program in `tests/help` names the check and quotes its help in a line
//! `// help: CHECK: WORDS`. Following it drops the lines that end in `// before`, and takes in those after `// after:`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use koinlint::fixture::Fixture;
use koinlint::verdict::{Finding, Verdict};

use crate::fixtures::RULES;

fn findings(text: &str) -> Vec<Finding> {
    Verdict::of(&Fixture::of_text(text).unwrap().analyse(&RULES).unwrap()).unwrap().findings
}

#[test]
fn following_the_help_of_each_check_ends_clean() {
    let (mut failures, mut covered) = (Vec::new(), BTreeSet::new());
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/help")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let (check, words) = text.lines().find_map(|line| line.strip_prefix("// help: ")?.split_once(": ")).unwrap();
        covered.insert(check.to_owned());

        let before = findings(&text);
        if !before.iter().any(|finding| finding.check == check && finding.explanation().concat().contains(words)) {
            failures.push(format!(
                "{}: says {:?}",
                path.display(),
                Vec::from_iter(before.iter().map(Finding::explanation))
            ));
        }
        let kept = text.lines().filter(|line| !line.ends_with("// before"));
        let followed: String = kept.map(|line| line.replacen("// after: ", "", 1) + "\n").collect();
        failures
            .extend(findings(&followed).iter().map(|finding| format!("{}: then {}", path.display(), finding.message)));
    }
    let uncovered = RULES.checks.iter().filter(|check| !covered.contains(&check.name));
    failures.extend(uncovered.map(|check| format!("tests/help has no program for {}", check.name)));
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
