//! The address of each pointer and buffer: a root, and how far from that its views have moved it.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::data_layout::TypeLayouts;
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::{Attr, Notation};
use rustc_hash::FxHashMap;

use super::location::{Address, Root, Term};

/// No sum of two smaller offsets wraps, even where a pointer has only 32 bits.
const MAX_OFFSET: i64 = 1 << 29;
/// The same for narrower pointers.
const MAX_NARROW_OFFSET: i64 = 1 << 13;

/// One amount that is added to an address, though we do not know the number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Amount {
    /// So many bytes for each unit of the value.
    Scaled(Value, i64),
    /// An index, a number or a value, into a dimension of this buffer whose stride is not known.
    Strided { buffer: Value, dimension: usize, index: Index },
    /// Whatever the view that gives this value adds.
    AddedBy(Value),
    /// What every operation with this signature adds.
    Signature(u32),
    /// What this constant expression adds.
    Expression(Attr),
    /// A number that is too large to compute with.
    Far(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Index {
    Number(i64),
    Value(Value),
}

pub(super) struct Addresses<'a> {
    pub body: BodyRef<'a>,
    /// Of LLVM IR, if the module says which it has.
    pub layouts: Option<TypeLayouts<'a>>,
    known: Vec<Option<Address>>,
    terms: FxHashMap<(Term, Amount), Term>,
    /// For each term, whether it rests on a value, which may be another in each trip of a loop.
    pub varying_terms: Vec<bool>,
    max_offset: i64,
}

impl<'a> Addresses<'a> {
    pub fn new(body: BodyRef<'a>) -> Addresses<'a> {
        let layouts = body.type_layouts().filter(|_| body.document.language().notation() == Notation::Llvm);
        let is_narrow = layouts.as_ref().is_none_or(|it| it.target.narrowest_index() < 32);
        Addresses {
            body,
            known: vec![None; body.values().len()],
            terms: FxHashMap::default(),
            varying_terms: vec![false],
            max_offset: if is_narrow { MAX_NARROW_OFFSET } else { MAX_OFFSET },
            layouts,
        }
    }

    #[inline]
    pub fn of(&mut self, value: Value) -> Address {
        self.known[value.index()].unwrap_or_else(|| self.work_out(value))
    }

    fn work_out(&mut self, mut value: Value) -> Address {
        let mut views = Vec::new();
        while self.known[value.index()].is_none() {
            // In code that never runs, a view may be its own source. It then finds this.
            self.known[value.index()] = Some(self.unviewed(value));
            let Some((op, source)) = viewed(self.body, value) else { break };
            views.push((op, value));
            value = source;
        }
        let mut address = self.known[value.index()].expect("it was just set");
        for (op, view) in views.into_iter().rev() {
            address = self.displaced(op, address).unwrap_or_else(|| self.plus(address, Amount::AddedBy(view)));
            self.known[view.index()] = Some(address);
        }
        address
    }

    fn unviewed(&mut self, value: Value) -> Address {
        let global = self.body.defining_operation(value).and_then(|op| self.global_address(op));
        global.unwrap_or(Address::of(Root::Value(value)))
    }

    pub fn plus(&mut self, address: Address, amount: Amount) -> Address {
        let varies = !matches!(amount, Amount::Signature(_) | Amount::Expression(_) | Amount::Far(_));
        let term = *self.terms.entry((address.term, amount)).or_insert_with(|| {
            self.varying_terms.push(varies || self.varying_terms[address.term.0 as usize]);
            Term(self.varying_terms.len() as u32 - 1)
        });
        Address { term, ..address }
    }

    pub fn plus_bytes(&mut self, address: Address, bytes: i64) -> Address {
        match bytes.checked_add(address.offset.into()).filter(|offset| offset.unsigned_abs() < self.max_offset as u64) {
            Some(offset) => Address { offset: offset as i32, ..address },
            None => self.plus(address, Amount::Far(bytes)),
        }
    }

    /// `None` if the product is too large.
    pub fn plus_steps(&mut self, address: Address, index: Index, stride: i64) -> Option<Address> {
        Some(match index {
            Index::Number(steps) => self.plus_bytes(address, steps.checked_mul(stride)?),
            Index::Value(value) => self.plus(address, Amount::Scaled(value, stride)),
        })
    }
}

/// The operation that gives `value` as a view, and what it is a view of.
#[inline]
pub(crate) fn viewed(body: BodyRef<'_>, value: Value) -> Option<(Operation, Value)> {
    let op = body.defining_operation(value)?;
    let signature = body.signature(op);
    if signature.has(Traits::VIEW) && signature.is_understood() { Some((op, body.operand(op, 0)?)) } else { None }
}
