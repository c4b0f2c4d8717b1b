//! What lies in a global that always holds its initial value.

use ir_analyzer_dialects::{Atomicity, Extent, Signature, Traits, llvm_array};
use ir_analyzer_ir::data_layout::TypeLayouts;
use ir_analyzer_ir::{BodyRef, Operation};
use ir_analyzer_syntax::{Attr, AttrData, Elements, Interner, LlvmType, Notation, Type, TypeData, unescape_llvm};
use rustc_hash::FxHashMap;

use super::Location;
use super::location::{Address, Root, Size, Term};
use crate::constant::{Int, Scalar, Shaped};
use crate::{Constant, Flow};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FixedGlobal {
    /// How the body names it.
    pub reference: Attr,
    pub ty: Type,
    pub value: Attr,
}

/// Reads the initial values for one body.
pub(crate) struct FixedValues<'a> {
    body: BodyRef<'a>,
    globals: &'a [FixedGlobal],
    layouts: Option<TypeLayouts<'a>>,
    /// A list is decoded once, however many loads read it.
    decoded: FxHashMap<Attr, Option<Constant>>,
}

/// A number that is sought in an initial value.
#[derive(Clone, Copy)]
struct Cell {
    ty: Type,
    offset: u64,
    bytes: u64,
}

impl<'a> FixedValues<'a> {
    pub fn new(body: BodyRef<'a>, flow: &'a Flow) -> FixedValues<'a> {
        let globals = flow.fixed_globals();
        let layouts = (!globals.is_empty() && is_llvm(body)).then(|| body.type_layouts()).flatten();
        FixedValues { body, globals, layouts, decoded: FxHashMap::default() }
    }

    /// Whether its result is just what lies at its only operand.
    pub fn is_plain_load(signature: &Signature, interner: &Interner) -> bool {
        let ([_], &[ty]) = (&*signature.operand_types, &*signature.result_types) else { return false };
        let [access] = &*signature.accesses(interner) else { return false };
        let reads_result =
            access.loaded == Some(0) && access.extent == Some(Extent::Type(ty)) && access.indices.is_none();
        signature.is_understood() && reads_result && !access.is_volatile && access.atomicity == Atomicity::NotAtomic
    }

    /// The result of the plain load `op`, if it reads all of such a global. This needs no memory SSA.
    pub fn loaded_whole(&mut self, op: Operation) -> Option<Constant> {
        let (body, ty) = (self.body, *self.body.signature(op).result_types.first()?);
        let address = body.defining_operation(body.operand(op, 0)?)?;
        let reference =
            addressed_global(body, address).filter(|_| body.signature(address).has(Traits::NAMES_GLOBAL))?;
        self.at(Location { address: Address::of(Root::Global(reference)), size: Size::Like(ty) }, ty)
    }

    /// What a load of `ty` finds at `location`, if that lies in such a global.
    #[inline]
    pub(super) fn at(&mut self, location: Location, ty: Type) -> Option<Constant> {
        let Address { root: Root::Global(reference), term, offset } = location.address else { return None };
        let global = self.globals[self.globals.binary_search_by_key(&reference, |it| it.reference).ok()?];
        let (interner, offset) =
            (self.body.interner(), u64::try_from(offset).ok().filter(|_| term == Term::default())?);
        if offset == 0 && global.ty == ty {
            return self.whole(global.value, ty);
        }
        let Size::Bytes(bytes) = location.size else { return None };
        let Some(shaped) = Shaped::of(interner, ty) else {
            return self.number(global, Cell { ty, offset, bytes: bytes.into() });
        };
        let element = interner.element_type(ty);
        let is_dense = |each: &u64| shaped.count.is_some_and(|count| count as u64 * each == u64::from(bytes));
        let bytes = exact_bytes(interner, element).filter(is_dense)?;
        shaped.generate(|lane| self.number(global, Cell { ty: element, offset: offset + lane as u64 * bytes, bytes }))
    }

    fn whole(&mut self, value: Attr, ty: Type) -> Option<Constant> {
        let interner = self.body.interner();
        let constant = if is_zero(interner, value) { zero(interner, ty) } else { self.decode(value) };
        constant.filter(|it| it.fits(interner, ty))
    }

    fn decode(&mut self, value: Attr) -> Option<Constant> {
        self.decoded.entry(value).or_insert_with(|| Constant::from_attribute(self.body.interner(), value)).clone()
    }

    fn number(&mut self, global: FixedGlobal, mut cell: Cell) -> Option<Constant> {
        let (interner, FixedGlobal { mut ty, mut value, .. }) = (self.body.interner(), global);
        while let AttrData::Array(members) = interner.attr_data(value) {
            let (place, start, member) = self.member_at(ty, cell.offset)?;
            (ty, value, cell.offset) = (member, *members.get(place)?, cell.offset - start);
        }
        match *interner.attr_data(value) {
            _ if cell.offset == 0 && ty == cell.ty => self.whole(value, ty),
            _ if is_zero(interner, value) => {
                let is_inside = cell.offset + cell.bytes <= self.layouts.as_ref()?.of(ty)?.stored_size;
                zero(interner, cell.ty).filter(|_| is_inside)
            }
            AttrData::String(text) => self.byte(interner.text(text), ty, cell),
            AttrData::Elements(ref elements) => {
                let (value, written) = typed_elements(interner, value, elements, ty);
                let count = self.element_count(ty, cell).filter(|&it| interner.element_count(written) == Some(it))?;
                let place = Some(cell.offset.checked_div(cell.bytes)?).filter(|&place| place < count)?;
                let element = self.decode(value)?.as_dense()?.get(place as usize)?.clone();
                (cell.offset.is_multiple_of(cell.bytes) && element.fits(interner, cell.ty)).then_some(element)
            }
            _ => None,
        }
    }

    /// The place, the offset and the type of the last member of an array or a structure that starts at or before `offset`.
    fn member_at(&self, aggregate: Type, offset: u64) -> Option<(usize, u64, Type)> {
        let layouts = self.layouts.as_ref()?;
        if let Some(&LlvmType::Array { element, .. }) = self.body.interner().llvm_type(aggregate) {
            let stride = layouts.of(element)?.size;
            let place = offset.checked_div(stride)?;
            return Some((place as usize, place * stride, element));
        }
        let fields = layouts.of(aggregate)?.fields?;
        let place = fields.partition_point(|field| field.offset <= offset).checked_sub(1)?;
        Some((place, fields[place].offset, fields[place].ty))
    }

    /// How many cells like `cell` make up a value of type `ty`, if it has no gaps and holds nothing else.
    fn element_count(&self, mut ty: Type, cell: Cell) -> Option<u64> {
        let interner = self.body.interner();
        let is_exact = exact_bytes(interner, cell.ty) == Some(cell.bytes);
        let is_row = match *interner.type_data(ty) {
            TypeData::MemRef { layout, .. } => layout.is_none(),
            TypeData::Vector { .. } => is_exact && interner.shape(ty)?.len() == 1,
            _ => false,
        };
        if is_row {
            return interner.element_count(ty).filter(|_| interner.element_type(ty) == cell.ty);
        }
        let mut count = 1u64;
        while let Some((length, element)) = llvm_array(interner, ty) {
            (count, ty) = (count.checked_mul(length.try_into().ok()?)?, element);
        }
        (is_exact && ty == cell.ty).then_some(count)
    }

    fn byte(&self, text: &str, ty: Type, cell: Cell) -> Option<Constant> {
        let place = usize::try_from(cell.offset).ok()?;
        let byte = if is_llvm(self.body) {
            *unescape_llvm(text).get(place)?
        } else {
            // MLIR's strings are kept as text, in which other bytes do not survive.
            let is_whole = self.element_count(ty, cell) == Some(text.len() as u64) && text.is_ascii();
            *text.as_bytes().get(place).filter(|_| is_whole)?
        };
        Some(Constant::from(Int::new(8, (byte as i8).into()))).filter(|it| it.fits(self.body.interner(), cell.ty))
    }
}

