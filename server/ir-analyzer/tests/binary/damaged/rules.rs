//! What must hold of any answer, whatever the text.

use serde_json::{Value, json};

use super::text::Text;
use crate::every_request::Exchange;

/// LSP's `RequestFailed`: a refusal with a reason for the user.
const REFUSED: i64 = -32803;

type Verdict<T = ()> = Result<T, String>;

pub fn check_exchange(text: &Text, Exchange { name, params, response }: &Exchange) -> Verdict {
    let (error, result) = (&response["error"], &response["result"]);
    require(error.is_null() || error["code"] == REFUSED, "an error", error)?;
    check_places(text, result)?;
    if name.contains("semanticTokens") {
        check_tokens(text, &result["data"])?;
    }
    let at_cursor = match name.as_str() {
        "textDocument/completion" => &result["items"][0]["textEdit"]["range"],
        "textDocument/selectionRange" => &result[0]["range"],
        _ => return Ok(()),
    };
    if at_cursor.is_null() {
        return Ok(());
    }
    let ([start, end], cursor) = (span(text, at_cursor)?, text.offset(&params["position"]));
    require((start..=end).contains(&cursor), "a range that misses the cursor", at_cursor)?;
    let is_one_line = at_cursor["start"]["line"] == at_cursor["end"]["line"];
    require(is_one_line || name != "textDocument/completion", "a completion over several lines", at_cursor)
}

/// Checks each position, range, symbol, fold and list of edits in `json`.
pub fn check_places(text: &Text, json: &Value) -> Verdict {
    if let Some(items) = json.as_array() {
        let edits = items.iter().filter(|item| item["newText"].is_string());
        let mut spans: Vec<_> = edits.map(|edit| span(text, &edit["range"])).collect::<Verdict<_>>()?;
        spans.sort();
        require(spans.windows(2).all(|pair| pair[0][1] <= pair[1][0]), "overlapping edits", json)?;
        return items.iter().try_for_each(|item| check_places(text, item));
    }
    let Some(fields) = json.as_object() else { return Ok(()) };
    if fields.contains_key("character") {
        return offset(text, json).map(drop);
    }
    if json["start"].is_object() {
        return span(text, json).map(drop);
    }
    if let Some((start, end)) = json["startLine"].as_u64().zip(json["endLine"].as_u64()) {
        require(start <= end && end < text.line_count(), "a bad fold", json)?;
    }
    if json["kind"].is_number() {
        require(json["name"].as_str().is_none_or(|name| !name.trim().is_empty()), "a symbol with no name", json)?;
    }
    for (inner, outer) in [(&json["selectionRange"], &json["range"]), (&json["range"], &json["parent"]["range"])] {
        if inner.is_object() && outer.is_object() {
            let (inner, outer) = (span(text, inner)?, span(text, outer)?);
            require(outer[0] <= inner[0] && inner[1] <= outer[1], "a range that leaves its parent", json)?;
        }
    }
    // These two repeat what the client sent.
    let own = fields.iter().filter(|(key, _)| !matches!(key.as_str(), "data" | "arguments"));
    own.into_iter().try_for_each(|(_, value)| check_places(text, value))
}

fn check_tokens(text: &Text, data: &Value) -> Verdict {
    let numbers: Vec<u64> = serde_json::from_value(data.clone()).map_err(|_| "no tokens".to_owned())?;
    let (mut line, mut column, mut last_end) = (0, 0, 0);
    for token in numbers.chunks(5) {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let [start, end] = [column, column + token[2]].map(|at| json!({ "line": line, "character": at }));
        require(last_end <= offset(text, &start)?, "overlapping tokens", &start)?;
        last_end = offset(text, &end)?;
    }
    Ok(())
}

fn span(text: &Text, range: &Value) -> Verdict<[usize; 2]> {
    let (start, end) = (offset(text, &range["start"])?, offset(text, &range["end"])?);
    require(start <= end, "a reversed range", range)?;
    Ok([start, end])
}

fn offset(text: &Text, position: &Value) -> Verdict<usize> {
    text.exact_offset(position).ok_or_else(|| format!("a position outside the text: {position}"))
}

pub fn require(holds: bool, fault: &str, evidence: &Value) -> Verdict {
    if holds { Ok(()) } else { Err(format!("{fault}: {:.400}", evidence.to_string())) }
}
