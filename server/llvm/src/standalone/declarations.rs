//! Declares a function or a global: as some dump has it, or else as it is used.

use ir_analyzer_ir::Document;
use ir_analyzer_ir::lines::line_content;
use ir_analyzer_ir::standalone::Dumped;
use ir_analyzer_syntax::{PartKind, Span};

use super::headers;
use super::numbers::without_numbers;
use super::words::{Word, group_length, items, leading_type, replaced, text_of, words};
use crate::lexer::TokenKind;
use crate::parse::keywords::{LINKAGES, is_calling_convention};

/// Only a definition has these clauses, and they come last.
const LAST_CLAUSES: [&str; 3] = ["prefix", "prologue", "personality"];
/// What stands just before a name that must be a function's.
const BEFORE_FUNCTIONS: [&str; 3] = ["personality ptr ", "dso_local_equivalent ", "no_cfi "];
const THREAD_LOCAL_ADDRESS: &str = "@llvm.threadlocal.address";

/// `None` if that takes a number of another dump.
pub(super) fn of_symbol(symbol @ (section, op): Dumped, is_of_same_dump: bool) -> Option<String> {
    let is_portable = |text: &String| is_of_same_dump || !words(text).iter().any(|word| word.is_numbered_name());
    let written = || without_numbers(&section.document.slice(section.operation_span(op)));
    match section.operation_name(op) {
        "define" | "declare" => of_function(&without_numbers(&headers::restated(symbol))).filter(is_portable),
        // Either needs a definition to lead to.
        "alias" | "ifunc" => external(&written()).filter(is_portable),
        _ => {
            // The function that has the block may have changed since, or be only declared here.
            let names_no_block = |text: &String| !words(text).iter().any(|word| word.text == "blockaddress");
            let whole = Some(written()).filter(is_portable).filter(names_no_block);
            whole.or_else(|| external(&written()).filter(is_portable))
        }
    }
}

fn of_function(header: &str) -> Option<String> {
    let all = words(header);
    let name = all.iter().position(|word| word.kind == TokenKind::Global)?;
    all.get(name + 1).filter(|bracket| bracket.kind == TokenKind::LParen)?;
    let after_parameters = name + 1 + group_length(&all[name + 1..]);
    let is_last = |word: &Word| LAST_CLAUSES.contains(&word.text) || word.kind == TokenKind::LBrace;
    let end = after_parameters + all[after_parameters..].iter().take_while(|word| !is_last(word)).count();

    let has_linkage = all[1].text != "extern_weak" && LINKAGES.contains(&all[1].text);
    let keywords = all[0].span.union(all[usize::from(has_linkage)].span);
    let parameter_names = items(all.get(name + 2..)?).into_iter().filter_map(|parameter| match parameter {
        [.., before, last] if last.kind == TokenKind::Local => Some(Span::new(before.span.end, last.span.end)),
        _ => None,
    });
    let edits = [(keywords, "declare".to_owned())].into_iter().chain(parameter_names.map(|it| (it, String::new())));
    Some(replaced(&header[..all[end - 1].span.end as usize], edits))
}

/// A global or an alias, without its value.
fn external(statement: &str) -> Option<String> {
    let all = words(statement);
    let keyword = all.iter().position(|word| matches!(word.text, "global" | "constant" | "alias" | "ifunc"))?;
    let (name, after) = (all[0].text, &all[keyword + 1..]);
    let ty = leading_type(after);
    if let rest @ [Word { kind: TokenKind::LParen, .. }, ..] = &after[ty.len()..] {
        return Some(format!(
            "declare {} {name}{}",
            text_of(statement, ty),
            text_of(statement, &rest[..group_length(rest)])
        ));
    }
    let properties = all.get(2..keyword)?;
    let properties = &properties[properties.iter().take_while(|word| LINKAGES.contains(&word.text)).count()..];
    let kind = if all[keyword].text == "constant" { "constant" } else { "global" };
    let parts = [name, "= external", text_of(statement, properties), kind, text_of(statement, ty)];
    Some(Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" "))
}

pub(super) fn inferred(draft: &Document, uses: &[Span]) -> Option<String> {
    let name = draft.slice(*uses.first()?);
    let before = |at: Span| draft.slice(Span::new(line_content(draft, at.start).start, at.start));
    if let Some(called) = uses.iter().find_map(|&at| as_called(draft, at, &before(at))) {
        return Some(called);
    }
    if uses.iter().any(|&at| BEFORE_FUNCTIONS.iter().any(|end| before(at).ends_with(end))) {
        return Some(format!("declare i32 {name}(...)"));
    }
    let is_thread_local = uses.iter().any(|&at| before(at).contains(THREAD_LOCAL_ADDRESS));
    let (mode, space) = (if is_thread_local { "thread_local " } else { "" }, address_space(&before(uses[0])));
    // An empty array says that the size is not known.
    Some(format!("{name} = external {mode}{space}global [0 x i8]"))
}

/// That of the last pointer type in `text`, with a space after it.
fn address_space(text: &str) -> String {
    let all = words(text);
    let pointer = all.iter().rposition(|word| word.text == "ptr").map_or(&[][..], |last| leading_type(&all[last..]));
    if pointer.len() > 1 { format!("{} ", text_of(text, &pointer[1..])) } else { String::new() }
}

/// `None` unless the name is the callee. `before` is the start of its line.
fn as_called(draft: &Document, name: Span, before: &str) -> Option<String> {
    let body = draft.body_at(name.start);
    let call = body.operation_at(name.start).filter(|_| draft.text().get_byte(name.end as usize) == Some(b'('))?;
    let parts = body.parts(call);
    let written = draft.slice(parts.iter().find(|part| matches!(part.kind, PartKind::ResultType(_)))?.span);
    let all = words(&written);
    let (result, stated_parameters) = all.split_at(leading_type(&all).len());
    let arguments = parts.iter().filter(|part| part.kind == PartKind::InputType(Some(0)));
    let parameters = match stated_parameters {
        [] => format!("({})", Vec::from_iter(arguments.map(|part| draft.slice(part.span))).join(", ")),
        _ => text_of(&written, stated_parameters).to_owned(),
    };
    let is_convention =
        |word: &Word| word.kind == TokenKind::Word && word.text != "cc" && is_calling_convention(word.text);
    let convention = words(before).into_iter().find(is_convention).map(|word| format!("{} ", word.text));
    let (convention, result) = (convention.unwrap_or_default(), text_of(&written, result));
    Some(format!("declare {convention}{result} {}{parameters}", draft.slice(name)))
}
