//! The attributes that change what an operation computes, read once for each signature.

use ir_analyzer_dialects::{Computation, Signature};
use ir_analyzer_syntax::{Interner, Signedness, Type, TypeData};

use crate::constant::{Constant, Rounding, Scalar};
use crate::predicate::Predicate;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Modifiers {
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    pub exact: bool,
    pub disjoint: bool,
    pub non_negative: bool,
    pub same_sign: bool,
    /// An attribute says whether zero, or the least integer, gives poison.
    pub may_poison_one_input: bool,
    pub no_nans: bool,
    pub no_infinities: bool,
    /// The element type is unsigned or boolean, for dialects in which the type decides.
    pub unsigned_operands: bool,
    pub unsigned_result: bool,
    pub float_operands: bool,
    pub rounding: Rounding,
    pub predicate: Option<Predicate>,
}

impl Modifiers {
    /// `None` if an attribute that decides the result cannot be read.
    pub fn of(signature: &Signature, interner: &Interner) -> Option<Modifiers> {
        let is_unsigned = |&ty: &Type| is_unsigned(interner, interner.element_type(ty));
        let unsigned_operands = signature.operand_types.first().is_some_and(is_unsigned);
        let unsigned_result = signature.result_types.first().is_some_and(is_unsigned);
        let is_float = |&ty: &Type| matches!(Scalar::of(interner, interner.element_type(ty)), Some(Scalar::Float(_)));
        let float_operands = signature.operand_types.first().is_some_and(is_float);
        // A NaN is unequal to everything, and in no other relation.
        let relation = |word: &str| {
            Some(Predicate::parse(word)?.with_signedness(if float_operands { word == "ne" } else { unsigned_operands }))
        };
        let predicate = signature.computation().and_then(fixed_relation).and_then(relation);
        let mut modifiers =
            Modifiers { unsigned_operands, unsigned_result, float_operands, predicate, ..Modifiers::default() };
        for &(name, value) in &signature.attributes {
            let has = |flag: &str| interner.keywords(value).any(|word| word == flag);
            match interner.text(name) {
                "overflowFlags" => (modifiers.no_signed_wrap, modifiers.no_unsigned_wrap) = (has("nsw"), has("nuw")),
                "fastmath" | "fastmathFlags" => {
                    (modifiers.no_nans, modifiers.no_infinities) =
                        (has("nnan") || has("fast"), has("ninf") || has("fast"));
                }
                "isExact" => modifiers.exact = true,
                "isDisjoint" => modifiers.disjoint = true,
                "nonNeg" => modifiers.non_negative = true,
                "sameSign" => modifiers.same_sign = true,
                "is_zero_poison" | "is_int_min_poison" => modifiers.may_poison_one_input = true,
                "roundingmode" => modifiers.rounding = rounding(interner.keywords(value).last()?)?,
                "predicate" | "pred" => {
                    modifiers.predicate = interner.keywords(value).last().and_then(Predicate::parse)
                }
                "comparison_direction" => {
                    modifiers.predicate = Some(relation(&interner.keywords(value).last()?.to_lowercase())?);
                }
                "compare_type" if float_operands && !has("FLOAT") && !has("NOTYPE") => return None,
                "compare_type" if has(if unsigned_operands { "SIGNED" } else { "UNSIGNED" }) => return None,
                _ => {}
            }
        }
        Some(modifiers)
    }

    /// Whether some flag makes the result poison for some operands.
    pub fn may_poison(self) -> bool {
        let Modifiers { no_signed_wrap, no_unsigned_wrap, exact, disjoint, non_negative, same_sign, .. } = self;
        let of_integers = [no_signed_wrap, no_unsigned_wrap, exact, disjoint, non_negative, same_sign];
        of_integers.contains(&true) || self.may_poison_one_input || self.no_nans || self.no_infinities
    }

    /// Whether the fast-math flags make `constant` poison, as an operand or as a result.
    pub fn forbids(self, constant: &Constant) -> bool {
        constant
            .as_float()
            .is_some_and(|float| self.no_nans && float.is_nan() || self.no_infinities && float.is_infinite())
    }
}

fn fixed_relation(computation: Computation) -> Option<&'static str> {
    Some(match computation {
        Computation::Equal => "eq",
        Computation::Unequal => "ne",
        Computation::Less => "lt",
        Computation::LessOrEqual => "le",
        Computation::Greater => "gt",
        Computation::GreaterOrEqual => "ge",
        _ => return None,
    })
}

/// A boolean counts as unsigned.
pub(super) fn is_unsigned(interner: &Interner, ty: Type) -> bool {
    Scalar::of(interner, ty) == Some(Scalar::Int(1))
        || matches!(interner.type_data(ty), TypeData::Integer { signedness: Signedness::Unsigned, .. })
}

fn rounding(keyword: &str) -> Option<Rounding> {
    match keyword {
        "to_nearest_even" => Some(Rounding::NearestEven),
        "to_nearest_away" => Some(Rounding::NearestAway),
        "toward_zero" => Some(Rounding::TowardZero),
        "upward" => Some(Rounding::Up),
        "downward" => Some(Rounding::Down),
        _ => None,
    }
}
