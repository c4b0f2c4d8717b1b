//! Runs the analyses on a document, and reuses what they found in an earlier version of it.
//!
//! Invariant: the result never depends on which earlier version was given, if any.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ir_analyzer_ir::{BodyId, Document, Operation, Symbol};

use crate::lazy::LazyResults;
use crate::liveness::{Liveness, Need};
use crate::propagation::{Constants, Folders, Level, Propagation};
use crate::range::has_same_known_sizes;
use crate::solver::{
    self, Backward, BackwardSolver, BodySolver, Forward, ForwardSolver, Program, Scope, Solution, States,
};
use crate::unchanged::UnchangedBodies;
use crate::{BodyFacts, CallGraph, CallSite, Flow, PerBody};

/// A run that had to solve so many unchanged bodies keeps the run before it as a spare.
const MIN_SPREAD_FOR_SPARE: usize = 16;
/// A spare is dropped once more bodies than this have been edited since.
const MAX_EDITED_SINCE_SPARE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataflowOptions {
    /// If off, every call is external.
    pub interprocedural: bool,
    /// If off, each store is live and each load unknown, and a call does what its attributes allow.
    pub memory: bool,
}

impl Default for DataflowOptions {
    fn default() -> DataflowOptions {
        DataflowOptions { interprocedural: true, memory: true }
    }
}

/// The facts of one version of a document.
pub struct Dataflow {
    document: Document,
    options: DataflowOptions,
    folders: Arc<Folders>,
    graph: Arc<CallGraph>,
    constants: Solution<Level, Constants>,
    liveness: Solution<Need, Vec<Need>>,
    facts: PerBody<BodyFacts>,
    pub(crate) lazy: LazyResults,
    work: Work,
    /// The run before the last edit whose effects spread far. Half-typed text often has such effects, and a later key undoes them.
    spare: Option<Arc<Dataflow>>,
}

/// How many bodies a run could not take over from the run before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub flows_built: usize,
    pub solved_forward: usize,
    pub solved_backward: usize,
}

impl Dataflow {
    /// `previous` may be of any version of any document. `None` means that `cancel` was set.
    pub fn run(
        document: &Document,
        previous: Option<&Dataflow>,
        options: &DataflowOptions,
        cancel: &AtomicBool,
    ) -> Option<Dataflow> {
        let previous = previous.filter(|previous| std::ptr::eq(previous.document.interner(), document.interner()));
        let from = |previous, may_spread| Dataflow::run_from(document, previous, options, cancel, may_spread);
        let Some(previous) = previous else { return from(None, true) };
        let is_near = |spare: &&Arc<Dataflow>| {
            document.replaced_since(&spare.document).is_some_and(|edited| edited.len() <= MAX_EDITED_SINCE_SPARE)
        };
        let spare = previous.spare.as_ref().filter(is_near);
        if let Some(spare) = spare {
            if let Some(run) = from(Some(previous), false) {
                return Some(Dataflow { spare: Some(spare.clone()), ..run });
            }
            if let Some(run) = from(Some(spare), false) {
                return Some(Dataflow { spare: Some(previous.as_spare()), ..run });
            }
        }
        let run = from(Some(previous), true)?;
        let solved = run.work.solved_forward.max(run.work.solved_backward);
        let edited = document.replaced_since(&previous.document).map_or(run.work.flows_built, |edited| edited.len());
        let has_spread = solved >= edited + MIN_SPREAD_FOR_SPARE;
        // Typing ends in text without errors, so a spare is not given up for a run that had more.
        let faults = |run: &Dataflow| run.document.faulty_bodies().count();
        let is_better = || spare.is_none_or(|spare| faults(previous) <= faults(spare));
        let spare = if has_spread && is_better() { Some(previous.as_spare()) } else { spare.cloned() };
        Some(Dataflow { spare: spare.filter(|spare| is_near(&spare)), ..run })
    }

    fn as_spare(&self) -> Arc<Dataflow> {
        Arc::new(Dataflow {
            document: self.document.clone(),
            folders: self.folders.clone(),
            graph: self.graph.clone(),
            constants: self.constants.shared(),
            liveness: self.liveness.shared(),
            facts: self.facts.clone(),
            lazy: LazyResults::default(),
            spare: None,
            ..*self
        })
    }

