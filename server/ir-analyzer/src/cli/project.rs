//! Gives the command line each file's settings and dialects. It waits for `llvm-tblgen`, and warns on standard error.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ir::{Document, Language};
use ir_analyzer_logs::Log;
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::language::LanguageId;
use crate::log_file::LogFile;
use crate::project::opt::Opt;
use crate::project::{Context, Loader, Override, Reporter, Settings, Setup, Trust, mentions};
use crate::source;

/// A smaller log is read before a bar could be seen.
const QUICK_LOG_BYTES: u64 = 64 << 20;
const HOW_TO_LOG: &str = "a log is the standard error, unpacked, of a compiler that was run with \
    --mlir-print-ir-after-all, -print-after-all or their kin";

pub struct Project {
    context: Context,
    /// What `--language` says.
    language: Option<LanguageId>,
    loader: Mutex<Loader>,
    told: Mutex<FxHashSet<String>>,
    /// Shares standard error with the warnings, which clear it while they are written.
    bar: ProgressBar,
}

pub struct Parsed {
    pub document: Document,
    pub settings: Arc<Settings>,
}

impl Project {
    pub fn new(is_trusted: bool, overrides: Vec<Override>, language: Option<LanguageId>) -> Project {
        let trust = if is_trusted { Trust::Everything } else { Trust::Nothing };
        let context =
            Context { folders: Vec::from_iter(std::env::current_dir()), trust, overrides, ..Context::default() };
        Project { context, language, loader: Mutex::default(), told: Mutex::default(), bar: ProgressBar::hidden() }
    }

    /// A bar that counts files. It is drawn only on a terminal, and only for more than one.
    pub fn progress_bar(&self, files: usize) -> &ProgressBar {
        if files > 1 {
            self.show_bar("[{bar:40}] {pos}/{len} files", files as u64);
        }
        &self.bar
    }

    /// The files that `paths` stand for.
    pub fn files(&self, paths: &[PathBuf]) -> Vec<anyhow::Result<PathBuf>> {
        paths.iter().flat_map(|path| source::expand(path, self.language)).collect()
    }

    /// Standard input counts as a file in the current folder.
    pub fn parse(&self, path: &Path) -> anyhow::Result<Parsed> {
        self.parse_in_pieces(path).unwrap_or_else(|| self.parse_text(path, &source::decode(&source::read(path)?)))
    }

    /// With half the memory for the text. `None` unless the file's language is known to need no look at all of it first.
    pub fn parse_in_pieces(&self, path: &Path) -> Option<anyhow::Result<Parsed>> {
        let id = self.language.or_else(|| LanguageId::of_text_file(path)).filter(|id| !id.has_dialects())?;
        id.language().fixed_reader()?;
        Some(source::read_rope(path).and_then(|text| {
            let (language, Setup { settings, registry, .. }) = self.set_up(path, "")?;
            Ok(Parsed { document: Document::of_rope(text, language, registry), settings })
        }))
    }

    pub fn parse_text(&self, path: &Path, text: &str) -> anyhow::Result<Parsed> {
        let (language, setup) = self.set_up(path, text)?;
        Ok(Parsed { document: Document::new(text, language, setup.registry), settings: setup.settings })
    }

    pub fn set_up(&self, path: &Path, text: &str) -> anyhow::Result<(&'static dyn Language, Setup)> {
        let path = absolute(path)?;
        let id = self.language.unwrap_or_else(|| LanguageId::of_file(&path, text));
        let settings = self.context.configure(Some(&path), self);
        let setup = match id.has_dialects() {
            true => self.loader.lock().set_up(&self.context, &path, settings, &|name| mentions(text, name), self),
            false => Setup::untaught(settings),
        };
        Ok((id.language(), setup))
    }

    /// Indexes a log, with a bar on a terminal if that takes a while.
    pub fn read_log(&self, path: &Path) -> anyhow::Result<(Log, Arc<LogFile>)> {
        let (file, name) = (LogFile::open(path)?, source::name(path));
        let (_, setup) = self.set_up(path, &file.head()?)?;
        if file.length > QUICK_LOG_BYTES {
            self.show_bar("[{bar:40}] {bytes}/{total_bytes}", file.length);
        }
        let indexed = file.index(self.language, setup.registry, &mut |done| {
            self.bar.set_position(done);
            ControlFlow::Continue(())
        });
        self.bar.finish_and_clear();
        let log = indexed.with_context(|| format!("cannot read {name}"))?;
        anyhow::ensure!(log.dumps().len() > 0, "{name} holds no dumps: {HOW_TO_LOG}");
        Ok((log, file))
    }

    fn show_bar(&self, template: &str, length: u64) {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.bar.set_style(style.progress_chars("=> "));
        self.bar.set_length(length);
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        self.bar.tick();
    }

    /// The project's own tool for a file, if the settings name one and it is trusted.
    pub fn tool<'a>(&'a self, file: &'a Parsed) -> anyhow::Result<Opt<'a>> {
        Opt::find(&self.context, &file.settings, LanguageId::of_document(&file.document), &|| false)
    }
}

/// With no `..`, which would make a folder that is not above the file one of its ancestors.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    if path.components().any(|part| part == Component::ParentDir) { path.canonicalize() } else { Ok(path) }
}

impl Reporter for Project {
    fn problem(&self, message: String) {
        let message = message.replace(char::is_control, " ");
        if self.told.lock().insert(message.clone()) {
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "warning: {message}"));
        }
    }

    fn progress(&self, title: String) -> Box<dyn Send> {
        if io::IsTerminal::is_terminal(&io::stderr()) {
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "{}", title.escape_debug()));
        }
        Box::new(())
    }
}

impl Parsed {
    pub fn dataflow(&self) -> Dataflow {
        let never = AtomicBool::new(false);
        Dataflow::run(&self.document, None, &self.settings.analysis(), &never).expect("nothing cancels it")
    }
}
