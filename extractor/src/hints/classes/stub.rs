//! The text of a stub, and the names by which it calls other classes.

use std::collections::BTreeMap;

use crate::syntax::spelling::identifier;

pub(in crate::hints) struct Stub {
    /// A nested class stands alone, with its outer class as its package.
    package: String,
    /// Qualified names, by the names that they have here.
    imports: BTreeMap<String, String>,
    pub body: String,
}

impl Stub {
    pub fn in_package(package: &str) -> Self {
        Self { package: package.to_owned(), imports: BTreeMap::new(), body: String::new() }
    }

    /// An empty stub for a JVM class.
    pub fn beside(class: &str) -> Self {
        let qualified = dotted(class);
        let (package, simple) = qualified.rsplit_once('.').unwrap_or(("", &qualified));
        let imports = BTreeMap::from([(simple.to_owned(), qualified.clone())]);
        Self { imports, ..Self::in_package(package) }
    }

    /// The name here of a class, given as the JVM or Kotlin's metadata spell it, or of a primitive's descriptor.
    pub fn class(&mut self, class: &str) -> String {
        match super::signature::primitive(class) {
            Some(name) => self.import(&format!("kotlin.{name}")),
            None => self.import(&dotted(class)),
        }
    }

    /// The name here of a declaration with a qualified name.
    pub fn import(&mut self, qualified: &str) -> String {
        let simple = qualified.rsplit('.').next().unwrap_or_default();
        let mut name = simple.to_owned();
        while self.imports.entry(name.clone()).or_insert_with(|| qualified.to_owned()) != qualified {
            name.push('_');
        }
        identifier(&name)
    }

    pub fn into_text(self) -> String {
        let path = |qualified: &str| qualified.split('.').map(identifier).collect::<Vec<_>>().join(".");
        let mut text =
            if self.package.is_empty() { String::new() } else { format!("package {}\n\n", path(&self.package)) };
        for (name, qualified) in &self.imports {
            let is_renamed = qualified.rsplit('.').next() != Some(name);
            let alias = if is_renamed { format!(" as {}", identifier(name)) } else { String::new() };
            text += &format!("import {}{alias}\n", path(qualified));
        }
        text + &self.body
    }
}

pub(super) fn dotted(class: &str) -> String {
    class.replace(['/', '$'], ".")
}

/// `<A, B>`, or nothing.
pub(crate) fn angled(parts: &[String]) -> String {
    if parts.is_empty() { String::new() } else { format!("<{}>", parts.join(", ")) }
}

/// ` : A, B`, or nothing.
pub(super) fn extending(supertypes: &[String]) -> String {
    if supertypes.is_empty() { String::new() } else { format!(" : {}", supertypes.join(", ")) }
}

/// Parameters with one to a line, so that a report shows the one that it means.
pub(super) fn parenthesized(parameters: &[String]) -> String {
    if parameters.is_empty() { "()".to_owned() } else { format!("(\n    {},\n)", parameters.join(",\n    ")) }
}

/// A class's body.
pub(super) fn braced(members: &str) -> String {
    if members.is_empty() {
        "\n".to_owned()
    } else {
        format!(" {{\n    {}\n}}\n", members.trim().replace('\n', "\n    "))
    }
}
