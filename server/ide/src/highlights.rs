//! Marks every mention of the name under the cursor.

use ir_analyzer_ir::{Document, Target};
use ir_analyzer_syntax::Span;

use crate::definition::definition_of;
use crate::names::name_at;
use crate::references::references_to;

/// Editors ask on each move of the cursor, so only this many mentions on either side of it are marked.
const MAX_EACH_WAY: usize = 1000;
/// The nodes of metadata are searched as text, so only this near to the cursor.
const MAX_BYTES_EACH_WAY: u32 = 1 << 18;

/// In the order of the text, each with whether it is the definition.
pub fn highlights(document: &Document, offset: u32) -> Vec<(Span, bool)> {
    let Some((target, span)) = name_at(document, offset).filter(|(it, _)| !matches!(it, Target::Operation { .. }))
    else {
        return Vec::new();
    };
    let defined = definition_of(document, target, offset);
    let all = references_to(document, target, span, true, MAX_BYTES_EACH_WAY);
    let here = all.partition_point(|span| span.end < offset);
    let near = all.into_iter().take(here + MAX_EACH_WAY).skip(here.saturating_sub(MAX_EACH_WAY));
    near.map(|span| (span, Some(span) == defined)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture;

    fn found(text: &str) -> Vec<String> {
        let (document, offset) = fixture::with_cursor(text);
        let show = |(span, defines)| format!("{} {defines}", fixture::show(&document, span));
        highlights(&document, offset).into_iter().map(show).collect()
    }

    #[test]
    fn definition_is_told_from_uses() {
        assert_eq!(found("%a = my.make\nmy.use %a$0"), ["1:1 %a true", "2:8 %a false"]);
        let generic = "\"my.global\"() {sym_name = \"g$0\"} : () -> ()\n\"my.get\"() {name = @g} : () -> ()";
        assert_eq!(found(generic), ["1:27 \"g\" true", "2:20 @g false"]);
    }

    #[test]
    fn only_the_nearest_of_very_many_are_marked() {
        let uses = "my.use %a\n".repeat(MAX_EACH_WAY + 9);
        assert_eq!(found(&format!("%a = my.make\n{uses}my.use %a$0\n{uses}")).len(), 2 * MAX_EACH_WAY);
    }

    #[test]
    fn operation_name_marks_nothing() {
        assert!(found("%a = my.ma$0ke\nmy.use %a").is_empty());
    }
}
