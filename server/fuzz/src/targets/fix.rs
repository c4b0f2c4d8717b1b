//! `fix` and `fmt` end, add no error, and leave nothing for a second run. `fmt` changes no token.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::Document;
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::format;
use ir_analyzer_rewrite::simplify::simplified;

use crate::text::Grammar;

pub fn check(grammar: &Grammar, text: &str) {
    let document = (grammar.parse)(text);
    if let Some(fixed) = simplified(&Dataflow::of(&document)) {
        let after = (grammar.parse)(&fixed);
        assert!(errors(&after) <= errors(&document), "fix adds an error:\n{fixed}");
        assert_eq!(after.sections().len(), document.sections().len(), "fix changes the sections:\n{fixed}");
        assert_eq!(simplified(&Dataflow::of(&after)), None, "a second fix changes:\n{fixed}");
        assert!(has_bare_line_feed(text) || !text.contains('\n') || !has_bare_line_feed(&fixed), "fix mixes line ends");
    }

    let formatted = TextEdit::apply_all(text, &format(&document));
    assert_eq!(spellings(grammar, &formatted), spellings(grammar, text), "fmt changes a token");
    let after = (grammar.parse)(&formatted);
    assert!(errors(&after) <= errors(&document), "fmt adds an error:\n{formatted}");
    assert_eq!(TextEdit::apply_all(&formatted, &format(&after)), formatted, "a second fmt changes it");
}

fn errors(document: &Document) -> usize {
    document.diagnostics().iter().filter(|found| found.code.is_error()).count()
}

fn has_bare_line_feed(text: &str) -> bool {
    text.matches('\n').count() > text.matches("\r\n").count()
}

fn spellings<'a>(grammar: &Grammar, text: &'a str) -> Vec<&'a str> {
    (grammar.tokens)(text).iter().map(|token| text[token.span.range()].trim_end()).collect()
}
