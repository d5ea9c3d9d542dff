//! A text with `{column}` in it.

use std::borrow::Cow;

use datalog::Relation;

#[derive(Clone, Debug)]
pub struct Template(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Value(usize, Form),
}

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Readable,
    Full,
    File,
}

impl Template {
    pub(super) fn parse(mut text: &str, relation: &Relation) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some(brace) = text.find(['{', '}']) {
            let (before, rest) = text.split_at(brace);
            pieces.push(Piece::Text(before.to_owned()));
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(Piece::Text(rest[..1].to_owned()));
                text = &rest[2..];
                continue;
            }
            let inside = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let (name, after) = inside.ok_or("this text has a lone brace; write it twice to show one")?;
            pieces.push(value(name, relation)?);
            text = after;
        }
        pieces.push(Piece::Text(text.to_owned()));
        Ok(Self(pieces))
    }

    pub fn fill(&self, value: impl Fn(usize, Form) -> Cow<'static, str>) -> String {
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Value(column, form) => filled.push_str(&value(*column, *form)),
            }
        }
        filled
    }
}

fn value(written: &str, relation: &Relation) -> Result<Piece, String> {
    let (name, form) = match written.split_once('.') {
        None => (written, Form::Readable),
        Some((name, "full")) => (name, Form::Full),
        Some((name, "file")) => (name, Form::File),
        Some((_, other)) => return Err(format!("`.{other}` is not a form of a value; there are `.full` and `.file`")),
    };
    Ok(Piece::Value(super::arguments::column_named(relation, name)?, form))
}
