//! Makes the list of chunks for a text.
//!
//! One loop serves both edits and parallel opening: it parses from the top, and wherever a ready chunk starts at the
//! current position and fits the current stack, takes that instead. The ready chunks are those that an edit spared, or
//! those that other threads parsed on a guess.

use std::sync::Arc;

use ir_analyzer_syntax::Span;
use rayon::prelude::*;
use ropey::Rope;

use super::window::{Request, Window};
use super::{Chunks, Placed};
use crate::Change;
use crate::mismatch::Systematic;
use crate::seam::{Chunk, Context, Frame, Reader};

/// Below this, a thread costs more than it saves.
const MIN_BYTES_PER_THREAD: usize = 128 * 1024;
/// The next key mostly lands where the last one did, so an edit cuts the chunk that it hits into pieces of this size.
const EDITED_PIECE_BYTES: u32 = 2 * 1024;
/// An edit that parses more is no typing.
const MAX_CUT_BYTES: u32 = 32 * 1024;
/// More changes than this are taken as one, since each costs a pass over the chunks.
const MAX_SEPARATE_CHANGES: usize = 64;

/// The language's parser, with the tables that it fills.
#[derive(Clone, Copy)]
pub(crate) struct Parser<'a> {
    pub reader: &'a dyn Reader,
    pub context: &'a Context,
}

/// A chunk that may fit at `start`.
struct Ready {
    start: u32,
    chunk: Arc<Chunk>,
}

impl Chunks {
    pub(crate) fn parse(parser: Parser, window: Window) -> Chunks {
        let length = window.file_length;
        let pieces = if length < 2 * MIN_BYTES_PER_THREAD {
            1
        } else {
            (length / MIN_BYTES_PER_THREAD).min(4 * rayon::current_num_threads())
        };
        let bound = |piece: usize| if piece == 0 { 0 } else { window.line_end(length * piece / pieces) };
        let guessed = match pieces {
            1 => Vec::new(),
            _ => (0..pieces)
                .into_par_iter()
                .flat_map_iter(|piece| guess(parser, window.clone(), Span::new(bound(piece), bound(piece + 1))))
                .collect(),
        };
        stitch(parser, window, guessed, false).0
    }

    /// Also returns how many bytes were parsed.
    pub(crate) fn reparse(&self, parser: Parser, text: &Rope, changes: &[Change]) -> (Chunks, usize) {
        let merged = changes.iter().copied().reduce(Change::then).filter(|_| changes.len() > MAX_SEPARATE_CHANGES);
        let changes = if merged.is_some() { merged.as_slice() } else { changes };
        let spared = |placed: &Placed| {
            let start = changes.iter().try_fold(placed.start, |start, change| {
                Some(change.shift(Span::new(start, start + placed.chunk.reach))?.start)
            })?;
            // The first token of a file starts a line, though no break comes before it.
            ((start == 0) == (placed.start == 0)).then(|| Ready { start, chunk: placed.chunk.clone() })
        };
        stitch(parser, Window::for_edit(text), self.placed.iter().filter_map(spared).collect(), true)
    }
}

fn stitch(parser: Parser, mut window: Window, ready: Vec<Ready>, is_edit: bool) -> (Chunks, usize) {
    let mut placed = Vec::with_capacity(ready.len() + 4);
    let mut ready = ready.into_iter().peekable();
    let (mut stack, mut position, mut row_count, mut bytes_parsed) = (Vec::new(), 0, 0, 0);
    loop {
        while ready
            .next_if(|next| next.start < position || next.start == position && !next.chunk.effect.fits(&stack))
            .is_some()
        {}
        let mut add = |chunk: Arc<Chunk>, stack: &mut Vec<Frame>, start: u32| {
            chunk.effect.apply(stack);
            let (end, first_row) = (start + chunk.length, row_count);
            row_count += chunk.rows.len() as u32;
            placed.push(Placed { start, end, first_row, chunk });
            end
        };
        if let Some(next) = ready.next_if(|next| next.start == position) {
            position = add(next.chunk, &mut stack, position);
            continue;
        }
        let next_ready = ready.peek().map(|next| next.start);
        let early_stop = if is_edit { stop_after_edit(position, next_ready, window.file_length) } else { None };
        let stop = early_stop.or(next_ready).unwrap_or(u32::MAX);
        let parsed =
            window.parse(parser, Request { position, stack: &stack, is_guess: false, stop }).unwrap_or_default();
        if parsed.is_empty() {
            let faults = placed.iter().flat_map(|placed| &placed.chunk.faults);
            let mismatches = faults.filter_map(|(_, fault)| fault.mismatch);
            let systematic = Systematic::among(mismatches.filter(|mismatch| mismatch.step.is_some()));
            return (Chunks { placed, row_count, text_length: window.file_length as u32, systematic }, bytes_parsed);
        }
        for chunk in parsed {
            bytes_parsed += chunk.length as usize;
            position = add(Arc::new(chunk), &mut stack, position);
        }
    }
}

/// Where the chunk at `position` ends at the latest, after an edit.
fn stop_after_edit(position: u32, next_ready: Option<u32>, file_length: usize) -> Option<u32> {
    let rest = next_ready.unwrap_or(file_length as u32) - position;
    (2 * EDITED_PIECE_BYTES..MAX_CUT_BYTES).contains(&rest).then_some(position + EDITED_PIECE_BYTES)
}

/// Parses the statements that start in `span` without knowing which operations are open. A wrong guess only wastes time.
fn guess(parser: Parser, mut window: Window, span: Span) -> Vec<Ready> {
    let (mut ready, mut position, mut stack) = (Vec::new(), span.start, Vec::new());
    while position < span.end {
        let request = Request { position, stack: &stack, is_guess: span.start > 0, stop: span.end };
        let chunks = window.parse(parser, request).unwrap_or_else(|brace| {
            position = window.line_end(brace as usize);
            Vec::new()
        });
        for chunk in chunks {
            chunk.effect.apply(&mut stack);
            let start = position;
            position += chunk.length;
            ready.push(Ready { start, chunk: Arc::new(chunk) });
        }
    }
    ready
}
