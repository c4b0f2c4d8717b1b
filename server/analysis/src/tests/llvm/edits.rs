//! An edit outside a function reaches the facts that rest on it, and no others.

use ir_analyzer_syntax::Span;

use super::{dead, known, valid};
use crate::tests::run;
use crate::{Dataflow, DataflowOptions};

const MODULE: &str = "target datalayout = \"e\"
@limit = constant i8 8
declare range(i8 0, 3) i8 @callee(i8) #0
define void @f(i8 range(i8 0, 5) %x, ptr %p) {
  %called = call i8 @callee(i8 %x)
  %limit = load i8, ptr @limit
  %flag = load i8, ptr %p, !range !0
  %joined = bitcast <2 x i8> <i8 1, i8 0> to i16
  ret void
}
define i8 @other(i8 %y) {
  %same = add i8 %y, 0
  ret i8 %same
}
attributes #0 = { memory(none) nounwind willreturn }
!0 = !{i8 0, i8 2}
!1 = !{i32 1, !\"PIC Level\", i32 1}
";

fn facts(dataflow: &Dataflow) -> String {
    known(dataflow) + " " + &dead(dataflow)
}

fn replace(dataflow: &Dataflow, old: &str, new: &str) -> Dataflow {
    let start = dataflow.document().text().to_string().find(old).unwrap() as u32;
    let document = dataflow.document().edit(Span::new(start, start + old.len() as u32), new);
    let updated = run(&document, Some(dataflow), DataflowOptions::default());
    assert_eq!(facts(&updated), facts(&valid(&document.text().to_string())), "{new}");
    updated
}

#[test]
fn each_declaration_reaches_its_users() {
    let mut dataflow = valid(MODULE);
    for (old, new, fact) in [
        ("nounwind", "nofree", "%called!"),
        ("(i8) #0", "(i8) nosync", "%called!"),
        ("range(i8 0, 3)", "range(i8 0, 4)", "%called=0..3"),
        ("range(i8 0, 5)", "range(i8 0, 6)", "%x=0..5"),
        ("constant i8 8", "constant i8 9", "%limit=9"),
        ("i8 0, i8 2}", "i8 0, i8 7}", "%flag=0..6"),
        ("PIC Level", "SemanticInterposition", "%called=0..2 %flag"),
        ("\"e\"", "\"E\"", "%joined=256"),
    ] {
        assert!(!facts(&dataflow).contains(fact), "{fact}");
        dataflow = replace(&dataflow, old, new);
        assert!(facts(&dataflow).contains(fact), "{fact}");
        dataflow = replace(&dataflow, new, old);
    }
}

#[test]
fn an_edit_in_one_function_builds_one_flow() {
    let dataflow = valid(MODULE);
    assert_eq!(replace(&dataflow, "%y, 0", "%y, 1").work().flows_built, 1);
    assert_eq!(replace(&dataflow, "i8 1, i8 0>", "i8 2, i8 0>").work().flows_built, 1);
}
