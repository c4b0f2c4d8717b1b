//! Links the top of a module: its symbols, and the index of its metadata. Each function's body becomes a job of its own.

use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::seam::{
    BodyBuilder, Census, Finding, LinkInput, LocalMention, Meaning, MentionPlace, Place, RowKind, RowRef, RowSpan,
    Rows, Segment, Setting,
};
use ir_analyzer_ir::{Block, Code, Operation, Region, SectionKind};
use ir_analyzer_syntax::{AttrData, MentionKind};

use super::references::References;
use super::{redefinition, spelled};
use crate::parse::is_loop;
use crate::resolve::resolve;

pub(super) fn link(input: LinkInput) -> BodyBuilder {
    let mut body = BodyBuilder::new(input.job, Census::default(), true);
    let block = body.add_block(Region::ROOT, None);
    let mut linker = ModuleLinker { input, body, block, alias_places: Vec::new(), is_among_strays: false };
    let (mut rows, end) = (input.chunks.rows(input.job.interior.start), input.job.interior.end);
    while let Some(row) = rows.next().filter(|row| row.number() < end) {
        if linker.starts_tool_output(row) {
            break;
        }
        linker.row(row, &mut rows);
    }
    linker.index_metadata();
    // An empty block has no place in the text.
    if linker.body.operations().is_empty() {
        linker.body.remove_entry_block();
    }
    linker.body.close_region(Region::ROOT, end, false);
    linker.body
}

struct ModuleLinker<'a> {
    input: LinkInput<'a>,
    body: BodyBuilder,
    block: Block,
    /// Where each alias is defined, by its ordinal.
    alias_places: Vec<MentionPlace>,
    /// Whether the last statement belonged in a function. One error does for a run of those.
    is_among_strays: bool,
}

impl<'a> ModuleLinker<'a> {
    #[inline]
    fn row(&mut self, row: RowRef<'a>, rows: &mut Rows<'a>) {
        if self.belongs_in_function(row) {
            return self.stray(row);
        }
        let follows_stray = std::mem::take(&mut self.is_among_strays);
        self.body.report_fault(&self.input, row);
        let mut mentions = self.body.mentions(row);
        match row.kind {
            RowKind::Operation { segment, .. } => return self.operation(row, segment, rows),
            RowKind::Alias(_) => mentions.next().into_iter().for_each(|name| self.alias(name)),
            RowKind::Metadata if row.starts_with_mention() => {
                if let Some(LocalMention { kind: MentionKind::Metadata { number }, place, .. }) = mentions.next() {
                    self.body.side_tables_mut().metadata.push((number, place.row));
                }
            }
            RowKind::Other => self.body.side_tables_mut().has_tally = true,
            RowKind::StrayBrace if !follows_stray => self.body.note_stray_brace(row),
            _ => {}
        }
        let mut references = References::of(None);
        mentions.for_each(|mention| _ = references.note(&self.input, &mut self.body, mention));
    }

    /// In a log, whatever else the tool printed follows the IR of a dump, up to the next header.
    #[inline]
    fn starts_tool_output(&self, row: RowRef) -> bool {
        let section = self.input.job.setting.section;
        match row.kind {
            _ if section == SectionKind::Plain => false,
            RowKind::ToolOutput | RowKind::LaterProgram => true,
            RowKind::Other => row.has_fault(),
            _ => self.belongs_in_function(row) || section == SectionKind::Preamble && row.has_fault(),
        }
    }

    fn belongs_in_function(&self, row: RowRef) -> bool {
        let context = self.input.context;
        match row.kind {
            RowKind::Operation { segment, .. } => {
                let kind = context.kind(context.shape(segment.shape).kind);
                !kind.has(Traits::SYMBOL) && context.interner.text(kind.name) != "llvm.module_property"
            }
            kind => matches!(kind, RowKind::Label(_)),
        }
    }

    /// What it names is not linked, so it garbles the module as text that the printer left out would.
    fn stray(&mut self, row: RowRef) {
        if std::mem::replace(&mut self.is_among_strays, true) {
            return;
        }
        let before = self.body.finding_count();
        self.body.report_fault(&self.input, row);
        if self.body.finding_count() == before {
            let place = Place::Row(self.body.local(row.number()));
            self.body.report(Finding::new(
                Code::Syntax,
                place,
                "this belongs in a function: put `define ... {` before it",
            ));
        }
        self.body.note_skipped_region();
    }

