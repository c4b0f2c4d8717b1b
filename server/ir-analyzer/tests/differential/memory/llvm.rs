//! Programs on memory in LLVM IR.

use super::writer::{Buffer, CELLS, Carried, Index, Origin, Page, Signature, Writer};

pub struct Llvm {
    page: Page,
    block: String,
    open: Vec<Construct>,
}

/// A branch or a loop that has been begun.
struct Construct {
    /// Its blocks and values have names that start with this.
    name: String,
    with_buffer: bool,
    /// What comes by the first way into its join, and from which block.
    first: Option<(Carried, String)>,
    /// Where in the text the `phi`s of a loop go.
    head: usize,
}

impl Llvm {
    fn label(&mut self, name: &str) {
        self.page.text += &format!("{}:\n", &name[1..]);
        self.block = name.to_owned();
    }

    fn cell(&mut self, buffer: &Buffer, index: &Index) -> String {
        let (name, form) = (&buffer.name, self.page.random.u8(..4));
        let operand = operand(index);
        match *index {
            Index::Constant(0) if form > 0 => name.clone(),
            Index::Constant(cell) if name.starts_with('@') && form == 0 => {
                format!("getelementptr (i8, ptr {name}, i64 {})", 4 * cell)
            }
            Index::Constant(cell) if form == 1 => {
                self.page.emit(&format!("getelementptr i8, ptr {name}, i64 {}", 4 * cell))
            }
            Index::Constant(cell) if form == 2 => {
                self.page.emit(&format!("getelementptr {{ i32, i32 }}, ptr {name}, i64 {}, i32 {}", cell / 2, cell % 2))
            }
            _ if form == 3 => self.page.emit(&format!("getelementptr [4 x i32], ptr {name}, i64 0, i64 {operand}")),
            _ => self.page.emit(&format!("getelementptr inbounds i32, ptr {name}, i64 {operand}")),
        }
    }

    /// An address and a width in bits, for an access in or about a cell.
    fn access(&mut self, buffer: &Buffer, index: &Index) -> (String, u32) {
        let cell = self.cell(buffer, index);
        let (bits, skipped) = match self.page.random.u8(..12) {
            0 => (8, self.page.random.u8(..4)),
            1 => (16, self.page.random.u8(..3)),
            2 if buffer.has_cell_after(index) => (64, 0),
            3 if buffer.has_cell_after(index) => (32, 2),
            _ => (32, 0),
        };
        (
            if skipped == 0 { cell } else { self.page.emit(&format!("getelementptr i8, ptr {cell}, i64 {skipped}")) },
            bits,
        )
    }

    fn resized(&mut self, number: &str, from: u32, to: u32) -> String {
        let cast = if from < to { "sext" } else { "trunc" };
        if from == to { number.to_owned() } else { self.page.emit(&format!("{cast} i{from} {number} to i{to}")) }
    }

    /// The `phi`s of `construct`, whose second way in is from the present block.
    fn phis(&self, construct: &Construct, second: &Carried) -> String {
        let (name, (first, source), block) = (&construct.name, construct.first.as_ref().unwrap(), &self.block);
        let phi = |result, ty, a, b| format!("  {name}.{result} = phi {ty} [ {a}, {source} ], [ {b}, {block} ]\n");
        let buffer = construct.with_buffer.then(|| phi("buffer", "ptr", &first.buffer.name, &second.buffer.name));
        phi("number", "i32", &first.number, &second.number) + &buffer.unwrap_or_default()
    }
}

fn operand(index: &Index) -> String {
    match index {
        Index::Constant(cell) => cell.to_string(),
        Index::Computed(name) | Index::Affine(name) => name.clone(),
    }
}

fn joined(name: &str) -> Carried {
    Carried { number: format!("{name}.number"), buffer: Buffer::unknown(format!("{name}.buffer")) }
}

impl Writer for Llvm {
    const PRELUDE: &str = r#"target datalayout = "e-i64:64"
declare void @printI64(i64)
declare void @printNewline()
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
"#;

    fn new(seed: u64) -> Llvm {
        let text = format!(
            "@aside{seed} = internal global ptr null
define weak i32 @opaque{seed}(i32 %x) {{
  ret i32 %x
}}
define internal i32 @swap{seed}(i32 %new) {{
  %address = load ptr, ptr @aside{seed}
  %old = load i32, ptr %address
  store i32 %new, ptr %address
  ret i32 %old
}}
"
        );
        Llvm { page: Page::new(seed, text), block: String::new(), open: Vec::new() }
    }

    fn finish(self) -> String {
        self.page.text
    }

