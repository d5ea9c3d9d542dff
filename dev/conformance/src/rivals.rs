//! How many of the same programs koinlint, Koin's compiler plugin and Koin's `verify()` each judge rightly.

use anyhow::Result;

use crate::compile::Plugin;
use crate::fixtures::{self, Fixture};
use crate::koinlint::{Koinlint, Severity};
use crate::toolchain::Toolchain;

const JUDGES: [&str; 3] = ["koinlint", "Compiler plugin", "`verify()`"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Judgement {
    Passes,
    Warns,
    Refuses,
}

struct Judged {
    faulty: bool,
    judgements: [Judgement; JUDGES.len()],
}

impl Judgement {
    fn of(refuses: bool, warns: bool) -> Self {
        match (refuses, warns) {
            (true, _) => Self::Refuses,
            (false, true) => Self::Warns,
            (false, false) => Self::Passes,
        }
    }
}

/// A Markdown table. A program is faulty if its `main` throws on real Koin.
pub fn table(toolchain: &Toolchain, koinlint: &Koinlint, fixtures: &[Fixture]) -> Result<String> {
    let judged = judge(toolchain, koinlint, fixtures)?;
    let faulty = judged.iter().filter(|program| program.faulty).count();
    let mut text = format!(
        "| | Of {faulty} faulty: refused | only warned of | passed | Of {} correct: refused | warned of |\n{}|\n",
        judged.len() - faulty,
        "| --- ".repeat(6),
    );
    let columns = [
        (true, Judgement::Refuses),
        (true, Judgement::Warns),
        (true, Judgement::Passes),
        (false, Judgement::Refuses),
        (false, Judgement::Warns),
    ];
    for (judge, name) in JUDGES.iter().enumerate() {
        let count = |column| judged.iter().filter(|one| (one.faulty, one.judgements[judge]) == column).count();
        text += &format!("| {name} | {} |\n", columns.map(|column| count(column).to_string()).join(" | "));
    }
    Ok(text)
}

fn judge(toolchain: &Toolchain, koinlint: &Koinlint, fixtures: &[Fixture]) -> Result<Vec<Judged>> {
    let checked = fixtures.iter().map(|fixture| fixture.compilation(toolchain, Plugin::Checking));
    let checked = toolchain.compile_all(&checked.collect::<Result<Vec<_>>>()?)?;
    let mut judged = Vec::new();
    for ((fixture, outcome), plugin) in fixtures.iter().zip(fixtures::run(toolchain, fixtures)?).zip(checked) {
        let (outcome, verdict) = (outcome?, koinlint.check_sources(&fixture.sources)?);
        let reports = |severity| verdict.findings.iter().any(|finding| finding.severity == severity);
        let judgements = [
            Judgement::of(reports(Severity::Error), reports(Severity::Warning)),
            Judgement::of(!plugin.succeeded, plugin.messages.contains("[KOIN-")),
            Judgement::of(outcome.fails_verify, false),
        ];
        judged.push(Judged { faulty: !outcome.thrown.is_empty(), judgements });
    }
    Ok(judged)
}
