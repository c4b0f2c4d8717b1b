//! Renames a value, block, symbol or alias.
//!
//! Invariant: every token that spells the old name is either renamed or known to mean something else, and no token that spells
//! the new name could come to mean the same. Otherwise the rename is refused. Comments are left alone, but for
//! the list of predecessors that a printer puts beside a label.

mod locals;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::lines::line_number;
use ir_analyzer_ir::structure::{first_of_group, owner_of};
use ir_analyzer_ir::{Document, Symbol, Target};
use ir_analyzer_rewrite::edit::TextEdit;
use ir_analyzer_rewrite::numbering;
use ir_analyzer_syntax::{AttrData, Namespace, PartKind, Span, quote};

use crate::definition;
use crate::names::{name_at, spelled, value_scope};
use crate::references::references_to;

/// A name of which every mention has been found.
pub struct Rename<'a> {
    /// The name under the cursor, without its sigil.
    pub span: Span,
    document: &'a Document,
    target: Target,
    namespace: Namespace,
    name: String,
    mentions: Vec<Span>,
}

impl<'a> Rename<'a> {
    /// The error is a sentence for the user.
    pub fn at(document: &'a Document, offset: u32) -> Result<Rename<'a>, String> {
        const NOTHING: &str = "Only a defined value, block, symbol or alias can be renamed.";
        let (target, token) = name_at(document, offset).ok_or(NOTHING)?;
        let section = section_of(document, offset);
        let (namespace, scope, body) = match target {
            Target::Value { body, .. } => (Namespace::Value, value_scope(document.body(body)), Some(body)),
            Target::Block { body, .. } => (Namespace::Block, document.body(body).span(), Some(body)),
            Target::Symbol(symbol) => (Namespace::Symbol, section, Some(symbol.body)),
            Target::TypeAlias(_) => (Namespace::TypeAlias, section, None),
            Target::AttributeAlias(_) if has_numbers(document) => {
                return Err("An attribute group has only a number, and a comdat is renamed with its symbol.".to_owned());
            }
            Target::AttributeAlias(_) => (Namespace::AttributeAlias, section, None),
            Target::Operation { .. } | Target::Metadata(_) => return Err(NOTHING.to_owned()),
        };
        definition(document, offset).ok_or(NOTHING)?;
        if body.is_some_and(|body| document.body(body).is_garbled()) {
            return Err("A brace is missing or left over, so the scope of this name is not known.".to_owned());
        }
        let written = document.slice(token);
        // A label may have no sigil.
        let has_sigil = written.starts_with(&document.spell_name(namespace, "a")[..1]);
        let span = Span::new(token.start + u32::from(has_sigil), token.end);
        let mut name = locals::of(document, target).map(|(body, local)| numbering::bare_name(body, local).to_owned());
        document.spelling().spelled_names(&written, namespace, &mut |spelled| name = Some(spelled.bare.into_owned()));
        let mut rename = Rename { span, document, target, namespace, name: name.ok_or(NOTHING)?, mentions: Vec::new() };
        rename.check_not_reserved(&rename.name)?;
        let own = identity(document, target);
        // Looking each use up by its position is far slower.
        let linked = match target {
            Target::Symbol(_) => Vec::new(),
            Target::Value { body, value, .. } => {
                let whole = Target::Value { body, value: first_of_group(document.body(body), value), operand: None };
                references_to(document, whole, token, true, 0)
            }
            _ => references_to(document, target, token, true, 0),
        };
        for span in spelled(document, scope, namespace, &rename.name) {
            if linked.binary_search(&span).is_ok() {
                rename.mentions.push(span);
                continue;
            }
            match rename.meaning(span) {
                Some(other) if identity(document, other) == own => rename.mentions.push(span),
                Some(Target::Symbol(other)) if !rename.is_apart_from(other) => return Err(rename.doubt(span)),
                None if !rename.is_plain_string(span) => return Err(rename.doubt(span)),
                _ => {}
            }
        }
        match rename.derived_name(scope).or_else(|| locals::unlinked_address(document, target)) {
            Some(span) => Err(rename.doubt(span)),
            None => Ok(rename),
        }
    }

    /// `wanted` may have its sigil. A symbol's name gets quotes if it needs them.
    pub fn edits(&self, wanted: &str) -> Result<Vec<TextEdit>, String> {
        let (document, namespace) = (self.document, self.namespace);
        let name = document.spelling().read_name(namespace, wanted)?;
        if name == self.name {
            return Ok(Vec::new());
        }
        if has_numbers(document) && name.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(
                "A number goes by the place of its definition. Give a name, or put the number in quotes.".to_owned()
            );
        }
        if let Some((body, local)) = locals::of(document, self.target) {
            return locals::edits(body, local, name).map_err(|span| self.in_use(span));
        }
        self.check_not_reserved(&name)?;
        let namesakes = spelled(document, section_of(document, self.span.start), namespace, &name);
        if let Some(span) = namesakes.into_iter().find(|&span| self.clashes_with(span)) {
            return Err(self.in_use(span));
        }
        let written = document.spell_name(namespace, &name);
        let is_string =
            |span: Span| namespace == Namespace::Symbol && document.text().byte(span.start as usize) == b'"';
        let edit = |&span: &Span| {
            if is_string(span) {
                TextEdit::replace(span, quote(&name))
            } else {
                respell(document, span, written.clone())
            }
        };
        let mut edits = Vec::from_iter(self.mentions.iter().map(edit).chain(self.comdat_edits(&name)?));
        edits.sort_by_key(|edit| edit.span);
        Ok(edits)
    }

