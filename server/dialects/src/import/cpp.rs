//! Recognises the pieces of C++ that `.td` files hold.

/// `code` in one spelling: without white space, the namespaces `mlir` and `llvm`, or parentheses around all of it.
pub(super) fn normalize(code: &str) -> String {
    let mut text = String::new();
    let spaceless: String = code.split_whitespace().collect();
    for piece in spaceless.split_inclusive("::") {
        let Some(before) = piece.strip_suffix("::") else {
            text += piece;
            continue;
        };
        let start = before.trim_end_matches(is_word);
        let is_dropped = matches!(&before[start.len()..], "" | "mlir" | "llvm") && !before.ends_with('>');
        text += if is_dropped { start } else { piece };
    }
    let mut inner = text.trim_end_matches(';');
    while let Some(bare) = between(inner, "(", ")").filter(|bare| is_balanced(bare)) {
        inner = bare;
    }
    inner.to_owned()
}

pub(super) fn between<'a>(text: &'a str, prefix: &str, suffix: &str) -> Option<&'a str> {
    text.strip_prefix(prefix)?.strip_suffix(suffix)
}

/// What follows `cast<Class>($_self).`
pub(super) fn method_of_self(code: &str) -> Option<(&str, &str)> {
    code.strip_prefix("cast<")?.split_once(">($_self).").filter(|(class, _)| is_path(class))
}

pub(super) fn is_path(text: &str) -> bool {
    text.chars().all(|c| is_word(c) || c == ':')
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_balanced(text: &str) -> bool {
    let depth = text.chars().try_fold(0usize, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

/// An assembly format on one line, with each C++ argument of a custom directive cut down to its last word.
pub(super) fn format_grammar(format: &str) -> String {
    let format = format.replace("\\\"", "");
    let pieces = format.split('"').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_owned(),
        _ => format!("\"{}\"", piece.rsplit(|c| !is_word(c)).find(|word| !word.is_empty()).unwrap_or_default()),
    });
    pieces.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `format` holds `piece`, however it is spaced.
pub(super) fn mentions(format: &str, piece: &str) -> bool {
    format.split_whitespace().collect::<String>().contains(piece)
}

/// The string that `getDefaultDialect` returns, if `code` defines it.
pub(super) fn default_dialect(code: &str) -> Option<String> {
    let code: String = code.split_whitespace().collect();
    let (name, _) = code.split_once("getDefaultDialect(){return\"")?.1.split_once('"')?;
    (!name.is_empty() && name.chars().all(is_word)).then(|| name.to_owned())
}
