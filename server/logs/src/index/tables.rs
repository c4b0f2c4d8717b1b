//! What the index keeps of each dump, and how a dump is added to it.

use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use ir_analyzer_dialects::{Registry, Traits};
use ir_analyzer_ir::Language;
use ir_analyzer_ir::log::{DumpedSymbol, Extent, Header, Layout, LogFormat, Omission, Pass, PrintedForm};
use ir_analyzer_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::scan::{FoundDump, Mark};
use super::versions::{VersionId, Versions};
use crate::lineage::Shape;
use crate::text::Cleaned;
use crate::{ItemId, Name, Names};

/// In the order of the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DumpId(u32);
entity_impl!(DumpId);

pub struct Dump {
    /// That of its header, from 1.
    pub line: usize,
    pub pass: Arc<Pass>,
    /// Why what the pass ran on is not printed.
    pub omission: Option<Omission>,
    pub language: &'static dyn Language,
    /// Of the text below its header. Equal dumps have the same.
    pub hash: u64,
    pub(crate) subject: [PackedOption<Name>; 2],
    pub(super) bytes: Range<u64>,
    /// How much of the text below its header is IR.
    pub(super) body_length: u32,
    items: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Item {
    pub dump: DumpId,
    pub extent: Extent,
    pub form: PrintedForm,
    /// In the text below the header.
    pub(crate) span: Span,
    pub(crate) version: PackedOption<VersionId>,
}

pub(crate) struct Tables {
    pub registry: Arc<Registry>,
    pub dumps: PrimaryMap<DumpId, Dump>,
    pub items: PrimaryMap<ItemId, Item>,
    /// For each item.
    pub shapes: Vec<Shape>,
    pub names: Names,
    pub versions: Versions,
    passes: FxHashSet<Arc<Pass>>,
    /// The first dump with each hash, unless its header had a part in naming its items.
    by_hash: FxHashMap<u64, DumpId>,
    traits: FxHashMap<Box<str>, Option<Traits>>,
}

impl Item {
    /// Whether it can be parsed as the symbol that it is.
    pub(crate) fn is_whole_ir(&self) -> bool {
        self.extent == Extent::Whole && self.form != PrintedForm::Text
    }
}

impl Dump {
    /// Each comes after the one that holds it.
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        self.item_places().map(ItemId::new)
    }

    /// Where its header starts in the source.
    pub fn offset(&self) -> u64 {
        self.bytes.start
    }

    pub(crate) fn item_places(&self) -> Range<usize> {
        self.items.start as usize..self.items.end as usize
    }

    pub(crate) fn format(&self) -> &'static dyn LogFormat {
        format_of(self.language)
    }

    pub(super) fn start(&self) -> Mark {
        Mark { offset: self.bytes.start, lines_before: self.line - 1 }
    }
}

impl Tables {
    pub fn new(registry: Arc<Registry>) -> Tables {
        Tables {
            registry,
            dumps: PrimaryMap::new(),
            items: PrimaryMap::new(),
            shapes: Vec::new(),
            names: Names::default(),
            versions: Versions::default(),
            passes: FxHashSet::default(),
            by_hash: FxHashMap::default(),
            traits: FxHashMap::default(),
        }
    }

