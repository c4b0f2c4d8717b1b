//! Sorts an operation's operands, results and their written types into the groups of its description.

use std::ops::Range;

use ir_analyzer_dialects::format::Group;
use ir_analyzer_dialects::{Arity, OpDef, Problem, Signature, Slot, Traits, ValueGroup};
use ir_analyzer_syntax::{Interner, Type};
use smallvec::SmallVec;

use super::{Checked, is_single, types_in};
use crate::diagnostic::counted;
use crate::shape::Item;

type Ends = SmallVec<[u32; 4]>;

pub(super) fn of_generic(
    interner: &Interner,
    def: Option<&OpDef>,
    items: &[Item],
    signature: &mut Signature,
) -> Checked {
    let count = operands_in(items, Group::AllOperands);
    signature.operand_types = types_in(items, Group::AllOperands).collect();
    signature.result_types = types_in(items, Group::AllResults).collect();
    if signature.operand_types.len() != count {
        let types = std::mem::take(&mut signature.operand_types).len();
        return Err(Problem::invalid(format!("has {}, but its type lists {types}", counted(count, "operand"))));
    }
    let Some(def) = def else { return Ok(()) };
    let mut sizes = segments(interner, signature, Traits::OPERAND_SEGMENTS, "operand")?;
    if let Some(sizes) = &mut sizes
        && signature.has(Traits::OPTIONAL_LAST_SEGMENT)
        && sizes.len() + 1 == def.operands.len()
    {
        sizes.push(0);
    }
    let written = def.operands.len().saturating_sub(signature.has(Traits::TIES_RESULTS).into());
    let mut operand_ends = split(&def.operands[..written], count, sizes, "operand")?;
    operand_ends.resize(def.operands.len(), count as u32);
    let result_ends = split(
        &def.results,
        signature.result_types.len(),
        segments(interner, signature, Traits::RESULT_SEGMENTS, "result")?,
        "result",
    )?;
    (signature.operand_ends, signature.result_ends) = (Some(operand_ends), Some(result_ends));
    Ok(())
}

pub(super) fn as_written(def: &OpDef, items: &[Item], signature: &mut Signature) {
    let mut passed: Vec<Range<u32>> = Vec::new();
    for &item in items {
        let count = signature.operand_types.len() as u32;
        match item {
            Item::Type(Group::Result(_), ty) => signature.result_types.push(ty),
            Item::Type(_, ty) => {
                signature.operand_types.push(ty);
                passed.last_mut().into_iter().for_each(|range| range.end += 1);
            }
            Item::Successor(_) => passed.push(count..count),
            _ => {}
        }
    }
    let sizes =
        |count: usize, group: fn(u16) -> Group| ends((0..count as u16).map(|it| types_in(items, group(it)).count()));
    signature.operand_ends = Some(sizes(def.operands.len(), Group::Operand));
    signature.result_ends = Some(sizes(def.results.len(), Group::Result));
    signature.successor_operands = (!passed.is_empty()).then(|| passed.into());
}

fn segments(interner: &Interner, signature: &Signature, needed: Traits, noun: &str) -> Checked<Option<Vec<i64>>> {
    if !signature.has(needed) {
        return Ok(None);
    }
    let attr = signature
        .attribute(interner, &format!("{noun}SegmentSizes"))
        .or_else(|| signature.attribute(interner, &format!("{noun}_segment_sizes")));
    let has_none =
        if noun == "operand" { signature.operand_types.is_empty() } else { signature.result_types.is_empty() };
    match attr.and_then(|attr| interner.integers(attr)) {
        None if !has_none => Err(Problem::invalid(format!("needs the property `{noun}SegmentSizes`"))),
        sizes => Ok(sizes),
    }
}

