//! A folder of sources that a test edits, and the binary run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use koinlint::analysis::Root;
use serde_json::Value;
use tempfile::TempDir;

pub const PRICING: &str = "pricing/src/main/kotlin/PricingModule.kt";
pub const CHECKOUT: &str = "checkout/src/main/kotlin/CheckoutModule.kt";
pub const SHOP: &str = "app/src/main/kotlin/Shop.kt";

pub struct Project {
    /// Has a space and an accent in its name, as people's folders do.
    pub folder: PathBuf,
    _parent: TempDir,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().canonicalize().unwrap().join("my café");
        fs::create_dir(&folder).unwrap();
        Self { folder, _parent: parent }
    }

    /// A copy of the sample, in which `Prices` is missing because its definition has a qualifier.
    pub fn sample() -> Self {
        let project = Self::empty();
        for file in Root::new(&crate::fixtures::folder().join("sample")).unwrap().read_all().files {
            project.write(&file.path, file.text.unwrap());
        }
        project
    }

    /// The sample without its fault.
    pub fn whole_sample() -> Self {
        let project = Self::sample();
        project.replace(PRICING, "single(named(\"eu\"))", "single");
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no `{old}`");
        self.write(file, text.replacen(old, new, 1));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_koinlint")));
        command.args(arguments).current_dir(&self.folder);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn verdict(&self) -> Value {
        let run = self.run(&["check", "--format", "json"]);
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no verdict: {}", run.stderr))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The job could not be done, and the message says this.
    #[track_caller]
    pub fn assert_refused(&self, message: &str) {
        assert!(self.stderr.contains(message), "`{message}` is not in: {}", self.stderr);
        assert_eq!((self.status, self.stdout.as_str()), (2, ""));
    }
}

/// Each finding's check and type.
pub fn findings(verdict: &Value) -> Vec<String> {
    let words =
        |finding: &Value| [&finding["check"], &finding["type"]].map(|word| word.as_str().unwrap_or("-")).join(" ");
    verdict["findings"].as_array().unwrap().iter().map(words).collect()
}
