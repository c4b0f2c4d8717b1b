//! Finds and reads the files that the command line or a client names.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;
use ir_analyzer_ide::locations::SourcePlace;
use ir_analyzer_ir::{Document, MAX_FILE_BYTES};
use ropey::Rope;

use crate::language::{LanguageId, has_extension};

/// A folder means its files of IR text that git does not ignore, by name, and with `only` those of one language.
/// Anything else means itself.
pub fn expand(path: &Path, only: Option<LanguageId>) -> Vec<anyhow::Result<PathBuf>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_wanted = |path: &Path| LanguageId::of_text_file(path).is_some_and(|it| only.is_none_or(|only| only == it));
    let mut walk = ignore::WalkBuilder::new(path);
    walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    let paths = walk.build().map(|entry| anyhow::Ok(entry?.into_path()));
    paths
        .filter(|path| path.as_ref().map_or(true, |path| is_wanted(path) && path.is_file() && !is_firrtl(path)))
        .collect()
}

/// A file that cannot be read is kept, so that it gets its error later.
fn is_firrtl(path: &Path) -> bool {
    let mut head = Vec::new();
    has_extension(path, "fir")
        && File::open(path)
            .and_then(|file| file.take(ir_analyzer_mlir::FORMAT_HEAD_BYTES as u64).read_to_end(&mut head))
            .is_ok()
        && ir_analyzer_mlir::is_firrtl(&decode(&head))
}

/// Runs `work` so that a panic fails this file alone.
pub fn alone<T>(path: &Path, work: impl FnOnce(&Path) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(path)));
    outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a bug in ir-analyzer stopped its work on {}", name(path))))
}

/// Fails with [`io::ErrorKind::FileTooLarge`] past the limit, without reading a file that is known to be.
pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    read_within_limit(path, |source, expected_bytes| {
        let mut bytes = Vec::with_capacity(expected_bytes);
        source.read_to_end(&mut bytes).map(|_| bytes)
    })
}

/// Like [`read`] and then [`decode`], but the text is never in memory twice.
pub fn read_rope(path: &Path) -> anyhow::Result<Rope> {
    read_within_limit(path, |source, _| Rope::from_reader(decoding(source)?))
}

/// Like [`decode`], for a stream.
pub fn decoding(bytes: &mut dyn Read) -> io::Result<impl Read> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
    decoder.build_with_buffer(bytes, vec![0; 64 * 1024])
}

fn read_within_limit<T>(path: &Path, consume: impl FnOnce(&mut dyn Read, usize) -> io::Result<T>) -> anyhow::Result<T> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "files are limited to 2 GiB");
    let read = || {
        let (source, expected_bytes): (Box<dyn Read>, u64) = match is_stdin(path) {
            true => (Box::new(io::stdin()), 0),
            false => (Box::new(File::open(path)?), path.metadata()?.len()),
        };
        if expected_bytes > MAX_FILE_BYTES as u64 {
            return Err(too_large());
        }
        let mut source = source.take(MAX_FILE_BYTES as u64 + 1);
        let consumed = consume(&mut source, expected_bytes as usize)?;
        if source.limit() == 0 { Err(too_large()) } else { Ok(consumed) }
    };
    read().with_context(|| format!("cannot read {}", name(path)))
}

/// Obeys a byte-order mark. Bytes that cannot be decoded become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The line and the column in bytes, both from 1.
pub fn position(document: &Document, offset: u32) -> [usize; 2] {
    let line = document.text().byte_to_line(offset as usize);
    [line + 1, offset as usize - document.text().line_to_byte(line) + 1]
}

pub fn is_stdin(path: &Path) -> bool {
    path == "-"
}

/// A place in the program that the IR was compiled from, as JSON gives it.
#[derive(serde::Serialize)]
pub struct SourceRecord<'a> {
    file: &'a str,
    line: u32,
    column: u32,
}

impl<'a> From<SourcePlace<'a>> for SourceRecord<'a> {
    fn from(SourcePlace { file, line, column }: SourcePlace<'a>) -> SourceRecord<'a> {
        SourceRecord { file, line, column }
    }
}
