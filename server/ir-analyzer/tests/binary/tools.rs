//! The project's own `*-opt`, as a mock and as the real one.

use std::fs;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::SAMPLE;
use crate::client::{Client, rich_capabilities, take_file};
use crate::folder::Folder;

const ECHO: &str = "cat; echo \"// flags: $*\"";
const SLOW: &str = "echo $$ >> \"$project/started\"; exec sleep 600";

/// `script` is the body of `toy-opt`. It finds the project at `$project`, and leaves its process id there as `ran`.
fn project(script: &str, settings: &str) -> Folder {
    let folder = Folder::with(&[("ir-analyzer.toml", &format!("{settings}\nopt.path = 'toy-opt'\n"))]);
    let root = folder.path("");
    folder.write_script("bin/toy-opt", &format!("project='{}'\necho $$ > \"$project/ran\"\n{script}", root.display()));
    folder
}

fn open(folder: &Folder, text: &str) -> Client {
    folder.open(text, rich_capabilities(), json!({ "trusted": true }))
}

pub fn save(client: &mut Client) {
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": client.uri } }));
}

fn ask(client: &mut Client, command: &str, mut argument: Value) -> i32 {
    argument["textDocument"] = json!({ "uri": client.uri });
    let params = json!({ "command": format!("ir-analyzer.{command}"), "arguments": [argument] });
    client.ask("workspace/executeCommand", params)
}

pub fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    let id = ask(client, command, argument);
    client.response(id)
}

pub fn refusal(client: &mut Client, argument: Value) -> String {
    execute(client, "pipelineResult", argument)["error"]["message"].as_str().unwrap().to_owned()
}

pub fn lenses(client: &mut Client) -> Vec<Value> {
    let all = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": client.uri } }));
    let commands = all.as_array().unwrap().iter().map(|lens| &lens["command"]);
    commands.filter(|it| it["command"] == "ir-analyzer.showPipeline").map(|it| it["arguments"][0].clone()).collect()
}

fn eventually(what: &str, is_so: impl Fn() -> bool) {
    let came = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        is_so()
    });
    assert!(came, "{what}");
}

fn signal(server: &Client, signal: Signal) {
    kill(Pid::from_raw(server.process.id() as i32), signal).unwrap();
}

/// The process ids that the tool has added to the file `started`.
fn started(folder: &Folder) -> Vec<Pid> {
    let ids = fs::read_to_string(folder.path("started")).unwrap_or_default();
    ids.lines().map(|id| Pid::from_raw(id.parse().unwrap())).collect()
}

/// In a container, nobody may collect an orphan that has ended.
fn is_running(process: Pid) -> bool {
    let is_zombie = fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|state| state.contains(") Z "));
    kill(process, None).is_ok() && !is_zombie
}

#[test]
fn diagnostics_come_on_save_and_go_with_an_edit() {
    let folder = project("echo '<stdin>:4:11: error: too large' >&2; echo '<stdin>:6:3: error: twice' >&2; exit 1", "");
    let mut client = open(&folder, &SAMPLE.replace("%a, %size", "%a, %missing"));
    client.diagnostics();
    assert!(!folder.path("ran").exists());
    save(&mut client);
    let found: Vec<_> = client.diagnostics_with("opt").into_iter().filter(|it| it["code"] == "opt").collect();
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!((client.text_at(&found[0]["range"]), &found[0]["message"]), ("arith.muli", &json!("too large")));
    client.replace("6 :", "5 :");
    assert!(client.diagnostics().iter().all(|it| it["code"] != "opt"));
}

#[test]
fn check_adds_the_verdict_only_if_asked_and_trusted() {
    let folder = project("echo '<stdin>:1:1: warning: odd' >&2", "");
    let text = "func.func private @f()\nfunc.func @g() {\n  func.call @f() : () -> ()\n  return\n}\n";
    assert_eq!(folder.check(text, &["--trust"]).0, [""; 0]);
    let (found, complaint) = folder.check(text, &["--opt"]);
    assert!(found.is_empty() && complaint.contains("pass --trust"), "{complaint}");
    assert!(!folder.path("ran").exists());
    assert_eq!(folder.check(text, &["--opt", "--trust"]).0, ["warning opt"]);
    assert_eq!(folder.check(text, &["--opt", "--trust", "--deny=opt"]).0, ["error opt"]);
}

