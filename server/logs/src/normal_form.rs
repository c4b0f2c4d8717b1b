//! A symbol's text without what the printer varies from dump to dump: names, aliases, comments and outer indentation.

use std::ops::Range;

use ir_analyzer_ir::Document;
use ir_analyzer_ir::lines::line_start;
use ir_analyzer_ir::log::{LogFormat, Piece, PieceKind, PrintedForm};
use ir_analyzer_syntax::Span;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Fingerprint;

/// A longer alias is named by a hash of its meaning, since aliases can double in size at each step.
const MAX_EXPANSION_BYTES: usize = 2048;

#[derive(Default)]
pub struct NormalForm {
    pub(crate) span: Span,
    /// It lacks the names, but for their sigils.
    pub(crate) code: String,
    pub(crate) names: Vec<LocalName>,
    /// For each line of the code, where it starts in the text.
    pub(crate) line_origins: Vec<u32>,
    /// The texts of all names, end to end.
    spellings: String,
    /// What was inside each location.
    locations: String,
    /// A dump of less than the module may leave out what its locations stand for.
    lacks_locations: bool,
    uses_aliases: bool,
    has_abridged_code: bool,
    has_abridged_locations: bool,
}

pub(crate) struct LocalName {
    /// Where in the code it belongs.
    pub place: u32,
    /// Where it ends in the text.
    pub end: u32,
    pub kind: PieceKind,
    spelling: Range<u32>,
}

/// A symbol inside the text, which is stood for by its name.
pub struct Hole<'a> {
    pub span: Span,
    pub name: &'a str,
}

/// By name, with the sigil.
#[derive(Default)]
pub struct Aliases(FxHashMap<String, NormalForm>);

impl Aliases {
    /// Those that `span` defines.
    pub fn in_document(document: &Document, span: Span) -> Aliases {
        let mut aliases = Aliases::default();
        let language = document.language();
        let Some(format) = language.log_format().filter(|_| language.expands_aliases()) else { return aliases };
        for definition in document.alias_definitions(span).filter(|it| span.contains(it.span.start)) {
            let (name, text) = (document.slice(definition.mention.span), document.slice(definition.span));
            aliases.define(format, &name, text.split_once('=').map_or("", |(_, value)| value.trim_start()));
        }
        aliases
    }

    /// `definitions` has the spans of their names and values in `text`.
    pub(crate) fn in_text(format: &dyn LogFormat, text: &str, definitions: &[(Span, Span)]) -> Aliases {
        let mut aliases = Aliases::default();
        definitions.iter().for_each(|(name, value)| aliases.define(format, &text[name.range()], &text[value.range()]));
        aliases
    }

    fn define(&mut self, format: &dyn LogFormat, name: &str, value: &str) {
        let mut form = NormalForm::of(format, value, Span::new(0, value.len() as u32), &[], self);
        let abridge = |part: &mut String| {
            let is_long = part.len() > MAX_EXPANSION_BYTES;
            if is_long {
                *part = format!("{}alias_{:016x}", &name[..1], xxh3_64(part.as_bytes()));
            }
            is_long
        };
        form.has_abridged_code |= abridge(&mut form.code);
        form.has_abridged_locations |= abridge(&mut form.locations);
        form.code = form.code.lines().map(str::trim_ascii_start).collect();
        self.0.insert(name.to_owned(), form);
    }
}

impl NormalForm {
    /// Of the symbol at `span` in `text`. `holes` are in order.
    pub(crate) fn of(format: &dyn LogFormat, text: &str, span: Span, holes: &[Hole], aliases: &Aliases) -> NormalForm {
        let before = &text.as_bytes()[..span.start as usize];
        let indent = before.len() - memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        Writer::new(&text[span.range()], span.start, indent, aliases).write(format, holes)
    }

    /// The same, for a text that has been parsed. It is empty if the language has no format for logs.
    pub fn in_document(document: &Document, span: Span, holes: &[Hole], aliases: &Aliases) -> NormalForm {
        let Some(format) = document.language().log_format() else { return NormalForm::default() };
        let indent = (span.start - line_start(document, span.start)) as usize;
        Writer::new(&document.slice(span), span.start, indent, aliases).write(format, holes)
    }

