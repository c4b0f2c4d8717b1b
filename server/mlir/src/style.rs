//! How a file is written, as far as that changes how each part of it is read.

use ir_analyzer_ir::log::prefixes::Prefixes;
use ir_analyzer_syntax::Conventions;

use crate::pasted::Survey;

/// How far into a file its `RUN:` lines are looked for.
pub(crate) const RUN_LINE_BYTES: usize = 4096;

/// An edit that changes any of this has the whole file parsed again.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Style {
    /// Whether it is a lit test.
    pub is_test: bool,
    /// Whether it is one whose tools read it in one piece. Such tests often draw `// -----` between a module's functions.
    pub is_unsplit_test: bool,
    pub conventions: Conventions,
    pub prefixes: Prefixes,
}

impl Style {
    /// `text` need only hold the file's first [`RUN_LINE_BYTES`].
    pub fn of(text: &str, survey: &Survey) -> Style {
        let head = &text[..text.floor_char_boundary(RUN_LINE_BYTES)];
        let is_test = head.contains("// RUN:");
        let commands = || head.lines().filter_map(|line| Some(line.split_once("// RUN:")?.1));
        let conventions = Conventions {
            split_marker: commands().find_map(split_marker).map(str::to_owned),
            has_file_parts: commands().any(|command| command.contains("split-file ")),
            has_pretty_locations: survey.has_pretty_locations(),
        };
        let is_unsplit_test = is_test && !head.contains("split-input-file");
        Style { is_test, is_unsplit_test, conventions, prefixes: survey.prefixes() }
    }
}

/// The marker that a shell command gives to `mlir-opt` or `mlir-translate`, if it is not the usual one.
fn split_marker(command: &str) -> Option<&str> {
    let (_, value) =
        ["-split-input-file=", "-input-split-marker="].iter().find_map(|option| command.split_once(option))?;
    let marker = match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(&value[..1]).next()?,
        None => value.split(' ').next()?,
    };
    Some(marker.trim()).filter(|marker| !marker.is_empty() && *marker != "// -----")
}
