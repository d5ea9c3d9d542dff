//! How code gets at a generated module.

use extractor::build::Project;
use extractor::{MODULE_BRIDGE, MODULE_LIST, Name, flat_name};

use super::context::{Context, Home};
use super::kotlin::{mention, qualified};
use crate::rows::CompilationUnit;

/// A `@Module` class, or the class of a typed start.
#[derive(Clone, Copy)]
pub struct ModuleClass {
    pub body: Name,
    pub class: &'static str,
    pub package: &'static str,
    pub home: Home,
}

impl ModuleClass {
    pub fn of_body(context: &Context, body: Name) -> Option<Self> {
        let row = context.db.module_class().with_body(body).next()?;
        Some(Self { body, class: row.class.as_str(), package: row.package.as_str(), home: context.home(body)? })
    }

    /// The class of a module, as one compilation has it or as any does.
    pub fn of_module(context: &Context, module: Name, compilation: Option<i32>) -> Option<Self> {
        let is_seen = |unit| {
            compilation
                .is_none_or(|compilation| context.db.compilation_unit().contains(CompilationUnit { compilation, unit }))
        };
        let rows = context.db.module().with_name(module).filter(|row| is_seen(row.unit));
        rows.filter_map(|row| Self::of_body(context, row.body)).min_by_key(|class| class.body.as_str())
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
    pub fn call(&self, context: &Context, user: Name, project: Name) -> String {
        if context.is(self.body, "needs-arguments") {
            context.refuse(user, &format!("`{}` has no constructor that can be called without arguments", self.class));
        }
        let is_friend = project.as_str().strip_suffix(Project::TESTS_SUFFIX) == Some(self.home.project.as_str());
        if context.is(self.body, "internal") && project != self.home.project && !is_friend {
            return mention(&qualified(self.package, &self.bridge_name())) + "()";
        }
        let parentheses = if context.is(self.body, "object") { "" } else { "()" };
        format!("{}{parentheses}.{}()", mention(self.class), mention(&qualified(self.package, "module")))
    }
}
