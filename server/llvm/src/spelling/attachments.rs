//! The metadata that is attached to an instruction.

use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{PartKind, Span};

/// The others, such as `!prof`, are about the choice among successors.
const KEPT_BY_JUMP: [&str; 4] = ["!dbg", "!llvm.loop", "!annotation", "!nosanitize"];

pub(super) fn kept_by_jump(body: BodyRef, branch: Operation) -> String {
    let parts = body.parts(branch);
    let is_kept = |kind| matches!(kind, PartKind::Entry(key) if KEPT_BY_JUMP.contains(&body.interner().text(key)));
    parts.iter().filter(|part| is_kept(part.kind)).map(|part| format!(", {}", body.document.slice(part.span))).collect()
}

/// With the comma before it.
pub(super) fn debug_location(body: BodyRef, op: Operation) -> Option<Span> {
    let parts = body.parts(op);
    let own = parts.iter().find(|part| part.kind == PartKind::Entry(body.interner().name("!dbg")))?;
    let comma = parts.iter().find(|part| part.kind == PartKind::Comma && part.span.end == own.previous_end)?;
    Some(Span::new(comma.previous_end, own.span.end))
}
