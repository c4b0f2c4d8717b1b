//! What a pass changed, as two texts for a line diff.

mod names;

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::time::Duration;

use ir_analyzer_ir::log::{Extent, PrintedForm, lines_with_starts};
use ir_analyzer_ir::{Document, Region, Section};
use ir_analyzer_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effects::Outcome;
use crate::{Aliases, DumpId, DumpText, Effect, Error, Hole, Item, ItemId, Log, NormalForm, SymbolId};
pub use names::with_common_names;

/// After this long, a diff settles for hunks that are larger than they need be.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// Neither side has locations, aliases or comments, and the earlier one takes the later one's names.
#[derive(Default)]
pub struct Diff {
    pub before: DiffSide,
    pub after: DiffSide,
}

#[derive(Default)]
pub struct DiffSide {
    pub text: String,
    /// The latest dump that it has text of.
    pub dump: Option<DumpId>,
    /// For each line, the dump that it is from and where it starts in the text of that.
    pub origins: Vec<(DumpId, u32)>,
}

/// A dump that a diff has read, with what its items' normal forms need.
struct Reading {
    text: DumpText,
    aliases: Aliases,
}

/// One side of the diff of one symbol.
struct Printed {
    item: ItemId,
    form: NormalForm,
    /// Of the item's text alone, if only a parser can tell what its names mean.
    document: Option<Document>,
    /// Where the offsets of `form` count from in the text of the dump.
    origin: u32,
}

impl Log {
    /// Of the symbols in `symbol`, or else in `dump`, that its pass changed. Each holder shows what it holds by name alone.
    /// If the pass changed none, both sides have the first.
    pub fn diff(&self, dump: DumpId, symbol: Option<SymbolId>) -> Result<Diff, Error> {
        let mut outcomes = match symbol.map(|symbol| (symbol, self.item_in(dump, symbol))) {
            Some((symbol, None)) => self.events.of_symbol(symbol).filter(|it| it.0 == dump).map(|it| it.1).collect(),
            scope => self.outcomes(dump, scope.and_then(|(_, item)| item)),
        };
        let differs = |outcome: &Outcome| {
            outcome.effect > Effect::Locations || outcome.effect == Effect::Unknown && self.differ_in_text(outcome)
        };
        if outcomes.iter().any(differs) {
            outcomes.retain(differs);
        } else {
            outcomes.truncate(1);
        }
        let (mut diff, mut readings) = (Diff::default(), FxHashMap::default());
        for outcome in outcomes {
            self.add_to_diff(&mut diff, outcome, &mut readings)?;
        }
        Ok(diff)
    }

    fn differ_in_text(&self, outcome: &Outcome) -> bool {
        let [old, new] = [outcome.old, outcome.new].map(|side| side.and_then(|item| self.fingerprint(item)));
        old.map(|it| it.code) != new.map(|it| it.code)
    }

    fn add_to_diff(
        &self,
        diff: &mut Diff,
        outcome: Outcome,
        readings: &mut FxHashMap<DumpId, Reading>,
    ) -> Result<(), Error> {
        // A header alone has no text, so the symbol is shown as it was last seen.
        let new = outcome.new.and_then(|new| if self[new].extent == Extent::Omitted { outcome.old } else { Some(new) });
        let sides = [outcome.old.filter(|&old| self[old].extent != Extent::Omitted), new];
        for dump in sides.into_iter().flatten().map(|item| self[item].dump) {
            if let Entry::Vacant(entry) = readings.entry(dump) {
                let text = self.text(dump)?;
                let aliases = Aliases::in_text(self[dump].format(), text.body(), &self.layout(dump, &text).aliases);
                entry.insert(Reading { text, aliases });
            }
        }
        if sides.into_iter().flatten().any(|item| self[item].form == PrintedForm::Text) {
            for (side, item) in [&mut diff.before, &mut diff.after].into_iter().zip(sides) {
                item.inspect(|&item| side.add_text(&readings[&self[item].dump].text, &self[item]));
            }
            return Ok(());
        }
        let [old, new] = sides.map(|side| side.map(|item| self.print(item, &readings[&self[item].dump])));
        let written = |side: &Option<Printed>| side.as_ref().map(|it| it.form.as_written()).unwrap_or_default();
        let renamed = old.as_ref().zip(new.as_ref()).map(|(old, new)| {
            with_common_names((old.document.as_ref(), &old.form), (new.document.as_ref(), &new.form))
        });
        // Where all that changed is which attributes or metadata it names, the numbers are the change.
        let telling = renamed.filter(|(before, after)| before != after || outcome.effect != Effect::Code);
        let (before, after) = telling.unwrap_or_else(|| (written(&old), written(&new)));
        let is_loop_of_function =
            sides.map(|side| side.map(|item| self[item].extent)) == [Some(Extent::Whole), Some(Extent::Part)];
        let shown = [if is_loop_of_function { lines_of_loop(&before, &after) } else { 0..usize::MAX }, 0..usize::MAX];
        let both = [(&mut diff.before, old, before), (&mut diff.after, new, after)];
        for ((side, printed, text), shown) in both.into_iter().zip(shown) {
            if let Some(Printed { item, form, origin, .. }) = printed {
                let lines = text.lines().zip(form.line_origins.iter().map(|start| origin + start));
                side.add(self[item].dump, lines.take(shown.end).skip(shown.start));
            }
        }
        Ok(())
    }

