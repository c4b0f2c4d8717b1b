use super::Rule::{self, Verify};
use super::shared::casts_index;

pub(super) const RULES: &[Rule] = &[Verify("casts castu", casts_index)];
