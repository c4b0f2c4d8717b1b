//! Goes from a name to where it is defined.

use ir_analyzer_ir::{Block, BodyRef, Document, Target};
use ir_analyzer_syntax::{Name, Namespace, Span};

use crate::names::{name_at, symbol_span};

/// The name at its definition, for the value, block, symbol, alias or node under the cursor. One with a hidden number has the
/// place where that would stand.
pub fn definition(document: &Document, offset: u32) -> Option<Span> {
    definition_of(document, name_at(document, offset)?.0, offset)
}

/// For a name at `offset`.
pub(crate) fn definition_of(document: &Document, target: Target, offset: u32) -> Option<Span> {
    let alias = |kind: Namespace, name: Name| {
        let section = document.body(document.section_at(offset).body).span();
        let mut names = document.alias_definitions(section).map(|alias| alias.mention);
        names.find(|mention| (mention.kind.namespace(), mention.name) == (kind, name)).map(|mention| mention.span)
    };
    match target {
        Target::Value { body, value, .. } => Some(document.body(body).value_span(value)),
        Target::Block { body, block } => block_start(document.body(body), block),
        Target::Symbol(symbol) => Some(symbol_span(document, symbol)),
        Target::TypeAlias(name) => alias(Namespace::TypeAlias, name),
        Target::AttributeAlias(name) => alias(Namespace::AttributeAlias, name),
        Target::Metadata(number) => {
            let node = document.body_at(offset).metadata_span(number)?;
            Some(document.mentions_in(node).next()?.span)
        }
        Target::Operation { .. } => None,
    }
}

fn block_start(body: BodyRef, block: Block) -> Option<Span> {
    let hidden = || body[block].hidden_name.is_some().then(|| Span::empty_at(body.block_span(block).start));
    body.label_span(block).or_else(hidden)
}

/// The `.td` file and the line, from 1, that define the operation whose name is under the cursor.
pub fn tablegen_definition(document: &Document, offset: u32) -> Option<(String, u32)> {
    let (Target::Operation { body, op }, _) = document.target_at(offset)? else { return None };
    document.body(body).signature(op).def.as_ref()?.documentation.as_ref()?.location.clone()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture;

    fn found(text: &str) -> Option<String> {
        let (document, offset) = fixture::with_cursor(text);
        definition(&document, offset).map(|span| fixture::show(&document, span))
    }

    #[test]
    fn value_is_found_in_its_own_function() {
        let text = "func.func @f(%a: i1) { return }\nfunc.func @g(%a: i1) -> i1 { return %a$0 : i1 }";
        assert_eq!(found(text).unwrap(), "2:14 %a");
    }

    #[test]
    fn blocks_and_symbols_may_come_later() {
        assert_eq!(found("func.func @f() {\n  cf.br ^e$0nd\n^end:\n  return\n}").unwrap(), "3:1 ^end");
        assert_eq!(
            found("func.func @f() { call @$0g() : () -> () return }\nfunc.func private @g()").unwrap(),
            "2:19 @g"
        );
    }

    #[test]
    fn alias_is_found_in_its_own_section() {
        assert_eq!(found("!t = i1\n// -----\n#t = 1\n!t = i2\nfunc.func private @f(!t$0)").unwrap(), "4:1 !t");
    }

    #[test]
    fn undefined_name_has_none() {
        assert_eq!(found("func.func @f() -> i1 { return %a$0 : i1 }"), None);
    }
}
