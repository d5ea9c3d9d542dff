//! `koinlint lsp`.

use std::path::Path;

use super::{Outcome, Target};
use crate::live::LoadSettings;

/// Serve the Language Server Protocol on standard input and output
#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.help("The folder to serve, if the editor names none")))]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Many editors pass this, and there is no other way to serve
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
    /// Some editors pass this. The server ends with its input, so it need not watch the editor's process
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<u32>,
}

pub fn run(Arguments { target, .. }: Arguments) -> anyhow::Result<Outcome> {
    let default_folder = target.path.clone();
    let configure = move |folder: &Path| {
        let mut target = target.clone();
        target.path = folder.to_owned();
        Ok((target.root()?, Box::new(move |root: &_| target.settings(root)) as LoadSettings))
    };
    let was_shut_down = crate::lsp::serve(&default_folder, Box::new(configure))?;
    Ok(if was_shut_down { Outcome::Passed } else { Outcome::Failed })
}
