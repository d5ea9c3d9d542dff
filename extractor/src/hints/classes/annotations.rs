//! A class file's annotations and constants as Kotlin.

use cafebabe::attributes::{Annotation, AnnotationElementValue, AttributeData, AttributeInfo};
use cafebabe::constant_pool::LiteralConstant;

use super::KOIN_ANNOTATIONS;
use super::stub::Stub;
use crate::hints::omission;
use crate::syntax::spelling::{identifier, string_literal};

/// No qualifier is declared in these packages.
const IRRELEVANT: &[&str] = &["Lkotlin/", "Ljava/", "Lorg/jetbrains/", "Landroid/", "Landroidx/", "Ljavax/annotation/"];

pub(super) fn of<'a, 'b>(attributes: &'b [AttributeInfo<'a>]) -> impl Iterator<Item = &'b Annotation<'a>> {
    attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::RuntimeVisibleAnnotations(all) | AttributeData::RuntimeInvisibleAnnotations(all) => &all[..],
        _ => &[],
    })
}

/// The annotations of a method's parameter.
pub(super) fn of_parameter<'a, 'b>(
    method: &'b [AttributeInfo<'a>],
    position: usize,
) -> impl Iterator<Item = &'b Annotation<'a>> {
    method.iter().flat_map(move |attribute| match &attribute.data {
        AttributeData::RuntimeVisibleParameterAnnotations(all)
        | AttributeData::RuntimeInvisibleParameterAnnotations(all) => {
            all.get(position).map_or(&[][..], |parameter| &parameter.annotations)
        }
        _ => &[],
    })
}

pub(super) fn concern_koin(attributes: &[AttributeInfo]) -> bool {
    let mut descriptors = of(attributes).map(|annotation| annotation.type_descriptor.to_string());
    descriptors.any(|descriptor| KOIN_ANNOTATIONS.iter().any(|start| descriptor.starts_with(start)))
}

/// ` = "text"` for a field that is a constant string, or nothing.
pub(super) fn constant(field: &[AttributeInfo]) -> String {
    let text = field.iter().find_map(|attribute| match &attribute.data {
        AttributeData::ConstantValue(LiteralConstant::String(text)) => Some(text),
        _ => None,
    });
    text.map(|text| format!(" = {}", string_literal(text))).unwrap_or_default()
}

impl Stub {
    /// Each annotation, followed by `separator`.
    pub(super) fn annotations<'a: 'b, 'b>(
        &mut self,
        all: impl Iterator<Item = &'b Annotation<'a>>,
        separator: char,
    ) -> String {
        let mut text = String::new();
        for annotation in all {
            let descriptor = annotation.type_descriptor.to_string();
            if IRRELEVANT.iter().any(|start| descriptor.starts_with(start)) {
                continue;
            }
            let argument = |it: &cafebabe::attributes::AnnotationElement| {
                format!("{} = {}", identifier(&it.name), self.value(&it.value))
            };
            let arguments = annotation.elements.iter().map(argument).collect::<Vec<_>>().join(", ");
            let arguments = if arguments.is_empty() { arguments } else { format!("({arguments})") };
            text += &format!("@{}{arguments}{separator}", self.described(&descriptor));
        }
        text
    }

    fn value(&mut self, value: &AnnotationElementValue) -> String {
        match value {
            AnnotationElementValue::StringConstant(text) => string_literal(text),
            AnnotationElementValue::BooleanConstant(value) => (*value != 0).to_string(),
            AnnotationElementValue::IntConstant(value) => value.to_string(),
            AnnotationElementValue::ClassLiteral { class_name } => format!("{}::class", self.described(class_name)),
            AnnotationElementValue::EnumConstant { type_name, const_name } => {
                format!("{}.{}", self.described(&type_name.to_string()), identifier(const_name))
            }
            AnnotationElementValue::ArrayValue(items) => {
                format!("[{}]", items.iter().map(|item| self.value(item)).collect::<Vec<_>>().join(", "))
            }
            _ => format!("{}()", omission::VALUE),
        }
    }

    fn described(&mut self, descriptor: &str) -> String {
        self.class(descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(descriptor))
    }
}
