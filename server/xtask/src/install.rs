//! `cargo xtask install`: from a fresh clone to the tour, open in an editor.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::extension;
use crate::workspace::Workspace;

const EDITORS: [&str; 4] = ["code", "codium", "cursor", "code-server"];
const TOUR: &str = "examples/tour.mlir";

#[derive(clap::Args)]
pub struct Install {
    /// The editor's command [default: the first of code, codium, cursor and code-server on PATH]
    #[arg(long, value_name = "COMMAND")]
    editor: Option<PathBuf>,
    /// Bundle this server instead of building one
    #[arg(long, value_name = "PATH")]
    server: Option<PathBuf>,
}

impl Install {
    pub fn run(self) -> Result<()> {
        let editor = match self.editor {
            Some(name) => Some(which::which(&name).with_context(|| format!("{} is not a program", name.display()))?),
            None => EDITORS.iter().find_map(|name| which::which(name).ok()),
        };
        let workspace = Workspace::open()?;
        let sh = &workspace.sh;
        let server = workspace.server(self.server.as_deref(), "release")?;
        let vsix = extension::package(&workspace, &server, "ir-analyzer.vsix", None)?;

        if let Some(editor) = editor {
            cmd!(sh, "{editor} --install-extension {vsix} --force").run()?;
            open_tour(sh, &editor, &workspace.path(TOUR));
        } else {
            cmd!(sh, "{server} check {TOUR}").run()?;
            println!("\nFound none of {} on PATH, so the tour's findings are above.", EDITORS.join(", "));
            println!("To install the extension, run \"Extensions: Install from VSIX...\" in your editor.");
        }
        println!("Extension: {}\nServer:    {}", vsix.display(), server.display());
        Ok(())
    }
}

fn open_tour(sh: &Shell, editor: &Path, tour: &Path) {
    // Without `--reuse-window`, code-server would start serving and never return. With it, it fails if no window is open.
    if cmd!(sh, "{editor} --reuse-window {tour}").ignore_stderr().run().is_err() {
        println!("\nThe extension is installed. Open {} in your editor to try it.", tour.display());
    }
}
