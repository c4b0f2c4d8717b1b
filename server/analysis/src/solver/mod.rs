//! The one sparse solver. An analysis gives a [`Lattice`] and implements [`Forward`] or [`Backward`]; the solver alone knows how
//! values move through branches, regions and calls, and visits only code that can run.
//!
//! To keep what it finds, call it from a [`crate::ProgramAnalysis`].
//!
//! It ends if each transfer is monotone, and the lattice has no endless rising chain or else widens.
//!
//! # A complete analysis
//!
//! This one finds the values that derive from a load.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use ir_analyzer_analysis::Dataflow;
//! use ir_analyzer_analysis::solver::{Forward, Lattice, Operands, Scope};
//! use ir_analyzer_dialects::Effects;
//! use ir_analyzer_ir::{Document, Operation, Value};
//!
//! #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
//! enum Taint {
//!     #[default]
//!     Unreached,
//!     Clean,
//!     Loaded,
//! }
//!
//! impl Lattice for Taint {
//!     fn join(&mut self, other: &Taint) -> bool {
//!         let old = std::mem::replace(self, (*self).max(*other));
//!         old != *self
//!     }
//! }
//!
//! struct Loads;
//!
//! impl Forward for Loads {
//!     type State = Taint;
//!
//!     fn entry(&self, _: Scope<'_>, _: Value) -> Taint {
//!         Taint::Clean
//!     }
//!
//!     fn transfer(&self, scope: Scope<'_>, op: Operation, operands: Operands<'_, Taint>, results: &mut [Taint]) {
//!         let reads = scope.body.signature(op).effects.contains(Effects::READ);
//!         let own = if reads { Taint::Loaded } else { Taint::Clean };
//!         results.fill(operands.iter().copied().fold(own, Taint::max));
//!     }
//! }
//!
//! let document = ir_analyzer_mlir::parse(
//!     "func.func private @twice(%n: i32) -> i32 {
//!        %sum = arith.addi %n, %n : i32
//!        return %sum : i32
//!      }
//!      func.func @main(%cell: memref<i32>, %x: i32) -> i32 {
//!        %loaded = memref.load %cell[] : memref<i32>
//!        %square = arith.muli %x, %x : i32
//!        %result = call @twice(%loaded) : (i32) -> i32
//!        return %result : i32
//!      }",
//! );
//! let states = Dataflow::of(&document).forward(&Loads, &AtomicBool::new(false)).unwrap();
//! let mut loaded = Vec::new();
//! for body in document.bodies() {
//!     let values = body.values().filter(|&value| *states.get(body.id, value) == Taint::Loaded);
//!     loaded.extend(values.map(|value| body.value_name(value)));
//! }
//! assert_eq!(loaded, ["%n", "%sum", "%loaded", "%result"]);
//! ```

mod backward;
mod cells;
mod forward;
mod participant;
mod program;
mod router;
mod worklist;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{Body, BodyId, BodyRef, Ids, Operation, Use, Value};

use crate::range::Bounds;
use crate::{Constant, Environment, Flow};
pub(crate) use backward::BackwardSolver;
pub(crate) use forward::{ForwardSolver, Reachability};
pub(crate) use program::{BodySolver, Program, Solution, map_bodies};
pub(crate) use worklist::Worklist;

/// What is known of one value. The default is the bottom: nothing has reached it.
pub trait Lattice: Clone + Default + PartialEq + Send + Sync {
    /// How often a state may rise where paths meet before [`Lattice::widen`] is applied to each further rise.
    const WIDEN_AFTER: Option<u8> = None;

    /// Raises `self` to cover `other` too, and says whether that changed it.
    fn join(&mut self, other: &Self) -> bool;

    /// Raises `self`, which has just risen from `_previous`, so far that it can do so only a few more times.
    fn widen(&mut self, _previous: &Self) {}

    /// The state that covers all others. With it, the solver may give up on values that would take it quadratic time.
    fn top() -> Option<Self> {
        None
    }

    fn is_bottom(&self) -> bool {
        *self == Self::default()
    }
}

/// An analysis whose facts move from definitions to uses.
pub trait Forward: Sync {
    type State: Lattice;

    /// Whether a load gets the states of what was stored, where the body's [`crate::memory::Memory`] knows that.
    const FOLLOWS_MEMORY: bool = false;

    /// The state of what lies in memory though no value was stored there. With no constant, it may be anything.
    fn in_memory(&self, _constant: Option<&Constant>) -> Self::State {
        Self::State::default()
    }

    /// The state of a value that comes from outside, or from code that we do not understand.
    fn entry(&self, scope: Scope<'_>, value: Value) -> Self::State;

    /// Fills in `results` for an operation that is neither a call nor structured. No operand is at the bottom.
    fn transfer(
        &self,
        scope: Scope<'_>,
        op: Operation,
        operands: Operands<'_, Self::State>,
        results: &mut [Self::State],
    );

    /// The signed, inclusive bounds of an integer. They decide which edges are taken.
    fn bounds(&self, _state: &Self::State) -> Option<(i64, i64)> {
        None
    }

    /// The state of an integer at a use that only runs while it is within `_bounds`. It may be the bottom.
    fn narrow(&self, state: &Self::State, _bounds: Bounds) -> Self::State {
        state.clone()
    }

    /// The state of an integer that is poison outside `_bounds`. Neither that nor `state` is the bottom.
    fn confine(&self, state: &Self::State, _bounds: Bounds) -> Self::State {
        state.clone()
    }

    /// The state of the result of a call, given what the callee returns.
    fn call(&self, _scope: Scope<'_>, _result: Value, returned: &Self::State) -> Self::State {
        returned.clone()
    }

    /// The state of the result of a call whose callee we cannot look into. No operand is at the bottom.
    fn external_call(&self, scope: Scope<'_>, result: Value, _operands: Operands<'_, Self::State>) -> Self::State {
        self.entry(scope, result)
    }

    /// The state of a region's argument that nothing feeds, such as an induction variable. `_operands` are those of the region's
    /// owner, and none that steers it is at the bottom.
    fn region_argument(&self, scope: Scope<'_>, argument: Value, _operands: Operands<'_, Self::State>) -> Self::State {
        self.entry(scope, argument)
    }
}

/// An analysis whose facts move from uses to definitions. Each hook says what one use demands of its value.
pub trait Backward: Sync {
    type State: Lattice;

