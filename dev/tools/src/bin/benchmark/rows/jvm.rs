//! The peers that need a JVM: the compiler with Koin's plugin, cold and warm, and `verify()`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use koinlint_conformance::compile::{Compilation, Plugin};
use koinlint_conformance::toolchain::{NEWEST_KOIN, Toolchain, java, joined, succeed};

use super::Bench;
use crate::generated::Build;
use crate::live::session::Session;
use crate::sources::{save_all, scratch_folder};
use crate::stopwatch::{self, Cost, percentile, spelled};
use crate::table::{Figure, Goal, print_row};

const COMPILER: &str = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler";
/// The daemon's first builds are slow, and do not count.
const WARM_UP_EDITS: usize = 4;

impl Bench {
    pub(super) fn beside_compiler(&self) -> Result<()> {
        let toolchain = Toolchain::find()?;
        for build in self.compiled.iter().map(|&size| Build::annotated(size)) {
            let (subject, scratch) = (self.generate(build)?, scratch_folder()?);
            let compiler = compile(&toolchain, build, scratch.path())?;
            let verification = verification(&toolchain, scratch.path().join("classes"))?;
            // The compiler has the machine to itself, so koinlint does too. Straight after a JVM, memory is slower to get.
            let [ours] = self.side_by_side([self.command(&["check"], &subject)])?;
            let [in_turns, verify] = self.side_by_side([self.command(&["check"], &subject), verification])?;
            let figures = [
                Figure(compiler.times(ours), "× as fast", Goal::AtLeast(300.0)),
                Figure(compiler.megabytes() / ours.megabytes(), "× less memory", Goal::AtLeast(10.0)),
            ];
            let name = format!("Cold check, {build}");
            print_row(&name, ours, format!("cold compiler with the plugin: {compiler}"), &figures);
            let figure = Figure(verify.times(in_turns), "× as fast", Goal::None);
            print_row(&name, in_turns, format!("`verify()`, once compiled: {verify}"), &[figure]);
        }
        Ok(())
    }

    pub(super) fn beside_daemon(&self) -> Result<()> {
        let build = Build::annotated(*self.compiled.first().context("--compiled is empty")?);
        let edits: Vec<_> = (0..WARM_UP_EDITS + self.runs.get()).map(|step| build.edit(step)).collect();
        let median = |times: Vec<Duration>| percentile(times[WARM_UP_EDITS..].to_vec(), 50);

        let subject = self.generate(build)?;
        let session = Session::start(&self.koinlint, &subject.folder)?;
        let ours = median(edits.iter().map(|edit| session.time(edit)).collect::<Result<_>>()?);
        drop(session);

        let subject = self.generate(build)?;
        let daemon = Daemon { gradle: &self.gradle, folder: &subject.folder };
        daemon.build()?;
        let builds = edits.iter().map(|edit| save_all(daemon.folder, edit).and_then(|()| daemon.build()));
        let theirs = median(builds.collect::<Result<_>>()?);

        let figure = Figure(theirs.div_duration_f64(ours), "× as fast", Goal::AtLeast(200.0));
        let beside = format!("warm Gradle daemon: {}", spelled(theirs));
        print_row(format!("One edit in `watch`, {build}"), spelled(ours), beside, &[figure]);
        Ok(())
    }
}

/// All projects in one compilation, which is the compiler's cheapest way, on a JVM with its default settings.
fn compile(toolchain: &Toolchain, build: Build, folder: &Path) -> Result<Cost> {
    let mut sources = build.sources();
    sources.retain(|path, _| path.ends_with(".kt"));
    save_all(&folder.join("sources"), &sources)?;
    let compilation = Compilation::new(Vec::new(), toolchain.koin(NEWEST_KOIN)?, Plugin::Checking);
    let mut compiler = Command::new("java");
    compiler.args(["-Xmx4g", "-cp"]).arg(joined(&toolchain.jars("compiler", NEWEST_KOIN)?)?).arg(COMPILER);
    let run = stopwatch::run(compiler.args(toolchain.arguments(&compilation, folder)?))?;
    ensure!(run.succeeded, "the compiler refused {build}:\n{}", run.errors);
    Ok(run.cost)
}

/// A command that has been seen to pass.
fn verification(toolchain: &Toolchain, classes: PathBuf) -> Result<Command> {
    let mut class_path = toolchain.koin(NEWEST_KOIN)?;
    class_path.extend([toolchain.compile(Compilation::of_driver(&["Verify.kt"], class_path.clone())?)?, classes]);
    let mut command = java(&class_path, "koinlint.driver.VerifyKt")?;
    succeed(command.arg("app0.MainKt"))?;
    Ok(command)
}

/// Has a registry of its own, so that stopping it leaves the user's other daemons alone.
struct Daemon<'a> {
    gradle: &'a Path,
    folder: &'a Path,
}

impl Daemon<'_> {
    fn run(&self, argument: &str) -> Result<()> {
        let registry = format!("-Dorg.gradle.daemon.registry.base={}", self.folder.join(".daemon").display());
        succeed(Command::new(self.gradle).arg("--project-dir").arg(self.folder).args([&registry, argument]))
    }

    fn build(&self) -> Result<Duration> {
        let start = Instant::now();
        self.run(":app0:compileKotlin")?;
        Ok(start.elapsed())
    }
}

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        _ = self.run("--stop");
    }
}
