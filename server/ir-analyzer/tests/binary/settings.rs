//! `ir-analyzer.toml`, the editor's settings, and several workspace folders.

use serde_json::{Value, json};

use crate::SAMPLE;
use crate::client::Client;
use crate::folder::Folder;

/// Waits until the file's dead value is published with `severity`.
fn wait_for_severity(client: &mut Client, uri: &str, severity: i32) {
    let is_it = |it: &Value| it["code"] == "dead-value" && it["severity"] == severity;
    client
        .wait_for(|it| it["params"]["uri"] == uri && it["params"]["diagnostics"].as_array().unwrap().iter().any(is_it));
}

fn dead_value_is(severity: &str) -> Value {
    json!({ "severity": { "dead-value": severity } })
}

#[test]
fn severities_apply_beside_a_bad_line() {
    let folder =
        Folder::with(&[("ir-analyzer.toml", "[severity]\nfoldable = 'off'\ndead = 'off'\ndead-value = 'error'")]);
    let (found, warnings) = folder.check(SAMPLE, &[]);
    assert_eq!(found, ["error dead-value"]);
    assert!(warnings.contains("ir-analyzer.toml:3: ") && warnings.lines().count() == 1, "{warnings}");
    assert_eq!(folder.check(SAMPLE, &["--deny=foldable"]).0, ["error foldable", "error dead-value"]);
}

#[test]
fn interprocedural_switch_keeps_facts_from_crossing_calls() {
    let text = "func.func private @next(%n: i8) -> i8 {\n  %sum = arith.addi %n, %n : i8\n  return %sum : i8\n}
func.func @f() -> i8 {\n  %two = arith.constant 2 : i8\n  %r = call @next(%two) : (i8) -> i8\n  return %r : i8\n}\n";
    let is_folded = |settings: &str| {
        let (found, _) = Folder::with(&[("ir-analyzer.toml", settings)]).check(text, &[]);
        found.iter().any(|it| it.ends_with("foldable"))
    };
    assert_eq!(["", "interprocedural = false"].map(is_folded), [true, false]);
}

#[test]
fn memory_switch_keeps_facts_from_crossing_memory() {
    let text = "func.func @f() -> i8 {\n  %m = memref.alloca() : memref<i8>\n  %two = arith.constant 2 : i8
  memref.store %two, %m[] : memref<i8>\n  %v = memref.load %m[] : memref<i8>\n  %r = arith.addi %v, %v : i8\n  return %r : i8\n}\n";
    let is_folded = |settings: &str, flags: &[&str]| {
        let (found, _) = Folder::with(&[("ir-analyzer.toml", settings)]).check(text, flags);
        found.iter().any(|it| it.ends_with("foldable"))
    };
    assert!(is_folded("", &[]) && is_folded("memory = false", &["--set=memory=true"]));
    assert!(!is_folded("memory = false", &[]) && !is_folded("", &["--set", "memory=false"]));
}

#[test]
fn set_takes_any_key_and_refuses_a_bad_one() {
    let folder = Folder::with(&[("ir-analyzer.toml", "severity.dead-value = 'off'")]);
    let flags = ["--set=severity.foldable=off", "--set=severity.\"dead-value\"='error'"];
    assert_eq!(folder.check(SAMPLE, &flags).0, ["error dead-value"]);
    for bad in ["memory", "memory=no", "trusted=true", "=1", "a b=1"] {
        let output = folder.command().args(["check", "test/a.mlir", "--set", bad]).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{bad}");
    }
}

#[test]
fn changed_settings_reach_an_open_file() {
    let folder = Folder::with(&[]);
    let mut client = folder.open(SAMPLE, json!({ "workspace": { "configuration": true } }), json!({}));
    let uri = client.uri.clone();
    wait_for_severity(&mut client, &uri, 4);
    client.answer("workspace/configuration", json!([{}, { "severity": { "dead-value": "warning" }, "timeout": "x" }]));
    wait_for_severity(&mut client, &uri, 2);
    assert!(client.message().contains("ir-analyzer.timeout"));
    folder.write("ir-analyzer.toml", "severity.dead-value = 'error'");
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": client.uri } }));
    wait_for_severity(&mut client, &uri, 1);
}

