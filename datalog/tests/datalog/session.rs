//! Drives an engine with text.

use std::sync::Arc;

use datalog::{Engine, EngineError, Options, Program, RelationId, Source, SymbolTable, Value};

pub fn compile(text: &str) -> Program {
    Program::compile(&[Source::new("test.dl", text)]).expect("the program is valid").0
}

pub struct Session(pub Engine);

impl Session {
    /// Runs a program for its relation `out`.
    pub fn new(text: &str, options: &Options) -> Self {
        let program = compile(text);
        Self::of(&program, program.find("out").unwrap(), options)
    }

    pub fn of(program: &Program, output: RelationId, options: &Options) -> Self {
        Self(Engine::new(program, &[output], Arc::new(SymbolTable::default()), options))
    }

    /// Reads `edge a 1`.
    pub fn fact(&self, text: &str) -> (RelationId, Vec<Value>) {
        let mut words = text.split_whitespace();
        let relation = self.0.program().find(words.next().unwrap()).unwrap();
        let value =
            |word: &str| word.parse::<i32>().map_or_else(|_| self.0.symbols().intern(word), |number| number as Value);
        (relation, words.map(value).collect())
    }

    /// Commits changes such as `+edge a b, -edge b c`, and gives the derived ones.
    pub fn try_commit(&mut self, changes: &str) -> Result<String, EngineError> {
        for change in changes.split(',').map(str::trim).filter(|change| !change.is_empty()) {
            let (relation, row) = self.fact(&change[1..]);
            if change.starts_with('+') { self.0.insert(relation, &row) } else { self.0.remove(relation, &row) }
        }
        let changes = self.0.commit()?;
        let signed = |change: &datalog::Change| {
            format!("{}{}", if change.added { '+' } else { '-' }, self.0.display(change.relation, &change.row))
        };
        let mut lines: Vec<_> = changes.iter().map(signed).collect();
        lines.sort();
        Ok(lines.join(" ").replace('"', ""))
    }

    pub fn commit(&mut self, changes: &str) -> String {
        self.try_commit(changes).unwrap()
    }
}
