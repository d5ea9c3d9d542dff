//! The names that Koin's KSP processor generates, which no source declares.

use kotlin::eval::CallSite;
use kotlin::index::File;
use kotlin::semantics::{Env, Symbol, Type, Value};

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

const DEFINE: &str = "define";

/// `defineComShopCart` for the annotated declaration `com.shop.Cart`.
pub(super) fn define_function(symbol: &Symbol) -> Name {
    let parts = symbol.file().source.package.as_str().split('.');
    let capitalized =
        parts.flat_map(|part| part.chars().take(1).flat_map(char::to_uppercase).chain(part.chars().skip(1)));
    Name::new(&format!("{DEFINE}{}{}", capitalized.collect::<String>(), symbol.name()))
}

/// A call of such a function in a module, as in generated code that was copied into the sources.
pub(super) fn define_call<'a>(cx: &mut Extractor<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
    let file = site.env.file();
    let function = Some(file.original(site.name)).filter(|name| name.as_str().starts_with(DEFINE))?;
    let package = name!(KoinSetup::KSP_PACKAGE);
    let is_generated = match file.imported(site.name) {
        [] => file.star_imports().contains(&package),
        imports => imports.iter().any(|(parent, _)| *parent == package),
    };
    let module = site.env.receivers().find(|it| is_generated && api::role_of(&it.ty) == Some(api::Role::Builder))?;
    cx.effect(|cx| {
        let builder = modules::builder_of(cx, module, &site.location());
        let body = cx.domain.module(builder.module).body;
        let call = cx.domain.unique(&format!("{body}/{function}"));
        cx.domain.add(fact!(CallsKspFunction { body, call, function }));
        cx.domain.describe(
            call,
            site.location().place(),
            name!("the function here is generated for a class outside the sources"),
        );
    });
    Some(Value::unit())
}
