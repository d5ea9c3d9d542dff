//! The lookups about which nothing can be said, and why.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Location, Places};
use crate::rows::ListedUnknown;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unknown {
    #[serde(flatten)]
    pub location: Location,
    pub reason: String,
    /// What would make it known.
    pub help: &'static str,
}

/// One for each unknown site. Of a site's copies, the first by its place is given.
pub(super) fn list(places: &Places) -> Vec<Unknown> {
    let mut sites: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for row in places.analysis.db().listed_unknown().iter() {
        sites.entry(row.site).or_default().push(row);
    }
    let order = |a: &Unknown, b: &Unknown| (a.location.order(), &a.reason).cmp(&(b.location.order(), &b.reason));
    let first = |rows: Vec<ListedUnknown>| rows.into_iter().map(|row| explain(places, row)).min_by(order);
    let mut unknown: Vec<_> = sites.into_values().filter_map(first).collect();
    unknown.sort_by(order);
    unknown
}

fn explain(places: &Places, ListedUnknown { lookup, reason, cause, .. }: ListedUnknown) -> Unknown {
    let wanted = places.label(lookup);
    let at = || places.location(cause).map(|at| format!(" at {}:{}", at.shown_file, at.line)).unwrap_or_default();
    let (reason, help) = match reason.as_str() {
        "lookup-type" => {
            (cause.to_string(), "give the lookup a type argument, as in `get<Type>()`, or give `--classpath`")
        }
        "definition-type" => (
            format!("the definition{} may provide `{wanted}`, but its type is unknown", at()),
            "give that definition a type argument, as in `single<Type> { … }`",
        ),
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
