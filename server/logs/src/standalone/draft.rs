//! Writes some symbols inside their holders, and declares what they name until nothing is missing.
//!
//! Each round parses what has been written, so the language's own rules for names say what is missing.

use std::collections::{BTreeMap, BTreeSet};

use ir_analyzer_ir::lines::whole_span;
use ir_analyzer_ir::spelling::Spelling;
use ir_analyzer_ir::standalone::{Copied, Detaching, Notes};
use ir_analyzer_ir::{BodyRef, Code, Document};
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::{ends_of, needed_aliases, unindented};
use ir_analyzer_syntax::{Mention, MentionKind, Namespace, Span};
use rustc_hash::FxHashSet;

use super::sources::{Found, Scope, Sources};
use super::{StandaloneError, refuse};
use crate::{DumpId, ItemId};

/// How long a chain of symbols that name each other is followed. Each link takes a round.
const MAX_BORROWING_ROUNDS: usize = 16;
/// Of a list in a note.
const MAX_LISTED: usize = 5;

pub(super) struct Draft<'a> {
    sources: &'a Sources<'a>,
    spelling: &'static dyn Spelling,
    first_item: ItemId,
    /// The file itself, and then each holder.
    levels: Vec<Level<'a>>,
    /// The symbols that the test is about.
    subjects: Vec<String>,
    subject_names: FxHashSet<&'a str>,
    /// By name, with its `@`. `None` if there is none to be had.
    declarations: BTreeMap<String, Option<Declaration>>,
    /// The text that is copied from each other dump, before its aliases got new names.
    borrowed: BTreeMap<DumpId, String>,
}

#[derive(Default)]
struct Level<'a> {
    header: String,
    trailer: String,
    name: &'a str,
    scope: Scope<'a>,
}

struct Declaration {
    text: String,
    level: usize,
    /// `None` if it is inferred.
    dump: Option<DumpId>,
}

