//! `koinlint graph`.

use anyhow::ensure;

use super::output::print_plain;
use super::{Outcome, Target};
use crate::analysis::Derive;
use crate::graph::{self, Diagram, Format, Grain};
use crate::verdict::{Places, Verdict};
use crate::why::required_keys;
use rayon::prelude::*;

/// Draw the graph
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "dot")]
    format: Format,
    /// What a node is. The HTML viewer folds by itself
    #[arg(long, value_enum, default_value = "definition")]
    by: Grain,
    /// Draw only this type, what it needs and what needs it
    #[arg(long, value_name = "TYPE")]
    around: Option<String>,
    /// How many steps from that type to go
    #[arg(long, value_name = "N", default_value_t = 2, requires = "around")]
    depth: u16,
}

pub fn run(Arguments { target, format, by, around, depth }: Arguments) -> anyhow::Result<Outcome> {
    ensure!(
        format != Format::Html || by == Grain::Definition,
        "the viewer has its own buttons to fold, so drop `--by`"
    );
    let analysis = target.analyse(|settings| {
        settings.derive = Derive::Verdict(graph::RELATIONS.map(|relation| relation.name().to_owned()).into());
        settings.workspace.details = true;
    })?;
    let (verdict, places) = (Verdict::of(&analysis)?, Places::new(&analysis));
    let keys = around.map(|name| required_keys(&analysis, &name)).transpose()?;
    let graphs = graph::graphs(&places);
    let graphs = if format == Format::Html { graphs } else { vec![graphs.concat()] };
    let diagrams = graphs
        .par_iter()
        .map(|graphs| Diagram::of(&Places::new(&analysis), &verdict.findings, &verdict.unknown, graphs))
        .map(|diagram| match &keys {
            Some((keys, _)) => diagram.around(keys, depth).folded(by),
            None => diagram.folded(by),
        });
    let (mut diagrams, empty): (Vec<_>, Vec<_>) = diagrams.partition(|diagram| !diagram.nodes.is_empty());
    // The viewer lists findings even where there is nothing to draw.
    if diagrams.is_empty() && format == Format::Html && !verdict.findings.is_empty() {
        diagrams.push(empty.into_iter().next().unwrap_or_default());
    }
    ensure!(!diagrams.is_empty(), "no application or library loads anything to draw");
    print_plain(|out| format.write(&analysis, &verdict.findings, &diagrams, out))?;
    // Freeing them would only delay the exit.
    std::mem::forget(diagrams);
    Ok(Outcome::Passed)
}
