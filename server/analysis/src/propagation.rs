//! Conditional constant propagation, which also decides what is reachable.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::{Operation, Value};
use smallvec::SmallVec;

use crate::constant::{Constant, Scalar};
use crate::fold::{Folded, Folder};
use crate::memo::Memo;
use crate::solver::{Forward, ForwardSolver, Lattice, Operands, Reachability, Scope};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Level {
    #[default]
    Unreached,
    Constant(Constant),
    Varying,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Constants {
    /// Sorted.
    pub values: Vec<(Value, Constant)>,
    pub reachability: Reachability,
}

/// By signature key. Most signatures have none, so it is boxed.
pub(crate) type Folders = Memo<Option<Box<Rule>>>;

pub(crate) enum Rule {
    /// Decoded once, however often it is written.
    Literal(Constant),
    Fold(Folder),
}

pub(crate) struct Propagation<'a> {
    pub folders: &'a Folders,
}

impl Forward for Propagation<'_> {
    type State = Level;

    fn entry(&self, _: Scope<'_>, _: Value) -> Level {
        Level::Varying
    }

    #[inline]
    fn transfer(&self, scope: Scope<'_>, op: Operation, operands: Operands<'_, Level>, results: &mut [Level]) {
        let body = scope.body;
        results.fill(Level::Varying);
        match self.folders.get(body.signature_key(op), || Rule::of(scope, op).map(Box::new)).as_deref() {
            None => {}
            Some(Rule::Literal(constant)) => results[0] = Level::Constant(constant.clone()),
            Some(Rule::Fold(folder)) => {
                let known: SmallVec<[Option<&Constant>; 4]> = operands.iter().map(Level::constant).collect();
                let mut folded = folder.fold(body.signature(op), body.interner(), &known);
                if *folded == [Folded::Unknown] && known.len() == 2 && body.operand(op, 0) == body.operand(op, 1) {
                    folded = folder.fold_identical_operands().into_iter().collect();
                }
                for (result, folded) in results.iter_mut().zip(folded) {
                    match folded {
                        Folded::Unknown => {}
                        Folded::Constant(constant) => *result = Level::Constant(constant),
                        Folded::Operand(index) => *result = operands.get(index).clone(),
                    }
                }
            }
        }
    }

    fn call(&self, scope: Scope<'_>, result: Value, returned: &Level) -> Level {
        // Some functions wrap what they return, as in a future.
        let ty = Scalar::of(scope.body.interner(), scope.body[result].ty);
        let fits = returned.constant().is_none_or(|constant| ty.is_some_and(|ty| constant.has_type(ty)));
        if fits { returned.clone() } else { Level::Varying }
    }

    fn bounds(&self, state: &Level) -> Option<(i64, i64)> {
        state.constant()?.as_i64().map(|value| (value, value))
    }
}

impl Rule {
    fn of(scope: Scope<'_>, op: Operation) -> Option<Rule> {
        let (signature, interner) = (scope.body.signature(op), scope.body.interner());
        let folder = Folder::of(signature, interner)?;
        if !signature.has(Traits::CONSTANT) {
            return Some(Rule::Fold(folder));
        }
        match &*folder.fold(signature, interner, &[]) {
            [Folded::Constant(constant)] => Some(Rule::Literal(constant.clone())),
            _ => None,
        }
    }
}

impl Level {
    fn constant(&self) -> Option<&Constant> {
        match self {
            Level::Constant(constant) => Some(constant),
            Level::Unreached | Level::Varying => None,
        }
    }
}

impl Lattice for Level {
    #[inline]
    fn join(&mut self, other: &Level) -> bool {
        match (&*self, other) {
            (Level::Varying, _) | (_, Level::Unreached) => return false,
            (Level::Unreached, _) => *self = other.clone(),
            (old, new) if old == new => return false,
            _ => *self = Level::Varying,
        }
        true
    }

    #[inline]
    fn is_bottom(&self) -> bool {
        matches!(self, Level::Unreached)
    }
}

impl Constants {
    pub fn collect(solver: ForwardSolver<'_, Propagation<'_>>) -> Constants {
        let values = solver.scope().body.values();
        let (levels, reachability) = solver.finish();
        let constant = |(value, level): (Value, &Level)| Some((value, level.constant()?.clone()));
        Constants { values: values.zip(&levels).filter_map(constant).collect(), reachability }
    }
}
