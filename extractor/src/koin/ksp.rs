//! The names that Koin's KSP processor generates, which no source declares.

use kotlin::index::File;
use kotlin::semantics::{Env, Type, Value};

use super::domain::Extractor;
use super::drafts::ModuleKind;
use super::modules::named_module;
use super::{api, dispatch, generation, modules};
use crate::build::KoinSetup;
use crate::{Name, fact, name};

/// `defaultModule`, or `a_b_C`, the module of the class `a.b.C`.
fn may_be_module(name: Name) -> bool {
    name == name!("defaultModule") || name.as_str().contains('_')
}

/// The original of a name that a file takes from the package which its build has chosen for KSP.
pub(super) fn relocated_ksp_name<'a>(cx: &Extractor<'a>, name: Name, file: &File) -> Option<Name> {
    let package = cx.domain.sources.project_of(file).koin.chosen_ksp_package()?;
    let original = match file.imported(name) {
        [] => (file.source.package == package || file.star_imports().contains(&package)).then_some(name)?,
        imports => imports.iter().find(|(parent, _)| *parent == package)?.1,
    };
    (api::is_generated_by_ksp(original.as_str()) || may_be_module(original)).then_some(original)
}

pub(super) fn imported_ksp_module<'a>(cx: &mut Extractor<'a>, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
    let file = env.file();
    let (package, original) = may_be_module(file.original(name)).then(|| dispatch::koin_import(cx, name, file))??;
    // Of several star imports from Koin, any may have been taken.
    let package = if original == name!("defaultModule") { name!(KoinSetup::KSP_PACKAGE) } else { package };
    ksp_module(cx, package, original, env)
}

/// The module in the property `package.name`, if KSP generates that.
pub(super) fn ksp_module<'a>(cx: &mut Extractor<'a>, package: Name, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
    let is_generated = package == name!(KoinSetup::KSP_PACKAGE)
        || cx.domain.sources.project_of(env.file()).koin.chosen_ksp_package() == Some(package);
    if !is_generated || !may_be_module(name) {
        return None;
    }
    if name == name!("defaultModule") {
        return Some(default_module(cx, env));
    }
    let class = generation::class_by_flat_name(cx, name!(""), name.as_str(), env.file())?;
    Some(modules::annotated_module(cx, &Type::of(&class)))
}

pub(super) fn default_module<'a>(cx: &mut Extractor<'a>, env: &Env<'a>) -> Value<'a> {
    let project = cx.domain.sources.project_of(env.file()).name;
    let name = Name::new(&format!("{project}/defaultModule"));
    if !cx.domain.is_taken(name) {
        let module = modules::add_module(cx, name, ModuleKind::Copy, false);
        let body = cx.domain.module(module).body;
        cx.domain.add(fact!(TakesRest { body, project }));
        cx.domain.describe(name, env.frame().symbol.place(), name!("defaultModule"));
    }
    named_module(name, name)
}
