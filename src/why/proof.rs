//! A derivation as an indented tree, down to the lines of Kotlin that it rests on.

use std::io::{self, Write};

use anstyle::Style;
use datalog::{ColumnType, Origin, Premise, Proof, Reason, RelationId, Row, Span, Value};
use extractor::Name;
use rustc_hash::FxHashSet;

use crate::checks::Form;
use crate::report::printable;
use crate::verdict::Places;

/// Deeper steps are not indented further.
const MAX_INDENT: usize = 40;
const DIM: Style = Style::new().dimmed();

/// Writes proofs, and what several of them share only once.
pub struct ProofWriter<'a> {
    places: Places<'a>,
    shown: FxHashSet<(RelationId, Row)>,
}

impl<'a> ProofWriter<'a> {
    pub fn new(places: Places<'a>) -> Self {
        Self { places, shown: FxHashSet::default() }
    }

    /// The analysis must keep its intermediate relations.
    pub fn write(&mut self, relation: RelationId, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let program = &self.places.analysis.rules().program;
        let Some(proof) = self.places.analysis.derivation.engine.prove(relation, row) else { return Ok(()) };
        let is_goal = program.relation(relation).origin == Origin::Goal;
        let whole = [Premise::Holds(proof.clone())];
        let roots = if is_goal { premises(&proof) } else { &whole };
        let mut pending: Vec<_> = roots.iter().rev().map(|premise| (0, premise)).collect();
        while let Some((depth, premise)) = pending.pop() {
            let (statement, ground) = match premise {
                Premise::Holds(proof) if program.relation(proof.relation).origin == Origin::Seeds => continue,
                Premise::Holds(proof) => {
                    let is_new = self.shown.insert((proof.relation, proof.row));
                    pending.extend(premises(proof).iter().rev().filter(|_| is_new).map(|inner| (depth + 1, inner)));
                    let ground = if is_new { self.ground(proof) } else { "shown above".to_owned() };
                    (self.atom(proof.relation, proof.row.iter().copied().map(Some)), ground)
                }
                Premise::Absent { relation, pattern } => {
                    (format!("!{}", self.atom(*relation, pattern.iter().copied())), "no such row".to_owned())
                }
                Premise::Aggregate { span, .. } => {
                    let words: Vec<_> = program.source(span.source).text[span.range()].split_whitespace().collect();
                    (words.join(" "), self.rule_place(*span))
                }
            };
            let indent = 2 * depth.min(MAX_INDENT);
            writeln!(out, "{:indent$}{}  {DIM}← {}{DIM:#}", "", printable(&statement), printable(&ground))?;
        }
        writeln!(out)
    }

    fn atom(&self, id: RelationId, values: impl Iterator<Item = Option<Value>>) -> String {
        let program = &self.places.analysis.rules().program;
        let relation =
            program.relation(if let Origin::Walk(closure) = program.relation(id).origin { closure } else { id });
        let cells = relation.columns.iter().zip(values).map(|(column, value)| match (value, column.kind.name()) {
            (None, _) => "_".to_owned(),
            (Some(value), "number" | "Type" | "Key" | "Scope") => {
                self.places.show(column, value, Form::Readable).into()
            }
            (Some(value), "Lookup") => format!("get<{}>", self.places.cell(column, value).name),
            (Some(value), _) => self.places.cell(column, value).name,
        });
        format!("{}({})", relation.name, cells.collect::<Vec<_>>().join(", "))
    }

    fn ground(&self, proof: &Proof) -> String {
        match proof.reason {
            Reason::Rule { span, .. } => self.rule_place(span),
            Reason::Input => self.source_line(proof).unwrap_or_else(|| "read from the sources".to_owned()),
        }
    }

    fn rule_place(&self, span: Span) -> String {
        let source = self.places.analysis.rules().program.source(span.source);
        format!("{}:{}", source.name, 1 + source.text[..span.start].matches('\n').count())
    }

    /// The line of the narrowest thing that a fact speaks of.
    fn source_line(&self, fact: &Proof) -> Option<String> {
        let analysis = self.places.analysis;
        let cells = analysis.rules().program.relation(fact.relation).columns.iter().zip(fact.row.iter());
        let symbols = cells.filter(|(column, _)| column.kind != ColumnType::Number);
        let mut ids: Vec<_> = symbols.map(|(column, &value)| (column.kind.name(), Name::from_number(value))).collect();
        ids.sort_by_key(|(kind, _)| (*kind != "Lookup", *kind != "Definition"));
        let described = ids.iter().find_map(|&(_, id)| analysis.workspace.describe(self.places.original(id)))?;
        let (location, text) =
            (self.places.locate(described.place), &analysis.workspace.source(described.place.file).text);
        let line = text.lines().nth(location.line as usize - 1)?.trim_start_matches('\u{feff}').trim();
        Some(format!("{location}  {}", line.chars().take(100).collect::<String>()))
    }
}

fn premises(proof: &Proof) -> &[Premise] {
    match &proof.reason {
        Reason::Input => &[],
        Reason::Rule { premises, .. } => premises,
    }
}
