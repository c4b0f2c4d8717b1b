//! Holds each rule against the folder, on all inputs of 4 bits.

use ir_analyzer_dialects::Computation;
use ir_analyzer_ir::Document;
use rustc_hash::FxHashMap;

use crate::bits::folds::unchanged_operand;
use crate::bits::pattern::{Pattern, low_bits};
use crate::bits::table::{Case, Question, rule};
use crate::bits::transfer::Transfer;
use crate::constant::{Int, Scalar};
use crate::fold::{Folded, Folder, Modifiers};
use crate::{Constant, Environment};

/// Stands among the changing bits of a result if it may become undefined.
const UNDEFINED: u128 = 1 << 127;

/// One operation with its result for each input. An input has the bits of all operands, those of the first lowest.
struct Subject {
    transfer: Transfer,
    widths: Vec<u32>,
    results: Vec<Option<u128>>,
}

impl Subject {
    fn new(document: &Document) -> Subject {
        assert_eq!(document.diagnostics(), []);
        let (interner, environment) = (document.interner(), Environment::default());
        let mut signatures = document.bodies().flat_map(|body| body.operations().map(move |op| body.signature(op)));
        let signature = signatures.find(|it| it.computation().is_some() && !it.operand_types.is_empty()).unwrap();
        let widths: Vec<u32> =
            signature.operand_types.iter().map(|&ty| Scalar::of(interner, ty).unwrap().width()).collect();
        let folder = Folder::of(signature, interner).unwrap();
        let evaluate = |mut input: i64| {
            let mut take = |&width: &u32| {
                let operand = Constant::from(Int::new(width, input));
                input >>= width;
                operand
            };
            let operands: Vec<Constant> = widths.iter().map(&mut take).collect();
            let known: Vec<_> = operands.iter().map(Some).collect();
            match &folder.fold(signature, interner, &known, environment)[0] {
                Folded::Constant(constant) => constant.as_int()?.to_u64().map(u128::from),
                Folded::Operand(place) => operands[*place].as_int()?.to_u64().map(u128::from),
                Folded::Unknown => None,
            }
        };
        let results = (0..1 << widths.iter().sum::<u32>()).map(evaluate).collect();
        Subject { transfer: Transfer::of(signature, interner, environment).unwrap(), widths, results }
    }

    /// Every choice of a pattern for each operand, with the inputs that fit it.
    fn choices(&self) -> Vec<(Vec<Pattern>, Vec<usize>)> {
        let (mut choices, mut start) = (vec![(Vec::new(), vec![0])], 0);
        for &width in &self.widths {
            let values = || 0..=low_bits(width);
            let all = values().flat_map(|zero| values().map(move |one| Pattern { width, zero, one }));
            // Three operands of 4 bits have half a million choices, so each is then known in full or not at all.
            let is_tried = |it: &Pattern| self.results.len() <= 512 || it.known() == 0 || it.single().is_some();
            let patterns: Vec<Pattern> = all.filter(|it| it.zero & it.one == 0 && is_tried(it)).collect();
            let extended = |(before, inputs): &(Vec<Pattern>, Vec<usize>), pattern: Pattern| {
                let admitted = values().filter(|&value| pattern.admits(value));
                let inputs = admitted.flat_map(|value| inputs.iter().map(move |low| low | (value as usize) << start));
                ([before.as_slice(), &[pattern]].concat(), inputs.collect())
            };
            choices = choices.iter().flat_map(|old| patterns.iter().map(move |&new| extended(old, new))).collect();
            start += width;
        }
        choices
    }

    /// For each input, the bits of the result that can change while the `demanded` bits of the input stay.
    fn changing(&self, demanded: usize) -> Vec<u128> {
        let mut seen = vec![(0, 0); self.results.len()];
        for (input, result) in self.results.iter().enumerate() {
            let (zeros, ones) = &mut seen[input & demanded];
            *zeros |= result.map_or(UNDEFINED, |result| !result);
            *ones |= result.unwrap_or(UNDEFINED);
        }
        (0..seen.len()).map(|input| seen[input & demanded]).map(|(zeros, ones)| zeros & ones).collect()
    }

    fn check(&self, name: &str) {
        let (mut changing, mut is_ever_known) = (FxHashMap::default(), false);
        for (index, (operands, mut inputs)) in self.choices().into_iter().enumerate() {
            inputs.retain(|&input| self.results[input].is_some());
            let known = self.transfer.known(&operands);
            let is_covered = inputs.iter().all(|&input| known.admits(self.results[input].unwrap()));
            assert!(is_covered && known.zero & known.one == 0, "{name}: {operands:?} gives {known:?}");
            is_ever_known |= known.known() != 0;

            // Each bit alone, none, and one other mask, which differs from choice to choice.
            for result in (0..known.width).map(|bit| 1 << bit).chain([0, index as u128 & known.all()]) {
                let demanded = (0..operands.len()).rev().fold(0, |higher, place| {
                    let question = Question { place, result, for_edits: false };
                    higher << self.widths[place] | self.transfer.demanded(&operands, question) as usize
                });
                let changing: &Vec<u128> = changing.entry(demanded).or_insert_with(|| self.changing(demanded));
                let holds = inputs.iter().all(|&input| changing[input] & (result | UNDEFINED) == 0);
                assert!(holds, "{name}: {operands:?} needs more than {demanded:#x} for {result:#x}");
                self.check_mask(name, &operands, &inputs, result);
            }
        }
        assert!(is_ever_known, "{name}");
    }

