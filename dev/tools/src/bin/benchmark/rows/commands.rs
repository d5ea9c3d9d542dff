//! Every command and format beside `check`. A row shows the input on which the command fares worst.

use anyhow::{Context, Result, ensure};

use super::{Bench, Subject};
use crate::generated::Build;
use crate::sources::scratch_folder;
use crate::stopwatch::{self, Cost};
use crate::table::{Figure, Goal, print_failure, print_row};

const NEAR_CHECK: Goal = Goal::AtMost(1.5);
/// `TYPE`, `GOAL` and `OUT` stand for a provided class, a query and a new path.
const COMMANDS: [(&str, Goal); 17] = [
    ("check --format json", NEAR_CHECK),
    ("check --format sarif", NEAR_CHECK),
    ("check --format checkstyle", NEAR_CHECK),
    ("check --format github", NEAR_CHECK),
    ("check --format gitlab", NEAR_CHECK),
    ("check --format html", NEAR_CHECK),
    ("why TYPE", NEAR_CHECK),
    ("query GOAL", NEAR_CHECK),
    ("graph --format dot", NEAR_CHECK),
    ("graph --format mermaid", NEAR_CHECK),
    ("graph --format json", NEAR_CHECK),
    ("graph --format html", NEAR_CHECK),
    ("facts --out OUT", NEAR_CHECK),
    ("apps", Goal::None),
    ("hints --out OUT", Goal::None),
    ("generate --out OUT", Goal::None),
    ("rewrite", Goal::None),
];
const GOAL: &str = "definition(d, \"single\"), in_project(d, project)";

struct Sample<'a> {
    subject: &'a Subject,
    cost: Cost,
    check: Cost,
}

impl Bench {
    pub(super) fn commands(&self) -> Result<()> {
        let mut subjects = self.checkouts()?;
        subjects.push(self.generate(Build::annotated(self.largest / 100))?);
        let classes = subjects.iter().map(|subject| self.provided_class(subject)).collect::<Result<Vec<_>>>()?;
        let mut failures = 0;
        for (line, goal) in COMMANDS {
            let samples = subjects.iter().zip(&classes).map(|(subject, class)| self.sample(line, subject, class));
            match samples.collect::<Result<Vec<_>>>() {
                Ok(samples) => print_worst(line, &samples, goal),
                Err(error) => {
                    print_failure(format_args!("`{line}`"), &error);
                    failures += 1;
                }
            }
        }
        ensure!(failures == 0, "{failures} commands failed");
        Ok(())
    }

    fn sample<'a>(&self, line: &str, subject: &'a Subject, class: &str) -> Result<Sample<'a>> {
        let scratch = scratch_folder()?;
        let out = scratch.path().join("out").display().to_string();
        let words = line.split(' ').map(|word| match word {
            "TYPE" => class,
            "GOAL" => GOAL,
            "OUT" => &out,
            _ => word,
        });
        let commands = [self.command(&words.collect::<Vec<_>>(), subject), self.command(&["check"], subject)];
        let [cost, check] = self.side_by_side(commands)?;
        Ok(Sample { subject, cost, check })
    }

    fn provided_class(&self, subject: &Subject) -> Result<String> {
        let answer = stopwatch::run(&self.command(&["query", "provides_type(_, class)"], subject))?.output;
        let class = answer.lines().nth(answer.lines().count() / 2);
        Ok(class.with_context(|| format!("{} provides nothing", subject.name))?.to_owned())
    }
}

fn print_worst(line: &str, samples: &[Sample], goal: Goal) {
    let ratio = |sample: &Sample| sample.cost.times(sample.check);
    if let Some(worst) = samples.iter().max_by(|one, other| ratio(one).total_cmp(&ratio(other))) {
        let figure = Figure(ratio(worst), "× the time", goal);
        print_row(
            format!("`{line}`, {}", worst.subject.name),
            worst.cost,
            format!("`check`: {}", worst.check),
            &[figure],
        );
    }
}
