//! Splits a file at its markers and the headers of dumps, and collects each part's aliases.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use cranelift_entity::EntityRef;
use ir_analyzer_syntax::{AliasResolver, AliasTarget, Attr, AttrData, Interner, Name, Namespace};

use crate::BodyId;
use crate::chunks::Chunks;
use crate::name_table::NameTable;
use crate::seam::{LocalMention, RowKind, RowSpan};

/// A program of its own. Its text is that of its body, which starts with the marker or header line if it has one.
#[derive(Clone, Debug)]
pub struct Section {
    pub kind: SectionKind,
    pub body: BodyId,
    /// Whether it is a dump after a pass that failed, which may hold invalid IR.
    pub(crate) follows_failure: bool,
    pub(crate) aliases: Arc<Aliases>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    Plain,
    /// Follows the header that a compiler prints after a pass. Unless it holds a whole module, its callers and callees may be absent.
    Dump,
    /// What a log holds before its first dump.
    Preamble,
}

#[derive(Debug)]
pub struct Aliases {
    pub resolver: AliasResolver,
    /// From 1, and different for each.
    pub(crate) serial: u32,
    /// As written, in order. A definition's place here is its ordinal.
    pub(crate) definitions: Vec<(Name, AliasTarget)>,
    pub(crate) resources: Vec<Attr>,
    /// The ordinal of each alias's first definition, for attributes and for types.
    ordinals: [NameTable; 2],
    /// The first definition that nests too deep. Those that build on it are not worth an error each.
    pub too_deep: Option<u32>,
    /// For each definition, whether it may be a location.
    locations: Vec<bool>,
}

#[derive(Default)]
struct Written {
    definitions: Vec<(Name, AliasTarget)>,
    resources: Vec<Attr>,
}

impl Section {
    pub fn aliases(&self) -> &AliasResolver {
        &self.aliases.resolver
    }
}

impl Aliases {
    fn new(interner: &Interner, Written { definitions, resources }: Written) -> Aliases {
        let (mut resolver, mut too_deep, mut locations) = (AliasResolver::default(), None, Vec::new());
        resources.iter().for_each(|&blobs| resolver.define_resources(interner, blobs));
        let mut ordinals = [definitions.len(), 0].map(|expected| NameTable::new(expected, interner.name_count()));
        for (ordinal, &(name, target)) in (0..).zip(&definitions) {
            let is_type = matches!(target, AliasTarget::Type(_));
            let table = &mut ordinals[usize::from(is_type)];
            table.set(name, table.get(name).or(Some(ordinal)));
            if !resolver.define(interner, name, target) {
                too_deep.get_or_insert(ordinal);
            }
            let resolved = resolver.attribute_alias(name).filter(|_| !is_type).map(|attr| interner.attr_data(attr));
            locations.push(matches!(resolved, Some(AttrData::Location(_) | AttrData::Unknown)));
        }
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(1);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        Aliases { resolver, serial, definitions, resources, ordinals, too_deep, locations }
    }

    #[inline]
    pub fn ordinal(&self, mention: LocalMention) -> Option<u32> {
        self.ordinals[usize::from(mention.kind.namespace() == Namespace::TypeAlias)].get(mention.name)
    }

    /// Whether the alias may be used after `before` definitions. Only a location may be used above its own.
    #[inline]
    pub fn is_visible(&self, mention: LocalMention, before: u32) -> bool {
        self.ordinal(mention).is_some_and(|ordinal| ordinal < before || self.locations[ordinal as usize])
    }
}

/// Each section with its rows. With `known`, the edit touched no alias or marker, and those are the old sections.
pub(crate) fn split(interner: &Interner, chunks: &Chunks, known: Option<&[Section]>) -> Vec<(Section, RowSpan)> {
    let mut parts = vec![(SectionKind::Plain, 0, Written::default())];
    let mut failures = Vec::new();
    let mut is_past_dump = false;
    for row in chunks.section_rows() {
        is_past_dump &= !row.kind.ends_section();
        match (row.kind, parts.last_mut()) {
            (RowKind::LaterProgram, Some((SectionKind::Dump, ..))) => is_past_dump = true,
            (RowKind::Alias(target), Some((_, _, written))) if known.is_none() && !is_past_dump => {
                written.definitions.extend(row.mention(0).map(|name| (name.name, target)));
            }
            (RowKind::Resources(blobs), Some((_, _, written))) => written.resources.push(blobs),
            (RowKind::SplitMarker, _) => parts.push((SectionKind::Plain, row.number(), Written::default())),
            (RowKind::DumpHeader { has_failed }, _) => {
                failures.extend(has_failed.then_some(parts.len()));
                parts.push((SectionKind::Dump, row.number(), Written::default()));
            }
            _ => {}
        }
    }
    if parts.get(1).is_some_and(|(kind, _, _)| *kind == SectionKind::Dump) {
        parts[0].0 = SectionKind::Preamble;
    }
    let ends: Vec<u32> = parts.iter().skip(1).map(|(_, start, _)| *start).chain([chunks.row_count()]).collect();
    let sections = parts.into_iter().zip(ends).enumerate().map(|(index, ((kind, start, written), end))| {
        let aliases =
            known.map_or_else(|| Arc::new(Aliases::new(interner, written)), |known| known[index].aliases.clone());
        let follows_failure = failures.binary_search(&index).is_ok();
        (Section { kind, body: BodyId::new(index), follows_failure, aliases }, RowSpan::new(start, end))
    });
    sections.collect()
}
