//! A class that Kotlin did not compile, as Kotlin sees it. Static members stand in a companion object.

use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::{ClassAccessFlags, ClassFile, FieldAccessFlags, FieldInfo, MethodAccessFlags, MethodInfo};

use super::signature::Signature;
use super::stub::{Stub, braced, extending, parenthesized};
use super::{Detail, annotations};
use crate::syntax::spelling::identifier;

pub(super) fn class(stub: &mut Stub, class: &ClassFile, detail: Detail) -> String {
    let is_injected = class.methods.iter().any(|it| it.name == "<init>" && annotations::concern_koin(&it.attributes));
    if detail == Detail::Annotated && !is_injected && !annotations::concern_koin(&class.attributes) {
        return String::new();
    }
    let keyword = match class.access_flags {
        flags if flags.contains(ClassAccessFlags::ANNOTATION) => "annotation class",
        flags if flags.contains(ClassAccessFlags::INTERFACE) => "interface",
        flags if flags.contains(ClassAccessFlags::ABSTRACT) => "abstract class",
        flags if flags.contains(ClassAccessFlags::FINAL) => "class",
        _ => "open class",
    };
    let erased: String = class.super_class.iter().chain(&class.interfaces).map(|it| format!("L{it};")).collect();
    let mut signature = Signature { stub, rest: generic_signature(&class.attributes).unwrap_or(&erased) };
    let type_parameters = signature.type_parameters().unwrap_or_default();
    signature.rest = signature.rest.strip_prefix("Ljava/lang/Object;").unwrap_or(signature.rest);
    let supertypes = extending(&signature.types_until(')', 0).unwrap_or_default());
    let annotations = stub.annotations(annotations::of(&class.attributes), '\n');
    let (name, members) = (stub.class(&class.this_class), members(stub, class, detail));
    format!("\n{annotations}{keyword} {name}{type_parameters}{supertypes}{}", braced(&members))
}

fn generic_signature<'a>(attributes: &'a [AttributeInfo]) -> Option<&'a str> {
    attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::Signature(signature) => Some(signature.as_ref()),
        _ => None,
    })
}

fn members(stub: &mut Stub, class: &ClassFile, detail: Detail) -> String {
    let (mut own, mut statics) = (String::new(), String::new());
    // The constructors of an inner class take the outer object, which no caller writes.
    let is_inner = class.fields.iter().any(|field| field.name.starts_with("this$"));
    for method in &class.methods {
        let flags = method.access_flags;
        let is_open = flags.intersects(MethodAccessFlags::PUBLIC | MethodAccessFlags::PROTECTED);
        let is_visible = is_open && !flags.contains(MethodAccessFlags::SYNTHETIC);
        let is_wanted = match method.name.as_ref() {
            "<init>" => !is_inner && (is_visible || annotations::concern_koin(&method.attributes)),
            _ => is_visible && detail == Detail::Whole,
        };
        let members = if flags.contains(MethodAccessFlags::STATIC) { &mut statics } else { &mut own };
        members.extend(is_wanted.then(|| function(stub, method)).flatten());
    }
    for field in
        class.fields.iter().filter(|it| detail == Detail::Whole && it.access_flags.contains(FieldAccessFlags::PUBLIC))
    {
        let members = if field.access_flags.contains(FieldAccessFlags::STATIC) { &mut statics } else { &mut own };
        members.extend(property(stub, field));
    }
    if statics.is_empty() { own } else { format!("{own}companion object{}", braced(&statics)) }
}

/// A getter is a property too.
fn function(stub: &mut Stub, method: &MethodInfo) -> Option<String> {
    let descriptor = method.descriptor.to_string();
    let mut signature = Signature { stub, rest: generic_signature(&method.attributes).unwrap_or(&descriptor) };
    let type_parameters = signature.type_parameters()?;
    let mut types = signature.eat('(').then(|| signature.types_until(')', 0))??;
    let result = signature.next_type(0)?;
    let element = types.last().filter(|_| method.access_flags.contains(MethodAccessFlags::VARARGS)).map(|array| {
        let generic = array.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>'));
        generic.unwrap_or(array.trim_end_matches("Array")).to_owned()
    });
    let vararg_position = element.as_ref().map(|_| types.len() - 1);
    types.splice(vararg_position.unwrap_or(types.len()).., element);
    let parameter = |(position, ty)| {
        let annotations = stub.annotations(annotations::of_parameter(&method.attributes, position), ' ');
        format!("{annotations}{}p{position}: {ty}", if vararg_position == Some(position) { "vararg " } else { "" })
    };
    let parameters = parenthesized(&types.iter().enumerate().map(parameter).collect::<Vec<_>>());
    if method.name == "<init>" {
        return Some(format!(
            "{}constructor{parameters}\n",
            stub.annotations(annotations::of(&method.attributes), ' ')
        ));
    }
    let property = method.name.strip_prefix("get").filter(|it| types.is_empty() && it.starts_with(char::is_uppercase));
    let property = property.map(|name| {
        let (first, rest) = name.split_at(name.ceil_char_boundary(1));
        format!("val {}: {result}\n", identifier(&(first.to_lowercase() + rest)))
    });
    Some(format!(
        "fun {type_parameters} {}{parameters}: {result}\n{}",
        identifier(&method.name),
        property.unwrap_or_default()
    ))
}

fn property(stub: &mut Stub, field: &FieldInfo) -> Option<String> {
    let descriptor = field.descriptor.to_string();
    let ty = Signature { stub, rest: generic_signature(&field.attributes).unwrap_or(&descriptor) }.next_type(0)?;
    Some(format!("val {}: {ty}{}\n", identifier(&field.name), annotations::constant(&field.attributes)))
}
