//! Gives each URI back as the client spelled it.
//!
//! Parsing changes some: `file:/é` becomes `file:///%C3%A9`, and a host goes to lower case. Many clients compare URIs as
//! strings, and would not know their own file.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

/// What stands before a URI in the JSON that we send. Inside a string, the quotes would be escaped.
static KEYS: LazyLock<[Finder; 3]> =
    LazyLock::new(|| [r#""uri":"#, r#""scopeUri":"#, r#""changes":{"#].map(Finder::new));

/// The client's spelling by ours, both as JSON, where they differ.
#[derive(Default)]
pub struct Spellings(FxHashMap<String, String>);

/// The URIs of the files and folders that a message opens.
pub fn introduced(method: &str, params: &Value) -> Vec<String> {
    let (single, folders) = match method {
        "textDocument/didOpen" => (&params["textDocument"]["uri"], &Value::Null),
        "initialize" => (&params["rootUri"], &params["workspaceFolders"]),
        "workspace/didChangeWorkspaceFolders" => (&Value::Null, &params["event"]["added"]),
        _ => return Vec::new(),
    };
    let folders = folders.as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    [single].into_iter().chain(folders).filter_map(Value::as_str).map(str::to_owned).collect()
}

impl Spellings {
    pub fn learn(&mut self, spelled: &str) {
        let Ok(parsed) = Url::parse(spelled) else { return };
        if parsed.as_str() == spelled {
            self.0.remove(&json!(parsed).to_string());
        } else {
            self.0.insert(json!(parsed).to_string(), json!(spelled).to_string());
        }
    }

    pub fn restore(&self, json: Vec<u8>) -> Vec<u8> {
        if self.0.is_empty() { json } else { KEYS.iter().fold(json, |json, key| self.restore_after(key, &json)) }
    }

    fn restore_after(&self, key: &Finder, json: &[u8]) -> Vec<u8> {
        let (mut restored, mut copied) = (Vec::with_capacity(json.len()), 0);
        for start in key.find_iter(json).map(|at| at + key.needle().len()) {
            if let Some(Ok(ours)) = serde_json::Deserializer::from_slice(&json[start..]).into_iter::<&RawValue>().next()
                && let Some(theirs) = self.0.get(ours.get())
            {
                restored.extend_from_slice(&json[copied..start]);
                restored.extend_from_slice(theirs.as_bytes());
                copied = start + ours.get().len();
            }
        }
        restored.extend_from_slice(&json[copied..]);
        restored
    }
}
