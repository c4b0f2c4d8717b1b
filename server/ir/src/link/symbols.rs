//! Enters the symbols that a body defines, and reports those defined twice.

use ir_analyzer_dialects::Traits;

use super::Linker;
use crate::signature::Meaning;
use crate::{Code, Diagnostic, Operation};

impl Linker<'_> {
    pub(super) fn define_symbol(&mut self, op: Operation, meaning: &Meaning) {
        let Some(name) = meaning.symbol else { return };
        let (context, region) = (self.context, self.body.region_of(op));
        let owner = self.body[region].owner.expand().map(|owner| self.body[owner].shape).or(self.job.setting.owner);
        let owner = owner.map(|owner| context.kind(context.shape(owner).kind));
        let is_table = owner.is_none_or(|owner| owner.has(Traits::SYMBOL_TABLE));
        // An unknown operation that names a symbol in a function's body uses it.
        let is_in_code = !is_table && owner.is_some_and(|owner| owner.is_described() || owner.has(Traits::FUNCTION));
        let standing = |op: Operation| {
            (context.signature(self.body[op].shape).has(Traits::SYMBOL), self.body[op].first_region.is_some())
        };
        let (is_certain, has_region) = standing(op);
        if is_in_code && !is_certain && !has_region {
            return;
        }
        let rival = self.body.symbols.get(&(region, name)).map(|&first| (first, standing(first)));
        let Some((first, (is_first_certain, _))) =
            rival.filter(|&(_, theirs)| theirs.0 || theirs >= (is_certain, has_region))
        else {
            self.body.symbols.insert((region, name), op);
            return;
        };
        if is_table && is_certain && is_first_certain {
            let error = Diagnostic::new(
                Code::Redefinition,
                self.body.symbol_span(op, name),
                format!("`{}` is already defined", context.interner.print_symbol(name)),
            );
            self.body.diagnostics.push(error.with_related(self.body.symbol_span(first, name), "first defined here"));
        }
    }
}