/// Where each group ends, for `total` values. Without `sizes`, the groups of variable size share what the others leave.
pub(super) fn split(groups: &[ValueGroup], total: usize, sizes: Option<Vec<i64>>, noun: &str) -> Checked<Ends> {
    let fixed = groups.iter().filter(|group| is_single(&group.arity)).count();
    let variable = groups.len() - fixed;
    let sizes: Vec<usize> = match sizes {
        Some(sizes)
            if sizes.len() == groups.len()
                && sizes.iter().all(|&size| (0..=total as i64).contains(&size))
                && sizes.iter().sum::<i64>() == total as i64 =>
        {
            sizes.into_iter().map(|size| size as usize).collect()
        }
        Some(_) => {
            return Err(Problem::invalid(format!(
                "needs `{noun}SegmentSizes` to hold {} that add up to {total}",
                counted(groups.len(), "size")
            )));
        }
        None if total < fixed || variable == 0 && total > fixed => {
            let bound = if variable == 0 { "" } else { "at least " };
            return Err(Problem::invalid(format!("needs {bound}{}, but has {total}", counted(fixed, noun))));
        }
        None if variable > 0 && !(total - fixed).is_multiple_of(variable) => {
            return Err(Problem::invalid(format!("needs {noun} lists of one length")));
        }
        None => {
            groups.iter().map(|group| if is_single(&group.arity) { 1 } else { (total - fixed) / variable }).collect()
        }
    };
    for (group, &size) in groups.iter().zip(&sizes) {
        if is_single(&group.arity) && size != 1 || group.arity == Arity::Optional && size > 1 {
            return Err(Problem::invalid(format!("takes one value for `{}`, but has {size}", group.name)));
        }
    }
    Ok(ends(sizes))
}

fn ends(sizes: impl IntoIterator<Item = usize>) -> Ends {
    let (mut ends, mut end) = (Ends::new(), 0);
    for size in sizes {
        end += size as u32;
        ends.push(end);
    }
    ends
}

fn operands_in(items: &[Item], wanted: Group) -> usize {
    let count = |item: &Item| match *item {
        Item::Operands(group, count) if group == wanted => count as usize,
        Item::LateOperand(index) => usize::from(Group::Operand(index) == wanted),
        _ => 0,
    };
    items.iter().map(count).sum()
}

fn fill_of(items: &[Item], wanted: Group) -> Option<Type> {
    items.iter().find_map(|item| match *item {
        Item::Fill(group, ty) if group == wanted => Some(ty),
        _ => None,
    })
}

/// Returns the place in the text of each operand, unless the text has them in MLIR's order.
pub(super) fn of_custom(
    interner: &Interner,
    def: &OpDef,
    items: &[Item],
    signature: &mut Signature,
) -> Checked<Option<Box<[u32]>>> {
    let groups = || (0..def.operands.len() as u16).map(Group::Operand);
    let operand_ends = match operands_in(items, Group::AllOperands) {
        0 => ends(groups().map(|group| operands_in(items, group))),
        total => {
            split(&def.operands, total, segments(interner, signature, Traits::OPERAND_SEGMENTS, "operand")?, "operand")?
        }
    };
    let total = operand_ends.last().map_or(0, |&end| end as usize);
    let mut types: SmallVec<[Type; 4]> = types_in(items, Group::AllOperands).collect();
    if types.is_empty() && !items.contains(&Item::NoTypes(Group::AllOperands)) {
        for (index, group) in groups().enumerate() {
            let (start, end) = (types.len(), operand_ends[index] as usize);
            types.extend(types_in(items, group));
            if types.len() != end && (types.len() > start || items.contains(&Item::NoTypes(group))) {
                let (values, name) = (counted(end - start, "value"), &def.operands[index].name);
                return Err(Problem::invalid(format!(
                    "has {values} for `{name}`, but {}",
                    counted(types.len() - start, "type")
                )));
            }
            if is_single(&def.operands[index].arity) && start == end {
                return Err(Problem::invalid(format!("needs a value for `{}`", def.operands[index].name)));
            }
            types.resize(end, fill_of(items, group).or(fill_of(items, Group::AllOperands)).unwrap_or(Type::UNKNOWN));
        }
    } else if types.len() != total {
        return Err(Problem::invalid(format!(
            "has {}, but {}",
            counted(total, "operand"),
            counted(types.len(), "operand type")
        )));
    }
    custom_results(def, items, signature)?;
    (signature.operand_types, signature.operand_ends) = (types, Some(operand_ends));
    add_list_sizes(interner, def, items, signature);
    Ok(operand_order(items))
}

