//! The command line: one file per command. With no command, the program is the language server.

mod check;
mod completions;
mod facts;
mod fix;
mod fmt;
mod history;
mod memory;
mod original;
mod passes;
mod patch;
mod place;
mod project;
mod report;
mod rewrite;
mod sarif;
mod slice;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::language::LanguageId;
use crate::project::Override;
use crate::{STACK_BYTES, server};

pub const FOUND_ERRORS: u8 = 1;
pub const COULD_NOT_RUN: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  ir-analyzer check test/                        check every MLIR and LLVM IR file in a folder
  mlir-opt a.mlir | ir-analyzer check -          check standard input
  ir-analyzer fix --diff a.mlir                  show what simplifying would change
  ir-analyzer slice a.mlir:12:3 --backward       list what the value there depends on
  ir-analyzer passes out.log --changed           list the passes that changed something";

/// A language server and command line for MLIR and LLVM IR. With no command, it serves LSP on standard input and output.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run the programs that the project names or holds, such as its own llvm-tblgen
    #[arg(long, global = true)]
    trust: bool,
    /// How to read the files, and which of a folder's to take [default: by the extension, or else by the text]
    #[arg(long, global = true, value_enum)]
    language: Option<LanguageId>,
    /// A setting, which outranks ir-analyzer.toml. It may be given several times
    #[arg(long = "set", global = true, value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
    #[command(flatten)]
    server: server::ServerOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Report errors, dead code and what can be folded
    Check(check::CheckArguments),
    /// Fold constants, take constant branches and remove dead code
    Fix(fix::FixArguments),
    /// Indent as MLIR or LLVM prints, and drop trailing space
    Fmt(fmt::FmtArguments),
    /// List the operations that a value depends on, or affects
    Slice(slice::SliceArguments),
    /// Show the peak of live bytes in each function, and the values that make it
    Memory(memory::MemoryArguments),
    /// List the passes in a compiler's log, and show what one of them changed
    Passes(passes::PassesArguments),
    /// Follow one operation through the passes in a compiler's log
    History(history::HistoryArguments),
    /// Print all that is known about a file, as JSON
    Facts(facts::FactsArguments),
    /// Print a completion script for a shell
    Completions(completions::CompletionsArguments),
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ListFormat {
    /// Lists, for a person to read
    Human,
    /// For a program to read
    Json,
}

pub fn run() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse_from(std::env::args_os().map(with_two_dashes));
    #[cfg(unix)]
    crate::cleanup::clean_up_on_signals()?;
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    let Some(command) = arguments.command else {
        return server::run(&arguments.server, arguments.trust, arguments.overrides, arguments.language);
    };
    let project = project::Project::new(arguments.trust, arguments.overrides, arguments.language);
    // The main thread's stack is too small.
    rayon::scope(|_| match command {
        Command::Check(options) => check::run(&options, &project),
        Command::Fix(options) => fix::run(&options, &project),
        Command::Fmt(options) => fmt::run(&options, &project),
        Command::Slice(options) => slice::run(&options, &project),
        Command::Memory(options) => memory::run(&options, &project),
        Command::Passes(options) => passes::run(&options, &project),
        Command::History(options) => history::run(&options, &project),
        Command::Facts(options) => facts::run(&options, &project),
        Command::Completions(options) => completions::run(&options),
    })
}

/// A closed pipe is no error, so the exit status still tells what was found.
fn print(bytes: &[u8]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// A label or a file's name may hold anything, so each control character is escaped.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// LLVM's programs take long options with one dash too, and people's set-ups for `mlir-lsp-server` use that.
fn with_two_dashes(argument: OsString) -> OsString {
    let name = argument.to_str().and_then(|text| text.split('=').next());
    let is_llvm_style = matches!(name, Some("-log" | "-pretty" | "-input-style" | "-lit-test"));
    if is_llvm_style { OsString::from_iter(["-".into(), argument]) } else { argument }
}
