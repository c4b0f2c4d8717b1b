//! Every setting. A new one is a field, an arm of [`Settings::set`], and an entry in the extension's `package.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ir_analyzer_analysis as analysis;
use ir_analyzer_dialects::Registry;
use ir_analyzer_ide::inlay_hints::InlayOptions;
use ir_analyzer_ide::{Diagnostic, Severity, diagnostics};
use serde_json::Value;

use super::program::NamedProgram;
use crate::language::LanguageId;

/// Each word, and what a catalog row says for it. Even a pure operation runs whatever its regions hold.
const EFFECTS: &[(&str, &str)] = &[
    ("pure", "nested"),
    ("none", "nested"),
    ("read", "read nested"),
    ("write", "write nested"),
    ("allocate", "allocate nested"),
    ("free", "free nested"),
    ("unknown", "unknown"),
];
const ROLES: &[(&str, &str)] = &[
    ("terminator", "terminator"),
    ("return", "terminator return"),
    ("constant", "constant"),
    ("function", "function symbol isolated"),
    ("symbol", "symbol"),
    ("symbol-table", "symbol-table"),
    ("isolated", "isolated"),
    ("graph-regions", "graph-regions"),
    ("no-terminator", "no-terminator"),
    ("view", "view"),
];
const SEVERITIES: &[(&str, Option<Severity>)] = &[
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("information", Some(Severity::Information)),
    ("hint", Some(Severity::Hint)),
    ("off", None),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The `ir-analyzer.toml` that was applied.
    pub file: Option<PathBuf>,
    pub interprocedural: bool,
    pub memory: bool,
    pub fade_in_tests: bool,
    pub inlay_hints: InlayOptions,
    /// By code. `None` turns it off.
    pub severities: BTreeMap<&'static str, Option<Severity>>,
    /// The fields of a catalog row, by name pattern.
    pub operations: BTreeMap<String, BTreeMap<&'static str, String>>,
    pub td_files: Vec<PathBuf>,
    pub td_includes: Vec<PathBuf>,
    pub build_folder: Option<PathBuf>,
    pub tablegen: Option<NamedProgram>,
    pub opt: Option<NamedProgram>,
    pub llvm_opt: Option<NamedProgram>,
    /// For each run of a program.
    pub time_limit: Duration,
}

/// Where a value was written.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    /// What relative paths start from.
    pub folder: Option<&'a Path>,
    /// `None` for the editor's settings and the command line's.
    pub file: Option<&'a Path>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            file: None,
            interprocedural: true,
            memory: true,
            fade_in_tests: false,
            inlay_hints: InlayOptions::default(),
            severities: BTreeMap::new(),
            operations: BTreeMap::new(),
            td_files: Vec::new(),
            td_includes: Vec::new(),
            build_folder: None,
            tablegen: None,
            opt: None,
            llvm_opt: None,
            time_limit: Duration::from_secs(60),
        }
    }
}

impl Settings {
    /// Changes nothing if it fails.
    pub(super) fn set(&mut self, key: &[&str], value: &Value, origin: Origin) -> Result<()> {
        match key {
            ["interprocedural"] => self.interprocedural = flag(value)?,
            ["memory"] => self.memory = flag(value)?,
            ["fadeInTests"] => self.fade_in_tests = flag(value)?,
            ["inlayHints", "constants"] => self.inlay_hints.constants = flag(value)?,
            ["inlayHints", "ranges"] => self.inlay_hints.ranges = flag(value)?,
            ["inlayHints", "types"] => self.inlay_hints.types = flag(value)?,
            ["inlayHints", "lastUses"] => self.inlay_hints.last_uses = flag(value)?,
            ["severity", code] => {
                let code = choice(code, &diagnostics::codes().map(|code| (code, code)).collect::<Vec<_>>())?;
                self.severities.insert(code, choice(text(value)?, SEVERITIES)?);
            }
            ["operations", pattern, "effects"] => self.declare(pattern, "effects", value, EFFECTS)?,
            ["operations", pattern, "roles"] => self.declare(pattern, "traits", value, ROLES)?,
            ["operations", ..] => bail!("expected `effects` or `roles` under a quoted pattern, as in \"toy.*\""),
            ["tablegen", "files"] => self.td_files = origin.paths(value)?,
            ["tablegen", "includes"] => self.td_includes = origin.paths(value)?,
            ["tablegen", "build"] => self.build_folder = unless_empty(value, |name| origin.path(name))?,
            ["tablegen", "path"] => self.tablegen = unless_empty(value, |name| origin.program(name))?,
            ["opt", "path"] => self.opt = unless_empty(value, |name| origin.program(name))?,
            ["llvmOpt", "path"] => self.llvm_opt = unless_empty(value, |name| origin.program(name))?,
            ["inlayHints" | "severity" | "tablegen" | "opt" | "llvmOpt"] => bail!("expected a table of settings"),
            ["timeout"] => {
                let seconds = value.as_u64().filter(|&seconds| seconds > 0);
                self.time_limit = Duration::from_secs(seconds.context("expected a whole number of seconds, above 0")?);
            }
            _ => bail!("there is no such setting"),
        }
        Ok(())
    }

