//! The slice at a position.

use ir_analyzer_analysis::slice::{Root, SliceOptions, slice};
use ir_analyzer_ir::{Document, Target};
use ir_analyzer_syntax::Span;

use crate::structure::group;
use crate::text::{blanks_after, line_start};

/// The header of each member, in topological order. `None` if there is nothing at `offset` to start from.
pub fn slice_at(document: &Document, offset: u32, options: &SliceOptions) -> Option<Vec<Span>> {
    let members = slice(document, root_at(document, offset)?, options);
    Some(members.into_iter().map(|(body, op)| document.body(body).header_span(op)).collect())
}

pub(crate) fn root_at(document: &Document, offset: u32) -> Option<Root> {
    value_at(document, offset).or_else(|| operation_at(document, offset))
}

/// The `%x` of `%x:2` is no single value.
fn value_at(document: &Document, offset: u32) -> Option<Root> {
    let (Target::Value { body, value, operand }, _) = document.target_at(offset)? else { return None };
    (operand.is_some() || group(document.body(body), value).len() == 1).then_some(Root::Value(body, value))
}

/// The indentation before an operation and a comment after it count as the operation, not as the one around it.
fn operation_at(document: &Document, offset: u32) -> Option<Root> {
    let innermost = |offset: u32| {
        let body = document.body_at(offset);
        Some((body, body.operation_at(offset)?))
    };
    let under_cursor = innermost(offset).filter(|&(body, op)| body.header_span(op).touches(offset));
    let (body, op) = under_cursor.or_else(|| innermost(blanks_after(document, line_start(document, offset))))?;
    Some(Root::Operation(body.id, op))
}

#[cfg(test)]
mod tests {
    use ir_analyzer_analysis::slice::Direction;

    use super::*;
    use crate::fixture;

    const TEXT: &str = "
func.func @f(%a: i1, %b: i1) -> i1 {
  %x = arith.xori %a, %a : i1
  %y = arith.xori %b, %b : i1
  %r = scf.execute_region -> i1 {
    %z = arith.andi %x, %y : i1 // note
    scf.yield %z : i1
  }

  return %r : i1
}";

    /// The first word of each member of the slice where `marked` has its cursor.
    fn members(marked: &str, direction: Direction) -> Option<String> {
        let (document, offset) = fixture::with_cursor(&TEXT.replace(&marked.replace("$0", ""), marked));
        let word = |span| document.slice(span).split(' ').next().unwrap().to_owned();
        let mut words: Vec<String> =
            slice_at(&document, offset, &SliceOptions { direction, include_root: true, ..SliceOptions::default() })?
                .into_iter()
                .map(word)
                .collect();
        words.sort();
        Some(words.join(" "))
    }

    #[test]
    fn operand_stands_for_its_value() {
        assert_eq!(members("%x$0, %y", Direction::Backward).unwrap(), "%x");
    }

    #[test]
    fn rest_of_the_line_stands_for_the_operation() {
        let wanted = members("%$0z =", Direction::Backward).unwrap();
        assert!(wanted.contains("%x %y %z"));
        for marked in ["arith.$0andi", "$0    %z =", "// no$0te"] {
            assert_eq!(members(marked, Direction::Backward).unwrap(), wanted, "{marked}");
        }
    }

    #[test]
    fn argument_reaches_the_return() {
        assert_eq!(members("%b$0:", Direction::Forward).unwrap(), "%r %y %z return scf.yield");
    }

    #[test]
    fn blank_line_has_no_slice() {
        assert_eq!(members("$0\n  return", Direction::Forward), None);
    }
}
