//! The answer to a goal, in names and places.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anstyle::Style;
use anyhow::Context;
use datalog::ir::{Definition, Expression, Predicate, Step, Test};
use datalog::{ColumnType, Relation, RelationId, Row};
use extractor::Name;
use serde_json::{Map, Value, json};

use crate::analysis::Analysis;
use crate::checks::closest;
use crate::report::{printable, tab_separated};
use crate::verdict::{Places, Thing};
use crate::why::is_called;

/// A narrower column of a table would say nothing.
const MIN_WIDTH: usize = 8;

pub struct Answer<'a> {
    analysis: &'a Analysis,
    pub goal: RelationId,
    /// Rows that read alike are one, and come with the first of them.
    pub rows: BTreeMap<Vec<Cell>, Row>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Number(i32),
    Thing(Thing),
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Thing(thing) => thing.to_string(),
        }
    }

    /// A place by its file's name and its line.
    fn short_text(&self) -> String {
        match self {
            Self::Thing(Thing { name, location: Some(at) }) => {
                format!("{name} ({}:{})", at.file.rsplit('/').next().unwrap_or_default(), at.line)
            }
            _ => self.text(),
        }
    }

    fn json(&self) -> Value {
        match self {
            Self::Number(number) => json!(number),
            Self::Thing(Thing { name, location: None }) => json!(name),
            Self::Thing(thing) => json!(thing),
        }
    }
}

impl<'a> Answer<'a> {
    /// The answer to the goal in the analysis's settings.
    pub fn of(analysis: &'a Analysis) -> anyhow::Result<Self> {
        let goal = analysis.rules().goal.context("no goal was asked")?;
        Ok(Self::of_rows(analysis, goal, analysis.derivation.engine.rows(goal).copied()))
    }

    pub fn of_rows(analysis: &'a Analysis, goal: RelationId, found: impl Iterator<Item = Row>) -> Self {
        let (places, engine) = (Places::new(analysis), &analysis.derivation.engine);
        let (columns, mut rows) = (&engine.program().relation(goal).columns, BTreeMap::<_, Row>::new());
        let mut cells = vec![rustc_hash::FxHashMap::default(); columns.len()];
        for row in found {
            let shown =
                columns.iter().zip(row.iter()).zip(&mut cells).map(|((column, &value), known)| match column.kind {
                    ColumnType::Number => Cell::Number(value as i32),
                    _ => Cell::Thing(known.entry(value).or_insert_with(|| places.cell(column, value)).clone()),
                });
            let kept = rows.entry(shown.collect()).or_insert(row);
            if *kept != row && engine.display(goal, &row) < engine.display(goal, kept) {
                *kept = row;
            }
        }
        Self { analysis, goal, rows }
    }

    fn relation(&self) -> &Relation {
        self.analysis.rules().program.relation(self.goal)
    }

    fn lines(&self, text: fn(&Cell) -> String) -> impl Iterator<Item = Vec<String>> {
        let heading = self.relation().columns.iter().map(|column| column.name.clone()).collect();
        [heading].into_iter().chain(self.rows.keys().map(move |row| row.iter().map(text).collect()))
    }

    /// A goal without variables is answered by a word.
    fn word(&self) -> Option<&str> {
        self.relation().columns.is_empty().then_some(if self.rows.is_empty() { "no" } else { "yes" })
    }

    /// With a width, paths lose their folders and long cells their middle, as far as it takes to fit.
    pub fn write_table(&self, room: Option<usize>, out: &mut dyn Write) -> io::Result<()> {
        if let Some(word) = self.word() {
            return writeln!(out, "{word}");
        }
        let table = |text| -> Vec<Vec<_>> {
            self.lines(text).map(|line| line.iter().map(|it| printable(it)).collect()).collect()
        };
        let is_too_wide =
            |widths: &[usize]| room.is_some_and(|room| widths.iter().map(|it| it + 2).sum::<usize>() > room + 2);
        let mut lines = table(Cell::text);
        if is_too_wide(&widths_of(&lines)) {
            lines = table(Cell::short_text);
        }
        let mut widths = widths_of(&lines);
        while is_too_wide(&widths)
            && let Some(widest) = widths.iter_mut().filter(|it| **it > MIN_WIDTH).max()
        {
            *widest -= 1;
        }
        for line in lines.iter_mut().filter(|_| room.is_some()) {
            line.iter_mut().zip(&widths).for_each(|(cell, &width)| *cell = elided(cell, width));
        }

        lines.iter().enumerate().try_for_each(|(number, line)| {
            let padded: Vec<_> = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
            let style = if number == 0 { Style::new().bold() } else { Style::new() };
            writeln!(out, "{style}{}{style:#}", padded.join("  ").trim_end())
        })
    }

