//! Where a run's time went, and which rules made the most rows.

use std::io::{self, Write};

use super::{Subject, with_commas};

pub fn write_phases(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    for (phase, time) in subject.analysis.work.phases.iter().chain([&("total", subject.elapsed)]) {
        writeln!(out, "{:>10.1} ms  {phase}", time.as_secs_f64() * 1000.0)?;
    }
    Ok(())
}

pub fn write(subject: &Subject, out: &mut dyn Write) -> io::Result<()> {
    write_phases(subject, out)?;
    let analysis = subject.analysis;
    let program = &analysis.rules().program;
    let counts = analysis.derivation.engine.row_counts().into_iter().map(|(id, rows)| (program.relation(id), rows));
    let (facts, mut derived): (Vec<_>, Vec<_>) = counts.filter(|count| count.1 > 0).partition(|count| count.0.is_input);
    derived.sort_by_key(|(relation, rows)| (std::cmp::Reverse(*rows), &relation.name));

    let definitions = subject.verdict.summary.definitions.max(1);
    let total = |counts: &[(_, usize)]| counts.iter().map(|count| count.1).sum::<usize>();
    let totals = [("all facts", total(&facts)), ("all derived rows", total(&derived))];
    writeln!(out, "\n{:>10}  {:>14}", "rows", "per definition")?;
    for (name, rows) in totals.into_iter().chain(derived.iter().map(|(relation, rows)| (relation.name.as_str(), *rows)))
    {
        writeln!(out, "{:>10}  {:>14.2}  {name}", with_commas(rows), rows as f64 / definitions as f64)?;
    }
    Ok(())
}
