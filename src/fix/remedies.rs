//! The edit that would mend a missing binding, where the rules found exactly one near match.

use std::collections::BTreeMap;
use std::path::Path;

use extractor::syntax::{Declaration, DeclarationKind, Language, Modifiers, SourceFile, Span};
use extractor::{FileId, Name, Place};

use super::Fix;
use crate::analysis::Analysis;
use crate::generate::kotlin::{self, mention};
use crate::generate::{Edit, Lines, apply};
use crate::verdict::{Finding, Places, readable_key};

/// A title, and the code that takes the place of each span.
type Remedy = (String, Vec<(Place, String)>);

struct Fault<'a> {
    places: Places<'a>,
    finding: &'a Finding,
    key: Name,
    lookup: Place,
}

pub fn for_finding(analysis: &Analysis, finding: &Finding) -> Option<Fix> {
    let class = finding.type_name.as_ref().filter(|_| finding.check == "missing-binding")?;
    let key = Name::new(&finding.qualifier.as_ref().map_or(class.clone(), |it| format!("{class} @{it}")));
    let span = Span { start: finding.location.bytes.start as u32, end: finding.location.bytes.end as u32 };
    let lookup = Place { file: analysis.workspace.file_id(&finding.location.file)?, span };
    let fault = Fault { places: Places::new(analysis), finding, key, lookup };

    let near = ["missing_module", "missing_bind", "missing_plain", "missing_spelling"];
    let (title, edits) = match near.map(|relation| fault.rows(relation).next().is_some()) {
        [true, ..] => fault.load_module(),
        [false, true, false, false] => fault.bind(class),
        [false, false, true, false] => fault.add_qualifier(),
        [false, false, false, true] => fault.respell_qualifier(),
        _ => None,
    }?;
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (Place { file, span }, code) in edits {
        let is_editable = analysis.workspace.source(file).language == Language::Kotlin
            && !analysis.settings.config.made(analysis.workspace.path(file));
        is_editable.then(|| by_file.entry(file).or_default().push(Edit { span, code: Some(code) }))?;
    }
    let files = by_file.into_iter().map(|(file, mut edits)| {
        edits.sort_by_key(|edit| edit.span);
        edits.dedup();
        apply(&analysis.workspace, file, edits, Lines::Tidy)
    });
    Some(Fix { title, files: files.collect() })
}

impl<'a> Fault<'a> {
    /// The rows about this key, in the finding's applications. Each relation starts with the graph and the key.
    fn rows(&self, relation: &'static str) -> impl Iterator<Item = &'a datalog::Row> {
        let rows = self.places.analysis.derivation.rows_where(relation, 1, self.key);
        rows.filter(|row| self.finding.concerns(&self.places.graph_names(Name::from_number(row[0]))))
    }

    /// The value of a column, if all rows agree on it or on its place.
    fn only(&self, relation: &'static str, column: usize) -> Option<Name> {
        let mut values = self.rows(relation).map(|row| Name::from_number(row[column]));
        let first = values.next()?;
        let place = self.places.place(first);
        values.all(|other| other == first || (place.is_some() && self.places.place(other) == place)).then_some(first)
    }

    fn source(&self, place: Place) -> &'a SourceFile {
        self.places.analysis.workspace.source(place.file)
    }

    fn bind(&self, class: &str) -> Option<Remedy> {
        let definition = self.only("missing_bind", 3)?;
        let place = self.places.place(definition)?;
        let is_annotated = self.places.analysis.derivation.rows_where("annotated", 0, definition).next().is_some();
        let call = self.source(place).call_at(place.span.start).filter(|_| !is_annotated)?;
        let (bind, bound) = (mention("org.koin.dsl.bind"), mention(class));
        let code = if call.is_chained { format!(".{bind}({bound}::class)") } else { format!(" {bind} {bound}::class") };
        let title = format!("Bind `{}` to `{}`", self.places.label(definition), readable_key(class));
        Some((title, vec![(point(place, call.end), code)]))
    }

    fn add_qualifier(&self) -> Option<Remedy> {
        let (found, definition) = (self.only("missing_plain", 2)?, self.places.place(self.only("missing_plain", 3)?)?);
        let edit = self.qualify_call(definition, found).or_else(|| self.qualify_parameter(found))?;
        Some((format!("Ask for the qualifier `{found}`"), vec![edit]))
    }

    fn qualify_call(&self, definition: Place, qualifier: Name) -> Option<(Place, String)> {
        let lookup = self.source(self.lookup).call_at(self.lookup.span.start)?;
        let parentheses = lookup.parentheses.filter(|_| lookup.arguments.is_empty())?;
        let source = self.source(definition);
        let arguments = source.call_at(definition.span.start)?.arguments.into_iter();
        let named = arguments.filter_map(|it| source.call_at(it.start)).find(|it| source.slice(it.name) == "named")?;
        let written =
            self.transplant(source, source.slice(Span { start: named.name.end, end: named.end }), qualifier)?;
        Some((point(self.lookup, parentheses.start + 1), mention("org.koin.core.qualifier.named") + &written))
    }

    /// For a parameter of an annotated class or function. A qualifier with a dot may be a class, and no string.
    fn qualify_parameter(&self, qualifier: Name) -> Option<(Place, String)> {
        let source = self.source(self.lookup);
        let holds = |span: Span| (span.start..span.end).contains(&self.lookup.span.start);
        let outer = source.declaration(source.outlines.iter().find(|outline| holds(outline.span))?);
        let mut parameters = outer.parameters.iter().chain(outer.members.iter().flat_map(|member| &member.parameters));
        let parameter = parameters.find(|it| holds(it.name_span) && !qualifier.as_str().contains('.'))?;
        let code = format!("@{}({}) ", mention("org.koin.core.annotation.Named"), kotlin::string(qualifier.as_str()));
        Some((point(self.lookup, parameter.span.start), code))
    }

