//! Follows a location to the source: `loc(...)` through aliases, names, `fused` and `callsite`, and `!dbg` through inlined calls.

use std::borrow::Cow;

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::lines::{blanks_after, line_start, whole_span};
use ir_analyzer_ir::metadata::{Metadata, NodeReference};
use ir_analyzer_ir::{BodyId, BodyRef, Document, Operation};
use ir_analyzer_syntax::{Attr, AttrData, Location, PartKind, Span};
use rustc_hash::FxHashMap;

use crate::Markup;

/// Aliases can double a location's size at each step, so a walk stops after this many parts.
const MAX_PARTS: usize = 1000;
/// Nodes can name each other in a circle.
const MAX_INLINED_CALLS: usize = 100;
const MAX_SHOWN_FRAMES: usize = 20;
/// Where Python installs packages.
const PACKAGE_FOLDERS: &[&str] = &["site-packages", "dist-packages"];
/// A folder and one inside it, which mark the system's headers or a framework that is run from its sources.
const LIBRARY_PATHS: &[(&str, &str)] = &[
    ("usr", "include"),
    ("include", "c++"),
    (".cargo", "registry"),
    ("rust", "deps"),
    ("rust", "library"),
    ("jax", "_src"),
    ("jax", "experimental"),
    ("flax", "core"),
    ("flax", "linen"),
    ("flax", "nnx"),
    ("optax", "_src"),
    ("torch", "nn"),
    ("torch", "_dynamo"),
    ("triton", "language"),
];

/// `file` is the user's text, and may name anything. Lines and columns count from 1, and 0 means unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePlace<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// What a location says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// It has no alias in it.
    Attribute(Attr),
    /// A metadata node of that section.
    Node(BodyId, u32),
}

/// One `loc(...)` or `!dbg !7` in the text.
#[derive(Clone, Copy)]
pub struct WrittenLocation<'a> {
    pub span: Span,
    document: &'a Document,
    origin: Origin,
}

struct Frame<'a> {
    place: Option<SourcePlace<'a>>,
    name: Option<Cow<'a, str>>,
    /// How it stands to the frames before it.
    relation: &'static str,
}

/// In the order of the text.
pub fn written_locations(document: &Document) -> impl Iterator<Item = WrittenLocation<'_>> {
    locations_meeting(document, whole_span(document))
}

/// The text with blanks in place of each operation's location, so that all else keeps its line and column.
pub fn without_operation_locations(document: &Document) -> String {
    let mut text = document.text().to_string().into_bytes();
    for body in document.bodies() {
        for span in body.operations().filter_map(|op| Some(body.location_part(op)?.span)) {
            text[span.range()].iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b' ');
        }
    }
    String::from_utf8(text).expect("a location is made of whole characters")
}

pub fn location_at(document: &Document, offset: u32) -> Option<WrittenLocation<'_>> {
    locations_meeting(document, Span::empty_at(offset)).find(|location| location.span.contains(offset))
}

/// The user's own place in the location or operation at `offset`, and the operations of its section that come from that line,
/// also by a call or by fusion. Each is given up to its first region.
pub fn same_source_line(document: &Document, offset: u32) -> Option<(SourcePlace<'_>, Vec<Span>)> {
    let section = document.section_at(offset);
    let of_operation = || {
        let offset = offset.max(blanks_after(document, line_start(document, offset)));
        let body = document.body_at(offset);
        operation_origin(body, body.operation_at(offset)?)
    };
    let location = location_at(document, offset).map(|written| written.origin).or_else(of_operation)?;
    let wanted = own_place(document, location)?;
    let is_wanted = |place: SourcePlace| (place.line, place.file) == (wanted.line, wanted.file);
    let (mut verdicts, mut spans, mut pending) = (FxHashMap::default(), Vec::new(), vec![document.body(section.body)]);
    while let Some(body) = pending.pop() {
        for op in body.operations().filter(|&op| !body.signature(op).has(Traits::DEBUG_RECORD)) {
            let Some(location) = operation_origin(body, op) else { continue };
            let judge = || places(document, location).any(is_wanted);
            if *verdicts.entry(location).or_insert_with(judge) {
                spans.push(body.header_span(op));
            }
        }
        pending.extend(body.children().map(|child| document.body(child)));
    }
    spans.sort_unstable_by_key(|span| span.start);
    Some((wanted, spans))
}

