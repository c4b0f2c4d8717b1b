//! Makes a function of the blocks in a loop's dump: its preheader, its own blocks and its exits.
//!
//! A value from outside becomes a parameter, and a block outside one that returns. Edges from outside into an exit are dropped,
//! which keeps each definition above its uses. Numbers become names, since the blocks are not printed in their order.

use std::fmt::Write;

use ir_analyzer_dialects::{Form, Traits};
use ir_analyzer_ir::standalone::{Detaching, Notes};
use ir_analyzer_ir::{Block, BodyRef, Operation, Region, Value};
use ir_analyzer_syntax::{Mention, MentionKind, Name, Span, Type, spell_llvm_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::replaced;
use super::{headers, type_at_use};
use crate::spelling::functions::{INTERNAL_TYPES, KEPT_WORDS, personality};

const EXITS: &str = "\n; Exit blocks";
/// It keeps a result of the loop alive, as the code after the loop would.
const USER: &str = "@used.after.loop";
const USUAL_EXCEPTION: &str = "{ ptr, i32 }";

pub(super) fn wrapped(subject: Detaching, body: BodyRef, notes: &mut Notes) -> Result<String, String> {
    let has = |name: &str| body.operations().find(|&op| body.operation_name(op) == name);
    if body.operations().any(|op| body.signature(op).form == Form::Broken) {
        return Err("some of the loop cannot be read".to_owned());
    }
    if ["catchswitch", "catchpad", "cleanuppad", "catchret", "cleanupret"].into_iter().find_map(has).is_some() {
        return Err("the loop's exception handlers are tied to blocks that the dump lacks".to_owned());
    }
    let mut wrapper = Wrapper::new(body).ok_or("the dump has no blocks")?;
    body.blocks().for_each(|block| wrapper.write_block(block, notes));
    if let Some((_, ty)) = wrapper.parameters.iter().find(|(_, ty)| INTERNAL_TYPES.contains(&ty.as_str())) {
        return Err(format!("the loop uses a `{ty}` from outside, which no function can take"));
    }
    // The printer of types ends a very long one in an ellipsis. LLVM's own writes only ASCII.
    if wrapper.parameters.iter().any(|(_, ty)| ty.ends_with('…')) {
        return Err("the type of a value from outside the loop is too long".to_owned());
    }
    let print = |ty: Type| body.interner().print_type(ty);
    let result = has("ret").and_then(|op| body.signature(op).operand_types.first().copied()).map(print);
    let exception = has("landingpad").and_then(|op| body.results(op).get(0)).map(|value| print(body[value].ty));
    wrapper.write_outside_blocks(result.as_deref(), exception.as_deref().unwrap_or(USUAL_EXCEPTION));

    let mut parameters = Vec::from_iter(wrapper.parameters.iter().map(|(name, ty)| format!("{ty} {name}")));
    parameters.extend(wrapper.text.contains("@llvm.va_start").then(|| "...".to_owned()));
    let handles_exceptions = ["landingpad", "invoke", "resume"].into_iter().find_map(has).is_some();
    let clauses: String = clauses(subject, handles_exceptions, notes).iter().map(|it| format!(" {it}")).collect();
    let (result, name) = (result.as_deref().unwrap_or("void"), subject.name.unwrap_or("@loop"));
    let user = if wrapper.has_users { format!("declare void {USER}(...)\n\n") } else { String::new() };
    notes.insert(
        "The dump has only a loop. Values from outside it are parameters, and blocks outside it return.".to_owned(),
    );
    Ok(format!("{user}define {result} {name}({}){clauses} {{{}}}", parameters.join(", "), wrapper.text))
}

/// Those of the function that say what its instructions mean or run on.
fn clauses(subject: Detaching, handles_exceptions: bool, notes: &mut Notes) -> Vec<String> {
    let commented = subject.elsewhere.first().and_then(|&function| headers::commented(function)).unwrap_or_default();
    let mut clauses = Vec::from_iter(commented.split(' ').filter(|word| KEPT_WORDS.contains(word)).map(str::to_owned));
    clauses.extend(headers::strings_elsewhere(subject, notes));
    if handles_exceptions {
        let known = subject.elsewhere.iter().find_map(|&(module, function)| personality(module, function));
        clauses.push(known.unwrap_or_else(|| "personality ptr @unknown.personality".to_owned()));
    }
    clauses
}

struct Wrapper<'a> {
    body: BodyRef<'a>,
    first: Block,
    has_preheader: bool,
    exits: FxHashSet<Block>,
    /// The block that defines each value.
    homes: FxHashMap<Name, Block>,
    labels: FxHashMap<Name, Block>,
    /// By where a use starts.
    types: FxHashMap<u32, Type>,
    /// All bare names, old and new.
    taken: FxHashSet<String>,
    spelled: FxHashMap<(Name, Role), String>,
    /// Each with its type.
    parameters: Vec<(String, String)>,
    /// The blocks that stand for those outside, and whether an exception leads to each.
    outside: Vec<(String, bool)>,
    has_users: bool,
    text: String,
}

