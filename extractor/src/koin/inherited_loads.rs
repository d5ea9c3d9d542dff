//! A base class that loads whatever modules its subclass hands it. Each subclass is what makes those known.

use kotlin::eval;
use kotlin::semantics::{Symbol, Type};
use kotlin::syntax::{DeclarationKind, Modifiers};

use super::domain::Extractor;
use super::drafts::Consumer;
use super::relevance::Relevant;
use super::wrappers::loads_later;

pub(super) fn load_for_subclass<'a>(cx: &mut Extractor<'a>, class: &Symbol<'a>) {
    let has_objects = matches!(class.kind(), DeclarationKind::Class | DeclarationKind::Object)
        && !class.has(Modifiers::ABSTRACT | Modifiers::SEALED);
    if !has_objects || class.declaration().supertypes.iter().all(|supertype| supertype.arguments.is_none()) {
        return;
    }
    let ancestors = cx.resolver.supertypes(&Type::of(class));
    for base in ancestors.iter().filter_map(Type::symbol).filter(|base| base.file().relevance().is_some()) {
        for member in base.members().filter(|member| !member.is_class() && member.declaration().parameters.len() <= 1) {
            cx.resolver.note_code_read(&member);
            let is_overridden = member.is_open() && !cx.resolver.own_members(class, member.name()).is_empty();
            if !is_overridden && loads_later(&member) {
                let known = cx.domain.lookups.len();
                cx.conditionally(true, |cx| eval::run_inherited(cx, &member, class));
                // The base's own walk has its call sites.
                let mut found = cx.domain.lookups.split_off(known);
                found.retain(|lookup| matches!(lookup.consumer, Consumer::Definition(_)));
                cx.domain.lookups.append(&mut found);
            }
        }
    }
}
