//! Writes a folded constant. "Fold constant" and Simplify both do it here.

use ir_analyzer_ir::spelling::Phrase;
use ir_analyzer_ir::{BodyId, Operation, Value};
use rustc_hash::FxHashMap;

use super::operations::location_text;
use super::{FreshNames, Notation, Site, Style, origin};

pub struct ConstantWriter<'a> {
    site: Site<'a>,
    /// Both are kept, since one operation may give any number of constants.
    notations: FxHashMap<(BodyId, Operation), Notation<'a>>,
    locations: FxHashMap<Operation, String>,
}

/// How a constant and a value that stays beside it come to have different names.
pub enum Renaming {
    /// The constant gets this name, and the uses follow.
    Uses(String),
    /// The value gets this name, and the constant takes its old one, so no use changes.
    Definition(String),
}

impl Renaming {
    pub fn new(changes_uses: bool, names: &mut FreshNames) -> Renaming {
        if changes_uses { Renaming::Uses(names.take("cst")) } else { Renaming::Definition(names.take("unused")) }
    }
}

impl<'a> ConstantWriter<'a> {
    pub fn new(site: Site<'a>) -> ConstantWriter<'a> {
        ConstantWriter { site, notations: FxHashMap::default(), locations: FxHashMap::default() }
    }

    /// The constant for a value that is [`Site::foldable`], from the operation's name on.
    pub fn operation(&mut self, value: Value) -> String {
        let Some((constant, Style::Operation(style))) = self.site.foldable(value) else {
            unreachable!("only such a value is folded to an operation")
        };
        let (body, op) = origin(self.site.body, value).expect("its style comes from that");
        let notation = self.notations.entry((body.id, op)).or_insert_with(|| Notation::of_operation(body, op));
        style.text(body.document.spelling(), body.interner(), constant, &notation.type_text(self.site.body[value].ty))
    }

    /// A whole statement, in which `operation` gives `name`. It has the location of what defines `value`.
    pub fn statement(&mut self, value: Value, name: &str, operation: &str) -> String {
        let body = self.site.body;
        let location = match body.defining_operation(value) {
            Some(op) => self.locations.entry(op).or_insert_with(|| location_text(body, op)),
            None => "",
        };
        body.document.spelling().write(Phrase::Definition { result: name, operation }) + location
    }
}
