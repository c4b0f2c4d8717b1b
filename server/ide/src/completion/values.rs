//! The values in scope: those whose type fits first, and then the nearest.

use ir_analyzer_dialects::format::{Group, Step};
use ir_analyzer_dialects::{OpDef, Traits, TypeConstraint};
use ir_analyzer_ir::{Block, BodyRef, Dominators, Region, Value};
use ir_analyzer_syntax::{TokenKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::Statement;
use super::{CompletionKind, List, MAX_ITEMS};
use crate::text::has_letters;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Dominating,
    /// Any value may be meant, as in a `phi`.
    Body,
}

pub fn complete(list: &mut List, statement: &Statement, def: Option<&OpDef>, steps: &[(usize, &Step)]) {
    let interner = statement.body.interner();
    let (wanted, constraint) = (wanted_type(statement, def), def.and_then(|def| constraint(def, steps)));
    let misfit = |ty: Type| match (wanted, constraint) {
        _ if ty == Type::UNKNOWN => u8::from(wanted.is_some() || constraint.is_some()),
        (Some(wanted), _) => 2 * u8::from(interner.types_differ(ty, wanted)),
        (_, Some(constraint)) => constraint.accepts(interner, ty).map_or(1, |fits| 2 * u8::from(!fits)),
        _ => 0,
    };
    add(list, statement.body, Scope::Dominating, statement.start, misfit);
}

/// Those that the statement at `start` can name. The lower the `misfit` of its type, the earlier a value comes.
pub fn add(list: &mut List, body: BodyRef, scope: Scope, start: u32, misfit: impl Fn(Type) -> u8) {
    let interner = body.interner();
    let Some(home) = body.block_at(start) else { return };
    let outer = |&block: &Block| body[body[block].region].owner.expand().map(|owner| body[owner].block);
    let holders: FxHashMap<Region, Block> =
        std::iter::successors(Some(home), outer).map(|block| (body[block].region, block)).collect();
    let dominators = std::cell::LazyCell::new(|| Dominators::new(&body));
    // Whether it is defined further down, if it is in scope at all.
    let is_later = |value: Value| {
        if scope == Scope::Body {
            return Some(false);
        }
        let block = body.defining_block(value);
        let holder = *holders.get(&body[block].region)?;
        if block != holder {
            let dominates = || dominators.is_reachable(block) && dominators.dominates(block, holder);
            return (!dominators.is_reachable(holder) || dominates()).then_some(false);
        }
        match body.defining_operation(value).map(|op| body.operation_span(op)) {
            Some(span) if span.start > start => body[body[block].region].may_be_graph.then_some(true),
            Some(span) if span.end > start => None,
            _ => Some(false),
        }
    };
    let typed = &list.typed.trim_start_matches('%').to_owned()[..];
    let mut misfits: FxHashMap<Type, u8> = FxHashMap::default();
    let named = body.values().filter(|&value| {
        let name = interner.text(body[value].name);
        !name.is_empty() && has_letters(name, typed)
    });
    let rank = |value: Value| {
        let (is_later, ty) = (is_later(value)?, body[value].ty);
        let distance = body.value_span(value).start.abs_diff(start);
        let is_inexact = interner.text(body[value].name) != typed;
        Some((is_inexact, *misfits.entry(ty).or_insert_with(|| misfit(ty)), is_later, distance, value))
    };
    let mut ranked: Vec<_> = named.filter_map(rank).collect();
    if ranked.len() > MAX_ITEMS {
        ranked.select_nth_unstable(MAX_ITEMS);
        ranked.truncate(MAX_ITEMS);
        list.is_incomplete = true;
    }
    ranked.sort_unstable();
    let mut seen = FxHashSet::default();
    for (.., value) in ranked.into_iter().filter(|&(.., value)| seen.insert((body[value].name, body[value].number))) {
        let ty = Some(body[value].ty).filter(|&ty| ty != Type::UNKNOWN);
        list.add(CompletionKind::Value, &body.value_name(value), || ty.map(|ty| interner.brief_type(ty)));
    }
}

fn constraint<'d>(def: &'d OpDef, steps: &[(usize, &Step)]) -> Option<&'d TypeConstraint> {
    steps.iter().find_map(|(_, step)| match step {
        Step::Operands(Group::Operand(index), _) | Step::IndexList { operands: index, .. } => {
            Some(&def.operands[usize::from(*index)].constraint)
        }
        _ => None,
    })
}

/// The one type that the callee, the function, the rest of the text or an earlier operand asks for.
fn wanted_type(statement: &Statement, def: Option<&OpDef>) -> Option<Type> {
    let body = statement.body;
    let mut earlier = statement.arguments().iter().filter(|token| token.kind == TokenKind::ValueName);
    let (count, op) = (earlier.clone().count(), body.operation_at(statement.start));
    let has = |traits: Traits| def.is_some_and(|def| def.traits.intersects(traits));
    let passed = || statement.call().and_then(|(_, function, index)| function.inputs.get(index).copied());
    let returned = || {
        let (body, parent) = statement.parents().next().filter(|_| has(Traits::RETURN))?;
        let signature = body.signature(parent);
        signature.function.as_ref().map_or(&signature.result_types[..], |it| &it.results).get(count).copied()
    };
    let written = || {
        let index = body.operands(op?).position(|operand| body.use_span(operand).start == statement.word.start)?;
        body.signature(op?).operand_types.get(index).copied().filter(|&ty| ty != Type::UNKNOWN)
    };
    let shared = || {
        let first = earlier.next().filter(|_| has(Traits::SAME_TYPE | Traits::SAME_OPERAND_TYPES))?;
        let operand = body.operands(op?).find(|&it| body.use_span(it) == first.span.plus(statement.start))?;
        Some(body[body.used_value(operand)?].ty)
    };
    passed().or_else(returned).or_else(written).or_else(shared).filter(|&ty| ty != Type::UNKNOWN)
}
