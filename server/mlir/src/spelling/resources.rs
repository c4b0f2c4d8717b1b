//! Copies the resources that some text needs.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{PartKind, tokens};
use rustc_hash::FxHashSet;

/// The metadata of the section that holds `source`, cut down to the resources that `text` names.
pub(crate) fn needed_by(text: &str, source: BodyRef) -> String {
    let words: Vec<&str> = tokens(text).map(|token| &text[token.span.range()]).collect();
    let handles = words.windows(3).filter(|words| words[..2] == ["dense_resource", "<"]);
    let mut keys: FxHashSet<&str> = handles.map(|words| words[2].trim_matches('"')).collect();
    if keys.is_empty() {
        return String::new();
    }
    let (document, section) = (source.document, source.document.body(source.section().body).span());
    let blocks =
        document.kept_parts(section).filter(|part| part.kind == PartKind::Resources && section.covers(part.span));
    let metadata: String = blocks.map(|part| document.slice(part.span)).collect();
    let words: Vec<&str> = tokens(&metadata).map(|token| &metadata[token.span.range()]).collect();
    let entries: Vec<String> = words
        .windows(3)
        .filter(|words| words[1] == ":" && words[2].starts_with("\"0x") && keys.remove(words[0].trim_matches('"')))
        .map(|words| format!("      {}: {}", words[0], words[2]))
        .collect();
    if entries.is_empty() {
        return String::new();
    }
    format!("\n{{-#\n  dialect_resources: {{\n    builtin: {{\n{}\n    }}\n  }}\n#-}}\n", entries.join(",\n"))
}
