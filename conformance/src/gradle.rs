//! Builds and runs the Gradle plugin's sample with real Gradle, and breaks it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::koinlint::{Koinlint, Severity, Verdict};
use crate::toolchain::{SUITE_FOLDER, Toolchain};

const PRICING: &str = "pricing/src/main/kotlin/shop/pricing/Prices.kt";
const BINDING: &str = "single { Prices(get()) }";
const JVM: &str = "-Dorg.gradle.jvmargs=-Xmx2g -XX:MaxMetaspaceSize=1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
                   -XX:ReservedCodeCacheSize=256m";

/// A copy of the sample, whose daemon is stopped with it.
struct Sample {
    gradle: PathBuf,
    folder: PathBuf,
    koinlint: PathBuf,
}

pub fn run_sample(toolchain: &Toolchain, koinlint: &Koinlint, gradle: &Path) -> Result<()> {
    let copy = toolchain.folder_for("gradle", ())?.join("gradle-plugin");
    copy_folder(&Path::new(SUITE_FOLDER).with_file_name("gradle-plugin"), &copy)?;
    let gradle = if gradle.exists() { gradle.canonicalize()? } else { gradle.to_owned() };
    let sample = Sample { gradle, folder: copy.join("sample"), koinlint: koinlint.0.canonicalize()? };
    // A build that was left from an earlier run would be up to date, and say nothing.
    _ = fs::remove_dir_all(sample.folder.join("app/build"));
    let tasks = ["check", ":app:run", ":gradle-plugin:check"];
    sample.expect(&tasks, true, &["Total: 42", "3 of 3 lookups resolved"])?;
    let unchanged = [":app:koinlintCheck", ":app:koinlintGenerate", ":pricing:koinlintHints", ":app:compileKotlin"];
    let unchanged = unchanged.map(|task| format!("{task} UP-TO-DATE"));
    let said: Vec<_> = unchanged.iter().map(String::as_str).chain(["Reusing configuration cache"]).collect();
    sample.expect(&tasks, true, &said)?;
    sample.check_against_jars(koinlint)?;

    let pricing = sample.folder.join(PRICING);
    fs::write(&pricing, fs::read_to_string(&pricing)?.replace(BINDING, ""))?;
    sample.expect(
        &tasks,
        false,
        &["error[missing-binding]", "`Prices`", "Checkout.kt", ":app:koinlintCheck FAILED"],
    )?;
    println!("Gradle builds and runs the sample, redoes nothing, and fails without a binding");
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    let is_source =
        |entry: &walkdir::DirEntry| !["build", ".gradle", ".kotlin"].iter().any(|it| entry.file_name() == *it);
    for entry in WalkDir::new(from).into_iter().filter_entry(is_source) {
        let path = entry?.into_path();
        let target = to.join(path.strip_prefix(from)?);
        if path.is_dir() { fs::create_dir_all(target)? } else { fs::copy(&path, target).map(drop)? }
    }
    Ok(())
}

impl Sample {
    /// Its daemon is registered apart, so that stopping it stops no other.
    fn command(&self) -> Command {
        let mut command = Command::new(&self.gradle);
        let registry = format!("-Dorg.gradle.daemon.registry.base={}", self.folder.join(".gradle/daemon").display());
        command.current_dir(&self.folder).args([JVM, &registry, "--console=plain"]);
        command
    }

    fn expect(&self, tasks: &[&str], succeeds: bool, texts: &[&str]) -> Result<()> {
        let mut command = self.command();
        command.arg(format!("-Pkoinlint.executable={}", self.koinlint.display())).args(tasks);
        let output = command.output().with_context(|| format!("cannot run {}", self.gradle.display()))?;
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() == succeeds, "Gradle ended with {}:\n{said}", output.status);
        texts.iter().try_for_each(|text| {
            said.contains(text).then_some(()).with_context(|| format!("Gradle did not say `{text}`:\n{said}"))
        })
    }

    /// The application alone is whole with its libraries' JARs, and lacks something with one less.
    fn check_against_jars(&self, koinlint: &Koinlint) -> Result<()> {
        let application = tempfile::tempdir()?;
        copy_folder(&self.folder.join("app/src"), application.path())?;
        let jars = ["pricing", "checkout"].map(|name| self.folder.join(format!("{name}/build/libs/{name}.jar")));
        let whole = koinlint.check_against(application.path(), &jars)?;
        let has_error = |verdict: &Verdict| verdict.findings.iter().any(|it| it.severity == Severity::Error);
        // Okio is not on this class path, so only a lookup in `pricing` may be unknown.
        let is_judged = whole.unknown.iter().all(|unknown| unknown.file.ends_with(PRICING));
        ensure!(!has_error(&whole) && is_judged, "against the JARs: {whole:?}");
        let partial = koinlint.check_against(application.path(), &jars[..1])?;
        ensure!(has_error(&partial), "nothing is amiss without a JAR");
        Ok(())
    }
}

impl Drop for Sample {
    fn drop(&mut self) {
        _ = self.command().arg("--stop").output();
    }
}
