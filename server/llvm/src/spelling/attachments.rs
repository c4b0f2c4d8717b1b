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

/// With the comma before it. The search for redundant instructions asks this of thousands, so it knows only the printer's spelling.
pub(super) fn debug_location(body: BodyRef, op: Operation) -> Option<Span> {
    const START: &str = ", !dbg !";
    let span = body.operation_span(op);
    let text = body.document.slice(span);
    let start = text.rfind(START)?;
    let digits = text[start + START.len()..].bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| Span::new(start as u32, (start + START.len() + digits) as u32).plus(span.start))
}
