//! Programs on memory in MLIR's `memref`, `affine`, `vector` and `scf`.

use super::writer::{Buffer, CELLS, Carried, Index, Origin, Page, Signature, VIEW_CELLS, Writer};

/// The type in which any buffer can be handed on.
const PASSED: &str = "memref<4xi32, strided<[1], offset: ?>>";

const OPERATIONS: &[(&str, &str, &str)] = &[
    ("add", "addi", ""),
    ("sub", "subi", ""),
    ("mul", "muli", ""),
    ("and", "andi", ""),
    ("or", "ori", ""),
    ("xor", "xori", ""),
    ("shl", "shli", ""),
    ("shl nuw", "shli", " overflow<nuw>"),
    ("lshr", "shrui", ""),
    ("lshr exact", "shrui", " exact"),
    ("ashr", "shrsi", ""),
];

pub struct Mlir {
    page: Page,
    open: Vec<Construct>,
}

/// A branch or a loop that has been begun.
struct Construct {
    results: Carried,
    with_buffer: bool,
    terminator: &'static str,
}

fn type_of(buffer: &Buffer) -> String {
    match (buffer.cells, buffer.offset) {
        (CELLS, _) => format!("memref<{CELLS}xi32>"),
        (_, None) => PASSED.to_owned(),
        (_, Some(0)) => format!("memref<{VIEW_CELLS}xi32, strided<[1]>>"),
        (_, Some(offset)) => format!("memref<{VIEW_CELLS}xi32, strided<[1], offset: {offset}>>"),
    }
}

/// As an `affine` access or a view takes it.
fn mixed(index: &Index) -> String {
    match index {
        Index::Constant(cell) => cell.to_string(),
        Index::Computed(name) | Index::Affine(name) => name.clone(),
    }
}

impl Mlir {
    fn operand(&mut self, index: &Index) -> String {
        match index {
            Index::Constant(cell) => self.page.emit(&format!("arith.constant {cell} : index")),
            Index::Computed(name) | Index::Affine(name) => name.clone(),
        }
    }

    fn passed(&mut self, buffer: &Buffer) -> String {
        let view = if buffer.cells == CELLS { self.view(buffer, &Index::Constant(0)) } else { buffer.clone() };
        match view.offset {
            None => view.name,
            Some(_) => self.page.emit(&format!("memref.cast {} : {} to {PASSED}", view.name, type_of(&view))),
        }
    }

    /// The dialect of an access to one cell, and the text that names that. It may go through a cast or a change of shape.
    fn cell(&mut self, buffer: &Buffer, index: &Index) -> (&'static str, String) {
        let (name, ty) = (&buffer.name, type_of(buffer));
        match (self.page.random.u8(..6), index) {
            (0, _) if buffer.cells == CELLS => {
                let cast = self.page.emit(&format!("memref.cast {name} : {ty} to memref<?xi32>"));
                ("memref", format!("{cast}[{}] : memref<?xi32>", self.operand(index)))
            }
            (1, &Index::Constant(cell)) if buffer.cells == CELLS => {
                let shape = "output_shape [2, 4]";
                let rows =
                    self.page.emit(&format!("memref.expand_shape {name} [[0, 1]] {shape} : {ty} into memref<2x4xi32>"));
                ("affine", format!("{rows}[{}, {}] : memref<2x4xi32>", cell / 4, cell % 4))
            }
            (1, Index::Affine(counter)) if buffer.cells == CELLS => ("affine", format!("{name}[{counter} + 1] : {ty}")),
            (2 | 3, Index::Constant(_) | Index::Affine(_)) => ("affine", format!("{name}[{}] : {ty}", mixed(index))),
            _ => ("memref", format!("{name}[{}] : {ty}", self.operand(index))),
        }
    }

    fn load_row(&mut self, buffer: &Buffer, index: &Index, cells: usize) -> String {
        let (name, index, ty) = (&buffer.name, self.operand(index), type_of(buffer));
        if self.page.random.bool() {
            return self.page.emit(&format!("vector.load {name}[{index}] : {ty}, vector<{cells}xi32>"));
        }
        let padding = self.constant(0);
        let read = format!("vector.transfer_read {name}[{index}], {padding} {{in_bounds = [true]}}");
        self.page.emit(&format!("{read} : {ty}, vector<{cells}xi32>"))
    }

