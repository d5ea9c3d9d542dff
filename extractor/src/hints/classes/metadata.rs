//! The part of `kotlin.Metadata` that signatures need. The numbers are those of the compiler's `metadata.proto`.

use cafebabe::ClassFile;
use cafebabe::attributes::AnnotationElementValue;
use prost::Message;

use super::annotations;

/// Names that the string table gives by their position here, after `kotlin/`.
const PREDEFINED: &str = "Any Nothing Unit Throwable Number Byte Double Float Int Long Short Boolean Char CharSequence \
    String Comparable Enum Array ByteArray DoubleArray FloatArray IntArray LongArray ShortArray BooleanArray CharArray \
    Cloneable Annotation collections/Iterable collections/MutableIterable collections/Collection \
    collections/MutableCollection collections/List collections/MutableList collections/Set collections/MutableSet \
    collections/Map collections/MutableMap collections/Map.Entry collections/MutableMap.MutableEntry \
    collections/Iterator collections/MutableIterator collections/ListIterator collections/MutableListIterator";

pub(super) struct Metadata {
    pub content: Content,
    strings: Vec<String>,
}

pub(super) enum Content {
    Class(Class),
    File(File),
    /// A lambda, or a class that only forwards to others.
    Other,
}

#[derive(Message)]
pub(super) struct Class {
    #[prost(int32, optional, tag = "1", default = "6")]
    pub flags: Option<i32>,
    #[prost(int32, optional, tag = "4")]
    pub companion: Option<i32>,
    #[prost(message, repeated, tag = "5")]
    pub type_parameters: Vec<TypeParameter>,
    #[prost(message, repeated, tag = "6")]
    pub supertypes: Vec<Type>,
    #[prost(message, repeated, tag = "8")]
    pub constructors: Vec<Constructor>,
    #[prost(message, repeated, tag = "9")]
    pub functions: Vec<Function>,
    #[prost(message, repeated, tag = "10")]
    pub properties: Vec<Property>,
    #[prost(message, repeated, tag = "13")]
    pub entries: Vec<Named>,
}

#[derive(Message)]
pub(super) struct File {
    #[prost(message, repeated, tag = "3")]
    pub functions: Vec<Function>,
    #[prost(message, repeated, tag = "4")]
    pub properties: Vec<Property>,
    #[prost(message, repeated, tag = "5")]
    pub aliases: Vec<Alias>,
}

#[derive(Message)]
pub(super) struct Constructor {
    #[prost(int32, optional, tag = "1", default = "6")]
    pub flags: Option<i32>,
    #[prost(message, repeated, tag = "2")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "100")]
    pub method: Option<Method>,
}

#[derive(Message)]
pub(super) struct Function {
    #[prost(int32, optional, tag = "9", default = "6")]
    pub flags: Option<i32>,
    #[prost(int32, tag = "2")]
    pub name: i32,
    #[prost(message, optional, tag = "3")]
    pub result: Option<Type>,
    #[prost(message, repeated, tag = "4")]
    pub type_parameters: Vec<TypeParameter>,
    #[prost(message, optional, tag = "5")]
    pub receiver: Option<Type>,
    #[prost(message, repeated, tag = "6")]
    pub parameters: Vec<Parameter>,
    #[prost(message, optional, tag = "100")]
    pub method: Option<Method>,
}

#[derive(Message)]
pub(super) struct Property {
    #[prost(int32, optional, tag = "11", default = "518")]
    pub flags: Option<i32>,
    #[prost(int32, tag = "2")]
    pub name: i32,
    #[prost(message, optional, tag = "3")]
    pub result: Option<Type>,
    #[prost(message, repeated, tag = "4")]
    pub type_parameters: Vec<TypeParameter>,
    #[prost(message, optional, tag = "5")]
    pub receiver: Option<Type>,
}

#[derive(Message)]
pub(super) struct Alias {
    #[prost(int32, tag = "2")]
    pub name: i32,
    #[prost(message, repeated, tag = "3")]
    pub type_parameters: Vec<TypeParameter>,
    #[prost(message, optional, tag = "6")]
    pub expanded: Option<Type>,
}

#[derive(Message)]
pub(super) struct Parameter {
    #[prost(int32, tag = "1")]
    pub flags: i32,
    #[prost(int32, tag = "2")]
    pub name: i32,
    #[prost(message, optional, tag = "3")]
    pub declared: Option<Type>,
    #[prost(message, optional, tag = "4")]
    pub vararg_element: Option<Type>,
}

