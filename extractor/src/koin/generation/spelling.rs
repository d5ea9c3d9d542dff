//! How other code can name a declaration, a type or a qualifier, and when it cannot.

use kotlin::index::{File, Visibility};
use kotlin::semantics::{Symbol, Type};
use kotlin::syntax::Modifiers;

use super::{add_obstacle, add_spelling};
use crate::Name;
use crate::koin::annotations;
use crate::koin::annotations::Annotations;
use crate::koin::domain::Extractor;
use crate::koin::values::Qualifier;

fn with_outer<'s, 'a>(symbol: &'s Symbol<'a>) -> impl Iterator<Item = &'s Symbol<'a>> {
    std::iter::successors(Some(symbol), |inner| inner.parent())
}

pub(super) fn is_internal(symbol: &Symbol) -> bool {
    with_outer(symbol).any(|part| part.has(Modifiers::INTERNAL))
}

/// Why another file cannot name a declaration.
pub(super) fn hiddenness(symbol: &Symbol) -> Option<String> {
    let hidden = with_outer(symbol).find(|part| part.has(Modifiers::PRIVATE | Modifiers::PROTECTED))?;
    let what = match hidden.parent().filter(|_| hidden.name().as_str() == "<init>") {
        Some(class) => format!("the constructor of `{}`", class.name()),
        None => format!("`{}`", hidden.name()),
    };
    Some(format!("{what} is hidden from other files; make it `internal`"))
}

/// A type with each class's name in square brackets. `None` if it is not known.
pub(super) fn spelled(ty: &Type) -> Option<String> {
    let name = ty.name()?;
    let list = |types: &[Type]| {
        types.iter().map(|ty| spelled(ty).unwrap_or_else(|| "*".to_owned())).collect::<Vec<_>>().join(", ")
    };
    let text = match ty.signature() {
        Some((_, _, result)) if ty.function_shape()?.suspend => {
            format!("(suspend ({}) -> {})", list(ty.arguments().split_last()?.1), spelled(result)?)
        }
        _ if ty.arguments().is_empty() => format!("[{name}]"),
        _ => format!("[{name}]<{}>", list(ty.arguments())),
    };
    Some(if ty.is_nullable() { text + "?" } else { text })
}

/// Type arguments that satisfy a declaration's bounds. Koin erases them, so any such will do.
pub(super) fn erased_arguments<'a>(cx: &mut Extractor<'a>, generic: &Symbol<'a>) -> Option<String> {
    let arguments = generic.declaration().type_parameters.iter().map(|parameter| {
        match cx.resolver.header_type(generic, parameter.bound.as_ref()) {
            None => "[kotlin.Any]".to_owned(),
            Some(bound) => {
                spelled(&bound).filter(|_| !bound.has_variable()).unwrap_or_else(|| "[kotlin.Nothing]".to_owned())
            }
        }
    });
    Some(arguments.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

/// States the qualifier of a definition or a parameter, as code in `user`'s project writes it.
pub(super) fn spell_qualifier<'a>(
    cx: &mut Extractor<'a>,
    subject: Name,
    annotations: &Annotations<'a>,
    user: &'a File,
) -> bool {
    match annotations::annotated_qualifier(cx, annotations) {
        Qualifier::None => return false,
        Qualifier::Unknown => add_obstacle(cx, subject, "the qualifier's value is unknown"),
        Qualifier::Named(text) => {
            let class = qualifying_class(cx, annotations, text);
            let is_class = class.is_some_and(|class| class.symbol().is_none_or(|it| can_name(cx, it, user)));
            add_spelling(cx, subject, if is_class { "qualifier-class" } else { "qualifier-text" }, text.as_str());
        }
    }
    true
}

/// The class whose name a qualifier is. At run time that name differs by platform, and for a nested class.
fn qualifying_class<'a>(cx: &mut Extractor<'a>, annotations: &Annotations<'a>, text: Name) -> Option<Type<'a>> {
    let mut classes: Vec<_> = annotations.custom.iter().map(|(class, _)| Type::of(class)).collect();
    for (annotation, argument) in [("Qualifier", "value"), ("Named", "type")] {
        classes
            .extend(annotations::annotation_classes(cx, annotations, annotation, argument, None).unwrap_or_default());
    }
    classes.into_iter().find(|class| class.is(text)).filter(|_| !annotations::uses_ksp(cx, &annotations.owner))
}

fn can_name<'a>(cx: &Extractor<'a>, class: &Symbol<'a>, user: &File) -> bool {
    class.visibility() > Visibility::Private && class.visibility().reaches(cx.domain.sources, class.file(), user)
}

/// The name of a class that generated code must write.
pub(super) fn nameable<'a>(cx: &mut Extractor<'a>, subject: Name, class: &Type<'a>, role: &str) -> Option<Name> {
    let unknown = || class.name().is_none().then(|| format!("the class of {role} is unknown; import it by name"));
    if let Some(reason) = class.symbol().and_then(hiddenness).or_else(unknown) {
        add_obstacle(cx, subject, &reason);
    }
    class.name()
}
