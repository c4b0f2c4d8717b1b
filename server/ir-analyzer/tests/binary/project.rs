//! Settings, the project's own dialect, and trust.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::client::{Client, rich_capabilities};
use crate::{PROGRAM, SAMPLE};

const DIALECT: &str = r#"include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Oven_Dialect : Dialect { let name = "oven"; }
def Oven_HeatOp : Op<Oven_Dialect, "heat", [Pure]> {
  let summary = "Warms a number";
  let description = [{
    Never burns. ``` [x](command:y) <img src=x>
  }];
  let arguments = (ins AnyFloat:$input);
  let results = (outs F32:$output);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
"#;
/// `%warm` is unused in any case. `%cold` is dead only if `oven.heat` is known to be pure.
const USES_DIALECT: &str = "func.func @f(%a: f32) -> f32 {
  %cold = builtin.unrealized_conversion_cast %a : f32 to f32
  %warm = oven.heat %cold : f32
  return %a : f32
}
";
const DEAD: &str = "hint dead-value";
const NAMES_DIALECT: &str = "[tablegen]\nfiles = ['Oven.td']\n";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        Url::from_file_path(self.path(name)).unwrap().into()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// The program, with the folder's `bin` first on `PATH`. Its temporary files go with the folder.
    pub fn command(&self) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([self.path("bin")].into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.path("")).env("IR_ANALYZER_CACHE", self.path("cache")).env("PATH", path.unwrap());
        command.envs(["TMPDIR", "TMP"].map(|name| (name, self.path(""))));
        command
    }

    /// Each finding of `check` as `severity code`, and standard error.
    fn check(&self, text: &str, flags: &[&str]) -> (Vec<String>, String) {
        self.write("test/a.mlir", text);
        let output = self.command().args(["check", "--format=json", "test/a.mlir"]).args(flags).output().unwrap();
        let found: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
        let line = |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap());
        (found.iter().map(line).collect(), String::from_utf8(output.stderr).unwrap())
    }

    pub fn open(&self, text: &str, capabilities: Value, options: Value) -> Client {
        let folders = json!([{ "uri": self.uri(""), "name": "project" }]);
        let params =
            json!({ "capabilities": capabilities, "workspaceFolders": folders, "initializationOptions": options });
        Client::start(self.command(), params, &self.uri("test/a.mlir"), text)
    }
}

pub fn message(client: &mut Client) -> String {
    client.wait_for(|it| it["method"] == "window/showMessage")["params"]["message"].as_str().unwrap().to_owned()
}

fn answer(client: &mut Client, method: &str, result: Value) {
    let request = client.wait_for(|it| it["method"] == method);
    client.send_raw(&json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }).to_string());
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
fn pattern_declares_a_dialect_pure() {
    assert_eq!(Folder::with(&[]).check(USES_DIALECT, &[]), (vec![DEAD.to_owned()], String::new()));
    let folder =
        Folder::with(&[("ir-analyzer.toml", "[operations]\n'oven.*'.effects = 'pure'\n'oven.ring'.effects = 'write'")]);
    assert_eq!(folder.check(USES_DIALECT, &[]).0, [DEAD; 2]);
    assert_eq!(folder.check(&USES_DIALECT.replace("heat", "ring"), &[]).0, [DEAD]);
    let ends_with_its_own = "func.func @f(%a: f32) -> f32 {\n  %b = oven.heat %a : f32\n  oven.serve %b : f32\n}\n";
    assert_eq!(folder.check(ends_with_its_own, &[]).0, [""; 0]);
}

#[test]
fn changed_settings_reach_an_open_file() {
    let folder = Folder::with(&[]);
    let mut client = folder.open(SAMPLE, json!({ "workspace": { "configuration": true } }), json!({}));
    let wait_for = |client: &mut Client, severity: i32| {
        while !client.diagnostics().iter().any(|it| it["code"] == "dead-value" && it["severity"] == severity) {}
    };
    wait_for(&mut client, 4);
    answer(
        &mut client,
        "workspace/configuration",
        json!([{}, { "severity": { "dead-value": "warning" }, "timeout": "x" }]),
    );
    wait_for(&mut client, 2);
    assert!(message(&mut client).contains("ir-analyzer.timeout"));
    folder.write("ir-analyzer.toml", "severity.dead-value = 'error'");
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": client.uri } }));
    wait_for(&mut client, 1);
}

#[test]
#[ignore = "needs MLIR 22"]
fn own_dialect_on_the_command_line() {
    let folder = Folder::with(&[("ir-analyzer.toml", NAMES_DIALECT), ("Oven.td", DIALECT)]);
    assert_eq!(folder.check(USES_DIALECT, &[]), (vec![DEAD.to_owned(); 2], String::new()));
    let cached = fs::read_dir(folder.path("cache")).unwrap().next().unwrap().unwrap().path();
    let written = || fs::metadata(&cached).unwrap().modified().unwrap();
    let first = written();
    assert!(folder.check(&USES_DIALECT.replace("f32", "i32"), &[]).0.contains(&"error type-mismatch".to_owned()));
    assert_eq!(written(), first);

    fs::write(&cached, fs::read_to_string(&cached).unwrap().replace("heat", "cool")).unwrap();
    assert_eq!(folder.check(USES_DIALECT, &[]).0, [DEAD; 2]);

    folder.write("Oven.td", "def : Nothing;");
    let (found, warnings) = folder.check(USES_DIALECT, &[]);
    assert!(found == [DEAD] && warnings.lines().count() == 1 && warnings.contains("tablegen.path"), "{warnings}");
}

#[test]
#[ignore = "needs MLIR 22"]
fn own_dialect_in_the_editor() {
    let list = "--- !FileInfo:\n  filepath: \"../Ops.td\"\n  includes: \"../include;\"\n";
    let folder = Folder::with(&[
        ("build/tablegen_compile_commands.yml", list),
        ("Ops.td", "include \"Oven.td\""),
        ("include/Oven.td", DIALECT),
    ]);
    let mut capabilities = rich_capabilities();
    capabilities["window"] = json!({ "workDoneProgress": true });
    let mut client = folder.open(&USES_DIALECT.replace("oven", "stove"), capabilities, json!({}));
    assert!(client.hover("stove.heat").contains("Unknown dialect"));
    assert!(!folder.path("cache").exists());

    client.replace("stove", "oven");
    while client.diagnostics_with("dead-value").len() < 2 {}
    answer(&mut client, "window/workDoneProgress/create", Value::Null);
    client.wait_for(|it| it["params"]["value"]["kind"] == "end");
    expect_test::expect![[r#"
        `oven.heat` : `(f32) -> f32`
        **Effects**: none

        **Generic form**, without implied attributes:

        ```text
        "oven.heat"(%cold) : (f32) -> f32
        ```

        ``````text
        Warms a number

        Never burns. ``` [x](command:y) <img src=x>
        ``````"#]]
    .assert_eq(&client.hover("oven.heat").replace("  \n", "\n"));
    let place = &client.request("textDocument/definition", client.at("oven.heat"))[0];
    assert_eq!((&place["uri"], &place["range"]["start"]["line"]), (&json!(folder.uri("include/Oven.td")), &json!(3)));

    folder.write("include/Oven.td", &DIALECT.replace("AnyFloat", "AnyInteger"));
    let changes = json!([{ "uri": folder.uri("include/Oven.td"), "type": 2 }]);
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    client.diagnostics_with("type-mismatch");
}

#[cfg(unix)]
mod programs {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// A project with an `llvm-tblgen` of its own, which leaves the file `ran` and then does `rest`.
    fn with_program(place: &str, rest: &str, files: &[(&str, &str)]) -> Folder {
        let folder = Folder::with(files);
        folder.write("Oven.td", "def D : Dialect { let name = \"oven\"; }");
        folder.write(place, &format!("#!/bin/sh\ntouch '{}'\n{rest}\n", folder.path("ran").display()));
        fs::set_permissions(folder.path(place), fs::Permissions::from_mode(0o755)).unwrap();
        folder
    }

    #[test]
    fn untrusted_folder_runs_no_program_that_it_names_or_holds() {
        let named = format!("trusted = true\n{NAMES_DIALECT}path = './tool'");
        let list = ("build/tablegen_compile_commands.yml", "--- !FileInfo:\n  filepath: ../Oven.td\n");
        let cases = [
            ("tool", ("ir-analyzer.toml", named.as_str()), Value::Null),
            ("tool", ("ir-analyzer.toml", NAMES_DIALECT), json!("./tool")),
            ("bin/llvm-tblgen", ("ir-analyzer.toml", NAMES_DIALECT), Value::Null),
            ("build/bin/llvm-tblgen", list, Value::Null),
        ];
        for (place, file, setting) in cases {
            let folder = with_program(place, "exit 1", &[file]);
            let open = |is_trusted: bool| {
                let options = json!({ "trusted": is_trusted, "tablegen": { "path": setting } });
                let mut client = folder.open(USES_DIALECT, json!({}), options);
                while !message(&mut client).contains("tablegen.path") {}
                fs::remove_file(folder.path("ran")).is_ok()
            };
            folder.check(USES_DIALECT, &[]);
            assert!(!open(false), "{place}");
            assert!(open(true), "{place}");
            folder.check(USES_DIALECT, &["--trust"]);
            assert_eq!(folder.path("ran").exists(), setting.is_null(), "{place}");
        }
    }

    #[test]
    fn trust_does_not_reach_outside_the_workspace() {
        let settings = format!("{NAMES_DIALECT}path = './tool'");
        let (trusted, other) = (Folder::with(&[]), with_program("tool", "", &[("ir-analyzer.toml", &settings)]));
        let params =
            json!({ "capabilities": {}, "rootUri": trusted.uri(""), "initializationOptions": { "trusted": true } });
        let mut client = Client::start(trusted.command(), params, &other.uri("a.mlir"), USES_DIALECT);
        assert!(message(&mut client).contains("not trusted"));
        assert!(!other.path("ran").exists());
    }

    #[test]
    fn program_that_hangs_is_stopped() {
        let settings = format!("timeout = 1\n{NAMES_DIALECT}");
        let folder = with_program("bin/llvm-tblgen", "exec sleep 600", &[("ir-analyzer.toml", &settings)]);
        let (found, warnings) = folder.check(SAMPLE, &["--trust"]);
        assert!(!found.is_empty() && warnings.contains("stopped after 1 s"), "{warnings}");
    }
}
