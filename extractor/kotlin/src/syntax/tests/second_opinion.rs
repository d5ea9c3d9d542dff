//! tree-sitter, given whole files, judges the spans of our parser and the edits of fixes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tree_sitter::Node;

use super::kotlin;
use super::survey::collect;
use crate::syntax::{
    Declaration, DeclarationKind, Expr, ExprKind, Language, SourceFile, Span, grammar, new_syntax_error,
};

type Spans = BTreeSet<(&'static str, Span)>;

fn of_declaration(file: &SourceFile, declaration: &Declaration, spans: &mut Spans) {
    if declaration.kind == DeclarationKind::Function {
        spans.insert(("function", Span { start: declaration.name_span.start, end: declaration.span.end }));
    }
    declaration.members.iter().for_each(|member| of_declaration(file, member, spans));
    declaration.codes().for_each(|code| of_expression(file, file.parse(code), spans));
}

fn of_expression(file: &SourceFile, expression: &Expr, spans: &mut Spans) {
    let Span { start, end } = expression.span;
    match &expression.kind {
        ExprKind::Object(declaration) | ExprKind::Declaration(declaration) => of_declaration(file, declaration, spans),
        ExprKind::Lambda(_) if file.slice(expression.span).ends_with('}') => {
            spans.extend(file.text[start as usize..].starts_with('{').then_some(("lambda", expression.span)))
        }
        ExprKind::Text(_) => drop(spans.insert(("string", expression.span))),
        ExprKind::Call(call) if file.text[call.name_span.end as usize..].starts_with('(') => {
            let list = file.call_at(call.name_span.start).and_then(|written| written.parentheses);
            assert!(list.is_some_and(|list| list.start < end), "{}", file.slice(expression.span));
            spans.extend(
                call.arguments
                    .iter()
                    .all(|it| !it.trailing)
                    .then_some(("arguments", Span { start: call.name_span.end, end })),
            );
        }
        _ => {}
    }
    expression.children().into_iter().for_each(|child| of_expression(file, child, spans));
}

fn of_node(node: Node, spans: &mut Spans) {
    let span = |start: Node| Span::new(start.start_byte(), node.end_byte());
    let children: Vec<_> = node.children(&mut node.walk()).collect();
    spans.extend(match node.kind() {
        "function_declaration" => {
            children.iter().find(|it| it.kind() == "simple_identifier").map(|&name| ("function", span(name)))
        }
        "lambda_literal" => Some(("lambda", span(node))),
        "string_literal" => Some(("string", span(node))),
        "value_arguments" => Some(("arguments", span(node))),
        _ => None,
    });
    children.into_iter().for_each(|child| of_node(child, spans));
}

#[test]
fn tree_sitter_finds_the_spans_that_we_do_in_the_programs_that_it_can_parse() {
    let (mut sources, mut compared, mut mistakes) = (Vec::new(), 0, Vec::new());
    collect(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/programs"), &mut sources);
    for (path, _) in sources {
        for text in fs::read_to_string(&path).unwrap().split("// FILE: ").map(|part| format!("// {part}")) {
            let Some(tree) = grammar::parse(&text, Language::Kotlin).filter(|tree| !tree.root_node().has_error())
            else {
                continue;
            };
            let (file, mut ours, mut theirs) = (kotlin(&text), Spans::new(), Spans::new());
            file.outlines().iter().for_each(|outline| of_declaration(&file, file.declaration(outline), &mut ours));
            of_node(tree.root_node(), &mut theirs);
            // Its strings and arguments include those of annotations and supertypes, which our expressions do not.
            let lost = theirs.difference(&ours).filter(|(kind, _)| matches!(*kind, "function" | "lambda"));
            // It can take `object Keys { … }` on one line for an infix call with a lambda.
            let is_object = |span: &Span| text[..span.start as usize].split_whitespace().nth_back(1) == Some("object");
            let lost = lost.filter(|(_, span)| !is_object(span));
            let differing = ours.difference(&theirs).chain(lost);
            mistakes.extend(differing.map(|(kind, span)| format!("{}: {kind} {}", path.display(), file.slice(*span))));
            compared += ours.len();
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
    assert!(compared > 1000, "only {compared} spans were compared");
}

#[test]
fn an_edit_is_refused_only_for_an_error_that_it_adds() {
    let whole = "package shop\nval a = listOf(1)\nval b = 2\n";
    assert_eq!(new_syntax_error(whole, &whole.replace("(1)", "(1, 2)")), None);
    assert_eq!(new_syntax_error(whole, &whole.replace("(1)", "(1,, 2)")), Some(13));
    assert!(new_syntax_error(whole, &whole.replace("(1)", "(1")).is_some());
    assert!(new_syntax_error("", &format!("val a = {}", "\"${".repeat(600))).is_some());

    let beyond_the_grammar = whole.replace("listOf(1)", "when (x) { is A if y -> 1; else if z -> 1 }");
    assert_eq!(new_syntax_error(&beyond_the_grammar, &beyond_the_grammar.replace('1', "3")), None);
    assert!(new_syntax_error(&beyond_the_grammar, &beyond_the_grammar.replace("= 2", "= = 2")).is_some());
}
