//! Runs an application from its outermost caller to its start.

use super::objects::Receivers;
use super::{Expected, Frame, Linker, Symbol, Timing, Value};
use crate::syntax::{DeclarationKind, Modifiers};

impl<'a> Linker<'a> {
    /// Steps into the functions of the chain. The entry's parameters take their defaults, unless `is_given_all`.
    pub fn run_entry(
        &mut self,
        entry: &Symbol<'a>,
        this: Option<&Symbol<'a>>,
        chain: &[Symbol<'a>],
        is_given_all: bool,
    ) {
        for symbol in chain.iter().chain(this).map(Symbol::outermost) {
            self.trace.reads.insert(super::Read::header(symbol.file().source.package, symbol.name()));
        }
        self.chain = chain.iter().map(|link| (link.key(), link.key() == entry.key())).collect();
        self.chain_overrides = chain.iter().filter(|link| link.has(Modifiers::OVERRIDE)).map(Symbol::name).collect();
        let receivers =
            Receivers { dispatch: this.map(|class| Value::object(class, Some(Vec::new()))), ..Receivers::default() };
        let mut env = self.body_env(entry, Frame::inert(entry), &receivers);
        if let Some(class) = entry.parent().filter(|_| entry.kind() != DeclarationKind::Function) {
            env = self.with_constructor_parameters(env, class, None);
        }
        let parameters = entry.declaration().parameters.iter().filter(|_| is_given_all);
        let arguments: Vec<_> = parameters.map(|parameter| Some(self.unbound_parameter(parameter, &env))).collect();
        let env = self.with_arguments(entry, entry, &arguments, env);
        let written = entry.declaration().declared_type.as_ref().filter(|_| entry.kind() == DeclarationKind::Property);
        let expected = Expected::of(self.header_type(entry, written));
        for code in super::codes_of(entry.declaration())
            .filter(|code| code.span.start > entry.declaration().parameters.last().map_or(0, |last| last.span.end))
        {
            let result = self.run_code(entry, code, &env, &expected);
            self.start_from_result(entry, &result, &env);
            self.walk_uncalled(0, Timing::Unknown);
        }
        self.walk_uncalled_locals(0);
        // A name in common does not make a caller: it may have called another overload, which starts Koin too.
        if self.chain.values().any(|is_run| !is_run) {
            self.drafts.forget_starts();
        }
    }
}
