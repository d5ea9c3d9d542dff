//! A sign of life on a terminal, once a run has taken a second.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const SILENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

pub fn with_progress<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, done) = mpsc::channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let (start, mut line, mut wait) = (Instant::now(), String::new(), SILENCE);
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                (line, wait) = (format!("{activity}… {:.1} s", start.elapsed().as_secs_f64()), TICK);
                _ = write!(io::stderr(), "\r{line}");
            }
            if !line.is_empty() {
                _ = write!(io::stderr(), "\r{:1$}\r", "", line.len());
            }
        });
        let _stops_when_dropped = running;
        work()
    })
}
