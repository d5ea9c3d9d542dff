//! `koinlint completions`.

use clap_complete::Shell;

use super::{Outcome, command, print};

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments) -> anyhow::Result<Outcome> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "koinlint", &mut script);
    print(|out| out.write_all(&script))?;
    Ok(Outcome::Passed)
}
