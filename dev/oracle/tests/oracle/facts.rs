//! Random facts for any program, from so few values that its rules fire.

use std::collections::BTreeMap;

use datalog::ir::{Definition, Expression, Step};
use datalog::{ColumnType, Engine, Program, RelationId, Row, Value};
use fastrand::Rng;

pub struct Facts {
    rng: Rng,
    inputs: Vec<RelationId>,
    /// The constants that rules look for in a column.
    constants: BTreeMap<(RelationId, usize), Vec<Expression>>,
    /// A few of all those, which any column may hold, since values flow from one relation to another.
    favourites: Vec<Expression>,
    /// How many plain symbols there are.
    variety: u32,
    inserted: Vec<(RelationId, Row)>,
}

impl Facts {
    pub fn new(program: &Program, seed: u64) -> Self {
        let mut constants = BTreeMap::<_, Vec<_>>::new();
        for (id, _) in program.relations() {
            let Definition::Rules(rules) = program.definition(id) else { continue };
            for step in rules.iter().flat_map(|rule| &rule.body) {
                let (Step::Scan(atom) | Step::Absent(atom)) = step else { continue };
                for (column, term) in atom.terms.iter().enumerate() {
                    constants
                        .entry((atom.relation, column))
                        .or_default()
                        .extend(term.clone().filter(|term| term.variables().is_empty()));
                }
            }
        }
        let inputs = program.relations().filter(|(_, relation)| relation.is_input).map(|(id, _)| id).collect();
        let mut rng = Rng::with_seed(seed);
        let texts = constants.values().flatten().filter(|constant| matches!(constant, Expression::Text(_)));
        let favourites = rng.choose_multiple(texts.cloned(), 2);
        Self { variety: rng.u32(2..6), rng, inputs, constants, favourites, inserted: Vec::new() }
    }

    /// Leaves some inputs that few rules read empty, so that negations hold too.
    pub fn fill(&mut self, engine: &mut Engine, most_per_input: usize) {
        let emptiness = self.rng.u8(..3);
        for input in self.inputs.clone() {
            let most = most_per_input.min(1 << engine.program().relation(input).columns.len());
            let readers = engine.program().references().filter(|(read, _)| *read == input).count();
            let count = if readers < 4 && self.rng.u8(..4) < emptiness { 0 } else { self.rng.usize(most / 2..=most) };
            (0..count).for_each(|_| self.insert(engine, input));
        }
    }

    pub fn change(&mut self, engine: &mut Engine) {
        for _ in 0..self.rng.usize(1..4 + self.inserted.len() / 4) {
            if self.rng.bool() && !self.inserted.is_empty() {
                let (input, row) = self.inserted.swap_remove(self.rng.usize(..self.inserted.len()));
                engine.remove(input, &row);
            } else {
                let input = self.inputs[self.rng.usize(..self.inputs.len())];
                self.insert(engine, input);
            }
        }
    }

    fn insert(&mut self, engine: &mut Engine, input: RelationId) {
        let columns = engine.program().relation(input).columns.iter().enumerate();
        let row: Row = columns.map(|(position, column)| self.value(engine, (input, position), &column.kind)).collect();
        engine.insert(input, &row);
        self.inserted.push((input, row));
    }

    fn value(&mut self, engine: &Engine, column: (RelationId, usize), kind: &ColumnType) -> Value {
        let constants = match self.rng.u8(..8) {
            0..4 => self.constants.get(&column),
            4 if *kind != ColumnType::Number => Some(&self.favourites),
            _ => None,
        };
        match (constants.and_then(|constants| self.rng.choice(constants)), kind) {
            (Some(Expression::Text(text)), _) => engine.symbols().intern(text),
            (Some(Expression::Number(number)), _) => *number as Value,
            (_, ColumnType::Number) => self.rng.i32(-1..3) as Value,
            _ => engine.symbols().intern(&format!("s{}", self.rng.u32(..self.variety))),
        }
    }
}
