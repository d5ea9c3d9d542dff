//! A change as sections of short lines, which the terminal and Markdown both show.

use std::collections::BTreeMap;

use super::{Change, Definition, DefinitionChange, Delta, Differences, Direction, Names, Reroute};
use crate::text::counted;
use crate::verdict::{Finding, Location, Severity, list_applications, readable_key};

/// A longer list of names is cut.
const LISTED_NAMES: usize = 6;

pub(super) struct Section {
    pub title: &'static str,
    pub lines: Vec<Line>,
}

pub(super) struct Line {
    pub direction: Direction,
    pub pieces: Vec<Piece>,
    pub location: Option<Location>,
}

pub(super) enum Piece {
    Words(String),
    /// A name from the user's code.
    Code(String),
}

/// Builds a line from left to right.
#[derive(Default)]
struct Text(Vec<Piece>);

impl Text {
    fn words(mut self, words: impl Into<String>) -> Self {
        self.0.push(Piece::Words(words.into()));
        self
    }

    fn code(mut self, code: impl Into<String>) -> Self {
        self.0.push(Piece::Code(code.into()));
        self
    }

    fn key(self, key: &str) -> Self {
        self.code(if key == "?" { "(unknown type)".to_owned() } else { readable_key(key) })
    }

    fn keys<'k>(mut self, keys: impl ExactSizeIterator<Item = &'k str>, others: &Names) -> Self {
        let rest = keys.len().saturating_sub(LISTED_NAMES);
        for (position, key) in keys.take(LISTED_NAMES).enumerate() {
            let is_ambiguous = others.iter().any(|other| readable_key(other) == readable_key(key));
            self = self.words(if position == 0 { "" } else { ", " });
            self = if is_ambiguous { self.code(key) } else { self.key(key) };
        }
        if rest > 0 { self.words(format!(" and {rest} more")) } else { self }
    }

    /// Adds a clause about some keys, if there are any. Those that read like one of `others` are written in full.
    fn clause(self, words: &str, keys: &Names, others: &Names) -> Self {
        if keys.is_empty() { self } else { self.begin(words).keys(keys.iter().copied(), others) }
    }

    fn clauses(self, [added, removed]: [&str; 2], delta: &Delta) -> Self {
        self.clause(added, &delta.added, &delta.removed).clause(removed, &delta.removed, &delta.added)
    }

    fn begin(self, words: &str) -> Self {
        let is_first = !self.0.iter().any(|piece| matches!(piece, Piece::Words(words) if words.starts_with(": ")));
        self.words(format!("{} {words} ", if is_first { ":" } else { ";" }))
    }

    fn applications(self, words: &str, names: &Names) -> Self {
        if names.is_empty() { self } else { self.begin(words).code(list_applications(&Vec::from_iter(names))) }
    }

    fn line(self, direction: Direction, location: Option<&Location>) -> Line {
        Line { direction, pieces: self.0, location: location.cloned() }
    }
}

/// All but the findings, with what no compiler shows first.
pub(super) fn sections(change: &Change) -> Vec<Section> {
    let applications =
        [(Direction::Added, &change.applications.added), (Direction::Removed, &change.applications.removed)];
    let applications = applications.into_iter().filter(|(_, names)| !names.is_empty());
    let applications = applications.map(|(direction, names)| {
        Text::default().code(list_applications(&Vec::from_iter(names))).line(direction, None)
    });
    let edges = change.project_edges.iter().map(|edge| {
        let text = Text::default().code(edge.from).words(" → ").code(edge.to).words(": ").code(edge.consumer);
        text.words(if edge.change == Direction::Added { " gets " } else { " got " })
            .key(edge.key)
            .line(edge.change, Some(&edge.location))
    });
    let sections = [
        ("Applications", applications.collect()),
        ("Answered by another definition", change.rerouted.iter().map(reroute).collect()),
        ("Definitions", definitions(&change.definitions)),
        ("Loading", loading(&change.definitions)),
        ("Start-up", start_up(&change.definitions)),
        ("Between projects", edges.collect::<Vec<_>>()),
    ];
    sections.into_iter().filter(|(_, lines)| !lines.is_empty()).map(|(title, lines)| Section { title, lines }).collect()
}

