//! Blocks, symbols and aliases.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::structure::interior;
use ir_analyzer_ir::{BodyRef, Operation, Region};
use ir_analyzer_syntax::{AliasTarget, Span, TokenKind};

use super::statement::Statement;
use super::{CompletionKind, List};
use crate::outline::function_type;

/// Nothing may branch to an entry block.
pub fn blocks(list: &mut List, statement: &Statement) {
    let (body, interner) = (statement.body, statement.body.interner());
    let Some(home) = body.block_at(statement.start) else { return };
    for &block in body.blocks_of(body[home].region).iter().skip(1) {
        let Some(label) = body[block].label.expand() else { continue };
        list.add(CompletionKind::Block, &format!("^{}", interner.text(label)), || {
            let types: Vec<_> = body.arguments(block).map(|value| body[value].ty).collect();
            (!types.is_empty()).then(|| interner.print_types(&types))
        });
    }
}

/// Those of the nearest symbol table, or those within `@outer` after `@outer::`.
pub fn symbols(list: &mut List, statement: &Statement) {
    let document = statement.body.document;
    if let [.., outer, first, second] = statement.tokens[..]
        && [outer.kind, first.kind, second.kind] == [TokenKind::SymbolName, TokenKind::Colon, TokenKind::Colon]
    {
        if let Some((body, op)) = statement.symbol_before(statement.tokens.len() - 2) {
            symbols_within(list, statement, body, op);
        }
        return;
    }
    for (body, op) in statement.parents() {
        symbols_within(list, statement, body, op);
        if body.signature(op).has(Traits::SYMBOL_TABLE) {
            return;
        }
    }
    symbols_of(list, statement.start, document.body(statement.body.section().body), Region::ROOT);
}

fn symbols_within(list: &mut List, statement: &Statement, body: BodyRef, op: Operation) {
    for region in body.regions_of(op) {
        let (body, region) = interior(body, region);
        symbols_of(list, statement.start, body, region);
    }
}

/// Without the one that the statement at `start` defines.
pub fn symbols_of(list: &mut List, start: u32, body: BodyRef, region: Region) {
    let interner = body.interner();
    let mut symbols: Vec<_> = body.symbols_in(region).collect();
    symbols.sort_unstable_by_key(|&(_, op)| op);
    for (name, op) in symbols {
        if body.operation_span(op).start == start || body.symbol_name(op).is_none() {
            continue;
        }
        list.add(CompletionKind::Symbol, &interner.print_symbol(name), || {
            let ty = function_type(body, op);
            Some(ty.map_or_else(|| body.operation_name(op).to_owned(), |ty| interner.print_type(ty)))
        });
    }
}

/// Those of the section with this sigil. Only a location may be used above its definition.
pub fn aliases(list: &mut List, statement: &Statement, sigil: char) {
    let (document, interner) = (statement.body.document, statement.body.interner());
    let section = document.body(statement.body.section().body).span();
    let is_location = statement.tokens.iter().any(|&token| statement.text_of(token) == "loc");
    let visible = if is_location { section } else { Span::new(section.start, statement.start) };
    for alias in document.alias_definitions(visible).filter(|alias| alias.span.start != statement.start) {
        if matches!(alias.target, AliasTarget::Type(_)) == (sigil == '!') {
            list.add(CompletionKind::Alias, &format!("{sigil}{}", interner.text(alias.mention.name)), || {
                Some(match alias.target {
                    AliasTarget::Type(ty) => interner.print_type(ty),
                    AliasTarget::Attr(attr) => interner.print_attr(attr),
                })
            });
        }
    }
}
