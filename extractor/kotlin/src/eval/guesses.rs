//! The types that libraries give and take, as far as their names tell. Each guess is one function.

use super::domain::Domain;
use super::interpreter::Interpreter;
use crate::index::File;
use crate::resolve::is_capitalized;
use crate::semantics::Type;
use crate::syntax::Argument;
use crate::{Name, name};

/// The model of what names usually stand for.
const USUAL: &str = "koinlint.guesses";

fn named<'a>(class: &str) -> Type<'a> {
    Type::named(Name::new(class))
}

/// What a member of this name usually gives, whoever declares it.
pub(super) fn member_type<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, name: Name) -> Option<Type<'a>> {
    let holder = cx.resolver.library_may_declare(name).then(|| named(&format!("{USUAL}.UnknownReceiver")))?;
    let member = cx.resolver.own_members(&cx.resolver.compiled_class(&holder)?, name).pop()?;
    cx.resolver.header_type(&member, member.declaration().declared_type.as_ref()).map(Type::guessed)
}

pub(super) fn parameter_type<'a>(
    cx: &mut Interpreter<'a, impl Domain<'a>>,
    owner: Option<Name>,
    function: Name,
    (position, argument): (usize, &Argument),
    file: &'a File,
) -> Option<Type<'a>> {
    let is_coroutines =
        function.as_str().contains("Coroutine") || owner.is_some_and(|owner| owner.as_str().starts_with("kotlin"));
    let usual = argument.name.filter(|name| !is_coroutines || *name != name!("context"));
    (usual.and_then(|name| usual_parameter(cx, name)))
        .or_else(|| database_driver(function.as_str(), argument).filter(|_| position == 0))
        .or_else(|| namesake_class(cx, argument.name?, file))
}

/// What a parameter of this name usually takes.
fn usual_parameter<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, name: Name) -> Option<Type<'a>> {
    let function = cx.resolver.compiled_top_level(name!(USUAL), name!("unknownFunction")).pop()?;
    let parameter = function.declaration().parameters.iter().find(|parameter| parameter.name == name)?;
    cx.resolver.header_type(&function, parameter.declared_type.as_ref()).map(Type::guessed)
}

/// SQLDelight generates classes with such names, which take their driver first.
fn database_driver<'a>(class: &str, argument: &Argument) -> Option<Type<'a>> {
    let is_database = class.starts_with(char::is_uppercase)
        && ["Database", "Db", "DB", "Queries"].iter().any(|end| class.ends_with(end));
    (is_database && argument.name.is_none_or(|name| name == name!("driver")))
        .then(|| named("app.cash.sqldelight.db.SqlDriver").guessed())
}

/// The one library class that a file imports and that a parameter seems to be named after.
fn namesake_class<'a>(cx: &mut Interpreter<'a, impl Domain<'a>>, parameter: Name, file: &'a File) -> Option<Type<'a>> {
    let wanted = parameter.as_str().to_lowercase();
    let imports = file.source.imports.iter().filter_map(|import| Some((import.parent, import.name?)));
    let mut found: Vec<_> =
        imports.filter(|(_, name)| is_capitalized(*name) && name.as_str().to_lowercase().ends_with(&wanted)).collect();
    if found.len() > 1 {
        found.retain(|(_, name)| name.as_str().len() == wanted.len());
    }
    let [(parent, name)] = found[..] else { return None };
    Some(cx.resolver.imported_class(parent, name, file).guessed()).filter(|class| class.symbol().is_none())
}

/// `X.INSTANCE` and `X.instance` are an `X`, and so are most of a class's constants.
pub(super) fn static_member<'a>(class: &Type<'a>, name: &str) -> Option<Type<'a>> {
    let is_constant = !name.contains(char::is_lowercase);
    let is_instance = matches!(name, "instance" | "default" | "shared") || name.ends_with(class.simple_name());
    ((is_constant || is_instance) && !matches!(class.simple_name(), "BuildConfig" | "BuildKonfig"))
        .then(|| class.clone().guessed())
}

/// A function with such a name gives the class that is its type argument or its argument.
pub(super) fn subject_result<'a>(function: &str, subject: Type<'a>, is_static: bool) -> Option<Type<'a>> {
    const NAMES: &str = "cast create decodeFromString fromJson get getInstance getParcelable getParcelableExtra \
        getSerializable getSystemService mock mockk newInstance toRoute";

    (NAMES.split_ascii_whitespace().any(|it| it == function) && !(is_static && function == "get"))
        .then(|| subject.guessed())
}

/// What a builder, a factory or a class's own function makes.
pub(super) fn product_type<'a>(receiver: &Type<'a>, function: &str, is_static: bool) -> Option<Type<'a>> {
    let class = receiver.name()?.as_str();
    if let Some(product) =
        class.strip_suffix("Builder").map(|product| product.trim_end_matches('.')).filter(|_| !is_static)
    {
        return Some(match function {
            "build" | "create" if !receiver.arguments().is_empty() => receiver.argument(0)?,
            "build" | "create" if class.ends_with(".Builder") && !receiver.is_guessed() => named(product),
            "build" | "create" => named(product).guessed(),
            _ => receiver.clone(),
        });
    }
    match function {
        "builder" | "newBuilder" if class.ends_with("Builder") => Some(named(class).guessed()),
        "builder" | "newBuilder" | "toBuilder" | "buildUpon" => Some(named(&format!("{class}.Builder")).guessed()),
        _ if is_static && function.starts_with("createAnd") => Some(named(class).guessed()),
        "get" | "getInstance" | "newInstance" | "create" | "from" | "of" | "getDefault" | "parse" if is_static => {
            Some(named(class).guessed())
        }
        _ if is_static && class.ends_with("Factory") && !class.ends_with(".Factory") => {
            Some(named(class.strip_suffix("Factory")?).guessed())
        }
        // A class with a plural name, or one that is a factory, makes others.
        _ if is_static && !class.ends_with('s') && !class.ends_with("Factory") && !function.starts_with("get") => {
            Some(named(class).guessed())
        }
        _ => None,
    }
}
