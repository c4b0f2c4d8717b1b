//! Gives the old version of a function the names of the new one, so that a line diff shows only what a pass did.
//!
//! Numbering both afresh would not do: one new operation would shift every number below it. Lines are paired without their
//! names instead, and what an old line defines takes the name that its partner defines.

use std::ops::Range;
use std::time::{Duration, Instant};

use ir_analyzer_ir::Document;
use ir_analyzer_ir::log::PieceKind;
use ir_analyzer_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::NormalForm;
use crate::normal_form::LocalName;

/// After this, fewer lines are paired. The diff is then longer, but still right.
const PATIENCE: Duration = Duration::from_millis(500);
const ROUNDS: usize = 3;

struct Side<'a> {
    form: &'a NormalForm,
    /// For each name of the form.
    meanings: Vec<Meaning<'a>>,
    lines: Vec<Line>,
}

/// What a name stands for. All its mentions have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning<'a> {
    /// The end of the name that defines it.
    Defined(u32),
    /// The text defines it nowhere, so it goes by its sigil and spelling.
    Outside(u8, &'a str),
}

struct Line {
    /// What must agree in each round of pairing: its text and that of its operands' lines, its text, its first word.
    keys: [u64; ROUNDS],
    /// Places in the names of the form.
    names: Range<usize>,
    opens_region: bool,
}

/// The two texts. A form that comes without its document must give each of its values a name of its own.
pub fn with_common_names(
    old: (Option<&Document>, &NormalForm),
    new: (Option<&Document>, &NormalForm),
) -> (String, String) {
    let (old, new) = (Side::new(old.0, old.1), Side::new(new.0, new.1));
    let (mut renamed, mut claimed) = (FxHashMap::default(), FxHashSet::default());
    for (before, after) in pair_lines(&old.lines, &new.lines) {
        let (before, after) = (&old.lines[before], &new.lines[after]);
        // `%c1` would be a misleading name for what was `%c0`.
        let defined = old.defined_on(before).zip(new.defined_on(after)).filter(|&(from, to)| {
            before.keys[1] == after.keys[1] || stem(old.spelling(from)) == stem(new.spelling(to))
        });
        // What has no definition is paired by its uses, on lines that are otherwise equal.
        let is_same_outsider = |&(from, to): &(usize, usize)| match old.meanings[from] {
            _ if before.keys[1] != after.keys[1] || !new.is_outside(to) => false,
            // The old side is a function, and the new one its loop. Only what comes after that is renumbered.
            Meaning::Defined(end) => end > old.name(from).end || old.spelling(from) == new.spelling(to),
            Meaning::Outside(..) => true,
        };
        let used = before.names.clone().zip(after.names.clone()).filter(is_same_outsider);
        for (from, to) in defined.chain(used).filter(|&(from, to)| old.name(from).sigil() == new.name(to).sigil()) {
            if !renamed.contains_key(&old.meanings[from]) && claimed.insert(new.meanings[to]) {
                renamed.insert(old.meanings[from], new.spelling(to));
            }
        }
    }
    // What the new side neither defines nor has paired may be the same as the old side's namesake.
    let is_taken = |&name: &usize| !new.is_outside(name) || claimed.contains(&new.meanings[name]);
    let taken = (0..new.meanings.len()).filter(is_taken).map(|name| (new.name(name).sigil(), new.spelling(name)));
    let taken = FxHashSet::from_iter(taken);
    let before = old.form.with_names(|name, _| match renamed.get(&old.meanings[name]) {
        Some(new_name) => ["", new_name],
        None if taken.contains(&(old.name(name).sigil(), old.spelling(name))) => ["old.", old.spelling(name)],
        None => ["", old.spelling(name)],
    });
    (before, new.form.as_written())
}

/// The headers are a pair, but the dump of a loop has none. Each round looks only between the pairs of the one before.
fn pair_lines(old: &[Line], new: &[Line]) -> Vec<(usize, usize)> {
    let deadline = Some(Instant::now() + PATIENCE);
    let headers = usize::from(old[0].opens_region && new[0].opens_region);
    let (mut pairs, mut gaps) = (vec![(0, 0); headers], vec![(headers..old.len(), headers..new.len())]);
    for round in 0..ROUNDS {
        if round == ROUNDS - 1 {
            // The last round is loose, and must not take the partner of a line that has only moved.
            pairs.extend(moved_lines(old, new, &pairs));
        }
        let keys = |lines: &[Line]| Vec::from_iter(lines.iter().map(|line| line.keys[round]));
        for (before, after) in std::mem::take(&mut gaps) {
            let (old_keys, new_keys) = (keys(&old[before.clone()]), keys(&new[after.clone()]));
            for step in capture_diff_slices_deadline(Algorithm::Patience, &old_keys, &new_keys, deadline) {
                let (tag, from, to) = step.as_tag_tuple();
                let moved = |range: Range<usize>, by: usize| range.start + by..range.end + by;
                let (from, to) = (moved(from, before.start), moved(to, after.start));
                match tag {
                    DiffTag::Equal => pairs.extend(from.zip(to)),
                    DiffTag::Replace => gaps.push((from, to)),
                    DiffTag::Delete | DiffTag::Insert => {}
                }
            }
        }
    }
    // The last operation of a lowering mostly gives the result. Unpaired, it would make each user look changed.
    pairs.extend(gaps.into_iter().map(|(before, after)| (before.end - 1, after.end - 1)));
    pairs
}

