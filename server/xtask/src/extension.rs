//! Packages the VS Code extension with a server inside.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::Workspace;

/// Writes `vsix_name` in the build folder, and returns its path. `platform` is one of VS Code's, such as `linux-x64`.
pub fn package(workspace: &Workspace, server: &Path, vsix_name: &str, platform: Option<&str>) -> Result<PathBuf> {
    let sh = &workspace.sh;
    let bundled = sh.create_dir("editors/vscode/server")?;
    sh.copy_file(server, bundled.join(format!("ir-analyzer{EXE_SUFFIX}")))?;
    sh.copy_file("LICENSE", "editors/vscode/LICENSE")?;

    let vsix = sh.create_dir(&workspace.target)?.join(vsix_name);
    let vsce = workspace.npm(&["run", "package", "--workspace", "editors/vscode", "--", "--out"])?.arg(&vsix);
    vsce.args(platform.map(|platform| format!("--target={platform}"))).run()?;
    Ok(vsix)
}
