//! Declarations' headers. Their code stays text until [`super::SourceFile::parse`] is asked for it.

use std::sync::OnceLock;

use super::{Expr, Span};
use crate::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeclarationKind {
    /// Also an enum or annotation class, by its modifiers.
    Class,
    Interface,
    /// An unnamed companion is called `Companion`.
    Object,
    EnumEntry,
    TypeAlias,
    Function,
    /// Also a Java field, and a `val` or `var` of a primary constructor.
    Property,
    /// Named `<init>`. A class that declares none has no such member.
    Constructor,
    /// An `init` block, or Java's instance or static initializer. Named `<block>`.
    Initializer,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        const PRIVATE = 1;
        const PROTECTED = 1 << 1;
        const INTERNAL = 1 << 2;
        const ABSTRACT = 1 << 3;
        /// Also a Java class or method that is not final.
        const OPEN = 1 << 4;
        const SEALED = 1 << 5;
        /// Also Java's `@Override`.
        const OVERRIDE = 1 << 6;
        const EXPECT = 1 << 7;
        const ACTUAL = 1 << 8;
        const INLINE = 1 << 9;
        const SUSPEND = 1 << 10;
        const OPERATOR = 1 << 11;
        const CONST = 1 << 12;
        /// `var`, or a Java field that is not final.
        const MUTABLE = 1 << 13;
        const ENUM = 1 << 14;
        const ANNOTATION = 1 << 15;
        const COMPANION = 1 << 16;
        const INNER = 1 << 17;
        const DATA = 1 << 18;
        const VALUE = 1 << 19;
        /// `fun interface`.
        const FUN = 1 << 20;
        const STATIC = 1 << 21;
        /// A primary constructor, or a property that is one of its parameters.
        const PRIMARY = 1 << 22;
        /// The header did not parse whole, so parts may be absent.
        const BROKEN = 1 << 23;
    }
}

#[derive(Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: Name,
    pub name_span: Span,
    pub span: Span,
    pub annotations: Vec<Annotation>,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<TypeParameter>,
    /// The receiver of an extension. Rare parts are boxed, since declarations are most of a large build's trees.
    pub receiver: Option<Box<TypeRef>>,
    /// Kotlin's `context(…)` parameters.
    pub context_parameters: Vec<Parameter>,
    pub parameters: Vec<Parameter>,
    /// A function's return type, a property's type, or what a typealias stands for.
    pub declared_type: Option<TypeRef>,
    /// A function's, constructor's or initializer's body, or a property's initial value.
    pub body: Option<Code>,
    /// What follows a property's `by`.
    pub delegate: Option<Box<Code>>,
    pub getter: Option<Box<Code>>,
    pub setter: Option<Box<Code>>,
    /// A class's supertypes. An enum entry's arguments, and a constructor's `this(…)` or `super(…)`, are one
    /// entry here whose type is named after the enum class, `this` or `super`.
    pub supertypes: Vec<Supertype>,
    /// In source order, a primary constructor and its properties first.
    pub members: Vec<Declaration>,
}

impl Declaration {
    /// Its own pieces of code, without its members' and its annotations'.
    pub fn codes(&self) -> impl Iterator<Item = &Code> {
        let defaults = self.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
        let supertypes = self.supertypes.iter().flat_map(|supertype| {
            supertype.arguments.iter().flatten().map(|argument| &argument.value).chain(&supertype.delegate)
        });
        let bodies = [self.body.as_ref(), self.delegate.as_deref(), self.getter.as_deref(), self.setter.as_deref()];
        defaults.chain(supertypes).chain(bodies.into_iter().flatten())
    }

    /// A declaration with nothing but a name, for a reader to fill in.
    pub(super) fn new(kind: DeclarationKind, name: Name, name_span: Span) -> Self {
        Self {
            kind,
            name,
            name_span,
            span: name_span,
            annotations: Vec::new(),
            modifiers: Modifiers::empty(),
            type_parameters: Vec::new(),
            receiver: None,
            context_parameters: Vec::new(),
            parameters: Vec::new(),
            declared_type: None,
            body: None,
            delegate: None,
            getter: None,
            setter: None,
            supertypes: Vec::new(),
            members: Vec::new(),
        }
    }

