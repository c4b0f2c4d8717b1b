//! The lines that draw the known and the demanded bits of an integer. Each is shown if it adds something.

use ir_analyzer_analysis::BodyFacts;
use ir_analyzer_analysis::bits::{self, Bits, Pattern, ValueBits};
use ir_analyzer_analysis::constant::Scalar;
use ir_analyzer_ir::{BodyRef, Value};

use crate::Markup;

pub(super) fn describe(out: &mut Markup, body: BodyRef, facts: &BodyFacts, value: Value) {
    // Other types are not worth solving the body for.
    let is_integer = matches!(Scalar::of(body.interner(), body[value].ty), Some(Scalar::Int(2..) | Scalar::Index));
    if !is_integer || bits::is_too_large(body) {
        return;
    }
    let Some(ValueBits { known, demanded }) = facts.analysis::<Bits>(body).of(value) else { return };
    let in_range = facts.range(value).map_or(0, |bounds| Pattern::of_bounds(bounds).known());
    if known.known() & !in_range != 0 {
        out.paragraph_break().strong("Known bits").text(": ").code(&row(known));
    }
    if let Some(demanded) = demanded {
        let mask = Pattern { zero: known.all() & !demanded, one: demanded, ..known };
        out.paragraph_break().strong("Demanded bits").text(": ").code(&row(mask));
    }
}

/// The highest bit comes first, and groups of four count from the lowest.
fn row(pattern: Pattern) -> String {
    let mut row = String::new();
    for place in (0..pattern.width).rev() {
        row.push(match (pattern.zero >> place & 1, pattern.one >> place & 1) {
            (1, _) => '0',
            (_, 1) => '1',
            _ => '?',
        });
        if place > 0 && place % 4 == 0 {
            row.push(' ');
        }
    }
    row
}

#[cfg(test)]
mod tests {
    use crate::fixture::analyze;
    use crate::hover::HoverSubject;

    #[test]
    fn bits_are_drawn_where_they_say_more_than_the_range() {
        let text = "func.func @f(%x: i10, %y: i10) -> (i10, i10, i4, i1) {
  %mask = arith.constant 252 : i10
  %one = arith.constant 1 : i10
  %aligned = arith.andi %x, %mask : i10
  %half = arith.shrui %x, %one : i10
  %low = arith.trunci %y : i10 to i4
  %never = arith.cmpi eq, %aligned, %one : i10
  return %aligned, %half, %low, %never : i10, i10, i4, i1
}";
        let dataflow = analyze(text);
        let lines = |name: &str| {
            let subject = HoverSubject::at(dataflow.document(), text.find(name).unwrap() as u32 + 1).unwrap();
            let hover = subject.describe(&dataflow).to_plain_text().replace('`', "");
            let wanted = hover.lines().filter(|line| line.contains(" bits: ") || line.starts_with("Constant"));
            wanted.collect::<Vec<_>>().join("; ")
        };
        assert_eq!(lines("%aligned"), "Known bits: 00 ???? ??00");
        assert_eq!(lines("%half"), "");
        assert_eq!(lines("%y"), "Demanded bits: 00 0000 1111");
        assert_eq!(lines("%mask"), "Constant: always 252");
        assert_eq!(lines("%never"), "Constant: always false");
    }
}
