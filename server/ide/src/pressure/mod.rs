//! Where a function holds the most values, and the most bytes, at once.
//!
//! A value counts from its definition to its last uses, both included. Memory that several values share counts once, for as
//! long as any of them does.

mod memory;
mod owners;
mod sweep;

use std::sync::atomic::AtomicBool;

use ir_analyzer_analysis::live_range::LiveRanges;
use ir_analyzer_analysis::slice::is_instruction;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::{BodyRef, Document, Ids, Operation};
use ir_analyzer_syntax::Span;

use crate::outline::function_operations;
pub use memory::{FunctionMemory, LiveValue, Sample, memory_at, memory_of_each};
use sweep::{Sweep, Total};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peak {
    pub most_values: Load,
    pub most_bytes: Load,
}

/// What is live at one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    /// The operation's name.
    pub span: Span,
    pub values: usize,
    pub bytes: u128,
    /// How many of the values have no static size.
    pub without_size: usize,
}

/// Of the function whose name is at `offset`. `None` if its operations have no order, as in a graph region, or if
/// its live ranges are too many and too long.
pub fn peak(document: &Document, offset: u32) -> Option<Peak> {
    peak_until(document, offset, &AtomicBool::new(false))
}

/// Also `None` once `cancel` is set.
pub fn peak_until(document: &Document, offset: u32, cancel: &AtomicBool) -> Option<Peak> {
    let (body, operations) = function_named_at(document, offset)?;
    let totals = Sweep::new(body, operations, &LiveRanges::new(body), cancel)?.totals(|_, _, _| {})?;
    let load = |index: usize| {
        let Total { values, bytes, without_size } = totals[index];
        let span = place(body, operations, index)?;
        Some(Load { span, values: values as usize, bytes: bytes as u128, without_size: without_size as usize })
    };
    let most_values = first_highest(&totals, |total| (total.values, total.bytes))?;
    Some(Peak { most_values: load(most_values)?, most_bytes: load(most_bytes(&totals)?)? })
}

/// The name of the operation at `index`. Nothing starts or ends at a literal or a debug record, so the next one stands for those.
fn place(body: BodyRef, operations: Ids<Operation>, index: usize) -> Option<Span> {
    let instruction = operations.slice(index..usize::MAX).find(|&op| is_instruction(body, op));
    Some(body.name_span(instruction.or(operations.get(index))?))
}

fn most_bytes(totals: &[Total]) -> Option<usize> {
    first_highest(totals, |total| (total.bytes, total.values))
}

fn first_highest<K: Ord>(totals: &[Total], key: impl Fn(&Total) -> K) -> Option<usize> {
    (0..totals.len()).rev().max_by_key(|&index| key(&totals[index]))
}

impl Peak {
    /// Where the lens leads. Memory is the dearer of the two.
    pub fn place(&self) -> Span {
        if self.most_bytes.bytes > 0 { self.most_bytes.span } else { self.most_values.span }
    }

    /// The two peaks may be apart. Only the last number is of the line that is named.
    pub fn describe(&self, document: &Document) -> String {
        let Peak { most_values: Load { values, .. }, most_bytes } = *self;
        let mut text = format!("Peak: {values} live value{}", if values == 1 { "" } else { "s" });
        if most_bytes.bytes > 0 {
            text += &format!(" · {}", in_units(most_bytes.bytes));
            if most_bytes.without_size > 0 {
                text += &format!(" + {} of unknown size", most_bytes.without_size);
            }
        }
        format!("{text} on line {}", line_number(document, self.place().start))
    }
}

/// The body that holds the function's operations, and those operations.
fn function_named_at(document: &Document, offset: u32) -> Option<(BodyRef<'_>, Ids<Operation>)> {
    let body = document.body_at(offset);
    let op = body.operation_at(offset).filter(|&op| body.symbol_name_span(op).touches(offset))?;
    function_operations(body, op)
}

/// Such as `1.5 KiB`.
pub fn in_units(bytes: u128) -> String {
    match (bytes.max(1).ilog2() / 10).min(4) {
        0 => format!("{bytes} B"),
        power => format!(
            "{:.1} {}",
            bytes as f64 / (1u64 << (10 * power)) as f64,
            ["KiB", "MiB", "GiB", "TiB"][power as usize - 1]
        ),
    }
}

#[cfg(test)]
mod tests;
