//! The file, line and function that a `!dbg` node stands for.

use ir_analyzer_ir::BodyRef;
use ir_analyzer_ir::metadata::SourceFrame;

use super::node::{Node, number_in};

/// Scopes can name each other in a circle.
const MAX_SCOPES: usize = 200;

pub(super) fn frame(body: BodyRef, number: u32) -> Option<SourceFrame> {
    let node = Node::numbered(body, number)?;
    let node = if node.kind() == "DIGlobalVariableExpression" { node.node("var")? } else { node };
    if !matches!(node.kind(), "DILocation" | "DISubprogram" | "DIGlobalVariable") {
        return None;
    }
    let (line, column) = (node.number("line").unwrap_or(0), node.number("column").unwrap_or(0));
    let mut frame =
        SourceFrame { file: None, line, column, name: None, caller: node.field("inlinedAt").and_then(number_in) };
    for scope in std::iter::successors(Some(node), outer_scope).take(MAX_SCOPES) {
        frame.file = frame.file.or_else(|| path(&scope.node("file")?));
        frame.name = scope.string("name");
    }
    Some(frame)
}

/// Up to the function.
fn outer_scope<'a>(node: &Node<'a>) -> Option<Node<'a>> {
    matches!(node.kind(), "DILocation" | "DILexicalBlock" | "DILexicalBlockFile").then(|| node.node("scope"))?
}

/// The compiler may have run on another platform, so the path is joined as text.
fn path(file: &Node) -> Option<String> {
    let name = file.string("filename")?;
    let is_absolute = name.starts_with(['/', '\\', '<']) || name.as_bytes().get(1) == Some(&b':');
    Some(match file.string("directory").filter(|directory| !is_absolute && directory != ".") {
        Some(directory) => format!("{}/{}", directory.trim_end_matches(['/', '\\']), name.trim_start_matches("./")),
        None => name,
    })
}
