//! Each request, with a client that takes everything and with one that takes nothing optional.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::client::{Client, URI, rich_capabilities};
use crate::{SAMPLE, TOUR};

fn action(client: &mut Client, needle: &str, title: &str) -> Value {
    let actions = client.actions(needle);
    let found = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
    found.unwrap_or_else(|| panic!("no {title} in {actions:?}")).clone()
}

fn text_after_action(client: &mut Client, needle: &str, title: &str) -> String {
    let action = action(client, needle, title);
    assert!(action["edit"].is_null());
    let change = &client.request("codeAction/resolve", action)["edit"]["documentChanges"][0];
    assert_eq!(change["textDocument"], json!({ "uri": URI, "version": client.version }));
    client.text_after(&change["edits"])
}

fn folded_sample() -> String {
    SAMPLE.replace("arith.muli %six, %seven", "arith.constant 42")
}

#[test]
fn hover_is_markdown_or_plain_text() {
    let rich = Client::open(SAMPLE).hover("%size");
    assert!(rich.starts_with("`%size: i32`  \n**Live**") && rich.contains(&format!("]({URI}#L7,3)")), "{rich}");
    let plain = Client::open_with(json!({}), SAMPLE).hover("%unused");
    assert!(plain.starts_with("%unused: i32\nDead") && !plain.contains('`'), "{plain}");
}

#[test]
fn references_may_include_the_definition() {
    let mut client = Client::open(SAMPLE);
    for (with_definition, count) in [(true, 3), (false, 2)] {
        let mut params = client.at("%six");
        params["context"] = json!({ "includeDeclaration": with_definition });
        assert_eq!(client.request("textDocument/references", params).as_array().unwrap().len(), count);
    }
}

#[test]
fn outline_is_nested_or_flat() {
    let (text, params) = (format!("module @m {{\n{SAMPLE}}}"), json!({ "textDocument": { "uri": URI } }));
    let nested = Client::open(&text).request("textDocument/documentSymbol", params.clone());
    assert_eq!([&nested[0]["name"], &nested[0]["children"][0]["name"]], ["@m", "@f"]);
    let flat = Client::open_with(json!({}), &text).request("textDocument/documentSymbol", params);
    assert_eq!([&flat[1]["containerName"], &flat[1]["name"]], ["@m", "@f"]);
}

#[test]
fn quick_fixes_are_resolved_to_versioned_edits() {
    let mut client = Client::open(SAMPLE);
    assert_eq!(text_after_action(&mut client, "%size", "Fold constant"), folded_sample());
    let without_dead = SAMPLE.replace("  %unused = arith.subi %a, %six : i32\n", "");
    assert_eq!(text_after_action(&mut client, "%unused", "Remove dead"), without_dead);
}

#[test]
fn action_for_an_older_text_is_refused() {
    let mut client = Client::open(SAMPLE);
    let action = action(&mut client, "%size", "Fold constant");
    client.replace("constant 7", "constant 8");
    let id = client.ask("codeAction/resolve", action);
    assert_eq!(client.response(id)["error"]["code"], -32801);
}

#[test]
fn action_and_lens_are_refused_once_the_file_is_opened_again() {
    let mut client = Client::open(SAMPLE);
    let action = action(&mut client, "%size", "Fold constant");
    let lens = client.request("textDocument/codeLens", client.at("%size"))[0].take();
    client.notify("textDocument/didClose", client.at("%size"));
    client.open_file(URI, &SAMPLE.replace("%six = arith.constant 6", "%six = arith.constant  6"));
    for (method, params) in [("codeAction/resolve", action), ("codeLens/resolve", lens)] {
        let id = client.ask(method, params);
        assert_eq!(client.response(id)["error"]["code"], -32801);
    }
}

#[test]
fn formatting_whole_lines_leaves_the_next_alone() {
    let mut client = Client::open(&SAMPLE.replace("  %s", "%s"));
    let mut params = client.at("%six");
    params["range"] = client.range_of("%six = arith.constant 6 : i32\n");
    params["options"] = json!({ "tabSize": 2, "insertSpaces": true });
    let edits = client.request("textDocument/rangeFormatting", params);
    assert_eq!(client.text_after(&edits), client.text.replacen("%six", "  %six", 1));
}

#[test]
fn action_holds_its_edit_if_the_client_cannot_resolve() {
    let mut capabilities = rich_capabilities();
    capabilities["workspace"].take();
    capabilities["textDocument"]["codeAction"]["resolveSupport"].take();
    let mut client = Client::open_with(capabilities, SAMPLE);
    let action = action(&mut client, "%size", "Fold constant");
    assert_eq!(client.text_after(&action["edit"]["changes"][URI]), folded_sample());
}

#[test]
fn action_is_a_command_if_the_client_knows_nothing_else() {
    let mut client = Client::open_with(json!({ "workspace": { "applyEdit": true } }), SAMPLE);
    let command = action(&mut client, "%size", "Fold constant");
    client.request("workspace/executeCommand", command);
    let request = client.wait_for(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(client.text_after(&request["params"]["edit"]["changes"][URI]), folded_sample());
}

#[test]
fn features_work_around_a_syntax_error() {
    let mut client = Client::open(&format!("{SAMPLE}func.func @g() {{\n  return\n}}\n"));
    client.replace("arith.subi %a, %six", "arith.subi %a,, (");
    let errors = client.diagnostics_with("syntax");
    assert_eq!(errors.iter().filter(|it| it["severity"] == 1).count(), 1);

    assert!(client.hover("%size").contains("`42`"));
    assert!(client.hover("%sum").contains("**Live**"));
    let outline = client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": URI } }));
    assert_eq!([&outline[0]["name"], &outline[1]["name"]], ["@f", "@g"]);
    assert_eq!(
        client.slice("%size", "forward"),
        ["%size = arith.muli %six, %seven : i32", "%sum = arith.addi %a, %size : i32", "return %sum : i32"]
    );
    assert!(client.slice("%sum", "backward").contains(&"%seven = arith.constant 7 : i32".to_owned()));
}

#[test]
fn tour_works_as_it_says() {
    let mut client = Client::open(TOUR);
    assert!(client.hover("%total =").contains("**Live**"));
    assert!(client.hover("%highest =").contains("**Dead**"));
    assert!(client.slice("%x =", "forward").iter().any(|member| member.starts_with("return %sum")));
    assert!(client.slice("%empty =", "backward").iter().any(|member| member.starts_with("%rows")));
    client.diagnostics_with("unreachable");
}

#[test]
#[ignore = "needs MLIR 22"]
fn mlir_accepts_the_tour_after_each_fix() {
    let mut client = Client::open(TOUR);
    for (needle, title) in [("%size =", "Fold constant"), ("%empty =", "Fold constant"), ("%energy =", "Remove dead")] {
        let text = text_after_action(&mut client, needle, title);
        assert_ne!(text, TOUR);
        let mut tool = Command::new("mlir-opt-22").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        tool.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        assert!(tool.wait().unwrap().success(), "{text}");
    }
}
