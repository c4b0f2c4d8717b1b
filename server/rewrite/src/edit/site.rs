//! What every action must know about the body that it edits.

use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_analysis::{BodyFacts, Dataflow};
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::spelling::Conventions;
use ir_analyzer_ir::{Block, BodyRef, Operation, Value};

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub body: BodyRef<'a>,
    pub dataflow: &'a Dataflow,
    pub facts: &'a BodyFacts,
}

impl<'a> Site<'a> {
    pub fn new(body: BodyRef<'a>, dataflow: &'a Dataflow) -> Site<'a> {
        Site { body, dataflow, facts: dataflow.body(body.id) }
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<&'a Constant> {
        let constant = self.facts.constant_with_bits(self.body, value);
        constant.filter(|_| self.facts.is_reachable(self.body.defining_block(value)))
    }

    /// The values that [`Site::constant`] may know.
    pub fn constant_values(&self) -> impl Iterator<Item = Value> + use<'a> {
        let decided = self.facts.decided_by_bits(self.body).iter().map(|(value, _)| *value);
        self.facts.constants().map(|(value, _)| value).chain(decided)
    }

    pub fn conventions(&self) -> Conventions {
        self.body.document.spelling().conventions()
    }

    /// Whether nothing may be taken out of the body. A misspelled name may be meant as a use, and in a language with `phi`s an
    /// unread statement may hide an edge or take a number.
    pub fn is_doubtful(&self) -> bool {
        self.body.has_errors() || !self.facts.flow().is_all_understood() && self.conventions().phis
    }

    /// Whether `op` only tells a debugger about its operands, and so keeps none of them in the text.
    pub fn is_debug_record(&self, op: Operation) -> bool {
        self.body.signature(op).has(Traits::DEBUG_RECORD)
    }

    /// Whether anything but a debug record uses `value`.
    pub fn is_used(&self, value: Value) -> bool {
        self.body.uses_of(value).iter().any(|&operand| !self.is_debug_record(self.body.user(operand)))
    }

    /// Whether `value` stands for a literal or the like, and has no statement.
    #[inline]
    pub fn is_implied(&self, value: Value) -> bool {
        self.body.defining_operation(value).is_some_and(|op| self.body[op].is_implied)
    }

    /// Whether the operation's own text is read in full and has no error.
    pub fn is_editable(&self, op: Operation) -> bool {
        self.facts.flow().is_understood(op)
    }

    /// The outermost block around `block` that never runs, which may be `block` itself.
    pub fn outermost_unreachable(&self, block: Block) -> Option<Block> {
        let outer = |&block: &Block| self.body[self.body[block].region].owner.expand().map(|op| self.body[op].block);
        std::iter::successors(Some(block), outer).take_while(|&block| !self.facts.is_reachable(block)).last()
    }

    /// Whether every use of `value` can be made to name another.
    pub fn can_rename(&self, value: Value) -> bool {
        self.facts.flow().is_all_understood()
            || self.body.uses_of(value).iter().all(|&operand| self.is_editable(self.body.user(operand)))
    }
}
