//! The one pass over every file: its package, its imports, and where its declarations lie.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::lexer::{Lexed, lex, lex_by_margin};
use super::reader::Reader;
use super::source_file::Body;
use super::word_filter::WordFilter;
use super::{
    Annotation, DeclarationKind, Flaw, Import, Language, MAX_FILE_BYTES, MAX_LINE_BYTES, Outline, SourceFile, Span,
    WordHash, java, kotlin,
};
use crate::{Name, name};

/// What has been read of a file so far.
struct Skim {
    language: Language,
    package: Name,
    annotations: Vec<Annotation>,
    imports: Vec<Import>,
    outlines: Vec<Outline>,
    flaw: Option<Flaw>,
}

impl SourceFile {
    pub fn skim(text: String, language: Language) -> Self {
        let (Skim { package, annotations, imports, .. }, body) = Skim::whole(&text, language);
        Self { text, language, package, annotations, imports, body: body.into() }
    }

    /// Reads the package and the imports now, and the rest only if it is asked for.
    pub fn skim_lazily(text: String, language: Language) -> Self {
        let after_imports = memchr::memmem::rfind(text.as_bytes(), b"import").unwrap_or(0);
        let end = text[after_imports..].find('{').map_or(text.len(), |offset| after_imports + offset);
        let (mut skim, Lexed { tokens, flaw }) = (Skim::new(language, None), lex_file(&text[..end], language));
        let mut reader = Reader::new(&text, &tokens);
        skim.read_preamble(&mut reader);
        if reader.is_done() || flaw.is_some() {
            return Self::skim(text, language);
        }
        let Skim { package, annotations, imports, .. } = skim;
        Self { text, language, package, annotations, imports, body: OnceLock::new() }
    }

    #[inline]
    pub(super) fn body(&self) -> &Body {
        self.body.get_or_init(|| Skim::whole(&self.text, self.language).1)
    }
}

impl Skim {
    fn new(language: Language, flaw: Option<Flaw>) -> Self {
        Self { language, package: name!(""), annotations: Vec::new(), imports: Vec::new(), outlines: Vec::new(), flaw }
    }

    fn whole(text: &str, language: Language) -> (Self, Body) {
        let Lexed { tokens, flaw } = lex_file(text, language);
        let (mut skim, mut reader) = (Self::new(language, flaw), Reader::new(text, &tokens));
        skim.read_preamble(&mut reader);

        let mut mentions = WordFilter::for_tokens(tokens.len());
        for word in tokens[reader.at..].iter().filter_map(|token| token.word(text)) {
            mentions.insert(WordHash::of(word));
        }
        // What is imported under another name is still mentioned.
        for name in skim.imports.iter().filter_map(|import| import.alias.and(import.name)) {
            mentions.insert(WordHash::of(name.as_str()));
        }
        skim.read_outlines(&mut reader);
        let body = Body { outlines: std::mem::take(&mut skim.outlines), flaw: skim.flaw.take(), mentions };
        (skim, body)
    }

    fn read_preamble(&mut self, reader: &mut Reader) {
        self.annotations = match self.language {
            Language::Kotlin => kotlin::file_annotations(reader),
            Language::Java => java::package_annotations(reader),
        };
        loop {
            let start = reader.at;
            if reader.eat("import") {
                self.imports.extend(import(reader, self.language));
            } else if reader.eat("package") {
                self.package = Name::new(&dotted_text(reader));
            } else if !reader.eat(";") {
                return;
            }
            if std::mem::take(&mut reader.is_broken) {
                self.report(reader.span_from(start), "this name is not complete");
            }
        }
    }

