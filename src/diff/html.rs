//! A change in the viewer: first what changed with its neighbours, and then each application with marks.

use std::io::{self, Write};

use extractor::Name;
use rustc_hash::FxHashSet;

use super::overlay::overlay;
use super::wording::{self, Line, Piece};
use super::{Change, Direction};
use crate::analysis::Analysis;
use crate::graph::viewer::{self, Story, StoryLine};
use crate::graph::{self, Diagram, Mark};
use crate::verdict::Places;

pub(super) fn write(analysis: &Analysis, change: &Change, out: &mut dyn Write) -> io::Result<()> {
    let places = Places::new(analysis);
    let marked = |graphs: &[Name]| overlay(Diagram::of(&places, &change.new, &[], graphs), change);
    let graphs = graph::graphs(&places);
    let mut diagrams = vec![changed_part(marked(&graphs.concat()))];
    diagrams.extend(graphs.iter().map(|graphs| marked(graphs)).filter(|diagram| !diagram.nodes.is_empty()));
    viewer::write(analysis, &change.new, &diagrams, Some(story(change)), out)
}

/// What has a mark or a new finding, and the far ends of the edges that show why.
fn changed_part(diagram: Diagram) -> Diagram {
    let is_faulty = |node: usize| !diagram.nodes[node].findings.is_empty();
    let is_missing = |node: usize| diagram.nodes[node].kind == graph::MISSING;
    let edges = diagram.edges.iter().filter(|edge| edge.mark.is_some() || is_faulty(edge.from) && is_missing(edge.to));
    let nodes = (0..diagram.nodes.len()).filter(|&node| diagram.nodes[node].mark.is_some() || is_faulty(node));
    let kept: FxHashSet<_> = edges.flat_map(|edge| [edge.from, edge.to]).chain(nodes).collect();
    diagram.retained(|node| kept.contains(&node))
}

fn story(change: &Change) -> Story {
    let sections = wording::sections(change).into_iter().chain([wording::fixed(change)]);
    Story {
        since: format!("{} ({})", change.base.name, wording::short_commit(change)),
        summary: wording::summary(change),
        sections: sections
            .map(|section| (section.title, section.lines.into_iter().map(story_line).collect()))
            .collect(),
    }
}

fn story_line(Line { direction, pieces, location }: Line) -> StoryLine {
    let text = pieces.into_iter().map(|piece| match piece {
        Piece::Words(words) => words,
        Piece::Code(code) => format!("`{code}`"),
    });
    StoryLine { mark: direction.into(), text: text.collect(), location }
}

impl From<Direction> for Mark {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Added => Self::Added,
            Direction::Removed => Self::Removed,
            Direction::Changed => Self::Changed,
        }
    }
}