    /// The operand that stands for a mask must have the demanded bits, and they must be demanded of it.
    fn check_mask(&self, name: &str, operands: &[Pattern], inputs: &[usize], result: u128) {
        let Some(place) = unchanged_operand(&self.transfer, operands.iter().copied(), result) else { return };
        let start: u32 = self.widths[..place].iter().sum();
        let is_same = |&input: &usize| (self.results[input].unwrap() ^ (input >> start) as u128) & result == 0;
        let demanded = self.transfer.demanded(operands, Question { place, result, for_edits: true });
        assert!(inputs.iter().all(is_same) && result & !demanded == 0, "{name}: {operands:?} for {result:#x}");
    }
}

fn check_llvm(instructions: impl IntoIterator<Item = String>) {
    for instruction in instructions {
        let text = format!("define void @f(i4 %a, i4 %b, i4 %c, i1 %p, i2 %s) {{\n%r = {instruction}\nret void\n}}");
        Subject::new(&ir_analyzer_llvm::parse(&text)).check(&instruction);
    }
}

fn check_mlir(operations: &[&str]) {
    for operation in operations {
        let text = format!("func.func @f(%a: i4, %b: i4, %s: i2) {{\n%r = {operation}\nreturn\n}}");
        Subject::new(&ir_analyzer_mlir::parse(&text)).check(operation);
    }
}

fn check_binary(names: &[&str]) {
    check_llvm(names.iter().map(|name| format!("{name} i4 %a, %b")));
}

fn check_intrinsics(names: &[&str], arguments: &str) {
    check_llvm(names.iter().map(|name| format!("call i4 @llvm.{name}.i4({arguments})")));
}

#[test]
fn logic() {
    check_binary(&["and", "or", "or disjoint", "xor"]);
}

#[test]
fn sums_and_products() {
    check_binary(&["add", "add nsw", "add nuw", "sub", "sub nsw", "sub nuw", "mul", "mul nsw", "mul nuw"]);
}

#[test]
fn divisions() {
    check_binary(&["udiv", "udiv exact", "sdiv", "sdiv exact", "urem", "srem"]);
}

#[test]
fn shifts() {
    check_binary(&["shl", "shl nsw", "shl nuw", "shl nuw nsw", "lshr", "lshr exact", "ashr", "ashr exact"]);
    check_intrinsics(&["fshl", "fshr"], "i4 %a, i4 %b, i4 %c");
}

#[test]
fn comparisons_and_choices() {
    check_binary(&["icmp eq", "icmp ne", "icmp ult", "icmp uge", "icmp sgt", "icmp sle", "icmp samesign ult"]);
    check_intrinsics(&["umax", "umin", "smax", "smin", "uadd.sat", "usub.sat"], "i4 %a, i4 %b");
    check_llvm(["select i1 %p, i4 %a, i4 %b".to_owned()]);
}

#[test]
fn casts_and_counts() {
    check_llvm(["zext", "zext nneg", "sext"].map(|name| format!("{name} i4 %a to i6")));
    check_llvm(["trunc", "trunc nuw", "trunc nsw"].map(|name| format!("{name} i4 %a to i2")));
    check_intrinsics(&["ctpop", "bitreverse"], "i4 %a");
    check_intrinsics(&["abs", "ctlz", "cttz"], "i4 %a, i1 false");
}

#[test]
fn other_dialects() {
    check_mlir(&[
        "comb.shl bin %a, %b : i4",
        "comb.shru bin %a, %b : i4",
        "comb.shrs bin %a, %b : i4",
        "comb.and bin %s, %s, %s : i2",
        "comb.or bin %s, %s, %s : i2",
        "comb.xor bin %s, %s, %s : i2",
        "comb.add bin %s, %s, %s : i2",
        "comb.mul bin %s, %s, %s : i2",
        "comb.concat %a, %s : i4, i2",
        "comb.replicate %a : (i4) -> i8",
        "comb.extract %a from 1 : (i4) -> i2",
        "math.absi %a : i4",
        "math.ctlz %a : i4",
        "math.cttz %a : i4",
    ]);
}

/// No operation applies these to an `i4`.
#[test]
fn inversion_and_negation() {
    for (computation, added) in [(Computation::Not, 0), (Computation::Negate, 1)] {
        let (rule, compute) = (rule(computation).unwrap(), |value: u128| ((value ^ 15) + added) & 15);
        for (value, hidden) in (0..16).flat_map(|value| (0..16).map(move |hidden| (value, hidden))) {
            let operands = [Pattern::exactly(4, value).without(hidden)];
            let case = Case { operands: &operands, width: 4, modifiers: Modifiers::default(), low_bit: 0 };
            assert!((rule.known)(case).admits(compute(value)));
            for result in 0..16 {
                let demanded = (rule.demanded)(case, Question { place: 0, result, for_edits: false });
                assert_eq!((compute(value) ^ compute(value ^ (hidden & !demanded))) & result, 0);
            }
        }
    }
}
