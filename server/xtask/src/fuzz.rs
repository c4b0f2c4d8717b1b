//! `cargo xtask fuzz`: one target of `server/fuzz` under libFuzzer.

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::workspace::{Workspace, built_program};

/// The instrumentation that libFuzzer steers by. It needs no nightly compiler.
const RUSTFLAGS: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table";

const TARGETS: [&str; 9] =
    ["lexer", "parser", "incremental", "fix", "importer", "llvm-lexer", "llvm-parser", "llvm-incremental", "llvm-fix"];

#[derive(clap::Args)]
pub struct Fuzz {
    #[arg(value_parser = TARGETS)]
    target: String,
    #[arg(long, default_value_t = 20)]
    minutes: u32,
    /// More arguments for libFuzzer, such as a folder of other inputs to start from
    #[arg(last = true)]
    arguments: Vec<String>,
}

impl Fuzz {
    pub fn run(self) -> Result<()> {
        let Fuzz { target, minutes, arguments } = self;
        let workspace = Workspace::open()?;
        let (sh, host) = (&workspace.sh, workspace.host()?);
        // With a `--target`, the flags do not reach build scripts.
        let build =
            cmd!(sh, "cargo build --package ir-analyzer-fuzz --features libfuzzer --profile fuzz --target {host}");
        let program = built_program(build.env("RUSTFLAGS", RUSTFLAGS))?;

        sh.change_dir(sh.create_dir(workspace.target.join("fuzzing").join(&target))?);
        sh.remove_path("faults")?;
        let (faults, _) = (sh.create_dir("faults")?, sh.create_dir("corpus")?);
        let seconds = (minutes * 60).to_string();
        cmd!(sh, "{program} -max_total_time={seconds} -timeout=10 -artifact_prefix=faults/ corpus {arguments...}")
            .env("FUZZ_TARGET", target)
            .run()?;
        ensure!(sh.read_dir(&faults)?.is_empty(), "the inputs that failed are in {}", faults.display());
        Ok(())
    }
}
