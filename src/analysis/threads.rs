//! The threads that analyse, whose stacks are large because the interpreter recurses as deep as the code nests.

use std::sync::OnceLock;

use extractor::STACK_SIZE;

/// Only the first call in a process has an effect.
pub fn start_threads(jobs: Option<usize>) -> anyhow::Result<()> {
    static STARTED: OnceLock<Result<(), String>> = OnceLock::new();
    let started = STARTED.get_or_init(|| {
        let wanted = jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(wanted.min(most_threads())).stack_size(STACK_SIZE);
        // An error without a source only says that the pool exists already.
        let cause = |error: rayon::ThreadPoolBuildError| std::error::Error::source(&error).map(ToString::to_string);
        pool.build_global().err().and_then(cause).map_or(Ok(()), Err)
    });
    started.clone().map_err(|cause| anyhow::anyhow!("cannot start the threads: {cause}; give a smaller `--jobs`"))
}

/// A cap on memory counts a whole stack, used or not. Stacks get at most a quarter of it.
fn most_threads() -> usize {
    #[cfg(target_os = "linux")]
    let caps = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|it| it.get_soft().unwrap_or(u64::MAX));
    #[cfg(not(target_os = "linux"))]
    let caps = [u64::MAX];
    let cap = caps.into_iter().fold(usize::MAX as u64, u64::min) as usize;
    (cap / 4 / STACK_SIZE).max(1)
}
