//! The pages of the checks that have findings, so that the report explains itself offline.

use std::collections::BTreeSet;
use std::io::{self, Write};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::escape;
use crate::checks::Rules;
use crate::verdict::Finding;

pub fn write(rules: &Rules, findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    let names: BTreeSet<_> = findings.iter().map(|finding| &finding.check).collect();
    for check in rules.checks.iter().filter(|check| names.contains(&check.name)) {
        let name = escape(&check.name);
        writeln!(out, "<details class=\"manual\"><summary>About <code>{name}</code></summary>")?;
        writeln!(out, "<div id=\"check-{name}\">{}</div></details>", from_markdown(&rules.page(check)))?;
    }
    Ok(())
}

/// A custom check's page is a user's text: its HTML stays text, and its links and images keep only their words.
fn from_markdown(page: &str) -> String {
    let events = Parser::new_ext(page, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. }) | Event::End(TagEnd::Link | TagEnd::Image) => None,
        event => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
