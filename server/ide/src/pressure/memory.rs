//! A function's peak of live bytes in full: the values that make it, and the bytes at each operation.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use ir_analyzer_analysis::live_range::LiveRanges;
use ir_analyzer_ir::{BodyRef, Document, Ids, Operation};
use ir_analyzer_syntax::{Namespace, Span};
use rustc_hash::FxHashMap;

use super::sweep::{Sweep, Total};
use super::{function_named_at, most_bytes, place};
use crate::locations::SourcePlace;
use crate::outline::{OutlineKind, function_around, function_operations, outline};
use crate::provenance::{value_label, value_source};

pub struct FunctionMemory<'a> {
    /// Such as `@main`.
    pub name: String,
    /// All of the function.
    pub span: Span,
    pub peak: Sample,
    /// Those that own the peak's bytes, largest first. One may be there only for a view of it.
    pub values: Vec<LiveValue<'a>>,
    /// How many more own memory at the peak, of a size that is not static.
    pub without_size: usize,
    body: BodyRef<'a>,
    operations: Ids<Operation>,
    totals: Vec<Total>,
}

/// The bytes that are live at one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The operation's name.
    pub span: Span,
    pub bytes: u128,
}

pub struct LiveValue<'a> {
    pub name: String,
    pub span: Span,
    pub ty: String,
    pub bytes: u64,
    pub label: Option<&'a str>,
    pub source: Option<SourcePlace<'a>>,
}

/// Of the function around `offset`, or else why there is none.
pub fn memory_at<'a>(
    document: &'a Document,
    offset: u32,
    cancel: &AtomicBool,
) -> Result<FunctionMemory<'a>, &'static str> {
    const NO_FUNCTION: &str = "There is no function with a body here.";
    let (outer, function) = function_around(document, offset).ok_or(NO_FUNCTION)?;
    let (body, operations) = function_operations(outer, function).filter(|it| !it.1.is_empty()).ok_or(NO_FUNCTION)?;
    let symbol =
        outer.symbol_name(function).map(|name| document.spell_name(Namespace::Symbol, outer.interner().text(name)));
    let name = symbol.unwrap_or_else(|| outer.operation_name(function).to_owned());
    measure(name, outer.operation_span(function), body, operations, &LiveRanges::new(body), cancel).ok_or(
        "This function has no peak: its operations have no order, a brace is missing, or its live ranges are too many.",
    )
}

/// Of each function that has a body, in the order of the text. An error is the name of one whose [peak](super::peak) is unknown.
pub fn memory_of_each(document: &Document) -> impl Iterator<Item = Result<FunctionMemory<'_>, String>> {
    // Functions that are not isolated share a body, and making its tables for each would be quadratic.
    let mut by_body = FxHashMap::default();
    outline(document).into_iter().filter(|item| item.kind == OutlineKind::Function).filter_map(move |item| {
        let (body, operations) = function_named_at(document, item.name_span.start).filter(|it| !it.1.is_empty())?;
        let ranges = by_body.entry(body.id).or_insert_with(|| LiveRanges::new(body));
        Some(measure(item.name.clone(), item.span, body, operations, ranges, &AtomicBool::new(false)).ok_or(item.name))
    })
}

fn measure<'a>(
    name: String,
    span: Span,
    body: BodyRef<'a>,
    operations: Ids<Operation>,
    ranges: &LiveRanges<'a>,
    cancel: &AtomicBool,
) -> Option<FunctionMemory<'a>> {
    let mut held = Vec::new();
    let totals =
        Sweep::new(body, operations, ranges, cancel)?.totals(|owner, bytes, run| held.push((owner, bytes, run)))?;
    let index = most_bytes(&totals)?;
    let owners = held.into_iter().filter(|(_, bytes, run)| *bytes > 0 && run.contains(&index));
    let mut values = Vec::from_iter(owners.map(|(value, bytes, _)| LiveValue {
        name: body.value_name(value),
        span: body.value_span(value),
        ty: body.interner().print_type(body[value].ty),
        bytes,
        label: value_label(body, value),
        source: value_source(body, value),
    }));
    // The results of a group share a span.
    values.sort_by_cached_key(|value| (Reverse(value.bytes), value.span.start, value.name.len(), value.name.clone()));
    let peak = Sample { span: place(body, operations, index)?, bytes: totals[index].bytes as u128 };
    let without_size = totals[index].without_size as usize;
    Some(FunctionMemory { name, span, peak, values, without_size, body, operations, totals })
}

impl FunctionMemory<'_> {
    /// At most `limit` samples, in the order of the text. Each is the highest of a run of operations, so no spike is lost.
    pub fn chart(&self, limit: usize) -> Vec<Sample> {
        let width = self.totals.len().div_ceil(limit);
        let highest = |(number, run): (usize, &[Total])| {
            let index = most_bytes(run)?;
            let span = place(self.body, self.operations, number * width + index)?;
            Some(Sample { span, bytes: run[index].bytes as u128 })
        };
        self.totals.chunks(width).enumerate().filter_map(highest).collect()
    }
}
