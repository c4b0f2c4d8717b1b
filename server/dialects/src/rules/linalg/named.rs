//! The indexing maps that the name of an operation implies.

use ir_analyzer_syntax::AffineTerm::{Add, Constant, Dimension, Multiply};
use ir_analyzer_syntax::{AffineExpr, AffineMap, Interner};

use crate::rules::shared::integers;
use crate::{Signature, rows};

/// The loops that index each operand, one letter for each. The first matching pattern counts.
/// A capital in the first operand is a window: that loop times a stride, plus its small letter times a dilation.
/// A name that ends in `_q` also has two scalars before its output.
const LAYOUTS: &[(&str, &str)] = &[
    ("batch_matmul", "bmk,bkn,bmn"),
    ("batch_matmul_transpose_a", "bkm,bkn,bmn"),
    ("batch_matmul_transpose_b", "bmk,bnk,bmn"),
    ("batch_matvec", "bmk,bk,bm"),
    ("batch_mmt4d", "bmkxz,bnkyz,bmnxy"),
    ("batch_reduce_matmul", "bmk,bkn,mn"),
    ("batch_vecmat", "bk,bkn,bn"),
    ("conv_1d", "W,w,W"),
    ("conv_1d_ncw_fcw", "ncW,fcw,nfW"),
    ("conv_1d_nwc_wcf", "nWc,wcf,nWf"),
    ("conv_2d", "HW,hw,HW"),
    ("conv_2d_nchw_fchw", "ncHW,fchw,nfHW"),
    ("conv_2d_ngchw_fgchw", "ngcHW,fgchw,ngfHW"),
    ("conv_2d_ngchw_gfchw", "ngcHW,gfchw,ngfHW"),
    ("conv_2d_nhwc_fhwc", "nHWc,fhwc,nHWf"),
    ("conv_2d_nhwc_hwcf", "nHWc,hwcf,nHWf"),
    ("conv_2d_nhwgc_gfhwc", "nHWgc,gfhwc,nHWgf"),
    ("conv_3d", "DHW,dhw,DHW"),
    ("conv_3d_ncdhw_fcdhw", "ncDHW,fcdhw,nfDHW"),
    ("conv_3d_ndhwc_dhwcf", "nDHWc,dhwcf,nDHWf"),
    ("depthwise_conv_1d_ncw_cw", "ncW,cw,ncW"),
    ("depthwise_conv_1d_nwc_wc", "nWc,wc,nWc"),
    ("depthwise_conv_1d_nwc_wcm", "nWc,wcm,nWcm"),
    ("depthwise_conv_2d_nchw_chw", "ncHW,chw,ncHW"),
    ("depthwise_conv_2d_nhwc_hwc", "nHWc,hwc,nHWc"),
    ("depthwise_conv_2d_nhwc_hwcm", "nHWc,hwcm,nHWcm"),
    ("depthwise_conv_3d_ncdhw_cdhw", "ncDHW,cdhw,ncDHW"),
    ("depthwise_conv_3d_ndhwc_dhwc", "nDHWc,dhwc,nDHWc"),
    ("depthwise_conv_3d_ndhwc_dhwcm", "nDHWc,dhwcm,nDHWcm"),
    ("dot", "k,k,"),
    ("fill_rng_2d", ",,,mn"),
    ("matmul", "mk,kn,mn"),
    ("matmul_transpose_a", "km,kn,mn"),
    ("matmul_transpose_b", "mk,nk,mn"),
    ("matmul_unsigned", "mk,kn,mn"),
    ("matvec", "mk,k,m"),
    ("mmt4d", "mkxz,nkyz,mnxy"),
    ("pooling_nchw_*", "ncHW,hw,ncHW"),
    ("pooling_ncw_*", "ncW,w,ncW"),
    ("pooling_ndhwc_*", "nDHWc,dhw,nDHWc"),
    ("pooling_nhwc_*", "nHWc,hw,nHWc"),
    ("pooling_nwc_*", "nWc,w,nWc"),
    ("quantized_batch_matmul", "bmk,bkn,,,bmn"),
    ("quantized_matmul", "mk,kn,,,mn"),
    ("vecmat", "k,kn,n"),
];

/// The operations that work element by element, by their number of inputs.
const ELEMENTWISE: &[(usize, &str)] = &[
    (1, "abs ceil copy elemwise_unary erf exp fill floor log negf reciprocal round rsqrt sqrt square tanh"),
    (2, "add div div_unsigned elemwise_binary max min mul powf sub"),
    (3, "select"),
];

/// One map for each operand that the operation should have. `shapes` are those of the operands that it has.
pub(super) fn maps(op: &Signature, interner: &Interner, shapes: &[Option<&[i64]>]) -> Option<Vec<AffineMap>> {
    let name = interner.text(op.name).strip_prefix("linalg.")?;
    if let Some(&(inputs, _)) = ELEMENTWISE.iter().find(|(_, names)| names.split(' ').any(|known| known == name)) {
        let dimensions = (*shapes.last()?)?.len() as u32;
        let map = |operand: usize| {
            let is_scalar = shapes.get(operand).is_some_and(|shape| shape.is_some_and(<[i64]>::is_empty));
            let results = (0..if is_scalar { 0 } else { dimensions }).map(|at| AffineExpr([Dimension(at)].into()));
            AffineMap { dimensions, symbols: 0, results: results.collect() }
        };
        return Some((0..=inputs).map(map).collect());
    }
    let plain = name.strip_suffix("_q");
    let (_, layout) = LAYOUTS.iter().find(|(pattern, _)| rows::matches(pattern, plain.unwrap_or(name)))?;
    let mut operands: Vec<&str> = layout.split(',').collect();
    if plain.is_some() {
        operands.splice(2..2, ["", ""]);
    }
    let mut loops: Vec<char> = layout.chars().filter(|&letter| letter != ',').collect();
    loops.sort_unstable();
    loops.dedup();
    let dimension = |letter: char| Some(Dimension(loops.binary_search(&letter).ok()? as u32));
    let factor = |attribute, window: usize| match op.attribute(interner, attribute) {
        Some(_) => integers(op, interner, attribute)?.get(window).copied().map(Constant),
        None => Some(Constant(1)),
    };
    let mut windows = 0..;
    let mut index = |operand: usize, letter: char| {
        if operand > 0 || letter.is_ascii_lowercase() {
            return Some(AffineExpr([dimension(letter)?].into()));
        }
        let (window, inner) = (windows.next()?, dimension(letter.to_ascii_lowercase())?);
        let (stride, dilation) = (factor("strides", window)?, factor("dilations", window)?);
        Some(AffineExpr([dimension(letter)?, stride, Multiply, inner, dilation, Multiply, Add].into()))
    };
    let map = |(operand, letters): (usize, &&str)| {
        let results = letters.chars().map(|letter| index(operand, letter)).collect::<Option<_>>()?;
        Some(AffineMap { dimensions: loops.len() as u32, symbols: 0, results })
    };
    operands.iter().enumerate().map(map).collect()
}
