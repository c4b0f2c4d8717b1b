//! Texts that the server makes for an editor to show: a file with its constants elided, and a slice as a list.

use serde_json::json;

use crate::SAMPLE;
use crate::client::{Client, take_file};
use crate::folder::Folder;

fn elided(text: &str) -> String {
    let folder = Folder::with(&[("a.mlir", text)]);
    let params = json!({ "command": "ir-analyzer.elidedText", "arguments": [{ "uri": folder.uri("a.mlir") }] });
    Client::open("").request("workspace/executeCommand", params).as_str().unwrap().to_owned()
}

#[test]
fn elided_view_keeps_lines_and_says_nothing_false() {
    let list = |last: u8| format!("dense<[{}{last}]> : tensor<2001xi8>", "1,\r\n".repeat(2000));
    let (one, two, blob) = (list(1), list(2), "00".repeat(4000));
    let text = format!(
        "func.func @f() -> (tensor<2001xi8>, tensor<4000xi8>) {{
  %one = arith.constant {one}
  %two = arith.constant {two}
  %hex = arith.constant dense<\"0x{blob}\"> : tensor<4000xi8>
  %sum = arith.subi %one, %two : tensor<2001xi8>
  %unused = arith.constant dense<7> : tensor<2xi8>
  return %sum, %hex : tensor<2001xi8>, tensor<4000xi8>
}}
{{-# dialect_resources: {{builtin: {{weights: \"0x01000000{blob}\"}}}} #-}}
"
    );
    let view = elided(&text);
    let line_of = |text: &str, needle: &str| text.lines().position(|line| line.contains(needle));
    for needle in ["%two =", "%hex =", "dense<7>", "weights"] {
        assert_eq!(line_of(&view, needle), line_of(&text, needle), "{needle}");
    }
    assert!(view.replace('\n', "").len() < 600, "{view}");
    let found = Client::open(&view).diagnostics_with("dead-value");
    assert_eq!(found.len(), 1, "{found:?}");
}

#[test]
fn only_constants_are_elided() {
    let long = "1, ".repeat(2000);
    let text = format!("// dense<[{long}1]>\n\"a.b\"() {{s = \"dense<[{long}1]>\", t = dense<[{long} %x]>}}\n");
    assert_eq!(elided(&text), text);
}

#[test]
fn slices_are_code_actions_when_asked_for() {
    let mut client = Client::open(SAMPLE);
    let mut offers = |trigger: u8| {
        let context = json!({ "diagnostics": [], "triggerKind": trigger });
        let range = client.range_of("%size");
        let params = json!({ "textDocument": { "uri": client.uri }, "range": range, "context": context });
        let all = client.request("textDocument/codeAction", params);
        Vec::from_iter(all.as_array().unwrap().iter().filter(|it| it["kind"] == "source.slice").cloned())
    };
    assert!(offers(2).is_empty());
    let forward = offers(1)[1]["command"].take();
    let list = take_file(&client.request("workspace/executeCommand", forward));
    // On Windows, a URI with no drive is no path.
    let list = list.replace(&client.uri, "/work space/case.mlir");
    let expected = "\
/work space/case.mlir:4:3: %size = arith.muli %six, %seven : i32
/work space/case.mlir:6:3: %sum = arith.addi %a, %size : i32
/work space/case.mlir:7:3: return %sum : i32
";
    assert!(list.starts_with(expected), "{list}");
}
