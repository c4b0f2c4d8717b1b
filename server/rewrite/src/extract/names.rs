//! New names for the values and blocks that would clash, now that the regions around the root are one scope.

use ir_analyzer_analysis::slice::{Part, Standalone};
use ir_analyzer_ir::spelling::Phrase;
use ir_analyzer_ir::structure::{first_of_group, holder};
use ir_analyzer_ir::{Block, BodyRef, Ids, Operation, Region, Use, Value};
use ir_analyzer_syntax::{Name, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edit::{FreshNames, TextEdit, rename_use};

pub(super) struct Names<'a> {
    body: BodyRef<'a>,
    pub fresh: FreshNames<'a>,
    /// The members of a group share one.
    values: FxHashMap<Value, String>,
    /// Inputs that were members of a group, which an argument cannot be.
    ungrouped: FxHashSet<Value>,
    blocks: FxHashMap<Block, String>,
}

impl<'a> Names<'a> {
    pub fn new(body: BodyRef<'a>, slice: &Standalone) -> Names<'a> {
        let (values, ungrouped, blocks) = Default::default();
        let mut names = Names { body, fresh: FreshNames::new(body), values, ungrouped, blocks };
        names.rename_values(slice);
        names.rename_blocks(slice);
        names
    }

    /// How a use spells it.
    pub fn value(&self, value: Value) -> String {
        let (body, Some(new)) = (self.body, self.values.get(&value)) else { return self.body.value_name(value) };
        if !body.is_in_group(value) || self.ungrouped.contains(&value) {
            return new.clone();
        }
        body.document.spelling().write(Phrase::GroupMember { group: new, number: body[value].number })
    }

    /// Without those of the operations in its regions.
    pub fn edits_of_operation(&self, op: Operation) -> Vec<TextEdit> {
        let body = self.body;
        let own = body.operands(op).filter(|&operand| body.phi_fed_by(operand).is_none());
        let uses = own.filter_map(|operand| self.edit_of_use(operand));
        let successors = body.successor_spans(op).zip(body.successors(op));
        let successors =
            successors.filter_map(|(span, block)| Some(TextEdit::replace(span, self.blocks.get(&block?)?)));
        self.definitions(body.results(op)).chain(uses).chain(successors).collect()
    }

    pub fn edit_of_use(&self, operand: Use) -> Option<TextEdit> {
        let value = self.body.used_value(operand).filter(|value| self.values.contains_key(value))?;
        Some(rename_use(self.body, operand, &self.value(value)))
    }

    pub fn edits_of_label(&self, block: Block) -> Vec<TextEdit> {
        let label = self.body.label_span(block).zip(self.blocks.get(&block));
        let label = label.map(|(span, new)| TextEdit::replace(span, new));
        label.into_iter().chain(self.definitions(self.body.arguments(block))).collect()
    }

    fn definitions(&self, values: Ids<Value>) -> impl Iterator<Item = TextEdit> {
        let firsts = values.filter(|&value| self.body[value].number == 0);
        firsts.filter_map(|value| Some(TextEdit::replace(self.body.value_span(value), self.values.get(&value)?)))
    }

    fn rename_values(&mut self, slice: &Standalone) {
        let body = self.body;
        let mut outermost = slice.inputs.clone();
        for &part in &slice.parts {
            match part {
                Part::Label(block) => outermost.extend(body.arguments(block).filter(|&it| !body.has_own_statement(it))),
                Part::Phi(phi) => outermost.push(phi),
                Part::Operation(op) => outermost.extend(body.results(op)),
                Part::Return | Part::Missed => {}
            }
        }
        let inner = body.values().filter(|&value| holder(body, value).is_some_and(|op| slice.kept.contains(op)));
        let mut counts: FxHashMap<Name, usize> = FxHashMap::default();
        for value in inner.chain(outermost.iter().copied()).collect::<FxHashSet<_>>() {
            *counts.entry(body[value].name).or_default() += usize::from(body[value].number == 0);
        }
        for (index, value) in outermost.into_iter().enumerate() {
            let has_moved = index < slice.inputs.len() || body[body.defining_block(value)].region != Region::ROOT;
            let new = if index < slice.inputs.len() && (body.is_in_group(value) || is_numbered_too_high(body, value)) {
                self.ungrouped.insert(value);
                self.fresh.take("input")
            } else if !has_moved || counts[&body[value].name] < 2 {
                continue;
            } else {
                self.values.get(&first_of_group(body, value)).cloned().unwrap_or_else(|| self.fresh.take("inner"))
            };
            self.values.insert(value, new);
        }
    }

    fn rename_blocks(&mut self, slice: &Standalone) {
        let label = |block: Block| Some(self.body.interner().text(self.body[block].name()?));
        let taken: FxHashSet<&str> = self.body.blocks().filter_map(label).collect();
        let mut fresh = (1..).map(|number| format!("inner{number}")).filter(|name| !taken.contains(name.as_str()));
        let mut written = FxHashSet::default();
        for &part in &slice.parts {
            if let Part::Label(block) = part
                && !written.insert(label(block))
            {
                self.blocks
                    .extend(fresh.next().map(|name| (block, self.body.document.spell_name(Namespace::Block, &name))));
            }
        }
    }
}

/// Whether an input that was no argument has a number, and numbers must rise.
fn is_numbered_too_high(body: BodyRef, input: Value) -> bool {
    let is_argument = body.entry_block(Region::ROOT).is_some_and(|entry| body.arguments(entry).contains(input));
    let is_numbered = body.interner().text(body[input].name).starts_with(|first: char| first.is_ascii_digit());
    body.document.spelling().conventions().rising_numbers && is_numbered && !is_argument
}
