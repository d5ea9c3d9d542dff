//! A story for a terminal.

use std::io::{self, Write};

use anstyle::Style;

use super::{Provider, State, Story};
use crate::analysis::Analysis;
use crate::report::{human, printable};
use crate::verdict::{Places, Route, Thing};

const SHOWN_REQUESTS: usize = 20;
const BOLD: Style = Style::new().bold();

pub fn write(analysis: &Analysis, story: &Story, shows_all: bool, out: &mut dyn Write) -> io::Result<()> {
    let qualifier = story.qualifier.map(|qualifier| format!(" @{qualifier}")).unwrap_or_default();
    writeln!(out, "{BOLD}{}{BOLD:#}", printable(&format!("{}{qualifier}", story.type_name)))?;
    if story.providers.is_empty() {
        writeln!(out, "  No definition provides it.")?;
    }
    story.providers.iter().try_for_each(|provider| write_provider(&Places::new(analysis), provider, out))?;
    write_requests(story, if shows_all { usize::MAX } else { SHOWN_REQUESTS }, out)?;
    writeln!(out)?;
    let mut chains: Vec<_> = story.failures.iter().map(|failure| &failure.chain).collect();
    chains.sort();
    chains.dedup();
    for chain in chains {
        if !chain.is_empty() {
            writeln!(out, "{BOLD}Building it fails at{BOLD:#} {}", printable(&route(chain)))?;
        }
        let here = story.failures.iter().filter(|failure| failure.chain == *chain);
        human::write_findings(analysis, &here.map(|failure| failure.finding.clone()).collect::<Vec<_>>(), out)?;
    }
    Ok(())
}

fn write_provider(places: &Places, provider: &Provider, out: &mut dyn Write) -> io::Result<()> {
    let title = match provider.state {
        State::Provides => "Provided by",
        State::Overridden => "Overridden:",
        State::Unloaded => "Not loaded:",
    };
    writeln!(out, "  {BOLD}{title}{BOLD:#} {} {}", provider.kind, printable(&provider.definition.to_string()))?;
    let list = |things: &[Thing]| things.iter().map(Thing::to_string).collect::<Vec<_>>().join(", ");
    // The load call is told by its place, and the modules by their names.
    let call = provider.loaded_through.iter().take(1).map(Thing::to_string);
    let way: Vec<_> = call.chain(provider.loaded_through.iter().skip(1).map(|module| module.name.clone())).collect();
    let lines = [
        ("Scope", provider.scope.clone().unwrap_or_default()),
        ("Module", list(&provider.modules)),
        ("Loaded through", route(&way)),
        ("Overrides", list(&provider.overrides)),
        ("Overridden by", list(&provider.overridden_by)),
        ("Needs", Vec::from_iter(provider.needs.iter().map(String::as_str)).join(", ")),
        ("In", places.abridged_applications(&provider.applications)),
    ];
    let mut filled = lines.iter().filter(|(_, text)| !text.is_empty() && text != human::ROOT_PROJECT);
    filled.try_for_each(|(title, text)| writeln!(out, "    {title}: {}", printable(text)))
}

fn write_requests(story: &Story, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    if story.needed_by.is_empty() {
        writeln!(out, "  Nothing asks for it.")?;
    }
    for request in story.needed_by.iter().take(limit) {
        let idle = if request.applications.is_empty() { ", which no application loads" } else { "" };
        writeln!(out, "  {BOLD}Needed by{BOLD:#} {}{idle}", printable(&request.consumer.to_string()))?;
        if request.chain.len() > 1 {
            writeln!(out, "    Chain: {}", printable(&route(&request.chain)))?;
        }
        request.remarks.iter().try_for_each(|remark| writeln!(out, "    Note: {}", printable(remark)))?;
    }
    match story.needed_by.len().saturating_sub(limit) {
        0 => Ok(()),
        hidden => writeln!(out, "  {BOLD}Needed by{BOLD:#} {hidden} more (--all lists them)"),
    }
}

fn route(names: &[String]) -> String {
    Route { title: String::new(), names: names.to_vec(), hidden: 0 }.abridged()
}
