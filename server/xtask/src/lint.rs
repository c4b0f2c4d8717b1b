//! `cargo xtask lint`: every formatter and linter, with warnings as errors.

use anyhow::Result;
use xshell::cmd;

use crate::workspace::Workspace;

pub fn run() -> Result<()> {
    let workspace = Workspace::open()?;
    cmd!(workspace.sh, "cargo fmt --all --check").run()?;
    cmd!(workspace.sh, "cargo clippy --workspace --all-targets --all-features -- -D warnings").run()?;
    workspace.npm(&["run", "lint"])?.run()?;
    Ok(())
}
