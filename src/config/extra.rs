//! Applications that are started out of sight. Each is analysed as the Kotlin that would start it.

use anyhow::{bail, ensure};
use extractor::{CONFIGURED_PACKAGE, FileChange, Name};
use serde::Deserialize;

use super::Config;
use crate::analysis::Analysis;
use crate::checks::{closest, did_you_mean};
use crate::generate::kotlin;

const FILE_SUFFIX: &str = ".koinlint.toml.kt";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extra {
    /// A folder of sources, which gives the application its project and source set.
    sources: String,
    /// Full names of properties, of `@Module` classes, or with `()` of functions.
    modules: Vec<String>,
}

impl Extra {
    fn start(&self, name: &str, base: &str) -> FileChange {
        let (mut imports, mut modules) = (String::new(), Vec::new());
        for module in &self.modules {
            let (qualified, alias) = (module.trim_end_matches("()"), format!("module{}", modules.len()));
            imports += &format!("import {} as {alias}\n", kotlin::path(qualified));
            modules.push(match kotlin::split(qualified).1.starts_with(char::is_uppercase) {
                _ if module.ends_with("()") => format!("{alias}()"),
                true => format!("{alias}().module"),
                false => alias,
            });
        }
        let text = format!(
            "package {CONFIGURED_PACKAGE}\nimport org.koin.core.context.startKoin\nimport org.koin.ksp.generated.module\n\
             {imports}fun {}() {{ startKoin {{ modules({}) }} }}\n",
            kotlin::identifier(name),
            modules.join(", ")
        );
        let folder = self.sources.trim_start_matches('.').trim_matches('/');
        FileChange {
            path: base.to_owned() + format!("{folder}/{name}{FILE_SUFFIX}").trim_start_matches('/'),
            text: Some(text),
        }
    }
}

impl Config {
    pub fn extra_starts(&self) -> impl Iterator<Item = FileChange> {
        self.extra_application.iter().map(|(name, extra)| extra.start(name, &self.folder))
    }

    /// Whether a file is one of those starts, which are on no disk.
    pub fn made(&self, path: &str) -> bool {
        !self.extra_application.is_empty() && path.ends_with(FILE_SUFFIX)
    }

    pub fn ensure_extras_start(&self, analysis: &Analysis) -> anyhow::Result<()> {
        let written = || analysis.derivation.rows("written_module").map(|row| Name::from_number(row[1]).as_str());
        for (name, extra) in &self.extra_application {
            let context = format!("{}: the extra application `{name}`", self.name);
            let is_plain = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
            ensure!(is_plain, "{context} may have only letters, digits, `-` and `_` in its name");
            let mut modules = extra.modules.iter().map(|module| module.trim_end_matches("()"));
            if let Some(module) = modules.find(|module| written().all(|known| known != *module)) {
                let by_simple_name = || written().filter(|known| kotlin::split(known).1 == module).min();
                let meant = by_simple_name().or_else(|| closest(module, written()));
                let hint = did_you_mean(meant);
                bail!("{context} loads `{module}`, which is no module{hint}");
            }
            let holder = Name::new(&format!("{CONFIGURED_PACKAGE}.{name}"));
            let is_found = analysis.workspace.applications().iter().any(|it| it.callers.contains(&holder));
            let is_folder = analysis.settings.folder.join(&self.folder).join(&extra.sources).is_dir();
            ensure!(
                is_found && is_folder,
                "{context} is in `{}`, which is no folder of production sources",
                extra.sources
            );
        }
        Ok(())
    }
}
