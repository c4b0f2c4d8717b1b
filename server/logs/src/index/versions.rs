//! The fingerprint and the operations of each distinct text that a symbol has.

use std::cell::LazyCell;

use cranelift_entity::{PrimaryMap, entity_impl};
use ir_analyzer_ir::log::{DumpedSymbol, Extent, Layout, LogFormat, PrintedForm, lines_with_starts};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Aliases, Fingerprint, Hole, Name, Names, NormalForm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VersionId(u32);
entity_impl!(VersionId);

/// Of a symbol without the symbols in it, since those may have been dumped on their own in between.
pub(crate) struct Version {
    pub fingerprint: Fingerprint,
    /// How many it has of each name.
    pub operations: Box<[(Name, u32)]>,
}

#[derive(Default)]
pub(crate) struct Versions {
    pub all: PrimaryMap<VersionId, Version>,
    /// Most passes leave most text as it was, and hashing that is far quicker than reading it.
    by_text: FxHashMap<u64, VersionId>,
}

impl Versions {
    /// For each symbol of `layout`, unless the dump omits it or is damaged there.
    pub fn add(
        &mut self,
        format: &dyn LogFormat,
        text: &str,
        layout: &Layout,
        names: &mut Names,
    ) -> Vec<Option<VersionId>> {
        let hash = |seed: u64, span: Span| xxh3_64_with_seed(text[span.range()].as_bytes(), seed);
        let alias_hash = layout.aliases.iter().fold(0, |seed, (name, value)| hash(seed, name.union(*value)));
        let aliases = LazyCell::new(|| Aliases::in_text(format, text, &layout.aliases));
        let mut version_of = |symbol: &DumpedSymbol, holes: &[Hole]| {
            let own_hash = between(symbol.span, holes).fold(alias_hash, hash);
            let key = holes.iter().fold(own_hash, |seed, hole| xxh3_64_with_seed(hole.name.as_bytes(), seed));
            *self.by_text.entry(key).or_insert_with(|| {
                self.all.push(if symbol.form == PrintedForm::Text {
                    let fingerprint = Fingerprint { code: key, form: symbol.form, ..Fingerprint::default() };
                    Version { fingerprint, operations: Box::default() }
                } else {
                    let fingerprint = NormalForm::of(format, text, symbol.span, holes, &aliases).fingerprint(format);
                    let own_text = between(symbol.span, holes).map(|span| &text[span.range()]);
                    Version { fingerprint, operations: count_operations(format, own_text, names) }
                })
            })
        };
        let symbols = layout.symbols.iter().zip(holes(layout));
        let is_readable = |symbol: &DumpedSymbol| matches!(symbol.extent, Extent::Whole | Extent::Part);
        symbols.map(|(symbol, holes)| is_readable(symbol).then(|| version_of(symbol, &holes))).collect()
    }
}

/// For each symbol, those directly inside it.
fn holes<'a>(layout: &'a Layout) -> Vec<Vec<Hole<'a>>> {
    let mut holes = Vec::from_iter(layout.symbols.iter().map(|_| Vec::new()));
    for symbol in &layout.symbols {
        if let Some(parent) = symbol.parent {
            holes[parent].push(Hole { span: symbol.span, name: symbol.name.as_deref().unwrap_or(symbol.operation) });
        }
    }
    holes
}

fn between(whole: Span, holes: &[Hole]) -> impl Iterator<Item = Span> {
    let starts = std::iter::once(whole.start).chain(holes.iter().map(|hole| hole.span.end));
    let ends = holes.iter().map(|hole| hole.span.start).chain([whole.end]);
    starts.zip(ends).map(|(start, end)| Span::new(start, end.max(start)))
}

fn count_operations<'t>(
    format: &dyn LogFormat,
    texts: impl Iterator<Item = &'t str>,
    names: &mut Names,
) -> Box<[(Name, u32)]> {
    let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
    for name in texts.flat_map(lines_with_starts).filter_map(|(_, line)| format.operation_name(line)) {
        *counts.entry(name).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts.into_iter().map(|(name, count)| (names.name(name), count)));
    counts.sort_unstable();
    counts.into()
}
