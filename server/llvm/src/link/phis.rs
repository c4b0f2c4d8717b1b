//! Matches the entries of `phi`s with the edges that they belong to. A `phi` has one entry for each edge, not for each block.

use cranelift_entity::EntityRef;
use ir_analyzer_ir::seam::{BodyBuilder, Finding, LinkInput, LocalMention, NameTable, Place};
use ir_analyzer_ir::{Arrival, Block, Code, Use, Value};
use ir_analyzer_syntax::MentionKind;

use super::outline::Outline;
use super::references::References;
use super::spelled;

/// `[value, %block]`
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its place in [`Outline::phis`].
    phi: u32,
    pub value: LocalMention,
    block: LocalMention,
    from: Option<Block>,
    is_taken: bool,
    pub operand: Option<Use>,
}

pub(super) struct Entries {
    /// In the order of the text.
    pub all: Vec<Entry>,
    /// The block and the `phi` of each entry, and its place in `all`. Sorted.
    by_edge: Vec<(Option<Block>, u32, u32)>,
    /// At the first of each run of `by_edge` with one block and `phi`: how many of it are taken.
    taken: Vec<u32>,
    /// For each `phi`, the first block that it has too few entries for.
    lacking: Vec<Option<Block>>,
}

impl Entries {
    pub fn of(input: &LinkInput, outline: &Outline, blocks: &NameTable, body: &mut BodyBuilder) -> Entries {
        let mut all = Vec::new();
        for (phi, planned) in (0..).zip(&outline.phis) {
            let (mut references, mut value) = (References::of(None), None);
            for mention in body.mentions(planned.row) {
                match (mention.kind, value) {
                    _ if references.note(input, body, mention) => {}
                    (MentionKind::Operand { .. } | MentionKind::Literal { .. }, _) => value = Some(mention),
                    (MentionKind::Block, Some(value)) => {
                        let from = blocks.get(mention.name).map(Block::from_u32);
                        all.push(Entry { phi, value, block: mention, from, is_taken: false, operand: None });
                    }
                    _ => {}
                }
            }
        }
        let mut by_edge: Vec<_> = all.iter().zip(0..).map(|(entry, place)| (entry.from, entry.phi, place)).collect();
        by_edge.sort_unstable();
        Entries { taken: vec![0; all.len()], lacking: vec![None; outline.phis.len()], all, by_edge }
    }

    /// The place in `all` of the next entry that `phi` has for an edge out of `from`.
    pub fn take(&mut self, from: Block, phi: usize) -> Option<usize> {
        let key = (Some(from), phi as u32);
        let first = self.by_edge.partition_point(|&(from, phi, _)| (from, phi) < key);
        let next = self.taken.get(first).and_then(|&taken| self.by_edge.get(first + taken as usize));
        let Some(&(_, _, place)) = next.filter(|&&(from, phi, _)| (from, phi) == key) else {
            self.lacking[phi].get_or_insert(from);
            return None;
        };
        self.taken[first] += 1;
        self.all[place as usize].is_taken = true;
        Some(place as usize)
    }

    /// Records the entries, and reports one fault for each `phi` that has any. `values` has the value of each.
    pub fn finish(self, input: &LinkInput, outline: &Outline, values: &[Value], body: &mut BodyBuilder) {
        if outline.phis.is_empty() {
            return;
        }
        let rows: Vec<u32> = outline.phis.iter().map(|phi| body.local(phi.row.number())).collect();
        let arrival = |entry: &Entry| Arrival {
            argument: values[entry.phi as usize],
            operand: entry.operand,
            from: entry.from,
            value_place: entry.value.place,
            block_place: entry.block.place,
        };
        let tables = body.side_tables_mut();
        tables.arrivals = self.all.iter().map(arrival).collect();
        tables.argument_rows = values.iter().copied().zip(rows.iter().copied()).collect();
        if !outline.is_doubtful {
            self.faults(input, outline, &rows).into_iter().flatten().for_each(|fault| body.report(fault));
        }
    }

    fn faults(&self, input: &LinkInput, outline: &Outline, rows: &[u32]) -> Vec<Option<Finding>> {
        let mut faults = vec![None; rows.len()];
        let mut report = |phi: u32, code, place, message: String| {
            faults[phi as usize].get_or_insert_with(|| Finding::new(code, place, message));
        };
        for entry in self.all.iter().filter(|entry| !entry.is_taken) {
            let (name, place) = (spelled(input, "%", entry.block.name), Place::Mention(entry.block.place));
            match entry.from {
                None => report(entry.phi, Code::UndefinedBlock, place, format!("`{name}` is not defined")),
                Some(_) => report(
                    entry.phi,
                    Code::InvalidOperation,
                    place,
                    format!("no edge from `{name}` is left for this entry: remove it"),
                ),
            }
        }
        for (phi, from) in (0..).zip(&self.lacking).filter_map(|(phi, from)| Some((phi, (*from)?))) {
            let name = spelled(input, "%", outline.blocks[from.index()].name.name);
            let place = Place::OperationName(rows[phi as usize]);
            report(
                phi,
                Code::InvalidOperation,
                place,
                format!("this `phi` needs an entry for each edge from `{name}`"),
            );
        }
        for pair in self.by_edge.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)) {
            let [first, again] = [pair[0].2, pair[1].2].map(|place| self.all[place as usize]);
            // Two literals may be one constant in different spellings.
            if first.value.name != again.value.name {
                let message =
                    format!("all entries for `{}` need the same value", spelled(input, "%", again.block.name));
                report(again.phi, Code::InvalidOperation, Place::Mention(again.value.place), message);
            }
        }
        faults
    }
}
