//! What a call means: a local, a member, one of Koin's functions, an extension, a top-level function or a library's.

use super::classes::is_capitalized;
use super::overloads::Choice;
use super::value::Reference;
use super::view::Symbols;
use super::{Binding, CallSite, Callee, Content, Env, Linker, Symbol, Type, Value};
use crate::syntax::{DeclarationKind, ExprKind, Modifiers};
use crate::{Name, name};

impl<'a> Linker<'a> {
    pub(super) fn call(&mut self, site: &CallSite<'a, '_>) -> Value<'a> {
        let Some(written) = site.receiver else { return self.bare_call(site) };
        let receiver = self.value_of(written, site.env);
        if matches!(written.kind, ExprKind::Super) {
            return self.super_call(receiver, site);
        }
        if let Content::Package(package) = receiver.content {
            return self.qualified_call(package, site);
        }
        self.call_on(&receiver, site)
            .or_else(|| self.imported_koin_call(Some(&receiver), site))
            .or_else(|| self.invoke_variable(Some(&receiver), site))
            .unwrap_or_else(|| self.library_call(Some(receiver), site))
    }

    fn bare_call(&mut self, site: &CallSite<'a, '_>) -> Value<'a> {
        let locals = local_declarations(site.name, site.env);
        let callees = self.plain_callees(&locals);
        if let Some(choice) = self.choose(callees, site) {
            return self.apply(choice, site);
        }
        if site.env.local(site.name).is_some()
            && let Some(result) = self.invoke_variable(None, site)
        {
            return result;
        }
        let receivers = self.implicit_receivers(site.env);
        for receiver in &receivers {
            if let Some(result) = self.call_on(receiver, site).or_else(|| self.standard_call_on(receiver, site)) {
                return result;
            }
        }
        let choice = self.file_symbols(site.name, site.env.file(), |linker, found| {
            let callees = linker.plain_callees(found);
            linker.choose(callees, site)
        });
        match choice.filter(|choice| !self.yields_to_koin(&choice.callee, site)) {
            Some(choice) => self.apply(choice, site),
            None => (self.imported_koin_call(None, site))
                .or_else(|| self.invoke_variable(None, site))
                .or_else(|| self.unmatched_constructor(site))
                .unwrap_or_else(|| self.library_call(None, site)),
        }
    }

    /// A call of a member or an extension that the repository or Koin declares for this receiver.
    fn call_on(&mut self, receiver: &Value<'a>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let members = self.member_callees(receiver, site.name);
        if let Some(choice) = self.choose(members, site) {
            return Some(self.apply(choice, site));
        }
        if let Some(result) = self.koin_call_on(receiver, site, true) {
            return Some(result);
        }
        match self.extension(receiver, site) {
            Some(choice) => Some(self.apply(choice, site)),
            None => self.koin_call_on(receiver, site, false),
        }
    }

    fn extension(&mut self, receiver: &Value<'a>, site: &CallSite<'a, '_>) -> Option<Choice<'a>> {
        let locals = local_declarations(site.name, site.env);
        let mut callees = self.extension_callees(&locals, receiver);
        for holder in self.implicit_receivers(site.env) {
            for member in self.members_of(&holder, site.name) {
                callees.extend(self.extension_callees(&[member.symbol], receiver).into_iter().map(|mut callee| {
                    callee.receivers.dispatch = member.dispatch.clone();
                    callee
                }));
            }
        }
        self.choose(callees, site).or_else(|| {
            self.file_symbols(site.name, site.env.file(), |linker, found| {
                let callees = linker.extension_callees(found, receiver);
                linker.choose(callees, site)
            })
        })
    }

    fn super_call(&mut self, this: Value<'a>, site: &CallSite<'a, '_>) -> Value<'a> {
        let class = site.env.frame().symbol.parent().cloned();
        let supertypes = class.map(|class| self.direct_supertypes(&class)).unwrap_or_default();
        let mut callees = Vec::new();
        for supertype in supertypes {
            callees.extend(self.member_callees(&this.clone().typed(Some(supertype)), site.name));
        }
        match self.choose(callees, site) {
            Some(mut choice) => {
                choice.callee.receivers.dispatch = Some(this);
                self.apply(choice, site)
            }
            None => self.library_call(Some(Value::foreign(Type::from_library())), site),
        }
    }

    /// `a.b.f()`.
    fn qualified_call(&mut self, package: Name, site: &CallSite<'a, '_>) -> Value<'a> {
        let found = self.top_level(package, site.name, site.env.file());
        let callees = self.plain_callees(&found);
        if let Some(choice) = self.choose(callees, site) {
            return self.apply(choice, site);
        }
        if let Some(result) = self.koin_function(package, site.name, None, site) {
            return result;
        }
        if is_capitalized(site.name) {
            let class = self.imported_class(package, site.name, site.env.file());
            return self.library_constructor(class, site);
        }
        self.library_call(None, site)
    }

    /// The call of a variable or a property that holds a function or has `invoke`.
    fn invoke_variable(&mut self, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        if let Some(receiver) = receiver {
            if site.name == name!("invoke") {
                return self.is_callable(receiver).then(|| self.invoke(receiver, None, site));
            }
            if let Some(property) =
                self.property_of(receiver, site.name, site.env).filter(|found| self.is_callable(found))
            {
                return Some(self.invoke(&property, None, site));
            }
        }
        let variable = self.variable(site.name, site.env).filter(|found| self.is_callable(found))?;
        let takes_receiver = self.type_of(&variable).function_shape().is_some_and(|shape| shape.has_receiver);
        (receiver.is_none() || takes_receiver).then(|| self.invoke(&variable, receiver.cloned(), site))
    }

    fn is_callable(&mut self, value: &Value<'a>) -> bool {
        matches!(value.content, Content::Closure(_) | Content::Reference(_) | Content::Null)
            || self.type_of(value).function_shape().is_some()
            || crate::koin::is_configuration(value)
            || !self.member_callees(value, name!("invoke")).is_empty()
    }

    /// A `fun interface` made from a lambda, or a class whose constructors do not fit, as in half-typed code.
    pub(super) fn unmatched_constructor(&mut self, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let class = is_capitalized(site.name).then(|| self.classifier(site.name, site.env))??;
        let arguments = (0..site.type_arguments.len()).filter_map(|index| self.type_argument(site, index)).collect();
        let class = self.apply_arguments(class, arguments);
        Some(self.library_constructor(class, site))
    }

    /// The functions or constructors that `::name` or `receiver::name` can mean. For `Class::member`, the callee has no
    /// receiver yet, and the class comes with it.
    pub fn referenced(&mut self, reference: &Reference<'a>) -> Option<(Callee<'a>, Option<Type<'a>>)> {
        let (name, env) = (reference.name, &reference.location.env);
        let mut unbound = None;
        let mut callees = match &reference.receiver {
            Some(receiver) => self.member_callees(receiver, name),
            None => {
                let mut callees = self.plain_callees(&local_declarations(name, env));
                for receiver in self.implicit_receivers(env) {
                    callees.extend(self.member_callees(&receiver, name));
                }
                callees
            }
        };
        if callees.is_empty() {
            let mut receiver = reference.receiver.clone();
            if let Some(Content::Static(class)) = receiver.as_ref().map(|receiver| receiver.content.clone()) {
                receiver = Some(Value::opaque(class.clone()));
                callees = self.member_callees(&Value::opaque(class.clone()), name);
                unbound = Some(class);
            }
            let from_file = self.file_symbols(name, env.file(), |linker, found| {
                let callees = match &receiver {
                    Some(receiver) => linker.extension_callees(found, receiver),
                    None => linker.plain_callees(found),
                };
                Some(callees).filter(|callees| !callees.is_empty())
            });
            callees.extend(from_file.unwrap_or_else(|| self.compiled_reference(reference).into_iter().collect()));
        }
        let is_public = |callee: &Callee| callee.constructs.is_none() || !callee.symbol.has(Modifiers::PRIVATE);
        let position = callees.iter().position(is_public).unwrap_or(0);
        callees.into_iter().nth(position).map(|callee| (callee, unbound))
    }

    /// The type of what a reference gives, where [`Self::referenced`] finds nothing: a property, or a library's code.
    pub fn referenced_result(&mut self, reference: &Reference<'a>) -> (Type<'a>, Option<Type<'a>>) {
        let (name, env) = (reference.name, &reference.location.env);
        let (receiver, unbound) = match reference.receiver.clone() {
            Some(Value { content: Content::Static(class), .. }) if class.symbol().is_some() => {
                (Value::opaque(class.clone()), Some(class))
            }
            Some(Value { content: Content::Static(class), .. }) if !is_capitalized(name) => {
                return (class.guessed(), None);
            }
            Some(receiver) => (receiver, None),
            None if is_capitalized(name) => {
                let class = self.resolve_path(&[name], env);
                return (self.apply_arguments(class, Vec::new()), None);
            }
            None => return (Type::from_library(), None),
        };
        let value = self.member_value(receiver, name, env);
        (self.type_of(&value), unbound)
    }

    /// `receiver.name()`, if the repository declares it.
    pub fn call_without_arguments(&mut self, receiver: &Value<'a>, name: Name) -> Option<Value<'a>> {
        let callee = self.member_callees(receiver, name).into_iter().find(|callee| callee.parameters().is_empty())?;
        Some(self.result_of(callee, Vec::new(), None))
    }
}

fn local_declarations<'a>(name: Name, env: &Env<'a>) -> Symbols<'a> {
    let locals = env.levels().filter_map(|level| match level.binding() {
        Binding::Declared(local) if local.name == name && local.kind != DeclarationKind::Property => {
            Some(Symbol::local(local, level))
        }
        _ => None,
    });
    locals.collect()
}
