//! The scripts and catalogs of a repository, and an index of its own build logic.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::catalog::Catalog;
use crate::build::files::Files;
use crate::build::path;
use crate::build::script::{Class, Node, Script};
use rayon::prelude::*;

/// The trees of all scripts. A catalog is parsed when a build first asks for it.
pub struct Parsed<'f> {
    files: &'f Files<'f>,
    scripts: FxHashMap<&'f str, Script<'f>>,
    catalogs: FxHashMap<&'f str, (&'f str, OnceLock<Catalog>)>,
}

impl<'f> Parsed<'f> {
    pub fn new(files: &'f Files<'f>) -> Self {
        let catalogs = files.build.iter().filter(|(file, _)| file.ends_with(".toml"));
        let catalogs = catalogs.map(|&(file, text)| (file, (text, OnceLock::new()))).collect();
        let scripts = files.build.par_iter().filter(|(file, _)| is_script(file));
        Self { files, scripts: scripts.map(|&(file, text)| (file, Script::parse(file, text))).collect(), catalogs }
    }
}

pub fn is_script(file: &str) -> bool {
    file.ends_with(".gradle") || file.ends_with(".gradle.kts")
}

/// Things by name, each with the file that it is from, since several builds may use one name.
type Index<'a, T> = FxHashMap<&'a str, Vec<(&'a str, T)>>;

pub struct Logic<'a> {
    parsed: &'a Parsed<'a>,
    declarations: Index<'a, &'a Node<'a>>,
    precompiled_scripts: Index<'a, &'a str>,
    plugin_classes: Index<'a, &'a str>,
    pub has_included_builds: bool,
    /// The repository has plugins that cannot be found by their ids.
    pub has_hidden_plugins: bool,
}

impl<'a> Logic<'a> {
    pub fn new(parsed: &'a Parsed<'a>) -> Self {
        let (declarations, precompiled_scripts, plugin_classes) = Default::default();
        Self {
            parsed,
            declarations,
            precompiled_scripts,
            plugin_classes,
            has_included_builds: false,
            has_hidden_plugins: false,
        }
    }

    pub fn add_source(&mut self, file: &'a str, script: &'a Script<'a>) {
        for node in &script.body {
            if let Some(name) = node.declared_name() {
                self.declarations.entry(name).or_default().push((file, node));
            }
        }
    }

    pub fn add_precompiled_script(&mut self, file: &'a str) {
        let name = path::file_name(file).trim_end_matches(".kts").trim_end_matches(".gradle");
        let package = self.script(file).and_then(|script| script.package.as_ref());
        let id = package.map_or(name, |package| super::value::keep(&format!("{package}.{name}")));
        self.precompiled_scripts.entry(id).or_default().push((file, file));
    }

    pub fn add_plugin_class(&mut self, folder: &'a str, id: &'a str, class: &'a str) {
        self.plugin_classes.entry(id).or_default().push((folder, class));
    }

    pub fn has_plugin_class_without_id(&self) -> bool {
        let has_id = |name: &str| self.plugin_classes.values().flatten().any(|(_, class)| *class == name);
        let mut declarations = self.declarations.values().flatten();
        declarations
            .any(|(_, node)| matches!(node, Node::Class(class) if class.supertype == "Plugin" && !has_id(class.name)))
    }

    pub fn script(&self, file: &str) -> Option<&'a Script<'a>> {
        self.parsed.scripts.get(file)
    }

    pub fn catalog(&self, file: &str) -> Option<&'a Catalog> {
        let (text, catalog) = self.parsed.catalogs.get(file)?;
        Some(catalog.get_or_init(|| Catalog::parse(text, |error| drop(self.report(file, error)))))
    }

    pub fn report(&self, file: &str, flaw: &str) -> String {
        self.parsed.files.report(file, flaw)
    }

    pub fn declarations(&self, name: &str, folder: &str) -> SmallVec<[&'a Node<'a>; 2]> {
        nearest(&self.declarations, name, folder)
    }

    pub fn class(&self, name: &str, folder: &str) -> Option<&'a Class<'a>> {
        self.declarations(name, folder).into_iter().find_map(|node| match node {
            Node::Class(class) => Some(&**class),
            _ => None,
        })
    }

    pub fn precompiled_script(&self, id: &str, folder: &str) -> Option<&'a str> {
        nearest(&self.precompiled_scripts, id, folder).first().copied()
    }

    pub fn plugin_class(&self, id: &str, folder: &str) -> Option<&'a Class<'a>> {
        self.class(nearest(&self.plugin_classes, id, folder).first()?, folder)
    }
}

/// The entries of this name whose files share the most folders with `folder`.
fn nearest<T: Copy>(index: &Index<'_, T>, name: &str, folder: &str) -> SmallVec<[T; 2]> {
    let Some(entries) = index.get(name) else { return SmallVec::new() };
    if let [(_, only)] = entries[..] {
        return smallvec::smallvec![only];
    }
    let shared = |file: &str| file.split('/').zip(folder.split('/')).take_while(|(left, right)| left == right).count();
    let most = entries.iter().map(|(file, _)| shared(file)).max();
    entries.iter().filter(|(file, _)| Some(shared(file)) == most).map(|(_, entry)| *entry).collect()
}
