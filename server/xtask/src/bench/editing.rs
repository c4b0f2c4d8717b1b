//! Opening and typing, beside `mlir-lsp-server`.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::client::{Client, Errors, Place};
use super::report::{self, medians};
use super::workloads::{KNOB, PROBE_USE, Shape, Workload};
use super::{Plan, mlir_program};

const BURST_KEYS: u32 = 10;
const KEY_GAP: Duration = Duration::from_millis(30);

type Unit = fn(f64) -> String;

const MEASURES: [(&str, Unit); 7] = [
    ("Open", report::time),
    ("CPU to open", report::time),
    ("Keystroke to error", report::time),
    ("CPU per edit", report::time),
    ("Hover after an edit", report::time),
    ("Error after a burst", report::time),
    ("Peak memory", report::megabytes),
];

pub fn run(plan: &Plan) -> Result<()> {
    let (peer, mut rows) = (mlir_program("mlir-lsp-server"), Vec::new());
    for workload in &plan.workloads {
        let figures = |program: &Path, samples| {
            eprintln!("Measuring {} on {}", program.display(), workload.shape.name());
            measure(program, workload, plan.samples(samples)).with_context(|| workload.shape.name())
        };
        let ours = figures(&plan.server, 9)?;
        let peer_samples = if workload.shape == Shape::Small { 9 } else { 3 };
        let theirs = peer.as_ref().map(|peer| figures(peer, peer_samples)).transpose()?;
        for (index, (name, unit)) in MEASURES.into_iter().enumerate() {
            let label = if index == 0 { workload.shape.name() } else { String::new() };
            let cells = report::compared(ours[index], theirs.map(|figures| figures[index]), unit);
            rows.push([label, name.to_owned()].into_iter().chain(cells).collect());
        }
    }
    report::print(&["Workload", "Measure", "ir-analyzer", "mlir-lsp-server", "Ratio"], &rows);
    Ok(())
}

/// The figures, in the order of `MEASURES`.
fn measure(program: &Path, workload: &Workload, samples: usize) -> Result<[f64; MEASURES.len()]> {
    let (knob, used) = (Place::after(&workload.text, KNOB)?, Place::after(&workload.text, PROBE_USE)?);
    // Only an error shows that the server has read the file.
    let broken = workload.text.replace(PROBE_USE, &format!("{PROBE_USE}x"));
    let [open] = medians(samples.div_ceil(3), |_| {
        let (text, start) = (broken.clone(), Instant::now());
        let mut client = Client::start(program, &workload.path, text)?;
        Ok([start.elapsed().as_secs_f64() + client.open(used.error())?])
    })?;

    let (mut client, open_cpu) = open_until_idle(program, workload)?;
    let [keystroke] = medians(samples, |_| {
        let typo = client.edit(used, 0, "x");
        let seconds = client.time_diagnostics(&typo, used.error())?;
        client.process.cpu_once_idle()?;
        let undo = client.edit(used, 1, "");
        client.time_diagnostics(&undo, Errors::None)?;
        client.process.cpu_once_idle()?;
        Ok([seconds])
    })?;
    let [edit_cpu, hover] = medians(samples, |sample| {
        let before = client.process.cpu_once_idle()?;
        let message = turn_knob(&mut client, knob, sample);
        let start = client.send(&message)?;
        let arrival = client.hover(used.left(2), &["%probe", "arith.addi"])?;
        Ok([client.process.cpu_once_idle()? - before, (arrival - start).as_secs_f64()])
    })?;
    let burst = burst(&mut client, used)?;
    client.process.cpu_once_idle()?;
    Ok([open, open_cpu, keystroke, edit_cpu, hover, burst, client.process.peak_bytes()?])
}

/// Also returns the CPU seconds that the server has used.
pub fn open_until_idle(program: &Path, workload: &Workload) -> Result<(Client, f64)> {
    let mut client = Client::start(program, &workload.path, workload.text.clone())?;
    client.open(Errors::None)?;
    let cpu = client.process.cpu_once_idle()?;
    Ok((client, cpu))
}

/// Gives the probe's constant a value that it has on no other `turn`.
pub fn turn_knob(client: &mut Client, knob: Place, turn: usize) -> String {
    let digits = (100_001 + turn).to_string();
    client.edit(knob, digits.len(), &digits)
}

/// Counts from when the last key is due, since a server that falls behind also blocks the pipe.
fn burst(client: &mut Client, used: Place) -> Result<f64> {
    let keys = Vec::from_iter((0..BURST_KEYS).map(|key| client.edit(used.right(key as usize), 0, "x")));
    let start = Instant::now();
    for (index, key) in (0..).zip(&keys) {
        std::thread::sleep((KEY_GAP * index).saturating_sub(start.elapsed()));
        client.send(key)?;
    }
    Ok((client.diagnostics(used.error())? - start - KEY_GAP * (BURST_KEYS - 1)).as_secs_f64())
}