    fn define_global(&mut self, name: &str, cells: &[i32], is_constant: bool) {
        let cells = Vec::from_iter(cells.iter().map(|cell| format!("i32 {cell}"))).join(", ");
        let linkage = if self.page.random.u8(..4) == 0 { "" } else { "internal " };
        let kind = if is_constant { "constant" } else { "global" };
        self.page.text += &format!("{name} = {linkage}{kind} [{CELLS} x i32] [{cells}]\n");
    }

    fn begin_function(&mut self, signature: &Signature) -> ([Buffer; 2], String) {
        let linkage = if signature.is_public { "" } else { "internal " };
        let promise = if signature.is_exclusive { " noalias" } else { "" };
        self.page.text += &format!("define {linkage}i32 {}(ptr{promise} %a, ptr %b, i32 %x) {{\n", signature.name);
        self.label("%entry");
        (["%a", "%b"].map(|name| Buffer::unknown(name.to_owned())), "%x".to_owned())
    }

    fn end_function(&mut self, result: &str) {
        self.page.text += &format!("  ret i32 {result}\n}}\n");
    }

    fn begin_program(&mut self) {
        self.page.text += &format!("define i64 @program{}() {{\n", self.page.seed);
        self.label("%entry");
    }

    fn root(&mut self, high: &str, low: &str) {
        let (high, low) = (self.resized(high, 32, 64), self.resized(low, 32, 64));
        let high = self.page.emit(&format!("shl i64 {high}, 32"));
        self.page.line(&format!("%root = xor i64 {high}, {low}"));
    }

    fn end_program(&mut self) {
        self.page.text += "  ret i64 %root\n}\n";
    }

    fn call(&mut self, callee: &Signature, [a, b]: &[Buffer; 2], number: &str) -> String {
        self.page.emit(&format!("call i32 {}(ptr {}, ptr {}, i32 {number})", callee.name, a.name, b.name))
    }

    fn print(&mut self, number: &str) {
        let wide = self.resized(number, 32, 64);
        self.page.line(&format!("call void @printI64(i64 {wide})"));
        self.page.line("call void @printNewline()");
    }

    fn constant(&mut self, number: i32) -> String {
        number.to_string()
    }

    fn opaque(&mut self, number: &str) -> String {
        self.page.emit(&format!("call i32 @opaque{}(i32 {number})", self.page.seed))
    }

    fn binary(&mut self, operation: &str, left: &str, right: &str) -> String {
        self.page.emit(&format!("{operation} i32 {left}, {right}"))
    }

    fn narrowed(&mut self, number: &str, bits: u32, is_signed: bool) -> String {
        let narrow = self.resized(number, 32, bits);
        self.page.emit(&format!("{} i{bits} {narrow} to i32", if is_signed { "sext" } else { "zext" }))
    }

