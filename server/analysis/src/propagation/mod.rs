//! Conditional propagation of constants and integer ranges, which also decides what is reachable.

mod defined;
mod members;

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Computation, Traits};
use ir_analyzer_ir::{Operation, Value};
use ir_analyzer_syntax::Type;
use smallvec::SmallVec;

use crate::constant::{Constant, Scalar};
use crate::fold::{Folded, Folder};
use crate::grouped::Places;
use crate::memo::Memo;
use crate::memory::FixedValues;
use crate::range::{Bounds, Range, RangeTransfer, Undefined};
use crate::solver::{Forward, ForwardSolver, Lattice, Operands, Reachability, Scope};
use crate::{BySignature, Environment};
use members::{MemberRule, Members};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Level {
    #[default]
    Unreached,
    Constant(Constant),
    /// Neither one value nor all of them. Boxed, since it is twice the size of the others.
    Range(Box<Range>),
    Members(Box<Members>),
    Varying,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Constants {
    /// Sorted.
    pub values: Vec<(Value, Constant)>,
    /// Where each of those is.
    pub places: Places,
    /// Sorted, and only of values that are not constant.
    pub ranges: Vec<(Value, Bounds)>,
    pub undefined: Vec<(Operation, Undefined)>,
    pub reachability: Reachability,
}

/// By signature key. Most signatures have none, so it is boxed.
pub(crate) type Folders = Memo<Option<Box<Rule>>>;

pub(crate) enum Rule {
    /// Decoded once, however often it is written.
    Literal(Constant),
    Compute(Option<Folder>, Option<RangeTransfer>),
    /// A literal structure or array.
    Listed(Level),
    Member(MemberRule),
    Freeze,
    Load,
}

pub(crate) struct Propagation<'a> {
    pub folders: &'a Folders,
}

impl Forward for Propagation<'_> {
    type State = Level;

    const FOLLOWS_MEMORY: bool = true;

    fn in_memory(&self, constant: Option<&Constant>) -> Level {
        constant.cloned().map_or(Level::Varying, Level::Constant)
    }

    fn entry(&self, _: Scope<'_>, _: Value) -> Level {
        Level::Varying
    }

    #[inline(always)]
    fn transfer(&self, scope: Scope<'_>, op: Operation, operands: Operands<'_, Level>, results: &mut [Level]) {
        results.iter_mut().for_each(|result| *result = Level::Varying);
        match self.rule(scope, op) {
            None => {}
            Some(Rule::Literal(constant)) if !scope.environment.index.is_usual() && may_wrap(scope, op, constant) => {}
            Some(Rule::Literal(constant)) => results[0] = Level::Constant(constant.clone()),
            Some(Rule::Listed(level)) => results[0] = level.clone(),
            Some(Rule::Member(rule)) => results[0] = rule.result(scope, op, &operands),
            Some(Rule::Load) => {
                results[0] =
                    FixedValues::new(scope.body, scope.flow).loaded_whole(op).map_or(Level::Varying, Level::Constant)
            }
            Some(Rule::Freeze) if scope.body.operand(op, 0).is_some_and(|value| self.is_defined(scope, value)) => {
                results[0] = operands.get(0).clone();
            }
            Some(Rule::Freeze) => {}
            Some(Rule::Compute(folder, transfer)) => {
                let knows_nothing = operands.iter().all(|level| matches!(level, Level::Varying));
                if let Some(folder) = folder
                    && !(knows_nothing && folder.needs_constant() && !has_identical_operands(scope, op))
                {
                    fold(folder, scope, op, &operands, results);
                }
                if let (Some(constant), [result @ Level::Varying]) =
                    (folder.as_ref().and_then(Folder::fold_complements), &mut *results)
                    && self.has_complementary_operands(scope, op)
                {
                    *result = Level::Constant(constant.clone());
                }
                if let (Some(transfer), [result @ Level::Varying]) = (transfer, results)
                    && !(knows_nothing && transfer.needs_range())
                {
                    *result = range_of_result(transfer, scope, op, &operands);
                }
            }
        }
    }

    fn region_argument(&self, scope: Scope<'_>, argument: Value, operands: Operands<'_, Level>) -> Level {
        let (body, block) = (scope.body, scope.body.defining_block(argument));
        let Some(op) = body[body[block].region].owner.expand() else { return Level::Varying };
        let (Some(Rule::Compute(_, Some(transfer))), Some(at)) =
            (self.rule(scope, op), body.arguments(block).index_of(argument))
        else {
            return Level::Varying;
        };
        let must_wait = std::cell::Cell::new(false);
        let range = |index| {
            let level = body.operand(op, index).map(|_| operands.get(index))?;
            must_wait.set(must_wait.get() || level.is_bottom());
            level.range()
        };
        let level = transfer.argument(scope, op, &range, at, body[argument].ty).into();
        if must_wait.get() { Level::Unreached } else { level }
    }

    fn call(&self, scope: Scope<'_>, result: Value, returned: &Level) -> Level {
        // Some functions wrap what they return, as in a future.
        if returned.fits(scope, result) { returned.clone() } else { Level::Varying }
    }

    fn narrow(&self, state: &Level, bounds: Bounds) -> Level {
        Range::within(state.range(), bounds).map_or(Level::Unreached, |range| Some(range).into())
    }

    fn confine(&self, state: &Level, bounds: Bounds) -> Level {
        // What may be poison gets no constant from that.
        let is_range = |level: &Level| matches!(level, Level::Range(_));
        match self.narrow(state, bounds) {
            within if within == *state || is_range(&within) => within,
            _ => Some(self.narrow(&Level::Varying, bounds)).filter(is_range).unwrap_or(Level::Varying),
        }
    }

    fn bounds(&self, state: &Level) -> Option<(i64, i64)> {
        match state {
            Level::Range(range) => Some(range.on_any_target()),
            _ => state.constant()?.as_i64().map(|value| (value, value)),
        }
    }
}

