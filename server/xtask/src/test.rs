//! `cargo xtask test`: the tests that need only Rust and Node, and on request those that need MLIR or an editor.

use std::path::PathBuf;

use anyhow::Result;
use xshell::cmd;

use crate::workspace::Workspace;
use crate::{extension, tools};

#[derive(clap::Args)]
pub struct Test {
    /// Also run the tests that need MLIR 22 or a real editor, installing those if they are missing
    #[arg(long, group = "with_editors")]
    full: bool,
    /// Run only the tests in real editors
    #[arg(long, group = "with_editors")]
    editors: bool,
    /// Give the editors this server instead of a debug build
    #[arg(long, value_name = "PATH", requires = "with_editors")]
    server: Option<PathBuf>,
}

impl Test {
    pub fn run(self) -> Result<()> {
        let workspace = Workspace::open()?;
        let sh = &workspace.sh;
        if !self.editors {
            cmd!(sh, "cargo test --workspace --no-fail-fast").run()?;
            workspace.npm(&["test", "--workspace", "editors/vscode"])?.run()?;
        }
        if self.full {
            tools::ensure_mlir(sh)?;
            cmd!(sh, "cargo test --workspace --tests -- --ignored").run()?;
        }
        if self.full || self.editors {
            self.test_editors(&workspace)
        } else {
            println!("\nNot run: the tests that need MLIR 22 or a real editor. `cargo xtask test --full` runs them.");
            Ok(())
        }
    }

    fn test_editors(&self, workspace: &Workspace) -> Result<()> {
        let tools::Editors { chromium, code_server, neovim } = tools::ensure_editors(workspace)?;
        let server = workspace.server(self.server.as_deref(), "dev")?;
        let vsix = extension::package(workspace, &server, "ir-analyzer-test.vsix", None)?;

        for test in ["plugin", "passes"] {
            cmd!(workspace.sh, "{neovim} --clean -n --headless -l tests/neovim/{test}.lua {server}").run()?;
        }
        workspace
            .npm(&["test", "--workspace", "tests/vscode"])?
            .env("CHROMIUM", chromium)
            .env("CODE_SERVER", code_server)
            .env("VSIX", vsix)
            .env("TEST_OUTPUT", workspace.target.join("editor-tests"))
            .run()?;
        Ok(())
    }
}