    fn compare(&mut self, predicate: &str, left: &str, right: &str) -> String {
        self.page.emit(&format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn select(&mut self, condition: &str, left: &str, right: &str) -> String {
        self.page.emit(&format!("select i1 {condition}, i32 {left}, i32 {right}"))
    }

    fn index(&mut self, number: &str) -> Index {
        Index::Computed(self.resized(number, 32, 64))
    }

    fn allocate(&mut self, origin: Origin) -> Buffer {
        let name = match origin {
            Origin::Heap => self.page.emit(&format!("call ptr @malloc(i64 {})", 4 * CELLS)),
            _ => self.page.emit(&format!("alloca [{CELLS} x i32]")),
        };
        if origin == Origin::MarkedStack {
            self.page.line(&format!("call void @llvm.lifetime.start.p0(ptr {name})"));
        }
        Buffer::whole(name.clone(), &name, origin)
    }

    fn release(&mut self, buffer: &Buffer) {
        match buffer.origin {
            Origin::Heap => self.page.line(&format!("call void @free(ptr {})", buffer.name)),
            Origin::MarkedStack => self.page.line(&format!("call void @llvm.lifetime.end.p0(ptr {})", buffer.name)),
            Origin::Stack | Origin::Other => {}
        }
    }

    fn global(&mut self, name: &str) -> Buffer {
        Buffer::whole(name.to_owned(), name, Origin::Other)
    }

    fn view(&mut self, buffer: &Buffer, start: &Index) -> Buffer {
        Buffer { object: buffer.object.clone(), ..Buffer::unknown(self.cell(buffer, start)) }
    }

    fn select_buffer(&mut self, condition: &str, left: &Buffer, right: &Buffer) -> Buffer {
        Buffer::unknown(self.page.emit(&format!("select i1 {condition}, ptr {}, ptr {}", left.name, right.name)))
    }

    fn through_memory(&mut self, buffer: &Buffer) -> Buffer {
        let slot = self.page.emit("alloca ptr");
        self.page.line(&format!("store ptr {}, ptr {slot}", buffer.name));
        Buffer::unknown(self.page.emit(&format!("load ptr, ptr {slot}")))
    }

    fn put_aside(&mut self, buffer: &Buffer) {
        self.page.line(&format!("store ptr {}, ptr @aside{}", buffer.name, self.page.seed));
    }

    fn swap_aside(&mut self, number: &str) -> String {
        self.page.emit(&format!("call i32 @swap{}(i32 {number})", self.page.seed))
    }

    fn load(&mut self, buffer: &Buffer, index: &Index) -> String {
        let (address, bits) = self.access(buffer, index);
        let mut number = self.page.emit(&format!("load i{bits}, ptr {address}, align 1"));
        if bits == 64 {
            number = self.page.emit(&format!("lshr i64 {number}, 16"));
        }
        self.resized(&number, bits, 32)
    }

    fn store(&mut self, buffer: &Buffer, index: &Index, number: &str) {
        let (address, bits) = self.access(buffer, index);
        let number = self.resized(number, 32, bits);
        self.page.line(&format!("store i{bits} {number}, ptr {address}, align 1"));
    }

    fn store_whole(&mut self, buffer: &Buffer, index: &Index, number: &str) {
        let address = self.cell(buffer, index);
        self.page.line(&format!("store i32 {number}, ptr {address}"));
    }

    fn copy(&mut self, from: &Buffer, to: &Buffer, are_apart: bool) {
        let bytes = if self.page.random.bool() { 4 * to.cells } else { self.page.random.usize(..4 * to.cells) };
        let (kind, to, from) = (if are_apart { "memcpy" } else { "memmove" }, &to.name, &from.name);
        self.page.line(&format!("call void @llvm.{kind}.p0.p0.i64(ptr {to}, ptr {from}, i64 {bytes}, i1 false)"));
    }

    fn fill(&mut self, buffer: &Buffer, byte: u8) {
        let (name, byte, bytes) = (&buffer.name, byte as i8, 4 * buffer.cells);
        self.page.line(&format!("call void @llvm.memset.p0.i64(ptr {name}, i8 {byte}, i64 {bytes}, i1 false)"));
    }

    fn begin_branch(&mut self, condition: &str, with_buffer: bool) {
        let name = self.page.fresh();
        self.page.line(&format!("br i1 {condition}, label {name}.then, label {name}.else"));
        self.label(&format!("{name}.then"));
        self.open.push(Construct { name, with_buffer, first: None, head: 0 });
    }

    fn begin_other_side(&mut self, first: Carried) {
        let branch = self.open.last_mut().unwrap();
        branch.first = Some((first, self.block.clone()));
        let name = branch.name.clone();
        self.page.line(&format!("br label {name}.end"));
        self.label(&format!("{name}.else"));
    }

    fn end_branch(&mut self, second: Carried) -> Carried {
        let branch = self.open.pop().unwrap();
        let phis = self.phis(&branch, &second);
        self.page.line(&format!("br label {}.end", branch.name));
        self.label(&format!("{}.end", branch.name));
        self.page.text += &phis;
        joined(&branch.name)
    }

    fn begin_loop(&mut self, trips: &Index, first: Carried, with_buffer: bool) -> (Index, Carried) {
        let (name, first) = (self.page.fresh(), Some((first, self.block.clone())));
        self.page.line(&format!("br label {name}.head"));
        self.label(&format!("{name}.head"));
        self.open.push(Construct { name: name.clone(), with_buffer, first, head: self.page.text.len() });
        let goes_on = self.page.emit(&format!("icmp ult i64 {name}.counter, {}", operand(trips)));
        self.page.line(&format!("br i1 {goes_on}, label {name}.body, label {name}.end"));
        self.label(&format!("{name}.body"));
        (Index::Computed(format!("{name}.counter")), joined(&name))
    }

    fn end_loop(&mut self, next: Carried) -> Carried {
        let open = self.open.pop().unwrap();
        let (name, (_, source)) = (&open.name, open.first.as_ref().unwrap());
        let counted = self.page.emit(&format!("add i64 {name}.counter, 1"));
        let counter = format!("  {name}.counter = phi i64 [ 0, {source} ], [ {counted}, {} ]\n", self.block);
        let phis = counter + &self.phis(&open, &next);
        self.page.text.insert_str(open.head, &phis);
        self.page.line(&format!("br label {name}.head"));
        self.label(&format!("{name}.end"));
        joined(name)
    }
}
