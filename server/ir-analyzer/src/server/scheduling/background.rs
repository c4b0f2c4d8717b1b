//! The two lanes that follow a file's revisions in order. One parses and publishes errors, the other runs dataflow and
//! publishes hints.
//!
//! A stage that panics is tried once more from scratch, if it built on an earlier result. If it still fails, its
//! diagnostics are withdrawn, and only the requests that need it fail, until the next edit.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::channel::oneshot::{Sender, channel};
use ir_analyzer_analysis::Dataflow;
use ir_analyzer_ide::{HintCache, SteadyHints, diagnostics};
use ir_analyzer_ir::{Change, Document};
use ropey::Rope;

use super::lane::{Lane, return_freed_memory};
use super::pool::Pool;
use super::progress::{Progress, SlowJobWatch};
use super::publisher::{Publisher, Stamp};
use super::revision::Task;
use super::window::{MAX_PUBLISHED, Window};
use crate::language::LanguageId;
use crate::log;
use crate::project::Settings;

/// Each edit frees a little that the threads which opened the file took.
const RUNS_PER_TRIM: u64 = 256;

/// All files share these. A lane takes one thread at most, and errors never wait behind another file's dataflow.
static PARSERS: Pool = Pool::new(4);
static ANALYZERS: Pool = Pool::new(4);

pub struct Background {
    pub language: LanguageId,
    parser: Lane<Parser>,
    analyzer: Lane<Analyzer>,
    pub publisher: Publisher,
    progress: Option<Progress>,
}

#[derive(Default)]
struct Parser {
    last: Option<(Stamp, Document, Arc<Settings>)>,
    /// Those of the revisions skipped since.
    changes: Vec<Change>,
    watch: SlowJobWatch,
}

#[derive(Default)]
struct Analyzer {
    last: Option<(Stamp, Arc<Dataflow>, Arc<Settings>)>,
    hints: HintCache,
    steady: SteadyHints,
    /// That of the last search for hints.
    window: Window,
    runs: u64,
    watch: SlowJobWatch,
}

impl Background {
    pub fn new(language: LanguageId, publisher: Publisher, progress: Option<Progress>) -> Arc<Background> {
        Arc::new(Background {
            language,
            parser: Lane::on(&PARSERS),
            analyzer: Lane::on(&ANALYZERS),
            publisher,
            progress,
        })
    }

    /// `changes` lead from the revision before. `flat_text` spares a copy of the rope, if the caller has it anyway.
    pub fn follow(self: &Arc<Self>, task: Task, changes: Vec<Change>, flat_text: Option<String>) {
        let shared = self.clone();
        self.parser.push(move |parser| {
            parser.changes.extend(changes);
            if !task.is_cancelled.load(Ordering::Relaxed) {
                shared.parse(parser, task, flat_text);
            }
        });
    }

    /// Publishes other errors or hints, if those near `offset` may have been left out.
    pub fn refocus(self: &Arc<Self>, offset: u32) {
        let out_of_focus = self.publisher.refocus(offset);
        if out_of_focus.errors {
            let shared = self.clone();
            self.parser.push(move |parser| {
                if let Some((stamp, document, settings)) = &parser.last {
                    shared.publish_errors(*stamp, document, settings);
                }
            });
        }
        if out_of_focus.hints {
            let shared = self.clone();
            self.analyzer.push(move |analyzer| shared.publish_hints(analyzer));
        }
    }

    /// The diagnostics as a pull's answer, once the analyzer has done all that it was given. `None` if `version` is outdated.
    pub async fn report(self: &Arc<Self>, version: i32) -> Option<Vec<u8>> {
        let (shared, (sender, receiver)) = (self.clone(), channel());
        self.analyzer.push(move |_| _ = sender.send(shared.publisher.report(version)));
        receiver.await.ok()?
    }

