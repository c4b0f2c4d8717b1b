//! All that one body contributes to the call graph.

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_ir::{BodyRef, Operation, Region, Resolution, Symbol};
use ir_analyzer_syntax::{Attr, Type};
use smallvec::SmallVec;

use super::globals::{self, GlobalUse};
use super::memory;
use crate::behavior::only_runs_callee;
use crate::flow::{Call, Returns};
use crate::fold::ConstantsInUse;
use crate::memory::HeapCall;
use crate::{Environment, Flow};

/// Holds no id of the body's own operations, so most edits leave it equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Links {
    /// For each call, the function that it certainly calls by its name.
    pub callees: SmallVec<[Option<Callee>; 1]>,
    /// For each other operation that certainly names one symbol, that symbol.
    pub taken: Vec<Symbol>,
    pub globals: Vec<GlobalUse>,
    pub doubtful_globals: Vec<Attr>,
    pub heap_calls: Vec<(u32, HeapCall)>,
    /// It has text that we could not read, or names an undefined symbol.
    pub may_mention_anything: bool,
    pub argument_count: Option<usize>,
    pub returns: Returns,
    pub has_assumptions: bool,
    pub range_nodes: Vec<u32>,
    pub stated_environment: Environment,
    pub constants_in_use: ConstantsInUse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Callee {
    pub symbol: Symbol,
    /// The call has just the arguments and results of the function, with their types.
    pub fits: bool,
    /// The call does nothing but run the function.
    pub is_plain: bool,
}

impl Links {
    pub fn of(body: BodyRef<'_>, flow: &Flow) -> Links {
        let others = body.symbol_users().iter().filter(|&&op| flow.call_index(op).is_none());
        let others = others.filter(|&&op| !body[op].is_implied);
        let mut doubtful_globals: Vec<Attr> =
            body.symbol_users().iter().flat_map(|&op| memory::doubtful_globals(body, op)).collect();
        doubtful_globals.sort_unstable();
        doubtful_globals.dedup();
        let callees: SmallVec<_> = flow.calls().iter().map(|call| callee_of(body, call)).collect();
        Links {
            heap_calls: memory::heap_calls(body, flow, &callees),
            callees,
            doubtful_globals,
            taken: others.filter_map(|&op| taken_by(body, op)).collect(),
            globals: globals::used_by(body),
            may_mention_anything: flow.may_mention_anything(),
            argument_count: body.entry_block(Region::ROOT).map(|entry| body.arguments(entry).len()),
            returns: flow.returns(),
            has_assumptions: flow.has_assumptions(),
            range_nodes: flow.range_nodes(),
            stated_environment: Environment::stated_within(body),
            constants_in_use: flow.constants_in_use(),
        }
    }
}

/// A table may mean one of its own symbols, and an operation that we do not know may look anywhere.
fn taken_by(body: BodyRef<'_>, op: Operation) -> Option<Symbol> {
    let signature = body.signature(op);
    match *signature.symbol_references {
        [only] if signature.is_described() && !signature.has(Traits::SYMBOL_TABLE | Traits::SYMBOL) => {
            named_by(body, op, only)
        }
        _ => None,
    }
}

/// What `reference` certainly means, if it accounts for one mention in the text. One that goes through an alias has none.
fn named_by(body: BodyRef<'_>, op: Operation, reference: Attr) -> Option<Symbol> {
    let Resolution::Found(symbol) = body.resolve(op, reference) else { return None };
    body.spells_symbol(op, body.document.body(symbol.body).symbol_name(symbol.op)?).then_some(symbol)
}

fn callee_of(body: BodyRef<'_>, call: &Call) -> Option<Callee> {
    let symbol = named_by(body, call.op, call.callee?)?;
    let function = body.document.body(symbol.body).signature(symbol.op).function.as_ref()?;
    let Signature { operand_types, result_types, .. } = body.signature(call.op);
    let first = call.arguments.get(0).and_then(|first| body.operands(call.op).index_of(first)).unwrap_or(0);
    let agree = |given: &[Type], wanted: &[Type]| {
        given.len() == wanted.len()
            && given.iter().zip(wanted).all(|(&a, &b)| a == b || !body.interner().types_differ(a, b))
    };
    let given = operand_types.get(first..first + call.arguments.len())?;
    let fits = !function.variadic && agree(given, &function.inputs) && agree(result_types, &function.results);
    Some(Callee { symbol, fits, is_plain: only_runs_callee(body.signature(call.op)) })
}
