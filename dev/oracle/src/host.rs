//! What generated crepe blocks call. They cannot capture anything, so the database is the thread's.

use std::cell::RefCell;

use datalog::ir::{Definition, Rule, Step};
use datalog::{RelationId, Row, Value};

use crate::naive::{Bindings, Database};

thread_local! {
    static DATABASE: RefCell<Option<Database>> = const { RefCell::new(None) };
}

/// A relation's index, and the number of one of its rules.
type Place = (usize, usize);

/// Variables by number, with their values.
type Known<'a> = &'a [(usize, Value)];

pub fn with(database: Database, run: fn()) -> Database {
    DATABASE.set(Some(database));
    run();
    DATABASE.take().expect("it was just set")
}

fn on_database<T>(action: impl FnOnce(&mut Database) -> T) -> T {
    DATABASE.with_borrow_mut(|database| action(database.as_mut().expect("blocks run within `with`")))
}

fn relation(database: &Database, index: usize) -> RelationId {
    database.program.relations().nth(index).expect("the block came from this program").0
}

fn in_rule<T>((index, number): Place, known: Known, action: impl FnOnce(&mut Database, &Rule, &Bindings) -> T) -> T {
    on_database(|database| {
        let program = database.program.clone();
        let Definition::Rules(rules) = program.definition(relation(database, index)) else {
            unreachable!("it has a rule")
        };
        let mut bindings = vec![None; rules[number].variable_count];
        known.iter().for_each(|&(variable, value)| bindings[variable] = Some(value));
        action(database, &rules[number], &bindings)
    })
}

pub fn symbol(text: &str) -> Value {
    on_database(|database| database.symbols.intern(text))
}

pub fn rows(index: usize) -> Vec<Row> {
    on_database(|database| database.relations[index].iter().copied().collect())
}

pub fn insert(index: usize, row: &[Value]) {
    on_database(|database| database.relations[index].insert(Row::new(row)));
}

pub fn run_operator(index: usize) {
    on_database(|database| database.derive(relation(database, index)));
}

pub fn passes(place: Place, position: usize, known: Known) -> bool {
    in_rule(
        place,
        known,
        |database, rule, bindings| matches!(&rule.body[position], Step::Test(test) if database.passes(test, bindings)),
    )
}

pub fn value_of_step(place: Place, position: usize, known: Known) -> Option<Value> {
    in_rule(place, known, |database, rule, bindings| match &rule.body[position] {
        Step::Bind(_, value) => database.value(value, bindings),
        Step::Aggregate(aggregate) => database.fold(aggregate, bindings),
        _ => unreachable!("no other step has a value"),
    })
}

pub fn value_of_column(place: Place, column: usize, known: Known) -> Option<Value> {
    in_rule(place, known, |database, rule, bindings| database.value(&rule.head[column], bindings))
}
