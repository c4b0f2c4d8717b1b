//! One open file, and the background work on it.
//!
//! An edit changes the rope at once, on the thread that reads messages, and makes a [`Revision`]. Two lanes then follow the
//! revisions in order: one parses and publishes errors, the other runs dataflow and publishes hints. The file holds its
//! newest revision, and a request holds the one that it was sent for. A revision that nobody holds is cancelled: the lanes
//! skip it, or stop working on it. So no request gets a stale answer, and no work waits on a timer.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::FutureExt;
use futures::channel::oneshot::{Receiver, Sender, channel};
use futures::future::Shared;
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::{HintCache, diagnostics};
use ir_analyzer_ir::{Change, Document};
use ir_analyzer_syntax::Span;
use parking_lot::Mutex;
use ropey::Rope;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent};

use super::lane::{Lane, return_freed_memory};
use super::pace::{Pace, Progress};
use super::positions::{Encoding, Positions, Shift};
use super::publisher::{MAX_HINTS, Publisher, Stamp};
use crate::project::{Settings, Setup, mentions};

/// How far from an edit the name of a dialect that it completes can start or end.
const DIALECT_NAME_REACH: usize = 64;

/// Each edit frees a little that the threads which opened the file took, and that no lane can use again.
const RUNS_PER_TRIM: u64 = 256;

pub struct OpenFile {
    newest: Mutex<Arc<Revision>>,
    pub sent_tokens: Mutex<super::semantic_tokens::SentTokens>,
    background: Arc<Background>,
}

pub struct Revision {
    pub version: i32,
    pub text: Rope,
    pub setup: Arc<Setup>,
    encoding: Encoding,
    document: Shared<Receiver<Document>>,
    dataflow: Shared<Receiver<Arc<Dataflow>>>,
    is_cancelled: Arc<AtomicBool>,
}

/// The lanes' side of a revision.
struct Task {
    stamp: Stamp,
    text: Rope,
    setup: Arc<Setup>,
    document: Sender<Document>,
    dataflow: Sender<Arc<Dataflow>>,
    is_cancelled: Arc<AtomicBool>,
}

struct Background {
    parser: Lane<Parser>,
    analyzer: Lane<Analyzer>,
    publisher: Publisher,
    progress: Option<Progress>,
}

#[derive(Default)]
struct Parser {
    last: Option<Document>,
    /// Those of the revisions skipped since.
    changes: Vec<Change>,
    pace: Pace,
}

#[derive(Default)]
struct Analyzer {
    last: Option<(Stamp, Arc<Dataflow>, Arc<Settings>)>,
    hints: HintCache,
    runs: u64,
    pace: Pace,
}

impl OpenFile {
    pub fn open(
        version: i32,
        text: String,
        encoding: Encoding,
        setup: Setup,
        publisher: Publisher,
        progress: Option<Progress>,
    ) -> OpenFile {
        let stamp = publisher.advance(version, &[], 0);
        let (revision, task) = Revision::new(version, Rope::from_str(&text), encoding, Arc::new(setup), stamp);
        let background =
            Arc::new(Background { parser: Lane::default(), analyzer: Lane::default(), publisher, progress });
        let shared = background.clone();
        background.parser.push(move |parser| {
            let parse = || Document::with_rope(task.text.clone(), &text, task.setup.registry.clone());
            let document = parser.pace.run(shared.progress.as_ref(), "Parsing", text.len(), parse);
            drop(text);
            shared.finish_parse(parser, document, task);
        });
        OpenFile { newest: Mutex::new(revision), sent_tokens: Mutex::default(), background }
    }

    /// Tells whether the edit brings in a dialect that the project has, but that is not loaded.
    pub fn edit(&self, version: i32, events: Vec<TextDocumentContentChangeEvent>) -> bool {
        let mut newest = self.newest.lock();
        let (mut text, encoding) = (newest.text.clone(), newest.encoding);
        let (setup, mut needs_dialect) = (newest.setup.clone(), false);
        let apply_one = |event| {
            let (change, shift) = apply(&mut text, encoding, &event);
            needs_dialect |= brings_in(&text, &change, &setup.unused_dialects);
            (change, shift)
        };
        let (changes, shifts): (Vec<Change>, Vec<Shift>) = events.into_iter().map(apply_one).unzip();
        let focus = changes.last().map_or(0, |change| change.start);
        let stamp = self.background.publisher.advance(version, &shifts, focus);
        let task;
        (*newest, task) = Revision::new(version, text, encoding, setup, stamp);
        let shared = self.background.clone();
        self.background.parser.push(move |parser| shared.parse(parser, changes, task));
        needs_dialect
    }

