//! The members of a value: `a.b`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::is_capitalized;
use super::names::owner_object;
use super::view::Symbols;
use super::{Content, Env, Linker, Symbol, Type, Value};
use crate::syntax::{DeclarationKind, Language, Modifiers};
use crate::{Name, name};

/// A member that a value has, with the object to call it on and its class's type arguments.
pub(super) struct Member<'a> {
    pub symbol: Symbol<'a>,
    pub dispatch: Option<Value<'a>>,
    pub bindings: Vec<(Name, Type<'a>)>,
}

impl<'a> Linker<'a> {
    pub fn own_members(&mut self, class: &Symbol<'a>, name: Name) -> Symbols<'a> {
        const SCANNED: usize = 64;
        let members = &class.declaration().members;
        if members.len() <= SCANNED {
            return members.iter().filter(|member| member.name == name).map(|member| class.member(member)).collect();
        }
        let index = self.memo.members.entry(class.key()).or_insert_with(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            members
                .iter()
                .enumerate()
                .for_each(|(position, member)| index.entry(member.name).or_default().push(position));
            Rc::new(index)
        });
        index.get(&name).into_iter().flatten().map(|&position| class.member(&members[position])).collect()
    }

    /// The members of a name that a type declares or inherits, overrides first, each with the type that declares it.
    pub fn members_named(&mut self, ty: &Type<'a>, name: Name) -> Vec<(Symbol<'a>, Type<'a>)> {
        let mut found = Vec::new();
        if ty.symbol().is_some() {
            for owner in std::iter::once(ty.clone()).chain(self.supertypes(ty)) {
                let members = owner.symbol().map(|class| self.own_members(class, name)).unwrap_or_default();
                found.extend(members.into_iter().map(|member| (member, owner.clone())));
            }
        }
        found
    }

    pub(super) fn members_of(&mut self, receiver: &Value<'a>, name: Name) -> Vec<Member<'a>> {
        let Content::Static(class) = &receiver.content else {
            let ty = self.type_of(receiver);
            let members = self.members_named(&ty, name).into_iter();
            return (members.map(|(symbol, owner)| Member {
                symbol,
                dispatch: Some(receiver.clone()),
                bindings: owner.bindings(),
            }))
            .collect();
        };
        let mut found = Vec::new();
        for (symbol, _) in self.members_named(class, name) {
            if symbol.has(Modifiers::STATIC) || symbol.is_classifier() {
                found.push(Member { symbol, dispatch: None, bindings: Vec::new() });
            }
        }
        let owners = class.symbol().cloned().into_iter();
        let superclasses = self.supertypes(class).into_iter().filter_map(|ancestor| ancestor.symbol().cloned());
        for companion in owners.chain(superclasses).filter_map(|owner| owner.companion()) {
            found.extend(self.members_of(&Value::singleton(&companion), name));
        }
        found
    }

    pub(super) fn member_value(&mut self, receiver: Value<'a>, name: Name, env: &Env<'a>) -> Value<'a> {
        if let Content::Package(package) = receiver.content {
            return self.package_member(package, name, env);
        }
        if receiver.is_null() {
            return receiver;
        }
        if let Some(value) = self.property_of(&receiver, name, env) {
            return value;
        }
        if let Some(nested) = self.members_of(&receiver, name).into_iter().find(|member| member.symbol.is_classifier())
        {
            return self.class_value(Type::of(&nested.symbol));
        }
        if let Some(value) = self.koin_member(&receiver, name, env).or_else(|| self.standard_member(&receiver, name)) {
            return value;
        }
        let is_class_name = is_capitalized(name) && name.as_str().contains(char::is_lowercase);
        match &receiver.content {
            Content::Static(class) if name == name!("Companion") => self.class_value(class.clone()),
            Content::Object(_) if name == name!("INSTANCE") => receiver,
            _ => (self.compiled_member(&receiver, name, env.file()))
                .unwrap_or_else(|| self.library_member(&receiver, name, is_class_name)),
        }
    }

    /// A property of the repository that a value has: a member, a Java getter, or an extension.
    pub(super) fn property_of(&mut self, receiver: &Value<'a>, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        for member in self.members_of(receiver, name) {
            match member.symbol.kind() {
                DeclarationKind::Property if member.symbol.declaration().receiver.is_none() => {
                    return Some(self.read_property(&member.symbol, member.dispatch, None, &member.bindings));
                }
                DeclarationKind::EnumEntry => return Some(self.class_value(Type::of(&member.symbol))),
                _ => {}
            }
        }
        self.java_getter(receiver, name).or_else(|| self.extension_property(receiver, name, env))
    }

    /// A property that the repository declares in a value's class.
    pub fn member_named(&mut self, receiver: &Value<'a>, name: Name) -> Option<Value<'a>> {
        let member = self
            .members_of(receiver, name)
            .into_iter()
            .find(|member| member.symbol.kind() == DeclarationKind::Property)?;
        Some(self.read_property(&member.symbol, member.dispatch, None, &member.bindings))
    }

    fn java_getter(&mut self, receiver: &Value<'a>, name: Name) -> Option<Value<'a>> {
        let ty = self.type_of(receiver);
        ty.symbol().filter(|class| class.file().source.language == Language::Java && !is_capitalized(name))?;
        let mut letters = name.as_str().chars();
        let getter = format!("get{}{}", letters.next()?.to_uppercase(), letters.as_str());
        let (getter, owner) = self.members_named(&ty, Name::new(&getter)).into_iter().next()?;
        let result = self.header_type(&getter, getter.declaration().declared_type.as_ref())?;
        Some(Value::opaque(result.substitute(&owner.bindings())))
    }

    fn extension_property(&mut self, receiver: &Value<'a>, name: Name, env: &Env<'a>) -> Option<Value<'a>> {
        // In its own getter, an extension's name mostly means a library's member, which wins over it.
        let is_other = |symbol: &&Symbol| symbol.key() != env.frame().symbol.key();
        let pick = |linker: &mut Self, found: &[Symbol<'a>]| {
            let mut properties = found.iter().filter(is_other).filter(|it| it.kind() == DeclarationKind::Property);
            let (property, bindings) =
                properties.find_map(|property| Some((property, linker.accepts_receiver(property, receiver)?.0)))?;
            Some(linker.read_property(property, owner_object(property), Some(receiver.clone()), &bindings))
        };
        let enclosing = env.frame().symbol.parent().map(|class| self.own_members(class, name)).unwrap_or_default();
        pick(self, &enclosing).or_else(|| self.file_symbols(name, env.file(), pick))
    }
}
