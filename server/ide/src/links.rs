//! The links from each `loc(...)` and `!dbg` to its source.

use ir_analyzer_ir::metadata::{Metadata, NodeReference};
use ir_analyzer_ir::{Document, PerChunk, Section, StatementKind};
use ir_analyzer_syntax::{Attr, PartKind, Span};
use rustc_hash::FxHashMap;

use crate::locations::{Origin, SourcePlace, places};

/// The links of each chunk. `T` is where a link leads.
pub struct LinkCache<T> {
    chunks: PerChunk<Option<ChunkLinks<T>>>,
    nodes: NodeLinks<T>,
}

/// For a language whose locations are metadata nodes. Where one leads rests on other chunks than the one that names it.
struct NodeLinks<T> {
    chunks: PerChunk<Option<ChunkNodes>>,
    /// How many chunks the `targets` rest on.
    defining_chunks: usize,
    targets: FxHashMap<Origin, Option<T>>,
}

struct ChunkNodes {
    /// Whether it has a node, or starts a section.
    defines: bool,
    /// Once they are needed. Offsets count from the chunk's start.
    locations: Option<Vec<NodeReference>>,
}

/// Offsets count from the chunk's start.
struct ChunkLinks<T> {
    links: Vec<(Span, T)>,
    /// The sections whose aliases they rest on, each with an offset in it.
    sections: Vec<(u32, Section)>,
}

impl<T> Default for LinkCache<T> {
    fn default() -> LinkCache<T> {
        let nodes = NodeLinks { chunks: PerChunk::default(), defining_chunks: 0, targets: FxHashMap::default() };
        LinkCache { chunks: PerChunk::default(), nodes }
    }
}

impl<T: Clone> LinkCache<T> {
    /// The first `limit`. Each leads to the innermost place of its location that has an `address`.
    /// The cache is of use only for as long as `address` gives the same answers.
    pub fn links<'d>(
        &mut self,
        document: &'d Document,
        limit: usize,
        mut address: impl FnMut(SourcePlace<'d>) -> Option<T>,
    ) -> Vec<(Span, &T)> {
        if let Some(metadata) = document.language().metadata() {
            return self.nodes.links(document, metadata, limit, address);
        }
        let (mut found, mut targets) = (Vec::new(), FxHashMap::default());
        let mut target = |location: Attr| {
            targets
                .entry(location)
                .or_insert_with(|| places(document, Origin::Attribute(location)).find_map(&mut address))
                .clone()
        };
        for (chunk, kept) in self.chunks.follow(document) {
            let start = chunk.span.start;
            let is_kept = |(offset, old): &(u32, Section)| {
                std::ptr::eq(document.section_at(start + offset).aliases(), old.aliases())
            };
            kept.take_if(|kept| !kept.sections.iter().all(is_kept));
            let kept = &*kept.get_or_insert_with(|| ChunkLinks::find(document, chunk.span, &mut target));
            found.extend(kept.links.iter().take(limit - found.len()).map(|(span, target)| (span.plus(start), target)));
            if found.len() == limit {
                break;
            }
        }
        found
    }
}

impl<T> NodeLinks<T> {
    /// Each location takes reading a few nodes, so those with no address count towards `limit` too.
    fn links<'d>(
        &mut self,
        document: &'d Document,
        metadata: &dyn Metadata,
        limit: usize,
        mut address: impl FnMut(SourcePlace<'d>) -> Option<T>,
    ) -> Vec<(Span, &T)> {
        let (mut written, mut kept_defining, mut defining) = (Vec::new(), 0, 0);
        for (chunk, kept) in self.chunks.follow(document) {
            kept_defining += usize::from(kept.as_ref().is_some_and(|kept| kept.defines));
            let kept = kept.get_or_insert_with(|| ChunkNodes {
                defines: chunk
                    .statements()
                    .any(|it| matches!(it.kind, StatementKind::Metadata | StatementKind::Marker)),
                locations: None,
            });
            defining += usize::from(kept.defines);
            if written.len() == limit {
                continue;
            }
            let locations = kept.locations.get_or_insert_with(|| {
                let own = metadata.locations(document, chunk.span).into_iter().filter(|it| chunk.span.covers(it.span));
                own.map(|it| NodeReference { span: it.span.minus(chunk.span.start), ..it }).collect()
            });
            for location in locations.iter().take(limit - written.len()) {
                let span = location.span.plus(chunk.span.start);
                written.push((span, Origin::Node(document.section_at(span.start).body, location.node)));
            }
        }
        if (kept_defining, defining) != (self.defining_chunks, self.defining_chunks) {
            self.targets.clear();
        }
        self.defining_chunks = defining;
        for &(_, origin) in &written {
            self.targets.entry(origin).or_insert_with(|| places(document, origin).find_map(&mut address));
        }
        written.into_iter().filter_map(|(span, origin)| Some((span, self.targets[&origin].as_ref()?))).collect()
    }
}