impl SourcePlace<'_> {
    /// Whether the file's path is that of an installed package, or of a framework's own code.
    pub fn is_in_library(self) -> bool {
        let folders = || self.file.rsplit(['/', '\\']).skip(1);
        let is_library = |(inner, outer): (&str, &str)| {
            LIBRARY_PATHS.contains(&(outer, inner)) || (outer == "lib" && inner.starts_with("python3"))
        };
        ["<frozen ", "/rustc/"].iter().any(|start| self.file.starts_with(start))
            || folders().any(|folder| PACKAGE_FOLDERS.contains(&folder))
            || folders().zip(folders().skip(1)).any(is_library)
    }
}

impl<'a> WrittenLocation<'a> {
    /// A callee comes before its caller.
    pub fn places(self) -> impl Iterator<Item = SourcePlace<'a>> {
        places(self.document, self.origin)
    }

    /// The call stack, unless the location is unknown. `address` gives the URL of a place whose file exists.
    pub fn describe(self, mut address: impl FnMut(SourcePlace<'a>) -> Option<String>) -> Option<Markup> {
        let mut frames = frames(self.document, self.origin).peekable();
        frames.peek()?;
        let mut out = Markup::default();
        out.strong("Source location");
        for frame in frames.by_ref().take(MAX_SHOWN_FRAMES) {
            out.line_break().text(frame.relation);
            if let Some(name) = frame.name {
                out.code(&name).text(if frame.place.is_some() { " at " } else { "" });
            }
            if let Some(place) = frame.place {
                let label = format!("{}:{}:{}", place.file, place.line, place.column);
                match address(place) {
                    Some(url) => out.file_link(&label, url),
                    None => out.code(&label),
                };
            }
        }
        if frames.next().is_some() {
            out.line_break().text("and more");
        }
        if let Origin::Node(section, node) = self.origin
            && let Some(definition) = self.document.body(section).metadata_span(node)
        {
            out.paragraph_break().block(&self.document.slice(definition));
        }
        Some(out)
    }
}

fn locations_meeting(document: &Document, span: Span) -> impl Iterator<Item = WrittenLocation<'_>> {
    let nodes = document.language().metadata().map(|metadata| metadata.locations(document, span)).unwrap_or_default();
    let nodes = nodes.into_iter().map(move |NodeReference { span, node }| WrittenLocation {
        span,
        document,
        origin: Origin::Node(document.section_at(span.start).body, node),
    });
    nodes.chain(document.kept_parts(span).filter_map(move |part| {
        let PartKind::Location(location) = part.kind else { return None };
        let resolved = document.section_at(part.span.start).aliases().resolve_attr(document.interner(), location);
        Some(WrittenLocation { span: part.span, document, origin: Origin::Attribute(resolved) })
    }))
}

pub(crate) fn operation_origin(body: BodyRef, op: Operation) -> Option<Origin> {
    let Some(metadata) = body.document.language().metadata() else {
        return Some(Origin::of_attribute(body, body[op].location.expand()?));
    };
    let own = (!body[op].is_implied).then(|| body.header_span(op))?;
    statement_origin(metadata, body, own)
}

pub(crate) fn statement_origin(metadata: &dyn Metadata, body: BodyRef, statement: Span) -> Option<Origin> {
    let written = metadata.locations(body.document, statement).into_iter().find(|it| statement.covers(it.span))?;
    Some(Origin::Node(body.section().body, written.node))
}

impl Origin {
    /// `location` may have aliases of `body`'s section in it.
    pub(crate) fn of_attribute(body: BodyRef, location: Attr) -> Origin {
        Origin::Attribute(body.section().aliases().resolve_attr(body.interner(), location))
    }
}

pub(crate) fn places(document: &Document, location: Origin) -> impl Iterator<Item = SourcePlace<'_>> {
    frames(document, location).filter_map(|frame| frame.place)
}

/// The innermost place that is not in a library, or else the innermost of all.
pub(crate) fn own_place(document: &Document, location: Origin) -> Option<SourcePlace<'_>> {
    places(document, location).find(|place| !place.is_in_library()).or_else(|| places(document, location).next())
}

/// The outermost name, a callee's before its caller's. `location` has no alias in it.
pub(crate) fn name_in(document: &Document, location: Attr) -> Option<&str> {
    attribute_frames(document, location).find_map(|frame| match frame.name? {
        Cow::Borrowed(name) if !name.is_empty() => Some(name),
        _ => None,
    })
}

fn frames(document: &Document, location: Origin) -> Box<dyn Iterator<Item = Frame<'_>> + '_> {
    match location {
        Origin::Attribute(attr) => Box::new(attribute_frames(document, attr)),
        Origin::Node(section, node) => Box::new(node_frames(document.body(section), node)),
    }
}

