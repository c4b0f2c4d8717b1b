//! The licences of the libraries that a release holds, most of which ask to be passed on with it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::cmd;

use crate::workspace::Workspace;

pub const FILE_NAME: &str = "THIRD-PARTY-NOTICES.txt";
const LICENCE_FILES: [&str; 4] = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"];

struct Library {
    name: String,
    licence: String,
    folder: PathBuf,
}

/// Each text once, under the libraries that it belongs to.
pub fn text(workspace: &Workspace) -> Result<String> {
    let mut libraries_by_text = BTreeMap::<String, BTreeSet<String>>::new();
    for Library { name, licence, folder } in crates(workspace)?.into_iter().chain(node_packages(workspace)?) {
        let files = workspace.sh.read_dir(folder)?.into_iter().filter(|path| is_licence(path));
        let mut texts = files.map(|path| workspace.sh.read_file(path)).collect::<Result<Vec<_>, _>>()?;
        if texts.is_empty() {
            texts.push("These name their licence, and come with no text of it.".to_owned());
        }
        for text in texts {
            libraries_by_text.entry(text.trim().to_owned()).or_default().insert(format!("{name} ({licence})\n"));
        }
    }
    let rule = "=".repeat(80);
    let entry = |(text, libraries)| format!("{rule}\n{}\n{text}\n\n", String::from_iter(libraries));
    Ok(libraries_by_text.into_iter().map(entry).collect())
}

fn is_licence(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    path.is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start))
}

fn crates(workspace: &Workspace) -> Result<Vec<Library>> {
    let (sh, host) = (&workspace.sh, workspace.host()?);
    let tree = cmd!(sh, "cargo tree --package ir-analyzer --edges normal,no-proc-macro --prefix none").read()?;
    // Our own crates are followed by their path, so none of them matches.
    let linked: BTreeSet<_> = tree.lines().collect();
    let metadata = cmd!(sh, "cargo metadata --format-version 1 --filter-platform {host}").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo lists no packages")?.iter();
    let libraries =
        packages.map(|it| library(it, Path::new(it["manifest_path"].as_str().unwrap_or_default()).with_file_name("")));
    Ok(libraries.filter(|library| linked.contains(library.name.as_str())).collect())
}

fn node_packages(workspace: &Workspace) -> Result<Vec<Library>> {
    let packages: Vec<Value> = serde_json::from_str(&workspace.npm(&["query", "#ir-analyzer .prod"])?.read()?)?;
    Ok(packages.iter().map(|it| library(it, it["path"].as_str().unwrap_or_default().into())).collect())
}

/// Cargo and npm use the same keys.
fn library(package: &Value, folder: PathBuf) -> Library {
    let [name, version, licence] = ["name", "version", "license"].map(|key| package[key].as_str().unwrap_or_default());
    Library { name: format!("{name} v{version}"), licence: licence.to_owned(), folder }
}
