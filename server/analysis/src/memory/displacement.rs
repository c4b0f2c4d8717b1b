//! How far a view or a list of indices moves an address, and how many bytes a type takes.

use ir_analyzer_dialects::{Displacement, Indices, Traits};
use ir_analyzer_ir::{Operation, Value};
use ir_analyzer_syntax::{AffineTerm, Attr, AttrData, DYNAMIC, LlvmType, Type, TypeData};
use smallvec::SmallVec;

use super::addresses::{Addresses, Amount, Index};
use super::location::{Address, Root, Size};
use crate::Constant;
use crate::constant::MAX_RANK;

/// Stands for the size of a buffer's element whose true size the target decides. Only its views use it, and all of them alike.
const NOMINAL_ELEMENT_BYTES: i64 = 8;
/// In MLIR's list of the indices of a `getelementptr`, the place of an operand.
const OPERAND_INDEX: i64 = i32::MIN as i64;

/// In bytes. `None` for one that is not known.
type Strides = SmallVec<[Option<i64>; 4]>;

impl Addresses<'_> {
    /// The address that the view `op` makes of `source`. `None` if we cannot tell how far it moves.
    pub fn displaced(&mut self, op: Operation, source: Address) -> Option<Address> {
        let (body, signature) = (self.body, self.body.signature(op));
        let viewed = body.operand(op, 0)?;
        match signature.def.as_ref()?.displacement? {
            Displacement::None => Some(source),
            Displacement::Indices => {
                let indices = self.mixed_list(op, "static_offsets", DYNAMIC)?;
                self.element(viewed, source, &indices)
            }
            Displacement::Bytes => {
                self.exact_bytes(body.interner().element_type(*signature.result_types.first()?))?;
                self.plus_steps(source, self.index(body.operand(op, 1)?), 1)
            }
            Displacement::FromStart => {
                let allocation =
                    body.defining_operation(viewed).filter(|_| source == Address::of(Root::Value(viewed)))?;
                let has_no_offset =
                    matches!(body.interner().type_data(body[viewed].ty), TypeData::MemRef { layout: None, .. });
                let &[offset] = &self.mixed_list(op, "static_offsets", DYNAMIC)?[..] else { return None };
                let is_start = has_no_offset && body.signature(allocation).has(Traits::ON_STACK | Traits::ON_HEAP);
                if is_start { self.plus_steps(source, offset, self.element_bytes(body[viewed].ty)) } else { None }
            }
            Displacement::Members => self.member_pointer(op, source),
        }
    }

    /// What `op` gives if that is the address of a global, or a constant offset from one.
    pub fn global_address(&mut self, op: Operation) -> Option<Address> {
        let (interner, signature) = (self.body.interner(), self.body.signature(op));
        let &[global] = &*signature.symbol_references else { return None };
        let start = Address::of(Root::Global(global));
        if signature.has(Traits::NAMES_GLOBAL) {
            return signature.is_understood().then_some(start);
        }
        let expression = signature.attribute(interner, "value").filter(|_| self.body[op].is_implied)?;
        self.constant_address(expression, start)
    }

    /// Recurses no deeper than a constant that is kept has parts.
    fn constant_address(&mut self, expression: Attr, start: Address) -> Option<Address> {
        let interner = self.body.interner();
        let AttrData::Dictionary(entries) = interner.attr_data(expression) else {
            return (start.root == Root::Global(expression)).then_some(start);
        };
        let entry = |key| entries.iter().find(|(name, _)| interner.text(*name) == key).map(|&(_, value)| value);
        let (&base, indices) = interner.members(entry("operands")?)?.split_first()?;
        let base = self.constant_address(base, start)?;
        match (interner.keywords(entry("opcode")?).next()?, interner.attr_data(entry("elem_type")?)) {
            ("bitcast", _) => Some(base),
            ("getelementptr", &AttrData::Type(ty)) => {
                let number = |&index: &Attr| Some(Index::Number(Constant::from_attribute(interner, index)?.as_i64()?));
                let indices: Option<Vec<Index>> = indices.iter().map(number).collect();
                let exact = indices.and_then(|indices| self.member(base, ty, &indices));
                Some(exact.unwrap_or_else(|| self.plus(start, Amount::Expression(expression))))
            }
            _ => None,
        }
    }

    fn member_pointer(&mut self, op: Operation, source: Address) -> Option<Address> {
        let (body, signature) = (self.body, self.body.signature(op));
        let &AttrData::Type(ty) = body.interner().attr_data(signature.attribute(body.interner(), "elem_type")?) else {
            return None;
        };
        if body.interner().shape(*signature.result_types.first()?).is_some() {
            return None;
        }
        let indices = match signature.attribute(body.interner(), "rawConstantIndices") {
            Some(_) => self.mixed_list(op, "rawConstantIndices", OPERAND_INDEX)?,
            None => {
                body.operands(op).skip(1).map(|it| Some(self.index(body.used_value(it)?))).collect::<Option<_>>()?
            }
        };
        let has_only_numbers = body.operands(op).len() == 1;
        let by_signature = |this: &mut Self| this.plus(source, Amount::Signature(body.signature_key(op)));
        self.member(source, ty, &indices).or_else(|| has_only_numbers.then(|| by_signature(self)))
    }

    /// The first index steps over whole values of the type, and each other picks a member.
    fn member(&mut self, mut address: Address, mut ty: Type, indices: &[Index]) -> Option<Address> {
        // Even with no layout, a first member starts where its whole does.
        let needed = indices.len() - indices.iter().rev().take_while(|&&it| it == Index::Number(0)).count();
        for (place, &index) in indices[..needed].iter().enumerate() {
            if place > 0 {
                if let Some(element) = self.array_element(ty) {
                    ty = element;
                } else {
                    let (Index::Number(number), fields) = (index, self.layouts.as_ref()?.of(ty)?.fields?) else {
                        return None;
                    };
                    let field = fields.get(usize::try_from(number).ok()?)?;
                    (address, ty) = (self.plus_bytes(address, field.offset.try_into().ok()?), field.ty);
                    continue;
                }
            }
            if index != Index::Number(0) {
                address = self.plus_steps(address, index, self.stride(ty)?)?;
            }
        }
        Some(address)
    }

    fn array_element(&self, ty: Type) -> Option<Type> {
        self.array(ty).map(|(_, element)| element)
    }

    fn array(&self, ty: Type) -> Option<(i64, Type)> {
        match self.body.interner().llvm_type(ty) {
            Some(&LlvmType::Array { length, element }) => Some((length.try_into().ok()?, element)),
            _ => ir_analyzer_dialects::llvm_array(self.body.interner(), ty),
        }
    }

    /// From one value of `ty` to the next in an array.
    fn stride(&self, ty: Type) -> Option<i64> {
        if let Some(layouts) = &self.layouts {
            return layouts.of(ty)?.size.try_into().ok();
        }
        let (mut count, mut element) = (1i64, ty);
        while let Some((length, inner)) = self.array(element) {
            (count, element) = (count.checked_mul(length)?, inner);
        }
        count.checked_mul(self.exact_bytes(element)?)
    }

    /// Of a number that fills a power of two of bytes, as it does on every target.
    fn exact_bytes(&self, ty: Type) -> Option<i64> {
        let bits = self.body.interner().bit_width(ty).filter(|bits| bits.is_power_of_two() && *bits >= 8)?;
        Some(i64::from(bits / 8))
    }

    fn element_bytes(&self, buffer: Type) -> i64 {
        self.exact_bytes(self.body.interner().element_type(buffer)).unwrap_or(NOMINAL_ELEMENT_BYTES)
    }

    /// The size of a buffer that holds one value of its attribute `elem_type`.
    pub fn allocated_bytes(&self, buffer: Value) -> Option<i64> {
        let (body, op) = (self.body, self.body.defining_operation(buffer)?);
        let &AttrData::Type(ty) =
            body.interner().attr_data(body.signature(op).attribute(body.interner(), "elem_type")?)
        else {
            return None;
        };
        body.operand(op, 0).is_none_or(|count| self.index(count) == Index::Number(1)).then(|| self.stride(ty))?
    }

    /// What a load or a store of `ty` through a pointer touches.
    pub fn stored_size(&self, ty: Type) -> Size {
        let by_layout = || self.layouts.as_ref()?.of(ty).map(|it| it.stored_size);
        let bytes = self.exact_bytes(ty).map(|bytes| bytes as u64).or_else(by_layout);
        bytes.and_then(|bytes| bytes.try_into().ok()).map_or(Size::Like(ty), Size::Bytes)
    }

    /// What `count` elements in a row of `buffer` take. Only one has a size if the target decides how they are packed.
    pub fn elements_size(&self, buffer: Value, count: u64) -> Option<Size> {
        let ty = self.body[buffer].ty;
        let each = self.element_bytes(ty);
        let is_dense = || {
            self.exact_bytes(self.body.interner().element_type(ty)).is_some()
                && self.strides(ty).is_some_and(|it| it.last() == Some(&Some(each)))
        };
        (count == 1 || is_dense()).then(|| Some(Size::Bytes(count.checked_mul(each as u64)?.try_into().ok()?)))?
    }

    /// All of `buffer`, if it has no gaps.
    pub fn buffer_size(&self, buffer: Value) -> Option<Size> {
        let (interner, ty) = (self.body.interner(), self.body[buffer].ty);
        let TypeData::MemRef { layout: None, .. } = interner.type_data(ty) else { return None };
        Some(Size::Bytes(interner.element_count(ty)?.checked_mul(self.element_bytes(ty) as u64)?.try_into().ok()?))
    }

    /// Where the element of `buffer` lies that `op` names by `indices`.
    pub fn indexed(&mut self, op: Operation, buffer: Value, indices: &Indices) -> Option<Address> {
        let (body, start) = (self.body, self.of(buffer));
        let given = indices.operands.clone().map(|place| Some(self.index(body.operand(op, place)?)));
        let given: SmallVec<[Index; 4]> = given.collect::<Option<_>>()?;
        let Some(map) = indices.map else { return self.element(buffer, start, &given) };
        let AttrData::AffineMap(map) = body.interner().attr_data(map) else { return None };
        let result = |terms: &[AffineTerm]| match *terms {
            [AffineTerm::Constant(number)] => Some(Index::Number(number)),
            [AffineTerm::Dimension(place)] => given.get(place as usize).copied(),
            [AffineTerm::Symbol(place)] => given.get((map.dimensions + place) as usize).copied(),
            _ => None,
        };
        let indices: SmallVec<[Index; 4]> = map.results.iter().map(|it| result(&it.0)).collect::<Option<_>>()?;
        self.element(buffer, start, &indices)
    }

    fn element(&mut self, buffer: Value, mut address: Address, indices: &[Index]) -> Option<Address> {
        let strides = self.strides(self.body[buffer].ty).filter(|strides| strides.len() == indices.len())?;
        for (dimension, (&index, stride)) in indices.iter().zip(strides).enumerate() {
            address = match stride {
                Some(stride) => self.plus_steps(address, index, stride)?,
                None if index == Index::Number(0) => address,
                None => self.plus(address, Amount::Strided { buffer, dimension, index }),
            };
        }
        Some(address)
    }

    fn strides(&self, buffer: Type) -> Option<Strides> {
        let (interner, each) = (self.body.interner(), self.element_bytes(buffer));
        let TypeData::MemRef { shape: Some(shape), layout, .. } = interner.type_data(buffer) else { return None };
        let known = |number: i64| Some(number).filter(|&it| it != DYNAMIC);
        match layout.map(|layout| interner.attr_data(layout)) {
            _ if shape.len() > MAX_RANK => None,
            Some(AttrData::Strided { strides, .. }) => {
                Some(strides.iter().map(|&it| known(it)?.checked_mul(each)).collect())
            }
            Some(_) => None,
            None => {
                let (mut strides, mut next) = (Strides::new(), Some(each));
                for &size in shape.iter().rev() {
                    strides.push(next);
                    next = next.zip(known(size)).and_then(|(stride, size)| stride.checked_mul(size));
                }
                strides.reverse();
                Some(strides)
            }
        }
    }

    /// The attribute `name` of a view, with its further operands in the places of `gap`.
    fn mixed_list(&self, op: Operation, name: &str, gap: i64) -> Option<SmallVec<[Index; 4]>> {
        let (body, mut next) = (self.body, 0);
        let numbers = body.interner().integers(body.signature(op).attribute(body.interner(), name)?)?;
        let mut index = |number| {
            next += usize::from(number == gap);
            Some(if number == gap { self.index(body.operand(op, next)?) } else { Index::Number(number) })
        };
        numbers.into_iter().map(&mut index).collect()
    }

    pub fn index(&self, value: Value) -> Index {
        // An `index` may have only 32 bits.
        let number = self.literal(value).and_then(|it| it.as_i64()).filter(|&it| i32::try_from(it).is_ok());
        number.map_or(Index::Value(value), Index::Number)
    }

    /// The number that a constant operation writes for `value`, in the type of that.
    pub fn literal(&self, value: Value) -> Option<Constant> {
        let (interner, signature) = (self.body.interner(), self.body.signature(self.body.defining_operation(value)?));
        let written = signature.attribute(interner, "value").filter(|_| signature.has(Traits::CONSTANT))?;
        Constant::from_attribute(interner, written).filter(|it| it.fits(interner, self.body[value].ty))
    }
}
