//! Converts between the client's places and offsets in a dump's text.

use anyhow::Context;
use ir_analyzer_logs::{DumpId, DumpText, SymbolId};
use ir_analyzer_syntax::Span;
use ropey::Rope;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Position, Range};

use super::index::{DumpName, Index};
use crate::server::protocol::positions::Positions;

/// A position in the log, or with `dump` in that dump's text, or with `side` too in that side of its diff.
#[derive(Deserialize)]
pub struct Place {
    /// Without one, the place is the start of `function` in `dump`.
    position: Option<Position>,
    dump: Option<usize>,
    side: Option<Side>,
    function: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Side {
    Before,
    After,
}

pub struct InDump {
    pub dump: DumpId,
    pub text: DumpText,
    pub span: Span,
}

/// What the client is told of an [`InDump`].
#[derive(Serialize)]
pub struct Located {
    #[serde(flatten)]
    name: DumpName,
    function: Option<String>,
    range: Range,
}

impl Place {
    /// `None` above the first dump, and on a line of a diff that has no text.
    pub fn find(&self, index: &Index) -> anyhow::Result<Option<InDump>> {
        let Some(header) = self.dump else {
            return in_log(index, self.position.context("a place needs a position or a dump")?);
        };
        let (log, dump, scope) = (&index.log, index.dump(header)?, index.scope(self.function.as_deref())?);
        if let Some((side, position)) = self.side.zip(self.position) {
            return in_diff(index, dump, scope, side, position.line);
        }
        let text = log.text(dump)?;
        let offset = match self.position {
            Some(position) => Positions::new(&Rope::from_str(&text.text), index.encoding).offset(position),
            None => scope.and_then(|symbol| log.item_in(dump, symbol)).map_or(0, |item| text.span_of(&log[item]).start),
        };
        Ok(Some(InDump::at(dump, text, offset)))
    }
}

impl InDump {
    fn at(dump: DumpId, text: DumpText, offset: u32) -> InDump {
        InDump { dump, text, span: Span::new(offset, offset) }
    }

    pub fn located(&self, index: &Index) -> Located {
        let range = Positions::new(&Rope::from_str(&self.text.text), index.encoding).range(self.span);
        let function = index.log.function_at(self.dump, &self.text, self.span.start);
        Located { name: index.name_of(self.dump), function: function.and_then(|it| index.function_key(it)), range }
    }
}

/// Other output below a dump counts as its header.
fn in_log(index: &Index, position: Position) -> anyhow::Result<Option<InDump>> {
    let line = position.line as usize + 1;
    let Some(dump) = index.log.dump_at_line(line) else { return Ok(None) };
    let text = index.log.text(dump)?;
    let [start, end] = [0, position.character as usize].map(|column| text.offset_of([line, column + 1]));
    // The text lacks a logger's prefix and colour codes. Those are ASCII, so they are as long in any encoding.
    let in_text = start.zip(end).map(|(start, end)| Position::new((line - index.log[dump].line) as u32, end - start));
    let offset =
        in_text.map_or(0, |position| Positions::new(&Rope::from_str(&text.text), index.encoding).offset(position));
    Ok(Some(InDump::at(dump, text, offset)))
}

/// A diff has other names than its dumps, so only the line counts.
fn in_diff(
    index: &Index,
    dump: DumpId,
    scope: Option<SymbolId>,
    side: Side,
    line: u32,
) -> anyhow::Result<Option<InDump>> {
    let diff = index.log.diff(dump, scope)?;
    let origins = match side {
        Side::Before => diff.before.origins,
        Side::After => diff.after.origins,
    };
    let Some(&(dump, offset)) = origins.get(line as usize) else { return Ok(None) };
    Ok(Some(InDump::at(dump, index.log.text(dump)?, offset)))
}
