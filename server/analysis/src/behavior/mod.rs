//! What each function does: whether it reads, writes, frees, unwinds, synchronises, recurses and returns.
//!
//! Invariant: a promise is inferred only for an exact definition, and only if each of its operations keeps that promise.
//!
//! The call graph infers it for the functions that are called, since their callers rest on it. [`Behaviors`] adds the others
//! when someone asks, so a function that nothing calls costs a keystroke nothing.

mod cycles;
mod operation;
mod summary;
#[cfg(test)]
mod tests;

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::{BodyId, BodyRef, Operation};

use crate::{CallSite, Callers, Dataflow, ProgramAnalysis};
pub use operation::only_runs_callee;
pub(crate) use summary::{Summary, with_consequences};

/// All that a body can be found to keep.
pub(crate) const INFERRED: Promises = Promises::NO_ACCESS
    .union(Promises::NO_UNWIND)
    .union(Promises::WILL_RETURN)
    .union(Promises::NO_FREE)
    .union(Promises::NO_SYNC)
    .union(Promises::NO_CALLBACK);

/// What every function of a document promises, in writing or by its body.
pub struct Behaviors {
    /// By body.
    promises: Vec<Promises>,
    is_inferred: Vec<bool>,
}

/// Why a function does not make some promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// This operation of its body may break it.
    Operation(Operation),
    /// This branch closes a loop, which may never end.
    Loop(Operation),
    /// Its body has an error.
    Error,
    /// Its linkage, or an attribute that we do not know, may make a call run other code.
    Inexact,
}

impl Dataflow {
    pub fn behaviors(&self) -> &Behaviors {
        self.analysis()
    }
}

impl ProgramAnalysis for Behaviors {
    fn compute(dataflow: &Dataflow) -> Behaviors {
        let (document, graph) = (dataflow.document(), dataflow.call_graph());
        let is_inferred = if dataflow.options().memory {
            graph.exact_definitions(document)
        } else {
            vec![false; document.body_ids().len()]
        };
        let of_body = |body: BodyRef<'_>| {
            let written = body.owner().map_or(Promises::empty(), |(outer, op)| outer.signature(op).promises);
            let inferred = graph.inferred(body.id).or_else(|| {
                let summary = is_inferred[body.id.index()].then(|| Summary::of(body, dataflow.body(body.id).flow()))?;
                Some(summary.with_callees(|index| graph.callee_promises(document, CallSite { body: body.id, index })))
            });
            inferred.unwrap_or(with_consequences(written - Promises::NO_CALLBACK))
        };
        let mut behaviors = Behaviors { promises: document.bodies().map(of_body).collect(), is_inferred };
        behaviors.rule_out_recursion(dataflow);
        behaviors
    }
}

impl Behaviors {
    /// Those of the function whose body is `body`.
    pub fn of(&self, body: BodyId) -> Promises {
        self.promises[body.index()]
    }

    /// The same, but `None` unless its body has a say.
    pub fn inferred(&self, body: BodyId) -> Option<Promises> {
        self.is_inferred[body.index()].then(|| self.of(body))
    }

    /// The body whose promises hold for the call `op`. They need not, as when that carries a state for deoptimization.
    pub fn callee(&self, dataflow: &Dataflow, body: BodyRef<'_>, op: Operation) -> Option<BodyId> {
        let call = body.signature(op);
        let inherits = only_runs_callee(call) && !call.promises.contains(Promises::IGNORES_CALLEE);
        dataflow.callee(body.id, op).filter(|_| inherits && dataflow.options().interprocedural)
    }

    /// All that holds for the call `op`, by what is written on it and by what its callee promises.
    pub fn of_call(&self, dataflow: &Dataflow, body: BodyRef<'_>, op: Operation) -> Option<Promises> {
        let (graph, index) = (dataflow.call_graph(), dataflow.body(body.id).flow().call_index(op)? as u32);
        let site = CallSite { body: body.id, index };
        let written = graph.is_plain_call(site).then(|| graph.callee_promises(body.document, site));
        let of_callee = self.callee(dataflow, body, op).map(|callee| self.of(callee)).or(written);
        Some(body.signature(op).promises.with_callee(of_callee.unwrap_or_default()))
    }

    /// Why the function of `body` lacks `promise`. It reads the body, so ask only for what is shown.
    pub fn cause(&self, dataflow: &Dataflow, body: BodyRef<'_>, promise: Promises) -> Option<Cause> {
        if self.of(body.id).contains(promise) || !dataflow.options().memory {
            return None;
        }
        if !self.is_inferred[body.id.index()] {
            return Some(Cause::Inexact);
        }
        let (flow, graph) = (dataflow.body(body.id).flow(), dataflow.call_graph());
        if summary::is_unreadable(body, flow) {
            return Some(Cause::Error);
        }
        let promise = if promise == Promises::NO_RECURSE { Promises::NO_CALLBACK } else { promise };
        let mut operations = operation::Operations::new(body, flow);
        let own = body.operations().find(|&op| !operations.kept_by(op).contains(promise)).map(Cause::Operation);
        let own = own.or_else(|| (promise == Promises::WILL_RETURN).then(|| cycles::find(body))?.map(Cause::Loop));
        own.or_else(|| {
            let site = |index| CallSite { body: body.id, index };
            let breaking = (0..).zip(flow.calls()).filter(|&(index, call)| {
                !operations.call(call.op).kept_with(graph.callee_promises(body.document, site(index))).contains(promise)
            });
            // A call of the function itself explains the least.
            let (_, call) = breaking.min_by_key(|&(index, _)| graph.callee(site(index)) == Some(body.id))?;
            Some(Cause::Operation(call.op))
        })
    }

    /// To be entered twice, a function with known callers needs one of those to be entered twice.
    fn rule_out_recursion(&mut self, dataflow: &Dataflow) {
        let (graph, ids) = (dataflow.call_graph(), dataflow.document().body_ids());
        let mut doubtful_sites: Vec<usize> = ids.map(|id| graph.call_sites(id).len()).collect();
        let mut pending: Vec<BodyId> = ids.filter(|&id| self.of(id).contains(Promises::NO_RECURSE)).collect();
        while let Some(body) = pending.pop() {
            let calls = 0..dataflow.body(body).flow().calls().len() as u32;
            for callee in calls.filter_map(|index| graph.callee(CallSite { body, index })) {
                doubtful_sites[callee.index()] -= 1;
                let is_ruled_out = doubtful_sites[callee.index()] == 0
                    && graph.callers(callee) == Callers::Known
                    && self.is_inferred[callee.index()];
                if is_ruled_out && !self.of(callee).contains(Promises::NO_RECURSE) {
                    self.promises[callee.index()] |= Promises::NO_RECURSE;
                    pending.push(callee);
                }
            }
        }
    }
}
