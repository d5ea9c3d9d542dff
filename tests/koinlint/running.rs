//! A process that stays open, and what it writes.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Ends the process when it is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Stream<T>(Receiver<T>);

impl<T: Send + std::fmt::Debug + 'static> Stream<T> {
    pub fn new(items: impl Iterator<Item = T> + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || items.for_each(|item| _ = sender.send(item)));
        Self(receiver)
    }

    #[track_caller]
    pub fn next(&self) -> T {
        self.until(|_| true)
    }

    /// Skips to the first item that is wanted.
    #[track_caller]
    pub fn until(&self, is_wanted: impl Fn(&T) -> bool) -> T {
        let mut skipped = Vec::new();
        loop {
            match self.0.recv_timeout(PATIENCE) {
                Ok(item) if is_wanted(&item) => return item,
                Ok(item) => skipped.push(item),
                Err(error) => panic!("{error}, after {skipped:#?}"),
            }
        }
    }
}

pub fn lines(source: Option<impl Read + Send + 'static>) -> Stream<String> {
    Stream::new(BufReader::new(source.unwrap()).lines().map_while(Result::ok))
}
