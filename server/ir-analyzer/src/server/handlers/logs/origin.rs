//! Where a log's bytes are, and whether they are still those that were read.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use ir_analyzer_logs::Source;
use ropey::Rope;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::Url;

use crate::log_file::LogFile;
use crate::server::Server;
use crate::server::protocol::errors::not_open;
use crate::server::protocol::uri::file_path;
use crate::server::scheduling::revision::TextId;

/// So much of each end of what was read must still be there for a log to have only grown.
const SAMPLE_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub enum Origin {
    Disk(PathBuf),
    Editor(TextId, Rope),
}

/// Changes whenever the log does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    Disk { length: u64, created: Option<SystemTime>, modified: Option<SystemTime> },
    Editor(TextId),
}

/// A log as it was at one time.
pub struct Contents {
    pub stamp: Stamp,
    pub source: Arc<dyn Source>,
    pub length: u64,
    pub file: Option<Arc<LogFile>>,
    ends: Vec<u8>,
}

impl Origin {
    pub fn of(server: &Server, uri: &Url, is_unsaved: bool) -> Result<Origin> {
        match file_path(uri).filter(|_| uri.scheme() == "file" && !is_unsaved) {
            Some(path) => Ok(Origin::Disk(path)),
            None => server.revision(uri).map(|it| Origin::Editor(it.text_id, it.text.clone())).ok_or_else(not_open),
        }
    }

    pub fn stamp(&self) -> anyhow::Result<Stamp> {
        match self {
            Origin::Disk(path) => stamp_on_disk(path),
            Origin::Editor(id, _) => Ok(Stamp::Editor(*id)),
        }
    }

    pub fn open(&self) -> anyhow::Result<Contents> {
        // It is taken first, so that what is written meanwhile is noticed next time.
        let stamp = self.stamp()?;
        let (source, length, file): (Arc<dyn Source>, _, _) = match self {
            Origin::Disk(path) => LogFile::open(path).map(|file| (file.clone() as _, file.length, Some(file)))?,
            Origin::Editor(_, text) => {
                (Arc::new(Cow::from(text).into_owned().into_bytes()), text.len_bytes() as u64, None)
            }
        };
        Ok(Contents { stamp, ends: ends(&*source, length)?, source, length, file })
    }
}

impl Contents {
    /// Whether it is `old`, perhaps with more at its end.
    pub fn continues(&self, old: &Contents) -> bool {
        let has_grown = match (old.stamp, self.stamp) {
            (Stamp::Disk { created: then, .. }, Stamp::Disk { created: now, .. }) => {
                then == now && self.length > old.length
            }
            _ => false,
        };
        self.stamp == old.stamp || has_grown && ends(&*self.source, old.length).is_ok_and(|ends| ends == old.ends)
    }

    /// The start of the text.
    pub fn head(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.ends[..self.ends.len() / 2])
    }
}

fn stamp_on_disk(path: &Path) -> anyhow::Result<Stamp> {
    let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
    // Opening a pipe would wait for its writer, and take its text from whoever else reads it.
    ensure!(metadata.is_file() || metadata.is_dir(), "not a file or a folder: {}", path.display());
    let length = if metadata.is_dir() { LogFile::open(path)?.length } else { metadata.len() };
    Ok(Stamp::Disk { length, created: metadata.created().ok(), modified: metadata.modified().ok() })
}

/// The start and the end of the first `length` bytes, which are equally long.
fn ends(source: &dyn Source, length: u64) -> std::io::Result<Vec<u8>> {
    let size = length.min(SAMPLE_BYTES);
    let mut bytes = vec![0; 2 * size as usize];
    let (start, end) = bytes.split_at_mut(size as usize);
    source.read_at(0, start)?;
    source.read_at(length - size, end)?;
    Ok(bytes)
}
