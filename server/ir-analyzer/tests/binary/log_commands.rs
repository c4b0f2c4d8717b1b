//! The Pass Explorer's commands.

use std::fs::OpenOptions;
use std::io::Write;

use expect_test::expect;
use serde_json::{Value, json};

use crate::client::{Client, rich_capabilities};
use crate::folder::Folder;

const TWICE: &str = "\
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.muli %arg0, %arg0 : i32
  %1 = arith.muli %arg0, %arg0 : i32
  %2 = arith.addi %0, %1 : i32
  return %2 : i32
}
";
const ONCE: &str = "\
func.func @f(%arg0: i32) -> i32 {
  %0 = arith.muli %arg0, %arg0 : i32
  %1 = arith.addi %0, %0 : i32
  return %1 : i32
}
";
const OTHER: &str = "func.func @g() {\n  return\n}\n";

fn dump(pass: &str, code: &str) -> String {
    format!("// -----// IR Dump After {pass} //----- //\n{code}")
}

/// Its headers are on lines 0, 7, 11 and 18.
fn usual_log() -> String {
    let dumps = [("SROA (sroa)", TWICE), ("SROA (sroa)", OTHER), ("SCCP (sccp)", TWICE), ("CSE (cse{x=1})", ONCE)];
    dumps.map(|(pass, code)| dump(pass, code)).concat()
}

/// A server, and a log on disk that it has not been given.
struct Session {
    folder: Folder,
    client: Client,
    log: String,
}

impl Session {
    fn on(log: &str) -> Session {
        Session::with(rich_capabilities(), &[("out.log", log)], "out.log")
    }

    fn with(capabilities: Value, files: &[(&str, &str)], log: &str) -> Session {
        let folder = Folder::with(files);
        Session { client: folder.open(crate::SAMPLE, capabilities, json!({})), log: folder.uri(log), folder }
    }

    fn send(&mut self, command: &str, mut argument: Value) -> i32 {
        argument["uri"] = self.log.clone().into();
        let params = json!({ "command": format!("ir-analyzer.{command}"), "arguments": [argument] });
        self.client.ask("workspace/executeCommand", params)
    }

    fn ask(&mut self, command: &str, argument: Value) -> Value {
        let id = self.send(command, argument);
        let mut response = self.client.response(id);
        assert!(response["error"].is_null(), "{command} failed: {response}");
        response["result"].take()
    }

    fn refusal(&mut self, command: &str, argument: Value) -> String {
        let id = self.send(command, argument);
        self.client.response(id)["error"]["message"].as_str().expect("it should fail").to_owned()
    }

    /// Each as `line pass: summary`.
    fn passes(&mut self, argument: Value) -> Vec<String> {
        let row = |it: &Value| format!("{} {}: {}", it["dump"], text(&it["pass"]), text(&it["summary"]));
        self.ask("logPasses", argument)["passes"].as_array().unwrap().iter().map(row).collect()
    }

