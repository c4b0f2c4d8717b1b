//! The constant of the `spirv` dialect.

use ir_analyzer_syntax::TypeData;

use super::rule::Dialect;

pub(super) const DIALECT: Dialect = Dialect {
    name: "spirv",
    rows: &[],
    family: &[],
    has_constant: |interner, ty| matches!(interner.type_data(ty), TypeData::Integer { .. } | TypeData::Float(_)),
    constant: |literal| format!("spirv.Constant {}", literal.attribute()),
};
