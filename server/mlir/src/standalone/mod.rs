//! Declares what a dumped operation names, and runs its pass.

mod commands;
mod declarations;

use std::fmt::Write;

use ir_analyzer_ir::Document;
use ir_analyzer_ir::lines::whole_span;
use ir_analyzer_ir::log::Pass;
use ir_analyzer_ir::standalone::{Copied, Dumped, MadeUpHolder, Notes, Standalone};
use ir_analyzer_syntax::{Span, tokens};

use crate::Mlir;
use crate::spelling::resources;

const MODULE: &str = "builtin.module";
const GPU_MODULE: &str = "gpu.module";
/// An operation, and the attribute that the module around it must have.
const MODULE_MARKS: [(&str, &str); 2] =
    [(declarations::LAUNCH, "gpu.container_module"), ("transform.named_sequence", "transform.with_named_sequence")];

impl Standalone for Mlir {
    fn declaration(&self, symbol: Dumped, user: Option<Dumped>, is_of_same_dump: bool) -> Option<Copied> {
        if !is_of_same_dump && user.is_some_and(|user| !declarations::suits(symbol, user)) {
            return None;
        }
        let needs_body = user.is_some_and(|(body, op)| body.operation_name(op) == "llvm.mlir.ifunc");
        Some(
            declarations::of_function(symbol)
                .filter(|text| !needs_body && !is_cut(text))
                .map_or(Copied::AsWritten, Copied::Rewritten),
        )
    }

    fn inferred_declaration(&self, draft: &Document, uses: &[Span]) -> Option<String> {
        declarations::inferred(draft, uses).filter(|text| !is_cut(text))
    }

    fn made_up_holders(&self, (body, op): Dumped) -> Vec<MadeUpHolder> {
        let holder = |operation, header: &str| MadeUpHolder { operation, header: header.to_owned(), trailer: "}" };
        if body.operation_name(op) == MODULE {
            return Vec::new();
        }
        let parents = body.signature(op).def.as_ref().map_or(&[][..], |def| &def.parents);
        let for_kernels =
            parents.iter().any(|it| it == GPU_MODULE).then(|| holder(GPU_MODULE, "gpu.module @kernels {"));
        [holder(MODULE, &module_header(body.document))].into_iter().chain(for_kernels).collect()
    }

    fn with_own_identities(&self, text: String, line: usize) -> String {
        if !text.contains("distinct[") {
            return text;
        }
        let (all, mut result, mut copied) = (Vec::from_iter(tokens(&text)), String::new(), 0);
        for window in all.windows(3) {
            let [keyword, bracket, number] = [0, 1, 2].map(|place| &text[window[place].span.range()]);
            if (keyword, bracket) == ("distinct", "[") {
                _ = write!(result, "{}{line}{number:0>6}", &text[copied..window[2].span.start as usize]);
                copied = window[2].span.end as usize;
            }
        }
        result + &text[copied..]
    }

    fn completed(&self, draft: &Document, own: &Document, _: &[&Document], _: &mut Notes) -> String {
        let text = draft.text().to_string();
        let resources = resources::needed_by(&text, own.body_at(whole_span(own).end));
        text + &resources
    }

    fn command(&self, pass: &Pass, nesting: &[&str], code: &str, _: &mut Notes) -> Option<Vec<String>> {
        commands::running(pass, nesting, code)
    }
}

/// A very long type is printed with an ellipsis for its end.
fn is_cut(declaration: &str) -> bool {
    declaration.contains('…')
}

/// With the attributes that the operations of `document` demand of their module.
fn module_header(document: &Document) -> String {
    let has = |name: &str| document.bodies().any(|body| body.operations().any(|op| body.operation_name(op) == name));
    let attributes = Vec::from_iter(MODULE_MARKS.into_iter().filter(|(user, _)| has(user)).map(|(_, mark)| mark));
    if attributes.is_empty() {
        "module {".to_owned()
    } else {
        format!("module attributes {{{}}} {{", attributes.join(", "))
    }
}
