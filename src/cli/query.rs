//! `koinlint query`.

use std::io::Write;
use std::mem::ManuallyDrop;

use super::{Outcome, Target, print};
use crate::analysis::{Analysis, Derive};
use crate::query::Answer;
use crate::report::{counted, printable};

/// Answer a Datalog goal
#[derive(clap::Args)]
#[command(after_help = "`koinlint rule relations` lists what a goal can name.")]
pub struct Arguments {
    /// A rule's body. The answer has a column for each variable that does not start with `_`
    goal: String,
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Aligned columns, shortened to fit a terminal
    Table,
    /// Tab-separated, with a heading
    Tsv,
    /// An array with an object for each row
    Json,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let analysis = ask(&arguments.target, arguments.goal, false)?;
    let answer = Answer::of(&analysis)?;
    print(|out| match arguments.format {
        Format::Table => answer.write_table(super::output::columns(), out),
        Format::Tsv => answer.write_tsv(out),
        Format::Json => answer.write_json(out),
    })?;
    let count = matches!(arguments.format, Format::Table).then(|| counted(answer.rows.len(), "row"));
    for line in count.into_iter().chain(answer.hints()) {
        _ = writeln!(anstream::stderr(), "{}", printable(&line));
    }
    Ok(Outcome::Passed)
}

pub fn ask(target: &Target, goal: String, for_proofs: bool) -> anyhow::Result<ManuallyDrop<Analysis>> {
    target.analyse(|settings| {
        settings.goal = Some(goal);
        settings.derive = Derive::Only(vec!["graph_name".to_owned()]);
        settings.keep_intermediates = for_proofs;
    })
}
