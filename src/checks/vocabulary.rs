//! The relations that are marked `@public`: their reference, and warnings for rules that go beyond them.

use std::collections::{BTreeMap, BTreeSet};

use datalog::{Diagnostic, Literal, Origin, Program, Relation};

const INTRODUCTION: &str = "\
# Relations

These relations keep their names and meanings from release to release, except those of the last section. `koinlint rule
relations` prints this page.

| Column type | Holds |
| --- | --- |
| `Graph` | The Koin container of an application. Variants that compile the same Koin code share one, and each root module of a library that no application uses has its own. |
| `Definition` | One `single`, `factory`, `viewModel` and so on, or one annotated class or function. |
| `Lookup` | One `get()`, one injected parameter, or one `by inject()`. |
| `Module` | A Koin module. |
| `Type` | A class by its full name, without type arguments: `\"com.shop.Basket\"`. |
| `Key` | What Koin looks up: a `Type`, or `\"com.shop.Basket @qualifier\"`. |
| `Scope` | A scope's qualifier. `\"_root_\"` is the root. |
| `Project` | A Gradle or Maven project: `\":feature:cart\"`. |
| `symbol` | Text, or several of the above. A `consumer` is a definition or a call site. |

A `Type` is also the `Key` of that class with no qualifier. Rules can write `$ROOT` for the root scope, and `$UNKNOWN` for
a type, qualifier or scope that could not be worked out.

The text of a `Definition`, `Lookup`, `Module` or `Graph` is internal, so do not match on it.
";

const SECOND_TIER: &str = "
## What the built-in checks read

The checks in `rules/checks/` read these relations too, so you can copy one as a starting point. They may change in any
release, and a custom rule that reads one gets a warning.

| Relation | Meaning |
| --- | --- |
";

/// The manual of the public relations, by the topic that `@public` names, and of the others that built-in checks read.
pub fn reference(program: &Program) -> String {
    let mut topics = BTreeMap::<_, BTreeSet<_>>::new();
    for (_, relation) in program.relations().filter(|(_, relation)| relation.is_public()) {
        topics.entry(topic(relation)).or_default().insert(table_row(relation));
    }
    let sections = topics.into_iter().map(|(topic, rows)| {
        format!("\n## {topic}\n\n| Relation | Meaning |\n| --- | --- |\n{}", String::from_iter(rows))
    });
    let is_check = |source| program.source(source).name.starts_with("rules/checks/") && !program.is_guest(source);
    let read = program.references().filter(|(_, span)| is_check(span.source)).map(|(id, _)| program.relation(id));
    let internal = read.filter(|it| it.origin == Origin::Declared && !it.is_public() && !is_check(it.span.source));
    let second_tier = String::from_iter(internal.map(table_row).collect::<BTreeSet<_>>());
    [INTRODUCTION, &String::from_iter(sections), SECOND_TIER, &second_tier].concat()
}

fn table_row(relation: &Relation) -> String {
    let columns: Vec<_> = relation.columns.iter().map(|it| format!("{}: {}", it.name, it.kind.name())).collect();
    format!("| `{}({})` | {} |\n", relation.name, columns.join(", "), relation.doc.replace('\n', " "))
}

fn topic(relation: &Relation) -> &str {
    let arguments = relation.attributes.iter().filter(|it| it.name == "public").flat_map(|it| &it.arguments);
    let mut texts = arguments.filter_map(|it| if let Literal::Text(text) = &it.value { Some(text) } else { None });
    texts.next().map_or("Your own", String::as_str)
}

/// A warning for each place where a custom rule reads a built-in relation that is not public.
pub(super) fn internal_uses(program: &Program) -> Vec<Diagnostic> {
    let is_internal =
        |it: &Relation| it.origin == Origin::Declared && !it.is_public() && !program.is_guest(it.span.source);
    let uses = program.references().filter(|&(id, span)| {
        // A closure's walk reads its edges at the place of the atom that names the closure.
        let is_named = || program.source(span.source).text[span.range()].contains(&program.relation(id).name);
        program.is_guest(span.source) && is_internal(program.relation(id)) && is_named()
    });
    let warning = |(id, span)| {
        Diagnostic::warning(span, format!("`{}` is internal, and may change in any release", program.relation(id).name))
            .with_help("`koinlint rule relations` lists the stable ones")
    };
    uses.collect::<BTreeSet<_>>().into_iter().map(warning).collect()
}
