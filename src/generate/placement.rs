//! Puts each function into the most general source sets that can hold it, with `expect` and `actual` where needed.

use std::collections::BTreeMap;

use extractor::build::{Layout, Project, ProjectId, SourceSet};
use extractor::{GENERATED_HEADER, Name};

use super::context::{Context, Home};
use super::imports::{Imports, Surroundings};
use super::{GeneratedFiles, kotlin};

const SHARED_SETS: [&str; 2] = ["commonMain", "commonTest"];
/// Whoever annotated a declaration has accepted that it is deprecated or experimental.
const SUPPRESSIONS: &str = r#"@file:Suppress("DEPRECATION", "OPT_IN_USAGE", "OPT_IN_USAGE_ERROR")"#;

/// Where a source set's generated files go.
#[derive(Clone, Copy, PartialEq)]
pub enum Folders {
    /// `<project>/src/<source set>/kotlin`, whatever the build says.
    Conventional,
    /// Among the source set's own files, where the build finds them.
    AmongSources,
}

/// A top-level declaration in a file of its own, as one compilation needs it.
pub struct Function {
    /// What it is generated for.
    pub subject: Name,
    pub package: &'static str,
    pub file: String,
    pub is_internal: bool,
    pub signature: String,
    pub variant: Variant,
}

pub struct Variant {
    pub compilation: i32,
    /// The source set whose code calls it.
    pub home: Home,
    /// What follows the signature.
    pub body: String,
    /// Further functions that the body calls, each for a file of its own.
    pub parts: Vec<String>,
    /// The source sets of what it names.
    pub needs: Vec<Home>,
    /// It calls a constructor that shared code does not have.
    pub is_platform_made: bool,
}

impl Variant {
    pub fn new(compilation: i32, home: Home) -> Self {
        Self { compilation, home, body: String::new(), parts: Vec::new(), needs: Vec::new(), is_platform_made: false }
    }
}

/// One target or variant of a project: its source sets, the most specific first, and the function as it needs it.
struct Chain<'a> {
    sets: &'a [String],
    function: Option<&'a Function>,
}

impl Chain<'_> {
    /// A source set of tests sees the main one of its name.
    fn position(&self, set: &str) -> Option<usize> {
        let tests =
            |name: &str| name.strip_suffix("Test").is_some_and(|target| set.strip_suffix("Main") == Some(target));
        self.sets.iter().position(|name| name == set || tests(name))
    }

    fn is_multiplatform(&self) -> bool {
        self.sets.iter().any(|name| SHARED_SETS.contains(&name.as_str()))
    }

    /// Whether code in one of its source sets sees all that its function names.
    fn can_hold(&self, set: &str) -> bool {
        let Some((variant, here)) = self.function.map(|it| &it.variant).zip(self.position(set)) else { return false };
        let is_shared = here > 0 && self.is_multiplatform();
        let sees = |need: &Home| self.position(need.source_set).map_or(!is_shared, |there| there >= here);
        let is_leaf = !is_shared || !variant.is_platform_made;
        is_leaf
            && self.position(variant.home.source_set).is_none_or(|home| home >= here)
            && variant.needs.iter().all(sees)
    }
}

struct Writer<'a> {
    context: &'a Context<'a>,
    layout: &'a Layout,
    folders: Folders,
    roots: BTreeMap<(ProjectId, &'a str), String>,
    files: GeneratedFiles,
}

pub fn lay_out(context: &Context, functions: Vec<Function>, folders: Folders) -> GeneratedFiles {
    let layout = context.analysis.workspace.layout();
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for function in &functions {
        let project = layout.compilations[function.variant.compilation as usize].project;
        alike
            .entry((project, function.package, &function.file, function.variant.home.source_set))
            .or_default()
            .push(function);
    }
    let mut writer = Writer { context, layout, folders, roots: BTreeMap::new(), files: GeneratedFiles::new() };
    for ((project, .., home), functions) in alike {
        writer.place(project, home, &functions);
    }
    writer.files
}

