//! `check`, `facts` and `slice`.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use expect_test::expect;
use serde_json::{Value, json};

use crate::folder::Folder;
use crate::{PROGRAM, SAMPLE};

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    finish(start(arguments), input.as_ref())
}

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(PROGRAM);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut process: Child, input: &[u8]) -> Outcome {
    process.stdin.take().unwrap().write_all(input).unwrap();
    let output = process.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), stdout, stderr }
}

fn json_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn check_shows_excerpts() {
    let outcome = run(&["check", "-"], format!("{SAMPLE}func.func private @f()"));
    assert_eq!(outcome.status, 1);
    expect![[r#"
        hint[foldable]: `%size` is always 42
         --> <stdin>:4:3
          |
        4 |   %size = arith.muli %six, %seven : i32
          |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

        hint[dead-value]: `%unused` is never used
         --> <stdin>:5:3
          |
        5 |   %unused = arith.subi %a, %six : i32
          |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

        error[redefinition]: `@f` is already defined
         --> <stdin>:9:19
          |
        9 | func.func private @f()
          |                   ^^
          |
        note: first defined here
         --> <stdin>:1:11
          |
        1 | func.func @f(%a: i32) -> i32 {
          |           ^^

        1 file: 1 error, 0 warnings, 2 hints
    "#]]
    .assert_eq(&outcome.stdout);
}

#[test]
fn hints_fail_only_when_denied() {
    assert_eq!(run(&["check", "-"], SAMPLE).status, 0);
    assert_eq!(run(&["check", "--deny", "unreachable", "-"], SAMPLE).status, 0);
    assert_eq!(run(&["check", "--deny", "dead-value", "-"], SAMPLE).status, 1);
    assert_eq!(run(&["check", "--deny", "no-such-code", "-"], "").status, 2);
}

#[test]
fn folder_means_its_mlir_files_that_git_does_not_ignore() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(".git")).unwrap();
    fs::write(folder.path().join(".gitignore"), "ignored.mlir").unwrap();
    for name in ["b é.TTIR", "a.mlir", "ignored.mlir", "notes.txt"] {
        fs::write(folder.path().join(name), "}").unwrap();
    }
    let found = json_of(&run(&["check", "--format", "json", folder.path().to_str().unwrap()], ""));
    let files: Vec<&str> = found.as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect();
    assert_eq!(files, ["a.mlir", "b é.TTIR"].map(|name| folder.path().join(name).display().to_string()));
}

#[test]
fn unreadable_file_does_not_stop_the_others() {
    let outcome = run(&["check", "missing.mlir", "-"], SAMPLE);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.starts_with("error: cannot read missing.mlir") && outcome.stdout.contains("dead-value"));
}

#[test]
fn saved_forms_give_the_same_findings() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let wanted = run(&["check", "-"], SAMPLE).stdout;
    assert_eq!(run(&["check", "-"], &windows).stdout, wanted);
    assert_eq!(run(&["check", "-"], Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes))).stdout, wanted);
}

#[test]
fn error_far_along_a_line_keeps_its_column() {
    let outcome = run(&["check", "-"], format!("{}}}", " ".repeat(50_000)));
    assert!(outcome.stdout.contains("<stdin>:1:50001") && outcome.stdout.len() < 1000, "{}", outcome.stdout);
}

#[test]
fn closed_pipe_ends_quietly() {
    for (arguments, status) in [(&["facts", "-"][..], 0), (&["check", "--deny=foldable", "-"], 1)] {
        let mut process = start(arguments);
        process.stdout.take();
        let outcome = finish(process, SAMPLE.as_bytes());
        assert_eq!((outcome.status, outcome.stderr.as_str()), (status, ""));
    }
}

#[cfg(unix)]
#[test]
fn file_past_the_limit_gets_one_error() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(1 << 40).unwrap();
    let path = sparse.path().to_str().unwrap();
    let found = json_of(&run(&["check", "--format=json", path], ""));
    assert_eq!((found.as_array().unwrap().len(), &found[0]["code"]), (1, &json!("limit")));
    assert!(run(&["fix", path], "").stderr.contains("limited to 2 GiB"));
}

