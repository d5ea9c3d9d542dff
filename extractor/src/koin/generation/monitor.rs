//! The edits that wrap the bodies of `@Monitor` functions.

use super::super::annotations::Annotations;
use super::between;
use crate::link::{Linker, Symbol};
use crate::syntax::{Code, DeclarationKind, Modifiers};
use crate::{Name, name};

impl<'a> Linker<'a> {
    pub(super) fn note_monitor(&mut self, symbol: &Symbol<'a>, annotations: &Annotations<'a>) {
        let Some(annotation) = annotations.find("Monitor") else { return };
        self.add_edit(symbol.file().place(annotation.span), "remove", name!(""), "");
        if !symbol.is_class() {
            return self.wrap_body(symbol);
        }
        for member in symbol.members() {
            let is_public = !member.has(Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::INTERNAL);
            if is_public && !self.annotations_of(&member).has("Monitor") {
                self.wrap_body(&member);
            }
        }
    }

    fn wrap_body(&mut self, function: &Symbol<'a>) {
        let (file, declaration) = (function.file(), function.declaration());
        let Some(body) = declaration.body.as_ref().filter(|_| function.kind() == DeclarationKind::Function) else {
            return;
        };
        if function.has(Modifiers::INLINE) {
            return self.refuse_edit(function.place(), "the body of an inline function cannot be traced");
        }
        let trace = self.generation_id(function.place(), function.name());
        let label = match function.parent().filter(|class| !class.has(Modifiers::COMPANION)) {
            Some(class) => format!("{}.{}", class.name(), function.name()),
            None => function.name().to_string(),
        };
        self.add_spelling(trace, "label", &label);
        self.add_marks(trace, &[(function.has(Modifiers::SUSPEND), "suspend")]);
        if let Some(written) = &declaration.declared_type {
            self.add_spelling(trace, "written-type", &file.source.slice(written.span).replace(['\r', '\n'], " "));
        }
        let shape = match body.is_block {
            true => "block",
            false if file.mentions(body.span, "return") => "returning-expression",
            false => "expression",
        };
        self.add_edit(file.place(between(body.span.start, body.span.start)), "trace-open", trace, shape);
        self.add_edit(file.place(between(body.span.end, body.span.end)), "trace-close", trace, shape);
        self.relabel_returns(function, body, trace);
    }

    /// The body moves into a local function, which takes over the returns that name the outer one.
    fn relabel_returns(&mut self, function: &Symbol<'a>, body: &Code, trace: Name) {
        let file = function.file();
        let uses = file.words(body.span).filter(|(_, word)| *word == function.name().as_str());
        let (labels, others): (Vec<_>, Vec<_>) = uses
            .partition(|(offset, _)| file.source.text[..*offset as usize].trim_end_matches('`').ends_with("return@"));
        if !labels.is_empty() && !others.is_empty() {
            return self.refuse_edit(function.place(), "a labelled return here may leave the function or a lambda");
        }
        for (offset, word) in labels {
            self.add_edit(file.place(between(offset, offset + word.len() as u32)), "trace-label", trace, "");
        }
    }
}
