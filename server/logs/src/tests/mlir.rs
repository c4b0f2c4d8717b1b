use std::sync::atomic::AtomicBool;

use expect_test::expect;
use ir_analyzer_ir::log::LogFormat;
use ir_analyzer_mlir::Mlir;

use super::{check, read, with_headers};

pub(super) const LOG: &str = r#"
== After Import
#map = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map(%arg0)
    return %0 : index
  }
  func.func private @g() {
    %c1 = arith.constant 1 : i8
    return
  }
}
== After CSE (cse)
func.func @f(%x: index) -> index {
  %7 = affine.apply affine_map<(d0) -> (d0 + 1)>(%x)
  return %7 : index
}
== After CSE (cse)
func.func private @g() {
  return
}
== After Tidy
#map3 = affine_map<(d0) -> (d0 + 1)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map3(%arg0)
    return %0 : index
  }
  func.func private @g() {
    return
  }
}
== After SymbolDCE (symbol-dce)
#map3 = affine_map<(d0) -> (d0 + 2)>
module {
  func.func @f(%arg0: index) -> index {
    %0 = affine.apply #map3(%arg0)
    return %0 : index
  }
}
"#;

#[test]
fn a_pass_on_the_module_is_not_blamed_for_those_on_its_functions() {
    check(
        LOG,
        None,
        expect![[r#"
        1 After Import: first
        13 After CSE (cse): unchanged, Nothing since 1
        18 After CSE (cse): +0 -1, Code since 1
        22 After Tidy: unchanged, Code since 1
        33 After SymbolDCE (symbol-dce): +0 -2, Code since 22
    "#]],
    );
    check(
        LOG,
        Some("@g"),
        expect![[r#"
        1 After Import: first
        18 After CSE (cse): +0 -1, Code since 1
        22 After Tidy: unchanged, Nothing since 18
        33 After SymbolDCE (symbol-dce): removed +0 -2, Code since 22
    "#]],
    );
}

#[test]
fn in_a_log_of_dumps_before_passes_the_earlier_header_is_blamed() {
    check(
        &LOG.replace("== After", "== Before"),
        Some("g"),
        expect![[r#"
        1 Before Import: +0 -1
        18 Before CSE (cse): unchanged, Code since 1
        22 Before Tidy: removed +0 -2, Nothing since 18
    "#]],
    );
}

#[test]
fn with_dumps_on_both_sides_a_change_is_listed_once() {
    let [busy, idle] = ["  acme.work\n", ""].map(|body| format!("func.func @f() {{\n{body}  return\n}}\n"));
    let log =
        read(with_headers(&format!("== Before A\n{busy}== After A\n{idle}== Before C\n{busy}== After D\n{idle}")));
    let notable = log.passes(None).filter(|entry| log.is_notable(entry));
    let rows = notable.map(|entry| format!("{}: {}\n", log[entry.dump].pass.title(), log.summary(&entry)));
    expect![[r#"
        After A: +0 -1
        Before C: perhaps +0 -1
        After D: perhaps +0 -1
    "#]]
    .assert_eq(&String::from_iter(rows));
}

#[test]
fn headers_of_all_versions_are_read() {
    let lines = [
        "// -----// IR Dump After CSE (cse) //----- //",
        "// -----// IR Dump Before CSEPass: cse{a=1 b={c (d)} } ('func.func' operation: @\"a b\") //----- //",
        "// -----// IR Dump After a::b::Lower Failed (lower) ('builtin.module' operation) //----- //",
        "// -----// IR Dump After Lower Failed: lower{why= Failed} //----- //",
        "[12:00:01] // *** IR Dump After Canonicalizer ***",
        "*** IR Dump Before {anonymous}::Old ***",
        "// CHECK: // -----// IR Dump After CSE",
        "  %0 = a.b {note = \"// -----// IR Dump After CSE\"}",
    ];
    let describe = |line| match Mlir.header(line) {
        Some((start, it)) => format!("{start} {} | {:?} | {:?}\n", it.pass.title(), it.pass.options, it.subject.symbol),
        None => "none\n".to_owned(),
    };
    expect![[r#"
        0 After CSE (cse) | None | None
        0 Before CSEPass (cse) | Some("a=1 b={c (d)}") | Some("@\"a b\"")
        0 After a::b::Lower Failed (lower) | None | None
        0 After Lower Failed (lower) | Some("why= Failed") | None
        11 After Canonicalizer | None | None
        0 Before {anonymous}::Old | None | None
        none
        none
    "#]]
    .assert_eq(&lines.map(describe).concat());
}

#[test]
fn an_attribute_is_the_same_by_an_alias_and_without_its_name() {
    let text = r#"
== After A
#t = #acme.target<"cpu">
module {
  func.func @f() {
    acme.run #t
    return
  }
}
== After B
func.func @f() {
  acme.run <"cpu">
  return
}
== After C
func.func @f() {
  acme.run #acme.host<"cpu">
  return
}"#;
    check(
        text,
        Some("f"),
        expect![[r#"
        1 After A: first
        9 After B: unchanged, Nothing since 1
        14 After C: changed, Code since 9
    "#]],
    );
}

#[test]
fn new_locations_are_told_from_new_code() {
    let text = r#"
== After A
module {
  func.func @f() {
    return loc(#loc1)
  } loc(#loc)
} loc(#loc)
#loc = loc("a":1:1)
#loc1 = loc(callsite(#loc at #loc))
== After B
func.func @f() {
  return loc(callsite("a":1:1 at "a":1:1))
} loc("a":1:1)
== After C
func.func @f() {
  return loc(unknown)
} loc("a":1:1)"#;
    check(
        text,
        Some("f"),
        expect![[r#"
        1 After A: first
        9 After B: unchanged, Nothing since 1
        13 After C: locations, Locations since 9
    "#]],
    );
    let pretty = |line: u32| format!("== After P\nfunc.func @f() {{\n  return a.py:{line}:2\n}} a.py:1:1\n");
    check(
        &[2, 2, 3].map(pretty).concat(),
        None,
        expect![[r#"
        1 After P: first
        5 After P: unchanged, Nothing since 1
        9 After P: locations, Locations since 5
    "#]],
    );
}

#[test]
fn the_generic_dump_of_a_failed_pass_is_the_same_function() {
    let text = r#"
== After A
func.func @f(%a: i8) -> i8 {
  return %a : i8
}
== After B Failed (b)
"func.func"() <{function_type = (i8) -> i8, sym_name = "f"}> ({
^bb0(%arg0: i8):
  "func.return"() : () -> ()
}) : () -> ()"#;
    check(
        text,
        Some("f"),
        expect![[r#"
        1 After A: first
        5 After B Failed (b): failed, Unknown since 1
    "#]],
    );
    let log = read(with_headers(text));
    let found = log.first_with_error(None, &AtomicBool::new(false)).unwrap().unwrap();
    assert_eq!(found.text.position_in_log(found.span.start), [8, 3]);
}

#[test]
fn the_first_dump_with_a_text_is_found_in_the_function_that_is_asked_for() {
    let log = read(with_headers(LOG));
    let find = |text, function: Option<&str>| {
        let found = log.first_with_text(text, function.map(|it| log.symbols_named(it)[0]), &AtomicBool::new(false));
        found.unwrap().map(|found| found.text.position_in_log(found.span.start))
    };
    assert_eq!([find("%7", None), find("constant", Some("f")), find("CSE", None)], [Some([15, 3]), None, None]);
}

#[test]
fn a_function_is_not_the_module_or_the_export_of_its_name() {
    let text = "== After A
module {
  gpu.module @k {
    acme.export @k {
      acme.done
    }
    gpu.func @k() {
      gpu.return
    }
    func.func private @declared()
  }
}";
    let log = read(with_headers(text));
    let operations = |name| {
        Vec::from_iter(
            log.symbols_named(name).into_iter().flat_map(|it| log.occurrences(it)).map(|it| log.operation(it)),
        )
    };
    assert_eq!(
        [operations("k"), operations("@k::@k"), operations("@other::@k")],
        [vec!["gpu.func"], vec!["gpu.func"], vec![]]
    );
    assert_eq!(Vec::from_iter(log.functions().into_iter().map(|it| it.path)), ["@k::@k", "@k::@k"]);
}

#[test]
fn initializers_are_known_by_their_globals() {
    let initializer = |global: &str, work: &str| {
        format!(
            "util.initializer {{\n  %0 = acme.{work} : i8\n  util.global.store %0, @{global} : i8\n  util.return\n}}\n"
        )
    };
    let [a, b, new_b] = [initializer("a", "slow"), initializer("b", "slow"), initializer("b", "fast")];
    let text = format!(
        "== After A\nmodule {{\n{a}{b}}}\n== After B\n{a}== After B\n{new_b}== After C\nmodule {{\n{a}{new_b}}}"
    );
    check(
        &text,
        None,
        expect![[r#"
        1 After A: first
        14 After B: unchanged, Nothing since 1
        20 After B: +1 -1, Code since 1
        26 After C: unchanged, Code since 1
    "#]],
    );
}

#[test]
fn a_module_that_gains_a_level_is_not_taken_for_one_that_has_it() {
    let plain = |name: &str| format!("module {{\n  func.func @{name}() {{\n    return\n  }}\n}}\n");
    let wrapped = |name: &str| {
        format!("module {{\n  vm.module @m {{\n    vm.func @{name}() {{\n      vm.return\n    }}\n  }}\n}}\n")
    };
    let text = format!(
        "== After A\n{}== After B\n{}== After A\n{}== After B\n{}",
        plain("a"),
        wrapped("a"),
        plain("b"),
        wrapped("b")
    );
    check(
        &text,
        None,
        expect![[r#"
        1 After A: first
        7 After B: +3 -2, Code since 1
        15 After A: first
        21 After B: +3 -2, Code since 15
    "#]],
    );
}

#[test]
fn namesakes_are_told_apart_by_the_next_dump_around_one_with_doubt() {
    let function = |work: &str| format!("func.func @k() {{\n  acme.{work}\n  return\n}}\n");
    let holder = |name: &str, work: &str| format!("module @{name} {{\n{}}}\n", function(work));
    let start = format!("== After A\nmodule {{\n{}{}}}\n", holder("cpu", "old"), holder("gpu", "old"));
    check(
        &format!("{start}== After B\n{}== After C\n{}", function("new"), holder("gpu", "new")),
        Some("@gpu::@k"),
        expect![[r#"
            1 After A: first
            16 After B: perhaps +1 -1, Code since 1
            21 After C: unchanged, Nothing since 16
        "#]],
    );
}

#[test]
fn a_list_of_many_lines_belongs_to_its_global() {
    let list = "#acme.list<[\n    dense<1>,\n    dense<[2]>,\n]>";
    let holder = |value: &str| format!("vm.module @m {{\n  vm.rodata private @data {value}\n}}\n");
    let text = format!("== After A\n{}== After B\n#list = {list}\n{}", holder(list), holder("#list"));
    check(
        &text,
        None,
        expect![[r#"
        1 After A: first
        8 After B: unchanged, Nothing since 1
    "#]],
    );
}

#[test]
fn a_dump_with_very_many_namesakes_leaves_them_all_in_doubt() {
    let function = |work: &str| format!("func.func @k() {{\n  acme.{work}\n  return\n}}\n");
    let whole = |first: &str| {
        let holders =
            (0..600).map(|n| format!("module @m{n} {{\n{}}}\n", function(if n == 0 { first } else { "old" })));
        format!("module {{\n{}}}\n", String::from_iter(holders))
    };
    check(
        &format!("== After A\n{}== After B\n{}== After C\n{}", whole("old"), function("new"), whole("new")),
        None,
        expect![[r#"
        1 After A: first
        3604 After B: unknown
        3609 After C: perhaps +1 -1, Code since 1
    "#]],
    );
}

#[test]
fn no_pass_is_blamed_for_the_input_of_the_next_run() {
    let dump = |pass: usize| {
        format!("== After P{pass}\nfunc.func @f() {{\n  acme.{}\n}}\n", if pass < 5 { "high" } else { "low" })
    };
    let log = read(with_headers(&String::from_iter((0..9).map(dump)).repeat(2)));
    let notable = log.passes(None).filter(|entry| log.is_notable(entry));
    let rows = notable.map(|entry| format!("{}: {}\n", log.title(entry.dump), log.summary(&entry)));
    expect![[r#"
        After P5: +1 -1
        After P0: perhaps +1 -1
        After P5: +1 -1
    "#]]
    .assert_eq(&String::from_iter(rows));
}
