//! The checks that look beyond one operation, and need nothing but its body.

mod affine;
mod edges;
mod structure;
mod uses;

use std::sync::Arc;

use ir_analyzer_dialects::{Facet, Form, Signature, Traits, is_downstream};
use ir_analyzer_syntax::{Interner, Name, Namespace};

use crate::mismatch::Misfit;
use crate::seam::{Context, Finding, Setting};
use crate::spelling::Phrase;
use crate::{Body, Code, Dominators, Operation, Region, SectionKind};

pub(crate) enum Recheck {
    Everything,
    /// The rest is known to have no error.
    Only {
        operations: Vec<Operation>,
        regions: Vec<Region>,
    },
}

/// Runs the checks that need nothing but the body. It has only the linker's findings so far.
pub(crate) fn body(context: &Context, body: &mut Body, setting: Setting, recheck: Recheck) {
    body.link_finding_count = body.findings.len();
    match recheck {
        _ if body.is_excerpt() => {}
        Recheck::Everything => check(context, body, setting, body.operations(), body.regions()),
        Recheck::Only { operations, regions } => {
            check(context, body, setting, operations.into_iter(), regions.into_iter())
        }
    }
}

fn check(
    context: &Context,
    body: &mut Body,
    setting: Setting,
    operations: impl Iterator<Item = Operation>,
    regions: impl Iterator<Item = Region>,
) {
    let (dominators, mut has_affine_operands) = (body.dominators.take(), body.has_affine_operands);
    let mut verifier = Verifier { context, interner: &context.interner, body, setting, dominators, found: Vec::new() };
    for op in operations {
        let meaning = context.meaning(body[op].shape);
        let signature = &meaning.signature;
        has_affine_operands |= !meaning.affine_demands.is_empty();
        if signature.form != Form::Broken && verifier.own_text(op, signature) {
            verifier.uses(op, signature);
            verifier.placement(op, signature);
            verifier.edges(op, signature);
        }
    }
    regions.filter(|&region| body[region].hole.is_none()).for_each(|region| verifier.region(region));
    // A new operand of one operation may change what its result is to all others.
    if has_affine_operands {
        verifier.affine_operands();
    }
    let Verifier { mut found, dominators, .. } = verifier;
    (body.dominators, body.has_affine_operands) = (dominators, has_affine_operands);
    body.findings.append(&mut found);
}

struct Verifier<'a> {
    context: &'a Context,
    interner: &'a Interner,
    body: &'a Body,
    setting: Setting,
    /// Made when first needed.
    dominators: Option<Arc<Dominators>>,
    found: Vec<Finding>,
}

impl<'a> Verifier<'a> {
    /// Reports what is wrong with the operation wherever it stands. Returns whether other checks are worth running.
    #[inline]
    fn own_text(&mut self, op: Operation, signature: &Signature) -> bool {
        if signature.def.is_none()
            && let Some(correction) = &self.context.kind(self.context.shape(self.body[op].shape).kind).correction
        {
            self.report_misfit(
                Code::MisspelledOperation,
                op,
                Some(Facet::Name),
                &format!("is not a known operation; did you mean `{correction}`?"),
            );
        }
        let Some(problem) = &signature.problem else { return true };
        self.report_misfit(
            if problem.is_type_mismatch { Code::TypeMismatch } else { Code::InvalidOperation },
            op,
            problem.facet,
            &problem.message,
        );
        false
    }

    /// Reports that the operation is not as its description says. A compiler verifies what it dumps, so there it is the
    /// description that is of another version. So it is where a downstream operation often misfits in one `facet`.
    #[cold]
    fn report_misfit(&mut self, code: Code, op: Operation, facet: Option<Facet>, message: &str) {
        let (name, mut error) = (self.interner.text(self.signature(op).name), self.finding(code, op, message));
        if self.setting.follows_failure {
            return self.found.push(error);
        }
        let other_version = Finding::other_version(self.context, name, error.place, &error.message);
        if self.setting.section == SectionKind::Dump {
            return self.found.push(other_version);
        }
        if let Some(facet) = facet.filter(|_| name.split_once('.').is_some_and(|(dialect, _)| is_downstream(dialect))) {
            let kind = self.context.shape(self.body[op].shape).kind;
            error.if_systematic = Some(Box::new((Misfit { kind, facet }, other_version)));
        }
        self.found.push(error);
    }

    fn signature(&self, op: Operation) -> &'a Signature {
        self.context.signature(self.body[op].shape)
    }

    /// The signature of the operation that owns `region`. For the root of a body, it covers only the text up to the region.
    fn owner(&self, region: Region) -> Option<&'a Signature> {
        self.body[region]
            .owner
            .expand()
            .map(|op| self.body[op].shape)
            .or(self.setting.owner)
            .map(|shape| self.context.signature(shape))
    }

    /// Whether `op` stands at the top of a dump, cut off from the operations around it.
    fn is_cut_off(&self, op: Operation) -> bool {
        self.setting.section != SectionKind::Plain && self.owner(self.body.region_of(op)).is_none()
    }

    #[cold]
    fn report(&mut self, code: Code, op: Operation, message: impl AsRef<str>) {
        self.found.push(self.finding(code, op, message.as_ref()));
    }

    fn finding(&self, code: Code, op: Operation, message: &str) -> Finding {
        let name = self.interner.text(self.signature(op).name);
        Finding::new(code, self.body.name_place(op), format!("`{name}` {message}"))
    }

    fn spelled(&self, namespace: Namespace, name: Name) -> String {
        self.context.language.spelling().write(Phrase::Name(namespace, self.interner.text(name)))
    }
}

/// Whether its roles are certain.
fn is_understood(signature: &Signature) -> bool {
    signature.is_described() && signature.form != Form::Broken
}

/// Whether its types were read by a format that may be another version's.
fn is_lenient(signature: &Signature) -> bool {
    signature.form == Form::Custom && signature.has(Traits::LENIENT)
}
