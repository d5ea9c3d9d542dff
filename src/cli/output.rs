//! Standard output and error. Colours pass only to a terminal, and obey `NO_COLOR` and `CLICOLOR_FORCE`.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice, StripStream};
use anstyle::AnsiColor;
use anyhow::Context;

use crate::report::{RuleMistakes, printable};

/// Writes a result. Gives false, and no error, if the reader has left, as `head` does.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<bool> {
    // Dropping colours cuts the text into small pieces, and the standard output would write each line by itself.
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => {
            print_to(StripStream::new(Box::new(BufWriter::new(io::stdout())) as Box<dyn Write>), write)
        }
        _ => print_to(anstream::stdout().lock(), write),
    }
}

/// As [`print`], for a result with no colours, which is then not searched for any.
pub fn print_plain(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<bool> {
    print_to(io::stdout().lock(), write)
}

fn print_to(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<bool> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        result => result.map(|()| true).context("cannot write the output"),
    }
}

pub fn print_error(error: &anyhow::Error) {
    let (mut out, style) = (anstream::stderr(), AnsiColor::Red.on_default().bold());
    // There is nowhere left to report a failure to write here.
    _ = match error.downcast_ref::<RuleMistakes>() {
        Some(mistakes) => writeln!(out, "{mistakes}"),
        None => format!("{error:#}")
            .lines()
            .try_for_each(|line| writeln!(out, "{style}error{style:#}: {}", printable(line))),
    };
}

/// The characters that fit a line: `COLUMNS`, or else the width of the terminal if standard output is one.
pub fn columns() -> Option<usize> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    asked.or_else(|| Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into()))
}

/// The same for the lines that fit the screen, with `LINES`.
pub fn lines() -> Option<usize> {
    let asked = std::env::var("LINES").ok().and_then(|lines| lines.parse().ok());
    asked.or_else(|| Some(terminal_size::terminal_size_of(std::io::stdout())?.1.0.into()))
}
