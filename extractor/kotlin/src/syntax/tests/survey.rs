//! Reads every source under a folder whole: `SYNTAX_SURVEY=<folder> cargo test survey -- --ignored --nocapture`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::on_large_stack;
use super::printer::Printer;
use crate::syntax::lexer::{TokenKind, lex};
use crate::syntax::reader::Reader;
use crate::syntax::{Language, SourceFile, Span};

#[test]
#[ignore = "needs a folder of real sources"]
fn real_sources_parse_whole() {
    on_large_stack(|| {
        let mut sources = Vec::new();
        collect(Path::new(&std::env::var("SYNTAX_SURVEY").expect("SYNTAX_SURVEY names a folder")), &mut sources);
        let mut faults = 0;
        for (path, language) in &sources {
            let file = SourceFile::skim(String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(), *language);
            for (fault, span) in faults_of(&file) {
                let line = file.text[..span.start as usize].matches('\n').count() + 1;
                println!("{}:{line}: {fault}: {:?}", path.display(), format!("{:.100}", file.slice(span)));
                faults += 1;
            }
        }
        assert!(!sources.is_empty() && faults == 0, "{faults} faults in {} files", sources.len());
    });
}

pub(super) fn collect(folder: &Path, sources: &mut Vec<(PathBuf, Language)>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = entry.path();
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if entry.file_type().unwrap().is_dir() => collect(&path, sources),
            Some("kt") => sources.push((path, Language::Kotlin)),
            Some("java") => sources.push((path, Language::Java)),
            _ => {}
        }
    }
}

fn faults_of(file: &SourceFile) -> Vec<(&str, Span)> {
    let mut printer = Printer::new(file);
    printer.file();
    let renamed = file.outlines().iter().filter(|outline| outline.name != file.declaration(outline).name);
    let names: HashSet<_> = printer.names.into_iter().collect();
    (file.flaw().iter().map(|flaw| (flaw.message.as_str(), flaw.span)))
        .chain(printer.failures.into_iter().map(|span| ("not parsed", span)))
        .chain(renamed.map(|outline| ("outlined under another name", outline.span)))
        .chain(apparent_calls(file).into_iter().filter(|span| !names.contains(span)).map(|span| ("lost call", span)))
        .collect()
}

/// The words in lower case before `(`, which are calls or declarations unless they are keywords.
fn apparent_calls(file: &SourceFile) -> Vec<Span> {
    const KEYWORDS: &str = "if else when while for do try catch return throw in is as by val var fun suspend context \
        constructor this super set switch case synchronized assert out";
    let tokens = lex(&file.text, Span::new(0, file.text.len()), file.language).tokens;
    let all = Reader::new(&file.text, &tokens);
    let is_call = |word: &Reader| {
        let next = word.ahead();
        let is_getter = word.is("get") && next.is("(") && matches!(next.ahead().peek(), "=" | "{" | ":");
        let is_generic_call =
            matches!(word.peek(), "get" | "inject" | "single" | "factory") && matches!(next.peek(), "<" | "{");
        word.is_word()
            && next.kind() != Some(TokenKind::Text)
            && word.peek().starts_with(char::is_lowercase)
            && (next.is("(") && !next.starts_line() && !is_getter || is_generic_call)
            && word.previous() != "@"
            && !KEYWORDS.split(' ').any(|keyword| word.is(keyword))
    };
    (0..tokens.len()).map(|index| all.over(index..tokens.len())).filter(is_call).map(|word| word.span()).collect()
}
