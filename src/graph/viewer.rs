//! The page under `web/viewer`, as one file with its data. `web/viewer/data.d.ts` describes that to the scripts.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::json;

use super::boxes::{Group, groups};
use super::{Diagram, Edge, Mark, Node};
use crate::analysis::Analysis;
use crate::report::html::{STYLE, lines_around};
use crate::verdict::{Finding, Location, list_applications};
use rayon::prelude::*;

macro_rules! scripts {
    ($($name:literal),*) => {
        [$((concat!("viewer/", $name, ".js"), include_str!(concat!("../../web/viewer/", $name, ".js")))),*]
    };
}

/// A smaller change is easier to read without its projects and modules around it.
const MOST_NODES_OF_FLAT_CHANGE: usize = 30;
const PAGE: &str = include_str!("../../web/viewer/page.html");
const VIEWER_STYLE: &str = include_str!("../../web/viewer/viewer.css");
const SCRIPTS: &[(&str, &str)] = &scripts![
    "address", "arrows", "camera", "elements", "folding", "geometry", "gestures", "graph", "main", "packing", "paint",
    "panel", "routing", "scene", "search", "stage"
];

#[derive(Serialize)]
struct Data<'a> {
    title: String,
    applications: Vec<Application<'a>>,
    findings: &'a [Finding],
    change: Option<Story>,
    /// The lines that are shown, by file and number.
    sources: BTreeMap<&'a str, BTreeMap<u32, &'a str>>,
}

/// A change in words. The first diagram of a page that has one is of that change alone.
#[derive(Serialize)]
pub struct Story {
    pub since: String,
    pub summary: String,
    /// Each with its title.
    pub sections: Vec<(&'static str, Vec<StoryLine>)>,
}

#[derive(Serialize)]
pub struct StoryLine {
    pub mark: Mark,
    /// With code between backticks.
    pub text: String,
    pub location: Option<Location>,
}

#[derive(Serialize)]
struct Application<'a> {
    name: String,
    nodes: Vec<Node<'a>>,
    edges: &'a [Edge],
    groups: Vec<Group>,
    /// The findings that concern it, by their positions, each with the nodes that it stands at.
    findings: BTreeMap<usize, Vec<usize>>,
}

pub fn write(
    analysis: &Analysis,
    findings: &[Finding],
    diagrams: &[Diagram],
    change: Option<Story>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = analysis.settings.folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let describe = |(position, diagram)| application(diagram, findings, position == 0 && change.is_some());
    let (applications, sources) = rayon::join(
        || diagrams.par_iter().enumerate().map(describe).collect(),
        || sources(analysis, findings, diagrams),
    );
    // Without a `<`, no text can end the element or open a comment in it.
    let data = serde_json::to_string(&Data { title, applications, findings, change, sources })?.replace('<', "\\u003c");

    let url = |script| format!("data:text/javascript,{}", utf8_percent_encode(script, NON_ALPHANUMERIC));
    let imports = json!({"imports": BTreeMap::from_iter(SCRIPTS.iter().map(|(name, script)| (name, url(script))))});
    let (before, after) = PAGE.split_once("<!-- parts -->").expect("the page has a place for its parts");
    write!(
        out,
        "{before}<style>{STYLE}{VIEWER_STYLE}</style>\n<script type=\"importmap\">{imports}</script>\n\
         <script type=\"application/json\" id=\"data\">{data}</script>{after}"
    )
}

fn application<'a>(diagram: &'a Diagram, findings: &[Finding], is_change: bool) -> Application<'a> {
    let mut hosts: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (position, node) in diagram.nodes.iter().enumerate() {
        node.findings.iter().for_each(|finding| hosts.entry(&finding.location).or_default().push(position));
    }
    hosts.values_mut().for_each(Vec::dedup);
    let own = findings.iter().enumerate().filter(|(_, finding)| finding.concerns(&diagram.applications));
    Application {
        name: if is_change { "What changed".to_owned() } else { list_applications(&diagram.applications) },
        // A finding is written once, and not with each variant's node.
        nodes: diagram.nodes.iter().map(|node| Node { findings: Vec::new(), ..node.clone() }).collect(),
        edges: &diagram.edges,
        groups: groups(diagram, !is_change || diagram.nodes.len() > MOST_NODES_OF_FLAT_CHANGE),
        findings: own.map(|(at, finding)| (at, hosts.get(&finding.location).cloned().unwrap_or_default())).collect(),
    }
}

fn sources<'a>(
    analysis: &'a Analysis,
    findings: &'a [Finding],
    diagrams: &'a [Diagram],
) -> BTreeMap<&'a str, BTreeMap<u32, &'a str>> {
    let mut sources: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    let mut add = |location: &'a Location, before, after| {
        sources
            .entry(location.shown_file.as_str())
            .or_default()
            .extend(lines_around(analysis, location, before, after));
    };
    let nodes = diagrams.iter().flat_map(|diagram| &diagram.nodes).filter(|node| node.mark != Some(Mark::Removed));
    let nodes = nodes.filter_map(|node| node.location.as_ref());
    nodes.collect::<FxHashSet<_>>().into_iter().for_each(|location| add(location, 1, 5));
    for finding in findings {
        add(&finding.location, 2, 2);
        finding.related.iter().for_each(|related| add(&related.location, 0, 0));
    }
    sources
}