    fn store_row(&mut self, buffer: &Buffer, index: &Index, cells: usize, row: &str) {
        let (name, index, ty, vector) =
            (&buffer.name, self.operand(index), type_of(buffer), format!("vector<{cells}xi32>"));
        let line = match self.page.random.bool() {
            true => format!("vector.store {row}, {name}[{index}] : {ty}, {vector}"),
            false => format!("vector.transfer_write {row}, {name}[{index}] {{in_bounds = [true]}} : {vector}, {ty}"),
        };
        self.page.line(&line);
    }

    /// Notes that a region operation begins, and returns the names and the types of its results.
    fn begin(&mut self, with_buffer: bool, terminator: &'static str) -> (String, String) {
        let results = self.fresh_carried();
        let (number, buffer) = (results.number.clone(), results.buffer.name.clone());
        self.open.push(Construct { results, with_buffer, terminator });
        if with_buffer { (format!("{number}, {buffer}"), format!("i32, {PASSED}")) } else { (number, "i32".to_owned()) }
    }

    fn fresh_carried(&mut self) -> Carried {
        Carried { number: self.page.fresh(), buffer: Buffer::unknown(self.page.fresh()) }
    }

    fn hand_back(&mut self, Carried { number, buffer }: Carried) {
        let &Construct { with_buffer, terminator, .. } = self.open.last().unwrap();
        let values = match with_buffer {
            true => format!("{number}, {} : i32, {PASSED}", self.passed(&buffer)),
            false => format!("{number} : i32"),
        };
        self.page.line(&format!("{terminator} {values}"));
    }
}

impl Writer for Mlir {
    const PRELUDE: &str = "func.func private @printI64(i64)\nfunc.func private @printNewline()\n";

    fn new(seed: u64) -> Mlir {
        let text = format!(
            r#"memref.global "private" @aside{seed} : memref<i64> = dense<0>
func.func @opaque{seed}(%x: i32) -> i32 {{
  return %x : i32
}}
func.func private @swap{seed}(%new: i32) -> i32 {{
  %aside = memref.get_global @aside{seed} : memref<i64>
  %number = memref.load %aside[] : memref<i64>
  %address = llvm.inttoptr %number : i64 to !llvm.ptr
  %old = llvm.load %address : !llvm.ptr -> i32
  llvm.store %new, %address : i32, !llvm.ptr
  return %old : i32
}}
"#
        );
        Mlir { page: Page::new(seed, text), open: Vec::new() }
    }

    fn finish(self) -> String {
        self.page.text
    }

    fn define_global(&mut self, name: &str, cells: &[i32], is_constant: bool) {
        let visibility = if self.page.random.u8(..4) == 0 { "" } else { "\"private\" " };
        let kind = if is_constant { "constant " } else { "" };
        self.page.text += &format!("memref.global {visibility}{kind}{name} : memref<{CELLS}xi32> = dense<{cells:?}>\n");
    }

    fn begin_function(&mut self, signature: &Signature) -> ([Buffer; 2], String) {
        let (visibility, name) = (if signature.is_public { "" } else { "private " }, &signature.name);
        self.page.text += &format!("func.func {visibility}{name}(%a: {PASSED}, %b: {PASSED}, %x: i32) -> i32 {{\n");
        (["%a", "%b"].map(|name| Buffer::unknown(name.to_owned())), "%x".to_owned())
    }

    fn end_function(&mut self, result: &str) {
        self.page.text += &format!("  return {result} : i32\n}}\n");
    }

    fn begin_program(&mut self) {
        self.page.text += &format!("func.func @program{}() -> i64 {{\n", self.page.seed);
    }

    fn root(&mut self, high: &str, low: &str) {
        let [high, low] = [high, low].map(|half| self.page.emit(&format!("arith.extsi {half} : i32 to i64")));
        let amount = self.page.emit("arith.constant 32 : i64");
        let high = self.page.emit(&format!("arith.shli {high}, {amount} : i64"));
        self.page.line(&format!("%root = arith.xori {high}, {low} : i64"));
    }

    fn end_program(&mut self) {
        self.page.text += "  return %root : i64\n}\n";
    }

    fn call(&mut self, callee: &Signature, [a, b]: &[Buffer; 2], number: &str) -> String {
        let (a, b) = (self.passed(a), self.passed(b));
        self.page.emit(&format!("func.call {}({a}, {b}, {number}) : ({PASSED}, {PASSED}, i32) -> i32", callee.name))
    }

