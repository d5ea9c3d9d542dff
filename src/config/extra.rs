//! Applications that are started outside the sources. Each is analysed as the Kotlin that would start it.

use extractor::syntax::spelling;
use extractor::{CONFIGURED_PACKAGE, FileChange};
use serde::Deserialize;

use super::Config;

const FILE_SUFFIX: &str = ".koinlint.toml.kt";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extra {
    /// A folder of sources, which gives the application its project and source set.
    pub sources: String,
    /// Full names of properties, of `@Module` classes, or with `()` of functions.
    pub modules: Vec<String>,
}

impl Extra {
    fn start(&self, name: &str, base: &str) -> FileChange {
        let (mut imports, mut modules) = (String::new(), Vec::new());
        for module in &self.modules {
            let (qualified, alias) = (module.trim_end_matches("()"), format!("module{}", modules.len()));
            imports += &format!("import {} as {alias}\n", spelling::path(qualified));
            modules.push(match qualified.rsplit('.').next().is_some_and(|name| name.starts_with(char::is_uppercase)) {
                _ if module.ends_with("()") => format!("{alias}()"),
                true => format!("{alias}().module"),
                false => alias,
            });
        }
        let text = format!(
            "package {CONFIGURED_PACKAGE}\nimport org.koin.core.context.startKoin\nimport org.koin.ksp.generated.module\n\
             {imports}fun {}() {{ startKoin {{ modules({}) }} }}\n",
            spelling::identifier(name),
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
}
