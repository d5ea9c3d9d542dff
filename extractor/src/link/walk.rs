//! Goes through a file's declarations, and evaluates the code in them that can concern Koin.

use super::objects::Receivers;
use super::{Ambient, Env, Expected, File, Frame, Linker, Purpose, Symbol, Timing, Type, Value, codes_of};
use crate::syntax::{Code, DeclarationKind, Modifiers, Supertype};
use crate::{FilledParameter, koin, name};

impl<'a> Linker<'a> {
    pub fn walk_file(&mut self, file: &'a File) {
        self.note_flaw(file);
        if file.relevance.is_none() && !self.sources.traits.exhaustive {
            return;
        }
        self.note_file(file);
        for index in 0..file.source.outlines.len() {
            self.walk_declaration(&Symbol::top_level(file, index));
        }
    }

    fn walk_declaration(&mut self, symbol: &Symbol<'a>) {
        if symbol.never_ships() {
            return;
        }
        let file = symbol.file();
        if symbol.has(Modifiers::BROKEN) {
            self.note_broken(symbol);
        }
        if file.relevance.as_ref().is_some_and(|relevance| relevance.has_annotations) {
            self.read_annotations(symbol);
        }
        if codes_of(symbol.declaration()).next().is_some() && !self.is_wrapper(symbol) {
            self.walk_codes(symbol);
        }
        for member in symbol.members() {
            self.walk_declaration(&member);
        }
    }

    fn walk_codes(&mut self, symbol: &Symbol<'a>) {
        let (file, declaration) = (symbol.file(), symbol.declaration());
        let relevance = file.relevance.as_ref();
        let triggers: Vec<_> = (codes_of(declaration))
            .flat_map(|code| relevance.map(|relevance| relevance.triggers(file, code.span)).unwrap_or_default())
            .collect();
        // Code that is handed a module or a scope can use it by words that are no triggers.
        let mut header = declaration.input_types().chain(&declaration.declared_type);
        let takes_koin =
            relevance.is_some_and(|relevance| header.any(|written| relevance.names_koin(file, written.span)));
        let builds_modules = takes_koin || triggers.iter().any(|(_, word)| koin::concerns_modules(word, file));
        if triggers.is_empty() && !takes_koin && !self.sources.traits.exhaustive {
            return;
        }
        let triggers = (!builds_modules && !self.sources.traits.exhaustive)
            .then(|| triggers.iter().map(|(offset, _)| *offset).collect());
        let frame = Frame { purpose: Purpose::Walk, caller: Some(symbol.clone()), triggers, ..Frame::inert(symbol) };
        let env = self.body_env(symbol, frame, &Receivers::default());
        self.has_local_code = false;
        self.run_declaration(symbol, env);
        self.walk_uncalled(0, Timing::Later);
        self.walk_uncalled_locals(0);
    }

    /// Evaluates each piece of a declaration's code with nothing known of its caller.
    fn run_declaration(&mut self, symbol: &Symbol<'a>, mut env: Env<'a>) {
        let declaration = symbol.declaration();
        let sees_constructor = match symbol.kind() {
            DeclarationKind::Property | DeclarationKind::Initializer => symbol.parent(),
            _ => Some(symbol).filter(|symbol| symbol.is_class()),
        };
        if let Some(class) = sees_constructor {
            env = self.with_constructor_parameters(env, class, None);
        }
        for parameter in &declaration.parameters {
            let value = match symbol.kind() {
                DeclarationKind::Constructor => Value::opaque(self.parameter_type(parameter, &env)),
                _ => self.unbound_parameter(parameter, &env),
            };
            let owner =
                symbol.parent().filter(|_| symbol.kind() == DeclarationKind::Constructor).unwrap_or(symbol).name();
            let fills =
                FilledParameter { name: parameter.name, owner, place: symbol.file().place(parameter.name_span) };
            let expected = Expected { ty: Some(value.ty.clone()), parameter: Some(fills) };
            // A default runs only for callers that leave it out.
            self.at_time(Timing::Unknown, |linker| {
                linker.walk_code(symbol, parameter.default.as_ref(), &env, &expected)
            });
            env = env.with_local(parameter.name, value);
        }
        for supertype in &declaration.supertypes {
            self.walk_supertype(symbol, supertype, &env);
        }
        let declared = Expected::of(declaration.declared_type.as_ref().map(|written| self.resolve_type(written, &env)));
        let declared = if declared.ty.is_none() && symbol.has(Modifiers::OVERRIDE) {
            self.overridden_type(symbol)
        } else {
            declared
        };
        self.walk_code(symbol, declaration.body.as_ref(), &env, &declared);
        self.walk_code(symbol, declaration.delegate.as_deref(), &env, &declared.map(|ty| Some(Type::lazy(ty.clone()))));
        self.at_time(Timing::Later, |linker| {
            linker.walk_code(symbol, declaration.getter.as_deref(), &env, &declared);
            linker.walk_code(symbol, declaration.setter.as_deref(), &env, &Expected::default());
        });
    }

