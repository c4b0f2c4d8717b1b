//! The field of a source type that a `getelementptr` points to.
//!
//! The type comes from the variable in which the pointer starts. The field is the one that lies at the pointer's offset.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::data_layout::TypeLayouts;
use ir_analyzer_ir::metadata::{Relation, SourceField};
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::{LlvmType, Type, TypeData};

use super::node::Node;
use super::records::variable;

/// Types can name each other in a circle, and so can values in code that never runs.
const MAX_DEPTH: usize = 16;
const MAX_RECORDS: usize = 16;
/// How many members one search looks at. Base classes can double them at each step.
const MAX_MEMBERS: usize = 4096;

/// An offset in bits into an object of a source type.
struct Place<'a> {
    ty: Node<'a>,
    offset: u64,
}

struct Search<'a> {
    body: BodyRef<'a>,
    layouts: TypeLayouts<'a>,
    members_left: usize,
}

pub(super) fn field(body: BodyRef, op: Operation) -> Option<SourceField> {
    let mut search = Search { body, layouts: body.type_layouts()?, members_left: MAX_MEMBERS };
    let moved = search.layouts.element_offset(body, op)?;
    let Place { ty, offset } = search.place(body.results(op).get(0)?, 0)?;
    // A step over bytes does not tell the size of what it points to.
    let size = if moved.path.is_empty() { None } else { Some(search.bits(moved.element)?) };
    let (path, _) = search.member(&ty, offset, size, 0)?;
    Some(SourceField { path, owner: ty.string("name") })
}

impl<'a> Search<'a> {
    fn place(&mut self, pointer: Value, depth: usize) -> Option<Place<'a>> {
        let body = self.body;
        let computed = body.defining_operation(pointer).filter(|_| depth < MAX_DEPTH);
        // The variable that takes the result has the field's type, and so does not tell the field.
        let declared = (depth > 0).then(|| declared_pointee(body, pointer)).flatten();
        declared.map(|ty| Place { ty, offset: 0 }).or_else(|| self.computed_place(computed?, depth + 1))
    }

    fn computed_place(&mut self, op: Operation, depth: usize) -> Option<Place<'a>> {
        let Place { ty, offset } = self.place(self.body.operand(op, 0)?, depth)?;
        if self.body.signature(op).def.as_ref()?.name == "llvm.load" {
            let size = Some(self.bits(self.body[self.body.results(op).get(0)?].ty)?);
            let loaded = if is_pointer(&ty) && offset == 0 { ty } else { self.member(&ty, offset, size, 0)?.1 };
            return Some(Place { ty: pointee(&loaded)?, offset: 0 });
        }
        let moved = self.layouts.element_offset(self.body, op)?;
        let (size, stepped): (u64, _) = (ty.number("size")?, self.bits(moved.source)?);
        // After a cast, the instruction works on another structure than the variable has.
        let is_structure = matches!(self.body.interner().type_data(moved.source), TypeData::Llvm(LlvmType::Named(_)));
        if is_structure && (offset, stepped) != (0, size) && self.member(&ty, offset, Some(stepped), 0).is_none() {
            return None;
        }
        // A step over whole objects leaves the place within one as it is.
        moved.scaled.iter().all(|&(_, stride)| stride.checked_mul(8) == Some(size)).then_some(())?;
        Some(Place { ty, offset: offset.checked_add_signed(moved.bytes.checked_mul(8)?)? })
    }

    /// The path to the outermost member that starts at `offset` and has that `size`, and its type.
    fn member(&mut self, ty: &Node<'a>, offset: u64, size: Option<u64>, depth: usize) -> Option<(String, Node<'a>)> {
        let is_structure = matches!(ty.field("tag")?, "DW_TAG_structure_type" | "DW_TAG_class_type");
        for member in ty.node("elements").filter(|_| is_structure && depth < MAX_DEPTH)?.members() {
            self.members_left = self.members_left.checked_sub(1)?;
            let Some((start, inner)) = extent(&member) else { continue };
            let length = member.number("size").or_else(|| inner.number("size")).unwrap_or(0u64);
            let Some(within) = offset.checked_sub(start).filter(|&within| within < length) else { continue };
            let name = member.string("name");
            if within == 0 && size.is_none_or(|size| size == length) && name.is_some() {
                return Some((name?, inner));
            }
            // An empty base class shares its offset with what follows it.
            if let Some((path, found)) = self.member(&inner, within, size, depth + 1) {
                return Some((name.map_or(path.clone(), |name| format!("{name}.{path}")), found));
            }
        }
        None
    }

    fn bits(&self, ty: Type) -> Option<u64> {
        self.layouts.of(ty)?.size.checked_mul(8)
    }
}

/// The offset and the type of a member or a base class that has whole bytes at a fixed place.
fn extent<'a>(member: &Node<'a>) -> Option<(u64, Node<'a>)> {
    let flags = member.field("flags").unwrap_or_default();
    let is_placed = !["StaticMember", "BitField", "Virtual"].iter().any(|flag| flags.contains(flag));
    matches!(member.field("tag")?, "DW_TAG_member" | "DW_TAG_inheritance" if is_placed).then_some(())?;
    let offset = if member.field("offset").is_some() { member.number("offset")? } else { 0 };
    Some((offset, unqualified(member.node("baseType")?)?))
}

/// The type that `pointer` points to, by the variable that it is or that it holds.
fn declared_pointee(body: BodyRef<'_>, pointer: Value) -> Option<Node<'_>> {
    let users = body.uses_of(pointer).iter().map(|&operand| body.user(operand));
    let records = users.filter(|&user| body.signature(user).has(Traits::DEBUG_RECORD)).take(MAX_RECORDS);
    records.filter_map(|record| variable(body, record, pointer)).find_map(|variable| {
        let ty = unqualified(Node::numbered(body, variable.node)?.node("type")?)?;
        match variable.relation {
            Relation::Address => Some(ty),
            Relation::Value => pointee(&ty),
            Relation::Part => None,
        }
    })
}

fn is_pointer(ty: &Node) -> bool {
    matches!(ty.field("tag"), Some("DW_TAG_pointer_type" | "DW_TAG_reference_type" | "DW_TAG_rvalue_reference_type"))
}

fn pointee<'a>(ty: &Node<'a>) -> Option<Node<'a>> {
    unqualified(ty.node("baseType").filter(|_| is_pointer(ty))?)
}

/// Without `typedef`, `const` and the like.
fn unqualified(mut ty: Node<'_>) -> Option<Node<'_>> {
    const WRAPPERS: [&str; 5] =
        ["DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type", "DW_TAG_atomic_type"];
    for _ in 0..MAX_DEPTH {
        if !ty.field("tag").is_some_and(|tag| WRAPPERS.contains(&tag)) {
            return Some(ty);
        }
        ty = ty.node("baseType")?;
    }
    None
}
