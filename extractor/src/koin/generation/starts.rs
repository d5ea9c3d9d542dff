//! The edits for the compiler plugin's typed starts, `module<T>()` and `modules(A::class)`.

use super::super::api::Api;
use super::{after, between};
use crate::link::{CallSite, Content, Linker, Type};
use crate::syntax::{Argument, ExprKind};
use crate::{Name, Place, name};

impl<'a> Linker<'a> {
    pub(in crate::koin) fn note_start_call(&mut self, meaning: Api, site: &CallSite<'a, '_>) {
        let concerns = matches!(
            meaning,
            Api::Start { .. } | Api::Configuration | Api::WithConfiguration | Api::AnnotatedModule | Api::Modules
        );
        let place = site.location().place();
        if !self.generates() || !concerns || !self.drafts.notes.rewritten.insert(place) {
            return;
        }
        match (meaning, self.type_argument(site, 0)) {
            (Api::Modules, _) => site.arguments.iter().for_each(|argument| self.note_class_argument(argument, site)),
            (Api::AnnotatedModule, Some(class)) => self.edit_module(place, "load-module", &class),
            (_, Some(class)) => self.note_typed_start(&class, site),
            (_, None) => {}
        }
    }

    fn note_class_argument(&mut self, argument: &'a Argument, site: &CallSite<'a, '_>) {
        if matches!(argument.value.kind, ExprKind::ClassLiteral(_))
            && let Content::ClassOf(class) = self.quietly(|linker| linker.value_of(&argument.value, site.env)).content
        {
            self.edit_module(site.env.file().place(argument.value.span), "module", &class);
        }
    }

    fn edit_module(&mut self, place: Place, form: &str, class: &Type<'a>) {
        match class.symbol() {
            Some(class) => drop(self.add_edit(place, form, self.annotated_module_name(class), "")),
            None => self.refuse_edit(place, "the module's class is not in sight"),
        }
    }

    fn note_typed_start(&mut self, class: &Type<'a>, site: &CallSite<'a, '_>) {
        let (file, at) = (site.env.file(), site.location());
        let Some(list) = self.note_application(class, &at) else {
            return self.refuse_edit(at.place(), "the application's class is not in sight");
        };
        let is_extension = site.name == name!("withConfiguration");
        let start = site.receiver.filter(|_| !is_extension).map_or(site.span.start, |package| package.span.start);
        let types_end = site.type_arguments.last().map_or(site.span.end, |last| after(file, last.span.end, '>'));
        let edits = match site.arguments.last() {
            None => vec![("start", start, site.span.end)],
            Some(block) if block.trailing => {
                let span = block.value.span;
                if let Some(label) = self.lost_label(file.source.slice(span), site) {
                    return self.refuse_edit(at.place(), &format!("`{label}` would lose its meaning; do without it"));
                }
                let header = file.source.slice(between(types_end, span.start));
                let header_end = header.find(')').map_or(types_end, |close| types_end + close as u32 + 1);
                let (first, last) = (after(file, span.start, '{'), span.end - 1);
                vec![("start-name", start, header_end), ("block-first", first, first), ("block-last", last, last)]
            }
            Some(block) => {
                let span = block.value.span;
                vec![("start-open", start, span.start), ("start-close", span.end, after(file, span.end, ')'))]
            }
        };
        for (form, start, end) in edits {
            self.add_edit(file.place(between(start, end)), form, list, site.name.as_str());
        }
    }

    /// A label in a start's block that names a function which is replaced, or that would skip modules loaded last.
    fn lost_label(&self, block: &str, site: &CallSite<'a, '_>) -> Option<String> {
        let written = site.env.file().source.words(site.span).next().map_or(site.name, Name::new);
        let label = match site.name.as_str() {
            _ if written != site.name => format!("@{written}"),
            "withConfiguration" => format!("@{written}"),
            "koinConfiguration" => format!("return@{written}"),
            _ => return None,
        };
        block.contains(&label).then_some(label)
    }
}
