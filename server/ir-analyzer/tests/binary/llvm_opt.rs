//! The user's `opt` for LLVM IR, as a mock and as the real one.

use serde_json::{Value, json};

use crate::client::{Client, rich_capabilities};
use crate::folder::Folder;
use crate::tools::{execute, lenses, refusal, save};
use crate::{LLVM_LIT_TEST, LLVM_SAMPLE, LLVM_TOUR, SAMPLE};

fn open(folder: &Folder, text: &str, is_trusted: bool) -> Client {
    let params = json!({
        "capabilities": rich_capabilities(),
        "rootUri": folder.uri(""),
        "initializationOptions": { "trusted": is_trusted },
    });
    Client::start(folder.command(), params, &folder.uri("a.ll"), text)
}

fn with_mock(script: &str) -> Folder {
    let folder = Folder::with(&[("ir-analyzer.toml", "opt.path = 'toy-opt'\nllvmOpt.path = 'opt'")]);
    folder.write_script("bin/opt", script);
    folder.write_script("bin/toy-opt", "echo '<stdin>:1:1: warning: from toy-opt' >&2");
    folder
}

#[test]
fn each_language_has_its_own_tool() {
    let folder = with_mock("echo 'opt: <stdin>:2:3: error: from opt' >&2; exit 1");
    folder.write("a.ll", LLVM_SAMPLE);
    folder.write("b.mlir", SAMPLE);
    let output = folder.command().args(["check", "--opt", "--trust", "--format=json", "a.ll", "b.mlir"]).output();
    let found: Vec<Value> = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let found = found.iter().filter(|it| it["code"] == "opt").map(|it| json!([it["file"], it["at"], it["message"]]));
    assert_eq!(Value::from_iter(found), json!([["a.ll", [2, 3], "from opt"], ["b.mlir", [1, 1], "from toy-opt"]]));
}

#[test]
fn the_tool_needs_its_own_setting_and_trust() {
    let only_mlir = Folder::with(&[("ir-analyzer.toml", "opt.path = 'toy-opt'")]);
    let pipeline = json!({ "pipeline": "gvn" });
    assert!(refusal(&mut open(&only_mlir, LLVM_SAMPLE, true), pipeline.clone()).contains("ir-analyzer.llvmOpt.path"));
    assert!(refusal(&mut open(&with_mock("cat"), LLVM_SAMPLE, false), pipeline).contains("not trusted"));
}

#[test]
fn run_lines_and_pipelines_print_text() {
    let folder = with_mock("echo \"; $*\"");
    let mut client = open(&folder, "; RUN: opt < %s -passes=gvn -disable-output\n; RUN: opt %s -load=x\n", true);
    let [good, bad] = <[Value; 2]>::try_from(lenses(&mut client)).unwrap();
    assert!(refusal(&mut client, bad).contains("loads a file"));
    for argument in [good, json!({ "pipeline": "gvn" })] {
        let result = execute(&mut client, "pipelineResult", argument)["result"].take();
        assert_eq!(result, json!({ "before": "; -S\n", "after": "; -passes=gvn -S\n", "log": "", "passes": "gvn" }));
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn real_tool_checks_runs_passes_and_converts_bitcode() {
    let folder = Folder::with(&[("ir-analyzer.toml", "llvmOpt.path = 'opt-22'"), ("tour.ll", LLVM_TOUR)]);
    folder.write("test.ll", LLVM_LIT_TEST);
    let output = folder.command().args(["check", "--opt", "--trust", "--deny=opt", "."]).output().unwrap();
    assert!(output.status.success(), "{output:?}");

    let mut client = open(&folder, &format!("; RUN: opt < %s -passes=instcombine | llvm-dis\n{LLVM_SAMPLE}"), true);
    for argument in [json!({ "runLine": 0 }), json!({ "pipeline": "default<O2>" })] {
        let result = execute(&mut client, "pipelineResult", argument)["result"].take();
        let [before, after] = ["before", "after"].map(|side| result[side].as_str().unwrap());
        assert!(before.contains("mul i32 6, 7") && after.contains("add i32 %a, 42"), "{result}");
    }

    let uri = folder.uri("a b.bc");
    assert!(execute(&mut client, "writeBytecode", json!({ "uri": uri, "text": LLVM_TOUR }))["error"].is_null());
    let text = execute(&mut client, "readBytecode", json!({ "uri": uri }))["result"].take();
    assert!(text.as_str().unwrap().contains("%size = mul i64 %rows, 7"), "{text}");
    assert!(execute(&mut client, "writeBytecode", json!({ "uri": uri, "text": text }))["error"].is_null());
    assert_eq!(execute(&mut client, "readBytecode", json!({ "uri": uri }))["result"], text);

    let mut client =
        open(&folder, "define i8 @f(ptr %p) {\n  %a = load i8, ptr %p, !range !0\n  ret i8 %a\n}\n!0 = !{}", true);
    save(&mut client);
    let found: Vec<_> = client.diagnostics_with("opt").into_iter().filter(|it| it["code"] == "opt").collect();
    assert_eq!(found.len(), 1, "{found:?}");
}
