//! Which types an operand or result may have.

use ir_analyzer_syntax::{Interner, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TypeConstraint {
    #[default]
    Any,
}

impl TypeConstraint {
    /// `None` if we cannot tell.
    pub fn accepts(&self, _interner: &Interner, _ty: Type) -> Option<bool> {
        Some(true)
    }

    /// Such as "a signless integer".
    pub fn describe(&self) -> String {
        "any type".to_owned()
    }
}