impl<'a> Writer<'a> {
    fn chains(&self, project: ProjectId, functions: &[&'a Function]) -> Vec<Chain<'a>> {
        let mut chains = Vec::new();
        for (number, compilation) in (0..).zip(&self.layout.compilations).filter(|(_, it)| it.project == project) {
            let mut own = functions.iter().copied().filter(|function| function.variant.compilation == number);
            let function = own.next();
            for other in own {
                self.context.refuse(other.subject, "the function for this would have the name of another one");
            }
            chains.extend(compilation.set_names.iter().map(|sets| Chain { sets, function }));
        }
        // A further source set of a JVM project takes `main` as it is compiled alone.
        let whole: Vec<_> = chains.iter().filter(|chain| chain.function.is_some()).map(|chain| chain.sets).collect();
        chains.retain(|chain| !whole.contains(&&chain.sets[1..]));
        chains
    }

    fn place(&mut self, project: ProjectId, home: &'a str, functions: &[&'a Function]) {
        let chains = self.chains(project, functions);
        let mut chosen: Vec<&str> = Vec::new();
        for (chain, function) in chains.iter().filter_map(|chain| Some((chain, chain.function?))) {
            if chosen.iter().any(|set| chain.position(set).is_some()) {
                continue;
            }
            let suits = |other: &Chain, set: &str| {
                let is_same = |it: &Function| {
                    it.variant.body == function.variant.body && it.variant.parts == function.variant.parts
                };
                let is_served = chosen.iter().any(|set| other.position(set).is_some());
                other.position(set).is_none()
                    || other.can_hold(set) && other.function.is_some_and(is_same) && !is_served
            };
            let sets = chain.sets.iter().filter(|set| chains.iter().all(|other| suits(other, set)));
            // Of those that serve as many, the most specific is the surest to have the dependencies.
            let served = |set: &str| chains.iter().filter(|other| other.position(set).is_some()).count();
            let Some(set) = sets.min_by_key(|set| (*set != home, std::cmp::Reverse(served(set)))) else {
                return self
                    .context
                    .refuse(function.subject, "no source set sees all that the function for this needs");
            };
            let is_actual = set != home && chain.is_multiplatform();
            if is_actual && chosen.is_empty() {
                self.add(project, home, function, &function.file, &declaration(function, "expect ", ""));
            }
            let code = declaration(function, if is_actual { "actual " } else { "" }, &function.variant.body);
            self.add(project, set, function, &function.file, &code);
            for (number, part) in (1..).zip(&function.variant.parts) {
                self.add(project, set, function, &format!("{}Part{number}", function.file), part);
            }
            chosen.push(set);
        }
    }

    fn source_set(&self, project: ProjectId, name: &str) -> Option<&'a SourceSet> {
        self.layout.source_sets.iter().find(|set| set.project == project && set.name.as_str() == name)
    }

    fn root(&self, project: ProjectId, set: &str) -> String {
        let workspace = &self.context.analysis.workspace;
        let conventional = join(&self.layout.projects[project.0 as usize].folder, &format!("src/{set}/kotlin"));
        let known = self.source_set(project, set).filter(|_| self.folders == Folders::AmongSources);
        let folders = known.into_iter().flat_map(|set| &set.folders);
        let mut roots = folders.flat_map(|folder| ["kotlin/", "java/", ""].map(|content| join(folder, content)));
        let has_kotlin = |root: &String| {
            workspace
                .production_files()
                .map(|file| workspace.path(file))
                .any(|it| it.starts_with(root) && it.ends_with(".kt"))
        };
        roots.find(has_kotlin).map_or(conventional, |root| root.trim_end_matches('/').to_owned())
    }

    fn add(&mut self, project: ProjectId, set: &'a str, function: &Function, file: &str, code: &str) {
        if !self.roots.contains_key(&(project, set)) {
            self.roots.insert((project, set), self.root(project, set));
        }
        let names = function.package.split('.').filter(|name| !name.is_empty()).map(file_name);
        let folder = names.fold(self.roots[&(project, set)].clone(), |folder, name| join(&folder, &name));
        // A test's class file would hide one of the same name in the main code.
        let is_test = self.layout.projects[project.0 as usize].name.as_str().ends_with(Project::TESTS_SUFFIX);
        let path = join(&folder, &format!("{}{}.koinlint.kt", file_name(file), if is_test { "ForTests" } else { "" }));
        if self.files.insert(path, file_text(function.package, code)).is_some() {
            self.context.refuse(function.subject, "the file for this would have the name of another one");
        }
    }
}

fn declaration(function: &Function, modifier: &str, body: &str) -> String {
    let visibility = if function.is_internal { "internal" } else { "public" };
    format!("{visibility} {modifier}{}{body}", function.signature)
}

fn file_text(package: &str, code: &str) -> String {
    let imports = Imports::new([code].into_iter(), Surroundings { package, written: None });
    let package = if package.is_empty() { String::new() } else { format!("package {}", kotlin::path(package)) };
    let sections =
        [format!("{GENERATED_HEADER}\n{SUPPRESSIONS}"), package, imports.lines.join("\n"), imports.resolve(code)];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// A name in backticks may hold what a path must not.
fn file_name(name: &str) -> String {
    name.replace(|it: char| !it.is_alphanumeric(), "_")
}

fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") }
}
