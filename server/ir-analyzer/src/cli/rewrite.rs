//! Replaces the text of a file, and nothing else about it.
//!
//! Invariant: the file is either as it was or wholly new. Its encoding, byte-order mark, permissions and symlinks stay.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use rayon::prelude::*;

use super::{COULD_NOT_RUN, FOUND_ERRORS, source};

pub struct Outcome {
    pub patch: String,
    /// Why the command should end with status 1.
    pub complaint: Option<String>,
}

/// Runs `rewrite` on the files in parallel, and reports on them in order.
pub fn each_file(
    paths: &[PathBuf],
    rewrite: impl Fn(&Path) -> anyhow::Result<Outcome> + Sync,
) -> anyhow::Result<ExitCode> {
    let paths: Vec<_> = paths.iter().flat_map(|path| source::expand(path)).collect();
    let outcomes: Vec<_> = paths.into_par_iter().map(|path| source::alone(&path?, &rewrite)).collect();
    let mut status = 0;
    for outcome in outcomes {
        match outcome {
            Ok(Outcome { patch, complaint }) => {
                print(patch.as_bytes())?;
                if let Some(complaint) = complaint {
                    status = status.max(FOUND_ERRORS);
                    writeln!(io::stderr(), "error: {complaint}")?;
                }
            }
            Err(error) => {
                status = COULD_NOT_RUN;
                writeln!(io::stderr(), "error: {error:#}")?;
            }
        }
    }
    Ok(ExitCode::from(status))
}

pub struct Original<'a> {
    path: &'a Path,
    pub text: String,
    encoding: &'static Encoding,
    mark: Vec<u8>,
}

impl<'a> Original<'a> {
    /// Fails on bytes that cannot be decoded, since they could not be written back.
    pub fn read(path: &'a Path) -> anyhow::Result<Original<'a>> {
        let bytes = source::read(path).with_context(|| format!("cannot read {}", source::name(path)))?;
        let (encoding, length) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[length..]);
        let text = text.with_context(|| format!("{} is not {} text", source::name(path), encoding.name()))?;
        Ok(Original { path, text: text.into_owned(), encoding, mark: bytes[..length].to_vec() })
    }

    /// Standard input is printed, changed or not. A file is written only if it changes.
    pub fn replace(&self, text: &str) -> anyhow::Result<()> {
        if source::is_stdin(self.path) {
            return print(&self.encode(text));
        }
        if text == self.text {
            return Ok(());
        }
        self.write(text).with_context(|| format!("cannot write {}", source::name(self.path)))
    }

    /// A unified diff from this text to `text`. Empty if they are the same.
    pub fn diff(&self, text: &str) -> String {
        let name = source::name(self.path);
        let mark = if self.encoding == UTF_8 && !self.mark.is_empty() { "\u{feff}" } else { "" };
        let (old, new) = (format!("{mark}{}", self.text), format!("{mark}{text}"));
        let mut config = similar::TextDiff::configure();
        // Past the limit the patch is still right, only longer.
        config.algorithm(similar::Algorithm::Patience).timeout(std::time::Duration::from_secs(2));
        config.diff_lines(&old, &new).unified_diff().header(&name, &name).to_string()
    }

    fn write(&self, text: &str) -> anyhow::Result<()> {
        let target = self.path.canonicalize()?;
        let metadata = target.metadata()?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(&self.encode(text))?;
        Ok(file.commit()?)
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark.clone();
        match self.encoding {
            encoding if encoding == UTF_8 => bytes.extend_from_slice(text.as_bytes()),
            encoding if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            _ => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        }
        bytes
    }
}

/// A closed pipe is no error.
fn print(bytes: &[u8]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
