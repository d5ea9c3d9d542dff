//! Amper modules: a `module.yaml` beside `src` and `src@platform` folders.

use super::declared::{Declared, Kind, Notation, Role, Usage};
use super::files::Files;
use super::path;
use super::target::{Target, is_preset};

/// The modules in folders for which `is_taken` is false.
pub fn read(files: &Files<'_>, is_taken: impl Fn(&str) -> bool) -> Vec<Declared> {
    let modules = files.named("module.yaml").filter(|(folder, _)| !is_taken(folder));
    let modules = modules.filter(|(_, text)| text.lines().any(|line| line.starts_with("product:")));
    modules.map(|(folder, text)| declare(folder, text, files)).collect()
}

fn set_of(name: &str) -> String {
    format!("{}Main", name.split_once('@').map_or("common", |(_, platform)| platform))
}

fn declare(folder: &str, text: &str, files: &Files<'_>) -> Declared {
    let path = format!(":{}", folder.replace('/', ":"));
    let mut project = Declared { path, folder: folder.to_owned(), kind: Kind::Multiplatform, ..Declared::default() };
    // Templates and catalogs are not read.
    project.unknowns.dependencies = true;
    project.note(format!("Its build file is {}.", path::join(folder, "module.yaml")));
    project.build_file = Some(path::join(folder, "module.yaml"));
    let mut section = "";
    for line in text.lines().map(|line| line.split('#').next().unwrap_or_default()) {
        if line.starts_with(char::is_alphabetic) {
            section = line.split(':').next().unwrap_or_default();
        }
        if section == "product" {
            line.split([' ', ',', '[', ']', ':']).for_each(|word| add_product(&mut project, word));
        } else if let Some(entry) = line.trim().strip_prefix("- ").filter(|_| section.starts_with("dependencies")) {
            let entry = entry.split(' ').next().unwrap_or_default().trim_end_matches(':').trim_matches(['"', '\'']);
            let notation = if entry.starts_with(['.', '/']) {
                Notation::Folder(path::join(folder, entry))
            } else {
                Notation::Library(entry.to_owned())
            };
            let usage = if line.contains("exported") { Usage::Api } else { Usage::Implementation };
            project.depend(&set_of(section), usage, notation);
        }
    }
    let tops = path::within(&files.sources, folder)
        .iter()
        .filter_map(|(file, _)| path::below(folder, file)?.split('/').next());
    for top in tops.filter(|top| *top == "src" || top.starts_with("src@")) {
        project.set(&set_of(top)).folders = vec![path::join(folder, top)];
    }
    if project.role == Role::AndroidApplication {
        project.set("commonMain").manifest = Some(path::join(folder, "src/AndroidManifest.xml"));
    }
    project
}

/// Takes in a word of the `product` section: a type such as `ios/app`, or a platform.
fn add_product(project: &mut Declared, word: &str) {
    let (preset, is_application) = word.strip_suffix("/app").map_or((word, false), |platform| (platform, true));
    let preset = match preset {
        "windows" => "mingw",
        "wasm-js" => "wasmJs",
        _ => preset.trim_end_matches("/lib"),
    };
    if is_preset(preset) {
        let target = Target::declare(&mut project.targets, preset, preset);
        target.has_variants = false;
        target.is_runnable |= is_application;
        target.is_exported |= is_application && preset == "ios";
        if is_application && preset == "android" {
            project.role = Role::AndroidApplication;
        }
    }
}
