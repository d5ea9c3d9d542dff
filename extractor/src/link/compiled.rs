//! Signatures from the class path. A library's class stays a type without a symbol; its stub is consulted by name.

use std::rc::Rc;

use super::arguments::match_arguments;
use super::objects::Receivers;
use super::overloads::Choice;
use super::types::LibraryResult;
use super::view::Symbols;
use super::{CallSite, Callee, Content, Expected, File, Gap, Linker, Reference, Symbol, Type, Value};
use crate::hints::omission;
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{FilledParameter, Name, name};

/// What the overloads that fit a call agree on.
#[derive(Default)]
pub(super) struct Signature<'a> {
    /// By argument.
    parameters: Vec<Option<(Type<'a>, FilledParameter)>>,
    result: Option<Type<'a>>,
    bindings: Vec<(Name, Type<'a>)>,
}

impl<'a> Signature<'a> {
    pub fn expected(&self, position: usize) -> Option<Expected<'a>> {
        let (pattern, fills) = self.parameters.get(position)?.as_ref()?;
        let ty = Some(pattern.substitute(&self.bindings)).filter(Type::is_known)?;
        Some(Expected { ty: Some(ty), parameter: Some(*fills) })
    }

    /// One of Koin's own objects is left a library's unknown, since its type does not tell what it holds.
    pub fn result(&self) -> Option<Type<'a>> {
        Some(self.result.as_ref()?.substitute(&self.bindings)).filter(|ty| ty.is_known() && !is_koin_object(ty))
    }
}

fn is_koin_object(ty: &Type) -> bool {
    let is_koin = |name: Name| ["org.koin.core.", "org.koin.dsl."].iter().any(|start| name.as_str().starts_with(start));
    ty.name().is_some_and(is_koin) || ty.arguments().iter().any(is_koin_object)
}

impl<'a> Linker<'a> {
    /// Whether a symbol was made from a class file.
    pub fn is_compiled(&self, symbol: &Symbol<'a>) -> bool {
        self.sources.is_compiled(symbol.file())
    }