fn node_frames(section: BodyRef<'_>, first: u32) -> impl Iterator<Item = Frame<'_>> {
    let (interner, mut next) = (section.interner(), Some((first, "")));
    let frames = std::iter::from_fn(move || {
        let (node, relation) = next.take()?;
        let frame = section.document.language().metadata()?.frame(section, node)?;
        next = frame.caller.map(|caller| (caller, "inlined into "));
        // Line 0 marks code that belongs to no line. Files are few, so the interner can hold their names.
        let file = frame.file.filter(|_| frame.line > 0).map(|file| interner.text(interner.name(&file)));
        let place = file.map(|file| SourcePlace { file, line: frame.line, column: frame.column });
        Some(Frame { place, name: frame.name.map(Cow::Owned), relation })
    });
    frames.take(MAX_INLINED_CALLS).filter(|frame| frame.place.is_some() || frame.name.is_some())
}

fn attribute_frames<'a>(document: &'a Document, location: Attr) -> impl Iterator<Item = Frame<'a>> {
    let interner = document.interner();
    let mut pending: Vec<(Attr, Option<&'a str>, &'static str)> = vec![(location, None, "")];
    let parts = std::iter::from_fn(move || {
        let (attr, name, relation) = pending.pop()?;
        let named_only =
            |name: Option<&'a str>| name.map(|name| Frame { place: None, name: Some(name.into()), relation });
        let AttrData::Location(location) = interner.attr_data(attr) else { return Some(named_only(name)) };
        match *location {
            Location::Unknown => return Some(named_only(name)),
            Location::Named { name, child: None } => return Some(named_only(Some(interner.text(name)))),
            Location::File { file, line, column } => {
                return Some(Some(Frame {
                    place: Some(SourcePlace { file: interner.text(file), line, column }),
                    name: name.map(Cow::Borrowed),
                    relation,
                }));
            }
            Location::Named { name: own, child: Some(child) } => {
                pending.push((child, name.or(Some(interner.text(own))), relation));
            }
            Location::CallSite { callee, caller } => {
                pending.extend([(caller, None, "called from "), (callee, name, relation)])
            }
            Location::Fused { ref locations, .. } => {
                let parts = locations.iter().take(MAX_PARTS.saturating_sub(pending.len()).max(1)).enumerate().rev();
                pending.extend(parts.map(|(index, &part)| {
                    if index == 0 { (part, name, relation) } else { (part, None, "fused with ") }
                }));
            }
        }
        Some(None)
    });
    parts.take(MAX_PARTS).flatten()
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::fixture::{DEBUG_MODULE, llvm_with_cursor, show, show_all, with_cursor};

    const TEXT: &str = r##"
