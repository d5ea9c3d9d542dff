//! Gives a lookup the qualifier of the one definition of its type.

use extractor::syntax::{Call, DeclarationKind, Expr, Parameter, SourceFile, TypeShape, WordHash};
use extractor::{Name, Place};

use super::code::{as_path, as_text, block_of};
use super::fault::{Fault, Remedy, point};
use super::names::{can_name_class, is_koin_call, visible};
use crate::generate::kotlin::{self, identifier, mention};

/// Koin's lookups whose first parameter is the qualifier.
const LOOKUPS: &str =
    "get inject koinInject viewModel activityViewModel getViewModel getActivityViewModel koinViewModel";
const NAMED: &str = "org.koin.core.qualifier.named";

pub(super) fn add(fault: &Fault, found: Name, definition: Name) -> Option<Remedy> {
    let definition = fault.places.place(definition)?;
    if !suits_parameter(fault, found.as_str()) {
        return None;
    }
    let edit = match annotated_parameter(fault) {
        Some(parameter) => annotate(fault, parameter, found.as_str())?,
        None => pass(fault, &spell(fault, definition, found.as_str())?)?,
    };
    let choice = Some("the lookup may want another object of this type");
    Some(Remedy { title: format!("Ask for the qualifier `{found}`"), edits: vec![edit], choice })
}

/// A library's type, such as `String`, says nothing of what a value is for. The parameter's name must say it.
fn suits_parameter(fault: &Fault, qualifier: &str) -> bool {
    let description = fault.workspace.describe(fault.failures[0].lookup);
    let variable = || fault.around(fault.lookup).declarations.last().map(|declaration| declaration.name);
    let name = description.and_then(|it| Some(it.parameter?.name)).or(annotated_parameter(fault).map(|it| it.name));
    let own = words(name.or_else(variable).map_or("", Name::as_str));
    let is_value = fault.class.starts_with("kotlin.") || fault.class.starts_with("java.");
    !is_value || words(qualifier).last().is_some_and(|word| own.last() == Some(word))
}

/// The parameter of an annotated class or function at which the finding stands.
fn annotated_parameter<'a>(fault: &Fault<'a>) -> Option<&'a Parameter> {
    let declarations = fault.around(fault.lookup).declarations;
    let owners = declarations.into_iter().flat_map(|it| [it].into_iter().chain(&it.members));
    owners.flat_map(|owner| &owner.parameters).find(|parameter| parameter.name_span.start == fault.lookup.span.start)
}

/// A qualifier with a dot may be a class, and no string.
fn annotate(fault: &Fault, parameter: &Parameter, qualifier: &str) -> Option<(Place, String)> {
    let mut imports = fault.source(fault.lookup).imports.iter();
    let has_annotations = imports.any(|import| import.parent.as_str() == "org.koin.core.annotation");
    let code = format!("@{}({}) ", mention("org.koin.core.annotation.Named"), kotlin::string(qualifier));
    (has_annotations && !qualifier.contains('.')).then(|| (point(fault.lookup, parameter.span.start), code))
}

fn lookup_call<'a>(fault: &Fault<'a>) -> Option<&'a Call> {
    Some(fault.around(fault.lookup).call()?.1)
}

fn pass(fault: &Fault, qualifier: &str) -> Option<(Place, String)> {
    let call = lookup_call(fault).filter(|call| is_koin_call(fault.workspace, fault.lookup.file, call, LOOKUPS))?;
    let has_room = |name: Option<Name>| name.is_some_and(|name| !matches!(name.as_str(), "qualifier" | "clazz"));
    if !call.arguments.iter().all(|argument| argument.trailing || has_room(argument.name)) {
        return None;
    }
    let source = fault.source(fault.lookup);
    let written = source.call_at(fault.lookup.span.start)?;
    let (offset, code) = match written.parentheses {
        Some(parentheses) if written.arguments.is_empty() => (parentheses.start + 1, qualifier.to_owned()),
        Some(parentheses) => (parentheses.start + 1, format!("{qualifier}, ")),
        None => {
            let head = source.text[..call.arguments.first()?.value.span.start as usize].trim_end();
            head.ends_with(|last: char| last == '>' || last.is_alphabetic())
                .then(|| (head.len() as u32, format!("({qualifier})")))?
        }
    };
    Some((point(fault.lookup, offset), code))
}

