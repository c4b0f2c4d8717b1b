//! Opens a compiler's log for its index: a file, a folder with a file for each dump, or standard input.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use ir_analyzer_dialects::Registry;
use ir_analyzer_logs::{Log, Source};
use parking_lot::Mutex;

use crate::language::LanguageId;
use crate::source;

/// How much of a log's start tells which of a project's dialects it needs.
const HEAD_BYTES: usize = 1 << 20;

pub struct LogFile {
    /// In bytes, when it was opened.
    pub length: u64,
    contents: Contents,
}

enum Contents {
    File(Mutex<File>),
    /// The files, each with where it ends if they were put end to end.
    Folder(Vec<(PathBuf, u64)>),
}

impl LogFile {
    /// A log that has grown or was replaced is opened again, for [`Log::read_on`].
    pub fn open(path: &Path) -> anyhow::Result<Arc<LogFile>> {
        let opened = if !source::is_stdin(path) && path.is_dir() { open_folder(path) } else { open_file(path) };
        opened.map(Arc::new).with_context(|| format!("cannot read {}", source::name(path)))
    }

    /// `progress` is told how many bytes have been read. Without `language`, each dump may be in either.
    pub fn index(
        self: &Arc<LogFile>,
        language: Option<LanguageId>,
        registry: Arc<Registry>,
        progress: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Log, ir_analyzer_logs::Error> {
        Log::read(self.clone(), &LanguageId::in_logs(language), registry, progress)
    }

    pub fn head(&self) -> io::Result<String> {
        let mut bytes = vec![0; HEAD_BYTES.min(self.length as usize)];
        let length = self.read_at(0, &mut bytes)?;
        Ok(source::decode(&bytes[..length]).into_owned())
    }

    /// The file of a folder that holds the byte at `offset`.
    pub fn file_at(&self, offset: u64) -> Option<&Path> {
        let Contents::Folder(files) = &self.contents else { return None };
        files.get(files.partition_point(|(_, end)| *end <= offset)).map(|(path, _)| path.as_path())
    }
}

impl Source for LogFile {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let files = match &self.contents {
            Contents::File(file) => return fill(&mut file.lock(), offset, buffer),
            Contents::Folder(files) => files,
        };
        let (first, mut filled) = (files.partition_point(|(_, end)| *end <= offset), 0);
        let mut start = first.checked_sub(1).map_or(0, |before| files[before].1);
        for (path, end) in &files[first..] {
            let position = offset + filled as u64;
            let wanted = (buffer.len() - filled).min((end - position) as usize);
            let found = fill(&mut File::open(path)?, position - start, &mut buffer[filled..filled + wanted])?;
            (filled, start) = (filled + found, *end);
            if found < wanted || filled == buffer.len() {
                break;
            }
        }
        Ok(filled)
    }
}

fn fill(file: &mut File, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    file.seek(SeekFrom::Start(offset))?;
    let mut filled = 0;
    while let found @ 1.. = file.read(&mut buffer[filled..])? {
        filled += found;
    }
    Ok(filled)
}

/// A pipe and UTF-16 cannot be read by the offsets of their text, so those are copied to a file that has no name.
fn open_file(path: &Path) -> anyhow::Result<LogFile> {
    let file = if source::is_stdin(path) {
        copy_as_text(&mut io::stdin())?
    } else {
        let mut file = File::open(path)?;
        if file.metadata()?.is_file() && !is_utf16(&mut file)? { file } else { copy_as_text(&mut file)? }
    };
    Ok(LogFile { length: file.metadata()?.len(), contents: Contents::File(Mutex::new(file)) })
}

fn is_utf16(file: &mut File) -> io::Result<bool> {
    let mut mark = [0; 2];
    fill(file, 0, &mut mark)?;
    file.rewind()?;
    Ok(encoding_rs::Encoding::for_bom(&mark).is_some())
}

fn copy_as_text(bytes: &mut dyn Read) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut source::decoding(bytes)?, &mut copy)?;
    Ok(copy)
}

/// `--mlir-print-ir-tree-dir` and LLVM's `-ir-dump-directory` start each file's name with its numbers in the pipeline.
fn open_folder(folder: &Path) -> anyhow::Result<LogFile> {
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy();
        let numbers = Vec::from_iter(name.split(['_', '-']).map_while(|number| number.parse::<u64>().ok()));
        if !numbers.is_empty() && entry.file_type().is_some_and(|kind| kind.is_file()) {
            // LLVM gives the dumps on both sides of a pass one number.
            let is_after = !name.contains("-before.");
            files.push((numbers, is_after, entry.metadata()?.len(), entry.into_path()));
        }
    }
    files.sort_by(|a, b| (&a.0, a.1, &a.3).cmp(&(&b.0, b.1, &b.3)));
    let mut length = 0;
    let with_ends = files.into_iter().map(|(_, _, own_length, path)| {
        length += own_length;
        (path, length)
    });
    let contents = Contents::Folder(with_ends.collect());
    Ok(LogFile { length, contents })
}
