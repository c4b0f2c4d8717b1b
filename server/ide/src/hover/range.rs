//! The line that gives the range of an integer. Each reading is shown if it adds something.

use ir_analyzer_analysis::range::Bounds;
use ir_analyzer_syntax::Type;

use crate::Markup;

pub(super) fn describe(out: &mut Markup, bounds: Bounds, ty: Type) {
    let (full, Bounds { signed, unsigned, .. }) = (Bounds::full(bounds.width), bounds);
    let shows_signed = signed != full.signed;
    out.paragraph_break().strong("Range").text(": ");
    if shows_signed {
        out.code(&signed.0.to_string()).text(" to ").code(&signed.1.to_string());
    }
    if signed.0 < 0 && signed.1 >= 0 && unsigned != full.unsigned {
        out.text(if shows_signed { ", unsigned " } else { "unsigned " });
        out.code(&unsigned.0.to_string()).text(" to ").code(&unsigned.1.to_string());
    }
    if ty == Type::INDEX && (i32::try_from(signed.0).is_err() || i32::try_from(signed.1).is_err()) {
        out.text(" at 64 bits");
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::analyze;
    use crate::hover::HoverSubject;

    #[test]
    fn each_reading_is_shown_if_it_says_something() {
        let text = "func.func @f(%x: i8, %m: memref<?xi8>, %i: index) {
  %c = arith.constant 100 : i8
  %low = arith.minui %x, %c : i8
  %sum = arith.addi %low, %c : i8
  %any = arith.addi %x, %c : i8
  %size = memref.dim %m, %i : memref<?xi8>
  return
}";
        let dataflow = analyze(text);
        let line = |name: &str| {
            let subject = HoverSubject::at(dataflow.document(), text.find(name).unwrap() as u32 + 1).unwrap();
            let hover = subject.describe(&dataflow).to_plain_text().replace('`', "");
            hover.lines().find_map(|line| line.strip_prefix("Range: ")).map(str::to_owned)
        };
        assert_eq!(line("%low").unwrap(), "0 to 100");
        assert_eq!(line("%sum").unwrap(), "unsigned 100 to 200");
        assert_eq!(line("%size").unwrap(), "0 to 9223372036854775807 at 64 bits");
        assert_eq!([line("%any"), line("%c ")], [None, None]);
    }
}
