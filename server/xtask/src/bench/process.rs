//! What Linux tells of a running process, and of the machine.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;

/// Turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);
const QUIET_SPELL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct Process(pub u32);

impl Process {
    /// Waits until the process has nothing left to do. Returns the CPU seconds that all its threads ever used.
    pub fn cpu_once_idle(self) -> Result<f64> {
        let (clock, start) = (clock_getcpuclockid(Pid::from_raw(self.0.try_into()?))?, Instant::now());
        loop {
            let before = clock.now()?;
            std::thread::sleep(QUIET_SPELL);
            // On a busy machine, a thread can have work and still get no CPU for a while.
            if !self.has_runnable_thread()? && clock.now()? == before {
                return Ok(Duration::from(before).as_secs_f64());
            }
            ensure!(start.elapsed() < PATIENCE, "the server never went idle");
        }
    }

    pub fn resident_bytes(self) -> Result<f64> {
        bytes(&format!("/proc/{}/status", self.0), "VmRSS")
    }

    pub fn peak_bytes(self) -> Result<f64> {
        bytes(&format!("/proc/{}/status", self.0), "VmHWM")
    }

    fn has_runnable_thread(self) -> Result<bool> {
        let mut threads = fs::read_dir(format!("/proc/{}/task", self.0))?.flatten();
        Ok(threads.any(|it| fs::read_to_string(it.path().join("stat")).is_ok_and(|stat| stat.contains(") R "))))
    }
}

pub fn machine() -> Result<String> {
    let model = field("/proc/cpuinfo", "model name").unwrap_or_else(|_| std::env::consts::ARCH.to_owned());
    let (cores, memory) = (std::thread::available_parallelism()?, bytes("/proc/meminfo", "MemTotal")? / 1e9);
    Ok(format!("{model}, {cores} cores, {memory:.0} GB of memory, Linux."))
}

fn bytes(path: &str, key: &str) -> Result<f64> {
    Ok(field(path, key)?.trim_end_matches(" kB").parse::<f64>()? * 1024.0)
}

fn field(path: &str, key: &str) -> Result<String> {
    let text = fs::read_to_string(path)?;
    let found = text.lines().filter_map(|line| line.split_once(':')).find(|(name, _)| name.trim() == key);
    Ok(found.with_context(|| format!("{path} has no {key}"))?.1.trim().to_owned())
}
