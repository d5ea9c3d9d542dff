//! YAML documents, within limits that keep their trees small.

use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml, YamlLoader};

const MAX_DEPTH: usize = 64;

/// The first document of a text, or what is wrong with it.
pub fn parse(text: &str) -> Result<Yaml, String> {
    let (mut parser, mut depth) = (Parser::new_from_str(text), 0);
    loop {
        match parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::StreamEnd => break,
            // Amper has none, and a few can stand for billions of nodes.
            Event::Alias(_) => return Err("it has an alias".to_owned()),
            Event::SequenceStart(..) | Event::MappingStart(..) if depth == MAX_DEPTH => {
                return Err(format!("it nests more than {MAX_DEPTH} deep"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            _ => {}
        }
    }
    let documents = YamlLoader::load_from_str(text).map_err(|error| error.to_string())?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}