    /// Unless it `may_spread`, this also gives `None` if the edit changes anything for the bodies that it has spared.
    fn run_from(
        document: &Document,
        previous: Option<&Dataflow>,
        options: &DataflowOptions,
        cancel: &AtomicBool,
        may_spread: bool,
    ) -> Option<Dataflow> {
        let unchanged = UnchangedBodies::between(previous, document);
        let old_facts = |id: BodyId| Some(previous?.body(unchanged.old_id(id)?));

        let build = |id| (!cancel.load(Ordering::Relaxed)).then(|| Arc::new(Flow::new(document.body(id))));
        let mut built = solver::map_bodies(document, &unchanged.new, build)?;
        let place = |id: BodyId| unchanged.new.partition_point(|&new| new < id);
        let flow = |id| old_facts(id).map_or_else(|| &built[place(id)], |old| &old.flow);

        let survives = |old: &Dataflow, id| old.graph.survives(old.document.body(id), document.body(id), flow(id));
        let edited = || unchanged.new.iter().chain(&unchanged.respelled).copied();
        let kept = previous.filter(|old| {
            old.options == *options
                && unchanged.are_in_place()
                && edited().all(|id| survives(old, id))
                && old.graph.has_same_text(&old.document, document)
        });
        let revised = kept.and_then(|old| old.graph.inferred_anew(document, edited(), |id| flow(id)));
        let kept = kept.filter(|old| revised.as_ref().is_none_or(|graph| graph.promises_the_same(&old.graph)));
        if kept.is_none() && !may_spread {
            return None;
        }
        let fresh_graph = || {
            let flows: Vec<Arc<Flow>> = document.body_ids().map(|id| flow(id).clone()).collect();
            Arc::new(CallGraph::new(document, &flows, options, previous.map(|old| (&old.document, &*old.graph))))
        };
        let graph = revised.map(Arc::new).or_else(|| kept.map(|old| old.graph.clone())).unwrap_or_else(fresh_graph);

        // An edit of a function's attributes changes the flows of its body and of its callers, though not their text.
        let is_outdated = |&id: &BodyId| old_facts(id).is_some_and(|old| !old.flow.rests_on(graph.declared(id)));
        let outdated: Vec<BodyId> =
            if kept.is_some() { Vec::new() } else { document.body_ids().filter(is_outdated).collect() };
        let mut rebuilt = solver::map_bodies(document, &outdated, build)?;
        for (&id, flow) in unchanged.new.iter().zip(&mut built).chain(outdated.iter().zip(&mut rebuilt)) {
            Arc::get_mut(flow).expect("nothing keeps a new flow yet").declare(document.body(id), graph.declared(id));
        }
        let flow = |id| match outdated.binary_search(&id) {
            Ok(found) => &rebuilt[found],
            Err(_) => old_facts(id).map_or_else(|| &built[place(id)], |old| &old.flow),
        };

        let maybe_changed = kept.map(|_| &unchanged.new[..]);
        let program = Program { document, graph: &graph, cancel, maybe_changed, may_spread };
        let scope = |id: BodyId| Scope {
            body: document.body(id),
            flow: flow(id),
            environment: graph.interface(id).environment,
        };
        let old_id = |id: BodyId| {
            let (old, old_id) = previous.zip(unchanged.old_id(id)).filter(|_| outdated.binary_search(&id).is_err())?;
            (kept.is_some() || old.graph.interface(old_id) == graph.interface(id)).then_some(old_id)
        };

        let folders = previous.map_or_else(Arc::default, |old| old.folders.clone());
        let propagation = Propagation { folders: &folders };
        let start = |id| ForwardSolver::new(&propagation, scope(id), graph.interface(id), None);
        let has_same_sizes =
            |id, old_id| previous.is_some_and(|old| has_same_known_sizes(old.document.body(old_id), document.body(id)));
        let old_id = |id| old_id(id).filter(|&old_id| has_same_sizes(id, old_id));
        let constants =
            program.solve(previous.map(|old| &old.constants), old_id, start, |solver| propagation.collect(solver))?;

        let program = Program { maybe_changed: kept.map(|_| &constants.solved[..]), ..program };
        let reachability = |id| &constants.facts(id).reachability;
        let old_id = |id| {
            let old_id = old_id(id)?;
            let (old, new) = (previous?.constants.facts(old_id), constants.facts(id));
            (Arc::ptr_eq(old, new) || old.reachability == new.reachability).then_some(old_id)
        };
        let start = |id| BackwardSolver::new(&Liveness, scope(id), graph.interface(id), reachability(id));
        let liveness = program.solve(previous.map(|old| &old.liveness), old_id, start, BackwardSolver::into_states)?;

        let assemble = |id: BodyId| {
            let (constants, needs) = (constants.facts(id).clone(), liveness.facts(id).clone());
            let facts = BodyFacts {
                flow: flow(id).clone(),
                callers: graph.callers(id),
                environment: graph.interface(id).environment,
                constants_in_section: graph.constants_in_section(document.body(id)),
                constants,
                needs,
                lazy: LazyResults::default(),
            };
            let is_current =
                |old: &&Arc<BodyFacts>| old.is_same(&facts) && unchanged.respelled.binary_search(&id).is_err();
            old_facts(id).filter(is_current).cloned().unwrap_or_else(|| Arc::new(facts))
        };
        let facts = match kept {
            Some(old) => {
                let mut solved = [&constants.solved[..], &liveness.solved[..], &unchanged.respelled[..]].concat();
                solved.sort();
                solved.dedup();
                let mut facts = old.facts.clone();
                solved.into_iter().for_each(|id| facts.set(id, assemble(id)));
                facts
            }
            None => document.body_ids().map(assemble).collect(),
        };
        let work = Work {
            flows_built: built.len() + rebuilt.len(),
            solved_forward: constants.solved.len(),
            solved_backward: liveness.solved.len(),
        };
        let (document, options) = (document.clone(), *options);
        Some(Dataflow {
            document,
            options,
            folders,
            graph,
            constants,
            liveness,
            facts,
            lazy: LazyResults::default(),
            work,
            spare: None,
        })
    }

