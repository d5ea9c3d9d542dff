//! Finds the uses of the compiler plugin by their words alone, so that none is left behind unnoticed.

use super::between;
use crate::link::{File, Linker, Symbol};
use crate::syntax::Modifiers;
use crate::{Name, fact, name};

const PLUGIN_PACKAGE: &str = "org.koin.plugin.module.dsl";
const DEFINITIONS: [&str; 5] = ["single", "factory", "scoped", "viewModel", "worker"];
const TYPED: [&str; 5] = ["startKoin", "koinApplication", "koinConfiguration", "withConfiguration", "module"];

fn is_plugin_function(name: &str) -> bool {
    DEFINITIONS.contains(&name) || TYPED.contains(&name) || matches!(name, "create" | "modules")
}

/// The text after the brackets that `text` begins with, and the text in them.
fn split_brackets(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let inside = text.trim_start().strip_prefix(open)?;
    let mut depth = 1;
    let (end, _) = inside.char_indices().find(|&(offset, character)| {
        depth += i32::from(character == open) - i32::from(character == close && !inside[..offset].ends_with('-'));
        depth == 0
    })?;
    Some((&inside[end + 1..], &inside[..end]))
}

/// How long the rest of a call of this function is, if it is the plugin's.
fn plugin_call_length(function: &str, rest: &str) -> Option<usize> {
    let (after, is_plugin) = match function {
        "create" => split_brackets(rest, '(', ')').map(|(after, inside)| (after, inside.contains("::")))?,
        "modules" => split_brackets(rest, '(', ')').map(|(after, inside)| {
            (after, inside.trim_end_matches(|it: char| it == ',' || it.is_whitespace()).ends_with("::class"))
        })?,
        _ if TYPED.contains(&function) => (split_brackets(rest, '<', '>')?.0, true),
        _ => {
            let (after, inside) = split_brackets(split_brackets(rest, '<', '>')?.0, '(', ')')?;
            (after, inside.trim().is_empty() && !after.trim_start_matches(' ').starts_with('{'))
        }
    };
    is_plugin.then_some(rest.len() - after.len())
}

/// Whether a file imports something that only the compiler plugin gives a meaning.
pub(crate) fn imports_plugin(file: &File) -> bool {
    file.source.imports.iter().any(|import| match (import.parent.as_str(), import.name.map(Name::as_str)) {
        (PLUGIN_PACKAGE, name) => name.is_none_or(is_plugin_function),
        ("org.koin.core.annotation", None) => file.source.text.contains("@Module"),
        (parent, name) => parent == "org.koin.core.annotation" && matches!(name, Some("Module" | "Monitor")),
    })
}

impl<'a> Linker<'a> {
    pub fn note_file(&mut self, file: &'a File) {
        if !self.generates() {
            return;
        }
        self.note_unreadable(file);
        for import in &file.source.imports {
            let (parent, name) = (import.parent.as_str(), import.name.map_or("", Name::as_str));
            if parent == PLUGIN_PACKAGE && is_plugin_function(name)
                || (parent, name) == ("org.koin.core.annotation", "Monitor")
            {
                self.add_edit(file.place(import.span), "remove", name!(""), "");
            }
        }
        if file.source.text.contains(PLUGIN_PACKAGE) || file.source.text.contains("Monitor") {
            file.source.outlines.iter().flat_map(|outline| file.words(outline.span)).for_each(|(offset, word)| {
                self.note_word(file, offset, word);
            });
        }
    }

    fn note_word(&mut self, file: &'a File, offset: u32, word: &str) {
        let (before, rest) = file.source.text.split_at(offset as usize);
        let origin = |package: &str| {
            let imported = Name::existing(word).map_or(&[][..], |name| file.imported(name));
            let is_open = file.star_imports().iter().any(|parent| parent.as_str() == package) && imported.is_empty();
            let is_qualified = before.strip_suffix('.').is_some_and(|path| path.ends_with(package));
            let explicit = imported.iter().find(|(parent, _)| parent.as_str() == package);
            explicit.map(|(_, original)| original.as_str()).or((is_open || is_qualified).then_some(word))
        };
        let length = match origin(PLUGIN_PACKAGE).filter(|function| is_plugin_function(function)) {
            Some(function) => plugin_call_length(function, &rest[word.len()..]),
            None => (before.ends_with('@') && origin("org.koin.core.annotation") == Some("Monitor")).then_some(0),
        };
        if let Some(length) = length {
            let place = file.place(between(offset, offset + (word.len() + length) as u32));
            let id = self.generation_id(place, Name::new(word));
            self.drafts.facts.push(fact!(PluginUse, id));
        }
    }

    /// A header that cannot be read may hide a definition or a parameter.
    fn note_unreadable(&mut self, file: &'a File) {
        if !file.relevance.as_ref().is_some_and(|relevance| relevance.has_annotations) {
            return;
        }
        let symbols = (0..file.source.outlines.len()).flat_map(|index| Symbol::top_level(file, index).descendants());
        let broken = symbols.filter(|symbol| symbol.has(Modifiers::BROKEN)).map(|symbol| symbol.place());
        if let Some(place) = file.source.flaw.iter().map(|flaw| file.place(flaw.span)).chain(broken).next() {
            let id = self.generation_id(place, name!(""));
            self.drafts.facts.push(fact!(UnreadableHeader, id));
        }
    }
}
