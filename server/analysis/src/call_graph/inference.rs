//! Works out what the called functions do, from the summaries of their bodies. Each call is looked at a few times at most.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::{BodyId, BodyRef, Document, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::Callee;
use super::{CallGraph, CallSite, is_preemptible, mentions};
use crate::Flow;
use crate::behavior::Summary;
use crate::flow::Call;

/// A cycle of calls breaks these, so each needs a proof from the callees up. Any other holds until something breaks it.
const PROVEN: [Promises; 2] = [Promises::WILL_RETURN, Promises::NO_CALLBACK];

/// Of a function that is called and has an exact definition.
#[derive(Clone, Debug)]
pub(super) struct Inference {
    summary: Arc<Summary>,
    /// By its operations and its calls.
    kept: Promises,
}

impl Inference {
    pub fn new(summary: Summary) -> Inference {
        Inference { kept: Promises::empty(), summary: Arc::new(summary) }
    }
}

impl CallGraph {
    /// What the function of `body` promises, if its callers rest on its body for that.
    pub(crate) fn inferred(&self, body: BodyId) -> Option<Promises> {
        self.inferences[body.index()].as_ref().map(|it| it.summary.promises(it.kept))
    }

    /// What the function that a call names promises, in writing or by its body.
    pub(crate) fn callee_promises(&self, document: &Document, site: CallSite) -> Promises {
        let Some(callee) = self.nodes[site.body.index()].links.callees[site.index as usize] else {
            return Promises::empty();
        };
        let inferred = self.callee(site).filter(|_| callee.is_plain).and_then(|body| self.inferred(body));
        inferred.unwrap_or_else(|| written_promises(document, callee.symbol))
    }

    /// Whether what the function that a call names promises holds for that call.
    pub(crate) fn is_plain_call(&self, site: CallSite) -> bool {
        self.nodes[site.body.index()].links.callees[site.index as usize].is_some_and(|callee| callee.is_plain)
    }

    /// For each body, whether it is a function's, and just what each call of that runs.
    pub(crate) fn exact_definitions(&self, document: &Document) -> Vec<bool> {
        let mut allows_interposition = FxHashMap::default();
        let mut is_interposed = |symbol: Symbol| {
            let section = document.body(symbol.body).section().body;
            let search = || mentions::allows_interposition(document.body(section));
            is_preemptible(document, symbol) && *allows_interposition.entry(section).or_insert_with(search)
        };
        let bodies = document.bodies().zip(self.nodes.iter());
        let owners = bodies.map(|(body, node)| body.owner().filter(|_| node.has_exact_linkage));
        owners.map(|owner| owner.is_some_and(|(outer, op)| !is_interposed(Symbol { body: outer.id, op }))).collect()
    }

