//! Checks the definitions and uses of aliases, and takes them out of shapes.

use ir_analyzer_syntax::{MAX_NESTING, Mention, MentionKind};

use super::Linker;
use crate::chunks::RowRef;
use crate::shape::Shape;
use crate::{Code, SectionKind};

impl Linker<'_> {
    pub(super) fn alias(&mut self, row: RowRef) {
        let mut mentions = row.mentions();
        let Some(name) = mentions.next() else { return };
        let span = self.local(name.span);
        if self.job.setting.owner.is_some() || !self.operations.is_empty() {
            return self.report(Code::InvalidOperation, span, "an alias can only be defined at the top level");
        }
        if self.aliases.ordinal(&name).is_some_and(|first| first < self.aliases_before) {
            self.report(Code::Redefinition, span, format!("`{}` is already defined", self.alias_name(&name)));
        }
        if self.aliases.too_deep == Some(self.aliases_before) {
            self.report(Code::Limit, span, format!("nesting is limited to {MAX_NESTING} levels"));
        }
        mentions.for_each(|mention| self.check_alias(&mention));
        self.aliases_before += 1;
    }

    #[inline]
    pub(super) fn check_alias(&mut self, mention: &Mention) {
        if matches!(mention.kind, MentionKind::TypeAlias | MentionKind::AttributeAlias)
            && !self.aliases.is_visible(mention, self.aliases_before)
        {
            self.report_alias(mention);
        }
    }

    #[cold]
    fn report_alias(&mut self, mention: &Mention) {
        let fault = match self.aliases.ordinal(mention) {
            Some(_) => "is defined only further down",
            // A dump of less than the module leaves out the aliases of its locations.
            None if self.job.setting.section == SectionKind::Dump => return,
            None if mention.number > 0 => return,
            None => "is not defined",
        };
        self.report(
            Code::UndefinedSymbol,
            self.local(mention.span),
            format!("the alias `{}` {fault}", self.alias_name(mention)),
        );
    }

    fn alias_name(&self, mention: &Mention) -> String {
        format!(
            "{}{}",
            if mention.kind == MentionKind::TypeAlias { '!' } else { '#' },
            self.context.interner.text(mention.name)
        )
    }

    #[inline]
    pub(super) fn resolve_aliases(&mut self, shape: Shape) -> Shape {
        if !self.context.shape(shape).has_alias {
            return shape;
        }
        *self
            .without_aliases
            .entry(shape)
            .or_insert_with(|| self.context.without_aliases(shape, &self.aliases.resolver))
    }
}