    /// Parses and analyses the same text again, as far as `setup` differs from the one in use.
    pub fn set_up(&self, setup: Setup) {
        let mut newest = self.newest.lock();
        let old = &newest.setup;
        let is_same = Arc::ptr_eq(&old.registry, &setup.registry) && old.settings == setup.settings;
        if is_same && old.unused_dialects == setup.unused_dialects {
            return;
        }
        let Some(stamp) = self.background.publisher.renew() else { return };
        let task;
        (*newest, task) = Revision::new(newest.version, newest.text.clone(), newest.encoding, Arc::new(setup), stamp);
        let shared = self.background.clone();
        self.background.parser.push(move |parser| shared.parse(parser, Vec::new(), task));
    }

    pub fn revision(&self) -> Arc<Revision> {
        self.newest.lock().clone()
    }

    /// Says where the user is looking, which decides the hints to publish when there are too many.
    pub fn look_at(&self, position: Position) {
        if self.background.publisher.refocus(position, self.revision().positions().offset(position)) {
            let shared = self.background.clone();
            self.background.analyzer.push(move |analyzer| shared.publish_hints(analyzer));
        }
    }

    pub fn publisher(&self) -> &Publisher {
        &self.background.publisher
    }

    /// The diagnostics as a pull's answer, once the analyzer has done all that it was given. `None` if `version` is outdated.
    pub async fn report(&self, version: i32) -> Option<Vec<u8>> {
        let (shared, (sender, receiver)) = (self.background.clone(), channel());
        self.background.analyzer.push(move |_| _ = sender.send(shared.publisher.report(version)));
        receiver.await.ok()?
    }

    pub fn close(&self) {
        self.background.publisher.close();
    }
}

fn apply(text: &mut Rope, encoding: Encoding, event: &TextDocumentContentChangeEvent) -> (Change, Shift) {
    let before = Positions::new(text, encoding);
    let span = event.range.map_or(Span::new(0, text.len_bytes() as u32), |range| before.span(range));
    let old = before.range(span);
    let change = Change::apply(text, span, &event.text);
    (change, Shift { old, new_end: Positions::new(text, encoding).position(change.new_end) })
}

fn brings_in(text: &Rope, change: &Change, dialects: &[String]) -> bool {
    if dialects.is_empty() {
        return false;
    }
    let start = text.byte_to_char((change.start as usize).saturating_sub(DIALECT_NAME_REACH));
    let end = text.byte_to_char(text.len_bytes().min(change.new_end as usize + DIALECT_NAME_REACH));
    let around = Cow::from(text.slice(start..end));
    dialects.iter().any(|dialect| mentions(&around, dialect))
}

impl Revision {
    fn new(version: i32, text: Rope, encoding: Encoding, setup: Arc<Setup>, stamp: Stamp) -> (Arc<Revision>, Task) {
        let (document, dataflow, is_cancelled) = (channel(), channel(), Arc::<AtomicBool>::default());
        let task = Task {
            stamp,
            text: text.clone(),
            setup: setup.clone(),
            document: document.0,
            dataflow: dataflow.0,
            is_cancelled: is_cancelled.clone(),
        };
        let (document, dataflow) = (document.1.shared(), dataflow.1.shared());
        (Arc::new(Revision { version, text, setup, encoding, document, dataflow, is_cancelled }), task)
    }

