//! Finds and reads the files that the command line names.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use ir_analyzer_ir::Document;

const EXTENSIONS: [&str; 4] = ["mlir", "ttir", "ttgir", "fir"];

/// A folder means its MLIR files that git does not ignore, by name. Anything else means itself.
pub fn expand(path: &Path) -> Vec<anyhow::Result<PathBuf>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_mlir = |path: &Path| path.extension().is_some_and(|it| EXTENSIONS.iter().any(|&known| it == known));
    let mut walk = ignore::WalkBuilder::new(path);
    walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    let paths = walk.build().map(|entry| anyhow::Ok(entry?.into_path()));
    paths.filter(|path| path.as_ref().map_or(true, |path| is_mlir(path) && path.is_file())).collect()
}

/// Runs `work` so that a panic fails this file alone.
pub fn alone<T>(path: &Path, work: impl FnOnce(&Path) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(path)));
    outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a bug in ir-analyzer stopped its work on {}", name(path))))
}

pub fn text(path: &Path) -> anyhow::Result<String> {
    let bytes = read(path).with_context(|| format!("cannot read {}", name(path)))?;
    // Plain UTF-8, the usual case, needs no copy.
    match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => Ok(text),
        other => {
            let bytes = other.map_or_else(|error| error.into_bytes(), String::into_bytes);
            Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
        }
    }
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The line and the column in bytes, both from 1.
pub fn position(document: &Document, offset: u32) -> [usize; 2] {
    let line = document.text().byte_to_line(offset as usize);
    [line + 1, offset as usize - document.text().line_to_byte(line) + 1]
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !is_stdin(path) {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn is_stdin(path: &Path) -> bool {
    path == "-"
}
