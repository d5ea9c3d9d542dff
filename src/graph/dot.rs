//! A diagram for Graphviz.

use std::io::{self, Write};

use super::{CALL_SITE, Diagram, MISSING, Node};
use crate::report::printable;
use crate::verdict::{Severity, list_applications};

pub fn write(diagram: &Diagram, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "digraph \"{}\" {{", escape(&list_applications(&diagram.applications)))?;
    writeln!(out, "  rankdir=LR;")?;
    writeln!(out, "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef2ff\", fontname=\"sans-serif\"];")?;
    writeln!(out, "  edge [color=\"#64748b\"];")?;
    for (position, node) in diagram.nodes.iter().enumerate() {
        writeln!(out, "  n{position} [label=\"{}\\n{}\"{}];", escape(&node.label), node.caption(), style(node))?;
    }
    for edge in &diagram.edges {
        let styles = [(edge.lazy, " [style=dashed]"), (diagram.is_faulty(edge), " [color=\"#dc2626\", penwidth=2]")];
        let styles: String = styles.iter().filter(|style| style.0).map(|style| style.1).collect();
        writeln!(out, "  n{} -> n{}{styles};", edge.from, edge.to)?;
    }
    writeln!(out, "}}")
}

fn style(node: &Node) -> &'static str {
    match (node.kind, node.severity()) {
        (MISSING, _) => ", style=\"rounded,dashed\", color=\"#dc2626\", fontcolor=\"#dc2626\"",
        (_, Some(Severity::Error)) => ", fillcolor=\"#fee2e2\", color=\"#dc2626\"",
        (_, Some(Severity::Warning)) => ", fillcolor=\"#fef3c7\", color=\"#b45309\"",
        (CALL_SITE, _) => ", fillcolor=white",
        _ => "",
    }
}

/// Graphviz reads entities in a label too.
fn escape(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
