//! Converts a `.mlirbc` file to text, and back.

use std::io::Write;

use anyhow::Context as _;
use atomic_write_file::AtomicWriteFile;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{TextDocumentIdentifier, Url};

use super::with_tool;
use crate::server::Server;
use crate::server::uri::file_path;

#[derive(Deserialize)]
pub struct BytecodeArgument {
    uri: Url,
    text: String,
}

pub async fn read(server: &Server, file: TextDocumentIdentifier) -> Result<Option<Value>> {
    let path = file_path(&file.uri).ok_or_else(|| Error::invalid_params("expected a file"))?;
    let text = with_tool(server, &file.uri, move |opt| {
        opt.read_bytecode(&std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?)
    });
    Ok(Some(text.await?.into()))
}

/// The file is replaced whole or not at all.
pub async fn write(server: &Server, BytecodeArgument { uri, text }: BytecodeArgument) -> Result<Option<Value>> {
    let path = file_path(&uri).filter(|path| path.extension().is_some_and(|it| it == "mlirbc"));
    let path = path.ok_or_else(|| Error::invalid_params("expected a file whose name ends in .mlirbc"))?;
    with_tool(server, &uri, move |opt| {
        let bytes = opt.write_bytecode(&text)?;
        // A link stays a link.
        let mut file = AtomicWriteFile::open(std::fs::canonicalize(&path).unwrap_or(path))?;
        file.write_all(&bytes)?;
        file.commit()?;
        Ok(None)
    })
    .await
}
