//! `ir-analyzer facts`: all that is known about a file, as JSON.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use ir_analyzer_analysis::assumptions::Set;
use ir_analyzer_analysis::bits::Bits;
use ir_analyzer_analysis::live_range::LiveRanges;
use ir_analyzer_analysis::slice::{Direction, Mode, Root, SliceOptions, slice};
use ir_analyzer_analysis::{Constant, Dataflow};
use ir_analyzer_dialects::{Effects, Form, Promises, Traits};
use ir_analyzer_ide::diagnostics;
use ir_analyzer_ide::provenance::{value_label, value_source};
use ir_analyzer_ir::{BodyRef, Operation, Value};
use ir_analyzer_syntax::{Namespace, Span, Type};
use serde::Serialize;

use super::project::Project;
use super::report::{FilePart, Record};
use crate::source::{self, SourceRecord};

const EXAMPLES: &str = "\
Examples:
  ir-analyzer facts a.mlir | jq '.values[] | select(.live | not)'   the dead values";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct FactsArguments {
    /// `-` is standard input
    file: PathBuf,
    /// Add the use-def slices of every value
    #[arg(long)]
    slices: bool,
}

type Position = [usize; 2];

#[derive(Serialize)]
struct Facts<'a> {
    diagnostics: Vec<Record<'a>>,
    operations: Vec<OperationFacts<'a>>,
    values: Vec<ValueFacts<'a>>,
    functions: Vec<FunctionFacts>,
}

#[derive(Serialize)]
struct FunctionFacts {
    name: String,
    assumptions: Set,
    inferred: BehaviorFacts,
}

/// What a function's attributes and its body say together.
#[derive(Serialize)]
struct BehaviorFacts {
    reads: bool,
    writes: bool,
    nounwind: bool,
    willreturn: bool,
    norecurse: bool,
    nofree: bool,
    nosync: bool,
}

/// What only the values of LLVM IR have.
#[derive(Serialize)]
struct NameFacts {
    function: Option<String>,
    name: String,
    debug_uses: Vec<Position>,
}

#[derive(Serialize)]
struct OperationFacts<'a> {
    at: Position,
    name: &'a str,
    reachable: bool,
    effects: EffectFacts,
    #[serde(skip_serializing_if = "Option::is_none")]
    assumptions: Option<Set>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum EffectFacts {
    Unknown,
    #[serde(untagged)]
    Known(Vec<&'static str>),
}

const EFFECT_WORDS: [(Effects, &str); 5] = [
    (Effects::READ, "read"),
    (Effects::WRITE, "write"),
    (Effects::ALLOCATE, "allocate"),
    (Effects::FREE, "free"),
    (Effects::NESTED, "nested"),
];

#[derive(Serialize)]
struct ValueFacts<'a> {
    at: Position,
    index: u32,
    #[serde(flatten)]
    names: Option<NameFacts>,
    r#type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<SourceRecord<'a>>,
    uses: Vec<Position>,
    reachable: bool,
    live: bool,
    live_in: Vec<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bits: Option<String>,
    /// Signed and inclusive. As text, since many readers of JSON round large numbers.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known_zero: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    known_one: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    demanded: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forward: Option<Vec<Position>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    backward: Option<Vec<Position>>,
}

pub fn run(options: &FactsArguments, project: &Project) -> anyhow::Result<ExitCode> {
    let parsed = project.parse(&options.file)?;
    let (dataflow, document, name) = (parsed.dataflow(), parsed.document, source::name(&options.file));
    let found = parsed.settings.grade(diagnostics::all(&dataflow));
    let whole = FilePart { name: &name, document: &document, lines_before: 0 };
    let diagnostics = found.iter().map(|diagnostic| Record::new(whole, diagnostic)).collect();
    let is_llvm = document.language().id() == "llvm";
    let mut all = Facts { diagnostics, operations: Vec::new(), values: Vec::new(), functions: Vec::new() };
    for body in document.bodies() {
        let (ranges, function) = (LiveRanges::new(body), function_name(body));
        let written = body.operations().filter(|&op| !body[op].is_implied);
        all.operations.extend(written.map(|op| operation_facts(body, &dataflow, op)));
        for value in body.values().filter(|&value| body.defining_operation(value).is_none_or(|op| !body[op].is_implied))
        {
            let names = is_llvm.then(|| name_facts(body, function.clone(), value));
            all.values.push(ValueFacts { names, ..value_facts(body, &dataflow, &ranges, value, options.slices) });
        }
        if let Some(name) = function {
            let inferred = behavior_facts(dataflow.behaviors().of(body.id));
            all.functions.push(FunctionFacts { name, assumptions: dataflow.assumptions().of_body(body), inferred });
        }
    }
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &all).map_err(io::Error::from)?;
    writeln!(out)?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn behavior_facts(promises: Promises) -> BehaviorFacts {
    BehaviorFacts {
        reads: !promises.contains(Promises::NO_READ),
        writes: !promises.contains(Promises::NO_WRITE),
        nounwind: promises.contains(Promises::NO_UNWIND),
        willreturn: promises.contains(Promises::WILL_RETURN),
        norecurse: promises.contains(Promises::NO_RECURSE),
        nofree: promises.contains(Promises::NO_FREE),
        nosync: promises.contains(Promises::NO_SYNC),
    }
}

