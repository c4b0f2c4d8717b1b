//! Checks each integer row on every input of up to four bits, against arithmetic on unbounded numbers.

use ir_analyzer_syntax::Interner;

use super::signature;
use crate::constant::{Constant, Int};
use crate::fold::{Folded, Folder};

/// An operand, read as signed and as unsigned.
#[derive(Clone, Copy, Debug)]
struct Input {
    s: i64,
    u: i64,
    width: u32,
}

/// The result before it wraps, or `None` for poison and undefined behaviour.
type Plain = fn(Input, Input) -> Option<i64>;

const NSW: &str = "overflowFlags = #arith.overflow<nsw>";
const NUW: &str = "overflowFlags = #arith.overflow<nuw>";

/// Names, attributes and meaning.
const BINARY: &[(&str, &str, Plain)] = &[
    ("arith.addi llvm.add comb.add", "", |a, b| Some(a.s + b.s)),
    ("arith.addi llvm.add", NSW, |a, b| a.signed(a.s + b.s)),
    ("arith.addi llvm.add", NUW, |a, b| a.unsigned(a.u + b.u)),
    ("arith.subi llvm.sub comb.sub stablehlo.subtract", "", |a, b| Some(a.s - b.s)),
    ("arith.subi llvm.sub", NSW, |a, b| a.signed(a.s - b.s)),
    ("arith.subi llvm.sub", NUW, |a, b| a.unsigned(a.u - b.u)),
    ("arith.muli llvm.mul comb.mul stablehlo.multiply", "", |a, b| Some(a.s * b.s)),
    ("arith.muli llvm.mul", NSW, |a, b| a.signed(a.s * b.s)),
    ("arith.muli llvm.mul", NUW, |a, b| a.unsigned(a.u * b.u)),
    ("arith.divui llvm.udiv index.divu comb.divu", "", |a, b| a.u.checked_div(b.u)),
    ("arith.divui", "isExact", |a, b| a.u.checked_div(b.u).filter(|q| q * b.u == a.u)),
    ("arith.divsi llvm.sdiv index.divs comb.divs", "", |a, b| a.signed(a.s.checked_div(b.s)?)),
    ("arith.divsi", "isExact", |a, b| a.signed(a.s.checked_div(b.s)?).filter(|q| q * b.s == a.s)),
    ("arith.ceildivui index.ceildivu", "", |a, b| Some(ratio(a.u, b.u)?.ceil() as i64)),
    ("arith.ceildivsi index.ceildivs", "", |a, b| a.signed(ratio(a.s, b.s)?.ceil() as i64)),
    ("arith.floordivsi index.floordivs", "", |a, b| a.signed(ratio(a.s, b.s)?.floor() as i64)),
    ("arith.remui llvm.urem index.remu comb.modu", "", |a, b| a.u.checked_rem(b.u)),
    ("arith.remsi llvm.srem index.rems comb.mods", "", |a, b| a.signed(a.s.checked_div(b.s)?).map(|_| a.s % b.s)),
    ("arith.andi llvm.and index.and comb.and stablehlo.and", "", |a, b| Some(a.u & b.u)),
    ("arith.ori llvm.or index.or comb.or stablehlo.or", "", |a, b| Some(a.u | b.u)),
    ("llvm.or", "isDisjoint", |a, b| (a.u & b.u == 0).then_some(a.u | b.u)),
    ("arith.xori llvm.xor index.xor comb.xor stablehlo.xor", "", |a, b| Some(a.u ^ b.u)),
    ("arith.shli llvm.shl index.shl stablehlo.shift_left", "", |a, b| Some(a.u << b.amount()?)),
    ("arith.shli", NSW, |a, b| a.signed(a.s << b.amount()?)),
    ("arith.shli", NUW, |a, b| a.unsigned(a.u << b.amount()?)),
    ("arith.shrui llvm.lshr index.shru stablehlo.shift_right_logical", "", |a, b| Some(a.u >> b.amount()?)),
    ("arith.shrui", "isExact", |a, b| Some(a.u >> b.amount()?).filter(|x| x << b.u == a.u)),
    ("arith.shrsi llvm.ashr index.shrs stablehlo.shift_right_arithmetic", "", |a, b| Some(a.s >> b.amount()?)),
    ("arith.shrsi", "isExact", |a, b| Some(a.s >> b.amount()?).filter(|x| x << b.u == a.s)),
    ("arith.maxsi index.maxs llvm.intr.smax", "", |a, b| Some(a.s.max(b.s))),
    ("arith.minsi index.mins llvm.intr.smin", "", |a, b| Some(a.s.min(b.s))),
    ("arith.maxui index.maxu llvm.intr.umax", "", |a, b| Some(a.u.max(b.u))),
    ("arith.minui index.minu llvm.intr.umin", "", |a, b| Some(a.u.min(b.u))),
    ("llvm.intr.sadd.sat", "", |a, b| Some((a.s + b.s).clamp(-1 << (a.width - 1), !(-1 << (a.width - 1))))),
    ("llvm.intr.ssub.sat", "", |a, b| Some((a.s - b.s).clamp(-1 << (a.width - 1), !(-1 << (a.width - 1))))),
    ("llvm.intr.uadd.sat", "", |a, b| Some((a.u + b.u).min(!(-1 << a.width)))),
    ("llvm.intr.usub.sat", "", |a, b| Some((a.u - b.u).max(0))),
    ("llvm.intr.scmp", "", |a, b| Some((a.s - b.s).signum())),
    ("llvm.intr.ucmp", "", |a, b| Some((a.u - b.u).signum())),
    ("index.add", "", |a, b| Some(a.s + b.s)),
    ("index.sub", "", |a, b| Some(a.s - b.s)),
    ("index.mul", "", |a, b| Some(a.s * b.s)),
    ("comb.shl", "", |a, b| Some(a.u << b.u)),
    ("comb.shru", "", |a, b| Some(a.u >> b.u)),
    ("comb.shrs", "", |a, b| Some(a.s >> b.u)),
    ("stablehlo.add", "", |a, b| Some(if a.width == 1 { a.u | b.u } else { a.s + b.s })),
    ("math.ipowi", "", |a, b| (a.s != 0 || b.s >= 0).then(|| (a.s as f64).powi(b.s as i32) as i64)),
];

