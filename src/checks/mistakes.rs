//! Mistakes in rule files, with their places.

use std::fmt;

use datalog::{Diagnostic, Source, Span};

use crate::finding::Severity;
use crate::finding::excerpt::{Excerpt, Excerpts, Mark};

/// Excerpts that are ready to print, with their own headings and colours.
#[derive(Debug)]
pub struct RuleMistakes(String);

impl fmt::Display for RuleMistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.trim_end())
    }
}

impl std::error::Error for RuleMistakes {}

pub fn rule_mistakes<'a>(sources: &'a [Source], mistakes: &'a [Diagnostic]) -> RuleMistakes {
    let mark = |span: Span, message, is_primary| {
        let Source { name, text } = &sources[span.source.0];
        Mark { file: name, text, bytes: span.range(), message, is_primary }
    };
    let (mut excerpts, mut drawing) = (Excerpts::default(), Vec::new());
    for mistake in mistakes {
        let severity = if mistake.severity == datalog::Severity::Error { Severity::Error } else { Severity::Warning };
        let others = mistake.labels.iter().map(|label| mark(label.span, label.message.as_str(), false));
        let excerpt = Excerpt {
            severity,
            heading: severity.name().to_owned(),
            message: &mistake.message,
            marks: [mark(mistake.span, "here", true)].into_iter().chain(others).collect(),
            footer: mistake.help.iter().map(|help| ("Help", help.clone())).collect(),
        };
        excerpts.write(&excerpt, &mut drawing).expect("writing to memory cannot fail");
    }
    RuleMistakes(String::from_utf8_lossy(&drawing).into_owned())
}