fn function_name(body: BodyRef) -> Option<String> {
    let (outer, op) = body.owner().filter(|&(outer, op)| outer.signature(op).has(Traits::FUNCTION))?;
    Some(body.document.spell_name(Namespace::Symbol, body.interner().text(outer.symbol_name(op)?)))
}

fn name_facts(body: BodyRef, function: Option<String>, value: Value) -> NameFacts {
    let in_records = body.uses_of(value).iter().filter(|&&it| body.signature(body.user(it)).has(Traits::DEBUG_RECORD));
    let debug_uses = in_records.map(|&operand| source::position(body.document, body.use_span(operand).start)).collect();
    NameFacts { function, name: body.value_name(value), debug_uses }
}

fn operation_facts<'a>(body: BodyRef<'a>, dataflow: &Dataflow, op: Operation) -> OperationFacts<'a> {
    let at = source::position(body.document, body.name_span(op).start);
    let reachable = dataflow.body(body.id).is_reachable(body[op].block);
    let assumptions = dataflow.assumptions().of(dataflow, body, op).map(|held| &held.written | &held.inherited);
    OperationFacts { at, name: body.operation_name(op), reachable, effects: effect_facts(body, op), assumptions }
}

/// The catalog gives calls and definitions unknown effects so that they stay, but we know what running one does.
fn effect_facts(body: BodyRef, op: Operation) -> EffectFacts {
    let signature = body.signature(op);
    let Some(def) = signature.def.as_deref().filter(|_| signature.form != Form::Broken) else {
        return EffectFacts::Unknown;
    };
    let is_definition = signature.has(Traits::FUNCTION | Traits::SYMBOL | Traits::SYMBOL_TABLE)
        && signature.operand_types.is_empty()
        && signature.result_types.is_empty();
    let mut effects = signature.effects;
    if signature.has(Traits::INNER_SYMBOL) && !def.effects.contains(Effects::UNKNOWN) {
        // Others may read or force it by its name.
        effects = (effects - Effects::UNKNOWN) | Effects::READ | Effects::WRITE;
    }
    if effects.contains(Effects::UNKNOWN) && def.call.is_none() {
        if !is_definition {
            return EffectFacts::Unknown;
        }
        effects = if signature.has(Traits::FUNCTION) { Effects::empty() } else { Effects::NESTED };
    }
    if body.regions_of(op).next().is_none() {
        effects -= Effects::NESTED;
    }
    let stated = EFFECT_WORDS.iter().filter(|(effect, _)| effects.contains(*effect)).map(|&(_, word)| word);
    EffectFacts::Known(stated.chain(def.call.as_ref().map(|_| "call")).collect())
}

fn value_facts<'a>(
    body: BodyRef<'a>,
    dataflow: &Dataflow,
    ranges: &LiveRanges,
    value: Value,
    with_slices: bool,
) -> ValueFacts<'a> {
    let (document, facts, ty) = (body.document, dataflow.body(body.id), body[value].ty);
    let start = |span: Span| source::position(document, span.start);
    let members = |direction: Direction| {
        let options = SliceOptions {
            direction,
            mode: Mode::UseDef,
            include_root: direction == Direction::Backward,
            ..SliceOptions::default()
        };
        let members = slice(dataflow, Root::Value(body.id, value), &options);
        members.into_iter().map(|member| start(member.name_span(document))).collect()
    };
    let (bits, hex) = (facts.analysis::<Bits>(body).of(value), |mask: u128| format!("{mask:#x}"));
    ValueFacts {
        at: start(body.value_span(value)),
        index: body[value].number,
        names: None,
        r#type: (ty != Type::UNKNOWN).then(|| body.interner().print_type(ty)),
        label: value_label(body, value),
        source: value_source(body, value).map(SourceRecord::from),
        uses: body.uses_of(value).iter().map(|&operand| start(body.use_span(operand))).collect(),
        reachable: facts.is_reachable(body.defining_block(value)),
        live: facts.is_live(value),
        live_in: ranges.of(value).live_in.into_iter().filter_map(|block| body.label_span(block)).map(start).collect(),
        bits: facts.constant_with_bits(body, value).and_then(Constant::bits_hex),
        range: facts.range(value).map(|bounds| [bounds.signed.0.to_string(), bounds.signed.1.to_string()]),
        known_zero: bits.map(|bits| bits.known.zero).filter(|&mask| mask != 0).map(hex),
        known_one: bits.map(|bits| bits.known.one).filter(|&mask| mask != 0).map(hex),
        demanded: bits.and_then(|bits| bits.demanded).map(hex),
        forward: with_slices.then(|| members(Direction::Forward)),
        backward: with_slices.then(|| members(Direction::Backward)),
    }
}