/// The qualifier as its definition writes it, or else in another way that the lookup's file can use.
fn spell(fault: &Fault, definition: Place, value: &str) -> Option<String> {
    let named = if has_another_named(fault.source(fault.lookup)) { NAMED.to_owned() } else { mention(NAMED) };
    let written = fault.around(definition).call().and_then(|(_, call)| written_qualifier(call));
    let call = written.and_then(Expr::as_call).filter(|call| matches!(call.name.as_str(), "named" | "qualifier"));
    let written_class = call.and_then(|call| call.type_arguments.first());
    let own_class = fault.workspace.declarations(value).first().map(|it| it.declaration());
    if written_class.is_some() || own_class.is_some_and(|it| it.kind != DeclarationKind::Property) {
        // Koin erases type arguments, so stars need no imports and mean the same.
        let arguments = match (own_class, written_class.map(|class| &class.shape)) {
            (Some(class), _) => class.type_parameters.len(),
            (None, Some(TypeShape::Named { path, arguments })) if path.last()?.as_str() == kotlin::split(value).1 => {
                arguments.len()
            }
            _ => return None,
        };
        let stars = if arguments == 0 { String::new() } else { format!("<{}>", vec!["*"; arguments].join(", ")) };
        return can_name_class(fault.workspace, value, fault.lookup)
            .then(|| format!("{named}<{}{stars}>()", mention(value)));
    }
    let repeated = |expression: &Expr| repeat_path(fault, definition, expression);
    let constant =
        call.and_then(|call| repeated(&call.arguments.first()?.value)).map(|path| format!("{named}({path})"));
    constant.or_else(|| repeated(written?)).or_else(|| Some(format!("{named}({})", kotlin::string(value))))
}

/// Importing Koin's `named` would take over the file's calls of its own function of that name.
fn has_another_named(source: &SourceFile) -> bool {
    let mut imports = source.imports.iter().filter(|import| import.name.is_none_or(|name| name.as_str() == "named"));
    source.may_mention(WordHash::of("named"))
        && source.outlines().iter().any(|outline| source.words(outline.span).any(|word| word == "named"))
        && !imports.any(|import| import.parent.as_str().starts_with("org.koin."))
}

/// In `single(named("eu")) { }`, or in `singleOf(::Prices) { named("eu") }`.
fn written_qualifier(call: &Call) -> Option<&Expr> {
    if call.name.as_str().ends_with("Of") {
        return block_of(call)?.iter().find(|option| option.as_call().is_some_and(|it| it.name.as_str() == "named"));
    }
    let named = call.arguments.iter().find(|it| it.name.is_some_and(|name| name.as_str() == "qualifier"));
    Some(&named.or(call.arguments.first().filter(|it| it.name.is_none() && !it.trailing))?.value)
}

/// A constant such as `Zone.EU` of the definition's file, if the lookup can name every part of it.
fn repeat_path(fault: &Fault, definition: Place, expression: &Expr) -> Option<String> {
    let (path, source) = (as_path(expression)?, fault.source(definition));
    let import = source.imports.iter().find(|it| it.alias.or(it.name).is_some_and(|name| name.as_str() == path[0]));
    let root = match import {
        Some(import) => kotlin::qualified(import.parent.as_str(), import.name?.as_str()),
        None => kotlin::qualified(source.package.as_str(), path[0]),
    };
    let members = &path[1..];
    visible(fault.workspace, &[&[root.as_str()], members].concat().join("."), fault.lookup)?;
    Some(members.iter().fold(mention(&root), |code, member| format!("{code}.{}", identifier(member))))
}

pub(super) fn respell(fault: &Fault, found: Name) -> Option<Remedy> {
    let (wrong, source) = (fault.qualifier?, fault.source(fault.lookup));
    let literals: Vec<_> = match annotated_parameter(fault) {
        Some(parameter) => {
            parameter.annotations.iter().flat_map(|it| &it.arguments).map(|it| source.parse(&it.value)).collect()
        }
        None => {
            let arguments = lookup_call(fault)?.arguments.iter().map(|argument| &argument.value);
            arguments
                .map(|it| it.as_call().and_then(|call| call.arguments.first()).map_or(it, |it| &it.value))
                .collect()
        }
    };
    let literal = literals.into_iter().find(|literal| as_text(literal) == Some(wrong))?;
    let edit = (Place { file: fault.lookup.file, span: literal.span }, kotlin::string(found.as_str()));
    let choice = Some("the two spellings may mean different things");
    Some(Remedy { title: format!("Spell the qualifier `{found}`"), edits: vec![edit], choice })
}

/// The words of `baseUrl`, `BASE_URL` or `base.url`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lowercase) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((follows_lowercase && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        follows_lowercase = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
