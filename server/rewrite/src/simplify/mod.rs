//! The folder's edits. A round decides what to replace (`replace`), marks what must stay (`keep`), merges the constants that
//! stay (`merge`), and writes all that as text edits (`write`). It takes linear time, and does all that the facts allow.
//!
//! Invariant: each round's text is parsed again. If a section comes out with a new error, or with an operation that we no
//! longer read in full, the round is done again with less, and in the end without that section.

mod branches;
mod keep;
mod loads;
mod merge;
mod naming;
mod phis;
mod plan;
mod replace;
mod request;
mod signatures;
mod write;

use std::sync::atomic::{AtomicBool, Ordering};

use ir_analyzer_analysis::Dataflow;
use ir_analyzer_dialects::Form;
use ir_analyzer_ir::{BodyRef, Document};
use ir_analyzer_syntax::Span;

pub use self::branches::taken_edge;
pub use self::loads::stored_value;
pub use self::merge::duplicate_constants;
pub use self::plan::Plan;
pub use self::replace::Rewrites;
pub use self::request::{Extent, Request, Steps, Subject};
use crate::edit::{TextEdit, compose};

/// Real code settles in a few. Text can be made to yield one operation to each, and each round reads all of it.
const MAX_ROUNDS: usize = 32;

/// The text of the document when nothing is left to simplify, or after [`MAX_ROUNDS`]. `None` if nothing changes. Sections with
/// errors stay.
pub fn simplified(dataflow: &Dataflow) -> Option<String> {
    simplified_by(dataflow, Steps::USUAL)
}

/// [`simplified`], with a choice of steps.
pub fn simplified_by(dataflow: &Dataflow, steps: Steps) -> Option<String> {
    let allowed = steps_for_sound_sections(dataflow.document());
    repeat(dataflow, Request { steps, extent: Extent::Everything }, allowed, &AtomicBool::new(false), |_, _| {})
}

/// The edits that give the text of [`simplified_by`].
pub fn simplifying_edits(dataflow: &Dataflow, steps: Steps) -> Vec<TextEdit> {
    let request = Request { steps, extent: Extent::Everything };
    composed_edits(dataflow, request, steps_for_sound_sections(dataflow.document()), &AtomicBool::new(false))
}

/// For each section: all steps, or none if it has an error.
fn steps_for_sound_sections(document: &Document) -> Vec<Steps> {
    damage(document).iter().map(|damage| if damage.errors == 0 { Steps::all() } else { Steps::empty() }).collect()
}

/// The edits for `request`. Unless it names single subjects, it is repeated until nothing changes.
pub fn edits(dataflow: &Dataflow, request: Request) -> Vec<TextEdit> {
    edits_until(dataflow, request, &AtomicBool::new(false))
}

/// Once `cancel` is set, it stops soon and gives the edits of the rounds that are done.
pub fn edits_until(dataflow: &Dataflow, request: Request, cancel: &AtomicBool) -> Vec<TextEdit> {
    composed_edits(dataflow, request, vec![Steps::all(); dataflow.document().sections().len()], cancel)
}

fn composed_edits(dataflow: &Dataflow, request: Request, allowed: Vec<Steps>, cancel: &AtomicBool) -> Vec<TextEdit> {
    let mut all = Vec::new();
    repeat(dataflow, request, allowed, cancel, |before, edits| all = compose(&all, before, edits));
    all
}