    /// The `("eu")`, `(EU)` or `<Europe>()` after a definition's `named`, as the lookup's file can write it.
    fn transplant(&self, source: &SourceFile, written: &str, value: Name) -> Option<String> {
        let (opening, rest) = written.split_at_checked(1)?;
        let first = rest.split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
        let import = source.imports.iter().find(|it| it.alias.or(it.name).is_some_and(|name| name.as_str() == first));
        let (package, name) =
            import.and_then(|it| Some((it.parent, it.name?.as_str()))).unwrap_or((source.package, first));
        let qualified = kotlin::qualified(package.as_str(), name);
        match self.visible(&qualified, self.lookup) {
            Some(_) => Some(format!("{opening}{}{}", mention(&qualified), &rest[first.len()..])),
            None => (opening == "(").then(|| format!("({})", kotlin::string(value.as_str()))),
        }
    }

    fn respell_qualifier(&self) -> Option<Remedy> {
        let found = self.only("missing_spelling", 2)?;
        let (text, start) = (self.source(self.lookup).text.as_str(), self.lookup.span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let wrong = kotlin::string(self.finding.qualifier.as_ref()?);
        let literals = text[line_start..].lines().next()?.match_indices(&wrong).map(|(at, _)| line_start + at);
        let at = literals.min_by_key(|at| at.abs_diff(start))?;
        let place = Place { file: self.lookup.file, span: Span { start: at as u32, end: (at + wrong.len()) as u32 } };
        Some((format!("Spell the qualifier `{found}`"), vec![(place, kotlin::string(found.as_str()))]))
    }

    fn load_module(&self) -> Option<Remedy> {
        let module = self.only("missing_module", 3)?;
        let written = self.places.analysis.derivation.rows_where("written_module", 0, module).next()?;
        let (qualified, place) = (Name::from_number(written[1]).as_str(), self.places.place(module)?);
        // `modules(…)` takes no `lazyModule`.
        self.source(place).call_at(place.span.start).filter(|call| self.source(place).slice(call.name) == "module")?;
        let edit = |row: &datalog::Row| {
            let call = self.places.place(Name::from_number(row[2]))?;
            let declaration = self.visible(qualified, call).filter(|it| it.receiver.is_none())?;
            let code = match declaration.kind {
                DeclarationKind::Property => mention(qualified),
                DeclarationKind::Function if declaration.parameters.is_empty() => mention(qualified) + "()",
                _ => return None,
            };
            self.append_module(call, &code)
        };
        let edits: Vec<_> = self.rows("missing_load").map(edit).collect::<Option<_>>()?;
        (!edits.is_empty()).then(|| (format!("Load `{}`", kotlin::split(qualified).1), edits))
    }

    /// Adds to a list of modules. A lone argument may itself be a list, so it is followed by a second call.
    fn append_module(&self, place: Place, module: &str) -> Option<(Place, String)> {
        let source = self.source(place);
        let call = source.call_at(place.span.start).filter(|call| source.slice(call.name) == "modules")?;
        let list = source.call_at(call.arguments.first()?.start).filter(|inner| {
            source.slice(inner.name) == "listOf" && call.arguments.len() == 1 && inner.end == call.arguments[0].end
        });
        let is_module = |span: Span| {
            let mut names = self.places.analysis.derivation.rows("written_module").map(|row| Name::from_number(row[1]));
            names.any(|name| kotlin::split(name.as_str()).1 == source.slice(span))
        };
        let items = list.as_ref().map_or(&call.arguments, |list| &list.arguments);
        let last = *items.last()?;
        if list.is_some() || items.len() > 1 || is_module(last) {
            let separator = line_break_before(source, last.start).unwrap_or(" ");
            return Some((point(place, last.end), format!(",{separator}{module}")));
        }
        let separator = line_break_before(source, call.name.start).filter(|_| !call.is_chained).unwrap_or(".");
        Some((point(place, call.end), format!("{separator}modules({module})")))
    }

    /// A top-level declaration, if code at a place may name it.
    fn visible(&self, qualified: &str, from: Place) -> Option<&'a Declaration> {
        let (workspace, (package, name)) = (&self.places.analysis.workspace, kotlin::split(qualified));
        let project_of = |file: FileId| {
            let holds = |folder: &str| Path::new(workspace.path(file)).starts_with(folder);
            let projects = workspace.layout().projects.iter().zip(0..).filter(|(project, _)| holds(&project.folder));
            projects.max_by_key(|(project, _)| project.folder.len())
        };
        let (user, user_index) = project_of(from.file)?;
        workspace.production_files().find_map(|file| {
            let source = Some(workspace.source(file)).filter(|source| source.package.as_str() == package)?;
            let declaration = source.declaration(source.outlines.iter().find(|outline| outline.name.as_str() == name)?);
            let (_, home) = project_of(file)?;
            let is_visible = match declaration.modifiers {
                it if it.contains(Modifiers::PRIVATE) => file == from.file,
                it if it.contains(Modifiers::INTERNAL) => home == user_index,
                _ => home == user_index || user.sees.iter().any(|seen| seen.0 == home),
            };
            is_visible.then_some(declaration)
        })
    }
}

fn point(in_file_of: Place, offset: u32) -> Place {
    Place { file: in_file_of.file, span: Span { start: offset, end: offset } }
}

/// The line break and the indentation before an offset, if it starts its line.
fn line_break_before(source: &SourceFile, offset: u32) -> Option<&str> {
    let before = &source.text[..offset as usize];
    let previous = before.trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    Some(&before[previous.strip_suffix('\r').unwrap_or(previous).len()..])
}