    /// A comdat that has the name of one of its symbols keeps having it: `comdat` alone means that one, and COFF needs it.
    fn comdat_edits(&self, name: &str) -> Result<Vec<TextEdit>, String> {
        let (document, interner) = (self.document, self.document.interner());
        let Target::Symbol(Symbol { body, op }) = self.target else { return Ok(Vec::new()) };
        let comdat = document.body(body).signature(op).attribute(interner, "comdat").map(|it| interner.attr_data(it));
        if !matches!(comdat, Some(&AttrData::String(comdat)) if interner.text(comdat) == self.name) {
            return Ok(Vec::new());
        }
        let (mut edits, written) = (Vec::new(), document.spell_name(Namespace::AttributeAlias, name));
        let all = document.mentions_in(section_of(document, self.span.start));
        for mention in all.filter(|mention| mention.kind.namespace() == Namespace::AttributeAlias) {
            match interner.text(mention.name) {
                text if text == name => return Err(self.in_use(mention.span)),
                text if text == self.name => edits.push(TextEdit::replace(mention.span, &written)),
                _ => {}
            }
        }
        Ok(edits)
    }

    fn check_not_reserved(&self, name: &str) -> Result<(), String> {
        let Target::Symbol(symbol) = self.target else { return Ok(()) };
        self.document.spelling().reserved_symbol(self.document.body(symbol.body), name).map_or(Ok(()), Err)
    }

    fn in_use(&self, span: Span) -> String {
        format!("{} is already in use on line {}.", self.document.slice(span), self.line(span))
    }

    fn meaning(&self, token: Span) -> Option<Target> {
        name_at(self.document, token.start).filter(|&(_, span)| span == token).map(|(target, _)| target)
    }

    /// Whether the token at `span`, which spells the new name, is in the way.
    fn clashes_with(&self, span: Span) -> bool {
        let document = self.document;
        match (self.target, self.meaning(span)) {
            (Target::Value { .. }, Some(other @ Target::Value { .. })) => {
                let (own, other) = (reach(document, self.target), reach(document, other));
                own.covers(other) || other.covers(own)
            }
            (Target::Block { .. }, Some(other)) => reach(document, self.target) == reach(document, other),
            (Target::Value { body, .. } | Target::Block { body, .. }, _) => {
                value_scope(document.body(body)).covers(span)
            }
            // In LLVM IR these share a sigil, and nothing else.
            (Target::TypeAlias(_), Some(Target::Value { .. } | Target::Block { .. })) => false,
            (_, Some(Target::Symbol(other))) => !self.is_apart_from(other),
            _ => !self.is_plain_string(span),
        }
    }

