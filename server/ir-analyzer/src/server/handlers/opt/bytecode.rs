//! Converts a `.mlirbc` or `.bc` file to text, and back.

use anyhow::Context as _;
use serde::Deserialize;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{TextDocumentIdentifier, Url};

use super::with_tool;
use crate::language::LanguageId;
use crate::replace;
use crate::server::Server;
use crate::server::protocol::uri::file_path;
use crate::transport::Json;

#[derive(Deserialize)]
pub struct BytecodeArgument {
    uri: Url,
    text: String,
    /// The name of the file that the text is from, for its locations.
    source: Option<String>,
}

pub async fn read(server: &Server, file: TextDocumentIdentifier) -> Result<Json> {
    let path = file_path(&file.uri).ok_or_else(|| Error::invalid_params("expected a file"))?;
    let text = with_tool(server, &file.uri, server.language_of(&file.uri), move |opt| {
        opt.read_bytecode(&std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?)
    });
    Ok(Json::of(&text.await?))
}

pub async fn write(server: &Server, BytecodeArgument { uri, text, source }: BytecodeArgument) -> Result<Json> {
    let target = file_path(&uri).and_then(|path| Some((LanguageId::of_binary_file(&path)?, path)));
    let (language, path) =
        target.ok_or_else(|| Error::invalid_params("expected a file whose name ends in .mlirbc or .bc"))?;
    with_tool(server, &uri, language, move |opt| {
        let source =
            source.unwrap_or_else(|| path.with_extension(language.extensions()[0]).to_string_lossy().into_owned());
        let bytes = opt.write_bytecode(&text, &source)?;
        replace::save(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Json::null())
    })
    .await
}
