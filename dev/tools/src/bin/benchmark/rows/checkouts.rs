//! Real repositories: beside `grep`, and on two cores.

use std::process::Command;

use anyhow::{Result, ensure};

use super::Bench;
use crate::stopwatch::{self, Cost};
use crate::table::{Figure, Goal, print_row};

impl Bench {
    pub(super) fn beside_grep(&self) -> Result<()> {
        let row = |name: &str, ours: Cost, grep: Cost, goal| {
            let figure = Figure(ours.times(grep), "× the time", goal);
            print_row(format!("Cold check, {name}"), ours, format!("`grep -rc koin`: {grep}"), &[figure]);
        };
        let mut sums = [Cost::default(); 2];
        for subject in self.checkouts()? {
            let mut grep = Command::new("grep");
            grep.args(["-rc", "--exclude-dir=.git", "koin"]).arg(&subject.folder);
            let [ours, grep] = self.side_by_side([self.command(&["check"], &subject), grep])?;
            row(&subject.name, ours, grep, Goal::None);
            sums = [sums[0].then(ours), sums[1].then(grep)];
        }
        if !self.checkouts.is_empty() {
            row("the checkouts together", sums[0], sums[1], Goal::AtMost(2.0));
        }
        Ok(())
    }

    pub(super) fn on_two_cores(&self) -> Result<()> {
        for subject in self.checkouts()? {
            let commands =
                ["1", "2"].map(|jobs| self.command(&["check", "--format", "json", "--jobs", jobs], &subject));
            let is_same = stopwatch::run(&commands[0])?.output == stopwatch::run(&commands[1])?.output;
            ensure!(is_same, "{} has another verdict on two cores", subject.name);
            let [one, two] = self.side_by_side(commands)?;
            let figure = Figure(one.times(two), "× as fast, same output", Goal::AtLeast(1.5));
            print_row(format!("`--jobs 2`, {}", subject.name), two, format!("`--jobs 1`: {one}"), &[figure]);
        }
        Ok(())
    }
}
