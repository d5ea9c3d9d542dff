//! The lookups about which nothing can be said, and why.

use datalog::Row;
use extractor::Name;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Location, Places};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unknown {
    #[serde(flatten)]
    pub location: Location,
    pub reason: String,
    /// What would settle it.
    pub help: &'static str,
}

/// One for each unknown site. Of a site's copies, the first by its place is given.
pub(super) fn list(places: &Places) -> Vec<Unknown> {
    let mut sites: FxHashMap<_, Vec<&Row>> = FxHashMap::default();
    for row in places.analysis.derivation.rows("listed_unknown") {
        sites.entry(row[0]).or_default().push(row);
    }
    let order = |a: &Unknown, b: &Unknown| (a.location.order(), &a.reason).cmp(&(b.location.order(), &b.reason));
    let first = |rows: Vec<&Row>| rows.into_iter().map(|row| explain(places, row)).min_by(order);
    let mut unknown: Vec<_> = sites.into_values().filter_map(first).collect();
    unknown.sort_by(order);
    unknown
}

fn explain(places: &Places, row: &Row) -> Unknown {
    let [lookup, reason, cause] = [1, 2, 3].map(|column| Name::from_number(row[column]));
    let wanted = places.label(lookup);
    let at = || places.location(cause).map(|at| format!(" at {}:{}", at.shown_file, at.line)).unwrap_or_default();
    let (reason, help) = match reason.as_str() {
        "lookup-type" => {
            (cause.to_string(), "give the lookup a type argument, as in `get<Type>()`, or give `--classpath`")
        }
        "definition-type" => (
            format!("the definition{} may provide `{wanted}`, but its type cannot be told", at()),
            "give that definition a type argument, as in `single<Type> { … }`",
        ),
        "definition-qualifier" => (
            format!("the definition{} provides `{wanted}` under a qualifier that cannot be told", at()),
            "make that definition's qualifier a constant",
        ),
        "lookup-qualifier" => {
            (format!("the qualifier of this `{wanted}` cannot be told"), "make the lookup's qualifier a constant")
        }
        "parameters" => (
            format!("a `parametersOf` value whose type cannot be told may supply `{wanted}`"),
            "declare the type of the value that is passed",
        ),
        "request" => (
            format!("the request{} passes a `{wanted}`, but what it asks for cannot be told", at()),
            "make that request with one of Koin's own functions, and give it a type argument",
        ),
        "loading" => (
            format!("its definition is not seen to be loaded, but code{} may load it: {}", at(), places.label(cause)),
            "name the modules directly, where Koin starts",
        ),
        "caller" => (
            "it asks a scope that a caller passes, and no such call could be followed".to_owned(),
            "call this code directly from a definition, or make the lookup where the scope is known",
        ),
        "provided" => {
            (format!("`{wanted}` is expected from outside the sources"), "define it in a module that is in sight")
        }
        _ => (
            format!("`{wanted}` may come from code{} that cannot be followed: {}", at(), places.label(cause)),
            "name the modules directly, or bring their sources into the checked folder",
        ),
    };
    Unknown { location: places.location(lookup).unwrap_or_else(Location::nowhere), reason, help }
}
