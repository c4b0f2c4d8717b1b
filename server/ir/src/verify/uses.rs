//! Checks that each use has its definition's type, and comes after it on every path.

use cranelift_entity::EntityRef;
use ir_analyzer_dialects::{Form, Signature, Traits};
use ir_analyzer_syntax::{Namespace, Type};

use super::{Verifier, is_lenient};
use crate::seam::{Finding, Place};
use crate::{Code, Definition, Dominators, Operation, Use, Value};

impl Verifier<'_> {
    #[inline]
    pub(super) fn uses(&mut self, op: Operation, signature: &Signature) {
        let body = self.body;
        for (index, operand) in body.operands(op).enumerate() {
            let Some(value) = body.used_value(operand) else { continue };
            let expected = signature.operand_types.get(index).copied().unwrap_or(Type::UNKNOWN);
            if self.interner.types_differ(body[value].ty, expected)
                && self.has_certain_type(value)
                && !is_lenient(signature)
            {
                let (found, expected) = (self.interner.brief_type(body[value].ty), self.interner.brief_type(expected));
                self.report_use(
                    Code::TypeMismatch,
                    operand,
                    value,
                    &format!("has type `{found}`, but is used here as `{expected}`"),
                );
            }
            let follows_in_block = matches!(body[value].definition, Definition::Result(def) if body[def].block == body[op].block && def < op);
            if !follows_in_block
                && let Some(fault) = self.dominance_fault(op, value)
                && !signature.has(Traits::DEBUG_RECORD)
                && !self.passes_own_result(op, operand, value)
            {
                self.report_use(Code::Dominance, operand, value, fault);
            }
        }
    }

    /// An `invoke` may hand its result to a `phi` where it goes on. That is written there, and not in its own statement.
    fn passes_own_result(&self, op: Operation, operand: Use, value: Value) -> bool {
        let body = self.body;
        body.defining_operation(value) == Some(op)
            && body.uses[operand].mention.row != body[op].first_row
            && body.passed_to_successor(op, 0).is_some_and(|passed| passed.contains(operand))
    }

    /// A type that was read by shape follows a convention, which is no ground for an error.
    fn has_certain_type(&self, value: Value) -> bool {
        let signature = match self.body[value].definition {
            Definition::Result(op) => Some(self.signature(op)),
            Definition::Argument(block) => {
                self.owner(self.body[block].region).filter(|_| self.body[block].label.is_none())
            }
        };
        signature.is_none_or(|signature| {
            matches!(signature.form, Form::Generic | Form::Custom)
                && !is_lenient(signature)
                && (signature.problem.is_none() || self.body.defining_operation(value).is_none())
        })
    }

    fn dominance_fault(&mut self, user: Operation, value: Value) -> Option<&'static str> {
        let body = self.body;
        let block = body.defining_block(value);
        let region = body[block].region;
        // What the entry block defines before an operation is there for all that follow.
        if Some(block) == body.entry_block(region)
            && body.defining_operation(value).is_none_or(|def| body[def].next as usize <= user.index())
        {
            return None;
        }
        let holder = if body[user].block == block { block } else { body.block_holding(region, user)? };
        let fault = if holder == block {
            let is_early = body.defining_operation(value).is_some_and(|def| user.index() < body[def].next as usize);
            (is_early && !(body[region].may_be_graph && body.blocks_of(region).len() == 1))
                .then_some("is used before it is defined")?
        } else {
            "is not defined on every path to this use"
        };
        let dominators = self.dominators.get_or_insert_with(|| Dominators::new(body).into());
        let is_fault = dominators.is_reachable(holder) && (holder == block || !dominators.dominates(block, holder));
        is_fault.then_some(fault)
    }

    #[cold]
    pub(super) fn report_use(&mut self, code: Code, operand: Use, value: Value, fault: &str) {
        let name = self.spelled(Namespace::Value, self.body[value].name);
        let error = Finding::new(code, Place::Mention(self.body.uses[operand].mention), format!("`{name}` {fault}"));
        self.found.push(error.with_note(self.body.value_place(value), "defined here"));
    }
}
