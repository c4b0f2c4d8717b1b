//! Finds the symbols and aliases of a dump by its lines and braces.
//!
//! A dump is aliases, one operation, the aliases of its locations, and resources. Whatever follows is other output.

use std::iter::Peekable;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::log::{DumpedSymbol, Extent, Layout, PrintedForm, SymbolKind, lines_with_starts};
use ir_analyzer_syntax::Span;

use super::line::{Start, count_braces, generic_symbol, is_in_name, length_of};
use crate::pasted::starts_tool_output;

/// Symbols that nest deeper count as a part of the one around them.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy)]
struct Line<'t> {
    /// Without white space around it.
    text: &'t str,
    span: Span,
    indent: usize,
}

/// A symbol whose last line has not come yet.
struct Open {
    symbol: usize,
    /// How many braces were open before it.
    braces: i64,
    search: Search,
}

/// Which lines directly inside a symbol define symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    Nothing,
    /// It is of an unknown dialect, so a line with a name and no region may be a call.
    WithRegions,
    Everything,
}

struct Reader<'t, 'a> {
    layout: Layout<'t>,
    traits: &'a mut dyn FnMut(&str) -> Option<Traits>,
    open: Vec<Open>,
    braces: i64,
    is_in_list: bool,
    root_indent: usize,
}

pub(super) fn read<'t>(text: &'t str, traits: &mut dyn FnMut(&str) -> Option<Traits>) -> Layout<'t> {
    let mut lines = lines_with_starts(text).map(Line::new).peekable();
    let mut reader =
        Reader { layout: Layout::default(), traits, open: Vec::new(), braces: 0, is_in_list: false, root_indent: 0 };
    while let Some(line) = lines.next() {
        if reader.take_alias(line, &mut lines) {
            continue;
        }
        if Start::of(line.text).is_some() && !starts_tool_output(line.text) {
            reader.take_operation(line, &mut lines);
            reader.take_trailer(&mut lines);
            break;
        }
    }
    // An initializer has no name, and is best known by the global that it sets last.
    for symbol in reader.layout.symbols.iter_mut().filter(|it| it.name.is_none() && it.kind == SymbolKind::Function) {
        let last_symbol = text[symbol.span.range()].rsplit_once('@').map_or("", |(_, rest)| rest);
        symbol.detail = &last_symbol[..length_of(last_symbol, is_in_name)];
    }
    reader.layout
}

