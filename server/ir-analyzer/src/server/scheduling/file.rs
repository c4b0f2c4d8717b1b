//! One open file. An edit changes its rope at once, on the thread that reads messages, and makes a [`Revision`].

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use ir_analyzer_ir::Change;
use ir_analyzer_syntax::Span;
use parking_lot::Mutex;
use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent};

use super::background::Background;
use super::progress::Progress;
use super::publisher::Publisher;
use super::revision::{OldRevisions, Revision, TextId};
use crate::language::LanguageId;
use crate::project::{Setup, mentions};
use crate::server::handlers::views::Views;
use crate::server::protocol::line_index::LazyLineIndex;
use crate::server::protocol::positions::{Encoding, Positions, Shift};

/// How far from an edit the name of a dialect that it completes can start or end.
const DIALECT_NAME_REACH: usize = 64;

pub struct OpenFile {
    newest: Mutex<Arc<Revision>>,
    old: Mutex<OldRevisions>,
    pub views: Arc<Views>,
    pub background: Arc<Background>,
    /// How often it has been saved since it was opened.
    pub saves: AtomicUsize,
}

impl OpenFile {
    pub fn open(
        language: LanguageId,
        version: i32,
        text: String,
        encoding: Encoding,
        setup: Setup,
        publisher: Publisher,
        progress: Option<Progress>,
    ) -> OpenFile {
        let lines = Arc::<LazyLineIndex>::default();
        let stamp = publisher.advance(version, &[], 0, lines.clone());
        let (revision, task) =
            Revision::new(TextId::new(version), Rope::from_str(&text), lines, encoding, Arc::new(setup), stamp);
        let background = Background::new(language, publisher, progress);
        background.follow(task, Vec::new(), Some(text));
        OpenFile {
            newest: Mutex::new(revision),
            old: Mutex::default(),
            views: Arc::default(),
            background,
            saves: 0.into(),
        }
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
        let lines = Arc::new(newest.lines.after(&changes));
        let stamp = self.background.publisher.advance(version, &shifts, focus, lines.clone());
        let (revision, task) = Revision::new(TextId::new(version), text, lines, encoding, setup, stamp);
        self.old.lock().add(std::mem::replace(&mut newest, revision));
        self.background.follow(task, changes, None);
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
        (*newest, task) = Revision::new(
            newest.text_id,
            newest.text.clone(),
            newest.lines.clone(),
            newest.encoding,
            Arc::new(setup),
            stamp,
        );
        self.background.follow(task, Vec::new(), None);
        self.background.publisher.refresh_decorations();
    }

    pub fn language(&self) -> LanguageId {
        self.background.language
    }

    pub fn revision(&self) -> Arc<Revision> {
        self.newest.lock().clone()
    }

    /// Says where the user is looking, which decides the errors and hints to publish when there are too many.
    pub fn look_at(&self, position: Position) {
        self.background.refocus(self.revision().positions().offset(position));
        self.show_line(position.line);
    }

    /// Says that a line is in view, which decides the lenses to give when there are too many.
    pub fn show_line(&self, line: u32) {
        if self.views.lens_focus.move_to(line) {
            self.background.publisher.refresh_lenses();
        }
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
