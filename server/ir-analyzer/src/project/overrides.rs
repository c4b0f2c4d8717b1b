//! A setting that `--set KEY=VALUE` gives. It outranks every other, but a program that it names still needs trust.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::settings::{Origin, Settings};
use super::settings_file::json;

#[derive(Clone, Debug)]
pub struct Override {
    key: Vec<String>,
    value: Value,
    /// The current one, which a relative path starts from.
    folder: Option<PathBuf>,
}

impl Override {
    pub(super) fn apply(&self, settings: &mut Settings) -> Result<()> {
        let key: Vec<&str> = self.key.iter().map(String::as_str).collect();
        settings.set(&key, &self.value, Origin { folder: self.folder.as_deref(), file: None })
    }
}

impl FromStr for Override {
    type Err = anyhow::Error;

    /// Both sides are as in TOML, but a string needs no quotes.
    fn from_str(text: &str) -> Result<Override> {
        let (key, value) = text.split_once('=').context("expected KEY=VALUE, as in memory=false")?;
        let key = key_parts(key).context("expected a key such as `memory` or `severity.foldable`")?;
        let value = DeValue::parse(value).map_or_else(|_| value.into(), |parsed| json(parsed.get_ref()));
        let parsed = Override { key, value, folder: std::env::current_dir().ok() };
        parsed.apply(&mut Settings::default())?;
        Ok(parsed)
    }
}

fn key_parts(key: &str) -> Option<Vec<String>> {
    let line = format!("{key} = 0");
    let root = DeTable::parse(&line).ok().filter(|_| !key.contains('\n'))?;
    let (mut parts, mut table) = (Vec::new(), root.get_ref());
    loop {
        let (name, value) = table.iter().next()?;
        parts.push(name.get_ref().to_string());
        let DeValue::Table(inner) = value.get_ref() else { return Some(parts) };
        table = inner;
    }
}
