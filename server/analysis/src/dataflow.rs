//! Runs the analyses on a document, and reuses what they found in an earlier version of it.
//!
//! Invariant: the result never depends on which earlier version was given, if any.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{Body, BodyId, BodyRef, Document, Operation, Region, Symbol, Value};
use rustc_hash::FxHashMap;

use crate::assumptions::Assumptions;
use crate::flow::Target;
use crate::liveness::{Liveness, Need};
use crate::propagation::{Constants, Folders, Level, Propagation};
use crate::range::has_same_known_sizes;
use crate::solver::{
    self, Backward, BackwardSolver, BodySolver, Forward, ForwardSolver, Program, Scope, Solution, States,
};
use crate::{BodyFacts, CallGraph, CallSite, Flow, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// If off, every call is external.
    pub interprocedural: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { interprocedural: true }
    }
}

/// The facts of one version of a document.
pub struct Dataflow {
    document: Document,
    options: Options,
    folders: Arc<Folders>,
    graph: Arc<CallGraph>,
    constants: Solution<Level, Constants>,
    liveness: Solution<Need, Vec<Need>>,
    facts: Vec<Arc<BodyFacts>>,
    assumptions: OnceLock<Assumptions>,
    work: Work,
}

/// How many bodies a run could not take over from the run before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub flows_built: usize,
    pub solved_forward: usize,
    pub solved_backward: usize,
}

/// One link in the chain that keeps a value alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub body: BodyId,
    pub value: Value,
    pub reason: Reason,
    /// The operation that needs `value`, in the same body.
    pub op: Operation,
}

impl Dataflow {
    /// `previous` may be of any version of any document. `None` means that `cancel` was set.
    pub fn run(
        document: &Document,
        previous: Option<&Dataflow>,
        options: &Options,
        cancel: &AtomicBool,
    ) -> Option<Dataflow> {
        let previous = previous.filter(|previous| std::ptr::eq(previous.document.interner(), document.interner()));
        let twins = previous.map_or_else(|| vec![None; document.body_ids().len()], |old| old.twins_of(document));
        let old_facts = |id: BodyId| Some(previous?.body(twins[id.index()]?));

        let new: Vec<BodyId> = document.body_ids().filter(|id| twins[id.index()].is_none()).collect();
        let build = |id| (!cancel.load(Ordering::Relaxed)).then(|| Arc::new(Flow::new(document.body(id))));
        let mut built = solver::map_bodies(document, &new, build)?.into_iter();
        let flow = |id| old_facts(id).map(|facts| facts.flow.clone()).or_else(|| built.next());
        let flows: Vec<Arc<Flow>> = document.body_ids().map(flow).collect::<Option<_>>()?;

        let kept = previous.filter(|old| old.options == *options && old.has_graph_of(document, &flows, &twins));
        let graph = kept.map_or_else(|| Arc::new(CallGraph::new(document, &flows, options)), |old| old.graph.clone());
        let program = Program { document, graph: &graph, cancel, has_same_graph: kept.is_some() };
        let scope = |id: BodyId| Scope { body: document.body(id), flow: &flows[id.index()] };
        let twin = |id: BodyId| {
            let (old, twin) = previous.zip(twins[id.index()])?;
            (kept.is_some() || old.graph.interface(twin) == graph.interface(id)).then_some(twin)
        };

        let folders = previous.map_or_else(Arc::default, |old| old.folders.clone());
        let propagation = Propagation { folders: &folders };
        let start = |id| ForwardSolver::new(&propagation, scope(id), graph.interface(id), None);
        let has_same_sizes =
            |id, twin| previous.is_some_and(|old| has_same_known_sizes(old.document.body(twin), document.body(id)));
        let twin = |id| twin(id).filter(|&twin| has_same_sizes(id, twin));
        let constants =
            program.solve(previous.map(|old| &old.constants), twin, start, |solver| propagation.collect(solver))?;

        let reachability = |id| &constants.facts(id).reachability;
        let twin = |id| {
            let (old, new) = (previous?.constants.facts(twin(id)?), constants.facts(id));
            twin(id).filter(|_| Arc::ptr_eq(old, new) || old.reachability == new.reachability)
        };
        let start = |id| BackwardSolver::new(&Liveness, scope(id), graph.interface(id), reachability(id));
        let liveness = program.solve(previous.map(|old| &old.liveness), twin, start, BackwardSolver::into_states)?;

        let assemble = |(id, flow): (BodyId, Arc<Flow>)| {
            let (constants, needs) = (constants.facts(id).clone(), liveness.facts(id).clone());
            let facts = BodyFacts { flow, callers: graph.callers(id), constants, needs };
            old_facts(id).filter(|old| old.is_same(&facts)).cloned().unwrap_or_else(|| Arc::new(facts))
        };
        let facts = document.body_ids().zip(flows).map(assemble).collect();
        let work = Work { flows_built: new.len(), solved_forward: constants.solved, solved_backward: liveness.solved };
        let (document, options) = (document.clone(), *options);
        Some(Dataflow {
            document,
            options,
            folders,
            graph,
            constants,
            liveness,
            facts,
            assumptions: OnceLock::new(),
            work,
        })
    }

