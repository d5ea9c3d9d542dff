//! Maven modules: their parents, properties, dependencies and source folders.

use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declared::{Declared, Dependency, Exclusion, Kind, Notation, Role, Usage};
use super::files::Files;
use super::path;

/// Bounds a chain of parents, and of properties that name one another.
const MAX_STEPS: usize = 16;

struct Pom<'d> {
    folder: &'d str,
    root: Node<'d, 'd>,
}

fn children<'d>(node: Node<'d, 'd>, name: &'static str) -> impl Iterator<Item = Node<'d, 'd>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn text<'d>(node: Node<'d, 'd>, name: &str) -> Option<&'d str> {
    node.children().find(|child| child.tag_name().name() == name)?.text().map(str::trim)
}

/// The profiles that are active when the command line names none.
fn default_profiles<'d>(pom: Node<'d, 'd>) -> impl Iterator<Item = Node<'d, 'd>> {
    let is_default =
        |profile: &Node| children(*profile, "activation").any(|it| text(it, "activeByDefault") == Some("true"));
    children(pom, "profiles").flat_map(|it| children(it, "profile")).filter(is_default)
}

/// The modules in folders for which `is_taken` is false.
pub fn read(files: &Files<'_>, is_taken: impl Fn(&str) -> bool) -> Vec<Declared> {
    let texts = files.named("pom.xml").filter(|(folder, _)| !is_taken(folder));
    let documents: Vec<_> = texts.map(|(folder, text)| (folder, super::xml::parse(text))).collect();
    let poms: Vec<_> = documents
        .iter()
        .filter_map(|(folder, it)| Some(Pom { folder, root: it.as_ref().ok()?.root_element() }))
        .collect();
    let by_folder: FxHashMap<_, _> = poms.iter().map(|pom| (pom.folder, pom)).collect();
    let mut by_artifact = FxHashMap::<_, Vec<_>>::default();
    poms.iter()
        .for_each(|pom| by_artifact.entry(text(pom.root, "artifactId").unwrap_or_default()).or_default().push(pom));
    let declare = |(folder, document): &(&str, Result<Document, _>)| {
        let build = path::ancestors(folder).filter(|it| by_folder.contains_key(it)).last().unwrap_or(folder);
        let path = format!(":{}", path::below(build, folder).unwrap_or_default().replace('/', ":"));
        let (folder, build, composite) = (folder.to_string(), build.to_owned(), build.to_owned());
        let mut project = Declared { build, composite, path, folder, kind: Kind::Jvm, ..Declared::default() };
        let file = path::join(&project.folder, "pom.xml");
        project.build_file = Some(file.clone());
        match (by_folder.get(project.folder.as_str()), document) {
            (_, Err(error)) => {
                (project.unknowns.structure, project.unknowns.dependencies) = (true, true);
                project.note(files.report(&file, &format!("is not well-formed: {error}")));
            }
            (pom, Ok(_)) => {
                project.note(format!("Its build file is {file}."));
                pom.into_iter().for_each(|pom| Module::new(pom, &by_artifact).declare(&mut project));
            }
        }
        project
    };
    documents.iter().map(declare).chain(poms.iter().flat_map(|pom| unread_modules(pom, files))).collect()
}

/// The folders of the modules that POMs list.
pub fn included_folders(files: &Files<'_>) -> Vec<String> {
    let modules = |(folder, text)| {
        let document = super::xml::parse(text).ok()?;
        let (pom, mut folders) = (Pom { folder, root: document.root_element() }, Vec::new());
        let profiles = children(pom.root, "profiles").flat_map(|it| children(it, "profile"));
        profiles.chain([pom.root]).for_each(|section| folders.extend(pom.modules(section)));
        Some(folders)
    };
    files.named("pom.xml").filter_map(modules).flatten().collect()
}

fn unread_modules(pom: &Pom<'_>, files: &Files<'_>) -> Vec<Declared> {
    let unread = pom.modules(pom.root).filter_map(|mut folder| {
        files.correct_case(&mut folder);
        let (path, included_by) = (format!(":{}", folder.replace('/', ":")), Some(path::join(pom.folder, "pom.xml")));
        (!files.has_any_in(&folder)).then(|| Declared { path, folder, included_by, ..Declared::default() })
    });
    unread.collect()
}

type ByArtifact<'m, 'd> = FxHashMap<&'d str, Vec<&'m Pom<'d>>>;

/// A POM, followed by those of its ancestors that are in the repository.
struct Module<'m, 'd> {
    lineage: Vec<&'m Pom<'d>>,
    by_artifact: &'m ByArtifact<'m, 'd>,
}

