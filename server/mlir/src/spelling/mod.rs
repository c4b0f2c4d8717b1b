//! How MLIR is written.

mod attributes;
mod functions;
mod lists;
mod names;
mod phrases;
pub(crate) mod resources;

use ir_analyzer_ir::extraction::{Extraction, FunctionKind, NewFunction};
use ir_analyzer_ir::indentation::Indentation;
use ir_analyzer_ir::spelling::{KeyedList, ListOwner, Lists, Phrase, SpelledName, Spelling};
use ir_analyzer_ir::{BodyRef, Operation, Region};
use ir_analyzer_syntax::{Namespace, Span};

use crate::Mlir;
pub(crate) use names::spell_name;

impl Spelling for Mlir {
    fn write(&self, phrase: Phrase) -> String {
        phrases::write(phrase)
    }

    fn read_name(&self, namespace: Namespace, typed: &str) -> Result<String, &'static str> {
        names::read_name(namespace, typed)
    }

    fn comment_sign(&self) -> &'static str {
        "//"
    }

    fn comments(&self, text: &str) -> Vec<Span> {
        ir_analyzer_syntax::comments(text).collect()
    }

    fn spelled_names(&self, lines: &str, namespace: Namespace, visit: &mut dyn FnMut(SpelledName)) {
        names::search(lines, namespace, visit);
    }

    fn lists(&self, body: BodyRef, owner: ListOwner) -> Option<Lists> {
        lists::find(body, owner)
    }

    fn extend_attribute(&self, body: BodyRef, function: Operation, more: KeyedList) -> Option<(Span, String)> {
        attributes::extend(body, function, more).map(|(offset, inserted)| (Span::empty_at(offset), inserted))
    }
}

impl Indentation for Mlir {}

impl Extraction for Mlir {
    fn function_kind<'a>(&self, body: BodyRef<'a>, region: Region) -> FunctionKind<'a> {
        functions::kind_around(body, region)
    }

    fn function_header(&self, function: NewFunction) -> Result<String, String> {
        Ok(functions::header(function))
    }

    fn whole_file(&self, source: BodyRef, text: String) -> Result<String, String> {
        let resources = resources::needed_by(&text, source);
        Ok(text + &resources)
    }
}
