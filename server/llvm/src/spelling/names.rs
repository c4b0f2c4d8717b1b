//! Writes names, reads those that a user types, and finds them in text.

use ir_analyzer_ir::spelling::SpelledName;
use ir_analyzer_syntax::{Namespace, bare_llvm_name, spell_llvm_name, unescape_llvm};

use crate::lexer::{self, TokenKind};

fn sigil(namespace: Namespace, bare: &str) -> &'static str {
    match namespace {
        Namespace::Value | Namespace::Block | Namespace::TypeAlias => "%",
        Namespace::Symbol => "@",
        Namespace::AttributeAlias if bare.bytes().all(|byte| byte.is_ascii_digit()) => "#",
        Namespace::AttributeAlias => "$",
        Namespace::Metadata => "!",
    }
}

pub(super) fn spell(namespace: Namespace, bare: &str) -> String {
    spell_llvm_name(sigil(namespace, bare), bare)
}

pub(super) fn read(namespace: Namespace, typed: &str) -> Result<String, &'static str> {
    let typed = typed.trim();
    let bare = bare_llvm_name(typed.strip_prefix(sigil(namespace, typed)).unwrap_or(typed));
    if bare.is_empty() || bare.contains('\0') {
        return Err("A name cannot be empty or hold a NUL character.");
    }
    Ok(bare.into_owned())
}

pub(super) fn search(lines: &str, namespace: Namespace, visit: &mut dyn FnMut(SpelledName)) {
    let bytes = lines.as_bytes();
    let (sigil, mut offset) = (sigil(namespace, "").as_bytes()[0], 0);
    while let Some(distance) = memchr::memchr3(sigil, b'"', b';', &bytes[offset..]) {
        let start = offset + distance;
        if bytes[start] == b';' {
            offset = lexer::line_end(bytes, start);
            continue;
        }
        let token = lexer::lex(lines, start as u32);
        let (span, text) = (token.span, &lines[token.span.range()]);
        offset = span.end as usize;
        let follows_other_sigil = start > 0 && matches!(bytes[start - 1], b'%' | b'@' | b'$');
        match token.kind {
            TokenKind::Local | TokenKind::Global | TokenKind::Group | TokenKind::MetadataNumber => {
                visit(SpelledName { span, bare: bare_llvm_name(&text[1..]), is_string: false });
            }
            // Debug information repeats each name, and has no say in what is called.
            TokenKind::String
                if namespace == Namespace::Symbol && !follows_other_sigil && !lines[..start].ends_with(": ") =>
            {
                let bare = String::from_utf8_lossy(&unescape_llvm(&text[1..text.len() - 1])).into_owned();
                visit(SpelledName { span, bare: bare.into(), is_string: true });
            }
            _ => {}
        }
    }
}