/// Those that are in no pair, and have their like on the other side.
fn moved_lines(old: &[Line], new: &[Line], pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let (paired_old, paired_new): (FxHashSet<usize>, FxHashSet<usize>) = pairs.iter().copied().unzip();
    let mut free: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for after in (0..new.len()).rev().filter(|after| !paired_new.contains(after)) {
        free.entry(new[after].keys[0]).or_default().push(after);
    }
    let unpaired = (0..old.len()).filter(|before| !paired_old.contains(before));
    unpaired.filter_map(|before| Some((before, free.get_mut(&old[before].keys[0])?.pop()?))).collect()
}

/// Without the number that a printer adds to keep names apart.
fn stem(name: &str) -> &str {
    let letters = name.trim_end_matches(|last: char| last.is_ascii_digit());
    if matches!(letters, "" | "arg" | "bb") { letters } else { letters.strip_suffix('_').unwrap_or(name) }
}

impl<'a> Side<'a> {
    fn new(document: Option<&Document>, form: &'a NormalForm) -> Side<'a> {
        let meanings = meanings(document, form);
        let (mut lines, mut end, mut first_name) = (Vec::new(), 0, 0);
        let mut defining_texts: FxHashMap<Meaning, u64> = FxHashMap::default();
        for text in form.code.split('\n') {
            end += text.len() as u32 + 1;
            let names = first_name..form.names.partition_point(|name| name.place < end);
            first_name = names.end;
            let word = text.split([' ', '(']).find(|word| word.contains(char::is_alphabetic)).unwrap_or_default();
            let own = xxh3_64(text.trim_start().as_bytes());
            let origins = meanings[names.clone()].iter().map(|it| defining_texts.get(it).copied().unwrap_or_default());
            let with_origins = origins.fold(own, |seed, origin| xxh3_64_with_seed(&origin.to_le_bytes(), seed));
            for (index, name) in (0..).zip(&form.names[names.clone()]) {
                defining_texts.insert(Meaning::Defined(name.end), own.wrapping_add(index));
            }
            lines.push(Line {
                keys: [with_origins, own, xxh3_64(word.as_bytes())],
                names,
                opens_region: text.contains('{'),
            });
        }
        Side { form, meanings, lines }
    }

    fn defined_on(&self, line: &Line) -> impl Iterator<Item = usize> {
        line.names.clone().filter(|&name| self.meanings[name] == Meaning::Defined(self.name(name).end))
    }

    fn is_outside(&self, name: usize) -> bool {
        matches!(self.meanings[name], Meaning::Outside(..))
    }

    fn name(&self, name: usize) -> &'a LocalName {
        &self.form.names[name]
    }

    fn spelling(&self, name: usize) -> &'a str {
        self.form.spelling(self.name(name))
    }
}

fn meanings<'a>(document: Option<&Document>, form: &'a NormalForm) -> Vec<Meaning<'a>> {
    let parsed = document.map(|document| definitions(document, form.span)).unwrap_or_default();
    let key = |name: &'a LocalName| (name.sigil(), form.spelling(name));
    let marked = form.names.iter().filter(|name| matches!(name.kind, PieceKind::Local { is_definition: true, .. }));
    let by_spelling = FxHashMap::from_iter(marked.map(|name| (key(name), name.end)));
    let meaning = |name: &'a LocalName| match parsed.get(&name.end).or_else(|| by_spelling.get(&key(name))) {
        Some(&definition) => Meaning::Defined(definition),
        None => Meaning::Outside(name.sigil(), form.spelling(name)),
    };
    form.names.iter().map(meaning).collect()
}

/// Where the definition of each name ends, by where it ends. Sibling regions use the same names for different values, so the
/// text alone cannot tell.
fn definitions(document: &Document, function: Span) -> FxHashMap<u32, u32> {
    let mut found = FxHashMap::default();
    let mut pending = vec![document.body_at(function.start)];
    while let Some(body) = pending.pop() {
        for value in body.values() {
            let definition = body.value_span(value).end;
            found.insert(definition, definition);
            found.extend(body.uses_of(value).iter().map(|&operand| (body.use_span(operand).end, definition)));
        }
        found.extend(body.blocks().filter_map(|block| body.label_span(block)).map(|label| (label.end, label.end)));
        for op in body.operations() {
            let targets = body.successor_spans(op).zip(body.successors(op));
            found.extend(targets.filter_map(|(span, block)| Some((span.end, body.label_span(block?)?.end))));
        }
        pending.extend(body.children().map(|child| document.body(child)).filter(|child| function.covers(child.span())));
    }
    found
}
