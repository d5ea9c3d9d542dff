//! What a library that was built with the compiler plugin or KSP says about Koin.
//!
//! Hints lose scopes and qualifiers and skip some modules, so wherever there is an annotation, that is read instead.

use std::collections::BTreeMap;

use memchr::memmem;
use rayon::prelude::*;

use super::classes::{self, Detail, Stub};
use super::format::{Library, LibraryFile, LibrarySourceSet, Variant};
use super::plugin::{self, HINT_PACKAGE, Hint};
use super::{Artifact, dsl, omission};
use crate::build::{KoinSetup, Platform, Processor};
use crate::syntax::spelling::identifier;

const KSP_PACKAGE: &str = "org/koin/ksp/generated/";

/// A class that mentions Koin or JSR-330.
pub(super) struct Class<'a> {
    pub path: &'a str,
    pub bytes: Vec<u8>,
}

impl Class<'_> {
    pub fn mentions(&self, text: &str) -> bool {
        memmem::find(&self.bytes, text.as_bytes()).is_some()
    }

    /// The class with lambdas and nested classes cut off.
    fn outermost(&self) -> &str {
        self.path.split(['$', '.']).next().unwrap_or_default()
    }
}

/// Stubs by the paths of their classes.
pub(super) type Stubs = BTreeMap<String, Stub>;

/// `None` unless the artifact holds code that the plugin or KSP generated.
pub(super) fn library(artifact: &Artifact) -> Result<Option<Library>, String> {
    let has = |package| artifact.entries.iter().any(|path| path.starts_with(package));
    let is_generated_body = |path: &String| path.ends_with("ModuleModuleKt.class");
    let processor = match () {
        () if has(HINT_PACKAGE) || artifact.entries.iter().any(is_generated_body) => Processor::CompilerPlugin(None),
        () if has(KSP_PACKAGE) => Processor::Ksp(None),
        () => return Ok(None),
    };
    let (classes, hints) = (koin_classes(artifact)?, hints(artifact)?);
    let mut stubs = Stubs::new();
    for class in classes.iter().filter(|class| classes::KOIN_ANNOTATIONS.iter().any(|it| class.mentions(it))) {
        let stub = Stub::of_class(&class.bytes, artifact, Detail::Annotated);
        let stub = stub.map_err(|reason| format!("cannot read {}: {reason}", artifact.path_of(class.path)))?;
        stubs.extend((!stub.body.is_empty()).then(|| (class.path.to_owned(), stub)));
    }
    dsl::add_modules(&hints, &classes, &mut stubs);
    add_call_sites(&hints, &classes, &mut stubs);
    let scanned = hints.iter().filter(|hint| hint.name.starts_with("componentscan")).filter_map(Hint::subject);
    let files =
        stubs.into_iter().map(|(path, stub)| LibraryFile { path: artifact.path_of(&path), text: stub.into_text() });
    let main = "main".to_owned();
    Ok(Some(Library {
        name: artifact.name.clone(),
        sees: scanned.map(|class| format!("{class}.class")).collect(),
        koin: KoinSetup { processor: Some(processor), ..KoinSetup::default() },
        variants: vec![Variant { name: String::new(), platform: Platform::Jvm, source_sets: vec![main.clone()] }],
        source_sets: vec![LibrarySourceSet { name: main, components: Vec::new(), files: files.collect() }],
    }))
}

fn koin_classes(artifact: &Artifact) -> Result<Vec<Class<'_>>, String> {
    let is_generated = |path: &str| path.starts_with(HINT_PACKAGE) || path.starts_with(KSP_PACKAGE);
    let entries = artifact.entries.par_iter().enumerate().filter(|(_, path)| !is_generated(path));
    let read = entries.map(|(entry, path)| {
        let class = Class { path, bytes: artifact.open(entry, Ok)? };
        Ok(Some(class).filter(|class| class.mentions("org/koin/") || class.mentions("/inject/")))
    });
    read.filter_map(Result::transpose).collect()
}

fn hints(artifact: &Artifact) -> Result<Vec<Hint>, String> {
    let mut hints = Vec::new();
    for (entry, _) in artifact.entries.iter().enumerate().filter(|(_, path)| path.starts_with(HINT_PACKAGE)) {
        hints.extend(artifact.open(entry, |bytes| Ok(plugin::hints_in(&classes::parse(&bytes, false)?)))?);
    }
    hints.sort();
    hints.dedup();
    Ok(hints)
}

/// A hint has only the type that is asked for. The classes that can ask tell whether more may be said in the call.
fn add_call_sites(hints: &[Hint], classes: &[Class], stubs: &mut Stubs) {
    for wanted in hints.iter().filter(|hint| hint.name == "callsite").filter_map(Hint::subject) {
        let asks = |class: &&Class| class.mentions(wanted) && class.mentions("getOrCreateKotlinClass");
        let is_definition = |class: &&Class| class.mentions("org/koin/core/module/Module");
        let askers = classes.iter().filter(asks);
        let Some(holder) = askers.min_by_key(|class| (is_definition(class), class.path)).map(Class::outermost) else {
            continue;
        };
        let may_have = |text| classes.iter().any(|class| class.outermost() == holder && class.mentions(text));
        let unknown = format!("{}()", omission::VALUE);
        let qualifier = may_have(")Lorg/koin/core/qualifier/").then(|| format!("qualifier = {unknown}"));
        let parameters = may_have("parameter/ParametersHolderKt").then(|| format!("parameters = {{ {unknown} }}"));
        let arguments: Vec<_> = qualifier.into_iter().chain(parameters).collect();
        let stub = stubs.entry(format!("{holder}.class")).or_insert_with(|| Stub::beside(holder));
        let (koin, class) = (stub.class("org/koin/core/Koin"), stub.class(wanted));
        let simple = |class: &str| class.rsplit('/').next().unwrap_or_default().replace('$', "");
        let name = identifier(&format!("{}_gets_{}", simple(holder), simple(wanted)));
        let lookup = format!("koin.getScope({unknown}).get<{class}>({})", arguments.join(", "));
        stub.body += &format!("\nfun {name}(koin: {koin}) =\n    {lookup}\n");
    }
}
