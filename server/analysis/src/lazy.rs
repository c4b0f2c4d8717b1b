//! Analyses that run when someone first asks for them. A further one is a type that implements a trait from here.

use std::any::Any;
use std::fmt;
use std::sync::OnceLock;

use ir_analyzer_ir::{BodyId, BodyRef};

use crate::call_graph::Interface;
use crate::solver::{Backward, BackwardSolver, BodySolver, Forward, ForwardSolver, Scope};
use crate::{BodyFacts, Dataflow};

/// What follows from one body and its facts. It is kept across edits for as long as both stay the same.
///
/// So it must hold no file position and nothing about another body. It may ask for other analyses, but not for itself.
pub trait BodyAnalysis: Any + Send + Sync {
    fn compute(body: BodyRef<'_>, facts: &BodyFacts) -> Self;
}

/// What follows from a whole document. It is kept for one version.
///
/// It may ask for other analyses, but not for itself, and may run the solver by [`Dataflow::forward`] or [`Dataflow::backward`].
pub trait ProgramAnalysis: Any + Send + Sync {
    fn compute(dataflow: &Dataflow) -> Self;
}

impl BodyFacts {
    /// `body` must be the one that these facts are about.
    pub fn analysis<A: BodyAnalysis>(&self, body: BodyRef<'_>) -> &A {
        self.lazy.get_or_compute(|| A::compute(body, self))
    }

    /// The state of each value by `analysis`, in the reachable code of this body alone: all calls and callers are external.
    pub(crate) fn forward<A: Forward>(&self, body: BodyRef<'_>, analysis: &A) -> Vec<A::State> {
        let (scope, interface) = self.alone(body);
        let mut solver = ForwardSolver::new(analysis, scope, &interface, Some(&self.constants.reachability));
        solver.settle(&false.into());
        solver.finish().0
    }

    /// Like [`BodyFacts::forward`].
    pub(crate) fn backward<A: Backward>(&self, body: BodyRef<'_>, analysis: &A) -> Vec<A::State> {
        let (scope, interface) = self.alone(body);
        let mut solver = BackwardSolver::new(analysis, scope, &interface, &self.constants.reachability);
        solver.settle(&false.into());
        solver.into_states()
    }

    fn alone<'a>(&'a self, body: BodyRef<'a>) -> (Scope<'a>, Interface) {
        let calls = self.flow.calls().iter().map(|_| Default::default()).collect();
        (Scope { body, flow: &self.flow, environment: self.environment }, Interface { calls, ..Interface::default() })
    }
}

impl Dataflow {
    pub fn analysis<A: ProgramAnalysis>(&self) -> &A {
        self.lazy.get_or_compute(|| A::compute(self))
    }

    pub fn body_analysis<A: BodyAnalysis>(&self, id: BodyId) -> &A {
        self.body(id).analysis(self.document().body(id))
    }
}

/// At most one result of each type. It is a list that only grows, so it can lend out results while others are computed.
#[derive(Default)]
pub(crate) struct LazyResults(OnceLock<Box<Entry>>);

struct Entry {
    /// A `OnceLock` of the result.
    cell: Box<dyn Any + Send + Sync>,
    rest: LazyResults,
}

impl LazyResults {
    fn get_or_compute<T: Any + Send + Sync>(&self, compute: impl FnOnce() -> T) -> &T {
        let new_entry = || Box::new(Entry { cell: Box::new(OnceLock::<T>::new()), rest: LazyResults::default() });
        let entry = self.0.get_or_init(new_entry);
        match entry.cell.downcast_ref::<OnceLock<T>>() {
            Some(cell) => cell.get_or_init(compute),
            None => entry.rest.get_or_compute(compute),
        }
    }
}

impl fmt::Debug for LazyResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LazyResults").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use ir_analyzer_syntax::Span;

    use super::*;

    thread_local! {
        static BODIES_COMPUTED: Cell<usize> = const { Cell::new(0) };
    }

    /// The integer constants of a body.
    struct Integers(Vec<i64>);

    impl BodyAnalysis for Integers {
        fn compute(_: BodyRef<'_>, facts: &BodyFacts) -> Integers {
            BODIES_COMPUTED.set(BODIES_COMPUTED.get() + 1);
            Integers(facts.constants().filter_map(|(_, constant)| constant.as_i64()).collect())
        }
    }

    struct BodySum(i64);

    impl BodyAnalysis for BodySum {
        fn compute(body: BodyRef<'_>, facts: &BodyFacts) -> BodySum {
            BodySum(facts.analysis::<Integers>(body).0.iter().sum())
        }
    }

    struct Total(i64);

    impl ProgramAnalysis for Total {
        fn compute(dataflow: &Dataflow) -> Total {
            Total(dataflow.document().body_ids().map(|id| dataflow.body_analysis::<BodySum>(id).0).sum())
        }
    }

    #[test]
    fn result_is_computed_on_demand_and_kept_while_its_body_and_facts_are() {
        let text = "
func.func private @callee(%n: i32) { return }
func.func @caller() {
  %passed = arith.constant 1 : i32
  call @callee(%passed) : (i32) -> ()
  return
}
func.func @other() {
  %own = arith.constant 100 : i32
  return
}";
        let total_and_work = |dataflow: &Dataflow| (dataflow.analysis::<Total>().0, BODIES_COMPUTED.take());
        let edited = |old: &Dataflow, before: &str, digit: &str| {
            let at = text.find(before).unwrap() as u32;
            let document = old.document().edit(Span::new(at, at + 1), digit);
            Dataflow::run(&document, Some(old), old.options(), &false.into()).unwrap()
        };
        let first = Dataflow::of(&ir_analyzer_mlir::parse(text));
        assert_eq!(BODIES_COMPUTED.get(), 0);
        assert_eq!([total_and_work(&first), total_and_work(&first)], [(102, 4), (102, 0)]);
        let second = edited(&first, "100", "2");
        assert_eq!(total_and_work(&second), (202, 1));
        // The callee's text is the same, but its argument is another constant.
        assert_eq!(total_and_work(&edited(&second, "1 : i32", "3")), (206, 2));
    }
}
