//! The hints of Koin's compiler plugin: empty methods that say something by their names and parameters.

use cafebabe::attributes::AttributeData;
use cafebabe::descriptors::FieldType;
use cafebabe::{ClassFile, MethodInfo};

pub(super) const HINT_PACKAGE: &str = "org/koin/plugin/hints/";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hint {
    pub name: String,
    /// Each one's name and JVM class.
    pub parameters: Vec<(String, String)>,
}

pub(super) fn hints_in(class: &ClassFile) -> Vec<Hint> {
    class.methods.iter().map(|method| Hint { name: method.name.to_string(), parameters: parameters(method) }).collect()
}

fn parameters(method: &MethodInfo) -> Vec<(String, String)> {
    let code = method.attributes.iter().filter_map(|attribute| match &attribute.data {
        AttributeData::Code(code) => Some(&code.attributes),
        _ => None,
    });
    let variables = code.flatten().filter_map(|attribute| match &attribute.data {
        AttributeData::LocalVariableTable(variables) => Some(variables),
        _ => None,
    });
    let described = variables.flatten().map(|variable| {
        let class = match &variable.descriptor.field_type {
            FieldType::Object(class) if variable.descriptor.dimensions == 0 => class.to_string(),
            _ => variable.descriptor.to_string(),
        };
        (variable.name.to_string(), class)
    });
    described.collect()
}

impl Hint {
    /// The class that the hint is about.
    pub fn subject(&self) -> Option<&str> {
        self.parameters.first().map(|(_, class)| class.as_str())
    }

    /// The parameters whose names begin like this, each with the rest of its name and its class.
    pub fn starting<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.parameters.iter().filter_map(move |(name, class)| Some((name.strip_prefix(prefix)?, class.as_str())))
    }

    /// The modules that it names, as dotted paths of properties.
    pub fn modules(&self) -> impl Iterator<Item = String> {
        self.starting("module_").map(|(id, _)| id.replace('$', "."))
    }

    pub fn string_qualifier(&self) -> Option<String> {
        self.starting("qualifier_").next().map(|(escaped, _)| unescape(escaped))
    }
}

/// A dollar is written twice, and any other sign as a dollar and two hexadecimal digits.
fn unescape(mut escaped: &str) -> String {
    let mut text = String::new();
    while let Some((plain, rest)) = escaped.split_once('$') {
        let code = rest.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        text.push_str(plain);
        text.push(code.map_or('$', char::from));
        escaped = if code.is_some() { &rest[2..] } else { rest.strip_prefix('$').unwrap_or(rest) };
    }
    text + escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_qualifier_is_unescaped() {
        assert_eq!(super::unescape("eu$2dwest$2e1$$20$$"), "eu-west.1$20$");
    }
}
