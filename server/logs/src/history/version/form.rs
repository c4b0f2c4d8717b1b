//! What operations of one signature share, as hashes that can be compared between documents.

use std::rc::Rc;

use ir_analyzer_dialects::{Form as Syntax, Traits};
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Attr, AttrData, Interner, MentionKind, Namespace, PartKind, Span, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::hash;

/// What a conversion puts between a value and the users that still expect its old type.
const GLUE: &str = "builtin.unrealized_conversion_cast";
const PHI: &str = "phi";
/// A longer header holds a huge constant, and is not compared as text.
const MAX_TEXT_BYTES: u32 = 1 << 14;

#[derive(Clone, Debug, Default)]
pub(in crate::history) struct Form {
    pub name: String,
    pub name_hash: u64,
    pub attributes: u64,
    /// Each attribute's value alone, since a lowering may hand it on under another key.
    pub attribute_values: SmallVec<[u64; 2]>,
    pub result_count: usize,
    pub types: u64,
    /// The sizes and widths in its results' types, which most changes of type keep.
    pub sizes: u64,
    pub element_types: u64,
    pub is_constant: bool,
    pub is_terminator: bool,
    pub is_commutative: bool,
    /// Whether it only stands in for its operand, as a cast during a conversion or a `phi` with one entry does.
    pub is_glue: bool,
    /// Whether its attributes are known only as a part of its text.
    pub is_read_by_shape: bool,
}

impl Form {
    /// All that an operation is without its operands and regions.
    pub fn label(&self) -> u64 {
        hash((self.name_hash, self.attributes, self.types))
    }
}

#[derive(Clone, Copy)]
struct TypeHashes {
    whole: u64,
    sizes: u64,
    element: u64,
}

/// Prints each type and attribute of a document once.
#[derive(Default)]
pub(super) struct Forms {
    by_signature: FxHashMap<u32, Rc<Form>>,
    types: FxHashMap<Type, TypeHashes>,
    attributes: FxHashMap<Attr, u64>,
}

impl Forms {
    pub fn of_operation(&mut self, body: BodyRef, op: Operation) -> Rc<Form> {
        let key = body.signature_key(op);
        let shared = self.by_signature.get(&key).cloned().unwrap_or_else(|| {
            let form = Rc::new(self.describe(body, op));
            self.by_signature.insert(key, form.clone());
            form
        });
        if !shared.is_read_by_shape {
            return shared;
        }
        Rc::new(Form {
            attributes: hash(bare_text(body, op)),
            result_count: body.results(op).len(),
            ..(*shared).clone()
        })
    }

    pub fn of_phi(&mut self, interner: &Interner, ty: Type, entries: usize) -> Rc<Form> {
        Rc::new(Form { is_glue: entries == 1, ..self.outline(interner, PHI, &[ty]) })
    }

    pub fn attribute(&mut self, interner: &Interner, attr: Attr) -> u64 {
        *self.attributes.entry(attr).or_insert_with(|| hash(interner.print_attr(attr)))
    }

    fn describe(&mut self, body: BodyRef, op: Operation) -> Form {
        let (interner, signature, name) = (body.interner(), body.signature(op), body.operation_name(op));
        let mut form = self.outline(interner, name, &signature.result_types);
        // A dump of one function leaves out definitions that a dump of its module has.
        for &(key, value) in signature.attributes.iter().filter(|(_, value)| !interner.attr_contents(*value).unknown) {
            let printed = self.attribute(interner, value);
            form.attributes = form.attributes.wrapping_add(hash((interner.text(key), printed)));
            if !matches!(interner.attr_data(value), AttrData::Unit | AttrData::Bool(_)) {
                form.attribute_values.push(printed);
            }
        }
        Form {
            is_constant: signature.has(Traits::CONSTANT) || body[op].is_implied,
            is_terminator: signature.has(Traits::TERMINATOR),
            is_commutative: signature.has(Traits::COMMUTATIVE),
            is_glue: name == GLUE,
            is_read_by_shape: matches!(signature.form, Syntax::ByShape | Syntax::Broken),
            ..form
        }
    }

    fn outline(&mut self, interner: &Interner, name: &str, results: &[Type]) -> Form {
        let mut form =
            Form { name: name.to_owned(), name_hash: hash(name), result_count: results.len(), ..Form::default() };
        for &ty in results {
            let hashes = *self.types.entry(ty).or_insert_with(|| TypeHashes::of(interner, ty));
            form.types = hash((form.types, hashes.whole));
            form.sizes = hash((form.sizes, hashes.sizes));
            form.element_types = hash((form.element_types, hashes.element));
        }
        form
    }
}

impl TypeHashes {
    fn of(interner: &Interner, ty: Type) -> TypeHashes {
        let element = interner.element_type(ty);
        // An index is nearly always lowered to this.
        let printed = interner.print_type(if element == Type::INDEX { Type::I64 } else { element });
        let widths = printed.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<i64>().ok());
        let sizes: Vec<i64> = interner.shape(ty).unwrap_or_default().iter().copied().chain(widths).collect();
        TypeHashes { whole: hash(interner.print_type(ty)), sizes: hash(sizes), element: hash(printed) }
    }
}

/// The header of `op` without the names of values and blocks, locations and blanks, and with its aliases spelled out.
pub(in crate::history) fn bare_text(body: BodyRef, op: Operation) -> String {
    let (document, interner, aliases) = (body.document, body.interner(), body.section().aliases());
    let header = Span::new(body.name_span(op).end, body.header_span(op).end);
    if header.len() > MAX_TEXT_BYTES {
        return String::new();
    }
    let locations = document.kept_parts(header).filter(|part| matches!(part.kind, PartKind::Location(_)));
    let names = document.mentions_in(header).filter_map(|mention| {
        let meaning = match mention.kind {
            MentionKind::TypeAlias { .. } => interner.print_type(aliases.type_alias(mention.name)?),
            MentionKind::AttributeAlias { .. } => interner.print_attr(aliases.attribute_alias(mention.name)?),
            kind if kind.namespace() == Namespace::Symbol => return None,
            _ => String::new(),
        };
        Some((mention.span, meaning))
    });
    let mut replacements: Vec<(Span, String)> = locations.map(|part| (part.span, String::new())).chain(names).collect();
    replacements.sort_by_key(|(span, _)| span.start);
    let (mut text, mut copied) = (String::new(), header.start);
    for (span, replacement) in replacements {
        if copied <= span.start && span.end <= header.end {
            text += &document.slice(Span::new(copied, span.start));
            text += &replacement;
            copied = span.end;
        }
    }
    text += &document.slice(Span::new(copied, header.end));
    text.retain(|c| !c.is_whitespace());
    text
}
