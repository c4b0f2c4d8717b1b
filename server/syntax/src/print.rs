//! Prints types and attributes the way MLIR does, with aliases expanded.

use std::fmt::{self, Write};

use crate::{
    AffineExpr, AffineTerm, Attr, AttrData, DYNAMIC, DialectItem, Elements, ElementsKind, FloatKind, Interner,
    Location, Name, Notation, Piece, Signedness, Type, TypeData, is_bare_identifier, llvm_types, quote,
    spell_llvm_name,
};

/// Longer text is cut, and ends in `…`: aliases can make a type exponentially larger than its file.
const MAX_PRINTED_BYTES: usize = 8 * 1024;
/// The same for text in a message, of which a file may have one for every few bytes.
pub const MAX_BRIEF_BYTES: usize = 512;

impl Interner {
    pub fn print_type(&self, ty: Type) -> String {
        self.print(MAX_PRINTED_BYTES, |printer| printer.ty(ty))
    }

    pub fn print_attr(&self, attr: Attr) -> String {
        self.print(MAX_PRINTED_BYTES, |printer| printer.attr(attr, false))
    }

    /// `(i32, f32)`
    pub fn print_types(&self, types: &[Type]) -> String {
        self.print(MAX_PRINTED_BYTES, |printer| printer.types("(", types, ")"))
    }

    /// `@name`, in quotes if it needs them. It is never cut.
    pub fn print_symbol(&self, name: Name) -> String {
        match self.notation {
            Notation::Mlir => self.print(usize::MAX, |printer| printer.key("@", name)),
            Notation::Llvm => spell_llvm_name("@", self.text(name)),
        }
    }

    pub fn brief_type(&self, ty: Type) -> String {
        self.print(MAX_BRIEF_BYTES, |printer| printer.ty(ty))
    }

    pub fn brief_attr(&self, attr: Attr) -> String {
        self.print(MAX_BRIEF_BYTES, |printer| printer.attr(attr, false))
    }

    pub fn brief_types(&self, types: &[Type]) -> String {
        self.print(MAX_BRIEF_BYTES, |printer| printer.types("(", types, ")"))
    }

    /// `[4, ?]`
    pub fn brief_shape(&self, shape: &[i64]) -> String {
        self.print(MAX_BRIEF_BYTES, |printer| printer.list("[", shape, "]", |printer, &size| printer.size(size)))
    }

    fn print(&self, limit: usize, print: impl FnOnce(&mut Printer) -> fmt::Result) -> String {
        let mut printer = Printer { interner: self, text: String::new(), limit };
        if print(&mut printer).is_err() {
            printer.text.push('…');
        }
        printer.text
    }
}

pub(crate) fn is_cut(printed: &str) -> bool {
    printed.ends_with('…')
}

