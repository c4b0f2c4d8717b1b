//! Decides whether a value may be replaced by a written constant, and how that is spelled. Hints, quick fixes and Simplify all ask here.

use ir_analyzer_analysis::constant::Constant;
use ir_analyzer_analysis::fold::ConstantStyle;
use ir_analyzer_dialects::Traits;
use ir_analyzer_ir::structure::owner_of;
use ir_analyzer_ir::{Block, BodyRef, Definition, Operation, Value};
use ir_analyzer_syntax::Type;
use rustc_hash::FxHashMap;

use super::Site;
use super::bulk::is_bulky;
use super::literals::has_literals;
use super::prying::{Demands, is_tail_call};
use crate::removal::has_free_blocks;

/// For a caller that asks about many values of one body: the style for each signature and type.
#[derive(Default)]
pub struct Styles(FxHashMap<(u32, Type), Option<Style>>);

/// How a folded constant is written.
#[derive(Clone, Copy)]
pub enum Style {
    Operation(ConstantStyle),
    /// In the place of each use.
    Literal,
}

impl<'a> Site<'a> {
    /// The constant that may be written for `value`, if it is not written already.
    pub fn foldable(&self, value: Value) -> Option<(&'a Constant, Style)> {
        let (constant, (outer, op)) = (self.writable_constant(value)?, origin(self.body, value)?);
        Some((constant, self.style(outer, op, self.body[value].ty)?))
    }

    /// [`Site::foldable`], without working out a style twice.
    pub fn foldable_with(&self, value: Value, styles: &mut Styles) -> Option<(&'a Constant, Style)> {
        let (constant, (outer, op)) = (self.writable_constant(value)?, origin(self.body, value)?);
        let ty = self.body[value].ty;
        let style = styles.0.entry((outer.signature_key(op), ty)).or_insert_with(|| self.style(outer, op, ty));
        Some((constant, (*style)?))
    }

    /// Whether the users of `value` stay valid if it is a constant and they come to see a literal.
    pub fn uses_take_literal(&self, value: Value) -> bool {
        self.constant(value).is_none() || !self.facts.analysis::<Demands>(self.body).refused.contains(value)
    }

    #[inline]
    fn writable_constant(&self, value: Value) -> Option<&'a Constant> {
        let (body, constant) = (self.body, self.constant(value)?);
        let is_inline = || self.conventions().inline_literals;
        let has_room = match body[value].definition {
            Definition::Result(op) => {
                !body[op].is_implied
                    && !body.signature(op).has(Traits::CONSTANT)
                    && self.is_editable(op)
                    && !self.facts.flow().is_implicitly_yielded(op)
                    && (!body.is_in_group(value) && !is_inline() || self.can_rename(value))
            }
            Definition::Argument(block) => {
                self.can_rename(value) && (is_inline() || takes_constant_at_top(body, block))
            }
        };
        if !has_room || !constant.fits(body.interner(), body[value].ty) || is_bulky(body, self.facts, value, constant) {
            return None;
        }
        let demands = self.facts.analysis::<Demands>(body);
        let is_tied =
            demands.has_tail_call && body.defining_operation(value).is_some_and(|op| is_tied_to_tail_call(body, op));
        (!is_tied && !demands.refused.contains(value)).then_some(constant)
    }

    fn style(&self, outer: BodyRef, origin: Operation, ty: Type) -> Option<Style> {
        if self.conventions().inline_literals {
            return has_literals(outer.interner(), ty).then_some(Style::Literal);
        }
        ConstantStyle::of(outer.signature(origin), outer.interner(), ty, &self.facts.constants_in_use())
            .map(Style::Operation)
    }
}

/// The operation that gives `value`, or whose region takes it.
pub fn origin(body: BodyRef<'_>, value: Value) -> Option<(BodyRef<'_>, Operation)> {
    match body[value].definition {
        Definition::Result(op) => Some((body, op)),
        Definition::Argument(block) => owner_of(body, body[block].region),
    }
}

/// After a guaranteed tail call comes a return of its own result, with at most a cast between them.
fn is_tied_to_tail_call(body: BodyRef, op: Operation) -> bool {
    let source = body.operand(op, 0).and_then(|value| body.defining_operation(value));
    is_tail_call(body, op) || source.is_some_and(|source| is_tail_call(body, source))
}

fn takes_constant_at_top(body: BodyRef, block: Block) -> bool {
    let first = body.operations_of(block).next();
    has_free_blocks(body, body[block].region)
        && first.is_some_and(|first| body.operation_name(first) != "llvm.landingpad")
}
