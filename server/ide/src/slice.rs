//! The slice at a position.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::slice::{Doubt, SliceOptions, graded_slice, root_at, slice};
use ir_analyzer_syntax::Span;

/// The header of each member, in topological order. `None` if there is nothing at `offset` to start from.
pub fn slice_at(dataflow: &Dataflow, offset: u32, options: &SliceOptions) -> Option<Vec<Span>> {
    let document = dataflow.document();
    let members = slice(dataflow, root_at(document, offset)?, options);
    Some(members.into_iter().map(|member| member.span(document)).collect())
}

/// The same, each with the reason that it is only possibly a member, if it is.
pub fn graded_slice_at(dataflow: &Dataflow, offset: u32, options: &SliceOptions) -> Option<Vec<(Span, Option<Doubt>)>> {
    let document = dataflow.document();
    let members = graded_slice(dataflow, root_at(document, offset)?, options).members;
    Some(members.into_iter().map(|(member, doubt)| (member.span(document), doubt)).collect())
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
        let mut words: Vec<String> = slice_at(
            &Dataflow::of(&document),
            offset,
            &SliceOptions { direction, include_root: true, ..SliceOptions::default() },
        )?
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