    fn print(&self, item: ItemId, Reading { text, aliases }: &Reading) -> Printed {
        let (dump, span) = (self[item].dump, text.span_of(&self[item]));
        let inside = self.subtree(item).filter(|&inner| self.parent(inner) == Some(item));
        let holes =
            Vec::from_iter(inside.map(|inner| Hole { span: text.span_of(&self[inner]), name: self.name(inner) }));
        if !holes.is_empty() || !self[dump].format().habits().reuses_names {
            let form = NormalForm::of(self[dump].format(), &text.text, span, &holes, aliases);
            return Printed { item, form, document: None, origin: 0 };
        }
        let origin = text.text[..span.start as usize].rfind('\n').map_or(0, |at| at + 1) as u32;
        let document = self.parse(dump, &text.text[Span::new(origin, span.end).range()]);
        let form = NormalForm::in_document(&document, span.minus(origin), &[], aliases);
        Printed { item, form, document: Some(document), origin }
    }
}

impl DiffSide {
    /// Each line comes with where it starts in `dump`.
    fn add<'t>(&mut self, dump: DumpId, lines: impl Iterator<Item = (&'t str, u32)>) {
        for (line, start) in lines {
            self.text.extend([line, "\n"]);
            self.origins.push((dump, start));
        }
        self.dump = self.dump.max(Some(dump));
    }

    fn add_text(&mut self, text: &DumpText, item: &Item) {
        let span = text.span_of(item);
        let lines = lines_with_starts(text.text[span.range()].trim_end());
        self.add(item.dump, lines.map(|(start, line)| (line, span.start + start as u32)));
    }
}

/// The lines of `function` from the first to the last block that the dump of a loop has too. The rest is not removed, only
/// not shown. Both texts use the same names, and only a label or the function's own first and last lines start at the margin.
fn lines_of_loop(function: &str, blocks: &str) -> Range<usize> {
    let is_at_margin = |line: &&str| !line.starts_with(' ');
    let (lines, labels) = (Vec::from_iter(function.lines()), FxHashSet::from_iter(blocks.lines().filter(is_at_margin)));
    // An entry block may have no label.
    let starts_at_entry = blocks.starts_with(' ');
    let first = lines.iter().position(|line| if starts_at_entry { !is_at_margin(line) } else { labels.contains(line) });
    let Some((first, last)) = first.zip(lines.iter().rposition(|line| labels.contains(line))) else {
        return 0..lines.len();
    };
    first..lines[last + 1..].iter().position(is_at_margin).map_or(lines.len(), |length| last + 1 + length)
}

/// Two printings of a program, as a diff should show them. `None` unless each section of one has its match in the other.
pub fn comparable_texts(old: &Document, new: &Document) -> Option<(String, String)> {
    let forms = |document: &Document| {
        let form = |section: &Section| {
            let body = document.body(section.body);
            let span = body.block_span(body.entry_block(Region::ROOT).filter(|_| !body.is_garbled())?);
            Some(NormalForm::in_document(document, span, &[], &Aliases::in_document(document, body.span())))
        };
        document.sections().iter().map(form).collect::<Option<Vec<NormalForm>>>()
    };
    let (before, after) = forms(old).zip(forms(new)).filter(|(before, after)| before.len() == after.len())?;
    let pairs = before.iter().zip(&after);
    let (before, after): (Vec<String>, Vec<String>) =
        pairs.map(|(before, after)| with_common_names((Some(old), before), (Some(new), after))).unzip();
    Some((before.join("// -----\n"), after.join("// -----\n")))
}

/// A patch. Each side is a title and a text.
pub fn unified_diff(before: (&str, &str), after: (&str, &str)) -> String {
    let lines = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(before.1, after.1);
    lines.unified_diff().header(before.0, after.0).to_string()
}
