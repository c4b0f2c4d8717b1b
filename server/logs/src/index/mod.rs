//! The index of a log, and reading one dump through it.

mod scan;
mod tables;
pub(crate) mod versions;

use std::iter::successors;
use std::ops::{ControlFlow, Index};
use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, Keys, SecondaryMap};
use ir_analyzer_dialects::Registry;
use ir_analyzer_ir::log::{Extent, Header, Layout, PrintedForm, SymbolKind};
use ir_analyzer_ir::{Document, Language, MAX_FILE_BYTES};
use xxhash_rust::xxh3::xxh3_64;

use crate::effects::Events;
use crate::lineage::{Frame, Lineage, Links, Shape};
use crate::partial::Partials;
use crate::text::Cleaned;
use crate::{DumpText, Error, Fingerprint, ItemId, Source, SymbolId};
use tables::Tables;
pub use tables::{Dump, DumpId, Item};

/// Is told now and then how many bytes have been read, and may cancel.
pub type Progress<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

pub struct Log {
    source: Arc<dyn Source>,
    languages: Vec<&'static dyn Language>,
    line_count: usize,
    pub(crate) tables: Tables,
    pub(crate) lineage: Lineage,
    pub(crate) first_items: SecondaryMap<SymbolId, PackedOption<ItemId>>,
    pub(crate) partials: Partials,
    pub(crate) events: Events,
}

