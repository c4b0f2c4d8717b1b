//! `workspace/executeCommand`. A new command is one row, and takes one argument.

use futures::FutureExt;
use futures::future::BoxFuture;
use ir_analyzer_analysis::slice::Direction::{Backward, Forward};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::ExecuteCommandParams;

use super::inspect::{dumps, locations, memory, pressure};
use super::opt::{bytecode, pipeline};
use super::slices::offers;
use super::{actions, elided, graphs, logs, opt, slices};
use crate::server::Server;
use crate::server::protocol::errors::parameters;
use crate::transport::Json;

type Reply = Result<Json>;
type Handler = fn(&Server, Value) -> BoxFuture<Reply>;

/// A command that an action or a lens names has a constant there.
const COMMANDS: &[(&str, Handler)] = &[
    (actions::APPLY, |server, json| run(server, json, actions::apply)),
    ("ir-analyzer.slice", |server, json| run(server, json, slices::locations)),
    ("ir-analyzer.sliceSummary", |server, json| run(server, json, slices::summary)),
    ("ir-analyzer.extractSlice", |server, json| run(server, json, slices::extract)),
    (offers::SHOW_MODULE, |server, json| run(server, json, offers::show_module)),
    (offers::LIST_BACKWARD, |server, json| run(server, json, |server, at| offers::show_list(server, at, Backward))),
    (offers::LIST_FORWARD, |server, json| run(server, json, |server, at| offers::show_list(server, at, Forward))),
    ("ir-analyzer.controlFlowGraph", |server, json| run(server, json, graphs::control_flow)),
    ("ir-analyzer.sliceGraph", |server, json| run(server, json, graphs::slice)),
    ("ir-analyzer.dumpDiff", |server, json| run(server, json, dumps::diff)),
    (dumps::SHOW_DIFF, |server, json| run(server, json, dumps::show_diff)),
    ("ir-analyzer.stepDump", |server, json| run(server, json, dumps::step)),
    ("ir-analyzer.recognizeLog", |server, json| run(server, json, logs::recognize)),
    ("ir-analyzer.logSummary", |server, json| run(server, json, logs::list::summary)),
    ("ir-analyzer.logPasses", |server, json| run(server, json, logs::list::passes)),
    ("ir-analyzer.logStep", |server, json| run(server, json, logs::list::step)),
    ("ir-analyzer.logDump", |server, json| run(server, json, logs::dumps::text)),
    ("ir-analyzer.logDiff", |server, json| run(server, json, logs::dumps::diff)),
    ("ir-analyzer.logPlace", |server, json| run(server, json, logs::dumps::place)),
    ("ir-analyzer.logTest", |server, json| run(server, json, logs::dumps::test)),
    ("ir-analyzer.logHistory", |server, json| run(server, json, logs::history::history)),
    ("ir-analyzer.logFirstWithText", |server, json| run(server, json, logs::search::with_text)),
    ("ir-analyzer.logFirstWithError", |server, json| run(server, json, logs::search::with_error)),
    ("ir-analyzer.sameSourceLine", |server, json| run(server, json, locations::same_line)),
    ("ir-analyzer.findSource", |server, json| run(server, json, |_, wanted| locations::find_source(wanted))),
    ("ir-analyzer.noise", |server, json| run(server, json, locations::noise)),
    ("ir-analyzer.liveRange", |server, json| run(server, json, pressure::live_range)),
    ("ir-analyzer.memory", |server, json| run(server, json, memory::memory)),
    ("ir-analyzer.reveal", |server, json| run(server, json, pressure::reveal)),
    (pressure::REVEAL_PEAK, |server, json| run(server, json, pressure::reveal)),
    ("ir-analyzer.findTool", |server, json| run(server, json, opt::find)),
    ("ir-analyzer.pipelineResult", |server, json| run(server, json, pipeline::result)),
    (pipeline::SHOW, |server, json| run(server, json, pipeline::show)),
    ("ir-analyzer.readBytecode", |server, json| run(server, json, bytecode::read)),
    ("ir-analyzer.writeBytecode", |server, json| run(server, json, bytecode::write)),
    ("ir-analyzer.elidedText", |server, json| run(server, json, |_, file| elided::text(file))),
];

pub fn names() -> Vec<String> {
    COMMANDS.iter().map(|&(name, _)| name.to_owned()).collect()
}

pub async fn execute(server: &Server, params: ExecuteCommandParams) -> Reply {
    let found = COMMANDS.iter().find(|(name, _)| *name == params.command);
    let (_, handler) = found.ok_or_else(|| Error::invalid_params(format!("there is no command {}", params.command)))?;
    handler(server, params.arguments.into_iter().next().unwrap_or_default()).await
}

fn run<'a, A: DeserializeOwned + Send, F: Future<Output = Reply> + Send>(
    server: &'a Server,
    argument: Value,
    handler: impl FnOnce(&'a Server, A) -> F + Send + 'a,
) -> BoxFuture<'a, Reply> {
    async move { handler(server, parameters(argument)?).await }.boxed()
}
