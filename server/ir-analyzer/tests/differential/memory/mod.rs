//! Writes a random program that works on memory, in either language. It ends, and has no undefined behaviour and no poison.
//!
//! Numbers are `i32`, and a buffer is a row of them. Invariant: every cell of a buffer in scope has been written, a buffer has at
//! least [`VIEW_CELLS`] cells, and a computed index is less than that.

mod llvm;
mod mlir;
mod writer;

use fastrand::Rng;

pub use self::llvm::Llvm;
pub use self::mlir::Mlir;
pub use self::writer::Writer;
use self::writer::{Buffer, CELLS, Carried, Index, Origin, Signature, VIEW_CELLS};

const MAX_DEPTH: usize = 2;
const CONSTANTS: &[i32] = &[0, 1, 2, 3, 7, 8, 15, 240, 255, 256, 0xff00, 0x0101_0101, -1, -16, i32::MIN, i32::MAX];

/// What the statements of a function may do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Freedom {
    Computes,
    Reads,
    Writes,
    Prints,
}

#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<String>,
    indices: Vec<Index>,
    buffers: Vec<Buffer>,
}

struct Generator<W> {
    writer: W,
    random: Rng,
    scope: Scope,
    depth: usize,
    freedom: Freedom,
    /// Those of the innermost region, which releases them at its end.
    allocated: Vec<Buffer>,
    /// Each with whether anything may write it.
    globals: Vec<(String, bool)>,
    callees: Vec<(Signature, Freedom)>,
    /// Where the last accesses went. Going there again is what makes stores reach loads, and hide each other.
    recent: Vec<(Buffer, Index)>,
}

/// The program is `@program<seed>() -> i64`, which returns `%root`. It shares no definition with another.
pub fn generate<W: Writer>(seed: u64) -> String {
    let mut generator = Generator {
        writer: W::new(seed),
        random: Rng::with_seed(seed),
        scope: Scope::default(),
        depth: 0,
        freedom: Freedom::Prints,
        allocated: Vec::new(),
        globals: Vec::new(),
        callees: Vec::new(),
        recent: Vec::new(),
    };
    for number in 0..generator.random.usize(1..4) {
        let (name, is_written) = (format!("@global{seed}_{number}"), generator.random.u8(..3) > 0);
        let cells = [(); CELLS].map(|()| generator.literal());
        generator.writer.define_global(&name, &cells, !is_written && generator.random.bool());
        generator.globals.push((name, is_written));
    }
    for number in 0..generator.random.usize(1..5) {
        generator.helper(format!("@helper{seed}_{number}"));
    }
    generator.program();
    generator.writer.finish()
}

impl<W: Writer> Generator<W> {
    fn program(&mut self) {
        (self.scope, self.recent, self.freedom) = (Scope::default(), Vec::new(), Freedom::Prints);
        self.writer.begin_program();
        self.allocate();
        self.allocate();
        self.statements(24);
        let (high, low) = (self.load(), self.load());
        let other = self.number();
        let low = self.writer.binary("xor", &low, &other);
        self.writer.root(&high, &low);
        self.release();
        self.writer.end_program();
    }

    fn helper(&mut self, name: String) {
        let freedom =
            self.pick(&[Freedom::Computes, Freedom::Reads, Freedom::Writes, Freedom::Writes, Freedom::Prints]);
        let signature = Signature { name, is_public: self.random.u8(..4) == 0, is_exclusive: self.random.u8(..3) == 0 };
        let (buffers, number) = self.writer.begin_function(&signature);
        self.scope = Scope { numbers: vec![number], indices: Vec::new(), buffers: buffers.into() };
        (self.recent, self.freedom) = (Vec::new(), freedom);
        self.statements(8);
        let result = self.number();
        self.release();
        self.writer.end_function(&result);
        self.callees.push((signature, freedom));
    }

