//! How LLVM IR is written.

mod attachments;
mod attributes;
pub(crate) mod functions;
mod hidden;
mod indentation;
mod lists;
mod literals;
mod names;
pub(crate) mod notes;
mod promises;
mod reserved;
pub(crate) mod whole_file;

use ir_analyzer_dialects::Promises;
use ir_analyzer_ir::spelling::{
    BlockNotes, Conventions, KeyedList, ListOwner, Lists, Literal, Local, Phrase, SpelledName, Spelling,
};
use ir_analyzer_ir::{Block, BodyRef, Document, Operation};
use ir_analyzer_syntax::{Namespace, Span};

use crate::{Llvm, lexer};

impl Spelling for Llvm {
    fn write(&self, phrase: Phrase) -> String {
        match phrase {
            Phrase::Name(namespace, bare) => names::spell(namespace, bare),
            Phrase::Definition { result, operation } => format!("{result} = {operation}"),
            Phrase::Jump { label, .. } => format!("br label {label}"),
            Phrase::Yield { operation, values: [] } => format!("{operation} void"),
            Phrase::Yield { operation, values: [one] } => format!("{operation} {} {}", one.ty, one.value),
            _ => String::new(),
        }
    }

    fn read_name(&self, namespace: Namespace, typed: &str) -> Result<String, &'static str> {
        names::read(namespace, typed)
    }

    fn comment_sign(&self) -> &'static str {
        ";"
    }

    fn comments(&self, text: &str) -> Vec<Span> {
        lexer::comments(text).collect()
    }

    fn spelled_names(&self, lines: &str, namespace: Namespace, visit: &mut dyn FnMut(SpelledName)) {
        names::search(lines, namespace, visit);
    }

    fn lists(&self, body: BodyRef, owner: ListOwner) -> Option<Lists> {
        lists::find(body, owner)
    }

    fn extend_attribute(&self, body: BodyRef, function: Operation, more: KeyedList) -> Option<(Span, String)> {
        attributes::extend(body, function, more)
    }

    fn append_promises(&self, body: BodyRef, function: Operation, promises: Promises) -> Option<(Span, String)> {
        promises::append(body, function, promises)
    }

    fn conventions(&self) -> Conventions {
        Conventions { inline_literals: true, phis: true, rising_numbers: true, promises: true, lasting_names: true }
    }

    fn literal(&self, literal: &Literal) -> Option<String> {
        literals::write(literal)
    }

    fn name_hidden(&self, body: BodyRef, local: Local, bare: &str) -> Option<(u32, String)> {
        hidden::name(body, local, bare)
    }

    fn block_notes(&self, body: BodyRef, block: Block) -> BlockNotes {
        notes::of_block(body, block)
    }

    fn with_introduction(&self, document: &Document, span: Span) -> Span {
        notes::with_introduction(document, span)
    }

    /// A cast from `i8*` to `i32*` does nothing today, but LLVM 16 and older need it.
    fn has_finer_types(&self, body: BodyRef, op: Operation) -> bool {
        matches!(body.operation_name(op), "bitcast" | "getelementptr")
            && body.document.slice(body.operation_span(op)).contains('*')
    }

    fn jump_suffix(&self, body: BodyRef, branch: Operation) -> String {
        attachments::kept_by_jump(body, branch)
    }

    fn debug_location(&self, body: BodyRef, op: Operation) -> Option<Span> {
        attachments::debug_location(body, op)
    }

    fn reserved_symbol(&self, section: BodyRef, bare: &str) -> Option<String> {
        reserved::reason(section, bare)
    }
}
