//! Asks `git` about a revision. Nothing here writes to the repository or to its working tree.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Revision {
    /// As it was given.
    pub name: String,
    pub commit: String,
}

/// Runs `git` in one folder. Paths are relative to that.
pub(super) struct Git(pub PathBuf);

/// A file or a submodule of a commit.
pub(super) struct Entry {
    pub path: String,
    pub kind: Kind,
    pub object: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    File,
    Link,
    Submodule,
}

const FETCH_HISTORY: &str =
    "this clone is shallow; run `git fetch --unshallow`, or check out with `fetch-depth: 0` in GitHub Actions";

impl Revision {
    /// The commit with this name.
    pub fn exact(folder: &Path, name: &str) -> anyhow::Result<Self> {
        let git = Git(folder.to_owned());
        let (answer, failure) =
            git.attempt(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")], &[])?;
        match failure {
            None => Ok(Self { name: name.to_owned(), commit: first_line(&answer) }),
            Some(reason) if git.run(&["rev-parse", "--git-dir"], &[]).is_err() => {
                bail!("`diff` needs a Git repository, and cannot open one at {}: {reason}", folder.display())
            }
            Some(_) if git.is_shallow() => bail!("there is no revision `{name}`: {FETCH_HISTORY}"),
            Some(_) => {
                bail!("there is no revision `{name}`; if it is a remote branch, fetch it and write `origin/{name}`")
            }
        }
    }

    /// The commit at which the checked-out branch left the one with this name.
    pub fn merge_base(folder: &Path, name: &str) -> anyhow::Result<Self> {
        let (git, tip) = (Git(folder.to_owned()), Self::exact(folder, name)?);
        match git.run(&["merge-base", &tip.commit, "HEAD"], &[]) {
            Ok(answer) => Ok(Self { commit: first_line(&answer), ..tip }),
            Err(_) if git.is_shallow() => {
                bail!("no commit that `{name}` and `HEAD` share was fetched: {FETCH_HISTORY}")
            }
            Err(_) => bail!("`{name}` and `HEAD` share no commit; `--no-merge-base` compares with `{name}` itself"),
        }
    }
}

fn first_line(answer: &[u8]) -> String {
    String::from_utf8_lossy(answer).lines().next().unwrap_or_default().to_owned()
}

fn records(answer: &[u8]) -> impl Iterator<Item = String> {
    answer.split(|&byte| byte == 0).filter(|it| !it.is_empty()).map(|it| String::from_utf8_lossy(it).into_owned())
}

impl Git {
    /// The output, and the reason if the command failed.
    fn attempt(&self, arguments: &[&str], input: &[u8]) -> anyhow::Result<(Vec<u8>, Option<String>)> {
        let mut command = Command::new("git");
        command.current_dir(&self.0).args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments);
        // A hook sets these for the top of its own repository.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context("`diff` needs `git`, which cannot be run")?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|threads| {
            threads.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })?;
        let reason = first_line(&output.stderr).trim_start_matches("fatal: ").to_owned();
        Ok((output.stdout, (!output.status.success()).then_some(reason)))
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> anyhow::Result<Vec<u8>> {
        match self.attempt(arguments, input)? {
            (answer, None) => Ok(answer),
            (_, Some(reason)) => bail!("`git {}` failed in {}: {reason}", arguments[0], self.0.display()),
        }
    }

    fn is_shallow(&self) -> bool {
        self.run(&["rev-parse", "--is-shallow-repository"], &[]).is_ok_and(|answer| answer.starts_with(b"true"))
    }

    /// What a commit has under the folder.
    pub fn entries(&self, commit: &str) -> anyhow::Result<Vec<Entry>> {
        let entry = |record: String| {
            let (details, path) = record.split_once('\t')?;
            let kind = match details.split(' ').next()? {
                "120000" => Kind::Link,
                "160000" => Kind::Submodule,
                _ => Kind::File,
            };
            Some(Entry { path: path.to_owned(), kind, object: details.rsplit(' ').next()?.to_owned() })
        };
        Ok(records(&self.run(&["ls-tree", "-r", "-z", commit], &[])?).filter_map(entry).collect())
    }

    /// The tracked paths that may differ between a commit and the working tree.
    pub fn changed_paths(&self, commit: &str) -> anyhow::Result<Vec<String>> {
        let arguments = ["diff-index", "--name-only", "-z", "--relative", "--ignore-submodules=none", commit, "--"];
        Ok(records(&self.run(&arguments, &[])?).collect())
    }

    /// The untracked files among these that an ignore file covers.
    pub fn ignored(&self, paths: &[&str]) -> anyhow::Result<Vec<String>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        // It fails if there is none. Without `./`, a name that begins with a colon would be a pattern.
        let input: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let (answer, _) = self.attempt(&["check-ignore", "-z", "--stdin"], input.as_bytes())?;
        Ok(records(&answer).map(|path| path.trim_start_matches("./").to_owned()).collect())
    }

    pub fn contents(&self, entries: &[&Entry]) -> anyhow::Result<Vec<Vec<u8>>> {
        let input: String = entries.iter().map(|entry| format!("{}\n", entry.object)).collect();
        let answer =
            if entries.is_empty() { Vec::new() } else { self.run(&["cat-file", "--batch"], input.as_bytes())? };
        let mut rest = &answer[..];
        let next = |entry: &&Entry| {
            let header = first_line(&rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]);
            let size = header.rsplit(' ').next().and_then(|size| size.parse::<usize>().ok());
            let size = size.with_context(|| format!("Git does not have the old text of {}", entry.path))?;
            ensure!(rest.len() > header.len() + size + 1, "Git gave only a part of {}", entry.path);
            let (text, after) = rest[header.len() + 1..].split_at(size);
            rest = &after[1..];
            Ok(text.to_vec())
        };
        entries.iter().map(next).collect()
    }
}
