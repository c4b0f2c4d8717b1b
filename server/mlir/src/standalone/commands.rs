//! The command that runs one pass on the kind of operation that it ran on.

use ir_analyzer_ir::log::Pass;

use super::MODULE;

/// A log does not name the program that wrote it, but its dialects and flags tell the project.
struct Project {
    tool: &'static str,
    /// A word in the flags of its passes.
    word: &'static str,
    dialects: &'static [&'static str],
}

const PROJECTS: [Project; 4] = [
    Project { tool: "iree-opt", word: "iree", dialects: &["util", "flow", "stream", "hal", "vm", "iree_codegen"] },
    Project { tool: "triton-opt", word: "triton", dialects: &["tt", "ttg"] },
    Project { tool: "torch-mlir-opt", word: "torch", dialects: &["torch"] },
    Project { tool: "circt-opt", word: "firrtl", dialects: &["firrtl", "hw"] },
];

/// How the flag ends of a pass that only runs others, which its header does not list.
const ADAPTOR: &str = "pipeline-adaptor";

pub(super) fn running(pass: &Pass, nesting: &[&str], code: &str) -> Option<Vec<String>> {
    let flag = pass.flag.as_deref().filter(|flag| !flag.ends_with(ADAPTOR))?;
    let options = pass.options.as_ref().map(|options| format!("{{{options}}}")).unwrap_or_default();
    // The tool puts a module around anything else.
    let outermost = (nesting.first() != Some(&MODULE)).then_some(&MODULE);
    let around = Vec::from_iter(outermost.into_iter().chain(nesting).map(|operation| format!("{operation}(")));
    let pipeline = format!("--pass-pipeline={}{flag}{options}{}", around.concat(), ")".repeat(around.len()));
    let is_its_own =
        |project: &&Project| flag.contains(project.word) || project.dialects.iter().any(|it| uses(code, it));
    let tool = PROJECTS.iter().find(is_its_own).map_or("mlir-opt", |project| project.tool);
    Some(vec![tool.to_owned(), pipeline])
}

/// Whether an operation, a type or an attribute of `dialect` stands in `code`.
fn uses(code: &str, dialect: &str) -> bool {
    code.match_indices(&format!("{dialect}.")).any(|(start, _)| {
        let before = &code[..start];
        before.ends_with([' ', '#', '!']) || before.ends_with("  \"") || before.ends_with("= \"")
    })
}
