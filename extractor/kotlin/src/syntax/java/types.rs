//! Java's types, spelled as Kotlin sees them.

use crate::syntax::reader::Reader;
use crate::syntax::{TypeParameter, TypeRef, TypeShape};
use crate::{Name, name};

/// `None` if no type stands here, and then the reader may have moved.
pub(super) fn type_ref(reader: &mut Reader) -> Option<TypeRef> {
    reader.nested(|reader| {
        skip_annotations(reader);
        let start = reader.at;
        if let Some(class) = primitive_class(reader.peek()) {
            reader.step();
            let is_array = reader.eat("[");
            let name = Name::new(&format!("{class}{}", if is_array { "Array" } else { "" }));
            let element = TypeRef::named(vec![name!("kotlin"), name], Vec::new(), reader.span_from(start));
            return dimensions(reader, element);
        }
        let mut path = vec![reader.name()?];
        let mut arguments = type_arguments(reader);
        while reader.is(".") && (reader.ahead().is_word() || reader.ahead().is("@")) && !reader.ahead().is("class") {
            reader.step();
            skip_annotations(reader);
            path.push(reader.name()?);
            arguments = type_arguments(reader);
        }
        let element = TypeRef::named(path, arguments.unwrap_or_default(), reader.span_from(start));
        dimensions(reader, element)
    })
}

fn primitive_class(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "void" => "Unit",
        "boolean" => "Boolean",
        "byte" => "Byte",
        "char" => "Char",
        "short" => "Short",
        "int" => "Int",
        "long" => "Long",
        "float" => "Float",
        "double" => "Double",
        _ => return None,
    })
}

/// Reads the `[]` after a type or after a variable's name.
pub(super) fn dimensions(reader: &mut Reader, element: TypeRef) -> Option<TypeRef> {
    skip_annotations(reader);
    if !reader.eat("[") {
        return Some(element);
    }
    let span = element.span;
    let array = TypeRef::named(vec![name!("kotlin"), name!("Array")], vec![element], span);
    reader.nested(|reader| dimensions(reader, array))
}

fn skip_annotations(reader: &mut Reader) {
    while reader.eat("@") {
        reader.dotted_path();
        reader.eat("(");
    }
}

pub(super) fn type_arguments(reader: &mut Reader) -> Option<Vec<TypeRef>> {
    reader.angled(|reader| {
        skip_annotations(reader);
        let span = reader.span();
        if reader.eat("?") && !reader.eat("extends") && !reader.eat("super") {
            return Some(TypeRef { shape: TypeShape::Star, nullable: false, span });
        }
        type_ref(reader)
    })
}

pub(super) fn type_parameters(reader: &mut Reader) -> Vec<TypeParameter> {
    let read = reader.angled(|reader| {
        skip_annotations(reader);
        let name = reader.name()?;
        let bound = types_after(reader, "extends", "&").into_iter().next();
        Some(TypeParameter { name, reified: false, is_consumed: false, bound })
    });
    read.unwrap_or_default()
}

/// Reads a clause such as `implements A, B`, if it stands here.
pub(super) fn types_after(reader: &mut Reader, keyword: &str, separator: &str) -> Vec<TypeRef> {
    let mut types = Vec::new();
    let mut continues = reader.eat(keyword);
    while continues {
        let read = type_ref(reader);
        types.extend(reader.require(read));
        continues = reader.eat(separator);
    }
    types
}
