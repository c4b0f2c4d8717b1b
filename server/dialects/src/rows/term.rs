//! The values of fields: words, each with optional arguments, such as `all(vector, rank(1))`.

use std::fmt;

use rustc_hash::FxHashMap;

use super::Outcome;

/// What each `&name` stands for.
pub(crate) type Definitions = FxHashMap<String, String>;

const MAX_DEPTH: u32 = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub head: String,
    pub arguments: Vec<Term>,
}

impl Term {
    pub fn word(head: impl ToString) -> Term {
        Term { head: head.to_string(), arguments: Vec::new() }
    }

    pub fn new(head: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
        Term { head: head.to_owned(), arguments: arguments.into_iter().collect() }
    }

    pub fn of_words(head: &str, words: impl IntoIterator<Item = impl ToString>) -> Term {
        Term::new(head, words.into_iter().map(Term::word))
    }

    pub fn parse_all(mut text: &str, definitions: &Definitions) -> Outcome<Vec<Term>> {
        let terms = sequence(&mut text, definitions, 0)?;
        if text.is_empty() { Ok(terms) } else { Err(format!("unexpected `{text}`")) }
    }

    /// The heads of the arguments.
    pub fn words(&self) -> Vec<String> {
        self.arguments.iter().map(|argument| argument.head.clone()).collect()
    }

    pub fn numbers<T: std::str::FromStr>(&self) -> Option<Vec<T>> {
        self.arguments.iter().map(|argument| argument.head.parse().ok()).collect()
    }
}

fn sequence(text: &mut &str, definitions: &Definitions, depth: u32) -> Outcome<Vec<Term>> {
    if depth > MAX_DEPTH {
        return Err("it nests too deeply".to_owned());
    }
    let mut terms = Vec::new();
    loop {
        *text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if text.is_empty() || text.starts_with(')') {
            return Ok(terms);
        }
        let (head, rest) = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a \" is missing")?,
            None => text.split_at(text.find(ends_word).unwrap_or(text.len())),
        };
        let reference = text.starts_with('&');
        *text = rest;
        if reference {
            let definition = definitions.get(&head[1..]).ok_or_else(|| format!("`{head}` is not defined"))?;
            terms.extend(sequence(&mut definition.as_str(), definitions, depth + 1)?);
        } else if let Some(inside) = text.strip_prefix('(') {
            *text = inside;
            terms.push(Term::new(head, sequence(text, definitions, depth + 1)?));
            *text = text.strip_prefix(')').ok_or("a ) is missing")?;
        } else {
            terms.push(Term::word(head));
        }
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, '(' | ')' | ',' | '"')
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.head.is_empty() || self.head.starts_with('&') || self.head.contains(ends_word) {
            write!(f, "\"{}\"", self.head.replace(['"', '\n'], " "))?;
        } else {
            f.write_str(&self.head)?;
        }
        for (index, argument) in self.arguments.iter().enumerate() {
            write!(f, "{}{argument}", if index == 0 { "(" } else { ", " })?;
        }
        if self.arguments.is_empty() { Ok(()) } else { f.write_str(")") }
    }
}