    pub fn fingerprint(&self, format: &dyn LogFormat) -> Fingerprint {
        let mut numbers: FxHashMap<(u8, &str), u32> = FxHashMap::default();
        let (mut numbered, mut references) = (Vec::with_capacity(4 * self.names.len()), 0);
        for name in &self.names {
            let next = numbers.len() as u32;
            numbered.extend(numbers.entry((name.sigil(), self.spelling(name))).or_insert(next).to_le_bytes());
            if matches!(name.kind, PieceKind::Reference { .. }) {
                references = xxh3_64_with_seed(self.spelling(name).as_bytes(), references);
            }
        }
        let (mut unqualified, mut copied) = (String::with_capacity(self.code.len()), 0);
        for qualifier in format.qualifiers(&self.code).into_iter().chain([Span::empty_at(self.code.len() as u32)]) {
            let mut lines = self.code[copied..qualifier.start as usize].split('\n');
            unqualified.extend(lines.next().into_iter().chain(lines.map(str::trim_ascii_start)));
            copied = qualifier.end as usize;
        }
        let numbers_hash = xxh3_64(&numbered);
        Fingerprint {
            code: xxh3_64_with_seed(self.code.as_bytes(), numbers_hash),
            unqualified_code: xxh3_64_with_seed(unqualified.as_bytes(), numbers_hash),
            uses_aliases: self.uses_aliases,
            locations: (!self.lacks_locations).then(|| xxh3_64(self.locations.as_bytes())),
            references,
            has_abridged_code: self.has_abridged_code,
            has_abridged_locations: self.has_abridged_locations,
            form: if self.code.starts_with('"') { PrintedForm::Generic } else { PrintedForm::Custom },
        }
    }

    /// The code, with each name as `spell` gives it by its place in the list.
    pub(crate) fn with_names<'s>(&'s self, spell: impl Fn(usize, &'s LocalName) -> [&'s str; 2]) -> String {
        let (mut out, mut written) = (String::new(), 0);
        for (index, name) in self.names.iter().enumerate() {
            out.push_str(&self.code[written..name.place as usize]);
            out.extend(spell(index, name));
            written = name.place as usize;
        }
        out + &self.code[written..] + "\n"
    }

    pub(crate) fn as_written(&self) -> String {
        self.with_names(|_, name| ["", self.spelling(name)])
    }

    /// Without its sigil.
    pub(crate) fn spelling(&self, name: &LocalName) -> &str {
        &self.spellings[name.spelling.start as usize..name.spelling.end as usize]
    }
}

impl LocalName {
    pub fn sigil(&self) -> u8 {
        match self.kind {
            PieceKind::Local { sigil, .. } | PieceKind::Reference { sigil } => sigil,
            _ => 0,
        }
    }
}

struct Writer<'a> {
    form: NormalForm,
    /// That of the symbol alone. The spans of pieces count from its start.
    text: &'a str,
    /// How much indentation each line loses.
    indent: usize,
    aliases: &'a Aliases,
    /// The blanks since the last code, or since the last line break. They count only if more code follows.
    gap: &'a str,
    has_new_line: bool,
}

