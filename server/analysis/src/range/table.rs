//! The range rule of each operation. A row names all the operations that share a rule.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::gpu::{Count, Extent};
use super::integers::{self as int, Exact};
use super::loops::Loop;

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Unary(fn(Bounds) -> Option<Bounds>),
    Binary(fn(Bounds, Bounds) -> Option<Bounds>),
    Wrapping(Exact),
    Divide {
        signed: bool,
        apply: Exact,
    },
    ShiftLeft,
    ShiftRight(fn(Bounds, Bounds) -> Option<Bounds>),
    Resize {
        signed: bool,
    },
    Compare,
    Select,
    Dimension,
    /// Combines the results of the attribute `map`.
    Affine(fn(Bounds, Bounds) -> Option<Bounds>),
    /// Reads or writes one element of this operand.
    Access(&'static str),
    /// A position below a count.
    Id(Count),
    Size(Count),
    Loop(Loop),
    Launch,
}

use Rule::{Access, Affine, Binary, Divide, Id, Resize, ShiftRight, Size, Unary, Wrapping};

const ROWS: &[(&str, Rule)] = &[
    ("arith.addi index.add llvm.add", Wrapping(int::add)),
    ("arith.subi index.sub llvm.sub", Wrapping(int::sub)),
    ("arith.muli index.mul llvm.mul", Wrapping(int::mul)),
    ("arith.divui index.divu llvm.udiv", Divide { signed: false, apply: int::quotient }),
    ("arith.divsi index.divs llvm.sdiv", Divide { signed: true, apply: int::quotient }),
    ("arith.ceildivui index.ceildivu", Divide { signed: false, apply: int::quotient_up }),
    ("arith.ceildivsi index.ceildivs", Divide { signed: true, apply: int::quotient_up }),
    ("arith.floordivsi index.floordivs", Divide { signed: true, apply: int::quotient_down }),
    ("arith.remui index.remu llvm.urem", Divide { signed: false, apply: int::remainder }),
    ("arith.remsi index.rems llvm.srem", Divide { signed: true, apply: int::remainder }),
    ("arith.andi index.and llvm.and", Binary(int::and)),
    ("arith.ori index.or llvm.or", Binary(int::or)),
    ("arith.xori index.xor llvm.xor", Binary(int::xor)),
    ("arith.maxsi index.maxs llvm.intr.smax", Binary(int::max::<true>)),
    ("arith.maxui index.maxu llvm.intr.umax", Binary(int::max::<false>)),
    ("arith.minsi index.mins llvm.intr.smin", Binary(int::min::<true>)),
    ("arith.minui index.minu llvm.intr.umin", Binary(int::min::<false>)),
    ("arith.shli index.shl llvm.shl", Rule::ShiftLeft),
    ("arith.shrsi index.shrs llvm.ashr", ShiftRight(int::shift_right::<true>)),
    ("arith.shrui index.shru llvm.lshr", ShiftRight(int::shift_right::<false>)),
    ("arith.extsi arith.trunci arith.index_cast index.casts llvm.sext llvm.trunc", Resize { signed: true }),
    ("arith.extui arith.index_castui index.castu llvm.zext", Resize { signed: false }),
    ("arith.cmpi index.cmp llvm.icmp", Rule::Compare),
    ("arith.select llvm.select", Rule::Select),
    ("math.absi llvm.intr.abs", Unary(int::abs)),
    ("math.ctlz llvm.intr.ctlz", Unary(int::leading_zeros)),
    ("math.cttz llvm.intr.cttz", Unary(int::trailing_zeros)),
    ("math.ctpop llvm.intr.ctpop", Unary(int::count_ones)),
    ("memref.dim tensor.dim", Rule::Dimension),
    ("affine.apply affine.min", Affine(int::min::<true>)),
    ("affine.max", Affine(int::max::<true>)),
    ("memref.load memref.store memref.atomic_rmw memref.generic_atomic_rmw", Access("memref")),
    ("affine.load affine.store", Access("memref")),
    ("tensor.extract", Access("tensor")),
    ("vector.extract", Access("source")),
    ("tensor.insert", Access("dest")),
    ("gpu.thread_id", Id(Count::Known(Extent::Block))),
    ("gpu.block_dim", Size(Count::Known(Extent::Block))),
    ("gpu.block_id", Id(Count::Known(Extent::Grid))),
    ("gpu.grid_dim", Size(Count::Known(Extent::Grid))),
    ("gpu.cluster_id gpu.cluster_block_id gpu.subgroup_id", Id(Count::ANY)),
    ("gpu.cluster_dim gpu.cluster_dim_blocks gpu.num_subgroups", Size(Count::ANY)),
    ("gpu.global_id", Id(Count::AtMost(i64::MAX))),
    ("gpu.lane_id", Id(Count::LANES)),
    ("gpu.subgroup_size", Size(Count::LANES)),
    ("gpu.launch", Rule::Launch),
    ("scf.for scf.parallel", Rule::Loop(Loop::Operands)),
    ("scf.forall", Rule::Loop(Loop::Mixed)),
    ("affine.parallel", Rule::Loop(Loop::ParallelMaps)),
    ("affine.for", Rule::Loop(Loop::Maps)),
];

pub(super) fn rule(operation: &str) -> Option<Rule> {
    static BY_NAME: LazyLock<FxHashMap<&str, Rule>> = LazyLock::new(|| {
        ROWS.iter().flat_map(|&(names, rule)| names.split(' ').map(move |name| (name, rule))).collect()
    });
    BY_NAME.get(operation).copied()
}