impl Propagation<'_> {
    #[inline]
    fn rule(&self, scope: Scope<'_>, op: Operation) -> Option<&Rule> {
        self.folders.get(scope.body.signature_key(op), || Rule::of(scope, op).map(Box::new)).as_deref()
    }

    #[inline(never)]
    fn has_complementary_operands(&self, scope: Scope<'_>, op: Operation) -> bool {
        let body = scope.body;
        let is_all_ones = |value: Value| {
            let rule = body.defining_operation(value).and_then(|literal| self.rule(scope, literal));
            matches!(rule, Some(Rule::Literal(constant)) if constant.uniform().and_then(Constant::as_i64) == Some(-1))
        };
        let inverted = |value: Value| {
            let source = body.defining_operation(value).filter(|&source| !scope.flow.is_faulty(source))?;
            match body.signature(source).computation()? {
                Computation::Not => body.operand(source, 0),
                Computation::Xor => (0..2).find_map(|at| {
                    body.operand(source, at).filter(|_| body.operand(source, 1 - at).is_some_and(is_all_ones))
                }),
                _ => None,
            }
        };
        let pair = body.operand(op, 0).zip(body.operand(op, 1));
        pair.is_some_and(|(left, right)| inverted(left) == Some(right) || inverted(right) == Some(left))
    }

    pub fn collect(&self, solver: ForwardSolver<'_, Propagation<'_>>) -> Constants {
        let scope @ Scope { body, flow, .. } = solver.scope();
        let (levels, reachability) = solver.finish();
        let mut checks = BySignature::default();
        let undefined = |op: Operation| {
            let check = checks.get(body, op, || match self.rule(scope, op)? {
                Rule::Compute(_, Some(transfer)) if transfer.may_be_undefined() => Some(transfer),
                _ => None,
            })?;
            let found = check.undefined(scope, op, &|index| levels[body.operand(op, index)?.index()].range())?;
            (reachability.has_block(body[op].block) && !flow.is_faulty(op)).then_some((op, found))
        };
        let undefined = body.operations().filter_map(undefined).collect();
        let (mut values, mut ranges) = (Vec::new(), Vec::new());
        for (value, level) in body.values().zip(levels) {
            match level {
                Level::Constant(constant) => values.push((value, constant)),
                Level::Range(range) if !range.wide().is_full() => ranges.push((value, range.wide())),
                _ => {}
            }
        }
        values.shrink_to_fit();
        ranges.shrink_to_fit();
        let places = values.iter().map(|(value, _)| value.index()).collect();
        Constants { values, places, ranges, undefined, reachability }
    }
}

#[inline(always)]
fn has_identical_operands(Scope { body, .. }: Scope<'_>, op: Operation) -> bool {
    body.operands(op).len() == 2 && body.operand(op, 0) == body.operand(op, 1)
}

#[inline(never)]
fn fold(folder: &Folder, scope: Scope<'_>, op: Operation, operands: &Operands<'_, Level>, results: &mut [Level]) {
    let Scope { body, environment, .. } = scope;
    let (pair, list);
    let known: &[Option<&Constant>] = if operands.iter().len() == 2 {
        pair = [operands.get(0).constant(), operands.get(1).constant()];
        &pair
    } else {
        list = operands.iter().map(Level::constant).collect::<SmallVec<[_; 4]>>();
        &list
    };
    for (index, result) in results.iter_mut().enumerate() {
        let mut folded = folder.fold_result(body.signature(op), body.interner(), known, environment, index);
        if matches!(folded, Folded::Unknown) && index == 0 && has_identical_operands(scope, op) {
            folded = folder.fold_identical_operands(environment).unwrap_or(Folded::Unknown);
        }
        match folded {
            Folded::Unknown => {}
            Folded::Constant(constant) => *result = Level::Constant(constant),
            Folded::Operand(index) => *result = operands.get(index).clone(),
        }
    }
}

