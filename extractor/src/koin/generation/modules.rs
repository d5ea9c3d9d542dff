//! The classes that get a generated function: modules and applications.

use super::super::annotations::Annotations;
use super::super::drafts::{ModuleIndex, ModuleKind};
use super::spelling::{hiddenness, is_internal};
use crate::link::{Ambient, File, Linker, Location, Symbol, Type};
use crate::syntax::{DeclarationKind, Modifiers};
use crate::{Name, fact};

impl<'a> Linker<'a> {
    /// The annotations that make no definition.
    pub(in crate::koin) fn note_annotations(&mut self, symbol: &Symbol<'a>, annotations: &Annotations<'a>) {
        if !self.generates() {
            return;
        }
        self.note_monitor(symbol, annotations);
        self.note_property_value(symbol, annotations);
        if annotations.has("KoinApplication") && self.uses_ksp(symbol) {
            let at = self.header_env(symbol).at(symbol.declaration().name_span);
            self.note_application(&Type::of(symbol), &at);
        }
    }

    pub(in crate::koin) fn note_module_class(&mut self, module: ModuleIndex, class: &Symbol<'a>) {
        if !self.generates() {
            return;
        }
        // Shared code calls `module()` on the `expect` half, even if only the other is annotated.
        let expected = class.outermost().has(Modifiers::ACTUAL).then(|| self.counterpart(class)).flatten();
        let declared = expected.as_ref().unwrap_or(class);
        let body = self.add_module_class(module, declared, declared.file());
        let is_object = class.kind() == DeclarationKind::Object;
        let can_be_made = self.constructors(Type::of(class)).iter().any(|callee| {
            !callee.symbol.has(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::ABSTRACT)
                && callee.parameters().iter().all(|parameter| parameter.default.is_some())
        });
        let marks = [
            (is_object, "object"),
            (!is_object && !can_be_made, "needs-arguments"),
            (self.lacks_shared_constructor(declared), "platform-made"),
            (self.drafts.module(module).eager, "eager"),
        ];
        self.add_marks(body, &marks);
        hiddenness(class).iter().for_each(|reason| self.add_obstacle(body, reason));
    }

    /// Records the modules that a typed start loads, and gives the name of that list.
    pub(super) fn note_application(&mut self, class: &Type<'a>, at: &Location<'a>) -> Option<Name> {
        let symbol = class.symbol().filter(|_| self.generates())?;
        let name = Name::new(&format!("{}/{}[]", self.sources.project_of(at.env.file()).name, symbol.qualified()));
        let stem = format!("{}[]", self.location_id(at));
        let list = self.add_module_part(name, &stem, ModuleKind::Copy, false);
        self.under(Ambient::default(), |linker| linker.load_annotated(list, class, at));
        let body = self.add_module_class(list, symbol, at.env.file());
        self.drafts.describe(body, at.place(), symbol.name());
        self.add_spelling(body, "application", "");
        Some(name)
    }

    fn add_module_class(&mut self, module: ModuleIndex, class: &Symbol<'a>, home: &File) -> Name {
        let body = self.drafts.module(module).body;
        self.drafts.facts.push(fact!(ModuleClass, body, class.qualified(), class.file().source.package));
        self.add_home(body, home);
        self.add_marks(body, &[(is_internal(class), "internal"), (self.uses_ksp(class), "ksp")]);
        body
    }
}