impl<'a> Writer<'a> {
    fn new(text: &'a str, start: u32, indent: usize, aliases: &'a Aliases) -> Writer<'a> {
        let form = NormalForm { span: Span::new(0, text.len() as u32).plus(start), ..NormalForm::default() };
        Writer { form, text, indent, aliases, gap: "", has_new_line: true }
    }

    fn write(mut self, format: &dyn LogFormat, holes: &[Hole]) -> NormalForm {
        let (mut start, end, mut pieces) = (0, self.text.len() as u32, Vec::new());
        for hole in holes {
            let span = hole.span.minus(self.form.span.start);
            self.append(format, Span::new(start, span.start.clamp(start, end)), &mut pieces);
            self.code(hole.name, span.start);
            start = span.end.clamp(start, end);
        }
        self.append(format, Span::new(start, end), &mut pieces);
        self.form
    }

    fn append(&mut self, format: &dyn LogFormat, span: Span, pieces: &mut Vec<Piece>) {
        pieces.clear();
        format.pieces(self.text, span, pieces);
        let (mut copied, mut rest) = (span.start, &pieces[..]);
        while let [piece, others @ ..] = rest {
            let nested;
            (nested, rest) = others.split_at(others.iter().take_while(|it| it.span.start < piece.span.end).count());
            self.plain_text(Span::new(copied, piece.span.start.max(copied)));
            match piece.kind {
                PieceKind::Local { .. } | PieceKind::Reference { .. } => self.local_name(piece),
                PieceKind::Alias => self.alias(piece.span),
                PieceKind::Location { inside } => self.location(inside, nested),
                PieceKind::NumberedLocation => self.form.lacks_locations = true,
                PieceKind::OptionalPrefix => self.code("", piece.span.start),
                PieceKind::Comment => {}
            }
            copied = piece.span.end;
        }
        self.plain_text(Span::new(copied, span.end.max(copied)));
    }

    fn plain_text(&mut self, span: Span) {
        let (mut start, mut rest) = (span.start, &self.text[span.range()]);
        while !rest.is_empty() {
            let length = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            let line = &rest[..length.unwrap_or(rest.len())];
            let indented = line.trim_ascii_start();
            let code = indented.trim_ascii_end();
            self.gap = &line[..line.len() - indented.len()];
            if !code.is_empty() {
                self.code(code, start + self.gap.len() as u32);
                self.gap = &indented[code.len()..];
            }
            let Some(length) = length else { return };
            (self.gap, self.has_new_line) = ("", true);
            (start, rest) = (start + length as u32 + 1, &rest[length + 1..]);
        }
    }

    /// `start` is where `code` stands in the text.
    fn code(&mut self, code: &str, start: u32) {
        let form = &mut self.form;
        if !std::mem::take(&mut self.has_new_line) {
            form.code.push_str(self.gap);
        } else {
            if !form.line_origins.is_empty() {
                form.code.push('\n');
            }
            form.code.push_str(self.gap.get(self.indent..).unwrap_or_default());
            form.line_origins.push(form.span.start + start);
        }
        form.code.push_str(code);
        self.gap = "";
    }

    fn local_name(&mut self, piece: &Piece) {
        self.code("", piece.span.start);
        let form = &mut self.form;
        let start = form.spellings.len() as u32;
        form.spellings.push_str(&self.text[piece.span.range()]);
        form.names.push(LocalName {
            place: form.code.len() as u32,
            end: form.span.start + piece.span.end,
            kind: piece.kind,
            spelling: start..form.spellings.len() as u32,
        });
    }

    fn alias(&mut self, span: Span) {
        let written = &self.text[span.range()];
        let Some(alias) = self.aliases.0.get(written) else { return self.code(written, span.start) };
        self.code(&alias.code, span.start);
        self.form.uses_aliases = true;
        self.form.has_abridged_code |= alias.has_abridged_code;
        self.take_locations(alias);
    }

    /// A location is the same whether it is written out or comes from an alias.
    fn location(&mut self, inside: Span, aliases: &[Piece]) {
        self.gap = "";
        let mut copied = inside.start as usize;
        for piece in aliases.iter().filter(|piece| inside.covers(piece.span)) {
            let name = &self.text[piece.span.range()];
            let Some(alias) = self.aliases.0.get(name) else {
                self.form.lacks_locations |= name.starts_with("#loc");
                continue;
            };
            self.form.locations.extend([&self.text[copied..piece.span.start as usize], &alias.code]);
            self.form.has_abridged_locations |= alias.has_abridged_code;
            self.take_locations(alias);
            copied = piece.span.end as usize;
        }
        self.form.locations += &self.text[copied..inside.end as usize];
    }

    fn take_locations(&mut self, alias: &NormalForm) {
        self.form.locations.push_str(&alias.locations);
        self.form.lacks_locations |= alias.lacks_locations;
        self.form.has_abridged_locations |= alias.has_abridged_locations;
    }
}
