//! Runs compiled programs on real Koin, and reads what it threw.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::compile::Compilation;
use crate::toolchain::{ClassPath, NEWEST_KOIN, Toolchain, java, succeed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Missing,
    Parameter,
    Cycle,
    Override,
    Property,
    Cast,
    NotStarted,
    StartedTwice,
    NoScope,
    /// A single's lambda gave null.
    NullSingle,
    NullPointer,
    /// Any other exception, such as a program's own failed `check`.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// A JVM class, the classes of a cycle with spaces between, a property, or an exception's text.
    pub subject: String,
    pub qualifier: String,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// What the program's own requests threw.
    pub thrown: Vec<Fault>,
    /// What else can be made to happen: by a request for any loaded definition, by another order, or past the first refused override.
    pub swept: Vec<Fault>,
    /// Koin's `verify()` refuses the definitions that the program loaded. Only `run_mains` asks it.
    pub fails_verify: bool,
}

pub struct Runnable {
    pub main_class: String,
    /// The program's classes and its libraries, without Koin.
    pub class_path: ClassPath,
}

impl Toolchain {
    /// Runs each program's `main` on the newest Koin, in a class loader of its own.
    pub fn run_mains(&self, programs: &[Runnable]) -> Result<Vec<Outcome>> {
        let job = |program: &Runnable| {
            let paths = program.class_path.iter().map(|path| format!("\t{}", path.display()));
            program.main_class.clone() + &paths.collect::<String>()
        };
        let driver = self.with_driver(&["Main.kt"], NEWEST_KOIN)?;
        self.run_jobs(&driver, "MainKt", &programs.iter().map(job).collect::<Vec<_>>())
    }

    /// Finds every fault of each random program, given by its facade class.
    pub fn probe(&self, koin: &str, classes: PathBuf, programs: &[String]) -> Result<Vec<Outcome>> {
        let mut class_path =
            self.with_driver(&["Probe.kt", "Trial.kt", "StandIn.kt", "Overrides.kt", "Program.kt", "Arms.kt"], koin)?;
        class_path.push(classes);
        self.run_jobs(&class_path, "ProbeKt", programs)
    }

    /// What each request of each random program gets, for the requests that work.
    pub fn answers(&self, koin: &str, classes: PathBuf, programs: &[String]) -> Result<Vec<Vec<String>>> {
        let mut class_path = self.with_driver(&["Answers.kt", "Describe.kt", "Program.kt"], koin)?;
        class_path.push(classes);
        let outcomes = self.run_jobs(&class_path, "AnswersKt", programs)?.into_iter();
        Ok(outcomes.map(|outcome| outcome.thrown.into_iter().map(|line| line.subject).collect()).collect())
    }

    pub(crate) fn with_driver(&self, files: &[&str], koin: &str) -> Result<ClassPath> {
        let mut class_path = self.koin(koin)?;
        let driver = Compilation::of_driver(&[&["Fault.kt", "Registry.kt"], files].concat(), class_path.clone())?;
        class_path.push(self.compile(driver)?);
        Ok(class_path)
    }

    /// Folders of classes are named by their sources, so a class path tells whether a run is new.
    pub(crate) fn run_jobs(&self, class_path: &[PathBuf], driver: &str, jobs: &[String]) -> Result<Vec<Outcome>> {
        let folder = self.folder_for("ran", (class_path, driver, jobs))?;
        if !folder.join("faults").exists() {
            fs::write(folder.join("jobs"), jobs.join("\n"))?;
            succeed(java(class_path, &format!("koinlint.driver.{driver}"))?.arg(&folder))?;
        }
        let mut outcomes: Vec<Outcome> = jobs.iter().map(|_| Outcome::default()).collect();
        for line in fs::read_to_string(folder.join("faults"))?.lines() {
            let [job, kind, subject, qualifier] = line.split('\t').collect::<Vec<_>>()[..] else {
                bail!("the driver wrote a line that is no fault: {line}");
            };
            outcomes[job.parse::<usize>()?].record(kind, subject, qualifier);
        }
        Ok(outcomes)
    }
}

impl Outcome {
    fn record(&mut self, label: &str, subject: &str, qualifier: &str) {
        let kind = match label.trim_start_matches("swept-") {
            "verify" => return self.fails_verify = true,
            "missing" => FaultKind::Missing,
            "parameter" => FaultKind::Parameter,
            "cycle" => FaultKind::Cycle,
            "override" => FaultKind::Override,
            "property" => FaultKind::Property,
            "cast" => FaultKind::Cast,
            "not-started" => FaultKind::NotStarted,
            "started-twice" => FaultKind::StartedTwice,
            "no-scope" => FaultKind::NoScope,
            "null-single" => FaultKind::NullSingle,
            "null-pointer" => FaultKind::NullPointer,
            _ => FaultKind::Other,
        };
        let faults = if label.starts_with("swept-") { &mut self.swept } else { &mut self.thrown };
        faults.push(Fault { kind, subject: subject.into(), qualifier: qualifier.into() });
    }
}
