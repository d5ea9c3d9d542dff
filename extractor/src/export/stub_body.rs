//! What must remain of a declaration's code when a library's hints are exported.

use kotlin::eval;
use kotlin::eval::omission;
use kotlin::semantics::{Callee, Content, Symbol, Type, UnknownReason, Value};
use kotlin::syntax::DeclarationKind;
use kotlin::syntax::spelling::{identifier, path, string_literal};

use crate::Name;
use crate::hints::angled;
use crate::koin::{Extractor, Relevant};

/// How deep in lists and objects something of Koin's is looked for.
const MAX_DEPTH: usize = 4;

pub(crate) enum StubBody {
    /// Its value is one of Koin's, such as a module or a qualifier, or holds one.
    Code,
    /// A call of this function, with its type arguments and these first arguments, says all that matters.
    Call(String, Vec<String>),
}

pub(crate) fn stub_body<'a>(cx: &mut Extractor<'a>, symbol: &Symbol<'a>) -> StubBody {
    let declaration = symbol.declaration();
    let value = match symbol.kind() {
        DeclarationKind::Property => eval::read_property(cx, symbol, None, None, &[]),
        DeclarationKind::Function if declaration.body.as_ref().is_some_and(|body| !body.is_block) => {
            cx.speculate(|cx| eval::result_of(cx, Callee::function(symbol), Vec::new(), None))
        }
        _ => return StubBody::Call(omission::VALUE.to_owned(), Vec::new()),
    };
    if matters(cx, &value, 0) {
        return StubBody::Code;
    }
    let ty = if declaration.declared_type.is_some() { Type::UNRESOLVED } else { cx.type_of(&value) };
    let ty = if declaration.delegate.is_some() && ty.is_known() { Type::lazy(ty) } else { ty };
    let (callee, arguments) = match &ty {
        Type::Unknown(UnknownReason::Library(result)) => {
            (omission::FOREIGN, result.passed.iter().map(|it| path(it.as_str())).collect())
        }
        _ if ty.is_guessed() => (omission::GUESS, Vec::from_iter(spelled(&ty))),
        _ => (omission::VALUE, Vec::from_iter(spelled(&ty))),
    };
    let clues = match &ty {
        Type::Unknown(UnknownReason::Library(result)) => {
            [result.origin, result.member].map(|it| string_literal(it.map_or("", Name::as_str))).to_vec()
        }
        _ => Vec::new(),
    };
    StubBody::Call(callee.to_owned() + &angled(&arguments), clues)
}

/// Whether a class or one of its supertypes does.
fn names_koin_anywhere<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>) -> bool {
    cx.resolver
        .ancestry(class)
        .iter()
        .filter_map(Type::symbol)
        .chain([class])
        .any(|class| class.file().relevance().is_some_and(|it| it.names_koin(class.file(), class.declaration().span)))
}

fn matters<'a>(cx: &mut Extractor<'a>, value: &Value<'a>, depth: usize) -> bool {
    let parts: Vec<_> = match &cx.force(value).content {
        Content::Domain(_) => return true,
        Content::Object(object) if names_koin_anywhere(cx, &object.class) => return true,
        Content::Object(object) => object.arguments.iter().flatten().flatten().cloned().collect(),
        Content::List(items) => items.borrow().iter().map(|item| item.value.clone()).collect(),
        Content::Either(arms) => arms.iter().map(|(arm, _)| arm.clone()).collect(),
        Content::Pair(pair) => vec![pair.0.clone(), pair.1.clone()],
        Content::Boxed(inner) => vec![(**inner).clone()],
        _ => Vec::new(),
    };
    depth < MAX_DEPTH && parts.iter().any(|part| matters(cx, part, depth + 1))
}

/// `None` for a type that has no name outside its declaration.
fn spelled(ty: &Type) -> Option<String> {
    if let Type::Unknown(UnknownReason::Variable(name)) = ty {
        return Some(identifier(name.as_str()));
    }
    let name = ty.name().filter(|_| ty.symbol().is_none_or(|class| class.outermost().captured().is_none()))?;
    let arguments: Vec<_> = ty.arguments().iter().map(|it| spelled(it).unwrap_or_else(|| "*".to_owned())).collect();
    Some(path(name.as_str()) + &angled(&arguments) + if ty.is_nullable() { "?" } else { "" })
}
