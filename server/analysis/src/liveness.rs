//! Which values the program needs, and why.
//!
//! Invariant: a value keeps the first reason that it gets, and a reason names only values that were live before it. So a chain
//! of reasons always ends.

use ir_analyzer_ir::{Body, Operation, Use, Value};

use crate::flow::Role;
use crate::solver::{Backward, Lattice, Scope, UnwrittenUse};

/// Why a value is live. Each [`Use`] is a use of that value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Its user has effects, or may have.
    Effect(Use),
    /// Its user ends a region whose flow we do not know.
    Terminator(Use),
    /// This operation needs it, though not as an operand.
    Unwritten(Operation, UnwrittenUse),
    /// It steers a branch.
    Branch(Use),
    /// It is returned to callers that are not all known, or leaves a body that is no function's.
    Returned(Use),
    /// It goes to a callee whose signature is fixed: a public, external, indirect or address-taken one.
    FixedCall(Use),
    /// Its user gives this live result.
    Computes(Use, Value),
    /// It becomes this live block argument or region result.
    Forwarded(Use, Value),
    /// It steers a region operation that has this live result, or else an effect: see [`crate::Flow::effects_within`].
    Controls(Use, Option<Value>),
    /// It is an induction variable of this operation, which has this live result, or else an effect.
    Induction(Operation, Option<Value>),
    /// Its user writes memory that a read with this live result may see, or else one with an effect. Or its user frees a live
    /// buffer, or marks the lifetime of one.
    Stored(Use, Option<Value>),
    /// It becomes a live argument of the callee.
    Argument(Use),
    /// It is returned to a call whose result is live.
    ReturnedToCall(Use),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadReason {
    /// Its own block never runs.
    Unreachable,
    NoUses,
    OnlyUnreachableUses,
    /// What its uses compute or become is dead too.
    OnlyDeadUses,
}

impl Reason {
    /// The operation that needs the value.
    pub fn operation(self, body: &Body) -> Operation {
        match self {
            Reason::Induction(op, _) | Reason::Unwritten(op, _) => op,
            Reason::Effect(operand)
            | Reason::Terminator(operand)
            | Reason::Branch(operand)
            | Reason::Returned(operand)
            | Reason::FixedCall(operand)
            | Reason::Computes(operand, _)
            | Reason::Forwarded(operand, _)
            | Reason::Controls(operand, _)
            | Reason::Stored(operand, _)
            | Reason::Argument(operand)
            | Reason::ReturnedToCall(operand) => body.user(operand),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Need {
    #[default]
    Dead,
    Live(Reason),
    /// What another function is told. A reason would differ after every edit, and make it start over.
    LiveElsewhere,
}

impl Need {
    #[inline]
    pub fn reason(self) -> Option<Reason> {
        match self {
            Need::Live(reason) => Some(reason),
            Need::Dead | Need::LiveElsewhere => None,
        }
    }
}

impl Lattice for Need {
    #[inline]
    fn is_bottom(&self) -> bool {
        matches!(self, Need::Dead)
    }

    #[inline]
    fn join(&mut self, other: &Need) -> bool {
        let changes = self.is_bottom() && !other.is_bottom();
        if changes {
            *self = *other;
        }
        changes
    }
}

pub(crate) struct Liveness;

impl Backward for Liveness {
    type State = Need;

    const FIRST_RESULT_DECIDES: bool = true;
    const IGNORES_UNUSED: bool = true;
    const FOLLOWS_MEMORY: bool = true;

    fn stored(&self, _: Scope<'_>, operand: Use, loaded: Option<Value>) -> Need {
        Need::Live(Reason::Stored(operand, loaded))
    }

    fn exit(&self, _: Scope<'_>, operand: Use) -> Need {
        Need::Live(Reason::Returned(operand))
    }

    fn unwritten_use(&self, _: Scope<'_>, op: Operation, _: Value, how: UnwrittenUse) -> Need {
        Need::Live(Reason::Unwritten(op, how))
    }

    #[inline(always)]
    fn transfer(&self, scope: Scope<'_>, op: Operation, results: &[Need], mut demand: impl FnMut(Use, Need)) {
        let Scope { body, flow, .. } = scope;
        let live_result = || body.results(op).get(results.iter().position(|need| !need.is_bottom())?);
        let result = if flow.is_erasable(op) { live_result() } else { None };
        if result.is_none() && flow.is_erasable(op) {
            return;
        }
        let has_roles = flow.has_roles(op);
        for operand in body.operands(op).filter(|&operand| !has_roles || flow.role(operand) == Role::Input) {
            let reason = match result {
                Some(result) => Reason::Computes(operand, result),
                None if !flow.has_effects(op) && body.last_operation(body[op].block) == Some(op) => {
                    Reason::Terminator(operand)
                }
                None => Reason::Effect(operand),
            };
            demand(operand, Need::Live(reason));
        }
    }

    fn forwarded(&self, operand: Use, to: Value, _: &Need) -> Need {
        Need::Live(Reason::Forwarded(operand, to))
    }

    fn branch_operand(&self, _: Scope<'_>, operand: Use) -> Need {
        Need::Live(Reason::Branch(operand))
    }

    fn control(&self, scope: Scope<'_>, op: Operation, operand: Use, result: Option<(Value, &Need)>) -> Need {
        need_of_region(scope, op, result, |result| Reason::Controls(operand, result))
    }

    fn region_argument(&self, scope: Scope<'_>, op: Operation, _: Value, result: Option<(Value, &Need)>) -> Need {
        need_of_region(scope, op, result, |result| Reason::Induction(op, result))
    }

    fn external_call(&self, _: Scope<'_>, operand: Use) -> Need {
        Need::Live(Reason::FixedCall(operand))
    }

    fn erasable_call(&self, _: Scope<'_>, operand: Use, result: Value) -> Need {
        Need::Live(Reason::Computes(operand, result))
    }

    fn summarize(&self, _: &Need) -> Need {
        Need::LiveElsewhere
    }

    fn call(&self, operand: Use, _: &Need) -> Need {
        Need::Live(Reason::Argument(operand))
    }

    fn returned(&self, operand: Use, _: &Need) -> Need {
        Need::Live(Reason::ReturnedToCall(operand))
    }
}

fn need_of_region(
    scope: Scope<'_>,
    op: Operation,
    result: Option<(Value, &Need)>,
    reason: impl Fn(Option<Value>) -> Reason,
) -> Need {
    let is_needed = result.is_some() || !scope.flow.is_erasable(op);
    if is_needed { Need::Live(reason(result.map(|(value, _)| value))) } else { Need::Dead }
}
