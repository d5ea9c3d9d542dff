//! The README, and the manual's pages on custom checks, stay true.

use std::path::Path;

use crate::project::Project;

fn repository_file(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Splits at spaces, except within single quotes.
fn words(command: &str) -> Vec<&str> {
    let pieces = command.split('\'').enumerate();
    pieces
        .flat_map(|(index, piece)| if index % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
        .collect()
}

/// A block that starts with `// PATH` is a file to write. One that starts with `$` is a command and lines of its output.
fn run_as_written<'a>(blocks: impl Iterator<Item = &'a str>) -> usize {
    let (project, mut commands) = (Project::sample(), 0);
    for block in blocks {
        let (first, rest) = block.split_once('\n').unwrap().1.split_once('\n').unwrap();
        if let Some(path) = first.strip_prefix("// ") {
            project.write(path, format!("{first}\n{rest}"));
            continue;
        }
        let run = project.run(&words(first.strip_prefix("$ koinlint ").expect("a block is a file or a command")));
        let output = run.stdout + &run.stderr;
        let mut lines = output.lines();
        for expected in rest.lines().map(|line| line.trim_end_matches('…').trim_end()) {
            assert!(lines.any(|line| line.starts_with(expected)), "{first}\n`{expected}` is not in:\n{output}");
        }
        commands += 1;
    }
    commands
}

fn blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").skip(1).step_by(2)
}

#[test]
fn the_tutorial_runs_as_written() {
    assert!(run_as_written(blocks(&repository_file("docs/tutorial.md"))) >= 8);
}

#[test]
fn the_readme_runs_as_written() {
    assert!(run_as_written(blocks(&repository_file("README.md")).filter(|block| block.starts_with("console"))) >= 2);
}

#[test]
fn the_reference_is_current() {
    let printed = Project::empty().run(&["rule", "relations"]).stdout;
    assert!(printed == repository_file("docs/relations.md"), "run `koinlint rule relations > docs/relations.md`");
    assert!(!printed.contains("|  |") && !printed.contains("Your own"), "a public relation lacks its comment or topic");
}

#[test]
fn the_cookbook_is_short_listed_and_passes_with_public_relations_only() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cookbook");
    let run = Project::empty().run(&["rule", "test", "--rules", folder.to_str().unwrap()]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}", run.stdout);
    let (page, rules) = (repository_file("docs/cookbook.md"), koinlint::checks::Rules::load(&[folder]).unwrap());
    for name in rules.custom_checks() {
        assert!(repository_file(&format!("cookbook/{name}.dl")).lines().count() < 15, "{name} is too long");
        assert!(
            repository_file(&format!("cookbook/tests/{name}.kt")).contains(&format!(": {name}")),
            "{name} never fires"
        );
        assert!(page.contains(&format!("(../cookbook/{name}.dl)")), "docs/cookbook.md lacks {name}");
    }
    assert!(rules.custom_checks().count() >= 8);
}
