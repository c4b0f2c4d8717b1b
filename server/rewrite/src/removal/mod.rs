//! What can be taken out of the text. Hints, hover, quick fixes and Simplify all ask here.
//!
//! The analyses say what the program does not need. `rules` adds what the text demands, and the functions here gather all
//! that must go together.
//!
//! Invariant: dead code has either a removal or an [`Obstacle`].

mod accesses;
mod obstacle;
mod operations;
mod requests;
mod rules;

pub use accesses::is_dead_access;
pub use obstacle::{Obstacle, obstacle_to_access, obstacle_to_block, obstacle_to_function, obstacle_to_value};
pub use operations::{is_dead_operation, is_unused_function, of_operation};
pub use requests::{AccessRemoval, BlockRemoval, ValueRemoval, of_access, of_block, of_values};
pub use rules::{can_erase, has_tally, is_fixed_argument, may_be_empty};
pub(crate) use rules::{can_erase_block, has_free_blocks};
