//! Reading Koin's and JSR-330's annotations, and their arguments.

use super::values::{Qualifier, unknown};
use crate::build::Processor;
use crate::link::{Content, Env, Expected, Linker, Symbol, Type, Value};
use crate::syntax::{Annotation, DeclarationKind};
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

impl<'a> Linker<'a> {
    pub(super) fn annotations_of(&mut self, symbol: &Symbol<'a>) -> Annotations<'a> {
        self.resolve_annotations(&symbol.declaration().annotations, symbol)
    }

    pub(super) fn resolve_annotations(&mut self, written: &'a [Annotation], owner: &Symbol<'a>) -> Annotations<'a> {
        let env = self.header_env(owner);
        let mut found =
            Annotations { known: Vec::new(), custom: Vec::new(), is_dagger: false, owner: owner.clone(), env };
        for annotation in written {
            let class = self.annotation_class(annotation, &found.env);
            let Some((package, simple)) =
                class.name().and_then(|name| name.as_str().rsplit_once('.').or(Some(("", name.as_str()))))
            else {
                continue;
            };
            if PACKAGES.contains(&package) {
                found.known.push((simple, annotation));
            }
            found.is_dagger |= package.starts_with("dagger");
            let custom = (!PACKAGES.contains(&package)).then(|| self.declaration_of(&class)).flatten();
            found.custom.extend(custom.map(|class| (class, annotation)));
        }
        found
    }

    /// Koin has classes and annotations of one name, and a star import can bring both.
    pub(super) fn annotation_class(&mut self, annotation: &Annotation, env: &Env<'a>) -> Type<'a> {
        let class = self.resolve_path(&annotation.path, env);
        let class = self.apply_arguments(class, Vec::new());
        let is_namesake = class
            .name()
            .is_some_and(|name| name.as_str().starts_with("org.koin.core.") && !name.as_str().contains(".annotation."));
        if is_namesake { Type::named(Name::new(&format!("{}.{}", PACKAGES[0], class.simple_name()))) } else { class }
    }

    /// The values of an argument, with arrays flattened. With no position, every unnamed argument is meant.
    fn annotation_values(
        &mut self,
        annotations: &Annotations<'a>,
        annotation: &'a Annotation,
        name: &str,
        position: Option<usize>,
    ) -> Option<Vec<Value<'a>>> {
        let mut values = None;
        for (index, argument) in annotation.arguments.iter().enumerate() {
            if argument.name.map_or(position.is_none_or(|position| position == index), |given| given.as_str() == name) {
                let value = self.quietly(|linker| {
                    linker.run_code(&annotations.owner, &argument.value, &annotations.env, &Expected::default())
                });
                let items = if self.is_collection(&value) {
                    self.items(&value).into_iter().map(|item| item.value).collect()
                } else {
                    vec![value]
                };
                values.get_or_insert_with(Vec::new).extend(items.iter().map(|item| self.force(item)));
            }
        }
        values
    }

    pub(super) fn annotation_texts(
        &mut self,
        annotations: &Annotations<'a>,
        annotation: &str,
        name: &str,
        position: Option<usize>,
    ) -> Vec<Name> {
        let values =
            annotations.find(annotation).and_then(|found| self.annotation_values(annotations, found, name, position));
        let texts = values.into_iter().flatten().filter(|value| !matches!(value.content, Content::ClassOf(_)));
        texts.map(|value| self.text_of(&value).map_or_else(unknown, |text| Name::new(&text))).collect()
    }

    /// `None` if the argument is absent. `Unit::class` is Koin's way to write no class.
    pub(super) fn annotation_classes(
        &mut self,
        annotations: &Annotations<'a>,
        annotation: &str,
        name: &str,
        position: Option<usize>,
    ) -> Option<Vec<Type<'a>>> {
        let values = self.annotation_values(annotations, annotations.find(annotation)?, name, position)?;
        let classes = values.into_iter().filter_map(|value| match value.content {
            Content::ClassOf(class) => Some(class),
            _ => None,
        });
        Some(classes.filter(|class| !class.is(name!("kotlin.Unit"))).collect())
    }

    pub(super) fn annotation_flag(&mut self, annotations: &Annotations<'a>, annotation: &str, name: &str) -> bool {
        let values =
            annotations.find(annotation).and_then(|found| self.annotation_values(annotations, found, name, Some(1)));
        values.into_iter().flatten().any(|value| matches!(value.content, Content::Boolean(true)))
    }

    /// The string or the class's name in `@Named`, `@Qualifier`, `@Scope` or `@ScopeId`.
    pub(super) fn annotation_name(&mut self, annotations: &Annotations<'a>, annotation: &str) -> Option<Name> {
        let text =
            ["value", "name"].iter().find_map(|name| self.annotation_texts(annotations, annotation, name, None).pop());
        let class = |linker: &mut Self, name| linker.annotation_classes(annotations, annotation, name, None)?.pop();
        text.or_else(|| Some(class(self, "value").or_else(|| class(self, "type"))?.name().unwrap_or_else(unknown)))
    }

    pub(super) fn annotated_qualifier(&mut self, annotations: &Annotations<'a>) -> Qualifier {
        if let Some(name) =
            self.annotation_name(annotations, "Named").or_else(|| self.annotation_name(annotations, "Qualifier"))
        {
            return if name == unknown() { Qualifier::Unknown } else { Qualifier::Named(name) };
        }
        for (class, annotation) in &annotations.custom {
            let meta = self.annotations_of(class);
            if meta.has("Qualifier") || meta.has("Named") {
                return self.custom_qualifier(annotations, class, annotation);
            }
        }
        Qualifier::None
    }

    fn custom_qualifier(
        &mut self,
        annotations: &Annotations<'a>,
        class: &Symbol<'a>,
        annotation: &'a Annotation,
    ) -> Qualifier {
        let constructor = self.primary_constructor(class);
        let parameters = constructor.map_or(&[][..], |constructor| &constructor.declaration().parameters);
        let mut key = class.qualified().to_string();
        for (position, parameter) in parameters.iter().enumerate() {
            let values = self.annotation_values(annotations, annotation, parameter.name.as_str(), Some(position));
            let Some(value) = values.and_then(|mut values| values.pop()) else { continue };
            let text = match &value.content {
                Content::Object(entry) if entry.class.kind() == DeclarationKind::EnumEntry => {
                    Some(entry.class.qualified().to_string())
                }
                Content::ClassOf(class) => class.name().map(|name| name.to_string()),
                _ => self.text_of(&value).map(|text| text.to_string()),
            };
            let Some(text) = text else { return Qualifier::Unknown };
            if !self.uses_ksp(&annotations.owner) {
                return Qualifier::of(Some(text));
            }
            key = format!("{key}_{}_{text}", parameter.name);
        }
        Qualifier::of(Some(key))
    }

    /// Whether KSP, and not the compiler plugin, reads a symbol's annotations.
    pub(super) fn uses_ksp(&self, symbol: &Symbol<'a>) -> bool {
        let processor = self.sources.project_of(symbol.file()).koin.processor;
        processor.map_or(self.sources.traits.uses_ksp, |processor| matches!(processor, Processor::Ksp(_)))
    }
}