struct Printer<'a> {
    interner: &'a Interner,
    text: String,
    limit: usize,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = text.floor_char_boundary(self.limit - self.text.len());
        self.text.push_str(&text[..room]);
        if room == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Printer<'_> {
    fn ty(&mut self, ty: Type) -> fmt::Result {
        let interner = self.interner;
        match interner.type_data(ty) {
            TypeData::Llvm(_) => llvm_types::write_type(self, interner, ty),
            _ if interner.notation == Notation::Llvm => llvm_types::write_type(self, interner, ty),
            TypeData::Unknown => self.write_str("?"),
            TypeData::Alias(name) => write!(self, "!{}", interner.text(*name)),
            TypeData::Index => self.write_str("index"),
            TypeData::None => self.write_str("none"),
            TypeData::Integer { width, signedness: Signedness::Signless } => write!(self, "i{width}"),
            TypeData::Integer { width, signedness: Signedness::Signed } => write!(self, "si{width}"),
            TypeData::Integer { width, signedness: Signedness::Unsigned } => write!(self, "ui{width}"),
            TypeData::Float(kind) => self.write_str(kind.keyword()),
            TypeData::Complex(part) => self.types("complex<", &[*part], ">"),
            TypeData::Tuple(members) => self.types("tuple<", members, ">"),
            TypeData::Function { inputs, results } => {
                self.types("(", inputs, ") -> ")?;
                match **results {
                    [only] if !matches!(interner.type_data(only), TypeData::Function { .. }) => self.ty(only),
                    _ => self.types("(", results, ")"),
                }
            }
            TypeData::Vector { shape, scalable, element } => {
                self.write_str("vector<")?;
                for (size, scalable) in shape.iter().zip(scalable) {
                    if *scalable { write!(self, "[{size}]x")? } else { write!(self, "{size}x")? }
                }
                self.types("", &[*element], ">")
            }
            TypeData::Tensor { shape, element, encoding } => {
                self.shaped("tensor<", shape.as_deref(), *element, [*encoding, None], false)
            }
            TypeData::MemRef { shape, element, layout, space } => {
                self.shaped("memref<", shape.as_deref(), *element, [*layout, *space], true)
            }
            TypeData::Dialect(item) => self.dialect_item('!', item),
        }
    }

    fn types(&mut self, open: &str, types: &[Type], close: &str) -> fmt::Result {
        self.list(open, types, close, |printer, &ty| printer.ty(ty))
    }

    fn shaped(
        &mut self,
        open: &str,
        shape: Option<&[i64]>,
        element: Type,
        extras: [Option<Attr>; 2],
        terse: bool,
    ) -> fmt::Result {
        self.write_str(open)?;
        match shape {
            Some(shape) => shape.iter().try_for_each(|&size| self.size(size).and_then(|()| self.write_str("x")))?,
            None => self.write_str("*x")?,
        }
        self.ty(element)?;
        extras
            .into_iter()
            .flatten()
            .try_for_each(|extra| self.write_str(", ").and_then(|()| self.attr(extra, terse)))?;
        self.write_str(">")
    }

    fn size(&mut self, size: i64) -> fmt::Result {
        if size == DYNAMIC { self.write_str("?") } else { write!(self, "{size}") }
    }

    fn dialect_item(&mut self, sigil: char, item: &DialectItem) -> fmt::Result {
        let interner = self.interner;
        write!(self, "{sigil}{}", interner.text(item.name))?;
        item.body.iter().try_for_each(|piece| match *piece {
            Piece::Text(text) => self.write_str(interner.text(text)),
            Piece::Type(ty) => self.ty(ty),
            Piece::Attr(attr) => self.attr(attr, false),
        })
    }

    /// A `terse` number drops a type that goes without saying.
    fn attr(&mut self, attr: Attr, terse: bool) -> fmt::Result {
        let interner = self.interner;
        match interner.attr_data(attr) {
            AttrData::Unknown => self.write_str("…"),
            AttrData::Alias(name) => write!(self, "#{}", interner.text(*name)),
            AttrData::Unit => self.write_str("unit"),
            AttrData::Bool(value) => write!(self, "{value}"),
            AttrData::Integer { text, ty } | AttrData::Float { text, ty } => {
                self.write_str(interner.text(*text))?;
                let is_default = *ty == Type::I64 || *interner.type_data(*ty) == TypeData::Float(FloatKind::F64);
                if terse && is_default { Ok(()) } else { self.types(" : ", &[*ty], "") }
            }
            AttrData::String(text) => self.quoted(*text),
            AttrData::Keyword(text) => self.write_str(interner.text(*text)),
            AttrData::Type(ty) => self.ty(*ty),
            AttrData::Array(members) => self.list("[", members, "]", |printer, &member| printer.attr(member, true)),
            AttrData::Dictionary(entries) => self.list("{", entries, "}", |printer, &(name, value)| {
                printer.key("", name)?;
                if value == Attr::UNIT {
                    Ok(())
                } else {
                    printer.write_str(" = ").and_then(|()| printer.attr(value, false))
                }
            }),
            AttrData::SymbolRef(path) => {
                path.iter().enumerate().try_for_each(|(n, &name)| self.key(if n == 0 { "@" } else { "::@" }, name))
            }
            AttrData::DenseArray { element, values } => {
                self.types("array<", &[*element], if values.is_empty() { "" } else { ": " })?;
                self.list("", values, ">", |printer, &value| match interner.attr_data(value) {
                    AttrData::Integer { text, .. } | AttrData::Float { text, .. } => {
                        printer.write_str(interner.text(*text))
                    }
                    _ => printer.attr(value, true),
                })
            }
            AttrData::Elements(Elements { kind, literal, ty }) => {
                let keyword = match kind {
                    ElementsKind::Sparse => "sparse",
                    ElementsKind::Resource | ElementsKind::Blob(_) => "dense_resource",
                    _ => "dense",
                };
                write!(self, "{keyword}<{}> : ", literal.map_or("…", |text| interner.text(text)))?;
                self.ty(*ty)
            }
            AttrData::AffineMap(map) => {
                self.affine_variables("affine_map", map.dimensions, map.symbols)?;
                self.list(" -> (", &map.results, ")>", Self::affine_expr)
            }
            AttrData::IntegerSet(set) => {
                self.affine_variables("affine_set", set.dimensions, set.symbols)?;
                self.list(" : (", &set.constraints, ")>", |printer, (expr, is_equality)| {
                    printer.affine_expr(expr)?;
                    printer.write_str(if *is_equality { " == 0" } else { " >= 0" })
                })
            }
            AttrData::Strided { strides, offset } => {
                self.list("strided<[", strides, "]", |printer, &stride| printer.size(stride))?;
                if *offset != 0 {
                    self.write_str(", offset: ")?;
                    self.size(*offset)?;
                }
                self.write_str(">")
            }
            AttrData::Location(_) => self.list("loc(", &[attr], ")", Self::location),
            AttrData::Distinct { id, value } => {
                write!(self, "distinct[{}]", interner.text(*id))?;
                self.list("<", &[*value], ">", |printer, &value| printer.attr(value, false))
            }
            AttrData::Dialect { item, ty } => {
                self.dialect_item('#', item)?;
                ty.map_or(Ok(()), |ty| self.types(" : ", &[ty], ""))
            }
        }
    }

    fn location(&mut self, &attr: &Attr) -> fmt::Result {
        let interner = self.interner;
        let AttrData::Location(location) = interner.attr_data(attr) else { return self.attr(attr, false) };
        match location {
            Location::Unknown => self.write_str("unknown"),
            Location::File { file, line, column } => self.quoted(*file).and_then(|()| write!(self, ":{line}:{column}")),
            Location::Named { name, child } => {
                self.quoted(*name)?;
                child.map_or(Ok(()), |child| self.list("(", &[child], ")", Self::location))
            }
            Location::CallSite { callee, caller } => {
                self.list("callsite(", &[*callee], " at ", Self::location)?;
                self.list("", &[*caller], ")", Self::location)
            }
            Location::Fused { metadata, locations } => {
                self.write_str("fused")?;
                metadata.map_or(Ok(()), |metadata| {
                    self.list("<", &[metadata], ">", |printer, &attr| printer.attr(attr, false))
                })?;
                self.list("[", locations, "]", Self::location)
            }
        }
    }

    fn affine_variables(&mut self, keyword: &str, dimensions: u32, symbols: u32) -> fmt::Result {
        let limit = self.limit;
        let numbers = |count: u32| (0..count).take(limit).collect::<Vec<_>>();
        self.write_str(keyword)?;
        self.list("<(", &numbers(dimensions), ")", |printer, n| write!(printer, "d{n}"))?;
        if symbols == 0 { Ok(()) } else { self.list("[", &numbers(symbols), "]", |printer, n| write!(printer, "s{n}")) }
    }

    fn affine_expr(&mut self, expr: &AffineExpr) -> fmt::Result {
        const SUM: u8 = 0;
        const PRODUCT: u8 = 1;
        const ATOM: u8 = 2;
        let operand = |(text, strength): &(String, u8), least: u8| {
            if *strength < least { format!("({text})") } else { text.clone() }
        };
        let printed = expr.evaluate(|term, operands: &[(String, u8)]| {
            let binary = |operator, strength| {
                (
                    format!("{} {operator} {}", operand(&operands[0], strength), operand(&operands[1], strength + 1)),
                    strength,
                )
            };
            let printed = match term {
                AffineTerm::Dimension(n) => (format!("d{n}"), ATOM),
                AffineTerm::Symbol(n) => (format!("s{n}"), ATOM),
                AffineTerm::Constant(value) => (value.to_string(), ATOM),
                AffineTerm::Negate => (format!("-{}", operand(&operands[0], ATOM)), ATOM),
                AffineTerm::Add => binary("+", SUM),
                AffineTerm::Subtract => binary("-", SUM),
                AffineTerm::Multiply => binary("*", PRODUCT),
                AffineTerm::FloorDiv => binary("floordiv", PRODUCT),
                AffineTerm::CeilDiv => binary("ceildiv", PRODUCT),
                AffineTerm::Mod => binary("mod", PRODUCT),
            };
            (printed.0.len() <= self.limit).then_some(printed)
        });
        self.write_str(&printed.ok_or(fmt::Error)?.0)
    }

    fn key(&mut self, prefix: &str, name: Name) -> fmt::Result {
        let text = self.interner.text(name);
        self.write_str(prefix)?;
        if is_bare_identifier(text) { self.write_str(text) } else { self.quoted(name) }
    }

    fn quoted(&mut self, name: Name) -> fmt::Result {
        let text = self.interner.text(name);
        self.write_str(&quote(&text[..text.floor_char_boundary(self.limit)]))
    }

    fn list<T>(
        &mut self,
        open: &str,
        items: &[T],
        close: &str,
        mut print: impl FnMut(&mut Self, &T) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        for (n, item) in items.iter().enumerate() {
            if n > 0 {
                self.write_str(", ")?;
            }
            print(self, item)?;
        }
        self.write_str(close)
    }
}
