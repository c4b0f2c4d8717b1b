//! A small LSP client that edits one file. Places are given by the text found there.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};

pub const URI: &str = "file:///work%20space/case.mlir";
/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub offer: Value,
    pub uri: String,
    pub text: String,
    pub version: i32,
    pub process: Child,
    incoming: Receiver<Value>,
    /// Received, but not yet asked for.
    pub unread: VecDeque<Value>,
    last_id: i32,
}

/// What VS Code declares, as far as the server looks.
pub fn rich_capabilities() -> Value {
    json!({
        "window": { "showDocument": { "support": true } },
        "workspace": { "applyEdit": true, "workspaceEdit": { "documentChanges": true } },
        "textDocument": {
            "completion": { "completionItem": { "snippetSupport": true }, "completionItemKind": { "valueSet": [] } },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
            "rename": { "prepareSupport": true },
            "hover": { "contentFormat": ["markdown", "plaintext"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": { "valueSet": [] } },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1, 2] } },
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } },
                "dataSupport": true,
                "resolveSupport": { "properties": ["edit"] },
            },
        },
    })
}

impl Client {
    pub fn open(text: &str) -> Client {
        Client::open_with(rich_capabilities(), text)
    }

    pub fn open_with(capabilities: Value, text: &str) -> Client {
        Client::start(Command::new(crate::PROGRAM), json!({ "capabilities": capabilities }), URI, text)
    }

    pub fn start(command: Command, initialization: Value, uri: &str, text: &str) -> Client {
        let mut client = Client::spawn(command, uri, text);
        client.offer = client.request("initialize", initialization)["capabilities"].take();
        client.notify("initialized", json!({}));
        client.open_file(uri, text);
        client
    }

