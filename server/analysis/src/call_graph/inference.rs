//! Works out what the called functions do, from the summaries of their bodies. Each call is looked at a few times at most.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::{BodyId, Document, Symbol};
use rustc_hash::FxHashMap;

use super::{CallGraph, CallSite, is_preemptible, mentions};
use crate::behavior::Summary;

/// A cycle of calls breaks these, so each needs a proof from the callees up. Any other holds until something breaks it.
const PROVEN: [Promises; 2] = [Promises::WILL_RETURN, Promises::NO_CALLBACK];

/// Of a function that is called and has an exact definition.
#[derive(Debug)]
pub(super) struct Inference {
    pub summary: Summary,
    /// By its operations and its calls.
    kept: Promises,
}

impl Inference {
    pub fn new(summary: Summary) -> Inference {
        Inference { kept: summary.own - Promises::from_iter(PROVEN), summary }
    }
}

impl CallGraph {
    /// What the function of `body` promises, if its callers rest on its body for that.
    pub(crate) fn inferred(&self, body: BodyId) -> Option<Promises> {
        self.nodes[body.index()].inference.as_ref().map(|it| it.summary.promises(it.kept))
    }

    /// What the function that a call names promises, in writing or by its body.
    pub(crate) fn callee_promises(&self, document: &Document, site: CallSite) -> Promises {
        let Some(callee) = self.nodes[site.body.index()].links.callees[site.index as usize] else {
            return Promises::empty();
        };
        let inferred = self.callee(site).filter(|_| callee.is_plain).and_then(|body| self.inferred(body));
        inferred.unwrap_or_else(|| written_promises(document, callee.symbol))
    }

    /// For each body, whether it is a function's, and just what each call of that runs.
    pub(crate) fn exact_definitions(&self, document: &Document) -> Vec<bool> {
        let mut allows_interposition = FxHashMap::default();
        let mut is_interposed = |symbol: Symbol| {
            let section = document.body(symbol.body).section().body;
            let search = || mentions::allows_interposition(document.body(section));
            is_preemptible(document, symbol) && *allows_interposition.entry(section).or_insert_with(search)
        };
        let bodies = document.bodies().zip(&self.nodes);
        let owners = bodies.map(|(body, node)| body.owner().filter(|_| node.has_exact_linkage));
        owners.map(|owner| owner.is_some_and(|(outer, op)| !is_interposed(Symbol { body: outer.id, op }))).collect()
    }

    pub(super) fn infer(&mut self, document: &Document) {
        let bodies: Vec<BodyId> = document.body_ids().filter(|id| self.nodes[id.index()].inference.is_some()).collect();
        let mut pending: Vec<CallSite> = bodies.iter().flat_map(|&body| self.calls_of(body)).collect();
        while let Some(site) = pending.pop() {
            let (kept, before) = (self.kept_by(document, site), self.inferred(site.body));
            let Some(caller) = &mut self.nodes[site.body.index()].inference else { continue };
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
            self.nodes[body.index()].inference.as_mut().expect("only those are proven").kept |= promise;
            for caller in waiting.remove(&body).unwrap_or_default() {
                open_calls[caller.index()] -= 1;
                proven.extend((open_calls[caller.index()] == 0).then_some(caller));
            }
        }
    }

    fn inference(&self, body: BodyId) -> &Inference {
        self.nodes[body.index()].inference.as_ref().expect("the body has a summary")
    }

    fn calls_of(&self, body: BodyId) -> impl Iterator<Item = CallSite> + use<> {
        (0..self.nodes[body.index()].callees.len() as u32).map(move |index| CallSite { body, index })
    }

    /// Nothing, if the caller has no summary.
    fn kept_by(&self, document: &Document, site: CallSite) -> Promises {
        let Some(caller) = &self.nodes[site.body.index()].inference else { return Promises::empty() };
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
