//! Parses a piece of Java with tree-sitter, inside the least text that makes it a file.

use tree_sitter::Node;

use super::types::type_ref;
use crate::Name;
use crate::syntax::reader::Reader;
use crate::syntax::{Binding, Code, Expr, ExprKind, Language, MAX_EXPRESSION_DEPTH, Span, TypeRef, grammar};

pub(in crate::syntax) fn code(reader: &Reader, code: &Code) -> Expr {
    // A constructor's body takes every statement, and an annotation's value every expression and array.
    let (before, after) = if code.is_block { ("class A{A()", "}") } else { ("@A(a=", ")class A{}") };
    let piece = code.span.of(reader.text);
    let lowering = Lowering { reader, code: code.span, margin: before.len(), depth: 0, return_label: None };
    let lowered = grammar::parse(&[before, piece, after].concat(), Language::Java).and_then(|tree| {
        let node = tree.root_node().named_descendant_for_byte_range(before.len(), before.len() + piece.len())?;
        (node.start_byte() == before.len()).then(|| lowering.lower(node))
    });
    lowered.unwrap_or(ExprKind::Unparsed.at(code.span))
}

/// Where in a tree the lowering stands.
#[derive(Clone, Copy)]
pub(super) struct Lowering<'a> {
    reader: &'a Reader<'a>,
    code: Span,
    /// The length of the text that was put before the code.
    margin: usize,
    depth: usize,
    /// What `return` leaves, inside a lambda.
    pub return_label: Option<Name>,
}

/// A node's named children, without comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("_comment")).collect()
}

impl<'a> Lowering<'a> {
    pub fn span(self, node: Node) -> Span {
        let place =
            |offset: usize| (self.code.start as usize + offset.saturating_sub(self.margin)).min(self.code.end as usize);
        Span::new(place(node.start_byte()), place(node.end_byte()))
    }

    pub fn text(self, node: Node) -> &'a str {
        self.reader.text.get(self.span(node).start as usize..self.span(node).end as usize).unwrap_or_default()
    }

    pub fn name(self, node: Node) -> Name {
        Name::new(self.text(node))
    }

    /// The node's tokens, from which types and declarations are read as in a header.
    pub fn tokens(self, node: Node) -> Reader<'a> {
        self.reader.over_span(self.span(node))
    }

    pub fn type_ref(self, node: Node) -> Option<TypeRef> {
        type_ref(&mut self.tokens(node))
    }

    /// The variable that a node names, with the type that `typed` gives it unless that is `var`.
    pub fn binding(self, named: Node, typed: Node) -> Option<Binding> {
        let name = named.child_by_field_name("name")?;
        let written = typed.child_by_field_name("type").filter(|written| self.text(*written) != "var");
        Some(Binding {
            name: self.name(name),
            declared_type: written.and_then(|written| self.type_ref(written)),
            span: self.span(name),
        })
    }

    pub fn lower(self, node: Node) -> Expr {
        let inner = Self { depth: self.depth + 1, ..self };
        if node.kind() == "parenthesized_expression"
            && !node.has_error()
            && inner.depth < MAX_EXPRESSION_DEPTH
            && let Some(value) = children(node).pop()
        {
            return inner.lower(value);
        }
        let is_sound = self.depth < MAX_EXPRESSION_DEPTH && !node.is_missing() && !has_own_error(node);
        let kind = is_sound.then(|| inner.expression(node)).flatten();
        kind.unwrap_or(ExprKind::Unparsed).at(self.span(node))
    }

    pub fn field(self, node: Node, field: &str) -> Option<Expr> {
        node.child_by_field_name(field).map(|child| self.lower(child))
    }

    pub fn lower_children(self, node: Node) -> Vec<Expr> {
        children(node).into_iter().map(|child| self.lower(child)).collect()
    }
}

/// A block keeps its sound statements, so an error counts against the nodes between it and the nearest block.
fn has_own_error(node: Node) -> bool {
    let is_block = |node: &Node| matches!(node.kind(), "block" | "constructor_body" | "class_body");
    let mut pending = Vec::from_iter(Some(node).filter(|node| node.has_error() && !is_block(node)));
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            return true;
        }
        pending.extend(node.children(&mut node.walk()).filter(|child| child.has_error() && !is_block(child)));
    }
    false
}