    /// The type of the member that one with an inferred type overrides, which gives a lambda its receiver.
    fn overridden_type(&mut self, member: &Symbol<'a>) -> Expected<'a> {
        let inherited =
            member.parent().map(|class| self.members_named(&Type::of(class), member.name())).unwrap_or_default();
        let mut types = inherited
            .iter()
            .filter_map(|(found, _)| self.header_type(found, found.declaration().declared_type.as_ref()));
        Expected::of(types.find(|ty| ty.function_shape().is_some()))
    }

    fn walk_code(&mut self, symbol: &Symbol<'a>, code: Option<&'a Code>, env: &Env<'a>, expected: &Expected<'a>) {
        if let Some(code) = code.filter(|code| !env.frame().skips(code.span)) {
            self.run_code(symbol, code, env, expected);
        }
    }

    fn walk_supertype(&mut self, symbol: &Symbol<'a>, supertype: &'a Supertype, env: &Env<'a>) {
        let arguments = supertype.arguments.as_deref().unwrap_or_default();
        if arguments.is_empty() && supertype.delegate.is_none() {
            return;
        }
        let class = match (symbol.kind(), symbol.parent()) {
            (DeclarationKind::Constructor, Some(class)) if super::symbol::written_name(&supertype.name) == "super" => {
                self.direct_supertypes(class).into_iter().next().unwrap_or(Type::UNRESOLVED)
            }
            (DeclarationKind::Constructor | DeclarationKind::EnumEntry, Some(class)) => Type::of(class),
            _ => self.resolve_type(&supertype.name, env),
        };
        let constructors = class.symbol().map(|class| self.own_members(class, name!("<init>"))).unwrap_or_default();
        let fits =
            |found: &&Symbol| found.key() != symbol.key() && found.declaration().parameters.len() >= arguments.len();
        let constructor = constructors.iter().filter(fits).min_by_key(|found| found.declaration().parameters.len());
        for (position, argument) in arguments.iter().enumerate() {
            let expected = constructor.and_then(|constructor| {
                let parameters = &constructor.declaration().parameters;
                let parameter = argument
                    .name
                    .map_or(parameters.get(position), |name| parameters.iter().find(|found| found.name == name))?;
                let ty = self.header_type(constructor, parameter.declared_type.as_ref())?.substitute(&class.bindings());
                let place = constructor.file().place(parameter.name_span);
                Some(Expected {
                    ty: Some(ty),
                    parameter: Some(FilledParameter { name: parameter.name, owner: class.symbol()?.name(), place }),
                })
            });
            self.walk_code(
                symbol,
                Some(&argument.value),
                env,
                &expected.unwrap_or_else(|| Expected::of(Some(Type::from_library()))),
            );
        }
        self.walk_code(symbol, supertype.delegate.as_ref(), env, &Expected::of(Some(class)));
    }

    /// Evaluates a local class or an object expression where it stands. A local function waits for its callers.
    pub(super) fn walk_local(&mut self, symbol: &Symbol<'a>) {
        let Some(captured) = symbol.outermost().captured() else { return };
        if self.ambient.quiet || captured.frame().skips(symbol.declaration().span) {
            return;
        }
        if symbol.kind() == DeclarationKind::Function && symbol.parent().is_none() {
            self.has_local_code = true;
            self.drafts.local_functions.push((symbol.clone(), self.ambient));
            return;
        }
        let is_method = symbol.kind() == DeclarationKind::Function;
        let ambient = Ambient {
            conditional: true,
            timing: if is_method { Timing::Later } else { self.ambient.timing },
            ..self.ambient
        };
        let env = self.body_env(symbol, Frame::inert(symbol), &Receivers::default());
        self.under(ambient, |linker| linker.run_declaration(symbol, env));
        for member in symbol.members() {
            self.walk_local(&member);
        }
    }

    /// Evaluates the local functions declared since `since` that nothing in sight calls.
    pub fn walk_uncalled_locals(&mut self, since: usize) {
        while self.drafts.local_functions.len() > since
            && let Some((function, ambient)) = self.drafts.local_functions.pop()
        {
            if self.drafts.called_locals.contains(&function.key()) {
                continue;
            }
            // It may call the code that declares it.
            self.deeper(Some(function.key()), |linker| {
                let waiting = linker.drafts.local_functions.len();
                let env = linker.body_env(&function, Frame::inert(&function), &Receivers::default());
                let ambient = Ambient { timing: Timing::Unknown, conditional: true, ..ambient };
                linker.under(ambient, |linker| linker.run_declaration(&function, env));
                linker.walk_uncalled(0, Timing::Later);
                linker.walk_uncalled_locals(waiting);
                Value::unit()
            });
        }
    }
}
