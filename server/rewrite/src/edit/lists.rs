//! Drops items from the lists that the language has found in an operation's text.

use std::ops::Range;

use ir_analyzer_analysis::attributes;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::spelling::{self, ListOwner, Phrase, Slot};
use ir_analyzer_ir::{Block, BodyRef, Document, Ids, Operation, Use};
use ir_analyzer_syntax::Span;

use super::TextEdit;
use super::lines::new_line;

/// They count as not found if an attribute may speak of a place in them.
pub(crate) struct Lists(spelling::Lists);

impl Lists {
    /// Of a branch, call, terminator or region operation. `runs` are the operands that may go.
    pub fn of_operation(body: BodyRef, op: Operation, runs: &[Ids<Use>]) -> Option<Lists> {
        let signature = body.signature(op);
        if signature.has(Traits::BOUNDARY) || !attributes::ignore_positions(signature, body.interner()) {
            return None;
        }
        Lists::with_independent_items(body, ListOwner::Operation(op, runs))
    }

    /// Of the signature of a function whose callers are known, so that its own attributes are harmless.
    pub fn of_function(body: BodyRef, op: Operation) -> Option<Lists> {
        Lists::with_independent_items(body, ListOwner::Function(op))
    }

    /// Of the arguments after a label.
    pub fn of_label(body: BodyRef, block: Block) -> Option<Lists> {
        body.document.spelling().lists(body, ListOwner::Label(block)).map(Lists)
    }

    /// An attribute of one argument or result may speak of another, as `tf.aliasing_output = 1` does.
    fn with_independent_items(body: BodyRef, owner: ListOwner) -> Option<Lists> {
        let lists = body.document.spelling().lists(body, owner)?;
        lists.item_attributes.iter().all(|name| attributes::is_about_one_value(name)).then_some(Lists(lists))
    }

    /// Drops the items that do not stay. Comments among them are kept.
    pub fn retain(&self, body: BodyRef, stays: impl Fn(Slot) -> bool, edits: &mut Vec<TextEdit>) {
        let (document, Lists(lists)) = (body.document, self);
        let kept = |range: &Range<usize>, slot: fn(usize) -> Slot| range.clone().filter(|&at| stays(slot(at))).count();
        let mut cuts = Vec::new();
        for list in &lists.lists {
            cuts.extend(cuts_in(&list.items, list.emptied, |place| stays(list.first.plus(place))));
        }
        let groups: Vec<Span> = lists.groups.iter().map(|group| group.span).collect();
        cuts.extend(cuts_in(&groups, (lists.all_groups, ""), |at| kept(&lists.groups[at].results, Slot::Result) > 0));
        // Two lists may go with one clause.
        cuts.sort_unstable();
        cuts.dedup();
        edits.extend(cuts.into_iter().map(|(span, text)| replace_but_for_comments(document, span, text)));

        for (span, operands) in lists.operand_counts.iter().filter(|(_, run)| kept(run, Slot::Input) < run.len()) {
            edits.push(TextEdit::replace(*span, kept(operands, Slot::Input).to_string()));
        }
        for group in &lists.groups {
            let count = kept(&group.results, Slot::Result);
            if 0 < count && count < group.results.len() {
                let size = document.spelling().write(Phrase::GroupSize(count));
                edits.push(TextEdit::replace(Span::new(group.name_end, group.span.end), size));
            }
        }
    }
}

/// Drops the items of one list that do not stay. Comments among them are kept.
pub(crate) fn retain_items(
    document: &Document,
    items: &[Span],
    emptied: (Span, &'static str),
    stays: impl Fn(usize) -> bool,
) -> impl Iterator<Item = TextEdit> {
    cuts_in(items, emptied, stays).into_iter().map(|(span, text)| replace_but_for_comments(document, span, text))
}

/// What to replace by what, so that a list has only the items that stay.
fn cuts_in(items: &[Span], emptied: (Span, &'static str), stays: impl Fn(usize) -> bool) -> Vec<(Span, &'static str)> {
    let Some(last) = (0..items.len()).rfind(|&place| stays(place)) else {
        return if items.is_empty() { Vec::new() } else { vec![emptied] };
    };
    let before_last =
        (0..last).filter(|&place| !stays(place)).map(|at| Span::new(items[at].start, items[at + 1].start));
    let after_last = Span::new(items[last].end, items[items.len() - 1].end);
    before_last.chain([after_last]).filter(|span| !span.is_empty()).map(|span| (span, "")).collect()
}

fn replace_but_for_comments(document: &Document, span: Span, text: &str) -> TextEdit {
    let old = document.slice(span);
    let comments = document.spelling().comments(&old).into_iter();
    let kept = comments.map(|comment| format!(" {}{}", &old[comment.range()], new_line(document, span.end)));
    TextEdit::replace(span, kept.collect::<String>() + text)
}
