//! Keeps one constant for each value and type.

use std::cell::Cell;

use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_analysis::fold::ConstantStyle;
use ir_analyzer_dialects::{Effects, Form, Traits};
use ir_analyzer_ir::{Block, BodyRef, Operation, Value};
use ir_analyzer_syntax::{Attr, AttrData, Elements, ElementsKind, Interner, Type};
use rustc_hash::FxHashMap;

use super::plan::BodyPlan;
use super::{Steps, Subject};
use crate::edit::{Site, Style, operation_text};
use crate::redundancy::is_plain_control_flow;
use crate::removal::{can_erase, has_free_blocks};

/// A longer constant is never merged: comparing a model's weights would read them all on each keystroke.
const MAX_COMPARED_BYTES: u32 = 64 * 1024;

/// Each written constant that repeats an earlier one, with the first of its kind.
pub fn duplicate_constants<'a>(site: Site<'a>) -> impl Iterator<Item = (Operation, Operation)> + 'a {
    let (mut firsts, mut keys) = (FxHashMap::default(), Keys::default());
    let constants = site.facts.flow().constant_operations();
    let may_repeat = constants.len() > 1 && !site.body.has_errors() && !site.conventions().inline_literals;
    constants.iter().take_while(move |_| may_repeat).filter_map(move |&op| {
        let key = keys.of_operation(&site, op)?;
        let first = *firsts.entry((keys.home(site.body, site.body[op].block), key)).or_insert(op);
        (first != op).then_some((op, first))
    })
}

impl BodyPlan<'_> {
    pub fn merge_constants(&mut self) {
        let body = self.site.body;
        if self.site.conventions().inline_literals {
            return;
        }
        // For each kind, the first constant and whether another has joined it.
        let mut firsts: FxHashMap<(Block, usize), (Value, bool)> = FxHashMap::default();
        let mut keys = Keys { leaves_any_loop: self.steps.contains(Steps::COMMON), ..Keys::default() };
        for op in body.operations() {
            let block = body[op].block;
            let starts_block = body.operations_within(block).get(0) == Some(op);
            let arguments = starts_block.then(|| body.arguments(block));
            for value in arguments.into_iter().flatten().chain(body.results(op)) {
                let Some(key) = self.key(&mut keys, value) else { continue };
                let home = keys.home(body, block);
                let (first, is_shared) = firsts.entry((home, key)).or_insert((value, false));
                if *first == value {
                    continue;
                }
                if !std::mem::replace(is_shared, true) && body.defining_block(*first) != home {
                    self.hoisted.push((*first, home));
                }
                self.substitutes[value] = Cell::new((*first).into());
                if !self.written.remove(value) {
                    self.kept.operations.remove(op);
                    self.kept.values.remove(value);
                }
            }
        }
    }

    fn key(&self, keys: &mut Keys, value: Value) -> Option<usize> {
        let (site, op) = (&self.site, self.site.body.defining_operation(value));
        if !self.written.contains(value) {
            let op =
                op.filter(|&op| self.kept.operations.contains(op) && self.may(Steps::MERGE, Subject::Operation(op)));
            return keys.of_operation(site, op?);
        }
        let is_movable = site.can_rename(value) && op.is_none_or(|op| !is_last(site.body, op));
        let (constant, Style::Operation(spelling)) = site.foldable(value).filter(|_| is_movable)? else { return None };
        Some(keys.of_constant(spelling, constant, site.body[value].ty))
    }
}