    /// Sends nothing yet.
    pub fn spawn(mut command: Command, uri: &str, text: &str) -> Client {
        let mut process = command.arg("--log=error").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdout, (sender, incoming)) = (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut stdout)).try_for_each(|it| sender.send(it)));
        let (text, unread) = (text.to_owned(), VecDeque::new());
        Client { offer: Value::Null, uri: uri.to_owned(), text, version: 1, process, incoming, unread, last_id: 0 }
    }

    pub fn open_file(&mut self, uri: &str, text: &str) {
        self.open_as(if uri.ends_with(".ll") { "llvm" } else { "mlir" }, uri, text);
    }

    pub fn open_as(&mut self, language: &str, uri: &str, text: &str) {
        let item = json!({ "uri": uri, "languageId": language, "version": self.version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn send_raw(&mut self, body: &str) {
        let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.process.stdin.as_ref().unwrap().write_all(message.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Sends a request without waiting, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i32 {
        self.last_id += 1;
        self.send_raw(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string());
        self.last_id
    }

    pub fn response(&mut self, id: i32) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method} failed: {response}");
        response["result"].take()
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index).unwrap();
            }
            let next = self.incoming.recv_timeout(PATIENCE);
            self.unread.push_back(next.unwrap_or_else(|error| panic!("{error}; unread: {:?}", self.unread)));
        }
    }

    /// Answers the server's next request for `method`, and returns its parameters.
    pub fn answer(&mut self, method: &str, result: Value) -> Value {
        let mut request = self.wait_for(|it| it["method"] == method);
        self.send_raw(&json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }).to_string());
        request["params"].take()
    }

    /// The next one that is shown to the user.
    pub fn message(&mut self) -> String {
        self.wait_for(|it| it["method"] == "window/showMessage")["params"]["message"].as_str().unwrap().to_owned()
    }

    /// The next list that is published for the current version.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        let version = self.version;
        let mut message =
            self.wait_for(|it| it["method"] == "textDocument/publishDiagnostics" && it["params"]["version"] == version);
        serde_json::from_value(message["params"]["diagnostics"].take()).unwrap()
    }

    /// The next list for the current version that has a diagnostic with `code`.
    pub fn diagnostics_with(&mut self, code: &str) -> Vec<Value> {
        std::iter::repeat_with(|| self.diagnostics()).find(|list| list.iter().any(|it| it["code"] == code)).unwrap()
    }

    /// Replaces the first `old`.
    pub fn replace(&mut self, old: &str, new: &str) {
        let change = json!({ "range": self.range_of(old), "text": new });
        (self.text, self.version) = (self.text.replacen(old, new, 1), self.version + 1);
        let file = json!({ "uri": self.uri, "version": self.version });
        self.notify("textDocument/didChange", json!({ "textDocument": file, "contentChanges": [change] }));
    }

    /// Parameters for a request at the start of the first `needle`.
    pub fn at(&self, needle: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri }, "position": self.range_of(needle)["start"] })
    }

    pub fn range_of(&self, needle: &str) -> Value {
        let start = self.text.find(needle).unwrap_or_else(|| panic!("no {needle} in the text"));
        json!({ "start": self.position(start), "end": self.position(start + needle.len()) })
    }

    pub fn text_at(&self, range: &Value) -> &str {
        &self.text[self.offset(&range["start"])..self.offset(&range["end"])]
    }

    pub fn hover(&mut self, needle: &str) -> String {
        let hover = self.request("textDocument/hover", self.at(needle));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub fn actions(&mut self, needle: &str) -> Vec<Value> {
        let start = &self.range_of(needle)["start"];
        let range = json!({ "start": start, "end": start });
        let params = json!({ "textDocument": { "uri": self.uri }, "range": range, "context": { "diagnostics": [] } });
        serde_json::from_value(self.request("textDocument/codeAction", params)).unwrap()
    }

    /// The text of each member.
    pub fn slice(&mut self, needle: &str, direction: &str) -> Vec<String> {
        let mut argument = self.at(needle);
        argument["direction"] = direction.into();
        let params = json!({ "command": "ir-analyzer.slice", "arguments": [argument] });
        let locations = self.request("workspace/executeCommand", params);
        locations.as_array().unwrap().iter().map(|location| self.text_at(&location["range"]).to_owned()).collect()
    }

    /// The text as it would be after a list of `TextEdit`s.
    pub fn text_after(&self, edits: &Value) -> String {
        let span = |edit: &Value| self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]);
        let mut edits: Vec<&Value> = edits.as_array().unwrap().iter().collect();
        edits.sort_by_key(|edit| span(edit).start);
        let mut text = self.text.clone();
        edits.iter().rev().for_each(|edit| text.replace_range(span(edit), edit["newText"].as_str().unwrap()));
        text
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        // Its output closes as it ends.
        let end = std::iter::repeat_with(|| self.incoming.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "the server goes on");
        self.process.wait().unwrap().code()
    }

    fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        json!({ "line": before.matches('\n').count(), "character": self.width(before.rsplit('\n').next().unwrap()) })
    }

    fn offset(&self, position: &Value) -> usize {
        let line = position["line"].as_u64().unwrap() as usize;
        let start: usize = self.text.split_inclusive('\n').take(line).map(str::len).sum();
        let is_there =
            |&end: &usize| self.text.get(start..end).is_some_and(|it| position["character"] == self.width(it));
        (start..=self.text.len()).find(is_there).unwrap()
    }

    fn width(&self, text: &str) -> usize {
        if self.offer["positionEncoding"] == "utf-8" { text.len() } else { text.encode_utf16().count() }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read_message(input: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    input.read_line(&mut header).ok()?;
    let length: usize = header.strip_prefix("Content-Length: ")?.trim().parse().unwrap();
    let mut body = vec![0; "\r\n".len() + length];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

/// Reads and removes a temporary file that the server made.
pub fn take_file(uri: &Value) -> String {
    let path = uri.as_str().unwrap().parse::<tower_lsp::lsp_types::Url>().unwrap().to_file_path().unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    text
}
