//! What an editor can fold away: regions, blocks, sections, runs of comments, aliases or metadata, and long constants.
//!
//! A fold may end many chunks after it starts. So each chunk keeps only its *landmarks*, and one pass over those pairs them.

use ir_analyzer_ir::lines::line_start;
use ir_analyzer_ir::{ChunkRef, Document, PerChunk, Statement, StatementKind};
use ir_analyzer_syntax::{LONG_LITERAL_BYTES, PartKind, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub span: Span,
    /// Counted from 0. The first stays in view.
    pub first_line: u32,
    pub last_line: u32,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Section,
    Comments,
    Aliases,
    Metadata,
    /// The only kind that lies within one line.
    Constant,
}

#[derive(Default)]
pub struct FoldCache {
    chunks: PerChunk<Option<Landmarks>>,
    /// By the last call.
    bytes_read: u32,
}

/// What one chunk adds to the folds, in the order of the text. Places count from its start.
struct Landmarks {
    line_breaks: u32,
    list: Box<[Landmark]>,
}

#[derive(Clone, Copy, Default)]
struct Point {
    offset: u32,
    line: u32,
}

#[derive(Clone, Copy)]
enum Landmark {
    OpensRegion(Point),
    /// The region's text ends at `text_end`. If it lacks its `}`, its owner ends at `cut`.
    ClosesRegion {
        text_end: Point,
        cut: Point,
    },
    Label {
        start: Point,
        end: Point,
    },
    EndsOperation(Point),
    /// Its text ends at `text_end`, and the next starts at `cut`.
    EndsSection {
        text_end: Point,
        cut: Point,
    },
    /// Comments and aliases are joined with those on the next line, and metadata with the next if no code lies between.
    Whole {
        start: Point,
        end: Point,
        kind: FoldKind,
    },
}

impl FoldCache {
    /// In the order of the text. Of those that start on one line, only the longest is given.
    pub fn folds(&mut self, document: &Document) -> Vec<Fold> {
        let (mut pairing, mut line) = (Pairing::default(), 0);
        self.bytes_read = 0;
        for (chunk, kept) in self.chunks.follow(document) {
            let landmarks = kept.get_or_insert_with(|| {
                self.bytes_read += chunk.span.len();
                Reader::landmarks(document, chunk)
            });
            pairing.origin = Point { offset: chunk.span.start, line };
            landmarks.list.iter().for_each(|&landmark| pairing.add(landmark));
            line += landmarks.line_breaks;
        }
        pairing.finish(document)
    }
}

#[derive(Default)]
struct Pairing {
    /// Where the present chunk starts.
    origin: Point,
    /// All numbers below are places in here.
    folds: Vec<Fold>,
    /// Each open region, with the block that it lies in.
    regions: Vec<(usize, Option<usize>)>,
    block: Option<usize>,
    section: Option<usize>,
    last_comments: Option<usize>,
    last_aliases: Option<usize>,
    last_metadata: Option<usize>,
}

impl Pairing {
    fn add(&mut self, landmark: Landmark) {
        if !matches!(
            landmark,
            Landmark::Whole { kind: FoldKind::Metadata | FoldKind::Comments | FoldKind::Constant, .. }
        ) {
            self.last_metadata = None;
        }
        match landmark {
            Landmark::OpensRegion(start) => {
                let region = self.start(start, FoldKind::Code);
                self.regions.push((region, self.block.take()));
            }
            Landmark::ClosesRegion { text_end, cut } => self.close_region(text_end, cut),
            Landmark::Label { start, end } => {
                self.block = Some(self.start(start, FoldKind::Code));
                self.end(self.block, end);
            }
            Landmark::EndsOperation(end) => self.end(self.block, end),
            Landmark::EndsSection { text_end, cut } => {
                while !self.regions.is_empty() {
                    self.close_region(text_end, cut);
                }
                self.end(self.section, text_end);
                // The first section has no marker to stand for it, and so no fold.
                (self.section, self.block) = (Some(self.start(cut, FoldKind::Section)), None);
            }
            Landmark::Whole { start, end, kind } => {
                let last = match kind {
                    FoldKind::Comments => self.last_comments,
                    FoldKind::Aliases => self.last_aliases,
                    FoldKind::Metadata => self.last_metadata,
                    _ => None,
                };
                let is_adjacent = |last: usize| self.origin.line + start.line <= self.folds[last].last_line + 1;
                let joined = last.filter(|&last| kind == FoldKind::Metadata || is_adjacent(last));
                let fold = Some(joined.unwrap_or_else(|| self.start(start, kind)));
                self.end(fold, end);
                match kind {
                    FoldKind::Comments => self.last_comments = fold,
                    FoldKind::Aliases => self.last_aliases = fold,
                    FoldKind::Metadata => self.last_metadata = fold,
                    _ => {}
                }
            }
        }
    }