    fn alias(&mut self, name: LocalMention) {
        self.alias_places.push(name.place);
        let first =
            self.input.aliases.ordinal(name).and_then(|ordinal| self.alias_places.get(ordinal as usize).copied());
        let is_type = matches!(name.kind, MentionKind::TypeAlias { .. });
        let is_group =
            !is_type && self.input.context.interner.text(name.name).starts_with(|it: char| it.is_ascii_digit());
        // LLVM joins the attribute groups of one number.
        if let Some(first) = first.filter(|&first| first != name.place && !is_group) {
            let spelled = spelled(&self.input, if is_type { "%" } else { "$" }, name.name);
            self.body.report(redefinition(&spelled, Place::Mention(name.place), Place::Mention(first)));
        }
    }

    fn operation(&mut self, row: RowRef<'a>, segment: Segment, rows: &mut Rows<'a>) {
        let segment = Segment { shape: resolve(self.input.context, self.input.aliases, segment.shape), ..segment };
        let meaning = self.input.context.meaning(segment.shape);
        let (op, ids) = (self.body.add_operation(self.block, row, segment), self.body.next_ids());
        let mut references = References::of(Some(op));
        self.body.mentions(row).for_each(|mention| _ = references.note(&self.input, &mut self.body, mention));
        let last_row = if segment.opens_region { self.pass_over_body(op, row, segment, rows) } else { row.number() };
        self.body.seal(op, ids, segment, meaning, last_row);
        self.define_symbol(op, meaning);
        self.check_comdat(op, meaning);
    }

    /// Returns the number of the row that ends it.
    fn pass_over_body(&mut self, function: Operation, header: RowRef, segment: Segment, rows: &mut Rows) -> u32 {
        let region = self.body.add_region(function, None, header, false);
        let close = rows.skip_region();
        let end = close.map_or(self.input.chunks.row_count(), RowRef::number);
        let setting = Setting {
            owner: Some(segment.shape),
            depth: 1,
            lacks_closing_brace: close.is_none_or(|close| !close.kind.is_continuation())
                && !is_loop(self.input.context, segment.shape),
            ..self.input.job.setting
        };
        self.body.nest_body(region, RowSpan::new(header.number() + 1, end), setting);
        end
    }

    fn define_symbol(&mut self, op: Operation, meaning: &Meaning) {
        let Some(name) = meaning.symbol else { return };
        let Some(first) = self.body.root_symbol(name) else { return self.body.define_symbol(op, name) };
        // Any number of globals may have the empty name.
        if !self.input.context.interner.text(name).is_empty() {
            let [again, first] = [op, first].map(|op| self.body.symbol_place(op, name));
            self.body.report(redefinition(&spelled(&self.input, "@", name), again, first));
        }
    }

    fn check_comdat(&mut self, op: Operation, meaning: &Meaning) {
        let interner = &self.input.context.interner;
        if let Some(&AttrData::String(name)) =
            meaning.signature.attribute(interner, "comdat").map(|it| interner.attr_data(it))
            && self.input.aliases.resolver.attribute_alias(name).is_none()
            && self.input.job.setting.section == SectionKind::Plain
        {
            let name = spelled(&self.input, "$", name);
            let message = format!("the comdat `{name}` is not defined: add `{name} = comdat any`");
            self.body.report(Finding::new(Code::UndefinedSymbol, self.body.name_place(op), message));
        }
    }

    fn index_metadata(&mut self) {
        if self.body.side_tables().metadata.is_sorted_by(|a, b| a.0 < b.0) {
            return;
        }
        let (nodes, mut repeats) = (&mut self.body.side_tables_mut().metadata, Vec::new());
        nodes.sort_unstable();
        nodes.dedup_by(|again, first| {
            repeats.extend((again.0 == first.0).then_some((again.0, again.1, first.1)));
            again.0 == first.0
        });
        for (number, again, first) in repeats {
            self.body.report(redefinition(&format!("!{number}"), Place::Row(again), Place::Row(first)));
        }
    }
}
