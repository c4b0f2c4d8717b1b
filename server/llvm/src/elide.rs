//! Takes the huge initializers out of a text.
//!
//! Invariant: all else keeps its line. A global becomes `external`, so nothing claims to know its value. One whose initializer
//! names a symbol stays, or that symbol would look unused.

use crate::lexer::{Token, TokenKind, tokens};

const MAX_KEPT_BYTES: u32 = 4096;
const LINKAGES: [&str; 9] = [
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "linkonce_odr",
    "weak",
    "weak_odr",
    "common",
    "appending",
];

/// `text` without the long initializers of globals that are written on one line, as LLVM prints them.
pub fn elide_constants(text: &str) -> String {
    let mut result = String::new();
    for line in text.split_inclusive(['\n', '\r']) {
        let code = line.trim_end_matches(['\n', '\r']);
        let is_candidate = code.len() > MAX_KEPT_BYTES as usize && code.starts_with('@');
        match is_candidate.then(|| as_declaration(code)).flatten() {
            Some(declaration) => result.extend([&declaration, &line[code.len()..]]),
            None => result.push_str(line),
        }
    }
    result
}

fn as_declaration(line: &str) -> Option<String> {
    let (mut tokens, text) = (tokens(line), |token: Token| &line[token.span.range()]);
    let equal = tokens.nth(1).filter(|token| token.kind == TokenKind::Equal)?;
    let first = tokens.next()?;
    let kept_from = if LINKAGES.contains(&text(first)) { first.span.end } else { equal.span.end };
    std::iter::once(first).chain(&mut tokens).find(|&token| matches!(text(token), "global" | "constant"))?;

    let mut depth = 0;
    let type_end = tokens.find(|token| {
        depth += token.kind.nesting();
        depth == 0
    });
    let type_end = type_end?.span.end;
    let mut value_end = type_end;
    for token in tokens {
        match token.kind {
            TokenKind::Global | TokenKind::UnclosedString => return None,
            TokenKind::Comma | TokenKind::Group if depth == 0 => break,
            kind => (depth, value_end) = (depth + kind.nesting(), token.span.end),
        }
    }
    if depth != 0 || value_end - type_end <= MAX_KEPT_BYTES {
        return None;
    }
    let (name, head) = (&line[..equal.span.end as usize], &line[kept_from as usize..type_end as usize]);
    // A declaration may be in no comdat.
    let clauses = line[value_end as usize..].split(',').filter(|clause| !clause.trim_start().starts_with("comdat"));
    Some(format!("{name} external{head}{} ; initializer elided", Vec::from_iter(clauses).join(",")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_initializer_goes_and_lines_stay() {
        let (string, numbers) = (";".repeat(5000), ["i8 1"; 2000].join(", "));
        let text = format!(
            "$b = comdat any\r\n@a = private unnamed_addr constant [5000 x i8] c\"{string}\", align 1\r\n\
             @b = global {{ [2000 x i8] }} {{ [2000 x i8] [{numbers}] }}, comdat, align 4\n@c = global i8 1"
        );
        let elided = elide_constants(&text);
        assert_eq!(
            elided,
            "$b = comdat any\r\n@a = external unnamed_addr constant [5000 x i8], align 1 ; initializer elided\r\n\
             @b = external global { [2000 x i8] }, align 4 ; initializer elided\n@c = global i8 1"
        );
        assert!(crate::parse(&elided).diagnostics().is_empty());
    }

    #[test]
    fn what_names_a_symbol_or_goes_on_below_stays() {
        let nulls = "ptr null, ".repeat(999);
        for end in ["ptr @a]", "\n  ptr null]"] {
            let text = format!("@a = constant [1000 x ptr] [{nulls}{end}\n");
            assert_eq!(elide_constants(&text), text);
        }
    }
}
