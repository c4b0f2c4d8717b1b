//! Makes up a body for each named structure that a log does not define, so that the indices into it and its constants are valid.

use std::collections::{BTreeMap, BTreeSet};

use ir_analyzer_ir::Document;
use ir_analyzer_ir::log::lines_with_starts;
use ir_analyzer_syntax::{MAX_NESTING, Type};

use super::type_at_use;
use super::words::{Word, group_length, items, leading_type, text_of, words};
use crate::lexer::TokenKind;

/// For a member that nothing uses.
const FILLER: &str = "i8";
/// A higher index is taken for one into an array.
const MAX_FIELDS: u32 = 1 << 16;

/// That `aggregate` has a member at `path`. An index of `None` picks an element of an array.
struct Evidence {
    aggregate: String,
    path: Vec<Option<u32>>,
    member: Option<String>,
}

#[derive(Default)]
struct Structure {
    /// The type that the text gives it, as a member of another.
    written: Option<String>,
    is_array: bool,
    members: BTreeMap<u32, Structure>,
}

pub(super) fn definitions(draft: &Document, names: &BTreeSet<String>) -> String {
    let (text, mut evidence, mut packed) = (draft.text().to_string(), Vec::new(), BTreeSet::new());
    for (start, line) in lines_with_starts(&text) {
        let all = words(line);
        for (place, word) in all.iter().enumerate() {
            let rest = &all[place + 1..];
            match word.text {
                "getelementptr" => evidence.extend(of_address(line, rest)),
                "insertvalue" => evidence.extend(of_insertion(line, rest)),
                "extractvalue" => evidence.extend(of_extraction(line, rest, draft, start as u32 + word.span.start)),
                name if names.contains(name) => {
                    let Some(fields) = fields_of_structure(rest) else { continue };
                    packed.extend((rest[0].kind == TokenKind::Less).then_some(name));
                    evidence.extend(fields.into_iter().zip(0..).map(|(field, index)| Evidence {
                        aggregate: name.to_owned(),
                        path: vec![Some(index)],
                        member: Some(text_of(line, leading_type(field)).to_owned()),
                    }));
                }
                _ => {}
            }
        }
    }
    // A longer path must lead through the types that a shorter one has shown.
    evidence.retain(|it| it.path.len() <= MAX_NESTING as usize);
    evidence.sort_by_key(|it| (it.member.is_none(), it.path.len()));
    let mut structures = BTreeMap::from_iter(names.iter().map(|name| (name.as_str(), Structure::default())));
    evidence.into_iter().for_each(|it| add(&mut structures, it));
    let define = |(name, structure): (&str, Structure)| {
        let fields = if structure.members.is_empty() { format!("{{ {FILLER} }}") } else { structure.into_fields() };
        if packed.contains(name) { format!("{name} = type <{fields}>\n") } else { format!("{name} = type {fields}\n") }
    };
    structures.into_iter().map(define).collect()
}

/// Those of the type or the constant that `words` start with.
fn fields_of_structure<'w, 't>(words: &'w [Word<'t>]) -> Option<Vec<&'w [Word<'t>]>> {
    let braced = if words.first()?.kind == TokenKind::Less { &words[1..] } else { words };
    (braced.first()?.kind == TokenKind::LBrace).then(|| items(&braced[1..]))
}

fn of_address(line: &str, mut rest: &[Word]) -> Option<Evidence> {
    while let [flag, after @ ..] = rest {
        rest = match flag.text {
            "inbounds" | "nuw" | "nusw" | "(" => after,
            "inrange" => &after[group_length(after)..],
            _ => break,
        };
    }
    let [aggregate, _pointer, _first_index, indices @ ..] = &items(rest)[..] else { return None };
    let index = |item: &&[Word]| match item {
        [ty, number] if ty.text == "i32" => field_number(number),
        _ => None,
    };
    let indices = indices.iter().take_while(|item| item.first().is_some_and(|it| it.kind != TokenKind::MetadataName));
    Some(Evidence { aggregate: text_of(line, aggregate).to_owned(), path: indices.map(index).collect(), member: None })
}