    /// An unknown operation may use the `@name` that it seems to define, and an entry point does.
    fn is_apart_from(&self, other: Symbol) -> bool {
        let Target::Symbol(own) = self.target else { return true };
        let table = |symbol: Symbol| {
            let body = self.document.body(symbol.body);
            let signature = body.signature(symbol.op);
            (signature.has(Traits::SYMBOL) && !signature.has(Traits::ENTRY_POINT))
                .then(|| (symbol.body, body.region_of(symbol.op)))
        };
        table(own).zip(table(other)).is_some_and(|(own, other)| own != other)
    }

    /// An operation may name a symbol by a string. One in a location or an alias is a name from the source program.
    fn is_plain_string(&self, span: Span) -> bool {
        let (document, body) = (self.document, self.document.body_at(span.start));
        let is_location =
            document.kept_parts(span).any(|part| matches!(part.kind, PartKind::Location(_)) && part.span.covers(span));
        let may_name_symbol =
            body.operation_at(span.start).is_some_and(|op| body.name_span(op) != span) && !is_location;
        document.text().byte(span.start as usize) == b'"' && !may_name_symbol
    }

    /// The parser of an unknown operation may define `%a.token` along with `%a`.
    fn derived_name(&self, scope: Span) -> Option<Span> {
        let Target::Value { body, .. } = self.target else { return None };
        let (body, prefix) = (self.document.body(body), self.document.spell_name(Namespace::Value, &self.name) + ".");
        let mut undefined = body.uses().filter(|&it| body.used_value(it).is_none()).map(|it| body.use_span(it));
        undefined.find(|&span| scope.covers(span) && self.document.slice(span).starts_with(&prefix))
    }

    fn doubt(&self, span: Span) -> String {
        let (written, line) = (self.document.slice(span), self.line(span));
        format!("{written} on line {line} may or may not mean the same, so nothing was renamed.")
    }

    fn line(&self, span: Span) -> usize {
        line_number(self.document, span.start)
    }
}

/// A number ends where a name would go on, as in `%0-1`, so its successor may need a space.
pub(crate) fn respell(document: &Document, span: Span, mut name: String) -> TextEdit {
    let goes_on = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.-".contains(&byte);
    if document.text().get_byte(span.end as usize).is_some_and(goes_on) {
        name.push(' ');
    }
    TextEdit::replace(span, name)
}

#[derive(PartialEq)]
enum Identity {
    /// All of `%x:2` share their text, and so do the arguments that one header binds in several regions.
    DefinedAt(Span),
    Other(Target),
}

fn identity(document: &Document, target: Target) -> Identity {
    match target {
        Target::Value { body, value, .. } => Identity::DefinedAt(document.body(body).value_span(value)),
        _ => Identity::Other(target),
    }
}

/// The text in which the name is in scope. For an argument that a header binds, that is all regions of the operation.
fn reach(document: &Document, target: Target) -> Span {
    match target {
        Target::Value { body, value, .. } => {
            let body = document.body(body);
            let region = body[body.defining_block(value)].region;
            let span = body.region_span(region);
            let is_in_header = !span.covers(body.value_span(value));
            let owner = owner_of(body, region).filter(|_| is_in_header);
            owner.map_or(span, |(outer, op)| outer.operation_span(op))
        }
        Target::Block { body, block } => document.body(body).region_span(document.body(body)[block].region),
        _ => Span::empty_at(0),
    }
}

/// Whether numbers are no names in its language, but count definitions.
fn has_numbers(document: &Document) -> bool {
    document.spelling().conventions().rising_numbers
}

fn section_of(document: &Document, offset: u32) -> Span {
    document.body(document.section_at(offset).body).span()
}

#[cfg(test)]
mod tests;