const COMPARISONS: &[(&str, Plain)] = &[
    ("eq", |a, b| Some((a.u == b.u).into())),
    ("ne", |a, b| Some((a.u != b.u).into())),
    ("slt", |a, b| Some((a.s < b.s).into())),
    ("sle", |a, b| Some((a.s <= b.s).into())),
    ("sgt", |a, b| Some((a.s > b.s).into())),
    ("sge", |a, b| Some((a.s >= b.s).into())),
    ("ult", |a, b| Some((a.u < b.u).into())),
    ("ule", |a, b| Some((a.u <= b.u).into())),
    ("ugt", |a, b| Some((a.u > b.u).into())),
    ("uge", |a, b| Some((a.u >= b.u).into())),
];

/// The second input is a value of the result's type.
const CASTS: &[(&str, &str, Plain)] = &[
    ("arith.extsi arith.index_cast llvm.sext index.casts", "", |a, _| Some(a.s)),
    ("arith.extui arith.index_castui llvm.zext index.castu arith.trunci llvm.trunc", "", |a, _| Some(a.u)),
    ("llvm.zext", "nonNeg", |a, _| (a.s >= 0).then_some(a.u)),
    ("arith.trunci", NSW, |a, to| to.signed(a.s)),
    ("arith.trunci", NUW, |a, to| to.unsigned(a.u)),
];

