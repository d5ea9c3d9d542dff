//! The resolved graph as something to draw. See `docs/graph.md`.

mod boxes;
mod dot;
mod layout;
mod mermaid;
mod reading;
mod selection;
pub mod viewer;

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::Analysis;
use crate::verdict::{Finding, Location, Severity, Thing};
pub use reading::{RELATIONS, graphs};
pub use selection::Grain;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For Graphviz
    Dot,
    /// For Markdown on GitHub and GitLab
    Mermaid,
    Json,
    /// An interactive page that works offline
    Html,
}

#[derive(Default, Serialize)]
pub struct Diagram<'a> {
    pub applications: Vec<&'static str>,
    /// The projects that those applications are built from.
    #[serde(skip)]
    pub projects: BTreeSet<&'static str>,
    /// Each project with one on its class path.
    #[serde(skip)]
    pub project_dependencies: Vec<(&'static str, &'static str)>,
    /// In a stable order.
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Default, Serialize)]
pub struct Node<'a> {
    pub label: String,
    /// A definition's kind, or else one of the constants below, `module` or `project`.
    pub kind: &'static str,
    pub keys: Vec<&'static str>,
    /// The class that a definition constructs, where that is certain.
    pub implementation: Option<&'static str>,
    /// Unless it is the root.
    pub scope: Option<&'static str>,
    pub module: Option<Thing>,
    pub project: Option<&'static str>,
    pub location: Option<Location>,
    pub built_at_start: bool,
    pub findings: Vec<&'a Finding>,
    /// Why each of its unknown lookups is unknown.
    pub unknown: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

/// What a change did to a node or an edge, in the diagrams of `diff`.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Added,
    Removed,
    Changed,
    /// A definition that now answers a key in another's place, or an edge to it.
    Rerouted,
}

const CALL_SITE: &str = "call site";
const FRAMEWORK: &str = "framework";
pub const MISSING: &str = "missing";

/// From a consumer to its provider, by their positions among the nodes.
#[derive(Clone, Default, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// Every lookup runs after the consumer is built.
    pub lazy: bool,
    pub cycle: bool,
    pub lookups: Vec<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

impl Node<'_> {
    fn severity(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    /// The line under the label.
    fn caption(&self) -> String {
        if self.built_at_start { format!("{}, built at start-up", self.kind) } else { self.kind.to_owned() }
    }
}

impl Diagram<'_> {
    fn is_faulty(&self, edge: &Edge) -> bool {
        edge.cycle || self.nodes[edge.to].kind == MISSING
    }
}

impl Format {
    /// The viewer offers the diagrams to pick from. The other formats print one after another.
    pub fn write(
        self,
        analysis: &Analysis,
        findings: &[Finding],
        diagrams: &[Diagram],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match self {
            Self::Html => viewer::write(analysis, findings, diagrams, None, out),
            Self::Dot => diagrams.iter().try_for_each(|diagram| dot::write(diagram, out)),
            Self::Mermaid => diagrams.iter().try_for_each(|diagram| mermaid::write(diagram, out)),
            Self::Json => diagrams.iter().try_for_each(|diagram| writeln!(out, "{}", serde_json::to_string(diagram)?)),
        }
    }
}
