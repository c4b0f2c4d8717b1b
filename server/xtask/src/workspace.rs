//! The checkout, and the Cargo and npm steps that every task shares.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Cmd, Shell, cmd};

pub struct Workspace {
    /// Runs commands at the root of the checkout.
    pub sh: Shell,
    /// Cargo's build folder, wherever it is configured to be.
    pub target: PathBuf,
}

impl Workspace {
    pub fn open() -> Result<Self> {
        let sh = Shell::new()?;
        let metadata = cmd!(sh, "cargo metadata --no-deps --format-version 1").read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let path = |key: &str| metadata[key].as_str().map(PathBuf::from).context("cargo metadata lacks a path");
        sh.change_dir(path("workspace_root")?);
        Ok(Self { sh, target: path("target_directory")? })
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.sh.current_dir().join(relative)
    }

    /// The target triple of this machine.
    pub fn host(&self) -> Result<String> {
        Ok(cmd!(self.sh, "rustc --print host-tuple").read()?)
    }

    /// The absolute path of `prebuilt`, or else of a server built now with the Cargo `profile`.
    pub fn server(&self, prebuilt: Option<&Path>, profile: &str) -> Result<PathBuf> {
        if let Some(path) = prebuilt {
            return which::which(path).with_context(|| format!("{} is not a program", path.display()));
        }
        built_program(cmd!(self.sh, "cargo build --package ir-analyzer --profile {profile}"))
    }

    /// An `npm` command. The packages are installed first, unless they are newer than the lock file.
    pub fn npm(&self, arguments: &[&str]) -> Result<Cmd<'_>> {
        let npm = which::which("npm").context("npm is not on PATH: install Node.js 20 or later")?;
        let modified = |file| self.path(file).metadata().and_then(|metadata| metadata.modified()).ok();
        if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
            cmd!(self.sh, "{npm} ci --no-audit --no-fund").run()?;
        }
        Ok(cmd!(self.sh, "{npm} {arguments...}"))
    }
}

/// Runs a `cargo build`, and returns the path of the program that it made.
pub fn built_program(build: Cmd) -> Result<PathBuf> {
    let messages = build.arg("--message-format=json-render-diagnostics").read()?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .context("cargo built no program")
}
