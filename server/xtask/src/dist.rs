//! `cargo xtask dist`: what a release offers for the platform that this runs on.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::workspace::{Workspace, built_program};
use crate::{extension, notices};

const MAX_PROGRAM_BYTES: u64 = 25_000_000;

/// Rust's names for a system and a processor, and VS Code's for both.
const PLATFORMS: [(&str, &str, &str); 6] = [
    ("linux", "x86_64", "linux-x64"),
    ("linux", "aarch64", "linux-arm64"),
    ("macos", "x86_64", "darwin-x64"),
    ("macos", "aarch64", "darwin-arm64"),
    ("windows", "x86_64", "win32-x64"),
    ("windows", "aarch64", "win32-arm64"),
];

pub fn run() -> Result<()> {
    let platform = PLATFORMS.iter().find(|&&(os, arch, _)| (os, arch) == (OS, ARCH));
    let &(.., platform) = platform.with_context(|| format!("VS Code does not run on {OS} for {ARCH}"))?;
    let workspace = Workspace::open()?;
    let (sh, host) = (&workspace.sh, workspace.host()?);

    // Windows may lack the C runtime, so it goes into the program. glibc must not: its licence would then ask for a way to
    // relink. With a `--target`, the flag does not reach procedural macros, which cannot be static.
    let flags = if cfg!(windows) { "-Ctarget-feature=+crt-static" } else { "-Ctarget-feature=-crt-static" };
    let build = cmd!(sh, "cargo build --locked --release --package ir-analyzer --target {host}");
    let program = built_program(build.env("RUSTFLAGS", flags))?;
    let bytes = program.metadata()?.len();
    ensure!(bytes <= MAX_PROGRAM_BYTES, "the program has grown to {bytes} bytes");

    let dist = workspace.target.join("dist");
    sh.remove_path(&dist)?;
    let name = format!("ir-analyzer-{}-{platform}", env!("CARGO_PKG_VERSION"));
    let folder = sh.create_dir(dist.join(&name))?;
    sh.copy_file(&program, folder.join(format!("ir-analyzer{EXE_SUFFIX}")))?;
    sh.copy_file("LICENSE", &folder)?;
    sh.copy_file("README.md", &folder)?;
    for notice in notices::write(&workspace, &folder)? {
        sh.copy_file(notice, "editors/vscode")?;
    }
    extension::package(&workspace, &program, &format!("dist/{name}.vsix"), Some(platform))?;

    sh.change_dir(&dist);
    cmd!(sh, "tar -czf {name}.tar.gz {name}").run()?;
    println!("The program has {bytes} bytes. Its archive and the extension are in {}", dist.display());
    Ok(())
}