/// `allowed` has the steps that each section may take. `observe` gets each round's text and edits.
fn repeat(
    first: &Dataflow,
    mut request: Request,
    mut allowed: Vec<Steps>,
    cancel: &AtomicBool,
    mut observe: impl FnMut(&str, &[TextEdit]),
) -> Option<String> {
    let (mut latest, mut latest_text): (Option<Dataflow>, Option<String>) = (None, None);
    let mut old_damage = None;
    let is_cancelled = || cancel.load(Ordering::Relaxed);
    for _ in (0..MAX_ROUNDS).take_while(|_| !is_cancelled()) {
        let dataflow = latest.as_ref().unwrap_or(first);
        let document = dataflow.document();
        let edits = Plan::new(dataflow, &request, &allowed).edits();
        if edits.is_empty() || is_cancelled() {
            return latest_text;
        }
        let old_text = latest_text.as_deref().map_or_else(|| document.text().into(), std::borrow::Cow::from);
        let text = TextEdit::apply_all(&old_text, &edits);
        if text == old_text {
            return latest_text;
        }
        let next = document.with_text(&text);
        let new_damage = damage(&next);
        if restrict(&mut allowed, old_damage.get_or_insert_with(|| damage(document)), &new_damage) {
            continue;
        }
        old_damage = Some(new_damage);
        observe(&old_text, &edits);
        match &mut request.extent {
            Extent::Subjects(_) => return Some(text),
            Extent::Span(span) => *span = moved(*span, &edits),
            Extent::Everything => {}
        }
        // The next round reuses the memory of this one.
        drop(latest);
        latest = Dataflow::run(&next, None, first.options(), cancel);
        latest_text = Some(text);
    }
    latest_text
}

#[derive(Clone, Copy, Default)]
struct Damage {
    errors: usize,
    unread_operations: usize,
}

/// For each section.
fn damage(document: &Document) -> Vec<Damage> {
    let mut damage = vec![Damage::default(); document.sections().len()];
    for error in document.diagnostics().iter().filter(|found| found.code.is_error()) {
        damage[section_number(document.body_at(error.span.start))].errors += 1;
    }
    for body in document.bodies() {
        let is_unread = |&op: &_| matches!(body.signature(op).form, Form::ByShape | Form::Broken);
        damage[section_number(body)].unread_operations += body.operations().filter(is_unread).count();
    }
    damage
}

/// Takes steps away from the sections that got worse, and tells whether any did.
fn restrict(allowed: &mut [Steps], before: &[Damage], after: &[Damage]) -> bool {
    const PLAIN: Steps = Steps::FOLD.union(Steps::REMOVE);
    let (mut is_worse, given) = (false, allowed.to_vec());
    for (number, (steps, old)) in allowed.iter_mut().zip(before).enumerate() {
        let new = after.get(number).filter(|_| before.len() == after.len());
        if new.is_none_or(|new| new.errors > old.errors || new.unread_operations > old.unread_operations) {
            is_worse = true;
            *steps = match *steps {
                steps if steps.contains(Steps::SHORTEN) => steps - Steps::SHORTEN,
                steps if !PLAIN.contains(steps) => PLAIN,
                _ => Steps::empty(),
            };
        }
    }
    // Edits elsewhere harmed a section that had none, so there is no telling which to give up.
    if is_worse && allowed == given {
        allowed.fill(Steps::empty());
    }
    is_worse
}

fn section_number(body: BodyRef) -> usize {
    body.document.sections().element_offset(body.section()).expect("a body is in a section of its document")
}

fn moved(span: Span, edits: &[TextEdit]) -> Span {
    let growth = |edit: &TextEdit| edit.text.len() as i64 - i64::from(edit.span.len());
    let before: i64 = edits.iter().filter(|edit| edit.span.end < span.start).map(growth).sum();
    let met = || edits.iter().filter(|edit| edit.span.meets(span));
    let whole = met().fold(span, |whole, edit| whole.union(edit.span));
    let end = i64::from(whole.end) + before + met().map(growth).sum::<i64>();
    Span::new((i64::from(whole.start) + before) as u32, end as u32)
}

#[cfg(test)]
mod bit_tests;
#[cfg(test)]
mod constant_tests;
#[cfg(test)]
mod doubt_tests;
#[cfg(test)]
mod guard_tests;
#[cfg(test)]
mod llvm_tests;
#[cfg(test)]
mod memory_tests;
#[cfg(test)]
mod tests;
