//! A half-typed line as words, since unfinished text rarely parses.

use ir_analyzer_syntax::Span;

use crate::words::Word;

/// Where the unfinished word at the end of `line` starts. `None` in a comment, or in a string that is no name.
pub(super) fn word_start(line: &str) -> Option<usize> {
    let mut open_quote = None;
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'"' => open_quote = open_quote.xor(Some(at)),
            b';' if open_quote.is_none() => return None,
            _ => {}
        }
    }
    if let Some(quote) = open_quote {
        return line[..quote].strip_suffix(['%', '@']).map(str::len);
    }
    let before = line.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.$-".contains(c));
    Some(before.strip_suffix(['%', '@', '#', '!']).unwrap_or(before).len())
}

/// The list that the end of some words lies in: the innermost brackets that are open, or else all the words.
#[derive(Clone, Copy)]
pub(super) struct OpenList<'a> {
    /// Up to and with its opening bracket.
    pub before: &'a [Word<'a>],
    pub first_item: &'a [Word<'a>],
    pub last_item: &'a [Word<'a>],
    /// The number of the last.
    pub index: usize,
}

impl<'a> OpenList<'a> {
    /// From the outermost to the innermost.
    pub fn all(words: &'a [Word<'a>]) -> Vec<OpenList<'a>> {
        let starting =
            |at: usize| OpenList { before: &words[..at], first_item: &words[at..], last_item: &words[at..], index: 0 };
        let mut open = vec![starting(0)];
        for (at, word) in words.iter().enumerate() {
            match (word.kind.nesting(), &mut open[..]) {
                (1, _) => open.push(starting(at + 1)),
                (-1, [_, _, ..]) => _ = open.pop(),
                (_, [.., list]) if word.text == "," => {
                    if list.index == 0 {
                        list.first_item = &words[list.before.len()..at];
                    }
                    (list.last_item, list.index) = (&words[at + 1..], list.index + 1);
                }
                _ => {}
            }
        }
        open
    }

    pub fn bracket(self) -> &'a str {
        self.before.last().map_or("", |word| word.text)
    }
}

/// The first type among the words of an item, and the words that follow it.
pub(super) fn split_at_type<'a>(item: &'a [Word<'a>]) -> Option<(Span, &'a [Word<'a>])> {
    let mut rest = item;
    // Flags and attributes may come first, some with arguments.
    while !starts_type(rest.first()?.text) {
        rest = after_group(rest);
    }
    let (start, mut after) = (rest[0].span, after_group(rest));
    while let [next, ..] = after {
        after = match next.text {
            "*" => &after[1..],
            "addrspace" => after_group(&after[1..]),
            _ => break,
        };
    }
    Some((start.union(item[item.len() - after.len() - 1].span), after))
}

/// Whether they hold more than attributes, which may follow a type.
pub(super) fn has_value(mut words: &[Word]) -> bool {
    while let [word, rest @ ..] = words {
        words = match word.text {
            "align" => rest.get(1..).unwrap_or_default(),
            "(" => after_group(words),
            "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer" => return true,
            text if text.starts_with(|c: char| c.is_ascii_alphabetic()) => rest,
            _ => return true,
        };
    }
    false
}

fn starts_type(word: &str) -> bool {
    let is_integer = word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
    is_integer
        || word.starts_with(['%', '[', '{', '<'])
        || super::vocabulary::TYPES.contains(&word)
        || ["label", "token", "metadata", "ppc_fp128"].contains(&word)
}

/// Skips one word, or a pair of brackets with all that is in them.
fn after_group<'a, 't>(words: &'a [Word<'t>]) -> &'a [Word<'t>] {
    let mut depth = 0;
    let closes = |word: &Word| {
        depth += word.kind.nesting();
        depth <= 0
    };
    words.iter().position(closes).map_or(&[], |last| &words[last + 1..])
}
