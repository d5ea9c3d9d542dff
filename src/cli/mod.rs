//! The command line. A command is one file with `Arguments` and `run`, and one line in `commands!`.

mod apps;
mod baseline;
mod check;
mod completions;
mod diff;
mod examples;
mod explain;
mod facts;
mod fix;
mod generate;
mod graph;
mod hints;
mod lsp;
mod output;
mod progress;
mod query;
mod rewrite;
mod rule;
mod stale;
mod target;
mod watch;
mod why;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

pub use output::{print, print_error};
pub use target::Target;

/// How a command that did its job ends. One that could not gives an error, and the exit status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed = 0,
    Failed = 1,
}

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        /// Checks Koin dependency graphs from source, with no build.
        #[derive(Parser)]
        #[command(name = "koinlint", version)]
        enum Command {
            $($variant($module::Arguments),)*
        }

        impl Command {
            fn run(self) -> anyhow::Result<Outcome> {
                match self {
                    $(Self::$variant(arguments) => $module::run(arguments),)*
                }
            }
        }
    };
}

commands! {
    Check => check,
    Diff => diff,
    Baseline => baseline,
    Watch => watch,
    Lsp => lsp,
    Why => why,
    Graph => graph,
    Query => query,
    Rule => rule,
    Apps => apps,
    Explain => explain,
    Facts => facts,
    Hints => hints,
    Generate => generate,
    Rewrite => rewrite,
    Completions => completions,
}

fn command() -> clap::Command {
    examples::add_to(Command::command())
}

pub fn run() -> ExitCode {
    match Command::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit()).run() {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            print_error(&error);
            ExitCode::from(2)
        }
    }
}
