//! `passes`.

use expect_test::expect;
use serde_json::Value;

use crate::folder::Folder;

const DUMPS: [(&str, &str); 3] = [
    ("Input (input)", "  %0 = arith.muli %a, %a : i32\n  %1 = arith.addi %a, %a : i32\n  return %1 : i32\n"),
    ("CSE: cse{deep=true}", "  %0 = arith.muli %a, %a : i32\n  %1 = arith.addi %a, %a : i32\n  return %1 : i32\n"),
    ("DCE (dce)", "  %0 = arith.addi %a, %a : i32\n  return %0 : i32\n"),
];

fn dumps() -> [String; 3] {
    DUMPS.map(|(pass, body)| {
        format!("// -----// IR Dump After {pass} //----- //\nfunc.func @f(%a: i32) -> i32 {{\n{body}}}\n\n")
    })
}

/// Standard output, standard error and the exit status.
fn passes(folder: &Folder, arguments: &str) -> String {
    let output = folder.command().arg("passes").args(arguments.split(' ')).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    format!("{out}{error}status {}\n", output.status.code().unwrap())
}

fn each(folder: &Folder, questions: &[&str]) -> String {
    questions.iter().map(|question| format!("$ {question}\n{}", passes(folder, question))).collect()
}

#[test]
fn a_person_gets_lists_patches_and_places() {
    let folder = Folder::with(&[("out.log", &dumps().concat())]);
    let questions = [
        "out.log",
        "out.log --function @f --changed",
        "out.log --functions",
        "out.log --diff 17",
        "out.log --find %1",
        "out.log --find subi",
        "out.log --first-error",
    ];
    expect![[r#"
        $ out.log
         1  first      After Input (input)  @f
         8  unchanged  After CSE (cse)      @f
        15  +0 -1      After DCE (dce)      @f
        status 0
        $ out.log --function @f --changed
        15  +0 -1  After DCE (dce)
        status 0
        $ out.log --functions
        @f: 1 change in 3 dumps
        status 0
        $ out.log --diff 17
        --- line 8: After CSE (cse)
        +++ line 15: After DCE (dce)
        @@ -1,5 +1,4 @@
         func.func @f(%a: i32) -> i32 {
        -  %old.0 = arith.muli %a, %a : i32
           %0 = arith.addi %a, %a : i32
           return %0 : i32
         }
        status 0
        $ out.log --find %1
        out.log:4:3: After Input (input) at line 1
        status 0
        $ out.log --find subi
        no dump holds that text
        status 1
        $ out.log --first-error
        no dump has an error
        status 0
    "#]]
    .assert_eq(&each(&folder, &questions));
}

#[test]
fn a_program_gets_json() {
    let folder = Folder::with(&[("out.log", &dumps().concat())]);
    expect![[r#"
        [{"line":1,"pass":"Input","when":"after","changed":null,"previous":null,"effect":"unknown","added":0,"removed":0,"failed":false,"damaged":false,"language":"mlir","flag":"input","operation":"func.func","symbol":"@f"},
        {"line":8,"pass":"CSE","when":"after","changed":false,"previous":1,"effect":"nothing","added":0,"removed":0,"failed":false,"damaged":false,"language":"mlir","flag":"cse","options":"deep=true","operation":"func.func","symbol":"@f"},
        {"line":15,"pass":"DCE","when":"after","changed":true,"previous":8,"effect":"code","added":0,"removed":1,"failed":false,"damaged":false,"language":"mlir","flag":"dce","operation":"func.func","symbol":"@f"}]
        status 0
    "#]].assert_eq(&passes(&folder, "out.log --format json").replace("},{", "},\n{"));
}

#[test]
fn what_cannot_be_answered_is_explained() {
    let folder = Folder::with(&[("out.log", &format!("compiling\n{}", dumps().concat())), ("a.mlir", "module {\n}\n")]);
    let questions =
        ["a.mlir", "out.log --language llvm", "out.log --function g", "out.log --diff 1", "out.log --show 99"];
    expect![[r#"
        $ a.mlir
        error: a.mlir holds no dumps: a log is the standard error, unpacked, of a compiler that was run with --mlir-print-ir-after-all, -print-after-all or their kin
        status 2
        $ out.log --language llvm
        error: out.log holds no dumps: a log is the standard error, unpacked, of a compiler that was run with --mlir-print-ir-after-all, -print-after-all or their kin
        status 2
        $ out.log --function g
        error: out.log has no function g: --functions lists them
        status 2
        $ out.log --diff 1
        error: line 1 comes before the first dump
        status 2
        $ out.log --show 99
        error: the log has only 22 lines
        status 2
    "#]].assert_eq(&each(&folder, &questions));
}

#[test]
fn utf16_and_a_folder_of_dumps_read_as_the_plain_log_does() {
    let [first, second, third] = dumps();
    let text = dumps().concat();
    let tree =
        [("tree/m/f/9_0_a.mlir", &first[..]), ("tree/m/f/9_1_b.mlir", &second), ("tree/m/f/10_2_c.mlir", &third)];
    let folder = Folder::with(&[&tree[..], &[("out.log", &text), ("tree/notes.txt", &first)]].concat());
    let wide = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    std::fs::write(folder.path("wide.log"), Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    for (log, question) in ["wide.log", "tree"].into_iter().flat_map(|log| [(log, "--changed"), (log, "--diff 15")]) {
        assert_eq!(passes(&folder, &format!("{log} {question}")), passes(&folder, &format!("out.log {question}")));
    }
    let listed: Value = serde_json::from_str(passes(&folder, "tree --format json").lines().next().unwrap()).unwrap();
    assert!(listed[2]["file"].as_str().unwrap().ends_with("10_2_c.mlir"));
}

#[test]
fn machine_code_is_shown_as_it_is() {
    let code = "# Machine code for function f: IsSSA\n\nbb.0:\n  RET 0\n\n# End machine code for function f.\n";
    let folder = Folder::with(&[("out.log", &format!("# *** IR Dump After Machine CSE (machine-cse) ***:\n{code}\n"))]);
    assert_eq!(passes(&folder, "out.log --show 1"), format!("{code}status 0\n"));
}
