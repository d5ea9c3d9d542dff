//! Checks that the relations of an `.operator` have the shapes that its algorithm needs.

use super::Checked;
use super::catalog::{self, Catalog};
use crate::ir::{Algorithm, Operator};
use crate::syntax::Name;
use crate::{ColumnType, Diagnostic, RelationId, Span};

pub fn check(catalog: &Catalog, result: RelationId, operator: &Name, input: &Name, span: Span) -> Checked<Operator> {
    let (algorithm, shape) = match operator.text.as_str() {
        "cycles" => (Algorithm::Cycles, "(group…, from, to) to (group…, node, component)"),
        "preorder" => (Algorithm::Preorder, "(group…, root, from, to, position) to (group…, root, node, order)"),
        _ => return Err(catalog::unknown("operator", operator, ["closure", "cycles", "preorder"].into_iter())),
    };
    let edges = catalog.find(input)?;
    let kinds =
        |id: RelationId| catalog.relations[id.index()].columns.iter().map(|column| &column.kind).collect::<Vec<_>>();
    let (edge_kinds, result_kinds) = (kinds(edges), kinds(result));
    let is_node = |from: &ColumnType, other: &ColumnType| *from != ColumnType::Number && catalog.fits(from, other);
    let group = match (algorithm, &edge_kinds[..], &result_kinds[..]) {
        (Algorithm::Cycles, [group @ .., from, to], [.., node, component]) => {
            [to, node, component].iter().all(|other| is_node(from, other)).then_some(group)
        }
        (Algorithm::Preorder, [group @ .., from, to, ColumnType::Number], [.., node, ColumnType::Number]) => {
            let has_root = group.last().is_some_and(|root| **root != ColumnType::Number);
            (has_root && is_node(from, to) && is_node(from, node)).then_some(group)
        }
        _ => None,
    };
    match group {
        Some(group)
            if result_kinds.len() == group.len() + 2
                && group.iter().zip(&result_kinds).all(|(a, b)| catalog.fits(a, b)) =>
        {
            Ok(Operator { algorithm, edges, group_width: group.len(), span })
        }
        _ => Err(Diagnostic::error(span, format!("these relations do not fit `{}`", operator.text))
            .with_label(catalog.relations[edges.index()].span, "the edges")
            .with_label(catalog.relations[result.index()].span, "the result")
            .with_help(format!("it maps {shape}, and nodes are symbols of one type"))),
    }
}
