//! Announces an error to `--verify-diagnostics`. MLIR words its errors differently, so the text is left empty, which matches any.

use ir_analyzer_ir::{BodyRef, Code};
use ir_analyzer_rewrite::edit::line_above;
use ir_analyzer_syntax::Span;

use super::{Action, ActionKind, Recipe};
use crate::diagnostics::is_announced;

pub(super) fn action(body: BodyRef, cursor: Span) -> Option<Action> {
    let document = body.document;
    document.language().announces_errors().then_some(())?;
    let own = body.diagnostics_meeting(cursor, |code| code.is_error() && code != Code::Limit);
    let error = own.into_iter().next()?;
    if document.other_format().is_some() || is_announced(document, error.clone()) {
        return None;
    }
    // MLIR's verifier points at the operation's name, and its parser at the token.
    let is_verified = matches!(error.code, Code::InvalidOperation | Code::Dominance | Code::UndefinedSymbol);
    let op = body.operation_at(error.span.start).filter(|_| is_verified);
    let place = op.map_or(error.span, |op| body.name_span(op));
    let edit = line_above(
        document,
        place.start,
        &[document.spelling().comment_sign(), "expected-error @below {{}}"].join(" "),
    );
    Some(Action {
        title: "Add `expected-error`".to_owned(),
        kind: ActionKind::QuickFix,
        fixes: Some(error.code.name()),
        span: error.span,
        recipe: Recipe::Edit(edit),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture;
    use ir_analyzer_rewrite::edit::TextEdit;

    fn applied(text: &str) -> Option<String> {
        let (document, offset) = fixture::with_cursor(text);
        let Recipe::Edit(edit) = action(document.body_at(offset), Span::empty_at(offset))?.recipe else { return None };
        Some(TextEdit::apply_all(&document.text().to_string(), &[edit]))
    }

    #[test]
    fn comment_goes_above_the_error_once() {
        let result = applied("my.op {\r\n  my.use %x$0\r\n}").unwrap();
        assert_eq!(result, "my.op {\r\n  // expected-error @below {{}}\r\n  my.use %x\r\n}");
        assert_eq!(applied(&result.replace("%x", "%x$0")), None);
    }

    #[test]
    fn sound_code_gets_none() {
        assert_eq!(applied("%x = my.a\nmy.use %x$0"), None);
    }
}
