//! What is written harms no file, and takes nothing private along.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::Command;

use super::run_after;
use crate::project::{CHECKOUT, Project};

/// Each command that writes the file `out`, and a word that it writes.
const WRITERS: [(&[&str], &str); 3] = [
    (&["check", "--report", "json:out"], "\"findings\""),
    (&["hints", "--out", "out"], "koinlint-hints"),
    (&["baseline", "--baseline", "out"], "missing-binding"),
];

fn mode(project: &Project, path: &str) -> u32 {
    project.path(path).metadata().unwrap().mode() & 0o777
}

#[test]
fn a_pipe_is_written_to() {
    for (arguments, word) in WRITERS {
        let project = Project::sample();
        let pipe = project.path("out");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
        let run = project.run(arguments);
        assert!(run.status < 2 && project.path("out").metadata().unwrap().file_type().is_fifo(), "{}", run.stderr);
        assert!(reader.join().unwrap().contains(word));
    }
}

#[test]
fn links_stay_links() {
    for (arguments, word) in WRITERS {
        let project = Project::sample();
        symlink("reports/target", project.path("out")).unwrap();
        for state in ["dangling", "present"] {
            project.run(arguments);
            assert!(project.path("out").is_symlink() && project.read("reports/target").contains(word), "{state}");
            project.write("reports/target", "");
        }
        fs::remove_file(project.path("out")).unwrap();
        fs::hard_link(project.path("reports/target"), project.path("out")).unwrap();
        project.run(arguments);
        assert!(project.read("reports/target").contains(word));
    }
}

#[test]
fn a_report_to_the_redirected_output_loses_neither() {
    let project = Project::sample();
    run_after("exec >out", &project, &["check", "--report", "json:out"]);
    assert!(project.read("out").contains("\"findings\"") && project.read("out").contains("error[missing-binding]"));
}

#[test]
fn a_file_keeps_its_owner_and_mode() {
    for (arguments, word) in WRITERS {
        let project = Project::sample();
        project.write("out", "");
        fs::set_permissions(project.path("out"), Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away.
        _ = chown(project.path("out"), Some(4321), Some(4321));
        let owner = || project.path("out").metadata().map(|it| (it.uid(), it.gid())).unwrap();
        let before = owner();
        project.run(arguments);
        assert_eq!((owner(), mode(&project, "out"), project.read("out").contains(word)), (before, 0o640, true));
    }
}

#[test]
fn a_copy_leaves_out_what_is_private_or_outside() {
    for is_in_git in [true, false] {
        let project = Project::whole_sample();
        if is_in_git {
            project.write(".git/HEAD", "");
        }
        project.write(".gitignore", "*.jks\nKeys.kt\n");
        let private = [".env", "local.properties", "app/release.jks", "../outside/key", "../outside/Stranger.kt"];
        let shared = ["app/notes.txt", "app/src/main/kotlin/Keys.kt"];
        private.iter().chain(&shared).for_each(|path| project.write(path, "// text"));
        let links = [("../outside/key", "key"), ("../outside", "linked"), ("app/release.jks", "alias")];
        links.iter().for_each(|(target, link)| symlink(target, project.path(link)).unwrap());
        symlink("app/notes.txt", project.path("notes")).unwrap();

        let run = project.run(&["rewrite", "--out", "build/copy"]);
        assert!(run.stderr.contains("links that leave the repository, such as key"), "{}", run.stderr);
        let is_copied = |path: &str| project.path("build/copy").join(path).symlink_metadata().is_ok();
        assert!(shared.into_iter().chain(["notes", CHECKOUT]).all(is_copied));
        assert_eq!(private.into_iter().chain(links.map(|link| link.1)).find(|path| is_copied(path)), None);
    }
}

#[test]
fn a_copy_is_no_more_open_than_its_sources() {
    let project = Project::whole_sample();
    project.run(&["rewrite", "--out", "../copy"]);
    let narrow = [("", 0o750), ("checkout/src", 0o700), (CHECKOUT, 0o600)];
    narrow
        .iter()
        .for_each(|(path, mode)| fs::set_permissions(project.path(path), Permissions::from_mode(*mode)).unwrap());
    for folder in ["../copy", "../fresh"] {
        run_after("umask 022", &project, &["rewrite", "--out", folder]);
        narrow.iter().for_each(|(path, wanted)| assert_eq!(mode(&project, &format!("{folder}/{path}")) & !wanted, 0));
    }
}
