//! Binds a definition to a type that its object has.

use extractor::Name;
use extractor::syntax::{Call, Declaration, DeclarationKind, Expr, ExprKind, Modifiers, TypeShape};
use rustc_hash::FxHashSet;

use super::code::block_of;
use super::fault::{Fault, Remedy, point};
use super::names::{can_name_class, declared_near, is_koin_call};
use crate::generate::kotlin::{mention, split};
use crate::rows::{Binds, IsA};
use crate::verdict::{readable_key, split_key};

pub(super) const DEFINING: &str =
    "single factory scoped viewModel worker fragment singleOf factoryOf scopedOf viewModelOf workerOf fragmentOf";

pub(super) fn definition(fault: &Fault, definition: Name) -> Option<Remedy> {
    let place = fault.places.place(definition)?;
    let around = fault.around(place);
    let (depth, call) = around.call().filter(|(_, call)| is_koin_call(fault.workspace, place.file, call, DEFINING))?;
    if !can_name_class(fault.workspace, fault.class, place) {
        return None;
    }

    // `bind` and `binds` both widen the type of the call, so nothing may follow them, or use their result.
    let last = around.end_of_chain(depth);
    let is_statement = around.is_discarded(last) && {
        let mut later = around.expressions[last..depth].iter().filter_map(|it| it.as_call());
        later.all(|it| matches!(it.name.as_str(), "bind" | "binds" | "withOptions" | "onClose" | "override"))
    };
    let class = mention(fault.class);
    let binding = match has_checked_type(fault, definition, call) && (last == depth || !is_statement) {
        true => format!("{} {class}::class", mention("org.koin.dsl.bind")),
        false => format!("{} arrayOf({class}::class)", mention("org.koin.dsl.binds")),
    };
    let chain_end = around.expressions[last].span.end;
    let edit = match is_statement && !fault.source(place).text[chain_end as usize..].trim_start().starts_with(')') {
        true => (point(place, chain_end), format!(" {binding}")),
        false => (point(place, around.expressions[depth].span.end), format!(".also {{ it {binding} }}")),
    };
    let title = format!("Bind `{}` to `{}`", fault.places.label(definition), readable_key(fault.class));
    Some(Remedy { title, edits: vec![edit], choice: choice(fault) })
}

/// `bind` compiles only if the definition's own type is a subtype that is not nullable. `binds` checks nothing.
fn has_checked_type(fault: &Fault, definition: Name, call: &Call) -> bool {
    let db = fault.db;
    let keys = db.defines().with_definition(definition).map(|row| row.key);
    let is_subtype = keys.filter(|&key| !db.binds().contains(Binds { definition, key })).any(|key| {
        db.is_a().contains(IsA { r#type: Name::new(split_key(key.as_str()).0), supertype: Name::new(fault.class) })
    });
    let constructed = match block_of(call).filter(|_| !call.name.as_str().ends_with("Of")) {
        Some(statements) => statements.last().and_then(Expr::as_call).map(|call| call.name),
        None => call.arguments.first().and_then(|argument| match argument.value.kind {
            ExprKind::Reference { name, .. } => Some(name),
            _ => None,
        }),
    };
    let is_constructed =
        |name: Name| db.builds().with_definition(definition).any(|row| split(row.r#type.as_str()).1 == name.as_str());
    is_subtype
        && call.type_arguments.first().map_or(constructed.is_some_and(is_constructed), |written| !written.nullable)
}

/// Nothing is chosen if the repository declares the type, and only one class can stand for it.
fn choice(fault: &Fault) -> Option<&'static str> {
    let declared = fault.workspace.declarations(fault.class);
    let Some(class) = declared.first().map(|it| it.declaration()) else {
        return Some("many classes have this library type");
    };
    if !class.type_parameters.is_empty() {
        return Some("Koin ignores the type's arguments");
    }
    let mut family = vec![class];
    let mut searched = FxHashSet::default();
    while let Some(name) = family.iter().map(|it| it.name).find(|name| searched.insert(*name)) {
        family.extend(declared_near(fault.workspace, name.as_str()).filter(|it| extends(it, name)));
    }
    let concrete: FxHashSet<_> = family.into_iter().filter(|it| is_concrete(it)).map(std::ptr::from_ref).collect();
    (concrete.len() != 1).then_some("other classes have this type too")
}

fn extends(class: &Declaration, name: Name) -> bool {
    let mut supertypes = class.supertypes.iter().map(|supertype| &supertype.name.shape);
    supertypes.any(|shape| matches!(shape, TypeShape::Named { path, .. } if path.last() == Some(&name)))
}

fn is_concrete(class: &Declaration) -> bool {
    matches!(class.kind, DeclarationKind::Class | DeclarationKind::Object)
        && !class.modifiers.intersects(Modifiers::ABSTRACT | Modifiers::SEALED | Modifiers::EXPECT)
}
