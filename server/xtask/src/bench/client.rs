//! An LSP client for one file. Messages are built before the clock starts, and parsed after it stops.

use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::process::{PATIENCE, Process};

/// Stands in a message for a long text, which an unoptimized `serde_json` would take seconds to escape.
const TEXT_SLOT: &str = "<text>";
const SCREEN_LINES: usize = 60;

pub struct Client {
    pub process: Process,
    pub text: String,
    uri: String,
    version: u32,
    takes_ranges: bool,
    child: Child,
    input: ChildStdin,
    incoming: Receiver<(Instant, Vec<u8>)>,
}

/// A point in the text. An edit before it makes it stale.
#[derive(Clone, Copy)]
pub struct Place {
    offset: usize,
    line: usize,
    column: usize,
}

/// The errors that a right answer has.
#[derive(Clone, Copy, Debug)]
pub enum Errors {
    None,
    OnLine(usize),
    Anywhere,
    /// Servers differ on half-typed text.
    Unknown,
}

impl Client {
    /// Returns once the server is initialized. `text` is not sent until `open`.
    pub fn start(program: &Path, path: &Path, text: String) -> Result<Client> {
        Client::start_with(json!({}), program, path, text)
    }

    pub fn start_with(capabilities: Value, program: &Path, path: &Path, text: String) -> Result<Client> {
        let mut child =
            Command::new(program).arg("--log=error").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("the server has no pipes")?;
        let (mut output, (sender, incoming)) = (BufReader::new(output), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_frame(&mut output)).try_for_each(|body| sender.send((Instant::now(), body)))
        });
        let (process, uri) = (Process(child.id()), format!("file://{}", path.display()));
        let mut client = Client { process, text, uri, version: 1, takes_ranges: false, child, input, incoming };
        let (_, offer) = client.request("initialize", json!({ "capabilities": capabilities }))?;
        let sync = &offer["capabilities"]["textDocumentSync"];
        client.takes_ranges = *sync == 2 || sync["change"] == 2;
        client.send(&notification("initialized", json!({})))?;
        Ok(client)
    }

    /// Returns the seconds until the right diagnostics came.
    pub fn open(&mut self, errors: Errors) -> Result<f64> {
        self.time_diagnostics(&self.opening(), errors)
    }

    /// The message that opens the file, which the caller must send.
    pub fn opening(&self) -> String {
        let language = if self.uri.ends_with(".ll") { "llvm" } else { "mlir" };
        let item = json!({ "uri": self.uri, "languageId": language, "version": self.version, "text": TEXT_SLOT });
        let message = notification("textDocument/didOpen", json!({ "textDocument": item }));
        with_text(&message, &self.text)
    }

    pub fn close(&mut self) -> Result<()> {
        self.send(&notification("textDocument/didClose", json!({ "textDocument": { "uri": self.uri } }))).map(drop)
    }

    /// Replaces `removed` bytes of one line. Returns the message that tells the server, which the caller must send.
    pub fn edit(&mut self, at: Place, removed: usize, inserted: &str) -> String {
        self.text.replace_range(at.offset..at.offset + removed, inserted);
        self.version += 1;
        let range = json!({ "start": at.position(), "end": at.right(removed).position() });
        let (change, text) = match self.takes_ranges {
            true => (json!({ "range": range, "text": TEXT_SLOT }), inserted),
            false => (json!({ "text": TEXT_SLOT }), self.text.as_str()),
        };
        let file = json!({ "uri": self.uri, "version": self.version });
        let params = json!({ "textDocument": file, "contentChanges": [change] });
        with_text(&notification("textDocument/didChange", params), text)
    }

    /// Returns when the sending began.
    pub fn send(&mut self, message: &str) -> Result<Instant> {
        let start = Instant::now();
        self.input.write_all(format!("Content-Length: {}\r\n\r\n", message.len()).as_bytes())?;
        self.input.write_all(message.as_bytes())?;
        Ok(start)
    }

    /// Sends `message`, and returns the seconds until the right diagnostics came.
    pub fn time_diagnostics(&mut self, message: &str, errors: Errors) -> Result<f64> {
        self.incoming.try_iter().for_each(drop);
        let start = self.send(message)?;
        Ok((self.diagnostics(errors)? - start).as_secs_f64())
    }

    /// When the first diagnostics of the newest version arrived. Fails unless they have `errors`.
    pub fn diagnostics(&mut self, errors: Errors) -> Result<Instant> {
        loop {
            let (arrival, body) = self.receive()?;
            let params = &serde_json::from_slice::<Value>(&body)?["params"];
            let Some(list) = params["diagnostics"].as_array().filter(|_| params["version"] == self.version) else {
                continue;
            };
            errors.check(list)?;
            return Ok(arrival);
        }
    }

    /// When the hover arrived. Fails unless it has one of `words`.
    pub fn hover(&mut self, at: Place, words: &[&str]) -> Result<Instant> {
        let (arrival, hover) = self.request("textDocument/hover", self.params(at))?;
        let contents = hover["contents"].to_string();
        ensure!(words.iter().any(|word| contents.contains(word)), "the hover has none of {words:?}: {contents}");
        Ok(arrival)
    }

    /// The result, and when it arrived. Notifications that come first are dropped.
    pub fn request(&mut self, method: &str, params: Value) -> Result<(Instant, Value)> {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string())?;
        loop {
            let (arrival, body) = self.receive()?;
            // Parsing a thousand hints would take longer than the server took to find them.
            if String::from_utf8_lossy(&body[..body.len().min(80)]).contains("publishDiagnostics") {
                continue;
            }
            let mut message: Value = serde_json::from_slice(&body)?;
            if let Some(error) = message.get("error") {
                bail!("{method} failed: {error}");
            } else if let Some(result) = message.get_mut("result") {
                return Ok((arrival, result.take()));
            }
        }
    }

    pub fn params(&self, at: Place) -> Value {
        json!({ "textDocument": { "uri": self.uri }, "position": at.position() })
    }

    fn receive(&self) -> Result<(Instant, Vec<u8>)> {
        self.incoming.recv_timeout(PATIENCE).context("the server did not answer")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Errors {
    pub fn check(self, diagnostics: &[Value]) -> Result<()> {
        let found = Vec::from_iter(diagnostics.iter().filter(|it| it["severity"] == 1));
        let is_right = match self {
            Errors::None => found.is_empty(),
            Errors::OnLine(line) => found.iter().any(|it| it["range"]["start"]["line"] == line),
            Errors::Anywhere => !found.is_empty(),
            Errors::Unknown => true,
        };
        ensure!(is_right, "expected errors: {self:?}; the first of {} is {:?}", found.len(), found.first());
        Ok(())
    }
}

impl Place {
    /// The end of the first `marker`.
    pub fn after(text: &str, marker: &str) -> Result<Place> {
        let offset = text.find(marker).with_context(|| format!("the workload has no `{marker}`"))? + marker.len();
        Ok(Place::at(text, offset))
    }

    /// What is before it on its line must be ASCII.
    pub fn at(text: &str, offset: usize) -> Place {
        let line_start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        Place { offset, line: text[..offset].matches('\n').count(), column: offset - line_start }
    }

    pub fn right(self, columns: usize) -> Place {
        Place { offset: self.offset + columns, column: self.column + columns, ..self }
    }

    pub fn left(self, columns: usize) -> Place {
        Place { offset: self.offset - columns, column: self.column - columns, ..self }
    }

    pub fn error(self) -> Errors {
        Errors::OnLine(self.line)
    }

    /// The lines that an editor shows with this in the middle.
    pub fn screen(self) -> Range<usize> {
        self.line.saturating_sub(SCREEN_LINES / 2)..self.line + SCREEN_LINES / 2
    }

    fn position(self) -> Value {
        json!({ "line": self.line, "character": self.column })
    }
}

fn notification(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()
}

fn with_text(message: &str, text: &str) -> String {
    message.replace(
        TEXT_SLOT,
        &text.replace('\\', "\\\\").replace('\t', "\\t").replace('\r', "\\r").replace('"', "\\\"").replace('\n', "\\n"),
    )
}

fn read_frame(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let headers = output.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = headers.filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).last()?;
    let mut body = vec![0; length];
    Read::read_exact(output, &mut body).ok().map(|()| body)
}
