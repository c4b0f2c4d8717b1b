//! Finds the functions and globals of a dump by the first words of its lines.
//!
//! A dump is a module, some functions, the blocks of a loop, or a function in machine IR.

use std::borrow::Cow;

use ir_analyzer_ir::log::{DumpedSymbol, Extent, Header, Layout, Omission, PrintedForm, SymbolKind, lines_with_starts};
use ir_analyzer_syntax::{Span, is_llvm_name_byte, spell_llvm_name};

use crate::parse::PREHEADER;
use crate::spelling::notes::FUNCTION_ATTRIBUTES;

const MODULE_STARTS: [&str; 3] = ["; ModuleID", "source_filename ", "target "];
/// Of the lines of a module that are neither a function nor a global.
const STATEMENT_STARTS: [&str; 9] =
    ["%", "$", "!", "^", "attributes #", "source_filename ", "target ", "module asm ", "uselistorder"];

type Line<'t> = (usize, &'t str);

pub(super) fn read<'t>(header: &Header, text: &'t str) -> Layout<'t> {
    let function = || header.subject.symbol.clone().map(Cow::from);
    // After a pass that deletes what it ran on, LLVM may print the module in its place.
    let has_module = header.omission == Some(Omission::Deleted) && text.starts_with(MODULE_STARTS[0]);
    if header.omission.is_some() && !has_module {
        let named = function().map(|name| symbol("define", Some(name), Extent::Omitted, Span::default()));
        return Layout { symbols: Vec::from_iter(named), ..Layout::default() };
    }
    let mut lines = lines_with_starts(text).filter(|(_, line)| !line.trim_ascii().is_empty()).peekable();
    let Some(&(start, first)) = lines.peek() else { return Layout::default() };
    let symbols = if let Some(rest) = first.strip_prefix("# Machine code for function ") {
        let name = spell_llvm_name("@", rest.rsplit_once(':').map_or(rest, |(name, _)| name));
        let last = lines.find(|(_, line)| line.starts_with("# End machine code"));
        let (extent, end) = last.map_or((Extent::Damaged, text.len()), |last| (Extent::Whole, end_of(last)));
        vec![as_text(symbol("machine", Some(name.into()), extent, span(start, end)))]
    } else if first.starts_with(PREHEADER) || first.starts_with("; Loop:") || is_label(first) {
        let last = lines.take_while(|(_, line)| is_in_function(line)).last();
        vec![symbol("define", function(), Extent::Part, span(start, last.map_or(start, end_of)))]
    } else if first.starts_with([' ', '+', '-']) && header.subject.symbol.is_some() {
        // `-print-changed=diff`
        let last = lines.take_while(|(_, line)| line.starts_with([' ', '+', '-'])).last();
        vec![as_text(symbol("patch", function(), Extent::Whole, span(start, last.map_or(start, end_of))))]
    } else {
        statements(lines, !text.ends_with('\n'))
    };
    let end = symbols.iter().map(|symbol| symbol.span.end as usize).max().unwrap_or(0);
    Layout { symbols, aliases: Vec::new(), end }
}

fn statements<'t>(mut lines: impl Iterator<Item = Line<'t>>, is_cut_off: bool) -> Vec<DumpedSymbol<'t>> {
    let (mut symbols, mut comment_start) = (Vec::<DumpedSymbol>::new(), None);
    while let Some((start, line)) = lines.next() {
        let is_in_module = symbols.first().is_some_and(|first| first.kind == SymbolKind::Program);
        let mut whole = span(comment_start.take().unwrap_or(start), start + line.len());
        let named = |operation, extent, span| DumpedSymbol {
            parent: is_in_module.then_some(0),
            ..symbol(operation, global_name(line).map(Cow::from), extent, span)
        };
        if line.starts_with("define ") {
            let extent = take_body(&mut lines, &mut whole);
            symbols.push(named("define", extent, whole));
        } else if line.starts_with("declare ") {
            symbols.push(named("declare", Extent::Whole, whole));
        } else if line.starts_with('@') && is_in_module {
            symbols.push(DumpedSymbol { kind: SymbolKind::Global, ..named("global", Extent::Whole, whole) });
        } else if line.starts_with(FUNCTION_ATTRIBUTES) {
            comment_start = Some(start);
        } else if symbols.is_empty() && MODULE_STARTS.iter().any(|start| line.starts_with(start)) {
            let module = symbol("module", None, Extent::Whole, whole);
            symbols.push(DumpedSymbol { kind: SymbolKind::Program, detail: line, ..module });
        } else if line.starts_with(MODULE_STARTS[0]) {
            // The compiler's final output follows.
            return symbols;
        } else if !STATEMENT_STARTS.iter().any(|start| line.starts_with(start)) {
            continue;
        }
        if is_in_module {
            symbols[0].span.end = whole.end;
        }
    }
    // A module has no last line by which to tell that it is whole.
    let is_damaged = is_cut_off || symbols.iter().any(|symbol| symbol.extent == Extent::Damaged);
    if let Some(module) = symbols.first_mut().filter(|first| first.kind == SymbolKind::Program && is_damaged) {
        module.extent = Extent::Damaged;
    }
    symbols
}

fn take_body<'t>(lines: &mut impl Iterator<Item = Line<'t>>, function: &mut Span) -> Extent {
    let mut extent = Extent::Whole;
    for (start, line) in lines {
        function.end = (start + line.len()) as u32;
        if line.starts_with('}') {
            return extent;
        }
        if !is_in_function(line) {
            extent = Extent::Damaged;
        }
    }
    Extent::Damaged
}

fn is_in_function(line: &str) -> bool {
    line.starts_with([' ', '\t']) || is_label(line) || line.starts_with(';') && !line.starts_with(MODULE_STARTS[0])
}

fn is_label(line: &str) -> bool {
    let length = name_length(line);
    let after = line[length..].strip_prefix(':').map(str::trim_ascii_start);
    length > 0 && after.is_some_and(|after| after.is_empty() || after.starts_with(';'))
}

fn global_name(line: &str) -> Option<&str> {
    let start = line.find('@')?;
    Some(&line[start..start + 1 + name_length(&line[start + 1..])])
}

fn name_length(text: &str) -> usize {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map_or(0, |length| length + 2),
        None => text.bytes().position(|byte| !is_llvm_name_byte(byte)).unwrap_or(text.len()),
    }
}

fn symbol<'t>(operation: &'t str, name: Option<Cow<'t, str>>, extent: Extent, span: Span) -> DumpedSymbol<'t> {
    let (kind, form) = (SymbolKind::Function, PrintedForm::Custom);
    DumpedSymbol { operation, name, detail: "", kind, extent, form, span, parent: None }
}

fn as_text(symbol: DumpedSymbol) -> DumpedSymbol {
    DumpedSymbol { form: PrintedForm::Text, ..symbol }
}

fn end_of((start, line): Line) -> usize {
    start + line.len()
}

fn span(start: usize, end: usize) -> Span {
    Span::new(start as u32, end as u32)
}
