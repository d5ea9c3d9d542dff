//! Java, the JARs that `pom.xml` names, and the folders in which work is remembered.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

pub const NEWEST_KOIN: &str = "4.2.2";
pub const SUITE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

pub type ClassPath = Vec<PathBuf>;

pub struct Toolchain {
    cache: PathBuf,
    pom: String,
}

impl Toolchain {
    /// Fails, and says what to install, if Java or Maven is absent.
    pub fn find() -> Result<Self> {
        for (program, name) in [("java", "a JDK, 17 or later"), ("mvn", "Maven")] {
            let path = env::var_os("PATH").unwrap_or_default();
            let found = env::split_paths(&path).any(|folder| folder.join(program).is_file());
            ensure!(found, "the conformance suite needs {name}, and `{program}` is not on the PATH");
        }
        let suite = Path::new(SUITE_FOLDER);
        let pom = fs::read_to_string(suite.join("pom.xml"))?;
        Ok(Self { cache: repository().join("target").join("conformance"), pom })
    }

    /// A folder that belongs to this input and to the versions in `pom.xml`, and that may hold an earlier result.
    pub fn folder_for(&self, kind: &str, input: impl Hash) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (&self.pom, input).hash(&mut hasher);
        let folder = self.cache.join(kind).join(format!("{:016x}", hasher.finish()));
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// The JARs of some of the profiles in `pom.xml`.
    pub fn jars(&self, profiles: &str, koin: &str) -> Result<ClassPath> {
        let options = [format!("-P{profiles}"), format!("-Dkoin.version={koin}")];
        resolve(&self.folder_for("jars", (profiles, koin))?, &options)
    }

    /// Some release of the compiler plugin.
    pub fn plugin(&self, version: &str) -> Result<ClassPath> {
        resolve(&self.folder_for("plugin", version)?, &["-Pplugin".into(), format!("-Dplugin.version={version}")])
    }

    /// The files of these artifacts, without their dependencies. Each is `group:artifact:version:packaging`.
    pub fn artifacts(&self, coordinates: &[String]) -> Result<ClassPath> {
        const ALONE: &str =
            "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>";
        let mut dependencies = String::new();
        for artifact in coordinates {
            let parts = ["groupId", "artifactId", "version", "type"].into_iter().zip(artifact.split(':'));
            let parts: String = parts.map(|(tag, text)| format!("<{tag}>{text}</{tag}>")).collect();
            dependencies += &format!("<dependency>{parts}{ALONE}</dependency>");
        }

        let folder = self.folder_for("artifacts", coordinates)?;
        let pom = folder.join("pom.xml");
        fs::write(&pom, self.pom.replace("<build>", &format!("<dependencies>{dependencies}</dependencies><build>")))?;
        resolve(&folder, &[format!("--file={}", pom.display())])
    }

    /// What a program compiles and runs with. The newest Koin comes with its annotations and `verify()`.
    pub fn koin(&self, version: &str) -> Result<ClassPath> {
        self.jars(if version == NEWEST_KOIN { "koin,extras" } else { "koin" }, version)
    }

    /// Runs ktlint on the suite's own Kotlin.
    pub fn lint_driver(&self) -> Result<()> {
        let mut ktlint = java(&self.jars("linter", NEWEST_KOIN)?, "com.pinterest.ktlint.Main")?;
        succeed(ktlint.current_dir(SUITE_FOLDER).arg("driver/*.kt"))
    }
}

/// Asks Maven for a class path, unless the folder remembers it.
fn resolve(folder: &Path, options: &[String]) -> Result<ClassPath> {
    let listing = folder.join("class-path");
    let read = || fs::read_to_string(&listing).map(|text| env::split_paths(&text).collect::<ClassPath>());
    if let Some(jars) = read().ok().filter(|jars| jars.iter().all(|jar| jar.exists())) {
        return Ok(jars);
    }
    let mut maven = Command::new("mvn");
    maven.current_dir(SUITE_FOLDER).args(["--quiet", "--batch-mode", "dependency:build-classpath"]).args(options);
    succeed(maven.arg(format!("-Dmdep.outputFile={}", listing.display())))?;
    Ok(read()?)
}

pub fn repository() -> &'static Path {
    Path::new(SUITE_FOLDER).ancestors().nth(2).unwrap_or(Path::new("."))
}

pub fn joined(class_path: &[PathBuf]) -> Result<OsString> {
    Ok(env::join_paths(class_path)?)
}

/// A JVM that is tuned for short runs on few cores.
pub fn java(class_path: &[PathBuf], main_class: &str) -> Result<Command> {
    let mut command = Command::new("java");
    command.args(["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC", "-Xms1g", "-Xmx4g"]);
    command.arg("-cp").arg(joined(class_path)?).arg(main_class);
    Ok(command)
}

/// Runs a command, and shows its output only if it fails.
pub fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed:\n{said}");
    Ok(())
}
