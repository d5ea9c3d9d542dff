//! The declared types, constants and relations, and looking them up by name.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Checked;
use crate::builtin;
use crate::syntax::{Atom, Declaration, Item, Name};
use crate::{Column, ColumnType, Diagnostic, Literal, MAX_COLUMNS, Origin, Relation, RelationId, Span, Subtype};

#[derive(Clone, Default)]
pub struct Catalog {
    pub subtypes: Vec<Subtype>,
    constants: Vec<(Name, Literal)>,
    pub relations: Vec<Relation>,
    /// The host's relations.
    pub by_name: FxHashMap<String, RelationId>,
    pub guest_names: FxHashMap<String, Vec<RelationId>>,
    /// The positions of the guests' sources. The host's come before them, and goals after.
    pub guests: Range<usize>,
}

impl Catalog {
    pub fn new(items: &[Item], guests: Range<usize>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut catalog = Self { guests, ..Self::default() };
        for item in items {
            match item {
                Item::Type { name, parent, doc } => errors.extend(catalog.declare_type(name, parent, doc).err()),
                Item::Constant { name, value, .. } => errors.extend(catalog.declare_constant(name, value).err()),
                _ => {}
            }
        }
        for item in items {
            match item {
                Item::Type { parent, .. } => errors.extend(catalog.check_parent(parent).err()),
                Item::Declaration(declaration) => errors.extend(catalog.declare(declaration).err()),
                _ => {}
            }
        }
        // A faulty declaration would also fail each mention of it.
        if errors.is_empty() {
            for item in items {
                if let Item::Input(name) = item {
                    errors.extend(catalog.mark_input(name).err());
                }
            }
        }
        catalog
    }

    fn mark_input(&mut self, name: &Name) -> Checked<()> {
        if self.is_guest(name.span.source) {
            return Err(Diagnostic::error(name.span, format!("nothing would supply the rows of `{}`", name.text))
                .with_help("remove the `.input`, and state the rows as facts"));
        }
        let id = self.find(name)?;
        self.relations[id.index()].is_input = true;
        Ok(())
    }

    fn declare_type(&mut self, name: &Name, parent: &Name, doc: &str) -> Checked<()> {
        if let Some(earlier) = self.subtypes.iter().find(|subtype| subtype.name == name.text.as_str()) {
            let is_harmless = self.is_guest(name.span.source) && earlier.span.source != name.span.source;
            return if is_harmless { Ok(()) } else { Err(declared_twice(name, earlier.span)) };
        }
        if self.column_type(name).is_ok() {
            return Err(Diagnostic::error(name.span, format!("`{}` is a built-in type", name.text)));
        }
        let (parent, doc) = (parent.text.to_string(), doc.to_owned());
        self.subtypes.push(Subtype { name: name.text.to_string(), parent, span: name.span, doc });
        Ok(())
    }

    fn check_parent(&self, parent: &Name) -> Checked<()> {
        self.column_type(parent)?;
        match self.is_within(&parent.text, "symbol") {
            true => Ok(()),
            false => Err(Diagnostic::error(parent.span, format!("`{}` is not a kind of `symbol`", parent.text))),
        }
    }

    /// Whether a type is the other, or lies below it. The limit ends a circle of declarations.
    fn is_within(&self, inner: &str, outer: &str) -> bool {
        let parent = |name: &&str| self.subtypes.iter().find(|it| it.name == *name).map(|it| it.parent.as_str());
        std::iter::successors(Some(inner), parent).take(self.subtypes.len() + 1).any(|name| name == outer)
    }

    /// Whether a value of one type may stand where the other is declared: one of the two lies within the other.
    pub fn fits(&self, one: &ColumnType, other: &ColumnType) -> bool {
        one == other || self.is_within(one.name(), other.name()) || self.is_within(other.name(), one.name())
    }

    fn declare_constant(&mut self, name: &Name, value: &Literal) -> Checked<()> {
        let clashes = |earlier: &&Name| earlier.span.source == name.span.source || !self.is_guest(name.span.source);
        if let Some(earlier) =
            self.constants.iter().map(|it| &it.0).filter(|it| it.text == name.text.as_str()).find(clashes)
        {
            return Err(declared_twice(name, earlier.span));
        }
        self.constants.push((name.clone(), value.clone()));
        Ok(())
    }

    /// A guest's own constant comes before the host's.
    pub fn constant(&self, name: &Name) -> Checked<&Literal> {
        let is_visible = |source| source == name.span.source || !self.is_guest(source);
        let visible = || self.constants.iter().filter(|(declared, _)| is_visible(declared.span.source));
        let found = visible().rfind(|(declared, _)| declared.text == name.text.as_str());
        found.map(|it| &it.1).ok_or_else(|| unknown("constant", name, visible().map(|it| it.0.text.as_str())))
    }

    fn declare(&mut self, declaration: &Declaration) -> Checked<()> {
        let Declaration { name, doc, attributes, .. } = declaration;
        if builtin::test_named(&name.text).is_some() {
            return Err(Diagnostic::error(name.span, format!("`{}` is a built-in test", name.text)));
        }
        let mut columns = Vec::<Column>::new();
        for (column, kind) in &declaration.columns {
            if let Some(earlier) = columns.iter().find(|earlier| earlier.name == column.text.as_str()) {
                return Err(declared_twice(column, earlier.span));
            }
            if columns.len() == MAX_COLUMNS {
                return Err(Diagnostic::error(
                    column.span,
                    format!("a relation may have at most {MAX_COLUMNS} columns"),
                ));
            }
            columns.push(Column { name: column.text.to_string(), span: column.span, kind: self.column_type(kind)? });
        }
        let (doc, attributes, origin) = (doc.clone(), attributes.clone(), Origin::Declared);
        let relation = Relation {
            name: name.text.to_string(),
            span: name.span,
            doc,
            attributes,
            columns,
            is_input: false,
            origin,
        };
        if let Some(earlier) = self.rival_of(&relation) {
            return Err(declared_twice(name, earlier.span));
        }
        if self.is_guest(name.span.source) {
            self.guest_names.entry(name.text.to_string()).or_default().push(RelationId(self.relations.len() as u32));
            self.relations.push(relation);
        } else {
            self.add_shared(relation);
        }
        Ok(())
    }

    /// An earlier relation that leaves no room for this one's name.
    fn rival_of(&self, new: &Relation) -> Option<&Relation> {
        if !self.is_guest(new.span.source) {
            return self.by_name.get(&new.name).map(|id| &self.relations[id.index()]);
        }
        let mut namesakes = self.guest_names.get(&new.name)?.iter().map(|id| &self.relations[id.index()]);
        namesakes.find(|earlier| earlier.span.source == new.span.source || (earlier.is_public() && new.is_public()))
    }

    pub fn add_shared(&mut self, relation: Relation) {
        self.by_name.insert(relation.name.clone(), RelationId(self.relations.len() as u32));
        self.relations.push(relation);
    }

    fn column_type(&self, name: &Name) -> Checked<ColumnType> {
        let declared = || self.subtypes.iter().map(|subtype| subtype.name.as_str());
        match name.text.as_str() {
            "number" => Ok(ColumnType::Number),
            "symbol" => Ok(ColumnType::Symbol),
            other if declared().any(|subtype| subtype == other) => Ok(ColumnType::Subtype(other.into())),
            _ => Err(unknown("type", name, declared().chain(["number", "symbol"]))),
        }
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
