//! A class that Kotlin compiled: declarations from its metadata, and annotations from the JVM's members.

use cafebabe::attributes::AttributeInfo;
use cafebabe::{ClassFile, FieldInfo, MethodAccessFlags, MethodInfo};
use rustc_hash::FxHashMap;

use super::metadata::{self, Class, Constructor, Content, Function, Metadata, Method, Parameter, Property, Type};
use super::stub::{Stub, braced, extending, parenthesized};
use super::{Detail, annotations};
use crate::hints::{Artifact, omission};
use crate::syntax::spelling::identifier;

const DECLARES_DEFAULT: i32 = 1 << 1;
const SECONDARY: i32 = 1 << 4;
const COMPANION: i32 = 6;

fn class_kind(flags: i32) -> i32 {
    flags >> 6 & 7
}

/// A modifier for what other modules cannot use, or nothing.
fn visibility(flags: i32) -> &'static str {
    match flags >> 1 & 7 {
        0 => "internal ",
        2 | 3 => "",
        _ => "private ",
    }
}

fn keyword(flags: i32) -> &'static str {
    match (class_kind(flags), flags >> 4 & 3) {
        (1, _) => "interface",
        (2, _) => "enum class",
        (4, _) => "annotation class",
        (5 | COMPANION, _) => "object",
        (_, 1) => "open class",
        (_, 2) => "abstract class",
        (_, 3) => "sealed class",
        _ => "class",
    }
}

pub(super) struct Writer<'a> {
    pub stub: &'a mut Stub,
    pub metadata: &'a Metadata,
    /// Names by id.
    pub type_parameters: FxHashMap<i32, String>,
    class_name: &'a str,
    attributes: &'a [AttributeInfo<'a>],
    methods: &'a [MethodInfo<'a>],
    /// For a companion object, those of its outer class.
    fields: &'a [FieldInfo<'a>],
    detail: Detail,
}

impl<'a> Writer<'a> {
    pub fn new(stub: &'a mut Stub, class: &'a ClassFile<'_>, metadata: &'a Metadata, detail: Detail) -> Self {
        let ClassFile { this_class: class_name, attributes, methods, fields, .. } = class;
        Self { stub, metadata, type_parameters: FxHashMap::default(), class_name, attributes, methods, fields, detail }
    }

    pub fn file(mut self, artifact: &Artifact) -> Result<String, String> {
        match &self.metadata.content {
            Content::Class(class) => self.class(class, artifact),
            Content::File(file) => {
                let mut text = self.members(&file.functions, &file.properties);
                for alias in file.aliases.iter().filter(|_| self.detail == Detail::Whole).collect::<Vec<_>>() {
                    let (name, parameters) = (self.name(alias.name), self.declare(&alias.type_parameters));
                    let expanded = self.type_text(alias.expanded.as_ref());
                    text.extend(expanded.map(|expanded| format!("typealias {name}{parameters} = {expanded}\n")));
                }
                Ok(if text.is_empty() { text } else { format!("\n{text}") })
            }
            Content::Other => Ok(String::new()),
        }
    }

    fn name(&self, index: i32) -> String {
        identifier(self.metadata.string(index).unwrap_or_default())
    }

    fn class(&mut self, class: &Class, artifact: &Artifact) -> Result<String, String> {
        let type_parameters = self.declare(&class.type_parameters);
        let mut members = self.members(&class.functions, &class.properties);
        members += &self.companion(class, artifact)?;
        let is_injected =
            self.methods.iter().any(|it| it.name == "<init>" && annotations::concern_koin(&it.attributes));
        let is_annotated = is_injected || annotations::concern_koin(self.attributes);
        let is_wanted = is_annotated || (!members.is_empty() && class_kind(class.flags()) != COMPANION);
        if self.detail == Detail::Annotated && !is_wanted {
            return Ok(String::new());
        }
        let (mut primary, mut secondary) = (String::new(), String::new());
        for constructor in class.constructors.iter().filter(|_| keyword(class.flags()) != "object") {
            match self.constructor(constructor) {
                Some(text) if constructor.flags() & SECONDARY == 0 => primary = format!(" {text}"),
                Some(text) => secondary += &format!("{text}\n"),
                None => {}
            }
        }
        let entries: Vec<_> = class.entries.iter().map(|entry| self.name(entry.name)).collect();
        let entries = if keyword(class.flags()) == "enum class" { entries.join(", ") + ";\n" } else { String::new() };
        let (annotations, name) =
            (self.stub.annotations(annotations::of(self.attributes), '\n'), self.stub.class(self.class_name));
        let header = format!(
            "{annotations}{} {name}{type_parameters}{primary}{}",
            keyword(class.flags()),
            self.supertypes(class)
        );
        Ok(format!("\n{header}{}", braced(&(entries + &secondary + &members))))
    }

    fn supertypes(&mut self, class: &Class) -> String {
        let is_implicit = |ty: &&Type| {
            matches!(
                ty.class.and_then(|name| self.metadata.string(name)),
                Some("kotlin/Any" | "kotlin/Enum" | "kotlin/Annotation")
            )
        };
        let written: Vec<_> = class.supertypes.iter().filter(|ty| !is_implicit(ty)).collect();
        extending(&written.into_iter().filter_map(|ty| self.type_text(Some(ty))).collect::<Vec<_>>())
    }

