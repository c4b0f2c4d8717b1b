//! All that one body contributes to the call graph.

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_ir::{BodyRef, Operation, Region, Resolution, Symbol};
use ir_analyzer_syntax::{Attr, AttrData, Name, Type};

use crate::Flow;
use crate::flow::{Call, Returns};

/// Holds no id of the body's own operations, so most edits leave it equal.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Links {
    /// For each call, the function that it certainly calls, with the right types.
    pub callees: Vec<Option<Symbol>>,
    /// The symbols that it mentions otherwise.
    pub taken: Vec<Symbol>,
    /// The names in references that we cannot resolve for certain.
    pub names: Vec<Name>,
    /// It has text that we could not read, or names an undefined symbol.
    pub may_mention_anything: bool,
    pub argument_count: Option<usize>,
    pub returns: Returns,
    pub has_assumptions: bool,
}

impl Links {
    pub fn of(body: BodyRef<'_>, flow: &Flow) -> Links {
        let mut links = Links {
            callees: flow.calls().iter().map(|call| callee_of(body, call)).collect(),
            may_mention_anything: flow.may_mention_anything(),
            argument_count: body.entry_block(Region::ROOT).map(|entry| body.arguments(entry).len()),
            returns: flow.returns(),
            has_assumptions: flow.has_assumptions(),
            ..Links::default()
        };
        for &op in body.symbol_users() {
            let signature = body.signature(op);
            let is_direct_call = flow.call_index(op).is_some_and(|index| links.callees[index].is_some());
            let holders = signature.attributes.iter().filter(|(_, value)| body.interner().attr_contents(*value).symbol);
            if !is_direct_call || signature.symbol_references.len() > 1 || holders.count() > 1 {
                signature.symbol_references.iter().for_each(|&reference| links.mention(body, op, reference));
            }
        }
        links
    }

    fn mention(&mut self, body: BodyRef<'_>, op: Operation, reference: Attr) {
        // A table may mean one of its own symbols, and an operation that we do not know may look anywhere.
        let signature = body.signature(op);
        let looks_outward =
            !signature.has(Traits::SYMBOL_TABLE) && signature.def.as_ref().is_some_and(|def| def.is_described);
        match (body.resolve(op, reference), body.interner().attr_data(reference)) {
            (Resolution::Found(symbol), _) if looks_outward => self.taken.push(symbol),
            (_, AttrData::SymbolRef(path)) => self.names.extend(path),
            _ => {}
        }
    }
}

fn callee_of(body: BodyRef<'_>, call: &Call) -> Option<Symbol> {
    let Resolution::Found(symbol) = body.resolve(call.op, call.callee?) else { return None };
    let function = body.document.body(symbol.body).signature(symbol.op).function.as_ref()?;
    let Signature { operand_types, result_types, .. } = body.signature(call.op);
    let first = call.arguments.get(0).and_then(|first| body.operands(call.op).index_of(first)).unwrap_or(0);
    let agree = |given: &[Type], wanted: &[Type]| {
        given.len() == wanted.len()
            && given.iter().zip(wanted).all(|(&a, &b)| a == b || !body.interner().types_differ(a, b))
    };
    let given = operand_types.get(first..first + call.arguments.len())?;
    (!function.variadic && agree(given, &function.inputs) && agree(result_types, &function.results)).then_some(symbol)
}
