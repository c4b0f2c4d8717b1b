//! The rules about types that need nothing but one instruction. A type that we do not know passes them all.

use std::cmp::Ordering;

use ir_analyzer_dialects::Signature;
use ir_analyzer_syntax::{Interner, LlvmType, Type, TypeData};
use rustc_hash::FxHashSet;

/// The error goes after the instruction's name.
type Verdict = Result<(), String>;

/// Of a scalar, or of the elements of a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Integer,
    Float,
    Pointer,
}

use Class::{Float, Integer, Pointer};

pub(crate) fn types(interner: &Interner, record: &str, signature: &Signature) -> Verdict {
    let all = || signature.operand_types.iter().chain(&signature.result_types);
    if all().any(|&ty| interner.type_contents(ty).unknown) {
        return Ok(());
    }
    let rules = Rules { interner };
    let result = signature.result_types.first().copied().unwrap_or(Type::UNKNOWN);
    match (record, &signature.operand_types[..]) {
        (
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor",
            &[ty, _],
        ) => rules.class(ty, &[Integer]),
        ("fneg" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fcmp", &[ty, ..]) => rules.class(ty, &[Float]),
        ("icmp", &[ty, _]) => rules.class(ty, &[Integer, Pointer]),
        ("select", &[condition, yes, no]) => {
            let is_scalar = interner.shape(condition).is_none();
            rules.same(
                condition,
                if is_scalar { Type::I1 } else { interner.with_element_type(yes, Type::I1) },
                "its condition",
            )?;
            rules.same(no, yes, "its last value")
        }
        ("extractelement", &[vector, index]) => rules.vector(vector).and(rules.scalar(index, Integer)),
        ("insertelement", &[vector, element, index]) => {
            rules.vector(vector).and(rules.scalar(index, Integer))?;
            rules.same(element, interner.element_type(vector), "the element")
        }
        ("shufflevector", &[first, second, mask]) => {
            rules.same(second, first, "the second vector")?;
            rules.same(interner.element_type(mask), Type::I32, "each element of the mask")
        }
        ("getelementptr", &[base, ref indices @ ..]) => {
            rules.class(base, &[Pointer])?;
            indices.iter().try_for_each(|&index| rules.class(index, &[Integer]))?;
            all().filter(|&&ty| interner.shape(ty).is_some()).try_for_each(|&ty| rules.same_lanes(ty, result))
        }
        ("alloca", &[count]) => rules.scalar(count, Integer),
        ("load" | "va_arg" | "indirectbr" | "atomicrmw", &[address, ..]) | ("store", &[_, address]) => {
            rules.scalar(address, Pointer)
        }
        ("cmpxchg", &[address, old, new]) => rules.scalar(address, Pointer).and(rules.same(new, old, "the new value")),
        ("cond_br", &[condition, ..]) => rules.same(condition, Type::I1, "its condition"),
        ("switch", &[value, ..]) => rules.scalar(value, Integer).and_then(|()| distinct_cases(interner, signature)),
        ("bitcast", &[from]) => rules.bitcast(from, result),
        (_, &[from]) if let Some((from_class, to_class, size)) = cast_rule(record) => {
            rules
                .class(from, &[from_class])
                .and(rules.class(result, &[to_class]))
                .and(rules.same_lanes(from, result))?;
            size.map_or(Ok(()), |order| rules.resizes(from, result, order))
        }
        _ => Ok(()),
    }
}

/// What a cast takes and gives, and how the size of its result compares with that of its operand.
fn cast_rule(opcode: &str) -> Option<(Class, Class, Option<Ordering>)> {
    Some(match opcode {
        "trunc" => (Integer, Integer, Some(Ordering::Less)),
        "zext" | "sext" => (Integer, Integer, Some(Ordering::Greater)),
        "fptrunc" => (Float, Float, Some(Ordering::Less)),
        "fpext" => (Float, Float, Some(Ordering::Greater)),
        "fptoui" | "fptosi" => (Float, Integer, None),
        "uitofp" | "sitofp" => (Integer, Float, None),
        "ptrtoint" | "ptrtoaddr" => (Pointer, Integer, None),
        "inttoptr" => (Integer, Pointer, None),
        "addrspacecast" => (Pointer, Pointer, None),
        _ => return None,
    })
}

fn distinct_cases(interner: &Interner, switch: &Signature) -> Verdict {
    let cases = switch.attribute(interner, "case_values").and_then(|it| interner.members(it)).unwrap_or_default();
    let mut seen = FxHashSet::default();
    let repeated = cases.iter().filter_map(|&case| interner.integer(case)).find(|&case| !seen.insert(case));
    repeated.map_or(Ok(()), |case| Err(format!("has the case {case} twice")))
}

impl Class {
    fn noun(self) -> &'static str {
        match self {
            Integer => "an integer",
            Float => "a float",
            Pointer => "a pointer",
        }
    }
}