    /// A declaration reaches to the start of the next, so that no text after the first is left out.
    fn read_outlines(&mut self, reader: &mut Reader) {
        let mut last_start = reader.at;
        while !reader.is_done() {
            let before = *reader;
            if reader.eat(";") {
                continue;
            }
            let found = match self.language {
                Language::Kotlin => kotlin::outline(reader),
                Language::Java => java::outline(reader),
            };
            if let Some((kind, at_name)) = found {
                last_start = before.at;
                self.outlines.push(outline(kind, at_name));
            } else if reader.at == before.at {
                reader.step();
            }
            match self.outlines.last_mut() {
                Some(last) => last.span = reader.span_from(last_start),
                None => self.report(before.span(), "a declaration was expected here"),
            }
        }
    }

    fn report(&mut self, span: Span, message: &str) {
        self.flaw.get_or_insert_with(|| Flaw { span, message: message.to_owned(), past_limit: false });
    }
}

fn lex_file(text: &str, language: Language) -> Lexed {
    let refusal = |flaw| Lexed { tokens: Vec::new(), flaw: Some(flaw) };
    if let Some(flaw) = excess(text) {
        return refusal(flaw);
    }
    let has_shebang = text.trim_start_matches('\u{feff}').starts_with("#!");
    let span = Span::new(if has_shebang { text.find('\n').unwrap_or(text.len()) } else { 0 }, text.len());
    let lexed = lex(text, span, language);
    match lexed.flaw {
        None => lexed,
        Some(flaw) if flaw.past_limit => refusal(flaw),
        Some(flaw) => {
            let recovered = lex_by_margin(text, span, language);
            Lexed { tokens: recovered.tokens, flaw: recovered.flaw.or(Some(flaw)) }
        }
    }
}

fn excess(text: &str) -> Option<Flaw> {
    let flaw = |start, message| Some(Flaw { span: Span::new(start, start), message, past_limit: true });
    if text.len() > MAX_FILE_BYTES {
        return flaw(0, format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    let mut start = 0;
    while let Some(window) = text.as_bytes().get(start..=start + MAX_LINE_BYTES) {
        match memchr::memrchr2(b'\n', b'\r', window) {
            Some(offset) => start += offset + 1,
            None => return flaw(start, format!("this line is longer than {} MiB", MAX_LINE_BYTES >> 20)),
        }
    }
    None
}

fn outline(kind: DeclarationKind, mut at_name: Reader) -> Outline {
    let (name, name_span) = at_name.declared_name();
    Outline { name, kind, span: name_span, name_span, parsed: OnceLock::new() }
}

/// Reads what follows `import`.
fn import(reader: &mut Reader, language: Language) -> Option<Import> {
    let start = reader.at - 1;
    if language == Language::Java {
        reader.eat("static");
    }
    let path = dotted_text(reader);
    let (parent, name) = if reader.eat(".") {
        reader.expect("*");
        (&*path, None)
    } else {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", &path));
        (parent, Some(Name::new(name)))
    };
    let alias = reader.eat("as").then(|| reader.declared_name().0);
    (!reader.is_broken).then(|| Import { parent: Name::new(parent), name, alias, span: reader.span_from(start) })
}

/// Reads `a.b.c`. A keyword that starts a line is not the rest of a half-typed name.
fn dotted_text<'a>(reader: &mut Reader<'a>) -> Cow<'a, str> {
    let is_part = |at: Reader| {
        at.is_word() && !(at.starts_line() && matches!(at.peek(), "import" | "class" | "object" | "fun" | "val"))
    };
    let start = reader.at;
    if !is_part(*reader) {
        reader.is_broken = true;
        return Cow::Borrowed("");
    }
    let mut length = reader.peek().len();
    reader.step();
    while reader.is(".") && is_part(reader.ahead()) {
        reader.step();
        length += 1 + reader.peek().len();
        reader.step();
    }
    let written = reader.span_from(start).of(reader.text);
    if written.len() == length && !written.contains('`') {
        return Cow::Borrowed(written);
    }
    let parts: Vec<_> = reader.over(start..reader.at).dotted_path().into_iter().map(Name::as_str).collect();
    Cow::Owned(parts.join("."))
}