    /// The program that checks files of `language` and runs their passes.
    pub fn tool(&self, language: LanguageId) -> Option<&NamedProgram> {
        match language {
            LanguageId::Mlir => self.opt.as_ref(),
            LanguageId::Llvm => self.llvm_opt.as_ref(),
        }
    }

    pub fn analysis(&self) -> analysis::DataflowOptions {
        analysis::DataflowOptions { interprocedural: self.interprocedural, memory: self.memory }
    }

    /// Gives each diagnostic its configured severity, and drops those that are off.
    pub fn grade(&self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        found.retain_mut(|diagnostic| match self.severities.get(diagnostic.code) {
            Some(severity) => severity.map(|severity| diagnostic.severity = severity).is_some(),
            None => true,
        });
        found
    }

    pub fn codes_turned_off(&self) -> Vec<&'static str> {
        self.severities.iter().filter(|(_, severity)| severity.is_none()).map(|(&code, _)| code).collect()
    }

    /// A later row wins, so the most specific go last.
    pub(super) fn declare_operations(&self, registry: &mut Registry) {
        let mut rows: Vec<_> = self.operations.iter().collect();
        rows.sort_by_key(|(pattern, _)| (!pattern.contains('*'), pattern.len()));
        for (pattern, fields) in rows {
            let fields: String = fields.iter().map(|(field, words)| format!("  {field} {words}\n")).collect();
            let (dialect, _) = pattern.split_once('.').expect("`declare` checked the pattern");
            registry.add_rows(dialect, &format!("op {pattern}\n{fields}"));
        }
    }

    fn declare(&mut self, pattern: &str, field: &'static str, value: &Value, known: &[(&str, &str)]) -> Result<()> {
        let is_name =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "._$-".contains(c));
        let parts = pattern.split_once('.');
        let is_sound = parts.is_some_and(|(dialect, rest)| is_name(dialect) && is_name(&rest.replacen('*', "_", 1)));
        ensure!(is_sound, "expected a dialect, a dot and a name with at most one `*`, as in \"toy.*\"");
        let words: Vec<&str> = texts(value)?.into_iter().map(|word| choice(word, known)).collect::<Result<_>>()?;
        ensure!(!words.is_empty(), "expected at least one word");
        self.operations.entry(pattern.to_owned()).or_default().insert(field, words.join(" "));
        Ok(())
    }
}

impl Origin<'_> {
    fn paths(self, value: &Value) -> Result<Vec<PathBuf>> {
        texts(value)?.into_iter().map(|path| self.path(path)).collect()
    }

    /// Always absolute, so that no program can take it for an option.
    fn path(self, text: &str) -> Result<PathBuf> {
        // The editor's relative paths start from that folder anyway.
        let in_workspace = text.strip_prefix("${workspaceFolder}").filter(|_| self.file.is_none());
        let text = in_workspace.map_or(text, |rest| rest.trim_start_matches(std::path::is_separator));
        let path = match text.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.folder.unwrap_or(Path::new("")).join(text),
        };
        ensure!(path.is_absolute(), "a relative path holds only for files inside a workspace folder");
        Ok(path)
    }

    fn program(self, name: &str) -> Result<NamedProgram> {
        let name = if name.contains(std::path::is_separator) { self.path(name)? } else { name.into() };
        Ok(NamedProgram { name, named_in: self.file.map(Path::to_owned) })
    }
}

fn flag(value: &Value) -> Result<bool> {
    value.as_bool().context("expected true or false")
}

fn text(value: &Value) -> Result<&str> {
    value.as_str().context("expected a string")
}

/// An empty string takes back what a weaker setting said.
fn unless_empty<T>(value: &Value, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    Some(text(value)?).filter(|text| !text.is_empty()).map(read).transpose()
}

/// One string, or a list of them.
fn texts(value: &Value) -> Result<Vec<&str>> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
}

fn choice<T: Copy>(word: &str, known: &[(&str, T)]) -> Result<T> {
    let names = || known.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    let found = known.iter().find(|(name, _)| *name == word);
    found.map(|&(_, meaning)| meaning).with_context(|| format!("{word:?} is not one of {}", names()))
}
