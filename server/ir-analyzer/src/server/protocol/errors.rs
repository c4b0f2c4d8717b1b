//! The errors that a request can fail with.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::notices::as_plain_text;

const SERVER_CANCELLED: ErrorCode = ErrorCode::ServerError(-32802);
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// A reason for the user to read.
pub fn refusal(reason: impl std::fmt::Display) -> Error {
    Error { code: REQUEST_FAILED, message: as_plain_text(&format!("{reason:#}")).into(), data: None }
}

/// A refusal for a failure with causes.
pub fn failure(error: anyhow::Error) -> Error {
    refusal(cause_first(&error))
}

/// A notification is cut short, and the innermost error says the most.
pub fn cause_first(error: &anyhow::Error) -> String {
    error.chain().rev().map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

pub fn cancelled(message: &'static str) -> Error {
    Error { message: message.into(), ..Error::request_cancelled() }
}

pub fn not_open() -> Error {
    Error::invalid_params("the document is not open")
}

pub fn pull_again() -> Error {
    let data = Some(json!({ "retriggerRequest": true }));
    Error { code: SERVER_CANCELLED, message: "the file has changed".into(), data }
}

/// After a panic.
pub fn bug() -> Error {
    Error {
        message: "a bug in ir-analyzer stopped this request; its log has the details".into(),
        ..Error::internal_error()
    }
}

pub fn parameters<T: DeserializeOwned>(json: Value) -> Result<T> {
    serde_json::from_value(json).map_err(|error| Error::invalid_params(error.to_string()))
}
