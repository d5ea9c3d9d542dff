//! Whether each `extra-application` of the configuration became an application.

use anyhow::{bail, ensure};
use extractor::{CONFIGURED_PACKAGE, Name};

use crate::analysis::Analysis;
use crate::text::{closest, did_you_mean};

pub(super) fn ensure_started(analysis: &Analysis) -> anyhow::Result<()> {
    let (settings, config) = (&analysis.settings, &analysis.settings.config);
    let written = || analysis.db().written_module().iter().map(|row| row.kotlin_name.as_str());
    for (name, extra) in &config.extra_application {
        let context = format!("{}: the extra application `{name}`", config.name);
        let is_plain = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
        ensure!(is_plain, "{context} may have only letters, digits, `-` and `_` in its name");

        let mut modules = extra.modules.iter().map(|module| module.trim_end_matches("()"));
        if let Some(module) = modules.find(|module| written().all(|known| known != *module)) {
            let by_simple_name = written().filter(|known| known.rsplit('.').next() == Some(module)).min();
            let hint = did_you_mean(by_simple_name.or_else(|| closest(module, written())));
            bail!("{context} loads `{module}`, which is no module{hint}");
        }
        let holder = Name::new(&format!("{CONFIGURED_PACKAGE}.{name}"));
        let is_found = analysis.workspace.applications().iter().any(|it| it.callers.contains(&holder));
        let is_folder = settings.folder.join(&config.folder).join(&extra.sources).is_dir();
        ensure!(is_found && is_folder, "{context} is in `{}`, which is no folder of production sources", extra.sources);
    }
    Ok(())
}