/// The POM with this artifact id that is nearest to a folder.
fn nearest<'m, 'd>(by_artifact: &ByArtifact<'m, 'd>, artifact: &str, folder: &str) -> Option<&'m Pom<'d>> {
    let shared =
        |pom: &&Pom| pom.folder.split('/').zip(folder.split('/')).take_while(|(left, right)| left == right).count();
    by_artifact.get(artifact)?.iter().copied().max_by_key(shared)
}

impl<'d> Pom<'d> {
    fn modules(&self, section: Node<'d, 'd>) -> impl Iterator<Item = String> {
        let names = children(section, "modules").flat_map(|it| children(it, "module")).filter_map(|it| it.text());
        let folders = names.map(|name| path::join(self.folder, name.trim()));
        folders.map(|it| if it.ends_with(".xml") { path::parent(&it).to_owned() } else { it })
    }

    fn own_or_parents(&self, name: &str) -> Option<&'d str> {
        text(self.root, name).or_else(|| text(children(self.root, "parent").next()?, name))
    }
}

impl<'m, 'd> Module<'m, 'd> {
    fn new(pom: &'m Pom<'d>, by_artifact: &'m ByArtifact<'m, 'd>) -> Self {
        let parent = |pom: &&Pom<'d>| {
            nearest(by_artifact, text(children(pom.root, "parent").next()?, "artifactId")?, pom.folder)
        };
        Self { lineage: std::iter::successors(Some(pom), parent).take(MAX_STEPS).collect(), by_artifact }
    }

    fn sections(&self, name: &'static str) -> impl Iterator<Item = Node<'d, 'd>> {
        self.lineage
            .iter()
            .flat_map(move |pom| default_profiles(pom.root).chain([pom.root]))
            .flat_map(move |it| children(it, name))
    }

    fn expand(&self, text: &str) -> String {
        let mut expanded = text.to_owned();
        for _ in 0..MAX_STEPS {
            let Some((before, (name, after))) =
                expanded.split_once("${").and_then(|it| Some((it.0, it.1.split_once('}')?)))
            else {
                break;
            };
            let value = match name.trim_start_matches("project.").trim_start_matches("parent.") {
                "basedir" => Some("."),
                "build.directory" => Some("target"),
                field @ ("groupId" | "version") => self.lineage[0].own_or_parents(field),
                _ => self.sections("properties").find_map(|properties| self::text(properties, name)),
            };
            let Some(value) = value else { break };
            expanded = format!("{before}{value}{after}");
        }
        expanded
    }

    fn declare(&self, project: &mut Declared) {
        project.artifact = text(self.lineage[0].root, "artifactId").map(|name| self.expand(name));
        project.group = self.expand(self.lineage[0].own_or_parents("groupId").unwrap_or_default());
        self.add_dependencies(project);
        // A parent that is outside the sources may bring dependencies.
        project.unknowns.dependencies |=
            self.lineage.last().is_some_and(|pom| children(pom.root, "parent").next().is_some());
        for node in self.sections("build").flat_map(|build| build.descendants()) {
            let is_for_tests = || {
                let goals = |execution| {
                    children(execution, "goals").flat_map(|it| children(it, "goal")).filter_map(|it| it.text())
                };
                let mut executions = node.ancestors().filter(|it| it.tag_name().name() == "execution");
                executions.any(|it| goals(it).chain(text(it, "id")).any(|name| name.contains("test")))
            };
            let set = match node.tag_name().name() {
                "mainClass" => {
                    project.role = Role::JvmApplication;
                    continue;
                }
                "testSourceDirectory" => "test",
                "source" if node.parent().is_none_or(|it| it.tag_name().name() != "sources") => continue,
                "sourceDirectory" | "sourceDir" | "source" => {
                    if is_for_tests() {
                        "test"
                    } else {
                        "main"
                    }
                }
                _ => continue,
            };
            let folder = path::join(&project.folder, &self.expand(node.text().unwrap_or_default().trim()));
            project.set(set).folders.push(folder);
        }
        if text(self.lineage[0].root, "packaging") == Some("pom") {
            project.role = Role::Library;
        }
    }

    fn field(&self, node: Node<'d, 'd>, name: &str) -> Option<String> {
        text(node, name).map(|value| self.expand(value))
    }

    fn module(&self, dependency: Node<'d, 'd>) -> [String; 2] {
        ["groupId", "artifactId"].map(|name| self.field(dependency, name).unwrap_or_default())
    }

    /// The entries of `dependencyManagement`, those of the repository's own BOMs last.
    fn managed(&self) -> Vec<Entry> {
        let nodes = |module: &Self| {
            let lists = module.sections("dependencyManagement").flat_map(|it| children(it, "dependencies"));
            lists.flat_map(|it| children(it, "dependency")).map(|it| module.entry(it)).collect::<Vec<_>>()
        };
        let own = nodes(self);
        let imports = own.iter().filter(|it| it.scope.as_deref() == Some("import")).filter_map(|it| self.sibling(it));
        let imported: Vec<_> = imports.flat_map(|bom| nodes(&Module::new(bom, self.by_artifact))).collect();
        own.into_iter().chain(imported).collect()
    }

    fn entry(&self, node: Node<'d, 'd>) -> Entry {
        let exclusions =
            children(node, "exclusions").flat_map(|it| children(it, "exclusion")).map(|it| self.module(it));
        Entry {
            module: self.module(node),
            version: self.field(node, "version"),
            scope: self.field(node, "scope"),
            exclusions: exclusions.map(|[group, artifact]| Exclusion { group, artifact }).collect(),
            is_optional: self.field(node, "optional").as_deref() == Some("true"),
            is_test_jar: text(node, "type") == Some("test-jar") || text(node, "classifier") == Some("tests"),
            has_own_version: text(node, "version") == Some("${project.version}"),
        }
    }

    fn sibling(&self, Entry { module: [group, artifact], .. }: &Entry) -> Option<&'m Pom<'d>> {
        nearest(self.by_artifact, artifact, self.lineage[0].folder)
            .filter(|it| it.own_or_parents("groupId") == Some(group))
    }

    fn add_dependencies(&self, project: &mut Declared) {
        let (managed, mut seen) = (self.managed(), FxHashSet::default());
        let nodes = self.sections("dependencies").flat_map(|it| children(it, "dependency"));
        // A child's declaration replaces its parent's.
        for mut entry in
            nodes.map(|node| self.entry(node)).filter(|it| !it.is_test_jar && seen.insert(it.module.clone()))
        {
            if let Some(defaults) = managed.iter().find(|it| it.module == entry.module && !it.is_test_jar) {
                entry.version = entry.version.or(defaults.version.clone());
                entry.scope = entry.scope.or(defaults.scope.clone());
                entry.exclusions.extend(defaults.exclusions.iter().cloned());
            }
            // A managed scope holds for what dependencies bring too.
            let off_class_path = managed.iter().filter(|it| !it.is_test_jar && !it.is_needed_to_run());
            entry.exclusions.extend(
                off_class_path
                    .map(|Entry { module: [group, artifact], .. }| Exclusion::new(Some(group), Some(artifact))),
            );
            self.add_dependency(project, entry);
        }
        for entry in managed.iter().filter(|it| it.is_needed_to_run()) {
            project.depend("main", Usage::Platform, entry.library());
        }
    }

    fn add_dependency(&self, project: &mut Declared, entry: Entry) {
        let (set, usage) = match entry.scope.as_deref() {
            Some("test") => ("test", Usage::Implementation),
            Some("provided" | "system") => ("main", Usage::CompileOnly),
            Some("runtime") => ("main", Usage::RuntimeOnly),
            _ => ("main", Usage::Api),
        };
        let notation = match self.sibling(&entry) {
            Some(sibling) => Notation::Folder(sibling.folder.to_owned()),
            None if entry.has_own_version => {
                Notation::Folder(path::join(&project.folder, &format!("../{}", entry.module[1])))
            }
            None => entry.library(),
        };
        let Entry { exclusions, is_optional, .. } = entry;
        project.dependencies.push(Dependency { set: set.to_owned(), usage, notation, exclusions, is_optional });
    }
}

/// A `<dependency>`, with its properties filled in.
struct Entry {
    /// The group and the artifact.
    module: [String; 2],
    version: Option<String>,
    scope: Option<String>,
    exclusions: Vec<Exclusion>,
    is_optional: bool,
    is_test_jar: bool,
    /// It has the version of the module that declares it, and so is built with that one.
    has_own_version: bool,
}

impl Entry {
    fn is_needed_to_run(&self) -> bool {
        !matches!(self.scope.as_deref(), Some("test" | "provided" | "system"))
    }

    /// Maven takes the nearest version, not the highest.
    fn library(&self) -> Notation {
        Notation::Library(format!("{}:{}!!", self.module.join(":"), self.version.as_deref().unwrap_or_default()))
    }
}
