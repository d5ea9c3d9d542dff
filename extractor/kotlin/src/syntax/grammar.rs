//! Runs tree-sitter within a budget of steps, so that the same text always has the same fate.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::Language;

thread_local! {
    static KOTLIN: RefCell<Parser> = parser(tree_sitter_kotlin_sg::LANGUAGE.into());
    static JAVA: RefCell<Parser> = parser(tree_sitter_java::LANGUAGE.into());
}

fn parser(grammar: tree_sitter::Language) -> RefCell<Parser> {
    let mut parser = Parser::new();
    parser.set_language(&grammar).expect("the grammar suits this version of tree-sitter");
    RefCell::new(parser)
}

/// `None` if the text takes far more steps than its length explains, or recovery from its errors drags on.
pub(super) fn parse(text: &str, language: Language) -> Option<Tree> {
    // tree-sitter reports progress once in a hundred steps.
    let mut reports_left = 100 + text.len() / 4;
    let mut errors_left = 200_usize;
    let mut spend = |state: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        errors_left = errors_left.saturating_sub(state.has_error().into());
        if reports_left == 0 || errors_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let parser = match language {
        Language::Kotlin => &KOTLIN,
        Language::Java => &JAVA,
    };
    parser.with_borrow_mut(|parser| {
        // After a cancelled run the parser would go on with the old text.
        parser.reset();
        let options = ParseOptions::new().progress_callback(&mut spend);
        parser.parse_with_options(
            &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
            None,
            Some(options),
        )
    })
}
