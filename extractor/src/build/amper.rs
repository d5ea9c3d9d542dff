//! Amper modules: a `module.yaml` beside `src` and `src@platform` folders.

use yaml_rust2::Yaml;

use super::declared::{Declared, Kind, Notation, Role, Usage};
use super::files::Files;
use super::target::{Target, is_preset};
use super::{path, yaml};

/// The modules in folders for which `is_taken` is false.
pub fn read(files: &Files<'_>, is_taken: impl Fn(&str) -> bool) -> Vec<Declared> {
    let modules = files.named("module.yaml").filter(|(folder, _)| !is_taken(folder));
    let read = |(folder, text): (&str, &str)| match yaml::parse(text) {
        Ok(module) => (!module["product"].is_badvalue()).then(|| declare(folder, &module, files)),
        // Other tools have files of this name too, but no sources beside them.
        Err(_) if !files.has_any_in(&path::join(folder, "src")) => None,
        Err(error) => {
            let mut project = declare(folder, &Yaml::Null, files);
            project.unknowns.structure = true;
            project.note(files.report(&path::join(folder, "module.yaml"), &format!("is not valid YAML: {error}")));
            Some(project)
        }
    };
    modules.filter_map(read).collect()
}

fn set_of(name: &str) -> String {
    format!("{}Main", name.split_once('@').map_or("common", |(_, platform)| platform))
}

fn declare(folder: &str, module: &Yaml, files: &Files<'_>) -> Declared {
    let path = format!(":{}", folder.replace('/', ":"));
    let mut project = Declared { path, folder: folder.to_owned(), kind: Kind::Multiplatform, ..Declared::default() };
    // Catalogs are not read.
    project.unknowns.dependencies = true;
    project.note(format!("Its build file is {}.", path::join(folder, "module.yaml")));
    project.build_file = Some(path::join(folder, "module.yaml"));
    let product = &module["product"];
    let words = [product, &product["type"]].into_iter().chain(items(&product["platforms"]));
    words.filter_map(Yaml::as_str).for_each(|word| add_product(&mut project, word));
    add_dependencies(&mut project, folder, module);
    for file in items(&module["apply"]).filter_map(Yaml::as_str).map(|name| path::join(folder, name)) {
        match files.text(&file).map(yaml::parse) {
            Some(Ok(template)) => add_dependencies(&mut project, path::parent(&file), &template),
            Some(Err(error)) => project.note(files.report(&file, &format!("is not valid YAML: {error}"))),
            None => project.note(format!("The template {file} was not found.")),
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

fn items(list: &Yaml) -> impl Iterator<Item = &Yaml> {
    list.as_vec().into_iter().flatten()
}

/// Those of a module or of a template, whose paths start at `folder`.
fn add_dependencies(project: &mut Declared, folder: &str, module: &Yaml) {
    let sections = module.as_hash().into_iter().flatten().filter_map(|(name, list)| Some((name.as_str()?, list)));
    for (section, list) in sections.filter(|(name, _)| name.split('@').next() == Some("dependencies")) {
        for entry in items(list) {
            let (name, options) = entry.as_hash().and_then(|it| it.front()).unwrap_or((entry, &Yaml::Null));
            let (name, usage) = match (name.as_str(), options.as_str().or(options["scope"].as_str())) {
                (None, _) => continue,
                (Some("bom"), Some(bom)) => (bom, Usage::Platform),
                (Some(name), Some("compile-only")) => (name, Usage::CompileOnly),
                (Some(name), Some("runtime-only")) => (name, Usage::RuntimeOnly),
                (Some(name), scope) if scope == Some("exported") || options["exported"].as_bool() == Some(true) => {
                    (name, Usage::Api)
                }
                (Some(name), _) => (name, Usage::Implementation),
            };
            let notation = match name.starts_with(['.', '/']) {
                true => Notation::Folder(path::join(folder, name)),
                false => Notation::Library(name.to_owned()),
            };
            project.depend(&set_of(section), usage, notation);
        }
    }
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
