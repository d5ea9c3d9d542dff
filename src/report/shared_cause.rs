//! Different findings with one cause, such as a module that is not loaded, shown as one excerpt.

use std::collections::BTreeMap;

use super::counted;
use super::human::{applications_line, mark};
use crate::finding::excerpt::Excerpt;
use crate::verdict::{Finding, Places, Related, Role, readable_key};

const LISTED_EFFECTS: usize = 10;

pub(super) struct Group<'a> {
    cause: &'a Related,
    findings: Vec<&'a Finding>,
    message: String,
}

fn cause_of(finding: &Finding) -> Option<&Related> {
    finding.related.iter().find(|related| related.role == Role::Cause)
}

/// Findings that all say the same are left out, since they make one excerpt anyway.
pub(super) fn groups(findings: &[Finding]) -> Vec<Group<'_>> {
    let mut by_cause = BTreeMap::<_, (&Related, Vec<_>)>::new();
    for (finding, cause) in findings.iter().filter_map(|finding| Some((finding, cause_of(finding)?))) {
        let key = (cause.location.order(), &finding.check, finding.severity);
        by_cause.entry(key).or_insert((cause, Vec::new())).1.push(finding);
    }
    let varied = by_cause.into_values().filter(|(_, group)| group.iter().any(|it| it.message != group[0].message));
    let group = |(cause, findings): (_, Vec<_>)| {
        let Related { message, .. }: &Related = cause;
        Group { message: format!("{message}, which gives {}", counted(findings.len(), "finding")), cause, findings }
    };
    varied.map(group).collect()
}

impl Group<'_> {
    /// Also a milder finding about the cause itself, such as `unloaded-module`.
    pub fn covers(&self, finding: &Finding) -> bool {
        self.findings.iter().any(|own| std::ptr::eq(*own, finding))
            || finding.location == self.cause.location && finding.severity < self.findings[0].severity
    }

    pub fn excerpt<'a>(&'a self, places: &Places<'a>) -> Excerpt<'a> {
        let first = self.findings[0];
        let is_shared = |related: &&Related| {
            related.role == Role::Detail && self.findings.iter().all(|finding| finding.related.contains(related))
        };
        let related = [self.cause].into_iter().chain(first.related.iter().filter(is_shared));
        let marks = related.filter_map(|it| mark(places.analysis, &it.location, &it.message, it.role == Role::Cause));

        let effects = self.findings.iter().take(LISTED_EFFECTS).map(|finding| match &finding.type_name {
            Some(class) => ("Breaks", format!("`{}` at {}", readable_key(class), finding.location)),
            None => ("Breaks", format!("{}: {}", finding.location, finding.message)),
        });
        let rest = self.findings.len().checked_sub(LISTED_EFFECTS).filter(|&rest| rest > 0);
        let footer = effects
            .chain(rest.map(|rest| ("Breaks", format!("{rest} more (--format short lists them)"))))
            .chain(applications_line(places, &self.findings))
            .chain(first.help.iter().map(|help| ("Help", help.clone())));
        let heading = format!("{}[{}]", first.severity.name(), first.check);
        Excerpt {
            severity: first.severity,
            heading,
            message: &self.message,
            marks: marks.collect(),
            footer: footer.collect(),
        }
    }
}
