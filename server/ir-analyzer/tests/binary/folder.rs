//! A project in a temporary folder.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::PROGRAM;
use crate::client::Client;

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

    #[cfg(unix)]
    pub fn write_script(&self, name: &str, body: &str) {
        self.write(name, &format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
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
    pub fn check(&self, text: &str, flags: &[&str]) -> (Vec<String>, String) {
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
