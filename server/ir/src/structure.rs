//! Steps through the IR that several features take. They cross from one body into another where they must.

use cranelift_entity::EntityRef;

use crate::{BodyRef, Ids, Operation, Region, Value};

/// The operation that `region` belongs to, which for the root is in another body.
pub fn owner_of(body: BodyRef<'_>, region: Region) -> Option<(BodyRef<'_>, Operation)> {
    body[region].owner.expand().map(|op| (body, op)).or_else(|| body.owner())
}

pub fn parent_of(body: BodyRef<'_>, op: Operation) -> Option<(BodyRef<'_>, Operation)> {
    owner_of(body, body.region_of(op))
}

/// `first`, and then the operations around it.
pub fn outward_from<'a>(
    first: Option<(BodyRef<'a>, Operation)>,
) -> impl Iterator<Item = (BodyRef<'a>, Operation)> + Clone {
    std::iter::successors(first, |&(body, op)| parent_of(body, op))
}

/// The isolated operations around `body`, the innermost first.
pub fn owners(body: BodyRef<'_>) -> impl Iterator<Item = (BodyRef<'_>, Operation)> {
    std::iter::successors(body.owner(), |(outer, _)| outer.owner())
}

/// Where the blocks of `region` are. Those of an isolated operation are in a body of their own.
pub fn interior(body: BodyRef<'_>, region: Region) -> (BodyRef<'_>, Region) {
    body.nested_body(region).map_or((body, region), |nested| (nested, Region::ROOT))
}

/// The innermost operation of `body` whose text defines `value`.
pub fn holder(body: BodyRef, value: Value) -> Option<Operation> {
    body.defining_operation(value).or_else(|| body[body[body.defining_block(value)].region].owner.expand())
}

/// The values that one name defines, such as both of `%x:2`, given the first.
pub fn group(body: BodyRef, first: Value) -> Ids<Value> {
    let later = body.values().slice(first.index() + 1..usize::MAX).take_while(|&value| body[value].number > 0);
    body.values().slice(first.index()..first.index() + 1 + later.count())
}

pub fn first_of_group(body: BodyRef, value: Value) -> Value {
    Value::new(value.index() - body[value].number as usize)
}

pub fn dialect_of(body: BodyRef<'_>, op: Operation) -> &str {
    let name = body.operation_name(op);
    // In LLVM IR only the description has a dialect.
    let described = || body.signature(op).def.as_ref().map_or(name, |def| def.dialect());
    name.split_once('.').map_or_else(described, |(dialect, _)| dialect)
}
