//! Finds edits to make in any Koin sources, by their text alone.

use crate::sources::Sources;

const EDITS_OF_A_KIND: usize = 20;
const DEFINITION_STARTS: [&str; 6] = ["single", "factory", "viewModel", "@Single", "@Factory", "@KoinViewModel"];

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// In a class that a definition builds.
    FunctionBody,
    ConstructorParameter,
    RemovedDefinition,
    /// In every file that has the name, as an IDE does it.
    RenamedClass,
    RemovedInclude,
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::FunctionBody,
        Self::ConstructorParameter,
        Self::RemovedDefinition,
        Self::RenamedClass,
        Self::RemovedInclude,
    ];
}

/// Each edit is the new text of the files that it changes. They are drawn from the whole repository, by a fixed seed.
pub fn find(sources: &Sources, kind: Kind) -> Vec<Sources> {
    let starts = if matches!(kind, Kind::RemovedInclude) { &["includes("][..] } else { &DEFINITION_STARTS };
    let mut lines = Vec::new();
    for (path, text) in sources.iter().filter(|(path, text)| is_production(path) && text.contains("org.koin")) {
        let offsets = text.match_indices('\n').map(|(newline, _)| newline + 1);
        let wanted =
            offsets.filter(|&at| starts.iter().any(|start| text[at..].trim_start_matches(' ').starts_with(start)));
        lines.extend(wanted.map(|at| (path, at)));
    }
    fastrand::Rng::with_seed(1).shuffle(&mut lines);
    lines.into_iter().filter_map(|(path, at)| edit(sources, kind, path, at)).take(EDITS_OF_A_KIND).collect()
}

fn is_production(path: &str) -> bool {
    path.ends_with(".kt") && !path.to_lowercase().contains("test")
}

fn edit(sources: &Sources, kind: Kind, path: &str, at: usize) -> Option<Sources> {
    let text = &sources[path];
    let inserted = |path: &str, at: usize, new: &str| {
        Sources::from([(path.to_owned(), [&sources[path][..at], new, &sources[path][at..]].concat())])
    };
    match kind {
        Kind::RemovedDefinition | Kind::RemovedInclude => {
            let line = text[at..].lines().next()?;
            let is_whole =
                line.matches(['(', '{']).count() == line.matches([')', '}']).count() && !line.contains(" = ");
            is_whole.then(|| inserted(path, at, "//"))
        }
        Kind::FunctionBody => {
            let (_, path, at) = built_class(sources, &text[at..])?;
            let function = at + sources[path][at..].find(" fun ")?;
            Some(inserted(path, function + sources[path][function..].find(") {\n")? + 4, "println()\n"))
        }
        Kind::ConstructorParameter => {
            built_class(sources, &text[at..]).map(|(_, path, at)| inserted(path, at, "added: java.util.UUID, "))
        }
        Kind::RenamedClass => {
            let (name, ..) = built_class(sources, &text[at..])?;
            let users = sources.iter().filter(|(_, text)| text.contains(name));
            let renamed = users.map(|(path, text)| (path.clone(), renamed(text, name)));
            Some(renamed.filter(|(path, text)| sources[path] != *text).collect())
        }
    }
}

/// The class that a definition names first: its name, its file, and where its parameters start.
fn built_class<'a>(sources: &'a Sources, definition: &'a str) -> Option<(&'a str, &'a str, usize)> {
    let (_, rest) = definition.trim_start().split_once(['(', '{', '\n'])?;
    let name = rest.split(is_separator).find(|word| word.starts_with(char::is_uppercase))?;
    let header = format!("class {name}(");
    let mut files = sources.iter().filter(|(path, _)| is_production(path));
    files.find_map(|(path, text)| Some((name, path.as_str(), text.find(&header)? + header.len())))
}

fn renamed(text: &str, name: &str) -> String {
    let rename = |piece: &str| match piece.trim_end_matches(is_separator) == name {
        true => format!("Renamed{piece}"),
        false => piece.to_owned(),
    };
    text.split_inclusive(is_separator).map(rename).collect()
}

fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
