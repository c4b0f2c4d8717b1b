//! Where a language's printer departs from one step of indentation for each region.

use ir_analyzer_syntax::Span;

use crate::{BodyRef, Operation};

pub trait Indentation {
    /// By how much the printer indents a line of `op` past the other statements of its block, if it has a rule for that line.
    /// `start` is that of the line's text.
    fn further_indent(&self, _body: BodyRef, _op: Operation, _start: u32) -> Option<usize> {
        None
    }

    /// The strings and comments of `text` that hold a line break, in order. Their blanks are not layout.
    fn multiline_tokens(&self, _text: &str) -> Vec<Span> {
        Vec::new()
    }
}
