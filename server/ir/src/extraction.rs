//! What a language knows about copying some of a function into a new one, in a file of its own.
//!
//! An error is a clause for the user, which says why that cannot be done.

use ir_analyzer_syntax::Span;

use crate::spelling::Typed;
use crate::{BodyRef, Operation, Region, Value};

/// What to replace by what.
pub type Replacement = (Span, &'static str);

pub trait Extraction {
    /// The kind of function in which the code of `region` can stand on its own.
    fn function_kind<'a>(&self, body: BodyRef<'a>, region: Region) -> FunctionKind<'a>;

    /// Up to and with the brace that opens its body.
    fn function_header(&self, function: NewFunction) -> Result<String, String>;

    /// Whether control can come to the block of `op` only if that starts with `op`.
    fn opens_block(&self, _body: BodyRef, _op: Operation) -> bool {
        false
    }

    /// What makes a branch that also calls into a plain call. `None` for any other operation.
    fn unbranched(&self, _body: BodyRef, _op: Operation) -> Option<Vec<Replacement>> {
        None
    }

    /// What must change in `op` once it stands in another function.
    fn moved(&self, _body: BodyRef, _op: Operation) -> Result<Vec<Replacement>, String> {
        Ok(Vec::new())
    }

    /// Makes a file of `text`, which has all the symbols and aliases that it needs. The rest comes from the section of `source`.
    fn whole_file(&self, source: BodyRef, text: String) -> Result<String, String>;
}

#[derive(Clone, Copy)]
pub struct FunctionKind<'a> {
    pub operation: &'a str,
    /// What returns from it, as it is written there.
    pub terminator: &'a str,
    /// The function, or the like, that the code is in now.
    pub source: Option<(BodyRef<'a>, Operation)>,
    /// Where the code is now.
    pub region: Region,
    /// What it has to stand in, if a plain module will not do.
    pub holder: Option<(BodyRef<'a>, Operation)>,
}

#[derive(Clone, Copy)]
pub struct NewFunction<'a> {
    pub kind: FunctionKind<'a>,
    pub name: &'a str,
    pub body: BodyRef<'a>,
    /// Each with the value of `body` that it stands for, here and in `results`.
    pub inputs: &'a [(Value, Typed)],
    pub results: &'a [(Value, Typed)],
    /// Whether it has an operation that [opens a block](Extraction::opens_block). It may then name the symbols that the header of its
    /// source does.
    pub handles_exceptions: bool,
}