pub(super) fn fixed(change: &Change) -> Section {
    let lines = change.fixed.iter().map(|finding| {
        let words = format!("{}[{}]: {}", finding.severity.name(), finding.check, finding.message);
        Text::default().words(words).line(Direction::Removed, Some(&finding.location))
    });
    Section { title: "Fixed", lines: lines.collect() }
}

fn reroute(Reroute { key, scope, before, after, applications, lookups }: &Reroute) -> Line {
    let mut text = Text::default().key(key);
    if let Some(scope) = scope {
        text = text.words(" in the scope ").key(scope);
    }
    let old_place =
        format!("{}:{}", before.location.shown_file.rsplit('/').next().unwrap_or_default(), before.location.line);
    text = text.begin("now").key(after.name).words(", was ").key(before.name).words(" at ").code(old_place);
    text = text.words(format!("; {}", counted(lookups.len(), "lookup")));
    if applications.iter().any(|name| *name != ":") {
        text = text.words(" in ").code(list_applications(&Vec::from_iter(applications)));
    }
    text.line(Direction::Changed, Some(&after.location))
}

/// A line for each definition, but one for many whose needs change alike, as when a class is renamed.
fn definitions(changes: &[DefinitionChange]) -> Vec<Line> {
    fn only_needs(change: &DefinitionChange) -> Option<&Delta> {
        let Differences { kind, scope, class, bindings, needs, .. } = &change.changes;
        (kind.is_none() && scope.is_none() && class.is_none() && bindings.is_empty() && !needs.is_empty())
            .then_some(needs)
    }
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    changes
        .iter()
        .filter_map(|it| only_needs(it).zip(Some(it.definition.key)))
        .for_each(|(needs, key)| alike.entry(needs).or_default().push(key));
    alike.retain(|_, keys| keys.len() > 2);

    let single = changes.iter().filter(|it| only_needs(it).is_none_or(|needs| !alike.contains_key(needs)));
    let shared = alike.iter().map(|(needs, keys)| {
        let text = Text::default().keys(keys.iter().copied(), &Names::new());
        text.clauses(["now need", "no longer need"], needs).line(Direction::Changed, None)
    });
    single.filter_map(definition).chain(shared).collect()
}

/// `None` if only its loading or its start-up differs, which is told for many definitions at once.
fn definition(DefinitionChange { change, definition, loading_only, changes }: &DefinitionChange) -> Option<Line> {
    let head = Text::default().words(format!("{} ", definition.kind)).key(definition.key);
    let text = match change {
        _ if *loading_only => return None,
        Direction::Added => added(head, definition),
        Direction::Removed => with_class(head, definition),
        Direction::Changed => Some(differences(head, changes)).filter(|text| text.0.len() > 2)?,
    };
    Some(text.line(*change, Some(&definition.location)))
}

fn with_class(text: Text, definition: &Definition) -> Text {
    match definition.class.filter(|class| {
        !definition.key.starts_with(class) || definition.key[class.len()..].starts_with(char::is_alphanumeric)
    }) {
        Some(class) => text.words(" = ").key(class),
        None => text,
    }
}

fn added(text: Text, definition: &Definition) -> Text {
    let none = Names::new();
    let text = with_class(text, definition).clause("in the scope", &definition.scope.into_iter().collect(), &none);
    let text = text.clause("bound to", &definition.bindings, &none).clause("needs", &definition.needs, &none);
    if definition.applications.is_empty() { text.begin("loaded by").words("no application") } else { text }
}

fn differences(mut text: Text, Differences { kind, scope, class, bindings, needs, .. }: &Differences) -> Text {
    if let Some(kind) = kind {
        text = text.begin("was a").words(kind.before);
    }
    if let Some(scope) = scope {
        let name = |text: Text, scope: Option<&str>| match scope {
            Some(scope) => text.words("the scope ").key(scope),
            None => text.words("the root"),
        };
        text = name(name(text.begin("now in"), scope.after).words(", was in "), scope.before);
    }
    if let Some((before, after)) = class.and_then(|class| class.before.zip(class.after)) {
        text = text
            .begin("now constructs")
            .keys([after].into_iter(), &[before].into())
            .words(", was ")
            .keys([before].into_iter(), &[after].into());
    }
    text.clauses(["now bound to", "no longer bound to"], bindings).clauses(["now needs", "no longer needs"], needs)
}

