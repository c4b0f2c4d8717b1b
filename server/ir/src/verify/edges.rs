//! Checks that what a branch, return or yield hands on is what the other end takes.

use ir_analyzer_dialects::{Form, RegionFlow, RegionOutline, Signature, Traits};
use ir_analyzer_syntax::{MAX_BRIEF_BYTES, Namespace, Type};
use smallvec::SmallVec;

use super::Verifier;
use crate::seam::{Finding, Place};
use crate::{Block, Code, Operation, Region};

type Types = SmallVec<[Type; 4]>;

impl Verifier<'_> {
    #[inline]
    pub(super) fn edges(&mut self, op: Operation, signature: &Signature) {
        let body = self.body;
        for (index, block) in body.successors(op).enumerate().filter_map(|(index, block)| Some((index, block?))) {
            let name = || body[block].name().map(|it| self.spelled(Namespace::Block, it)).unwrap_or_default();
            if body.entry_block(body[block].region) == Some(block) && signature.form != Form::ByShape {
                self.report(
                    Code::InvalidOperation,
                    op,
                    format!("branches to `{}`, but nothing may branch to an entry block", name()),
                );
            } else if let Some(range) = signature.successor_operands.as_ref().and_then(|ranges| ranges.get(index)) {
                let passed = &signature.operand_types[range.start as usize..range.end as usize];
                // Many short branches may miss one long list, of which a message shows only the start.
                let arguments = body.arguments(block).take((passed.len() + 1).max(MAX_BRIEF_BYTES));
                let taken: Types = arguments.map(|argument| body[argument].ty).collect();
                if self.interner.lists_differ(passed, &taken) {
                    self.mismatch(
                        op,
                        "passes",
                        passed,
                        &format!("`{}` takes", name()),
                        &taken,
                        body.label_place(block),
                    );
                }
            }
        }
    }

    pub(super) fn region_edges(&mut self, region: Region, owner: &Signature) {
        let (body, index) = (self.body, self.body[region].index);
        let Some(entry) = body.entry_block(region) else { return };
        if let Some(function) = owner.function.as_deref().filter(|_| region == Region::ROOT) {
            // Some functions name further arguments after their signature.
            let arguments = self.argument_types(entry);
            self.entry_takes(
                entry,
                &arguments[..arguments.len().min(function.inputs.len())],
                &function.inputs,
                "the function's type says",
            );
            // Halfway through a lowering, the returns belong to another dialect, and MLIR does not compare them.
            fn dialect(signature: &Signature) -> Option<&str> {
                signature.def.as_ref().map(|def| def.dialect())
            }
            let mut ends = body.blocks_of(region).iter().filter_map(|&block| body.last_operation(block));
            if !owner.has(Traits::CASTS_RESULTS)
                && ends
                    .all(|op| !self.signature(op).has(Traits::RETURN) || dialect(self.signature(op)) == dialect(owner))
            {
                self.yields(region, 0, &function.results, "the function returns");
            }
            return;
        }
        if self.region_types(region, entry, owner) {
            return;
        }
        let flow = owner.def.as_ref().and_then(|def| def.flow.as_ref()).filter(|_| !owner.has(Traits::LENIENT));
        let Some((flow, op)) =
            flow.zip(body[region].owner.expand()).filter(|_| owner.problem.is_none() && owner.operand_ends.is_some())
        else {
            return;
        };
        let (arguments, results) = (self.argument_types(entry), &owner.result_types);
        let gives = format!("`{}` gives", self.interner.text(owner.name));
        match flow {
            // These may hand on types that are only compatible, which a region hook must judge.
            RegionFlow::TestedLoop
            | RegionFlow::Choice { .. }
            | RegionFlow::Repeat { .. }
            | RegionFlow::Reduce { .. } => {}
            // Only the first region gives the results.
            RegionFlow::Once if index > 0 => {}
            RegionFlow::While if index == 0 => {
                self.entry_takes(entry, &arguments, &owner.operand_types, "the operands are");
                self.yields(region, 1, results, &gives);
            }
            RegionFlow::While => {
                self.entry_takes(entry, &arguments, results, &gives);
                self.yields(region, 0, &owner.operand_types, "the loop carries");
            }
            RegionFlow::For { initial, .. } | RegionFlow::ForWhile { initial } => {
                let carried = owner.types(initial);
                self.entry_takes(
                    entry,
                    &arguments[arguments.len().saturating_sub(carried.len())..],
                    carried,
                    "the loop carries",
                );
                self.yields(region, matches!(flow, RegionFlow::ForWhile { .. }).into(), results, &gives);
            }
            RegionFlow::If { .. }
                if !results.is_empty()
                    && body.region_at(op, 1).is_none_or(|other| body.blocks_of(other).is_empty()) =>
            {
                self.report(Code::InvalidOperation, op, "has results, so it needs an `else` region");
            }
            _ => self.yields(region, 0, results, &gives),
        }
    }

    /// Checks the region against what its owner's hook asks of it. Returns whether it found an error.
    fn region_types(&mut self, region: Region, entry: Block, owner: &Signature) -> bool {
        let (body, before) = (self.body, self.found.len());
        let def = owner.def.as_deref().filter(|_| owner.problem.is_none() && owner.operand_ends.is_some());
        let (Some(hook), Some(op)) = (def.and_then(|def| def.hooks.region), body[region].owner.expand()) else {
            return false;
        };
        let arguments = self.argument_types(entry);
        let outline = RegionOutline { index: body[region].index as usize, arguments: arguments.len() };
        let mut expected = hook(owner, self.interner, outline);
        if let Some(differ) = def.and_then(|def| def.hooks.differ) {
            let yielded = body.last_operation(entry).map_or(&[][..], |last| &self.signature(last).operand_types);
            for (wanted, found) in [(&mut expected.arguments, &arguments[..]), (&mut expected.yields, yielded)] {
                let pairs = wanted.iter_mut().flatten().zip(found);
                pairs.filter(|(wanted, found)| !differ(self.interner, **wanted, **found)).for_each(|it| *it.0 = *it.1);
            }
        }
        let needs = || format!("`{}` needs", self.interner.text(owner.name));
        if let Some(expected) = expected.arguments.filter(|types| self.interner.lists_differ(&arguments, types)) {
            self.entry_takes(entry, &arguments, &expected, &needs());
            return true;
        }
        let Some((expected, last)) = expected.yields.zip(body.last_operation(entry)) else { return false };
        let (signature, needs) = (self.signature(last), needs());
        let terminator = def.and_then(|def| def.implicit_terminator.as_deref());
        if terminator == Some(self.interner.text(signature.name)) {
            let is_sound =
                signature.has(Traits::TERMINATOR) && signature.operand_ends.is_some() && signature.problem.is_none();
            if is_sound && self.interner.lists_differ(&signature.operand_types, &expected) {
                self.mismatch(last, "hands on", &signature.operand_types, &needs, &expected, body.name_place(op));
            }
        } else if terminator.is_none() || !signature.has(Traits::TERMINATOR) {
            self.yields(region, 0, &expected, &needs);
        }
        self.found.len() > before
    }

    /// Checks the operands of the region's terminators, without the first `skipped`.
    fn yields(&mut self, region: Region, skipped: usize, expected: &[Type], whose: &str) {
        let body = self.body;
        let place = body[region].owner.expand().map_or(Place::FirstByte(0), |op| body.name_place(op));
        for &block in body.blocks_of(region) {
            let last = body.last_operation(block).map(|op| (op, self.signature(op)));
            match last {
                Some((op, signature))
                    if signature.has(Traits::RETURN) || skipped > 0 && signature.has(Traits::TERMINATOR) =>
                {
                    let given = signature
                        .operand_types
                        .get(skipped..)
                        .filter(|_| signature.operand_ends.is_some() && signature.problem.is_none());
                    if let Some(given) = given.filter(|given| self.interner.lists_differ(given, expected)) {
                        self.mismatch(op, "hands on", given, whose, expected, place);
                    }
                }
                Some((_, signature)) if signature.has(Traits::TERMINATOR) || !super::is_understood(signature) => {}
                _ => {
                    if let Some(op) = body[region]
                        .owner
                        .expand()
                        .filter(|&op| !expected.is_empty() && self.has_implicit_terminator(op))
                    {
                        self.report(
                            Code::InvalidOperation,
                            op,
                            format!(
                                "needs {} to end its region, with {}",
                                self.wanted_terminator(self.signature(op)),
                                self.interner.brief_types(expected)
                            ),
                        );
                    }
                }
            }
        }
    }

    fn has_implicit_terminator(&self, op: Operation) -> bool {
        let signature = self.signature(op);
        signature.form == Form::Custom && signature.def.as_ref().is_some_and(|def| def.implicit_terminator.is_some())
    }

    fn entry_takes(&mut self, entry: Block, taken: &[Type], expected: &[Type], whose: &str) {
        if self.interner.lists_differ(taken, expected) {
            let message = format!(
                "this block takes {}, but {whose} {}",
                self.interner.brief_types(taken),
                self.interner.brief_types(expected)
            );
            self.found.push(Finding::new(Code::TypeMismatch, self.body.label_place(entry), message));
        }
    }

    #[cold]
    fn mismatch(&mut self, op: Operation, verb: &str, given: &[Type], whose: &str, expected: &[Type], place: Place) {
        let message =
            format!("{verb} {}, but {whose} {}", self.interner.brief_types(given), self.interner.brief_types(expected));
        self.found.push(self.finding(Code::TypeMismatch, op, &message).with_note(place, "declared here"));
    }

    fn argument_types(&self, block: Block) -> Types {
        self.body.arguments(block).map(|argument| self.body[argument].ty).collect()
    }
}
