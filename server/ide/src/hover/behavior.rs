//! What a function or a call does, and which operation keeps it from promising more.

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_analysis::behavior::Cause;
use ir_analyzer_dialects::{Promises, Traits};
use ir_analyzer_ir::{BodyRef, Operation};

use super::link_operation;
use crate::Markup;

/// Each promise, and what a function without it may do.
const VERBS: [(Promises, &str); 7] = [
    (Promises::NO_READ, "read"),
    (Promises::NO_WRITE, "write"),
    (Promises::NO_FREE, "free"),
    (Promises::NO_SYNC, "synchronise"),
    (Promises::NO_UNWIND, "unwind"),
    (Promises::NO_RECURSE, "recurse"),
    (Promises::WILL_RETURN, "fail to return"),
];

pub(super) fn describe(out: &mut Markup, dataflow: &Dataflow, body: BodyRef, op: Operation) {
    let (signature, flow) = (body.signature(op), dataflow.body(body.id).flow());
    if !dataflow.options().memory {
        return;
    }
    if flow.call_index(op).is_some() {
        let behaviors = dataflow.behaviors();
        let callee = behaviors.callee(dataflow, body, op).map(|id| body.document.body(id));
        return write(out, dataflow, behaviors.of_call(dataflow, body, op).unwrap_or_default(), callee);
    }
    if signature.has(Traits::FUNCTION) {
        let own = body.region_at(op, 0).and_then(|region| body.nested_body(region));
        write(out, dataflow, own.map_or(signature.promises, |own| dataflow.behaviors().of(own.id)), own);
    }
}

/// The causes lie in `body`.
fn write(out: &mut Markup, dataflow: &Dataflow, promises: Promises, body: Option<BodyRef>) {
    let (kept, lacking): (Vec<_>, Vec<_>) = VERBS.into_iter().partition(|&(promise, _)| promises.contains(promise));
    let mut by_cause: Vec<(Cause, Vec<&'static str>)> = Vec::new();
    for (promise, verb) in lacking {
        let Some(cause) = body.and_then(|body| dataflow.behaviors().cause(dataflow, body, promise)) else { continue };
        match by_cause.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, verbs)) => verbs.push(verb),
            None => by_cause.push((cause, vec![verb])),
        }
    }
    if kept.is_empty() && by_cause.is_empty() {
        return;
    }
    out.paragraph_break().strong("When called").text(": ");
    if kept.len() == VERBS.len() {
        out.text("does nothing, so an unused call is dead");
    } else if !kept.is_empty() {
        any_of(out.text("does not "), &Vec::from_iter(kept.iter().map(|&(_, verb)| verb)));
        out.text(if promises.effects().must_stay() { "" } else { ", so an unused call is dead" });
    }
    for (place, (cause, verbs)) in by_cause.iter().enumerate() {
        if place == 0 && kept.is_empty() {
            out.text("may ")
        } else {
            out.line_break().text("May ")
        };
        write_cause(any_of(out, verbs).text(", because "), body.expect("a cause lies in a body"), *cause);
    }
}

fn write_cause(out: &mut Markup, body: BodyRef, cause: Cause) {
    match cause {
        Cause::Operation(op) => link_operation(out.text("of the "), body, op),
        Cause::Loop(branch) => link_operation(out.text("the "), body, branch).text(" closes a loop"),
        Cause::Error => out.text("its body has an error"),
        Cause::Inexact => out.text("its linkage or its attributes may make a call run other code"),
    };
}

/// "a", "a or b", "a, b or c"
fn any_of<'a>(out: &'a mut Markup, verbs: &[&'static str]) -> &'a mut Markup {
    for (place, verb) in verbs.iter().enumerate() {
        if place > 0 {
            out.text(if place + 1 == verbs.len() { " or " } else { ", " });
        }
        out.text(verb);
    }
    out
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use ir_analyzer_ir::Document;

    use super::*;
    use crate::hover::HoverSubject;

    /// What the hover on the first `word` says of a call.
    fn effects(document: &Document, text: &str, word: &str) -> String {
        let subject = HoverSubject::at(document, text.find(word).unwrap() as u32 + 1).unwrap();
        assert!(subject.needs_dataflow(document));
        let all = subject.describe(&Dataflow::of(document)).to_plain_text();
        format!("{word}: {}\n", all.split_once("When called: ").map_or("-", |(_, rest)| rest.trim_end()))
    }

    #[test]
    fn function_and_call_say_what_they_do_and_why_not() {
        let text = "define void @sets(ptr %p) {\n  store i8 0, ptr %p\n  ret void\n}
define void @spins() {\n  br label %loop\nloop:\n  br label %loop\n}
define weak void @replaceable() {\n  ret void\n}
define void @nothing() {\n  ret void\n}
declare void @unknown()
define void @calls(ptr %p) {\n  call void @sets(ptr %p)\n  ret void\n}\n";
        let document = ir_analyzer_llvm::parse(text);
        let words = ["@sets", "@spins", "@replaceable", "@nothing", "@unknown", "@calls", "call void"];
        expect![[r#"
            @sets: does not read, free, synchronise, unwind, recurse or fail to return
            May write, because of the store on line 2
            @spins: does not read, write, free, synchronise, unwind or recurse
            May fail to return, because the br on line 8 closes a loop
            @replaceable: may read, write, free, synchronise, unwind, recurse or fail to return, because its linkage or its attributes may make a call run other code
            @nothing: does nothing, so an unused call is dead
            @unknown: -
            @calls: does not read, free, synchronise, unwind, recurse or fail to return
            May write, because of the call on line 18
            call void: does not read, free, synchronise, unwind, recurse or fail to return
            May write, because of the store on line 2
        "#]].assert_eq(&words.map(|word| effects(&document, text, word)).concat());
    }

    #[test]
    fn function_of_mlir_says_so_too() {
        let text = "func.func @get(%m: memref<i8>) -> i8 {\n  %v = memref.load %m[] : memref<i8>\n  return %v : i8\n}
func.func @odd() {\n  \"toy.print\"() : () -> ()\n  return\n}\n";
        let document = ir_analyzer_mlir::parse(text);
        expect![[r#"
            @get: does not write, free, synchronise, unwind, recurse or fail to return, so an unused call is dead
            May read, because of the memref.load on line 2
            @odd: may read, write, free, synchronise, unwind, recurse or fail to return, because of the toy.print on line 6
        "#]].assert_eq(&["@get", "@odd"].map(|word| effects(&document, text, word)).concat());
    }
}
