//! Pairs the brackets among the recorded parts of a statement, and tells their items apart.

use crate::{Part, PartKind, Span};

/// `token_start` gives where the first token at or after an offset starts.
pub fn pair_brackets(text: &str, recorded: Vec<Part>, token_start: impl Fn(u32) -> u32) -> Vec<Part> {
    let mut parts = Vec::with_capacity(2 * recorded.len());
    let mut open: Vec<OpenBracket> = Vec::new();
    for part in recorded {
        let mark = if part.kind == PartKind::Mark { &text[part.span.range()] } else { "" };
        let is_comparison = matches!(mark, "<" | ">") && text[part.span.end as usize..].starts_with('=');
        if part.kind == PartKind::Comma {
            parts.extend(open.last_mut().and_then(|list| list.end_item(part, &token_start)));
        } else if !is_comparison && let Some(closer) = closer_of(mark) {
            open.push(OpenBracket { bracket: part, closer, separator_end: part.span.end });
            continue;
        } else if !is_comparison && let Some(mut list) = open.pop_if(|list| list.closer == mark) {
            parts.extend(list.end_item(part, &token_start));
            parts.push(Part { kind: PartKind::Brackets, span: list.bracket.span.union(part.span), ..list.bracket });
            continue;
        }
        parts.push(part);
    }
    parts.extend(open.into_iter().map(|unmatched| unmatched.bracket));
    parts
}

fn closer_of(mark: &str) -> Option<&'static str> {
    let pairs = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
    pairs.into_iter().find(|&(opener, _)| opener == mark).map(|(_, closer)| closer)
}

struct OpenBracket {
    bracket: Part,
    closer: &'static str,
    /// The end of the bracket or of the last comma.
    separator_end: u32,
}

impl OpenBracket {
    /// The item before `separator`, unless there is none.
    fn end_item(&mut self, separator: Part, token_start: impl Fn(u32) -> u32) -> Option<Part> {
        let previous_end = std::mem::replace(&mut self.separator_end, separator.span.end);
        let (start, end) = (token_start(previous_end), separator.previous_end);
        (start < end).then_some(Part { kind: PartKind::Item, span: Span::new(start, end), previous_end })
    }
}
