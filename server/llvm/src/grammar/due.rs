//! What can be typed at the cursor, by the words before it on its line and the form of its instruction.

use ir_analyzer_dialects::Intrinsic;
use ir_analyzer_ir::Document;
use ir_analyzer_ir::grammar::{Due, Instruction, Wanted, WordKind};
use ir_analyzer_ir::lines::line_start;
use ir_analyzer_syntax::Span;

use super::line::{OpenList, has_value, split_at_type, word_start};
use super::{instructions, vocabulary as known};
use crate::parse::keywords;
use crate::words::{Word, unquoted, words};

/// Further into a line there is only data.
const REACH: u32 = 16 * 1024;

struct Line<'a> {
    text: &'a str,
    typed: &'a str,
    wanted: Vec<Wanted>,
}

pub(super) fn at(document: &Document, offset: u32) -> Option<Due> {
    let origin = Some(line_start(document, offset)).filter(|start| offset - start <= REACH)?;
    let text = document.slice(Span::new(origin, offset));
    let (before, typed) = text.split_at(word_start(&text)?);
    let (all, word) = (Vec::from_iter(words(before)), Span::new(origin + before.len() as u32, offset));
    let start = all.first().map_or(word.start, |first| origin + first.span.start);
    let (mut line, mut due) = (Line { text: before, typed, wanted: Vec::new() }, Due { start, word, ..Due::default() });
    let is_header = all.first().is_some_and(|first| matches!(first.text, "define" | "declare"));
    if is_header || document.body_at(start).owner().is_none() {
        line.top_level(&all);
    } else {
        line.in_function(&all, &mut due);
    }
    Some(Due { wanted: line.wanted, ..due })
}

