//! The Markdown table. A row is printed as soon as it is measured.

use std::fmt::{self, Display};

#[derive(Clone, Copy)]
pub enum Goal {
    AtLeast(f64),
    AtMost(f64),
    /// The row is there for scale.
    None,
}

/// A number that was measured, with its unit, and what it should be.
pub struct Figure(pub f64, pub &'static str, pub Goal);

impl Figure {
    fn is_met(&self) -> Option<bool> {
        match self.2 {
            Goal::AtLeast(goal) => Some(self.0 >= goal),
            Goal::AtMost(goal) => Some(self.0 <= goal),
            Goal::None => None,
        }
    }

    fn goal(&self) -> Option<String> {
        match self.2 {
            Goal::AtLeast(goal) => Some(format!("≥ {goal}")),
            Goal::AtMost(goal) => Some(format!("≤ {goal}")),
            Goal::None => None,
        }
    }
}

impl Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let decimals = if self.0 < 20.0 { 2 } else { 0 };
        write!(out, "{:.decimals$}{}", self.0, self.1)
    }
}

pub fn print_header() {
    println!("| Measure | koinlint | Beside | Result | Goal | Met |\n{}|", "| --- ".repeat(6));
}

pub fn print_row(measure: impl Display, ours: impl Display, beside: impl Display, figures: &[Figure]) {
    let results: Vec<_> = figures.iter().map(Figure::to_string).collect();
    let goals: Vec<_> = figures.iter().filter_map(Figure::goal).collect();
    let is_met = figures.iter().filter_map(Figure::is_met).reduce(|one, other| one && other);
    let met = is_met.map_or("", |is_met| if is_met { "yes" } else { "**no**" });
    println!("| {measure} | {ours} | {beside} | {} | {} | {met} |", results.join("; "), goals.join("; "));
}

pub fn print_failure(measure: impl Display, error: &anyhow::Error) {
    eprintln!("{measure}: {error:#}");
    println!("| {measure} | not measured: see standard error | | | | **no** |");
}
