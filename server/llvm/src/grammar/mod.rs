//! LLVM's instructions, and what is due in a half-typed line.

mod due;
mod instructions;
mod line;
mod vocabulary;

use ir_analyzer_ir::Document;
use ir_analyzer_ir::grammar::{Due, Grammar, Instruction};

use crate::Llvm;

impl Grammar for Llvm {
    fn instruction(&self, name: &str) -> Option<Instruction> {
        instructions::named(name)
    }

    fn due(&self, document: &Document, offset: u32) -> Option<Due> {
        due::at(document, offset)
    }
}
