//! The spellings of modules and definitions in Koin's DSL.

use super::program::{Definition, Exposure, Lookup, Need, Type, Way};
use super::spelling::{Speller, listed};

impl Speller<'_> {
    pub(super) fn module(&mut self, number: usize) -> String {
        let program = self.program;
        let mut definitions: Vec<_> = program.definitions.iter().filter(|one| one.module == number).collect();
        self.dice.shuffle(&mut definitions);
        if let Some(annotated) = self.annotated_module(number, &definitions) {
            return annotated;
        }
        let mut lines: Vec<_> = definitions.iter().map(|definition| self.in_its_scope(definition)).collect();
        if !program.includes[number].is_empty() {
            let includes = format!("includes({})", self.module_list(&program.includes[number]));
            lines.insert(self.dice.usize(..=lines.len()), includes);
        }
        let body = format!("module {{\n{}}}", lines.iter().map(|line| format!("    {line}\n")).collect::<String>());
        let name = format!("module{number}");
        let (declaration, reference) = match self.dice.u8(..8) {
            0 => (format!("fun {name}() = {body}"), format!("{name}()")),
            1 => (format!("val {name} by lazy {{ {body} }}"), name),
            2 => (format!("val {name} get() = {body}"), name),
            3 => (format!("object Feature{number} {{ val {name} = {body} }}"), format!("Feature{number}.{name}")),
            _ => (format!("val {name} = {body}"), name),
        };
        self.modules.push(reference);
        declaration + "\n"
    }

    fn in_its_scope(&mut self, definition: &Definition) -> String {
        let text = self.definition(definition);
        let Some(scope) = definition.scope else { return text };
        match self.scope_class(scope).filter(|_| self.dice.bool()) {
            Some(class) => format!("scope<{class}> {{ {text} }}"),
            None => format!("scope({}) {{ {text} }}", self.scope_qualifier(scope)),
        }
    }

    fn definition(&mut self, definition: &Definition) -> String {
        let keyword = match (definition.cached, definition.scope) {
            (false, _) => "factory",
            (true, None) => "single",
            (true, Some(_)) => "scoped",
        };
        let plain = |need: &Need| {
            matches!(need, Need::Lookup(lookup)
                if lookup.way == Way::Get && lookup.key.qualifier.is_none() && lookup.passes.is_empty())
        };
        let by_reference = self.program.parts[definition.part].needs.iter().all(plain);
        if by_reference && definition.exposure != Exposure::RoleOnly && self.dice.bool() {
            return format!("{keyword}Of(::{}){}", Type::Part(definition.part), self.options(definition));
        }
        let primary = self.program.primary_type(definition);
        let typed = definition.exposure == Exposure::RoleOnly || self.dice.u8(..5) == 0;
        let class = if typed { format!("<{primary}>") } else { String::new() };
        let lambda = self.lambda(definition.part);
        if self.dice.u8(..6) == 0 {
            let options = self.options(definition);
            let infix = if options.is_empty() { "" } else { " withOptions" };
            return format!("{keyword}{class} {lambda}{infix}{options}");
        }
        let qualifier = definition.qualifier.map(|qualifier| self.qualifier(qualifier));
        let arguments = listed(qualifier.into_iter().chain(definition.eager.then(|| "createdAtStart = true".into())));
        let arguments = if arguments.is_empty() { arguments } else { format!("({arguments})") };
        let binding = self.program.bound_type(definition).map(|role| {
            self.pick([
                format!(" bind {role}::class"),
                format!(".bind<{role}>()"),
                format!(" binds arrayOf({role}::class)"),
            ])
        });
        format!("{keyword}{class}{arguments} {lambda}{}", binding.unwrap_or_default())
    }

    fn options(&mut self, definition: &Definition) -> String {
        let mut options = Vec::new();
        options.extend(definition.qualifier.map(|qualifier| format!("named({})", self.qualifier_text(qualifier))));
        options.extend(self.program.bound_type(definition).map(|role| format!("bind<{role}>()")));
        options.extend(definition.eager.then(|| "createdAtStart()".into()));
        self.dice.shuffle(&mut options);
        if options.is_empty() { String::new() } else { format!(" {{ {} }}", options.join("; ")) }
    }

    fn lambda(&mut self, part: usize) -> String {
        let needs = &self.program.parts[part].needs;
        let read = needs.iter().enumerate().filter(|(_, need)| matches!(need, Need::Parameter(_)));
        let destructured = listed(read.map(|(n, need)| format!("given{n}: {}", need.kotlin_type())));
        let (by_position, style) = (self.dice.bool(), self.dice.u8(..7));
        let header = match (destructured.is_empty(), by_position) {
            (true, _) => String::new(),
            (false, true) => format!("({destructured}) -> "),
            (false, false) => "given -> ".into(),
        };
        let arguments: Vec<_> = needs.iter().enumerate().map(|(n, need)| self.argument(n, need, by_position)).collect();
        let class = Type::Part(part);
        let names = listed((0..needs.len()).map(|n| format!("need{n}")));
        let declared = |n: usize| format!("need{n}: {}", needs[n].kotlin_type());
        let body = match style {
            0 => format!(
                "{class}({})",
                listed(arguments.iter().enumerate().rev().map(|(n, value)| format!("need{n} = {value}")))
            ),
            1 => {
                let locals = arguments.iter().enumerate().map(|(n, value)| format!("val {} = {value}; ", declared(n)));
                format!("{}{class}({names})", locals.collect::<String>())
            }
            2 => {
                let function =
                    format!("fun make{class}({}) = {class}({names})", listed((0..needs.len()).map(declared)));
                self.relying_on(function, format!("make{class}({})", listed(arguments)))
            }
            3 if header.is_empty() => {
                let name = format!("build{}", self.support.len());
                self.relying_on(format!("fun Scope.{name}() = {class}({})", listed(arguments)), format!("{name}()"))
            }
            _ => format!("{class}({})", listed(arguments)),
        };
        format!("{{ {header}{body} }}")
    }

    fn argument(&mut self, position: usize, need: &Need, by_position: bool) -> String {
        match need {
            Need::Parameter(_) if by_position => format!("given{position}"),
            Need::Parameter(_) => "given.get()".into(),
            Need::Property(name) => format!("getProperty(\"{name}\")"),
            Need::Lookup(lookup) if lookup.way == Way::Lazy && self.dice.u8(..3) == 0 => {
                let eager = Lookup { way: Way::Get, ..lookup.clone() };
                format!("lazy {{ {} }}", self.lookup(&eager, false))
            }
            Need::Lookup(lookup) => {
                let typed = self.dice.u8(..4) == 0;
                self.lookup(lookup, typed)
            }
        }
    }
}
