//! A position in a file, as an argument gives it.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use ir_analyzer_ir::Document;

#[derive(Clone)]
pub struct Place {
    pub path: PathBuf,
    pub line: NonZeroUsize,
    pub column: NonZeroUsize,
}

impl Place {
    pub fn offset(&self, document: &Document) -> Option<u32> {
        let (line, column) = (self.line.get() - 1, self.column.get() - 1);
        let is_inside = column < document.text().get_line(line)?.len_bytes();
        is_inside.then(|| (document.text().line_to_byte(line) + column) as u32)
    }
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Place, &'static str> {
        let place = || {
            let (rest, column) = text.rsplit_once(':')?;
            let (path, line) = rest.rsplit_once(':')?;
            Some(Place { path: path.into(), line: line.parse().ok()?, column: column.parse().ok()? })
        };
        place().ok_or("expected FILE:LINE:COLUMN, with the line and column counted from 1")
    }
}
