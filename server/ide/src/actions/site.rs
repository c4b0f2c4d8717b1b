//! What every action must know about the body that it edits.

use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_analysis::{BodyFacts, Dataflow};
use ir_analyzer_dialects::Form;
use ir_analyzer_ir::{BodyRef, Operation, Value};

pub(super) struct Site<'a> {
    pub body: BodyRef<'a>,
    pub dataflow: &'a Dataflow,
    pub facts: &'a BodyFacts,
}

impl<'a> Site<'a> {
    pub fn new(body: BodyRef<'a>, dataflow: &'a Dataflow) -> Site<'a> {
        Site { body, dataflow, facts: dataflow.body(body.id) }
    }

    pub fn constant(&self, value: Value) -> Option<&'a Constant> {
        self.facts.constant(value).filter(|_| self.facts.is_reachable(self.body.defining_block(value)))
    }

    /// Whether the operation's own text is read in full and has no error.
    pub fn is_editable(&self, op: Operation) -> bool {
        let is_understood = matches!(self.body.signature(op).form, Form::Generic | Form::Custom);
        is_understood && self.facts.is_analysed() && !self.facts.flow().is_faulty(op)
    }

    /// Whether the operation's text, regions and all, can go once nothing uses its results.
    pub fn is_erasable(&self, op: Operation) -> bool {
        let is_plain = |op: Operation| {
            self.is_editable(op) && self.body.regions_of(op).all(|region| self.body.nested_body(region).is_none())
        };
        self.facts.is_erasable(op) && is_plain(op) && self.body.nested_operations(op).all(is_plain)
    }
}
