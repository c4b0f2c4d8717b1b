//! Writes a new function for some of the instructions of another.

use ir_analyzer_ir::extraction::{Extraction, FunctionKind, NewFunction, Replacement};
use ir_analyzer_ir::spelling::Typed;
use ir_analyzer_ir::{BodyRef, Operation, Region, Value};
use ir_analyzer_syntax::{Namespace, Span, quote_llvm};

use super::whole_file;
use crate::Llvm;
use crate::lexer::{TokenKind, tokens};

/// The attributes that say what a function's instructions mean or run on. Others may speak of its arguments, or promise what a
/// part of it does not keep.
pub(crate) const KEPT_WORDS: [&str; 3] = ["convergent", "null_pointer_is_valid", "strictfp"];
const KEPT_STRINGS: [&str; 4] = ["denormal-fp-math", "denormal-fp-math-f32", "target-cpu", "target-features"];

/// Only an intrinsic may take or return these.
pub(crate) const INTERNAL_TYPES: [&str; 4] = ["label", "metadata", "token", "x86_amx"];

/// How the names start of the intrinsics that are valid only together with instructions that they do not depend on.
const BOUND_INTRINSICS: [&str; 2] = ["@llvm.call.preallocated.", "@llvm.experimental.deoptimize"];

impl Extraction for Llvm {
    fn function_kind<'a>(&self, body: BodyRef<'a>, region: Region) -> FunctionKind<'a> {
        FunctionKind { operation: "define", terminator: "ret", source: body.owner(), region, holder: None }
    }

    fn function_header(&self, function: NewFunction) -> Result<String, String> {
        let NewFunction { kind, name, body, inputs, results, handles_exceptions } = function;
        let (module, source) = kind.source.ok_or("it is in no function")?;
        let mut types = results.iter().chain(inputs).map(|(_, typed)| &typed.ty);
        if let Some(ty) = types.find(|ty| INTERNAL_TYPES.contains(&ty.as_str())) {
            return Err(format!("a function cannot take or return a `{ty}`"));
        }
        let result = match results {
            [] => "void",
            [(value, _)] if is_swift_error(body, *value) => {
                return Err("a function cannot return a `swifterror` address".to_owned());
            }
            [(_, only)] => &only.ty,
            _ => return Err("a function can return only one value".to_owned()),
        };
        let parameter = |(original, Typed { value, ty }): &(Value, Typed)| {
            format!("{ty} {}{value}", if is_swift_error(body, *original) { "swifterror " } else { "" })
        };
        let rest = module.signature(source).function.as_ref().filter(|ty| ty.variadic).map(|_| "...".to_owned());
        let parameters = Vec::from_iter(inputs.iter().map(parameter).chain(rest)).join(", ");
        let mut header = format!("define {result} {}({parameters})", body.document.spell_name(Namespace::Symbol, name));
        let personality = handles_exceptions.then(|| personality(module, source)).flatten();
        kept_attributes(module, source).into_iter().chain(personality).for_each(|it| header.extend([" ", &it]));
        Ok(header + " {")
    }

    fn opens_block(&self, body: BodyRef, op: Operation) -> bool {
        matches!(body.operation_name(op), "landingpad" | "catchpad" | "cleanuppad" | "catchswitch")
    }

    fn unbranched(&self, body: BodyRef, op: Operation) -> Option<Vec<Replacement>> {
        if body.operation_name(op) != "invoke" {
            return None;
        }
        let (start, mut targets) = (body.operation_span(op).start, body.successor_spans(op));
        let (normal, unwind) = (targets.next()?, targets.next()?);
        let before = Vec::from_iter(tokens(&body.document.slice(Span::new(start, normal.start))));
        let [.., last_of_call, _to, _label] = before[..] else { return None };
        Some(vec![(body.name_span(op), "call"), (Span::new(start + last_of_call.span.end, unwind.end), "")])
    }

    fn moved(&self, body: BodyRef, op: Operation) -> Result<Vec<Replacement>, String> {
        if body.operation_name(op) == "indirectbr" {
            return Err("an `indirectbr` on the way goes to blocks of the original function".to_owned());
        }
        let (span, mut replacements, mut must_be_tail) = (body.operation_span(op), Vec::new(), false);
        let text = body.document.slice(span);
        for token in tokens(&text) {
            let written = &text[token.span.range()];
            if written == "musttail" {
                // No return of the caller's own type follows it any more.
                replacements.push((token.span.plus(span.start), "tail"));
                must_be_tail = true;
            } else if must_be_tail && token.kind == TokenKind::Ellipsis {
                return Err("a `musttail` call hands on the variable arguments of the original function".to_owned());
            } else if BOUND_INTRINSICS.iter().any(|start| written.starts_with(start)) {
                return Err(format!("`{written}` is bound to the code after it"));
            }
        }
        Ok(replacements)
    }

    fn whole_file(&self, source: BodyRef, text: String) -> Result<String, String> {
        whole_file::complete(source, &text)
    }
}

/// Such an address may only be loaded from, stored to, and handed on with that attribute.
fn is_swift_error(body: BodyRef, value: Value) -> bool {
    if let Some(op) = body.defining_operation(value) {
        return body.signature(op).attribute(body.interner(), "swifterror").is_some();
    }
    let attributes = || {
        let ((module, function), interner) = (body.owner()?, body.interner());
        let place = body.arguments(body.entry_block(Region::ROOT)?).index_of(value)?;
        let all = interner.members(module.signature(function).attribute(interner, "arg_attrs")?)?;
        Some(interner.keywords(*all.get(place)?))
    };
    attributes().into_iter().flatten().any(|word| word == "swifterror")
}

/// With the collector, which some intrinsics need.
fn kept_attributes(module: BodyRef, function: Operation) -> Vec<String> {
    let (signature, interner) = (module.signature(function), module.interner());
    let quoted = |attr| interner.string(attr).map(|text| quote_llvm(text.as_bytes()));
    let written = |&entry: &_| match interner.members(entry) {
        Some(&[key, value]) if KEPT_STRINGS.contains(&interner.string(key)?) => {
            Some(format!("{}={}", quoted(key)?, quoted(value)?))
        }
        _ => interner.string(entry).filter(|word| KEPT_WORDS.contains(word)).map(str::to_owned),
    };
    let entries = signature.attribute(interner, "passthrough").and_then(|list| interner.members(list));
    let collector = signature.attribute(interner, "garbageCollector").and_then(quoted).map(|name| format!("gc {name}"));
    entries.unwrap_or_default().iter().filter_map(written).chain(collector).collect()
}

/// Only attachments and the brace follow that clause.
pub(crate) fn personality(module: BodyRef, function: Operation) -> Option<String> {
    let header = module.document.slice(module.header_span(function));
    let header = header.strip_suffix('{')?;
    let mut rest = tokens(header).skip_while(|token| &header[token.span.range()] != "personality");
    let first = rest.next()?;
    let last = rest.take_while(|token| token.kind != TokenKind::MetadataName).last()?;
    Some(header[first.span.union(last.span).range()].to_owned())
}
