//! Splits a file at `// -----` and at pass-dump headers, and collects each part's aliases.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_syntax::{AliasResolver, AliasTarget, AttrData, Interner, Mention, MentionKind, Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::BodyId;
use crate::chunks::Chunks;
use crate::parse::RowKind;

/// A program of its own. Its text is that of its body, which starts with the marker or header line if it has one.
#[derive(Clone, Debug)]
pub struct Section {
    pub kind: SectionKind,
    pub body: BodyId,
    pub(crate) aliases: Arc<Aliases>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    Plain,
    /// Follows `// -----// IR Dump`. Unless it holds a whole module, its callers and callees may be absent.
    Dump,
    /// What a log holds before its first dump.
    Preamble,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Aliases {
    pub resolver: AliasResolver,
    /// How many definitions come before each alias's first. The flag is set for a type.
    pub ordinals: FxHashMap<(bool, Name), u32>,
    pub too_deep: FxHashSet<u32>,
    /// For each definition, whether it may be a location.
    locations: Vec<bool>,
}

impl Section {
    pub fn aliases(&self) -> &AliasResolver {
        &self.aliases.resolver
    }
}

impl Aliases {
    pub fn ordinal(&self, mention: &Mention) -> Option<u32> {
        self.ordinals.get(&(mention.kind == MentionKind::TypeAlias, mention.name)).copied()
    }

    /// Only a location may be used above its definition.
    pub fn is_location(&self, mention: &Mention) -> bool {
        self.ordinal(mention).is_some_and(|ordinal| self.locations[ordinal as usize])
    }

    fn define(&mut self, interner: &Interner, name: Name, target: AliasTarget) {
        let ordinal = self.locations.len() as u32;
        self.ordinals.entry((matches!(target, AliasTarget::Type(_)), name)).or_insert(ordinal);
        if !self.resolver.define(interner, name, target) {
            self.too_deep.insert(ordinal);
        }
        let resolved = self.resolver.attribute_alias(name).filter(|_| matches!(target, AliasTarget::Attr(_)));
        self.locations.push(
            resolved.is_some_and(|attr| matches!(interner.attr_data(attr), AttrData::Location(_) | AttrData::Unknown)),
        );
    }
}

/// Each section with its span. With `known`, the edit touched no alias or marker, and those are the old sections.
pub(crate) fn split(interner: &Interner, chunks: &Chunks, known: Option<&[Section]>) -> Vec<(Section, Span)> {
    let mut parts = vec![(SectionKind::Plain, 0, Aliases::default())];
    for row in chunks.section_rows() {
        match (row.kind, parts.last_mut()) {
            (RowKind::Alias(target), Some((_, _, aliases))) if known.is_none() => {
                row.mentions().take(1).for_each(|name| aliases.define(interner, name.name, target));
            }
            (RowKind::SplitMarker, _) => parts.push((SectionKind::Plain, row.span().start, Aliases::default())),
            (RowKind::DumpHeader, _) => parts.push((SectionKind::Dump, row.span().start, Aliases::default())),
            _ => {}
        }
    }
    if parts.get(1).is_some_and(|(kind, _, _)| *kind == SectionKind::Dump) {
        parts[0].0 = SectionKind::Preamble;
    }
    let ends: Vec<u32> = parts.iter().skip(1).map(|(_, start, _)| *start).chain([chunks.text_length()]).collect();
    let section = |(index, ((kind, start, aliases), end)): (usize, ((SectionKind, u32, Aliases), u32))| {
        let aliases = known.map_or_else(|| Arc::new(aliases), |known| known[index].aliases.clone());
        (Section { kind, body: BodyId::new(index), aliases }, Span::new(start, end))
    };
    parts.into_iter().zip(ends).enumerate().map(section).collect()
}
