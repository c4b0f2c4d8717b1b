//! What handlers and background work both need in order to speak to a client.

pub mod cancellable;
pub mod capabilities;
pub mod errors;
pub mod line_index;
pub mod notices;
pub mod positions;
pub mod refresh;
pub mod uri;
pub mod writer;
