//! Describes an operation without its names and locations.
//!
//! Invariant: two operations with equal fingerprints, and the text where that is needed, apply the same function to the same values.

use ir_analyzer_dialects::{Form, Signature, Traits};
use ir_analyzer_ir::{BodyRef, Definition, Operation, Value};
use ir_analyzer_syntax::{PartKind, Span};

/// An operation that holds more is not compared, since each level of a deep nest would read all that lies below it.
const MAX_NESTED_OPERATIONS: usize = 64;
const MAX_COMPARED_BYTES: u32 = 16 * 1024;

/// It keeps its memory from one operation to the next.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    numbers: Vec<u32>,
    /// Whether a signature does not say all that the text does.
    pub needs_text: bool,
    /// Empty until it is added, since reading it is slow.
    text: String,
}

/// Starts the numbers of one operand.
enum Origin {
    Outside,
    Result,
    Argument,
    Implied,
}

impl Fingerprint {
    /// Becomes that of `op`, once each value from outside is `original` of itself. `None` if it cannot be compared.
    pub fn take(&mut self, body: BodyRef, op: Operation, original: impl Fn(Value) -> Value) -> Option<()> {
        self.numbers.clear();
        self.text.clear();
        if body.nested_operations(op).len() > MAX_NESTED_OPERATIONS {
            return None;
        }
        self.needs_text = false;
        for inner in body.with_nested(op) {
            let signature = body.signature(inner);
            self.needs_text |= !says_all(signature) && !body.document.spelling().conventions().inline_literals;
            self.numbers.extend([body.signature_key(inner), body.operands(inner).len() as u32]);
            let mut operands = body.operands(inner).map(|it| describe(body, op, body.used_value(it)?, &original));
            if is_commutative(signature) && body.operands(inner).len() == 2 {
                let (left, right) = (operands.next()??, operands.next()??);
                self.numbers.extend(left.min(right).into_iter().chain(left.max(right)));
            }
            for operand in operands {
                self.numbers.extend(operand?);
            }
            self.add_regions(body, inner)?;
        }
        Some(())
    }

    fn add_regions(&mut self, body: BodyRef, op: Operation) -> Option<()> {
        for region in body.regions_of(op) {
            let &[block] = body.blocks_of(region) else { return None };
            let (arguments, size) = (body.arguments(block), body.operations_within(block).len());
            self.numbers.extend([body[region].index, size as u32, arguments.len() as u32]);
            self.numbers.extend(arguments.map(|argument| body[argument].ty.as_u32()));
        }
        Some(())
    }

    pub fn add_text(&mut self, body: BodyRef, op: Operation) -> Option<()> {
        let whole = Span::new(body.name_span(op).start, body.operation_span(op).end);
        if whole.len() > MAX_COMPARED_BYTES {
            return None;
        }
        let locations = body.document.kept_parts(whole).filter(|part| matches!(part.kind, PartKind::Location(_)));
        let mut skipped: Vec<Span> = locations.map(|part| Span::new(part.previous_end, part.span.end)).collect();
        skipped.extend(body.document.spelling().debug_location(body, op));
        for inner in body.with_nested(op) {
            let blocks = body.regions_of(inner).flat_map(|region| body.entry_block(region));
            let defined = blocks.flat_map(|block| body.arguments(block)).chain(body.results(inner));
            skipped.extend(defined.map(|value| body.value_span(value)));
            skipped.extend(body.operands(inner).map(|operand| body.whole_use_span(operand)));
        }
        skipped.retain(|&span| whole.covers(span));
        skipped.sort_unstable();
        let mut start = whole.start;
        for span in skipped.into_iter().chain([Span::empty_at(whole.end)]) {
            self.text.push_str(&body.document.slice(Span::new(start, span.start.max(start))));
            start = start.max(span.end);
        }
        Some(())
    }
}

/// For two operations with equal fingerprints, in a language with inline literals: whether those and the rest of their text are
/// equal too. A signature does not hold a whole constant expression, or attached metadata. Reading text is slow, so it comes last.
pub(super) fn say_the_same(body: BodyRef, first: Operation, second: Operation) -> bool {
    let texts = |op: Operation| {
        let is_implied = |value| body.defining_operation(value).is_some_and(|it| body[it].is_implied);
        let literals = body.operands(op).filter(|&operand| body.used_value(operand).is_some_and(is_implied));
        let literals = Vec::from_iter(literals.map(|operand| body.document.slice(body.use_span(operand))));
        let mut rest = Fingerprint::default();
        rest.add_text(body, op).map(|()| (literals, rest.text))
    };
    texts(first).is_some_and(|text| Some(text) == texts(second))
}

/// A value that `root` defines inside itself goes by its place there.
fn describe(body: BodyRef, root: Operation, value: Value, original: impl Fn(Value) -> Value) -> Option<[u32; 4]> {
    if let Some(op) = body.defining_operation(value).filter(|&op| body[op].is_implied) {
        return Some([Origin::Implied as u32, body.signature_key(op), body[value].ty.as_u32(), 0]);
    }
    let outside = [Origin::Outside as u32, original(value).as_u32(), 0, 0];
    if body.nested_operations(root).is_empty() {
        return Some(outside);
    }
    let offset = |op: Operation| body.with_nested(root).index_of(op).map(|offset| offset as u32);
    Some(match body[value].definition {
        Definition::Result(op) => match offset(op) {
            Some(offset) => [Origin::Result as u32, offset, 0, body.results(op).index_of(value)? as u32],
            None => outside,
        },
        Definition::Argument(block) => {
            let (region, place) = (&body[body[block].region], body.arguments(block).index_of(value)?);
            let owner = region.owner.expand().and_then(offset);
            owner.map_or(outside, |offset| [Origin::Argument as u32, offset, region.index, place as u32])
        }
    })
}

fn is_commutative(signature: &Signature) -> bool {
    signature.has(Traits::COMMUTATIVE) && matches!(*signature.operand_types, [left, right] if left == right)
}

/// A format may read a word and drop it.
fn says_all(signature: &Signature) -> bool {
    let keeps_all = || signature.def.as_ref().is_some_and(|def| def.format().is_ok_and(|format| format.keeps_all));
    signature.form == Form::Generic || signature.form == Form::Custom && keeps_all()
}