impl<'a> Draft<'a> {
    /// `items` are of the own dump, and have one holder.
    pub fn of(sources: &'a Sources<'a>, items: &[ItemId], notes: &mut Notes) -> Result<Draft<'a>, StandaloneError> {
        let (log, holders) = (sources.log, sources.holders(items[0]));
        sources.parse(sources.own)?;
        let program = sources.holder(items[0]).filter(|_| holders.is_empty());
        let mut draft = Draft {
            sources,
            spelling: log[sources.own].language.spelling(),
            first_item: items[0],
            levels: vec![Level { scope: program.map(|it| sources.scope(it)).unwrap_or_default(), ..Level::default() }],
            subjects: Vec::new(),
            subject_names: items.iter().map(|&item| log.name(item)).collect(),
            declarations: BTreeMap::new(),
            borrowed: BTreeMap::new(),
        };
        for holder in sources.made_up_holders(holders.first().copied().unwrap_or(items[0])) {
            notes.insert(format!("Made up, since no dump shows it: the `{}` around this.", holder.operation));
            let scope = Scope { operation: Some(holder.operation), symbol: None };
            draft.levels.push(Level { header: holder.header, trailer: holder.trailer.to_owned(), name: "", scope });
        }
        holders.into_iter().try_for_each(|holder| draft.add_holder(holder, notes))?;
        items.iter().try_for_each(|&item| draft.add_subject(item, notes))?;
        Ok(draft)
    }

    fn add_holder(&mut self, holder: ItemId, notes: &mut Notes) -> Result<(), StandaloneError> {
        let (log, found) = (self.sources.log, self.sources.find(holder));
        let Some(((header, trailer), found)) = found.and_then(|found| Some((ends_of(found.dumped())?, found))) else {
            return refuse(format!("the `{}` around it cannot be read", log.operation(holder)));
        };
        if found.dump != self.sources.own {
            notes.insert(format!("From line {}: the `{}` around this.", log[found.dump].line, log.operation(holder)));
        }
        let [header, trailer] = [header, trailer].map(|span| self.copy(&found, span));
        self.levels.push(Level { header, trailer, name: log.name(holder), scope: self.sources.scope(holder) });
        Ok(())
    }

    fn add_subject(&mut self, item: ItemId, notes: &mut Notes) -> Result<(), StandaloneError> {
        let (sources, log) = (self.sources, self.sources.log);
        let Some(found) = sources.find(item) else { return refuse("its IR cannot be read") };
        let symbol @ (body, op) = found.dumped();
        let whole = log.links(item).symbol.expand().and_then(|it| sources.nearest(it, |other| other != item).next());
        let others = whole.into_iter().chain(sources.held(item).take(1)).filter(|_| log.parent(item).is_none());
        let others = Vec::from_iter(others.filter_map(|other| sources.find(other)));
        let name = log.shape(item).is_named().then(|| log.name(item));
        let subject = Detaching { symbol, name, elsewhere: &Vec::from_iter(others.iter().map(Found::dumped)) };
        let copied = self.spelling.detached(subject, notes).map_err(StandaloneError::Refused)?;
        let text = self.text_of(&found, body.operation_span(op), copied);
        self.subjects.push(text);
        Ok(())
    }

    pub fn complete(mut self, notes: &mut Notes) -> Result<String, StandaloneError> {
        let (log, own) = (self.sources.log, self.sources.parse(self.sources.own)?);
        let section = last_section(&own.document);
        let mut round = 0;
        let document = loop {
            let text = self.written();
            let document =
                log.parse(self.sources.own, &(self.borrowed_aliases() + &needed_aliases(section, &text) + &text));
            round += 1;
            if !self.declare_missing(&document, round <= MAX_BORROWING_ROUNDS) && !self.replace_outdated(&document) {
                break document;
            }
        };
        self.note_declarations(notes);
        let programs = self.sources.programs(self.first_item);
        let programs = Vec::from_iter(programs.iter().map(|parsed| &parsed.document));
        Ok(self.spelling.completed(&document, &own.document, &programs, notes))
    }

    /// Returns whether it has added anything.
    fn declare_missing(&mut self, document: &Document, may_borrow: bool) -> bool {
        let mut has_grown = false;
        for (name, uses) in symbol_uses(document, |mention| document.target_of(mention).is_none()) {
            if !self.declarations.contains_key(&name) && !self.subject_names.contains(name.as_str()) {
                let borrowed = if may_borrow { self.borrow(&name, document, uses[0]) } else { None };
                let declaration = borrowed.or_else(|| self.infer(document, &uses));
                has_grown |= declaration.is_some();
                self.declarations.insert(name, declaration);
            }
        }
        has_grown
    }

    /// A pass whose dump the log lacks may have changed a symbol's type. Returns whether anything was replaced.
    fn replace_outdated(&mut self, document: &Document) -> bool {
        let errors = document.diagnostics().into_iter().filter(|error| error.code == Code::TypeMismatch);
        let misfits: FxHashSet<Span> = errors.map(|error| error.span).collect();
        let mut has_changed = false;
        for (name, uses) in symbol_uses(document, |mention| misfits.contains(&mention.span)) {
            let dump = self.declarations.get(&name).and_then(|known| known.as_ref()?.dump);
            if dump.is_some_and(|dump| dump != self.sources.own)
                && let Some(inferred) = self.infer(document, &uses)
            {
                self.declarations.insert(name, Some(inferred));
                has_changed = true;
            }
        }
        has_changed
    }

    fn borrow(&mut self, name: &str, document: &Document, first_use: Span) -> Option<Declaration> {
        let (sources, innermost) = (self.sources, self.levels.len() - 1);
        let body = document.body_at(first_use.start);
        let user = body.operation_at(first_use.start).map(|op| (body, op));
        // Further out, the name is that of a holder.
        let outermost = self.levels.iter().rposition(|level| level.name == name).unwrap_or(0);
        let mut candidates = self.levels.iter().enumerate().skip(outermost).rev().flat_map(|(level, holder)| {
            sources.candidates(name, holder.scope, level == innermost).into_iter().map(move |item| (level, item))
        });
        let (level, found, copied) = candidates.find_map(|(level, item)| {
            let found = sources.find(item)?;
            let copied = self.spelling.declaration(found.dumped(), user, found.dump == sources.own)?;
            Some((level, found, copied))
        })?;
        drop(candidates);
        let (holder, op) = found.dumped();
        Some(Declaration {
            text: self.text_of(&found, holder.operation_span(op), copied),
            level,
            dump: Some(found.dump),
        })
    }

    fn infer(&self, document: &Document, uses: &[Span]) -> Option<Declaration> {
        Some(Declaration {
            text: self.spelling.inferred_declaration(document, uses)?,
            level: self.levels.len() - 1,
            dump: None,
        })
    }

    fn text_of(&mut self, found: &Found, span: Span, copied: Copied) -> String {
        match copied {
            Copied::AsWritten => self.copy(found, span),
            Copied::Rewritten(text) => text,
        }
    }

    fn copy(&mut self, found: &Found, span: Span) -> String {
        let (body, op) = found.dumped();
        let mut text = unindented(body.document, span);
        // At the top of a dump, a name may lack a dialect that it needs inside another operation.
        let (written, full) = (body.document.slice(body.name_span(op)), body.operation_name(op));
        if self.levels.len() > 1 && span.start == body.name_span(op).start {
            text.insert_str(0, full.strip_suffix(&*written).unwrap_or_default());
        }
        if found.dump == self.sources.own {
            return text;
        }
        self.borrowed.entry(found.dump).or_default().extend([&text, "\n"]);
        self.with_aliases_renamed(&text, found.dump, body)
    }

    fn borrowed_aliases(&self) -> String {
        let of_dump = |(&dump, text): (&DumpId, &String)| {
            let parsed = self.sources.parse(dump).ok()?;
            let section = last_section(&parsed.document);
            Some(self.with_aliases_renamed(&needed_aliases(section, text), dump, section))
        };
        self.borrowed.iter().filter_map(of_dump).collect()
    }

    /// Each dump numbers its aliases afresh, so those of another get its line in their names.
    fn with_aliases_renamed(&self, text: &str, dump: DumpId, source: BodyRef) -> String {
        let (aliases, suffix) = (source.section().aliases(), format!("_line{}", self.sources.log[dump].line));
        let mut edits = Vec::new();
        for namespace in [Namespace::TypeAlias, Namespace::AttributeAlias] {
            self.spelling.spelled_names(text, namespace, &mut |spelled| {
                let name = source.interner().name(&spelled.bare);
                let is_alias = match namespace {
                    Namespace::TypeAlias => aliases.type_alias(name).is_some(),
                    _ => aliases.attribute_alias(name).is_some(),
                };
                edits.extend(is_alias.then(|| TextEdit::replace(Span::empty_at(spelled.span.end), &suffix)));
            });
        }
        edits.sort_by_key(|edit| edit.span);
        self.spelling.with_own_identities(TextEdit::apply_all(text, &edits), self.sources.log[dump].line)
    }

    /// Without its aliases.
    fn written(&self) -> String {
        let mut text = String::new();
        let mut write = |lines: &str, depth: usize| {
            for line in lines.lines() {
                text.extend(std::iter::repeat_n("  ", if line.is_empty() { 0 } else { depth }).chain([line, "\n"]));
            }
        };
        for (depth, level) in self.levels.iter().enumerate() {
            write(&level.header, depth.saturating_sub(1));
            self.declarations.values().flatten().filter(|it| it.level == depth).for_each(|it| write(&it.text, depth));
        }
        for (place, subject) in self.subjects.iter().enumerate() {
            let follows_other = place > 0 || self.declarations.values().any(Option::is_some);
            write(if follows_other { "\n" } else { "" }, 0);
            write(subject, self.levels.len() - 1);
        }
        self.levels.iter().enumerate().rev().for_each(|(depth, level)| write(&level.trailer, depth.saturating_sub(1)));
        text
    }

    fn note_declarations(&self, notes: &mut Notes) {
        let mut by_origin: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (name, declaration) in &self.declarations {
            let origin = match declaration.as_ref().map(|it| it.dump) {
                Some(Some(dump)) if dump == self.sources.own => continue,
                Some(Some(dump)) if dump < self.sources.own => "From earlier dumps",
                Some(Some(_)) => "From later dumps",
                Some(None) => "Inferred from their uses",
                None if self.levels.iter().any(|level| level.name == name) => continue,
                None => "Still missing",
            };
            by_origin.entry(origin).or_default().insert(name);
        }
        for (origin, names) in by_origin {
            let more =
                names.len().checked_sub(MAX_LISTED).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
            let listed = Vec::from_iter(names.into_iter().take(MAX_LISTED)).join(", ");
            notes.insert(format!("{origin}: {listed}{}.", more.unwrap_or_default()));
        }
    }
}

/// The one that follows the header.
fn last_section(document: &Document) -> BodyRef<'_> {
    document.body(document.sections()[document.sections().len() - 1].body)
}

/// Where each name starts a reference, by its spelling.
fn symbol_uses(document: &Document, is_wanted: impl Fn(Mention) -> bool) -> BTreeMap<String, Vec<Span>> {
    let mut uses: BTreeMap<String, Vec<Span>> = BTreeMap::new();
    for mention in document.mentions_in(whole_span(document)) {
        if mention.kind == (MentionKind::Symbol { depth: 0 }) && is_wanted(mention) {
            uses.entry(document.slice(mention.span).into_owned()).or_default().push(mention.span);
        }
    }
    uses
}
