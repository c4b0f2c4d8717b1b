//! A log in, a test out. `$0` marks the header of the dump.

use expect_test::{Expect, expect};

use crate::tests::read;

/// Whatever is not refused must have no error.
fn shown(marked: &str, function: Option<&str>) -> String {
    let line = marked[..marked.find("$0").unwrap()].matches('\n').count() + 1;
    let log = read(marked.replace("$0", ""));
    let dump = log.dump_at_line(line).unwrap();
    match log.standalone(dump, function.map(|name| log.symbols_named(name)[0])) {
        Ok(text) => {
            let errors = log.parse(dump, &text).diagnostics().into_iter().filter(|it| it.code.is_error());
            assert_eq!(Vec::from_iter(errors.map(|error| error.message)), [""; 0], "{text}");
            text
        }
        Err(error) => format!("{error}\n"),
    }
}

#[track_caller]
fn check(marked: &str, expected: Expect) {
    expected.assert_eq(&shown(marked, None));
}

const MODULE: &str = r#"; *** IR Dump After GlobalOptPass on [module] ***
; ModuleID = 'm'
source_filename = "m"
target triple = "x86_64-pc-linux-gnu"

%pair = type { i32, %inner }
%inner = type { ptr }
%unused = type { i8 }

$f = comdat any

@table = internal constant [1 x ptr] [ptr @helper], !type !1
@0 = private constant i8 7
@other = alias i32 (ptr), ptr @f

; Function Attrs: nounwind
define linkonce_odr i32 @f(ptr %0) #0 comdat {
  %2 = load i32, ptr @0, !range !2
  call void @helper(i32 %2) #1
  ret i32 %2
}

; Function Attrs: cold
define internal void @helper(i32 noundef %0) #1 personality ptr @f {
  ret void
}

attributes #0 = { nounwind "target-cpu"="znver4" }
attributes #1 = { cold }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i64 0, !"table"}
!2 = !{i32 0, i32 9}
"#;

