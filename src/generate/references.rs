//! How code gets at a generated module.

use extractor::{MODULE_BRIDGE, MODULE_LIST, Name, flat_name};

use super::knowledge::{Home, Knowledge, name, text};
use super::kotlin::{mention, qualified};

/// A `@Module` class, or the class of a typed start.
#[derive(Clone, Copy)]
pub struct ModuleClass {
    pub body: Name,
    pub class: &'static str,
    pub package: &'static str,
    pub home: Home,
}

impl ModuleClass {
    pub fn of_body(knowledge: &Knowledge, body: Name) -> Option<Self> {
        let row = knowledge.about("module_class", body).next()?;
        Some(Self { body, class: text(row, 1), package: text(row, 2), home: knowledge.home(body)? })
    }

    /// The class of a module, as one compilation has it or as any does.
    pub fn of_module(knowledge: &Knowledge, module: Name, compilation: Option<u32>) -> Option<Self> {
        let derivation = &knowledge.analysis.derivation;
        let is_seen = |unit| {
            compilation
                .is_none_or(|it| derivation.engine.contains(derivation.relation("compilation_unit"), &[it, unit]))
        };
        let rows = derivation.rows_where("module", 1, module).filter(|row| is_seen(row[2]));
        rows.filter_map(|row| Self::of_body(knowledge, name(row, 0))).min_by_key(|class| class.body.as_str())
    }

    pub fn flat_name(&self) -> String {
        flat_name(self.class, self.package)
    }

    pub fn bridge_name(&self) -> String {
        MODULE_BRIDGE.to_owned() + &self.flat_name()
    }

    pub fn list_name(&self) -> String {
        MODULE_LIST.to_owned() + &self.flat_name()
    }

    /// The call that lists an application's modules.
    pub fn list_call(&self) -> String {
        mention(&qualified(self.package, &self.list_name())) + "()"
    }

    /// The expression that makes the module, for `user`, which is written in a project.
    pub fn call(&self, knowledge: &Knowledge, user: Name, project: Name) -> String {
        if knowledge.is(self.body, "needs-arguments") {
            knowledge.stop(user, &format!("`{}` has no constructor that can be called without arguments", self.class));
        }
        if knowledge.is(self.body, "internal") && project != self.home.project {
            return mention(&qualified(self.package, &self.bridge_name())) + "()";
        }
        let parentheses = if knowledge.is(self.body, "object") { "" } else { "()" };
        format!("{}{parentheses}.{}()", mention(self.class), mention(&qualified(self.package, "module")))
    }
}