    /// The graph after an edit of the bodies `edited`, which it has [survived](CallGraph::survives). `None` if they all do
    /// what they did.
    pub(crate) fn inferred_anew<'a>(
        &self,
        document: &Document,
        edited: impl Iterator<Item = BodyId>,
        flow: impl Fn(BodyId) -> &'a Flow,
    ) -> Option<CallGraph> {
        let mut graph = None;
        for id in edited {
            let Some(old) = &self.inferences[id.index()] else { continue };
            let summary = Summary::of(document.body(id), flow(id));
            if summary != *old.summary {
                graph.get_or_insert_with(|| self.clone()).inferences[id.index()] = Some(Inference::new(summary));
            }
        }
        let mut graph = graph?;
        graph.infer(document);
        let changed = document.body_ids().filter(|&id| graph.inferred(id) != self.inferred(id));
        let callers = FxHashSet::from_iter(changed.flat_map(|id| self.call_sites(id)).map(|site| site.body));
        for caller in callers {
            let promises = graph.useful_promises(document.body(caller), &flow);
            if promises != self.nodes[caller.index()].declared.promises {
                graph.node_mut(caller).declared.promises = promises;
            }
        }
        Some(graph)
    }

    /// Whether each call gets the same promises in both, which are graphs of the same bodies.
    pub(crate) fn promises_the_same(&self, other: &CallGraph) -> bool {
        let mut pairs = self.nodes.iter().zip(other.nodes.iter());
        Arc::ptr_eq(&self.nodes, &other.nodes)
            || pairs.all(|(own, other)| own.declared.promises == other.declared.promises)
    }

    /// What the callees of `body` promise, by the places of their calls. A call that may both read and write has any effect
    /// anyway, and is left out. So an error in a callee leaves most of its callers as they are.
    pub(super) fn useful_promises<'a>(
        &self,
        body: BodyRef<'_>,
        flow: impl Fn(BodyId) -> &'a Flow,
    ) -> Vec<(u32, Promises)> {
        let calls = self.nodes[body.id.index()].links.callees.iter().zip(flow(body.id).calls());
        let useful = |(index, (callee, call)): (u32, (&Option<Callee>, &Call))| {
            callee.filter(|it| it.is_plain && flow(it.symbol.body).is_understood(it.symbol.op))?;
            let site = CallSite { body: body.id, index };
            let promises = self.callee_promises(body.document, site) & Promises::OF_EFFECTS;
            let all = promises | body.signature(call.op).promises;
            (!promises.is_empty() && all.intersects(Promises::NO_READ | Promises::NO_WRITE))
                .then_some((index, promises))
        };
        (0..).zip(calls).filter_map(useful).collect()
    }

    pub(super) fn infer(&mut self, document: &Document) {
        let bodies: Vec<BodyId> = document.body_ids().filter(|id| self.inferences[id.index()].is_some()).collect();
        for inference in self.inferences.iter_mut().flatten() {
            inference.kept = inference.summary.own - Promises::from_iter(PROVEN);
        }
        let mut pending: Vec<CallSite> = bodies.iter().flat_map(|&body| self.calls_of(body)).collect();
        while let Some(site) = pending.pop() {
            let (kept, before) = (self.kept_by(document, site), self.inferred(site.body));
            let Some(caller) = &mut self.inferences[site.body.index()] else { continue };
            caller.kept &= kept;
            if self.inferred(site.body) != before {
                pending.extend(self.call_sites(site.body));
            }
        }
        PROVEN.into_iter().for_each(|promise| self.prove(document, &bodies, promise));
    }

    fn prove(&mut self, document: &Document, bodies: &[BodyId], promise: Promises) {
        let mut waiting: FxHashMap<BodyId, Vec<BodyId>> = FxHashMap::default();
        let (mut open_calls, mut proven) = (vec![0u32; self.nodes.len()], Vec::new());
        let is_possible = |body: &&BodyId| self.inference(**body).summary.own.contains(promise);
        for &body in bodies.iter().filter(is_possible) {
            for site in self.calls_of(body).filter(|&site| !self.kept_by(document, site).contains(promise)) {
                open_calls[body.index()] += 1;
                let call = self.inference(body).summary.calls[site.index as usize];
                if let Some(callee) = self.callee(site).filter(|_| call.kept_with(promise).contains(promise)) {
                    waiting.entry(callee).or_default().push(body);
                }
            }
            proven.extend((open_calls[body.index()] == 0).then_some(body));
        }
        while let Some(body) = proven.pop() {
            self.inferences[body.index()].as_mut().expect("only those are proven").kept |= promise;
            for caller in waiting.remove(&body).unwrap_or_default() {
                open_calls[caller.index()] -= 1;
                proven.extend((open_calls[caller.index()] == 0).then_some(caller));
            }
        }
    }

    fn inference(&self, body: BodyId) -> &Inference {
        self.inferences[body.index()].as_ref().expect("the body has a summary")
    }

    fn calls_of(&self, body: BodyId) -> impl Iterator<Item = CallSite> + use<> {
        (0..self.nodes[body.index()].callees.len() as u32).map(move |index| CallSite { body, index })
    }

    /// Nothing, if the caller has no summary.
    fn kept_by(&self, document: &Document, site: CallSite) -> Promises {
        let Some(caller) = &self.inferences[site.body.index()] else { return Promises::empty() };
        caller.summary.calls[site.index as usize].kept_with(self.callee_promises(document, site))
    }
}

fn written_promises(document: &Document, function: Symbol) -> Promises {
    let (holder, op) = (document.body(function.body), function.op);
    let signature = holder.signature(op);
    let has_body = holder.regions_of(op).next().is_some();
    match (signature.is_understood(), has_body) {
        (false, _) => Promises::empty(),
        // On a definition, this one means nothing.
        (true, true) => signature.promises - Promises::NO_CALLBACK,
        (true, false) => signature.promises,
    }
}
