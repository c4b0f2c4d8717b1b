//! The command that runs one pass on the kind of operation that it ran on.

use ir_analyzer_ir::log::Pass;

use super::MODULE;

/// How the flags or the operations of a project start, and its tool. A log does not name the program that wrote it.
const TOOLS: [(&[&str], &str); 4] = [
    (&["iree-", "util.", "flow.", "stream.", "hal.", "vm."], "iree-opt"),
    (&["triton", "convert-triton", "tt."], "triton-opt"),
    (&["torch-", "convert-torch"], "torch-mlir-opt"),
    (&["firrtl", "hw.", "hw-"], "circt-opt"),
];

pub(super) fn running(pass: &Pass, nesting: &[&str]) -> Option<Vec<String>> {
    let flag = pass.flag.as_deref()?;
    let options = pass.options.as_ref().map(|options| format!("{{{options}}}")).unwrap_or_default();
    // The tool puts a module around anything else.
    let outermost = (nesting.first() != Some(&MODULE)).then_some(&MODULE);
    let around = Vec::from_iter(outermost.into_iter().chain(nesting).map(|operation| format!("{operation}(")));
    let pipeline = format!("--pass-pipeline={}{flag}{options}{}", around.concat(), ")".repeat(around.len()));
    let is_its_own =
        |starts: &[&str]| nesting.iter().chain([&flag]).any(|name| starts.iter().any(|it| name.starts_with(it)));
    let tool = TOOLS.iter().find(|(starts, _)| is_its_own(starts)).map_or("mlir-opt", |&(_, tool)| tool);
    Some(vec![tool.to_owned(), pipeline])
}
