//! Behaviour that OpenTofu inherits from Go's libraries and that shows in results, byte for byte.
//!
//! Invariant: nothing here knows about the language's values.

pub mod deflate;
pub mod der;
pub mod example;
pub mod glob;
pub mod matcher;
pub mod math;
pub mod net;
pub mod pattern;
pub mod rsa;
pub mod time;
pub mod unicode;
