//! Which calls can go, and what callers and callees tell each other.

use expect_test::expect;

use super::{check_dead, check_known, valid};
use crate::Reason;
use crate::tests::named;

#[test]
fn a_call_goes_only_with_all_three_promises() {
    check_dead(
        "declare i32 @pure(i32) #0
         declare i32 @old(i32) readonly nounwind willreturn
         declare i32 @spins(i32) memory(none) nounwind
         declare i32 @throws(i32) memory(none) willreturn
         declare i32 @writes(i32) memory(read, argmem: readwrite) nounwind willreturn
         declare i32 @variadic(...) #0
         define void @f(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, ptr %p) {
           %pure = call i32 @pure(i32 %a)
           %old = call i32 @old(i32 %b)
           %spins = call i32 @spins(i32 %c)
           %throws = call i32 @throws(i32 %d)
           %writes = call i32 @writes(i32 %e)
           %together = call i32 @spins(i32 %f) willreturn
           %variadic = call i32 (...) @variadic(i32 %g)
           %indirect = call i32 %p() #0
           ret void
         }
         attributes #0 = { nounwind willreturn memory(argmem: read) }",
        expect!["%a %b %f %g %p %pure %old %spins! %throws! %writes! %together %variadic %indirect"],
    );
}

#[test]
fn the_operands_of_an_erasable_call_are_live_for_its_result() {
    let dataflow = valid(
        "declare i32 @pure(i32) memory(none) nounwind willreturn
         define i32 @f(i32 %x) {
           %y = call i32 @pure(i32 %x)
           ret i32 %y
         }",
    );
    let (body, x) = named(dataflow.document(), "%x");
    let reasons: Vec<Reason> = dataflow.chain(body.id, x).map(|step| step.reason).collect();
    assert!(matches!(reasons[..], [Reason::Computes(..), Reason::Returned(_)]), "{reasons:?}");
}

#[test]
fn bundles_tail_calls_and_marked_assembly_stay() {
    check_dead(
        r#"declare i32 @pure() #0
         define i32 @f(i32 %state) personality ptr null {
           %deopt = call i32 @pure() [ "deopt"(i32 %state) ]
           %checked = call i32 @pure() [ "kcfi"(i32 1) ]
           %plain = call i32 asm "", "=r"()
           %promised = call i32 asm "", "=r"() #0
           %marked = call i32 asm sideeffect "", "=r"() #0
           %invoked = invoke i32 @pure() to label %next unwind label %pad
         next:
           ret i32 0
         pad:
           %caught = landingpad i32 cleanup
           ret i32 1
         }
         define internal i32 @tail() {
           %last = musttail call i32 @pure()
           ret i32 %last
         }
         define void @g() {
           call i32 @tail()
           ret void
         }
         attributes #0 = { nounwind willreturn memory(none) }"#,
        expect!["%deopt! %checked %plain! %promised %marked! %invoked! %caught! %last!"],
    );
}

#[test]
fn only_an_exact_body_tells_its_callers() {
    check_known(
        "define weak i8 @weak() { ret i8 1 }
         define linkonce_odr i8 @shared() { ret i8 2 }
         define available_externally i8 @copy() { ret i8 3 }
         define i8 @exact() { ret i8 4 }
         define i8 @naked() naked { ret i8 5 }
         define void @f() {
           %weak = call i8 @weak()
           %shared = call i8 @shared()
           %copy = call i8 @copy()
           %exact = call i8 @exact()
           %naked = call i8 @naked()
           ret void
         }",
        expect!["%exact=4"],
    );
}

