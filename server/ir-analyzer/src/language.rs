//! Which language a file is read as.

use std::path::Path;

use ir_analyzer_ir::formats::HEAD_BYTES;
use ir_analyzer_ir::{Document, Language};
use ir_analyzer_llvm::Llvm;
use ir_analyzer_mlir::Mlir;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LanguageId {
    Mlir,
    Llvm,
}

impl LanguageId {
    const ALL: [LanguageId; 2] = [LanguageId::Mlir, LanguageId::Llvm];

    /// The extension decides, and for any other name the text. What is not clearly LLVM IR is MLIR.
    pub fn of_file(path: &Path, text: &str) -> LanguageId {
        let by_text = || {
            let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
            if Llvm.recognizes(head) { LanguageId::Llvm } else { LanguageId::Mlir }
        };
        LanguageId::of_text_file(path).or_else(|| LanguageId::of_binary_file(path)).unwrap_or_else(by_text)
    }

    pub fn of_text_file(path: &Path) -> Option<LanguageId> {
        LanguageId::ALL.into_iter().find(|id| id.extensions().iter().any(|known| has_extension(path, known)))
    }

    pub fn of_binary_file(path: &Path) -> Option<LanguageId> {
        LanguageId::ALL.into_iter().find(|id| has_extension(path, id.binary_extension()))
    }

    /// Those that a log's dumps are tried in. LLVM's header says more than the same line does in an old version of MLIR.
    pub fn in_logs(only: Option<LanguageId>) -> Vec<&'static dyn Language> {
        let ids = [LanguageId::Llvm, LanguageId::Mlir].into_iter();
        ids.filter(|&id| only.is_none_or(|only| only == id)).map(LanguageId::language).collect()
    }

    pub fn of_document(document: &Document) -> LanguageId {
        let found = LanguageId::ALL.into_iter().find(|id| id.language().id() == document.language().id());
        found.expect("every language has an id")
    }

    pub fn language(self) -> &'static dyn Language {
        match self {
            LanguageId::Mlir => &Mlir,
            LanguageId::Llvm => &Llvm,
        }
    }

    /// Those of its text files, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            LanguageId::Mlir => &["mlir", "ttir", "ttgir", "fir"],
            LanguageId::Llvm => &["ll", "llir"],
        }
    }

    fn binary_extension(self) -> &'static str {
        match self {
            LanguageId::Mlir => "mlirbc",
            LanguageId::Llvm => "bc",
        }
    }

    /// Whether a project's `.td` files can add to it.
    pub fn has_dialects(self) -> bool {
        self == LanguageId::Mlir
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}
