//! `koinlint why`.

use std::io::Write;

use anyhow::ensure;

use super::{Outcome, Target, print};
use crate::analysis::Derive;
use crate::query::Answer;
use crate::report::{counted, printable};
use crate::rows::TypedRow;
use crate::verdict::{Places, Severity};
use crate::why::{self, part, proof::ProofWriter};

/// Say who provides a type and who needs it, or what depends on a module, a project or a class
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if it resolves, 1 if it meets an error, 2 if nothing has this name.")]
pub struct Arguments {
    /// A type (`Prices`, `Prices @eu`), a Koin module, a class that injects, or a project. With --proof, a type or a goal
    #[arg(value_name = "NAME")]
    subject: String,
    #[command(flatten)]
    target: Target,
    /// Print the derivation, down to source lines
    #[arg(long, conflicts_with = "format")]
    proof: bool,
    /// List every lookup, or prove every answer
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    /// An array with an object for each qualifier of the type, or else for each module, project or class
    Json,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    match (arguments.proof, arguments.subject.contains('(')) {
        (true, true) => prove_goal(&arguments),
        (true, false) => prove_type(&arguments),
        (false, is_goal) => {
            ensure!(!is_goal, "this is no class name; `why --proof` and `query` take a goal");
            tell(&arguments)
        }
    }
}

fn tell(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let relations = why::RELATIONS.map(|relation| relation.name().to_owned()).into();
    let mut analysis = arguments.target.analyse(|settings| {
        settings.derive = Derive::Verdict(relations);
        settings.workspace.details = true;
    })?;
    let ((keys, detour), parts) =
        (why::keys_named(&analysis, &arguments.subject), part::named(&analysis, &arguments.subject));
    ensure!(!keys.is_empty() || !parts.is_empty(), why::unknown_name(&analysis, &arguments.subject));
    detour.iter().for_each(|text| note(text));

    let (stories, reports) = (why::stories(&mut analysis, &keys)?, part::reports(&mut analysis, parts)?);
    print(|out| match arguments.format {
        Format::Human => {
            stories.iter().try_for_each(|story| why::write(&analysis, story, arguments.all, out))?;
            reports.iter().try_for_each(|report| why::write_part(&Places::new(&analysis), report, arguments.all, out))
        }
        Format::Json if stories.is_empty() => writeln!(out, "{}", serde_json::to_string(&reports)?),
        Format::Json => writeln!(out, "{}", serde_json::to_string(&stories)?),
    })?;
    let fails = stories.iter().flat_map(|story| &story.failures).any(|it| it.finding.severity == Severity::Error);
    Ok(if fails { Outcome::Failed } else { Outcome::Passed })
}

fn prove_goal(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let analysis = super::query::ask(&arguments.target, arguments.subject.clone(), true)?;
    let answer = Answer::of(&analysis)?;
    let hints: String = answer.hints().iter().map(|hint| format!("; {hint}")).collect();
    ensure!(!answer.rows.is_empty(), "the goal does not hold, so it has no proof{hints}");
    prove(&answer, ProofWriter::new(Places::new(&analysis)), arguments.all)?;
    Ok(Outcome::Passed)
}

/// Proves that each of the type's keys is missing, and that it is visible, as far as either holds.
fn prove_type(arguments: &Arguments) -> anyhow::Result<Outcome> {
    let analysis = arguments.target.analyse(|settings| {
        settings.derive = Derive::Only(["graph_name", "missing", "visible"].map(str::to_owned).into());
        settings.keep_intermediates = true;
    })?;
    let (keys, detour) = why::required_keys(&analysis, &arguments.subject)?;
    detour.iter().for_each(|text| note(text));
    let db = analysis.db();
    let answers = keys.iter().flat_map(|&key| {
        let missing = db.missing().with_key(key).map(TypedRow::encode);
        let visible = db.visible().with_key(key).map(TypedRow::encode);
        [Answer::of_rows(&analysis, db.missing().id(), missing), Answer::of_rows(&analysis, db.visible().id(), visible)]
    });
    let answers: Vec<_> = answers.filter(|answer| !answer.rows.is_empty()).collect();
    ensure!(!answers.is_empty(), "no application has or certainly lacks `{}`, so there is no proof", arguments.subject);
    answers.iter().try_for_each(|answer| prove(answer, ProofWriter::new(Places::new(&analysis)), arguments.all))?;
    Ok(Outcome::Passed)
}

fn prove(answer: &Answer, mut writer: ProofWriter, all: bool) -> anyhow::Result<()> {
    let shown = if all { answer.rows.len() } else { 1 };
    print(|out| answer.rows.values().take(shown).try_for_each(|row| writer.write(answer.goal, row, out)))?;
    if answer.rows.len() > shown {
        note(&format!("this is the first of {} (--all proves each)", counted(answer.rows.len(), "answer")));
    }
    Ok(())
}

fn note(text: &str) {
    _ = writeln!(anstream::stderr(), "note: {}", printable(text));
}
