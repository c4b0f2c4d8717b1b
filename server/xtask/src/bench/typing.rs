//! Real typing: a new operation, key by key, with all that VS Code asks for after each key.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::client::{Client, Errors, Place};
use super::editing::open_until_idle;
use super::workloads::{KNOB, Workload};
use super::{Plan, mlir_program, report};

/// Every workload has `%n` in scope at its probe.
const TYPED: &str = "%typed = arith.addi %n, %n : i32";

/// One key, once the server has been sent its edit.
struct Key {
    cursor: Place,
    starts_word: bool,
    errors: Errors,
}

pub fn run(plan: &Plan) -> Result<()> {
    let (peer, mut rows) = (mlir_program("mlir-lsp-server"), Vec::new());
    for workload in &plan.workloads {
        let name = workload.shape.name();
        eprintln!("Typing in {name}");
        let mut client = open_like_vs_code(&plan.server, &workload.path, workload.text.clone())?;
        let ours = with_requests(&mut client, probe(workload)?, TYPED).context(name.clone())?;
        drop(client);
        let theirs = peer.as_ref().map(|peer| edits_alone(peer, workload)).transpose().context(name.clone())?;
        let [our_mean, their_mean, ratio] = report::compared(mean(&ours), theirs.as_deref().map(mean), report::time);
        rows.push(vec![name, our_mean, report::time(ours.into_iter().fold(0.0, f64::max)), their_mean, ratio]);
    }
    report::print(&["Workload", "CPU per key", "Worst key", "mlir-lsp-server, per key", "Ratio"], &rows);
    Ok(())
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn edits_alone(program: &Path, workload: &Workload) -> Result<Vec<f64>> {
    let (mut client, _) = open_until_idle(program, workload)?;
    type_operation(&mut client, probe(workload)?, TYPED, |client, key| client.diagnostics(key.errors).map(drop))
}

fn probe(workload: &Workload) -> Result<Place> {
    Ok(Place::after(&workload.text, KNOB)?.left(KNOB.len()))
}

pub fn open_like_vs_code(program: &Path, path: &Path, text: String) -> Result<Client> {
    let mut client = Client::start_with(like_vs_code(), program, path, text)?;
    client.send(&client.opening())?;
    Ok(client)
}

pub fn with_requests(client: &mut Client, start: Place, line: &str) -> Result<Vec<f64>> {
    let mut tokens = Value::Null;
    type_operation(client, start, line, |client, key| ask_like_vs_code(client, key, &mut tokens))
}

/// The CPU seconds of each key of `line`, on a new line above the statement at `start`. Making that line is not counted.
fn type_operation(
    client: &mut Client,
    start: Place,
    line: &str,
    mut follow: impl FnMut(&mut Client, Key) -> Result<()>,
) -> Result<Vec<f64>> {
    let new_line = client.edit(start, 0, "\n    ");
    client.send(&new_line)?;
    follow(client, Key { cursor: start, starts_word: false, errors: Errors::None })?;

    let (mut used, mut costs) = (client.process.cpu_once_idle()?, Vec::new());
    for (column, character) in line.char_indices() {
        let edit = client.edit(start.right(column), 0, &character.to_string());
        client.send(&edit)?;
        let errors = match column + 1 {
            1 => Errors::Anywhere,
            typed if typed == line.len() => Errors::None,
            _ => Errors::Unknown,
        };
        let starts_word = character == '%' || (character.is_alphabetic() && line[..column].ends_with([' ', '.']));
        follow(client, Key { cursor: start.right(column + 1), starts_word, errors })?;
        let before = std::mem::replace(&mut used, client.process.cpu_once_idle()?);
        costs.push(used - before);
    }
    Ok(costs)
}

/// Those of VS Code's capabilities that change what a key costs.
fn like_vs_code() -> Value {
    json!({
        "textDocument": {
            "diagnostic": {},
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1, 2] } },
            "completion": { "completionItem": { "snippetSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "foldingRange": { "lineFoldingOnly": true, "rangeLimit": 5000 },
            "codeAction": {
                "codeActionLiteralSupport": {},
                "dataSupport": true,
                "resolveSupport": { "properties": ["edit"] },
            },
        },
    })
}

/// Each request waits for the answer before it, so none is merged or cancelled. `tokens` is the id of the last semantic tokens.
fn ask_like_vs_code(client: &mut Client, key: Key, tokens: &mut Value) -> Result<()> {
    let (at, screen) = (client.params(key.cursor), key.cursor.screen());
    let (file, cursor) = (&at["textDocument"], &at["position"]);
    let mut ask = |method: &str, params| client.request(method, params).map(|(_, result)| result);

    let report = ask("textDocument/diagnostic", json!({ "textDocument": file }))?;
    key.errors.check(report["items"].as_array().context("the report has no items")?)?;
    let method =
        if tokens.is_null() { "textDocument/semanticTokens/full" } else { "textDocument/semanticTokens/full/delta" };
    *tokens = ask(method, json!({ "textDocument": file, "previousResultId": tokens }))?["resultId"].take();
    for method in ["textDocument/foldingRange", "textDocument/documentLink", "textDocument/documentSymbol"] {
        ask(method, json!({ "textDocument": file }))?;
    }

    let [start, end] = [screen.start, screen.end].map(|line| json!({ "line": line, "character": 0 }));
    ask("textDocument/inlayHint", json!({ "textDocument": file, "range": { "start": start, "end": end } }))?;
    let lenses = ask("textDocument/codeLens", json!({ "textDocument": file }))?;
    let is_shown =
        |lens: &&Value| lens["range"]["start"]["line"].as_u64().is_some_and(|line| screen.contains(&(line as usize)));
    for lens in lenses.as_array().into_iter().flatten().filter(is_shown).filter(|lens| lens["command"].is_null()) {
        ask("codeLens/resolve", lens.clone())?;
    }

    let (range, context) = (json!({ "start": cursor, "end": cursor }), json!({ "diagnostics": [], "triggerKind": 2 }));
    ask("textDocument/codeAction", json!({ "textDocument": file, "range": range, "context": context }))?;
    ask("textDocument/documentHighlight", at.clone())?;
    ask("workspace/executeCommand", json!({ "command": "ir-analyzer.liveRange", "arguments": [at] }))?;
    if key.starts_word {
        ask("textDocument/completion", at.clone())?;
    }
    Ok(())
}
