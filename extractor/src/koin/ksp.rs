//! The names that Koin's KSP processor generates, which no source declares.

use super::drafts::ModuleKind;
use super::modules::named_module;
use crate::build::KoinSetup;
use crate::link::{Env, File, Linker, Type, Value};
use crate::{Name, fact, name};

const FUNCTIONS: &[&str] = &["startKoin", "koinApplication", "koinConfiguration"];

/// `defaultModule`, or `a_b_C`, the module of the class `a.b.C`.
fn may_be_module(name: Name) -> bool {
    name == name!("defaultModule") || name.as_str().contains('_')
}

impl<'a> Linker<'a> {
    /// The original of a name that a file takes from the package which its build has chosen for KSP.
    pub(super) fn relocated_ksp_name(&self, name: Name, file: &File) -> Option<Name> {
        let package = self.sources.project_of(file).koin.chosen_ksp_package()?;
        let original = match file.imported(name) {
            [] => (file.source.package == package || file.star_imports().contains(&package)).then_some(name)?,
            imports => imports.iter().find(|(parent, _)| *parent == package)?.1,
        };
        (FUNCTIONS.contains(&original.as_str()) || may_be_module(original)).then_some(original)
    }

    pub(super) fn imported_ksp_module(&mut self, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        let file = env.file();
        let (package, original) = may_be_module(file.original(name)).then(|| self.koin_import(name, file))??;
        // Of several star imports from Koin, any may have been taken.
        let package = if original == name!("defaultModule") { name!(KoinSetup::KSP_PACKAGE) } else { package };
        self.ksp_module(package, original, env)
    }

    /// The module in the property `package.name`, if KSP generates that.
    pub fn ksp_module(&mut self, package: Name, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        let is_generated = package == name!(KoinSetup::KSP_PACKAGE)
            || self.sources.project_of(env.file()).koin.chosen_ksp_package() == Some(package);
        if !is_generated || !may_be_module(name) {
            return None;
        }
        if name == name!("defaultModule") {
            return Some(self.default_module(env));
        }
        let class = self.class_by_flat_name(name!(""), name.as_str(), env.file())?;
        Some(self.annotated_module(&Type::of(&class)))
    }

    pub(super) fn default_module(&mut self, env: &Env<'a>) -> Value<'a> {
        let project = self.sources.project_of(env.file()).name;
        let name = Name::new(&format!("{project}/defaultModule"));
        if !self.drafts.is_taken(name) {
            let module = self.add_module(name, ModuleKind::Copy, false);
            let body = self.drafts.module(module).body;
            self.drafts.facts.push(fact!(TakesRest, body, project));
            self.drafts.describe(name, env.frame().symbol.place(), name!("defaultModule"));
        }
        named_module(name, name)
    }
}
