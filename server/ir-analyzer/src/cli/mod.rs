//! The command line: one file per command. With no command, the program is the language server.

mod check;
mod facts;
mod report;
mod source;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::STACK_BYTES;

pub const FOUND_ERRORS: u8 = 1;
pub const COULD_NOT_RUN: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer check test/                        check every MLIR file in a folder
  mlir-opt a.mlir | ir-analyzer check -          check standard input";

/// A language server and command line for MLIR text. With no command, it serves LSP on standard input and output.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report errors, dead code and what can be folded
    Check(check::Options),
    /// Print all that is known about a file, as JSON
    Facts(facts::Options),
}

pub fn run() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    // The main thread's stack is too small.
    rayon::scope(|_| match arguments.command {
        Command::Check(options) => check::run(&options),
        Command::Facts(options) => facts::run(&options),
    })
}