impl Line<'_> {
    fn top_level(&mut self, all: &[Word]) {
        let list = OpenList::all(all).pop().expect("there is always the outermost");
        match Vec::from_iter(all.iter().map(|word| word.text))[..] {
            [] => self.words(WordKind::Keyword, known::STATEMENTS),
            ["target"] => self.words(WordKind::Keyword, known::TARGET),
            ["attributes", ..] if list.bracket() == "{" => self.words(WordKind::Attribute, known::FUNCTION_ATTRIBUTES),
            ["define" | "declare", ..] => self.header(all, list),
            [name, "="] if name.starts_with('%') => self.words(WordKind::Keyword, &["type"]),
            [_, "=", "type", ..] => self.types(),
            [name, "=", ref rest @ ..] if name.starts_with('@') => {
                if rest.iter().any(|word| matches!(*word, "global" | "constant" | "alias" | "ifunc")) {
                    self.typed_value(list.last_item);
                } else {
                    self.words(WordKind::Keyword, known::GLOBALS);
                    self.words(WordKind::Keyword, &keywords::LINKAGES);
                }
            }
            _ => {}
        }
    }

    fn header(&mut self, all: &[Word], list: OpenList) {
        let has_name = all.iter().any(|word| word.text.starts_with('@'));
        let has_type = split_at_type(list.last_item).is_some();
        match (has_name, list.bracket()) {
            (true, "") if self.typed.starts_with('@') => self.symbols(),
            (true, "") => self.function_attributes(),
            (true, _) if has_type => self.words(WordKind::Attribute, known::PARAMETER_ATTRIBUTES),
            (false, "") if has_type && all[0].text == "declare" => self.intrinsics(),
            (false, "") if has_type => {}
            (false, "") => {
                self.types();
                self.words(WordKind::Keyword, &keywords::LINKAGES);
                self.words(WordKind::Attribute, known::PARAMETER_ATTRIBUTES);
            }
            _ => self.types(),
        }
    }

    fn in_function(&mut self, all: &[Word], due: &mut Due) {
        let rest = if all.get(1).is_some_and(|word| word.text == "=") { &all[2..] } else { all };
        let is_marked = rest.first().is_some_and(|first| known::CALL_MARKERS.contains(&first.text));
        let Some((name, operands)) = rest[usize::from(is_marked)..].split_first() else {
            if is_marked {
                self.wanted.push(Wanted::Instructions(Vec::from_iter(instructions::named("call"))));
            } else if self.takes("") {
                self.wanted.push(Wanted::Instructions(instructions::all().collect()));
                self.words(WordKind::Keyword, known::CALL_MARKERS);
            }
            return;
        };
        let (lists, instruction) = (OpenList::all(operands), instructions::named(name.text));
        let (outer, inner) = (lists[0], lists[lists.len() - 1]);
        due.instruction = instruction.clone().map(|instruction| (instruction, outer.index));
        due.call = lists.iter().find_map(|list| match list.before {
            [.., callee, open] if open.text == "(" => {
                let name = callee.text.strip_prefix('@')?;
                Some((unquoted(name).unwrap_or_else(|| name.to_owned()), list.index))
            }
            _ => None,
        });
        match instruction {
            _ if all.last().is_some_and(|last| last.text == "label") => self.blocks(false),
            _ if all.last().is_some_and(|last| last.text == "unwind") => self.words(WordKind::Keyword, &["label"]),
            _ if self.typed.starts_with('!') => self.words_with("!", WordKind::Keyword, known::ATTACHMENTS),
            Some(instruction) if lists.len() == 1 => self.operand(&instruction, outer),
            Some(_) if name.text == "phi" && lists.len() == 2 && inner.before.len() > 1 => match inner.index {
                0 => self.value(split_at_type(outer.first_item).map(|(ty, _)| ty), true),
                _ => self.blocks(true),
            },
            Some(_) if inner.bracket() == "(" => {
                self.typed_value(inner.last_item);
                if split_at_type(inner.last_item).is_some_and(|(_, after)| !has_value(after)) {
                    self.words(WordKind::Attribute, known::PARAMETER_ATTRIBUTES);
                }
            }
            Some(_) => {
                self.typed_value(inner.last_item);
                self.words(WordKind::Keyword, &["label"]);
            }
            // The line goes on from an `invoke`, a `switch` or a `landingpad` above it.
            None if !name.text.starts_with('%') => self.words(WordKind::Keyword, &["label", "unwind"]),
            None => {}
        }
    }

    /// Outside all brackets.
    fn operand(&mut self, instruction: &Instruction, list: OpenList) {
        let Instruction { name, form, .. } = *instruction;
        let last_repeated = || form.rsplit(", ").next().filter(|last| last.ends_with("..."));
        let Some(part) = form.split(", ").nth(list.index).or_else(last_repeated) else { return };
        let item = list.last_item;
        if part == "<right>" {
            return if item.is_empty() {
                self.value(split_at_type(list.first_item).map(|(ty, _)| ty), false)
            };
        }
        if item.last().is_some_and(|last| last.text == "to") && form.ends_with("to <type>") {
            return self.types();
        }
        match split_at_type(item) {
            None if part.starts_with("label") => self.words(WordKind::Keyword, &["label"]),
            None if part.starts_with("[align") => self.words(WordKind::Keyword, &["align"]),
            None if name == "fence" => self.words(WordKind::Keyword, &keywords::ORDERINGS),
            None => self.operand_start(name, part, item),
            Some(_) if part.contains("<callee>") && item.last().is_some_and(|last| last.text == ")") => {
                // The brackets may have been those of the callee's type.
                self.function_attributes();
                self.symbols();
            }
            Some((_, after)) if has_value(after) => {
                if part.contains(" to ") {
                    self.words(WordKind::Keyword, &["to"]);
                }
                if part.contains("ordering") {
                    self.words(WordKind::Keyword, &keywords::ORDERINGS);
                }
            }
            Some(_) if part.contains("<callee>") => {
                self.symbols();
                self.intrinsics();
                self.wanted
                    .extend(self.takes("%").then(|| Wanted::Values { ty: Some("ptr".into()), is_incoming: false }));
            }
            Some(_) if part.ends_with("<type>") && !part.contains(" to ") || name == "phi" => {}
            Some((ty, _)) => self.value(Some(ty), false),
        }
    }

    /// Before the type of an operand, whose `part` of the form names the flags that may stand there.
    fn operand_start(&mut self, name: &str, part: &str, item: &[Word]) {
        let choices: &[&str] = match name {
            "icmp" => &keywords::INTEGER_PREDICATES,
            "fcmp" => &keywords::FLOAT_PREDICATES,
            "atomicrmw" if part.contains("<operation>") => &keywords::ATOMIC_OPERATIONS,
            _ => &[],
        };
        let is_written = |word: &str| item.iter().any(|written| written.text == word);
        if choices.is_empty() || choices.iter().any(|choice| is_written(choice)) {
            self.types();
        } else {
            self.words(WordKind::Keyword, choices);
        }
        let leading = part.split('<').next().unwrap_or_default().split(' ');
        let flags = leading.filter_map(|word| word.strip_prefix('[')?.strip_suffix(']'));
        flags.filter(|flag| !is_written(flag)).for_each(|flag| self.words(WordKind::Keyword, &[flag]));
        if part.starts_with("[fast-math") {
            self.words(WordKind::Keyword, &keywords::FAST_MATH);
        }
        if name == "br" {
            self.words(WordKind::Keyword, &["label"]);
        }
        if part.contains("<count>") {
            self.words(WordKind::Keyword, &["align"]);
        }
    }

    fn typed_value(&mut self, item: &[Word]) {
        match split_at_type(item) {
            None => self.types(),
            Some((ty, after)) if !has_value(after) => self.value(Some(ty), false),
            Some(_) => {}
        }
    }

    fn value(&mut self, ty: Option<Span>, is_incoming: bool) {
        let ty = ty.map(|ty| &self.text[ty.range()]).map(|ty| if ty.ends_with('*') { "ptr" } else { ty });
        self.wanted.extend(self.takes("%").then(|| Wanted::Values { ty: ty.map(str::to_owned), is_incoming }));
        match ty {
            Some("i1") => self.words(WordKind::Keyword, &["true", "false"]),
            Some(ty) if ty.starts_with("ptr") => self.words(WordKind::Keyword, &["null"]),
            _ => {}
        }
        self.words(WordKind::Keyword, known::CONSTANTS);
        if ty.is_none_or(|ty| ty.starts_with("ptr")) {
            self.symbols();
        }
    }

    fn types(&mut self) {
        self.words(WordKind::Type, known::TYPES);
        self.wanted.extend(self.takes("%").then_some(Wanted::NamedTypes));
    }

    fn blocks(&mut self, is_incoming: bool) {
        self.wanted.extend(self.takes("%").then_some(Wanted::Blocks { is_incoming }));
    }

    fn symbols(&mut self) {
        self.wanted.extend(self.takes("@").then_some(Wanted::Symbols));
    }

    /// They are many, so they wait for their first letter.
    fn intrinsics(&mut self) {
        if self.typed.starts_with("@l") {
            let names = Intrinsic::names_near(&self.typed[1..]).into_iter().map(|name| format!("@llvm.{name}"));
            self.wanted.push(Wanted::Words(WordKind::Intrinsic, names.collect()));
        }
    }

    fn function_attributes(&mut self) {
        self.wanted.extend(self.typed.starts_with('#').then_some(Wanted::AttributeGroups));
        self.words(WordKind::Attribute, known::FUNCTION_ATTRIBUTES);
    }

    fn words(&mut self, kind: WordKind, words: &[&str]) {
        self.words_with("", kind, words);
    }

    fn words_with(&mut self, sigil: &str, kind: WordKind, words: &[&str]) {
        if self.takes(sigil) {
            self.wanted.push(Wanted::Words(kind, words.iter().map(|&word| word.to_owned()).collect()));
        }
    }

    /// Whether the unfinished word can become one with that sigil. A number becomes none.
    fn takes(&self, sigil: &str) -> bool {
        match (self.typed, sigil) {
            ("", _) => true,
            (typed, "") => typed.starts_with(|c: char| c.is_ascii_alphabetic()),
            (typed, _) => typed.starts_with(sigil),
        }
    }
}
