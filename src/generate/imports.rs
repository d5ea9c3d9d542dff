//! Gives each mentioned declaration a name that means nothing else in its file.

use std::collections::BTreeSet;

use extractor::syntax::{Import, SourceFile, WordHash};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kotlin::{self, identifier, split};

/// What generated code has in scope: its own variables, and the members of `Module`, `ScopeDSL` and `Scope`.
const IN_SCOPE: &str = "owner params get getOrNull getAll inject injectOrNull declare close closed getKoin getScope \
                        getSource getProperty getPropertyOrNull linkTo unlink logger id isRoot scopeQualifier single \
                        factory scoped scope includes mappings isLoaded plus arrayOf listOf toString equals hashCode";

/// Shared code has these too, but not under Java's package.
const ALIASED_BY_KOTLIN: [&str; 6] =
    ["ArrayList", "Comparator", "HashMap", "HashSet", "LinkedHashMap", "LinkedHashSet"];

pub struct Imports {
    names: FxHashMap<String, String>,
    /// The directives to add, sorted.
    pub lines: Vec<String>,
}

/// What a file already has.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub package: &'a str,
    pub written: Option<(&'a SourceFile, &'a [&'a Import])>,
}

impl Surroundings<'_> {
    fn imports(&self) -> &[&Import] {
        self.written.map_or(&[], |(_, imports)| imports)
    }

    /// The name under which the file sees a declaration without a new import.
    fn present_name(&self, qualified: &str) -> Option<String> {
        let (parent, simple) = split(qualified);
        let from_parent = || self.imports().iter().filter(|import| import.parent.as_str() == parent);
        if let Some(import) = from_parent().find(|import| import.name.is_some_and(|name| name.as_str() == simple)) {
            return import.alias.or(import.name).map(|name| name.to_string());
        }
        let is_open = [self.package, "kotlin", "kotlin.collections", "java.lang"].contains(&parent)
            || parent == "java.util" && ALIASED_BY_KOTLIN.contains(&simple)
            || from_parent().any(|import| import.name.is_none());
        let mut explicit = self.imports().iter().filter_map(|import| import.alias.or(import.name));
        let is_hidden = !is_overloadable(qualified) && explicit.any(|name| name.as_str() == simple);
        (is_open && !is_hidden).then(|| simple.to_owned())
    }

    fn uses(&self, word: &str) -> bool {
        self.written.is_some_and(|(source, imports)| {
            imports.iter().any(|import| import.alias.or(import.name).is_some_and(|name| name.as_str() == word))
                || source.may_mention(WordHash::of(word))
                    && source.outlines().iter().any(|outline| source.words(outline.span).any(|found| found == word))
        })
    }
}

/// Koin's functions and the generated `module()` are told apart by their receivers, so they can share a name.
fn is_overloadable(qualified: &str) -> bool {
    let simple = split(qualified).1;
    simple == "module"
        || KOIN_PACKAGES.iter().any(|it| qualified.starts_with(it)) && simple.starts_with(char::is_lowercase)
}

const KOIN_PACKAGES: [&str; 4] = ["org.koin.core.", "org.koin.dsl.", "org.koin.androidx.", "org.koin.viewmodel."];

impl Imports {
    pub fn new<'c>(code: impl Iterator<Item = &'c str>, surroundings: Surroundings) -> Self {
        let mentioned: BTreeSet<_> = code.flat_map(kotlin::mentions).collect();
        let mut wanted: Vec<_> = mentioned.into_iter().map(|it| (it, surroundings.present_name(it))).collect();
        wanted.sort_by_key(|(qualified, present)| (!is_overloadable(qualified), present.is_none()));
        let mut taken: FxHashSet<_> = IN_SCOPE.split(' ').map(str::to_owned).collect();
        let mut imports = Self { names: FxHashMap::default(), lines: Vec::new() };
        for (qualified, present) in wanted {
            let simple = split(qualified).1;
            let present = present.filter(|name| is_overloadable(qualified) || !taken.contains(name));
            let name = present.clone().unwrap_or_else(|| match is_overloadable(qualified) {
                true => simple.to_owned(),
                false => free_name(qualified, |name| !taken.contains(name) && !surroundings.uses(name)),
            });
            if present.is_none() {
                let alias = if name == simple { String::new() } else { format!(" as {}", identifier(&name)) };
                imports.lines.push(format!("import {}{alias}", kotlin::path(qualified)));
            }
            imports.names.insert(qualified.to_owned(), identifier(&name));
            taken.insert(name);
        }
        imports.lines.sort_unstable();
        imports
    }

    pub fn resolve(&self, code: &str) -> String {
        kotlin::resolve(code, |qualified| self.names.get(qualified).map_or("", String::as_str))
    }
}

/// `Client`, then `NetClient` for `shop.net.Client`, then that with a number.
fn free_name(qualified: &str, is_free: impl Fn(&str) -> bool) -> String {
    let (parent, simple) = split(qualified);
    let parent = if parent.starts_with("org.koin.core.") { "koin" } else { parent };
    let capitalized =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    let (prefix, rest): (String, String) = match simple.starts_with(char::is_uppercase) {
        true => (capitalized(split(parent).1), simple.to_owned()),
        false => (split(parent).1.to_lowercase(), capitalized(simple)),
    };
    let longer = prefix + &rest;
    let numbered = (2..).map(|number| format!("{longer}{number}"));
    [simple.to_owned(), longer.clone()].into_iter().chain(numbered).find(|name| is_free(name)).unwrap_or_default()
}
