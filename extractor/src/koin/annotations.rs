//! Reading Koin's and JSR-330's annotations, and their arguments.

use kotlin::eval;
use kotlin::semantics::{Content, Env, Expected, Symbol, Type, Value, written_name};
use kotlin::syntax::{Annotation, DeclarationKind};

use super::domain::Extractor;
use super::values::{Qualifier, unknown};
use crate::build::Processor;
use crate::{Name, name};

const PACKAGES: &[&str] =
    &["org.koin.core.annotation", "org.koin.android.annotation", "javax.inject", "jakarta.inject"];

/// The annotations of a declaration or a parameter.
pub(super) struct Annotations<'a> {
    /// Koin's and JSR-330's, by their simple names.
    known: Vec<(&'static str, &'a Annotation)>,
    /// Those that the repository declares.
    pub custom: Vec<(Symbol<'a>, &'a Annotation)>,
    /// Dagger reads JSR-330's annotations here, and Koin does not.
    pub is_dagger: bool,
    pub owner: Symbol<'a>,
    env: Env<'a>,
}

impl<'a> Annotations<'a> {
    pub fn find(&self, name: &str) -> Option<&'a Annotation> {
        self.known.iter().find(|(known, _)| *known == name).map(|(_, annotation)| *annotation)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }
}

pub(super) fn annotations_of<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>) -> Annotations<'a> {
    resolve_annotations(cx, &symbol.declaration().annotations, symbol)
}

pub(super) fn resolve_annotations<'a>(
    cx: &mut Extractor<'a>,
    written: &'a [Annotation],
    owner: &Symbol<'a>,
) -> Annotations<'a> {
    let env = cx.resolver.header_env(owner);
    let mut found = Annotations { known: Vec::new(), custom: Vec::new(), is_dagger: false, owner: owner.clone(), env };
    for annotation in written {
        // On a constructor's `val`, such an annotation is not the parameter's.
        let target = || owner.file().source.words(annotation.span).next();
        if owner.kind() == DeclarationKind::Constructor
            && matches!(target(), Some("field" | "get" | "set" | "property"))
        {
            continue;
        }
        let class = annotation_class(cx, annotation, &found.env);
        let Some((package, simple)) =
            class.name().and_then(|name| name.as_str().rsplit_once('.').or(Some(("", name.as_str()))))
        else {
            continue;
        };
        if PACKAGES.contains(&package) {
            found.known.push((simple, annotation));
        }
        found.is_dagger |= package.starts_with("dagger");
        let custom = (!PACKAGES.contains(&package)).then(|| cx.resolver.declaration_of(&class)).flatten();
        found.custom.extend(custom.map(|class| (class, annotation)));
    }
    found
}

/// Koin has classes and annotations of one name, and a star import can bring both.
pub(super) fn annotation_class<'a>(cx: &mut Extractor<'a>, annotation: &Annotation, env: &Env<'a>) -> Type<'a> {
    let class = cx.resolver.resolve_path(&annotation.path, env);
    let class = cx.resolver.apply_arguments(class, Vec::new());
    let is_namesake = class
        .name()
        .is_some_and(|name| name.as_str().starts_with("org.koin.core.") && !name.as_str().contains(".annotation."));
    if is_namesake { Type::named(Name::new(&format!("{}.{}", PACKAGES[0], class.simple_name()))) } else { class }
}

/// The values of an argument, with arrays flattened. With no position, every unnamed argument is meant.
fn annotation_values<'a>(
    cx: &mut Extractor<'a>,
    annotations: &Annotations<'a>,
    annotation: &'a Annotation,
    name: &str,
    position: Option<usize>,
) -> Option<Vec<Value<'a>>> {
    let mut values = None;
    for (index, argument) in annotation.arguments.iter().enumerate() {
        if argument.name.map_or(position.is_none_or(|position| position == index), |given| given.as_str() == name) {
            let value = cx.speculate(|cx| {
                eval::run_code(cx, &annotations.owner, &argument.value, &annotations.env, &Expected::default())
            });
            let items = if eval::is_collection(cx, &value) {
                eval::items_of(cx, &value).into_iter().map(|item| item.value).collect()
            } else {
                vec![value]
            };
            values.get_or_insert_with(Vec::new).extend(items.iter().map(|item| cx.force(item)));
        }
    }
    values
}

pub(super) fn annotation_texts<'a>(
    cx: &mut Extractor<'a>,
    annotations: &Annotations<'a>,
    annotation: &str,
    name: &str,
    position: Option<usize>,
) -> Vec<Name> {
    let values =
        annotations.find(annotation).and_then(|found| annotation_values(cx, annotations, found, name, position));
    let texts = values.into_iter().flatten().filter(|value| !matches!(value.content, Content::ClassOf(_)));
    texts.map(|value| cx.text_of(&value).map_or_else(unknown, |text| Name::new(&text))).collect()
}

