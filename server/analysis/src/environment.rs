//! What the operations around some code say about how it computes: the mode of its floats, the width of an `index`, and
//! the order of bytes.

use ir_analyzer_dialects::{Signature, Traits};
use ir_analyzer_ir::BodyRef;
use ir_analyzer_syntax::{Attr, Interner};

use crate::BySignature;
use crate::attributes::{FunctionAttribute, flattened};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Environment {
    pub(crate) floats: FloatMode,
    pub(crate) index: IndexWidth,
    /// If a data layout states it.
    pub(crate) byte_order: Option<ByteOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// From the most that can be folded to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FloatMode {
    #[default]
    Ieee,
    /// A subnormal operand or result may be taken for zero.
    MayFlush,
    /// The rounding mode may be any, and exceptions may be watched.
    Strict,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum IndexWidth {
    /// No data layout gives one, so a fact must hold at both 32 and 64 bits.
    #[default]
    Portable,
    /// At most 64.
    Bits(u32),
    /// It is wider than our constants, unreadable, or not the same throughout the body.
    Unknown,
}

impl Environment {
    /// That of a whole section.
    pub(crate) fn of_section(section: BodyRef<'_>) -> Environment {
        let layout = section.data_layout().filter(|layout| !layout.is_default);
        let byte_order = layout.map(|layout| if layout.is_big_endian { ByteOrder::Big } else { ByteOrder::Little });
        Environment { byte_order, ..Environment::default() }
    }

    /// That of the regions of an operation that stands in this environment.
    pub(crate) fn inside(self, signature: &Signature, interner: &Interner) -> Environment {
        let mut floats = self.floats.max(FloatMode::of(signature, interner));
        if signature.has(Traits::FUNCTION)
            && FunctionAttribute::worst_of(signature, interner, false) >= FunctionAttribute::Unknown
        {
            floats = floats.max(FloatMode::MayFlush);
        }
        Environment { floats, index: IndexWidth::of(signature, interner).unwrap_or(self.index), ..self }
    }

    /// What the region operations within `body` say, taken together. Their regions have no environment of their own.
    pub(crate) fn stated_within(body: BodyRef<'_>) -> Environment {
        let owners = body.regions().filter(|&region| body.nested_body(region).is_none());
        let owners = owners.filter_map(|region| body[region].owner.expand());
        let mut known = BySignature::default();
        let stated =
            owners.map(|op| known.get(body, op, || Environment::default().inside(body.signature(op), body.interner())));
        stated.fold(Environment::default(), Environment::covering)
    }

    /// One that holds both here and in a part that states `part`.
    pub(crate) fn covering(self, part: Environment) -> Environment {
        let index = match (self.index, part.index) {
            (whole, IndexWidth::Portable) => whole,
            (whole, part) if whole == part => whole,
            (IndexWidth::Portable | IndexWidth::Bits(32 | 64), IndexWidth::Bits(32 | 64)) => IndexWidth::Portable,
            _ => IndexWidth::Unknown,
        };
        Environment { floats: self.floats.max(part.floats), index, ..self }
    }
}

impl FloatMode {
    /// Dialects have many names for these modes, so any attribute that speaks of one counts.
    pub fn of(signature: &Signature, interner: &Interner) -> FloatMode {
        let mode = |(name, value): (&str, Attr)| {
            let mentions = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
            let is_flushing_target = || mentions(&interner.print_attr(value), &["ftz", "daz"]);
            match name {
                // The fold itself obeys this one.
                "roundingmode" => FloatMode::Ieee,
                _ if mentions(name, &["strictfp", "strict_fp", "rounding", "fenv"]) => FloatMode::Strict,
                _ if mentions(name, &["denorm", "ftz", "daz", "flush"]) && !is_ieee(interner, value) => {
                    FloatMode::MayFlush
                }
                "targets" if is_flushing_target() => FloatMode::MayFlush,
                _ => FloatMode::Ieee,
            }
        };
        flattened(signature, interner).map(mode).max().unwrap_or_default()
    }
}

fn is_ieee(interner: &Interner, value: Attr) -> bool {
    let mut words = interner.keywords(value).peekable();
    words.peek().is_some() && words.all(|word| word == "ieee")
}

impl IndexWidth {
    /// Reads `#dlti.dl_entry<index, 32>` or `index = 32` in the operation's data layout.
    fn of(signature: &Signature, interner: &Interner) -> Option<IndexWidth> {
        let layout = interner.print_attr(signature.attribute(interner, "dlti.dl_spec")?);
        let mut words =
            layout.split(|c: char| !c.is_ascii_alphanumeric() && !"_.\"".contains(c)).filter(|it| !it.is_empty());
        if !words.any(|word| word == "index") {
            // The entry may be in the part that the printer left out.
            return layout.ends_with('…').then_some(IndexWidth::Unknown);
        }
        let bits = words.next().and_then(|word| word.parse().ok()).filter(|bits| (1..=64).contains(bits));
        Some(bits.map_or(IndexWidth::Unknown, IndexWidth::Bits))
    }

    /// The widths at which a fact must hold, the wider first. `None` if nothing may be computed.
    pub fn extremes(self) -> Option<[u32; 2]> {
        match self {
            IndexWidth::Portable => Some([64, 32]),
            IndexWidth::Bits(bits) => Some([bits; 2]),
            IndexWidth::Unknown => None,
        }
    }

    /// Whether it is 32 or 64, which are the widths that ranges are kept for.
    pub fn is_usual(self) -> bool {
        matches!(self, IndexWidth::Portable | IndexWidth::Bits(32 | 64))
    }

    /// Whether an `index` that is held at 64 bits as `value` certainly has that signed value, at an unusual width.
    pub fn holds(self, value: i64) -> bool {
        let bits = if let IndexWidth::Bits(bits) = self { bits } else { 8 };
        value << (64 - bits) >> (64 - bits) == value
    }
}