#[test]
fn check_tells_a_rejection_from_a_tool_that_fails() {
    let run = |script: &str, text: &str| {
        let folder = project(script, "");
        ["a.mlir", "b.mlir"].into_iter().for_each(|name| folder.write(name, text));
        let output = folder.command().args(["check", "--opt", "--trust", "a.mlir", "b.mlir"]).output().unwrap();
        let [printed, complaints] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), printed, complaints)
    };
    assert_eq!(run("cat", SAMPLE).0, 0);
    let (status, printed, _) = run("echo '<stdin>:4:11: error: too large' >&2; exit 1", SAMPLE);
    assert!(status == 1 && printed.contains("error[opt]: too large") && printed.contains("b.mlir:4:11"), "{printed}");
    let (status, printed, complaints) = run("echo 'out of memory' >&2; exit 3", &SAMPLE.replace("%a, %size", "%a, %b"));
    assert!(status == 2 && printed.contains("error[undefined-value]"), "{printed}");
    assert!(complaints.contains("no verdict on a.mlir: out of memory"), "{complaints}");
}

#[test]
fn missing_tool_names_the_setting() {
    for settings in ["", "opt.path = 'absent-opt'"] {
        let folder = Folder::with(&[("ir-analyzer.toml", settings)]);
        let mut client = open(&folder, "// RUN: toy-opt %s\n");
        assert!(refusal(&mut client, json!({ "pipeline": "--cse" })).contains("ir-analyzer.opt.path"));
        assert!(lenses(&mut client).is_empty());
    }
}

#[test]
fn run_line_runs_only_the_tool_and_with_no_shell() {
    let folder = project(ECHO, "");
    let text = "// RUN: toy-opt %s --a=* '--b=$HOME' | false\n// RUN: sh %s\n// RUN: toy-opt %s --load-pass-plugin=x\n";
    let mut client = open(&folder, text);
    let [good, bad] = <[Value; 2]>::try_from(lenses(&mut client)).unwrap();
    assert!(refusal(&mut client, bad).contains("loads a plugin"));
    assert!(refusal(&mut client, json!({ "runLine": 1 })).contains("no RUN: line"));
    assert!(!folder.path("ran").exists());
    let result = execute(&mut client, "pipelineResult", good.clone())["result"].take();
    assert_eq!(result["after"], format!("{text}// flags: --a=* --b=$HOME\n"));
    let diff = take_file(&execute(&mut client, "showPipeline", good)["result"]);
    assert!(diff.ends_with("-// flags: \n+// flags: --a=* --b=$HOME\n"), "{diff}");
}

#[test]
fn slow_tool_is_stopped_by_the_time_limit() {
    let folder = project("exec sleep 600", "timeout = 1");
    assert!(refusal(&mut open(&folder, SAMPLE), json!({ "pipeline": "--cse" })).contains("out of time after 1 s"));
}

#[test]
fn tblgen_that_hangs_is_stopped() {
    let folder = project("exec sleep 600", "timeout = 1\ntablegen = { files = ['a.td'], path = 'toy-opt' }");
    folder.write("a.td", "");
    let (found, warnings) = folder.check(SAMPLE, &["--trust"]);
    assert!(!found.is_empty() && warnings.contains("out of time after 1 s"), "{warnings}");
}