/// `None` if the argument is absent. `Unit::class` is Koin's way to write no class.
pub(super) fn annotation_classes<'a>(
    cx: &mut Extractor<'a>,
    annotations: &Annotations<'a>,
    annotation: &str,
    name: &str,
    position: Option<usize>,
) -> Option<Vec<Type<'a>>> {
    let values = annotation_values(cx, annotations, annotations.find(annotation)?, name, position)?;
    let classes = values.into_iter().filter_map(|value| match value.content {
        Content::ClassOf(class) => Some(class),
        _ => None,
    });
    Some(classes.filter(|class| !class.is(name!("kotlin.Unit"))).collect())
}

pub(super) fn annotation_flag<'a>(
    cx: &mut Extractor<'a>,
    annotations: &Annotations<'a>,
    annotation: &str,
    name: &str,
) -> bool {
    let values =
        annotations.find(annotation).and_then(|found| annotation_values(cx, annotations, found, name, Some(1)));
    values.into_iter().flatten().any(|value| matches!(value.content, Content::Boolean(true)))
}

/// The string or the class's name in `@Named`, `@Qualifier`, `@Scope` or `@ScopeId`.
pub(super) fn annotation_name<'a>(
    cx: &mut Extractor<'a>,
    annotations: &Annotations<'a>,
    annotation: &str,
) -> Option<Name> {
    let text =
        ["value", "name"].iter().find_map(|name| annotation_texts(cx, annotations, annotation, name, None).pop());
    let class = |cx: &mut Extractor<'a>, name| annotation_classes(cx, annotations, annotation, name, None)?.pop();
    text.or_else(|| Some(class(cx, "value").or_else(|| class(cx, "type"))?.name().unwrap_or_else(unknown)))
}

pub(super) fn annotated_qualifier<'a>(cx: &mut Extractor<'a>, annotations: &Annotations<'a>) -> Qualifier {
    let named = match uses_compiler_plugin(cx, &annotations.owner) {
        // It reads only the string of `@Named`.
        true => annotation_texts(cx, annotations, "Named", "value", None).pop(),
        false => annotation_name(cx, annotations, "Named"),
    };
    if let Some(name) = named.or_else(|| annotation_name(cx, annotations, "Qualifier")) {
        return if name == unknown() { Qualifier::Unknown } else { Qualifier::Named(name) };
    }
    for (class, annotation) in &annotations.custom {
        let meta = annotations_of(cx, class);
        if meta.has("Qualifier") || meta.has("Named") {
            return custom_qualifier(cx, annotations, class, annotation);
        }
    }
    Qualifier::None
}

fn custom_qualifier<'a>(
    cx: &mut Extractor<'a>,
    annotations: &Annotations<'a>,
    class: &Symbol<'a>,
    annotation: &'a Annotation,
) -> Qualifier {
    let constructor = cx.resolver.primary_constructor(class);
    let parameters = constructor.map_or(&[][..], |constructor| &constructor.declaration().parameters);
    let mut key = class.qualified().to_string();
    let is_ksp = uses_ksp(cx, &annotations.owner);
    // The compiler plugin reads the first argument alone, and only a string or an enum entry.
    for (position, parameter) in parameters.iter().enumerate().take(if is_ksp { usize::MAX } else { 1 }) {
        let declared = parameter.declared_type.as_ref().map(written_name);
        if !is_ksp
            && matches!(
                declared,
                Some("KClass" | "Int" | "Long" | "Short" | "Byte" | "Char" | "Float" | "Double" | "Boolean")
            )
        {
            break;
        }
        let values = annotation_values(cx, annotations, annotation, parameter.name.as_str(), Some(position));
        let Some(value) = values.and_then(|mut values| values.pop()) else { continue };
        let text = match &value.content {
            Content::Object(entry) if entry.class.kind() == DeclarationKind::EnumEntry => {
                Some(entry.class.qualified().to_string())
            }
            Content::ClassOf(class) => class.name().map(|name| name.to_string()),
            _ => cx.text_of(&value).map(|text| text.to_string()),
        };
        let Some(text) = text else { return Qualifier::Unknown };
        if !is_ksp {
            return Qualifier::of(Some(if text.is_empty() { key } else { text }));
        }
        key = format!("{key}_{}_{text}", parameter.name);
    }
    Qualifier::of(Some(key))
}

/// Whether the build applies the compiler plugin to a symbol's project.
pub(super) fn uses_compiler_plugin<'a>(cx: &Extractor<'a>, symbol: &Symbol<'a>) -> bool {
    matches!(cx.domain.sources.project_of(symbol.file()).koin.processor, Some(Processor::CompilerPlugin(_)))
}

/// Whether KSP, and not the compiler plugin, reads a symbol's annotations.
pub(super) fn uses_ksp<'a>(cx: &Extractor<'a>, symbol: &Symbol<'a>) -> bool {
    let processor = cx.domain.sources.project_of(symbol.file()).koin.processor;
    processor.map_or(cx.domain.sources.traits.uses_ksp, |processor| matches!(processor, Processor::Ksp(_)))
}
