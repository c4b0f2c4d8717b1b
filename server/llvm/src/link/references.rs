//! The names that a module defines for all its functions: symbols, types, comdats and metadata.

use ir_analyzer_dialects::{Form, Signature};
use ir_analyzer_ir::seam::{BodyBuilder, Context, Finding, LinkInput, LocalMention, Place};
use ir_analyzer_ir::{BlockAddress, Body, Code, Operation, SectionKind};
use ir_analyzer_syntax::{AttrData, Interner, MentionKind, Name, Type};

use super::spelled;
use crate::intrinsics::is_called_as_declared;

/// Notes the mentions of one statement that are no operands, results or successors.
pub(super) struct References {
    pub op: Option<Operation>,
    /// The function in a `blockaddress`, which comes just before its block.
    last_symbol: Option<Name>,
}

impl References {
    pub fn of(op: Option<Operation>) -> References {
        References { op, last_symbol: None }
    }

    /// Returns false for a mention that is the statement's own business.
    #[inline]
    pub fn note(&mut self, input: &LinkInput, body: &mut BodyBuilder, mention: LocalMention) -> bool {
        let last_symbol = self.last_symbol.take();
        match mention.kind {
            MentionKind::Metadata { number } => body.side_tables_mut().metadata_uses.push((number, mention.place)),
            MentionKind::Symbol { .. } => {
                self.last_symbol = Some(mention.name);
                match self.op {
                    Some(op) => body.add_symbol_mention(op, mention),
                    None => body.side_tables_mut().loose_symbols.push((mention.name, mention.place)),
                }
            }
            MentionKind::Block if let Some(function) = last_symbol => {
                let address = BlockAddress { function, label: mention.name, place: mention.place };
                body.side_tables_mut().block_addresses.push(address);
            }
            MentionKind::TypeAlias { .. } => {
                if input.aliases.ordinal(mention).is_none() && input.job.setting.section == SectionKind::Plain {
                    let message = format!("the type `{}` is not defined", spelled(input, "%", mention.name));
                    body.report(Finding::new(Code::UndefinedSymbol, Place::Mention(mention.place), message));
                }
            }
            // LLVM takes an attribute group that is not defined for an empty one.
            MentionKind::AttributeAlias { .. } => {}
            _ => return false,
        }
        true
    }
}

pub(crate) fn check_references(context: &Context, body: &Body, module: &Body) -> Vec<Finding> {
    let interner = &context.interner;
    let undefined = |place, name: String| {
        Finding::new(Code::UndefinedSymbol, Place::Mention(place), format!("`{name}` is not defined"))
    };
    let in_operations = body.symbol_mentions().iter().filter(|&&(op, name, _)| {
        // An intrinsic may be called without a declaration.
        let is_excused = || {
            let signature = context.signature(body[op].shape);
            signature.form == Form::Broken
                || interner.text(name).starts_with("llvm.") && signature.attribute(interner, "callee").is_some()
        };
        module.root_symbol(name).is_none() && !is_excused()
    });
    let elsewhere =
        body.side_tables().loose_symbols.iter().copied().filter(|&(name, _)| module.root_symbol(name).is_none());
    let symbols = in_operations.map(|&(_, name, place)| (name, place)).chain(elsewhere);
    let nodes = body.side_tables().metadata_uses.iter().filter(|&&(number, _)| module.metadata_row(number).is_none());
    let symbols = symbols.map(|(name, place)| undefined(place, interner.print_symbol(name)));
    let nodes = nodes.map(|&(number, place)| undefined(place, format!("!{number}")));
    let calls = body.symbol_mentions().iter().filter(|&&(_, name, _)| is_called_as_declared(interner.text(name)));
    let misfits = calls.filter_map(|&(call, name, place)| {
        let declared = context.signature(module[module.root_symbol(name)?].shape);
        let fault = intrinsic_misfit(interner, context.signature(body[call].shape), name, declared)?;
        Some(Finding::new(
            Code::TypeMismatch,
            Place::Mention(place),
            format!("`{}` {fault}", interner.print_symbol(name)),
        ))
    });
    symbols.chain(nodes).chain(misfits).collect()
}

/// Any other function may be called with another type than it has, which only goes wrong when the call runs.
fn intrinsic_misfit(interner: &Interner, call: &Signature, name: Name, declared: &Signature) -> Option<String> {
    let is_callee = *interner.attr_data(call.attribute(interner, "callee")?) == AttrData::SymbolRef([name].into());
    let has_only_arguments = call.attribute(interner, "op_bundle_tags").is_none() && call.successor_operands.is_none();
    let is_plain = |ty: &Type| !interner.is_llvm_keyword_type(*ty, "metadata");
    let function = declared.function.as_deref().filter(|it| !it.variadic && it.inputs.iter().all(is_plain))?;
    if !is_callee || !has_only_arguments || !call.is_understood() {
        return None;
    }
    let compare = |verb: &str, wanted: &[Type], found: &[Type]| {
        let lists = interner.lists_differ(wanted, found).then(|| [wanted, found].map(|it| interner.brief_types(it)));
        lists.map(|[wanted, found]| format!("{verb} {wanted}, but this call has {found}"))
    };
    compare("takes", &function.inputs, &call.operand_types)
        .or_else(|| compare("returns", &function.results, &call.result_types))
}