/// Gives equal constants the same number.
#[derive(Default)]
struct Keys {
    /// With the name of the operation that gives it.
    by_value: FxHashMap<(&'static str, Constant, Type), usize>,
    by_text: FxHashMap<(String, Type), usize>,
    /// Only for signatures that say all about their constant.
    by_signature: FxHashMap<u32, usize>,
    count: usize,
    homes: FxHashMap<Block, Block>,
    /// Whether constants leave each loop and branch that other operations are merged across.
    leaves_any_loop: bool,
}

impl Keys {
    fn of_operation(&mut self, site: &Site, op: Operation) -> Option<usize> {
        let body = site.body;
        let value = body.results(op).next().filter(|_| body.operands(op).is_empty())?;
        let signature = body.signature(op);
        let is_plain =
            signature.has(Traits::CONSTANT) && body.results(op).len() == 1 && body.regions_of(op).next().is_none();
        if !is_plain || !can_erase(site, op) || !site.can_rename(value) || is_last(body, op) {
            return None;
        }
        if let Some(&key) = self.by_signature.get(&body.signature_key(op)) {
            return Some(key);
        }
        // `1.0` and `1.000000e+00` get one key.
        let (interner, ty) = (body.interner(), body[value].ty);
        let constant = site.constant(value).filter(|_| signature.attributes.len() == 1);
        if !signature.attributes.iter().all(|&(_, attr)| stands_for_one_value(interner, attr)) {
            return None;
        }
        let is_complete = (constant.is_some() || signature.form == Form::Generic)
            && signature.attributes.iter().all(|&(_, attr)| is_kept_whole(interner, attr));
        let key = match constant.zip(ConstantStyle::of_written(signature, interner, ty)) {
            Some((constant, spelling)) => self.of_constant(spelling, constant, ty),
            None if is_complete => self.fresh(),
            None if body.operation_span(op).len() > MAX_COMPARED_BYTES => return None,
            None => self.of_text(operation_text(body, op), ty),
        };
        self.by_signature.extend(is_complete.then_some((body.signature_key(op), key)));
        Some(key)
    }

    fn of_constant(&mut self, spelling: ConstantStyle, constant: &Constant, ty: Type) -> usize {
        let next = self.fresh();
        *self.by_value.entry((spelling.operation_name(), constant.clone(), ty)).or_insert(next)
    }

    fn of_text(&mut self, text: String, ty: Type) -> usize {
        let next = self.fresh();
        *self.by_text.entry((text, ty)).or_insert(next)
    }

    fn home(&mut self, body: BodyRef, block: Block) -> Block {
        *self.homes.entry(block).or_insert_with(|| home(body, block, self.leaves_any_loop))
    }

    fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count
    }
}

/// Whether the same text certainly means the same value. What a printer elided does not, and a dialect's attribute may be such a
/// placeholder, or code to run.
fn stands_for_one_value(interner: &Interner, attr: Attr) -> bool {
    let is_number = |attr| {
        matches!(interner.attr_data(attr), AttrData::Bool(_) | AttrData::Integer { .. } | AttrData::Float { .. })
    };
    match interner.attr_data(attr) {
        AttrData::Elements(Elements { kind: ElementsKind::Resource, literal, .. }) => {
            literal.is_some_and(|name| !interner.text(name).contains("elided"))
        }
        AttrData::Elements(_) | AttrData::SymbolRef(_) | AttrData::Unit | AttrData::Keyword(_) => true,
        AttrData::String(text) => !interner.text(*text).contains("elided"),
        AttrData::Array(members) => members.iter().copied().all(is_number),
        _ => is_number(attr),
    }
}

/// The interner drops a large literal, so two of those may look alike.
fn is_kept_whole(interner: &Interner, attr: Attr) -> bool {
    match interner.attr_data(attr) {
        AttrData::Elements(elements) => elements.literal.is_some(),
        data => matches!(data, AttrData::Bool(_) | AttrData::Integer { .. } | AttrData::Float { .. }),
    }
}

/// Its block might be left empty.
fn is_last(body: BodyRef, op: Operation) -> bool {
    body.last_operation(body[op].block) == Some(op)
}

/// The entry block of the outermost region around `block` whose values it may use. An operation that we know too little about
/// may be isolated, or may need its regions to be complete in themselves.
fn home(body: BodyRef, block: Block, leaves_any_loop: bool) -> Block {
    let is_open = |&op: &Operation| {
        let signature = body.signature(op);
        signature.def.as_ref().is_some_and(|def| def.is_described && def.syntax.is_some() || def.flow.is_some())
            && signature.effects.contains(Effects::NESTED)
            && !signature.has(Traits::SYMBOL | Traits::SHADOWS | Traits::BOUNDARY | Traits::LENIENT)
    };
    let can_leave = |op: &Operation| is_open(op) || leaves_any_loop && is_plain_control_flow(body, *op);
    let outward = |&block: &Block| body[body[block].region].owner.expand().filter(can_leave).map(|op| body[op].block);
    let outermost = std::iter::successors(Some(block), outward).last().unwrap_or(block);
    let region = body[outermost].region;
    body.entry_block(region).filter(|&entry| entry == outermost || has_free_blocks(body, region)).unwrap_or(outermost)
}
