//! Parses `loc(...)`.

use super::{Cursor, Parsed};
use crate::TokenKind::*;
use crate::{Attr, AttrData, Location, Type, unescape};

impl Cursor<'_> {
    /// The location after an operation or an argument, if there is one.
    #[inline]
    pub fn trailing_location(&mut self) -> Parsed<Option<Attr>> {
        self.at_word("loc").then(|| self.location()).transpose()
    }

    pub(super) fn location(&mut self) -> Parsed<Attr> {
        self.bump();
        self.expect(LParen)?;
        let location = self.location_body()?;
        self.expect(RParen)?;
        Ok(location)
    }

    fn location_body(&mut self) -> Parsed<Attr> {
        if self.at(HashName) {
            return self.attribute_of(Some(Type::UNKNOWN));
        }
        let location = match self.kind() {
            String => self.file_or_named_location()?,
            _ if self.eat_word("unknown") => Location::Unknown,
            _ if self.eat_word("callsite") => self.nested(Self::call_site)?,
            _ if self.eat_word("fused") => self.nested(Self::fused_location)?,
            _ => return Err(self.expected("a location")),
        };
        Ok(self.interner.intern_attr(AttrData::Location(location)))
    }

    fn file_or_named_location(&mut self) -> Parsed<Location> {
        let name = self.interner.name(&unescape(self.take(String, "a string")?));
        if !self.eat(Colon) {
            let child = self.eat(LParen).then(|| self.nested(Self::location_body)).transpose()?;
            child.map(|_| self.expect(RParen)).transpose()?;
            return Ok(Location::Named { name, child });
        }
        let line = self.integer()? as u32;
        let column = if self.eat(Colon) { self.integer()? as u32 } else { 0 };
        if self.eat_word("to") {
            self.eat(Integer);
            self.expect(Colon)?;
            self.integer()?;
        }
        Ok(Location::File { file: name, line, column })
    }

    fn call_site(&mut self) -> Parsed<Location> {
        self.expect(LParen)?;
        let callee = self.location_body()?;
        self.expect_word("at")?;
        let caller = self.location_body()?;
        self.expect(RParen)?;
        Ok(Location::CallSite { callee, caller })
    }

    fn fused_location(&mut self) -> Parsed<Location> {
        let metadata = self.eat(Less).then(|| self.attribute()).transpose()?;
        metadata.map(|_| self.expect(Greater)).transpose()?;
        Ok(Location::Fused { metadata, locations: self.list(LBracket, Self::location_body)?.into() })
    }
}