impl Log {
    /// Each dump may be in any of `languages`. Of two that could have printed a dump, the first is tried first.
    pub fn read(
        source: Arc<dyn Source>,
        languages: &[&'static dyn Language],
        registry: Arc<Registry>,
        progress: Progress,
    ) -> Result<Log, Error> {
        let mut log = Log {
            source: source.clone(),
            languages: languages.to_vec(),
            line_count: 0,
            tables: Tables::new(registry),
            lineage: Lineage::default(),
            first_items: SecondaryMap::new(),
            partials: Partials::default(),
            events: Events::default(),
        };
        log.read_on(source, progress).map(|()| log)
    }

    /// Reads what `source` has more than before, or all of it if it was replaced. After an error, the log has only some of
    /// its dumps, and a later call reads the rest.
    pub fn read_on(&mut self, source: Arc<dyn Source>, progress: Progress) -> Result<(), Error> {
        self.source = source;
        // The last dump may have been unfinished, so the one before it is asked.
        let mut witnesses = [self.dumps().next(), self.dumps().nth_back(1)].into_iter();
        if witnesses.any(|dump| dump.is_none_or(|dump| matches!(self.text(dump), Err(Error::Rewritten)))) {
            self.tables = Tables::new(self.tables.registry.clone());
        }
        let from = self.tables.forget_last().unwrap_or_default();
        let scanned = scan::scan(&*self.source, &self.languages, from, progress, &mut |dump| self.tables.add(dump));
        self.link();
        self.line_count = scanned?.lines_before + 1;
        Ok(())
    }

    fn link(&mut self) {
        let frames = self.tables.dumps.values().map(|dump| Frame {
            pass: &dump.pass,
            items: dump.item_places(),
            subject: dump.subject.map(PackedOption::expand),
            is_whole: dump.items().all(|item| self[item].extent == Extent::Whole),
            may_be_outer: dump.format().habits().dumps_outer_passes,
        });
        self.lineage = Lineage::trace(&Vec::from_iter(frames), &self.tables.shapes);
        self.first_items.clear();
        for (item, links) in self.tables.items.keys().zip(&self.lineage.links) {
            if let Some(symbol) = links.symbol.expand().filter(|_| links.previous.is_none()) {
                self.first_items[symbol] = item.into();
            }
        }
        self.partials = Partials::of(self);
        self.events = Events::of(self);
    }

    pub fn dumps(&self) -> Keys<DumpId> {
        self.tables.dumps.keys()
    }

    pub fn line_count(&self) -> usize {
        self.line_count
    }

    /// The dump that the log's `line`, from 1, belongs to.
    pub fn dump_at_line(&self, line: usize) -> Option<DumpId> {
        let started = self.tables.dumps.as_values_slice().partition_point(|dump| dump.line <= line);
        started.checked_sub(1).map(DumpId::new)
    }

    /// The dump of the pass that ran this one's.
    pub fn outer_dump(&self, dump: DumpId) -> Option<DumpId> {
        self.lineage.outer_dumps[dump.index()].map(DumpId::from_u32)
    }

    /// Such as `After Canonicalizer (canonicalize), within Inliner`.
    pub fn title(&self, dump: DumpId) -> String {
        self[dump].pass.title_within(self.outer_dump(dump).map(|outer| &*self[outer].pass))
    }

    /// Whether it is machine IR or a patch, which can only be looked at.
    pub fn is_text(&self, dump: DumpId) -> bool {
        self[dump].items().any(|item| self[item].form == PrintedForm::Text)
    }

    /// The operation that the pass ran on, and its symbol: what the header says, or else what the dump shows.
    pub fn subject(&self, dump: DumpId) -> [Option<&str>; 2] {
        match (self[dump].subject, self[dump].items().next()) {
            ([operation, _], Some(root)) if operation.is_none() => {
                [Some(self.operation(root)), self.shape(root).is_named().then(|| self.name(root))]
            }
            (named, _) => named.map(|name| name.map(|name| self.tables.names.text(name))),
        }
    }

    /// Whether it is cut off, holds other output, or shows no IR for no reason that it gives.
    pub fn is_damaged(&self, dump: DumpId) -> bool {
        let is_empty = self[dump].items().len() == 0 && self[dump].omission.is_none();
        is_empty || self[dump].items().any(|item| self[item].extent == Extent::Damaged)
    }

    pub fn text(&self, dump: DumpId) -> Result<DumpText, Error> {
        let (dump, mut buffer) = (&self[dump], Vec::new());
        if dump.bytes.end - dump.bytes.start > MAX_FILE_BYTES as u64 {
            return Err(Error::DumpTooLarge);
        }
        let cleaned =
            Cleaned::of_dump(scan::read_range(&*self.source, dump.bytes.clone(), &mut buffer)?, dump.format());
        if xxh3_64(cleaned.body().as_bytes()) != dump.hash {
            return Err(Error::Rewritten);
        }
        Ok(DumpText::new(cleaned, dump.line, dump.body_length as usize))
    }

    /// Parses `text` in the language of `dump`.
    pub fn parse(&self, dump: DumpId, text: &str) -> Document {
        Document::new(text, self[dump].language, self.registry().clone())
    }

    /// It has a symbol for each item of the dump, in order. Its spans count from the start of the body.
    pub fn layout<'t>(&self, dump: DumpId, text: &'t DumpText) -> Layout<'t> {
        let format = self[dump].format();
        let header =
            format.header(text.text.lines().next().unwrap_or_default()).map_or_else(Header::default, |it| it.1);
        format.layout(&header, text.body(), &mut |name| self.registry().operation(name).map(|it| it.traits))
    }

    pub fn registry(&self) -> &Arc<Registry> {
        &self.tables.registry
    }

    /// With its `@`. One that has none goes by the name of its operation.
    pub fn name(&self, item: ItemId) -> &str {
        self.tables.names.text(self.shape(item).name)
    }

    /// Such as `func.func`. In LLVM IR: `module`, `define`, `declare`, `global`, `machine` or `patch`.
    pub fn operation(&self, item: ItemId) -> &str {
        self.tables.names.text(self.shape(item).operation)
    }

    pub fn kind(&self, item: ItemId) -> SymbolKind {
        self.shape(item).kind
    }

    /// The item of the same dump that holds it.
    pub fn parent(&self, item: ItemId) -> Option<ItemId> {
        self.shape(item).parent(item.index()).map(ItemId::new)
    }

    /// `item`, and then the items around it.
    pub(crate) fn outward(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        successors(Some(item), |&inner| self.parent(inner))
    }

    /// `item`, and then all that it holds.
    pub fn subtree(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        let later = (item.index() + 1..self[self[item].dump].item_places().end).map(ItemId::new);
        std::iter::once(item).chain(later.take_while(move |&other| self.parent(other) >= Some(item)))
    }

    /// The innermost function around `offset` of `text`, which is that of `dump`. Its first line counts from the margin on.
    pub fn function_at(&self, dump: DumpId, text: &DumpText, offset: u32) -> Option<ItemId> {
        let indentation = text.text.as_bytes().get(offset as usize..)?.iter().take_while(|&&byte| byte == b' ').count();
        let holds = |item: ItemId| text.span_of(&self[item]).touches(offset + indentation as u32);
        self[dump].items().filter(|&item| self.kind(item) == SymbolKind::Function && holds(item)).last()
    }

    pub fn links(&self, item: ItemId) -> Links {
        self.lineage.links[item.index()]
    }

    /// The items of `symbol`, in the order of the log.
    pub fn occurrences(&self, symbol: SymbolId) -> impl Iterator<Item = ItemId> + Clone {
        successors(self.first_items[symbol].expand(), |&item| self.links(item).next.expand())
    }

    pub fn item_in(&self, dump: DumpId, symbol: SymbolId) -> Option<ItemId> {
        self[dump].items().find(|&item| self.links(item).symbol == symbol.into())
    }

    /// Of the item without those in it. `None` if its dump omits it, or is damaged there.
    pub fn fingerprint(&self, item: ItemId) -> Option<Fingerprint> {
        self.version(item).map(|version| version.fingerprint)
    }

    pub(crate) fn version(&self, item: ItemId) -> Option<&versions::Version> {
        self[item].version.map(|version| &self.tables.versions.all[version])
    }

    pub(crate) fn shape(&self, item: ItemId) -> &Shape {
        &self.tables.shapes[item.index()]
    }
}

impl Index<DumpId> for Log {
    type Output = Dump;

    fn index(&self, dump: DumpId) -> &Dump {
        &self.tables.dumps[dump]
    }
}

impl Index<ItemId> for Log {
    type Output = Item;

    fn index(&self, item: ItemId) -> &Item {
        &self.tables.items[item]
    }
}
