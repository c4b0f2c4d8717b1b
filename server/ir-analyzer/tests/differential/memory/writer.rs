//! What the generator needs of a language.

use std::fmt::Write;

use fastrand::Rng;

/// Of an allocation or a global, and of any other buffer.
pub const CELLS: usize = 8;
pub const VIEW_CELLS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Stack,
    /// With lifetime markers, where the language has them.
    MarkedStack,
    Heap,
    Other,
}

#[derive(Clone)]
pub struct Buffer {
    pub name: String,
    pub cells: usize,
    pub origin: Origin,
    /// The allocation or the global that it lies in, if that is known.
    pub object: Option<String>,
    /// In cells from the start of that, if its type states it.
    pub offset: Option<usize>,
}

#[derive(Clone)]
pub enum Index {
    Constant(usize),
    Computed(String),
    /// The counter of an `affine.for`.
    Affine(String),
}

/// What a branch or a loop hands on. The buffer counts only if it was begun `with_buffer`.
#[derive(Clone)]
pub struct Carried {
    pub number: String,
    pub buffer: Buffer,
}

/// Each function takes two buffers and a number, and gives a number.
#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub is_public: bool,
    /// Whether its first argument is the only way to that memory.
    pub is_exclusive: bool,
}

/// Each method writes operations, and returns the names of their results. Operations have LLVM's names.
pub trait Writer {
    /// The declarations that all programs share.
    const PRELUDE: &str;

    fn new(seed: u64) -> Self;
    fn finish(self) -> String;
    fn define_global(&mut self, name: &str, cells: &[i32], is_constant: bool);
    fn begin_function(&mut self, signature: &Signature) -> ([Buffer; 2], String);
    fn end_function(&mut self, result: &str);
    fn begin_program(&mut self);
    fn root(&mut self, high: &str, low: &str);
    fn end_program(&mut self);
    fn call(&mut self, callee: &Signature, buffers: &[Buffer; 2], number: &str) -> String;
    fn print(&mut self, number: &str);

    fn constant(&mut self, number: i32) -> String;
    /// The same number, from a function that anyone may call.
    fn opaque(&mut self, number: &str) -> String;
    fn binary(&mut self, operation: &str, left: &str, right: &str) -> String;
    /// Truncated, and extended again.
    fn narrowed(&mut self, number: &str, bits: u32, is_signed: bool) -> String;
    fn compare(&mut self, predicate: &str, left: &str, right: &str) -> String;
    fn select(&mut self, condition: &str, left: &str, right: &str) -> String;
    fn index(&mut self, number: &str) -> Index;

    fn allocate(&mut self, origin: Origin) -> Buffer;
    fn release(&mut self, buffer: &Buffer);
    fn global(&mut self, name: &str) -> Buffer;
    fn view(&mut self, buffer: &Buffer, start: &Index) -> Buffer;
    fn select_buffer(&mut self, condition: &str, left: &Buffer, right: &Buffer) -> Buffer;
    /// Stores its address, and loads that again.
    fn through_memory(&mut self, buffer: &Buffer) -> Buffer;
    /// Keeps an address within its object in a global.
    fn put_aside(&mut self, buffer: &Buffer);
    /// Calls a function that exchanges `number` for what lies at that address.
    fn swap_aside(&mut self, number: &str) -> String;

    /// This and the next may touch a part of the cell, or the next one too.
    fn load(&mut self, buffer: &Buffer, index: &Index) -> String;
    fn store(&mut self, buffer: &Buffer, index: &Index, number: &str);
    fn store_whole(&mut self, buffer: &Buffer, index: &Index, number: &str);
    fn copy(&mut self, from: &Buffer, to: &Buffer, are_apart: bool);
    fn fill(&mut self, buffer: &Buffer, byte: u8);

    fn begin_branch(&mut self, condition: &str, with_buffer: bool);
    fn begin_other_side(&mut self, first: Carried);
    fn end_branch(&mut self, second: Carried) -> Carried;
    fn begin_loop(&mut self, trips: &Index, first: Carried, with_buffer: bool) -> (Index, Carried);
    fn end_loop(&mut self, next: Carried) -> Carried;
}

/// The text of one program.
pub struct Page {
    pub seed: u64,
    pub text: String,
    /// Picks among the ways to write one thing.
    pub random: Rng,
    names: usize,
}

impl Page {
    pub fn new(seed: u64, text: String) -> Page {
        Page { seed, text, random: Rng::with_seed(!seed), names: 0 }
    }

    pub fn line(&mut self, line: &str) {
        writeln!(self.text, "  {line}").unwrap();
    }

    pub fn fresh(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn emit(&mut self, operation: &str) -> String {
        let name = self.fresh();
        self.line(&format!("{name} = {operation}"));
        name
    }
}

impl Buffer {
    pub fn whole(name: String, object: &str, origin: Origin) -> Buffer {
        Buffer { name, cells: CELLS, origin, object: Some(object.to_owned()), offset: Some(0) }
    }

    /// It may lie anywhere.
    pub fn unknown(name: String) -> Buffer {
        Buffer { name, cells: VIEW_CELLS, origin: Origin::Other, object: None, offset: None }
    }

    /// Whether the cell after `index` is certainly one of its own.
    pub fn has_cell_after(&self, index: &Index) -> bool {
        let highest = if let Index::Constant(cell) = *index { cell } else { VIEW_CELLS - 1 };
        highest + 1 < self.cells
    }
}
