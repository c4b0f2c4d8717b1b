//! Checks where operations stand, and how blocks end.

use ir_analyzer_dialects::{Facet, Form, Signature, Traits};

use super::{Verifier, is_understood};
use crate::diagnostic::counted;
use crate::finding::Finding;
use crate::{Block, Code, Operation, Region};

impl Verifier<'_> {
    #[inline]
    pub(super) fn placement(&mut self, op: Operation, signature: &Signature) {
        let body = self.body;
        let ends_block =
            signature.has(Traits::TERMINATOR) || signature.form != Form::ByShape && body.successors(op).len() > 0;
        // Skipped text has an error of its own.
        let is_skipped_text = |next: Operation| self.interner.text(self.signature(next).name).is_empty();
        if ends_block
            && body.last_operation(body[op].block) != Some(op)
            && !is_skipped_text(Operation::from_u32(body[op].next))
        {
            return self.report(Code::InvalidOperation, op, "must be the last operation of its block");
        }
        let Some(def) = signature.def.as_deref().filter(|def| !def.parents.is_empty() && !self.is_cut_off(op)) else {
            return;
        };
        let owner = self.owner(body.region_of(op));
        let parent = owner.map_or("builtin.module", |owner| self.interner.text(owner.name));
        // Another version of MLIR may allow a parent that ours does not have.
        if owner.is_none_or(is_understood) && !def.parents.iter().any(|allowed| allowed == parent) {
            self.report_misfit(
                Code::InvalidOperation,
                op,
                Some(Facet::Parents),
                &format!("must stand directly in `{}`, not in `{parent}`", def.parents.join("` or `")),
            );
        }
    }

    pub(super) fn region(&mut self, region: Region) {
        let Some(owner) = self.owner(region).filter(|owner| owner.form != Form::Broken) else { return };
        let blocks = self.body.blocks_of(region);
        if let Some(def) = owner.def.as_deref().filter(|def| def.is_described && owner.form != Form::ByShape) {
            let index = if region == Region::ROOT {
                (def.regions.len() == 1).then_some(0)
            } else {
                Some(self.body[region].index as usize)
            };
            let most = index.and_then(|index| def.regions.get(index)?.max_blocks);
            if let Some(&extra) = most.and_then(|most| blocks.get(most.max(1) as usize)) {
                let message = format!(
                    "this region of `{}` can have only {}",
                    def.name,
                    counted(most.unwrap_or(1) as usize, "block")
                );
                return self.found.push(Finding::new(Code::InvalidOperation, self.body.label_place(extra), message));
            }
        }
        let may_end_openly = blocks.len() == 1 && (!is_understood(owner) || owner.has(Traits::NO_TERMINATOR));
        let implicit = owner.def.as_ref().and_then(|def| def.implicit_terminator.as_deref());
        if !may_end_openly && (implicit.is_none() || owner.form == Form::Generic) && owner.form != Form::ByShape {
            blocks.iter().for_each(|&block| self.terminator(block, owner));
        }
        if blocks.is_empty() && region == Region::ROOT && owner.form == Form::Custom && owner.has(Traits::NONEMPTY_BODY)
        {
            let message = format!("this body is empty, but needs {}", self.wanted_terminator(owner));
            self.found.push(Finding::new(Code::InvalidOperation, self.body.opening_brace(region), message));
        }
        self.region_edges(region, owner);
    }

    fn terminator(&mut self, block: Block, owner: &Signature) {
        let Some(last) = self.body.last_operation(block) else {
            let message = format!("this block is empty, but needs {}", self.wanted_terminator(owner));
            return self.found.push(Finding::new(Code::InvalidOperation, self.body.label_place(block), message));
        };
        let signature = self.signature(last);
        if is_understood(signature) && !signature.has(Traits::TERMINATOR) {
            let message = format!("ends its block, which needs {}", self.wanted_terminator(owner));
            self.report(Code::InvalidOperation, last, message);
        }
    }

    #[cold]
    pub(super) fn wanted_terminator(&self, owner: &Signature) -> String {
        if let Some(phrase) = self.context.language.terminators() {
            return phrase.to_owned();
        }
        let names = owner.def.as_ref().map(|def| self.context.registry.terminators_of(def)).unwrap_or_default();
        if names.is_empty() { "a terminator".to_owned() } else { format!("the terminator `{}`", names.join("` or `")) }
    }
}