    /// A run from nothing, with the default options, that cannot be cancelled.
    pub fn of(document: &Document) -> Dataflow {
        Dataflow::run(document, None, &DataflowOptions::default(), &AtomicBool::new(false))
            .expect("nothing sets the flag")
    }

    pub fn options(&self) -> &DataflowOptions {
        &self.options
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The same `Arc` as in the previous run, if neither the body nor its facts have changed.
    pub fn body(&self, id: BodyId) -> &Arc<BodyFacts> {
        &self.facts[id]
    }

    /// [`Dataflow::body`] for all bodies. It is cheap to clone, and to compare with that of another run.
    pub fn bodies(&self) -> &PerBody<BodyFacts> {
        &self.facts
    }

    pub fn call_graph(&self) -> &CallGraph {
        &self.graph
    }

    /// What holds of one body if all its calls and callers are external. Solves that body anew, unless it is so already.
    pub fn in_isolation(&self, id: BodyId) -> Arc<BodyFacts> {
        let (scope, never) = (self.scope(id), AtomicBool::new(false));
        if self.graph.interface(id).is_isolated() {
            return self.body(id).clone();
        }
        let (propagation, interface) = (Propagation { folders: &self.folders }, self.graph.interface(id).isolated());
        let mut forward = ForwardSolver::new(&propagation, scope, &interface, None);
        forward.settle(&never);
        let constants = Arc::new(propagation.collect(forward));
        let mut backward = BackwardSolver::new(&Liveness, scope, &interface, &constants.reachability);
        backward.settle(&never);
        let needs = Arc::new(backward.into_states());
        Arc::new(BodyFacts {
            flow: self.body(id).flow.clone(),
            callers: crate::Callers::Unknown,
            constants,
            needs,
            lazy: LazyResults::default(),
            ..**self.body(id)
        })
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
        Program { document: &self.document, graph: &self.graph, cancel, maybe_changed: None, may_spread: true }
    }

    fn scope(&self, id: BodyId) -> Scope<'_> {
        Scope { body: self.document.body(id), flow: &self.body(id).flow, environment: self.body(id).environment }
    }

    fn call_at(&self, site: CallSite) -> Operation {
        self.body(site.body).flow.calls()[site.index as usize].op
    }

    /// The first call whose need for its result `place` reached `body`.
    pub(crate) fn first_call_needing(&self, body: BodyId, place: usize) -> Option<(BodyId, Operation)> {
        self.liveness.first_sender(body, place).map(|site| (site.body, self.call_at(site)))
    }
}
