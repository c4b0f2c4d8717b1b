//! Reads a file that is too large for the editor, and gives it back without its huge constants.

use anyhow::{Context, ensure};
use ir_analyzer_ir::MAX_FILE_BYTES;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::TextDocumentIdentifier;

use crate::language::LanguageId;
use crate::server::compute;
use crate::server::protocol::errors::failure;
use crate::server::protocol::uri::file_path;
use crate::source;
use crate::transport::Json;

pub async fn text(file: TextDocumentIdentifier) -> Result<Json> {
    let path = file_path(&file.uri).ok_or_else(|| Error::invalid_params("expected a file"))?;
    let elided = compute(move || {
        let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(metadata.is_file(), "not a file: {}", path.display());
        let bytes = source::read(&path)?;
        let text = source::decode(&bytes);
        // Bytes that are not UTF-8 grow as they are decoded.
        ensure!(text.len() <= MAX_FILE_BYTES, "past the limit of 2 GiB: {}", path.display());
        Ok(match LanguageId::of_file(&path, &text) {
            LanguageId::Mlir => ir_analyzer_mlir::elide_constants(&text),
            LanguageId::Llvm => ir_analyzer_llvm::elide_constants(&text),
        })
    });
    Ok(Json::of(&elided.await?.map_err(failure)?))
}