    fn print(&mut self, number: &str) {
        let wide = self.page.emit(&format!("arith.extsi {number} : i32 to i64"));
        self.page.line(&format!("func.call @printI64({wide}) : (i64) -> ()"));
        self.page.line("func.call @printNewline() : () -> ()");
    }

    fn constant(&mut self, number: i32) -> String {
        self.page.emit(&format!("arith.constant {number} : i32"))
    }

    fn opaque(&mut self, number: &str) -> String {
        self.page.emit(&format!("func.call @opaque{}({number}) : (i32) -> i32", self.page.seed))
    }

    fn binary(&mut self, operation: &str, left: &str, right: &str) -> String {
        let (_, name, flags) = OPERATIONS.iter().find(|row| row.0 == operation).unwrap();
        self.page.emit(&format!("arith.{name} {left}, {right}{flags} : i32"))
    }

    fn narrowed(&mut self, number: &str, bits: u32, is_signed: bool) -> String {
        let narrow = self.page.emit(&format!("arith.trunci {number} : i32 to i{bits}"));
        self.page.emit(&format!("arith.{} {narrow} : i{bits} to i32", if is_signed { "extsi" } else { "extui" }))
    }

    fn compare(&mut self, predicate: &str, left: &str, right: &str) -> String {
        self.page.emit(&format!("arith.cmpi {predicate}, {left}, {right} : i32"))
    }

    fn select(&mut self, condition: &str, left: &str, right: &str) -> String {
        self.page.emit(&format!("arith.select {condition}, {left}, {right} : i32"))
    }

    fn index(&mut self, number: &str) -> Index {
        Index::Computed(self.page.emit(&format!("arith.index_cast {number} : i32 to index")))
    }

    fn allocate(&mut self, origin: Origin) -> Buffer {
        let operation = if origin == Origin::Heap { "alloc" } else { "alloca" };
        let name = self.page.emit(&format!("memref.{operation}() : memref<{CELLS}xi32>"));
        Buffer::whole(name.clone(), &name, origin)
    }

    fn release(&mut self, buffer: &Buffer) {
        if buffer.origin == Origin::Heap {
            self.page.line(&format!("memref.dealloc {} : {}", buffer.name, type_of(buffer)));
        }
    }

    fn global(&mut self, name: &str) -> Buffer {
        Buffer::whole(self.page.emit(&format!("memref.get_global {name} : memref<{CELLS}xi32>")), name, Origin::Other)
    }

    fn view(&mut self, buffer: &Buffer, start: &Index) -> Buffer {
        let offset = if let Index::Constant(cell) = *start { buffer.offset.map(|offset| offset + cell) } else { None };
        let view = Buffer { object: buffer.object.clone(), offset, ..Buffer::unknown(self.page.fresh()) };
        let (source, start, types) = (&buffer.name, mixed(start), format!("{} to {}", type_of(buffer), type_of(&view)));
        let operation = if buffer.cells == CELLS && self.page.random.u8(..4) == 0 {
            format!("memref.reinterpret_cast {source} to offset: [{start}], sizes: [{VIEW_CELLS}], strides: [1]")
        } else {
            format!("memref.subview {source}[{start}] [{VIEW_CELLS}] [1]")
        };
        self.page.line(&format!("{} = {operation} : {types}", view.name));
        view
    }

    fn select_buffer(&mut self, condition: &str, left: &Buffer, right: &Buffer) -> Buffer {
        let (left, right) = (self.passed(left), self.passed(right));
        Buffer::unknown(self.page.emit(&format!("arith.select {condition}, {left}, {right} : {PASSED}")))
    }

    fn through_memory(&mut self, buffer: &Buffer) -> Buffer {
        let (passed, slot) = (self.passed(buffer), self.page.emit(&format!("memref.alloca() : memref<{PASSED}>")));
        self.page.line(&format!("memref.store {passed}, {slot}[] : memref<{PASSED}>"));
        Buffer::unknown(self.page.emit(&format!("memref.load {slot}[] : memref<{PASSED}>")))
    }

