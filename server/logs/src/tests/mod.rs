//! A log in, a list or a patch out. A line `== After CSE` stands for the header of a dump.

mod diffs;
mod llvm;
mod mlir;
mod saved_forms;

use std::ops::ControlFlow;
use std::sync::Arc;

use expect_test::Expect;
use ir_analyzer_dialects::Registry;
use ir_analyzer_llvm::Llvm;
use ir_analyzer_mlir::Mlir;

use crate::{Log, PassEntry};

/// LLVM's headers are those that say what the pass ran on.
pub(crate) fn with_headers(text: &str) -> String {
    let line = |line: &str| match line.strip_prefix("== ") {
        Some(title) if title.contains(" on ") => format!("; *** IR Dump {title} ***\n"),
        Some(title) => format!("// -----// IR Dump {title} //----- //\n"),
        None => format!("{line}\n"),
    };
    text.trim_start().lines().map(line).collect()
}

pub(crate) fn read(text: impl AsRef<[u8]>) -> Log {
    let source = Arc::new(text.as_ref().to_vec());
    Log::read(source, &[&Llvm, &Mlir], Registry::builtin(), &mut |_| ControlFlow::Continue(())).unwrap()
}

/// Each row has the line, the pass, what it did, and how the dump differs from which earlier one.
fn list(log: &Log, function: Option<&str>) -> String {
    let row = |entry: PassEntry| {
        let dump = &log[entry.dump];
        let previous = entry.previous.map(|it| format!(", {:?} since {}", entry.since_previous, log[it].line));
        format!("{} {}: {}{}\n", dump.line, dump.pass.title(), log.summary(&entry), previous.unwrap_or_default())
    };
    log.passes(function.map(|name| log.symbols_named(name)[0])).map(row).collect()
}

#[track_caller]
fn check(text: &str, function: Option<&str>, expected: Expect) {
    expected.assert_eq(&list(&read(with_headers(text)), function));
}
