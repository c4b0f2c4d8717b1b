//! What intrinsics compute and do.

use expect_test::expect;

use super::{check_dead, check_known, valid};

#[test]
fn the_table_outranks_a_declaration() {
    check_dead(
        "declare i64 @llvm.readcyclecounter() readnone nounwind willreturn
         define void @f(i1 %assumed, float %x, ptr %marked, ptr %loaded) {
           %cycles = call i64 @llvm.readcyclecounter()
           call void @llvm.assume(i1 %assumed)
           call void @llvm.lifetime.start.p0(i64 4, ptr %marked)
           %rounded = call i32 @llvm.lround.i32.f32(float %x)
           %lanes = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %loaded, i32 1, <2 x i1> splat (i1 true), <2 x i8> poison)
           ret void
         }",
        expect!["%x %loaded %cycles! %rounded %lanes"],
    );
}

#[test]
fn a_flag_makes_one_input_poison() {
    check_known(
        "define void @f(i8 %x) {
           %a = call i8 @llvm.ctlz.i8(i8 0, i1 false)
           %poison = call i8 @llvm.ctlz.i8(i8 0, i1 true)
           %b = call i8 @llvm.cttz.i8(i8 4, i1 true)
           %c = call i8 @llvm.cttz.i8(i8 %x, i1 true)
           %d = call i8 @llvm.cttz.i8(i8 %x, i1 false)
           %e = call i8 @llvm.abs.i8(i8 -128, i1 false)
           %poison2 = call i8 @llvm.abs.i8(i8 -128, i1 true)
           %f = call i8 @llvm.abs.i8(i8 %x, i1 true)
           ret void
         }",
        expect!["%a=8 %b=2 %c=0..7 %d=0..8 %e=-128 %f=0..127"],
    );
}

#[test]
fn bits_move() {
    check_known(
        "define void @f() {
           %swap = call i32 @llvm.bswap.i32(i32 258)
           %left = call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)
           %right = call i8 @llvm.fshr.i8(i8 1, i8 2, i8 1)
           %high = call i8 @llvm.fshl.i8(i8 1, i8 2, i8 8)
           %low = call i8 @llvm.fshr.i8(i8 1, i8 2, i8 0)
           ret void
         }",
        expect!["%swap=33619968 %left=3 %right=-127 %high=1 %low=2"],
    );
}

#[test]
fn a_fixed_point_product_folds_unless_rounding_matters() {
    check_known(
        "define void @f() {
           %exact = call i8 @llvm.smul.fix.i8(i8 -24, i8 32, i32 4)
           %rounded = call i8 @llvm.smul.fix.i8(i8 3, i8 3, i32 4)
           %overflows = call i8 @llvm.smul.fix.i8(i8 64, i8 64, i32 4)
           %saturates = call i8 @llvm.smul.fix.sat.i8(i8 -127, i8 127, i32 4)
           %unsigned = call i8 @llvm.umul.fix.i8(i8 -128, i8 8, i32 4)
           %most = call i8 @llvm.umul.fix.sat.i8(i8 -128, i8 64, i32 4)
           ret void
         }",
        expect!["%exact=-48 %saturates=-128 %unsigned=64 %most=-1"],
    );
}

#[test]
fn overflow_is_decided_by_ranges() {
    check_known(
        "define void @f(i8 range(i8 0, 10) %x) {
           %fits = call {i8, i1} @llvm.smul.with.overflow.i8(i8 %x, i8 14)
           %product = extractvalue {i8, i1} %fits, 0
           %never = extractvalue {i8, i1} %fits, 1
           %edge = call {i8, i1} @llvm.smul.with.overflow.i8(i8 %x, i8 15)
           %sometimes = extractvalue {i8, i1} %edge, 1
           %wraps = call {i8, i1} @llvm.usub.with.overflow.i8(i8 %x, i8 10)
           %difference = extractvalue {i8, i1} %wraps, 0
           %always = extractvalue {i8, i1} %wraps, 1
           %clamped = call i8 @llvm.usub.sat.i8(i8 %x, i8 4)
           ret void
         }",
        expect!["%x=0..9 %product=0..126 %never=0 %difference=-10..-1 %always=-1 %clamped=0..5"],
    );
}

#[test]
fn the_last_argument_makes_a_copy_volatile() {
    let dataflow = valid(
        "define void @f(ptr %a, ptr %b) {
           call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)
           call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 0, i1 true)
           call void @llvm.memset.p0i8.i64(i8* %a, i8 0, i64 4, i32 1, i1 false)
           ret void
         }",
    );
    let body = dataflow.document().bodies().last().unwrap();
    let accesses = body.operations().flat_map(|op| body.signature(op).accesses(body.interner()));
    assert_eq!(accesses.map(|access| access.is_volatile).collect::<Vec<_>>(), [false, false, true, true, false]);
}