func.func @f(%a: i8 loc("m.py":1:7)) {
  %0 = arith.addi %a, %a : i8 loc(#inlined)
  %1 = arith.muli %a, %a : i8 loc("lib.py":4:20)
  %2 = arith.subi %a, %a : i8 loc(fused["m.py":2:1, #lib])
  %3 = arith.xori %a, %a : i8 loc("m.py":4:2)
  "t.op"() {note = "loc(\"no.py\":1:1)"} : () -> () // loc("no.py":1:1)
  return loc(unknown)
}
#lib = loc("lib.py":4:2)
#inlined = loc(callsite("twice"(#lib) at fused["m.py":9:1, "[x](command:y)":3:1]))
"##;

    fn before(needle: &str) -> (Document, u32) {
        with_cursor(&TEXT.replacen(needle, &format!("$0{needle}"), 1))
    }

    #[test]
    fn each_location_leads_to_its_innermost_place() {
        let (document, _) = before("func");
        let line = |location: WrittenLocation| {
            let place = location.places().next()?;
            Some(format!("{:.18} -> {}:{}\n", show(&document, location.span), place.file, place.line))
        };
        expect![[r#"
            1:21 loc("m.py":1: -> m.py:1
            2:31 loc(#inlined) -> lib.py:4
            3:31 loc("lib.py": -> lib.py:4
            4:31 loc(fused["m. -> m.py:2
            5:31 loc("m.py":4: -> m.py:4
            9:8 loc("lib.py":4 -> lib.py:4
            10:12 loc(callsite -> lib.py:4
        "#]]
        .assert_eq(&written_locations(&document).filter_map(line).collect::<String>());
    }

    #[test]
    fn hover_shows_the_call_stack() {
        let (document, offset) = before("#inlined");
        let address = |place: SourcePlace| place.file.ends_with(".py").then(|| format!("file:///{}", place.file));
        let markup = location_at(&document, offset).unwrap().describe(address).unwrap();
        expect![[r#"
            **Source location**
            `twice` at [`lib.py:4:2`](file:///lib.py)
            called from [`m.py:9:1`](file:///m.py)
            fused with `[x](command:y):3:1`"#]]
        .assert_eq(&markup.to_markdown(&|_| String::new()).replace("  \n", "\n"));
    }

    #[test]
    fn unknown_locations_strings_and_comments_are_silent() {
        for needle in ["unknown", "no.py\\", "no.py\":"] {
            let (document, offset) = before(needle);
            assert!(location_at(&document, offset).and_then(|location| location.describe(|_| None)).is_none());
            assert_eq!(same_source_line(&document, offset), None);
        }
    }

    #[test]
    fn operations_from_one_line_are_found_through_calls_and_fusion() {
        let (document, offset) = before("  %1");
        expect![[r#"
            2:3 %0 = arith.addi %a, %a : i8 loc(#inlined)
            3:3 %1 = arith.muli %a, %a : i8 loc("lib.py":4:20)
            4:3 %2 = arith.subi %a, %a : i8 loc(fused["m.py":2:1, #lib])
        "#]]
        .assert_eq(&show_all(&document, same_source_line(&document, offset).unwrap().1));
    }

    #[test]
    fn the_same_line_is_the_users_and_not_the_librarys() {
        let (document, offset) = with_cursor(
            r#"
"t.a"() : () -> () loc(callsite(#dense at "m.py":1:1))
"t.b"()$0 : () -> () loc(callsite(#dense at "m.py":2:1))
"t.c"() : () -> () loc("m.py":2:9)
#dense = loc("/env/site-packages/nn/dense.py":7:1)"#,
        );
        let (place, spans) = same_source_line(&document, offset).unwrap();
        assert_eq!((place.file, place.line), ("m.py", 2));
        assert_eq!(Vec::from_iter(spans.iter().map(|span| document.slice(*span)[1..4].to_owned())), ["t.b", "t.c"]);
    }

    #[test]
    fn a_library_is_known_by_its_folders() {
        let is_in_library = |file| SourcePlace { file, line: 1, column: 1 }.is_in_library();
        let libraries =
            [r"C:\Py\Lib\site-packages\a.py", "/usr/lib/python3.12/a.py", "jax/_src/a.py", "<frozen runpy>"];
        assert_eq!(libraries.map(is_in_library), [true; 4]);
        assert_eq!(
            ["/me/jax/model.py", "site-packages", "my/lib/python3.py", "<stdin>"].map(is_in_library),
            [false; 4]
        );
    }

    #[test]
    fn a_location_that_doubles_is_cut() {
        let doubling = (1..64).map(|n| format!("#l{n} = loc(callsite(#l{0} at #l{0}))\n", n - 1));
        let (document, offset) =
            with_cursor(&format!("#l0 = loc(\"a\":1:1)\n{}#top = loc($0#l63)", String::from_iter(doubling)));
        assert!(
            location_at(&document, offset).unwrap().describe(|_| None).unwrap().to_plain_text().ends_with("and more")
        );
    }

    #[test]
    fn a_dbg_attachment_shows_the_inlined_calls() {
        let (document, offset) = llvm_with_cursor(&DEBUG_MODULE.replacen("1, !dbg !21", "1, !d$0bg !21", 1));
        let text = location_at(&document, offset).unwrap().describe(|_| None).unwrap().to_plain_text();
        expect![[r#"
            Source location
            twice at /usr/include/twice.h:2:12
            inlined into area at /src/box.c:6:9
            !21 = !DILocation(line: 2, column: 12, scope: !5, inlinedAt: !20)"#]]
        .assert_eq(&text);
        let (place, spans) = same_source_line(&document, offset).unwrap();
        assert_eq!((place.file, place.line), ("/src/box.c", 6));
        assert_eq!(
            Vec::from_iter(spans.iter().map(|span| document.slice(*span)[..2].to_owned())),
            ["%3", "%4", "%5", "%6"]
        );
    }

    #[test]
    fn nodes_that_name_each_other_end() {
        let text =
            DEBUG_MODULE.replace("inlinedAt: !20", "inlinedAt: !21").replace("Block(scope: !4", "Block(scope: !6");
        let document = ir_analyzer_llvm::parse(&text);
        assert_eq!(
            written_locations(&document).map(|location| location.places().count()).max(),
            Some(MAX_INLINED_CALLS)
        );
    }
}
