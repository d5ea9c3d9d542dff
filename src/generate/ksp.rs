//! The names that Koin's KSP processor generates, for projects that are written against them.

use extractor::Name;
use extractor::build::KoinSetup;

use super::context::Context;
use super::kotlin::{MODULE, block, mention, qualified};
use super::placement::{Function, Variant};
use super::references::ModuleClass;

pub fn package(context: &Context, project: Name) -> &'static str {
    let chosen = context.project(project).and_then(|project| project.koin.chosen_ksp_package());
    chosen.map_or(KoinSetup::KSP_PACKAGE, Name::as_str)
}

/// `val M.module`, or an application's `startKoin()` and its relatives.
pub fn accessors(context: &Context, class: ModuleClass, compilation: i32) -> Vec<Function> {
    let accessor = |suffix: &str, signature: String, body: String| Function {
        subject: class.body,
        package: package(context, class.home.project),
        file: class.class.replace('.', "_") + suffix,
        is_internal: context.is(class.body, "internal"),
        signature,
        variant: Variant { body, ..Variant::new(compilation, class.home) },
    };
    let receiver = mention(class.class);
    if !context.is(class.body, "application") {
        let getter = format!("\n    get() = {}()", mention(&qualified(class.package, "module")));
        return vec![accessor("", format!("val {receiver}.module: {MODULE}"), getter)];
    }
    let (declaration, application) =
        (mention("org.koin.dsl.KoinAppDeclaration"), mention("org.koin.core.KoinApplication"));
    let statements = ["config?.invoke(this)".to_owned(), format!("modules({})", class.list_call())];
    let starts = [
        ("startKoin", &application, format!(" = {}", mention("org.koin.core.context.startKoin"))),
        ("koinApplication", &application, format!(" = {}", mention("org.koin.dsl.koinApplication"))),
        ("koinConfiguration", &declaration, " =".to_owned()),
    ];
    let starts = starts.into_iter().map(|(name, result, header)| {
        // Unless it is named, the block would be an argument of the function that is being declared.
        let body = match name {
            "koinConfiguration" => block(&header, &statements),
            _ => block(&format!("{header}(appDeclaration ="), &statements) + ")",
        };
        accessor(&format!("_{name}"), format!("fun {receiver}.{name}(config: {declaration}? = null): {result}"), body)
    });
    starts.collect()
}

/// Every project's is in one package, so the project's name keeps their files apart.
pub fn default_module_file(project: Name) -> String {
    let words = project.as_str().split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    ["DefaultModule"].into_iter().chain(words).collect::<Vec<_>>().join("_")
}

/// `val defaultModule`, and the `defaultModule()` that loads it.
pub fn default_module(context: &Context, subject: Name, file: String, module: &str, variant: Variant) -> Vec<Function> {
    let package = package(context, variant.home.project);
    let function =
        |file, signature, variant| Function { subject, package, file, is_internal: false, signature, variant };
    let application = mention("org.koin.core.KoinApplication");
    let loader =
        Variant { body: " = modules(defaultModule)".to_owned(), ..Variant::new(variant.compilation, variant.home) };
    vec![
        function(format!("{file}_load"), format!("fun {application}.defaultModule(): {application}"), loader),
        function(file, format!("val defaultModule: {MODULE}"), Variant { body: format!(" = {module}"), ..variant }),
    ]
}
