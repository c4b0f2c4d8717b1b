//! The edits and requests that reach a large part of a file.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Plan;
use super::client::{Errors, Place};
use super::editing::open_until_idle;
use super::report::{self, medians};
use super::workloads::{SHARED_CONSTANT, Shape, Workload, functions_to_paste};

struct CostlyEdit {
    name: &'static str,
    shape: Shape,
    /// The edit starts where this first ends.
    after: &'static str,
    removed: usize,
    inserted: fn(&Workload) -> String,
    errors: Errors,
    /// A place, and what its hover says once dataflow has followed the edit.
    hover: Option<(&'static str, &'static str)>,
}

const UNCLOSED_BRACE: CostlyEdit = CostlyEdit {
    name: "Unclosed brace at the top",
    shape: Shape::ManyFunctions,
    after: "module {\n",
    removed: 0,
    inserted: |_| "module {".to_owned(),
    errors: Errors::Anywhere,
    hover: None,
};
const UNCLOSED_QUOTE: CostlyEdit =
    CostlyEdit { name: "Unclosed quote at the top", inserted: |_| "\"".to_owned(), ..UNCLOSED_BRACE };
const VALID_EDIT: CostlyEdit = CostlyEdit { errors: Errors::None, ..UNCLOSED_BRACE };

const EDITS: &[CostlyEdit] = &[
    UNCLOSED_BRACE,
    CostlyEdit { shape: Shape::OneFunction, after: "i32) {\n", ..UNCLOSED_BRACE },
    UNCLOSED_QUOTE,
    CostlyEdit { shape: Shape::OneFunction, after: "i32) {\n", ..UNCLOSED_QUOTE },
    CostlyEdit {
        name: "Alias that every function uses",
        after: "!buffer = memref<",
        inserted: |_| "1".to_owned(),
        hover: Some(("affine.load %da", "164xi32")),
        ..VALID_EDIT
    },
    CostlyEdit {
        name: "Signature that every function calls",
        after: "@record(i32",
        inserted: |_| ", i1".to_owned(),
        ..UNCLOSED_BRACE
    },
    CostlyEdit {
        name: "Paste of a tenth of the file",
        inserted: |workload| functions_to_paste(workload.size / 10),
        hover: Some(("@pasted0(%", "%n")),
        ..VALID_EDIT
    },
    CostlyEdit {
        name: "Constant that reaches every function",
        after: "%value = arith.constant ",
        removed: SHARED_CONSTANT.len(),
        inserted: |_| "4321".to_owned(),
        hover: Some(("%twi", "8642")),
        ..VALID_EDIT
    },
    CostlyEdit {
        name: "Keystroke inside a line of weights",
        shape: Shape::Weights,
        after: "%w5 = arith.constant dense<\"0x",
        removed: 2,
        inserted: |_| "7f".to_owned(),
        ..VALID_EDIT
    },
];

pub fn edits(plan: &Plan) -> Result<()> {
    let mut rows = Vec::new();
    for edit in EDITS {
        let Some(workload) = plan.workload(edit.shape) else { continue };
        eprintln!("Measuring: {}", edit.name);
        let [wait, cpu, share] = medians(plan.samples(3), |_| measure(plan, workload, edit)).context(edit.name)?;
        let share = format!("{:.0}%", share * 100.0);
        rows.push(vec![edit.name.to_owned(), edit.shape.name(), report::time(wait), report::time(cpu), share]);
    }
    report::print(&["Edit", "Workload", "To diagnostics", "CPU", "Share of the CPU to open"], &rows);
    Ok(())
}

/// Each sample has a new server, so that no cache has met the edit before.
fn measure(plan: &Plan, workload: &Workload, edit: &CostlyEdit) -> Result<[f64; 3]> {
    let (mut client, open_cpu) = open_until_idle(&plan.server, workload)?;
    let message = client.edit(Place::after(&workload.text, edit.after)?, edit.removed, &(edit.inserted)(workload));
    let wait = client.time_diagnostics(&message, edit.errors)?;
    let cpu = client.process.cpu_once_idle()? - open_cpu;
    if let Some((marker, words)) = edit.hover {
        client.hover(Place::after(&client.text, marker)?, &[words])?;
    }
    Ok([wait, cpu, cpu / open_cpu])
}

/// The backward slice from the end of the one function's chain, which is the whole chain.
pub fn slice(plan: &Plan) -> Result<()> {
    let Some(workload) = plan.workload(Shape::OneFunction) else { return Ok(()) };
    let root = Place::after(&workload.text, &format!("%t{}", workload.size))?.left(1);
    let [wait] = medians(plan.samples(3), |_| {
        let (mut client, _) = open_until_idle(&plan.server, workload)?;
        let mut argument = client.params(root);
        argument["direction"] = "backward".into();
        let (params, start) = (json!({ "command": "ir-analyzer.slice", "arguments": [argument] }), Instant::now());
        let (arrival, members) = client.request("workspace/executeCommand", params)?;
        let count = members.as_array().map_or(0, Vec::len);
        ensure!(count == workload.size, "the slice has {count} operations, not {}", workload.size);
        Ok([(arrival - start).as_secs_f64()])
    })?;
    let row = vec![workload.shape.name(), workload.size.to_string(), report::time(wait)];
    report::print(&["Backward slice in", "Operations", "To the answer"], &[row]);
    Ok(())
}
