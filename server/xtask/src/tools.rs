//! Finds the outside programs that the full tests need, and installs those that are missing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use which::which;
use xshell::{Shell, cmd};

use crate::workspace::Workspace;

pub struct Editors {
    pub chromium: PathBuf,
    pub code_server: PathBuf,
    pub neovim: PathBuf,
}

/// MLIR's programs, and the `.td` files that the catalog comes from.
pub fn ensure_mlir(sh: &Shell) -> Result<()> {
    let has_programs = which("mlir-opt-22").is_ok() && which("llvm-tblgen-22").is_ok();
    if has_programs && Path::new("/usr/lib/llvm-22/include/mlir").exists() {
        return Ok(());
    }
    apt_install(sh, &["mlir-22-tools", "libmlir-22-dev", "llvm-22", "llvm-22-dev", "g++"])
}

pub fn ensure_editors(workspace: &Workspace) -> Result<Editors> {
    if which("chromium").is_err() {
        apt_install(&workspace.sh, &["chromium"])?;
    }
    Ok(Editors {
        chromium: which("chromium")?,
        code_server: conda_program(workspace, "code-server")?,
        neovim: conda_program(workspace, "nvim")?,
    })
}

fn apt_install(sh: &Shell, packages: &[&str]) -> Result<()> {
    ensure!(which("apt-get").is_ok(), "install your system's equivalent of Debian's {}", packages.join(", "));
    let is_root = cmd!(sh, "id -u").read()? == "0";
    let launcher = if is_root { "env" } else { "sudo" };
    cmd!(sh, "{launcher} apt-get update -qq").run()?;
    cmd!(sh, "{launcher} DEBIAN_FRONTEND=noninteractive apt-get install -qq -y {packages...}").run()?;
    Ok(())
}

/// The program `name` from `PATH`, or else from the conda-forge package of that name, installed in the build folder.
fn conda_program(workspace: &Workspace, name: &str) -> Result<PathBuf> {
    let prefix = workspace.target.join("tools").join(name);
    let installed = prefix.join("bin").join(name);
    if let Ok(program) = which(name).or_else(|_| which(&installed)) {
        return Ok(program);
    }
    let micromamba = which("micromamba").with_context(|| format!("put {name} on PATH, or micromamba to install it"))?;
    cmd!(workspace.sh, "{micromamba} create --yes --quiet --prefix {prefix} --channel conda-forge {name}").run()?;
    Ok(installed)
}