impl<T> ChunkLinks<T> {
    fn find(document: &Document, chunk: Span, target: &mut impl FnMut(Attr) -> Option<T>) -> ChunkLinks<T> {
        let (mut links, mut sections, mut section_end) = (Vec::new(), Vec::new(), 0);
        for part in document.kept_parts(chunk).filter(|part| chunk.contains(part.span.start)) {
            let (PartKind::Location(location), span) = (part.kind, part.span.minus(chunk.start)) else { continue };
            if part.span.start >= section_end {
                let section = document.section_at(part.span.start);
                section_end = document.body(section.body).span().end;
                sections.push((span.start, section.clone()));
            }
            let (_, section) = sections.last().expect("the first location adds one");
            links.extend(target(section.aliases().resolve_attr(document.interner(), location)).map(|it| (span, it)));
        }
        ChunkLinks { links, sections }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture;
    use crate::locations::written_locations;

    fn address(place: SourcePlace) -> Option<String> {
        (place.file != "gone.py").then(|| format!("{}:{}", place.file, place.line))
    }

    #[test]
    fn the_cache_agrees_with_a_fresh_start() {
        let lines = "  acme.a loc(#place)\n  acme.b loc(\"gone.py\":1:1)\n".repeat(150);
        let unit = format!("func.func @f() {{\n{lines}  return\n}}\n#place = loc(\"a.py\":N:1)\n// -----\n");
        let mut cache = LinkCache::default();
        fixture::after_random_edits(&unit, |document| {
            let fresh = fixture::parsed_afresh(document);
            let wanted = written_locations(&fresh).filter_map(|it| Some((it.span, it.places().find_map(address)?)));
            let found = cache.links(document, 200, address).into_iter().map(|(span, target)| (span, target.clone()));
            assert_eq!(Vec::from_iter(found), Vec::from_iter(wanted.take(200)));
        });
    }

    #[test]
    fn a_link_follows_a_distant_alias() {
        let text = format!("{}#place = loc(\"a.py\":1:1)", "acme.a loc(#place)\n".repeat(1000));
        let (mut cache, before) = (LinkCache::default(), ir_analyzer_mlir::parse(&text));
        assert_eq!(cache.links(&before, 1, address)[0].1, "a.py:1");
        let after = before.edit(Span::empty_at(text.find("a.py").unwrap() as u32), "b");
        assert_eq!(cache.links(&after, 1, address)[0].1, "ba.py:1");
    }

    #[test]
    fn an_edit_looks_up_the_places_near_it() {
        let lines = String::from_iter((0..5000).map(|n| format!("  acme.a loc(\"gone.py\":{n}:1)\n")));
        let text = format!("func.func @f() {{\n{lines}  return\n}}");
        let (mut cache, before) = (LinkCache::<()>::default(), ir_analyzer_mlir::parse(&text));
        let mut lookups = |document: &Document| {
            let mut count = 0;
            cache.links(document, 9, |_| {
                count += 1;
                None
            });
            count
        };
        assert_eq!(lookups(&before), 5000);
        assert!((1..600).contains(&lookups(&before.edit(Span::empty_at(text.find("2500").unwrap() as u32), "9"))));
    }

    #[test]
    fn a_dbg_link_follows_a_distant_node() {
        let text =
            fixture::DEBUG_MODULE.replace("  br label", &format!("{}  br label", "  fence seq_cst\n".repeat(2000)));
        let (mut cache, before) = (LinkCache::default(), ir_analyzer_llvm::parse(&text));
        let mut first = |document: &Document, lookups: &mut u32| {
            let links = cache.links(document, 3, |place| {
                *lookups += 1;
                address(place)
            });
            Vec::from_iter(links.iter().map(|(span, target)| format!("{} {target}", document.slice(*span))))
        };
        assert_eq!(first(&before, &mut 0), ["!dbg !4 /src/box.c:4", "!20 /src/box.c:6", "!dbg !20 /src/box.c:6"]);
        let (typed, mut lookups) = (before.edit(Span::empty_at(text.find("alloca").unwrap() as u32), " "), 0);
        assert_eq!((first(&typed, &mut lookups).len(), lookups), (3, 0));
        let renamed = before.edit(Span::empty_at(text.find("box.c").unwrap() as u32), "in");
        assert_eq!(first(&renamed, &mut 0)[0], "!dbg !4 /src/inbox.c:4");
    }
}
