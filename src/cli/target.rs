//! The arguments that say what to analyse, which most commands share.

use std::ffi::OsString;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::progress::with_progress;
use crate::analysis::{Analysis, Derive, MODEL_FOLDER, Root, Settings, read_models, start_threads};
use crate::checks::{Rules, may_have_rules};
use crate::config::{Baseline, CONFIG_FILE, Config, DEFAULT_BASELINE, Filter};
use crate::files::resolved;
use crate::report::{found, printable, rule_mistakes};
use crate::verdict::{Places, ensure_filter_matches, list_applications};

pub const DEFAULT_RULE_FOLDER: &str = ".koinlint/rules";

#[derive(Clone, Debug, clap::Args)]
pub struct Target {
    /// A repository, a project's folder, a folder of sources, or one Kotlin file
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Report only the applications that have this in their name, in any case
    #[arg(long = "app", value_name = "NAME")]
    applications: Vec<String>,
    /// Check this module alone, with its includes, in place of the applications
    #[arg(long, value_name = "NAME", conflicts_with = "applications")]
    module: Option<String>,
    /// Report only the findings in this project, such as :data, and those of its applications
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Dependencies: JARs, AARs, folders of classes and exported hints, joined as for Java. @FILE lists one to a line
    #[arg(long = "classpath", value_name = "PATHS")]
    class_path: Vec<OsString>,
    /// Inject parameters that have default values too in this project, as with skipDefaultValues = false
    #[arg(long, value_name = "PROJECT")]
    inject_defaults: Vec<String>,
    /// Log the modules and definitions that are found. Twice, the projects and lookups too
    #[arg(long, short, action = clap::ArgAction::Count)]
    verbose: u8,
    /// A folder of custom checks, besides .koinlint/rules
    #[arg(long = "rules", value_name = "DIR")]
    rule_folders: Vec<PathBuf>,
    /// Run a check that is off by default
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    enable: Vec<String>,
    /// Do not run a check
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    disable: Vec<String>,
    /// The configuration [default: koinlint.toml in PATH, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The baseline [default: koinlint-baseline.tsv in PATH, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report what the baseline accepts too
    #[arg(long, conflicts_with = "baseline")]
    pub no_baseline: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    jobs: Option<u8>,
    /// Read every declaration, not only those that look relevant
    #[arg(long, hide = true)]
    exhaustive: bool,
    /// Set for the commands that write files, whose paths start at PATH.
    #[arg(skip)]
    is_confined: bool,
}

impl Target {
    /// Reads nothing outside PATH, even if that is a part of a larger build.
    pub fn confined(self) -> Self {
        Self { is_confined: true, ..self }
    }

    pub fn root(&self) -> anyhow::Result<Root> {
        start_threads(self.jobs.map(usize::from))?;
        Root::new(&self.path).map(|root| if self.is_confined { root } else { root.with_enclosing_build() })
    }

    /// Reads the settings afresh. A live analysis calls this again when one of their `origins` changes.
    pub fn settings(&self, root: &Root) -> anyhow::Result<Settings> {
        let nearest = |name| root.folders_above().find(|folder| folder.join(name).symlink_metadata().is_ok());
        let folder = nearest(CONFIG_FILE).filter(|_| self.config.is_none()).unwrap_or(root.folder().to_owned());
        let config_path = self.config.clone().unwrap_or_else(|| folder.join(CONFIG_FILE));
        let mut config = read_config(self.config.as_deref(), &folder)?;
        config.folder = root.relative(&folder).filter(|it| !it.is_empty()).map(|it| it + "/").unwrap_or_default();
        config.name.insert_str(0, &config.folder);

        let named_baseline = self.baseline.clone().or_else(|| Some(folder.join(config.baseline.as_ref()?)));
        let own_baseline = || nearest(DEFAULT_BASELINE).unwrap_or(root.folder().to_owned()).join(DEFAULT_BASELINE);
        let baseline_path = named_baseline.clone().unwrap_or_else(own_baseline);
        let has_baseline = !self.no_baseline && (named_baseline.is_some() || baseline_path.exists());

        let own_rules: Vec<_> = root.folders_above().map(|folder| folder.join(DEFAULT_RULE_FOLDER)).collect();
        let named_rules = own_rules.iter().filter(|it| may_have_rules(it)).chain(&self.rule_folders);
        let mut origins = [&self.rule_folders[..], &own_rules].concat();
        let mut class_path = self.class_path()?;
        class_path.extend(config.classpath.iter().map(|entry| folder.join(entry)));
        origins.extend(class_path.iter().cloned());
        origins.extend(self.class_path.iter().filter_map(|it| Some(it.to_str()?.strip_prefix('@')?.into())));
        origins.extend(config.rules.iter().map(|rules| folder.join(rules)));
        let model_folders: Vec<_> = root.folders_above().map(|folder| folder.join(MODEL_FOLDER)).collect();
        let models = model_folders.iter().map(|folder| read_models(folder)).collect::<anyhow::Result<Vec<_>>>()?;
        origins.extend(model_folders);
        origins.extend([config_path, baseline_path.clone()]);
        Ok(Settings {
            class_path,
            workspace: extractor::Options {
                exhaustive: self.exhaustive,
                module: self.module.clone(),
                inject_defaults: self.inject_defaults.clone(),
                models: models.concat(),
                ..extractor::Options::default()
            },
            filter: Filter {
                applications: self.applications.clone(),
                project: self.project.clone(),
                folder: root.subfolder().to_owned(),
            },
            rule_folders: rule_folders(&Vec::from_iter(named_rules.cloned()), &folder, &config),
            folder: root.folder().to_owned(),
            is_one_file: !root.whole().is_empty(),
            config,
            baseline: has_baseline.then(|| Baseline::read(&baseline_path)).transpose()?,
            baseline_path,
            enabled: self.enable.iter().cloned().collect(),
            disabled: self.disable.iter().cloned().collect(),
            origins,
            ..Settings::default()
        })
    }