    fn put_aside(&mut self, buffer: &Buffer) {
        let (name, ty) = (&buffer.name, type_of(buffer));
        let address = self.page.emit(&format!("memref.extract_aligned_pointer_as_index {name} : {ty} -> index"));
        let number = self.page.emit(&format!("arith.index_cast {address} : index to i64"));
        let aside = self.page.emit(&format!("memref.get_global @aside{} : memref<i64>", self.page.seed));
        self.page.line(&format!("memref.store {number}, {aside}[] : memref<i64>"));
    }

    fn swap_aside(&mut self, number: &str) -> String {
        self.page.emit(&format!("func.call @swap{}({number}) : (i32) -> i32", self.page.seed))
    }

    fn load(&mut self, buffer: &Buffer, index: &Index) -> String {
        if buffer.has_cell_after(index) && self.page.random.u8(..6) == 0 {
            let (row, lane) = (self.load_row(buffer, index, 2), self.page.random.u8(..2));
            return self.page.emit(&format!("vector.extract {row}[{lane}] : i32 from vector<2xi32>"));
        }
        let (dialect, cell) = self.cell(buffer, index);
        self.page.emit(&format!("{dialect}.load {cell}"))
    }

    fn store(&mut self, buffer: &Buffer, index: &Index, number: &str) {
        if buffer.has_cell_after(index) && self.page.random.u8(..6) == 0 {
            let row = self.page.emit(&format!("vector.broadcast {number} : i32 to vector<2xi32>"));
            return self.store_row(buffer, index, 2, &row);
        }
        self.store_whole(buffer, index, number);
    }

    fn store_whole(&mut self, buffer: &Buffer, index: &Index, number: &str) {
        let (dialect, cell) = self.cell(buffer, index);
        self.page.line(&format!("{dialect}.store {number}, {cell}"));
    }

    fn copy(&mut self, from: &Buffer, to: &Buffer, are_apart: bool) {
        if are_apart {
            return self.page.line(&format!(
                "memref.copy {}, {} : {} to {}",
                from.name,
                to.name,
                type_of(from),
                type_of(to)
            ));
        }
        let row = self.load_row(from, &Index::Constant(0), from.cells);
        self.store_row(to, &Index::Constant(0), to.cells, &row);
    }

    fn fill(&mut self, buffer: &Buffer, byte: u8) {
        if self.page.random.bool() {
            let number = self.constant(byte.into());
            return self.page.line(&format!(
                "linalg.fill ins({number} : i32) outs({} : {})",
                buffer.name,
                type_of(buffer)
            ));
        }
        let row = self.page.emit(&format!("arith.constant dense<{byte}> : vector<{}xi32>", buffer.cells));
        self.store_row(buffer, &Index::Constant(0), buffer.cells, &row);
    }

    fn begin_branch(&mut self, condition: &str, with_buffer: bool) {
        let (results, types) = self.begin(with_buffer, "scf.yield");
        self.page.line(&format!("{results} = scf.if {condition} -> ({types}) {{"));
    }

    fn begin_other_side(&mut self, first: Carried) {
        self.hand_back(first);
        self.page.line("} else {");
    }

    fn end_branch(&mut self, second: Carried) -> Carried {
        self.hand_back(second);
        self.page.line("}");
        self.open.pop().unwrap().results
    }

    fn begin_loop(&mut self, trips: &Index, first: Carried, with_buffer: bool) -> (Index, Carried) {
        let (counter, carried) = (self.page.fresh(), self.fresh_carried());
        let mut arguments = format!("{} = {}", carried.number, first.number);
        if with_buffer {
            arguments += &format!(", {} = {}", carried.buffer.name, self.passed(&first.buffer));
        }
        let (header, terminator, counter) = match trips {
            Index::Constant(trips) if self.page.random.bool() => {
                (format!("affine.for {counter} = 0 to {trips}"), "affine.yield", Index::Affine(counter))
            }
            _ => {
                let [from, to, step] = [&Index::Constant(0), trips, &Index::Constant(1)].map(|it| self.operand(it));
                (format!("scf.for {counter} = {from} to {to} step {step}"), "scf.yield", Index::Computed(counter))
            }
        };
        let (results, types) = self.begin(with_buffer, terminator);
        self.page.line(&format!("{results} = {header} iter_args({arguments}) -> ({types}) {{"));
        (counter, carried)
    }

    fn end_loop(&mut self, next: Carried) -> Carried {
        self.end_branch(next)
    }
}
