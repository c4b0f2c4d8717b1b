//! `workspace/executeCommand`. Each command takes one argument.

use ir_analyzer_analysis::slice::{Direction, Mode, NameFilter, SliceOptions};
use ir_analyzer_ide::slice_at;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{ExecuteCommandParams, Position, TextDocumentIdentifier};

use super::{Server, actions, answer, elided, extract, graphs, opt, parameters, slice_list};

const SLICE: &str = "ir-analyzer.slice";
/// For clients that take code actions only as commands.
pub const APPLY_ACTION: &str = "ir-analyzer.applyAction";
pub const ALL: &[&str] = &[
    opt::PIPELINE_RESULT,
    opt::SHOW_PIPELINE,
    opt::READ_BYTECODE,
    opt::WRITE_BYTECODE,
    elided::TEXT,
    slice_list::BACKWARD,
    slice_list::FORWARD,
    SLICE,
    extract::TEXT,
    extract::SHOW,
    APPLY_ACTION,
    graphs::CONTROL_FLOW,
    graphs::SLICE,
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SliceArgument {
    text_document: TextDocumentIdentifier,
    position: Position,
    #[serde(with = "DirectionName")]
    direction: Direction,
    #[serde(default, with = "ModeName")]
    mode: Mode,
    #[serde(default)]
    filter: Vec<String>,
    include_root: Option<bool>,
    #[serde(default)]
    skip_block_arguments: bool,
    #[serde(default)]
    skip_captured: bool,
    #[serde(default)]
    stay_in_function: bool,
}

#[derive(Deserialize)]
#[serde(remote = "Direction", rename_all = "kebab-case")]
enum DirectionName {
    Forward,
    Backward,
}

#[derive(Deserialize)]
#[serde(remote = "Mode", rename_all = "kebab-case")]
enum ModeName {
    Dependence,
    UseDef,
}

pub async fn execute(server: &Server, params: ExecuteCommandParams) -> Result<Option<Value>> {
    let argument = params.arguments.into_iter().next().unwrap_or_default();
    match params.command.as_str() {
        SLICE => slice(server, parameters(argument)?).await,
        extract::TEXT => Ok(Some(extract::text(server, parameters(argument)?).await?.into())),
        extract::SHOW => extract::show(server, parameters(argument)?).await,
        opt::PIPELINE_RESULT => Ok(Some(serde_json::json!(opt::pipeline_result(server, parameters(argument)?).await?))),
        opt::SHOW_PIPELINE => opt::show_pipeline(server, parameters(argument)?).await,
        opt::READ_BYTECODE => opt::read_bytecode(server, parameters(argument)?).await,
        opt::WRITE_BYTECODE => opt::write_bytecode(server, parameters(argument)?).await,
        elided::TEXT => elided::text(parameters(argument)?).await,
        slice_list::BACKWARD => slice_list::show(server, parameters(argument)?, Direction::Backward).await,
        slice_list::FORWARD => slice_list::show(server, parameters(argument)?, Direction::Forward).await,
        APPLY_ACTION => apply_action(server, parameters(argument)?).await,
        graphs::CONTROL_FLOW => graphs::control_flow(server, parameters(argument)?).await,
        graphs::SLICE => graphs::slice(server, parameters(argument.clone())?, options(&parameters(argument)?)).await,
        other => super::inspect::execute(server, other, argument).await,
    }
}

fn options(argument: &SliceArgument) -> SliceOptions {
    SliceOptions {
        direction: argument.direction,
        mode: argument.mode,
        include_root: argument.include_root.unwrap_or(true),
        filter: NameFilter::new(&argument.filter),
        skip_block_arguments: argument.skip_block_arguments,
        skip_captured: argument.skip_captured,
        stay_in_function: argument.stay_in_function,
    }
}

async fn slice(server: &Server, argument: SliceArgument) -> Result<Option<Value>> {
    let options = options(&argument);
    let SliceArgument { text_document: TextDocumentIdentifier { uri }, position, .. } = argument;
    let Some((revision, offset)) = server.locate(&uri, position) else { return Ok(None) };
    let document = revision.document().await?;
    answer(move || revision.positions().locations(&uri, slice_at(&document, offset, &options).unwrap_or_default()))
        .await
}

async fn apply_action(server: &Server, ticket: actions::Ticket) -> Result<Option<Value>> {
    let (edit, client) = (actions::redeem(server, ticket).await?, server.client.clone());
    // If this handler were cancelled while it awaited the client, the client's reply would panic tower-lsp.
    tokio::spawn(async move { client.apply_edit(edit).await });
    Ok(None)
}