    fn parse(self: Arc<Self>, parser: &mut Parser, task: Task, flat_text: Option<String>) {
        let Task { stamp, text, setup, is_cancelled, .. } = task;
        let last =
            parser.last.as_ref().map(|(_, last, _)| last).filter(|last| Arc::ptr_eq(last.registry(), &setup.registry));
        let changes = std::mem::take(&mut parser.changes);
        let followed = changes.clone();
        self.analyzer.push(move |analyzer| followed.into_iter().for_each(|change| analyzer.steady.follow(change)));
        let inserted = changes.iter().map(|change| (change.new_end - change.start) as usize);
        let new_bytes = last.map_or(text.len_bytes(), |_| inserted.sum());
        let update = |last: &Document| self.guard("reparsing", &text, || last.update(text.clone(), &changes));
        let afresh = || {
            let flat_text = flat_text.map_or_else(|| Cow::from(&text), Cow::Owned);
            Document::with_rope(text.clone(), &flat_text, self.language.language(), setup.registry.clone())
        };
        let parse = || last.and_then(update).or_else(|| self.guard("parsing", &text, afresh));
        let Some(document) = parser.watch.run(self.progress.as_ref(), "Parsing", new_bytes, parse) else {
            parser.last = None;
            self.publisher.set_hints(stamp, &text, &[], Window::default());
            return self.publisher.set_errors(stamp, &text, &[], Window::default());
        };
        let _ = task.document.send(document.clone());
        self.publish_errors(stamp, &document, &setup.settings);
        // Freeing the version before can wait until the errors are out.
        parser.last = Some((stamp, document.clone(), setup.settings.clone()));

        let (shared, settings) = (self.clone(), setup.settings.clone());
        self.analyzer
            .push(move |analyzer| shared.analyze(analyzer, &document, settings, stamp, task.dataflow, &is_cancelled));
    }

