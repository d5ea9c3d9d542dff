//! The top-level modules of each crate can be read in one order: none uses a later one.

use std::collections::BTreeSet;
use std::path::Path;

use ignore::Walk;

/// For each crate's folder, its modules from the lowest.
const LAYERS: [(&str, &str); 3] = [
    (
        "src",
        "text files rows finding checks config analysis verdict report generate live fix why query graph diff fixture lsp cli",
    ),
    ("extractor/src", "facts build hints models sources usages test_code koin export workspace"),
    ("extractor/kotlin/src", "name syntax index semantics resolve eval"),
];

/// The first name of each path that starts at `crate::`, also inside `crate::{…}`.
fn used_modules(code: &str) -> BTreeSet<&str> {
    fn name(text: &str) -> &str {
        text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
    }
    let mut names = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        names.insert(name(path));
        let mut depth = 0;
        for (at, character) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => _ = names.insert(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn a_module_uses_no_later_one() {
    let mut faults = Vec::new();
    for (folder, order) in LAYERS {
        let (root, order) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), Vec::from_iter(order.split(' ')));
        let files = Walk::new(&root).map(|entry| entry.unwrap().into_path());
        for file in files.filter(|file| file.extension().is_some_and(|it| it == "rs")) {
            let module = Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap()).file_stem().unwrap();
            let Some(layer) = order.iter().position(|it| *it == module) else {
                assert!(module == "lib" || module == "main", "{} is in no layer", file.display());
                continue;
            };
            let text = std::fs::read_to_string(&file).unwrap();
            let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            let code = code.join("\n");
            let used = used_modules(&code);
            let later = order[layer + 1..].iter().filter(|it| used.contains(*it));
            faults.extend(later.map(|it| format!("{} uses `{it}`", file.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn grouped_imports_are_seen() {
    let used = used_modules("use crate::{cli::{Target, print}, lsp};\nfn f() { crate::why::tell(a, b) }");
    assert_eq!(Vec::from_iter(used), ["", "cli", "lsp", "why"]);
}