    pub fn write_tsv(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.word() {
            Some(word) => writeln!(out, "{word}"),
            None => {
                self.lines(Cell::text).try_for_each(|line| out.write_all(tab_separated(line.into_iter()).as_bytes()))
            }
        }
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let names = || self.relation().columns.iter().map(|column| column.name.clone());
        let rows: Vec<Map<_, _>> =
            self.rows.keys().map(|row| names().zip(row.iter().map(Cell::json)).collect()).collect();
        serde_json::to_writer(&mut *out, &rows)?;
        writeln!(out)
    }

    /// What may be wrong with the goal.
    pub fn hints(&self) -> Vec<String> {
        let mut hints = [self.reversed_tests(), self.near_texts()].concat();
        hints.sort();
        hints.dedup();
        hints
    }

    /// `ends_with(name, "Dao")` is valid, and holds for almost no name. Negated, it holds for almost all.
    fn reversed_tests(&self) -> Vec<String> {
        let Definition::Rules(rules) = self.analysis.rules().program.definition(self.goal) else { return Vec::new() };
        let hint = |step: &Step| {
            let Step::Test(Test { predicate, negated, operands: [pattern, Expression::Text(text)] }) = step else {
                return None;
            };
            let test = match predicate {
                Predicate::Contains => "contains",
                Predicate::StartsWith => "starts_with",
                Predicate::EndsWith => "ends_with",
                Predicate::Glob => "glob",
                Predicate::Match => "match",
                Predicate::Equal | Predicate::Less(_) => return None,
            };
            let is_suspect =
                !matches!(pattern, Expression::Text(_)) && (*negated || self.rows.is_empty() || rules.len() > 1);
            is_suspect.then(|| format!("`{test}` takes the pattern first; did you mean `{test}({text:?}, …)`?"))
        };
        rules.iter().flat_map(|rule| &rule.body).filter_map(hint).collect()
    }

    /// For an empty answer: the goal's texts that occur in no fact, but come close to one that does.
    fn near_texts(&self) -> Vec<String> {
        let engine = &self.analysis.derivation.engine;
        let (Definition::Rules(rules), true) = (engine.program().definition(self.goal), self.rows.is_empty()) else {
            return Vec::new();
        };
        let mut known = BTreeSet::new();
        for (id, input) in engine.program().relations().filter(|(_, relation)| relation.is_input) {
            for (index, column) in input.columns.iter().enumerate() {
                if matches!(column.kind.name(), "Type" | "Key" | "Project" | "Scope") || column.name == "kind" {
                    known.extend(engine.rows(id).map(|row| Name::from_number(row[index]).as_str()));
                }
            }
        }
        let terms = rules.iter().flat_map(|rule| &rule.body).flat_map(|step| match step {
            Step::Scan(atom) => &atom.terms[..],
            _ => &[],
        });
        let hint = |term: &Option<Expression>| {
            let Some(Expression::Text(text)) = term else { return None };
            let qualified = known.iter().copied().find(|name| is_called(name, text));
            let meant =
                qualified.or_else(|| closest(text, known.iter().copied())).filter(|_| !known.contains(&**text))?;
            Some(format!("did you mean {meant:?} for {text:?}?"))
        };
        terms.filter_map(hint).collect()
    }
}

fn widths_of(lines: &[Vec<String>]) -> Vec<usize> {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(200);
    (0..lines[0].len()).map(width).collect()
}

fn elided(cell: &str, width: usize) -> String {
    let letters: Vec<_> = cell.chars().collect();
    if letters.len() <= width {
        return cell.to_owned();
    }
    let tail = (width - 1) / 3;
    letters[..width - 1 - tail].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}
