//! The arguments of one attribute, each read as what it must be.

use datalog::{Argument, Attribute, ColumnType, Diagnostic, Literal, Relation};

use super::{Template, closest, did_you_mean};

pub(super) type Read<T> = Result<T, Box<Diagnostic>>;

pub(super) struct Arguments<'a> {
    attribute: &'a Attribute,
    pub relation: &'a Relation,
}

impl<'a> Arguments<'a> {
    pub fn new(attribute: &'a Attribute, relation: &'a Relation, known: &[&str]) -> Read<Self> {
        for argument in &attribute.arguments {
            if !argument.name.as_deref().is_some_and(|name| known.contains(&name)) {
                let message = format!("`@{}` takes these named arguments: {}", attribute.name, known.join(", "));
                return Err(Diagnostic::error(argument.span, message).into());
            }
        }
        Ok(Self { attribute, relation })
    }

    pub fn mistake(&self, message: String) -> Box<Diagnostic> {
        Diagnostic::error(self.attribute.span, message).into()
    }

    /// Reads an argument that is a word or a string.
    pub fn optional<T>(&self, name: &str, read: impl FnOnce(&'a str) -> Result<T, String>) -> Read<Option<T>> {
        let Some(argument) = self.find(name) else { return Ok(None) };
        let value = match &argument.value {
            Literal::Text(text) | Literal::Identifier(text) => read(text),
            Literal::Number(_) => Err(format!("`{name}` cannot be a number")),
        };
        value.map(Some).map_err(|message| Diagnostic::error(argument.span, message).into())
    }

    pub fn required<T>(&self, name: &str, read: impl FnOnce(&Self, &str) -> Read<Option<T>>) -> Read<T> {
        read(self, name)?.ok_or_else(|| self.mistake(format!("`@{}` needs the argument `{name}`", self.attribute.name)))
    }

    pub fn template(&self, name: &str) -> Read<Option<Template>> {
        self.optional(name, |text| Template::parse(text, self.relation))
    }

    pub fn id_column(&self, name: &str) -> Read<Option<usize>> {
        self.optional(name, |column| symbol_column_named(self.relation, column))
    }

    pub fn count(&self, name: &str) -> Read<Option<usize>> {
        match self.find(name) {
            None => Ok(None),
            Some(Argument { value: Literal::Number(count @ 1..), .. }) => Ok(Some(*count as usize)),
            Some(other) => Err(Diagnostic::error(other.span, format!("`{name}` must be a number above 0")).into()),
        }
    }

    fn find(&self, name: &str) -> Option<&'a Argument> {
        self.attribute.arguments.iter().find(|argument| argument.name.as_deref() == Some(name))
    }
}

pub(super) fn column_named(relation: &Relation, name: &str) -> Result<usize, String> {
    relation.column(name).ok_or_else(|| {
        let meant = closest(name, relation.columns.iter().map(|column| column.name.as_str()));
        let hint = did_you_mean(meant);
        format!("`{}` has no column `{name}`{hint}", relation.name)
    })
}

pub(super) fn symbol_column_named(relation: &Relation, name: &str) -> Result<usize, String> {
    let column = column_named(relation, name)?;
    match relation.columns[column].kind {
        ColumnType::Number => Err(format!("the column `{name}` must hold symbols, not numbers")),
        _ => Ok(column),
    }
}