#[test]
fn a_function_takes_names_from_its_module_but_no_numbers() {
    let dump = "$0; *** IR Dump After InstCombinePass on f ***
; Function Attrs: nounwind memory(read)
define linkonce_odr i32 @f(ptr %0) #1 comdat !dbg !1 {
    #dbg_value(ptr %0, !0, !DIExpression(), !2)
  %2 = getelementptr %pair, ptr @table, i64 1, !dbg !2
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %3 = call i32 @other(ptr @0) #0, !range !0
  %4 = call i32 @llvm.smax.i32(i32 %3, i32 1)
  ret i32 %4
}
";
    check(
        &format!("{MODULE}{dump}"),
        expect![[r#"
        ; RUN: opt -S -passes='function(instcombine<no-verify-fixpoint>)' %s
        ; From line 36 of a log: After InstCombinePass. Its previous dump is on line 1.
        ; From earlier dumps: @helper, @other, @table.
        ; From the nearest dump of the module: the function's string attributes.
        ; Inferred from their uses: @0, @llvm.smax.i32.
        ; Left out, since the dump only gives its numbers: metadata.
        ; Left out, since the dump only gives their numbers: the function attributes of calls.
        ; Not in the log: the options of the pass.
        ; Renamed: each @N to @unnamed.N.

        target triple = "x86_64-pc-linux-gnu"
        %pair = type { i32, %inner }
        %inner = type { ptr }

        @unnamed.0 = external global [0 x i8]
        declare void @helper(i32 noundef) cold
        declare i32 @llvm.smax.i32(i32, i32)
        declare i32 @other(ptr)
        @table = internal constant [1 x ptr] [ptr @helper]

        define linkonce_odr i32 @f(ptr %0) nounwind memory(read) "target-cpu"="znver4" {
          %2 = getelementptr %pair, ptr @table, i64 1
          %3 = call i32 @other(ptr @unnamed.0)
          %4 = call i32 @llvm.smax.i32(i32 %3, i32 1)
          ret i32 %4
        }
    "#]],
    );
}

#[test]
fn a_function_of_a_module_keeps_its_own_metadata() {
    expect![[r#"
        ; RUN: opt -S -passes=globalopt %s
        ; From line 1 of a log: After GlobalOptPass.
        ; Not in the log: the options of the pass.
        ; Renamed: each @N to @unnamed.N.

        target triple = "x86_64-pc-linux-gnu"

        attributes #0 = { nounwind "target-cpu"="znver4" }
        attributes #1 = { cold }
        @unnamed.0 = private constant i8 7
        declare void @helper(i32 noundef) cold

        define linkonce_odr i32 @f(ptr %0) #0 {
          %2 = load i32, ptr @unnamed.0, !range !2
          call void @helper(i32 %2) #1
          ret i32 %2
        }

        !llvm.module.flags = !{!0}
        !0 = !{i32 1, !"wchar_size", i32 4}
        !2 = !{i32 0, i32 9}
    "#]]
    .assert_eq(&shown(&format!("$0{MODULE}"), Some("f")));
}

#[test]
fn a_local_function_becomes_visible_to_passes() {
    assert!(shown(&format!("$0{MODULE}"), Some("helper")).contains("\ndefine void @helper("));
}

#[test]
fn a_whole_module_stays_as_it_is() {
    let (_, module) = MODULE.split_once('\n').unwrap();
    assert!(shown(&format!("$0{MODULE}warning: other output\n"), None).ends_with(&format!("\n\n{module}")));
}

#[test]
fn without_a_module_all_is_inferred() {
    check(
        "$0; *** IR Dump After SROAPass on f ***
define double @f(ptr %p, i64 %i, %result %r) #0 personality ptr @handler {
  %a = getelementptr inbounds [2 x %outer], ptr %p, i64 0, i64 1, i32 2, i64 %i, i32 1
  store %packed <{ i8 1, ptr addrspace(3) @shared }>, ptr %a
  %t = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %n = call fastcc i32 (ptr, ...) @print(ptr nonnull %t, i64 %i) #1
  %x = extractvalue %result %r, 1
  ret double %x
}
",
        expect![[r#"
            ; RUN: opt -S -passes='function(sroa)' %s
            ; From line 1 of a log: After SROAPass.
            ; Inferred from their uses, so with other sizes than the real ones: named types.
            ; Inferred from their uses: @handler, @llvm.threadlocal.address.p0, @local, @print, @shared.
            ; Left out, since the dump only gives their numbers: the function attributes of calls.
            ; Not in the log: string attributes, such as the target's features.
            ; Not in the log: the data layout and the triple.
            ; Not in the log: the options of the pass.

            %outer = type { i8, i8, [1 x { i8, i8 }] }
            %packed = type <{ i8, ptr addrspace(3) }>
            %result = type { i8, double }

            declare i32 @handler(...)
            declare ptr @llvm.threadlocal.address.p0(ptr)
            @local = external thread_local global [0 x i8]
            declare fastcc i32 @print(ptr, ...)
            @shared = external addrspace(3) global [0 x i8]

            define double @f(ptr %p, i64 %i, %result %r) personality ptr @handler {
              %a = getelementptr inbounds [2 x %outer], ptr %p, i64 0, i64 1, i32 2, i64 %i, i32 1
              store %packed <{ i8 1, ptr addrspace(3) @shared }>, ptr %a
              %t = call ptr @llvm.threadlocal.address.p0(ptr @local)
              %n = call fastcc i32 (ptr, ...) @print(ptr nonnull %t, i64 %i)
              %x = extractvalue %result %r, 1
              ret double %x
            }
        "#]],
    );
}

const FUNCTION: &str = "; *** IR Dump After LCSSAPass on f ***
define i32 @f(i32 %0) {
  br label %2

2:                                                ; preds = %2, %1
  %3 = phi i32 [ 0, %1 ], [ %4, %2 ]
  %4 = add i32 %3, 1
  %5 = icmp eq i32 %4, %0
  br i1 %5, label %6, label %2

6:                                                ; preds = %2
  %7 = phi i32 [ %4, %2 ]
  br label %end

end:                                              ; preds = %6
  ret i32 0
}
";

const LOOP: &str = "; *** IR Dump After LICMPass on loop %<unnamed loop> in function f ***

; Preheader:
  br label %2

; Loop:
2:                                                ; preds = %2, %1
  %3 = phi i32 [ 0, %1 ], [ %4, %2 ]
  %4 = add i32 %3, 1
  %5 = icmp eq i32 %4, %0
  br i1 %5, label %6, label %2

; Exit blocks
6:                                                ; preds = %2
  %7 = phi i32 [ %4, %2 ]
  br label %end
";

#[test]
fn a_loop_shows_its_whole_function_only_while_that_is_true() {
    let (_, function) = FUNCTION.split_once('\n').unwrap();
    assert!(shown(&format!("{FUNCTION}$0{LOOP}"), None).ends_with(function));
    check(
        &format!("{FUNCTION}$0{}", LOOP.replace("add i32", "add nuw i32")),
        expect![[r#"
        ; RUN: opt -S -passes='function(loop-mssa(licm))' %s
        ; From line 18 of a log: After LICMPass. Its previous dump is on line 1.
        ; Not in the log: the data layout and the triple.
        ; Not in the log: the options of the pass.
        ; The dump has only a loop. Values from outside it are parameters, and blocks outside it return.

        declare void @used.after.loop(...)

        define void @f(i32 %v0) {
        bb1:
          br label %bb2

        bb2:
          %v3 = phi i32 [ 0, %bb1 ], [ %v4, %bb2 ]
          %v4 = add nuw i32 %v3, 1
          %v5 = icmp eq i32 %v4, %v0
          br i1 %v5, label %bb6, label %bb2

        bb6:
          %v7 = phi i32 [ %v4, %bb2 ]
          call void (...) @used.after.loop(i32 %v7)
          br label %end

        end:
          ret void
        }
    "#]],
    );
}

#[test]
fn an_exit_may_be_the_header_of_an_outer_loop_or_throw() {
    check(
        "$0; *** IR Dump After LoopRotatePass on loop %head in function f ***

; Preheader:
before:                                           ; preds = %outer, %skip
  %start = phi i64 [ 0, %outer ], [ 1, %skip ]
  br label %head

; Loop:
head:                                             ; preds = %before, %head
  call void @llvm.lifetime.start.p0(ptr %slot)
  switch i64 %round, label %head [
    i64 0, label %outer
    i64 1, label %fail
    i64 2, label %fail
  ]

; Exit blocks
outer:                                            ; preds = %head, %entry
  %round = phi i64 [ %start, %head ], [ 0, %entry ]
  br i1 %again, label %before, label %skip

fail:                                             ; preds = %head, %head
  invoke void %thrower(i64 %round)
          to label %9 unwind label %pad

fail:                                             ; preds = %head, %head
  invoke void %thrower(i64 %round)
          to label %9 unwind label %pad
",
        expect![[r#"
            ; RUN: opt -S -passes='function(loop(loop-rotate))' %s
            ; From line 1 of a log: After LoopRotatePass.
            ; Inferred from their uses: @unknown.personality.
            ; Left out: the lifetime markers of slots from outside the loop.
            ; Not in the log: string attributes, such as the target's features.
            ; Not in the log: the data layout and the triple.
            ; Not in the log: the options of the pass.
            ; The dump has only a loop. Values from outside it are parameters, and blocks outside it return.

            declare i32 @unknown.personality(...)

            define void @f(i64 %start, i64 %earlier.round, i1 %again, ptr %thrower) personality ptr @unknown.personality {
            before:
              br label %head

            head:
              switch i64 %earlier.round, label %head [
                i64 0, label %outer
                i64 1, label %fail
                i64 2, label %fail
              ]

            outer:
              %round = phi i64 [ %start, %head ]
              br i1 %again, label %again.before, label %skip

            fail:
              invoke void %thrower(i64 %earlier.round)
                      to label %bb9 unwind label %pad

            again.before:
              ret void

            skip:
              ret void

            bb9:
              ret void

            pad:
              %exception = landingpad { ptr, i32 } cleanup
              ret void
            }
        "#]],
    );
}

#[test]
fn a_loop_without_a_preheader_gets_an_entry() {
    let (header, rest) = LOOP.split_once("\n\n; Preheader:\n  br label %2\n\n; Loop:").unwrap();
    check(
        &format!("$0{header}\n{rest}"),
        expect![[r#"
        ; RUN: opt -S -passes='function(loop-mssa(licm))' %s
        ; From line 1 of a log: After LICMPass.
        ; Not in the log: string attributes, such as the target's features.
        ; Not in the log: the data layout and the triple.
        ; Not in the log: the options of the pass.
        ; The dump has only a loop. Values from outside it are parameters, and blocks outside it return.

        declare void @used.after.loop(...)

        define void @f(i32 %initial.3, i32 %v0) {
        entry:
          br label %bb2

        bb2:
          %v3 = phi i32 [ %initial.3, %entry ], [ %v4, %bb2 ]
          %v4 = add i32 %v3, 1
          %v5 = icmp eq i32 %v4, %v0
          br i1 %v5, label %bb6, label %bb2

        bb6:
          %v7 = phi i32 [ %v4, %bb2 ]
          call void (...) @used.after.loop(i32 %v7)
          br label %end

        end:
          ret void
        }
    "#]],
    );
}

#[test]
fn a_header_without_ir_gives_the_last_dump_or_a_reason() {
    let unchanged = "$0*** IR Dump After GVNPass on f omitted because no change ***\n";
    assert!(shown(&format!("{FUNCTION}{unchanged}"), None).contains("define i32 @f(i32 %0)"));
    let logs = [
        format!("{FUNCTION}{}{unchanged}", LOOP.replace("add", "sub")),
        format!("{MODULE}{FUNCTION}$0*** IR Dump After GlobalDCEPass on [module] omitted because no change ***\n"),
        "$0# *** IR Dump After Sink (sink) ***:\n# Machine code for function f: IsSSA\n# End machine code for function f.\n".to_owned(),
        "$0; *** IR Dump After GVNPass on f ***\ndefine void @f() {\n  call".to_owned(),
    ];
    expect![[r#"
        a test cannot be made of this dump: the compiler left this dump out, and no earlier one shows the function as it is now
        a test cannot be made of this dump: the compiler left this dump out, and parts of the module have changed since it was last printed
        a test cannot be made of this dump: it is machine IR or a diff, which is only text
        a test cannot be made of this dump: it is cut off, or other output lies in it
    "#]].assert_eq(&logs.map(|log| shown(&log, None)).concat());
}

#[test]
fn only_a_known_flag_gets_a_command() {
    let first_line = |pass: &str| {
        let text = shown(&format!("$0*** IR Dump Before {pass} ***\ndefine void @f() {{\n  ret void\n}}\n"), None);
        format!("{}\n", text.lines().next().unwrap())
    };
    let passes = [
        "InlinerPass on (f)",
        "MyPass on f",
        "Loop Strength Reduction (loop-reduce)",
        "CodeGen Prepare (codegenprepare)",
    ];
    expect![[r#"
        ; RUN: opt -S -passes='cgscc(inline)' %s
        ; From line 1 of a log: Before MyPass.
        ; RUN: opt -S -passes='function(loop(loop-reduce))' %s
        ; RUN: llc -start-before=codegenprepare -stop-after=codegenprepare -o - %s
    "#]]
    .assert_eq(&passes.map(first_line).concat());
}

#[test]
fn text_of_the_log_never_becomes_a_command() {
    check(
        r#"$0// -----// IR Dump After P: p{name=it's $(date) %s} //----- //
func.func private @f() attributes {note = "RUN: date"}
"#,
        expect![[r#"
            // RUN: mlir-opt --pass-pipeline='builtin.module(func.func(p{name=it'"'"'s $(date) %%s}))' %s
            // END.
            // From line 1 of a log: After P (p).
            // Made up, since no dump shows it: the `builtin.module` around this.

            module {
              func.func private @f() attributes {note = "RUN: date"}
            }
        "#]],
    );
}

const KERNELS: &str = r#"// -----// IR Dump After GpuKernelOutliningPass (gpu-kernel-outlining) //----- //
#map = affine_map<(d0) -> (d0 + 1)>
module @main attributes {gpu.container_module, my.order = #map} {
  memref.global "private" @g : memref<2xf32> = dense<1.0>
  func.func @main(%arg0: f32) -> f32 {
    return %arg0 : f32
  }
  func.func @user() {
    return
  }
  gpu.module @k {
    func.func @main(%arg0: i1) {
      return
    }
    gpu.func @k() kernel {
      gpu.return
    }
  }
}

"#;

#[test]
fn a_function_stands_in_its_holders_with_their_symbols_and_aliases() {
    let dump = "$0// -----// IR Dump After CSEPass: cse //----- //
#map = affine_map<() -> (7)>
gpu.func @k() kernel {
  %true = arith.constant true
  %0 = affine.apply #map()
  func.call @main(%true) : (i1) -> ()
  gpu.return
}
";
    check(
        &format!("{KERNELS}{dump}"),
        expect![[r#"
        // RUN: mlir-opt --pass-pipeline='builtin.module(gpu.module(gpu.func(cse)))' %s
        // From line 21 of a log: After CSEPass (cse). Its previous dump is on line 1.
        // From earlier dumps: @main.
        // From line 1: the `builtin.module` around this.
        // From line 1: the `gpu.module` around this.

        #map_line1 = affine_map<(d0) -> (d0 + 1)>
        #map = affine_map<() -> (7)>
        module @main attributes {gpu.container_module, my.order = #map_line1} {
          gpu.module @k {
            func.func private @main(i1)

            gpu.func @k() kernel {
              %true = arith.constant true
              %0 = affine.apply #map()
              func.call @main(%true) : (i1) -> ()
              gpu.return
            }
          }
        }
    "#]],
    );
}

const HOST: &str = "$0// -----// IR Dump After CSE (cse) //----- //
func.func @user(%arg0: index, %arg1: f64) {
  %0 = memref.get_global @g : memref<2xf32>
  %1 = call @main(%arg1) : (f64) -> f64
  gpu.launch_func  @k::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)
  return
}
";

#[test]
fn a_declaration_that_no_longer_fits_is_inferred() {
    check(
        &format!("{KERNELS}{HOST}"),
        expect![[r#"
        // RUN: mlir-opt --pass-pipeline='builtin.module(func.func(cse))' %s
        // From line 21 of a log: After CSE (cse). Its previous dump is on line 1.
        // From earlier dumps: @g, @k.
        // From line 1: the `builtin.module` around this.
        // Inferred from their uses: @main.

        #map_line1 = affine_map<(d0) -> (d0 + 1)>
        module @main attributes {gpu.container_module, my.order = #map_line1} {
          memref.global "private" @g : memref<2xf32> = dense<1.0>
          gpu.module @k {
            func.func @main(%arg0: i1) {
              return
            }
            gpu.func @k() kernel {
              gpu.return
            }
          }
          func.func private @main(f64) -> f64

          func.func @user(%arg0: index, %arg1: f64) {
            %0 = memref.get_global @g : memref<2xf32>
            %1 = call @main(%arg1) : (f64) -> f64
            gpu.launch_func  @k::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)
            return
          }
        }
    "#]],
    );
}

#[test]
fn a_symbol_that_was_lowered_since_is_inferred() {
    let later = "\n// -----// IR Dump After CSE (cse) //----- //\nllvm.func @main(f64) -> f64\n";
    check(
        &format!("{HOST}{later}"),
        expect![[r#"
        // RUN: mlir-opt --pass-pipeline='builtin.module(func.func(cse))' %s
        // From line 1 of a log: After CSE (cse).
        // Inferred from their uses: @g, @k, @main.
        // Made up, since no dump shows it: the `builtin.module` around this.

        module attributes {gpu.container_module} {
          memref.global "private" @g : memref<2xf32>
          gpu.module @k {
            gpu.func @k() kernel {
              gpu.return
            }
          }
          func.func private @main(f64) -> f64

          func.func @user(%arg0: index, %arg1: f64) {
            %0 = memref.get_global @g : memref<2xf32>
            %1 = call @main(%arg1) : (f64) -> f64
            gpu.launch_func  @k::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0)
            return
          }
        }
    "#]],
    );
}

#[test]
fn a_module_inside_another_operation_names_its_dialect() {
    check(
        "// -----// IR Dump After A (a) //----- //
module {
  hal.executable private @e {
    builtin.module {
      func.func private @f()
    }
  }
}

$0// -----// IR Dump After B (b) //----- //
module {
  func.func private @f()
}
",
        expect![[r#"
            // RUN: iree-opt --pass-pipeline='builtin.module(hal.executable(builtin.module(b)))' %s
            // From line 10 of a log: After B (b). Its previous dump is on line 1.
            // From line 1: the `builtin.module` around this.
            // From line 1: the `hal.executable` around this.

            module {
              hal.executable private @e {
                builtin.module {
                  func.func private @f()
                }
              }
            }
        "#]],
    );
}

#[test]
fn a_lost_mark_costs_at_most_its_own_dump() {
    let user = "; *** IR Dump After GVNPass on g ***\ndefine void @g(%pair %0) #0 {\n  call void @helper(ptr @table, ptr @other)\n  ret void\n}\n";
    let changed = LOOP.replace("add", "sub");
    for (damaged, last) in [(format!("{MODULE}{FUNCTION}{changed}"), user), (KERNELS.to_owned(), &HOST[2..])] {
        for (place, _) in damaged.match_indices(['(', ')', '[', ']', '{', '}', '@', '%', '=', ',', ':', '"']) {
            let log = read(format!("{}{}{last}", &damaged[..place], &damaged[place + 1..]));
            let tests = Vec::from_iter(log.dumps().map(|dump| log.standalone(dump, None)));
            assert!(tests.last().unwrap().is_ok(), "without the mark at {place}: {:?}", tests.last());
        }
    }
}