#[test]
fn settings_file_is_read_as_windows_saves_it() {
    let text =
        "\u{feff}# é\r\ntimeout = 'long'\r\nwhat = 1\r\nseverity = = 1\r\n[severity]\r\ndead-value = 'error'\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let folder = Folder::with(&[]);
        std::fs::write(folder.path("ir-analyzer.toml"), bytes).unwrap();
        let mut client = folder.open(SAMPLE, json!({}), json!({}));
        for line in 2..=4 {
            let message = client.message();
            assert!(message.contains(&format!("ir-analyzer.toml:{line}: ")), "{message}");
        }
        wait_for_severity(&mut client, &folder.uri("test/a.mlir"), 1);
    }
}

#[test]
fn each_workspace_folder_has_its_own_settings() {
    let folder = Folder::with(&[("toml/ir-analyzer.toml", "severity.dead-value = 'error'")]);
    let [toml, outer, inner] =
        ["toml", "outer", "outer/é"].map(|name| json!({ "uri": folder.uri(name), "name": name }));
    let files = ["toml/a.mlir", "outer/a.mlir", "outer/é/a.mlir"].map(|name| folder.uri(name));
    let params =
        json!({ "capabilities": { "workspace": { "configuration": true } }, "workspaceFolders": [toml, outer] });
    let mut client = Client::start(folder.command(), params, &files[0], SAMPLE);
    files[1..].iter().for_each(|uri| client.open_file(uri, SAMPLE));
    client.answer("workspace/configuration", json!([{}, dead_value_is("hint"), dead_value_is("warning")]));
    files.iter().zip([1, 2, 2]).for_each(|(uri, severity)| wait_for_severity(&mut client, uri, severity));

    client.unread.clear();
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [inner], "removed": [outer] } }));
    let asked = client.answer("workspace/configuration", json!([{}, {}, dead_value_is("information")]));
    assert_eq!([&asked["items"][1]["scopeUri"], &asked["items"][2]["scopeUri"]], [&toml["uri"], &inner["uri"]]);
    wait_for_severity(&mut client, &files[1], 4);
    wait_for_severity(&mut client, &files[2], 3);
}

#[test]
fn late_answer_to_an_earlier_pull_is_dropped() {
    let folder = Folder::with(&[]);
    let mut client = folder.open(SAMPLE, json!({ "workspace": { "configuration": true } }), json!({}));
    let early = client.wait_for(|it| it["method"] == "workspace/configuration");
    client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    client.answer("workspace/configuration", json!([dead_value_is("error"), null]));
    wait_for_severity(&mut client, &folder.uri("test/a.mlir"), 1);
    client.send_raw(&json!({ "jsonrpc": "2.0", "id": early["id"], "result": [{}, {}] }).to_string());
    // The server's tasks run in turn, so it has read that answer by the end of this request.
    client.hover("%sum");
    client.open_file(&folder.uri("b.mlir"), SAMPLE);
    wait_for_severity(&mut client, &folder.uri("b.mlir"), 1);
}

#[test]
fn folder_can_take_back_the_windows_tool_and_lenses_follow() {
    let capabilities = json!({ "workspace": { "configuration": true, "codeLens": { "refreshSupport": true } } });
    let folder = Folder::with(&[]);
    let mut client = folder.open("// RUN: toy-opt %s\n", capabilities, json!({}));
    for (own, lenses) in [(Value::Null, 1), (json!(""), 0)] {
        client.answer("workspace/configuration", json!([{ "opt": { "path": "toy-opt" } }, { "opt": { "path": own } }]));
        client.answer("workspace/codeLens/refresh", Value::Null);
        let found = client.request("textDocument/codeLens", client.at("RUN"));
        assert_eq!(found.as_array().unwrap().len(), lenses);
        client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    }
}

#[test]
fn facts_say_what_a_function_does_only_with_memory_on() {
    let folder = Folder::with(&[("a.mlir", "module @m {\n  func.func @f() {\n    return\n  }\n}\n")]);
    let functions = |setting: &str| {
        let output = folder.command().args(["facts", "a.mlir", "--set", setting]).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["functions"].take()
    };
    let described = |is_idle: bool| {
        let inferred = json!({
            "reads": !is_idle, "writes": !is_idle, "nounwind": is_idle, "willreturn": is_idle,
            "norecurse": is_idle, "nofree": is_idle, "nosync": is_idle,
        });
        json!([{ "name": "@f", "assumptions": [], "inferred": inferred }])
    };
    assert_eq!([functions("memory=true"), functions("memory=false")], [described(true), described(false)]);
}
