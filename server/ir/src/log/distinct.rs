//! A compiler's log, cut into its dumps.
//!
//! Most passes change nothing, so most dumps repeat an earlier one. A caller that needs each dump only for a moment reads each
//! distinct one once, and never holds the tables of the whole log.

use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use memchr::{memchr2, memmem, memrchr2};
use ropey::str_utils::byte_to_line_idx;
use rustc_hash::FxHashMap;

use super::LogFormat;
use crate::seam::{Context, Reader};
use crate::{Document, Language};

/// How far into its line a header's title is looked for.
const MAX_FRAME_BYTES: usize = 128;

pub struct DistinctDumps<'t> {
    reader: Arc<dyn Reader>,
    context: Arc<Context>,
    dumps: Vec<DistinctDump<'t>>,
}

/// Its copies differ from it in their first line alone, which is the header.
pub struct DistinctDump<'t> {
    text: &'t str,
    /// How many lines the log has before it, and before each copy.
    pub lines_before: Vec<usize>,
}

/// A whole line.
struct HeaderLine {
    line: std::ops::Range<usize>,
    has_failed: bool,
}

impl<'t> DistinctDumps<'t> {
    /// `None` if `text` has fewer than two dumps.
    pub fn new(text: &'t str, language: &'static dyn Language, registry: Arc<Registry>) -> Option<DistinctDumps<'t>> {
        let headers = header_lines(text, language.log_format()?);
        // What comes before the first dump stays with it, since alone it would be taken for a program.
        let first = &text[..headers.get(1)?.line.start];
        let count_lines = |text: &str| byte_to_line_idx(text, text.len());
        let (mut dumps, mut lines) = (vec![DistinctDump { text: first, lines_before: vec![0] }], count_lines(first));
        let mut seen = FxHashMap::default();
        let ends = headers[2..].iter().map(|next| next.line.start).chain([text.len()]);
        for (header, end) in headers[1..].iter().zip(ends) {
            let whole = &text[header.line.start..end];
            let (index, line_count) =
                *seen.entry((header.has_failed, &text[header.line.end..end])).or_insert_with(|| {
                    dumps.push(DistinctDump { text: whole, lines_before: Vec::new() });
                    (dumps.len() - 1, count_lines(whole))
                });
            dumps[index].lines_before.push(lines);
            lines += line_count;
        }
        let distinct: Vec<&str> = dumps.iter().map(|dump| dump.text).collect();
        Some(DistinctDumps {
            reader: language.reader(&distinct),
            context: Arc::new(Context::new(language, registry)),
            dumps,
        })
    }

    /// The distinct ones, in the order of the text.
    pub fn dumps(&self) -> &[DistinctDump<'t>] {
        &self.dumps
    }

    /// Unless it has a syntax error, it holds what the whole log's document holds there. Whether text is a slip or another
    /// version's spelling depends on the other dumps.
    pub fn parse(&self, dump: &DistinctDump) -> Document {
        Document::of_part(dump.text, self.reader.clone(), self.context.clone())
    }
}

/// Those with no prefix. Leaving one out only makes two dumps count as one.
fn header_lines(text: &str, format: &dyn LogFormat) -> Vec<HeaderLine> {
    let bytes = text.as_bytes();
    let header_around = |title: usize| {
        let window = title.saturating_sub(MAX_FRAME_BYTES);
        let after_break = memrchr2(b'\n', b'\r', &bytes[window..title]).map(|at| window + at + 1);
        let start = after_break.or((window == 0).then_some(0))?;
        let line = start..memchr2(b'\n', b'\r', &bytes[title..]).map_or(text.len(), |length| title + length);
        let (prefix_length, header) = format.header(&text[line.clone()])?;
        let has_prefix = !text[start..start + prefix_length].trim_ascii().is_empty();
        (!has_prefix).then_some(HeaderLine { line, has_failed: header.pass.has_failed })
    };
    let mut headers: Vec<HeaderLine> = memmem::find_iter(bytes, "IR Dump ").filter_map(header_around).collect();
    headers.dedup_by_key(|header| header.line.start);
    headers
}