    fn close_region(&mut self, text_end: Point, cut: Point) {
        let Some((region, block)) = self.regions.pop() else { return };
        self.end(Some(region), text_end);
        self.block = block;
        self.end(block, cut);
    }

    fn start(&mut self, start: Point, kind: FoldKind) -> usize {
        let (span, line) = (Span::empty_at(self.origin.offset + start.offset), self.origin.line + start.line);
        self.folds.push(Fold { span, first_line: line, last_line: line, kind });
        self.folds.len() - 1
    }

    fn end(&mut self, fold: Option<usize>, end: Point) {
        if let Some(fold) = fold.map(|place| &mut self.folds[place]) {
            (fold.span.end, fold.last_line) = (self.origin.offset + end.offset, self.origin.line + end.line);
        }
    }

    fn finish(mut self, document: &Document) -> Vec<Fold> {
        let (whole, end) = (Reader::new(document, 0), document.text().len_bytes() as u32);
        self.origin = Point::default();
        self.add(Landmark::EndsSection { text_end: whole.text_end_before(end), cut: whole.point(end) });
        self.folds.retain(|fold| fold.first_line < fold.last_line || fold.kind == FoldKind::Constant);
        let rank = |fold: &Fold| (fold.span.end, fold.kind == FoldKind::Code);
        self.folds.dedup_by(|later, earlier| {
            let is_same_line = later.first_line == earlier.first_line;
            if is_same_line && rank(later) > rank(earlier) {
                *earlier = *later;
            }
            is_same_line
        });
        self.folds
    }
}

/// Finds the landmarks of the chunk that starts at `origin`.
struct Reader<'a> {
    document: &'a Document,
    origin: Point,
    /// Each with the offset that orders it.
    found: Vec<(u32, Landmark)>,
}

