//! Parses affine maps, integer sets, and the expressions over values that affine operations use as indices.

use rustc_hash::FxHashMap;

use super::{Cursor, Parsed};
use crate::TokenKind::{self, *};
use crate::{AffineExpr, AffineMap, AffineTerm, IntegerSet};

/// The values that affine expressions have named so far. Each mention is a dimension or symbol of its own.
#[derive(Default)]
pub struct AffineOperands {
    /// For each mention in order, whether it is a symbol.
    pub is_symbol: Vec<bool>,
    pub dimensions: u32,
    pub symbols: u32,
}

enum Scope<'s, 'a> {
    Named(&'s FxHashMap<&'a str, AffineTerm>),
    Values(&'s mut AffineOperands),
}

impl<'a> Cursor<'a> {
    /// `(d0)[s0] -> (d0 + s0)`
    pub fn affine_map(&mut self) -> Parsed<AffineMap> {
        let (names, dimensions, symbols) = self.affine_variables()?;
        self.expect(Arrow)?;
        let results = self.list(LParen, |cursor| cursor.affine_expr(&mut Scope::Named(&names)))?.into();
        Ok(AffineMap { dimensions, symbols, results })
    }

    /// `(d0)[s0] : (d0 - s0 >= 0)`
    pub(super) fn integer_set(&mut self) -> Parsed<IntegerSet> {
        let (names, dimensions, symbols) = self.affine_variables()?;
        self.expect(Colon)?;
        let constraints = self.list(LParen, |cursor| {
            let left = cursor.affine_expr(&mut Scope::Named(&names))?;
            let relation = cursor.kind();
            if !matches!(relation, Greater | Less | Equal) {
                return Err(cursor.expected("`>=`, `<=` or `==`"));
            }
            cursor.bump();
            cursor.expect(Equal)?;
            let right = cursor.affine_expr(&mut Scope::Named(&names))?;
            let (larger, smaller) = if relation == Less { (right, left) } else { (left, right) };
            let difference = match *smaller.0 {
                [AffineTerm::Constant(0)] => larger,
                _ => AffineExpr([&*larger.0, &smaller.0, &[AffineTerm::Subtract]].concat().into()),
            };
            Ok((difference, relation == Equal))
        })?;
        Ok(IntegerSet { dimensions, symbols, constraints: constraints.into() })
    }

    /// `%i + symbol(%n)`
    pub fn affine_expr_of_values(&mut self, operands: &mut AffineOperands) -> Parsed<AffineExpr> {
        self.affine_expr(&mut Scope::Values(operands))
    }

    fn affine_variables(&mut self) -> Parsed<(FxHashMap<&'a str, AffineTerm>, u32, u32)> {
        let mut names = FxHashMap::default();
        let mut declare = |cursor: &mut Self, open: TokenKind, term: fn(u32) -> AffineTerm| {
            let mut count = 0;
            cursor.list(open, |cursor| {
                let span = cursor.token.span;
                let name = cursor.take(Word, "a name")?;
                count += 1;
                names
                    .insert(name, term(count - 1))
                    .map_or(Ok(()), |_| Err(cursor.error(span, format!("`{name}` is declared twice"))))
            })?;
            Parsed::Ok(count)
        };
        let dimensions = declare(self, LParen, AffineTerm::Dimension)?;
        let symbols = if self.at(LBracket) { declare(self, LBracket, AffineTerm::Symbol)? } else { 0 };
        Ok((names, dimensions, symbols))
    }

    fn affine_expr(&mut self, scope: &mut Scope) -> Parsed<AffineExpr> {
        let mut terms = Vec::new();
        self.affine_sum(scope, &mut terms)?;
        Ok(AffineExpr(terms.into()))
    }

    /// This and the next two return whether the expression holds a dimension.
    fn affine_sum(&mut self, scope: &mut Scope, terms: &mut Vec<AffineTerm>) -> Parsed<bool> {
        let mut varies = self.affine_product(scope, terms)?;
        while matches!(self.kind(), Plus | Minus) {
            let operator = if self.bump().kind == Plus { AffineTerm::Add } else { AffineTerm::Subtract };
            varies |= self.affine_product(scope, terms)?;
            terms.push(operator);
        }
        Ok(varies)
    }

    fn affine_product(&mut self, scope: &mut Scope, terms: &mut Vec<AffineTerm>) -> Parsed<bool> {
        let first = terms.len();
        let mut varies = self.affine_atom(scope, terms)?;
        loop {
            let operator = match (self.kind(), self.spelling()) {
                (Star, _) => AffineTerm::Multiply,
                (Word, "floordiv") => AffineTerm::FloorDiv,
                (Word, "ceildiv") => AffineTerm::CeilDiv,
                (Word, "mod") => AffineTerm::Mod,
                _ => return Ok(varies),
            };
            let (span, second) = (self.bump().span, terms.len());
            if self.affine_atom(scope, terms)? {
                let is_product = operator == AffineTerm::Multiply;
                let (left, right) = terms[first..].split_at(second - first);
                if (!is_product || varies && keeps_dimensions(left)) && keeps_dimensions(right) {
                    return Err(
                        self.error(span, "this is not affine: the right side must be made of constants and symbols")
                    );
                }
                varies = is_product && !varies;
            }
            terms.push(operator);
        }
    }

    fn affine_atom(&mut self, scope: &mut Scope, terms: &mut Vec<AffineTerm>) -> Parsed<bool> {
        let term = match (self.kind(), &mut *scope) {
            (LParen, _) => {
                self.bump();
                let varies = self.nested(|cursor| cursor.affine_sum(scope, terms))?;
                return self.expect(RParen).map(|()| varies);
            }
            (Minus, _) if self.peek().kind != Integer => {
                self.bump();
                let varies = self.nested(|cursor| cursor.affine_atom(scope, terms))?;
                terms.push(AffineTerm::Negate);
                return Ok(varies);
            }
            (Integer | Minus, _) => AffineTerm::Constant(self.integer()?),
            (Word, Scope::Named(names)) => {
                let (name, span) = (self.spelling(), self.bump().span);
                *names
                    .get(name)
                    .ok_or_else(|| self.error(span, format!("`{name}` is not a dimension or symbol here")))?
            }
            (ValueName, Scope::Values(operands)) => {
                self.operand()?;
                operands.is_symbol.push(false);
                operands.dimensions += 1;
                AffineTerm::Dimension(operands.dimensions - 1)
            }
            (Word, Scope::Values(operands)) if self.eat_word("symbol") => {
                self.expect(LParen)?;
                self.operand()?;
                self.expect(RParen)?;
                operands.is_symbol.push(true);
                operands.symbols += 1;
                AffineTerm::Symbol(operands.symbols - 1)
            }
            _ => return Err(self.expected("an affine expression")),
        };
        terms.push(term);
        Ok(matches!(term, AffineTerm::Dimension(_)))
    }
}

/// Whether no dimension can drop out as MLIR simplifies, as in `d0 * 0` or `d0 - d0`. A long expression is not judged.
fn keeps_dimensions(terms: &[AffineTerm]) -> bool {
    const MAX_TERMS: usize = 64;
    let is_repeated = |term: &AffineTerm| terms.iter().filter(|&other| other == term).count() > 1;
    terms.len() <= MAX_TERMS
        && terms.iter().all(|term| match term {
            AffineTerm::Constant(0) | AffineTerm::Mod => false,
            AffineTerm::Dimension(_) => !is_repeated(term),
            _ => true,
        })
}