#[derive(Message)]
pub(super) struct Type {
    #[prost(int32, tag = "1")]
    pub flags: i32,
    #[prost(message, repeated, tag = "2")]
    pub arguments: Vec<Argument>,
    #[prost(bool, tag = "3")]
    pub nullable: bool,
    #[prost(int32, optional, tag = "6")]
    pub class: Option<i32>,
    #[prost(int32, optional, tag = "7")]
    pub parameter_id: Option<i32>,
    #[prost(int32, optional, tag = "9")]
    pub parameter_name: Option<i32>,
    #[prost(message, repeated, tag = "100")]
    pub annotations: Vec<Named>,
}

#[derive(Message)]
pub(super) struct Argument {
    /// `None` for `*`.
    #[prost(message, optional, tag = "2")]
    pub given: Option<Type>,
}

#[derive(Message)]
pub(super) struct TypeParameter {
    #[prost(int32, tag = "1")]
    pub id: i32,
    #[prost(int32, tag = "2")]
    pub name: i32,
}

/// An enum entry, or an annotation.
#[derive(Message)]
pub(super) struct Named {
    #[prost(int32, tag = "1")]
    pub name: i32,
}

/// The JVM's method, as far as it does not follow from the declaration.
#[derive(Message)]
pub(super) struct Method {
    #[prost(int32, optional, tag = "1")]
    pub name: Option<i32>,
    #[prost(int32, optional, tag = "2")]
    pub descriptor: Option<i32>,
}

#[derive(Message)]
struct StringTable {
    #[prost(message, repeated, tag = "1")]
    records: Vec<Record>,
}

#[derive(Message)]
struct Record {
    #[prost(int32, optional, tag = "1", default = "1")]
    range: Option<i32>,
    #[prost(int32, optional, tag = "2")]
    predefined: Option<i32>,
    #[prost(int32, tag = "3")]
    operation: i32,
}

impl Metadata {
    pub fn string(&self, index: i32) -> Option<&str> {
        self.strings.get(usize::try_from(index).ok()?).map(String::as_str)
    }
}

/// `None` if Kotlin did not compile the class.
pub(super) fn read(class: &ClassFile) -> Result<Option<Metadata>, String> {
    let is_metadata =
        |annotation: &&cafebabe::attributes::Annotation| annotation.type_descriptor.to_string() == "Lkotlin/Metadata;";
    let Some(annotation) = annotations::of(&class.attributes).find(is_metadata) else { return Ok(None) };
    let element = |name| annotation.elements.iter().find(|element| element.name == name).map(|element| &element.value);
    let data = texts(element("d1")).concat();
    // Each character after a leading zero is one byte.
    let bytes: Vec<u8> = data.strip_prefix('\0').unwrap_or_default().chars().map(|letter| letter as u8).collect();
    let mut rest = bytes.as_slice();
    let broken = |error| format!("its Kotlin metadata is broken: {error}");
    let table = if rest.is_empty() {
        StringTable::default()
    } else {
        StringTable::decode_length_delimited(&mut rest).map_err(broken)?
    };
    let content = match element("k") {
        _ if bytes.is_empty() => Content::Other,
        None | Some(AnnotationElementValue::IntConstant(1)) => Content::Class(Class::decode(rest).map_err(broken)?),
        Some(AnnotationElementValue::IntConstant(2 | 5)) => Content::File(File::decode(rest).map_err(broken)?),
        _ => Content::Other,
    };
    let records = table.records.iter().flat_map(|record| std::iter::repeat_n(record, record.range().max(0) as usize));
    let records = records.map(Some).chain(std::iter::repeat(None));
    let strings = texts(element("d2")).into_iter().zip(records).map(|(text, record)| decode(text, record));
    Ok(Some(Metadata { content, strings: strings.collect() }))
}

fn texts<'a>(array: Option<&'a AnnotationElementValue>) -> Vec<&'a str> {
    let Some(AnnotationElementValue::ArrayValue(items)) = array else { return Vec::new() };
    let text = |item: &'a AnnotationElementValue| match item {
        AnnotationElementValue::StringConstant(text) => text.as_ref(),
        _ => "",
    };
    items.iter().map(text).collect()
}

fn decode(text: &str, record: Option<&Record>) -> String {
    const DESCRIPTOR_TO_CLASS: i32 = 2;
    let predefined =
        record.and_then(|it| PREDEFINED.split_ascii_whitespace().nth(usize::try_from(it.predefined?).ok()?));
    match predefined {
        Some(name) => format!("kotlin/{name}"),
        None if record.is_some_and(|record| record.operation == DESCRIPTOR_TO_CLASS) => {
            text.strip_prefix('L').unwrap_or(text).trim_end_matches(';').to_owned()
        }
        None => text.to_owned(),
    }
}