const UNARY: &[(&str, Plain)] = &[
    ("math.absi", |a, _| Some(a.s.abs())),
    ("math.ctlz", |a, _| Some((0..a.width).rev().take_while(|bit| a.u >> bit & 1 == 0).count() as i64)),
    ("math.cttz", |a, _| Some((0..a.width).take_while(|bit| a.u >> bit & 1 == 0).count() as i64)),
    ("stablehlo.not", |a, _| Some(!a.s)),
    ("stablehlo.negate", |a, _| Some(-a.s)),
    ("stablehlo.abs", |a, _| (a.width > 1).then_some(a.s.abs())),
    ("stablehlo.sign", |a, _| (a.width > 1).then_some(a.s.signum())),
    ("stablehlo.popcnt", |a, _| Some(a.u.count_ones().into())),
    ("stablehlo.count_leading_zeros", |a, _| Some((a.u.leading_zeros() + a.width - 64).into())),
    ("llvm.intr.ctpop", |a, _| Some(a.u.count_ones().into())),
    ("llvm.intr.bitreverse", |a, _| Some(((a.u as u8).reverse_bits() >> (8 - a.width)).into())),
    ("math.ctpop", |a, _| Some(a.u.count_ones().into())),
];

#[test]
fn binary_rows() {
    for width in 1..=4 {
        for &(names, attributes, plain) in BINARY {
            names.split(' ').for_each(|name| check_binary(name, attributes, width, &[(width, plain)]));
        }
        for &(predicate, plain) in COMPARISONS {
            for name in ["arith.cmpi", "llvm.icmp", "comb.icmp"] {
                check_binary(name, &format!("predicate = \"{predicate}\""), width, &[(1, plain)]);
            }
        }
        check_binary("comb.concat", "", width, &[(2 * width, |a, b| Some(a.u << a.width | b.u))]);
        let (sum, product): (Plain, Plain) = (|a, b| Some(a.u + b.u), |a, b| Some(a.u * b.u));
        let carry: Plain = |a, b| Some((a.u + b.u) >> a.width);
        let (high, signed_high): (Plain, Plain) =
            (|a, b| Some((a.u * b.u) >> a.width), |a, b| Some((a.s * b.s) >> a.width));
        check_binary("arith.addui_extended", "", width, &[(width, sum), (1, carry)]);
        check_binary("arith.mului_extended", "", width, &[(width, product), (width, high)]);
        check_binary("arith.mulsi_extended", "", width, &[(width, product), (width, signed_high)]);
    }
}

#[test]
fn unary_rows() {
    for from in 1..=4 {
        UNARY.iter().for_each(|&(name, plain)| check_unary(name, "", from, from, plain));
        check_unary("comb.parity", "", from, 1, |a, _| Some((a.u.count_ones() % 2).into()));
        check_unary("comb.replicate", "", from, 3 * from, |a, _| Some((a.u << a.width | a.u) << a.width | a.u));
        for to in 1..from {
            check_unary("comb.extract", "lowBit = 1 : i32", from, to, |a, _| Some(a.u >> 1));
        }
        for to in 2..=4 {
            check_unary("stablehlo.convert", "", from, to, |a, to| to.signed(if a.width == 1 { a.u } else { a.s }));
        }
        for (to, &(names, attributes, plain)) in (1..=4).flat_map(|to| CASTS.iter().map(move |cast| (to, cast))) {
            for name in names.split(' ').filter(|name| to < from || !name.contains("trunc")) {
                check_unary(name, attributes, from, to, plain);
            }
        }
    }
}

#[test]
fn rows_whose_type_gives_the_signedness() {
    let rows: [(&str, Plain, Plain); 4] = [
        ("stablehlo.divide", |a, b| a.signed(a.s.checked_div(b.s)?), |a, b| a.u.checked_div(b.u)),
        ("stablehlo.remainder", |a, b| a.signed(a.s.checked_div(b.s)?).map(|_| a.s % b.s), |a, b| a.u.checked_rem(b.u)),
        ("stablehlo.maximum", |a, b| Some(a.s.max(b.s)), |a, b| Some(a.u.max(b.u))),
        ("stablehlo.minimum", |a, b| Some(a.s.min(b.s)), |a, b| Some(a.u.min(b.u))),
    ];
    for (prefix, width) in [("i", 1), ("i", 2), ("i", 3), ("i", 4), ("ui", 2), ("ui", 3), ("ui", 4)] {
        let is_unsigned = prefix == "ui" || width == 1;
        for (name, signed, unsigned) in rows {
            check_typed(name, "", prefix, width, &[(width, if is_unsigned { unsigned } else { signed })]);
        }
        for &(predicate, plain) in COMPARISONS {
            let direction = predicate.trim_start_matches(if is_unsigned { 'u' } else { 's' }).to_uppercase();
            if direction.len() == 2 {
                let attributes = format!("comparison_direction = #stablehlo<comparison_direction {direction}>");
                check_typed("stablehlo.compare", &attributes, prefix, width, &[(1, plain)]);
            }
        }
    }
}

