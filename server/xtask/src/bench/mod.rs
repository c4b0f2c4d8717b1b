//! `cargo xtask bench`: measures speed and memory, and prints Markdown tables.
//!
//! A figure counts only with the right answer. A wrong or missing one ends the run with an error.

mod client;
mod commands;
mod costly;
mod editing;
mod llvm;
mod memory;
mod process;
mod report;
mod typing;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;

use self::workloads::{Shape, Workload};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Bench {
    /// Measure this server instead of building one
    #[arg(long, value_name = "PATH")]
    server: Option<PathBuf>,
    /// Use these workloads alone
    #[arg(long, value_name = "WORKLOAD", value_delimiter = ',')]
    only: Vec<Shape>,
    /// Print these tables alone
    #[arg(long, value_name = "TABLE", value_delimiter = ',')]
    table: Vec<Table>,
    /// Make the large workloads a twentieth of their size, and take fewer samples
    #[arg(long)]
    quick: bool,
    /// Also type in each `.ll` file of this folder
    #[arg(long, value_name = "FOLDER", required_if_eq("table", "llvm"))]
    llvm: Option<PathBuf>,
    /// Seeds the generator
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Table {
    Editing,
    Typing,
    Llvm,
    Costly,
    Slice,
    Memory,
    Commands,
    Throughput,
}

/// What every table is measured from.
struct Plan {
    server: PathBuf,
    workloads: Vec<Workload>,
    is_quick: bool,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (workspace, folder) = (Workspace::open()?, tempfile::tempdir()?);
        let server = workspace.server(self.server.as_deref(), "release")?;
        let shapes = match &self.only[..] {
            _ if self.table == [Table::Llvm] => &[],
            [] => Shape::value_variants(),
            only => only,
        };
        let divisor = if self.quick { 20 } else { 1 };
        let write = |&shape| Workload::write(shape, divisor, self.seed, folder.path());
        let plan = Plan { server, workloads: shapes.iter().map(write).collect::<Result<_>>()?, is_quick: self.quick };

        println!("{} Seed {}.\n", process::machine()?, self.seed);
        let row = |it: &Workload| {
            vec![it.shape.name(), it.text.lines().count().to_string(), report::megabytes(it.text.len() as f64)]
        };
        report::print(&["Workload", "Lines", "Size"], &Vec::from_iter(plan.workloads.iter().map(row)));
        for table in if self.table.is_empty() { Table::value_variants() } else { &self.table } {
            match table {
                Table::Editing => editing::run(&plan),
                Table::Typing => typing::run(&plan),
                Table::Llvm => self.llvm.as_ref().map_or(Ok(()), |folder| llvm::run(&plan, folder)),
                Table::Costly => costly::edits(&plan),
                Table::Slice => costly::slice(&plan),
                Table::Memory => memory::run(&plan),
                Table::Commands => commands::run(&plan),
                Table::Throughput => commands::throughput(&plan, &workspace),
            }?;
        }
        Ok(())
    }
}

impl Plan {
    fn workload(&self, shape: Shape) -> Option<&Workload> {
        self.workloads.iter().find(|workload| workload.shape == shape)
    }

    fn samples(&self, in_full: usize) -> usize {
        if self.is_quick { in_full.div_ceil(3) } else { in_full }
    }
}

/// One of MLIR's programs. Says so if it is missing.
fn mlir_program(name: &str) -> Option<PathBuf> {
    let found = which::which(format!("{name}-22")).or_else(|_| which::which(name));
    found.inspect_err(|_| println!("`{name}` is not installed, so its figures are left out.\n")).ok()
}