    /// The written types of its receiver, parameters and context parameters.
    pub fn input_types(&self) -> impl Iterator<Item = &TypeRef> {
        let parameters = self.parameters.iter().chain(&self.context_parameters);
        self.receiver.as_deref().into_iter().chain(parameters.filter_map(|parameter| parameter.declared_type.as_ref()))
    }

    /// The property that a parameter of a primary constructor also is.
    pub(super) fn of_parameter(parameter: &Parameter, modifiers: Modifiers) -> Self {
        Self {
            span: parameter.span,
            annotations: parameter.annotations.clone(),
            modifiers: modifiers | Modifiers::PRIMARY,
            declared_type: parameter.declared_type.clone(),
            ..Self::new(DeclarationKind::Property, parameter.name, parameter.name_span)
        }
    }
}

#[derive(Debug)]
pub struct Supertype {
    pub name: TypeRef,
    /// The arguments of the superclass's constructor.
    pub arguments: Option<Vec<HeaderArgument>>,
    /// What follows `by`.
    pub delegate: Option<Code>,
}

impl Supertype {
    /// The call of a constructor from an enum entry or from another constructor.
    pub(super) fn called(name: Name, span: Span, arguments: Vec<HeaderArgument>) -> Self {
        Self { name: TypeRef::named(vec![name], Vec::new(), span), arguments: Some(arguments), delegate: None }
    }
}

#[derive(Debug)]
pub struct TypeParameter {
    pub name: Name,
    pub reified: bool,
    /// It is declared `in`.
    pub is_consumed: bool,
    pub bound: Option<TypeRef>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub name_span: Span,
    /// From its first annotation or modifier to the end of its default.
    pub span: Span,
    pub annotations: Vec<Annotation>,
    /// For a `vararg`, the type of one element.
    pub declared_type: Option<TypeRef>,
    pub default: Option<Code>,
    pub vararg: bool,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    /// The dotted name as written, without a use-site target.
    pub path: Vec<Name>,
    pub arguments: Vec<HeaderArgument>,
    pub span: Span,
}

/// An argument that stands in a header.
#[derive(Clone, Debug)]
pub struct HeaderArgument {
    pub name: Option<Name>,
    pub value: Code,
}

/// A type as written. Variance and annotations are dropped.
#[derive(Clone, Debug)]
pub struct TypeRef {
    pub shape: TypeShape,
    pub nullable: bool,
    pub span: Span,
}

impl TypeRef {
    pub(super) fn named(path: Vec<Name>, arguments: Vec<TypeRef>, span: Span) -> Self {
        Self { shape: TypeShape::Named { path, arguments }, nullable: false, span }
    }
}

#[derive(Clone, Debug)]
pub enum TypeShape {
    /// Java's primitives and arrays are spelled as Kotlin sees them: `kotlin.Int`, `kotlin.Array<T>`, `kotlin.Unit`.
    Named {
        path: Vec<Name>,
        arguments: Vec<TypeRef>,
    },
    Function {
        receiver: Option<Box<TypeRef>>,
        parameters: Vec<TypeRef>,
        result: Box<TypeRef>,
        suspend: bool,
    },
    /// `*`, or Java's bare `?`.
    Star,
}

/// A block or an expression that is parsed when first needed.
#[derive(Debug)]
pub struct Code {
    /// For a block, with its braces. After `=` or `by`, the expression alone.
    pub span: Span,
    /// A block of statements, which gives a value only by `return`.
    pub is_block: bool,
    pub(super) parsed: OnceLock<Box<Expr>>,
}

impl Code {
    pub(super) fn new(span: Span, is_block: bool) -> Self {
        Self { span, is_block, parsed: OnceLock::new() }
    }
}

impl Clone for Code {
    fn clone(&self) -> Self {
        Self::new(self.span, self.is_block)
    }
}