#[test]
fn sarif_counts_characters_and_keeps_text_as_text() {
    let text = "func.func private @\"{é](x)\"() func.func private @\"{é](x)\"()";
    let outcome = run(&["check", "--format=sarif", "-", "missing.mlir"], text);
    let log = &json_of(&outcome)["runs"][0];
    expect![[r#"[{"level":"error","locations":[{"physicalLocation":{"artifactLocation":{"uri":"stdin"},"region":{"endColumn":58,"endLine":1,"startColumn":49,"startLine":1}}}],"message":{"text":"`@\"{{é] (x)\"` is already defined"},"relatedLocations":[{"message":{"text":"first defined here"},"physicalLocation":{"artifactLocation":{"uri":"stdin"},"region":{"endColumn":28,"endLine":1,"startColumn":19,"startLine":1}}}],"ruleId":"redefinition"}]"#]].assert_eq(&log["results"].to_string());
    assert_eq!((outcome.status, &log["invocations"][0]["executionSuccessful"]), (2, &json!(false)));
}

#[test]
fn sarif_keeps_the_most_severe_results_and_says_what_it_left_out() {
    // With the argument and the error, that makes 25,004.
    let dead: String = (0..25_002).map(|number| format!("%{number} = arith.addi %a, %a : i8\n")).collect();
    let text = format!("func.func @f(%a: i8) {{\n{dead}return\n}}\n// -----\nacme.use %missing\n");
    let folder = Folder::with(&[("a.mlir", &text)]);
    let outcome = run(&["check", "--format=sarif", folder.path("a.mlir").to_str().unwrap()], "");
    let log = &json_of(&outcome)["runs"][0];
    assert_eq!((log["results"].as_array().unwrap().len(), &log["results"][0]["level"]), (25_000, &json!("error")));
    let notice = log["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap();
    assert!(notice.ends_with("Left out: 4 of severity hint") && outcome.stderr.contains(notice), "{notice}");
}

#[test]
fn sarif_names_files_from_the_current_folder() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    fs::create_dir(root.join("a b")).unwrap();
    fs::write(root.join("a b/é#.mlir"), "}").unwrap();
    for path in [".".as_ref(), root.as_path()] {
        let output = Command::new(PROGRAM).current_dir(&root).args(["check", "--format=sarif"]).arg(path).output();
        let log: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "a%20b/%C3%A9%23.mlir");
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let script = run(&["completions", "bash"], "").stdout;
    for command in ["check", "fix", "fmt", "slice", "facts", "completions"] {
        assert!(run(&[command, "--help"], "").stdout.contains(&format!("Examples:\n  ir-analyzer {command} ")));
        assert!(script.contains(command));
    }
    assert_eq!(run(&["--version"], "").stdout, concat!("ir-analyzer ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn facts_describe_each_value() {
    let facts = json_of(&run(&["facts", "--slices", "-"], SAMPLE));
    let size = facts["values"].as_array().unwrap().iter().find(|value| value["at"] == json!([4, 3])).unwrap();
    expect![[r#"{"at":[4,3],"backward":[[2,10],[3,12],[4,11]],"bits":"0x2a","forward":[[6,10],[7,3]],"index":0,"known_one":"0x2a","known_zero":"0xffffffd5","live":true,"live_in":[],"range":["42","42"],"reachable":true,"type":"i32","uses":[[6,25]]}"#]].assert_eq(&size.to_string());
    assert!(
        facts["operations"]
            .as_array()
            .unwrap()
            .contains(&json!({ "at": [7, 3], "name": "func.return", "reachable": true, "effects": [] }))
    );
}

#[test]
fn facts_give_the_effects_of_each_operation() {
    let text = "module {\nfunc.func @f(%m: memref<i32>) {\n%a = memref.load %m[] : memref<i32>\n\
        memref.store %a, %m[] : memref<i32>\ncall @f(%m) : (memref<i32>) -> ()\ntoy.op\nreturn\n}\n}";
    let facts = json_of(&run(&["facts", "-"], text));
    let operations = facts["operations"].as_array().unwrap();
    let effects: Vec<String> = operations.iter().map(|op| op["effects"].to_string()).collect();
    assert_eq!(effects.join(" "), r#"["nested"] [] ["read"] ["write"] ["call"] "unknown" []"#);
}

#[test]
fn an_inner_symbol_lets_others_read_and_write() {
    let facts = json_of(&run(&["facts", "-"], "%r = sv.reg sym @r : !hw.inout<i1>"));
    assert_eq!(facts["operations"][0]["effects"], json!(["read", "write", "allocate"]));
}

#[test]
fn slice_lists_operations() {
    expect![[r#"
        <stdin>:2:3: %six = arith.constant 6 : i32
        <stdin>:3:3: %seven = arith.constant 7 : i32
        <stdin>:4:3: %size = arith.muli %six, %seven : i32
    "#]]
    .assert_eq(&run(&["slice", "--backward", "-:4:3"], SAMPLE).stdout);
    let nowhere = run(&["slice", "--forward", "-:99:1"], SAMPLE);
    assert_eq!((nowhere.status, nowhere.stderr.as_str()), (2, "error: <stdin> has no value or operation at 99:1\n"));
}

#[test]
fn fmt_checks_and_rewrites() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mlir");
    fs::write(&path, SAMPLE.replace("  ", "\t").replace('\n', " \r\n")).unwrap();
    let status = |arguments: &[&str]| run(&[arguments, &[path.to_str().unwrap()]].concat(), "").status;
    assert_eq!([status(&["fmt", "--check"]), status(&["fmt"]), status(&["fmt", "--check"])], [1, 0, 0]);
    assert_eq!(fs::read_to_string(&path).unwrap(), SAMPLE.replace('\n', "\r\n"));
}

#[test]
fn check_finds_in_a_log_what_reading_it_whole_finds() {
    let misfit = SAMPLE.replace("%a, %six : i32", "%a, %six novel : i32");
    let dumps = [SAMPLE, &misfit, &SAMPLE.replace("%a, %size", "%a, %lost"), "", &SAMPLE.replace('\n', "\r\n")];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut log = "Compiling the model\n".to_owned();
        for pass in 0..10 {
            let outcome = if random.u8(..6) == 0 { " Failed" } else { "" };
            log += &format!("// -----// IR Dump After P{pass}{outcome} //----- //\n{}", random.choice(dumps).unwrap());
        }
        log.truncate(log.len() - if seed % 4 == 0 { random.usize(..100) } else { 0 });
        let checked = json_of(&run(&["check", "--format", "json", "-"], &log));
        assert_ne!(checked, json!([]));
        assert_eq!(checked, json_of(&run(&["facts", "-"], &log))["diagnostics"], "seed {seed}");
    }
}
