//! What the hooks of several dialects share.

mod attributes;
mod casts;
mod circt;
mod effects;
mod indexing_maps;
mod promises;
mod shapes;
mod slices;
mod triton;
mod types;

pub(super) use attributes::*;
pub(super) use casts::*;
pub(super) use circt::*;
pub(super) use effects::*;
pub(super) use indexing_maps::*;
pub(super) use promises::add_promises;
pub(super) use shapes::*;
pub(super) use slices::*;
pub(super) use triton::*;
pub(super) use types::*;
