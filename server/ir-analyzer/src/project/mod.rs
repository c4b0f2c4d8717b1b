//! What a file's project says about it: its settings, and the dialects that it defines.
//!
//! [`Context::configure`] reads one small file and never waits. [`Loader::teach`] may run `llvm-tblgen`.

mod cache;
mod compile_commands;
mod loader;
pub mod opt;
mod origin;
mod overrides;
mod program;
mod settings;
mod settings_file;
mod sources;
mod tablegen;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ir_analyzer_dialects::Registry;
use serde_json::Value;

pub use loader::{Loader, mentions};
pub use overrides::Override;
pub use program::{Trust, stop_programs};
pub use settings::Settings;

pub const WATCHED_NAMES: [&str; 3] = [settings_file::NAME, compile_commands::NAME, "*.td"];

/// What the editor or the command line knows before any project file is read.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The workspace's folders, or the current one.
    pub folders: Vec<PathBuf>,
    pub trust: Trust,
    /// The editor's settings, weakest first. Those with a folder hold only inside it.
    pub editor_settings: Vec<(Option<PathBuf>, Value)>,
    /// The last is the strongest.
    pub overrides: Vec<Override>,
}

/// All that a file is parsed and analysed with.
#[derive(Clone)]
pub struct Setup {
    pub settings: Arc<Settings>,
    pub registry: Arc<Registry>,
    /// The project's dialects that were left out because the file does not mention them.
    pub unused_dialects: Vec<String>,
}

/// Where problems and progress go. A problem never stops the rest of the work.
pub trait Reporter {
    fn problem(&self, message: String);
    /// The work lasts until the result is dropped.
    fn progress(&self, title: String) -> Box<dyn Send>;
}

impl Context {
    /// The settings for the file at the absolute `path`, if it has one.
    pub fn configure(&self, path: Option<&Path>, reporter: &dyn Reporter) -> Settings {
        let mut settings = Settings::default();
        let folder = path.and_then(|path| self.folders_around(path).max_by_key(|folder| folder.as_os_str().len()));
        for (scope, values) in &self.editor_settings {
            if scope.is_none() || scope.as_deref() == folder {
                settings_file::apply_editor(&mut settings, values, folder, reporter);
            }
        }
        if let Some(file) = path.and_then(settings_file::find) {
            settings_file::apply_file(&mut settings, &file, reporter);
            settings.file = Some(file);
        }
        for given in &self.overrides {
            given.apply(&mut settings).expect("it was tried when it was parsed");
        }
        settings
    }

    fn folders_around(&self, path: &Path) -> impl Iterator<Item = &Path> {
        self.folders.iter().map(PathBuf::as_path).filter(move |folder| path.starts_with(folder))
    }

    /// The outermost folder that counts as the project of the file at `path`.
    fn root<'a>(&'a self, path: &'a Path, settings: &'a Settings) -> &'a Path {
        let repository = path.ancestors().find(|folder| folder.join(".git").exists());
        let known = self.folders_around(path).chain(settings.file.as_deref().and_then(Path::parent)).chain(repository);
        known.min_by_key(|folder| folder.as_os_str().len()).or(path.parent()).unwrap_or(path)
    }
}

impl Setup {
    /// With the built-in dialects and what the settings declare, but nothing from `.td` files.
    pub fn untaught(settings: Settings) -> Setup {
        let registry = if settings.operations.is_empty() {
            Registry::builtin()
        } else {
            let mut registry = Registry::from_catalog();
            settings.declare_operations(&mut registry);
            Arc::new(registry)
        };
        Setup { settings: Arc::new(settings), registry, unused_dialects: Vec::new() }
    }
}
