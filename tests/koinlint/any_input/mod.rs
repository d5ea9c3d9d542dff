//! No input makes koinlint crash, hang, lose data, cry wolf or pass in silence. `docs/input-limits.md` has the limits.

mod configuration;
#[cfg(target_os = "linux")]
mod disk;
mod mutants;
#[cfg(target_os = "linux")]
mod outputs;
mod sources;
mod texts;

use std::process::Command;

use crate::project::{Project, Run};

/// Processor time, unlike wall time, does not depend on the machine's load. A run that is killed fails its test.
const CAPS: &str = "ulimit -t 120; ulimit -d 4000000";

fn run_after(shell: &str, project: &Project, arguments: &[&str]) -> Run {
    if cfg!(not(target_os = "linux")) {
        return project.run(arguments);
    }
    let mut command = Command::new("sh");
    command.args(["-ec", &format!("{CAPS}; {shell}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_koinlint")]);
    Run::of(command.args(arguments).current_dir(&project.folder))
}

fn check(project: &Project) -> Run {
    run_after(":", project, &["check", "--format", "json", "--jobs", "1"])
}

/// Each finding's check and type.
#[track_caller]
fn findings(run: &Run) -> Vec<String> {
    let verdict = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no verdict: {}", run.stderr));
    crate::project::findings(&verdict)
}
