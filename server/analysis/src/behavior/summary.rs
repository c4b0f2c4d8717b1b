//! What one function does, leaving open what its callees do.

use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{Attr, AttrData, Interner};

use super::operation::{CallShape, Operations};
use super::{INFERRED, cycles};
use crate::Flow;
use crate::attributes::flattened;

/// Holds no id of the body's operations, so most edits leave it equal.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Summary {
    /// What all its operations keep, apart from what their callees do.
    pub own: Promises,
    /// For each of [`Flow::calls`].
    pub calls: Box<[CallShape]>,
    written: Promises,
    is_convergent: bool,
}

impl Summary {
    /// `body` is a function's. What has been declared to `flow` makes no difference.
    pub fn of(body: BodyRef<'_>, flow: &Flow) -> Summary {
        let (outer, op) = body.owner().expect("a function's body has an owner");
        let (function, interner) = (outer.signature(op), body.interner());
        let mut operations = Operations::new(body, flow);
        let mut own = if is_unreadable(body, flow) { Promises::empty() } else { INFERRED };
        for op in body.operations() {
            if own.is_empty() {
                break;
            }
            own &= operations.kept_by(op);
        }
        if own.contains(Promises::WILL_RETURN) && body.blocks().len() > 1 && cycles::find(body).is_some() {
            own -= Promises::WILL_RETURN;
        }
        let arguments = function.attribute(interner, "arg_attrs").and_then(|all| interner.members(all));
        if arguments.unwrap_or_default().iter().any(|&attributes| is_consumed(interner, attributes)) {
            own -= Promises::NO_READ | Promises::NO_WRITE;
        }
        Summary {
            own,
            calls: flow.calls().iter().map(|call| operations.call(call.op)).collect(),
            // On a definition, this one means nothing.
            written: function.promises - Promises::NO_CALLBACK,
            is_convergent: flattened(function, interner).any(|(name, _)| name == "convergent"),
        }
    }

    /// What the function promises, given what the callee of each call does. None of those may lead back to it.
    pub fn with_callees(&self, callee: impl Fn(u32) -> Promises) -> Promises {
        self.promises((0..).zip(&self.calls).fold(self.own, |kept, (index, call)| kept & call.kept_with(callee(index))))
    }

    /// What the function promises, if all of its body keeps `kept`.
    pub fn promises(&self, kept: Promises) -> Promises {
        let mut all = with_consequences(kept | self.written);
        if all.contains(Promises::NO_ACCESS) && !self.is_convergent {
            all |= Promises::NO_SYNC;
        }
        // To run for ever with no effect would be undefined behaviour.
        if all.contains(Promises::MUST_PROGRESS | Promises::NO_WRITE) {
            all |= Promises::WILL_RETURN;
        }
        if all.contains(Promises::NO_CALLBACK) {
            all |= Promises::NO_RECURSE;
        }
        all
    }
}

/// Adds what `promises` imply for any function or call.
pub(crate) fn with_consequences(mut promises: Promises) -> Promises {
    if promises.contains(Promises::NO_READ) {
        promises |= Promises::NO_OTHER_READ;
    }
    if promises.contains(Promises::NO_WRITE) {
        promises |= Promises::NO_OTHER_WRITE | Promises::NO_FREE;
    }
    promises
}

pub(super) fn is_unreadable(body: BodyRef<'_>, flow: &Flow) -> bool {
    flow.is_garbled() || body.has_errors() || body.has_unresolved_uses()
}

/// Whether the attributes of an argument say that a call uses up the memory that it points to.
fn is_consumed(interner: &Interner, attributes: Attr) -> bool {
    let says_so = |text: &str| text.contains("inalloca") || text.contains("preallocated");
    match interner.attr_data(attributes) {
        AttrData::Dictionary(entries) => entries.iter().any(|&(name, _)| says_so(interner.text(name))),
        &AttrData::Keyword(text) => says_so(interner.text(text)),
        _ => false,
    }
}
