//! Resident memory over a long run of edits, and after the file is closed.

use anyhow::Result;

use super::client::{Client, Errors, Place};
use super::editing::turn_knob;
use super::workloads::{KNOB, Shape};
use super::{Plan, report};

pub fn run(plan: &Plan) -> Result<()> {
    let Some(workload) = plan.workload(Shape::ManyFunctions) else { return Ok(()) };
    let edits = if plan.is_quick { 500 } else { 10_000 };
    eprintln!("Measuring memory over {edits} edits");
    let mut rows = Vec::new();
    let mut note = |moment: &str, client: &Client| -> Result<()> {
        client.process.cpu_once_idle()?;
        rows.push(vec![moment.to_owned(), report::megabytes(client.process.resident_bytes()?)]);
        Ok(())
    };
    let knob = Place::after(&workload.text, KNOB)?;
    let mut client = Client::start(&plan.server, &workload.path, workload.text.clone())?;
    note("Before opening", &client)?;
    client.open(Errors::None)?;
    note("After opening", &client)?;
    for turn in 1..=edits {
        let message = turn_knob(&mut client, knob, turn);
        client.send(&message)?;
        // Waiting for an answer keeps the server from skipping the version.
        client.hover(knob.left(KNOB.len() - 1), &["%knob"])?;
        if [edits / 10, edits / 2, edits].contains(&turn) {
            note(&format!("After {turn} edits"), &client)?;
        }
    }
    client.close()?;
    note("After closing", &client)?;
    report::print(&[&workload.shape.name(), "Resident memory"], &rows);
    Ok(())
}
