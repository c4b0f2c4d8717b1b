//! One log's index, with what has been worked out from it since it was last read.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use ir_analyzer_dialects::Registry;
use ir_analyzer_ir::Language;
use ir_analyzer_ir::log::When;
use ir_analyzer_logs::{DumpId, Error, ItemId, Log, Progress, SymbolId};
use serde::Serialize;

use super::functions::Functions;
use super::list::LastList;
use super::origin::{Contents, Stamp};
use crate::server::protocol::positions::Encoding;

/// The client must hold an answer as one string, and JavaScript has none of 512 MB.
const MAX_SENT_BYTES: usize = 200 << 20;

pub struct Index {
    pub log: Log,
    pub contents: Contents,
    pub encoding: Encoding,
    /// Stays the same while the log only grows.
    pub generation: u64,
    pub last_list: LastList,
    functions: OnceLock<Functions>,
    is_complete: bool,
    /// Set when a dump was not what the index says, though the stamp did not tell.
    is_distrusted: AtomicBool,
}

/// What a client needs to open a dump.
#[derive(Serialize)]
pub struct DumpName {
    dump: usize,
    /// Such as `After CSE`.
    pub title: String,
    /// Such as `CSE`.
    pass: String,
    /// Machine IR has none.
    language: Option<&'static str>,
}

impl Index {
    pub fn unread(
        contents: Contents,
        languages: &[&'static dyn Language],
        registry: Arc<Registry>,
        encoding: Encoding,
    ) -> Result<Index, Error> {
        static GENERATIONS: AtomicU64 = AtomicU64::new(0);
        Ok(Index {
            log: Log::read(Arc::new(Vec::new()), languages, registry, &mut |_| ControlFlow::Continue(()))?,
            contents,
            encoding,
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            last_list: LastList::default(),
            functions: OnceLock::new(),
            is_complete: false,
            is_distrusted: false.into(),
        })
    }

    pub fn is_current(&self, stamp: Stamp) -> bool {
        self.is_complete && self.contents.stamp == stamp && !self.is_distrusted.load(Ordering::Relaxed)
    }

    pub fn can_read_on(&self, contents: &Contents) -> bool {
        contents.continues(&self.contents) && !self.is_distrusted.load(Ordering::Relaxed)
    }

    pub fn with_contents(self, contents: Contents) -> Index {
        Index { contents, last_list: LastList::default(), functions: OnceLock::new(), is_complete: false, ..self }
    }

    pub fn read(&mut self, progress: Progress) -> Result<(), Error> {
        self.log.read_on(self.contents.source.clone(), progress)?;
        self.is_complete = true;
        Ok(())
    }

    /// The next request reads the log afresh.
    pub fn distrust(&self) {
        self.is_distrusted.store(true, Ordering::Relaxed);
    }

    pub fn functions(&self) -> &Functions {
        self.functions.get_or_init(|| Functions::of(&self.log))
    }

    /// No function means the whole log.
    pub fn scope(&self, function: Option<&str>) -> anyhow::Result<Option<SymbolId>> {
        function.map(|name| self.functions().find(&self.log, name)).transpose()
    }

    /// `None` unless `item` is a function that has a body somewhere.
    pub fn function_key(&self, item: ItemId) -> Option<String> {
        self.functions().key_of(self.log.links(item).symbol.expand()?).map(str::to_owned)
    }

    pub fn line_of(&self, dump: DumpId) -> usize {
        self.log[dump].line - 1
    }

    /// The dump whose header is on `line`.
    pub fn dump(&self, line: usize) -> anyhow::Result<DumpId> {
        let found = self.log.dump_at_line(line.saturating_add(1)).filter(|&dump| self.line_of(dump) == line);
        found.with_context(|| format!("the log has no dump on line {}", line.saturating_add(1)))
    }

    pub fn name_of(&self, dump: DumpId) -> DumpName {
        let (own, name) = (&self.log[dump], &self.log[dump].pass.name);
        let title = match own.pass.when {
            _ if name.is_empty() => own.pass.title(),
            When::Before => format!("Before {name}"),
            When::After => format!("After {name}"),
        };
        let pass = if name.is_empty() { title.clone() } else { name.clone() };
        DumpName {
            dump: self.line_of(dump),
            title,
            pass,
            language: (!self.log.is_text(dump)).then(|| own.language.id()),
        }
    }
}

pub fn sendable(text: String) -> anyhow::Result<String> {
    anyhow::ensure!(
        text.len() <= MAX_SENT_BYTES,
        "this is over 200 MB, too much for an editor: use ir-analyzer passes"
    );
    Ok(text)
}
