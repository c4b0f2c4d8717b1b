//! Shows a definition from the far end of the file in place, with the nearest of those that it names.

use ir_analyzer_ir::Document;
use ir_analyzer_ir::lines::head;
use ir_analyzer_syntax::Span;

use crate::Markup;

const MAX_DEFINITIONS: usize = 10;
const MAX_DEFINITION_BYTES: usize = 700;

/// `named_by` gives the definitions that one names.
pub(super) fn describe(out: &mut Markup, document: &Document, first: Span, named_by: impl Fn(Span) -> Vec<Span>) {
    let (mut definitions, mut lines) = (vec![first], Vec::new());
    while let Some(&span) = definitions.get(lines.len()).filter(|_| lines.len() < MAX_DEFINITIONS) {
        let text = visible_text(document, span);
        lines.push(if text.len() < span.len() as usize { text + "…" } else { text });
        for named in named_by(span) {
            if definitions.len() <= MAX_DEFINITIONS && !definitions.contains(&named) {
                definitions.push(named);
            }
        }
    }
    lines.extend((definitions.len() > lines.len()).then(|| "…".to_owned()));
    out.block(&lines.join("\n"));
}

/// As much of a definition as is shown. A cut falls between words, so that it leaves no half of a number.
pub(super) fn visible_text(document: &Document, span: Span) -> String {
    let text = head(document.text().byte_slice(span.range()), MAX_DEFINITION_BYTES);
    let end = if text.len() < span.len() as usize { text.rfind(' ').map_or(0, |at| at + 1) } else { text.len() };
    text[..end].to_owned()
}
