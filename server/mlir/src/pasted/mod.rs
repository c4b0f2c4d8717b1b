//! Finds out from a file's lines how it was printed: behind a logger's prefixes, or with pretty locations.
//!
//! Invariant: each line gives its evidence by itself, from its first bytes, and a [`Survey`] only adds that up. An edit takes
//! out the lines that it replaces and adds the new ones, which gives what a fresh survey would.

mod landmarks;
mod tool_output;

use std::collections::BTreeMap;
use std::sync::Arc;

use ir_analyzer_ir::Change;
use ir_analyzer_ir::log::prefixes::{HEAD_BYTES, Pattern, Prefixes, head, lines};
use ir_analyzer_ir::seam::MIN_PARALLEL_BYTES;
use ir_analyzer_syntax::is_pretty_location;
use ropey::Rope;

pub(crate) use landmarks::{Landmark, landmark};
pub(crate) use tool_output::{QUOTES_OPERATION, is_caret_line, starts_tool_output};

#[derive(Clone, Default)]
pub(crate) struct Survey {
    /// The landmarks that have something before them, by its pattern.
    prefixed: Arc<BTreeMap<Pattern, Counts>>,
    /// Those that have nothing.
    plain: i32,
    /// Operations with a region that end in a pretty location.
    pretty_locations: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Counts {
    openings: i32,
    closings: i32,
    all: i32,
}

impl Survey {
    pub fn of(text: &str) -> Survey {
        let middle = text.len() / 2;
        if text.len() > MIN_PARALLEL_BYTES
            && let Some(length) = memchr::memchr(b'\n', &text.as_bytes()[middle..])
        {
            let (first, second) =
                rayon::join(|| Survey::of(&text[..middle + length]), || Survey::of(&text[middle + length + 1..]));
            return first.joined(&second);
        }
        let mut survey = Survey::default();
        lines(text).for_each(|line| survey.count(head(&text[line.range()]), 1));
        survey
    }

    pub fn joined(mut self, other: &Survey) -> Survey {
        other.prefixed.iter().for_each(|(pattern, &counts)| self.add(pattern, counts));
        self.plain += other.plain;
        self.pretty_locations += other.pretty_locations;
        self
    }

    /// The survey of `new`, where this is that of `old`. `lines` must replace whole lines.
    pub fn updated(&self, old: &Rope, new: &Rope, lines: Change) -> Survey {
        let mut survey = self.clone();
        for (text, end, weight) in [(old, lines.old_end, -1), (new, lines.new_end, 1)] {
            for line in text.byte_slice(lines.start as usize..end as usize).lines() {
                survey.count(ir_analyzer_ir::lines::head(line, HEAD_BYTES).trim_end_matches(['\n', '\r']), weight);
            }
        }
        survey
    }

    /// A few prefixed lines among plain ones are a slip. So a pattern counts only if a region both opens and closes behind it,
    /// or if the text was cut short and has no plain IR.
    pub fn prefixes(&self) -> Prefixes {
        let is_meant =
            |counts: &Counts| counts.openings > 0 && (counts.closings > 0 || self.plain == 0 && counts.all > 1);
        Prefixes::new(self.prefixed.iter().filter(|(_, counts)| is_meant(counts)).map(|(pattern, _)| pattern))
    }

    pub fn has_pretty_locations(&self) -> bool {
        self.pretty_locations > 0
    }

    fn count(&mut self, line: &str, weight: i32) {
        let Some((start, kind)) = landmark(line) else { return };
        if kind != Landmark::Results && ends_in_pretty_location(&line[start..]) {
            self.pretty_locations += weight;
        }
        let Some(pattern) = Pattern::of(&line[..start]) else {
            self.plain += weight;
            return;
        };
        // A diagnostic quotes IR too, but only its first line.
        if line[..start].contains(QUOTES_OPERATION) {
            return;
        }
        let weight_of = |counted: Landmark| if kind == counted { weight } else { 0 };
        self.add(
            &pattern,
            Counts { openings: weight_of(Landmark::Opening), closings: weight_of(Landmark::Closing), all: weight },
        );
    }

    fn add(&mut self, pattern: &Pattern, more: Counts) {
        let prefixed = Arc::make_mut(&mut self.prefixed);
        let counts = prefixed.entry(pattern.clone()).or_default();
        counts.openings += more.openings;
        counts.closings += more.closings;
        counts.all += more.all;
        if counts.all == 0 {
            prefixed.remove(pattern);
        }
    }
}

/// `} a.py:1:2`, or `}) : () -> () [unknown]` in generic form.
pub(crate) fn ends_in_pretty_location(line: &str) -> bool {
    let code = line.split(" //").next().unwrap_or(line);
    let Some((_, tail)) = code.rsplit_once('}') else { return false };
    let tail = tail.split_once(" : () -> ()").map_or(tail, |(_, after_type)| after_type);
    tail.strip_prefix(' ').is_some_and(is_pretty_location)
}
