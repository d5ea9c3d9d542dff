//! Completes a project's kind, targets and flavors from its folders, where its build files do not tell.

use std::collections::BTreeMap;

use super::declared::{Declared, Kind, Role, words};
use super::files::Files;
use super::folders::FoundSet;
use super::target::Target;

/// Removes from `sets` those that the build certainly does not compile, and gives their folders.
pub fn complete(project: &mut Declared, sets: &mut BTreeMap<String, FoundSet>, files: &Files<'_>) -> Vec<String> {
    complete_role(project, sets, files);
    let names: Vec<_> = sets.iter().filter(|(_, set)| set.borrowers.is_empty()).map(|(name, _)| name.clone()).collect();
    if project.kind == Kind::Unknown {
        project.kind = if names.iter().any(|name| name.ends_with("Main")) {
            Kind::Multiplatform
        } else if sets.values().any(|set| set.manifest.is_some())
            || project.namespace.is_some()
            || names.iter().any(|it| it != "main")
        {
            Kind::Android
        } else {
            Kind::Jvm
        };
    }
    let mut unused = names;
    if project.kind == Kind::Multiplatform {
        complete_targets(project, &unused);
        let compiled: Vec<_> = project.targets.iter().flat_map(|target| target.source_sets(project)).collect();
        unused.retain(|name| !compiled.contains(name) && !attach_by_name(project, name));
    }
    if project.kind == Kind::Android || project.targets.iter().any(|target| target.has_variants) {
        unused.retain(|name| !complete_variants(project, name, !sets[name].folders.is_empty()));
    } else {
        unused.retain(|name| project.kind == Kind::Multiplatform && !(name == "main" && has_jvm_target(project)));
    }
    let mut folders = Vec::new();
    for name in unused {
        project.note(format!("No target or variant compiles the source set {name}."));
        folders.extend(sets.remove(&name).into_iter().flat_map(|set| set.folders));
    }
    folders
}

/// A plugin that is outside the sources may have made an application of a project that has a screen to launch.
fn complete_role(project: &mut Declared, sets: &BTreeMap<String, FoundSet>, files: &Files<'_>) {
    let mut manifests = sets.values().filter_map(|set| files.text(set.manifest.as_ref()?));
    let may_be_application = project.unknowns.structure && project.role == Role::Library && !project.is_android_library;
    if may_be_application && manifests.any(has_launcher) {
        project.role = Role::AndroidApplication;
        project.note("It is taken as an application, since its manifest has a launcher.".to_owned());
    }
}

fn has_launcher(manifest: &str) -> bool {
    let is_launcher = |node: roxmltree::Node| {
        node.has_tag_name("category") && node.attributes().any(|it| it.value() == "android.intent.category.LAUNCHER")
    };
    super::xml::parse(manifest).is_ok_and(|document| document.descendants().any(is_launcher))
}

fn has_jvm_target(project: &Declared) -> bool {
    project.targets.iter().any(|target| target.preset == "jvm")
}

fn complete_targets(project: &mut Declared, sets: &[String]) {
    if project.targets.is_empty() || project.unknowns.structure {
        for target in sets.iter().filter_map(|set| Target::named_by(set)) {
            let set = format!("{}Main", target.name);
            if !project.targets.iter().any(|known| known.source_sets(project).contains(&set)) {
                project.note(format!("The target {} is inferred from the folder {set}.", target.name));
                project
                    .targets
                    .push(Target { has_variants: target.has_variants && project.role != Role::Loose, ..target });
            }
        }
    }
    if project.role == Role::AndroidApplication && !project.targets.iter().any(|target| target.preset == "android") {
        project.targets.push(Target::new("android", "android"));
    }
    if project.targets.is_empty() {
        // Shared sets such as `appleMain` still say what they are for.
        let described = ["android", "jvm", "ios", "js"].map(|preset| Target::new(preset, preset));
        project
            .targets
            .extend(described.into_iter().filter(|it| sets.iter().any(|set| it.is_described_by(set))).take(1));
    }
    if project.targets.is_empty() {
        project.targets.push(Target::new("jvm", "jvm"));
    }
}

/// Hangs a shared source set that nothing was seen to depend on above the targets that its name speaks of.
fn attach_by_name(project: &mut Declared, set: &str) -> bool {
    let may_be_wired = project.unknowns.structure || project.unknowns.followed_logic || project.sets.contains_key(set)
        // It builds on the file systems of macOS and Windows.
        || set.eq_ignore_ascii_case("iosMain");
    let is_shared = set.ends_with("Main") || (set.starts_with("common") && project.sets.contains_key(set));
    if !is_shared || !may_be_wired {
        return false;
    }
    let described = project.targets.iter().filter(|target| target.is_described_by(set));
    let mut targets: Vec<_> = described.map(|target| target.name.clone()).collect();
    let names_a_platform = ["android", "jvm", "ios", "macos", "linux", "mingw", "js", "wasmJs"];
    if targets.is_empty() && !names_a_platform.iter().any(|preset| Target::new(preset, preset).is_described_by(set)) {
        targets = project.targets.iter().map(|target| target.name.clone()).collect();
    }
    for target in &targets {
        project.set(&format!("{target}Main")).depends_on.push(set.to_owned());
    }
    if !targets.is_empty() {
        project.set(set).depends_on.push("commonMain".to_owned());
        project.note(format!("By its name, {set} is taken as shared by {}.", targets.join(", ")));
    }
    !targets.is_empty()
}

/// Whether a variant compiles this source set, perhaps after it is taken as a flavor's.
fn complete_variants(project: &mut Declared, set: &str, has_sources: bool) -> bool {
    let is_multiplatform = project.kind == Kind::Multiplatform;
    let name = set.strip_prefix("android").filter(|rest| is_multiplatform && !rest.is_empty()).unwrap_or(set);
    let variants = &mut project.variants;
    if variants.explains(name) {
        return true;
    }
    let may_have_more = variants.is_partial
        || project.unknowns.structure
        || variants.flavors.is_empty() && (project.unknowns.followed_logic || project.unknowns.dependencies);
    if !may_have_more || !has_sources || set.ends_with("Main") {
        return false;
    }
    let build_type = words(name).last().filter(|last| matches!(*last, "Debug" | "Release")).unwrap_or_default();
    let flavor = super::declared::lower_initial(&name[..name.len().saturating_sub(build_type.len())]);
    // Flavors that the build declares in full leave only a build type for the folder to be.
    let has_all_flavors = variants.flavors.iter().any(|it| !it.dimension.is_empty()) && !variants.is_partial;
    if has_all_flavors || name == "benchmark" {
        variants.build_type(name);
    } else {
        variants.flavor(&flavor);
    }
    project.note(format!("The variant {flavor} is inferred from the folder {set}."));
    true
}