fn custom_results(def: &OpDef, items: &[Item], signature: &mut Signature) -> Checked {
    let mut types: SmallVec<[Type; 4]> = types_in(items, Group::AllResults).collect();
    let mut result_ends = Ends::new();
    if types.is_empty() {
        for (index, group) in (0..).zip(&def.results) {
            let (start, fill) = (types.len(), fill_of(items, Group::Result(index)));
            types.extend(types_in(items, Group::Result(index)));
            if types.len() == start && (is_single(&group.arity) || fill.is_some()) {
                types.push(fill.unwrap_or(Type::UNKNOWN));
            }
            if types.len() > start + 1 && matches!(group.arity, Arity::One | Arity::Optional) {
                return Err(Problem::invalid(format!(
                    "has one result `{}`, but {}",
                    group.name,
                    counted(types.len() - start, "type")
                )));
            }
            result_ends.push(types.len() as u32);
        }
    } else if def.results.iter().filter(|group| !is_single(&group.arity)).count() > 1
        && !def.traits.contains(Traits::EQUAL_RESULT_GROUPS)
    {
        // Only the operation's own parser could tell these groups apart.
        signature.result_types = types;
        return Ok(());
    } else {
        result_ends = split(&def.results, types.len(), None, "result")?;
    }
    (signature.result_types, signature.result_ends) = (types, Some(result_ends));
    Ok(())
}

/// Gives each list of lists the attribute that holds its lengths.
fn add_list_sizes(interner: &Interner, def: &OpDef, items: &[Item], signature: &mut Signature) {
    for (index, group) in (0..).zip(&def.operands) {
        let Arity::Nested { sizes: name } = &group.arity else { continue };
        let lists = items.split(|item| *item == Item::NextList(index)).skip(1);
        if signature.attribute(interner, name).is_none() {
            let sizes = interner.integers_attr(lists.map(|list| operands_in(list, Group::Operand(index)) as i64));
            signature.attributes.push((interner.name(name), sizes));
        }
    }
}

fn operand_order(items: &[Item]) -> Option<Box<[u32]>> {
    let keys = items.iter().flat_map(|item| match *item {
        Item::Operands(Group::Operand(group), count) => std::iter::repeat_n((group, false), count as usize),
        Item::LateOperand(group) => std::iter::repeat_n((group, true), 1),
        _ => std::iter::repeat_n((0, false), 0),
    });
    let mut keyed: Vec<((u16, bool), u32)> = keys.zip(0..).collect();
    (!keyed.is_sorted()).then(|| {
        keyed.sort_unstable();
        keyed.into_iter().map(|(_, place)| place).collect()
    })
}

pub(super) fn successor_operands(
    interner: &Interner,
    def: &OpDef,
    items: &[Item],
    signature: &Signature,
) -> Option<Box<[Range<u32>]>> {
    let count = items.iter().filter(|item| matches!(item, Item::Successor(_))).count();
    if count == 0 || def.successors.iter().all(|successor| successor.operands.is_none()) {
        return None;
    }
    let mut ranges = Vec::new();
    for successor in &def.successors {
        let Some(group) = successor.operands else {
            ranges.resize(if successor.variadic { count } else { ranges.len() + 1 }, 0..0);
            continue;
        };
        let Range { start, end } = signature.slot_range(Slot::Operand(group as u16))?;
        let sizes = match &def.operands[group].arity {
            Arity::Nested { sizes } => interner.integers(signature.attribute(interner, sizes)?)?,
            _ => vec![(end - start) as i64],
        };
        let mut next = start as u32;
        for size in sizes {
            let after = next.checked_add(size.try_into().ok()?).filter(|&after| after as usize <= end)?;
            ranges.push(std::mem::replace(&mut next, after)..after);
        }
    }
    (ranges.len() == count).then(|| ranges.into())
}
