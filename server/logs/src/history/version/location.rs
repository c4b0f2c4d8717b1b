//! A location as the set of places and names in it, so that one that was fused or inlined still holds the one it came from.

use std::rc::Rc;

use ir_analyzer_ir::BodyRef;
use ir_analyzer_ir::metadata::Metadata;
use ir_analyzer_syntax::{Attr, AttrData, Interner, Location as Written, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hash;

/// A walk through one location stops after this many parts. Nodes of metadata can name each other in a circle.
const MAX_PARTS: usize = 1000;

/// Hashes, sorted and never empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::history) struct Location(Rc<[u64]>);

impl Location {
    fn of(mut parts: Vec<u64>) -> Option<Location> {
        parts.sort_unstable();
        parts.dedup();
        (!parts.is_empty()).then(|| Location(parts.into()))
    }

    pub fn parts(&self) -> &[u64] {
        &self.0
    }

    pub fn holds(&self, other: &Location) -> bool {
        other.0.len() <= self.0.len() && other.0.iter().all(|part| self.0.binary_search(part).is_ok())
    }
}

/// Reads each location of a document once.
#[derive(Default)]
pub(super) struct Locations {
    attributes: FxHashMap<Attr, Option<Location>>,
    nodes: FxHashMap<u32, Option<Location>>,
}

impl Locations {
    pub fn of_attribute(&mut self, body: BodyRef, written: Attr) -> Option<Location> {
        let read = || in_attribute(body.interner(), body.section().aliases().resolve_attr(body.interner(), written));
        self.attributes.entry(written).or_insert_with(read).clone()
    }

    pub fn of_statement(&mut self, metadata: &dyn Metadata, body: BodyRef, statement: Span) -> Option<Location> {
        let written = metadata.locations(body.document, statement).into_iter().find(|it| statement.covers(it.span))?;
        self.nodes.entry(written.node).or_insert_with(|| in_node(metadata, body, written.node)).clone()
    }
}

fn in_attribute(interner: &Interner, location: Attr) -> Option<Location> {
    let (mut parts, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![location]);
    while let Some(attr) = pending.pop().filter(|_| seen.len() < MAX_PARTS) {
        let AttrData::Location(written) = interner.attr_data(attr) else { continue };
        if !seen.insert(attr) {
            continue;
        }
        match written {
            Written::Unknown | Written::File { line: 0, .. } => {}
            Written::File { file, line, column } => parts.push(hash((interner.text(*file), line, column))),
            Written::Named { name, child } => {
                parts.push(hash(interner.text(*name)));
                pending.extend(child);
            }
            Written::CallSite { callee, caller } => pending.extend([callee, caller]),
            Written::Fused { locations, .. } => pending.extend(locations),
        }
    }
    Location::of(parts)
}

fn in_node(metadata: &dyn Metadata, body: BodyRef, node: u32) -> Option<Location> {
    // Line 0 is what a pass leaves when it merges or hoists instructions.
    let own = metadata.frame(body, node).filter(|frame| frame.line > 0);
    let frames = std::iter::successors(own, |frame| metadata.frame(body, frame.caller?)).take(MAX_PARTS);
    Location::of(frames.map(|frame| hash((frame.file, frame.name, frame.line, frame.column))).collect())
}
