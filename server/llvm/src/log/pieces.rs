//! Finds the numbers, debug locations and comments in printed LLVM IR.
//!
//! Only numbers shift when a pass adds or removes something. A name is a part of the code.

use ir_analyzer_ir::log::{Piece, PieceKind};
use ir_analyzer_syntax::{Span, is_llvm_name_byte};

use crate::spelling::notes::FUNCTION_ATTRIBUTES;

pub(super) fn find(text: &str, within: Span, found: &mut Vec<Piece>) {
    let (bytes, mut at) = (&text.as_bytes()[..within.end as usize], within.start as usize);
    let mut line_start = at;
    let mut add = |start: usize, end: usize, kind: PieceKind| {
        found.push(Piece { span: Span::new(start as u32, end as u32), kind });
        end
    };
    let is_stop = |byte: &u8| matches!(byte, b'%' | b'!' | b'#' | b'"' | b';' | b'\n');
    while let Some(distance) = bytes[at..].iter().position(is_stop) {
        let stop = at + distance;
        let (sigil, line, next) = (bytes[stop], &bytes[line_start..], stop + 1);
        at = match (sigil, end_of_number(bytes, next)) {
            (b'"', _) => memchr::memchr2(b'"', b'\n', &bytes[next..]).map_or(next, |length| next + length + 1),
            (b';', _) if !line.starts_with(FUNCTION_ATTRIBUTES.as_bytes()) => {
                add(stop, memchr::memchr(b'\n', &bytes[next..]).map_or(bytes.len(), |it| next + it), PieceKind::Comment)
            }
            (b'\n', number) => {
                line_start = next;
                let label = number.filter(|&end| bytes.get(end) == Some(&b':'));
                label.map_or(next, |end| add(next, end, PieceKind::Local { sigil: b'%', is_definition: true }))
            }
            (b'%', Some(end)) => {
                let is_definition = bytes[end..].starts_with(b" = ") || line.starts_with(b"define ");
                add(next, end, PieceKind::Local { sigil, is_definition })
            }
            (b'!', Some(end)) if let Some(before) = before_debug_attachment(&bytes[line_start..stop]) => {
                add(line_start + before.len(), end, PieceKind::NumberedLocation)
            }
            (b'!' | b'#', Some(end)) => add(next, end, PieceKind::Reference { sigil }),
            _ => next,
        };
    }
}

fn end_of_number(bytes: &[u8], start: usize) -> Option<usize> {
    let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    (end > start && !bytes.get(end).is_some_and(|&byte| is_llvm_name_byte(byte))).then_some(end)
}

/// An instruction's attachment follows a comma, and a function's does not.
fn before_debug_attachment(text: &[u8]) -> Option<&[u8]> {
    text.strip_suffix(b" !dbg ").map(|before| before.strip_suffix(b",").unwrap_or(before))
}
