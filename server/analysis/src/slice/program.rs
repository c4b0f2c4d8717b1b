//! The bodies of a document, and the calls among them that a slice can follow.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use ir_analyzer_ir::{BodyId, BodyRef, Document, Ids, Operation, Region, Use};

use crate::{CallGraph, CallSite, Flow, Options};

pub(super) struct Program<'a> {
    pub document: &'a Document,
    flows: Vec<Arc<Flow>>,
    calls: CallGraph,
}

impl<'a> Program<'a> {
    pub fn new(document: &'a Document) -> Program<'a> {
        let flows: Vec<Arc<Flow>> = document.bodies().map(|body| Arc::new(Flow::new(body))).collect();
        Program { document, calls: CallGraph::new(document, &flows, &Options::default()), flows }
    }

    pub fn flow(&self, body: BodyId) -> &Flow {
        &self.flows[body.index()]
    }

    /// The bodies that calls may link with `body`: those of its section.
    pub fn bodies_around(&self, body: BodyId) -> impl Iterator<Item = BodyRef<'a>> + use<'a> {
        let section = self.document.body(body).section().body;
        self.document.bodies().filter(move |other| other.section().body == section)
    }

    /// The body that `op` calls and the operands that it passes, if we know all that goes in and comes out.
    pub fn call(&self, body: BodyRef, op: Operation) -> Option<(BodyId, Ids<Use>)> {
        let index = self.flow(body.id).call_index(op)?;
        let callee = self.document.body(self.calls.callee(CallSite { body: body.id, index: index as u32 })?);
        let arguments = self.flow(body.id).calls()[index].arguments;
        let fits = callee.arguments(callee.entry_block(Region::ROOT)?).len() == arguments.len()
            && self.flow(callee.id).always_returns(body.signature(op).result_types.len());
        fits.then_some((callee.id, arguments))
    }
}