impl<'t> Line<'t> {
    fn new((start, whole): (usize, &'t str)) -> Line<'t> {
        let indented = whole.trim_ascii_start();
        let (indent, text) = (whole.len() - indented.len(), indented.trim_ascii_end());
        Line { text, indent, span: Span::new(0, text.len() as u32).plus((start + indent) as u32) }
    }
}

impl<'t> Reader<'t, '_> {
    /// False if `line` defines no alias.
    fn take_alias(&mut self, line: Line, lines: &mut Peekable<impl Iterator<Item = Line<'t>>>) -> bool {
        let Some(bare) = line.text.strip_prefix(['#', '!']) else { return false };
        let name_length = 1 + length_of(bare, is_in_name);
        if !line.text[name_length..].starts_with(" = ") {
            return false;
        }
        let name = Span::new(line.span.start, line.span.start + name_length as u32);
        let mut value = Span::new(name.end + " = ".len() as u32, line.span.end);
        let goes_on = |next: &Line| next.indent > line.indent || next.text.starts_with([']', '}', '>', ')']);
        while let Some(next) = lines.next_if(|next| goes_on(next) && !next.text.ends_with('{')) {
            value.end = next.span.end;
        }
        self.layout.aliases.push((name, value));
        self.layout.end = value.end as usize;
        true
    }

    fn take_operation(&mut self, first: Line<'t>, lines: &mut impl Iterator<Item = Line<'t>>) {
        self.root_indent = first.indent;
        for line in std::iter::once(first).chain(lines).filter(|line| !line.text.is_empty()) {
            self.take_line(line);
            self.layout.end = line.span.end as usize;
            if self.open.is_empty() {
                return;
            }
        }
        self.mark_damaged();
        for open in &self.open {
            self.layout.symbols[open.symbol].span.end = self.layout.end as u32;
        }
    }

    fn take_line(&mut self, line: Line<'t>) {
        let is_at_margin = line.indent <= self.root_indent && !self.open.is_empty();
        if is_at_margin && !line.text.starts_with(['}', '^', '%']) && starts_tool_output(line.text) {
            return self.mark_damaged();
        }
        if line.text.starts_with("//") {
            return;
        }
        let (balance, opens) = count_braces(line.text);
        let search = match self.open.last() {
            None => Search::Everything,
            Some(open) if self.braces == open.braces + 1 && self.open.len() < MAX_DEPTH => open.search,
            Some(_) => Search::Nothing,
        };
        if search != Search::Nothing
            && let Some(start) = Start::of(line.text)
        {
            let has_region = balance > 0 || opens && line.text.ends_with(" }");
            self.start_symbol(line, &start, has_region, search);
        }
        self.braces += balance;
        // A global's value may be a list with a line for each element.
        let is_in_global = self.open.last().is_some_and(|it| self.layout.symbols[it.symbol].kind == SymbolKind::Global);
        let is_element = balance == 0 && (line.text.ends_with(',') || !line.text.contains(']'));
        self.is_in_list = is_in_global && (line.text.ends_with('[') || self.is_in_list && is_element);
        if self.is_in_list {
            return;
        }
        while let Some(closed) = self.open.pop_if(|open| self.braces <= open.braces) {
            let symbol = &mut self.layout.symbols[closed.symbol];
            symbol.span.end = line.span.end;
            // Old versions print the attributes after the regions.
            if symbol.form == PrintedForm::Generic && symbol.name.is_none() {
                symbol.name = generic_symbol(line.text);
            }
        }
    }

    fn start_symbol(&mut self, line: Line, start: &Start<'t>, has_region: bool, search: Search) {
        let parent = self.open.last().map(|open| open.symbol);
        if parent.is_some() && (start.has_results || search == Search::WithRegions && !has_region) {
            return;
        }
        let (symbol, traits) = (start.symbol(), (self.traits)(start.operation));
        let has = |wanted: Traits| traits.is_some_and(|traits| traits.intersects(wanted));
        let (kind, inner_search) = match () {
            _ if start.operation == "builtin.module" => (SymbolKind::Module, Search::Everything),
            _ if has(Traits::ENTRY_POINT) => (SymbolKind::Global, Search::Nothing),
            _ if has(Traits::FUNCTION) => (SymbolKind::Function, Search::Nothing),
            _ if has(Traits::SYMBOL_TABLE) => (SymbolKind::Container, Search::Everything),
            _ if symbol.is_none() && parent.is_some() => return,
            _ if has(Traits::SYMBOL) || !has_region => (SymbolKind::Global, Search::Nothing),
            _ => (SymbolKind::Function, Search::WithRegions),
        };
        if let Some(parent) = parent.filter(|_| search == Search::WithRegions) {
            self.layout.symbols[parent].kind = SymbolKind::Container;
        }
        let (name, detail) = symbol.map_or((None, ""), |(name, detail)| (Some(name), detail));
        self.open.push(Open { symbol: self.layout.symbols.len(), braces: self.braces, search: inner_search });
        self.layout.symbols.push(DumpedSymbol {
            operation: start.operation,
            name,
            detail,
            kind,
            extent: Extent::Whole,
            form: if start.is_generic { PrintedForm::Generic } else { PrintedForm::Custom },
            span: line.span,
            parent,
        });
    }

    fn mark_damaged(&mut self) {
        for open in &self.open {
            self.layout.symbols[open.symbol].extent = Extent::Damaged;
        }
    }

    /// The compiler's final output may follow with aliases of its own, but only after a blank line.
    fn take_trailer(&mut self, lines: &mut Peekable<impl Iterator<Item = Line<'t>>>) {
        while let Some(line) = lines.next_if(|line| line.text.starts_with(['#', '!'])) {
            self.take_alias(line, lines);
        }
        if lines.find(|line| !line.text.is_empty()).is_some_and(|line| line.text.starts_with("{-#"))
            && let Some(last) = lines.find(|line| line.text.starts_with("#-}"))
        {
            self.layout.end = last.span.end as usize;
        }
    }
}
