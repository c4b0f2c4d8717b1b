//! Sends every request and command that the server has, and then those that its answers lead to.

use serde_json::{Value, json};

use crate::client::Client;

/// A list is followed up only this far.
const MAX_FOLLOWED: usize = 6;

pub struct Exchange {
    /// The method, or the name of the command.
    pub name: String,
    pub params: Value,
    pub response: Value,
}

/// `variant` picks among the options that requests take.
pub fn send(client: &mut Client, range: &Value, variant: usize) -> Vec<Exchange> {
    let mut pending = requests(client, range, variant);
    let mut done = Vec::new();
    while !pending.is_empty() {
        let ids = Vec::from_iter(pending.iter().map(|(method, params)| client.ask(method, params.clone())));
        for ((method, params), id) in std::mem::take(&mut pending).into_iter().zip(ids) {
            let response = client.response(id);
            pending.extend(follow_ups(&method, &response["result"]));
            let name = params["command"].as_str().unwrap_or(&method).to_owned();
            done.push(Exchange { name, params, response });
        }
    }
    done
}

/// Unknown fields are ignored, so one set of parameters serves nearly all.
fn requests(client: &Client, range: &Value, variant: usize) -> Vec<(String, Value)> {
    let pick = |choices: &[&'static str]| choices[variant % choices.len()];
    let params = json!({
        "textDocument": { "uri": client.uri },
        "position": range["start"],
        "positions": [range["start"], range["end"]],
        "range": range,
        "newName": pick(&["fresh", "%0", "@f", "^bb1", "a b", "", "🦀"]),
        "previousResultId": "none",
        "query": pick(&["", "f", "🦀"]),
        "options": { "tabSize": 2, "insertSpaces": true },
        "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
    });
    let methods = "hover definition references documentHighlight documentSymbol documentLink prepareRename rename \
        prepareCallHierarchy completion signatureHelp semanticTokens/full/delta semanticTokens/full \
        semanticTokens/range foldingRange selectionRange inlayHint codeLens codeAction formatting rangeFormatting \
        diagnostic";
    let methods = methods.split(' ').map(|name| format!("textDocument/{name}")).chain(["workspace/symbol".to_owned()]);
    let binary = client.uri.strip_suffix(".ll").map_or(format!("{}bc", client.uri), |stem| format!("{stem}.bc"));
    let command = |name: &str| {
        let is_step = ["ir-analyzer.stepDump", "ir-analyzer.logStep"].contains(&name);
        let argument = json!({
            "textDocument": { "uri": client.uri },
            "uri": if name.ends_with("Bytecode") { binary.clone() } else { client.uri.clone() },
            "position": range["start"],
            "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 0, "character": 0 } },
            "direction": pick(if is_step { &["next", "previous"] } else { &["forward", "backward"] }),
            "mode": pick(&["dependence", "dependence", "use-def"]),
            "unsaved": true,
            "dump": 0,
            "file": "model.py",
            "pipeline": "--cse",
            "text": "",
        });
        execute(&json!({ "command": name, "arguments": [argument] }))
    };
    let commands = client.offer["executeCommandProvider"]["commands"].as_array().unwrap();
    // That one takes only what a code action gives it.
    let commands = commands.iter().filter_map(Value::as_str).filter(|&name| name != "ir-analyzer.applyAction");
    methods.map(|method| (method, params.clone())).chain(commands.map(command)).collect()
}

fn follow_ups(method: &str, result: &Value) -> Vec<(String, Value)> {
    let follow = |item: &Value| match method {
        "textDocument/prepareCallHierarchy" => {
            ["incoming", "outgoing"].map(|way| (format!("callHierarchy/{way}Calls"), json!({ "item": item }))).into()
        }
        "textDocument/codeLens" => vec![("codeLens/resolve".to_owned(), item.clone())],
        "textDocument/codeAction" if item["command"].is_string() => vec![execute(item)],
        "textDocument/codeAction" => vec![("codeAction/resolve".to_owned(), item.clone())],
        "codeLens/resolve" if item["command"]["command"] != "" => vec![execute(&item["command"])],
        _ => Vec::new(),
    };
    let items = result.as_array().map_or(std::slice::from_ref(result), Vec::as_slice);
    items.iter().filter(|item| !item.is_null()).take(MAX_FOLLOWED).flat_map(follow).collect()
}

fn execute(command: &Value) -> (String, Value) {
    ("workspace/executeCommand".to_owned(), command.clone())
}
