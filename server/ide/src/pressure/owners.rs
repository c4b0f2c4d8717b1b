//! Which value owns the memory that each value of a function uses, and how large that is.

use std::ops::Range;

use ir_analyzer_dialects::{Storage, constant_size, size_in_bytes};
use ir_analyzer_ir::data_layout::TypeLayouts;
use ir_analyzer_ir::{BodyRef, Ids, Operation, Value};
use ir_analyzer_syntax::{AttrData, Notation, PartKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// Its tables have only the values that an operation says something about, so most functions leave them empty.
pub(super) struct Owners<'a> {
    body: BodyRef<'a>,
    /// For a view, a value that is nearer to the owner of its memory. There is no cycle.
    viewed: FxHashMap<Value, Value>,
    /// The values that a view or a collection refers to.
    referred_to: FxHashSet<Value>,
    collections: FxHashMap<Value, Operation>,
    stated_sizes: FxHashMap<Value, u64>,
    /// The results of LLVM's `alloca`, each with the size of its memory.
    allocations: FxHashMap<Value, Option<u64>>,
    /// Whether an address is an opaque pointer, whose type does not tell what it points to.
    has_opaque_pointers: bool,
    layouts: Option<TypeLayouts<'a>>,
    type_sizes: FxHashMap<Type, Option<u64>>,
}

impl<'a> Owners<'a> {
    pub fn new(body: BodyRef<'a>, operations: Ids<Operation>) -> Owners<'a> {
        let has_opaque_pointers = body.document.language().notation() == Notation::Llvm;
        let mut owners = Owners {
            body,
            viewed: FxHashMap::default(),
            referred_to: FxHashSet::default(),
            collections: FxHashMap::default(),
            stated_sizes: FxHashMap::default(),
            allocations: FxHashMap::default(),
            has_opaque_pointers,
            layouts: has_opaque_pointers.then(|| body.type_layouts()).flatten(),
            type_sizes: FxHashMap::default(),
        };
        if has_opaque_pointers {
            owners.allocations = operations.filter_map(|op| owners.allocation(op)).collect();
        }
        let mut by_signature = FxHashMap::default();
        for op in operations {
            let of_signature = || Storage::of(body.signature(op), body.interner()).map(Box::new);
            if let Some(storage) = by_signature.entry(body.signature_key(op)).or_insert_with(of_signature) {
                owners.add(op, storage);
            }
        }
        owners
    }

    /// Whether no other value uses its memory, and it uses no other's.
    pub fn is_alone(&self, value: Value) -> bool {
        !self.viewed.contains_key(&value)
            && !self.referred_to.contains(&value)
            && !self.collections.contains_key(&value)
    }

    /// The values whose memory `value` needs: that of each member for a collection, and otherwise one.
    pub fn needed_by(&mut self, value: Value) -> Vec<Value> {
        let body = self.body;
        let Some(&op) = self.collections.get(&value) else { return vec![self.owner(value)] };
        let members = Vec::from_iter(body.operands(op).filter_map(|operand| body.used_value(operand)));
        members.into_iter().map(|member| self.owner(member)).collect()
    }

    pub fn size(&mut self, owner: Value) -> Option<u64> {
        if let Some(&size) = self.allocations.get(&owner) {
            return size;
        }
        let (interner, ty) = (self.body.interner(), self.body[owner].ty);
        let of_type = *self.type_sizes.entry(ty).or_insert_with(|| match &self.layouts {
            Some(layouts) => layouts.of(ty).map(|layout| layout.stored_size),
            None => size_in_bytes(interner, ty),
        });
        of_type
            .or_else(|| self.stated_sizes.get(&owner).copied())
            .or(self.collections.contains_key(&owner).then_some(0))
    }

    /// `None` unless `op` is an `alloca`.
    fn allocation(&self, op: Operation) -> Option<(Value, Option<u64>)> {
        let (body, interner, signature) = (self.body, self.body.interner(), self.body.signature(op));
        signature.def.as_ref().filter(|def| def.name == "llvm.alloca")?;
        let size = || {
            let &AttrData::Type(element) = interner.attr_data(signature.attribute(interner, "elem_type")?) else {
                return None;
            };
            let literal = |count| constant_size(body.signature(body.defining_operation(count)?), interner);
            let count = if body.operands(op).is_empty() { 1 } else { literal(body.operand(op, 0)?)? };
            self.layouts.as_ref()?.of(element)?.size.checked_mul(count)
        };
        Some((body.results(op).get(0)?, size()))
    }

    fn add(&mut self, op: Operation, storage: &Storage) {
        let body = self.body;
        let result = |index| body.results(op).get(index);
        let entry = body.regions_of(op).next().and_then(|region| body.entry_block(region));
        let arguments = entry.into_iter().flat_map(|entry| body.arguments(entry)).zip(storage.captured.clone());
        let views = storage.views.iter().copied().chain(tied_results(body, op, storage.tied.clone()));
        let results = views.filter_map(|(index, operand)| Some((result(index)?, operand)));
        for (view, operand) in results.chain(arguments) {
            // Code that never runs may make a value a view of itself.
            if let Some(owner) = body.operand(op, operand).map(|it| self.owner(it)).filter(|&owner| owner != view)
                // A pointer into memory that we do not count is a value like any other.
                && (!self.has_opaque_pointers || self.allocations.contains_key(&owner))
            {
                self.viewed.insert(view, owner);
                self.referred_to.insert(owner);
            }
        }
        if let Some(collection) = result(0).filter(|_| storage.is_collection) {
            self.collections.insert(collection, op);
            self.referred_to.extend(body.operands(op).filter_map(|operand| body.used_value(operand)));
        }
        let results = storage.result_sizes.iter().map(|&(index, size)| (result(index), size));
        let operands = storage.operand_sizes.iter().map(|&(index, size)| (body.operand(op, index), size));
        for (buffer, size) in results.chain(operands) {
            let definition = body.operand(op, size).and_then(|size| body.defining_operation(size));
            let bytes = definition.and_then(|op| constant_size(body.signature(op), body.interner()));
            if let Some((buffer, bytes)) = buffer.zip(bytes) {
                self.stated_sizes.entry(buffer).or_insert(bytes);
            }
        }
    }

    /// Shortens the chain that it follows.
    fn owner(&mut self, value: Value) -> Value {
        let chain = Vec::from_iter(std::iter::successors(Some(value), |view| self.viewed.get(view).copied()));
        let (&owner, views) = chain.split_last().expect("it starts with the value");
        self.viewed.extend(views.iter().map(|&view| (view, owner)));
        owner
    }
}

/// The number of the result that each of the operands `tied` is written for, with that operand. Only the text tells.
fn tied_results(body: BodyRef, op: Operation, tied: Range<usize>) -> Vec<(usize, usize)> {
    let spans = Vec::from_iter(body.operands(op).slice(tied.clone()).map(|operand| body.use_span(operand)));
    let Some(&first) = spans.first() else { return Vec::new() };
    if spans.len() == body.signature(op).result_types.len() {
        return tied.enumerate().collect();
    }
    let parts = body.parts(op);
    let list = parts.around(first).find(|part| part.kind == PartKind::Brackets);
    let Some(items) = list.and_then(|list| parts.items(list.span)) else {
        // One result needs no brackets, even if a timepoint follows it.
        let before = parts.iter().rfind(|part| part.span.end <= first.start);
        return Vec::from_iter(before.filter(|part| part.kind == PartKind::Arrow).map(|_| (0, tied.start)));
    };
    spans.iter().map(|span| items.partition_point(|item| item.end <= span.start)).zip(tied).collect()
}
