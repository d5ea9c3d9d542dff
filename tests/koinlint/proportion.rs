//! What an edit does not recompute.

use koinlint::analysis::{Derive, Root, Settings};
use koinlint::live::Live;

use crate::project::{CHECKOUT, PRICING, Project};

const RECEIPT: &str = "checkout/src/main/kotlin/Receipt.kt";

struct Edited {
    relinked: Vec<String>,
    changed_facts: usize,
    changed_rows: usize,
    fault_line: Option<u32>,
}

fn edit(file: &str, old: &str, new: &str) -> Edited {
    let project = Project::sample();
    project.write(RECEIPT, "package shop.checkout\n\nfun total(): Int {\n    return 1\n}\n");
    project.replace(PRICING, "class Taxes", "class Taxes {\n    fun rate(): Int {\n        return 19\n    }\n}");
    let everything = |_: &Root| Ok(Settings { derive: Derive::Everything, ..Settings::default() });
    let mut live = Live::open(Root::new(&project.folder).unwrap(), None, everything);
    project.replace(file, old, new);
    assert!(live.refresh(&[project.path(file)].into()));
    assert!(!live.refresh(&[project.path(file)].into()), "the same text is no change");

    let analysis = live.analysis().unwrap();
    let others =
        analysis.workspace.relinked().iter().map(|&id| analysis.workspace.path(id)).filter(|path| *path != file);
    Edited {
        relinked: others.map(str::to_owned).collect(),
        changed_facts: analysis.work.changed_facts,
        changed_rows: analysis.work.changed_rows,
        fault_line: live.verdict().unwrap().findings.first().map(|finding| finding.location.line),
    }
}

#[test]
fn comments_and_unrelated_bodies_relink_no_other_file_and_change_no_row() {
    for (file, old, new, fault_line) in [
        (CHECKOUT, "class Basket", "// Holds what was picked.\nclass Basket", 15),
        (PRICING, "single { Taxes() }", "single { /* by country */ Taxes() }", 14),
        (PRICING, "return 19", "println(\"rate\")\n        return 21", 14),
        (RECEIPT, "return 1", "return 2", 14),
    ] {
        let edited = edit(file, old, new);
        assert_eq!((edited.relinked, edited.changed_facts, edited.changed_rows), (vec![], 0, 0), "{new}");
        assert_eq!(edited.fault_line, Some(fault_line));
    }
}

#[test]
fn a_changed_definition_changes_rows() {
    let edited = edit(PRICING, "single(named(\"eu\"))", "single");
    assert!(edited.changed_facts > 0 && edited.changed_rows > 0);
    assert_eq!(edited.fault_line, None);
}