    fn publish_errors(&self, stamp: Stamp, document: &Document, settings: &Settings) {
        let Some(focus) = self.publisher.focus(stamp) else { return };
        let find = || diagnostics::nearest_errors(document, focus, MAX_PUBLISHED, &settings.codes_turned_off());
        let (errors, total) = self.guard("checking", document.text(), find).unwrap_or_default();
        let window = Window::new(focus, &errors, total > errors.len());
        self.publisher.set_errors(stamp, document.text(), &settings.grade(errors), window);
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
        let from = |last| Dataflow::run(document, last, &settings.analysis(), is_cancelled);
        let update = |last| self.guard("reanalyzing", document.text(), || from(Some(last)));
        let run = || last.and_then(update).or_else(|| self.guard("analyzing", document.text(), || from(None)));
        match analyzer.watch.run(self.progress.as_ref(), "Analyzing", new_bytes, run) {
            Some(Some(dataflow)) => {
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
            Some(None) => {}
            None => {
                // The old hints may no longer be true, and no others will replace them.
                self.publisher.set_hints(stamp, document.text(), &[], Window::default());
                *analyzer = Analyzer::default();
            }
        }
    }

    fn publish_hints(&self, analyzer: &mut Analyzer) {
        let Some((stamp, dataflow, settings)) = &analyzer.last else { return };
        let Some(focus) = self.publisher.focus(*stamp) else { return };
        analyzer.hints.leave_out(settings.codes_turned_off());
        let text = dataflow.document().text();
        let find = || {
            analyzer.window.follow(focus);
            let hints = analyzer.steady.choose(dataflow, || {
                let (fresh, has_more) = analyzer.hints.nearest(dataflow, focus, MAX_PUBLISHED);
                analyzer.window = Window::new(focus, &fresh, has_more);
                fresh
            });
            (hints, analyzer.window)
        };
        let (mut hints, window) = self.guard("hinting", text, find).unwrap_or_else(|| {
            (analyzer.hints, analyzer.steady) = Default::default();
            Default::default()
        });
        // A test's results are mostly unused, so the code under test would be the faintest text on screen.
        if !settings.fade_in_tests && diagnostics::is_lit_test(dataflow.document()) {
            hints.iter_mut().for_each(|hint| hint.is_unnecessary = false);
        }
        self.publisher.set_hints(*stamp, text, &settings.grade(hints), window);
    }

    /// `None` if `work` panics. The panic's own message is in the log by then.
    fn guard<T>(&self, stage: &str, text: &Rope, work: impl FnOnce() -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            #[cfg(test)]
            tests::panic_if_asked(stage, text);
            work()
        }));
        let tell =
            |_: &_| log::error(format_args!("{stage} failed on {} ({} bytes)", self.publisher.uri(), text.len_bytes()));
        outcome.inspect_err(tell).ok()
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;
    use serde_json::Value;
    use tower_lsp::lsp_types::{Range, TextDocumentContentChangeEvent};

    use super::*;
    use crate::project::Setup;
    use crate::server::protocol::capabilities::Support;
    use crate::server::protocol::positions::Encoding;
    use crate::server::scheduling::file::OpenFile;
    use crate::transport::Output;

    /// One error, and one hint.
    const TEXT: &str = "acme.use %nothing\n// -----\nfunc.func @f() {\n  %a = arith.constant 1 : i8\n  return\n}\n";

    /// A text asks with the stage's name in brackets. The panic starts on one of rayon's threads.
    pub fn panic_if_asked(stage: &str, text: &Rope) {
        if Cow::from(text).contains(&format!("[{stage}]")) {
            (0..8).into_par_iter().for_each(|index| assert_ne!(index, 7, "a faulty stage"));
        }
    }

    fn open(text: &str) -> (OpenFile, impl Iterator<Item = Value> + use<>) {
        let (output, sent) = Output::captured();
        let publisher = Publisher::new("untitled:a".parse().unwrap(), Support::default(), output);
        let setup = Setup::untaught(Settings::default());
        (OpenFile::open(LanguageId::Mlir, 1, text.to_owned(), Encoding::Utf16, setup, publisher, None), sent)
    }

    fn edit(file: &OpenFile, range: Option<Range>, text: &str) {
        let event = TextDocumentContentChangeEvent { range, range_length: None, text: text.to_owned() };
        file.edit(file.revision().text_id.version + 1, vec![event]);
    }

    /// What requests can have, and the codes of the diagnostics.
    async fn outcome(file: &OpenFile) -> String {
        let revision = file.revision();
        let results = [("parse", revision.document().await.is_ok()), ("dataflow", revision.dataflow().await.is_ok())];
        let report = file.background.report(revision.text_id.version).await.unwrap();
        let report: Value = serde_json::from_slice(&report).unwrap();
        let codes = report["items"].as_array().unwrap().iter().map(|item| item["code"].as_str().unwrap());
        results.iter().filter(|(_, is_ok)| *is_ok).map(|(name, _)| *name).chain(codes).collect::<Vec<_>>().join(" ")
    }

    #[tokio::test]
    async fn panic_costs_only_its_stage_and_only_until_the_next_edit() {
        let all = "parse dataflow undefined-value dead-value";
        let cases = [
            ("[reparsing]", all),
            ("[reparsing] [parsing]", ""),
            ("[checking]", "parse dataflow dead-value"),
            ("[reanalyzing]", all),
            ("[reanalyzing] [analyzing]", "parse undefined-value"),
            ("[hinting]", "parse dataflow undefined-value"),
        ];
        let (file, _sent) = open(TEXT);
        for (stages, wanted) in cases {
            assert_eq!(outcome(&file).await, all, "before {stages}");
            edit(&file, Some(Range::default()), &format!("// {stages}\n"));
            assert_eq!(outcome(&file).await, wanted, "{stages}");
            edit(&file, None, TEXT);
        }
        assert_eq!(outcome(&file).await, all);
    }

    #[tokio::test]
    async fn revision_is_skipped_unless_someone_holds_it() {
        let (file, mut sent) = open("");
        assert_eq!(sent.next().unwrap()["params"]["version"], 1);

        let (release, gate) = std::sync::mpsc::channel::<()>();
        file.background.parser.push(move |_| gate.recv().unwrap());
        let type_space = || {
            edit(&file, Some(Range::default()), " ");
            file.revision()
        };
        let held = type_space();
        let skipped = type_space().document.clone();
        let newest = type_space();
        release.send(()).unwrap();

        assert_eq!(held.dataflow().await.unwrap().document().text(), " ");
        assert!(skipped.await.is_err());
        assert_eq!(newest.dataflow().await.unwrap().document().text(), "   ");
        assert_eq!(sent.next().unwrap()["params"]["version"], 4);
    }

    #[tokio::test]
    async fn large_file_keeps_only_two_old_revisions() {
        let (file, _sent) = open(&format!("// {}\n", "x".repeat(4 << 20)));
        let (release, gate) = std::sync::mpsc::channel::<()>();
        file.background.parser.push(move |_| gate.recv().unwrap());
        let held = [(); 5].map(|()| {
            edit(&file, Some(Range::default()), " ");
            file.revision()
        });
        release.send(()).unwrap();

        let mut failures = Vec::new();
        for revision in held {
            failures.push(revision.dataflow().await.err());
        }
        let given_up = Some(tower_lsp::jsonrpc::Error::content_modified());
        assert_eq!(failures, [given_up.clone(), given_up, None, None, None]);
    }
}
