//! LLVM IR in, text out.

mod dumps;
mod errors;
mod incremental;
mod limits;
mod linking;
mod recovery;
mod versions;

use std::fmt::Write;

use expect_test::Expect;
use ir_analyzer_ir::{BodyRef, Document};
use ir_analyzer_llvm::parse;

fn errors(document: &Document) -> String {
    let line = |error: ir_analyzer_ir::Diagnostic| {
        let line = document.text().byte_to_line(error.span.start as usize) + 1;
        format!("{line} `{}` {}: {}\n", document.slice(error.span), error.code.name(), error.message)
    };
    document.diagnostics().into_iter().map(line).collect()
}

/// The blocks of each function, with what their instructions take and give.
fn outline(document: &Document) -> String {
    let mut text = String::new();
    document.bodies().filter(|body| body.owner().is_some()).for_each(|body| outline_function(body, &mut text));
    text + &errors(document)
}

fn outline_function(body: BodyRef, text: &mut String) {
    let typed = |value: ir_analyzer_ir::Value| {
        format!("{} {}", body.interner().print_type(body[value].ty), body.value_name(value))
    };
    for block in body.blocks() {
        let arguments: Vec<_> = body.arguments(block).map(typed).collect();
        writeln!(text, "{}({})", body.block_name(block).unwrap_or_default(), arguments.join(", ")).unwrap();
        for op in body.operations_of(block).filter(|&op| !body[op].is_implied) {
            let operands = body.operands(op).map(|it| body.used_value(it).map_or("?".to_owned(), typed));
            let targets = body.successors(op).map(|it| it.and_then(|it| body.block_name(it)).unwrap_or("?".to_owned()));
            let results = body.results(op).map(|result| format!("-> {}", typed(result)));
            let words: Vec<_> = operands.chain(targets).chain(results).collect();
            writeln!(text, "  {}", format!("{} {}", body.operation_name(op), words.join(", ")).trim_end()).unwrap();
        }
    }
}

#[track_caller]
fn check_outline(text: &str, expected: Expect) {
    expected.assert_eq(&outline(&parse(text)));
}

#[track_caller]
fn check_errors(text: &str, expected: Expect) {
    expected.assert_eq(&errors(&parse(text)));
}

#[track_caller]
fn check_clean(text: &str) {
    assert_eq!(errors(&parse(text)), "");
}

/// The errors of each statement, when it stands alone in a function.
#[track_caller]
fn check_each(statements: &[&str], expected: Expect) {
    let in_function = |statement: &&str| {
        let header = "%pair = type { i32, ptr }\ndefine void @f(i32 %n, float %x, ptr %p, %pair %s, <2 x i32> %v) {";
        errors(&parse(&format!("{header}\n  {statement}\n  ret void\n}}\n")))
    };
    expected.assert_eq(&statements.iter().map(in_function).collect::<String>());
}