/// One line for all the definitions that the same applications gain or lose.
fn grouped<'c>(entries: impl Iterator<Item = (Direction, &'c Names, &'c Definition)>, words: [&str; 2]) -> Vec<Line> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (direction, applications, definition) in entries.filter(|(_, applications, _)| !applications.is_empty()) {
        groups.entry((direction, applications)).or_default().push(definition.key);
    }
    let line = |((direction, applications), keys): ((_, &Names), Vec<_>)| {
        let words = words[usize::from(direction == Direction::Removed)];
        let text = Text::default().words(format!("{} {words}", counted(keys.len(), "definition")));
        let text = text.words(": ").keys(keys.into_iter(), &Names::new());
        text.applications("in", &applications.iter().copied().filter(|name| *name != ":").collect())
            .line(direction, None)
    };
    groups.into_iter().map(line).collect()
}

fn both_ways<'c>(delta: &'c Delta, definition: &'c Definition) -> [(Direction, &'c Names, &'c Definition); 2] {
    [(Direction::Added, &delta.added, definition), (Direction::Removed, &delta.removed, definition)]
}

fn loading(changes: &[DefinitionChange]) -> Vec<Line> {
    let whole =
        changes.iter().filter(|it| it.loading_only).map(|it| (it.change, &it.definition.applications, &it.definition));
    let partly = changes.iter().flat_map(|it| both_ways(&it.changes.applications, &it.definition));
    grouped(whole.chain(partly), ["now loaded", "no longer loaded"])
}

fn start_up(changes: &[DefinitionChange]) -> Vec<Line> {
    let whole = changes.iter().filter(|it| it.change != Direction::Changed && it.definition.start_up);
    let whole = whole.map(|it| (it.change, &it.definition.applications, &it.definition));
    let partly = changes.iter().flat_map(|it| both_ways(&it.changes.start_up, &it.definition));
    grouped(whole.chain(partly), ["now built at start-up", "no longer built at start-up"])
}

/// `1 new error, 2 findings fixed · 3 definitions added, 1 changed · 1 key rerouted`.
pub(super) fn summary(change: &Change) -> String {
    let count =
        |number: usize, noun: &str, verb: &str| (number > 0).then(|| format!("{}{verb}", counted(number, noun)));
    let new = |severity: Severity| {
        let is_of = |finding: &&Finding| finding.severity == severity;
        count(change.new.iter().filter(is_of).count(), &format!("new {}", severity.name()), "")
    };
    let definitions = |direction| change.definitions.iter().filter(|it| it.change == direction).count();
    let edges = |direction| change.project_edges.iter().filter(|it| it.change == direction).count();
    let unknown = change.summary.after.unknown.saturating_sub(change.summary.before.unknown);
    let parts = [
        new(Severity::Error),
        new(Severity::Warning),
        new(Severity::Note),
        count(change.fixed.len(), "finding", " fixed"),
        count(change.applications.added.len(), "application", " added"),
        count(change.applications.removed.len(), "application", " removed"),
        count(change.rerouted.len(), "key", " rerouted"),
        count(definitions(Direction::Added), "definition", " added"),
        count(definitions(Direction::Removed), "definition", " removed"),
        count(definitions(Direction::Changed), "definition", " changed"),
        count(edges(Direction::Added), "new project edge", ""),
        count(edges(Direction::Removed), "project edge", " removed"),
        change.is_empty().then(|| "No change to the Koin graph".to_owned()),
        count(unknown, "more unknown lookup", ""),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The commit's usual short form.
pub(super) fn short_commit(change: &Change) -> &str {
    change.base.commit.get(..9).unwrap_or(&change.base.commit)
}
