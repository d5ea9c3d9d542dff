//! Kotlin Multiplatform targets, and the source sets that each one compiles.

use super::Platform;
use super::declared::{Declared, has_word, words};

#[derive(Clone)]
pub struct Target {
    /// `desktop` for `jvm("desktop")`.
    pub name: String,
    /// The function that declares it: `jvm`, `iosArm64`.
    pub preset: String,
    /// It is an Android target with build types and flavors.
    pub has_variants: bool,
    pub is_runnable: bool,
    pub is_exported: bool,
}

/// Each family of presets, with the groups that Kotlin's default hierarchy puts it in, the innermost first.
const FAMILIES: [(&str, Platform, &[&str]); 13] = [
    ("androidNative", Platform::Native, &["androidNative", "native"]),
    ("android", Platform::Android, &[]),
    ("jvm", Platform::Jvm, &[]),
    ("ios", Platform::Apple, &["ios", "apple", "native"]),
    ("macos", Platform::Apple, &["macos", "apple", "native"]),
    ("tvos", Platform::Apple, &["tvos", "apple", "native"]),
    ("watchos", Platform::Apple, &["watchos", "apple", "native"]),
    ("linux", Platform::Native, &["linux", "native"]),
    ("mingw", Platform::Native, &["mingw", "native"]),
    ("js", Platform::Js, &["web"]),
    ("wasmJs", Platform::Wasm, &["web"]),
    ("wasmWasi", Platform::Wasm, &[]),
    ("wasm", Platform::Wasm, &["web"]),
];

const ARCHITECTURES: [&str; 7] = ["", "X64", "X86", "Arm32", "Arm64", "SimulatorArm64", "DeviceArm64"];

fn family(preset: &str) -> Option<(&'static str, Platform, &'static [&'static str])> {
    FAMILIES.into_iter().find(|(name, ..)| preset.strip_prefix(name).is_some_and(|rest| ARCHITECTURES.contains(&rest)))
}

pub fn is_preset(name: &str) -> bool {
    family(name).is_some()
}

impl Target {
    pub fn new(name: &str, preset: &str) -> Self {
        let has_variants = preset == "android";
        Self { name: name.to_owned(), preset: preset.to_owned(), has_variants, is_runnable: false, is_exported: false }
    }

    /// The target of this name, which is added if it is new.
    pub fn declare<'t>(targets: &'t mut Vec<Self>, name: &str, preset: &str) -> &'t mut Self {
        let index = targets.iter().position(|target| target.name == name).unwrap_or(targets.len());
        if index == targets.len() {
            targets.push(Self::new(name, preset));
        }
        &mut targets[index]
    }

    /// The target that a source set is named after, such as `iosMain` or `desktopMain`.
    pub fn named_by(set: &str) -> Option<Self> {
        let name = set.strip_suffix("Main")?;
        if name == "desktop" { Some(Self::new(name, "jvm")) } else { is_preset(name).then(|| Self::new(name, name)) }
    }

    pub fn platform(&self) -> Platform {
        family(&self.preset).map_or(Platform::Jvm, |(_, platform, _)| platform)
    }

    /// `ios` for `iosArm64`.
    pub fn family(&self) -> &'static str {
        family(&self.preset).map_or("jvm", |(name, ..)| name)
    }

    fn groups(&self) -> &'static [&'static str] {
        family(&self.preset).map_or(&[], |(.., groups)| groups)
    }

    /// The names of the source sets that it compiles, each before those that it depends on.
    pub fn source_sets(&self, project: &Declared) -> Vec<String> {
        let is_member = |member: &String| *member == self.preset || self.groups().contains(&member.as_str());
        let mut starts = vec![format!("{}Main", self.name)];
        starts.extend(self.groups().iter().map(|group| format!("{group}Main")));
        starts.extend(
            project.sets.iter().filter(|(_, set)| set.members.iter().any(is_member)).map(|(name, _)| name.clone()),
        );
        starts.push("commonMain".to_owned());
        // The reverse of the order in which a depth-first walk finishes them.
        let (mut finished, mut entered) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut stack: Vec<_> = starts.iter().map(|name| (name, false)).collect();
        while let Some((name, is_done)) = stack.pop() {
            if is_done {
                finished.push(name.clone());
            } else if entered.insert(name) {
                stack.push((name, true));
                stack.extend(project.sets.get(name).into_iter().flat_map(|set| &set.depends_on).map(|it| (it, false)));
            }
        }
        finished.reverse();
        finished
    }

    /// Whether the name of a shared source set, such as `jvmAndroidMain` or `nonWebMain`, speaks of this target.
    pub fn is_described_by(&self, set: &str) -> bool {
        let set = set.replace("iOS", "ios").replace("macOS", "macos");
        let synonyms: &[&str] = match (self.platform(), self.family()) {
            (Platform::Android, _) => &["android", "mobile", "java"],
            (Platform::Jvm, _) => &["jvm", "desktop", "java", "skiko", "skia"],
            (_, "ios") => &["mobile", "darwin", "uikit", "skiko", "skia"],
            (Platform::Apple, _) => &["darwin", "skiko", "skia"],
            (Platform::Native, _) => &[],
            (Platform::Js, _) => &["js", "browser", "skiko", "skia"],
            (Platform::Wasm, _) => &["wasm", "browser", "skiko", "skia"],
        };
        let is_shared_jvm =
            self.platform() == Platform::Android && has_word(&set, &["jvm"]) && has_word(&set, &["common", "shared"]);
        let is_named =
            has_word(&set, synonyms) || has_word(&set, self.groups()) || has_word(&set, &[&self.name]) || is_shared_jvm;
        is_named != matches!(words(&set).next(), Some("non" | "no" | "not"))
    }
}
