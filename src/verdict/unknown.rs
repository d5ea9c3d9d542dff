//! The lookups about which nothing can be said, and those that rest on a guess.

use extractor::Name;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Location, Places};
use crate::rows::{AssumedSite, ListedUnknown};

const TYPE_LOOKUP: &str = "give the lookup a type argument, as in `get<Type>()`, or give `--classpath`";
const TYPE_DEFINITION: &str = "give that definition a type argument, as in `single<Type> { … }`";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unknown {
    #[serde(flatten)]
    pub location: Location,
    pub reason: String,
    /// What would make it known.
    pub help: &'static str,
}

pub(super) fn list(places: &Places) -> Vec<Unknown> {
    one_for_each_site(places.analysis.db().listed_unknown().iter().map(|row| (row.site, explain(places, row))))
}

pub(super) fn assumptions(places: &Places) -> Vec<Unknown> {
    let explain = |AssumedSite { site, lookup, guess, cause }| {
        let wanted = places.label(lookup);
        let (reason, help) = match guess.as_str() {
            "lookup-type" => (
                format!("the type `{wanted}` is guessed from a library's names, or from a type parameter's bound"),
                TYPE_LOOKUP,
            ),
            "same-qualifier" => (
                format!("its qualifier is unknown, and is taken to be the unknown one of a `{wanted}` definition"),
                "make the qualifier from a constant",
            ),
            "qualifier" => (
                format!("its type is unknown, and only the definition{} has its qualifier", at(places, cause)),
                TYPE_LOOKUP,
            ),
            _ => (
                format!(
                    "the definition{} is guessed to provide `{wanted}`, from the name of what it calls or from its qualifier",
                    at(places, cause)
                ),
                TYPE_DEFINITION,
            ),
        };
        (site, Unknown { location: places.location(lookup).unwrap_or_else(Location::nowhere), reason, help })
    };
    one_for_each_site(places.analysis.db().assumed_site().iter().map(explain))
}

/// Of a site's copies, the first by its place is given.
fn one_for_each_site(all: impl Iterator<Item = (Name, Unknown)>) -> Vec<Unknown> {
    let (mut all, mut seen) = (Vec::from_iter(all), FxHashSet::default());
    all.sort_by(|(_, a), (_, b)| (a.location.order(), &a.reason).cmp(&(b.location.order(), &b.reason)));
    all.into_iter().filter(|(site, _)| seen.insert(*site)).map(|(_, unknown)| unknown).collect()
}

fn at(places: &Places, cause: Name) -> String {
    places.location(cause).map(|at| format!(" at {}:{}", at.shown_file, at.line)).unwrap_or_default()
}

fn explain(places: &Places, ListedUnknown { lookup, reason, cause, .. }: ListedUnknown) -> Unknown {
    let wanted = places.label(lookup);
    let at = || at(places, cause);
    let (reason, help) = match reason.as_str() {
        "lookup-type" => (cause.to_string(), TYPE_LOOKUP),
        "definition-type" => {
            (format!("the definition{} may provide `{wanted}`, but its type is unknown", at()), TYPE_DEFINITION)
        }
        "definition-qualifier" => (
            format!("the definition{} provides `{wanted}` under an unknown qualifier", at()),
            "make that definition's qualifier a constant",
        ),
        "lookup-qualifier" => {
            (format!("the qualifier of this `{wanted}` is unknown"), "make the lookup's qualifier a constant")
        }
        "parameters" => (
            format!("a `parametersOf` value of unknown type may supply `{wanted}`"),
            "declare the type of the value that is passed",
        ),
        "request" => (
            format!("the request{} passes a `{wanted}`, but the type that it requests is unknown", at()),
            "make that request with one of Koin's own functions, and give it a type argument",
        ),
        "loading" => (
            format!("its definition is not known to be loaded, but code{} may load it: {}", at(), places.label(cause)),
            "name the modules directly, where Koin starts",
        ),
        "caller" => (
            "it uses a scope that a caller passes, and no such call could be followed".to_owned(),
            "call this code directly from a definition, or make the lookup where the scope is known",
        ),
        "provided" => {
            (format!("`{wanted}` is expected from outside the sources"), "define it in a module among the sources")
        }
        _ => (
            format!("`{wanted}` may come from code{} that cannot be followed: {}", at(), places.label(cause)),
            "name the modules directly, or bring their sources into the checked folder",
        ),
    };
    Unknown { location: places.location(lookup).unwrap_or_else(Location::nowhere), reason, help }
}