/// The reference to the global whose address `op` gives, perhaps with a constant offset.
pub(crate) fn addressed_global(body: BodyRef<'_>, op: Operation) -> Option<Attr> {
    let (interner, signature) = (body.interner(), body.signature(op));
    let &[global] = &*signature.symbol_references else { return None };
    if signature.has(Traits::NAMES_GLOBAL) {
        return signature.is_understood().then_some(global);
    }
    let mut expression = body[op].is_implied.then(|| signature.attribute(interner, "value"))??;
    while let AttrData::Dictionary(entries) = interner.attr_data(expression) {
        let entry = |key| entries.iter().find(|(name, _)| interner.text(*name) == key).map(|&(_, value)| value);
        let (&base, indices) = interner.members(entry("operands")?)?.split_first()?;
        let is_view = matches!(interner.keywords(entry("opcode")?).next()?, "bitcast" | "getelementptr");
        let has_numbers = indices.iter().all(|&index| matches!(interner.attr_data(index), AttrData::Integer { .. }));
        expression = (is_view && has_numbers).then_some(base)?;
    }
    (expression == global).then_some(global)
}

/// The attribute `value`, which holds `elements`, and its type. The text of a buffer's initial value leaves that type out.
fn typed_elements(interner: &Interner, value: Attr, elements: &Elements, global: Type) -> (Attr, Type) {
    match interner.type_data(global) {
        TypeData::MemRef { shape, element, .. } if elements.ty == Type::UNKNOWN => {
            let ty = interner.intern_type(TypeData::Tensor { shape: shape.clone(), element: *element, encoding: None });
            (interner.intern_attr(AttrData::Elements(Elements { ty, ..elements.clone() })), ty)
        }
        _ => (value, elements.ty),
    }
}

fn is_llvm(body: BodyRef<'_>) -> bool {
    body.document.language().notation() == Notation::Llvm
}

fn is_zero(interner: &Interner, value: Attr) -> bool {
    matches!(*interner.attr_data(value), AttrData::Keyword(word) if interner.text(word) == "zeroinitializer")
}

fn zero(interner: &Interner, ty: Type) -> Option<Constant> {
    let of_scalar = |scalar: Scalar| Constant::from_bits(scalar, Int::new(scalar.width(), 0));
    match Shaped::of(interner, ty) {
        Some(shaped) => shaped.splat(of_scalar(shaped.element)?),
        None => of_scalar(Scalar::of(interner, ty)?),
    }
}

/// Of a number that fills a power of two of bytes, as it does on every target.
fn exact_bytes(interner: &Interner, ty: Type) -> Option<u64> {
    interner.bit_width(ty).filter(|bits| bits.is_power_of_two() && *bits >= 8).map(|bits| u64::from(bits / 8))
}
