//! Supertypes, subtyping and the inference of type arguments.

use std::rc::Rc;

use super::builtins;
use super::resolver::Resolver;
use crate::semantics::{Symbol, Type, UnknownReason};
use crate::syntax::DeclarationKind;
use crate::{Name, name};

/// Deeper hierarchies are cut off, since each class keeps all of its supertypes.
const MAX_ANCESTRY: usize = 200;

impl<'a> Resolver<'a> {
    pub fn direct_supertypes(&mut self, class: &Symbol<'a>) -> Vec<Type<'a>> {
        if class.kind() == DeclarationKind::EnumEntry {
            return class.parent().map(Type::of).into_iter().collect();
        }
        let written = class.declaration().supertypes.iter();
        written.filter_map(|supertype| self.header_type(class, Some(&supertype.name))).collect()
    }

    /// Every proper supertype of a class, nearest first, in terms of its own type parameters.
    pub fn ancestry(&mut self, class: &Symbol<'a>) -> Rc<[Type<'a>]> {
        if class.declaration().supertypes.is_empty() && class.kind() != DeclarationKind::EnumEntry {
            return Rc::new([]);
        }
        if let Some(known) = self.memo.ancestries.get(&class.key()) {
            return known.clone();
        }
        // A class among its own supertypes, or the lookup of their names, finds this empty entry.
        self.memo.ancestries.insert(class.key(), Rc::new([]));
        let mut all = self.direct_supertypes(class);
        for direct in all.clone() {
            for ancestor in self.supertypes(&direct) {
                if all.len() < MAX_ANCESTRY && !all.iter().any(|known| known.name() == ancestor.name()) {
                    all.push(ancestor);
                }
            }
        }
        let all: Rc<[Type]> = all.into();
        self.memo.ancestries.insert(class.key(), all.clone());
        all
    }

    /// Every proper supertype that is known.
    pub fn supertypes(&mut self, ty: &Type<'a>) -> Vec<Type<'a>> {
        match (ty.symbol(), ty.name()) {
            (Some(class), _) => {
                let bindings = ty.bindings();
                self.ancestry(class).iter().map(|ancestor| ancestor.substitute(&bindings)).collect()
            }
            (None, Some(class)) => match self.with_stub(ty) {
                Some(compiled) => self.supertypes(&compiled),
                None => {
                    builtins::library_ancestry(class, self.framework).into_iter().flatten().map(Type::named).collect()
                }
            },
            (None, None) => Vec::new(),
        }
    }

    /// Whether a type may have supertypes that are not known.
    pub fn has_open_ancestry(&mut self, ty: &Type<'a>) -> bool {
        let ancestors = self.supertypes(ty);
        let is_open = |ty: &Type<'a>| match ty.name() {
            Some(name) => {
                !self.declaration_of(ty).is_some_and(|class| self.names_all_supertypes(&class))
                    && ty.function_shape().is_none()
                    && builtins::library_ancestry(name, self.framework).is_none()
            }
            None => true,
        };
        is_open(ty) || ancestors.iter().any(is_open)
    }

    /// The type as one of its supertypes, or itself, with that class's arguments.
    pub fn upcast(&mut self, ty: &Type<'a>, class: Name) -> Option<Type<'a>> {
        if ty.is(class) {
            Some(ty.clone())
        } else {
            self.supertypes(ty).into_iter().find(|ancestor| ancestor.is(class))
        }
    }

    /// Whether a value of one type can be given as another, where that is known.
    pub(crate) fn is_assignable(&mut self, from: &Type<'a>, to: &Type<'a>) -> Option<bool> {
        let target = to.name()?;
        if target == name!("kotlin.Any") {
            return None;
        }
        if from.is(name!("kotlin.Nothing")) {
            return to.is_nullable().then_some(true);
        }
        if self.upcast(from, target).is_some() {
            return Some(true);
        }
        let is_number = |ty: &Type| matches!(ty.simple_name(), "Int" | "Long" | "Short" | "Byte");
        // A class of the repository can implement `List`, but hardly through a library's class.
        let is_final = to.is_final_builtin() || to.simple_name() == "List";
        let is_certain = from.is_known()
            && !from.is_guessed()
            && from.function_shape().is_none()
            && !(is_number(from) && is_number(to))
            && (to.symbol().is_some() || (is_final && from.symbol().is_some()) || !self.has_open_ancestry(from));
        is_certain.then_some(false)
    }

    /// Binds the type parameters in `pattern` so that it matches `actual`. The first binding of each stands.
    pub(crate) fn infer(&mut self, pattern: &Type<'a>, actual: &Type<'a>, bindings: &mut Vec<(Name, Type<'a>)>) {
        match pattern {
            Type::Unknown(UnknownReason::Variable(variable)) => {
                let says_something = actual.is_known() && !actual.is(name!("kotlin.Nothing"));
                if says_something && !bindings.iter().any(|(name, _)| name == variable) {
                    bindings.push((*variable, actual.clone()));
                }
            }
            Type::Class(class) if !class.arguments.is_empty() => {
                let upcast = self.upcast(actual, class.name).filter(|upcast| !upcast.arguments().is_empty());
                for (pattern, actual) in class.arguments.iter().zip(upcast.as_ref().unwrap_or(actual).arguments()) {
                    self.infer(pattern, actual, bindings);
                }
            }
            _ => {}
        }
    }

    /// As [`Self::infer`] for one more argument. Past the first `settled`, a binding grows to hold this argument too.
    pub(crate) fn widen(
        &mut self,
        pattern: &Type<'a>,
        actual: &Type<'a>,
        bindings: &mut Vec<(Name, Type<'a>)>,
        settled: usize,
    ) {
        let mut found = Vec::new();
        self.infer(pattern, actual, &mut found);
        for (variable, ty) in found {
            match bindings.iter().position(|(name, _)| *name == variable) {
                None => bindings.push((variable, ty)),
                Some(at) if at >= settled => bindings[at].1 = self.common_supertype(vec![bindings[at].1.clone(), ty]),
                Some(_) => {}
            }
        }
    }

    /// The type that Kotlin infers for a value that is any of these.
    pub(crate) fn common_supertype(&mut self, mut types: Vec<Type<'a>>) -> Type<'a> {
        types.retain(|ty| !ty.is(name!("kotlin.Nothing")));
        let Some(first) = types.first().cloned() else { return Type::named(name!("kotlin.Nothing")) };
        if first.is_known() && types.iter().all(|ty| ty.name() == first.name()) {
            return first.nullable(types.iter().any(Type::is_nullable));
        }
        if types.iter().any(|ty| !ty.is_known()) {
            // Branches nearly always agree.
            return types.iter().find(|ty| ty.is_known()).map_or(first, |known| known.clone().guessed());
        }
        let mut shared = self.supertypes(&first);
        shared.insert(0, first);
        shared.retain(|candidate| {
            candidate.name().is_some_and(|name| types.iter().all(|ty| self.upcast(ty, name).is_some()))
        });
        let Some(nearest) = shared.first().cloned() else {
            let is_open = types.iter().any(|ty| self.has_open_ancestry(ty));
            let own = types.iter().find(|ty| ty.symbol().is_some());
            // What the others share with one of the repository's classes is most likely its one library supertype.
            let mut outside = own.map(|own| self.supertypes(own)).unwrap_or_default();
            outside.retain(|supertype| supertype.symbol().is_none());
            return match (is_open, &outside[..]) {
                (true, [only]) => only.clone().guessed(),
                (true, _) => Type::from_library(),
                (false, _) => Type::named(name!("kotlin.Any")),
            };
        };
        let covers_all = shared.iter().filter_map(Type::name).all(|name| self.upcast(&nearest, name).is_some());
        if covers_all { nearest } else { Type::UNRESOLVED }
    }
}
