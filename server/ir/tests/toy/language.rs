//! A language that is nothing like MLIR. Each line is `[name =] operation word...`, and a word that is a number is a literal.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use ir_analyzer_dialects::Form;
use ir_analyzer_ir::extraction::{Extraction, FunctionKind, NewFunction};
use ir_analyzer_ir::indentation::Indentation;
use ir_analyzer_ir::seam::*;
use ir_analyzer_ir::spelling::{KeyedList, ListOwner, Lists, Phrase, SpelledName, Spelling};
use ir_analyzer_ir::standalone::Standalone;
use ir_analyzer_ir::{BodyRef, Change, Code, Definition, Document, Language, Operation, Region, ValueData};
use ir_analyzer_syntax::{Mention, MentionKind, Name, Namespace, Part, Span, Type};
use ropey::Rope;

pub struct Toy;

impl Language for Toy {
    fn id(&self) -> &'static str {
        "toy"
    }

    fn project(&self) -> &'static str {
        "Toy"
    }

    fn reader(&self, _: &[&str]) -> Arc<dyn Reader> {
        Arc::new(Toy)
    }

    fn link(&self, LinkInput { context, chunks, job, .. }: LinkInput) -> BodyBuilder {
        let mut body = BodyBuilder::new(job, Census::default(), false);
        let (block, mut scope) = (body.add_block(Region::ROOT, None), HashMap::new());
        let result = |op, name: Name, mention| ValueData {
            name,
            ty: Type::I32,
            definition: Definition::Result(op),
            number: 0,
            mention,
        };
        for row in chunks.rows(0) {
            let segment = row.kind.segment().unwrap();
            let (uses, results): (Vec<_>, Vec<_>) = body.mentions(row).partition(|it| it.kind == MentionKind::OPERAND);
            let mut value_of = |word: &LocalMention| {
                if context.interner.text(word.name).parse::<i32>().is_err() {
                    return scope.get(&word.name).copied();
                }
                let literal = Segment {
                    shape: context.intern_shape(context.kind_named("toy.number"), Form::ByShape, &[]),
                    ..segment
                };
                let (op, ids) = (body.add_operation(block, row, literal), body.next_ids());
                body.mark_implied(op, word.place);
                let value = body.add_value(result(op, context.interner.name(""), None));
                body.seal(op, ids, literal, context.meaning(literal.shape), row.number());
                Some(value)
            };
            let values: Vec<_> = uses.iter().map(&mut value_of).collect();
            let (op, ids) = (body.add_operation(block, row, segment), body.next_ids());
            for (word, value) in uses.iter().zip(values) {
                body.add_use(op, word.place, value);
                if value.is_none() {
                    body.report(Finding::new(Code::UndefinedValue, Place::Mention(word.place), "what is this?"));
                }
            }
            scope.extend(results.iter().map(|it| (it.name, body.add_value(result(op, it.name, Some(it.place))))));
            body.seal(op, ids, segment, context.meaning(segment.shape), row.number());
        }
        body.close_region(Region::ROOT, job.interior.end, false);
        body
    }

    fn spelling(&self) -> &dyn Spelling {
        self
    }

    fn other_format(&self, _: &Document) -> Option<&'static str> {
        None
    }
}

impl Reader for Toy {
    fn after_edit(&self, _: &Rope, _: &Rope, _: Change) -> Option<Arc<dyn Reader>> {
        Some(Arc::new(Toy))
    }

    fn has_line_prefixes(&self) -> bool {
        false
    }

    fn without_prefixes<'t>(&self, lines: &'t str) -> Cow<'t, str> {
        lines.into()
    }

    fn parse(&self, context: &Context, input: &Input) -> Result<Vec<Chunk>, Halt> {
        let (stack, end) = (Stack::new(input.stack, input.is_guess), input.start);
        let (rows, mentions, parts, faults) = Default::default();
        read_chunks(Parser { context, text: input.text, end, stack, rows, mentions, parts, faults }, input)
    }

    fn record(&self, _: &Context, _: &Row, _: &str) -> Vec<Part> {
        Vec::new()
    }
}

struct Parser<'a> {
    context: &'a Context,
    text: &'a str,
    end: u32,
    stack: Stack<'a>,
    rows: Vec<Row>,
    mentions: Vec<Mention>,
    parts: Vec<Part>,
    faults: Vec<(u32, Fault)>,
}

impl<'a> StatementParser<'a> for Parser<'a> {
    fn statement(&mut self) -> bool {
        let Some(line) = self.text[self.gap().end as usize..].lines().next() else { return false };
        let span_of = |word: &str| {
            Span::new(0, word.len() as u32).plus((word.as_ptr().addr() - self.text.as_ptr().addr()) as u32)
        };
        let mention = |kind, word| Mention { kind, name: self.context.interner.name(word), span: span_of(word) };
        let (result, rest) = line.split_once('=').unwrap_or(("", line));
        let mut words = rest.split_whitespace();
        let (name, span) = (words.next().unwrap(), span_of(line.trim_end()));
        self.mentions.extend(result.split_whitespace().map(|word| mention(MentionKind::Result { count: 1 }, word)));
        self.mentions.extend(words.map(|word| mention(MentionKind::OPERAND, word)));
        let shape = self.context.intern_shape(self.context.kind_named(&format!("toy.{name}")), Form::ByShape, &[]);
        let segment = Segment { shape, location: None.into(), opens_region: false };
        let kind = RowKind::Operation { segment, name: span_of(name).minus(span.start) };
        self.rows.push(Row { kind, span, indent: Some(0), mentions_end: self.mentions.len() as u32 });
        self.end = span.end;
        true
    }

    fn gap(&self) -> Span {
        Span::new(self.end, (self.text.len() - self.text[self.end as usize..].trim_start().len()) as u32)
    }

    fn reach(&self) -> u32 {
        self.gap().end + 1
    }

    fn buffers(&mut self) -> StatementBuffers<'_, 'a> {
        let Parser { stack, rows, mentions, parts, faults, .. } = self;
        StatementBuffers { stack, rows, mentions, parts, faults }
    }
}

/// It can only be read.
impl Spelling for Toy {
    fn write(&self, phrase: Phrase) -> String {
        let Phrase::Name(_, bare) = phrase else { panic!("the core writes nothing but names") };
        bare.to_owned()
    }

    fn read_name(&self, _: Namespace, typed: &str) -> Result<String, &'static str> {
        Ok(typed.to_owned())
    }

    fn comment_sign(&self) -> &'static str {
        ";"
    }

    fn comments(&self, _: &str) -> Vec<Span> {
        Vec::new()
    }

    fn spelled_names(&self, _: &str, _: Namespace, _: &mut dyn FnMut(SpelledName)) {}

    fn lists(&self, _: BodyRef, _: ListOwner) -> Option<Lists> {
        None
    }

    fn extend_attribute(&self, _: BodyRef, _: Operation, _: KeyedList) -> Option<(Span, String)> {
        None
    }
}

impl Indentation for Toy {}

impl Standalone for Toy {}

impl Extraction for Toy {
    fn function_kind<'a>(&self, _: BodyRef<'a>, _: Region) -> FunctionKind<'a> {
        panic!("the core writes no function")
    }

    fn function_header(&self, _: NewFunction) -> Result<String, String> {
        Err("the toy language has no functions".to_owned())
    }

    fn whole_file(&self, _: BodyRef, text: String) -> Result<String, String> {
        Ok(text)
    }
}