    fn companion(&mut self, class: &Class, artifact: &Artifact) -> Result<String, String> {
        let Some(name) = class.companion.and_then(|name| self.metadata.string(name)) else { return Ok(String::new()) };
        let path = format!("{}${name}.class", self.class_name);
        let Some(entry) = artifact.entries.iter().position(|entry| *entry == path) else { return Ok(String::new()) };
        let bytes = (artifact.read)(entry)?;
        let companion = super::parse(&bytes, false)?;
        let Some(metadata) = metadata::read(&companion)? else { return Ok(String::new()) };
        let Content::Class(declared) = &metadata.content else { return Ok(String::new()) };
        let mut writer = Writer { fields: self.fields, ..Writer::new(self.stub, &companion, &metadata, self.detail) };
        let members = writer.members(&declared.functions, &declared.properties);
        if members.is_empty() && self.detail == Detail::Annotated {
            return Ok(members);
        }
        Ok(format!("companion object {}{}{}", identifier(name), writer.supertypes(declared), braced(&members)))
    }

    fn members(&mut self, functions: &[Function], properties: &[Property]) -> String {
        let functions: String = functions.iter().filter_map(|function| self.function(function)).collect();
        functions + &properties.iter().filter_map(|property| self.property(property)).collect::<String>()
    }

    fn is_wanted(&self, flags: i32, attributes: &[AttributeInfo]) -> bool {
        match self.detail {
            Detail::Whole => visibility(flags).is_empty(),
            Detail::Annotated => annotations::concern_koin(attributes),
        }
    }

    fn constructor(&mut self, constructor: &Constructor) -> Option<String> {
        let attributes = self.method_attributes("<init>", constructor.method.as_ref(), &constructor.parameters, 0);
        let annotations = self.stub.annotations(annotations::of(attributes), ' ');
        let parameters = self.parameters(&constructor.parameters, attributes, 0)?;
        Some(format!("{annotations}{}constructor{parameters}", visibility(constructor.flags())))
    }

    fn function(&mut self, function: &Function) -> Option<String> {
        let offset = usize::from(function.receiver.is_some());
        let name = self.metadata.string(function.name)?;
        let attributes = self.method_attributes(name, function.method.as_ref(), &function.parameters, offset);
        if !self.is_wanted(function.flags(), attributes) {
            return None;
        }
        let annotations = self.stub.annotations(annotations::of(attributes), '\n');
        let type_parameters = self.declare(&function.type_parameters);
        let head = format!("{type_parameters} {}{}", self.receiver(function.receiver.as_ref())?, identifier(name));
        let parameters = self.parameters(&function.parameters, attributes, offset)?;
        Some(format!("{annotations}fun{head}{parameters}: {}\n", self.type_text(function.result.as_ref())?))
    }

    fn property(&mut self, property: &Property) -> Option<String> {
        let name = self.metadata.string(property.name)?;
        let field = self.fields.iter().find(|field| field.name == name);
        let attributes = field.map_or(&[][..], |field| &field.attributes);
        if !self.is_wanted(property.flags(), attributes) {
            return None;
        }
        let annotations = self.stub.annotations(annotations::of(attributes), '\n');
        let type_parameters = self.declare(&property.type_parameters);
        let head = format!("{type_parameters} {}{}", self.receiver(property.receiver.as_ref())?, identifier(name));
        let ty = self.type_text(property.result.as_ref())?;
        Some(format!("{annotations}val{head}: {ty}{}\n", annotations::constant(attributes)))
    }

    /// `offset` is the number of the JVM's parameters before these.
    fn parameters(&mut self, parameters: &[Parameter], method: &[AttributeInfo], offset: usize) -> Option<String> {
        let parameter = |(position, parameter): (usize, &Parameter)| {
            let annotations = self.stub.annotations(annotations::of_parameter(method, position + offset), ' ');
            let ty = self.type_text(parameter.vararg_element.as_ref().or(parameter.declared.as_ref()))?;
            let vararg = if parameter.vararg_element.is_some() { "vararg " } else { "" };
            let default = (parameter.flags & DECLARES_DEFAULT != 0).then(|| format!(" = {}()", omission::VALUE));
            Some(format!("{annotations}{vararg}{}: {ty}{}", self.name(parameter.name), default.unwrap_or_default()))
        };
        Some(parenthesized(&parameters.iter().enumerate().map(parameter).collect::<Option<Vec<_>>>()?))
    }

    /// The attributes of a declaration's method. A descriptor that follows from the parameters is not recorded.
    fn method_attributes(
        &self,
        name: &str,
        method: Option<&Method>,
        parameters: &[Parameter],
        offset: usize,
    ) -> &'a [AttributeInfo<'a>] {
        let recorded = |index: Option<i32>| self.metadata.string(index?);
        let name = method.and_then(|it| recorded(it.name)).unwrap_or(name);
        let descriptor = method.and_then(|it| recorded(it.descriptor));
        let fits = |found: &&MethodInfo| match descriptor {
            Some(descriptor) => found.descriptor.to_string() == descriptor,
            None => {
                let is_bridge = found.access_flags.contains(MethodAccessFlags::BRIDGE);
                found.descriptor.parameters.len() == parameters.len() + offset && !is_bridge
            }
        };
        let likeness = |found: &&MethodInfo| {
            let classes =
                parameters.iter().map(|it| recorded(it.declared.as_ref()?.class)?.rsplit(['/', '$', '.']).next());
            let pairs = classes.zip(found.descriptor.parameters.iter().skip(offset));
            pairs
                .filter(|(class, erased)| class.is_some_and(|it| erased.to_string().ends_with(&format!("{it};"))))
                .count()
        };
        let mut candidates: Vec<_> = self.methods.iter().filter(|found| found.name == name).filter(fits).collect();
        candidates.sort_by_key(likeness);
        candidates.pop().map_or(&[], |found| &found.attributes)
    }
}