#[test]
fn a_flag_lets_other_modules_replace_what_is_not_local() {
    let module = "@limit = constant i8 1
         define i8 @open() { ret i8 2 }
         define dso_local i8 @local() { ret i8 3 }
         define hidden i8 @hidden() { ret i8 4 }
         define void @f() {
           %limit = load i8, ptr @limit
           %open = call i8 @open()
           %local = call i8 @local()
           %hidden = call i8 @hidden()
           ret void
         }
         !llvm.module.flags = !{!0}
         !0 = !{i32 1, !\"FLAG\", i32 1}";
    check_known(module, expect!["%limit=1 %open=2 %local=3 %hidden=4"]);
    check_known(&module.replace("FLAG", "SemanticInterposition"), expect!["%local=3 %hidden=4"]);
}

#[test]
fn callers_are_known_despite_the_attributes_of_compilers() {
    check_known(
        r#"@table = global ptr blockaddress(@addressed, %inside)
         define internal fastcc void @clang(i8 %clang) unnamed_addr #0 { ret void }
         define internal void @rustc(i8 %rustc) #1 personality ptr null { ret void }
         define internal void @handler(i8 %handler) "interrupt" { ret void }
         define internal void @addressed(i8 %addressed) {
           br label %inside
         inside:
           ret void
         }
         define void @f() {
           call fastcc void @clang(i8 1)
           call void @rustc(i8 2)
           call void @handler(i8 3)
           call void @addressed(i8 4)
           ret void
         }
         attributes #0 = { noinline sanitize_address uwtable(sync) "no-builtin-memcpy" "frame-pointer"="all" "use-soft-float"="false" }
         attributes #1 = { inlinehint nonlazybind "probe-stack"="inline-asm" "target-cpu"="x86-64" }
         !0 = !DISubprogram(name: "clang", linkageName: "rustc")"#,
        expect!["%clang=1 %rustc=2"],
    );
}

#[test]
fn a_group_that_a_whole_module_lacks_is_empty() {
    let text = "define i8 @one() #7 { ret i8 1 }\ndefine void @f() {\n%one = call i8 @one()\nret void\n}\n";
    check_known(text, expect!["%one=1"]);
    let half_typed = ir_analyzer_llvm::parse(&format!("{text}attributes #7 = {{ naked"));
    assert_eq!(super::known(&crate::Dataflow::of(&half_typed)), "");
}

#[test]
fn an_invoke_gives_its_result_to_a_phi_and_a_resume_returns_nothing() {
    check_known(
        "declare i8 @any()
         define i8 @seven() personality ptr null {
         entry:
           %any = invoke i8 @any() to label %done unwind label %pad
         done:
           %own = phi i8 [ %any, %entry ]
           %low = and i8 %own, 3
           ret i8 7
         pad:
           %caught = landingpad i8 cleanup
           resume i8 %caught
         }
         define void @f() {
           %seven = call i8 @seven()
           ret void
         }",
        expect!["%low=0..3 %seven=7"],
    );
}

#[test]
fn funclets_and_computed_jumps_may_take_every_successor() {
    check_dead(
        r#"declare void @use(i8)
         define void @f(i8 %in_handler, i8 %after_jump, i8 %after_asm, ptr %target) personality ptr null {
         entry:
           invoke void @use(i8 0) to label %jump unwind label %dispatch
         dispatch:
           %switch = catchswitch within none [label %handler] unwind to caller
         handler:
           %pad = catchpad within %switch []
           call void @use(i8 %in_handler) [ "funclet"(token %pad) ]
           catchret from %pad to label %jump
         jump:
           indirectbr ptr %target, [label %asm]
         asm:
           call void @use(i8 %after_jump)
           callbr void asm "", "!i"() to label %end [label %other]
         other:
           call void @use(i8 %after_asm)
           br label %end
         orphan:
           %lost = add i8 1, 1
           br label %end
         end:
           ret void
         }"#,
        expect!["%lost(unreachable)"],
    );
}

#[test]
fn assumptions_are_inherited_through_groups() {
    let dataflow = valid(
        r#"define internal void @inner(i8 %x) "llvm.assume"="own" { ret void }
         define void @f() #0 {
           call void @inner(i8 0) "llvm.assume"="site"
           ret void
         }
         define void @g() #0 {
           call void @inner(i8 0)
           ret void
         }
         attributes #0 = { "llvm.assume"="a,b" }"#,
    );
    let (inner, _) = named(dataflow.document(), "%x");
    assert_eq!(Vec::from_iter(dataflow.assumptions().of_body(inner)), ["a", "b", "own"]);
}