    /// A run from nothing, with the default options, that cannot be cancelled.
    pub fn of(document: &Document) -> Dataflow {
        Dataflow::run(document, None, &Options::default(), &AtomicBool::new(false)).expect("nothing sets the flag")
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The same `Arc` as in the previous run, if neither the body nor its facts have changed.
    pub fn body(&self, id: BodyId) -> &Arc<BodyFacts> {
        &self.facts[id.index()]
    }

    pub fn call_graph(&self) -> &CallGraph {
        &self.graph
    }

    /// What holds of one body if all its calls and callers are external. Solves that body anew, unless it is so already.
    pub fn in_isolation(&self, id: BodyId) -> Arc<BodyFacts> {
        let (scope, never) = (self.scope(id), AtomicBool::new(false));
        let interface = self.graph.interface(id).isolated();
        if interface == *self.graph.interface(id) {
            return self.body(id).clone();
        }
        let propagation = Propagation { folders: &self.folders };
        let mut forward = ForwardSolver::new(&propagation, scope, &interface, None);
        forward.settle(&never);
        let constants = Arc::new(propagation.collect(forward));
        let mut backward = BackwardSolver::new(&Liveness, scope, &interface, &constants.reachability);
        backward.settle(&never);
        let needs = Arc::new(backward.into_states());
        Arc::new(BodyFacts { flow: self.body(id).flow.clone(), callers: crate::Callers::Unknown, constants, needs })
    }

    /// Worked out on first use.
    pub fn assumptions(&self) -> &Assumptions {
        self.assumptions.get_or_init(|| Assumptions::new(self))
    }

    pub fn work(&self) -> Work {
        self.work
    }

    /// The private functions that nothing mentions.
    pub fn unused_functions(&self) -> &[Symbol] {
        self.graph.unused_functions()
    }

    /// The body of the function that `op` certainly calls.
    pub fn callee(&self, body: BodyId, op: Operation) -> Option<BodyId> {
        self.graph.callee(CallSite { body, index: self.body(body).flow.call_index(op)? as u32 })
    }

    /// The direct calls of the function whose body is `body`. [`BodyFacts::callers`] says whether there may be others.
    pub fn call_sites(&self, body: BodyId) -> impl ExactSizeIterator<Item = (BodyId, Operation)> {
        self.graph.call_sites(body).iter().map(|&site| (site.body, self.call_at(site)))
    }

    /// From `value` to the effect, branch, return or call that keeps it alive. Empty if it is dead.
    /// A chain can be as long as the program, and each step takes constant time.
    pub fn chain(&self, body: BodyId, value: Value) -> impl Iterator<Item = Step> {
        std::iter::successors(self.step(body, value), |step| {
            let (body, value) = self.needed_for(step)?;
            self.step(body, value)
        })
    }

    /// Runs another analysis over the code that is reachable.
    pub fn forward<A: Forward>(&self, analysis: &A, cancel: &AtomicBool) -> Option<States<A::State>> {
        let within = |id| Some(&self.body(id).constants.reachability);
        let start = |id| ForwardSolver::new(analysis, self.scope(id), self.graph.interface(id), within(id));
        Some(States(self.program(cancel).solve(None, |_| None, start, |solver| solver.finish().0)?))
    }

    /// Runs another analysis over the code that is reachable.
    pub fn backward<A: Backward>(&self, analysis: &A, cancel: &AtomicBool) -> Option<States<A::State>> {
        let within = |id| &self.body(id).constants.reachability;
        let start = |id| BackwardSolver::new(analysis, self.scope(id), self.graph.interface(id), within(id));
        Some(States(self.program(cancel).solve(None, |_| None, start, BackwardSolver::into_states)?))
    }

    fn program<'a>(&'a self, cancel: &'a AtomicBool) -> Program<'a> {
        Program { document: &self.document, graph: &self.graph, cancel, has_same_graph: false }
    }

    fn scope(&self, id: BodyId) -> Scope<'_> {
        Scope { body: self.document.body(id), flow: &self.body(id).flow }
    }