#[inline(never)]
fn range_of_result(transfer: &RangeTransfer, scope: Scope<'_>, op: Operation, operands: &Operands<'_, Level>) -> Level {
    let ranges = |index| scope.body.operand(op, index).and_then(|_| operands.get(index).range());
    Level::from(match operands.iter().next() {
        Some(Level::Constant(Constant::Dense(table))) => transfer.element(scope, op, &ranges, table),
        _ => transfer.result(scope, op, &ranges),
    })
}

/// Whether `constant`, which `op` writes, may be an `index` that is too large for an unusual width.
fn may_wrap(Scope { body, environment, .. }: Scope<'_>, op: Operation, constant: &Constant) -> bool {
    let is_index = body.results(op).any(|result| body.interner().element_type(body[result].ty) == Type::INDEX);
    is_index && !constant.uniform().and_then(Constant::as_i64).is_some_and(|value| environment.index.holds(value))
}

impl Rule {
    fn of(scope: Scope<'_>, op: Operation) -> Option<Rule> {
        let (signature, interner) = (scope.body.signature(op), scope.body.interner());
        if let Some(rule) = MemberRule::of(signature, interner) {
            return Some(Rule::Member(rule));
        }
        if signature.computation() == Some(Computation::Freeze) {
            return Some(Rule::Freeze);
        }
        if FixedValues::is_plain_load(signature, interner) {
            return Some(Rule::Load);
        }
        let folder = Folder::of(signature, interner);
        if !signature.has(Traits::CONSTANT) {
            let transfer = RangeTransfer::of(signature, interner);
            return (folder.is_some() || transfer.is_some()).then_some(Rule::Compute(folder, transfer));
        }
        match &*folder?.fold(signature, interner, &[], Environment::default()) {
            [Folded::Constant(constant)] => Some(Rule::Literal(constant.clone())),
            _ => Level::of_listed(signature, interner).map(Rule::Listed),
        }
    }
}

impl Level {
    /// Whether `value` has a type that can be in this state.
    fn fits(&self, Scope { body, .. }: Scope<'_>, value: Value) -> bool {
        let (interner, ty) = (body.interner(), body[value].ty);
        match self {
            Level::Range(range) => {
                Scalar::of(interner, ty).is_some_and(|ty| ty.float_kind().is_none() && ty.width() == range.wide().width)
            }
            _ => self.constant().is_none_or(|constant| constant.fits(interner, ty)),
        }
    }

    fn constant(&self) -> Option<&Constant> {
        match self {
            Level::Constant(constant) => Some(constant),
            Level::Unreached | Level::Range(_) | Level::Members(_) | Level::Varying => None,
        }
    }

    #[inline]
    fn range(&self) -> Option<Range> {
        match self {
            Level::Constant(constant) => Range::of_constant(constant),
            Level::Range(range) => Some(**range),
            Level::Unreached | Level::Members(_) | Level::Varying => None,
        }
    }
}

impl From<Option<Range>> for Level {
    fn from(range: Option<Range>) -> Level {
        match range {
            Some(range) if !range.is_full() => {
                range.constant().map_or_else(|| Level::Range(Box::new(range)), Level::Constant)
            }
            _ => Level::Varying,
        }
    }
}

impl Lattice for Level {
    const WIDEN_AFTER: Option<u8> = Some(4);

    #[inline]
    fn join(&mut self, other: &Level) -> bool {
        match (&*self, other) {
            (Level::Varying, _) | (_, Level::Unreached) => return false,
            (Level::Unreached, _) => *self = other.clone(),
            (_, Level::Varying) => *self = Level::Varying,
            (old, new) if old == new => return false,
            (old, new) => {
                let joined = match (old, new) {
                    (Level::Members(old), Level::Members(new)) => old.join(new),
                    _ => old.range().zip(new.range()).and_then(|(old, new)| old.join(&new)).into(),
                };
                return std::mem::replace(self, joined) != *self;
            }
        }
        true
    }

    fn widen(&mut self, previous: &Level) {
        if let (Level::Range(range), Some(previous)) = (&*self, previous.range()) {
            *self = Some(range.widen(&previous)).into();
        } else if let (Level::Members(members), Level::Members(previous)) = (&*self, previous) {
            *self = members.widen(previous);
        }
    }

    fn top() -> Option<Level> {
        Some(Level::Varying)
    }

    #[inline]
    fn is_bottom(&self) -> bool {
        matches!(self, Level::Unreached)
    }
}
