//! `koinlint lsp`.

use super::{Outcome, Target};

/// Serve the Language Server Protocol on standard input and output
#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.help("The folder to serve, if the editor names none")))]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Many editors pass this, and there is no other way to serve
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub fn run(Arguments { target, .. }: Arguments) -> anyhow::Result<Outcome> {
    let was_shut_down = crate::lsp::serve(target)?;
    Ok(if was_shut_down { Outcome::Passed } else { Outcome::Failed })
}
