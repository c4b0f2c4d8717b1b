//! Finds the private functions and globals whose names stand nowhere but in their definitions, and in direct calls or reads.

use std::ops::Range;

use ir_analyzer_ir::lines::changed_lines;
use ir_analyzer_ir::{BodyRef, Document, Symbol};
use ropey::RopeSlice;
use rustc_hash::FxHashMap;

use super::spelled;

/// A function or a global, and how it is known to be mentioned.
pub(super) struct Named<'a> {
    pub symbol: Symbol,
    pub name: &'a str,
    /// How many operations certainly name this one, and no other function of its name.
    pub users: usize,
    /// It is private, and those are all calls or reads.
    pub is_private: bool,
}

/// The flag of an LLVM module by which a symbol with the trait `PREEMPTIBLE` may stand for another module's definition.
const INTERPOSITION: &str = "SemanticInterposition";

/// What the text of one section says about its symbols.
pub(super) struct Mentions {
    /// The private functions that it mentions in no other way than [`Named`] accounts for.
    pub only_called: Vec<Symbol>,
    pub lacks_interposition: bool,
}

/// The names whose mentions the graph rests on. If there is one section, each has the number of its mentions.
#[derive(Clone, Debug, Default)]
pub(super) struct WatchedNames(FxHashMap<Box<str>, isize>);

impl WatchedNames {
    /// `functions` are those of `section`. `earlier` spares reading all of it, if the same names were watched there.
    pub fn search(
        &mut self,
        section: BodyRef<'_>,
        functions: &[Named],
        has_preemptible: bool,
        earlier: Option<(&Document, &WatchedNames)>,
    ) -> Mentions {
        let private = || functions.iter().filter(|function| function.is_private);
        let names = private().map(|function| function.name).chain(has_preemptible.then_some(INTERPOSITION));
        let mut counts: FxHashMap<&str, isize> = names.map(|name| (name, 0)).collect();
        if !counts.is_empty() {
            count_mentions(section, &mut counts, earlier);
        }
        self.0.extend(counts.iter().map(|(&name, &count)| (name.into(), count)));
        let lacks_interposition = counts.get(INTERPOSITION) == Some(&0);
        // Functions in different symbol tables may share a name, and then they share the doubt about any other mention.
        for function in functions {
            counts.entry(function.name).and_modify(|unexplained| *unexplained -= 1 + function.users as isize);
        }
        let only_called = private().filter(|function| counts[function.name] == 0).map(|function| function.symbol);
        Mentions { only_called: only_called.collect(), lacks_interposition }
    }

    /// Whether both versions mention each name equally often in each section. It reads only the lines that differ.
    pub fn are_mentioned_alike(&self, old: &Document, new: &Document) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let [old_lines, new_lines] = changed_lines(old.text(), new.text());
        let mentions = |document: &Document, lines: Range<usize>| {
            let sections = document.sections();
            let span_of = |section: &ir_analyzer_ir::Section| document.body(section.body).span().range();
            let first = sections.partition_point(|section| span_of(section).end <= lines.start);
            let mut found = Vec::new();
            for section in sections[first..].iter().take_while(|section| span_of(section).start < lines.end) {
                let part = span_of(section).start.max(lines.start)..span_of(section).end.min(lines.end);
                let note =
                    |name: &str| self.0.get_key_value(name).map(|(name, _)| found.push((section.body, name))).is_some();
                spelled::search(document, part, note);
            }
            found
        };
        mentions(old, old_lines) == mentions(new, new_lines)
    }
}

/// Whether the text of `section` has the flag [`INTERPOSITION`]. This reads all of it.
pub(super) fn allows_interposition(section: BodyRef<'_>) -> bool {
    let mut counts = FxHashMap::from_iter([(INTERPOSITION, 0)]);
    count_mentions(section, &mut counts, None);
    counts[INTERPOSITION] != 0
}

/// Fills in `counts`, which are all zero.
fn count_mentions(
    section: BodyRef<'_>,
    counts: &mut FxHashMap<&str, isize>,
    earlier: Option<(&Document, &WatchedNames)>,
) {
    let document = section.document;
    let is_comparable = |(old, watched): &(&Document, &WatchedNames)| {
        let is_one_section = |it: &Document| {
            it.sections().len() == 1 && it.body(it.sections()[0].body).span().range() == (0..it.text().len_bytes())
        };
        let has_same_names = watched.0.len() == counts.len() && counts.keys().all(|&name| watched.0.contains_key(name));
        is_one_section(old) && is_one_section(document) && has_same_names
    };
    let earlier = earlier.filter(is_comparable);
    let mut add = |document: &Document, lines, step: isize| {
        spelled::search(document, lines, |name| counts.get_mut(name).map(|count| *count += step).is_some());
    };
    if let Some((old, watched)) = earlier
        && let [old_lines, new_lines] = changed_lines(old.text(), document.text())
        && closes_its_strings(old, &old_lines)
        && closes_its_strings(document, &new_lines)
    {
        add(old, old_lines, -1);
        add(document, new_lines, 1);
        counts.iter_mut().for_each(|(&name, count)| *count += watched.0[name]);
    } else {
        add(document, section.span().range(), 1);
    }
}

/// A string that is left open changes how the lines after it are read.
fn closes_its_strings(document: &Document, lines: &Range<usize>) -> bool {
    let has_pairs = |line: RopeSlice| line.bytes().filter(|&byte| byte == b'"').count().is_multiple_of(2);
    document.text().byte_slice(lines.clone()).lines().all(has_pairs)
}

#[cfg(test)]
mod tests {
    use ir_analyzer_syntax::Span;

    use super::*;

    #[test]
    fn only_the_changed_lines_are_counted_again() {
        let old = ir_analyzer_llvm::parse("; a comment\n@a = global ptr null\ndeclare void @f()\n");
        // The true count is 1, so what comes out tells which way it was found.
        let watched = WatchedNames([("f".into(), 100)].into_iter().collect());
        let count_after = |typed: &str| {
            let (new, mut counts) = (old.edit(Span::new(28, 32), typed), [("f", 0)].into_iter().collect());
            count_mentions(new.bodies().next().unwrap(), &mut counts, Some((&old, &watched)));
            counts["f"]
        };
        assert_eq!(count_after("@f"), 101);
        assert_eq!(count_after("@f ; \""), 2);
    }
}
