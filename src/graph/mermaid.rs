//! A diagram as a Mermaid flowchart.

use std::io::{self, Write};

use super::{CALL_SITE, Diagram, MISSING};
use crate::text::mermaid_label;
use crate::verdict::Severity;

pub fn write(diagram: &Diagram, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "flowchart LR")?;
    for (position, node) in diagram.nodes.iter().enumerate() {
        let (open, close) = if node.kind == CALL_SITE { ("([", "])") } else { ("[", "]") };
        let class = match node.severity() {
            _ if node.kind == MISSING => ":::missing",
            Some(Severity::Error) => ":::error",
            Some(Severity::Warning) => ":::warning",
            _ => "",
        };
        writeln!(out, "  n{position}{open}\"{}<br>{}\"{close}{class}", mermaid_label(&node.label), node.caption())?;
    }
    for edge in &diagram.edges {
        writeln!(out, "  n{} {} n{}", edge.from, if edge.lazy { "-.->" } else { "-->" }, edge.to)?;
    }
    for (position, _) in diagram.edges.iter().enumerate().filter(|(_, edge)| diagram.is_faulty(edge)) {
        writeln!(out, "  linkStyle {position} stroke:#dc2626,stroke-width:2px")?;
    }
    writeln!(out, "  classDef missing fill:none,stroke:#dc2626,color:#dc2626,stroke-dasharray:4")?;
    writeln!(out, "  classDef error fill:#fee2e2,stroke:#dc2626,color:#000")?;
    writeln!(out, "  classDef warning fill:#fef3c7,stroke:#b45309,color:#000")
}
