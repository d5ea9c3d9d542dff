//! The declared types and relations, and looking them up by name.

use rustc_hash::FxHashMap;

use super::Checked;
use crate::builtin::{self, FUNCTIONS, TESTS};
use crate::syntax::{Atom, Declaration, Item, Name};
use crate::{Column, ColumnType, Diagnostic, MAX_COLUMNS, Relation, RelationId, Span, Subtype};

#[derive(Clone, Default)]
pub struct Catalog {
    pub subtypes: Vec<Subtype>,
    pub relations: Vec<Relation>,
    pub by_name: FxHashMap<String, RelationId>,
}

impl Catalog {
    pub fn new(items: &[Item], errors: &mut Vec<Diagnostic>) -> Self {
        let mut catalog = Self::default();
        for item in items {
            if let Item::Type { name, doc } = item {
                errors.extend(catalog.declare_type(name, doc).err());
            }
        }
        for item in items {
            if let Item::Declaration(declaration) = item {
                errors.extend(catalog.declare(declaration).err());
            }
        }
        // A faulty declaration would also fail each mention of it.
        if errors.is_empty() {
            for item in items {
                if let Item::Input(name) = item {
                    errors.extend(catalog.find(name).map(|id| catalog.relations[id.index()].is_input = true).err());
                }
            }
        }
        catalog
    }

    fn declare_type(&mut self, name: &Name, doc: &str) -> Checked<()> {
        if let Some(earlier) = self.subtypes.iter().find(|subtype| subtype.name == name.text) {
            return Err(declared_twice(name, earlier.span));
        }
        if self.column_type(name).is_ok() {
            return Err(Diagnostic::error(name.span, format!("`{}` is a built-in type", name.text)));
        }
        self.subtypes.push(Subtype { name: name.text.clone(), span: name.span, doc: doc.to_owned() });
        Ok(())
    }

    fn declare(&mut self, declaration: &Declaration) -> Checked<()> {
        let Declaration { name, doc, attributes, .. } = declaration;
        if let Some(earlier) = self.by_name.get(&name.text) {
            return Err(declared_twice(name, self.relations[earlier.index()].span));
        }
        if builtin::test_named(&name.text).is_some() {
            return Err(Diagnostic::error(name.span, format!("`{}` is a built-in test", name.text)));
        }
        let mut columns = Vec::<Column>::new();
        for (column, kind) in &declaration.columns {
            if let Some(earlier) = columns.iter().find(|earlier| earlier.name == column.text) {
                return Err(declared_twice(column, earlier.span));
            }
            if columns.len() == MAX_COLUMNS {
                return Err(Diagnostic::error(
                    column.span,
                    format!("a relation may have at most {MAX_COLUMNS} columns"),
                ));
            }
            columns.push(Column { name: column.text.clone(), span: column.span, kind: self.column_type(kind)? });
        }
        self.by_name.insert(name.text.clone(), RelationId(self.relations.len() as u32));
        let (doc, attributes) = (doc.clone(), attributes.clone());
        self.relations.push(Relation {
            name: name.text.clone(),
            span: name.span,
            doc,
            attributes,
            columns,
            is_input: false,
        });
        Ok(())
    }

    fn column_type(&self, name: &Name) -> Checked<ColumnType> {
        let declared = || self.subtypes.iter().map(|subtype| subtype.name.as_str());
        match name.text.as_str() {
            "number" => Ok(ColumnType::Number),
            "symbol" => Ok(ColumnType::Symbol),
            other if declared().any(|subtype| subtype == other) => Ok(ColumnType::Subtype(other.to_owned())),
            _ => Err(unknown("type", name, declared().chain(["number", "symbol"]))),
        }
    }

    pub fn find(&self, name: &Name) -> Checked<RelationId> {
        self.by_name.get(&name.text).copied().ok_or_else(|| {
            if FUNCTIONS.iter().any(|function| function.0 == name.text) {
                return Diagnostic::error(name.span, format!("`{}` is a function, not a relation", name.text))
                    .with_help(format!("bind its result: `x = {}(…)`", name.text));
            }
            let relations = self.relations.iter().map(|relation| relation.name.as_str());
            unknown("relation", name, relations.chain(TESTS.map(|test| test.0)))
        })
    }

    /// The relation of an atom that has the right number of arguments.
    pub fn atom(&self, atom: &Atom) -> Checked<RelationId> {
        let id = self.find(&atom.name)?;
        let relation = &self.relations[id.index()];
        if relation.columns.len() == atom.arguments.len() {
            return Ok(id);
        }
        let columns: Vec<_> =
            relation.columns.iter().map(|column| format!("{}: {}", column.name, column.kind.name())).collect();
        Err(wrong_arity(&atom.name, atom.span, columns.len(), atom.arguments.len())
            .with_label(relation.span, "declared here")
            .with_help(format!(
                "it is `{}({})`; write `_` for a column of no interest",
                relation.name,
                columns.join(", ")
            )))
    }
}

fn declared_twice(name: &Name, earlier: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
        .with_label(earlier, "first declared here")
}

pub fn wrong_arity(name: &Name, span: Span, wanted: usize, given: usize) -> Diagnostic {
    let plural = if wanted == 1 { "" } else { "s" };
    Diagnostic::error(span, format!("`{}` takes {wanted} argument{plural}, not {given}", name.text))
}

pub fn unknown<'a>(what: &str, name: &Name, known: impl Iterator<Item = &'a str>) -> Diagnostic {
    let error = Diagnostic::error(name.span, format!("unknown {what} `{}`", name.text));
    match nearest(&name.text, known) {
        Some(suggestion) => error.with_help(format!("did you mean `{suggestion}`?")),
        None => error,
    }
}

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let distance = |candidate: &str| strsim::osa_distance(&name.to_lowercase(), &candidate.to_lowercase());
    let best = known.map(|candidate| (distance(candidate), candidate)).min()?;
    (best.0 <= (name.len() + 1) / 3).then_some(best.1)
}
