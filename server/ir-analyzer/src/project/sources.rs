//! Reads `.td` files just far enough to know what they include and which dialects they name.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::digest;

/// One run of `llvm-tblgen`. Its paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit {
    pub file: PathBuf,
    pub includes: Vec<PathBuf>,
}

pub struct Source {
    pub path: PathBuf,
    pub digest: String,
    pub dialects: Vec<String>,
    includes: Vec<String>,
}

/// Reads each file once, and remembers every path that it looked at.
#[derive(Default)]
pub struct Sources {
    read: FxHashMap<PathBuf, Option<Arc<Source>>>,
    stamps: FxHashMap<PathBuf, Stamp>,
}

type Stamp = Option<(SystemTime, u64)>;

impl Sources {
    /// The unit's file and all that it includes, as far as they exist.
    pub fn closure(&mut self, unit: &Unit) -> Vec<Arc<Source>> {
        let mut found = Vec::from_iter(self.source(unit.file.clone()));
        let (mut seen, mut next) = (FxHashSet::default(), 0);
        while let Some(source) = found.get(next).cloned() {
            next += 1;
            for name in source.includes.iter().filter(|&name| seen.insert(name.clone())) {
                found.extend(unit.includes.iter().find_map(|folder| self.source(folder.join(name))));
            }
        }
        found
    }

    /// `None` unless it is a plain file: a device or a pipe might never end.
    pub fn text(&mut self, path: &Path) -> Option<String> {
        self.note(path);
        let bytes = path.is_file().then(|| fs::read(path).ok())??;
        Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    pub fn note(&mut self, path: &Path) {
        self.stamps.entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    pub fn have_changed(&self) -> bool {
        self.stamps.iter().any(|(path, seen)| stamp(path) != *seen)
    }

    fn source(&mut self, path: PathBuf) -> Option<Arc<Source>> {
        if let Some(known) = self.read.get(&path) {
            return known.clone();
        }
        let source = self.text(&path).map(|text| Arc::new(Source::scan(path.clone(), &text)));
        self.read.insert(path, source.clone());
        source
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Source {
    /// Finding too much is harmless: it costs a needless run at worst.
    fn scan(path: PathBuf, text: &str) -> Source {
        let after =
            |word: &'static str| text.match_indices(word).map(move |(at, _)| text[at + word.len()..].trim_start());
        let quoted = |rest: &str| Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0.to_owned());
        let is_dialect = |at: usize| text[..at].rsplit("def ").next().is_some_and(|record| record.contains("Dialect"));
        let names = text.match_indices("let name").filter(|&(at, _)| is_dialect(at));
        let dialects = names.filter_map(|(at, word)| quoted(text[at + word.len()..].trim_start().strip_prefix('=')?));
        let includes = after("include").filter_map(quoted).collect();
        Source { path, digest: digest(text.as_bytes()), dialects: dialects.collect(), includes }
    }
}