#[test]
fn tool_is_stopped_by_cancelling_and_by_each_end_of_the_server() {
    let ends: [fn(&mut Client, i32); 5] = [
        |client, id| {
            client.notify("$/cancelRequest", json!({ "id": id }));
            assert_eq!(client.response(id)["error"]["code"], -32800);
        },
        |client, _| drop(client.request("shutdown", Value::Null)),
        |client, _| client.notify("exit", Value::Null),
        |client, _| drop(client.process.stdin.take()),
        |client, _| signal(client, Signal::SIGTERM),
    ];
    for end in ends {
        // A wrapper that does not `exec` its tool.
        let folder = project("sleep 600 & echo $! >> \"$project/started\"; wait", "timeout = 600");
        let mut client = open(&folder, SAMPLE);
        let id = ask(&mut client, "pipelineResult", json!({ "pipeline": "--cse" }));
        eventually("the tool did not start", || !started(&folder).is_empty());
        end(&mut client, id);
        eventually("the tool did not stop", || !started(&folder).into_iter().any(is_running));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn tool_ends_with_a_server_that_is_killed() {
    let folder = project(SLOW, "timeout = 600");
    let mut client = open(&folder, SAMPLE);
    save(&mut client);
    eventually("the tool did not start", || !started(&folder).is_empty());
    signal(&client, Signal::SIGKILL);
    eventually("the tool did not stop", || !started(&folder).into_iter().any(is_running));
}

#[test]
fn a_save_stops_the_tool_of_the_save_before() {
    let folder = project(SLOW, "timeout = 600");
    let mut client = open(&folder, SAMPLE);
    for saves in 1..=4 {
        save(&mut client);
        eventually("the tool did not start", || started(&folder).len() == saves);
        eventually("an earlier tool runs on", || !started(&folder)[..saves - 1].iter().copied().any(is_running));
    }
}

#[test]
fn saving_many_files_runs_two_tools_at_a_time() {
    let script = "mkdir \"$project/busy/$$\"; sleep 0.2; ls \"$project/busy\" | wc -l >> \"$project/counts\"; rmdir \"$project/busy/$$\"";
    let folder = project(script, "");
    fs::create_dir(folder.path("busy")).unwrap();
    let mut client = open(&folder, SAMPLE);
    for number in 0..6 {
        client.uri = folder.uri(&format!("{number}.mlir"));
        client.open_file(&client.uri.clone(), SAMPLE);
        save(&mut client);
    }
    let counts = || fs::read_to_string(folder.path("counts")).unwrap_or_default();
    eventually("a file was not checked", || counts().lines().count() == 6);
    assert!(counts().lines().all(|count| matches!(count.trim(), "1" | "2")), "{}", counts());
}

#[test]
fn results_leave_the_temporary_folder_unless_the_user_has_edited_them() {
    let ends: [fn(&mut Client); 2] =
        [|client| client.notify("exit", Value::Null), |client| signal(client, Signal::SIGTERM)];
    for end in ends {
        let folder = project(ECHO, "");
        let mut client = open(&folder, SAMPLE);
        let [shown, edited] = [(); 2].map(|()| {
            let uri = execute(&mut client, "showPipeline", json!({ "pipeline": "--cse" }))["result"].take();
            uri.as_str().unwrap().parse::<Url>().unwrap().to_file_path().unwrap()
        });
        fs::write(&edited, "my notes").unwrap();
        assert!(shown.exists());
        end(&mut client);
        client.exit_code();
        assert_eq!((shown.exists(), edited.exists()), (false, true));
    }
}

#[test]
fn failed_conversion_leaves_the_bytecode_alone() {
    let folder = project(ECHO, "");
    folder.write("a.mlirbc", "old");
    let argument = json!({ "uri": folder.uri("a.mlirbc"), "text": SAMPLE });
    let response = execute(&mut open(&folder, SAMPLE), "writeBytecode", argument);
    assert!(response["error"]["message"].as_str().unwrap().contains("no bytecode came from"));
    assert_eq!(fs::read_to_string(folder.path("a.mlirbc")).unwrap(), "old");
}

#[test]
#[ignore = "needs MLIR 22"]
fn real_tool_checks_runs_passes_and_converts_bytecode() {
    let folder = Folder::with(&[("ir-analyzer.toml", "opt.path = 'mlir-opt-22'")]);
    let mut client = open(&folder, &format!("// RUN: mlir-opt %s -canonicalize | FileCheck %s\n{SAMPLE}"));
    for argument in [json!({ "runLine": 0 }), json!({ "pipeline": "builtin.module(canonicalize)" })] {
        let result = execute(&mut client, "pipelineResult", argument)["result"].take();
        let [before, after] = ["before", "after"].map(|side| result[side].as_str().unwrap());
        assert!(before.starts_with("module") && before.contains("arith.muli"), "{before}");
        assert!(after.contains("arith.constant 42") && !after.contains("arith.muli"), "{after}");
    }

    let uri = folder.uri("a b*.mlirbc");
    assert!(execute(&mut client, "writeBytecode", json!({ "uri": uri, "text": SAMPLE }))["error"].is_null());
    let text = execute(&mut client, "readBytecode", json!({ "uri": uri }))["result"].take();
    assert!(text.as_str().unwrap().contains("arith.muli"), "{text}");
    assert!(execute(&mut client, "writeBytecode", json!({ "uri": uri, "text": text }))["error"].is_null());
    assert_eq!(execute(&mut client, "readBytecode", json!({ "uri": uri }))["result"], text);

    let announced = "// expected-error@+1 {{static}}\nmemref.global @a : memref<?xf32>\n";
    let mut client =
        open(&folder, &format!("{announced}// -----\nmemref.global @b : memref<2xf32> {{alignment = 3}}\n"));
    save(&mut client);
    let found: Vec<_> = client.diagnostics_with("opt").into_iter().filter(|it| it["code"] == "opt").collect();
    assert_eq!(found.iter().map(|it| &it["range"]["start"]["line"]).collect::<Vec<_>>(), [3], "{found:?}");
}

#[test]
fn markers_split_a_file_unless_its_run_lines_do_not() {
    let folder = project(ECHO, "");
    for (head, is_split) in [("", true), ("// RUN: toy-opt %s", false), ("// RUN: toy-opt -split-input-file %s", true)]
    {
        let mut client = open(&folder, &format!("{head}\n// -----\n"));
        let after = execute(&mut client, "pipelineResult", json!({ "pipeline": "--cse" }))["result"]["after"].take();
        assert_eq!(after.as_str().unwrap().ends_with("--cse --split-input-file\n"), is_split, "{after}");
    }
}

#[test]
fn workspace_folder_is_expanded_in_an_editor_setting() {
    let folder = Folder::with(&[]);
    folder.write_script("build/toy-opt", ECHO);
    let options = json!({ "trusted": true, "opt": { "path": "${workspaceFolder}/build/toy-opt" } });
    let mut client = folder.open(SAMPLE, rich_capabilities(), options);
    let argument = json!({ "uri": client.uri });
    let found = execute(&mut client, "findTool", argument);
    assert!(found["result"].as_str().is_some_and(|path| path.ends_with("/build/toy-opt")), "{found}");
}

#[test]
#[ignore = "needs MLIR 22"]
fn an_error_lands_on_its_operation_whatever_its_location_says() {
    let folder = Folder::with(&[("ir-analyzer.toml", "opt.path = 'mlir-opt-22'")]);
    for location in [r#"loc("model.py":70:3)"#, "loc(unknown)", r#"loc("layer")"#, "loc(#place)"] {
        let global = format!("memref.global @b : memref<2xf32> {{alignment = 3}} {location}");
        let mut client = open(&folder, &format!("#place = loc(\"model.py\":1:1)\n\n{global}\n"));
        save(&mut client);
        let found: Vec<_> = client.diagnostics_with("opt").into_iter().filter(|it| it["code"] == "opt").collect();
        assert_eq!(found.iter().map(|it| &it["range"]["start"]["line"]).collect::<Vec<_>>(), [2], "{found:?}");
    }
}

#[test]
#[ignore = "needs MLIR 22"]
fn a_pipelines_diff_ignores_renumbering() {
    let folder = Folder::with(&[("ir-analyzer.toml", "opt.path = 'mlir-opt-22'")]);
    let text = "func.func @f(%a: i32) -> i32 {
      %0 = arith.subi %a, %a : i32
      %1 = arith.muli %a, %a : i32
      %2 = arith.addi %1, %a : i32
      return %2 : i32
    }";
    let result = execute(&mut open(&folder, text), "pipelineResult", json!({ "pipeline": "--cse" }))["result"].take();
    let [before, after] = ["before", "after"].map(|side| Vec::from_iter(result[side].as_str().unwrap().lines()));
    assert_eq!(Vec::from_iter(before.into_iter().filter(|line| !line.contains("subi"))), after);
    assert_eq!(result["passes"], "cse");
}