struct Rules<'a> {
    interner: &'a Interner,
}

impl Rules<'_> {
    fn class_of(&self, ty: Type) -> Option<Class> {
        let element = self.interner.element_type(ty);
        match self.interner.type_data(element) {
            TypeData::Integer { .. } => Some(Integer),
            TypeData::Float(_) => Some(Float),
            TypeData::Llvm(LlvmType::Pointer { .. }) => Some(Pointer),
            _ => self.interner.is_llvm_keyword_type(element, "ppc_fp128").then_some(Float),
        }
    }

    fn class(&self, ty: Type, allowed: &[Class]) -> Verdict {
        if self.class_of(ty).is_some_and(|class| allowed.contains(&class)) {
            return Ok(());
        }
        self.refuse(ty, &allowed.iter().map(|class| class.noun()).collect::<Vec<_>>().join(" or "))
    }

    fn scalar(&self, ty: Type, class: Class) -> Verdict {
        if self.interner.shape(ty).is_some() { self.refuse(ty, class.noun()) } else { self.class(ty, &[class]) }
    }

    fn vector(&self, ty: Type) -> Verdict {
        if self.interner.shape(ty).is_some() { Ok(()) } else { self.refuse(ty, "a vector") }
    }

    fn refuse(&self, ty: Type, wanted: &str) -> Verdict {
        Err(format!("needs {wanted}, but has `{}`", self.interner.brief_type(ty)))
    }

    fn same(&self, found: Type, wanted: Type, what: &str) -> Verdict {
        if !self.interner.types_differ(found, wanted) {
            return Ok(());
        }
        let [found, wanted] = [found, wanted].map(|ty| self.interner.brief_type(ty));
        Err(format!("needs {what} to be `{wanted}`, but it is `{found}`"))
    }

    fn same_lanes(&self, a: Type, b: Type) -> Verdict {
        let [first, second] = [a, b].map(|ty| self.interner.with_element_type(ty, Type::I1));
        self.pair(first == second, a, b, "the same number of elements")
    }

    fn resizes(&self, from: Type, to: Type, order: Ordering) -> Verdict {
        let [from_bits, to_bits] = [from, to].map(|ty| self.interner.bit_width(self.interner.element_type(ty)));
        let holds = from_bits.zip(to_bits).is_none_or(|(from, to)| to.cmp(&from) == order);
        self.pair(holds, from, to, if order == Ordering::Less { "a narrower result" } else { "a wider result" })
    }

    fn bitcast(&self, from: Type, to: Type) -> Verdict {
        let is_aggregate = |ty| {
            matches!(
                self.interner.llvm_type(ty),
                Some(LlvmType::Array { .. } | LlvmType::Struct { .. } | LlvmType::Named(_))
            )
        };
        self.pair(!is_aggregate(from) && !is_aggregate(to), from, to, "types that are no aggregates")?;
        let (Some(from_class), Some(to_class)) = (self.class_of(from), self.class_of(to)) else { return Ok(()) };
        self.pair((from_class == Pointer) == (to_class == Pointer), from, to, "pointers on both sides or on neither")?;
        let bits = |ty| {
            let lanes = self.interner.shape(ty).map_or(1, |shape| shape[0]);
            Some(i64::from(self.interner.bit_width(self.interner.element_type(ty))?) * lanes)
        };
        self.pair(bits(from).zip(bits(to)).is_none_or(|(from, to)| from == to), from, to, "types of one size")
    }

    fn pair(&self, holds: bool, a: Type, b: Type, wanted: &str) -> Verdict {
        if holds {
            return Ok(());
        }
        let [a, b] = [a, b].map(|ty| self.interner.brief_type(ty));
        Err(format!("needs {wanted}, but has `{a}` and `{b}`"))
    }
}
