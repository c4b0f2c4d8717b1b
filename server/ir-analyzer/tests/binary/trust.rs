//! A folder chooses no program until it is trusted.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, rich_capabilities};
use crate::every_request;
use crate::folder::Folder;
use crate::project::{NAMES_DIALECT, USES_DIALECT};

/// A project with a program at `place`, which leaves the file `ran` and fails.
fn with_program(place: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("Oven.td", "def D : Dialect { let name = \"oven\"; }");
    folder.write_script(place, &format!("echo > '{}'\nexit 1", folder.path("ran").display()));
    folder
}

fn has_run(folder: &Folder) -> bool {
    fs::remove_file(folder.path("ran")).is_ok()
}

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    let params = json!({ "command": format!("ir-analyzer.{command}"), "arguments": [argument] });
    let id = client.ask("workspace/executeCommand", params);
    client.response(id)
}

#[test]
fn program_named_by_set_needs_trust_too() {
    let folder = with_program("tool", &[("ir-analyzer.toml", NAMES_DIALECT)]);
    folder.check(USES_DIALECT, &["--set=tablegen.path=./tool"]);
    assert!(!has_run(&folder));
    folder.check(USES_DIALECT, &["--set=tablegen.path=./tool", "--trust"]);
    assert!(has_run(&folder));
}

#[test]
fn untrusted_folder_runs_no_tblgen_that_it_names_or_holds() {
    let named = format!("trusted = true\n{NAMES_DIALECT}path = './tool'");
    let list = "--- !FileInfo:\n  filepath: ../Oven.td\n  includes: ../llvm/include\n";
    let found_list = ("build/tablegen_compile_commands.yml", list);
    let named_list = [("ir-analyzer.toml", "tablegen.build = 'made'"), ("made/tablegen_compile_commands.yml", list)];
    let cases: [(_, &[_], _); 6] = [
        ("tool", &[("ir-analyzer.toml", named.as_str())], Value::Null),
        ("tool", &[("ir-analyzer.toml", NAMES_DIALECT)], json!("./tool")),
        ("bin/llvm-tblgen", &[("ir-analyzer.toml", NAMES_DIALECT)], Value::Null),
        ("build/bin/llvm-tblgen", &[found_list], Value::Null),
        ("llvm/bin/llvm-tblgen", &[found_list], Value::Null),
        ("made/bin/llvm-tblgen", &named_list, Value::Null),
    ];
    for (place, files, setting) in cases {
        let folder = with_program(place, files);
        for is_trusted in [false, true] {
            let options = json!({ "trusted": is_trusted, "tablegen": { "path": setting } });
            let mut client = folder.open(USES_DIALECT, json!({}), options);
            while !client.message().contains("tablegen.path") {}
            assert_eq!(has_run(&folder), is_trusted, "{place}");
            folder.check(USES_DIALECT, if is_trusted { &["--trust"] } else { &[] });
            assert_eq!(has_run(&folder), is_trusted && setting.is_null(), "{place}");
        }
    }
}

#[test]
fn untrusted_folder_runs_no_opt_whatever_is_asked() {
    let text = format!("// RUN: toy-opt %s --cse\n// RUN: ./toy-opt %s\n{USES_DIALECT}");
    for (in_file, in_editor) in [("opt.path = './toy-opt'", Value::Null), ("", json!("./toy-opt"))] {
        let folder = with_program("toy-opt", &[("ir-analyzer.toml", in_file), ("test/a.mlirbc", "")]);
        for is_trusted in [false, true] {
            let options = json!({ "trusted": is_trusted, "opt": { "path": in_editor } });
            let mut client = folder.open(&text, rich_capabilities(), options);
            client.notify("textDocument/didSave", json!({ "textDocument": { "uri": client.uri } }));
            assert_eq!(client.message().contains("not trusted"), !is_trusted);
            assert_eq!(has_run(&folder), is_trusted, "on save");
            let run_line = json!({ "textDocument": { "uri": client.uri }, "runLine": 1 });
            execute(&mut client, "pipelineResult", run_line);
            assert_eq!(has_run(&folder), is_trusted, "for a RUN: line");
            let range = client.range_of("%warm");
            every_request::send(&mut client, &range, 0);
            assert_eq!(has_run(&folder), is_trusted, "for some request");
        }
    }
}

#[test]
fn relative_entry_of_path_leads_to_no_program() {
    let folder = with_program("llvm-tblgen", &[("ir-analyzer.toml", NAMES_DIALECT), ("a.mlir", USES_DIALECT)]);
    let own = folder.path("");
    for (path, flags, runs) in [(".::test/..", &[][..], false), (own.to_str().unwrap(), &["--trust"], true)] {
        let output = folder.command().env("PATH", path).args(["check", "a.mlir"]).args(flags).output().unwrap();
        assert_eq!(String::from_utf8(output.stderr).unwrap().contains("no llvm-tblgen is on PATH"), !runs);
        assert_eq!(has_run(&folder), runs);
    }
}

#[test]
fn trust_covers_a_folder_only_while_it_is_in_the_workspace() {
    let settings = format!("opt.path = './tool'\n{NAMES_DIALECT}path = './tool'");
    let (trusted, other) = (Folder::with(&[]), with_program("tool", &[("ir-analyzer.toml", &settings)]));
    let params =
        json!({ "capabilities": {}, "rootUri": trusted.uri(""), "initializationOptions": { "trusted": true } });
    let mut client = Client::start(trusted.command(), params, &other.uri("a.mlir"), USES_DIALECT);
    let check = |client: &mut Client, is_inside: bool| {
        assert_eq!(client.message().contains("not trusted"), !is_inside);
        assert_eq!(has_run(&other), is_inside, "as llvm-tblgen");
        execute(client, "pipelineResult", json!({ "textDocument": { "uri": client.uri }, "pipeline": "--cse" }));
        assert_eq!(has_run(&other), is_inside, "as *-opt");
    };
    check(&mut client, false);
    for change in ["added", "removed"] {
        let mut event = json!({ "added": [], "removed": [] });
        event[change] = json!([{ "uri": other.uri(""), "name": "other" }]);
        client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
        check(&mut client, change == "added");
    }
}
