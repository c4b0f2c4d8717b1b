//! A file whose text is to be replaced, in the same encoding and with the same byte-order mark.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use ir_analyzer_ir::Document;
use ir_analyzer_rewrite::edit::TextEdit;

use super::project::{Parsed, Project};
use super::{patch, print};
use crate::replace::replace;
use crate::source;

pub struct Original<'a> {
    path: &'a Path,
    pub text: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl<'a> Original<'a> {
    /// Fails on what is in another format, and on bytes that cannot be decoded, since they could not be written back.
    pub fn read(path: &'a Path, project: &Project) -> anyhow::Result<(Original<'a>, Parsed)> {
        let bytes = source::read(path)?;
        let (text, encoding, has_errors) = UTF_8.decode(&bytes);
        let (text, has_mark) = (text.into_owned(), Encoding::for_bom(&bytes).is_some());
        drop(bytes);
        let parsed = project.parse_text(path, &text)?;
        if let Some(cause) = parsed.document.other_format() {
            bail!("{}: {cause}", source::name(path));
        }
        if has_errors {
            return Err(undecodable(path, &parsed.document, encoding));
        }
        Ok((Original { path, text, encoding, has_mark }, parsed))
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

    /// `edits` as a unified diff. Empty if they change nothing.
    pub fn diff(&self, edits: &[TextEdit]) -> String {
        let mark = if self.encoding == UTF_8 { self.mark() } else { "" };
        patch::unified(&source::name(self.path), mark, &self.text, edits)
    }

    fn write(&self, text: &str) -> anyhow::Result<()> {
        replace(self.path, &self.encode(text), |held| {
            let (held, _, has_errors) = UTF_8.decode(held);
            // It holds the new text already if it was named twice.
            !has_errors && (held == self.text || held == text)
        })
    }

    fn mark(&self) -> &'static str {
        if self.has_mark { "\u{feff}" } else { "" }
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let units = self.mark().encode_utf16().chain(text.encode_utf16());
        match self.encoding {
            encoding if encoding == UTF_8 => [self.mark(), text].concat().into_bytes(),
            encoding if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            _ => units.flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn undecodable(path: &Path, document: &Document, encoding: &'static Encoding) -> anyhow::Error {
    let first = document.text().chars().position(|character| character == char::REPLACEMENT_CHARACTER);
    let (name, line) = (source::name(path), document.text().char_to_line(first.unwrap_or_default()) + 1);
    anyhow!(
        "{name}:{line}: this line is not {} text, so it could not be written back: save the file as UTF-8",
        encoding.name()
    )
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn what_was_saved_meanwhile_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.mlir");
        fs::write(&path, "// first").unwrap();
        let (original, _) = Original::read(&path, &Project::new(false, Vec::new(), None)).unwrap();
        fs::write(&path, "// saved").unwrap();
        assert!(original.replace("// fixed").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "// saved");
    }
}
