//! Lenses, links, and commands for memory and pass logs, as an editor without our extension uses them.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::SAMPLE;
use crate::client::{Client, URI, rich_capabilities};
use crate::command_line::run;
use crate::folder::Folder;

fn lens_commands(client: &mut Client) -> Vec<Value> {
    let lenses = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": URI } }));
    let lenses = lenses.as_array().unwrap().iter();
    lenses.map(|lens| client.request("codeLens/resolve", lens.clone())["command"].clone()).collect()
}

fn shown_by(client: &mut Client, command: &Value) -> Value {
    client.ask("workspace/executeCommand", json!({ "command": command["command"], "arguments": command["arguments"] }));
    client.wait_for(|message| message["method"] == "window/showDocument")["params"].clone()
}

#[test]
fn the_pressure_lens_jumps_to_the_peak() {
    let mut client = Client::open(SAMPLE);
    let commands = lens_commands(&mut client);
    assert_eq!(commands[0]["title"], "Peak: 4 live values · 16 B on line 4");
    let shown = shown_by(&mut client, &commands[0]);
    assert_eq!(client.text_at(&shown["selection"]), "arith.muli");
}

const MODEL: &str = r#"func.func @small(%a: i8) -> i8 {
  return %a : i8
}
func.func @step(%w: tensor<16x16xf32> loc("params['w']\1B"), %n: tensor<?xf32>) -> tensor<4xf32> {
  %y = "t.layer"(%w, %n) : (tensor<16x16xf32>, tensor<?xf32>) -> tensor<4xf32> loc("model.py":7:3)
  return %y : tensor<4xf32>
}
"#;