    /// Whether what an operation demands is settled once any of its results has risen.
    const FIRST_RESULT_DECIDES: bool = false;

    /// Whether an erasable operation demands nothing until one of its results has risen.
    const IGNORES_UNUSED: bool = false;

    /// Whether an optional operation of the body's [`crate::memory::Memory`] demands nothing until it is needed. The states
    /// of those then follow the states of the values.
    const FOLLOWS_MEMORY: bool = false;

    /// The demand on an operand of a write that is needed, by a read with the `_loaded` result or else with an effect.
    fn stored(&self, scope: Scope<'_>, operand: Use, _loaded: Option<Value>) -> Self::State {
        self.exit(scope, operand)
    }

    /// The demand on a value that escapes.
    fn exit(&self, scope: Scope<'_>, operand: Use) -> Self::State;

    /// The demand on `value` by `op`, which needs it without having it as an operand.
    fn unwritten_use(&self, scope: Scope<'_>, op: Operation, value: Value, how: UnwrittenUse) -> Self::State;

    /// Demands what `op` needs of its operands with [`crate::flow::Role::Input`]. It is called at least once for each reachable
    /// operation that is neither structured nor a debug record, even if all `results` are at the bottom, but see [`Backward::IGNORES_UNUSED`].
    fn transfer(&self, scope: Scope<'_>, op: Operation, results: &[Self::State], demand: impl FnMut(Use, Self::State));

    /// The demand on an operand that becomes the block argument or region result `_to`.
    fn forwarded(&self, _operand: Use, _to: Value, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// The demand on an operand of a branch that is not forwarded.
    fn branch_operand(&self, scope: Scope<'_>, operand: Use) -> Self::State {
        self.exit(scope, operand)
    }

    /// The demand on an operand that steers the structured `_op`: once without a result, and then for each result that rises.
    fn control(
        &self,
        scope: Scope<'_>,
        _op: Operation,
        operand: Use,
        _result: Option<(Value, &Self::State)>,
    ) -> Self::State {
        self.exit(scope, operand)
    }

    /// The demand on an induction variable of `_op`. It is called when [`Backward::control`] is.
    fn region_argument(
        &self,
        _scope: Scope<'_>,
        _op: Operation,
        _argument: Value,
        _result: Option<(Value, &Self::State)>,
    ) -> Self::State {
        Self::State::default()
    }

    /// The demand on an operand of a call whose callee has unknown callers, or is unknown itself.
    fn external_call(&self, scope: Scope<'_>, operand: Use) -> Self::State {
        self.exit(scope, operand)
    }

    /// The same if the call is erasable, and so demands nothing until its `_result` has risen.
    fn erasable_call(&self, scope: Scope<'_>, operand: Use, _result: Value) -> Self::State {
        self.external_call(scope, operand)
    }

    /// What another function is told of a state above the bottom. It must hold no id, since those belong to one body.
    fn summarize(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// The demand on an operand of a call, given the summary of the callee's argument.
    fn call(&self, _operand: Use, argument: &Self::State) -> Self::State {
        argument.clone()
    }

    /// The demand on a returned operand, given the summaries of that result at all calls, joined.
    fn returned(&self, _operand: Use, result: &Self::State) -> Self::State {
        result.clone()
    }
}

/// How an operation needs a value that is not among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnwrittenUse {
    /// As what its region yields, through a terminator that the text leaves out.
    Yield,
    /// As an argument of a naked function, which assembly reads from a register.
    Register,
    /// As its own result, which other text may name by the operation's inner symbol.
    InnerSymbol,
    /// As a value of an excerpt, which the rest of the function may use.
    OutsideExcerpt,
}

/// The body that a hook is called for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub body: BodyRef<'a>,
    pub flow: &'a Flow,
    pub environment: Environment,
}

/// The states of the operands of an operation that has no errors.
pub struct Operands<'a, S> {
    body: &'a Body,
    uses: Ids<Use>,
    states: &'a [S],
    /// In place of the states of their values.
    narrowed: &'a [(Use, S)],
}

impl<'a, S> Operands<'a, S> {
    /// Panics if there is no such operand.
    #[inline]
    pub fn get(&self, index: usize) -> &'a S {
        self.of(self.uses.get(index).expect("the operation has this operand"))
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a S> {
        self.uses.map(|operand| self.of(operand))
    }

    #[inline]
    fn of(&self, operand: Use) -> &'a S {
        if let Some((_, state)) = self.narrowed.iter().find(|(narrowed, _)| *narrowed == operand) {
            return state;
        }
        &self.states[self.body.used_value(operand).expect("an undefined operand is an error").index()]
    }
}

/// The state of each value of a document. In unreachable and garbled code it is the bottom.
pub struct States<S>(pub(crate) Solution<S, Vec<S>>);

impl<S> States<S> {
    pub fn get(&self, body: BodyId, value: Value) -> &S {
        &self.0.facts(body)[value.index()]
    }
}
