//! The types in Kotlin's metadata, as text.

use super::kotlin::Writer;
use super::metadata::{Type, TypeParameter};
use super::stub::angled;
use crate::syntax::spelling::identifier;

const SUSPEND: i32 = 1;

impl Writer<'_> {
    /// Brings type parameters into scope, and gives their list.
    pub fn declare(&mut self, parameters: &[TypeParameter]) -> String {
        let names: Vec<_> =
            parameters.iter().map(|it| identifier(self.metadata.string(it.name).unwrap_or_default())).collect();
        self.type_parameters.extend(parameters.iter().map(|it| it.id).zip(names.iter().cloned()));
        angled(&names)
    }

    /// `None` for a type that names an outer class's type parameter, or that is kept in a table.
    pub fn type_text(&mut self, ty: Option<&Type>) -> Option<String> {
        let ty = ty?;
        let mark = if ty.nullable { "?" } else { "" };
        let Some(class) = ty.class else {
            let by_name = ty.parameter_name.and_then(|name| self.metadata.string(name)).map(identifier);
            return Some(by_name.or_else(|| self.type_parameters.get(&ty.parameter_id?).cloned())? + mark);
        };
        let class = self.metadata.string(class)?;
        let is_function = class.strip_prefix("kotlin/Function").is_some_and(|arity| arity.parse::<u8>().is_ok());
        if let Some(function) = is_function.then(|| self.function_type(ty)).flatten() {
            return Some(if ty.nullable { format!("({function})?") } else { function });
        }
        let argument =
            |it: &super::metadata::Argument| self.type_text(it.given.as_ref()).unwrap_or_else(|| "*".to_owned());
        let arguments: Vec<_> = ty.arguments.iter().map(argument).collect();
        Some(self.stub.class(class) + &angled(&arguments) + mark)
    }

    /// `Receiver.`, or nothing if there is none.
    pub fn receiver(&mut self, ty: Option<&Type>) -> Option<String> {
        let Some(ty) = ty else { return Some(String::new()) };
        let text = self.type_text(Some(ty))?;
        Some(if text.contains("->") { format!("({text}).") } else { text + "." })
    }

    fn function_type(&mut self, ty: &Type) -> Option<String> {
        let mut parts: Vec<_> = ty.arguments.iter().map(|it| it.given.as_ref()).collect::<Option<_>>()?;
        let (mut result, mut modifier) = (parts.pop()?, "");
        if ty.flags & SUSPEND != 0 {
            // The result is the argument of a last parameter, the continuation.
            (result, modifier) = (parts.pop()?.arguments.first()?.given.as_ref()?, "suspend ");
        }
        let is_extension =
            ty.annotations.iter().any(|it| self.metadata.string(it.name) == Some("kotlin/ExtensionFunctionType"));
        let receiver = self.receiver((is_extension && !parts.is_empty()).then(|| parts.remove(0)))?;
        let parameters: Vec<_> = parts.into_iter().map(|part| self.type_text(Some(part))).collect::<Option<_>>()?;
        Some(format!("{modifier}{receiver}({}) -> {}", parameters.join(", "), self.type_text(Some(result))?))
    }
}
