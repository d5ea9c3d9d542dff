//! The models of libraries: those in `models/`, and a repository's own. `docs/models.md` describes them.

use kotlin::index::{File, Models};
use kotlin::semantics::Symbol;
use kotlin::syntax::Modifiers;

/// The path and the text of each file.
pub const BUILT_IN_MODELS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/models.rs"));

/// A model that a repository adds.
#[derive(Clone, Debug)]
pub struct ModelFile {
    pub path: String,
    pub text: String,
}

impl ModelFile {
    /// Refuses a text that does not parse, and says on which line.
    pub fn new(path: String, text: String) -> Result<Self, String> {
        let models = Models::new([(path.as_str(), text.as_str())]);
        match models.files().iter().find_map(first_flaw) {
            Some((line, flaw)) => Err(format!("{path}:{line}: {flaw}")),
            None => Ok(Self { path, text }),
        }
    }
}

fn first_flaw(file: &File) -> Option<(usize, String)> {
    let broken = || {
        let mut all = (0..file.source.outlines().len()).flat_map(|index| Symbol::top_level(file, index).descendants());
        let symbol = all.find(|symbol| symbol.has(Modifiers::BROKEN))?;
        Some((symbol.place().span, "this declaration does not parse".to_owned()))
    };
    let (span, message) = file.source.flaw().map(|flaw| (flaw.span, flaw.message.clone())).or_else(broken)?;
    Some((file.source.text[..span.start as usize].matches('\n').count() + 1, message))
}

pub(crate) fn with_built_in(own: &[ModelFile]) -> Models {
    let own = own.iter().map(|file| (file.path.as_str(), file.text.as_str()));
    Models::new(own.chain(BUILT_IN_MODELS.iter().copied()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_model_parses_and_is_named_after_its_package() {
        for file in with_built_in(&[]).files() {
            assert_eq!(first_flaw(file), None, "{}", file.path);
            assert!(file.path.ends_with(&format!("/{}.kt", file.source.package)), "{}", file.path);
        }
    }
}