    fn statements(&mut self, most: usize) {
        for _ in 0..self.random.usize(most / 2..=most) {
            let (reads, writes) = (self.freedom >= Freedom::Reads, self.freedom >= Freedom::Writes);
            match self.random.u8(..32) {
                0 | 1 if self.depth < MAX_DEPTH => self.branch(),
                2 | 3 if self.depth < MAX_DEPTH => self.repeat(),
                4..=6 => self.call(),
                7..=9 => self.derive_buffer(),
                10..=14 if reads => _ = self.load(),
                15..=20 if writes => self.store(),
                21 if writes => self.allocate(),
                22 if writes => self.copy(),
                23 if writes => self.fill(),
                24 if writes && self.random.bool() => self.escape(),
                25..=27 if self.freedom == Freedom::Prints => {
                    let number = if self.random.bool() { self.load() } else { self.number() };
                    self.writer.print(&number);
                }
                _ => self.compute(),
            }
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn literal(&mut self) -> i32 {
        if self.random.bool() { self.pick(CONSTANTS) } else { self.random.i32(..) }
    }

    /// Mostly a recent one.
    fn number(&mut self) -> String {
        if self.scope.numbers.is_empty() || self.random.u8(..4) == 0 {
            let literal = self.literal();
            let constant = self.writer.constant(literal);
            return if self.random.u8(..3) == 0 { self.writer.opaque(&constant) } else { constant };
        }
        let recent = self.scope.numbers.iter().rev().take(5).cloned().collect::<Vec<_>>();
        self.pick(&recent)
    }

    fn with_constant(&mut self, operation: &str, number: &str, constant: i32) -> String {
        let constant = self.writer.constant(constant);
        self.writer.binary(operation, number, &constant)
    }

    fn compute(&mut self) {
        let (number, mask, amount) = (self.number(), self.pick(CONSTANTS), self.random.i32(..).rem_euclid(32));
        let result = match self.random.u8(..9) {
            0 | 1 => {
                let operation = self.pick(&["and", "and", "or", "xor"]);
                self.with_constant(operation, &number, mask)
            }
            2 => {
                let operation = self.pick(&["shl", "lshr", "ashr"]);
                self.with_constant(operation, &number, amount)
            }
            3 => {
                // The mask is all that keeps the shift from giving poison.
                let (operation, mask) =
                    self.pick(&[("shl nuw", u32::MAX >> amount), ("lshr exact", u32::MAX << amount)]);
                let masked = self.with_constant("and", &number, mask as i32);
                self.with_constant(operation, &masked, amount)
            }
            4 => {
                let (operation, amount) = (self.pick(&["shl", "lshr", "ashr"]), self.number());
                let amount = self.with_constant("and", &amount, 31);
                self.writer.binary(operation, &number, &amount)
            }
            5 => {
                let bits = self.pick(&[1, 8, 16]);
                self.writer.narrowed(&number, bits, self.random.bool())
            }
            6 => {
                let (condition, other) = (self.condition(), self.number());
                self.writer.select(&condition, &number, &other)
            }
            _ => {
                let (operation, other) = (self.pick(&["add", "sub", "mul", "and", "or", "xor"]), self.number());
                self.writer.binary(operation, &number, &other)
            }
        };
        self.scope.numbers.push(result);
    }

    fn condition(&mut self) -> String {
        let (mut left, right) = (self.number(), self.number());
        if self.random.bool() {
            let mask = self.pick(CONSTANTS);
            left = self.with_constant("and", &left, mask);
        }
        let predicate = self.pick(&["eq", "ne", "slt", "sge", "ult", "ugt"]);
        self.writer.compare(predicate, &left, &right)
    }

    /// If it is a constant, it is less than `limit`.
    fn index(&mut self, limit: usize) -> Index {
        match self.random.u8(..6) {
            0 | 1 if !self.scope.indices.is_empty() => self.pick(&self.scope.indices.clone()),
            2 => {
                let number = self.number();
                let masked = self.with_constant("and", &number, VIEW_CELLS as i32 - 1);
                let index = self.writer.index(&masked);
                self.scope.indices.push(index.clone());
                index
            }
            _ => Index::Constant(self.random.usize(..limit)),
        }
    }

    fn buffer(&mut self) -> Buffer {
        self.pick(&self.scope.buffers.clone())
    }

    fn cell(&mut self) -> (Buffer, Index) {
        if !self.recent.is_empty() && self.random.bool() {
            let recent = self.recent.iter().rev().take(3).cloned().collect::<Vec<_>>();
            return self.pick(&recent);
        }
        let buffer = self.buffer();
        let index = self.index(buffer.cells);
        self.recent.push((buffer.clone(), index.clone()));
        (buffer, index)
    }

    fn load(&mut self) -> String {
        let (buffer, index) = if self.random.u8(..8) == 0 {
            let (name, _) = self.pick(&self.globals.clone());
            (self.writer.global(&name), self.index(CELLS))
        } else {
            self.cell()
        };
        let number = self.writer.load(&buffer, &index);
        self.scope.numbers.push(number.clone());
        number
    }

    fn store(&mut self) {
        let ((buffer, index), number) = (self.cell(), self.number());
        self.writer.store(&buffer, &index, &number);
    }

    fn allocate(&mut self) {
        let origin = self.pick(&[Origin::Stack, Origin::MarkedStack, Origin::Heap]);
        let buffer = self.writer.allocate(origin);
        if self.random.bool() {
            self.writer.fill(&buffer, self.random.u8(..3));
        } else {
            for cell in 0..CELLS {
                let number = self.number();
                self.writer.store_whole(&buffer, &Index::Constant(cell), &number);
            }
        }
        self.allocated.push(buffer.clone());
        self.scope.buffers.push(buffer);
    }

    fn release(&mut self) {
        std::mem::take(&mut self.allocated).iter().for_each(|buffer| self.writer.release(buffer));
    }

    fn derive_buffer(&mut self) {
        let (buffer, other) = (self.buffer(), self.buffer());
        let derived = match self.random.u8(..8) {
            0 => {
                let condition = self.condition();
                self.writer.select_buffer(&condition, &buffer, &other)
            }
            1 if self.freedom >= Freedom::Writes => self.writer.through_memory(&buffer),
            2 | 3 if let (name, true) = self.pick(&self.globals.clone()) => self.writer.global(&name),
            _ => self.view(&buffer),
        };
        self.scope.buffers.push(derived);
    }

    fn view(&mut self, buffer: &Buffer) -> Buffer {
        let start = if buffer.cells == CELLS { self.index(CELLS - VIEW_CELLS + 1) } else { Index::Constant(0) };
        self.writer.view(buffer, &start)
    }

    fn copy(&mut self) {
        let (mut from, mut to) = (self.buffer(), self.buffer());
        if from.cells != to.cells || self.random.bool() {
            (from, to) = (self.view(&from), self.view(&to));
        }
        let are_apart = from.object.is_some() && to.object.is_some() && from.object != to.object;
        self.writer.copy(&from, &to, are_apart);
    }

    fn fill(&mut self) {
        let buffer = self.buffer();
        let buffer = if self.random.bool() { self.view(&buffer) } else { buffer };
        self.writer.fill(&buffer, self.random.u8(..));
    }

    /// A call that is not given the buffer reads and writes it, through an address that was put aside.
    fn escape(&mut self) {
        let (buffer, first) = (self.buffer(), Index::Constant(0));
        self.writer.put_aside(&buffer);
        self.recent.push((buffer, first));
        self.store();
        let number = self.number();
        let found = self.writer.swap_aside(&number);
        self.scope.numbers.push(found);
        self.load();
    }

    fn call(&mut self) {
        let allowed = Vec::from_iter(self.callees.iter().filter(|(_, freedom)| *freedom <= self.freedom).cloned());
        let Some((callee, _)) = self.random.choice(allowed) else { return };
        let second = self.buffer();
        let first = if callee.is_exclusive {
            // Nothing else can lead to a new one.
            self.allocate();
            self.scope.buffers.last().unwrap().clone()
        } else if self.random.bool() {
            second.clone()
        } else {
            self.buffer()
        };
        let (buffers, number) = ([first, second].map(|buffer| self.view(&buffer)), self.number());
        let result = self.writer.call(&callee, &buffers, &number);
        if self.random.u8(..3) > 0 {
            self.scope.numbers.push(result);
        }
    }

    /// `enter` adds the region's own values. What it hands back outlives it.
    fn region(&mut self, enter: impl FnOnce(&mut Self)) -> Carried {
        let (scope, recent, allocated) = (self.scope.clone(), self.recent.clone(), std::mem::take(&mut self.allocated));
        self.depth += 1;
        enter(self);
        let buffer = self.buffer();
        self.statements(6);
        let number = self.number();
        self.release();
        self.depth -= 1;
        (self.scope, self.recent, self.allocated) = (scope, recent, allocated);
        Carried { number, buffer }
    }

    /// To be carried is to escape, so most regions carry no buffer.
    fn take(&mut self, carried: Carried, with_buffer: bool) {
        self.scope.numbers.push(carried.number);
        self.scope.buffers.extend(with_buffer.then_some(carried.buffer));
    }

    fn branch(&mut self) {
        let (condition, with_buffer) = (self.condition(), self.random.u8(..4) == 0);
        self.writer.begin_branch(&condition, with_buffer);
        let first = self.region(|_| {});
        self.writer.begin_other_side(first);
        let second = self.region(|_| {});
        let joined = self.writer.end_branch(second);
        self.take(joined, with_buffer);
    }

    fn repeat(&mut self) {
        let (trips, with_buffer) = (self.index(VIEW_CELLS + 1), self.random.u8(..4) == 0);
        let first = Carried { number: self.number(), buffer: self.buffer() };
        let (counter, carried) = self.writer.begin_loop(&trips, first, with_buffer);
        let next = self.region(|generator| {
            generator.scope.indices.extend([counter.clone(), counter]);
            generator.take(carried, with_buffer);
        });
        let last = self.writer.end_loop(next);
        self.take(last, with_buffer);
    }
}
