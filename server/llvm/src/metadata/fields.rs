//! The field of a source type that a `getelementptr` points to.
//!
//! The type comes from the variable in which the pointer starts. The field is the one that lies at the pointer's offset.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::data_layout::{Selection, TypeLayouts};
use ir_analyzer_ir::metadata::{Relation, SourceField};
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::Type;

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
    /// The members that lead to that object, from one of the type that is named `owner`.
    path: Vec<String>,
    owner: Option<String>,
}

#[derive(Clone, Copy)]
enum Sought {
    /// A member of this size, if that is known.
    Member(Option<u64>),
    /// A member or a base class of this size.
    Object(u64),
}

struct Search<'a> {
    body: BodyRef<'a>,
    layouts: TypeLayouts<'a>,
    members_left: usize,
}

pub(super) fn field(body: BodyRef, op: Operation) -> Option<SourceField> {
    let mut search = Search { body, layouts: body.type_layouts()?, members_left: MAX_MEMBERS };
    let moved = search.layouts.element_offset(body, op)?;
    let mut place = search.computed_place(op, 0)?;
    match moved.path.last() {
        Some(Selection::Field { .. }) => {}
        // A step over bytes does not tell the size of what it points to.
        None if moved.bytes != 0 && moved.scaled.is_empty() && search.bits(moved.source) == Some(8) => {
            search.enter(&mut place, Sought::Member(None))?;
        }
        _ => return None,
    }
    Some(SourceField { path: place.path.join("."), owner: place.owner })
}

impl<'a> Place<'a> {
    fn start_of(ty: Node<'a>) -> Place<'a> {
        Place { owner: ty.string("name"), ty, offset: 0, path: Vec::new() }
    }
}

impl<'a> Search<'a> {
    fn place(&mut self, pointer: Value, depth: usize) -> Option<Place<'a>> {
        let computed = self.body.defining_operation(pointer).filter(|_| depth < MAX_DEPTH);
        declared_pointee(self.body, pointer).map(Place::start_of).or_else(|| self.computed_place(computed?, depth + 1))
    }

    /// What the result of a `load` or a `getelementptr` points to.
    fn computed_place(&mut self, op: Operation, depth: usize) -> Option<Place<'a>> {
        let body = self.body;
        if body.signature(op).def.as_ref()?.name == "llvm.load" {
            let mut place = self.place(body.operand(op, 0)?, depth)?;
            let size = self.bits(body[body.results(op).get(0)?].ty)?;
            // A structure may be no more than a pointer.
            for _ in 0..MAX_DEPTH {
                if is_pointer(&place.ty) && place.offset == 0 {
                    return pointee(&place.ty).map(Place::start_of);
                }
                self.enter(&mut place, Sought::Member(Some(size)))?;
            }
            return None;
        }
        let moved = self.layouts.element_offset(body, op)?;
        let mut place = self.place(body.operand(op, 0)?, depth)?;
        let (size, stepped): (u64, _) = (place.ty.number("size")?, self.bits(moved.source)?);
        let steps_over_objects = (place.offset, stepped) == (0, size);
        if moved.path.is_empty() && !steps_over_objects {
            moved.scaled.is_empty().then_some(())?;
            place.offset = place.offset.checked_add_signed(moved.bytes.checked_mul(8)?)?;
            return Some(place);
        }
        // The instruction may work on a part of the object, or after a cast on no part of it at all.
        if !steps_over_objects {
            self.enter(&mut place, Sought::Object(stepped))?;
        }
        for selection in moved.path {
            let Selection::Field { structure, number } = selection else {
                // One node stands for all dimensions of an array.
                if place.ty.field("tag") == Some("DW_TAG_array_type") {
                    place = Place::start_of(unqualified(place.ty.node("baseType")?)?);
                }
                continue;
            };
            (place.ty.number("size") == self.bits(structure)).then_some(())?;
            let field = self.layouts.of(structure)?.fields?[number];
            place.offset = field.offset.checked_mul(8)?;
            self.enter(&mut place, Sought::Member(Some(field.size.checked_mul(8)?)))?;
        }
        Some(place)
    }

    /// Moves `place` into the outermost part of its object that starts there.
    fn enter(&mut self, place: &mut Place<'a>, sought: Sought) -> Option<()> {
        let (path, ty) = self.part(&place.ty, place.offset, sought, 0)?;
        place.path.extend(path.into_iter().rev());
        (place.ty, place.offset) = (ty, 0);
        Some(())
    }

    /// The names that lead to it, the innermost first, and its type.
    fn part(&mut self, ty: &Node<'a>, offset: u64, sought: Sought, depth: usize) -> Option<(Vec<String>, Node<'a>)> {
        let is_structure = matches!(ty.field("tag")?, "DW_TAG_structure_type" | "DW_TAG_class_type");
        for member in ty.node("elements").filter(|_| is_structure && depth < MAX_DEPTH)?.members() {
            self.members_left = self.members_left.checked_sub(1)?;
            let Some((start, inner)) = extent(&member) else { continue };
            let length = member.number("size").or_else(|| inner.number("size")).unwrap_or(0u64);
            let Some(within) = offset.checked_sub(start).filter(|&within| within < length) else { continue };
            let name = member.string("name");
            let fits = match sought {
                Sought::Member(size) => name.is_some() && size.is_none_or(|size| size == length),
                Sought::Object(size) => size == length,
            };
            let found = if within == 0 && fits {
                Some((Vec::new(), inner))
            } else {
                self.part(&inner, within, sought, depth + 1)
            };
            // An empty base class shares its offset with what follows it, so the search goes on after one.
            if let Some((mut path, ty)) = found {
                path.extend(name);
                return Some((path, ty));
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