    fn call_at(&self, site: CallSite) -> Operation {
        self.body(site.body).flow.calls()[site.index as usize].op
    }

    fn step(&self, body: BodyId, value: Value) -> Option<Step> {
        let reason = self.body(body).reason(value)?;
        Some(Step { body, value, reason, op: reason.operation(&self.document.body(body)) })
    }

    /// The live value that the reason of `step` rests on.
    fn needed_for(&self, step: &Step) -> Option<(BodyId, Value)> {
        let flow = &self.body(step.body).flow;
        match step.reason {
            Reason::Computes(_, value) | Reason::Forwarded(_, value) => Some((step.body, value)),
            Reason::Controls(_, result) | Reason::Induction(_, result) => Some((step.body, result?)),
            Reason::Argument(operand) => {
                let index = flow.calls()[flow.call_index(step.op)?].arguments.index_of(operand)?;
                let callee = self.document.body(self.callee(step.body, step.op)?);
                Some((callee.id, callee.arguments(callee.entry_block(Region::ROOT)?).get(index)?))
            }
            Reason::ReturnedToCall(operand) => {
                let (_, edge) = flow.edges_from(step.op).find(|(_, edge)| edge.to == Target::Caller)?;
                let index = edge.operands.index_of(operand)?;
                let site = self.liveness.first_sender(step.body, index)?;
                Some((site.body, self.document.body(site.body).results(self.call_at(site)).get(index)?))
            }
            _ => None,
        }
    }

    /// For each body of `document`, the one here that is the same and has the same errors.
    fn twins_of(&self, document: &Document) -> Vec<Option<BodyId>> {
        let address = |body: BodyRef<'_>| Arc::as_ptr(body.body);
        let mut moved: Option<FxHashMap<*const Body, BodyId>> = None;
        let mut misses = 0;
        let mut find = |body: BodyRef<'_>| {
            let in_place = self.document.body_ids().contains(body.id).then(|| self.document.body(body.id));
            if in_place.is_some_and(|old| address(old) == address(body)) {
                return Some(body.id);
            }
            // Most edits replace one body, and a scan for that is cheaper than a table.
            misses += 1;
            if misses == 1 {
                return self.document.bodies().find(|&old| address(old) == address(body)).map(|old| old.id);
            }
            let table = || self.document.bodies().map(|old| (address(old), old.id)).collect();
            moved.get_or_insert_with(table).get(&address(body)).copied()
        };
        document.bodies().map(|body| find(body).filter(|&twin| self.body(twin).flow.is_current(body))).collect()
    }

    /// Whether the bodies of `document` stand where these do, and mean the same to one another.
    fn has_graph_of(&self, document: &Document, flows: &[Arc<Flow>], twins: &[Option<BodyId>]) -> bool {
        let kinds = |document: &Document| document.sections().iter().map(|section| section.kind).collect::<Vec<_>>();
        let is_alike = |body: BodyRef<'_>| match twins[body.id.index()] {
            Some(twin) => twin == body.id,
            None => self.graph.survives(self.document.body(body.id), body, &flows[body.id.index()]),
        };
        twins.len() == self.facts.len() && kinds(document) == kinds(&self.document) && document.bodies().all(is_alike)
    }
}