fn of_insertion(line: &str, rest: &[Word]) -> Option<Evidence> {
    let [aggregate, member, indices @ ..] = &items(rest)[..] else { return None };
    let [aggregate, member] = [aggregate, member].map(|operand| text_of(line, leading_type(operand)).to_owned());
    Some(Evidence { aggregate, path: constant_path(indices), member: Some(member) })
}

/// Only a use of its result tells the member's type.
fn of_extraction(line: &str, rest: &[Word], draft: &Document, offset: u32) -> Option<Evidence> {
    let [aggregate, indices @ ..] = &items(rest)[..] else { return None };
    let body = draft.body_at(offset);
    let uses = body.uses_of(body.results(body.operation_at(offset)?).get(0)?);
    let stated = uses.iter().map(|&operand| type_at_use(body, operand)).find(|&ty| ty != Type::UNKNOWN);
    // Only a callee has no type at its use.
    let member = stated.map(|ty| body.interner().print_type(ty)).or_else(|| uses.first().map(|_| "ptr".to_owned()));
    Some(Evidence {
        aggregate: text_of(line, leading_type(aggregate)).to_owned(),
        path: constant_path(indices),
        member,
    })
}

fn constant_path(indices: &[&[Word]]) -> Vec<Option<u32>> {
    let numbers = indices.iter().map_while(|item| item.first().filter(|word| word.kind == TokenKind::Integer));
    numbers.map(field_number).collect()
}

fn field_number(word: &Word) -> Option<u32> {
    word.text.parse().ok().filter(|&number| number < MAX_FIELDS)
}

fn add(structures: &mut BTreeMap<&str, Structure>, Evidence { mut aggregate, path, member }: Evidence) {
    let mut path = path.into_iter().peekable();
    while let Some(&index) = path.peek() {
        let Some(mut structure) = structures.get_mut(aggregate.as_str()) else {
            let Some(inner) = member_of_literal(&aggregate, index) else { return };
            aggregate = inner;
            path.next();
            continue;
        };
        while structure.written.is_none()
            && let Some(index) = path.next()
        {
            structure.is_array |= index.is_none();
            structure = structure.members.entry(index.unwrap_or(0)).or_default();
        }
        match &structure.written {
            Some(written) => aggregate = written.clone(),
            None => return structure.written = member,
        }
    }
}

fn member_of_literal(aggregate: &str, index: Option<u32>) -> Option<String> {
    let all = words(aggregate);
    let member = match &all[..] {
        [open, _length, _times, element @ .., _close] if open.kind == TokenKind::LBracket => element,
        _ => *fields_of_structure(&all)?.get(index? as usize)?,
    };
    Some(text_of(aggregate, member).to_owned())
}

impl Structure {
    fn into_type(self) -> String {
        match self.written {
            Some(written) => written,
            None if self.members.is_empty() => FILLER.to_owned(),
            None if self.is_array => {
                let length = self.members.last_key_value().map_or(0, |(last, _)| last + 1);
                let element = self.members.into_values().fold(Structure::default(), Structure::merged);
                format!("[{length} x {}]", element.into_type())
            }
            None => self.into_fields(),
        }
    }

    fn into_fields(mut self) -> String {
        let count = self.members.last_key_value().map_or(0, |(last, _)| last + 1);
        let fields = (0..count).map(|index| self.members.remove(&index).unwrap_or_default().into_type());
        format!("{{ {} }}", Vec::from_iter(fields).join(", "))
    }

    fn merged(mut self, other: Structure) -> Structure {
        for (index, theirs) in other.members {
            let own = self.members.remove(&index).unwrap_or_default();
            self.members.insert(index, own.merged(theirs));
        }
        Structure { written: self.written.or(other.written), is_array: self.is_array || other.is_array, ..self }
    }
}
