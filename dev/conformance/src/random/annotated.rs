//! The spelling of a module as a `@Module` class, for the compiler plugin.

use super::program::{Definition, Need, Type};
use super::spelling::{Speller, listed};

pub const IMPORTS: &str = "\
import org.koin.core.annotation.*
import org.koin.core.annotation.Scope as InScope
";

impl Speller<'_> {
    /// Nothing, if annotations cannot say what the module does.
    pub(super) fn annotated_module(&mut self, number: usize, definitions: &[&Definition]) -> Option<String> {
        let program = self.program;
        let class_of =
            |module: &usize| self.modules[*module].strip_suffix("().module()").map(|name| format!("{name}::class"));
        let includes = listed(program.includes[number].iter().map(class_of).collect::<Option<Vec<_>>>()?);
        let passes = |need: &Need| matches!(need, Need::Lookup(lookup) if !lookup.passes.is_empty());
        let needs_lambda = definitions.iter().any(|definition| program.parts[definition.part].needs.iter().any(passes));
        if !self.annotations || needs_lambda || self.dice.u8(..4) == 0 {
            return None;
        }
        let functions: String = definitions.iter().enumerate().map(|(n, one)| self.provider(n, one)).collect();
        self.modules.push(format!("Module{number}().module()"));
        Some(format!("@Module(includes = [{includes}])\nclass Module{number} {{\n{functions}}}\n"))
    }

    fn provider(&mut self, number: usize, definition: &Definition) -> String {
        let program = self.program;
        let keyword = match (definition.cached, definition.scope) {
            (false, _) => "Factory".into(),
            (true, None) => self.pick(["Single".into(), "Singleton".into()]),
            (true, Some(_)) => "Scoped".into(),
        };
        let binds = program.bound_type(definition).map(|role| format!("binds = [{role}::class]"));
        let options = listed(binds.into_iter().chain(definition.eager.then(|| "createdAtStart = true".into())));
        let scope = definition.scope.map(|scope| match self.scope_class(scope) {
            Some(class) => format!("@InScope({class}::class) "),
            None => format!("@InScope(name = \"area{scope}\") "),
        });
        let named = definition.qualifier.map(|qualifier| format!("@Named({}) ", self.qualifier_text(qualifier)));
        let needs = &program.parts[definition.part].needs;
        let parameters = listed(needs.iter().enumerate().map(|(n, need)| self.parameter(n, need)));
        format!(
            "    {}{}@{keyword}({options}) fun provide{number}({parameters}): {} = {}({})\n",
            scope.unwrap_or_default(),
            named.unwrap_or_default(),
            program.primary_type(definition),
            Type::Part(definition.part),
            listed((0..needs.len()).map(|n| format!("need{n}"))),
        )
    }

    fn parameter(&mut self, position: usize, need: &Need) -> String {
        let annotation = match need {
            Need::Parameter(_) => Some("@InjectedParam ".into()),
            Need::Property(name) => Some(format!("@Property(\"{name}\") ")),
            Need::Lookup(lookup) => lookup.key.qualifier.map(|one| format!("@Named({}) ", self.qualifier_text(one))),
        };
        format!("{}need{position}: {}", annotation.unwrap_or_default(), need.kotlin_type())
    }
}