    /// A class's declaration: in the sources, or else on the class path.
    pub fn declaration_of(&self, ty: &Type<'a>) -> Option<Symbol<'a>> {
        ty.symbol().cloned().or_else(|| self.compiled_class(ty))
    }

    fn compiled_class(&self, ty: &Type<'a>) -> Option<Symbol<'a>> {
        let class =
            ty.as_class().filter(|class| class.symbol.as_ref().is_none_or(|symbol| self.is_compiled(symbol)))?;
        Some(Symbol::top_level(self.sources.class_path.class(class.name)?, 0)).filter(Symbol::is_class)
    }

    /// The type with its stub as its symbol, which must not outlive a query.
    pub(super) fn with_stub(&self, ty: &Type<'a>) -> Option<Type<'a>> {
        let stub = self.compiled_class(ty)?;
        Some(ty.clone().changed(|class| class.symbol = Some(stub)))
    }

    fn compiled_top_level(&self, package: Name, name: Name) -> Symbols<'a> {
        let named = |file: &'a File| {
            let outlines = file.source.outlines.iter().enumerate().filter(move |(_, outline)| outline.name == name);
            outlines.map(move |(index, _)| Symbol::top_level(file, index))
        };
        self.sources.class_path.facades(package, name).into_iter().flat_map(named).collect()
    }

    fn compiled_imports(&self, name: Name, file: &'a File) -> Symbols<'a> {
        let starred = file.star_imports().iter().map(|&package| (package, name));
        let imports = file.imported(name).iter().copied().chain(starred.filter(|_| file.imported(name).is_empty()));
        let found = |(parent, name)| {
            self.compiled_top_level(parent, name).into_iter().chain(self.compiled_statics(parent, name))
        };
        imports.flat_map(found).collect()
    }

    /// The members that can be imported from a Java class, an object or a companion.
    fn compiled_statics(&self, parent: Name, name: Name) -> Vec<Symbol<'a>> {
        let is_class = parent.as_str().contains(char::is_uppercase);
        let class = is_class.then(|| self.compiled_class(&Type::named(parent))).flatten();
        let holder = class.map(|class| class.companion().unwrap_or(class));
        holder.iter().flat_map(Symbol::members).filter(|member| member.name() == name).collect()
    }

    /// The class that a library's typealias stands for, with the alias as its symbol.
    pub(super) fn compiled_alias(&self, ty: &Type<'a>) -> Option<Type<'a>> {
        let class = ty.as_class().filter(|class| class.symbol.is_none() && !self.sources.class_path.is_empty())?;
        let (package, name) = class.name.as_str().rsplit_once('.').filter(|_| self.compiled_class(ty).is_none())?;
        let found = self.compiled_top_level(Name::new(package), Name::new(name));
        found.iter().find(|symbol| symbol.kind() == DeclarationKind::TypeAlias).map(Type::of)
    }

    /// Whether the class path has a class, a typealias or a function of this name in a package.
    pub(super) fn class_path_holds(&self, package: Name, name: Name) -> bool {
        let class_path = &self.sources.class_path;
        !class_path.is_empty()
            && (class_path.class(super::symbol::join(package, name)).is_some()
                || !self.compiled_top_level(package, name).is_empty())
    }

    /// The members of a name that a value has from classes on the class path, each with the type that declares it.
    fn compiled_members(&mut self, receiver: &Value<'a>, name: Name) -> Vec<(Symbol<'a>, Type<'a>)> {
        let (ty, is_static) = match &receiver.content {
            Content::Static(class) => (class.clone(), true),
            _ => (self.type_of(receiver), false),
        };
        let mut owners = Vec::new();
        let is_object = |class: &Symbol| class.kind() == DeclarationKind::Object;
        match self.compiled_class(&ty).filter(|class| is_static && !is_object(class)) {
            Some(class) => {
                let entries =
                    self.own_members(&class, name).into_iter().find(|it| it.kind() == DeclarationKind::EnumEntry);
                if let Some(entry) = entries {
                    return vec![(entry, ty)];
                }
                owners.extend(class.companion().as_ref().map(Type::of));
            }
            None if ty.is_guessed() => {}
            None => owners.push(self.with_stub(&ty).unwrap_or(ty)),
        }
        for ancestor in owners.first().cloned().map(|first| self.supertypes(&first)).unwrap_or_default() {
            owners.extend(self.with_stub(&ancestor));
        }
        let mut found = Vec::new();
        for owner in owners {
            let class = owner.symbol().filter(|class| self.is_compiled(class));
            let members = class.map(|class| self.own_members(class, name)).unwrap_or_default();
            found.extend(members.into_iter().map(|member| (member, owner.clone())));
        }
        found
    }

    fn compiled_methods(&mut self, receiver: &Value<'a>, name: Name) -> Vec<Callee<'a>> {
        let mut members = self.compiled_members(receiver, name);
        members.retain(|(it, _)| it.kind() == DeclarationKind::Function && it.declaration().receiver.is_none());
        let callee = |(symbol, owner): (Symbol<'a>, Type<'a>)| Callee {
            symbol,
            receivers: Receivers { bindings: owner.bindings(), ..Receivers::default() },
            constructs: None,
        };
        members.into_iter().map(callee).collect()
    }

    /// The extensions among `symbols` that certainly apply to a value, with the type arguments that follow.
    fn compiled_extensions(&mut self, symbols: &[Symbol<'a>], receiver: &Value<'a>) -> Vec<Callee<'a>> {
        let accepted = symbols.iter().filter_map(|symbol| {
            let (bindings, _) = self.accepts_receiver(symbol, receiver).filter(|(_, is_certain)| *is_certain)?;
            Some(Callee {
                symbol: symbol.clone(),
                receivers: Receivers { bindings, ..Receivers::default() },
                constructs: None,
            })
        });
        accepted.collect()
    }

    /// The constructors of a class on the class path, the primary one first.
    pub fn compiled_constructors(&mut self, class: &Type<'a>) -> Vec<Callee<'a>> {
        let Some(stub) = self.compiled_class(class) else { return Vec::new() };
        let callee = |symbol| Callee { symbol, receivers: Receivers::default(), constructs: Some(class.clone()) };
        self.own_members(&stub, name!("<init>")).into_iter().map(callee).collect()
    }

    /// The signature of `receiver.name(…)`, or of `name(…)`.
    pub(super) fn compiled_call(&mut self, receiver: Option<&Value<'a>>, site: &CallSite<'a, '_>) -> Signature<'a> {
        if self.sources.class_path.is_empty() {
            return Signature::default();
        }
        let mut imported = self.compiled_imports(site.name, site.env.file());
        imported.retain(|symbol| symbol.kind() == DeclarationKind::Function);
        let mut callees = Vec::new();
        for receiver in receiver.map_or_else(|| self.implicit_receivers(site.env), |receiver| vec![receiver.clone()]) {
            callees.extend(self.compiled_methods(&receiver, site.name));
            callees.extend(self.compiled_extensions(&imported, &receiver));
        }
        callees.extend(self.plain_callees(if receiver.is_none() { &imported } else { &[] }));
        self.agreed_signature(callees, site)
    }

    /// The signature of the call of a class's name, which can also be a function's.
    pub(super) fn compiled_construction(&mut self, class: &Type<'a>, site: &CallSite<'a, '_>) -> Signature<'a> {
        let name = class.name().filter(|_| class.symbol().is_none() && !self.sources.class_path.is_empty());
        let Some((package, name)) = name.and_then(|name| name.as_str().rsplit_once('.')) else {
            return Signature::default();
        };
        let mut callees = self.compiled_constructors(class);
        callees.retain(|callee| !callee.symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL));
        let functions = self.compiled_top_level(Name::new(package), Name::new(name));
        callees.extend(self.plain_callees(&functions));
        callees.extend(
            self.compiled_methods(
                &Value { ty: class.clone(), content: Content::Static(class.clone()) },
                name!("invoke"),
            ),
        );
        self.agreed_signature(callees, site)
    }

    /// What `::name` means, if the class path has just one such constructor or function.
    pub(super) fn compiled_reference(&mut self, reference: &Reference<'a>) -> Option<Callee<'a>> {
        let env = &reference.location.env;
        if self.sources.class_path.is_empty() || reference.receiver.is_some() {
            return None;
        }
        let class = self.resolve_path(&[reference.name], env);
        let class = self.apply_arguments(class, Vec::new());
        let mut callees = self.compiled_constructors(&class);
        if callees.len() > 1 {
            callees.retain(|callee| !callee.symbol.has(Modifiers::PRIVATE | Modifiers::INTERNAL));
        }
        let functions = self.compiled_imports(reference.name, env.file());
        callees.extend(self.plain_callees(&functions));
        callees.pop().filter(|_| callees.is_empty())
    }

    fn agreed_signature(&mut self, callees: Vec<Callee<'a>>, site: &CallSite<'a, '_>) -> Signature<'a> {
        let fit = |callee: Callee<'a>| {
            let filled = match_arguments(site.arguments, callee.parameters(), callee.symbol.has(Modifiers::OVERRIDE))?;
            Some(Choice { callee, filled, ambiguous: Vec::new() })
        };
        let mut choices: Vec<_> = callees.into_iter().filter_map(fit).collect();
        if choices.len() > 1 {
            choices = self.best_fitting(choices, site);
        }
        let mut signatures = choices.iter().map(|choice| self.signature_of(choice, site));
        let mut agreed = signatures.next().unwrap_or_default();
        let names = |signature: &Signature<'a>| -> Vec<_> {
            (0..site.arguments.len()).map(|position| signature.expected(position)?.ty?.name()).collect()
        };
        let first = names(&agreed);
        // An equal list of parameters is that of an overridden function.
        for other in signatures.filter(|other| names(other) != first) {
            for (position, _) in names(&other).iter().zip(&first).enumerate().filter(|(_, (one, other))| one != other) {
                agreed.parameters[position] = None;
            }
            agreed.result.take_if(|result| result.name() != other.result.as_ref().and_then(Type::name));
        }
        agreed
    }

    fn signature_of(&mut self, Choice { callee, filled, .. }: &Choice<'a>, site: &CallSite<'a, '_>) -> Signature<'a> {
        let declared = self.parameters_of_callee(&Callee::function(&callee.symbol));
        let generic = callee.symbol.parent().filter(|_| callee.constructs.is_some()).unwrap_or(&callee.symbol);
        let variables = || generic.declaration().type_parameters.iter().map(|parameter| parameter.name);
        let mut bindings: Vec<_> =
            variables().zip(0..).filter_map(|(name, index)| Some((name, self.type_argument(site, index)?))).collect();
        bindings.extend(
            callee
                .receivers
                .bindings
                .iter()
                .filter(|(name, _)| generic.parent().is_none() || !variables().any(|own| own == *name))
                .cloned(),
        );
        let result = match &callee.constructs {
            Some(class) => {
                Some(class.clone().with_arguments(variables().map(|name| Type::Unknown(Gap::Variable(name))).collect()))
            }
            None => self.header_type(generic, generic.declaration().declared_type.as_ref()),
        };
        let parameter = |(&index, argument): (&usize, &crate::syntax::Argument)| {
            let (ty, fills) = declared[index].clone();
            let is_element = callee.parameters()[index].vararg && !argument.spread && argument.name.is_none();
            Some((if is_element { ty.argument(0)? } else { ty }, FilledParameter { owner: generic.name(), ..fills }))
        };
        Signature { parameters: filled.iter().zip(site.arguments).map(parameter).collect(), result, bindings }
    }

    /// Learns type arguments from an argument's value.
    pub(super) fn note_argument(&mut self, signature: &mut Signature<'a>, position: usize, value: &Value<'a>) {
        let pattern = signature.parameters.get(position).and_then(Option::as_ref).map(|(pattern, _)| pattern);
        if let Some(pattern) = pattern.filter(|pattern| pattern.has_variable()) {
            let actual = self.type_of(value);
            self.infer(pattern, &actual, &mut signature.bindings);
        }
    }

    /// A property or an enum entry that a value has from the class path.
    pub(super) fn compiled_member(&mut self, receiver: &Value<'a>, name: Name, file: &'a File) -> Option<Value<'a>> {
        if self.sources.class_path.is_empty() {
            return None;
        }
        if let Content::Static(class) = &receiver.content {
            // The `module { }` of a compiled object stands in a package that is named after the object.
            let found = self.top_level(class.name()?, name, file);
            if let Some(module) = self.top_level_value(&found) {
                return Some(module);
            }
        }
        let members = self.compiled_members(receiver, name);
        let is_value = |it: &Symbol| matches!(it.kind(), DeclarationKind::Property | DeclarationKind::EnumEntry);
        match members.into_iter().find(|(member, _)| is_value(member) && member.declaration().receiver.is_none()) {
            Some((entry, owner)) if entry.is_class() => Some(Value::singleton(&entry).typed(Some(owner))),
            Some((property, owner)) => self.compiled_value(&property, owner.bindings()),
            None => {
                let mut imported = self.compiled_imports(name, file);
                imported.retain(|symbol| is_value(symbol));
                let extension = self.compiled_extensions(&imported, receiver).pop()?;
                self.compiled_value(&extension.symbol, extension.receivers.bindings)
            }
        }
    }

    /// A top-level property that a file imports from the class path.
    pub(super) fn compiled_property(&mut self, name: Name, file: &'a File) -> Option<Value<'a>> {
        let is_plain = |it: &Symbol| it.kind() == DeclarationKind::Property && it.declaration().receiver.is_none();
        let property = self.compiled_imports(name, file).into_iter().find(is_plain)?;
        self.compiled_value(&property, Vec::new())
    }

    fn compiled_value(&mut self, property: &Symbol<'a>, bindings: Vec<(Name, Type<'a>)>) -> Option<Value<'a>> {
        if property.declaration().body.is_some() {
            return Some(self.read_property(property, None, None, &[]));
        }
        let result = self.header_type(property, property.declaration().declared_type.as_ref());
        Signature { result, bindings, ..Signature::default() }.result().map(Value::foreign)
    }

    /// The value of a call that stands for code which a library's hints leave out.
    pub(super) fn omitted_value(&mut self, site: &CallSite<'a, '_>) -> Option<Value<'a>> {
        let name = Some(site.name.as_str()).filter(|name| name.starts_with("__"))?;
        let types: Vec<_> =
            (0..site.type_arguments.len()).filter_map(|index| self.type_argument(site, index)).collect();
        let first = types.first().cloned().unwrap_or(Type::UNRESOLVED);
        match name {
            omission::VALUE => Some(Value::opaque(first)),
            omission::GUESS => Some(Value::foreign(first.guessed())),
            omission::FOREIGN => {
                let passed = types.iter().filter_map(Type::name).collect();
                let mut clues = site.arguments.iter().map(|it| site.env.file().source.slice(it.value.span));
                let mut clue =
                    || clues.next()?.strip_prefix('"')?.strip_suffix('"').filter(|it| !it.is_empty()).map(Name::new);
                let result = LibraryResult { passed, origin: clue(), member: clue() };
                Some(Value::foreign(Type::Unknown(Gap::Library(Rc::new(result)))))
            }
            _ => None,
        }
    }
}