    fn append(&self, text: &str) {
        OpenOptions::new().append(true).open(self.folder.path("out.log")).unwrap().write_all(text.as_bytes()).unwrap();
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn at(line: u32, character: u32) -> Value {
    json!({ "line": line, "character": character })
}

#[test]
fn log_that_is_not_open_lists_the_passes_that_changed_a_function() {
    let mut session = Session::on(&usual_log());
    let summary = session.ask("logSummary", json!({}));
    assert_eq!((&summary["dumps"], &summary["lastDump"]), (&json!(4), &json!(18)));
    assert_eq!(
        summary["functions"][0],
        json!({ "key": "@f", "name": "@f", "demangled": null, "dumps": 3, "changes": 1 })
    );
    assert_eq!(session.passes(json!({ "function": "@f" })), ["0 SROA: first", "18 CSE: +0 -1"]);
    assert_eq!(session.passes(json!({ "function": "f", "all": true, "start": 1, "count": 1 })), ["11 SCCP: unchanged"]);
    let row = &session.ask("logPasses", json!({ "function": "@f", "lines": true }))["passes"][1];
    assert_eq!([&row["title"], &row["flag"], &row["options"]], ["After CSE", "cse", "x=1"]);
    assert_eq!(row["line"], 1);
}

#[test]
fn steps_follow_the_list() {
    let mut session = Session::on(&usual_log());
    let mut step = |dump: u32, direction: &str, all: bool| {
        session.ask("logStep", json!({ "function": "@f", "dump": dump, "direction": direction, "all": all }))["dump"]
            .take()
    };
    assert_eq!([step(0, "next", false), step(0, "next", true), step(11, "previous", false)], [18, 11, 0]);
    assert_eq!([step(18, "next", true), step(0, "previous", true)], [Value::Null, Value::Null]);
}

#[test]
fn diff_has_no_renumbering_and_leads_back_to_its_dumps() {
    let mut session = Session::on(&usual_log());
    let diff = session.ask("logDiff", json!({ "dump": 18, "function": "@f" }));
    assert_eq!((&diff["before"]["dump"], text(&diff["after"]["text"])), (&json!(11), ONCE));
    expect![[r#"
        func.func @f(%arg0: i32) -> i32 {
          %0 = arith.muli %arg0, %arg0 : i32
          %old.1 = arith.muli %arg0, %arg0 : i32
          %1 = arith.addi %0, %old.1 : i32
          return %1 : i32
        }
    "#]]
    .assert_eq(text(&diff["before"]["text"]));
    let place =
        session.ask("logPlace", json!({ "dump": 18, "function": "@f", "side": "before", "position": at(3, 9) }));
    assert_eq!((&place["dump"], &place["range"]["start"]), (&json!(11), &at(4, 2)));
}

#[test]
fn place_in_a_log_with_prefixes_counts_in_the_dump_without_them() {
    let log = dump("CSE", "func.func @f() {\n  \"a.b\"() {s = \"🦀\"} : () -> ()\n  return\n}\n");
    let mut session = Session::on(&String::from_iter(log.lines().map(|line| format!("[build] {line}\r\n"))));
    assert_eq!(session.ask("logDump", json!({ "dump": 0 })), log);
    let place = session.ask("logPlace", json!({ "position": at(2, 8 + 22) }));
    assert_eq!((&place["function"], &place["range"]["start"]), (&json!("@f"), &at(2, 22)));
}

#[test]
fn growing_log_is_read_on_and_a_replaced_one_afresh() {
    let mut session = Session::on(&(usual_log() + &dump("Unfold", &TWICE[..40])));
    let first = session.ask("logSummary", json!({}))["generation"].take();
    session.append(&(TWICE[40..].to_owned() + &dump("Breaker Failed (break)", TWICE)));
    assert_eq!(session.passes(json!({ "function": "@f", "start": 2 })), ["24 Unfold: +1 -0", "31 Breaker: failed"]);
    assert_eq!(session.ask("logPasses", json!({ "function": "@f", "count": 0 }))["failed"], json!([3]));
    assert_eq!(session.ask("logSummary", json!({}))["generation"], first);

    session.folder.write("out.log", &usual_log().replace("CSE", "GVN").repeat(2));
    assert_eq!(session.passes(json!({ "function": "@f", "start": 1, "count": 1 })), ["18 GVN: +0 -1"]);
    assert_ne!(session.ask("logSummary", json!({}))["generation"], first);
}

#[test]
fn untitled_and_unsaved_text_is_read_from_the_editor() {
    let mut session = Session::on(&usual_log());
    let edited = usual_log().replace("CSE", "GVN");
    session.client.open_file(&session.log.clone(), &edited);
    assert_eq!(session.passes(json!({ "function": "@f" }))[1], "18 CSE: +0 -1");
    assert_eq!(session.passes(json!({ "function": "@f", "unsaved": true }))[1], "18 GVN: +0 -1");

    session.log = "untitled:Untitled-1".to_owned();
    assert_eq!(session.refusal("logSummary", json!({})), "the document is not open");
    session.client.open_file("untitled:Untitled-1", &edited);
    assert_eq!(session.passes(json!({ "function": "@f" }))[1], "18 GVN: +0 -1");
}

#[test]
fn folder_of_dumps_names_their_files() {
    let (first, second) = (dump("SROA (sroa)", TWICE), dump("CSE (cse)", ONCE));
    let files = [("dumps/f/0_sroa.mlir", &first[..]), ("dumps/f/1_cse.mlir", &second[..])];
    let mut session = Session::with(rich_capabilities(), &files, "dumps");
    let row = &session.ask("logPasses", json!({}))["passes"][1];
    assert_eq!([&row["summary"], &row["file"]], ["+0 -1", &session.folder.uri(files[1].0)]);
}

#[test]
fn llvm_function_is_listed_by_its_source_name_and_machine_ir_as_text() {
    let log = "\
; *** IR Dump After SROAPass on _Z1fi ***
define i32 @_Z1fi(i32 %x) {
  ret i32 %x
}
# *** IR Dump After Finalize ISel (finalize-isel) ***:
# Machine code for function _Z1fi: IsSSA

bb.0:
  RET 0, $eax

# End machine code for function _Z1fi.
";
    let mut session = Session::on(log);
    assert_eq!(session.ask("logSummary", json!({}))["functions"][0]["demangled"], "f");
    let passes = session.ask("logPasses", json!({ "all": true }))["passes"].take();
    assert_eq!([&passes[0]["language"], &passes[1]["language"]], [&json!("llvm"), &Value::Null]);
    assert!(text(&session.ask("logDump", json!({ "dump": 4 }))).contains("RET 0"));
}

#[test]
fn first_dump_with_a_text_and_with_an_error() {
    let mut session = Session::on(&usual_log());
    let found = session.ask("logFirstWithText", json!({ "text": "%0, %0" }));
    assert_eq!((&found["dump"], &found["range"]), (&json!(18), &json!({ "start": at(3, 18), "end": at(3, 24) })));
    assert_eq!(session.ask("logFirstWithText", json!({ "text": "muli", "function": "@g" })), Value::Null);
    assert_eq!(session.ask("logFirstWithError", json!({})), Value::Null);
    session.append(&dump("Breaker", &ONCE.replace("return %1", "return %9")));
    let found = session.ask("logFirstWithError", json!({}));
    assert_eq!((&found["dump"], &found["range"]["start"]), (&json!(24), &at(4, 9)));
    assert!(text(&found["message"]).contains("%9"), "{found}");
}

#[test]
fn log_is_recognized_by_its_text() {
    let mut session = Session::on("");
    let mut language = |text: &str| session.ask("recognizeLog", json!({ "text": text }));
    assert_eq!(language(&format!("[1/9] Building\n{}", usual_log())), "mlir");
    assert_eq!(language("; *** IR Dump After SROAPass on f ***\ndefine void @f() {\n  ret void\n}\n"), "llvm");
    assert_eq!(language("Look for \"IR Dump After\" in the output.\n"), Value::Null);
    assert_eq!(language(&format!("// CHECK: // -----// IR Dump After CSE (cse) //----- //\n{ONCE}")), Value::Null);
}

#[test]
fn what_is_not_there_is_refused_with_a_reason() {
    let mut session = Session::on(&usual_log());
    assert_eq!(session.refusal("logDump", json!({ "dump": 3 })), "the log has no dump on line 4");
    assert_eq!(session.refusal("logPasses", json!({ "function": "@h" })), "the log has no function @h");
    std::fs::remove_file(session.folder.path("out.log")).unwrap();
    assert!(session.refusal("logSummary", json!({})).contains("cannot read"));
}

#[cfg(target_os = "linux")]
#[test]
fn long_reading_shows_progress_holds_up_no_hover_and_can_be_cancelled() {
    let mut capabilities = rich_capabilities();
    capabilities["window"]["workDoneProgress"] = true.into();
    let mut session = Session::with(capabilities, &[("out.log", &usual_log())], "out.log");
    // Far more than any machine reads before the test has cancelled it. The gaps take no space on disk.
    let mut file = OpenOptions::new().write(true).open(session.folder.path("out.log")).unwrap();
    for number in 1..=4096 {
        std::io::Seek::seek(&mut file, std::io::SeekFrom::Start(number << 24)).unwrap();
        file.write_all(format!("\n{}", dump("CSE", ONCE)).as_bytes()).unwrap();
    }
    let id = session.send("logSummary", json!({}));
    let token = session.client.answer("window/workDoneProgress/create", Value::Null)["token"].take();
    let begin = session.client.wait_for(|it| it["method"] == "$/progress")["params"]["value"].take();
    assert_eq!((&begin["title"], &begin["cancellable"]), (&json!("Reading out.log"), &json!(true)));
    assert!(session.client.hover("%size =").contains("42"));

    session.client.notify("window/workDoneProgress/cancel", json!({ "token": token }));
    assert_eq!(session.client.response(id)["error"]["code"], -32800);
    session.client.wait_for(|it| it["params"]["value"]["kind"] == "end");
    session.folder.write("out.log", &usual_log());
    assert_eq!(session.ask("logSummary", json!({}))["dumps"], 4);
}

#[test]
fn history_is_the_same_from_the_log_a_dump_and_a_diff() {
    let mut session = Session::on(&usual_log());
    let history = session.ask("logHistory", json!({ "position": at(15, 8) }));
    assert_eq!([&history["operation"], &history["function"]], ["%2 = arith.addi %0, %1 : i32", "@f"]);
    let describe = |it: &Value| {
        let (cause, event) = (text(&it["cause"]), text(&it["event"]));
        format!("{} {cause}: {event}, line {}, {}\n", it["dump"], it["counterparts"][0]["line"], it["notable"])
    };
    expect![[r#"
        0 After SROA: first, line 4, true
        11 SCCP: unchanged, line 4, false
        18 CSE: changed, line 3, true
    "#]]
    .assert_eq(&String::from_iter(history["steps"].as_array().unwrap().iter().map(describe)));
    assert_eq!(session.ask("logHistory", json!({ "dump": 11, "position": at(4, 0) })), history);
    let in_diff = json!({ "dump": 18, "function": "@f", "side": "before", "position": at(3, 0) });
    assert_eq!(session.ask("logHistory", in_diff), history);
    assert!(session.refusal("logHistory", json!({ "position": at(0, 3) })).contains("no operation"));
}

#[test]
fn dumped_function_becomes_a_test() {
    let test = Session::on(&usual_log()).ask("logTest", json!({ "dump": 18, "function": "@f" }));
    assert_eq!(test["language"], "mlir");
    assert!(
        text(&test["text"]).starts_with("// RUN: mlir-opt") && text(&test["text"]).contains("arith.addi %0, %0"),
        "{test}"
    );
}
