//! The page under `web/viewer`, as one file with its data.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::json;

use super::Diagram;
use super::boxes::{Group, groups};
use crate::analysis::Analysis;
use crate::report::html::{STYLE, lines_around};
use crate::verdict::list_applications;

const PAGE: &str = include_str!("../../web/viewer/page.html");
const VIEWER_STYLE: &str = include_str!("../../web/viewer/viewer.css");
const SCRIPTS: [(&str, &str); 7] = [
    ("viewer/camera.js", include_str!("../../web/viewer/camera.js")),
    ("viewer/main.js", include_str!("../../web/viewer/main.js")),
    ("viewer/packing.js", include_str!("../../web/viewer/packing.js")),
    ("viewer/paint.js", include_str!("../../web/viewer/paint.js")),
    ("viewer/panel.js", include_str!("../../web/viewer/panel.js")),
    ("viewer/routing.js", include_str!("../../web/viewer/routing.js")),
    ("viewer/scene.js", include_str!("../../web/viewer/scene.js")),
];

/// `web/viewer/data.d.ts` describes this to the scripts.
#[derive(Serialize)]
struct Data<'a> {
    title: String,
    applications: Vec<Application<'a>>,
    /// The lines that are shown, by file and number.
    sources: BTreeMap<&'a str, BTreeMap<u32, &'a str>>,
}

#[derive(Serialize)]
struct Application<'a> {
    name: String,
    #[serde(flatten)]
    diagram: &'a Diagram<'a>,
    groups: Vec<Group>,
}

pub fn write(analysis: &Analysis, diagrams: &[Diagram], out: &mut dyn Write) -> io::Result<()> {
    let applications = diagrams.par_iter().map(|diagram| Application {
        name: list_applications(&diagram.applications),
        diagram,
        groups: groups(diagram),
    });
    let title = analysis.settings.folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (applications, sources) = rayon::join(|| applications.collect(), || sources(analysis, diagrams));
    let data = Data { title, applications, sources };
    // Without a `<`, no text can end the element or open a comment in it.
    let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
    let url = |script| format!("data:text/javascript,{}", utf8_percent_encode(script, NON_ALPHANUMERIC));
    let imports = json!({"imports": BTreeMap::from(SCRIPTS.map(|(name, script)| (name, url(script))))});
    let (before, after) = PAGE.split_once("<!-- parts -->").expect("the page has a place for its parts");
    write!(
        out,
        "{before}<style>{STYLE}{VIEWER_STYLE}</style>\n<script type=\"importmap\">{imports}</script>\n\
         <script type=\"application/json\" id=\"data\">{data}</script>{after}"
    )
}

fn sources<'a>(analysis: &'a Analysis, diagrams: &'a [Diagram]) -> BTreeMap<&'a str, BTreeMap<u32, &'a str>> {
    let mut sources: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    let locations = diagrams.iter().flat_map(|diagram| &diagram.nodes).filter_map(|node| node.location.as_ref());
    for location in locations.collect::<FxHashSet<_>>() {
        sources.entry(location.file.as_str()).or_default().extend(lines_around(analysis, location, 1, 5));
    }
    sources
}
