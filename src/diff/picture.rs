//! A small Mermaid flowchart of what changed: the definitions, and the dependencies that they gained and lost.

use std::fmt::Write;

use super::{Change, DefinitionChange, Direction};
use crate::text::mermaid_label;
use crate::verdict::readable_key;

/// A larger picture is not read.
const MAX_NODES: usize = 20;
const CHARACTERS_OF_A_LABEL: usize = 48;

const STYLES: &str = "  classDef added fill:#dcfce7,stroke:#15803d,color:#000
  classDef removed fill:#fee2e2,stroke:#b91c1c,color:#000,stroke-dasharray:4
  classDef changed fill:#fef3c7,stroke:#b45309,color:#000
";

#[derive(Default)]
struct Picture {
    /// Each key, with the way in which its definition changed.
    nodes: Vec<(&'static str, Option<Direction>)>,
    edges: Vec<(usize, &'static str, usize)>,
    is_cut: bool,
}

/// `None` if no dependency came or went.
pub(super) fn mermaid(change: &Change) -> Option<String> {
    let mut picture = Picture::default();
    for reroute in change.rerouted.iter().filter(|it| it.before.name != it.after.name) {
        picture.connect(reroute.key, "==>|now|", reroute.after.name);
        picture.connect(reroute.key, "-.->|was|", reroute.before.name);
    }
    let written = || change.definitions.iter().filter(|it| !it.loading_only);
    for DefinitionChange { definition, changes, .. } in written() {
        changes.needs.added.iter().for_each(|need| picture.connect(definition.key, "==>", need));
        changes.needs.removed.iter().for_each(|need| picture.connect(definition.key, "-.-x", need));
    }
    for DefinitionChange { definition, .. } in written().filter(|it| it.change == Direction::Added) {
        definition.needs.iter().for_each(|need| picture.connect(definition.key, "-->", need));
    }
    for (key, direction) in &mut picture.nodes {
        let has_key = |it: &&DefinitionChange| {
            it.definition.key == *key || it.definition.class == Some(*key) || it.definition.bindings.contains(key)
        };
        *direction = written()
            .filter(has_key)
            .map(|it| it.change)
            .reduce(|one, other| if one == other { one } else { Direction::Changed });
    }
    (!picture.edges.is_empty()).then(|| picture.text())
}

impl Picture {
    fn connect(&mut self, from: &'static str, arrow: &'static str, to: &'static str) {
        let position = |nodes: &[(&str, _)], key: &str| nodes.iter().position(|(known, _)| *known == key);
        let absent: Vec<_> = [from, to].into_iter().filter(|key| position(&self.nodes, key).is_none()).collect();
        if from == to || from == "?" {
            return;
        }
        if self.nodes.len() + absent.len() > MAX_NODES || self.edges.len() >= 2 * MAX_NODES {
            self.is_cut = true;
            return;
        }
        self.nodes.extend(absent.into_iter().map(|key| (key, None)));
        let ends = position(&self.nodes, from).zip(position(&self.nodes, to));
        let edge = ends.map(|(from, to)| (from, arrow, to)).filter(|edge| !self.edges.contains(edge));
        self.edges.extend(edge);
    }

    fn text(&self) -> String {
        let mut text = "flowchart LR\n".to_owned();
        for (position, (key, direction)) in self.nodes.iter().enumerate() {
            let class = match direction {
                Some(Direction::Added) => ":::added",
                Some(Direction::Removed) => ":::removed",
                Some(Direction::Changed) => ":::changed",
                None => "",
            };
            let label: String = readable_key(key).chars().take(CHARACTERS_OF_A_LABEL).collect();
            _ = writeln!(text, "  n{position}[\"{}\"]{class}", mermaid_label(&label));
        }
        self.edges.iter().for_each(|(from, arrow, to)| _ = writeln!(text, "  n{from} {arrow} n{to}"));
        text + if self.is_cut { "  more([\"and more\"])\n" } else { "" } + STYLES
    }
}
