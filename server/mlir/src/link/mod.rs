//! Links the rows of one body by MLIR's rules: resolves names and aliases, and gives each operation its signature.
//!
//! The rows of nested bodies are skipped, and become jobs of their own.

mod aliases;
mod blocks;
mod logs;
mod operations;
mod regions;
mod symbols;
mod values;

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_ir::seam::{
    BodyBuilder, Census, Context, Finding, LinkInput, MentionPlace, NameTable, Place, RowKind, RowRef, RowSpan, Rows,
    Setting, Shape,
};
use ir_analyzer_ir::{Code, SectionKind, ValueData};
use rustc_hash::{FxHashMap, FxHashSet};

use blocks::OpenRegion;
use operations::OpenOperation;
use values::Values;

pub(crate) fn link(input: LinkInput) -> BodyBuilder {
    let run = |known_uses| {
        let mut linker = Linker::new(input, known_uses);
        linker.open_root();
        linker.run()
    };
    let linked = run(FxHashSet::default());
    if linked.values.mistaken.is_empty() {
        return linked.body;
    }
    // Some names that were taken for arguments turned out to be uses of values defined further down.
    run(linked.values.mistaken).body
}

pub(crate) fn link_fragment(input: LinkInput, visible: &[ValueData]) -> Option<BodyBuilder> {
    let mut linker = Linker::new(input, FxHashSet::default());
    linker.open_fragment(visible);
    let linked = linker.run();
    (!linked.values.rests_on_surroundings && linked.values.mistaken.is_empty()).then_some(linked.body)
}

struct Linker<'a> {
    input: LinkInput<'a>,
    context: &'a Context,
    setting: Setting,
    body: BodyBuilder,
    aliases_before: u32,
    regions: Vec<OpenRegion>,
    operations: Vec<OpenOperation>,
    values: Values,
    without_aliases: FxHashMap<Shape, Shape>,
}

impl<'a> Linker<'a> {
    fn new(input: LinkInput<'a>, known_uses: FxHashSet<MentionPlace>) -> Linker<'a> {
        let LinkInput { context, job, .. } = input;
        let owner = job.setting.owner.map(|shape| context.signature(shape));
        // Most of a symbol table's text lies in nested bodies, so that says nothing about its own size.
        let expected = match owner {
            Some(owner) if owner.has(Traits::FUNCTION) => {
                input.chunks.census(RowSpan::new(job.origin(), job.interior.end))
            }
            _ => Census::default(),
        };
        Linker {
            input,
            context,
            setting: job.setting,
            body: BodyBuilder::new(job, expected, owner.is_none_or(may_hold_graphs)),
            aliases_before: job.setting.aliases_before,
            regions: Vec::new(),
            operations: Vec::new(),
            values: Values::new(NameTable::new(expected.values as usize, context.interner.name_count()), known_uses),
            without_aliases: FxHashMap::default(),
        }
    }

    fn run(mut self) -> Linker<'a> {
        let (mut rows, end) = (self.input.chunks.rows(self.input.job.interior.start), self.input.job.interior.end);
        while let Some(row) = rows.next().filter(|row| row.number() < end) {
            self.row(row, &mut rows);
        }
        while !self.operations.is_empty() {
            self.abandon_operation(end);
        }
        self.close_region(end, self.setting.lacks_closing_brace);
        self.report_undefined_values();
        self
    }

    #[inline]
    fn row(&mut self, row: RowRef<'a>, rows: &mut Rows<'a>) {
        let is_outermost = self.setting.owner.is_none() && self.operations.is_empty();
        if is_outermost && self.setting.section != SectionKind::Plain && self.skip_tool_output(row, rows) {
            return;
        }
        self.body.report_fault(&self.input, row);
        match row.kind {
            RowKind::Operation { segment, .. } => self.operation(row, segment, rows),
            RowKind::Continuation { segment, .. } => self.continuation(row, segment, rows),
            RowKind::Abandon => self.abandon_operation(row.number()),
            RowKind::Label(shape) => self.label(row, shape),
            RowKind::Alias(_) => self.alias(row),
            RowKind::StrayBrace => self.body.note_stray_brace(row),
            RowKind::SkippedRegion => self.body.note_skipped_region(),
            RowKind::ToolOutput => self.report_output_without_ir(row),
            RowKind::SplitMarker
            | RowKind::DumpHeader { .. }
            | RowKind::Resources(_)
            | RowKind::Metadata
            | RowKind::LaterProgram
            | RowKind::Other => {}
        }
    }

    fn report(&mut self, code: Code, mention: MentionPlace, message: impl Into<String>) {
        self.body.report(Finding::new(code, Place::Mention(mention), message));
    }

    /// `name` is as the text spells it.
    fn report_redefinition(&mut self, name: &str, again: Place, first: Place) {
        let error = Finding::new(Code::Redefinition, again, format!("`{name}` is already defined"));
        self.body.report(error.with_note(first, "first defined here"));
    }
}

/// Whether the regions of an operation may be graph regions.
fn may_hold_graphs(signature: &Signature) -> bool {
    signature.has(Traits::GRAPH_REGIONS) || !signature.has(Traits::FUNCTION) && !signature.is_described()
}
