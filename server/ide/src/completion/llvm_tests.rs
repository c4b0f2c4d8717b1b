use expect_test::expect;

use super::*;
use crate::fixture::llvm_with_cursor;

fn in_function(line: &str) -> String {
    format!(
        "%Pair = type {{ i8, i8 }}\n@count = global i32 0\ndeclare i8 @\"the end\"(float, i64, ...)\n\
         define i32 @f(i32 %n, float %x, ptr %p) {{\n  %m = add i32 %n, 1\n  br label %body\nbody:\n  {line}\n  \
         br label %exit\nexit:\n  %later = add i32 %n, 2\n  ret i32 %n\n}}\nattributes #3 = {{ cold }}\n"
    )
}

fn labels(text: &str) -> String {
    let (document, offset) = llvm_with_cursor(text);
    Vec::from_iter(complete(&document, offset).items.into_iter().take(5).map(|item| item.label)).join(" ")
}

#[test]
fn the_place_in_an_instruction_picks_the_list() {
    let lines = [
        "%r = sh$0",
        "%r$0",
        "%r = add $0",
        "%r = add ns$0",
        "%r = add nsw i32 %$0",
        "%r = fadd float %x, %$0",
        "%r = icmp s$0",
        "%r = zext i32 %n $0",
        "%r = zext i32 %n to i6$0",
        "%r = load %$0",
        "%r = load i32, ptr $0",
        "%r = load i32, ptr %p, $0",
        "%r = load i32, ptr %p, !tb$0",
        "%r = getelementptr [4 x %$0",
        "%r = getelementptr %Pair, ptr %p, i32 0, i32 %$0",
        "store <2 x i8> $0",
        "br i1 true, label %$0",
        "%r = phi i32 [ %$0",
        "%r = phi i32 [ 0, %$0",
        "tail call i8 @\"th$0",
        "call i32 @llvm.smax$0",
        "call i8 @\"the end\"(float %x, $0",
        "call i8 @\"the end\"(float noundef %$0",
        "call i8 @\"the end\"(float noun$0",
        "call i8 @f() #$0",
        "call i8 @f() nounw$0",
        "%r = add i32 1$0",
        "; %$0",
        "call void asm \"%$0",
    ];
    expect![[r#"
        %r = sh$0 => shl lshr ashr shufflevector switch
        %r$0 => 
        %r = add $0 => i32 i64 ptr i1 i8
        %r = add ns$0 => nsw
        %r = add nsw i32 %$0 => %m %n %p %x
        %r = fadd float %x, %$0 => %x %m %p %n
        %r = icmp s$0 => slt sle sgt sge samesign
        %r = zext i32 %n $0 => to
        %r = zext i32 %n to i6$0 => i64 i16
        %r = load %$0 => %Pair
        %r = load i32, ptr $0 => %p %m %x %n null
        %r = load i32, ptr %p, $0 => align
        %r = load i32, ptr %p, !tb$0 => !tbaa !unpredictable
        %r = getelementptr [4 x %$0 => %Pair
        %r = getelementptr %Pair, ptr %p, i32 0, i32 %$0 => %m %n %p %x
        store <2 x i8> $0 => %m %p %x %n poison
        br i1 true, label %$0 => %body %exit
        %r = phi i32 [ %$0 => %later %m %n %r %p
        %r = phi i32 [ 0, %$0 => %0
        tail call i8 @"th$0 => @"the end"
        call i32 @llvm.smax$0 => @llvm.smax @llvm.vp.smax @llvm.vp.reduce.smax @llvm.vector.reduce.smax @llvm.experimental.constrained.maxnum
        call i8 @"the end"(float %x, $0 => i64 i32 ptr i1 i8
        call i8 @"the end"(float noundef %$0 => %x %m %p %n
        call i8 @"the end"(float noun$0 => noundef
        call i8 @f() #$0 => #3
        call i8 @f() nounw$0 => nounwind
        %r = add i32 1$0 => 
        ; %$0 => 
        call void asm "%$0 => 
    "#]]
        .assert_eq(&String::from_iter(lines.map(|line| format!("{line} => {}\n", labels(&in_function(line))))));
}

#[test]
fn the_top_level_has_its_own_words() {
    let lines = ["de$0", "define inter$0", "declare void @llvm.memse$0", "@g = con$0", "attributes #0 = { willr$0"];
    expect![[r#"
        de$0 => define declare
        define inter$0 => internal
        declare void @llvm.memse$0 => @llvm.memset @llvm.memset.inline @llvm.masked.compressstore @llvm.experimental.memset.pattern @llvm.memset.element.unordered.atomic
        @g = con$0 => constant common
        attributes #0 = { willr$0 => willreturn
    "#]].assert_eq(&String::from_iter(lines.map(|line| format!("{line} => {}\n", labels(line)))));
}

#[test]
fn signature_help_marks_the_operand() {
    let marked = |line: &str| {
        let (document, offset) = llvm_with_cursor(&in_function(line));
        let Some(SignatureHelp { mut label, parameters, active }) = signature_help(&document, offset) else {
            return "nothing\n".to_owned();
        };
        if let Some(range) = active.map(|index| parameters[index].0.clone()) {
            label.replace_range(range.clone(), &format!("«{}»", &label[range]));
        }
        label + "\n"
    };
    let lines = [
        "store <2 x i8> <i8 1, i8 2>, $0",
        "%r = getelementptr i8, ptr %p, i64 1, i64 2, $0",
        "call i8 @\"the end\"(float 1.0, $0",
        "call i8 @\"the end\"(float 1.0, i64 1, i8 2, i8 $0",
        "%r = add i32 1, 2, $0",
        "unreachable $0",
    ];
    expect![[r#"
        store [atomic] [volatile] <type> <value>, «ptr <address> [ordering]», [align <bytes>]
        getelementptr [inbounds] [nuw] <type>, ptr <base>, «<type> <index>...»
        i8 @"the end"(float, «i64», ...)
        i8 @"the end"(float, i64, «...»)
        add [nuw] [nsw] <type> <left>, <right>
        nothing
    "#]]
    .assert_eq(&String::from_iter(lines.map(marked)));
}