    fn class_path(&self) -> anyhow::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for given in &self.class_path {
            match given.to_str().and_then(|text| text.strip_prefix('@')) {
                Some(list) => {
                    let text =
                        crate::files::read_text(Path::new(list)).with_context(|| format!("cannot read {list}"))?;
                    paths.extend(text.trim_start_matches('\u{feff}').lines().map(PathBuf::from));
                }
                None => paths.extend(std::env::split_paths(given)),
            }
        }
        paths.retain(|path| !path.as_os_str().is_empty());
        Ok(paths)
    }

    /// Analyses once, and fails unless everything was read. Freeing it all would only delay the exit.
    pub fn analyse(&self, adjust: impl FnOnce(&mut Settings)) -> anyhow::Result<ManuallyDrop<Analysis>> {
        Ok(self.analyse_with(adjust, |root, settings| Ok((Analysis::open(root, settings)?, ())))?.0)
    }

    /// As [`Self::analyse`], with another way to arrive at the analysis, which may give something more.
    pub fn analyse_with<T: Send>(
        &self,
        adjust: impl FnOnce(&mut Settings),
        open: impl FnOnce(&Root, Settings) -> anyhow::Result<(Analysis, T)> + Send,
    ) -> anyhow::Result<(ManuallyDrop<Analysis>, T)> {
        let root = self.root()?;
        let mut settings = self.settings(&root)?;
        adjust(&mut settings);
        if let Derive::Verdict(named) | Derive::Only(named) = &mut settings.derive {
            named.extend(found::RELATIONS.iter().filter(|_| self.verbose > 0).map(|it| it.name().to_owned()));
        }
        let (analysis, more) = with_progress("Analysing", || open(&root, settings))?;
        let analysis = ManuallyDrop::new(analysis);
        print_rule_warnings(analysis.rules());
        for flaw in &analysis.workspace.layout().flaws {
            _ = writeln!(std::io::stderr(), "warning: {} The build is partly guessed.", printable(flaw));
        }
        analysis.ensure_whole()?;
        describe_filter(&analysis)?;
        _ = found::write(&analysis, self.verbose, &mut std::io::BufWriter::new(std::io::stderr()));
        Ok((analysis, more))
    }
}

/// Says on standard error what was read besides PATH, and what `--app` picked.
fn describe_filter(analysis: &Analysis) -> anyhow::Result<()> {
    let note = |text: String| _ = writeln!(std::io::stderr(), "note: {}", printable(&text));
    let settings = &analysis.settings;
    ensure_filter_matches(analysis)?;
    if !settings.filter.folder.is_empty() {
        note(format!("read the whole build in {}", settings.folder.display()));
    }
    if !settings.filter.applications.is_empty() {
        let (places, names) = (Places::new(analysis), analysis.workspace.applications().iter());
        let picked: Vec<_> = names.map(|it| it.name.as_str()).filter(|name| places.is_picked(name)).collect();
        ensure!(!picked.is_empty(), "no application that `--app` names has code in this project or folder");
        note(format!("`--app` picked {}", list_applications(&picked)));
    }
    Ok(())
}

pub fn print_rule_warnings(rules: &Rules) {
    if !rules.warnings.is_empty() {
        _ = writeln!(anstream::stderr(), "{}", rule_mistakes(rules.program.sources(), &rules.warnings));
    }
}

/// The named file, or else the project's own if it has one.
pub fn read_config(named: Option<&Path>, project: &Path) -> anyhow::Result<Config> {
    match (named, project.join(CONFIG_FILE)) {
        (Some(path), _) => Config::read(path, path.display().to_string()),
        (None, own) if own.symlink_metadata().is_ok() => Config::read(&own, CONFIG_FILE.to_owned()),
        (None, _) => Ok(Config::default()),
    }
}

/// The named folders, the configured ones and the project's own, each once.
pub fn rule_folders(named: &[PathBuf], project: &Path, config: &Config) -> Vec<PathBuf> {
    let configured = config.rules.iter().map(|folder| project.join(folder));
    let own = project.join(DEFAULT_RULE_FOLDER).canonicalize().ok().filter(|folder| may_have_rules(folder));
    let mut seen = std::collections::BTreeSet::new();
    named.iter().cloned().chain(configured).chain(own).filter(|folder| seen.insert(resolved(folder))).collect()
}
