//! Facts that only custom checks and queries read. They are stated only under [`crate::Options::details`].

use kotlin::semantics::{Symbol, Type};
use kotlin::syntax::DeclarationKind;

use super::annotations;
use super::domain::Extractor;
use crate::{FileId, Name, fact};

/// States the file of everything that has a place.
pub(super) fn write_whereabouts<'a>(cx: &mut Extractor<'a>) {
    // Facts here alone would make a unit of a file that says nothing.
    if !cx.domain.sources.traits.details || cx.domain.facts.is_empty() {
        return;
    }
    let mut placed: Vec<_> = cx.domain.descriptions.iter().map(|it| (it.place.file, it.id)).collect();
    placed.sort_unstable();
    for things in placed.chunk_by(|a, b| a.0 == b.0) {
        let path = describe_file(cx, things[0].0);
        cx.domain.facts.extend(things.iter().map(|&(_, id)| fact!(WrittenIn { thing: id, file: path })));
    }
}

/// States the file and the annotations of a class of the repository.
pub(super) fn describe_class<'a>(cx: &mut Extractor<'a>, ty: &Type<'a>) {
    let (Some(class), Some(name), true) = (ty.symbol(), ty.name(), cx.domain.sources.traits.details) else { return };
    let path = describe_file(cx, class.file().id);
    cx.domain.add(fact!(WrittenIn { thing: name, file: path }));
    cx.domain.facts.extend((class.kind() == DeclarationKind::Interface).then(|| fact!(Interface { r#type: name })));
    let env = cx.resolver.header_env(class);
    for annotation in &class.declaration().annotations {
        let annotation = annotations::annotation_class(cx, annotation, &env).name();
        cx.domain.facts.extend(annotation.map(|annotation| fact!(ClassAnnotation { r#type: name, annotation })));
    }
}

/// States the declaration that holds a caller's lookups, and its class.
pub(super) fn describe_caller<'a>(cx: &mut Extractor<'a>, caller: Name, symbol: &Symbol<'a>) {
    if !cx.domain.sources.traits.details {
        return;
    }
    let kind = match symbol.kind() {
        DeclarationKind::Function => "function",
        DeclarationKind::Property if symbol.declaration().getter.is_some() => "getter",
        _ => "initializer",
    };
    cx.domain.add(fact!(CallerDeclaration { caller, name: symbol.name(), kind: Name::new(kind) }));
    if let Some(owner) = [symbol].into_iter().chain(symbol.parent()).find(|it| it.is_class()) {
        let class = super::output::describe_type(cx, &Type::of(owner));
        cx.domain.add(fact!(CallerClass { caller, class }));
    }
}

fn describe_file<'a>(cx: &mut Extractor<'a>, id: FileId) -> Name {
    let file = cx.domain.sources.file(id);
    let path = Name::new(&file.path);
    if let Some(set) = file.source_set.map(|set| &cx.domain.sources.layout.source_sets[set.0 as usize]) {
        let project = cx.domain.sources.project(set.project).name;
        cx.domain.add(fact!(SourceFile { file: path, project, source_set: set.name, package: file.source.package }));
    }
    path
}