    pub fn positions(&self) -> Positions<'_> {
        Positions::new(&self.text, self.encoding)
    }

    /// Fails if the parser panicked.
    pub async fn document(&self) -> Result<Document> {
        self.document.clone().await.map_err(|_| Error::internal_error())
    }

    /// Fails if the parser or dataflow panicked.
    pub async fn dataflow(&self) -> Result<Arc<Dataflow>> {
        self.dataflow.clone().await.map_err(|_| Error::internal_error())
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Background {
    fn parse(self: Arc<Self>, parser: &mut Parser, changes: Vec<Change>, task: Task) {
        parser.changes.extend(changes);
        if task.is_cancelled.load(Ordering::Relaxed) {
            return;
        }
        let last = parser.last.as_ref().filter(|last| Arc::ptr_eq(last.registry(), &task.setup.registry));
        let inserted = parser.changes.iter().map(|change| (change.new_end - change.start) as usize);
        let new_bytes = last.map_or(task.text.len_bytes(), |_| inserted.sum());
        let parse = || match last {
            Some(last) if parser.changes.is_empty() => last.clone(),
            Some(last) => last.update(task.text.clone(), &parser.changes),
            None => Document::with_rope(task.text.clone(), &Cow::from(&task.text), task.setup.registry.clone()),
        };
        let document = parser.pace.run(self.progress.as_ref(), "Parsing", new_bytes, parse);
        self.finish_parse(parser, document, task);
    }

    fn finish_parse(self: Arc<Self>, parser: &mut Parser, document: Document, task: Task) {
        let Task { stamp, dataflow: waiting, is_cancelled, setup, .. } = task;
        let settings = setup.settings.clone();
        let _ = task.document.send(document.clone());
        self.publisher.set_errors(stamp, document.text(), &settings.grade(diagnostics::errors(&document)));
        (parser.last, parser.changes) = (Some(document.clone()), Vec::new());

        let shared = self.clone();
        self.analyzer
            .push(move |analyzer| shared.analyze(analyzer, &document, settings, stamp, waiting, &is_cancelled));
    }

    fn analyze(
        &self,
        analyzer: &mut Analyzer,
        document: &Document,
        settings: Arc<Settings>,
        stamp: Stamp,
        waiting: Sender<Arc<Dataflow>>,
        is_cancelled: &AtomicBool,
    ) {
        if is_cancelled.load(Ordering::Relaxed) {
            return;
        }
        let last = analyzer.last.as_ref().map(|(_, dataflow, _)| &**dataflow);
        let known = last.map(Dataflow::document).filter(|known| Arc::ptr_eq(known.registry(), document.registry()));
        let new_bytes = document.text().len_bytes().saturating_sub(known.map_or(0, |known| known.text().len_bytes()));
        let run =
            || catch_unwind(AssertUnwindSafe(|| Dataflow::run(document, last, &settings.analysis(), is_cancelled)));
        match analyzer.pace.run(self.progress.as_ref(), "Analyzing", new_bytes, run) {
            Ok(Some(dataflow)) => {
                let dataflow = Arc::new(dataflow);
                let _ = waiting.send(dataflow.clone());
                let was_read_afresh =
                    last.is_some_and(|last| !std::ptr::eq(last.document().interner(), document.interner()));
                analyzer.last = Some((stamp, dataflow, settings));
                self.publish_hints(analyzer);
                analyzer.runs += 1;
                if was_read_afresh || analyzer.runs.is_multiple_of(RUNS_PER_TRIM) {
                    return_freed_memory();
                }
            }
            Ok(None) => {}
            Err(_) => {
                // The old hints may no longer be true, and no others will replace them.
                self.publisher.set_hints(stamp, document.text(), &[], 0);
                *analyzer = Analyzer::default();
            }
        }
    }

    fn publish_hints(&self, analyzer: &mut Analyzer) {
        let Some((stamp, dataflow, settings)) = &analyzer.last else { return };
        let Some(focus) = self.publisher.focus(*stamp) else { return };
        analyzer.hints.leave_out(settings.codes_turned_off());
        let (hints, total) = analyzer.hints.nearest(dataflow, focus, MAX_HINTS);
        self.publisher.set_hints(*stamp, dataflow.document().text(), &settings.grade(hints), total);
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::Range;

    use super::*;
    use crate::server::capabilities::Support;
    use crate::transport::Output;

    #[tokio::test]
    async fn revision_is_skipped_unless_someone_holds_it() {
        let (output, mut sent) = Output::captured();
        let publisher = Publisher::new("untitled:a".parse().unwrap(), Support::default(), output);
        let file =
            OpenFile::open(1, String::new(), Encoding::Utf16, Setup::untaught(Settings::default()), publisher, None);
        assert_eq!(sent.next().unwrap()["params"]["version"], 1);

        let (release, gate) = std::sync::mpsc::channel::<()>();
        file.background.parser.push(move |_| gate.recv().unwrap());
        let type_space = |version: i32| {
            let (range, text) = (Some(Range::default()), " ".to_owned());
            file.edit(version, vec![TextDocumentContentChangeEvent { range, range_length: None, text }]);
            file.revision()
        };
        let held = type_space(2);
        let skipped = type_space(3).document.clone();
        let newest = type_space(4);
        release.send(()).unwrap();

        assert_eq!(held.dataflow().await.unwrap().document().text(), " ");
        assert!(skipped.await.is_err());
        assert_eq!(newest.dataflow().await.unwrap().document().text(), "   ");
        assert_eq!(sent.next().unwrap()["params"]["version"], 4);
    }
}
