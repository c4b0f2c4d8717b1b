//! How LLVM IR is written.

mod names;

use ir_analyzer_ir::spelling::{FunctionKind, KeyedList, ListOwner, Lists, Phrase, SpelledName, Spelling};
use ir_analyzer_ir::{BodyRef, Operation, Region};
use ir_analyzer_syntax::{Namespace, Span};

use crate::{Llvm, lexer};

impl Spelling for Llvm {
    fn write(&self, phrase: Phrase) -> String {
        match phrase {
            Phrase::Name(namespace, bare) => names::spell(namespace, bare),
            Phrase::Definition { result, operation } => format!("{result} = {operation}"),
            Phrase::Jump { label, .. } => format!("br label {label}"),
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

    fn lists(&self, _: BodyRef, _: ListOwner) -> Option<Lists> {
        None
    }

    fn extend_attribute(&self, _: BodyRef, _: Operation, _: KeyedList) -> Option<(u32, String)> {
        None
    }

    fn function_kind<'a>(&self, body: BodyRef<'a>, region: Region) -> FunctionKind<'a> {
        FunctionKind { operation: "define", terminator: "ret", source: body.owner(), region, holder: None }
    }
}
