//! Libraries name a function after what it gives: `createApi()` an `ApiClient`, `toFlowSettings()` a `FlowSettings`.
//!
//! A member and a class match if they share a clue: the class's whole name, or one word within one library.

use kotlin::semantics::{Type, UnknownReason};

use crate::Name;

/// Words that say how something is made, and not what it is.
const VERBS: &[&str] = &[
    "get", "create", "new", "provide", "make", "build", "to", "as", "with", "from", "for", "of", "default", "instance",
];

/// The words of a camel-case name, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let mut follows_lowercase = true;
    for letter in name.chars() {
        match words.last_mut() {
            Some(word) if !(letter.is_uppercase() && follows_lowercase) => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        follows_lowercase = !letter.is_uppercase();
    }
    words
}

/// The part of a qualified name that tells one library from another.
fn library_of(name: Name) -> String {
    let parts: Vec<_> = name.as_str().split('.').take_while(|part| !part.starts_with(char::is_uppercase)).collect();
    let length = match parts[..] {
        ["com", "google" | "github" | "squareup", ..] | ["io", "github", ..] => 3,
        ["android" | "okhttp3" | "retrofit2" | "okio", ..] => 1,
        _ => 2,
    };
    parts[..length.min(parts.len())].join(".")
}

/// What a library that is handed a container may put into it: its own classes, if it is known which library it is.
pub(crate) fn reach_of_library(member_of: Option<Name>) -> String {
    member_of.map_or_else(|| "library".to_owned(), |name| format!("{}.", library_of(name)))
}

fn word_clue(library: Name, word: &str) -> Name {
    const STEM: usize = 6;
    Name::new(&format!("{} {}", library_of(library), word.chars().take(STEM).collect::<String>()))
}

pub(super) fn member_clues(library: Option<Name>, member: Option<Name>) -> Vec<Name> {
    let mut words = member.map(|member| words(member.as_str())).unwrap_or_default();
    words.retain(|word| !VERBS.contains(&word.as_str()));
    let within_library = library.zip(words.last()).map(|(library, word)| word_clue(library, word));
    within_library.into_iter().chain((!words.is_empty()).then(|| Name::new(&words.concat()))).collect()
}

/// A function can be named like a class and give another, whose name its own then ends with.
pub(super) fn factory_clues(called: Name) -> Vec<Name> {
    let words = words(called.simple_name());
    (1..words.len()).map(|start| ending_clue(called, &words[start..].concat())).collect()
}

fn ending_clue(library: Name, ending: &str) -> Name {
    Name::new(&format!("{} -{ending}", library_of(library)))
}

pub(super) fn class_clues(class: Name) -> Vec<Name> {
    let with_outer_classes: String =
        class.as_str().split('.').filter(|part| part.starts_with(char::is_uppercase)).collect();
    let ending = ending_clue(class, &with_outer_classes.to_lowercase());
    let words = words(class.simple_name());
    words.iter().map(|word| word_clue(class, word)).chain([Name::new(&words.concat()), ending]).collect()
}

/// The library of a class or of the call behind a value, and the words of its name. None if the library is unknown.
pub(super) fn topics(ty: &Type) -> Vec<Name> {
    let (origin, member) = match ty {
        Type::Unknown(UnknownReason::Library(result)) => (result.origin, result.member),
        _ => (ty.name(), None),
    };
    let Some(origin) = origin else { return Vec::new() };
    let classes = origin.as_str().split('.').filter(|part| part.starts_with(char::is_uppercase));
    let words = classes.chain(member.map(Name::as_str)).flat_map(words).filter(|word| !VERBS.contains(&word.as_str()));
    let singular = words.map(|word| word.trim_end_matches('s').to_owned());
    singular.chain([library_of(origin) + "."]).map(|topic| Name::new(&topic)).collect()
}
