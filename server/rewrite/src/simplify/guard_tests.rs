//! Shows that Simplify needs no second try: each round is right the first time.

use std::path::{Path, PathBuf};

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::Document;

use super::{Extent, MAX_ROUNDS, Plan, Request, Steps, damage, restrict, steps_for_sound_sections};
use crate::edit::TextEdit;

pub(super) fn guard_fires(mut document: Document) -> bool {
    let request = Request { steps: Steps::all(), extent: Extent::Everything };
    let mut text = document.text().to_string();
    let mut allowed = steps_for_sound_sections(&document);
    for _ in 0..MAX_ROUNDS {
        let edits = Plan::new(&Dataflow::of(&document), &request, &allowed).edits();
        if edits.is_empty() {
            break;
        }
        text = TextEdit::apply_all(&text, &edits);
        let next = document.with_text(&text);
        if restrict(&mut allowed, &damage(&document), &damage(&next)) {
            return true;
        }
        document = next;
    }
    false
}

fn parsed(path: &Path) -> Document {
    let parse =
        if path.extension().is_some_and(|it| it == "ll") { ir_analyzer_llvm::parse } else { ir_analyzer_mlir::parse };
    parse(&String::from_utf8_lossy(&std::fs::read(path).unwrap()))
}

/// On the files under `IR_ANALYZER_CORPUS`, or else on the examples.
#[test]
fn the_guard_never_fires() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let folder = std::env::var_os("IR_ANALYZER_CORPUS").unwrap_or(examples.into());
    let paths = ignore::Walk::new(folder).map(|entry| entry.unwrap().into_path());
    let is_ir = |path: &PathBuf| {
        path.extension().is_some_and(|it| ["mlir", "ttir", "ttgir", "ll"].iter().any(|end| it == *end))
    };
    let paths: Vec<PathBuf> = paths.filter(is_ir).collect();
    assert!(!paths.is_empty());
    let fired: Vec<_> = paths.iter().filter(|path| guard_fires(parsed(path))).collect();
    assert!(fired.is_empty(), "{fired:#?}");
}