#[test]
fn memory_lists_the_largest_first() {
    expect![[r#"
        <stdin>:5:8: @step peaks at 1.0 KiB
             1.0 KiB  %w: tensor<16x16xf32> on line 4, params['w']\u{1b}
                16 B  1 other value
                   ?  1 value of unknown size

        <stdin>:2:3: @small peaks at 1 B
                 1 B  %a: i8 on line 1
    "#]]
    .assert_eq(&run(&["memory", "-", "--top", "1"], MODEL).stdout);
    let peaks: Value = serde_json::from_str(&run(&["memory", "-", "--format", "json"], MODEL).stdout).unwrap();
    let source = json!({ "file": "model.py", "line": 7, "column": 3 });
    let values = json!([
        { "name": "%w", "at": [4, 17], "type": "tensor<16x16xf32>", "bytes": 1024, "label": "params['w']\u{1b}" },
        { "name": "%y", "at": [5, 3], "type": "tensor<4xf32>", "bytes": 16, "source": source },
    ]);
    assert_eq!(
        peaks[0],
        json!({ "function": "@step", "peak_bytes": 1040, "at": [5, 8], "values": values, "unknown": 1 })
    );
}

#[test]
fn memory_says_when_the_text_is_broken() {
    let refused = run(&["memory", "-"], "def main(): pass");
    assert_eq!((refused.status, refused.stdout.as_str()), (2, ""));
    assert!(refused.stderr.contains("<stdin>:1:"), "{}", refused.stderr);
    let warned = run(&["memory", "-"], MODEL.replace("return %a", "return %b"));
    assert_eq!(warned.status, 0);
    assert!(warned.stderr.contains("an error at <stdin>:2:10"), "{}", warned.stderr);
}

#[test]
fn the_view_of_memory_gets_a_bounded_list_and_chart() {
    let made = (0..600).map(|n| format!("  %v{n} = \"t.make\"() : () -> i32\n"));
    let used = (0..600).map(|n| format!("  \"t.use\"(%v{n}) : (i32) -> ()\n"));
    let mut client = Client::open(&format!("func.func @f() {{\n{}  return\n}}", String::from_iter(made.chain(used))));
    let command = json!({ "command": "ir-analyzer.memory", "arguments": [client.at("%v7 ")] });
    let memory = client.request("workspace/executeCommand", command);
    assert_eq!(
        memory["peak"],
        json!({ "position": { "line": 600, "character": 10 }, "bytes": 2400, "size": "2.3 KiB" })
    );
    assert_eq!(memory["others"], json!({ "count": 400, "bytes": 1600, "size": "1.6 KiB" }));
    assert_eq!([&memory["values"], &memory["chart"]].map(|list| list.as_array().unwrap().len()), [200, 401]);
    assert!(memory["chart"].as_array().unwrap().contains(&memory["peak"]));
}

#[test]
fn a_source_is_found_only_if_it_exists() {
    let (source, mut client) = (tempfile::NamedTempFile::new().unwrap(), Client::open(SAMPLE));
    let mut find = |file: Value| {
        let command = json!({ "command": "ir-analyzer.findSource", "arguments": [{ "uri": URI, "file": file }] });
        client.request("workspace/executeCommand", command)
    };
    assert_eq!(find(json!(source.path())), json!(Url::from_file_path(source.path().canonicalize().unwrap()).unwrap()));
    assert_eq!(find(json!("command:workbench.action.quit")), Value::Null);
}

#[test]
fn the_diff_lens_opens_a_unified_diff() {
    let header = |pass| format!("// -----// IR Dump After {pass} //----- //\n");
    let removed = "  %unused = arith.subi %a, %six : i32\n";
    let mut client = Client::open(&(header("A") + SAMPLE + &header("B") + &SAMPLE.replace(removed, "")));
    let commands = lens_commands(&mut client);
    let shown = shown_by(&mut client, &commands[0]);
    let path = Url::parse(shown["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    let diff = fs::read_to_string(&path).unwrap();
    fs::remove_file(path).unwrap();
    assert!(diff.starts_with("--- After A\n+++ After B\n") && diff.contains(&format!("\n-{removed}")), "{diff}");
}

#[test]
fn only_files_that_exist_are_linked() {
    let source = tempfile::Builder::new().suffix(" #1.py").tempfile().unwrap();
    let names = [source.path().to_str().unwrap(), "command:workbench.action.quit", "missing.py"];
    let text = names.map(|name| format!("\"t.op\"() : () -> () loc({name:?}:3:5)\n")).concat();
    let links = Client::open(&text).request("textDocument/documentLink", json!({ "textDocument": { "uri": URI } }));
    let targets = Vec::from_iter(links.as_array().unwrap().iter().map(|link| link["target"].as_str().unwrap()));
    assert_eq!(targets, [format!("{}#L3,5", Url::from_file_path(source.path().canonicalize().unwrap()).unwrap())]);
}

#[test]
fn a_dbg_attachment_is_linked_described_and_dimmed() {
    let text = "define void @f() {
  ret void, !dbg !0
}
!0 = !DILocation(line: 3, column: 5, scope: !1)
!1 = distinct !DISubprogram(name: \"run\", file: !2)
!2 = !DIFile(filename: \"run.c\", directory: \".\")
";
    let folder = Folder::with(&[("run.c", "")]);
    let file = json!({ "textDocument": { "uri": folder.uri("a.ll") } });
    let params = json!({ "capabilities": rich_capabilities() });
    let mut client = Client::start(folder.command(), params, &folder.uri("a.ll"), text);
    let links = client.request("textDocument/documentLink", file.clone());
    assert_eq!(client.text_at(&links[0]["range"]), "!dbg !0");
    assert!(links[0]["target"].as_str().unwrap().ends_with("/run.c#L3,5"));
    assert!(client.hover("!dbg").contains("`run` at [`run.c:3:5`](file:"));
    let noise =
        client.request("workspace/executeCommand", json!({ "command": "ir-analyzer.noise", "arguments": [file] }));
    assert_eq!(Vec::from_iter(noise.as_array().unwrap().iter().map(|range| client.text_at(range))), [", !dbg !0"]);
}

#[test]
fn a_link_comes_and_goes_with_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("model.py");
    let mut client = Client::open(&format!("\"t.op\"() : () -> () loc({source:?}:3:5)\n"));
    let mut count = || {
        let links = client.request("textDocument/documentLink", json!({ "textDocument": { "uri": URI } }));
        links.as_array().unwrap().len()
    };
    assert_eq!(count(), 0);
    fs::write(&source, "").unwrap();
    assert_eq!(count(), 1);
    fs::remove_file(&source).unwrap();
    assert_eq!(count(), 0);
}

#[test]
fn in_a_long_file_lenses_follow_the_view() {
    let text = String::from_iter((0..2000).map(|n| format!("func.func @f{n}(%a: i8) -> i8 {{ return %a : i8 }}\n")));
    let mut client = Client::open_with(json!({ "workspace": { "codeLens": { "refreshSupport": true } } }), &text);
    let lines = |client: &mut Client| {
        let lenses = client.request("textDocument/codeLens", json!({ "textDocument": { "uri": URI } }));
        Vec::from_iter(lenses.as_array().unwrap().iter().map(|lens| lens["range"]["start"]["line"].as_u64().unwrap()))
    };
    assert_eq!(lines(&mut client), Vec::from_iter(0..500));
    client.request(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": URI }, "range": client.range_of("@f1000(") }),
    );
    client.answer("workspace/codeLens/refresh", Value::Null);
    assert_eq!(lines(&mut client), Vec::from_iter(750..1250));
    client.request("textDocument/documentHighlight", client.at("@f1990("));
    client.answer("workspace/codeLens/refresh", Value::Null);
    assert_eq!(lines(&mut client), Vec::from_iter(1500..2000));
}
