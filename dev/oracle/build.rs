//! Translates `.dl` files to `crepe!` blocks.
//!
//! crepe does the joins, the negation and the recursion. It has no aggregates or operators, so the program is cut into
//! one block for each level of those, and the naive evaluator supplies them from the blocks below.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use datalog::ir::{Atom, Definition, Expression, Reading, Rule, Step, Variable};
use datalog::{Program, RelationId, Source};
use walkdir::WalkDir;

fn main() {
    for (folder, module) in [("../../rules", "rules.rs"), ("samples", "samples.rs")] {
        println!("cargo::rerun-if-changed={folder}");
        let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
        let read = |path: &Path| Source::new(path.to_string_lossy(), fs::read_to_string(path).unwrap());
        let sources: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|end| end == "dl")).map(|path| read(&path)).collect();
        let (program, _) = Program::compile(&sources)
            .unwrap_or_else(|errors| panic!("{}: {}", sources[errors[0].span.source.0].name, errors[0].message));
        fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join(module), translate(&program)).unwrap();
    }
}

fn translate(program: &Program) -> String {
    let levels = levels(program);
    let (mut blocks, mut calls) = (String::new(), String::new());
    for level in 0..=levels.iter().copied().max().unwrap_or(0) {
        let mut rules = Vec::new();
        for (id, _) in program.relations().filter(|(id, _)| levels[id.index()] == level) {
            match program.definition(id) {
                Definition::Input => {}
                Definition::Operator(_) => calls += &format!("host::run_operator({});\n", id.index()),
                Definition::Rules(own) => rules.extend(own.iter().enumerate()),
            }
        }
        blocks += &format!("mod level{level} {{\nuse crate::host;\n{}}}\n", block(program, &rules));
        calls += &format!("level{level}::run();\n");
    }
    let sources: Vec<_> = program.sources().iter().map(|source| (&source.name, &source.text)).collect();
    format!(
        "use crate::host;\npub const SOURCES: &[(&str, &str)] = &{sources:?};\n{blocks}pub fn run() {{\n{calls}}}\n"
    )
}

/// For each relation, how many aggregates and operators lie below it, one on another.
fn levels(program: &Program) -> Vec<usize> {
    let mut levels = vec![0; program.relations().count()];
    for stratum in program.strata() {
        let reads = stratum.relations.iter().flat_map(|&id| program.definition(id).dependencies());
        let is_cut = |reading| matches!(reading, Reading::Aggregated | Reading::Operator);
        let level =
            reads.map(|read| levels[read.relation.index()] + usize::from(is_cut(read.reading))).max().unwrap_or(0);
        stratum.relations.iter().for_each(|id| levels[id.index()] = level);
    }
    levels
}

/// Each row starts with a 0, so that no relation is without columns.
fn block(program: &Program, rules: &[(usize, &Rule)]) -> String {
    let outputs: BTreeSet<RelationId> = rules.iter().map(|(_, rule)| rule.relation).collect();
    let atoms = rules.iter().flat_map(|(_, rule)| &rule.body).filter_map(|step| match step {
        Step::Scan(atom) | Step::Absent(atom) => Some(atom.relation),
        _ => None,
    });
    let (mut declarations, mut loads, mut stores) = (String::new(), String::new(), String::new());
    for id in atoms.chain(outputs.iter().copied()).collect::<BTreeSet<_>>() {
        let (index, width) = (id.index(), program.relation(id).columns.len());
        let cells = |cell: fn(usize) -> String| (0..width).map(cell).collect::<String>();
        let role = if outputs.contains(&id) { "output" } else { "input" };
        declarations += &format!("@{role} struct R{index}(u8{});\n", ", u32".repeat(width));
        if outputs.contains(&id) {
            let (position, cells) = (outputs.range(..id).count(), cells(|column| format!("row.{},", column + 1)));
            stores += &format!("for row in results.{position} {{ host::insert({index}, &[{cells}]); }}\n");
        } else {
            let cells = cells(|column| format!(", row[{column}]"));
            loads += &format!("for row in host::rows({index}) {{ runtime.extend([R{index}(0{cells})]); }}\n");
        }
    }
    let rules: String = rules.iter().map(|(number, rule)| clause(*number, rule)).collect();
    format!(
        "crepe::crepe! {{\n@input struct Unit(u8);\n{declarations}{rules}}}\n\
         pub fn run() {{\nlet mut runtime = Crepe::new();\nruntime.extend([Unit(0)]);\n{loads}let results = runtime.run();\n{stores}}}\n"
    )
}

fn clause(number: usize, rule: &Rule) -> String {
    let place = format!("({}, {number})", rule.relation.index());
    let mut bound = BTreeSet::new();
    let mut conditions = Vec::new();
    if !matches!(rule.body.first(), Some(Step::Scan(_))) {
        conditions.push("Unit(_)".to_owned());
    }
    for (position, step) in rule.body.iter().enumerate() {
        let known = known(step.variables().into_iter().filter(|variable| bound.contains(variable)));
        let outcome =
            |Variable(result)| format!("let Some(v{result}) = host::value_of_step({place}, {position}, {known})");
        conditions.push(match step {
            Step::Scan(scanned) => atom(scanned, &bound, position),
            Step::Absent(absent) => format!("!{}", atom(absent, &bound, position)),
            Step::Test(_) => format!("(host::passes({place}, {position}, {known}))"),
            Step::Bind(variable, _) => outcome(*variable),
            Step::Aggregate(aggregate) => outcome(aggregate.result),
        });
        bound.extend(step.variables());
    }
    let mut head = String::new();
    for (column, value) in rule.head.iter().enumerate() {
        if let Expression::Call(..) = value {
            let known = known(value.variables().into_iter());
            conditions.push(format!("let Some(head{column}) = host::value_of_column({place}, {column}, {known})"));
            head += &format!(", head{column}");
        } else {
            head += &format!(", {}", term(value));
        }
    }
    format!("R{}(0{head}) <- {};\n", rule.relation.index(), conditions.join(", "))
}

fn known(variables: impl Iterator<Item = Variable>) -> String {
    format!("&[{}]", variables.map(|Variable(number)| format!("({number}, v{number}),")).collect::<String>())
}

fn atom(atom: &Atom, bound: &BTreeSet<Variable>, position: usize) -> String {
    let (mut cells, mut guards) = (String::new(), String::new());
    for (column, cell) in atom.terms.iter().enumerate() {
        let cell = match cell {
            None => "_".to_owned(),
            // crepe rejects a variable that is repeated in the atom that first binds it.
            Some(Expression::Variable(new)) if !bound.contains(new) && atom.terms[..column].contains(cell) => {
                guards += &format!(", (again{position}_{column} == v{})", new.0);
                format!("again{position}_{column}")
            }
            Some(value) => term(value),
        };
        cells += &format!(", {cell}");
    }
    format!("R{}(_{cells}){guards}", atom.relation.index())
}

fn term(value: &Expression) -> String {
    match value {
        Expression::Variable(Variable(number)) => format!("v{number}"),
        Expression::Number(number) => format!("{}u32", *number as u32),
        Expression::Text(text) => format!("host::symbol({text:?})"),
        Expression::Call(..) => unreachable!("only a head holds calls"),
    }
}