impl<'a> Reader<'a> {
    fn new(document: &'a Document, start: u32) -> Reader<'a> {
        let origin = Point { offset: start, line: document.text().byte_to_line(start as usize) as u32 };
        Reader { document, origin, found: Vec::new() }
    }

    fn landmarks(document: &Document, chunk: ChunkRef) -> Landmarks {
        let (mut reader, statements) = (Reader::new(document, chunk.span.start), Vec::from_iter(chunk.statements()));
        for (index, &statement) in statements.iter().enumerate() {
            reader.statement(statement, statements.get(index + 1));
        }
        // Nodes are most of a file's lines, so a run of them is one landmark.
        for run in statements.chunk_by(|a, b| a.kind == b.kind).filter(|run| run[0].kind == StatementKind::Metadata) {
            reader.whole(run[0].span.union(run[run.len() - 1].span), FoldKind::Metadata);
        }
        reader.literals_and_resources(chunk.span);
        let markers = statements.iter().filter(|statement| statement.kind == StatementKind::Marker);
        reader.comments(chunk.span, &Vec::from_iter(markers.map(|marker| marker.span.start)));
        reader.found.sort_by_key(|&(offset, _)| offset);
        let line_breaks = reader.point(chunk.span.end).line;
        Landmarks { line_breaks, list: reader.found.into_iter().map(|(_, landmark)| landmark).collect() }
    }

    fn statement(&mut self, Statement { span, kind, opens_region, .. }: Statement, next: Option<&Statement>) {
        let is_plain = kind == StatementKind::Operation && !opens_region;
        if (is_plain || kind == StatementKind::Alias)
            && span.len() >= LONG_LITERAL_BYTES
            && line_start(self.document, span.end) > span.start
        {
            self.whole(span, FoldKind::Code);
        }
        // The `}` stays in view, since `} else {` starts the next fold.
        let (text_end, start) = (|| self.text_end_before(span.start), || self.point(span.start));
        let at_start = match kind {
            StatementKind::Continuation | StatementKind::MissingBrace => {
                Some(Landmark::ClosesRegion { text_end: text_end(), cut: start() })
            }
            StatementKind::Marker => Some(Landmark::EndsSection { text_end: text_end(), cut: start() }),
            StatementKind::Label => Some(Landmark::Label { start: start(), end: self.point(span.end) }),
            StatementKind::Alias => {
                Some(Landmark::Whole { start: start(), end: self.point(span.end), kind: FoldKind::Aliases })
            }
            StatementKind::Operation | StatementKind::Metadata | StatementKind::Other => None,
        };
        self.found.extend(at_start.map(|landmark| (span.start, landmark)));
        let ends_operation = is_plain || kind == StatementKind::Continuation;
        if opens_region {
            self.found.push((span.end - 1, Landmark::OpensRegion(self.point(span.end - 1))));
        } else if ends_operation && next.is_none_or(|next| next.kind != StatementKind::Operation) {
            self.found.push((span.end, Landmark::EndsOperation(self.point(span.end))));
        }
    }

    fn literals_and_resources(&mut self, chunk: Span) {
        let document = self.document;
        for part in document.kept_parts(chunk).filter(|part| chunk.contains(part.span.start)) {
            let (span, last_line) = (part.span, || line_start(document, part.span.end));
            match part.kind {
                PartKind::LongLiteral if last_line() <= span.start => self.whole(span, FoldKind::Constant),
                // The line that closes it stays in view.
                PartKind::Resources if last_line() > span.start => self.lines(span.start, last_line(), FoldKind::Code),
                _ => {}
            }
        }
    }

    /// Only the start of each line is read. A line belongs to the chunk that has the line break before it.
    fn comments(&mut self, chunk: Span, markers: &[u32]) {
        let (text, sign) = (self.document.text(), self.document.spelling().comment_sign());
        let (mut run, mut start) = (None::<Span>, chunk.start);
        for line in text.byte_slice(chunk.range()).lines() {
            let end = start + line.len_bytes() as u32;
            let starts_line = start > chunk.start || start == 0;
            let first = line.chars().skip_while(|c| matches!(c, ' ' | '\t' | '\u{feff}'));
            let is_marker = || markers.get(markers.partition_point(|&it| it < start)).is_some_and(|&it| it < end);
            if starts_line && first.take(sign.len()).eq(sign.chars()) && !is_marker() {
                run = Some(Span::new(run.map_or(start, |it| it.start), end));
            } else if let Some(run) = run.take() {
                self.lines(run.start, run.end, FoldKind::Comments);
            }
            start = end;
        }
        if let Some(run) = run {
            self.lines(run.start, run.end, FoldKind::Comments);
        }
    }

    fn whole(&mut self, span: Span, kind: FoldKind) {
        self.found
            .push((span.start, Landmark::Whole { start: self.point(span.start), end: self.point(span.end), kind }));
    }

    /// Without the white space before `end`.
    fn lines(&mut self, start: u32, end: u32, kind: FoldKind) {
        self.found.push((start, Landmark::Whole { start: self.point(start), end: self.text_end_before(end), kind }));
    }

    fn point(&self, offset: u32) -> Point {
        let line = self.document.text().byte_to_line(offset as usize) as u32;
        Point { offset: offset - self.origin.offset, line: line - self.origin.line }
    }

    fn text_end_before(&self, offset: u32) -> Point {
        let before =
            self.document.text().bytes_at(offset as usize).reversed().take((offset - self.origin.offset) as usize);
        self.point(offset - before.take_while(u8::is_ascii_whitespace).count() as u32)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;
    use crate::fixture;

    fn show(text: &str) -> String {
        let show = |fold: &Fold| format!("{}-{} {:?}\n", fold.first_line + 1, fold.last_line + 1, fold.kind);
        FoldCache::default().folds(&ir_analyzer_mlir::parse(text)).iter().map(show).collect()
    }

    #[test]
    fn every_kind() {
        let text = format!(
            "// one
// two
#a = 1
#b = 2
func.func @f(%c: i1) {{
  scf.if %c {{
    %k = arith.constant dense<[{}1]> : tensor<101xi8>
  }} else {{
    %broken = arith.addi ,
  }}
  cf.br ^next
^next:
  return
}}
// -----
// alone
acme.thing {{
  acme.other
}}
{{-#
  dialect_resources: {{}}
#-}}
",
            "1, ".repeat(100)
        );
        expect![[r#"
            1-2 Comments
            3-4 Aliases
            5-13 Code
            6-7 Code
            7-7 Constant
            8-9 Code
            12-13 Code
            15-22 Section
            17-18 Code
            20-21 Code
        "#]]
        .assert_eq(&show(&text));
        assert_eq!(show(&text.replace('\n', "\r\n")), show(&text));
    }

    #[test]
    fn an_unclosed_region_folds_too() {
        assert_eq!(show("func.func @f() {\n  acme.a\n  acme.b\n"), "1-3 Code\n");
    }

    #[test]
    fn single_lines_do_not_fold() {
        assert_eq!(show("// one\n#a = 1\nfunc.func @f() { return }\n%k = arith.constant dense<1> : tensor<i8>\n"), "");
    }

    #[test]
    fn a_fold_may_cross_many_chunks() {
        let (aliases, lines) = ("#a = 1\n".repeat(600), "  acme.op\n".repeat(600));
        let text = format!("{aliases}func.func @f() {{\n^x:\n{lines}  acme.r {{\n{lines}  }}\n}}");
        assert_eq!(show(&text), "1-600 Aliases\n601-1804 Code\n602-1804 Code\n1203-1803 Code\n");
    }

    #[test]
    fn the_cache_agrees_with_a_fresh_start() {
        let unit = "// a\n// b\n#aN = 1\n#bN = 2\nfunc.func @fN() {\n  cf.br ^x\n^x:\n  acme.r {\n    acme.op\n  }\n  return\n}\n";
        let mut cache = FoldCache::default();
        fixture::after_random_edits(unit, |document| {
            assert_eq!(cache.folds(document), FoldCache::default().folds(&fixture::parsed_afresh(document)));
        });
    }

    #[test]
    fn an_edit_reads_only_what_was_parsed_again() {
        let (mut cache, [before, after]) =
            (FoldCache::default(), fixture::giant_function_and_edit(5000, "  acme.use %a\n"));
        cache.folds(&before);
        assert_eq!(cache.folds(&after)[0].last_line, 5002);
        assert_eq!(cache.bytes_read as usize, after.work().bytes_parsed);
    }

    #[test]
    fn all_metadata_is_one_fold() {
        let nodes =
            String::from_iter((0..2000).map(|n| format!("!{n} = !{{}}\n{}", if n % 3 == 0 { "\n" } else { "" })));
        let text = format!(
            "; one\n; two\ndefine void @f() {{\n  br label %x\nx:\n  fence seq_cst\n  ret void\n}}\n\n\
             attributes #0 = {{ cold }}\nattributes #1 = {{ hot }}\n\n!name = !{{!0}}\n\n{nodes}declare void @g()\n!9999 = !{{}}"
        );
        let show = |fold: &Fold| format!("{}-{} {:?}\n", fold.first_line + 1, fold.last_line + 1, fold.kind);
        expect![[r#"
            1-2 Comments
            3-7 Code
            5-7 Code
            10-11 Aliases
            13-2681 Metadata
        "#]]
        .assert_eq(&String::from_iter(FoldCache::default().folds(&ir_analyzer_llvm::parse(&text)).iter().map(show)));
    }
}