    pub(super) fn add(&mut self, FoundDump { start, end, mut readings, bytes }: FoundDump) {
        let (id, first_item) = (self.dumps.next_key(), self.items.len() as u32);
        let cleaned = Cleaned::of_dump(bytes.unwrap_or_default(), format_of(readings[0].0));
        let (body, hash) = (cleaned.body(), xxh3_64(cleaned.body().as_bytes()));
        let equal = self.by_hash.get(&hash).filter(|_| readings[0].1.omission.is_none());
        let (reading, body_length) = match equal.copied() {
            Some(equal) => {
                self.copy_items(equal, id);
                let Dump { language, body_length, .. } = self.dumps[equal];
                (readings.iter().position(|(it, _)| it.id() == language.id()).unwrap_or(0), body_length)
            }
            None => {
                let (reading, layout) = self.best_layout(&readings, body);
                self.add_items(format_of(readings[reading].0), body, &layout, id);
                let is_self_named =
                    |symbol: &DumpedSymbol| symbol.extent == Extent::Whole && symbol.form != PrintedForm::Text;
                if layout.symbols.first().is_some_and(is_self_named) {
                    self.by_hash.insert(hash, id);
                }
                // Text that shows no IR can still be looked at.
                let is_unread = layout.symbols.is_empty() && readings[reading].1.omission.is_none();
                (reading, if is_unread { body.trim_ascii_end().len() } else { layout.end } as u32)
            }
        };
        let (language, Header { pass, subject, omission }) = readings.swap_remove(reading);
        let dump = Dump {
            line: start.lines_before + 1,
            pass: self.shared_pass(pass),
            omission,
            language,
            hash,
            subject: [subject.operation, subject.symbol].map(|text| text.map(|text| self.names.name(&text)).into()),
            bytes: start.offset..end,
            body_length,
            items: first_item..self.items.len() as u32,
        };
        self.dumps.push(dump);
    }

    /// Takes back the last dump, which may have grown since, and returns where it starts.
    pub(super) fn forget_last(&mut self) -> Option<Mark> {
        let mut dumps = Vec::from(std::mem::take(&mut self.dumps));
        let last = dumps.pop();
        self.dumps = dumps.into();
        let last = last?;
        self.items = self.items.values().take(last.items.start as usize).copied().collect();
        self.shapes.truncate(self.items.len());
        if self.by_hash.get(&last.hash) == Some(&self.dumps.next_key()) {
            self.by_hash.remove(&last.hash);
        }
        Some(last.start())
    }

    /// Old versions of MLIR print the same header as LLVM, so the text below it decides.
    fn best_layout<'t>(&mut self, readings: &[(&'static dyn Language, Header)], body: &'t str) -> (usize, Layout<'t>) {
        let mut traits = |name: &str| match self.traits.get(name) {
            Some(&known) => known,
            None => *self.traits.entry(name.into()).or_insert(self.registry.operation(name).map(|it| it.traits)),
        };
        let mut layouts = readings
            .iter()
            .map(|(language, header)| format_of(*language).layout(header, body, &mut traits))
            .enumerate();
        layouts
            .find(|(reading, layout)| !layout.symbols.is_empty() || readings[*reading].1.omission.is_some())
            .unwrap_or_default()
    }

    fn add_items(&mut self, format: &dyn LogFormat, body: &str, layout: &Layout, dump: DumpId) {
        let versions = self.versions.add(format, body, layout, &mut self.names);
        for ((index, symbol), version) in layout.symbols.iter().enumerate().zip(versions) {
            let mut shape =
                Shape::new(&mut self.names, symbol.operation, symbol.name.as_deref(), symbol.detail, symbol.kind);
            shape.parent_distance = symbol.parent.map_or(0, |parent| index - parent) as u32;
            if symbol.extent == Extent::Part && !shape.is_named() {
                // A pass manager that names no function finishes one before it starts the next.
                shape.name = self.last_lone_name().unwrap_or(shape.name);
            }
            self.shapes.push(shape);
            let DumpedSymbol { extent, form, span, .. } = *symbol;
            self.items.push(Item { dump, extent, form, span, version: version.into() });
        }
    }

    fn copy_items(&mut self, from: DumpId, dump: DumpId) {
        self.shapes.extend_from_within(self.dumps[from].item_places());
        for item in self.dumps[from].items() {
            self.items.push(Item { dump, ..self.items[item] });
        }
    }

    fn last_lone_name(&self) -> Option<Name> {
        let (_, last) = self.dumps.last().filter(|(_, dump)| dump.items.len() == 1)?;
        Some(self.shapes[last.items.start as usize].name)
    }

    fn shared_pass(&mut self, pass: Pass) -> Arc<Pass> {
        self.passes.get(&pass).cloned().unwrap_or_else(|| {
            let pass = Arc::new(pass);
            self.passes.insert(pass.clone());
            pass
        })
    }
}

fn format_of(language: &'static dyn Language) -> &'static dyn LogFormat {
    language.log_format().expect("it has read a header")
}
