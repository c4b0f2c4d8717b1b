//! Looks inside a dialect type, for the few rules that must know what a pointer points to or what a struct holds.

use crate::print::is_cut;
use crate::{Cursor, DialectItem, Interner, Parsed, TokenKind, Type, TypeData};

impl Interner {
    /// Parses a whole text as a type.
    pub fn parse_type(&self, text: &str) -> Option<Type> {
        let mut cursor = Cursor::new(self, text, 0);
        cursor.ty().ok().filter(|_| cursor.at(TokenKind::End))
    }

    /// Runs `parse` on the body of the dialect type `name`, from just after its `<`.
    pub fn parse_parameters<T>(&self, ty: Type, name: &str, parse: impl FnOnce(&mut Cursor) -> Parsed<T>) -> Option<T> {
        self.dialect_type_name(ty).filter(|&found| found == name)?;
        let text = Some(self.print_type(ty)).filter(|text| !is_cut(text))?;
        let mut cursor = Cursor::new(self, &text, 1 + name.len() as u32);
        cursor.expect(TokenKind::Less).and_then(|()| parse(&mut cursor)).ok()
    }
}

impl Cursor<'_> {
    /// A type inside a type of `dialect`, which may drop the `!dialect.` of its own types.
    pub fn type_within(&mut self, dialect: &str) -> Parsed<Type> {
        if self.at_type() {
            return self.ty();
        }
        let name = format!("{dialect}.{}", self.take(TokenKind::Word, "a type")?);
        self.stripped_type(&name)
    }

    /// The dialect type `name`, of which only the `<...>`, if it has one, is written here.
    pub fn stripped_type(&mut self, name: &str) -> Parsed<Type> {
        let body = if self.at(TokenKind::Less) { self.balanced()? } else { Box::default() };
        Ok(self.interner.intern_type(TypeData::Dialect(DialectItem { name: self.interner.name(name), body })))
    }
}