fn check_unary(name: &str, attributes: &str, from: u32, to: u32, plain: Plain) {
    let interner = Interner::default();
    let signature = signature(&interner, name, attributes, &format!("i{from} -> i{to}"));
    let folder = Folder::of(&signature, &interner).unwrap();
    for a in inputs(from) {
        let folded = folder.fold(&signature, &interner, &[Some(&a.constant())], Default::default());
        assert_eq!(folded[0], expected(plain(a, Input { width: to, ..a }), to), "{name} {attributes} of {a:?} to {to}");
    }
}

fn check_binary(name: &str, attributes: &str, width: u32, results: &[(u32, Plain)]) {
    check_typed(name, attributes, "i", width, results);
}

/// Also checks that what is claimed with an operand unknown holds for each value of it.
fn check_typed(name: &str, attributes: &str, prefix: &str, width: u32, results: &[(u32, Plain)]) {
    let interner = Interner::default();
    let result_types: String = results.iter().map(|(width, _)| format!(" {prefix}{width}")).collect();
    let signature =
        signature(&interner, name, attributes, &format!("{prefix}{width} {prefix}{width} ->{result_types}"));
    let folder = Folder::of(&signature, &interner).unwrap();
    for (a, b) in inputs(width).flat_map(|a| inputs(width).map(move |b| (a, b))) {
        let operands = [a.constant(), b.constant()];
        for (result, &(result_width, plain)) in results.iter().enumerate() {
            let fold =
                |left, right| folder.fold(&signature, &interner, &[left, right], Default::default())[result].clone();
            let (expected, case) = (expected(plain(a, b), result_width), (name, attributes, a, b));
            assert_eq!(fold(Some(&operands[0]), Some(&operands[1])), expected, "{case:?}");
            let identical = folder.fold_identical_operands(Default::default()).filter(|_| a.u == b.u);
            for claim in [fold(Some(&operands[0]), None), fold(None, Some(&operands[1]))].into_iter().chain(identical) {
                match claim {
                    Folded::Constant(_) => assert_eq!(claim, expected, "{case:?}"),
                    Folded::Operand(index) if expected != Folded::Unknown => {
                        assert_eq!(Folded::Constant(operands[index].clone()), expected, "{case:?}");
                    }
                    _ => {}
                }
            }
        }
    }
}

fn expected(value: Option<i64>, width: u32) -> Folded {
    value.map_or(Folded::Unknown, |value| Folded::Constant(Int::new(width, value).into()))
}

fn inputs(width: u32) -> impl Iterator<Item = Input> {
    (0..1 << width).map(move |u| Input { s: u - (u >> (width - 1) << width), u, width })
}

fn ratio(a: i64, b: i64) -> Option<f64> {
    (b != 0).then(|| a as f64 / b as f64)
}

impl Input {
    fn constant(self) -> Constant {
        Int::new(self.width, self.u).into()
    }

    fn signed(self, value: i64) -> Option<i64> {
        (-(1 << (self.width - 1))..1 << (self.width - 1)).contains(&value).then_some(value)
    }

    fn unsigned(self, value: i64) -> Option<i64> {
        (0..1 << self.width).contains(&value).then_some(value)
    }

    fn amount(self) -> Option<i64> {
        (self.u < self.width.into()).then_some(self.u)
    }
}