/// What a name stands for in the new function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Value,
    Block,
    Parameter,
    OutsideBlock,
}

impl<'a> Wrapper<'a> {
    fn new(body: BodyRef<'a>) -> Option<Wrapper<'a>> {
        let (document, span, (section, owner)) = (body.document, body.span(), body.owner()?);
        let exits_start = document.slice(span).find(EXITS).map_or(span.end, |at| span.start + at as u32);
        let named_values = body.values().filter(|&value| body[value].mention.is_some());
        let names = document.mentions_in(span).map(|it| body.interner().text(it.name).to_owned());
        Some(Wrapper {
            body,
            first: body.entry_block(Region::ROOT)?,
            has_preheader: document.slice(section.header_span(owner)).starts_with(';'),
            exits: body.blocks().filter(|&block| body.block_span(block).start > exits_start).collect(),
            homes: named_values.map(|value| (body[value].name, body.defining_block(value))).collect(),
            labels: body.blocks().filter_map(|block| Some((body[block].name()?, block))).collect(),
            types: body.uses().map(|operand| (body.use_span(operand).start, type_at_use(body, operand))).collect(),
            taken: names.collect(),
            spelled: FxHashMap::default(),
            parameters: Vec::new(),
            outside: Vec::new(),
            has_users: false,
            text: String::new(),
        })
    }

    fn write_block(&mut self, block: Block, notes: &mut Notes) {
        let body = self.body;
        let label = match body[block].name() {
            Some(name) => self.name(name, Role::Block),
            None => self.fresh("preheader"),
        };
        let is_preheader = block == self.first && self.has_preheader;
        let entry = (block == self.first && !self.has_preheader).then(|| self.fresh("entry"));
        if let Some(entry) = &entry {
            _ = write!(self.text, "\n{}:\n  br label {label}\n", &entry[1..]);
        }
        _ = write!(self.text, "\n{}:\n", &label[1..]);
        for phi in body.arguments(block) {
            if is_preheader { self.take_as_parameter(phi) } else { self.write_phi(phi, entry.as_deref()) }
        }
        for op in body.operations_of(block).filter(|&op| !body[op].is_implied) {
            let signature = body.signature(op);
            if is_preheader && body.operation_name(op) == "landingpad" {
                body.results(op).for_each(|value| self.take_as_parameter(value));
            } else if self.marks_lifetime_of_parameter(op) {
                notes.insert("Left out: the lifetime markers of slots from outside the loop.".to_owned());
            } else if !signature.has(Traits::DEBUG_RECORD) {
                if self.exits.contains(&block) && body.successors(op).len() > 0 {
                    self.write_users(block);
                }
                let text = self.rewritten(body.operation_span(op), block);
                _ = writeln!(self.text, "  {text}");
            }
        }
    }

    /// `entry` is the block that leads to the loop, if the `phi` is in its header and there is no preheader.
    fn write_phi(&mut self, phi: Value, entry: Option<&str>) {
        let body = self.body;
        let arrivals = body.arrivals_of(phi);
        let Some((statement, first)) = body.statement_span(phi).zip(arrivals.first()) else { return };
        let mut entries = Vec::new();
        if let Some(entry) = entry {
            let initial = self.fresh(&format!("initial.{}", body.interner().text(body[phi].name)));
            self.parameters.push((initial.clone(), body.interner().print_type(body[phi].ty)));
            entries.push(format!("[ {initial}, {entry} ]"));
        }
        for arrival in arrivals {
            let Some((from, source)) = arrival.from.and_then(|from| Some((from, body[from].name()?))) else { continue };
            let value = body.mention_span(arrival.value_place);
            let source = self.name(source, Role::Block);
            entries.push(format!("[ {}, {source} ]", self.rewritten(value, from)));
        }
        let before_value = Span::new(statement.start, body.mention_span(first.value_place).start - 1);
        let head = self.rewritten(before_value, body.defining_block(phi));
        _ = writeln!(self.text, "  {} {}", head.trim_end_matches(['[', ' ']), entries.join(", "));
    }

    fn write_users(&mut self, exit: Block) {
        let body = self.body;
        let is_used =
            |phi: Value| body.uses_of(phi).iter().any(|&it| !body.signature(body.user(it)).has(Traits::DEBUG_RECORD));
        for phi in body.arguments(exit).filter(|&phi| !is_used(phi)) {
            let (ty, name) = (body.interner().print_type(body[phi].ty), self.name(body[phi].name, Role::Value));
            _ = writeln!(self.text, "  call void (...) {USER}({ty} {name})");
            self.has_users = true;
        }
    }

    fn write_outside_blocks(&mut self, result: Option<&str>, exception: &str) {
        let returned = result.map_or("void".to_owned(), |ty| format!("{ty} poison"));
        for (label, is_handler) in std::mem::take(&mut self.outside) {
            _ = write!(self.text, "\n{}:\n", &label[1..]);
            if is_handler {
                let name = self.fresh("exception");
                _ = writeln!(self.text, "  {name} = landingpad {exception} cleanup");
            }
            _ = writeln!(self.text, "  ret {returned}");
        }
    }

    /// LLVM wants an `alloca` there.
    fn marks_lifetime_of_parameter(&self, op: Operation) -> bool {
        let (body, def) = (self.body, self.body.signature(op).def.as_ref());
        let is_from_outside = |operand| body.used_value(operand).is_none_or(|it| self.is_later(it, body[op].block));
        def.is_some_and(|def| def.name.starts_with("llvm.intr.lifetime.")) && body.operands(op).any(is_from_outside)
    }

    fn is_later(&self, value: Value, user: Block) -> bool {
        let home = self.body.defining_block(value);
        home != user && self.exits.contains(&home)
    }

    /// The text of `span`, which is read at `block`, with the names of the new function.
    fn rewritten(&mut self, span: Span, block: Block) -> String {
        let document = self.body.document;
        let (text, mut edits) = (document.slice(span), Vec::new());
        for mention in document.mentions_in(span).filter(|mention| span.covers(mention.span)) {
            let place = mention.span.minus(span.start);
            let new = match mention.kind {
                MentionKind::Result { .. } => self.name(mention.name, Role::Value),
                MentionKind::Operand { .. } => self.operand(mention, block),
                MentionKind::Block => self.target(mention.name, block, &text[..place.start as usize]),
                _ => continue,
            };
            edits.push((place, new));
        }
        replaced(&text, edits)
    }

    /// An exit may also be the header of an outer loop. What it defines then reaches other blocks from outside.
    fn operand(&mut self, mention: Mention, user: Block) -> String {
        if self.homes.get(&mention.name).is_some_and(|home| *home == user || !self.exits.contains(home)) {
            return self.name(mention.name, Role::Value);
        }
        let is_new = !self.spelled.contains_key(&(mention.name, Role::Parameter));
        let name = self.name(mention.name, Role::Parameter);
        if is_new {
            // Only a callee has no type at its use.
            let ty = self.types.get(&mention.span.start).filter(|&&ty| ty != Type::UNKNOWN);
            self.parameters
                .push((name.clone(), ty.map_or("ptr".to_owned(), |&ty| self.body.interner().print_type(ty))));
        }
        name
    }

    /// The preheader is the entry of the new function, so nothing may lead back to it.
    fn target(&mut self, label: Name, from: Block, before: &str) -> String {
        let leads_back = |to: Block| to == self.first && self.exits.contains(&from);
        if self.labels.get(&label).is_some_and(|&to| !leads_back(to)) {
            return self.name(label, Role::Block);
        }
        let is_new = !self.spelled.contains_key(&(label, Role::OutsideBlock));
        let name = self.name(label, Role::OutsideBlock);
        self.outside.extend(is_new.then(|| (name.clone(), before.ends_with("unwind label "))));
        name
    }

    fn take_as_parameter(&mut self, value: Value) {
        let name = self.name(self.body[value].name, Role::Value);
        self.parameters.push((name, self.body.interner().print_type(self.body[value].ty)));
    }

    /// With its `%`.
    fn name(&mut self, old: Name, role: Role) -> String {
        if let Some(name) = self.spelled.get(&(old, role)) {
            return name.clone();
        }
        let bare = self.body.interner().text(old);
        let is_number = bare.bytes().all(|byte| byte.is_ascii_digit());
        let name = match role {
            Role::Parameter if self.homes.contains_key(&old) => self.fresh(&format!("earlier.{bare}")),
            Role::OutsideBlock if self.labels.contains_key(&old) => self.fresh(&format!("again.{bare}")),
            Role::Value | Role::Parameter if is_number => self.fresh(&format!("v{bare}")),
            Role::Block | Role::OutsideBlock if is_number => self.fresh(&format!("bb{bare}")),
            _ => spell_llvm_name("%", bare),
        };
        self.spelled.insert((old, role), name.clone());
        name
    }

    fn fresh(&mut self, wanted: &str) -> String {
        let mut bare = wanted.to_owned();
        for number in 1.. {
            if self.taken.insert(bare.clone()) {
                break;
            }
            bare = format!("{wanted}.{number}");
        }
        spell_llvm_name("%", &bare)
    }
}
