mod any_text;
mod java;
mod kotlin_code;
mod kotlin_headers;
mod printer;
mod second_opinion;
mod skim;
mod survey;

use printer::Printer;

use super::{Language, SourceFile};

fn kotlin(text: &str) -> SourceFile {
    SourceFile::skim(text.to_owned(), Language::Kotlin)
}

fn printed(file: &SourceFile) -> String {
    Printer::new(file).file()
}

/// Checks lines of `source ⇒ tree`, where `⏎` is a line break, and reports all that differ.
#[track_caller]
fn check_table(table: &str, print: impl Fn(&str) -> String) {
    let mut differences = String::new();
    for line in table.trim().lines() {
        let (source, expected) = line.trim().split_once(" ⇒ ").expect("each line has an arrow");
        for line_break in ["\n", "\r\n"] {
            let actual = print(&source.replace('⏎', line_break)).replace(line_break, "⏎").replace('\n', "⏎");
            if actual != expected {
                differences += &format!("\n  source {source}\nexpected {expected}\n  actual {actual}\n");
                break;
            }
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

/// Runs a test with the stack that the analysis gives its workers.
fn on_large_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}
