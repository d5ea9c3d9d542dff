//! Java's expressions.

use tree_sitter::Node;

use super::annotations::{annotation, header_arguments};
use super::headers::body;
use super::lowering::{Lowering, children};
use super::types::type_arguments;
use crate::syntax::literal::{number_class, unescape};
use crate::syntax::{
    Argument, Binding, Call, Choice, Declaration, DeclarationKind, Expr, ExprKind, Lambda, LambdaParameter,
    MAX_NESTING, Span, Supertype, TextPart, TypeRef, TypeShape,
};
use crate::{Name, name};

impl Lowering<'_> {
    pub fn expression(self, node: Node) -> Option<ExprKind> {
        let field = |name| self.field(node, name);
        let operator = || node.child_by_field_name("operator").map(|operator| self.text(operator));
        Some(match node.kind() {
            "identifier" => ExprKind::Name(self.name(node)),
            "this" => ExprKind::This(None),
            "super" => ExprKind::Super,
            "null_literal" => ExprKind::Null,
            "true" => ExprKind::Boolean(true),
            "false" => ExprKind::Boolean(false),
            "character_literal" => ExprKind::Literal(name!("kotlin.Char")),
            "string_literal" => ExprKind::Text(vec![TextPart::Literal(string_value(self.text(node)))]),
            "class_literal" => {
                let class = ExprKind::ClassLiteral(Box::new(self.type_as_value(node.named_child(0)?)?));
                ExprKind::Member { receiver: Box::new(class.at(self.span(node))), name: name!("java") }
            }
            kind if kind.ends_with("_literal") => ExprKind::Literal(number_class(self.text(node))),
            "field_access" => self.field_access(node)?,
            "method_invocation" => self.method_call(node)?,
            "object_creation_expression" => self.creation(node)?,
            "method_reference" => self.reference(node)?,
            "lambda_expression" => self.lambda(node)?,
            "array_access" => ExprKind::Index { receiver: Box::new(field("array")?), indices: vec![field("index")?] },
            "array_initializer" | "element_value_array_initializer" => ExprKind::Array(self.lower_children(node)),
            "array_creation_expression" => self.array_creation(node),
            "cast_expression" => ExprKind::Cast {
                value: Box::new(field("value")?),
                target: Box::new(self.type_ref(node.child_by_field_name("type")?)?),
            },
            "instanceof_expression" => {
                let tested = node.child_by_field_name("right").or(node.child_by_field_name("pattern"))?;
                ExprKind::TypeTest {
                    negated: false,
                    value: Box::new(field("left")?),
                    target: Box::new(self.type_ref(tested)?),
                }
            }
            "binary_expression" => ExprKind::binary(field("left")?, operator()?, field("right")?),
            "assignment_expression" => ExprKind::assignment(field("left")?, operator()?, field("right")?),
            "unary_expression" => ExprKind::unary(operator()?, field("operand")?),
            "update_expression" => ExprKind::unary("++", self.lower_children(node).pop()?),
            "ternary_expression" | "if_statement" => ExprKind::Choice(Box::new(Choice::of_if(
                field("condition")?,
                field("consequence")?,
                field("alternative"),
            ))),
            "annotation" | "marker_annotation" => ExprKind::Annotated {
                annotations: vec![annotation(&mut self.tokens(node))?],
                value: Box::new(ExprKind::Null.at(self.span(node))),
            },
            _ => self.statement(node)?,
        })
    }

    fn field_access(self, node: Node) -> Option<ExprKind> {
        let (object, field) = (node.child_by_field_name("object")?, node.child_by_field_name("field")?);
        Some(match field.kind() {
            "this" => ExprKind::This(Some(self.name(object.child_by_field_name("field").unwrap_or(object)))),
            _ => ExprKind::Member { receiver: Box::new(self.lower(object)), name: self.name(field) },
        })
    }

    fn arguments(self, node: Node) -> Option<Vec<Argument>> {
        Some(
            self.lower_children(node.child_by_field_name("arguments")?).into_iter().map(Argument::positional).collect(),
        )
    }

    fn method_call(self, node: Node) -> Option<ExprKind> {
        let name = node.child_by_field_name("name")?;
        let written = node.child_by_field_name("type_arguments");
        Some(ExprKind::Call(Box::new(Call {
            is_safe: false,
            receiver: self.field(node, "object"),
            name: self.name(name),
            name_span: self.span(name),
            type_arguments: written.and_then(|written| type_arguments(&mut self.tokens(written))).unwrap_or_default(),
            arguments: self.arguments(node)?,
        })))
    }

    fn creation(self, node: Node) -> Option<ExprKind> {
        let class = self.type_ref(node.child_by_field_name("type")?)?;
        if let Some(members) = children(node).pop().filter(|last| last.kind() == "class_body") {
            let arguments = header_arguments(&mut self.tokens(node.child_by_field_name("arguments")?));
            let object = self.tokens(members).declare(|reader| {
                let mut object = Declaration::new(DeclarationKind::Object, name!("<anonymous>"), class.span);
                object.supertypes.push(Supertype { name: class, arguments: Some(arguments), delegate: None });
                body(reader, &mut object);
                Some(object)
            })?;
            return Some(ExprKind::Object(Box::new(Declaration { span: self.span(node), ..object })));
        }
        let TypeRef { shape: TypeShape::Named { mut path, arguments: type_arguments }, span, .. } = class else {
            return None;
        };
        let name = path.pop()?;
        let outer = node.child(0).filter(|first| first.kind() != "new").map(|outer| self.lower(outer));
        let receiver = outer.or_else(|| path_as_value(&path, span));
        Some(ExprKind::Call(Box::new(Call {
            is_safe: false,
            receiver,
            name,
            name_span: span,
            type_arguments,
            arguments: self.arguments(node)?,
        })))
    }

    /// An array's sizes stand for its values when it lists none.
    fn array_creation(self, node: Node) -> ExprKind {
        let values =
            children(node).into_iter().filter(|child| matches!(child.kind(), "array_initializer" | "dimensions_expr"));
        ExprKind::Array(values.flat_map(|values| self.lower_children(values)).collect())
    }

    /// `A::new` is Kotlin's `::A`.
    fn reference(self, node: Node) -> Option<ExprKind> {
        let left = node.named_child(0)?;
        let is_type = left.kind().contains("type");
        let receiver = if is_type { self.type_as_value(left)? } else { self.lower(left) };
        let last = node.children(&mut node.walk()).last()?;
        Some(match (last.kind(), receiver.kind) {
            ("new", ExprKind::Name(name)) => ExprKind::Reference { receiver: None, name },
            ("new", ExprKind::Member { receiver, name }) => ExprKind::Reference { receiver: Some(receiver), name },
            (_, kind) => {
                ExprKind::Reference { receiver: Some(Box::new(kind.at(receiver.span))), name: self.name(last) }
            }
        })
    }

    fn type_as_value(self, node: Node) -> Option<Expr> {
        let TypeShape::Named { path, .. } = self.type_ref(node)?.shape else { return None };
        path_as_value(&path, self.span(node))
    }

    fn lambda(mut self, node: Node) -> Option<ExprKind> {
        let written = node.child_by_field_name("parameters")?;
        let written = if written.kind() == "identifier" { vec![written] } else { children(written) };
        let parameter = |node: Node| {
            let untyped = || Binding { name: self.name(node), declared_type: None, span: self.span(node) };
            LambdaParameter { bindings: vec![self.binding(node, node).unwrap_or_else(untyped)], destructures: false }
        };
        let parameters = Some(written.into_iter().map(parameter).collect());
        self.return_label = Some(name!("<anonymous>"));
        let statements = self.field(node, "body")?.into_statements();
        Some(ExprKind::Lambda(Box::new(Lambda { label: self.return_label, parameters, statements })))
    }
}

fn path_as_value(path: &[Name], span: Span) -> Option<Expr> {
    let (&first, rest) = path.split_first().filter(|_| path.len() <= MAX_NESTING)?;
    let member = |receiver, &name| ExprKind::Member { receiver: Box::new(receiver), name }.at(span);
    Some(rest.iter().fold(ExprKind::Name(first).at(span), member))
}

/// A text block loses its first line, its common indentation and the spaces that end its lines.
fn string_value(written: &str) -> String {
    let Some(block) = written.strip_prefix("\"\"\"").and_then(|rest| rest.strip_suffix("\"\"\"")) else {
        return unescape(written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(written));
    };
    let lines: Vec<_> = block.split('\n').skip(1).collect();
    let margin_of = |line: &&str| line.len() - line.trim_ascii_start().len();
    let margin = lines.iter().filter(|line| !line.trim_ascii().is_empty()).chain(lines.last()).map(margin_of).min();
    let stripped = lines.iter().map(|line| line.get(margin.unwrap_or(0)..).unwrap_or("").trim_ascii_end());
    unescape(&stripped.collect::<Vec<_>>().join("\n"))
}
