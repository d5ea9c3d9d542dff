//! Files that cannot be read, and a disk that cannot be written.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use super::{check, findings, run_after};
use crate::project::{CHECKOUT, PRICING, Project};

const ODD: &str = "app/src/main/kotlin/Odd.kt";
/// No file may grow past 512 bytes, and a write that tries gets an error, as on a full disk.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";

#[test]
fn a_pipe_is_refused_and_not_waited_for() {
    for file in [ODD, "gradle.properties"] {
        let run = run_after(&format!("mkfifo {file}"), &Project::sample(), &["check"]);
        run.assert_refused(&format!("{file}: it is not a regular file"));
    }
}

#[test]
fn a_link_to_itself_is_named() {
    let project = Project::sample();
    symlink("Odd.kt", project.path(ODD)).unwrap();
    check(&project).assert_refused(&format!("cannot read {ODD}"));
}

#[test]
fn a_file_name_that_is_not_utf_8_is_read() {
    let project = Project::sample();
    let latin_1 = project.path(PRICING).with_file_name(OsStr::from_bytes(b"Caf\xe9.kt"));
    fs::rename(project.path(PRICING), latin_1).unwrap();
    assert_eq!(findings(&check(&project)), ["missing-binding shop.pricing.Prices"]);
}

#[test]
fn a_full_disk_is_named_and_leaves_the_old_files_whole() {
    let project = Project::empty();
    let imports = "import org.koin.dsl.module\nimport org.koin.plugin.module.dsl.single\n";
    let text = format!("{imports}class Part\nval parts = module {{ single<Part>() }}\n{}", "// padding\n".repeat(100));
    project.write("Parts.kt", &text);
    run_after(FULL_DISK, &project, &["rewrite", "--write"]).assert_refused("Parts.kt: File too large");
    assert_eq!(project.read("Parts.kt"), text);
    assert_eq!(fs::read_dir(&project.folder).unwrap().count(), 1, "a temporary file is left");

    let to_file = format!("{FULL_DISK}; exec >out");
    run_after(&to_file, &Project::sample(), &["check"]).assert_refused("cannot write the output");
}

#[test]
fn a_rule_that_builds_too_much_text_is_stopped() {
    let project = Project::sample();
    let rule = format!(
        ".decl n(x: number) n(0). n(x + 1) :- n(x), x < 999.\n\
         @check(at = d, message = \"{{text}}\") .decl wordy(d: Definition, text: symbol)\n\
         wordy(d, cat(\"{}\", to_string(a * 1000 + b))) :- provides(d, _), n(a), n(b).",
        "long".repeat(4000)
    );
    project.write(".koinlint/rules/wordy.dl", rule);
    check(&project).assert_refused("stopped `wordy`: the rules built more than 256 MiB of text");
}

#[test]
fn a_lone_cr_breaks_a_line_and_survives_an_edit() {
    let project = Project::sample();
    let expected = project.verdict();
    for file in [CHECKOUT, PRICING, "settings.gradle.kts"] {
        project.write(file, project.read(file).replace('\n', "\r"));
    }
    assert_eq!(project.verdict(), expected);

    let imports = "import org.koin.dsl.module\rimport org.koin.plugin.module.dsl.single\r";
    for other_break in ["\r", "\n", "\r\n"] {
        let project = Project::empty();
        project.write("Parts.kt", format!("{imports}class Part{other_break}val parts = module {{ single<Part>() }}"));
        assert_eq!(project.run(&["rewrite", "--write"]).status, 0);
        let kept = format!("import org.koin.dsl.module\rclass Part{other_break}");
        assert_eq!(project.read("Parts.kt"), kept + "val parts = module { single<Part> { Part() } }");
    }
}

#[test]
fn many_threads_fit_under_a_cap_on_address_space() {
    let run = run_after("ulimit -v 6000000", &Project::sample(), &["check", "--format", "json", "--jobs", "64"]);
    assert_eq!(findings(&run), ["missing-binding shop.pricing.Prices"]);
}

#[test]
fn an_editors_lock_is_no_source() {
    let project = Project::sample();
    symlink("ana@laptop.4711:1700000000", project.path("app/src/main/kotlin/.#Shop.kt")).unwrap();
    project.write("app/src/main/kotlin/._Shop.kt", b"\0\x05\x16\x07");
    assert_eq!(findings(&check(&project)), ["missing-binding shop.pricing.Prices"]);
}

#[test]
fn a_git_worktree_is_not_read_and_a_submodule_is() {
    let (project, other) = (Project::sample(), Project::sample());
    let (expected, text) = (project.verdict(), project.read(CHECKOUT));
    fs::rename(&other.folder, project.path("review")).unwrap();
    project.write("review/.git", "gitdir: /home/ana/shop/.git/worktrees/review\n");
    project.write("pricing/.git", "gitdir: ../.git/modules/pricing\n");
    assert_eq!(project.verdict(), expected);
    assert_eq!(project.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    assert_eq!(project.read(&format!("review/{CHECKOUT}")), text);
}
